"""Symbolic derivatives, by the textbook rules and with no rewriting that could change a value."""

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Variable, call, number
from symbound.formula.operators import TABLE
from symbound.formula.templates import filled


class NotSmooth(ValueError):
    """The variable stands inside a function that has a corner or a jump, or takes whole numbers only."""


def derivative(expr: Expr, name: str) -> Expr:
    """Where both are defined throughout an open interval, the result is the derivative of `expr` there."""
    if not isinstance(expr, Apply):
        return ONE if expr == Variable(name) else ZERO
    slopes = [derivative(arg, name) for arg in expr.args]
    if all(slope == ZERO for slope in slopes):
        return ZERO
    match expr.op, expr.args, slopes:
        case "neg", _, [du]:
            return -du
        case "+", _, [du, dv]:
            return _plus(du, dv)
        case "-", _, [du, dv]:
            return _minus(du, dv)
        case "*", (u, v), [du, dv]:
            return _plus(_times(du, v), _times(u, dv))
        case "/", (u, v), [du, dv]:
            return _minus(_over(du, v), _over(_times(u, dv), v**2))
        case "**", (u, v), [du, dv]:
            lowered = u if v == number(2) else u ** (v - 1)
            return _plus(_times(_times(v, lowered), du), _times(expr * call("log", u), dv))
        case "kl", (q, p), [dq, dp]:
            by_q = call("log", q / p) - call("log", (1 - q) / (1 - p))
            return _plus(_times(by_q, dq), _times((p - q) / (p * (1 - p)), dp))
        case function, (u,), [du] if outer := TABLE[function].derivative:
            return _times(filled(outer, x=u, y=expr), du)
    raise NotSmooth(f"{expr} is not smooth in {name}.")


def _plus(a: Expr, b: Expr) -> Expr:
    return b if a == ZERO else a if b == ZERO else a + b


def _minus(a: Expr, b: Expr) -> Expr:
    return a if b == ZERO else -b if a == ZERO else a - b


def _times(a: Expr, b: Expr) -> Expr:
    return ZERO if ZERO in (a, b) else b if a == ONE else a if b == ONE else a * b


def _over(a: Expr, b: Expr) -> Expr:
    return ZERO if a == ZERO else a / b
