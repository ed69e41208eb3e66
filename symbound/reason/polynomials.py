"""Polynomials with rational coefficients in numbers, which commute, and arrays, which do not."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from symbound.typed import operators as ops
from symbound.typed.terms import ONE, ZERO, Apply, Term, as_term

Powers = frozenset[tuple[Term, int]]
Word = tuple[Term, ...]


class Monomial(NamedTuple):
    powers: Powers = frozenset()
    word: Word = ()
    """The factors that are not numbers, in order."""

    @property
    def key(self) -> tuple[list[str], list[tuple[str, int]]]:
        return [factor.key for factor in self.word], sorted(
            [(base.key, power) for base, power in self.powers]
        )

    @property
    def factors(self) -> tuple[Term, ...]:
        return (*[base for base, _ in self.powers], *self.word)

    def without(self, powers: Iterable[tuple[Term, int]]) -> "Monomial":
        return Monomial(self.powers.difference(powers), self.word)


Polynomial = dict[Monomial, Fraction]
UNIT = Monomial()
_ONE = Fraction(1)


def constant(value: Fraction | int) -> Polynomial:
    return {UNIT: Fraction(value)} if value else {}


def only(monomial: Monomial) -> Polynomial:
    return {monomial: _ONE}


def atom(term: Term) -> Polynomial:
    return only(Monomial(frozenset({(term, 1)})) if term.type.is_number else Monomial(word=(term,)))


def add(*summands: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for summand in summands:
        for monomial, coefficient in summand.items():
            before = total.get(monomial)
            total[monomial] = coefficient if before is None else before + coefficient
    return total if all(total.values()) else {monomial: size for monomial, size in total.items() if size}


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    if factor is _ONE or factor == 1:
        return polynomial
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items() if factor}


def leading_coefficient(polynomial: Polynomial) -> Fraction:
    return polynomial[max(polynomial, key=lambda monomial: monomial.key)]


def common_powers(polynomial: Polynomial) -> Powers:
    return frozenset.intersection(*(monomial.powers for monomial in polynomial))


def by_degree(polynomial: Polynomial, variable: Term) -> dict[int, Polynomial] | None:
    """Its coefficients as one in the variable, or None if that also stands inside a factor."""
    found: dict[int, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        degree = dict(monomial.powers).get(variable, 0)
        rest = monomial.without([(variable, degree)])
        if any(variable in factor.free for factor in rest.factors):
            return None
        found.setdefault(degree, {})[rest] = coefficient
    return found


def product_of(factors: Iterable[Term]) -> Term:
    listed = list(factors)
    return Apply(ops.MULTIPLY, *listed) if len(listed) > 1 else listed[0] if listed else ONE


def _summand(monomial: Monomial, size: Fraction) -> Term:
    above = [] if size.numerator == 1 else [as_term(size.numerator)]
    below = [] if size.denominator == 1 else [as_term(size.denominator)]
    for base, power in sorted(monomial.powers, key=lambda pair: pair[0].key):
        if power:
            (above if power > 0 else below).append(base if abs(power) == 1 else base ** abs(power))
    top = product_of([*above, *monomial.word])
    return top / product_of(below) if below else top


def to_term(polynomial: Polynomial) -> Term:
    """The same term for equal polynomials. The sum is a balanced tree, so that a long one is not deep."""
    ordered = [*polynomial.items()]
    if len(ordered) > 1:
        ordered.sort(key=lambda item: item[0].key)
    terms = [_summand(monomial, c) if c.numerator > 0 else -_summand(monomial, -c) for monomial, c in ordered]
    return _total(terms) if terms else ZERO


def _total(summands: list[Term]) -> Term:
    half = len(summands) // 2
    return _total(summands[:half]) + _total(summands[half:]) if half else summands[0]
