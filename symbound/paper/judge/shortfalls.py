"""The facts lead from a step's left side to just what stands on its right, but for one small edit."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from symbound.instances.edits import Change, Edit, closed, edits
from symbound.instances.triviality import is_trivial
from symbound.instances.wording import edit_sentence
from symbound.paper.judge.chains import DIRECTIONS
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Status
from symbound.prover.decide import Verdict
from symbound.reason.algebra import is_fresh
from symbound.reason.argument import Reasoner
from symbound.reason.conditions import Fact
from symbound.reason.following.checker import Rejected
from symbound.reason.following.scope import Scope
from symbound.reason.following.search import Follower, Plan
from symbound.reason.polynomials import Polynomial, add, scaled
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol, opened
from symbound.typed.terms import ONE, ZERO, Term, Variable, binder_of, replaced, walk

_MOST_TRIED = 2


def shortfalls(goal: Term, follower: Follower) -> Iterator[Finding]:
    plans = [
        plan for plan in follower.failed if plan.goal.args[0] != goal.args[0] and _is_near(plan, follower)
    ]
    for plan in sorted(plans, key=lambda plan: plan.length)[:_MOST_TRIED]:
        letters = [
            each for each in sorted(plan.goal.free, key=repr) if each.type.is_number and not is_fresh(each)
        ]
        derived = _expanded(plan.goal.args[0], follower)
        mend = next(
            (edit for edit in _edits(plan.goal, letters) if _is_reached(edit, derived, follower)), None
        )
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


def _expanded(side: Term, follower: Follower) -> Polynomial:
    """With n for a sum of n ones, which the normal form keeps apart since n may be no whole number."""
    normal = follower.algebra.normal(side)
    ones = (part for part in walk(normal) if part.op is ops.SUM and binder_of(part).body == ONE)
    counts = {
        each: each.args[0].args[1] + 1 - each.args[0].args[0] for each in ones if each.args[0].op is ops.RANGE
    }
    return follower.algebra.expand(replaced(normal, counts) if counts else side)


def _atoms(polynomial: Polynomial) -> set[Term]:
    return {*atoms(*(factor for monomial in polynomial for factor in monomial.factors))}


def _is_near(plan: Plan, follower: Follower) -> bool:
    """Whether all that is written was derived too, but for one letter."""
    derived, written = (_atoms(follower.algebra.expand(side)) for side in plan.goal.args)
    stray = written - derived
    return bool(written & derived) and len(stray) <= 1 and all(isinstance(each, Variable) for each in stray)


def _edits(step: Term, letters: list[Variable]) -> list[Edit]:
    return sorted(
        (edit for edit in edits(opened(step), letters, (), is_any=True) if edit.side == 1),
        key=lambda edit: edit.cost,
    )


def _is_the_same(one: Edit, other: Edit) -> bool:
    return (one.old, one.new) == (other.old, other.new) and (bool(one.old.free) or one.around == other.around)


def _is_reached(edit: Edit, derived: Polynomial, follower: Follower) -> bool:
    """Whether the edited side is what was derived, but for other quantities that an inequality drops."""
    follower.grounds.budget.check()
    written = follower.algebra.expand(closed(edit.relation.args[1]))
    way, own = DIRECTIONS[edit.relation.op] if edit.relation.op else 0, _atoms(written)
    return bool(own) and all(
        size * way > 0 and not own.issuperset(atoms(*monomial.factors))
        for monomial, size in add(written, scaled(derived, -1)).items()
    )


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
    return goal.op is not ops.EQUAL and bool(changed - brought - counts - ranged)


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
