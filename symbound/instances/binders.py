"""The rules for sums, products, extrema, integrals, limits and derivatives."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from flint import fmpq

from symbound.instances import arrays
from symbound.instances.arrays import scalar
from symbound.instances.evaluator import Evaluator, Rule
from symbound.instances.instance import Finite
from symbound.instances.operations import extreme, holds, members
from symbound.instances.scalars import ZERO, Unsupported, whole
from symbound.instances.setting import INDEX_LETTERS
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.relations import ascending, is_infinite
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import INFINITY, REALS, Constant, Term, binder_of, label_of, walk

_BEYOND_EVERY_COUNT = 8


def _function(ev: Evaluator, term: Term) -> Callable[[Any], Any]:
    binder = binder_of(term)
    return lambda value: ev.at(binder.body, binder.variable.name, value)


def _domain(ev: Evaluator, term: Term) -> list[Any] | None:
    """What the variable runs over, or None if that is no finite set."""
    domain, variable = term.args[0], binder_of(term).variable
    conditions = []
    while domain.op is ops.WHERE:
        conditions.append(binder_of(domain))
        domain = domain.args[0]
    if not variable.name or "," in variable.name:
        return None
    if domain.op is ops.UNSTATED:
        is_index = variable.name in INDEX_LETTERS and variable.name in ev.setting.indices
        ends = [
            part
            for each in conditions
            for part in walk(each.body)
            if part.op in ops.ORDERS and variable.name in _names(part)
        ]
        is_between = (
            len(
                {
                    (ascending(end).args[0].free and variable.name in _names(ascending(end).args[0])) or False
                    for end in ends
                }
            )
            == 2
        )
        if not (is_index or (term.op in (ops.SUM, ops.PRODUCT) and not variable.type.is_array and not ends)):
            return None
        ev.is_sketch |= not is_between
        found = [
            fmpq(k)
            for k in (range(_BEYOND_EVERY_COUNT) if is_between else range(1, ev.instance.set_size + 1))
        ]
    elif (domain.op is ops.RANGE and not any(map(is_infinite, domain.args))) or domain.op is ops.LISTED:
        found = members(ev, domain)
    elif is_symbol(domain) and isinstance(value := ev(domain), Finite):
        found = list(value)
    else:
        return None
    for condition in conditions:
        found = [each for each in found if _meets(ev, condition.body, condition.variable.name, each)]
    return found


def _names(term: Term) -> set[str]:
    return {arg.name for arg in (term, *term.args) if hasattr(arg, "name") and is_symbol(arg)}


def _meets(ev: Evaluator, condition: Term, name: str, value: Any) -> bool:
    with ev.binding({name: value}):
        return holds(ev, condition)


def _start_of_series(term: Term) -> Term | None:
    domain = term.args[0]
    if domain.op is ops.RANGE and domain.args[1] == INFINITY and not is_infinite(domain.args[0]):
        return domain.args[0]
    if domain.op is ops.WHERE and domain.args[0].op is ops.UNSTATED:
        condition = binder_of(domain)
        if (order := ascending(condition.body)).op is ops.AT_MOST and order.args[1] == condition.variable:
            return order.args[0] if isinstance(order.args[0], Constant) else None
    return None


def _sum(ev: Evaluator, term: Term) -> Any:
    if (start := _start_of_series(term)) is not None:
        return ev.calculus.series(lambda k: scalar(_function(ev, term)(k)), whole(ev(start)))
    if (domain := _domain(ev, term)) is None:
        return ev.any_value(term)
    return reduce(arrays.added, map(_function(ev, term), domain), ZERO)


def _product(ev: Evaluator, term: Term) -> Any:
    if (domain := _domain(ev, term)) is None:
        return ev.any_value(term)
    return arrays.product([scalar(value) for value in map(_function(ev, term), domain)])


def _extremum(ev: Evaluator, term: Term) -> Any:
    if (domain := _domain(ev, term)) is None:
        return ev.any_value(term)
    if not domain:
        raise Unsupported
    values = [scalar(value) for value in map(_function(ev, term), domain)]
    best = extreme(ev, values, is_largest=term.op in (ops.SUPREMUM, ops.ARGMAX))
    if term.op in (ops.SUPREMUM, ops.INFIMUM):
        return best
    for member, value in zip(domain, values, strict=True):
        if value is best or value == best or getattr(value, "overlaps", lambda _: False)(best):
            return member
    raise Unsupported


def _sequence(ev: Evaluator, term: Term) -> Any:
    if (domain := _domain(ev, term)) is None:
        raise Unsupported
    values = [*map(_function(ev, term), domain)][:: -1 if label_of(term) == ops.DESCENDING else 1]
    return Finite(values) if term.op is ops.IMAGE else tuple(values)


def _integral(ev: Evaluator, term: Term) -> Any:
    region = term.args[0]
    if not binder_of(term).variable.name or not (region == REALS or region.op in (ops.BETWEEN, ops.INTERVAL)):
        return ev.any_value(term)
    low, high = (-INFINITY, INFINITY) if region == REALS else region.args
    if low == INFINITY or high == -INFINITY:
        raise Unsupported
    return ev.calculus.integral(
        _function(ev, term), *(None if is_infinite(end) else scalar(ev(end)) for end in (low, high))
    )


def _limit(ev: Evaluator, term: Term) -> Any:
    domain, function = term.args[0], _function(ev, term)
    if (
        domain.op is not ops.TENDING
        or "^" in label_of(term)
        or "sup" in label_of(term)
        or "inf" in label_of(term)
    ):
        return ev.any_value(term)
    if is_infinite(end := domain.args[0]):
        return ev.calculus.limit(function if end == INFINITY else lambda x: function(-x))
    point = scalar(ev(end))
    return ev.calculus.limit(lambda x: function(point + arrays.inverse(x)))


def _derivative(ev: Evaluator, term: Term) -> Any:
    if (isinstance(term.args[0], Constant) and term.args[0].value is None) or term.args[0].op is ops.SPELLED:
        return ev.any_value(term)
    function, slope = _function(ev, term), ev.calculus.slope
    if term.op is ops.SECOND_DERIVATIVE:
        return slope(lambda x: slope(function, x), ev(term.args[0]))
    return slope(function, ev(term.args[0]))


RULES: Mapping[Operator | None, Rule] = {
    ops.SUM: _sum,
    ops.PRODUCT: _product,
    **dict.fromkeys((ops.SUPREMUM, ops.INFIMUM, ops.ARGMIN, ops.ARGMAX), _extremum),
    **dict.fromkeys((ops.SEQUENCE, ops.IMAGE), _sequence),
    ops.INTEGRAL: _integral,
    ops.LIMIT: _limit,
    **dict.fromkeys(ops.DERIVATIVES, _derivative),
}
