"""Choosing, among the true facts, a few that a model of the abstraction breaks.

Approximate numbers only choose. Each fact is an instance of one of `axioms`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, islice, permutations
from typing import NamedTuple

from flint import arb

from symbound.formula.operators import SMOOTH
from symbound.prover.engine.algebra import functions, ranges
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, NE, Clause, Fact
from symbound.prover.engine.algebra.rewriting import evidently_at
from symbound.prover.engine.algebra.terms import (
    Atom,
    Exponent,
    Poly,
    constant,
    product,
    rational,
    single,
    total,
)
from symbound.prover.engine.polynomial import axioms
from symbound.prover.engine.polynomial.axioms import Instance, Point, Schema
from symbound.prover.engine.polynomial.encoding import Encoding, Power, is_irregular, shortened

_TOLERANCE = 1e-11
_MOST_AT_ONCE = 6
_MOST_LEMMAS_AT_ONCE = 3
_MOST_POINTS = 14
# Values of exp and log are compared as points instead.
_COMPARED_IN_PAIRS = {"floor", "LambertW", "LambertWm1", "Gamma", "binomial", "power", "kl", *SMOOTH} - {
    "exp"
}


class Model:
    """The values that Z3 gave to the atoms. Any other atom has its true value at them, if that is known.

    The midpoints of Arb's balls serve as floats that do not overflow at exp(1000).
    """

    def __init__(self, encoding: Encoding, values: Mapping[int, Fraction]) -> None:
        self._powers: dict[Power, arb] = {}
        self._units: dict[Atom, tuple[arb, Exponent]] = {}
        self.variables: dict[str, Fraction] = {}
        for symbol, (atom, power) in enumerate(encoding.symbols):
            value = values.get(symbol, Fraction(0))
            self._powers[atom, power] = arb(rational(value)).mid()
            if atom not in self._units and atom.name and power.numerator == 1 and power.denominator < 100:
                self.variables[atom.name] = value**power.denominator
            self._units.setdefault(atom, (self._powers[atom, power], power))

    def __call__(self, poly: Poly) -> arb:
        return sum(self._summands(poly), arb()).mid()

    def breaks(self, clause: Clause) -> bool:
        return all(map(self._fails, clause))

    def _fails(self, known: Fact) -> bool:
        summands = self._summands(known.poly)
        value, error = sum(summands, arb()).mid(), (_TOLERANCE * sum(map(abs, summands), arb())).mid()
        failing = {GT: value <= error, GE: value < -error, EQ: abs(value) > error, NE: abs(value) <= error}
        return bool(failing[known.signs])

    def _summands(self, poly: Poly) -> list[arb]:
        return [math.prod(map(self._power, monomial), start=arb(c)) for monomial, c in poly.terms.items()]

    def _power(self, power: Power) -> arb:
        if power not in self._powers:
            atom, exponent = power
            value, unit = self._units.get(atom) or (self._true_value(atom), 1)
            self._powers[power] = (value ** rational(Fraction(exponent, unit))).mid()
        return self._powers[power]

    def _true_value(self, atom: Atom) -> arb:
        function = {"log": arb.log, "exp": arb.exp, "base": arb}.get(atom.kind)
        return function(self(atom.args[0])).mid() if function else arb.nan()


class _Probe(NamedTuple):
    """A product of powers of points and a number, with the logarithm of its value and its own logarithm."""

    parts: tuple[tuple[Point, int], ...]
    log_of_value: float
    log: float
    scale: Fraction = Fraction(1)

    def times(self, other: "_Probe", power: int) -> "_Probe":
        parts = (*self.parts, *((point, k * power) for point, k in other.parts))
        return _Probe(parts, self.log_of_value + power * other.log_of_value, self.log + power * other.log)

    def scaled(self, scale: Fraction) -> "_Probe":
        return _Probe(self.parts, self.log_of_value + math.log(scale), self.log + math.log(scale), scale)

    def inverse(self) -> "_Probe":
        return _Probe((), 0, 0).times(self, -1)

    def point(self, context: Context) -> Point:
        value = product(functions.raised(context, point.value, k) for point, k in self.parts)
        log = total(point.log.scaled(k) for point, k in self.parts)
        return Point(value.scaled(self.scale), log + functions.log(context, constant(self.scale)))


def _sign(value: float) -> int:
    return (value > _TOLERANCE) - (value < -_TOLERANCE)


_BREAKS: Mapping[Schema, Callable[[float, float], bool]] = {
    axioms.monotone: lambda u, log: _sign(u - 1) != _sign(log),
    axioms.tangent: lambda u, log: _sign(u - 1 - log) <= 0,
    axioms.trapezoid: lambda u, log: _sign(u - 1) * (log * (u + 1) - 2 * (u - 1)) < 0,
    axioms.quadratic: lambda u, x: _sign(x) * (u - 1 - x - x * x / 2) < 0,
}


class Refinement:
    """The facts on offer for a problem, whose encoding is `first`. `extra` are others that hold."""

    def __init__(self, context: Context, first: Encoding, extra: Iterable[Instance]) -> None:
        self._context = context
        self._extra = extra
        self._offered: set[tuple[Clause, ...]] = set()
        self._first = first

    def against(self, encoding: Encoding, model: Model, stages: int) -> list[Instance]:
        """Facts that the model breaks and that were not offered before, from the first stage that has any."""
        for stage in islice(self._stages(encoding, model), stages):
            new = (instance for instance in stage if self._is_new(instance))
            if chosen := list(islice(new, _MOST_AT_ONCE)):
                return chosen
        return []

    def _is_new(self, instance: Instance) -> bool:
        count = len(self._offered)
        self._offered.add(instance.clauses)
        return len(self._offered) > count

    def _stages(self, encoding: Encoding, model: Model) -> Iterator[Iterable[Instance]]:
        def broken(instances: Iterable[Instance]) -> Iterator[Instance]:
            return (instance for instance in instances if any(map(model.breaks, instance.clauses)))

        def probed(points: Iterable[Point]) -> list[_Probe]:
            values = ((point, model(point.value), model(point.log)) for point in points)
            return [_Probe(((p, 1),), float(u.log()), float(log)) for p, u, log in values if u > 0]

        base = probed(self._points(encoding))[:_MOST_POINTS]
        ratios = [a.times(b, -1) for a, b in combinations(base, 2)]
        gammas = [atom for atom in encoding.powers if atom.kind == "Gamma" and atom.variables]
        triples = permutations(gammas, 3)
        binomials = (each for triple in triples for each in axioms.of_binomial(self._context, *triple))
        unused = (each for each in chain(self._extra, binomials) if each.clauses not in self._offered)
        yield islice(broken(unused), _MOST_LEMMAS_AT_ONCE)
        yield [*self._of(axioms.monotone, base), *broken(self._of_integers(encoding, model))]
        written = probed(self._written)
        yield self._of(axioms.monotone, [*written, *ratios])
        yield broken(
            axioms.congruent(self._context, a, b) for a, b in combinations(encoding.powers, 2) if _alike(a, b)
        )
        yield broken(axioms.stirling(self._context, atom) for atom in gammas)
        simple = [*base, *written]
        yield self._of(axioms.tangent, [*simple, *(probe.inverse() for probe in simple)])
        products = [a.times(b, 1) for a, b in combinations(base, 2)]
        doubled = [probe.scaled(scale) for probe in ratios for scale in (Fraction(2), Fraction(1, 2))]
        yield self._of(axioms.monotone, [*products, *doubled])
        yield self._of(axioms.tangent, [*ratios, *(probe.inverse() for probe in ratios)])
        yield self._of(axioms.monotone, (a.times(b, -1) for a in products for b in base))
        yield broken(self._of_constants(encoding))
        yield [*self._of(axioms.trapezoid, simple), *self._of(axioms.quadratic, simple)]
        centred = [centre for probe in (*simple, *ratios) if (centre := _centred(probe))]
        yield [*self._of(axioms.tangent, centred[:3]), *self._of(axioms.monotone, centred[:3])]

    def _of(self, schema: Schema, probes: Iterable[_Probe]) -> Iterator[Instance]:
        for probe in probes:
            value = math.exp(min(probe.log_of_value, 700))
            if _sign(probe.log_of_value - probe.log) and _BREAKS[schema](value, probe.log):
                point = probe.point(self._context)
                if point.value.variables or point.log.variables:
                    yield schema(point)

    def _points(self, encoding: Encoding) -> list[Point]:
        context = self._context
        values: dict[Poly, None] = {}
        irregular = {atom for atom, power in encoding.symbols if is_irregular(power)}
        for atom, power in encoding.symbols:
            if atom.kind == "log":
                values[atom.args[0]] = None
            elif atom.kind == "exp" or (atom in irregular and context.sign(single(atom)) is GT):
                values[functions.multiplied(context, [(single(atom), power)])] = None
            if atom.kind.startswith("LambertW") and context.sign(atom.args[0]) in (GT, GT.mirrored):
                values[functions.absolute(context, atom.args[0])] = None
        points = []
        for value in sorted(values, key=lambda value: not value.variables):
            atom = context.space.atoms.make("log", value)
            own = atom in encoding.powers
            points.append(Point(value, single(atom) if own else functions.log(context, value)))
        return points

    @cached_property
    def _written(self) -> list[Point]:
        """The arguments of logarithms as they were written, and other products whose logarithms are there."""
        context, present = self._context, self._first.powers.keys()
        points = []
        for value in dict.fromkeys(
            (*context.space.arguments_of("log", "log2"), *_gathered(context, self._first))
        ):
            if value.variables and value.atom is None and value.variables <= present:
                safe = evidently_at(context, value, {})
                if safe and context.sign(safe) is GT:
                    log = functions.log(context, safe)
                    if log.atom is None and all(a in present or not a.variables for a, _ in log.powers()):
                        points.append(Point(safe, log))
        return points

    def _of_integers(self, encoding: Encoding, model: Model) -> Iterator[Instance]:
        wholes = [
            poly for poly in map(single, encoding.powers) if poly.atom and self._context.is_integer(poly)
        ]
        for poly in (*(a - b for a, b in combinations(wholes, 2)), *wholes):
            if math.isfinite(value := float(model(poly))):
                yield axioms.integer_gap(poly, math.floor(value))

    def _of_constants(self, encoding: Encoding) -> Iterator[Instance]:
        for atom, power in encoding.symbols:
            if not atom.variables:
                poly = functions.multiplied(self._context, [(single(atom), power)])
                values = shortened(ranges.on_box(poly, {}, 200), 100)
                if ranges.finite(values.low) and ranges.finite(values.high):
                    yield axioms.enclosure(poly, values)


def _alike(a: Atom, b: Atom) -> bool:
    return a.kind == b.kind and a.kind in _COMPARED_IN_PAIRS


def _gathered(context: Context, encoding: Encoding) -> Iterator[Poly]:
    """Products whose logarithms bear on the facts of a problem."""
    for poly in dict.fromkeys(known.poly for clause in encoding.clauses for known in clause):
        yield from _exponential_terms(context, poly)
        for logs in (*_sums_of_logs(poly), poly):
            sizes = [abs(c) for monomial, c in logs.terms.items() if Poly({monomial: c}).variables]
            if len(logs) > 1 and sizes and all((size / min(sizes)).height_bits() <= 2 for size in sizes):
                value = functions.exp(context, logs.scaled(1 / min(sizes)))
                new = [atom for atom, _ in value.powers() if atom.variables and atom not in encoding.powers]
                if all(atom.kind == "base" for atom in new):
                    yield value


def _exponential_terms(context: Context, poly: Poly) -> Iterator[Poly]:
    """Each term with an exponential, and its ratio to all or half of each term on the other side."""
    for monomial, c in poly.terms.items():
        if growth := tuple(power for power in monomial if power[0].kind == "exp" and power[0].variables):
            yield Poly({growth: c / c})
            yield Poly({monomial: abs(c)})
            for other, d in poly.terms.items():
                if len(poly) <= 4 and c * d < 0 and context.sign(Poly({other: abs(d)})) is GT:
                    ratio = functions.divided(context, Poly({monomial: abs(c)}), Poly({other: abs(d)}))
                    yield from (ratio, ratio.scaled(2))


def _sums_of_logs(poly: Poly) -> Iterable[Poly]:
    sums: dict[tuple[Power, ...], Poly] = {}
    for monomial, c in poly.terms.items():
        for index, (atom, power) in enumerate(monomial):
            if atom.kind == "log" and power == 1:
                sums.setdefault(monomial[:index] + monomial[index + 1 :], Poly({})).terms[(atom, 1),] = c
    return sums.values()


def _centred(probe: _Probe) -> _Probe | None:
    """Divided by the simplest number between its value and the exponential of its logarithm."""
    low, high = sorted((probe.log_of_value, probe.log))
    if not (high - low > 1e-6 and -40 < low < high < 40):
        return None
    middle = math.exp((low + high) / 2)
    for digits in range(24):
        step = Fraction(2) ** (math.floor(math.log2(middle)) - digits)
        nearest = round(middle / step) * step
        if low < math.log(nearest) < high:
            return probe.scaled(1 / nearest)
    return None
