"""The moves of calculus: which form of the claim to differentiate, in which variable, and from where."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from symbound.prover.engine import rules
from symbound.prover.engine.algebra import functions, ranges
from symbound.prover.engine.algebra.context import EQ, GE, GT, LT, NE, Context, Fact
from symbound.prover.engine.algebra.isolating import by_dependence, isolated, reduced
from symbound.prover.engine.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    Poly,
    Rational,
    Stuck,
    constant,
    powers_in,
    rational,
    single,
    total,
)
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.calculus import rules as calculus
from symbound.prover.engine.calculus.axis import ABOVE, BELOW, Axis
from symbound.prover.engine.calculus.derivative import derivative
from symbound.prover.engine.polynomial.abstraction import connected, sides
from symbound.prover.engine.rules import Goal, Inference
from symbound.prover.engine.strategy.samples import Samples
from symbound.prover.engine.strategy.structure import Move, transcendental

_MOST_TERMS = 120
_MOST_CHANGES = 16
_COST_PER_TERM = 120


class _Option(NamedTuple):
    cost: float
    move: Move


def complexity(poly: Poly, x: Atom) -> float:
    """Roughly, how many more derivatives in x it takes to reach something algebraic."""
    moving = [atom for atom in transcendental(poly) if x in atom.variables]
    nested = sum(map(partial(_is_nested, x), moving))
    if moving and not nested and all(atom.kind == "exp" for atom in moving) and x not in dict(poly.powers()):
        return 0.5 + len(poly) / 40
    tangled = sum(
        len(part) > 1 and any(atom in moving for atom, _ in part) for part in by_dependence(poly, x)
    )
    return len(moving) + nested + tangled / 2 + len(poly) / 40


def _is_nested(x: Atom, atom: Atom) -> bool:
    """Whether it is neither the logarithm of something algebraic in x, nor the exponential of a multiple of x."""
    if atom.kind == "log":
        return any(x in inner.variables for inner in transcendental(atom.args[0]))
    return atom.kind != "exp" or list(by_dependence(atom.args[0], x)) != [((x, 1),)]


def _is_domain(claim: Fact, known: Fact) -> bool:
    """Whether a fact only says that a part of the claim is defined."""
    inside = (atom.args[0] for atom in powers_in([claim.poly]) if atom.kind in ("log", "base"))
    return any(len(arg) > 1 and arg.terms.keys() == known.poly.terms.keys() for arg in inside)


def _then(first: Inference | None, second: Move) -> Inference:
    """A rewriting whose last premise is proved by another move."""
    return second() if first is None else first.continued(second())


def _rewritings(goal: Goal) -> Iterator[Move]:
    context, poly = goal.context, goal.claim.poly
    yield partial(rules.without_signed_factors, goal)
    lefts = [*sides(poly), Poly({m: c for m, c in poly.terms.items() if c > 0})]
    if any(atom.kind == "exp" and atom.variables for atom, _ in poly.powers()):
        yield from (partial(rules.logarithms, goal, left) for left in dict.fromkeys(lefts) if left)
    for atom in dict.fromkeys(
        a for a, k in poly.powers() if k.denominator == 2 and transcendental(single(a))
    ):
        roots = total(s for s in poly.summands() if dict(s.powers()).get(atom, 0).denominator == 2)
        left = roots if context.sign(roots) in GE else poly - roots
        yield partial(rules.squares, goal, left)


def _divisors(poly: Poly, x: Atom) -> Iterator[Poly]:
    """Dividing by one of these leaves a log or an exponential with a coefficient that is free of x."""
    groups: dict[tuple[tuple[Atom, object], ...], list[Poly]] = {}
    for monomial, coefficient in by_dependence(poly, x).items():
        hard = tuple(power for power in monomial if power[0].kind in ("log", "exp"))
        rest = tuple(power for power in monomial if power not in hard)
        groups.setdefault(hard, []).append(coefficient * Poly({rest: rational(1)}))
    for hard, parts in groups.items():
        coefficient = total(parts)
        growth = Poly({tuple(power for power in hard if power[0].kind == "exp"): rational(1)})
        for divisor in (coefficient, growth, coefficient * growth):
            if x in divisor.variables and (hard or len(divisor) == 1):
                yield divisor


class Analysis:
    def __init__(self, goal: Goal, samples: Samples, budget: Budget, above: Collection[Fact]) -> None:
        self._goal, self._samples, self._budget = goal, samples, budget
        self._axes: dict[tuple[Context, Atom], Axis] = {}
        self._splits: dict[Fact, float] = {}
        self._above = above

    def moves(self) -> Iterator[Move]:
        options = []
        for first, goal in self._forms():
            for x in sorted(goal.claim.poly.variables):
                for rewriting, form in self._quotients(first, goal, x):
                    with suppress(Stuck):
                        found = list(self._options(form, x))
                        options += [_Option(cost, partial(_then, rewriting, move)) for cost, move in found]
        options += self._scalings()
        options += self._first_integers()
        repeats = sum(claim == self._goal.claim for claim in self._above) - 1
        options += (
            _Option(cost + repeats / 2, partial(rules.cases, self._goal, k))
            for k, cost in self._splits.items()
        )
        options += contrapositions(self._goal, self._above)
        if len(self._goal.claim.poly.variables) == 1:
            options += (_Option(2.2 + 1.5 * repeats, move) for move in tails(self._goal, self._samples))
        return (move for _, move in sorted(options, key=lambda option: option.cost))

    def _suggest(self, known: Fact, cost: float) -> None:
        """A case split. If one case has no sample, it only serves to prove the other."""
        lopsided = self._samples.seen(known.poly) & NE is not NE
        self._splits[known] = min(cost + lopsided / 2, self._splits.get(known, math.inf))

    def _first_integers(self) -> Iterator[_Option]:
        """Bounds on integers are often tight, or singular, at the first one."""
        context, claim = self._goal
        for known in context.facts:
            if known.signs is GE and known.poly.variables <= claim.poly.variables:
                if context.is_integer(known.poly) and abs(known.poly.terms.get((), 0)) < 3:
                    yield _Option(3.8, partial(rules.cases, self._goal, Fact(known.poly, GT)))

    def _forms(self) -> Iterator[tuple[Inference | None, Goal]]:
        yield None, self._goal
        seen = {self._goal.claim}
        for move in _rewritings(self._goal):
            with suppress(Stuck):
                inference = move()
                *conditions, form = inference.premises
                if form.claim not in seen and all(self._samples.allow(c.claim) for c in conditions):
                    seen.add(form.claim)
                    yield inference, form

    def _quotients(
        self, first: Inference | None, goal: Goal, x: Atom
    ) -> Iterator[tuple[Inference | None, Goal]]:
        yield first, goal
        if not any(x in atom.variables for atom in transcendental(goal.claim.poly)):
            return
        for divisor in dict.fromkeys(_divisors(goal.claim.poly, x)):
            if goal.context.sign(divisor) not in (GT, LT):
                if first is None and not transcendental(divisor):
                    self._suggest(self._open_side(divisor), 3.5)
                continue
            with suppress(Stuck):
                inference = rules.divided(goal, divisor)
                yield inference if first is None else first.continued(inference), inference.premises[0]

    def _open_side(self, poly: Poly) -> Fact:
        return Fact(poly if GT in self._goal.context.sign(poly) else -poly, GT)

    def _axis(self, context: Context, x: Atom) -> Axis:
        if (context, x) not in self._axes:
            self._budget.spend(_COST_PER_TERM * 3 * len(context.facts))
            self._axes[context, x] = Axis(context, x)
        return self._axes[context, x]

    def _options(self, goal: Goal, x: Atom) -> Iterator[_Option]:
        context, claim = goal
        if len(claim.poly) > _MOST_TERMS or x not in claim.poly.variables:
            return
        slope = derivative(context, claim.poly, x)
        if len(slope) > _MOST_TERMS:
            return
        self._budget.spend(_COST_PER_TERM * (len(slope) + 4))
        core = reduced(context, Fact(slope, GE)).poly
        axis = self._axis(context, x)
        cost = (
            complexity(core, x)
            + sum(not _is_domain(claim, k) for k in axis.forgotten)
            + len(transcendental(core)) / 4
        )
        seen = self._samples.seen(slope) & NE
        sides_seen = [side for side, wrong in ((BELOW, LT), (ABOVE, GT)) if wrong not in seen]
        for side in sides_seen:
            for end in axis.ends[side] or [None]:
                if end is None or self._holds_at(claim, x, end):
                    extra = 0.3 if end is None else self._cost_at(claim, x, end)
                    strict = self._is_strict(claim, x, end)
                    yield _Option(
                        cost + extra, partial(calculus.monotone, axis, claim, end, side, strict_slope=strict)
                    )
            for a, b in combinations(axis.ends[side], 2):
                self._suggest(Fact(a - b, GE), cost + 2)
        for bottom in self._bottoms(goal, core, x):
            offsets = self._samples.signs(single(x) - bottom)
            fits = offsets.any() and not (self._samples.signs(slope) * offsets < 0).any()
            if not fits or any(bottom in ends for ends in axis.ends.values()):
                continue
            if self._holds_at(claim, x, bottom):
                strict = self._is_strict(claim, x, bottom)
                move = partial(calculus.valley, axis, claim, bottom, strict_slope=strict)
                yield _Option(cost + 0.1 + self._cost_at(claim, x, bottom), move)
            elif not sides_seen:
                self._suggest(Fact(single(x) - bottom, GE), cost + 2)
        if not sides_seen:
            concave = self._samples.allow(Fact(-derivative(context, slope, x), GE))
            for low, high in product(axis.ends[BELOW] or [None], axis.ends[ABOVE] or [None]):
                if all(end is None or self._holds_at(claim, x, end) for end in (low, high)):
                    move = partial(calculus.extremes, axis, claim, low, high, concave=concave)
                    yield _Option(cost + (0.6 if concave else 2.5), move)

    def _moved(self, x: Atom, value: Poly) -> Samples:
        return self._samples.moved(x, self._samples.values(value))

    def _holds_at(self, claim: Fact, x: Atom, value: Poly) -> bool:
        return self._moved(x, value).allow(claim)

    def _vanishes_at(self, claim: Fact, x: Atom, value: Poly) -> bool:
        return not self._moved(x, value).signs(claim.poly).any()

    def _cost_at(self, claim: Fact, x: Atom, value: Poly) -> float:
        """What is left to prove at a value of x is nothing if the sides are equal there."""
        if len(claim.poly.variables) == 1 or self._vanishes_at(claim, x, value):
            return 0
        return 1 + len(transcendental(value)) / 8

    def _is_strict(self, claim: Fact, x: Atom, value: Poly | None) -> bool:
        """Whether a strict claim must owe its strictness to the slope."""
        return claim.signs is GT and (value is None or self._vanishes_at(claim, x, value))

    def _bottoms(self, goal: Goal, slope: Poly, x: Atom) -> list[Poly]:
        """Values of x at which the slope may be zero."""
        context, poly = goal.context, goal.claim.poly
        equations = [*context.factors(slope).powers]
        if transcendental(slope) or any(atom.kind == "base" for atom, _ in slope.powers()):
            atoms = [atom for atom in powers_in([poly]) if x in atom.variables]
            equations += [atom.args[0] - 1 for atom in atoms if atom.kind == "log"]
            equations += [arg - 1 for arg in context.space.arguments_of("log")]
            equations += context.space.arguments_of("exp", "cosh", "sinh")
        bounds = (isolated(context, Fact(e, EQ), x) for e in dict.fromkeys(equations) if x in e.variables)
        found = [
            bound.value for bound in bounds if bound and bound.value.variables <= self._samples.columns.keys()
        ]
        return list(dict.fromkeys([*found, ZERO, ONE, *map(single, sorted(poly.variables - {x}))]))

    def _scalings(self) -> Iterator[_Option]:
        """Changes of variable after which the claim has fewer variables."""
        goal = self._goal
        count = len(goal.claim.poly.variables)
        if count < 2:
            return
        for value in list(dict.fromkeys(self._combinations()))[:_MOST_CHANGES]:
            for x in sorted(value.variables, key=lambda x: x in goal.context.integers)[:2]:
                self._budget.spend(_COST_PER_TERM * 2 * (len(goal.claim.poly) + len(goal.context.facts)))
                with suppress(Stuck):
                    change = rules.changed(goal, x, value)
                    shorter = rules.without_signed_factors(change.premises[0])
                    if len(shorter.premises[0].claim.poly.variables) < count:
                        yield _Option(0.9, partial(change.continued, shorter))
                        return

    def _combinations(self) -> Iterator[Poly]:
        context, poly = self._goal.context, self._goal.claim.poly
        atoms = [atom for atom in powers_in([poly]) if atom.kind in ("exp", "log", "base")]
        values = [atom.args[0] for atom in atoms if atom.kind == "exp"]
        values += context.space.arguments_of("log", "exp")
        for atom in atoms:
            for a, b in combinations(atom.args[0].summands()[:3], 2):
                with suppress(Stuck):
                    values.append(functions.divided(context, a, b))
        values += [
            functions.divided(context, single(a), single(b))
            for a, b in combinations(sorted(poly.variables), 2)
        ]
        return (value for value in values if len(value.variables) > 1 and value.variables <= poly.variables)


def contrapositions(goal: Goal, refuted: Collection[Fact]) -> Iterator[_Option]:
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
        if not _is_domain(claim, known) and not all(
            isolated(context, known, x) for x in known.poly.variables
        ):
            yield _Option(4 if transcendental(claim.poly) else 0.5, partial(rules.contraposed, goal, known))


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
    """Cut off an end that is infinite or singular. Near it derivatives keep their signs; boxes cover the rest."""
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
