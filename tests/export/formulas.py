"""Random formulas, and their values by a route that shares nothing with the code under test."""

import operator
from fractions import Fraction

import mpmath
from hypothesis import strategies as st

from symbound.formula.nodes import PI, Apply, E, Number, Variable, as_expr, number

NAMES = ("x", "n", "delta")
POINTS = st.fixed_dictionaries(
    {name: st.sampled_from(["-2.3", "-1", "0", "0.37", "0.81", "1.9", "3"]) for name in NAMES}
)
EXPONENTS = [number(Fraction(text)) for text in ("2", "3", "-1", "-2", "1/2", "-1/2", "3/2", "1/3", "0")]


def formulas(functions=("sqrt", "sqrt", "log", "exp", "abs", "neg"), pairs=("max",), max_leaves=12):
    leaves = st.sampled_from(
        [*map(Variable, NAMES * 3), *map(as_expr, (0, 1, 2, 2, 3, 8, 12, 0.05, 1e-5)), E, PI]
    )

    def grow(parts):
        return st.one_of(
            st.builds(Apply, st.sampled_from([*"+-**//", "**", *pairs]), st.tuples(parts, parts)),
            st.builds(Apply, st.sampled_from("+-*/"), st.tuples(parts, parts)),
            st.builds(Apply, st.sampled_from(functions), st.tuples(parts)),
            st.builds(operator.pow, parts, st.sampled_from(EXPONENTS)),
        )

    return st.recursive(leaves, grow, max_leaves=max_leaves)


_OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "max": max,
    "min": min,
    "e": lambda: +mpmath.e,
    "pi": lambda: +mpmath.pi,
    "log2": lambda x: mpmath.log(x, 2),
}


def value(expr, point, largest=1e15):
    """The value at 60 digits; None where it is not real, or too large or too near 0 to trust."""

    def at(node):
        if isinstance(node, Number):
            return mpmath.mpf(node.value.numerator) / node.value.denominator
        if isinstance(node, Variable):
            return mpmath.mpf(point[node.name])
        result = (_OPERATIONS.get(node.op) or getattr(mpmath, node.op))(*map(at, node.args))
        if isinstance(result, mpmath.mpc) or not (result == 0 or 1 / largest < abs(result) < largest):
            raise ArithmeticError
        return result

    with mpmath.workdps(60):
        try:
            return at(expr)
        except (ArithmeticError, ValueError):
            return None


def agrees(expr, point, expected):
    found = value(expr, point, largest=mpmath.inf)
    return found is not None and abs(found - expected) <= 1e-12 * (1 + abs(expected))
