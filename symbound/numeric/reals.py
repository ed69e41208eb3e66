"""Arithmetic on one real number: exact while it is a rational of moderate size, then an Arb ball."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from symbound.formula.operators import SMOOTH, Operator
from symbound.numeric.program import Undefined, Unsure

Real: TypeAlias = Any  # fmpq or arb; flint has no types

EXACT_BITS = 1 << 16
_EXACT_FACTORIAL = 4000
_ZERO, _ONE, _HALF = fmpq(0), fmpq(1), fmpq(1, 2)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's working precision. It decides how narrow a ball is, never whether it is right."""
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def rational(value: Fraction | int) -> Real:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Real) -> Fraction:
    """An exact rational, or the midpoint of a ball of moderate size."""
    exact = value if type(value) is fmpq else value.mid().fmpq()
    return Fraction(int(exact.p), int(exact.q))


def sign_of(x: Real) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unsure


def is_whole(x: Real) -> bool:
    if type(x) is fmpq:
        return bool(x.q == 1)
    if x.is_integer():
        return True
    if x.contains_integer():
        raise Unsure
    return False


def _finite(x: Real) -> Real:
    if not x.is_finite():
        raise Unsure
    return x


def _bounded(x: Real) -> Real:
    return arb(x) if type(x) is fmpq and x.height_bits() > EXACT_BITS else x


def _need_positive(x: Real) -> None:
    if not x > 0:
        raise Undefined if x <= 0 else Unsure


def _need_not_negative(x: Real) -> None:
    if not x >= 0:
        raise Undefined if x < 0 else Unsure


def _need_natural(x: Real) -> None:
    _need_not_negative(x)
    if not is_whole(x):
        raise Undefined


def _multiply(x: Real, y: Real) -> Real:
    product = x * y
    return _ZERO if product == 0 else _bounded(product)


def _divide(x: Real, y: Real) -> Real:
    if not sign_of(y):
        raise Undefined
    return _ZERO if x == 0 else _bounded(x / y)


def _power(base: Real, exponent: Real) -> Real:
    if base > 0:
        return _positive_power(base, exponent)
    if base == 0:
        _need_not_negative(exponent)
        return _ZERO if sign_of(exponent) else _ONE
    if base < 0:
        if not is_whole(exponent):
            raise Undefined
        size = _positive_power(-base, exponent)
        return size if is_whole(exponent / 2) else -size
    if type(exponent) is fmpq and exponent.q == 1 and exponent >= 0:
        # Arb's own power of a ball that is centred on 0 is NaN.
        return _finite(arb(0, (base.abs_upper() ** arb(exponent)).upper())) if exponent else _ONE
    raise Unsure


def _positive_power(base: Real, exponent: Real) -> Real:
    if base == 1 or exponent == 0:
        return _ONE
    if type(base) is fmpq and type(exponent) is fmpq:
        root = _exact_root(base, exponent.q)
        if root is not None and root.height_bits() * abs(exponent.p) <= EXACT_BITS:
            return root ** int(exponent.p)
    return _finite(arb(base) ** arb(exponent))


def _exact_root(x: Real, degree: Real) -> Real | None:
    if degree == 1:
        return x
    if degree > x.height_bits():
        return None
    root = fmpq(x.p.root(int(degree)), x.q.root(int(degree)))
    return root if root ** int(degree) == x else None


def _sqrt(x: Real) -> Real:
    _need_not_negative(x)
    if type(x) is not fmpq:
        return _finite(x.sqrt())
    return _positive_power(x, _HALF) if x else x


def _log(x: Real) -> Real:
    _need_positive(x)
    return _ZERO if x == 1 else _finite(arb(x).log())


def _log2(x: Real) -> Real:
    if type(x) is fmpq and x > 0:
        exponent = x.p.bit_length() - x.q.bit_length()
        if fmpq(2) ** exponent == x:
            return fmpq(exponent)
    return _divide(_log(x), arb.const_log2())


def _smooth(row: Operator) -> Callable[[Real], Real]:
    function = getattr(arb, str(row.arb))
    at_zero = function(arb(0)) if row.at_zero is None else fmpq(row.at_zero)
    return lambda x: at_zero if x == 0 else _finite(function(arb(x)))


def _floor(x: Real) -> Real:
    if type(x) is fmpq:
        return fmpq(x.floor())
    below = x.floor()
    return below.fmpq() if below.is_exact() and abs(below) < arb(2) ** EXACT_BITS else below


def _minimum(x: Real, y: Real) -> Real:
    return x if x <= y else y if y <= x else arb(x).min(arb(y))


def _gamma(x: Real) -> Real:
    _need_positive(x)
    if type(x) is fmpq and x.q == 1 and x <= _EXACT_FACTORIAL:
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return _finite(arb(x).gamma())


def _factorial(n: Real) -> Real:
    _need_natural(n)
    return _gamma(n + 1)


def _binomial(n: Real, k: Real) -> Real:
    _need_natural(n)
    _need_natural(k)
    if sign_of(n - k) < 0:
        return _ZERO
    k = _minimum(k, n - k)
    if type(n) is fmpq and type(k) is fmpq and k * n.height_bits() <= EXACT_BITS:
        return fmpq((n - k + 1).p.rising(int(k.p)), fmpz.fac_ui(int(k.p)))
    return _finite((arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp())


def _lambert(x: Real, branch: int) -> Real:
    if branch:
        _need_positive(-x)
    elif x == 0:
        return _ZERO
    _need_not_negative(x + arb(-1).exp())
    return _finite(arb(x).lambertw(branch))


def _kl(q: Real, p: Real) -> Real:
    total = _ZERO
    for share, reference in ((q, p), (1 - q, 1 - p)):
        _need_not_negative(share)
        _need_not_negative(reference)
        if sign_of(share):
            total = total + _multiply(share, _log(_divide(share, reference)))
    return total


OPERATIONS: Mapping[str, Callable[..., Real]] = {
    "number": rational,
    "e": arb.const_e,
    "pi": arb.pi,
    "+": lambda x, y: _bounded(x + y),
    "-": lambda x, y: _bounded(x - y),
    "*": _multiply,
    "/": _divide,
    "**": _power,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": _sqrt,
    "log": _log,
    "log2": _log2,
    **{name: _smooth(row) for name, row in SMOOTH.items()},
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "min": _minimum,
    "max": lambda x, y: -_minimum(-x, -y),
    "Gamma": _gamma,
    "factorial": _factorial,
    "binomial": _binomial,
    "LambertW": lambda x: _lambert(x, 0),
    "LambertWm1": lambda x: _lambert(x, -1),
    "kl": _kl,
}
