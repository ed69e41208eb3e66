"""Clauses as an SMT-LIB problem in QF_NRA. Each true point gives a model, so "unsat" means no point.

There is no division in it: Z3 gives a value to division by zero.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias

from flint import fmpq

from symbound.prover.engine.algebra import ranges
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, NE, Clause, Signs
from symbound.prover.engine.algebra.ranges import Range
from symbound.prover.engine.algebra.terms import Atom, Exponent, Poly, Rational, powers_in
from symbound.prover.engine.polynomial import axioms

MOST_DEGREE = 16
_SHORT_BITS = 64
_ROUNDED_BITS = 14
_TEMPLATES = {GT: "(> {} 0.0)", GE: "(>= {} 0.0)", EQ: "(= {} 0.0)", NE: "(not (= {} 0.0))"}

Power: TypeAlias = tuple[Atom, Exponent]
_Terms: TypeAlias = list[tuple[Rational, dict[int, int]]]


class Encoding:
    """Symbol number i of the problem, written s{i}, stands for the power `symbols[i]` of an atom."""

    def __init__(self, context: Context, clauses: Sequence[Clause]) -> None:
        self.clauses = list(clauses)
        self.powers = self._close(context)
        self.symbols: list[Power] = []
        self._multiples: dict[Power, tuple[int, int]] = {}
        self._ranges: list[Range] = []
        self._lines: list[str] = []
        for atom, exponents in self.powers.items():
            self._declare(context, atom, exponents)
        for clause in self.clauses:
            options = [self._relation(self._terms(poly), signs) for poly, signs in clause]
            self._assert(options[0] if len(options) == 1 else f"(or false {' '.join(options)})")
        self.text = "\n".join(self._lines)

    def _close(self, context: Context) -> dict[Atom, set[Exponent]]:
        """Add the defining facts of every atom, and of those that these bring in."""
        defined: set[Atom] = set()
        while True:
            powers = powers_in(known.poly for clause in self.clauses for known in clause)
            new = [
                clause for atom in powers if atom not in defined for clause in axioms.defining(context, atom)
            ]
            if not new:
                return powers
            defined.update(powers)
            self.clauses += new

    def _declare(self, context: Context, atom: Atom, exponents: set[Exponent]) -> None:
        """One symbol serves the powers that are small multiples of its own. Others get one each."""
        unit, shared = _common_unit(exponents, whole=atom.kind != "exp")
        if shared:
            symbol = self._symbol(context, atom, unit)
            self._multiples.update({(atom, power): (symbol, int(power / unit)) for power in shared})
            if atom.kind == "base":
                degree = {symbol: unit.denominator}
                self._assert(self._relation([*self._terms(atom.args[0]), (fmpq(-1), degree)], EQ))
            if min(shared) < 0 and not self._ranges[symbol].positive:
                self._assert(_TEMPLATES[NE].format(f"s{symbol}"))
        for power in sorted(exponents.difference(shared)):
            self._multiples[atom, power] = self._symbol(context, atom, power), 1

    def _symbol(self, context: Context, atom: Atom, power: Exponent) -> int:
        symbol = len(self.symbols)
        values = shortened(ranges.raised(context.atom_range(atom), power))
        self.symbols.append((atom, power))
        self._ranges.append(values)
        self._lines.append(f"(declare-const s{symbol} Real)")
        if ranges.finite(values.low):
            self._assert(f"({'>' if values.low_open else '>='} s{symbol} {_number(values.low)})")
        if ranges.finite(values.high):
            self._assert(f"({'<' if values.high_open else '<='} s{symbol} {_number(values.high)})")
        return symbol

    def _assert(self, formula: str) -> None:
        self._lines.append(f"(assert {formula})")

    def _terms(self, poly: Poly) -> _Terms:
        return [(c, dict(self._multiples[power] for power in m)) for m, c in poly.terms.items()]

    def _relation(self, terms: _Terms, signs: Signs) -> str:
        """Multiplied by a positive number that clears the denominators."""
        clearing: dict[int, int] = {}
        for _, degrees in terms:
            for symbol, degree in degrees.items():
                if degree < 0:
                    needed = -degree if self._ranges[symbol].low >= 0 else -degree + degree % 2
                    clearing[symbol] = max(clearing.get(symbol, 0), needed)
        products = []
        for c, degrees in terms:
            factors = (f" s{s}" * (degrees.get(s, 0) + clearing.get(s, 0)) for s in {**degrees, **clearing})
            products.append(f"(* 1.0 {_number(c)}{''.join(factors)})")
        return _TEMPLATES[signs].format(f"(+ 0.0 0.0 {' '.join(products)})")


def is_irregular(power: Exponent) -> bool:
    """Whether the symbol for this power of an atom is one that no polynomial ties to the atom."""
    return power.numerator != 1 or power.denominator > MOST_DEGREE


def _common_unit(exponents: Iterable[Exponent], *, whole: bool) -> tuple[Fraction, list[Exponent]]:
    """A power, and the exponents that are small multiples of it. If `whole`, so is 1."""
    unit = Fraction(int(whole))
    shared: list[Exponent] = []
    for power in sorted(exponents, key=lambda power: (power.denominator, abs(power), power)):
        finer = Fraction(gcd(unit.numerator, power.numerator), lcm(unit.denominator, power.denominator))
        if max(max(k, -k) for k in (int(whole), power, *shared)) <= MOST_DEGREE * finer:
            unit = finer
            shared.append(power)
    return unit, shared


def _number(value: Rational) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return size if value >= 0 else f"(- {size})"


def shortened(values: Range, bits: int = _ROUNDED_BITS) -> Range:
    """Widened to ends with few digits: long numbers slow Z3 down."""
    low, high = _rounded_down(values.low, bits), -_rounded_down(-values.high, bits)
    return Range(low, high, values.low_open, values.high_open)


def _rounded_down(end: ranges.End, bits: int) -> ranges.End:
    if not ranges.finite(end) or end.height_bits() <= _SHORT_BITS:
        return end
    step = fmpq(2) ** (end.p.bit_length() - end.q.bit_length() - bits)
    return (end / step).floor() * step
