"""Derivatives, integrals, series and limits on an instance. Each result is exact or a rigorous enclosure."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from flint import acb, arb, fmpq

from symbound.formula.operators import SMOOTH
from symbound.instances.arrays import entrywise, flat, is_array
from symbound.instances.scalars import (
    ZERO,
    Scalar,
    Unsupported,
    Varying,
    apply,
    derivative,
    folded,
    level,
    substituted,
)
from symbound.instances.tails import Tail
from symbound.instances.work import Work
from symbound.numeric.program import Unsure
from symbound.numeric.reals import Real, sign_of

Function = Callable[[Any], Any]
_TOLERANCE = 1e-7
_MOST_PIECES = 24
_MOST_POINTS = 400
_FIRST_TERMS = 10
_CUTS = tuple(fmpq(4**power) for power in range(1, 8))
_LAST_TERMS = (16, 64, 256)
_FAR = fmpq(10**12)


class Calculus:
    def __init__(self, work: Work) -> None:
        self.work = work
        self._turns: list[Varying] = []
        """The formulas whose signs have chosen a branch."""

    def sign(self, number: Scalar) -> int:
        """A formula in a variable holds only as far as these signs stay as they are."""
        found = sign_of(level(number))
        if type(number) is Varying:
            self._turns.append(number)
        return found

    def _formula(self, function: Function, variable: Any) -> tuple[Any, list[Varying]]:
        start = len(self._turns)
        try:
            return function(variable), self._turns[start:]
        finally:
            del self._turns[start:]

    def slope(self, function: Function, point: Any) -> Any:
        """The derivative, gradient or Jacobian at the point."""
        variables = entrywise(lambda entry: Varying(level(entry)), point)
        value, turns = self._formula(function, variables)
        if any(turn.value == 0 for turn in turns):
            raise Unsure
        back = dict(zip(flat(variables), flat(point), strict=True))
        self._turns += [moved for turn in turns if type(moved := substituted(turn, back)) is Varying]
        self.work.spend(20 * len(back))

        def by(variable: Varying) -> Any:
            return entrywise(lambda entry: substituted(derivative(entry, variable), back), value)

        if not (is_array(point) and is_array(value)):
            return entrywise(by, variables)
        if point.shape[1] != 1 or value.shape[1] != 1:
            raise Unsupported
        import numpy as np

        return np.hstack([by(variable) for variable in variables.flat])

    def integral(self, function: Function, low: Real | None, high: Real | None) -> Real:
        """None is an infinite limit."""
        if Varying in (type(low), type(high)):
            raise Unsupported
        if low is None:
            middle = ZERO if high is None else high
            rest = self.integral(function, middle, None) if high is None else ZERO
            return self.integral(lambda x: function(-x), -middle, None) + rest
        if high is not None and sign_of(high - low) <= 0:
            return ZERO if high == low else -self.integral(function, high, low)
        pieces, total = [(low, high)], ZERO
        for _ in range(_MOST_PIECES):
            start, stop = pieces.pop()
            variable = Varying(start + fmpq(7, 5) if stop is None else start + (stop - start) * fmpq(5, 11))
            formula, turns = self._formula(function, variable)
            roots = (_root(turn, variable) for turn in turns)
            cut = next((x for x in roots if x is not None and _is_inside(x, start, stop)), None)
            if is_array(formula):
                raise Unsupported
            if cut is None:
                total += self._piece(formula, variable, start, stop)
            else:
                pieces += pairwise((start, cut, stop))
            if not pieces:
                return total
        raise Unsure

    def _piece(self, formula: Scalar, variable: Varying, start: Real, stop: Real | None) -> Real:
        rest = ZERO
        if type(formula) is not Varying and (stop is not None or formula == 0):
            return ZERO if stop is None else formula * (stop - start)
        ends = [start, stop]
        if stop is None:
            cuts = [abs(start) + cut for cut in _CUTS]
            stop, rest = _cut_off(formula, variable, cuts, is_series=False)
            # Quadrature is slow on a long interval unless that is cut up by scale.
            ends = [start, *cuts[1 : next(at for at, cut in enumerate(cuts) if cut is stop)], stop]

        on_complex_balls = _Compiled(formula, variable)

        def integrand(x: Any, is_analytic: bool) -> Any:
            self.work.spend(4)
            return on_complex_balls(x, is_analytic)

        # An exception must not be raised inside Arb's loop, so the first call is made here.
        integrand(acb(variable.value), False)
        with self.work.uninterrupted():
            pieces = [
                acb.integral(
                    integrand, acb(a), acb(b), rel_tol=_TOLERANCE, abs_tol=_TOLERANCE, eval_limit=_MOST_POINTS
                ).real
                for a, b in pairwise(ends)
            ]
        found = sum(pieces[1:], pieces[0])
        if not found.is_finite():
            raise Unsure
        return found + rest

    def series(self, function: Function, first: int) -> Real:
        """The sum from `first` on. Beyond its first terms the summand must be one formula."""
        start = max(first, 0) + _FIRST_TERMS
        terms = [function(fmpq(k)) for k in range(first, start)]
        variable = Varying(fmpq(start))
        formula, turns = self._formula(function, variable)
        if is_array(formula) or any(not _stays(turn, variable) for turn in turns):
            raise Unsupported
        stop, rest = _cut_off(formula, variable, [fmpq(start + k) for k in _LAST_TERMS], is_series=True)
        self.work.spend(4 * int(stop - start))
        terms += [substituted(formula, {variable: fmpq(k)}) for k in range(start, int(stop))]
        return sum(terms, rest)

    def limit(self, function: Function) -> Real:
        """At infinity."""
        variable = Varying(fmpq(_FIRST_TERMS))
        formula, turns = self._formula(function, variable)
        if is_array(formula) or any(not _stays(turn, variable) for turn in turns):
            raise Unsupported
        return Tail(variable, _FAR).values(formula)


class _Compiled:
    """A formula as a list of operations, since quadrature evaluates it hundreds of times."""

    def __init__(self, formula: Scalar, variable: Varying) -> None:
        self._variable = variable
        self._cells: list[Any] = [None]
        self._steps: list[tuple[int, Varying, list[int]]] = []
        self._result = folded(formula, self._leaf, self._operation)

    def _leaf(self, number: Scalar) -> int:
        if number is self._variable:
            return 0
        if type(number) is Varying:
            raise Unsupported
        self._cells.append(acb(number))
        return len(self._cells) - 1

    def _operation(self, node: Varying, operands: list[int]) -> int:
        self._steps.append((len(self._cells), node, operands))
        self._cells.append(None)
        return len(self._cells) - 1

    def __call__(self, x: Any, is_analytic: bool) -> Any:
        cells = self._cells
        cells[0] = x
        for cell, node, operands in self._steps:
            cells[cell] = _complex(node, cells[operands[0]], cells[operands[-1]], is_analytic)
        return cells[self._result]


def _cut_off(formula: Scalar, variable: Varying, cuts: list[Real], *, is_series: bool) -> tuple[Real, Real]:
    """The first cut beyond which little is left, and a ball around what is."""
    for cut in cuts[:-1]:
        try:
            if abs(rest := Tail(variable, cut).mass(formula, is_series=is_series)) < arb(_TOLERANCE):
                return cut, rest
        except Unsure:
            continue
    return cuts[-1], Tail(variable, cuts[-1]).mass(formula, is_series=is_series)


def _root(turn: Varying, variable: Varying) -> Real | None:
    """Where a linear formula changes its sign."""
    slope = derivative(turn, variable)
    if type(slope) is Varying:
        raise Unsupported
    return None if slope == 0 else variable.value - apply("/", turn.value, slope)


def _is_inside(x: Real, start: Real, stop: Real | None) -> bool:
    return sign_of(x - start) > 0 and (stop is None or sign_of(stop - x) > 0)


def _stays(turn: Varying, variable: Varying) -> bool:
    root = _root(turn, variable)
    return root is None or bool(root < variable.value)


def _complex(node: Varying, first: Any, second: Any, is_analytic: bool) -> Any:
    """Arb's quadrature needs each function on complex balls, and NaN across a branch cut."""
    match node.op:
        case "+":
            return first + second
        case "-":
            return first - second
        case "*":
            return first * second
        case "/":
            return first / second
        case "neg":
            return -first
        case "**" if type(power := node.args[1]) is fmpq and power.q == 1:
            return first ** int(power)
        case "**":
            return first.pow(second, analytic=is_analytic)
        case "sqrt" | "log":
            return getattr(first, node.op)(analytic=is_analytic)
    if node.op not in SMOOTH:
        raise Unsupported
    return getattr(first, str(SMOOTH[node.op].arb))()
