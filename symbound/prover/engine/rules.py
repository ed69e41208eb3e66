"""The rules that reduce a goal to others, without calculus. Each is sound for any arguments.

A rule that does not apply raises Stuck.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from symbound.prover.engine.algebra import functions
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.display import shown_factored, step
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LE, LT, NE, Clause, Fact, Signs, fact
from symbound.prover.engine.algebra.isolating import isolated, range_bounds, reduced
from symbound.prover.engine.algebra.rewriting import Rewriter, evidently_at, rewritten
from symbound.prover.engine.algebra.terms import Atom, Poly, Stuck, powers_in, single
from symbound.prover.engine.goal import FALSE, Goal
from symbound.prover.engine.outcome import Step, StepKind
from symbound.prover.engine.polynomial.axioms import defining, stirling

_MOST_UNFACTORED_TERMS = 4


class Inference(NamedTuple):
    """The goal follows from its premises. The rest tells a reader why, unless there is nothing to tell."""

    premises: list[Goal]
    kind: StepKind
    sentence: str
    parts: tuple[Poly | Fact, ...] = ()
    # The inferences that led up to this one, the latest first.
    after: tuple[Inference, ...] = ()

    def continued(self, following: Inference) -> Inference:
        """This inference, and then one whose goal is its last premise."""
        return following._replace(
            premises=[*self.premises[:-1], *following.premises], after=(*following.after, self)
        )

    def concluded(self, proofs: list[Step]) -> Step:
        if not self.after and not self.sentence:
            return proofs[0]
        if not self.after:
            return step(self.kind, self.sentence, *self.parts, substeps=tuple(proofs))
        *nearer, first = self.after
        count = len(first.premises) - 1
        inner = self._replace(after=tuple(nearer)).concluded(proofs[count:])
        return first.concluded([*proofs[:count], inner])


def of_clause(context: Context, clause: Clause) -> Goal:
    return Goal(context.given(*(option.negated() for option in clause[1:])), clause[0])


def _check_defined(goal: Goal, poly: Poly) -> None:
    """A Poly is defined where the goal is if it is made of the goal's own powers, or evidently so."""
    own = powers_in([goal.claim.poly, *goal.context.polys()])
    for atom, exponents in powers_in([poly]).items():
        partial = {power for power in exponents if power < 0 or power.denominator != 1}
        if atom not in own or not partial <= own[atom]:
            if evidently_at(goal.context, poly, {}) is None:
                raise Stuck
            return


def evident(goal: Goal) -> Step | None:
    if goal.context.empty:
        return step("signs", "The conditions contradict each other, by their ranges.")
    if not goal.context.holds(goal.claim):
        return None
    if len(goal.claim.poly) > _MOST_UNFACTORED_TERMS:
        factors = goal.context.factors(goal.claim.poly)
        if list(factors.powers.values()) != [1]:
            return step("signs", "{}, by the signs of its factors.", shown_factored(goal.claim, factors))
    if goal.claim.poly:
        return step("signs", "{}, by the signs and ranges of its terms and factors.", goal.claim)
    return step("rewrite", "The two sides are equal once they are expanded.")


def restated(goal: Goal, values: Mapping[Atom, Poly]) -> Goal:
    """The same goal in the normal form of its context, without atoms that equal these values there."""
    context = rewritten(goal.context, values)
    if context.empty:
        return Goal(context, FALSE)
    return Goal(context, Fact(Rewriter(context, values)(goal.claim.poly), goal.claim.signs))


def definition(context: Context) -> tuple[Atom, Poly] | None:
    """A variable that an equation of the context defines, and its value. It is best if it stands alone."""
    options = [
        (((x, 1),) not in known.poly.terms, x in context.integers, index, x)
        for index, known in enumerate(context.facts)
        if known.signs is EQ
        for x in known.poly.variables
    ]
    for _, whole, index, x in sorted(options):
        bound = isolated(context, context.facts[index], x)
        if bound and (not whole or context.is_integer(bound.value)):
            return x, bound.value
    return None


def substitute(goal: Goal) -> Inference:
    found = definition(goal.context)
    if found is None:
        raise Stuck
    x, value = found
    return Inference([restated(goal, {x: value})], "substitute", "Replace {} by {}.", (single(x), value))


def cases(goal: Goal, known: Fact) -> Inference:
    _check_defined(goal, known.poly)
    sides = (known, known.negated())
    premises = [restated(Goal(goal.context.given(side), goal.claim), {}) for side in sides]
    return Inference(premises, "cases", "Take the cases {} and {}.", sides)


def both_directions(goal: Goal) -> Inference:
    if goal.claim.signs is not EQ:
        raise Stuck
    premises = [Goal(goal.context, fact(goal.claim.poly, signs)) for signs in (GE, LE)]
    return Inference(premises, "cases", "For {}, show both inequalities.", (goal.claim,))


