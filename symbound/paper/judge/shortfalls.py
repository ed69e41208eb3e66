"""The facts lead from a step's left side to just what stands on its right, but for one small edit."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul
from zlib import crc32

from symbound.elaborate.spelling import usually_counts
from symbound.instances.edits import Change, Edit, closed, edits
from symbound.instances.scalars import apply
from symbound.instances.triviality import is_trivial
from symbound.instances.wording import edit_sentence
from symbound.numeric.program import NoValue
from symbound.numeric.reals import Real, rational
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Status
from symbound.prover.decide import Verdict
from symbound.reason.algebra import is_fresh
from symbound.reason.argument import Reasoner
from symbound.reason.conditions import Fact
from symbound.reason.following.checker import Rejected
from symbound.reason.following.scope import Scope
from symbound.reason.following.search import Follower, Plan
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.scalar import atoms, is_arithmetic
from symbound.typed.symbols import is_symbol, opened
from symbound.typed.terms import ONE, ZERO, Constant, E, Term, Variable, binder_of, walk

_MOST_TRIED, _FEW_ROUNDS = 2, 5
DIFFERENTIAL = "\\mathrm{d}"
"""Outside an integral it is read as a factor, which it is not."""
_NEGLIGIBLE = 1e-9


def shortfalls(goal: Term, follower: Follower) -> Iterator[Finding]:
    if any(each.name == DIFFERENTIAL for each in goal.free):
        return
    # A search that spent its share on the step as it stands has made no move yet.
    is_unmoved = len(follower.failed) == 1 and not follower.failed[0].moves
    failed = follower.plans(goal, _FEW_ROUNDS) if is_unmoved else follower.failed
    plans = [plan for plan in failed if plan.goal.args[0] != goal.args[0] and _is_near(plan, follower)]
    shortest = sorted(plans, key=lambda plan: plan.length)[:_MOST_TRIED]
    nearest = [plan for plan in sorted(plans, key=lambda plan: plan.apart)[:1] if plan not in shortest]
    for plan in (*shortest, *nearest):
        letters = [
            each for each in sorted(plan.goal.free, key=repr) if each.type.is_number and not is_fresh(each)
        ]
        mend = _mend(plan.goal, letters, follower)
        own = mend and next((edit for edit in _edits(goal, letters) if _is_the_same(edit, mend)), None)
        if not (mend and own) or is_trivial(own.relation) or _may_be_a_range(own, goal, plan, follower):
            continue
        with suppress(Rejected):
            checker = follower.checker()
            checker.replay(goal, plan.moves, Scope())
            checker.close(closed(mend.relation), Scope())
            checker.finish()
            titles = dict.fromkeys(law.title for law in checker.basis.moved if law.source)
            if titles and _falls_short(plan, follower):
                reason = (
                    f"By {', then '.join(titles)}, the right side would be ${to_latex(own.relation.args[1])}$. "
                    "What is written does not follow from that, unless more is known."
                )
                yield Finding(Status.SUSPECT, reason=reason, mends=(edit_sentence(own),), edit=own)


def _is_near(plan: Plan, follower: Follower) -> bool:
    """Whether all that is written was derived too, but for one letter."""
    derived, written = ({*atoms(follower.algebra.normal(side))} for side in plan.goal.args)
    stray = written - derived
    return bool(written & derived) and len(stray) <= 1 and all(isinstance(each, Variable) for each in stray)


def _mend(step: Term, letters: list[Variable], follower: Follower) -> Edit | None:
    """The edit that makes the right side equal the left, but for other quantities that an inequality drops."""
    derived, written = map(follower.algebra.normal, step.args)
    others = {*atoms(derived)} - {*atoms(written), *letters} if step.op is not ops.EQUAL else set()
    with suppress(NoValue):
        target = _value(derived, others)
        for edit in _edits(step, letters):
            follower.grounds.budget.check()
            with suppress(NoValue):
                gap = _value(follower.algebra.normal(closed(edit.relation.args[1])), ()) - target
                if abs(float(gap)) < _NEGLIGIBLE * abs(float(target)):
                    return edit
    return None


def _value(term: Term, dropped: Container[Term]) -> Real:
    """At a point where no two quantities are related, counts are large and all else is small."""
    if term.op is ops.SUM and term.args[0].op is ops.RANGE and binder_of(term).body == ONE:
        first, last = term.args[0].args
        return _value(last + 1 - first, dropped)
    if not is_arithmetic(term):
        share = Fraction(crc32(term.key.encode()) % 1009 + 200, 2003)
        is_a_count = isinstance(term, Variable) and usually_counts(term.name)
        return rational(0 if term in dropped else 50 * share if is_a_count else share)
    if isinstance(term, Constant):
        return apply("e" if term == E else "pi") if term.value is None else rational(term.value)
    assert term.op
    values = [_value(arg, dropped) for arg in term.args]
    return reduce(mul, values) if term.op is ops.MULTIPLY else apply(term.op.plain, *values)


def _edits(step: Term, letters: list[Variable]) -> list[Edit]:
    return sorted(
        (edit for edit in edits(opened(step), letters, (), is_any=True) if edit.side == 1),
        key=lambda edit: edit.cost,
    )


def _is_the_same(one: Edit, other: Edit) -> bool:
    return (one.old, one.new) == (other.old, other.new) and (bool(one.old.free) or one.around == other.around)


def _may_be_a_range(edit: Edit, goal: Term, plan: Plan, follower: Follower) -> bool:
    """Whether it is of a letter that no fact brought in, and that may have a range which is not stated."""
    old, new = (
        Counter(each for each in walk(term) if isinstance(each, Variable)) for term in (edit.old, edit.new)
    )
    changed = edit.old.free if edit.change is Change.POWER else {*(old - new), *(new - old)}
    counts = {each for part in walk(goal) if part.op is ops.RANGE for each in part.free}
    facts = (*follower.grounds.given, *follower.grounds.optional)
    ranged = {each for fact in facts if len(fact.statement.free) == 1 for each in fact.statement.free}
    brought = plan.goal.args[0].free - goal.args[0].free
    stray = changed - plan.goal.args[0].free
    return goal.op is not ops.EQUAL and bool(stray or changed - brought - counts - ranged)


def _falls_short(plan: Plan, follower: Follower) -> bool:
    """Even where all its symbols are positive, as an author may take them to be."""
    grounds = follower.grounds
    terms = {*atoms(plan.goal)}
    near = [fact for fact in (*grounds.given, *grounds.optional) if terms.issuperset(atoms(fact.statement))]
    facts = [
        *near,
        *grounds.guesses(plan.goal),
        *(Fact(term > ZERO) for term in sorted(filter(is_symbol, terms), key=repr)),
    ]
    attempt = Reasoner(grounds.budget, grounds.permit, grounds.variables).attempt(plan.goal, facts)
    return attempt.decision.verdict is Verdict.REFUTED
