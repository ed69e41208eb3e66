"""Bounds that can be read off the structure of a term, such as that a mean of indicators lies in [0, 1]."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import inf
from typing import NamedTuple

from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers
from symbound.typed.terms import PI, ZERO, E, Term, as_term, binder_of, value_of
from symbound.typed.types import Kind

End = Fraction | float


class Extent(NamedTuple):
    low: End = -inf
    high: End = inf
    is_positive: bool = False

    @property
    def negated(self) -> "Extent":
        return Extent(-self.high, -self.low)


ANY, NOT_NEGATIVE, POSITIVE = Extent(), Extent(Fraction(0)), Extent(Fraction(0), inf, is_positive=True)
UNIT_INTERVAL = Extent(Fraction(0), Fraction(1))
_CONSTANTS = (E.key, PI.key)


def stated_extents(statements: Iterable[Term]) -> dict[Term, Extent]:
    """The terms that are said to be at least a numeral that is not negative."""
    found: dict[Term, Extent] = {}
    for statement in filter(compares_numbers, statements):
        comparison = ascending(statement)
        low, term = value_of(comparison.args[0]), comparison.args[1]
        if comparison.op in (ops.LESS, ops.AT_MOST) and low is not None and low >= 0:
            is_positive = low > 0 or comparison.op is ops.LESS or found.get(term, ANY).is_positive
            found[term] = POSITIVE if is_positive else NOT_NEGATIVE
    return found


def extent(
    term: Term, stated: Callable[[Term], Extent | None], is_monotone: Callable[[Term], bool]
) -> Extent:
    """It holds wherever the term is defined."""
    if (value := value_of(term)) is not None:
        return Extent(value, value, value > 0)
    return stated(term) or (POSITIVE if term.key in _CONSTANTS else _by_operator(term, stated, is_monotone))


def _by_operator(
    part: Term, stated: Callable[[Term], Extent | None], is_monotone: Callable[[Term], bool]
) -> Extent:
    op = part.op
    if op in (*ops.LINEAR, ops.SUPREMUM, ops.PRODUCT):
        body = extent(binder_of(part).body, stated, is_monotone) if part.type.is_number else ANY
        if op in (ops.MEAN, ops.SUPREMUM):
            return body
        return NOT_NEGATIVE if body.low >= 0 and (op is ops.PRODUCT or is_monotone(part)) else ANY
    if op is ops.MULTIPLY and not all(arg.type.is_number for arg in part.args):
        return NOT_NEGATIVE if _is_a_square(part.args) else ANY
    if op is ops.BARS:
        return NOT_NEGATIVE if part.args[0].type.kind in (Kind.SET, Kind.VECTOR) else ANY
    if op is ops.INDICATOR:
        return UNIT_INTERVAL
    if op in (ops.NORM, ops.ABS, ops.BINARY_KL):
        return NOT_NEGATIVE
    if op is ops.EXP:
        return POSITIVE
    return (
        _of_arithmetic(part, [extent(arg, stated, is_monotone) for arg in part.args])
        if op and op.plain and part.type.is_number
        else ANY
    )


def _is_a_square(word: tuple[Term, ...]) -> bool:
    """xᵀx, or xᵀAᵀAx."""
    half = len(word) // 2
    pairs = zip(word[:half], word[::-1], strict=False)
    return len(word) % 2 == 0 and all(
        (left.op is ops.TRANSPOSE and left.args[0] == right)
        or (right.op is ops.TRANSPOSE and right.args[0] == left)
        for left, right in pairs
    )


def _of_arithmetic(term: Term, args: list[Extent]) -> Extent:
    op, are_signed = term.op, all(arg.low >= 0 for arg in args)
    if op is ops.NEGATE:
        return args[0].negated
    if op in (ops.ADD, ops.SUBTRACT):
        first, second = args[0], args[1] if op is ops.ADD else args[1].negated
        low = first.low + second.low
        return Extent(
            low,
            first.high + second.high,
            (low >= 0 and any(a.is_positive and a.low == 0 for a in (first, second))) or low > 0,
        )
    if op is ops.POWER:
        exponent = value_of(term.args[1])
        if args[0].is_positive:
            return POSITIVE
        return NOT_NEGATIVE if args[0].low >= 0 or (exponent is not None and exponent % 2 == 0) else ANY
    if op is ops.MULTIPLY and all(arg.low >= 0 and arg.high <= 1 for arg in args):
        return UNIT_INTERVAL
    if op in (ops.MULTIPLY, ops.DIVIDE, ops.SQRT, ops.MIN) and are_signed:
        return POSITIVE if all(arg.is_positive for arg in args) else NOT_NEGATIVE
    return NOT_NEGATIVE if op is ops.SQRT or (op is ops.MAX and any(arg.low >= 0 for arg in args)) else ANY


def as_facts(term: Term, found: Extent) -> Iterator[Term]:
    if found.is_positive:
        yield term > ZERO
    if isinstance(found.low, Fraction) and not (found.is_positive and found.low == 0):
        yield term >= as_term(found.low)
    if isinstance(found.high, Fraction):
        yield term <= as_term(found.high)
