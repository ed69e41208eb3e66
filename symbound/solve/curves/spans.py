"""Intervals that remember a strict sign: 1/n for n >= 1 is positive, though its lower end is 0."""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb

from symbound.numeric.interval import Interval
from symbound.numeric.reals import Real

INFINITY = arb.pos_inf()
_BELOW_ALL, _ZERO = arb.neg_inf(), arb(0)


class Span(NamedTuple):
    """Reals from `low` to `high`, which are exact or infinite. If `sign` is not 0, all have that sign."""

    low: Real
    high: Real
    sign: int

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.high)


def span(low: Real, high: Real, sign: int = 0) -> Span:
    """Everything between two balls, rounded outwards. A ball that is NaN stands for no bound at all."""
    low = _BELOW_ALL if low.is_nan() else low.lower()
    high = INFINITY if high.is_nan() else high.upper()
    if low > 0:
        return Span(low, high, 1)
    if high < 0:
        return Span(low, high, -1)
    return Span(_ZERO if sign > 0 else low, _ZERO if sign < 0 else high, sign)


def around(ball: Real) -> Span:
    return span(ball, ball)


ZERO, ONE = around(_ZERO), around(arb(1))
ANY = Span(_BELOW_ALL, INFINITY, 0)
NOT_NEGATIVE = Span(_ZERO, INFINITY, 0)
POSITIVE = Span(_ZERO, INFINITY, 1)


def is_zero(x: Span) -> bool:
    return bool(not x.sign and x.low.is_zero() and x.high.is_zero())


def signs(x: Span) -> set[int]:
    """The signs that a member may have."""
    if x.sign:
        return {x.sign}
    return {0} | ({-1} if x.low < 0 else set()) | ({1} if x.high > 0 else set())


def negate(x: Span) -> Span:
    return Span(x.high.neg(exact=True), x.low.neg(exact=True), -x.sign)


def add(x: Span, y: Span) -> Span:
    if x is ZERO or y is ZERO:
        return y if x is ZERO else x
    alike = (x.low >= 0 and y.low >= 0) or (x.high <= 0 and y.high <= 0)
    return span(x.low + y.low, x.high + y.high, (x.sign or y.sign) if alike else 0)


def subtract(x: Span, y: Span) -> Span:
    return x if y is ZERO else add(x, negate(y))


def multiply(x: Span, y: Span) -> Span:
    if x is ZERO or y is ZERO:
        return ZERO
    if x is ONE or y is ONE:
        return y if x is ONE else x
    if x.sign > 0 and y.sign:
        if y.sign > 0:
            return span(x.low * y.low, x.high * y.high, 1)
        return span(x.high * y.low, x.low * y.high, -1)
    if x.sign and y.sign:
        if y.sign > 0:
            return span(x.low * y.high, x.high * y.low, -1)
        return span(x.high * y.high, x.low * y.low, 1)
    corners = [_ZERO if a.is_zero() or b.is_zero() else a * b for a in x[:2] for b in y[:2]]
    return span(min(corner.lower() for corner in corners), max(corner.upper() for corner in corners))


def invert(x: Span) -> Span:
    """The reciprocals of the members other than 0."""
    if x.low >= 0 and x.high > 0:
        return span(1 / x.high, 1 / x.low, 1)
    if x.high <= 0 and x.low < 0:
        return span(1 / x.high, 1 / x.low, -1)
    return ANY


def divide(x: Span, y: Span) -> Span:
    return ZERO if x is ZERO else multiply(x, invert(y))


def size(x: Span) -> Span:
    if x.low >= 0:
        return x
    flipped = negate(x)
    return flipped if x.high <= 0 else Span(_ZERO, max(x.high, flipped.high), 0)


def meet(x: Span, y: Span) -> Span:
    """What two enclosures of the same thing have in common."""
    return span(max(x.low, y.low), min(x.high, y.high), x.sign or y.sign)


def hull(x: Span, y: Span) -> Span:
    return Span(min(x.low, y.low), max(x.high, y.high), x.sign if x.sign == y.sign else 0)


def rising(function: Callable[[Real], Real], x: Span, sign: int = 0) -> Span:
    return span(function(x.low), function(x.high), sign)


def exp(x: Span) -> Span:
    # Arb gives up on a huge argument, but a smaller one still bounds the result from below.
    return span(min(x.low, arb(2**64)).exp(), x.high.exp(), 1)


def log(x: Span) -> Span:
    """The logarithms of the positive members."""
    return span(x.low.log(), x.high if x.high == INFINITY else x.high.log())


def power(base: Span, exponent: Span) -> Span:
    """For a base that is not negative. A base of 0 counts as a limit from above."""
    if exponent.low == exponent.high and exponent.sign and base.high > 0:
        first, last = base[:2] if exponent.sign > 0 else (base.high, base.low)
        least = first**exponent.low if first.is_finite() and first > 0 else _ZERO
        most = last**exponent.low if last.is_finite() and last > 0 else INFINITY
        return meet(span(least, most, base.sign), NOT_NEGATIVE)
    found = exp(multiply(log(base), exponent))
    return found if base.sign else Span(_ZERO, found.high, 0)
