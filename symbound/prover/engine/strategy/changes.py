"""The moves that prepare for calculus: new variables, a hypothesis as the target, and cuts of a range."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice

import numpy as np

from symbound.prover.engine import rules
from symbound.prover.engine.algebra import functions, ranges
from symbound.prover.engine.algebra.facts import EQ, GE, GT, Fact
from symbound.prover.engine.algebra.isolating import isolated
from symbound.prover.engine.algebra.terms import (
    Poly,
    Rational,
    Stuck,
    constant,
    powers_in,
    rational,
    single,
)
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.calculus.axis import ABOVE, BELOW
from symbound.prover.engine.calculus.derivative import derivative
from symbound.prover.engine.polynomial.abstraction import connected
from symbound.prover.engine.rules import Goal
from symbound.prover.engine.strategy.samples import Samples
from symbound.prover.engine.strategy.structure import Move, Option, transcendental

COST_PER_TERM = 120
_MOST_CHANGES = 16


def scalings(goal: Goal, budget: Budget) -> Iterator[Option]:
    """A change of variable after which the claim has fewer variables."""
    count = len(goal.claim.poly.variables)
    for value in islice(dict.fromkeys(_combinations(goal)), _MOST_CHANGES):
        for x in sorted(value.variables, key=lambda x: (x in goal.context.integers, x))[:2]:
            budget.spend(COST_PER_TERM * 2 * (goal.claim.poly.size() / 2 + len(goal.context.facts)))
            with suppress(Stuck):
                change = rules.changed(goal, x, value)
                shorter = rules.without_signed_factors(change.premises[0])
                if len(shorter.premises[0].claim.poly.variables) < count:
                    yield Option(0.9, partial(change.continued, shorter))
                    return


def _combinations(goal: Goal) -> Iterator[Poly]:
    context, poly = goal.context, goal.claim.poly
    atoms = [atom for atom in powers_in([poly]) if atom.kind in ("exp", "log", "base")]
    values = [atom.args[0] for atom in atoms if atom.kind == "exp"]
    values += context.space.arguments_of("log", "exp")
    pairs = [pair for atom in atoms for pair in combinations(atom.args[0].summands()[:3], 2)]
    for a, b in (*pairs, *combinations(map(single, sorted(poly.variables)), 2)):
        values.append(functions.divided(context, a, b))
    return (value for value in values if len(value.variables) > 1 and value.variables <= poly.variables)


def first_integers(goal: Goal) -> Iterator[Option]:
    """Bounds on integers are often tight, or singular, at the first one."""
    context, claim = goal
    for poly, signs in context.facts:
        early = signs is GE and context.is_integer(poly) and abs(poly.terms.get((), 0)) < 3
        if early and poly.variables <= claim.poly.variables:
            yield Option(3.8, partial(rules.cases, goal, Fact(poly, GT)))


def is_domain(claim: Fact, known: Fact) -> bool:
    """Whether a fact only says that a part of the claim is defined."""
    inside = (atom.args[0] for atom in powers_in([claim.poly]) if atom.kind in ("log", "base"))
    return any(len(arg) > 1 and arg.terms.keys() == known.poly.terms.keys() for arg in inside)


def contrapositions(goal: Goal, refuted: Collection[Fact]) -> Iterator[Option]:
    """Turn to a hypothesis that calculus would forget, unless the search came from there."""
    context, claim = goal
    for known, *others in connected(context.all_clauses(), claim.poly):
        if (
            others
            or known.signs not in (GE, GT)
            or known.negated() in refuted
            or not transcendental(known.poly)
        ):
            continue
        if not is_domain(claim, known) and not all(isolated(context, known, x) for x in known.poly.variables):
            yield Option(4 if transcendental(claim.poly) else 0.5, partial(rules.contraposed, goal, known))


def touching(goal: Goal) -> list[Rational]:
    """Simple values of a claim's only variable, at which its sides may be equal."""
    context, poly = goal.context, goal.claim.poly
    if len(poly.variables) != 1:
        return []
    [x] = poly.variables
    low, high, *_ = context.atom_range(x)
    values = [low, high, *(rational(k) / 2 for k in (0, 1, 2, 4, -2))]
    with suppress(Stuck):
        for factor in context.factors(derivative(context, poly, x)).powers:
            bound = isolated(context, Fact(factor, EQ), x) if x in factor.variables else None
            values += [bound.value.value] if bound and bound.value.value is not None else []
    return [value for value in dict.fromkeys(values) if ranges.finite(value) and low <= value <= high]


def tails(goal: Goal, samples: Samples) -> Iterator[Move]:
    """Cut off an end that is infinite or singular. Near it derivatives keep their signs."""
    [x] = goal.claim.poly.variables
    low, high, *_ = goal.context.atom_range(x)
    if low < 0 < high:
        yield partial(rules.cases, goal, Fact(single(x), GE))
        return
    for end, other, side in ((high, low, ABOVE), (low, high, BELOW)):
        if not ranges.finite(end):
            cut = other * 8 + 4 * side
        elif np.isfinite(samples.moved(x, np.full(samples.count, float(end))).values(goal.claim.poly)).any():
            continue
        else:
            cut = end + (other - end) / 16 if ranges.finite(other) else end - side * rational(1) / 4
        yield partial(rules.cases, goal, Fact((single(x) - constant(cut)).scaled(side), GE))
