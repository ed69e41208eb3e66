"""The normal form of a derivative or a gradient: it is computed wherever the body is explicit."""

from symbound.reason.algebra import Algebra, is_finite_range, over
from symbound.reason.arrays import is_run
from symbound.reason.conditions import Condition, Need
from symbound.reason.polynomials import Polynomial, product_of, to_term
from symbound.typed import operators as ops
from symbound.typed.symbols import head, symbols_in
from symbound.typed.symbols import opened as with_names
from symbound.typed.terms import (
    ONE,
    TWO,
    ZERO,
    Apply,
    Binder,
    Term,
    Variable,
    bind,
    binder_of,
    value_of,
    walk,
)
from symbound.typed.types import REAL, Kind


class _NoRule(Exception):
    pass


def opened(algebra: Algebra, operator: Term) -> tuple[Variable, Term]:
    """The variable has the type of the point, however the formula was read."""
    point = operator.args[0].type
    variable = algebra.variables.named_as(
        Variable(binder_of(operator).variable.name, REAL if point.is_number else point)
    )
    return variable, binder_of(operator).at(variable)


def derivative(algebra: Algebra, operator: Term) -> Polynomial | None:
    point = operator.args[0]
    if not (point.type.is_number or point.type.kind is Kind.VECTOR):
        return None
    variable, body = opened(algebra, operator)
    if not body.type.is_number or body.op is ops.CALL or variable not in body.free:
        return None
    try:
        slope = _Slopes(algebra, operator, variable).of(body)
    except _NoRule:
        return None
    indices = {part.variable.name for part in walk(body) if isinstance(part, Binder)}
    indices -= {each.name for each in body.free}
    letters = dict.fromkeys(
        each
        for each in symbols_in(with_names(body))
        if variable not in each.free and head(each).name not in indices
    )
    if not algebra.assumes(
        Condition(Need.DIFFERENTIABLE), *(Condition(Need.UNMOVED, each) for each in letters)
    ):
        return None
    return algebra.expand(bind(variable, slope).at(point))


class _Slopes:
    def __init__(self, algebra: Algebra, operator: Term, variable: Variable) -> None:
        self.algebra, self.operator, self.variable = algebra, operator, variable

    def _total(self, parts: list[Term]) -> Term:
        if not parts:
            raise _NoRule
        return sum(parts[1:], parts[0])

    def of(self, term: Term) -> Term:
        """The gradient of a number in which the variable is free."""
        op, args, variable = term.op, term.args, self.variable
        varying = [place for place, arg in enumerate(args) if variable in arg.free]
        if term == variable:
            return ONE
        if op in (ops.ADD, ops.SUBTRACT, ops.NEGATE):
            is_negated = [op is not ops.ADD and place == len(args) - 1 for place in varying]
            slopes = (self.of(args[place]) for place in varying)
            return self._total(
                [-slope if flips else slope for slope, flips in zip(slopes, is_negated, strict=True)]
            )
        if op is ops.INNER or (op is ops.MULTIPLY and not all(arg.type.is_number for arg in args)):
            return self._of_arrays(term)
        if op is ops.MULTIPLY:
            return self._total(
                [product_of((*args[:at], *args[at + 1 :], self.of(args[at]))) for at in varying]
            )
        if op is ops.DIVIDE:
            parts = [self.of(args[0]) / args[1]] if 0 in varying else []
            return self._total(
                [*parts, *([-args[0] / args[1] ** 2 * self.of(args[1])] if 1 in varying else [])]
            )
        if op is ops.POWER and args[0].op is ops.NORM and args[1] == TWO:
            return self._of_a_squared_norm(args[0])
        if op is ops.POWER and varying == [0] and args[0].type.is_number:
            power = value_of(args[1])
            if power is not None and power >= 1 and power.denominator == 1:
                return args[1] * (args[0] ** (power - 1) if power > 1 else ONE) * self.of(args[0])
            return args[1] * args[0] ** (args[1] - 1) * self.of(args[0])
        if op in (ops.EXP, ops.LOG, ops.SQRT) and args[0].type.is_number:
            return (term if op is ops.EXP else ONE / (args[0] if op is ops.LOG else TWO * term)) * self.of(
                args[0]
            )
        if op is ops.SUM and varying == [1] and is_finite_range(args[0]):
            index, summand = self.algebra.opened(term)
            return over(term, index, self.of(summand))
        if (
            op is ops.DERIVATIVE
            and term.type.is_number
            and (inner := derivative(self.algebra, term)) is not None
        ):
            return self.of(slope) if variable in (slope := to_term(inner)).free else ZERO
        if op is ops.CALL and term.type.is_number:
            return over(self.operator, variable, term, variable)
        raise _NoRule

    def _of_a_squared_norm(self, norm: Term) -> Term:
        is_euclidean = norm.args[1:] == (TWO,) or (
            len(norm.args) == 1 and self.algebra.assumes(Condition(Need.EUCLIDEAN))
        )
        if norm.args[0].type.kind is not Kind.VECTOR or not is_euclidean:
            raise _NoRule
        return self._of_arrays(Apply(ops.INNER, norm.args[0], norm.args[0]))

    def _of_arrays(self, term: Term) -> Term:
        """Multiplied out, it is a polynomial in numbers such as aᵀx and xᵀAx."""
        variable = self.variable
        if not is_run(term) or self.algebra.normal(term) != term:
            normal = self.algebra.normal(term)
            if normal == term or variable not in normal.free:
                raise _NoRule
            return self.of(normal)
        first, *middle, last = term.args
        row = Apply(ops.TRANSPOSE, variable)
        if any(variable in each.free and each != own for each, own in ((first, row), (last, variable))):
            raise _NoRule
        if any(variable in each.free for each in middle):
            raise _NoRule
        parts = [product_of((*middle, last))] if first == row else []
        return self._total(
            [*parts, *([Apply(ops.TRANSPOSE, product_of((first, *middle)))] if last == variable else [])]
        )
