"""How a formula behaves along a stretch of its variable x: its values, and how fast they change.

Change is measured against log|x|, in the direction of increasing x. The relative change is kept
beside the absolute one because it stays finite on an unbounded stretch: that of log(n)/n is
1/log(n) - 1, so the formula falls for every n >= 3. A jump counts as an infinite slope.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from flint import arb

from symbound.formula.operators import SMOOTH, Operator
from symbound.formula.templates import template
from symbound.numeric import interval
from symbound.numeric.program import Undefined, Unsure
from symbound.solve.curves import spans
from symbound.solve.curves.spans import ANY, NOT_NEGATIVE, ONE, ZERO, Span


class Trend(NamedTuple):
    """`value` holds wherever the formula is defined. The changes are known only if it is so throughout."""

    value: Span
    slope: Span
    rate: Span  # slope/value
    defined: bool = True


UNKNOWN = Trend(ANY, ANY, ANY, defined=False)
_HALF = spans.around(arb(0.5))


def constant(value: Span) -> Trend:
    return Trend(value, ZERO, ZERO if value.sign else ANY)


_UNIT = constant(ONE)


def from_slope(value: Span, slope: Span) -> Trend:
    return Trend(value, slope, spans.divide(slope, value) if value.sign else ANY)


def from_rate(value: Span, rate: Span) -> Trend:
    return Trend(value, spans.multiply(value, rate), rate)


def _partly(value: Span) -> Trend:
    return Trend(value, ANY, ANY, defined=False)


def _negate(x: Trend) -> Trend:
    return Trend(spans.negate(x.value), ZERO if x.slope is ZERO else spans.negate(x.slope), x.rate)


def _add(x: Trend, y: Trend) -> Trend:
    total = from_slope(spans.add(x.value, y.value), spans.add(x.slope, y.slope))
    if x.value.sign and x.value.sign == y.value.sign:
        # The rate of a sum of like signs is a weighted mean of the two rates.
        return Trend(total.value, total.slope, spans.meet(total.rate, spans.hull(x.rate, y.rate)))
    return total


def by_leading_term(total: Trend, x: Trend, y: Trend, ratio: Span) -> Trend:
    """Sharpen the sum of x and y, read as x·(1 + ratio). This settles n - log(n) on a ray."""
    factor = spans.add(ONE, ratio)
    if not factor.sign:
        return total
    share = spans.subtract(ONE, spans.invert(factor))
    rate = spans.add(x.rate, spans.multiply(share, spans.subtract(y.rate, x.rate)))
    value = spans.meet(total.value, spans.multiply(x.value, factor))
    return Trend(value, spans.meet(total.slope, spans.multiply(value, rate)), spans.meet(total.rate, rate))


def _multiply(x: Trend, y: Trend) -> Trend:
    value = spans.multiply(x.value, y.value)
    if x.slope is ZERO or y.slope is ZERO:
        scale, moving = (x, y) if x.slope is ZERO else (y, x)
        return Trend(value, spans.multiply(scale.value, moving.slope), moving.rate if value.sign else ANY)
    if value.sign:
        return from_rate(value, spans.add(x.rate, y.rate))
    return Trend(value, spans.add(spans.multiply(x.slope, y.value), spans.multiply(x.value, y.slope)), ANY)


def _invert(x: Trend) -> Trend:
    if spans.is_zero(x.value):
        raise Undefined
    value = spans.invert(x.value)
    if not x.value.sign:
        return _partly(value)
    return constant(value) if x.slope is ZERO else from_rate(value, spans.negate(x.rate))


def _divide(x: Trend, y: Trend) -> Trend:
    inverse = _invert(y)
    return _multiply(x, inverse) if inverse.defined else _partly(spans.multiply(x.value, inverse.value))


def _exp(x: Trend) -> Trend:
    return from_rate(spans.exp(x.value), x.slope)


def _log(x: Trend) -> Trend:
    if x.value.high <= 0:
        raise Undefined
    value = spans.log(x.value)
    return from_slope(value, x.rate) if x.value.sign > 0 else _partly(value)


def _abs(x: Trend) -> Trend:
    if x.value.low >= 0 or x.value.high <= 0:
        return x if x.value.low >= 0 else _negate(x)
    return Trend(spans.size(x.value), spans.hull(x.slope, spans.negate(x.slope)), ANY)


def _sqrt(x: Trend) -> Trend:
    if x.value.sign < 0:
        raise Undefined
    if x.value.low < 0:
        return _partly(spans.span(arb(0), x.value.high.sqrt()))
    value = spans.rising(arb.sqrt, x.value, x.value.sign)
    if value.sign:
        return from_rate(value, spans.multiply(x.rate, _HALF))
    return Trend(value, spans.multiply(spans.divide(_HALF, value), x.slope), ANY)


def _power(base: Trend, exponent: Trend) -> Trend:
    b, p = base.value, exponent.value
    if exponent.slope is not ZERO:
        return _exp(_multiply(_log(base), exponent)) if b.sign > 0 else UNKNOWN
    if b.sign > 0:
        return from_rate(spans.power(b, p), spans.multiply(p, base.rate))
    if spans.is_zero(p):
        return _UNIT
    if p.low == p.high and p.low.is_integer() and (p.low / 2).is_exact():
        return _whole_power(base, p)
    if not p.low.ceil() > p.high:
        return UNKNOWN
    if b.sign < 0:
        raise Undefined
    value = spans.power(spans.meet(b, NOT_NEGATIVE), p)
    if b.low < 0 or p.sign < 0:
        return _partly(value)
    return Trend(value, spans.multiply(_power_slope(b, p), base.slope), ANY)


def _power_slope(base: Span, exponent: Span) -> Span:
    return spans.multiply(exponent, spans.power(base, spans.subtract(exponent, ONE)))


def _whole_power(base: Trend, exponent: Span) -> Trend:
    if exponent.sign < 0:
        return _invert(_whole_power(base, spans.negate(exponent)))
    even = (exponent.low / 2).is_integer()
    x = _abs(base) if even else base
    top = spans.power(spans.size(x.value), exponent)
    if x.value.low >= 0 or x.value.high <= 0:
        value = top if x.value.low >= 0 else spans.negate(top)
    else:
        value = spans.hull(top, spans.negate(top))
    if x.value.sign:
        return from_rate(value, spans.multiply(exponent, x.rate))
    return Trend(value, spans.multiply(_power_slope(spans.size(x.value), exponent), x.slope), ANY)


def _maximum(x: Trend, y: Trend) -> Trend:
    a, b = x.value, y.value
    if a.low >= b.high or b.low >= a.high:
        return x if a.low >= b.high else y
    value = spans.span(max(a.low, b.low), max(a.high, b.high), 1 if 1 in (a.sign, b.sign) else 0)
    return Trend(value, spans.hull(x.slope, y.slope), spans.hull(x.rate, y.rate) if value.sign else ANY)


def _floor(x: Trend) -> Trend:
    value = spans.rising(arb.floor, x.value)
    if value.low == value.high:
        return constant(value)
    return from_slope(value, spans.multiply(NOT_NEGATIVE, x.slope))


def _enclosed(name: str, *args: Trend) -> Span:
    return spans.span(*interval.OPERATIONS[name](*(arg.value.interval for arg in args)))


def _chained(name: str, outer: Callable[[Span, Span], Span]) -> Callable[[Trend], Trend]:
    """The rule for a function whose derivative `outer` follows from its argument and its value."""

    def rule(x: Trend) -> Trend:
        try:
            value = _enclosed(name, x)
        except Unsure:
            return UNKNOWN
        return from_slope(value, spans.multiply(outer(x.value, value), x.slope))

    return rule


def _smooth(row: Operator) -> Callable[[Trend], Trend]:
    derivative = interval.Enclosure(template(str(row.derivative)))

    def outer(x: Span, y: Span) -> Span:
        try:
            slope = spans.span(*derivative({"x": x.interval, "y": y.interval}))
        except Unsure:
            slope = ANY
        return spans.meet(slope, spans.POSITIVE) if row.rises else slope

    return _chained(row.name, outer)


def _lambert_slope(_: Span, w: Span) -> Span:
    return spans.divide(spans.exp(spans.negate(w)), spans.add(ONE, w))


def _gamma(x: Trend) -> Trend:
    try:
        value = spans.meet(_enclosed("Gamma", x), spans.POSITIVE)
    except Unsure:
        return UNKNOWN
    return from_rate(value, spans.multiply(spans.rising(arb.digamma, x.value), x.slope))


def _factorial(n: Trend) -> Trend:
    return _gamma(_add(n, _UNIT)) if n.value.low >= 0 else UNKNOWN


def _binomial(n: Trend, k: Trend) -> Trend:
    rest = _add(n, _negate(k))
    if not (k.value.low >= 0 and rest.value.low >= 0):
        return constant(ZERO) if n.value.low >= 0 and rest.value.sign < 0 else UNKNOWN
    if k.slope is not ZERO or not n.value.sign:
        parts = [_factorial(part) for part in (n, k, rest)]
        known = all(part.defined for part in parts)
        return _divide(parts[0], _multiply(parts[1], parts[2])) if known else UNKNOWN
    # With k fixed, this is a product of k factors between n - k + 1 and n, over k!.
    factor = spans.hull(spans.add(rest.value, ONE), n.value)
    value = spans.divide(spans.power(factor, k.value), _factorial(k).value)
    spread = spans.hull(ONE, spans.add(ONE, spans.divide(spans.subtract(k.value, ONE), factor)))
    return from_rate(value, spans.multiply(spans.multiply(k.value, spread), n.rate))


def _kl(q: Trend, p: Trend) -> Trend:
    pairs = [(q, p), (_add(_UNIT, _negate(q)), _add(_UNIT, _negate(p)))]
    if any(part.value.sign < 0 for pair in pairs for part in pair):
        raise Undefined
    pairs = [(a, b) for a, b in pairs if not spans.is_zero(a.value)]
    if not (p.value.low >= 0 and p.value.high <= 1 and all(x.value.sign for pair in pairs for x in pair)):
        return _partly(NOT_NEGATIVE)
    terms = [_multiply(a, _log(_divide(a, b))) for a, b in pairs]
    total = terms[0] if len(terms) == 1 else _add(*terms)
    return from_slope(spans.meet(total.value, NOT_NEGATIVE), total.slope)


RULES: Mapping[str, Callable[..., Trend]] = {
    **{name: _smooth(row) for name, row in SMOOTH.items()},
    "+": _add,
    "*": _multiply,
    "/": _divide,
    "**": _power,
    "neg": _negate,
    "abs": _abs,
    "sqrt": _sqrt,
    "log": _log,
    "exp": _exp,
    "floor": _floor,
    "max": _maximum,
    "cosh": _chained("cosh", lambda x, _: spans.rising(arb.sinh, x, x.sign)),
    "LambertW": _chained("LambertW", _lambert_slope),
    "LambertWm1": _chained("LambertWm1", _lambert_slope),
    "Gamma": _gamma,
    "factorial": _factorial,
    "binomial": _binomial,
    "kl": _kl,
}