def strictly(goal: Goal, signs: Signs) -> Inference:
    if goal.claim.signs is not NE or signs not in (GT, LT):
        raise Stuck
    return Inference([Goal(goal.context, fact(goal.claim.poly, signs))], "cases", "For {}:", (goal.claim,))


def contraposed(goal: Goal, known: Fact) -> Inference:
    """Suppose that the claim fails, and contradict a fact of the context without using it."""
    if known not in goal.context.facts:
        raise Stuck
    others = (clause for clause in goal.context.all_clauses() if clause != (known,))
    context = Context(goal.context.space, goal.context.integers).assume(*others, (goal.claim.negated(),))
    premise = restated(Goal(context, known.negated()), {})
    if goal.claim == FALSE:
        return Inference([premise], "cases", "The other assumptions contradict {}.", (known,))
    return Inference([premise], "cases", "If {} failed, then so would {}.", (goal.claim, known))


def forgetting(goal: Goal, clauses: Collection[Clause]) -> Inference:
    kept = (clause for clause in goal.context.all_clauses() if clause not in clauses)
    context = Context(goal.context.space, goal.context.integers).assume(*kept)
    return Inference([Goal(context, goal.claim)], "rewrite", "")


def divided(goal: Goal, divisor: Poly) -> Inference:
    _check_defined(goal, divisor)
    signs = goal.context.sign(divisor)
    if signs not in (GT, LT):
        raise Stuck
    positive = divisor if signs is GT else -divisor
    quotient = functions.cancelled(goal.context, goal.claim.poly, positive)
    premise = Goal(goal.context, Fact(quotient, goal.claim.signs))
    return Inference([premise], "rewrite", "Divide {} by {}, which is positive.", (goal.claim, positive))


def without_signed_factors(goal: Goal) -> Inference:
    claim = reduced(goal.context, goal.claim)
    scaled = claim.poly.terms.keys() == goal.claim.poly.terms.keys()
    sentence = "" if scaled else "Without its factors of known sign, {} is {}."
    return Inference([Goal(goal.context, claim)], "rewrite", sentence, (goal.claim, claim))


def _compared(goal: Goal, left: Poly, needed: Signs) -> tuple[Poly, Context, list[Goal]]:
    """The claim is left >= right, or >. If left is positive, that is in doubt only where right is too."""
    if goal.claim.signs not in (GE, GT):
        raise Stuck
    _check_defined(goal, left)
    right = left - goal.claim.poly
    context = goal.context
    for known in (Fact(left, needed), Fact(right, GT)):
        context = context if context.holds(known) else context.given(reduced(context, known))
    if context.empty:
        raise Stuck
    return right, context, [Goal(goal.context, Fact(left, needed))]


def logarithms(goal: Goal, left: Poly) -> Inference:
    right, context, premises = _compared(goal, left, GT)
    claim = Fact(functions.log(context, left) - functions.log(context, right), goal.claim.signs)
    sentence = "Take logarithms of both sides of {}."
    return Inference([*premises, Goal(context, claim)], "rewrite", sentence, (goal.claim,))


def squares(goal: Goal, left: Poly) -> Inference:
    right, context, premises = _compared(goal, left, goal.claim.signs)
    claim = Fact(left * left - right * right, goal.claim.signs)
    return Inference([*premises, Goal(context, claim)], "rewrite", "Square both sides of {}.", (goal.claim,))


def named(goal: Goal, atom: Atom) -> Inference:
    """A new variable for an atom of the goal, of which only its range and its defining facts are kept."""
    _check_defined(goal, single(atom))
    context = goal.context
    name = context.fresh("k" if atom.kind == "floor" else "w", goal.claim.poly, single(atom))
    whole = {name} if context.is_integer(single(atom)) else set()
    bounds = [(fact(single(name) - value, signs),) for value, signs in range_bounds(context, atom)]
    wider = Context(context.space, context.integers | whole)
    facts = stirling(context, atom).clauses if atom.kind == "Gamma" else defining(context, atom)
    wider = wider.assume(*bounds, *context.all_clauses(), *facts)
    premise = restated(Goal(wider, goal.claim), {atom: single(name)})
    return Inference([premise], "substitute", "Write {} for {}.", (single(name), single(atom)))


def changed(goal: Goal, x: Atom, value: Poly, stem: str = "u") -> Inference:
    """A new variable for `value`, in place of x."""
    safe = evidently_at(goal.context, value, {})
    if safe is None:
        raise Stuck
    name = single(goal.context.fresh(stem, goal.claim.poly, value))
    signs = goal.context.sign(safe)
    context = goal.context.given(*([fact(name, signs)] if signs in (GT, GE, LT, LE) else []))
    bound = isolated(context, Fact(name - safe, EQ), x)
    if bound is None:
        raise Stuck
    premise = restated(Goal(context, goal.claim), {x: bound.value})
    return Inference([premise], "substitute", "Put {} = {}, in place of {}.", (name, safe, single(x)))
