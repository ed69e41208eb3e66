"""A second opinion from mpmath. It shares no arithmetic with the rest, and it is not rigorous."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias

import mpmath

from symbound.formula.nodes import Expr
from symbound.formula.operators import SMOOTH, Operator
from symbound.numeric.program import Program, Undefined, Unsure

Float: TypeAlias = Any  # an mpf

# mpmath needs as many bits of log(2) as an exponent has, so a huge one would never finish.
_LARGEST_EXPONENT = 2**256


def _need(condition: bool) -> None:
    if not condition:
        raise Undefined


def _moderate(x: Float) -> Float:
    if abs(x) > _LARGEST_EXPONENT:
        raise Unsure
    return x


class Reference:
    """mpmath at a fixed number of digits, apart from the caller's `mpmath.mp`."""

    def __init__(self, digits: int) -> None:
        self.mp = mp = mpmath.MPContext()
        mp.dps = digits
        self._trusted_bits = mp.prec * 4 // 5
        self.operations: Mapping[str, Callable[..., Float]] = {
            "number": self.number,
            "e": lambda: +mp.e,
            "pi": lambda: +mp.pi,
            "+": self._add,
            "-": lambda x, y: self._add(x, -y),
            "*": operator.mul,
            "/": self._divide,
            "**": self._power,
            "neg": operator.neg,
            "abs": abs,
            "sqrt": self._sqrt,
            "log": self._log,
            "log2": lambda x: self._log(x) / mp.ln2,
            **{name: partial(self._smooth, row) for name, row in SMOOTH.items()},
            "floor": lambda x: mp.floor(self._snap(x)),
            "ceil": lambda x: mp.ceil(self._snap(x)),
            "min": min,
            "max": max,
            "Gamma": self._gamma,
            "factorial": lambda n: mp.factorial(self._natural(n)),
            "binomial": self._binomial,
            "LambertW": lambda x: self._lambert(x, 0),
            "LambertWm1": lambda x: self._lambert(x, -1),
            "kl": self._kl,
        }

    def number(self, value: Fraction | int) -> Float:
        return self.mp.mpf(value.numerator) / value.denominator

    def value(self, formula: Expr, point: Mapping[str, Expr | Fraction | int] | None = None) -> Float:
        values = {
            name: self.value(given) if isinstance(given, Expr) else self.number(given)
            for name, given in (point or {}).items()
        }
        return Program([formula], self.operations)(values)[0]

    def _add(self, x: Float, y: Float) -> Float:
        # What is left when all but the last digits cancel is rounding error.
        total = x + y
        return self.mp.zero if total and self.mp.mag(x) - self.mp.mag(total) > self._trusted_bits else total

    def _snap(self, x: Float) -> Float:
        whole = self.mp.nint(x)
        return x if self._add(x, -whole) else whole

    def _natural(self, x: Float) -> Float:
        x = self._snap(_moderate(x))
        _need(x >= 0 and self.mp.isint(x))
        return x

    def _divide(self, x: Float, y: Float) -> Float:
        _need(y != 0)
        return x / y

    def _sqrt(self, x: Float) -> Float:
        _need(x >= 0)
        return self.mp.sqrt(x)

    def _log(self, x: Float) -> Float:
        _need(x > 0)
        return self.mp.log(x) if self._add(x, -1) else self.mp.zero

    def _smooth(self, row: Operator, x: Float) -> Float:
        value = getattr(self.mp, str(row.mpmath))(_moderate(x))
        if not (row.quarter_turns and x):
            return value
        # Taking off whole periods cancels the leading digits of x.
        if self.mp.mag(x) > self._trusted_bits // 2:
            raise Unsure
        return self.mp.zero if self.mp.mag(x) - self.mp.mag(value) > self._trusted_bits else value

    def _power(self, base: Float, exponent: Float) -> Float:
        if base < 0:
            exponent = self._snap(exponent)
            _need(self.mp.isint(exponent))
        _need(base != 0 or exponent >= 0)
        if base:
            _moderate(exponent * (abs(self.mp.mag(base)) + 1))
            return base**exponent
        return base if exponent else self.mp.one

    def _gamma(self, x: Float) -> Float:
        _need(x > 0)
        return self.mp.gamma(_moderate(x))

    def _binomial(self, n: Float, k: Float) -> Float:
        n, k = self._natural(n), self._natural(k)
        return self.mp.binomial(n, k) if k <= n else self.mp.zero

    def _lambert(self, x: Float, branch: int) -> Float:
        room = self._add(x, self.mp.exp(-1))
        _need(room >= 0 and (x < 0 or not branch))
        return self.mp.lambertw(x, branch).real if room else -self.mp.one

    def _kl(self, q: Float, p: Float) -> Float:
        terms = []
        for share, other in ((q, p), (self._add(1, -q), self._add(1, -p))):
            _need(share >= 0 and other >= 0)
            terms.append(share * self._log(self._divide(share, other)) if share else self.mp.zero)
        return self._add(*terms)


@lru_cache(maxsize=8)
def reference(digits: int = 60) -> Reference:
    return Reference(digits)
