"""The rules that reduce a goal to others, without calculus. Each is sound for any arguments.

A rule that does not apply raises Stuck.
"""

from collections.abc import Mapping
from typing import NamedTuple

from symbound.prover.engine.algebra.context import EQ, GE, GT, LE, Clause, Context, Fact, fact
from symbound.prover.engine.algebra.display import step
from symbound.prover.engine.algebra.isolating import isolated
from symbound.prover.engine.algebra.rewriting import Rewriter, rewritten
from symbound.prover.engine.algebra.terms import ZERO, Atom, Poly, Stuck, single
from symbound.prover.engine.outcome import Step, StepKind

FALSE = Fact(ZERO, GT)


class Goal(NamedTuple):
    """A fact, which is defined throughout a context, to be shown throughout it."""

    context: Context
    claim: Fact


class Inference(NamedTuple):
    """The goal follows from its premises. The rest tells a reader why."""

    premises: list[Goal]
    kind: StepKind
    sentence: str
    parts: tuple[Poly | Fact, ...] = ()

    def concluded(self, proofs: list[Step]) -> Step:
        return step(self.kind, self.sentence, *self.parts, substeps=tuple(proofs))


def of_clause(context: Context, clause: Clause) -> Goal:
    return Goal(context.given(*(option.negated() for option in clause[1:])), clause[0])


def evident(goal: Goal) -> Step | None:
    if goal.context.empty:
        return step("signs", "The conditions contradict each other, by their ranges.")
    if not goal.context.holds(goal.claim):
        return None
    if goal.claim.poly:
        return step("signs", "{}, by the signs and ranges of its terms and factors.", goal.claim)
    return step("rewrite", "The two sides are equal once they are expanded.")


def restated(goal: Goal, values: Mapping[Atom, Poly]) -> Goal:
    """The same goal in the normal form of its context, without atoms that equal these values there."""
    context = rewritten(goal.context, values)
    if context.empty:
        return Goal(context, FALSE)
    return Goal(context, Fact(Rewriter(context, values)(goal.claim.poly), goal.claim.signs))


def definition(context: Context, keep: frozenset[Atom] = frozenset()) -> tuple[Atom, Poly] | None:
    """A variable that an equation of the context defines, and its value. It is best if it stands alone."""
    options = [
        (((x, 1),) not in known.poly.terms, x in context.integers, index, x)
        for index, known in enumerate(context.facts)
        if known.signs is EQ
        for x in known.poly.variables - keep
    ]
    for _, whole, index, x in sorted(options):
        bound = isolated(context, context.facts[index], x)
        if bound and (not whole or context.is_integer(bound.value)):
            return x, bound.value
    return None


def substitute(goal: Goal, keep: frozenset[Atom] = frozenset()) -> Inference:
    found = definition(goal.context, keep)
    if found is None:
        raise Stuck
    x, value = found
    return Inference([restated(goal, {x: value})], "substitute", "Replace {} by {}.", (single(x), value))


def cases(goal: Goal, known: Fact) -> Inference:
    """The fact must be defined throughout the context."""
    sides = (known, known.negated())
    premises = [restated(Goal(goal.context.given(side), goal.claim), {}) for side in sides]
    return Inference(premises, "cases", "Take the cases {} and {}.", sides)


def both_directions(goal: Goal) -> Inference:
    if goal.claim.signs is not EQ:
        raise Stuck
    premises = [Goal(goal.context, fact(goal.claim.poly, signs)) for signs in (GE, LE)]
    return Inference(premises, "cases", "For {}, show both inequalities.", (goal.claim,))
