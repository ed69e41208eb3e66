"""The kernel's one door to the prover, which sees each structured term as an unknown real."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache

from symbound.errors import InputError, Refused, Undecided
from symbound.formula.nodes import (
    ONE,
    ZERO,
    Apply,
    Expr,
    Number,
    Relation,
    Variable,
    replace,
    variables,
    walk,
)
from symbound.kernel.finiteness import is_nonnegative, whole
from symbound.kernel.nodes import Node, children
from symbound.kernel.terms import Indicator, Total
from symbound.prover.decide import Claim, Decision, Effort, Verdict, checked_timeout, decide

limits: ContextVar[tuple[float, Effort]] = ContextVar("limits", default=(10.0, Effort.FULL))


@dataclass(frozen=True)
class SideCondition:
    """What the prover was asked, and its answer. `terms` gives the term behind each of its unknowns."""

    goals: tuple[Relation, ...]
    decision: Decision
    terms: Mapping[str, Expr]


class NotProved(Exception):
    """The prover did not prove a side condition."""

    def __init__(self, condition: SideCondition) -> None:
        super().__init__(str(condition.decision))
        self.condition = condition


class DoesNotFollow(NotProved, Refused):
    pass


class NotDecided(NotProved, Undecided):
    pass


@contextmanager
def time_limit(seconds: float | None = None, effort: Effort = Effort.FULL) -> Iterator[None]:
    """How long, and how hard, the prover works on each claim meanwhile."""
    token = limits.set((limits.get()[0] if seconds is None else checked_timeout(seconds), effort))
    try:
        yield
    finally:
        limits.reset(token)


def unknowns(formulas: Iterable[Expr | Relation]) -> dict[Expr, None]:
    """The parameters and structured terms that the prover would see, in order."""
    found: dict[Expr, None] = {}
    for formula in formulas:
        for node in walk(formula):
            if not isinstance(node, Apply | Number):
                children(node)  # Refuses anything that is not a term.
                found[node] = None
                if isinstance(node, Indicator):
                    found.update(unknowns([node.relation]))
    return found


def opaque_terms(formulas: Iterable[Expr | Relation]) -> tuple[Expr, ...]:
    return tuple(term for term in unknowns(formulas) if isinstance(term, Node))


def establish(goals: Sequence[Relation], known: Sequence[Relation]) -> SideCondition | None:
    """Show that the goals follow, if every structured term is finite. None if that needs no prover."""
    wanted = tuple(goal for goal in goals if not _is_immediate(goal, known))
    if not wanted:
        return None
    facts = _connected(wanted, [fact for fact in dict.fromkeys(known) if not _is_immediate(fact, ())])
    terms = opaque_terms((*wanted, *facts))
    facts += [fact for term in terms for fact in _facts_by_form(term)]
    parameters = variables(*wanted, *facts)
    names = _names_for(terms, parameters)
    renaming: dict[Expr, Expr] = {**{Variable(name): Variable(name) for name in parameters}, **names}

    def scalar(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(relation.map(lambda side: replace(side, renaming)) for relation in relations)

    integers = {fact.left for fact in facts if isinstance(fact.left, Variable) and fact == whole(fact.left)}
    assumptions = scalar(fact for fact in facts if not _is_about_integers(fact, integers))
    claim = Claim(scalar(wanted), assumptions, frozenset(variable.name for variable in integers))
    condition = SideCondition(wanted, _decided(claim, *limits.get()), {v.name: t for t, v in names.items()})
    verdict = condition.decision.verdict
    if verdict is Verdict.ERROR:
        raise InputError(condition.decision.message)
    if verdict is not Verdict.PROVED:
        raise (NotDecided if verdict is Verdict.UNKNOWN else DoesNotFollow)(condition)
    return condition


@lru_cache(maxsize=4096)
def _decided(claim: Claim, seconds: float, effort: Effort) -> Decision:
    return decide(claim, timeout=seconds, effort=effort, cross_check=True)


def _is_immediate(goal: Relation, known: Sequence[Relation]) -> bool:
    if goal.sign in ("<=", "==", ">=") and goal.left == goal.right:
        return not isinstance(goal.left, Apply) or goal in known
    return goal in known or goal.mirrored() in known


def _is_about_integers(fact: Relation, integers: Container[Expr]) -> bool:
    """Whether it only says that a polynomial in integers is whole. The prover finds no point on such an equation."""
    return fact == whole(fact.left) and all(
        part in integers or part == ONE or (isinstance(part, Apply) and part.op in ("+", "-", "*"))
        for part in walk(fact.left)
    )


def _connected(goals: Sequence[Relation], facts: list[Relation]) -> list[Relation]:
    """The facts that share unknowns with the goals, at any remove."""
    reached = set(unknowns(goals))
    waiting = {fact: set(unknowns([fact])) for fact in facts}
    while joined := [fact for fact, own in waiting.items() if own & reached]:
        for fact in joined:
            reached |= waiting.pop(fact)
    return [fact for fact in facts if fact not in waiting]


def _facts_by_form(term: Expr) -> list[Relation]:
    if isinstance(term, Indicator):
        left, sign, right = term.relation.left, term.relation.sign, term.relation.right
        if sign in ("==", "!="):
            left, sign, right = (
                (abs(left - right), "<=", ZERO) if sign == "==" else (ZERO, "<", abs(left - right))
            )
        margin = right - left if sign in ("<", "<=") else left - right
        # It is 0 or 1. The sign of the margin says which, and a tie counts for the side that is not strict.
        weak, margin = (term, margin) if sign in ("<=", ">=") else (1 - term, -margin)
        return [Relation(term * (1 - term), "==", ZERO), weak * margin >= 0, weak - (1 - weak) * margin > 0]
    if isinstance(term, Total) and term.body == ONE:
        return [term >= 1]
    return [term >= 0] if is_nonnegative(term) else []


def _names_for(terms: Iterable[Expr], taken: Iterable[str]) -> dict[Expr, Variable]:
    """Each term is named as it prints, so that the prover's messages read well."""
    used, names = set(taken), {}
    for term in terms:
        name = str(term)
        while name in used:
            name += "'"
        used.add(name)
        names[term] = Variable(name)
    return names
