"""The moves of calculus: which form of the claim to differentiate, in which variable, and from where."""

import math
from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from symbound.prover.engine import rules
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LT, NE, Fact
from symbound.prover.engine.algebra.isolating import by_dependence, isolated, reduced
from symbound.prover.engine.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Stuck,
    powers_in,
    rational,
    single,
    total,
)
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.calculus import rules as calculus
from symbound.prover.engine.calculus.axis import ABOVE, BELOW, Axis
from symbound.prover.engine.calculus.derivative import derivative
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.rules import Inference
from symbound.prover.engine.strategy.changes import (
    COST_PER_TERM,
    contrapositions,
    first_integers,
    halves,
    scalings,
    tails,
)
from symbound.prover.engine.strategy.forms import rewritings
from symbound.prover.engine.strategy.samples import Samples
from symbound.prover.engine.strategy.structure import Move, Option, closed_ends, is_domain, transcendental

_LARGEST_FORM = 500
# A move that costs no more than this leaves only algebra, so it is tried before others are looked for.
_EASY = 1.0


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


def _separated(slope: Poly, x: Atom) -> float:
    """The complexity of a multiple of x plus a function of exp(x), which one more derivative leaves alone."""
    parts = [part for part in by_dependence(slope, x) if part not in ((), ((x, 1),))]
    for atom in powers_in(Poly({part: rational(1)}) for part in parts):
        if x in atom.variables and atom.kind not in ("variable", "base", "exp"):
            return math.inf
        if atom.kind == "exp" and x in atom.variables and _is_nested(x, atom):
            return math.inf
        if atom.kind == "base" and x in dict(atom.args[0].powers()):
            return math.inf
    return math.inf if any(x in dict(part) for part in parts) else 1 + len(slope) / 40


def _is_nested(x: Atom, atom: Atom) -> bool:
    """Whether it is neither the log of something algebraic in x, nor the exponential of a multiple of x."""
    if atom.kind == "log":
        return any(x in inner.variables for inner in transcendental(atom.args[0]))
    return atom.kind != "exp" or list(by_dependence(atom.args[0], x)) != [((x, 1),)]


def _then(first: Inference | None, second: Move) -> Inference:
    """A rewriting whose last premise is proved by another move."""
    return second() if first is None else first.continued(second())


