"""The facts lead from one side of a step to just what stands on the other, but for one small edit."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul
from zlib import crc32

from symbound.elaborate.spelling import usually_counts
from symbound.facts.law import Provenance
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
from symbound.reason.ranges import number_of_terms
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms, is_arithmetic
from symbound.typed.symbols import is_symbol, opened
from symbound.typed.terms import ZERO, Constant, E, Term, Variable, walk

_MOST_TRIED, _FEW_ROUNDS, _READABLE = 2, 5, 40
DIFFERENTIAL = "\\mathrm{d}"
"""Outside an integral it is read as a factor, which it is not."""
_NEGLIGIBLE = 1e-9


def shortfalls(goal: Term, follower: Follower) -> Iterator[Finding]:
    if any(each.name == DIFFERENTIAL for each in goal.free):
        return
    # A search that spent its share on the step as it stands has made no move yet.
    is_unmoved = len(follower.failed) == 1 and not follower.failed[0].moves
    failed = follower.plans_anew(goal, _FEW_ROUNDS) if is_unmoved else follower.failed
    leading: dict[Term, Plan | None] = {follower.algebra.normal(goal.args[0] - goal.args[1]): None}
    failed = [each for plan in failed for each in (plan, follower.before_unfolding(goal, plan))]
    for plan in sorted(failed, key=lambda plan: plan.length):
        if plan.moves and _written_sides(plan, goal, follower):
            leading.setdefault(follower.algebra.normal(plan.goal.args[0] - plan.goal.args[1]), plan)
    plans = [*filter(None, leading.values())]
    shortest = plans[:_MOST_TRIED]
    nearest = [plan for plan in sorted(plans, key=lambda plan: plan.apart)[:1] if plan not in shortest]
    for plan in (*shortest, *nearest):
        for side in _written_sides(plan, goal, follower):
            yield from filter(None, [_shortfall(goal, plan, side, follower)])


def _shortfall(goal: Term, plan: Plan, side: int, follower: Follower) -> Finding | None:
    letters = [
        each for each in sorted(plan.goal.free, key=repr) if each.type.is_number and not is_fresh(each)
    ]
    own, mend = next(_mends(goal, plan.goal, side, letters, follower), (None, None))
    if not (mend and own):
        return _other_value(goal, plan, follower)
    if is_trivial(own.relation) or _may_be_a_range(own, goal, plan, follower):
        return None
    if _may_be_too_crude(own, goal, plan):
        return None
    titles = _replayed(goal, plan, follower, closed(mend.relation))
    if not (titles and _falls_short(plan, follower)):
        return None
    reason = (
        f"By {', then '.join(titles)}, the {('left', 'right')[side]} side would be "
        f"${to_latex(own.relation.args[side])}$. What is written does not follow from that, unless more is known."
    )
    return Finding(Status.SUSPECT, reason=reason, mends=(edit_sentence(own),), edit=own)


def _other_value(goal: Term, plan: Plan, follower: Follower) -> Finding | None:
    """For an equation whose left side has a value in just the quantities of the right, so no edit need explain it."""
    derived, written = ({*atoms(follower.algebra.normal(side))} for side in plan.goal.args)
    if goal.op is not ops.EQUAL or isinstance(goal.args[0], Variable) or not compares_numbers(plan.goal):
        return None
    own = atoms(*map(follower.algebra.normal, goal.args))
    if derived != written or not all(map(is_symbol, derived.difference(own))):
        return None
    titles = _replayed(goal, plan, follower, None)
    if not (titles and _falls_short(plan, follower)):
        return None
    claim = (
        f"it says ${to_latex(plan.goal)}$, which fails" if plan.goal.size < _READABLE else "its sides differ"
    )
    return Finding(Status.SUSPECT, reason=f"By {', then '.join(titles)}, {claim}, unless more is known.")


def _replayed(goal: Term, plan: Plan, follower: Follower, rest: Term | None) -> list[str]:
    """The titles of the facts that the moves use, or none if the checker rejects the moves or the `rest`."""
    checker = follower.checker()
    try:
        checker.replay(goal, plan.moves, Scope())
        if rest is not None:
            checker.close(rest, Scope())
        checker.finish()
    except Rejected:
        return []
    return [*dict.fromkeys(law.title for law in checker.basis.moved if law.source)]


def _written_sides(plan: Plan, goal: Term, follower: Follower) -> list[int]:
    """Those all of whose terms, but for one letter, the moves have given the other side too. The right comes first."""
    terms = [{*atoms(follower.algebra.normal(side))} for side in plan.goal.args]

    def is_near(side: int) -> bool:
        stray, missing = terms[side] - terms[1 - side], terms[1 - side] - terms[side]
        is_kin = len(stray) == len(missing) == 1 and len({each.free for each in stray | missing}) == 1
        is_a_letter = len(stray) <= 1 and all(isinstance(each, Variable) for each in stray)
        return is_kin or (is_a_letter and bool(terms[0] & terms[1]))

    # The left side of an equation was copied or is a name. That of an inequality is in doubt if no move touched it.
    sides = (1, 0) if goal.op is not ops.EQUAL and plan.goal.args[0] == goal.args[0] else (1,)
    return [*filter(is_near, sides)] if terms[0] & terms[1] or len(terms[0] | terms[1]) == 2 else []


def _mends(
    goal: Term, rest: Term, side: int, letters: list[Variable], follower: Follower
) -> Iterator[tuple[Edit, Edit]]:
    """Each edit of the step that makes the sides of the `rest` equal, with what it makes of that rest.

    An inequality may drop the quantities that only its other side has.
    """
    written, derived = (follower.algebra.normal(rest.args[at]) for at in (side, 1 - side))
    others = {*atoms(derived)} - {*atoms(written), *letters} if rest.op is not ops.EQUAL else set()
    with suppress(NoValue):
        target = _value(derived, others)
        for edit in _edits(rest, side, letters):
            follower.grounds.budget.check()
            with suppress(NoValue):
                gap = _value(follower.algebra.normal(closed(edit.relation.args[side])), ()) - target
                if abs(float(gap)) < _NEGLIGIBLE * abs(float(target)):
                    yield from ((own, edit) for own in _edits(goal, side, letters) if _is_the_same(own, edit))


def _value(term: Term, dropped: Container[Term]) -> Real:
    """At a point where no two quantities are related, counts are large and all else is small."""
    if (count := number_of_terms(term)) is not None:
        return _value(count, dropped)
    if not is_arithmetic(term):
        share = Fraction(crc32(term.key.encode()) % 1009 + 200, 2003)
        is_a_count = isinstance(term, Variable) and usually_counts(term.name)
        return rational(0 if term in dropped else 50 * share if is_a_count else share)
    if isinstance(term, Constant):
        return apply("e" if term == E else "pi") if term.value is None else rational(term.value)
    assert term.op
    values = [_value(arg, dropped) for arg in term.args]
    return reduce(mul, values) if term.op is ops.MULTIPLY else apply(term.op.plain, *values)


def _edits(step: Term, side: int, letters: list[Variable]) -> list[Edit]:
    return sorted(
        (edit for edit in edits(opened(step), letters, (), is_any=True) if edit.side == side),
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
    changed = {each for each in changed if not each.type.is_array}
    counts = {each for part in walk(goal) if part.op is ops.RANGE for each in part.free}
    facts = (*follower.grounds.given, *follower.grounds.optional)
    stated = (
        *(fact.statement for fact in facts),
        *(law.conclusion for law in follower.laws if not law.slots),
    )
    ranged = {each for statement in stated if len(statement.free) == 1 for each in statement.free}
    derived, before = (each.args[0 if edit.side else 1].free for each in (plan.goal, goal))
    brought, stray = derived - before, changed - derived
    return goal.op is not ops.EQUAL and bool(stray or changed - brought - counts - ranged)


def _may_be_too_crude(edit: Edit, goal: Term, plan: Plan) -> bool:
    """Whether a bound that the text does not cite brings in a power, or the number of terms that it was used on."""
    counts = {each for part in walk(goal) if part.op is ops.RANGE for each in part.free}
    guessed = [
        move
        for move in plan.moves
        if (law := move.use.law).provenance is Provenance.LIBRARY
        and not (law.is_cited or law.conclusion.op is ops.EQUAL)
    ]
    if edit.change is Change.POWER:
        return bool(guessed)
    return any(move.opened for move in guessed) and not counts.isdisjoint(edit.new.free - edit.old.free)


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
