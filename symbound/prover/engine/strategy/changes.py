"""The moves that prepare for calculus: new variables, a hypothesis as the target, and cuts of a range."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice

import numpy as np

from symbound.prover.engine import rules
from symbound.prover.engine.algebra import functions, ranges
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, NE, Fact
from symbound.prover.engine.algebra.isolating import isolated
from symbound.prover.engine.algebra.terms import (
    Atom,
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
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.polynomial.abstraction import connected
from symbound.prover.engine.strategy.samples import Samples, approximately
from symbound.prover.engine.strategy.structure import Move, Option, is_domain, transcendental

COST_PER_TERM = 120
_MOST_CHANGES = 16


def scalings(goal: Goal, budget: Budget) -> Iterator[Option]:
    """A change of variable after which the claim has fewer variables."""
    count = len(goal.claim.poly.variables)
    for value in islice(dict.fromkeys(_combinations(goal)), _MOST_CHANGES):
        for x in sorted(value.variables, key=lambda x: (x in goal.context.integers, x))[:2]:
            budget.spend(COST_PER_TERM * 2 * (goal.claim.poly.size() / 2 + len(goal.context.facts)))
            with suppress(Stuck):
                # The change needs a slope that is not 0, which may take a case of its own.
                needed = _nonzero_factors(goal.context, value, x)
                change = rules.changed(Goal(goal.context.given(*needed), goal.claim), x, value)
                shorter = rules.without_signed_factors(change.premises[0])
                if len(shorter.premises[0].claim.poly.variables) < count:
                    move = (
                        partial(rules.cases, goal, needed[0])
                        if needed
                        else partial(change.continued, shorter)
                    )
                    yield Option(0.9, move)
                    return


def _nonzero_factors(context: Context, value: Poly, x: Atom) -> list[Fact]:
    factors = (Fact(factor, NE) for factor in context.factors(value).powers if x not in factor.variables)
    return [known for known in factors if not context.holds(known)]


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


def halves(goal: Goal) -> Iterator[Move]:
    """Take the two signs of a variable in turn."""
    for x in map(single, sorted(goal.claim.poly.variables)):
        if NE in goal.context.sign(x):
            yield partial(rules.cases, goal, Fact(x, GE))


def tails(goal: Goal, samples: Samples) -> Iterator[Move]:
    """Cut off an end that is infinite or singular. Near it derivatives keep their signs."""
    [x] = goal.claim.poly.variables
    low, high, *_ = goal.context.atom_range(x)
    if low < 0 < high:
        yield from halves(goal)
        return
    for end, other, side in ((high, low, ABOVE), (low, high, BELOW)):
        if not ranges.finite(end):
            cut = other * 8 + 4 * side
        elif np.isfinite(
            samples.moved(x, np.full(samples.count, approximately(end))).values(goal.claim.poly)
        ).any():
            continue
        else:
            cut = end + (other - end) / 16 if ranges.finite(other) else end - side * rational(1) / 4
        yield partial(rules.cases, goal, Fact((single(x) - constant(cut)).scaled(side), GE))
