"""Certified facts about a formula at one point.

A point gives each variable a rational or a formula without variables. Every function here raises
`Undefined` if the formula certainly is not a real number there, and `Unsure` if it cannot tell.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias, TypeVar

from flint import arb, ctx, fmpq

from symbound.formula.nodes import Expr, Relation, Sign, call
from symbound.numeric import forms, reals
from symbound.numeric.program import Program, Unsure
from symbound.numeric.reals import Real

T = TypeVar("T")
Point: TypeAlias = Mapping[str, Expr | Fraction | int]

SIGNS: Mapping[Sign, tuple[int, ...]] = {
    "<": (-1,),
    "<=": (-1, 0),
    "==": (0,),
    "!=": (-1, 1),
    ">=": (0, 1),
    ">": (1,),
}
# Bits of precision, and whether closed forms are carried along.
_ATTEMPTS = ((96, False), (384, True), (384, False), (2048, False), (2048, True), (16384, False))


@lru_cache(maxsize=512)
def _plain(formula: Expr) -> Program[Real]:
    return Program([formula], reals.OPERATIONS)


def _plain_value(formula: Expr | Fraction | int, point: Point) -> Real:
    if not isinstance(formula, Expr):
        return reals.rational(formula)
    return _plain(formula)({name: _plain_value(value, {}) for name, value in point.items()})[0]


def _constant(formula: Expr | Fraction | int, point: Point) -> forms.Constant:
    if not isinstance(formula, Expr):
        return forms.OPERATIONS["number"](formula)
    values = {name: _coordinate(value, ctx.prec) for name, value in point.items()}
    return Program([formula], forms.OPERATIONS)(values)[0]


@lru_cache(maxsize=64)
def _coordinate(value: Expr | Fraction | int, _bits: int) -> forms.Constant:
    """Each assumption of a claim is tested at the same point."""
    return _constant(value, {})


def _settle(formula: Expr, point: Point | None, read: Callable[[Real], T], least_bits: int = 0) -> T:
    """What `read` says of the value, at the first precision where neither is unsure."""
    doubt = Unsure()
    for bits, closed in _ATTEMPTS:
        try:
            with reals.precision(least_bits + bits):
                value = (
                    _constant(formula, point or {}).value if closed else _plain_value(formula, point or {})
                )
                return read(value)
        except Unsure as error:
            doubt = error
    raise doubt


def sign(formula: Expr, point: Point | None = None) -> int:
    """-1, 0 or 1."""
    return _settle(formula, point, reals.sign_of)


def compare(left: Expr, right: Expr, point: Point | None = None) -> int:
    """The sign of left - right."""
    return sign(left - right, point)


def holds(relation: Relation, point: Point | None = None) -> bool:
    return compare(relation.left, relation.right, point) in SIGNS[relation.sign]


def is_integer(formula: Expr, point: Point | None = None) -> bool:
    return _settle(formula, point, reals.is_whole)


def value(formula: Expr, point: Point | None = None, *, bits: int = 64) -> Real:
    """An Arb ball around the value, with at least so many correct leading bits."""

    def read(found: Real) -> Real:
        ball = arb(found)
        if not ball.is_exact() and ball.rel_accuracy_bits() < bits:
            raise Unsure
        return ball

    return _settle(formula, point, read, bits)


def exact_value(formula: Expr, point: Point | None = None) -> Fraction | None:
    """The value, if it can be shown to be a rational of moderate size."""
    try:
        with reals.precision(256):
            found = _plain_value(formula, point or {})
            if type(found) is fmpq:
                return reals.fraction(found)
    except Unsure:
        pass
    try:
        with reals.precision(256):
            found = _constant(formula, point or {}).value
    except Unsure:
        return None
    return reals.fraction(found) if type(found) is fmpq else None


def floor(formula: Expr, point: Point | None = None) -> int:
    def read(found: Real) -> int:
        if type(found) is not fmpq:
            raise Unsure
        return int(found.p)

    return _settle(call("floor", formula), point, read)
