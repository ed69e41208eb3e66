"""The order of a formula as n grows: a power of n times a power of log(n). It is a guide, not a proof."""

import sympy

from symbound.formula.nodes import Expr
from symbound.numeric import point
from symbound.solve.symbolic.algebra import Algebra, Sym

_Order = tuple[Sym, Sym]
_CONSTANT = (sympy.S.Zero, sympy.S.Zero)


class _NoRate(Exception):
    pass


def rate(algebra: Algebra, expr: Sym) -> Expr | None:
    n = algebra.size
    if n is None or not algebra.unsealed(expr).has(n):
        return None
    try:
        power, log_power = _order(algebra, sympy.expand_log(algebra.unsealed(expr), force=True))
    except _NoRate:
        return None
    if power.is_Rational and log_power.is_Rational:
        return algebra.written(n**power * sympy.log(n) ** log_power)
    main = algebra.written(n) ** algebra.written(sympy.factor(power))
    return main if log_power == 0 else main * algebra.written(sympy.log(n) ** log_power)


def _order(algebra: Algebra, expr: Sym) -> _Order:
    n = algebra.size
    if not expr.has(n):
        return _CONSTANT
    if expr == n:
        return sympy.S.One, sympy.S.Zero
    if expr.is_Add:
        return _largest(algebra, [_order(algebra, term) for term in expr.args])
    if expr.is_Mul:
        powers, log_powers = zip(*(_order(algebra, factor) for factor in expr.args), strict=True)
        return sympy.cancel(sum(powers)), sympy.cancel(sum(log_powers))
    if expr.is_Pow and not expr.exp.has(n):
        power, log_power = _order(algebra, expr.base)
        return sympy.cancel(power * expr.exp), sympy.cancel(log_power * expr.exp)
    if isinstance(expr, sympy.exp):
        weight, w = expr.args[0].as_independent(n, as_Add=False)
        if isinstance(w, sympy.LambertW):  # exp(W(z)) is z/W(z)
            return _order(algebra, sympy.Pow(w.args[0] / w, weight, evaluate=False))
    if isinstance(expr, sympy.log | sympy.LambertW):
        power = _order(algebra, expr.args[0])[0]
        unbounded = isinstance(expr, sympy.log) or (
            power.is_negative if len(expr.args) > 1 else power.is_positive
        )
        if power != 0 and unbounded:
            return sympy.S.Zero, sympy.S.One
    raise _NoRate


def _largest(algebra: Algebra, orders: list[_Order]) -> _Order:
    """The order that leads at every sample."""

    def leads(first: _Order, second: _Order, sample: point.Point) -> bool:
        signs = [algebra.sign(algebra.written(a - b), sample) for a, b in zip(first, second, strict=True)]
        return signs[0] == 1 or (signs[0] == 0 and signs[1] in (0, 1))

    for order in orders:
        if all(leads(order, other, sample) for other in set(orders) for sample in algebra.samples):
            return order
    raise _NoRate
