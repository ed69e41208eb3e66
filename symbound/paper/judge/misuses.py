"""Flags a fact that is quoted wrongly, or applied to something that was chosen from the same sample."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from symbound.facts import wordings
from symbound.facts.law import Law, Provenance
from symbound.paper.judge.findings import Finding
from symbound.paper.judge.hypotheses import Answer, Hypotheses
from symbound.paper.judge.shortfalls import shortfalls
from symbound.paper.report.step import Status
from symbound.prover.decide import Verdict
from symbound.reason.algebra import Algebra
from symbound.reason.argument import Reasoner
from symbound.reason.following.checker import Move, Rejected
from symbound.reason.following.scope import Scope
from symbound.reason.following.search import Follower, Plan
from symbound.reason.following.substitution import substituted
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms, is_arithmetic
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import Apply, Term, label_of, rebuilt, walk

_MOST_TRIED = 2


def misuse(goal: Term, follower: Follower, hypotheses: Hypotheses, *, is_outright: bool) -> Finding | None:
    """Against a step that is not claimed outright, as in inline maths, only a fact that it cites is held."""
    for plan, condition in follower.refused:
        if (
            condition.subject is not None
            and condition.others
            and hypotheses.answer(condition) is Answer.SAME_SAMPLE
        ):
            law = next(
                (move.use.law for move in plan.moves[::-1] if move.use.law.means or move.use.law.failure),
                None,
            )
            subject = condition.subject.args[0] if condition.subject.op is ops.OTHER else condition.subject
            return Finding(
                Status.SUSPECT,
                reason=f"It applies {law.title if law else 'a concentration bound'} to ${to_latex(subject)}$, which "
                "depends on a choice that was made from the same sample. That needs a bound that holds uniformly.",
            )
    return next(
        chain(_misquotations(goal, follower), shortfalls(goal, follower) if is_outright else ()), None
    )


def _misquotations(goal: Term, follower: Follower) -> Iterator[Finding]:
    """The cited fact applies, and gives a bound in the same terms that does not imply the one that is written."""
    plans = sorted(
        (plan for plan in follower.failed if _quotes(plan, goal, follower)), key=lambda plan: plan.length
    )
    for plan in plans[:_MOST_TRIED]:
        checker, grounds = follower.checker(), follower.grounds
        try:
            checker.replay(goal, plan.moves, Scope())
        except Rejected:
            continue
        facts = [*grounds.given, *grounds.optional, *grounds.guesses(plan.goal)]
        attempt = Reasoner(grounds.budget, grounds.permit, grounds.variables).attempt(plan.goal, facts)
        if attempt.decision.verdict is Verdict.REFUTED and goal.op:
            move = _cited(plan)[0]
            side, title = move.path[0], move.use.law.title
            stated = substituted(move.use.law.conclusion, move.use.values, grounds.variables)
            order = (goal.args[0], plan.goal.args[0]) if not side else (plan.goal.args[1], goal.args[1])
            given = stated if side and not move.opened else Apply(goal.op, *order)
            right_form = to_latex(
                rebuilt(given, [_simplified(each, follower.algebra) for each in given.args])
            )
            yield Finding(
                Status.SUSPECT,
                reason=f"It does not follow from {title}, which the text cites, unless more is known.",
                mends=(f"{title[0].upper()}{title[1:]} gives ${right_form}$.",),
            )


def _cited(plan: Plan) -> list[Move]:
    """Those with a law that has a constant to get wrong. Which way to apply Cauchy–Schwarz is for the author."""
    moves = [move for move in plan.moves if move.use.law.is_cited and move.use.law.source]
    return [m for m in moves if m.use.law.provenance is not Provenance.LIBRARY or _is_a_tail_bound(m.use.law)]


def _is_a_tail_bound(law: Law) -> bool:
    return (
        law.failure is not None
        or law.conclusion.args[0].op is ops.PROBABILITY
        or any(label_of(part) in wordings.OF_A_LAW for part in walk(*law.hypotheses))
    )


def _quotes(plan: Plan, goal: Term, follower: Follower) -> bool:
    """Whether what is cited and the paper's own statements lead to a bound in the terms of the written one."""
    cited = _cited(plan)
    others = {move.use.law for move in plan.moves} - {move.use.law for move in cited}
    facts = {move.use.law for move in cited if move.use.law.provenance is Provenance.LIBRARY}
    is_one_quotation = len(facts) < 2 and len({move.path[0] for move in cited}) == 1
    if not is_one_quotation or goal.op is ops.EQUAL or not compares_numbers(plan.goal):
        return False
    if any(law.provenance is Provenance.LIBRARY for law in others) or sum(map(_is_a_bound, others)) > 1:
        return False
    side = cited[0].path[0]
    derived, written = ({*atoms(follower.algebra.normal(plan.goal.args[at]))} for at in (side, 1 - side))
    before = {*atoms(follower.algebra.normal(goal.args[side]))}
    # A union bound that forgets to count has lost a size.
    sizes = {end for part in walk(goal) if part.op is ops.RANGE for end in part.args}
    extra = {term for term in derived - written - before if term.op is not ops.BARS and term not in sizes}
    # A bound that uses a quantity once more, as Cantelli's does the variance, is another use of the fact.
    given, own = (Counter(walk(plan.goal.args[at])) for at in (side, 1 - side))
    means = (term for term in own if term.op in ops.AVERAGES)
    return (
        bool(written)
        and all(own[term] <= max(given[term], 1) for term in means)
        and written <= derived
        and not extra
        and not any(term.args for term in before & derived - written)
    )


def _is_a_bound(law: Law) -> bool:
    return law.conclusion.op is not ops.EQUAL


def _simplified(term: Term, algebra: Algebra) -> Term:
    """Without the b - 0 and the 1/(δ/2) that substitution leaves."""
    if not is_arithmetic(term):
        return algebra.normal(term) if term.op is ops.BARS else term
    parts, normal = rebuilt(term, [_simplified(arg, algebra) for arg in term.args]), algebra.normal(term)
    return normal if normal.size < parts.size and all(map(is_symbol, atoms(term))) else parts
