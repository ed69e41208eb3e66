"""Random points of a context, in floating point. They steer the search, and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbound.formula.operators import SMOOTH
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LT, NE, Clause, Fact, Signs, variables_of
from symbound.prover.engine.algebra.terms import Atom, Poly
from symbound.prover.engine.polynomial.encoding import Power

Column: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
# Values, and rough bounds on their rounding errors.
Estimate: TypeAlias = tuple[Column, Column]

_DRAWN = 500
_REDRAWS = 10
_EPSILON = 1e-14
_TINY = 1e-290


def approximately(value: object) -> float:
    try:
        return float(value)  # type: ignore[arg-type]
    except OverflowError:
        return np.nan


class Samples:
    def __init__(self, columns: Mapping[Atom, Column], count: int) -> None:
        self.columns, self.count = columns, count
        self._powers: dict[Power, Estimate] = {}
        self._atoms: dict[Atom, Estimate] = {x: (v, abs(v) * _EPSILON) for x, v in columns.items()}

    def moved(self, x: Atom, values: Column) -> Samples:
        return Samples({**self.columns, x: values}, self.count)

    def values(self, poly: Poly) -> Column:
        return self._estimate(poly)[0]

    def signs(self, poly: Poly) -> Column:
        """1 or -1 where the sign is beyond doubt, and 0 elsewhere."""
        value, error = self._estimate(poly)
        return np.where(abs(value) > error, np.sign(value), 0.0)

    def seen(self, poly: Poly) -> Signs:
        signs = self.signs(poly)
        return (GT if (signs > 0).any() else EQ) | (LT if (signs < 0).any() else EQ)

    def allow(self, claim: Fact) -> bool:
        return not self.seen(claim.poly) & NE & ~claim.signs

    def satisfy(self, clause: Clause) -> Mask:
        met = np.zeros(self.count, dtype=np.bool_)
        for poly, signs in clause:
            value, error = self._estimate(poly)
            met |= {GT: value > error, GE: value >= 0, EQ: value == 0, NE: abs(value) > error}[signs]
        return met

    def _estimate(self, poly: Poly) -> Estimate:
        value, error = np.zeros(self.count), np.full(self.count, _TINY)
        with np.errstate(all="ignore"):
            for monomial, c in poly.terms.items():
                part: Column | float = approximately(c)
                relative: Column | float = _EPSILON
                for power in monomial:
                    factor, doubt = self._power(power)
                    part, relative = part * factor, relative + doubt
                value, error = value + part, error + (np.abs(part) + _TINY) * relative
        return value, error

    def _power(self, power: Power) -> Estimate:
        """With its relative error. It is not a number where rounding leaves nothing of it."""
        if power not in self._powers:
            atom, exponent = power[0], approximately(power[1])
            base, error = self._atom(atom)
            value, doubt = base, error / (abs(base) + _TINY)
            if exponent != 1:
                value, doubt = base**exponent, doubt * abs(exponent)
                value = np.where((doubt > 0.01) | ((value == 0) & (base != 0)), np.nan, value)
            self._powers[power] = value, doubt
        return self._powers[power]

    def _atom(self, atom: Atom) -> Estimate:
        if atom not in self._atoms:
            args = [self._estimate(arg) for arg in atom.args]
            value = _value(atom, [value for value, _ in args]) + np.zeros(self.count)
            error = sum((error for _, error in args), np.zeros(self.count))
            if atom.kind in ("log", "exp"):
                doubt = abs(error / args[0][0]) if atom.kind == "log" else error
                value = np.where(doubt > 0.01, np.nan, value)
                error = doubt if atom.kind == "log" else doubt * value
            self._atoms[atom] = value, error + abs(value) * _EPSILON
        return self._atoms[atom]


def _value(atom: Atom, args: list[Column]) -> Column | float:
    result: Column
    match atom.kind:
        case "pi":
            return math.pi
        case "base":
            return args[0]
        case "exp":
            return np.where(args[0] > -690, np.exp(args[0]), np.nan)
        case "log" | "abs" | "floor" | "power":
            result = getattr(np, atom.kind)(*args)
        case "max" | "min":
            result = getattr(np, atom.kind)(args, axis=0)
        case "Gamma":
            result = np.array([math.gamma(x) if 1e-300 < x < 170 else math.nan for x in args[0]])
        case kind if kind in SMOOTH:
            function = getattr(math, str(SMOOTH[kind].math))
            result = np.array([function(x) if math.isfinite(x) else math.nan for x in args[0]])
        case _:
            return math.nan
    return result


def _drawn(context: Context, x: Atom, random: np.random.Generator) -> Column:
    low, high = (approximately(end) for end in context.atom_range(x)[:2])
    spread = random.choice([0.5, 1.5, 4.0], _DRAWN)
    distance = 10.0 ** (random.normal(size=_DRAWN) * spread)
    values: Column
    if math.isfinite(low) and math.isfinite(high):
        values = low + (high - low) * distance / (1 + distance)
    elif math.isfinite(low):
        values = low + distance * max(1, abs(low))
    elif math.isfinite(high):
        values = high - distance * max(1, abs(high))
    else:
        values = distance * random.choice([-1, 1], _DRAWN)
    return np.asarray(values.round() if x in context.integers else values)


def sampled(context: Context, variables: frozenset[Atom]) -> Samples:
    """Points that satisfy the context, with values for these variables too. There may be none."""
    random = np.random.default_rng(0)
    clauses = context.all_clauses()
    with np.errstate(all="ignore"):
        pools = {x: _drawn(context, x, random) for x in sorted(variables | variables_of(clauses))}
    samples = Samples(pools, _DRAWN)
    for attempt in range(_REDRAWS):
        met = [samples.satisfy(clause) for clause in clauses]
        good = np.logical_and.reduce([np.ones(_DRAWN, dtype=np.bool_), *met])
        if good.sum() > _DRAWN // 2 or attempt == _REDRAWS - 1:
            break
        columns = dict(samples.columns)
        for clause, mask in zip(clauses, met, strict=True):
            if (involved := sorted(variables_of([clause]))) and not mask.all():
                x = involved[random.integers(len(involved))]
                columns[x] = np.where(mask, columns[x], random.permutation(pools[x]))
        samples = Samples(columns, _DRAWN)
    return Samples({x: column[good] for x, column in samples.columns.items()}, int(good.sum()))
