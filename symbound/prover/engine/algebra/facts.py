"""Signs, and the facts and clauses that are made of them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Flag
from typing import NamedTuple, TypeAlias

from symbound.prover.engine.algebra.ranges import Range
from symbound.prover.engine.algebra.terms import Atom, Exponent, Poly


class Signs(Flag):
    """The signs that a number may have, named by how it then compares with zero."""

    LT = 1
    EQ = 2
    LE = 3
    GT = 4
    NE = 5
    GE = 6
    ANY = 7

    # The inherited versions of these are slow, and the search does little else.
    __hash__ = object.__hash__

    def __contains__(self, other: Signs) -> bool:
        return not other._value_ & ~self._value_

    def __and__(self, other: Signs) -> Signs:
        return _ALL[self._value_ & other._value_]

    @property
    def mirrored(self) -> Signs:
        return _MIRRORED[self]

    def times(self, other: Signs) -> Signs:
        return _PRODUCTS[self, other]

    def raised(self, power: Exponent) -> Signs:
        """The signs of a power, where it is defined."""
        result = self & NE if power < 0 else self
        if power.denominator != 1:
            return result & GE
        return result if power % 2 or LT not in result else result & EQ | GT


LT, EQ, LE, GT, NE, GE, ANY = (Signs(value) for value in range(1, 8))
_ALL = [Signs(value) for value in range(8)]
_MEMBERS = {signs: [s for s, bit in ((-1, LT), (0, EQ), (1, GT)) if bit in signs] for signs in _ALL}
_PRODUCTS = {
    (a, b): Signs(sum({2 << s * t if s * t >= 0 else 1 for s in _MEMBERS[a] for t in _MEMBERS[b]}))
    for a in _ALL
    for b in _ALL
}
_MIRRORED = {signs: _PRODUCTS[signs, LT] for signs in _ALL}


def signs_in(values: Range) -> Signs:
    if values.low >= 0:
        return GT if values.positive else GE if values.high else EQ
    if values.high <= 0:
        return LT if values.negative else LE
    return ANY


class Fact(NamedTuple):
    """A Poly has one of these signs. `fact` builds one whose signs are GT, GE, EQ or NE."""

    poly: Poly
    signs: Signs

    def negated(self) -> Fact:
        return fact(self.poly, ~self.signs)


# At least one of the facts holds. All of them are defined.
Clause: TypeAlias = tuple[Fact, ...]


def fact(poly: Poly, signs: Signs) -> Fact:
    return Fact(-poly, signs.mirrored) if signs in (LT, LE) else Fact(poly, signs)


def variables_of(clauses: Iterable[Clause]) -> frozenset[Atom]:
    return frozenset().union(*(known.poly.variables for clause in clauses for known in clause))