def _divisors(poly: Poly, x: Atom) -> Iterator[Poly]:
    """Dividing by one of these leaves a log or an exponential with a coefficient that is free of x."""
    groups: dict[Monomial, list[Poly]] = {}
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
        self._slopes: set[Hashable] = set()
        self._above = above

    def moves(self) -> Iterator[Move]:
        options = []
        for option in self._derivative_options():
            if option.cost <= _EASY:
                yield option.move
            else:
                options.append(option)
        options += scalings(self._goal, self._budget)
        options += first_integers(self._goal)
        repeats = sum(claim == self._goal.claim for claim in self._above) - 1
        options += (
            Option(cost + repeats / 2, partial(rules.cases, self._goal, k))
            for k, cost in self._splits.items()
        )
        options += contrapositions(self._goal, self._above)
        if len(self._goal.claim.poly.variables) == 1:
            options += (Option(2.2 + 1.5 * repeats, move) for move in tails(self._goal, self._samples))
        else:
            options += (Option(4.5, move) for move in halves(self._goal))
            options += (Option(4.6, partial(rules.cases, self._goal, k)) for k in closed_ends(self._goal))
        yield from (move for _, move in sorted(options, key=lambda option: option.cost))

    def _derivative_options(self) -> Iterator[Option]:
        forms = sorted(self._forms(), key=lambda form: form[1].claim.poly.size())
        smallest = forms[0][1].claim.poly.size()
        for first, goal in forms:
            if goal.claim.poly.size() > 3 * smallest + 40:
                continue
            for x in sorted(goal.claim.poly.variables):
                for rewriting, form in self._quotients(first, goal, x):
                    with suppress(Stuck):
                        for cost, move in self._options(form, x):
                            yield Option(cost, partial(_then, rewriting, move))

    def _suggest(self, known: Fact, cost: float) -> None:
        """A case split. If one case has no sample, it only serves to prove the other."""
        lopsided = self._samples.seen(known.poly) & NE is not NE
        self._splits[known] = min(cost + lopsided / 2, self._splits.get(known, math.inf))

    def _forms(self) -> Iterator[tuple[Inference | None, Goal]]:
        yield None, self._goal
        seen = {self._goal.claim}
        for move in rewritings(self._goal):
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
        moving = any(x in atom.variables for atom in transcendental(goal.claim.poly))
        if not moving or goal.claim.poly.size() > _LARGEST_FORM:
            return
        for divisor in dict.fromkeys(_divisors(goal.claim.poly, x)):
            if goal.context.sign(divisor) not in (GT, LT):
                if first is None and not transcendental(divisor):
                    self._suggest(self._open_side(divisor), 3.5)
                continue
            with suppress(Stuck):
                self._budget.spend(COST_PER_TERM * goal.claim.poly.size() / 5)
                inference = rules.divided(goal, divisor)
                yield inference if first is None else first.continued(inference), inference.premises[0]

    def _open_side(self, poly: Poly) -> Fact:
        return Fact(poly if GT in self._goal.context.sign(poly) else -poly, GT)

    def _axis(self, context: Context, x: Atom) -> Axis:
        if (context, x) not in self._axes:
            self._budget.spend(COST_PER_TERM * 3 * len(context.facts))
            self._axes[context, x] = Axis(context, x)
        return self._axes[context, x]

    def _options(self, goal: Goal, x: Atom) -> Iterator[Option]:
        context, claim = goal
        if claim.poly.size() > _LARGEST_FORM or x not in claim.poly.variables:
            return
        slope = derivative(context, claim.poly, x)
        self._budget.spend(COST_PER_TERM * (slope.size() / 5 + 3))
        if slope.size() > _LARGEST_FORM:
            return
        core = reduced(context, Fact(slope, GE)).poly
        self._budget.spend(COST_PER_TERM * core.size() / 10)
        # Forms whose slopes differ by a factor of known sign would only repeat each other.
        shape = x, frozenset(core.terms), context
        if shape in self._slopes:
            return
        self._slopes.add(shape)
        axis = self._axis(context, x)
        lost = sum(not is_domain(claim, k) for k in axis.forgotten)
        cost = lost + min(complexity(core, x), _separated(slope, x)) + len(transcendental(core)) / 4
        seen = self._samples.seen(slope) & NE
        sides_seen = [side for side, wrong in ((BELOW, LT), (ABOVE, GT)) if wrong not in seen]
        for side in sides_seen:
            for end in axis.ends_or_infinity(side):
                if end is None or self._holds_at(claim, x, end):
                    extra = 0.3 if end is None else self._cost_at(claim, x, end)
                    strict = self._is_strict(claim, x, end)
                    yield Option(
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
                yield Option(
                    cost + 0.1 + self._cost_at(claim, x, bottom) + len(transcendental(bottom)) / 3, move
                )
            elif not sides_seen:
                self._suggest(Fact(single(x) - bottom, GE), cost + 2)
        if not sides_seen:
            bend = Fact(-derivative(context, slope, x), GE)
            concave = self._samples.allow(bend)
            if concave and bend.poly.size() <= _LARGEST_FORM:
                self._budget.spend(COST_PER_TERM * bend.poly.size() / 10)
                rest = reduced(context, bend).poly
                cost = min(cost, lost + complexity(rest, x) + len(transcendental(rest)) / 4)
            for low, high in product(axis.ends_or_infinity(BELOW), axis.ends_or_infinity(ABOVE)):
                if all(end is None or self._holds_at(claim, x, end) for end in (low, high)):
                    move = partial(calculus.extremes, axis, claim, low, high, concave=concave)
                    yield Option(cost + (0.6 if concave else 2.5), move)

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
        return 1 + len(transcendental(value)) / 4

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
