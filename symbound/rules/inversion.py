"""Solves a tail for its deviation. The answer is only a proposal: `invert` has it proved."""

from itertools import zip_longest

from symbound.formula.nodes import ONE, ZERO, Apply, E, Expr, Number, Variable, call
from symbound.formula.tidy import tidy
from symbound.kernel.nodes import symbols


def solved_for(unknown: Variable, expr: Expr, target: Expr) -> Expr | None:
    """The largest real solution of expr = target, found by undoing one operation after another."""
    if expr == unknown:
        return target
    if not isinstance(expr, Apply):
        return None
    holding = [index for index, arg in enumerate(expr.args) if unknown in symbols(arg)]
    if len(holding) != 1:
        return _quadratic_root(unknown, expr, target)
    first, other = holding == [0], expr.args[-1 - holding[0]]
    inner: Expr
    match expr.op:
        case "+" | "*":
            inner = Apply("-" if expr.op == "+" else "/", (target, other))
        case "-" | "/":
            inner = (
                Apply("+" if expr.op == "-" else "*", (target, other))
                if first
                else Apply(expr.op, (other, target))
            )
        case "**" if first:
            inner = target ** (ONE / other)
        case "**":
            inner = call("log", target) if other == E else call("log", target) / call("log", other)
        case "neg" | "exp" | "log" | "sqrt":
            inner = {
                "neg": -target,
                "exp": -call("log", 1 / target),
                "log": call("exp", target),
                "sqrt": target**2,
            }[expr.op]
        case _:
            return None
    return solved_for(unknown, expr.args[holding[0]], inner)


def _quadratic_root(unknown: Variable, expr: Apply, target: Expr) -> Expr | None:
    """For tails like Bernstein's, whose exponent is a quotient of polynomials."""
    equation = expr.args[0] - target * expr.args[1] if expr.op == "/" else expr - target
    coefficients = _coefficients(unknown, equation)
    if coefficients is None or len(coefficients) not in (2, 3):
        return None
    if len(coefficients) == 2:
        return -coefficients[0] / coefficients[1]
    constant, half = tidy(coefficients[0] / coefficients[2]), tidy(-coefficients[1] / (2 * coefficients[2]))
    return half + call("sqrt", half**2 - constant)


def _coefficients(unknown: Variable, expr: Expr) -> list[Expr] | None:
    """From the constant term up; None if the expression is not a polynomial in the unknown."""
    if unknown not in symbols(expr):
        return [expr]
    match expr:
        case Variable():
            return [ZERO, ONE]
        case Apply("**", (base, Number(power))) if power == 2:
            return _coefficients(unknown, base * base)
        case Apply("neg", (inner,)):
            return _coefficients(unknown, ZERO - inner)
        case Apply("+" | "-" | "*" | "/" as op, (left, right)):
            these, those = _coefficients(unknown, left), _coefficients(unknown, right)
            if these is None or those is None or (op == "/" and len(those) > 1):
                return None
            if op == "/":
                return [coefficient / right for coefficient in these]
            if op != "*":
                return [Apply(op, pair) for pair in zip_longest(these, those, fillvalue=ZERO)]
            product: list[Expr] = [ZERO] * (len(these) + len(those) - 1)
            for i, a in enumerate(these):
                for j, b in enumerate(those):
                    product[i + j] += a * b
            return product
    return None
