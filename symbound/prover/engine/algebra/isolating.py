"""Solving a fact for one variable."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from symbound.prover.engine.algebra import functions, ranges
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LE, LT, NE, Fact, Signs
from symbound.prover.engine.algebra.terms import (
    Atom,
    Exponent,
    Monomial,
    Poly,
    Stuck,
    constant,
    single,
    term,
    total,
)

_MOST_LAYERS = 6


class Bound(NamedTuple):
    """The variable minus `value`, which is free of it, has one of these signs."""

    value: Poly
    signs: Signs


def range_bounds(context: Context, atom: Atom) -> Iterator[Bound]:
    low, high, low_open, high_open = context.atom_range(atom)
    if ranges.finite(low):
        yield Bound(constant(low), GT if low_open else GE)
    if ranges.finite(high):
        yield Bound(constant(high), LT if high_open else LE)


def by_dependence(poly: Poly, x: Atom) -> dict[Monomial, Poly]:
    """For each product of powers that depend on x, its coefficient, which does not."""
    groups: dict[Monomial, Poly] = {}
    for monomial, c in poly.terms.items():
        moving = tuple(power for power in monomial if x in power[0].variables)
        fixed = tuple(power for power in monomial if x not in power[0].variables)
        groups.setdefault(moving, Poly({})).terms[fixed] = c
    return groups


def reduced(context: Context, known: Fact) -> Fact:
    """An equivalent fact, without the factors that are evidently positive or negative."""
    factors = context.factors(known.poly)
    if not factors.coefficient:
        return Fact(Poly({}), known.signs)
    negative = factors.coefficient < 0
    kept: list[tuple[Poly, Exponent]] = []
    for factor, power in factors.powers.items():
        signs = context.sign(factor).raised(power)
        if signs in (LT, GT):
            negative ^= signs is LT
        else:
            kept.append((factor, 1 if power % 2 else 2))
    poly = functions.multiplied(context, kept)
    return Fact(-poly if negative else poly, known.signs)


def unfolded(context: Context, known: Fact) -> list[Fact]:
    """Equivalent facts: what is at least a maximum or an absolute value is at least each of its options."""
    for atom in dict.fromkeys(atom for atom, _ in known.poly.powers() if atom.kind in ("abs", "max", "min")):
        having = [(dict(monomial), c) for monomial, c in known.poly.terms.items() if atom in dict(monomial)]
        if known.signs in (GE, GT) and all(powers[atom] == 1 for powers, _ in having):
            slope = total(term(c, {**powers, atom: 0}) for powers, c in having)
            if context.sign(slope) in (GE if atom.kind == "min" else LE):
                options = (atom.args[0], -atom.args[0]) if atom.kind == "abs" else atom.args
                parts = (Fact(known.poly + slope * (each - single(atom)), known.signs) for each in options)
                return list(parts)
    return [known]


def isolated(context: Context, known: Fact, x: Atom) -> Bound | None:
    """A bound on x that is defined, and holds, wherever the fact does."""
    if known.signs is NE:
        return None
    try:
        return _unwrap(context, known.poly, known.signs, x, _MOST_LAYERS)
    except Stuck:
        return None


def _without_logs(context: Context, groups: Mapping[Monomial, Poly], rest: Poly) -> Poly | None:
    """For c·(log u - log v) + rest, a Poly of the same sign: c·(u - v·exp(-rest/c))."""
    if len(groups) != 2 or any(len(m) != 1 or m[0][0].kind != "log" or m[0][1] != 1 for m in groups):
        return None
    ([(u, _)], c), ([(v, _)], opposite) = groups.items()
    if c + opposite or context.sign(c) not in (LT, GT):
        return None
    difference = u.args[0] - v.args[0] * functions.exp(context, functions.divided(context, -rest, c))
    return difference if context.sign(c) is GT else -difference


def _unwrap(context: Context, poly: Poly, signs: Signs, x: Atom, layers: int) -> Bound | None:
    groups = by_dependence(poly, x)
    if len(groups) - (() in groups) != 1 or () not in groups:
        groups = by_dependence(reduced(context, Fact(poly, signs)).poly, x)
    rest = groups.pop((), Poly({}))
    if layers and len(groups) > 1 and (joined := _without_logs(context, groups, rest)):
        return _unwrap(context, joined, signs, x, layers - 1)
    if len(groups) != 1 or not layers:
        return None
    [(monomial, coefficient)] = groups.items()
    direction = context.sign(coefficient)
    if direction not in (LT, GT) and not (signs is EQ and direction is NE):
        return None
    signs, other = signs.times(direction), functions.divided(context, -rest, coefficient)
    # What is not below a positive number is positive too.
    other_signs = context.sign(other)
    if all(atom.kind == "exp" for atom, _ in monomial):
        if other_signs is not GT and signs not in LE:
            return None
        inside = total(atom.args[0].scaled(power) for atom, power in monomial)
        return _unwrap(context, inside - functions.log(context, other), signs, x, layers - 1)
    if len(monomial) > 1:
        return None
    [(atom, power)] = monomial
    if power != 1:
        if context.sign(single(atom)).raised(power if power.denominator > 1 else 1) not in GE:
            return None
        if other_signs not in (GE if power > 0 else GT) and signs not in LE:
            return None
        root = functions.raised(context, other, 1 / Fraction(power))
        signs, other = signs if power > 0 else signs.mirrored, root
    if atom == x:
        return Bound(other, signs)
    if atom.kind == "log":
        other = functions.exp(context, other)
    return (
        _unwrap(context, atom.args[0] - other, signs, x, layers - 1) if atom.kind in ("log", "base") else None
    )
