"""A Poly as a product. This also brings fractions to a common denominator, and so finds zeros."""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from symbound.prover.engine.algebra.terms import (
    Atom,
    Exponent,
    Poly,
    Rational,
    constant,
    single,
    term,
    total,
)

MOST_FACTORED_DEGREE = 48
MOST_FACTORED_TERMS = 400
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)


@dataclass(slots=True)
class Factors:
    """The coefficient times each factor to its power.

    Wherever the Poly is defined so is this: a factor with a fractional power is not negative, and one
    with a negative power is not zero.
    """

    coefficient: Rational
    powers: dict[Poly, Exponent]

    def include(self, factor: Poly, power: Exponent) -> None:
        if factor not in self.powers and power.denominator == 1 and -factor in self.powers:
            factor = -factor
            self.coefficient *= -1 if power % 2 else 1
        self.powers[factor] = self.powers.get(factor, 0) + power
        if not self.powers[factor]:
            del self.powers[factor]


def factorize(poly: Poly) -> Factors:
    result = Factors(fmpq(1), {})
    while common := _common_powers(poly):
        for atom, power in common.items():
            result.include(single(atom), power)
        poly = total(
            term(c, {atom: dict(m).get(atom, 0) - common.get(atom, 0) for atom in {**dict(m), **common}})
            for m, c in poly.terms.items()
        )
    if poly.value is not None:
        result.coefficient *= poly.value
        return result if poly else Factors(fmpq(0), {})
    content, factors = _irreducible_factors(poly)
    result.coefficient *= content
    for factor, power in factors:
        result.include(factor, power)
    return result


def _common_powers(poly: Poly) -> dict[Atom, Exponent]:
    """The least power of each atom over the terms, where it is not 0."""
    least: dict[Atom, Exponent] = {}
    count: dict[Atom, int] = {}
    for atom, power in poly.powers():
        least[atom] = min(least.get(atom, power), power)
        count[atom] = count.get(atom, 0) + 1
    return {atom: power for atom, power in least.items() if power < 0 or count[atom] == len(poly)}


def _irreducible_factors(poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    roots: dict[Atom, int] = {}
    for atom, power in poly.powers():
        roots[atom] = lcm(roots.get(atom, 1), power.denominator)
    atoms = sorted(roots)
    by_degrees = {
        tuple(int(dict(monomial).get(atom, 0) * roots[atom]) for atom in atoms): c
        for monomial, c in poly.terms.items()
    }
    if len(poly) > MOST_FACTORED_TERMS or max(map(max, by_degrees)) > MOST_FACTORED_DEGREE:
        return fmpq(1), [(poly, 1)]
    content, factors = fmpq_mpoly_ctx.get(("x", len(atoms))).from_dict(by_degrees).factor()
    if len(factors) == 1 and factors[0][1] == 1:
        return content, [(poly.scaled(1 / content), 1)]

    def restored(degrees: tuple[int, ...], c: Rational) -> Poly:
        return term(c, {a: Fraction(int(d), roots[a]) for a, d in zip(atoms, degrees, strict=True) if d})

    return content, [(total(restored(*item) for item in f.terms()), int(power)) for f, power in factors]


def prime_powers(number: Rational) -> list[tuple[Poly, Exponent]]:
    """A positive rational as powers of small primes, and of whatever they leave."""
    found: list[tuple[Poly, Exponent]] = []
    for whole, direction in ((number.p, 1), (number.q, -1)):
        for prime in _SMALL_PRIMES:
            if whole == 1:
                break
            count = 0
            while whole % prime == 0:
                whole, count = whole // prime, count + 1
            if count:
                found.append((constant(prime), direction * count))
        if whole != 1:
            found.append((constant(int(whole)), direction))
    return found
