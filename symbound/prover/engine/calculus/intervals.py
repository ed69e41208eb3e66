"""Branch and bound: cover the context with boxes, on each of which the claim holds or an assumption fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flint import arb, arb_series, ctx, fmpq

from symbound.prover.engine.algebra import ranges
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.display import step
from symbound.prover.engine.algebra.facts import GE, GT, NE, Fact, signs_in
from symbound.prover.engine.algebra.ranges import Range
from symbound.prover.engine.algebra.rewriting import evidently_at
from symbound.prover.engine.algebra.terms import Atom, Poly, Rational, Stuck, constant, rational, single
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.calculus.derivative import derivative
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.outcome import Step

_ORDER = 8
_BITS = 200
_MOST_HALVINGS = 70
_COST_PER_TERM = 20

Box = dict[Atom, Range]


def cover(goal: Goal, touching: Sequence[Rational], most_boxes: int, budget: Budget) -> Step | None:
    """`touching` suggests values of a claim's only variable at which its two sides may be equal."""
    context, claim = goal
    variables = sorted(claim.poly.variables)
    facts = [known for known in context.facts if known.poly.variables <= claim.poly.variables]
    taylor = _Taylor(goal, touching) if len(variables) == 1 and claim.signs in (GE, GT) else None
    cost = _COST_PER_TERM * sum(known.poly.size() for known in (claim, *facts))
    pending = [({x: context.atom_range(x) for x in variables}, 0)]
    for count in range(most_boxes):
        if not pending:
            sentence = (
                f"{{}}, by interval arithmetic{' and Taylor forms' if taylor else ''} on {count} boxes."
            )
            return step("interval", sentence, claim)
        budget.spend(cost)
        box, depth = pending.pop()
        if _settled(context, claim, facts, box) or (taylor and taylor.settles(box[variables[0]])):
            continue
        wide = [x for x in variables if box[x].low != box[x].high]
        if not wide or depth > _MOST_HALVINGS // len(wide) ** 2:
            return None
        x = wide[depth % len(wide)]
        for half in _halves(box[x], taylor.zeros if taylor else []):
            if part := (half.whole() if x in context.integers else half):
                pending.append(({**box, x: part}, depth + 1))
    return None


def _settled(context: Context, claim: Fact, facts: list[Fact], box: Box) -> bool:
    enclosures = dict(box)
    if signs_in(ranges.on_box(claim.poly, enclosures)) in claim.signs:
        return True
    if any(not signs_in(ranges.on_box(poly, enclosures)) & signs for poly, signs in facts):
        return True
    if any(values.low != values.high for values in box.values()):
        return False
    exact = evidently_at(context, claim.poly, {x: constant(values.low) for x, values in box.items()})
    return exact is not None and context.holds(Fact(exact, claim.signs))


def _halves(values: Range, zeros: Sequence[tuple[Rational, int]]) -> tuple[Range, Range]:
    low, high = values.low, values.high
    if inner := [zero for zero, _ in zeros if low < zero < high]:
        middle = inner[0]
    elif low < 0 < high:
        middle = fmpq(0)
    elif ranges.finite(low) and ranges.finite(high):
        middle = (low + high) / 2
    else:
        middle = 2 * low + 1 if ranges.finite(low) else 2 * high - 1
    return Range(low, middle, values.low_open, False), Range(middle, high, False, values.high_open)


class _Taylor:
    """Taylor's theorem with Lagrange's remainder, about the middle of a range or an exact zero at its end."""

    def __init__(self, goal: Goal, touching: Sequence[Rational]) -> None:
        self._context, self._claim = goal
        [self._x] = self._claim.poly.variables
        self.zeros = [(value, order) for value in touching if (order := self._order_of_zero(value))]

    def _order_of_zero(self, value: Rational) -> int:
        """How many derivatives, from the 0th, are exactly 0. It is used only where the function is smooth."""
        place, poly = constant(value), self._claim.poly
        if self._claim.signs is GT and not self._context.holds(Fact(single(self._x) - place, NE)):
            return 0
        # The context is about other values of x, so nothing from it may be used here.
        nowhere = Context(self._context.space)
        for order in range(_ORDER):
            there = evidently_at(nowhere, poly, {self._x: place})
            if there is None or not nowhere.holds(Fact(there, ~NE)):
                return order
            try:
                poly = derivative(nowhere, poly, self._x)
            except Stuck:
                return 0
        return _ORDER

    def settles(self, values: Range) -> bool:
        low, high = values.low, values.high
        if not (ranges.finite(low) and ranges.finite(high)):
            return False
        at_an_end = (zero for zero in self.zeros if zero[0] in (low, high))
        centre, order = next(at_an_end, ((low + high) / 2, 0))
        with _precision():
            try:
                remainder = self._series(arb(low).union(arb(high)))[_ORDER]
                series = self._series(arb(centre))
            except Stuck:
                return False
            offset = arb(low - centre).union(arb(high - centre))
            quotient = remainder
            for k in reversed(range(order, _ORDER)):
                quotient = quotient * offset + series[k]
            return bool(quotient < 0 if centre == high and order % 2 else quotient > 0)

    def _series(self, place: arb) -> arb_series:
        """Raises Stuck unless the function is certainly smooth on the whole ball."""
        known = {self._x: arb_series([place, 1])}

        def of_poly(poly: Poly) -> arb_series:
            result = arb_series([0])
            for monomial, c in poly.terms.items():
                part = arb_series([arb(c)])
                for atom, power in monomial:
                    part *= _raised(of_atom(atom), rational(power))
                result += part
            return result

        def of_atom(atom: Atom) -> arb_series:
            if atom not in known:
                known[atom] = _applied(atom, of_poly(atom.args[0])) if atom.variables else _constant(atom)
            return known[atom]

        return of_poly(self._claim.poly)


@contextmanager
def _precision() -> Iterator[None]:
    before, ctx.cap = ctx.cap, _ORDER + 1
    try:
        with ctx.workprec(_BITS):
            yield
    finally:
        ctx.cap = before


def _constant(atom: Atom) -> arb_series:
    low, high, *_ = ranges.on_box(single(atom), {}, _BITS)
    if not (ranges.finite(low) and ranges.finite(high)):
        raise Stuck
    return arb_series([arb(low).union(arb(high))])


def _raised(series: arb_series, power: Rational) -> arb_series:
    if power.q == 1 and 0 < power <= 64:
        result = series
        for _ in range(int(power.p) - 1):
            result = result * series
        return result
    if series[0] > 0:
        return (series.log() * arb(power)).exp()
    if series[0] < 0 and power.q == 1:
        return _raised(-series, power) * (-1 if power.p % 2 else 1)
    raise Stuck


def _applied(atom: Atom, series: arb_series) -> arb_series:
    match atom.kind:
        case "base":
            return series
        case "exp":
            return series.exp()
        case "log" if series[0] > 0:
            return series.log()
    raise Stuck
