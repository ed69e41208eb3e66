"""The order of growth of an explicit expression, up to a constant factor, once every growing letter is large.

>>> n = Variable("n", REAL)
>>> growth = Growth({"n": Trend.GROWS})
>>> growth.of(n * 3 + 1).is_at_most(growth.of(n))
True
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import reduce
from operator import add
from typing import NamedTuple

from symbound.typed import operators as ops
from symbound.typed.terms import (
    ONE,
    Apply,
    Binder,
    Constant,
    Term,
    TooLarge,
    Variable,
    as_term,
    binder_of,
    value_of,
    walk,
)
from symbound.typed.types import REAL

_DEEPEST_LOG = 3
_MOST_MONOMIALS = 64
_OF_POWERS = (ops.MULTIPLY, ops.DIVIDE, ops.POWER, ops.SQRT, ops.ADD)
Rate = tuple[Fraction, ...]
"""The powers of a letter, of its logarithm, of the logarithm of that, and so on. Rates compare as tuples do."""
_FLAT: Rate = (Fraction(0),) * (_DEEPEST_LOG + 1)


class Trend(Enum):
    GROWS = auto()
    SHRINKS = auto()
    ANY = auto()
    """It may be any positive number, and the constant may not depend on it."""


class Letter(NamedTuple):
    name: str
    trend: Trend


class NotExplicit(Exception):
    """The order of the expression is not known."""


@dataclass(frozen=True)
class Monomial:
    """A product of powers. Those of a letter that shrinks are of its reciprocal."""

    rates: frozenset[tuple[Letter, Rate]] = frozenset()

    @staticmethod
    def of(rates: Mapping[Letter, Rate]) -> Monomial:
        return Monomial(frozenset(item for item in rates.items() if item[1] != _FLAT))

    def rate(self, letter: Letter) -> Rate:
        return dict(self.rates).get(letter, _FLAT)

    def __mul__(self, other: Monomial) -> Monomial:
        letters = {letter for letter, _ in self.rates | other.rates}
        return Monomial.of({each: tuple(map(add, self.rate(each), other.rate(each))) for each in letters})

    def __pow__(self, power: Fraction) -> Monomial:
        return Monomial.of({letter: tuple(each * power for each in rate) for letter, rate in self.rates})

    def is_at_most(self, other: Monomial, *, up_to_logs: bool = False) -> bool:
        excess = (self * other ** Fraction(-1)).rates
        return all(
            letter.trend is not Trend.ANY and (rate[0] <= 0 if up_to_logs else rate < _FLAT)
            for letter, rate in excess
        )


Sum = frozenset[Monomial]
_UNIT: Sum = frozenset({Monomial()})


def _leading(monomials: Iterable[Monomial]) -> Sum:
    if len(every := frozenset(monomials)) > _MOST_MONOMIALS:
        raise TooLarge("The expression has too many terms.")
    return frozenset(one for one in every if not any(one.is_at_most(other) for other in every - {one}))


def _times(left: Sum, right: Sum) -> Sum:
    return _leading(one * other for one in left for other in right)


@dataclass(frozen=True)
class Order:
    top: Sum = _UNIT
    bottom: Sum = _UNIT
    is_exact: bool = True
    """The expression is positive and of just this order. Otherwise this only bounds its absolute value."""

    def __mul__(self, other: Order) -> Order:
        return Order(
            _times(self.top, other.top), _times(self.bottom, other.bottom), self.is_exact and other.is_exact
        )

    def __add__(self, other: Order) -> Order:
        top = _leading(_times(self.top, other.bottom) | _times(other.top, self.bottom))
        is_exact = any(
            large.is_exact and (small.is_exact or small.is_negligible_beside(large))
            for large, small in ((self, other), (other, self))
        )
        return Order(top, _times(self.bottom, other.bottom), is_exact)

    def __pow__(self, power: Fraction) -> Order:
        if power < 0 and not self.is_exact:
            raise NotExplicit
        top, bottom = (_leading(each ** abs(power) for each in part) for part in (self.top, self.bottom))
        if power >= 0:
            return Order(top, bottom, self.is_exact)
        (first, *others), inverse = top, Fraction(-1)
        return Order(bottom, top) if others else Order(_times(bottom, frozenset({first**inverse})))

    @property
    def loosely(self) -> Order:
        return replace(self, is_exact=False)

    def _pairs(self, other: Order) -> tuple[Sum, Sum]:
        return _times(self.top, other.bottom), _times(other.top, self.bottom)

    def is_at_most(self, other: Order, *, up_to_logs: bool = False) -> bool:
        """A geometric mean of two terms is at most their sum."""
        small, large = self._pairs(other)
        large |= {(one * two) ** Fraction(1, 2) for one in large for two in large}
        return other.is_exact and all(
            any(one.is_at_most(two, up_to_logs=up_to_logs) for two in large) for one in small
        )

    def is_negligible_beside(self, other: Order) -> bool:
        small, large = self._pairs(other)
        return other.is_exact and all(
            any(one != two and one.is_at_most(two) for two in large) for one in small
        )

    def rate(self, letter: Letter) -> Rate:
        """As this letter alone moves."""
        top, bottom = (max(each.rate(letter) for each in part) for part in (self.top, self.bottom))
        return tuple(one - other for one, other in zip(top, bottom, strict=True))


def _raised(base: Term, power: Fraction) -> Term:
    if power < 0:
        return ONE / _raised(base, -power)
    return base if power == 1 else Apply(ops.SQRT, base) if 2 * power == 1 else base ** as_term(power)


def rate_as_term(letter: Letter, rate: Rate) -> Term:
    base: Term = Variable(letter.name)
    base = ONE / base if letter.trend is Trend.SHRINKS else base
    factors = []
    for power in rate:
        factors += [_raised(base, power)] * bool(power)
        base = Apply(ops.LOG, base)
    return reduce(Term.__mul__, factors) if factors else ONE


@dataclass(frozen=True)
class Growth:
    trends: Mapping[str, Trend]
    """Any other letter is fixed. All letters are positive."""

    def of(self, term: Term) -> Order:
        """What stands for some function of an order, as O(n) does, counts as its argument."""
        op, args = term.op, term.args
        if isinstance(term, Variable):
            return self._letter(term.name)
        if isinstance(term, Constant) and term.type.is_number:
            return Order(is_exact=term.value != 0)
        if op in (ops.ORDER_OF, ops.VALUE, ops.ABS):
            return self.of(args[0])
        if op in (ops.ADD, ops.MAX):
            return reduce(Order.__add__, map(self.of, args))
        if op is ops.SUBTRACT:
            return self.of(args[0]) + self.of(args[1]).loosely
        if op is ops.NEGATE:
            return self.of(args[0]).loosely
        if op is ops.MULTIPLY:
            return reduce(Order.__mul__, map(self.of, args))
        if op is ops.DIVIDE:
            return self.of(args[0]) * self._power(args[1], Fraction(-1))
        if op is ops.MIN:
            return reduce(Order.__add__, (self.of(arg) ** Fraction(-1) for arg in args)) ** Fraction(-1)
        if op is ops.SQRT:
            return self._power(args[0], Fraction(1, 2))
        if op is ops.POWER and (power := value_of(args[1])) is not None:
            return self._power(args[0], power)
        if op in (ops.LOG, ops.SCALAR["log2"]):
            return self._logarithm(args[0])
        if op is ops.SCALAR["ceil"]:
            inside = self.of(args[0])
            return inside + Order(is_exact=inside.is_exact)
        if op is ops.SCALAR["floor"]:
            return self.of(args[0]) + Order(is_exact=False)
        if op is ops.SUM and args[0].op is ops.RANGE:
            return self._sum(args[0].args[0], args[0].args[1], binder_of(term))
        if op and op.plain and self._is_fixed(term):
            parts = [self.of(arg) for arg in args]
            return Order(is_exact=op is ops.EXP or (op is ops.POWER and parts[0].is_exact))
        raise NotExplicit

    def _sum(self, low: Term, high: Term, summand: Binder) -> Order:
        """Of a power of the index, from 1 to a letter that grows."""
        index = Variable(summand.variable.name, REAL)
        body = summand.at(index)
        is_plain = all(part.op in _OF_POWERS or not part.args for part in walk(body)) and body.free == {index}
        if not (
            is_plain
            and low == ONE
            and isinstance(high, Variable)
            and self.trends.get(high.name) is Trend.GROWS
        ):
            raise NotExplicit
        order = Growth({index.name: Trend.GROWS}).of(body)
        power = order.rate(Letter(index.name, Trend.GROWS))[0] + 1
        total = self._logarithm(high) if power == 0 else self.of(high) ** max(power, Fraction(0))
        return total if order.is_exact else total.loosely

    def _is_fixed(self, term: Term) -> bool:
        return not any(variable.name in self.trends for variable in term.free)

    def _letter(self, name: str) -> Order:
        if (trend := self.trends.get(name)) is None:
            return Order()
        rate = (Fraction(-1 if trend is Trend.SHRINKS else 1), *_FLAT[1:])
        return Order(frozenset({Monomial.of({Letter(name, trend): rate})}))

    def _power(self, base: Term, power: Fraction) -> Order:
        order = self.of(base)
        return order if self._is_fixed(base) else order**power

    def _logarithm(self, argument: Term) -> Order:
        order = self.of(argument)
        if self._is_fixed(argument):
            return Order(is_exact=(value_of(argument) or 0) > 1)
        rates = [item for each in order.top | order.bottom for item in each.rates]
        if not order.is_exact or any(
            letter.trend is Trend.ANY or not any(rate[:-1]) for letter, rate in rates
        ):
            raise NotExplicit
        logs = []
        for letter, rate in rates:
            depth = 1 + next(at for at, power in enumerate(rate) if power)
            logs.append(Monomial.of({letter: tuple(Fraction(at == depth) for at in range(len(_FLAT)))}))
        only_grows = order.bottom == _UNIT and bool(rates) and all(rate > _FLAT for _, rate in rates)
        return Order(_leading([*logs, *_UNIT]), is_exact=only_grows)
