"""Polynomials with rational coefficients, whose variables are formulas."""

from fractions import Fraction
from functools import lru_cache

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, number
from symbound.formula.tex.terms import (
    Term,
)

Monomial = frozenset[tuple[Expr, int]]
Polynomial = dict[Monomial, Fraction]
UNIT: Monomial = frozenset()


@lru_cache(maxsize=20_000)
def sort_key(expr: Expr) -> str:
    if isinstance(expr, Apply | Term):
        name = expr.op if isinstance(expr, Apply) else f"{expr.kind.name}{expr.head}"
        return f"{name}({','.join(map(sort_key, expr.args))})"
    return str(expr.value) if isinstance(expr, Number) else str(expr)


def atom(expr: Expr) -> Polynomial:
    return {frozenset({(expr, 1)}): Fraction(1)}


def add(*polynomials: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items() if factor}


def as_formula(polynomial: Polynomial) -> Expr:
    summands = []
    for monomial, coefficient in polynomial.items():
        value = number(coefficient)
        for base, power in sorted(monomial, key=lambda pair: sort_key(pair[0])):
            factor = base if abs(power) == 1 else base ** abs(power)
            value = value / factor if power < 0 else factor if value == ONE else value * factor
        summands.append(value)
    return _balanced_sum(sorted(summands, key=sort_key)) if summands else ZERO


def _balanced_sum(summands: list[Expr]) -> Expr:
    half = len(summands) // 2
    return _balanced_sum(summands[:half]) + _balanced_sum(summands[half:]) if half else summands[0]


def leading_coefficient(polynomial: Polynomial) -> Fraction:
    """The coefficient of a monomial that is chosen without regard to coefficients."""
    first = min(polynomial, key=lambda monomial: sorted((sort_key(base), power) for base, power in monomial))
    return polynomial[first]


def is_small(polynomial: Polynomial) -> bool:
    """Nested powers would otherwise grow without bound."""
    return all(
        max(abs(coefficient.numerator), coefficient.denominator) < 10**30
        and all(abs(p) < 50 for _, p in monomial)
        for monomial, coefficient in polynomial.items()
    )
