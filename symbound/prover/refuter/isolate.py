"""Solves an equation for one variable. The answers are candidates: some may be undefined or wrong."""

from itertools import zip_longest
from typing import TypeAlias

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Variable, call
from symbound.formula.operators import TABLE
from symbound.formula.templates import filled
from symbound.prover.refuter.structure import names_in

Polynomial: TypeAlias = list[Expr]  # coefficients, the constant first
_MOST_SOLUTIONS = 8


class _Unsolved(Exception):
    pass


def solutions(left: Expr, right: Expr, name: str) -> list[Expr] | None:
    """The values of the variable at which the sides may meet or cross; None if they are not known."""
    if name not in names_in(left):
        left, right = right, left
    try:
        return _solve(left - right, ZERO, name) if name in names_in(right) else _solve(left, right, name)
    except _Unsolved:
        return None


def _solve(expr: Expr, target: Expr, name: str) -> list[Expr]:
    if not isinstance(expr, Apply):
        return [target]
    holders = [index for index, arg in enumerate(expr.args) if name in names_in(arg)]
    if expr.op in ("min", "max") or (expr.op == "*" and target == ZERO):
        goals = [(expr.args[index], target) for index in holders]
    elif len(holders) == 1:
        goals = [(expr.args[holders[0]], inner) for inner in _undo(expr, holders[0], target)]
    else:
        return _roots(_quotient(expr - target, name)[0])
    found: list[Expr] = []
    for goal in goals:
        found += _solve(*goal, name)
        if len(found) > _MOST_SOLUTIONS:
            raise _Unsolved
    return found


def _undo(expr: Apply, index: int, y: Expr) -> list[Expr]:
    """The values of one argument that give the result y."""
    other = expr.args[-1 - index]
    match expr.op, index:
        case "+", _:
            return [_plus(y, _minus(other))]
        case "-", 0:
            return [_plus(y, other)]
        case "-", 1:
            return [_plus(other, _minus(y))]
        case "*", _:
            return [y / other]
        case "/", 0:
            return [_times(y, other)]
        case "/", 1:
            return [other / y]
        case "**", 0:
            root = ZERO if y == ZERO else abs(y) ** (1 / other)
            return [root] if y == ZERO else [root, -root]
        case "**", 1:
            return [call("log", y) / call("log", other)]
        case "neg", _:
            return [_minus(y)]
        case "abs", _:
            return [y] if y == ZERO else [y, -y]
    if inverses := TABLE[expr.op].inverses:
        return [filled(inverse, y=y) for inverse in inverses]
    raise _Unsolved


def _roots(polynomial: Polynomial) -> list[Expr]:
    c, b, a = (*polynomial, ZERO, ZERO)[:3]
    if a == ZERO:
        return [_minus(c) / b]
    if c == ZERO:
        return [ZERO, _minus(b) / a]
    gap = call("sqrt", b**2 - 4 * a * c)
    return [(gap - b) / (2 * a), (_minus(b) - gap) / (2 * a), _minus(b) / (2 * a)]


def _quotient(expr: Expr, name: str) -> tuple[Polynomial, Polynomial]:
    """The formula as a ratio of polynomials in the variable, of degree 2 at most."""
    match expr:
        case _ if name not in names_in(expr):
            return [expr], [ONE]
        case Variable():
            return [ZERO, ONE], [ONE]
        case Apply("neg", (x,)):
            return _quotient(ZERO - x, name)
        case Apply("**", (x, Number(power))) if power == 2:
            return _quotient(x * x, name)
        case Apply("+" | "-" | "*" | "/" as op, (x, y)):
            (p, q), (r, s) = _quotient(x, name), _quotient(y, name)
            if op in "*/":
                return (_product(p, r), _product(q, s)) if op == "*" else (_product(p, s), _product(q, r))
            r = r if op == "+" else [_minus(weight) for weight in r]
            return (_sum(p, r), q) if q == s else (_sum(_product(p, s), _product(r, q)), _product(q, s))
    raise _Unsolved


def _sum(p: Polynomial, q: Polynomial) -> Polynomial:
    return [_plus(a, b) for a, b in zip_longest(p, q, fillvalue=ZERO)]


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) + len(q) > 4:
        raise _Unsolved
    total: Polynomial = []
    for shift, a in enumerate(p):
        total = _sum(total, [*[ZERO] * shift, *(_times(a, b) for b in q)])
    return total


def _plus(x: Expr, y: Expr) -> Expr:
    if isinstance(y, Apply) and y.op == "neg" and x != ZERO:
        return x - y.args[0]
    return y if x == ZERO else x if y == ZERO else x + y


def _minus(x: Expr) -> Expr:
    return x.args[0] if isinstance(x, Apply) and x.op == "neg" else x if x == ZERO else -x


def _times(x: Expr, y: Expr) -> Expr:
    return ZERO if ZERO in (x, y) else y if x == ONE else x if y == ONE else x * y
