"""Points on the real line that end the stretches of a search, and where to cut a stretch in two."""

from __future__ import annotations

from dataclasses import dataclass, field

from flint import arb, ctx

from symbound.formula.nodes import Expr, number
from symbound.numeric import point
from symbound.numeric.reals import Real

# A search for the end of an unbounded stretch stops at 2**(2**48), and at its reciprocal.
_FARTHEST = arb(2) ** 2**48
_NEAREST = 1 / _FARTHEST


@dataclass(eq=False, slots=True)
class Mark:
    """An exact binary number, an infinity, or a ball around the number `formula`.

    A stretch includes an end of the first kind and leaves out the others, so that it can run up to
    a pole or to the edge of a domain. No stretch has 0 inside.
    """

    ball: Real
    formula: Expr | None = None
    cells: dict[object, list[Real | None]] = field(default_factory=dict)  # Each curve's values here.

    @staticmethod
    def at(formula: Expr) -> Mark:
        return Mark(point.value(formula, bits=ctx.prec), formula)

    @property
    def finite(self) -> bool:
        return bool(self.ball.is_finite())

    @property
    def excluded(self) -> bool:
        return self.formula is not None or not self.finite

    @property
    def exactly(self) -> Expr:
        if self.formula is not None:
            return self.formula
        mantissa, exponent = map(int, self.ball.man_exp())
        if 0 <= exponent < 4096:
            return number(mantissa << exponent)
        return number(mantissa) * number(2) ** number(exponent)


def middle(first: Mark, second: Mark, *, whole: bool, bits: int) -> Mark | None:
    """A point strictly between, central on a log scale; None if the ends agree to so many bits."""
    low, high = (mark.ball for mark in in_order(first, second))
    negative = high <= 0
    near, far = (high.neg(exact=True), low.neg(exact=True)) if negative else (low, high)
    cut = _cut(near.upper(), far.lower(), bits)
    if cut is None:
        return None
    if whole:
        cut = cut.floor() if cut.floor() > near else cut.ceil()
    if not (cut.is_exact() and near < cut < far):
        return None
    return Mark(cut.neg(exact=True) if negative else cut)


def _cut(near: Real, far: Real, bits: int) -> Real | None:
    if near < 1 < far and (near == 0 or not far.is_finite()):
        return arb(1)
    if not far.is_finite():
        return (4 * near * near).mid() if near < _FARTHEST else None
    if near == 0:
        return (far * far / 4).mid() if far > _NEAREST else None
    if far > 4 * near:
        return (near * far).sqrt().mid()
    return ((near + far) / 2).mid() if (far - near) * (1 << bits) > far else None


def last_before(edge: Mark, inner: Mark, *, whole: bool, bits: int) -> Mark:
    """The nearest to `edge` that a search from `inner` comes."""
    while (closer := middle(inner, edge, whole=whole, bits=bits)) is not None:
        inner = closer
    return inner


def in_order(first: Mark, second: Mark) -> tuple[Mark, Mark]:
    return (first, second) if first.ball < second.ball else (second, first)
