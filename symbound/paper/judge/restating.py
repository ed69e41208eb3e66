"""A step with O, ≲ or ⪯, as a plain comparison that would be enough for it."""

from dataclasses import replace

from symbound.elaborate import spelling
from symbound.elaborate.grammar.readings import Reading
from symbound.reason.following.parts import factors, summands, total
from symbound.reason.forms import BY_FORMS, orders_matrices
from symbound.typed import operators as ops
from symbound.typed.relations import ascending
from symbound.typed.terms import Apply, Term, label_of, numeral, replaced, walk

_CONSTANT = numeral(100)
"""Any constant would do, and a proof seldom needs a larger one."""
_UP_TO_A_FACTOR = "the sign allows a constant factor"
_ONE_QUANTITY = "a term such as $O(x)$ that stands on both sides is one quantity"


def restated(reading: Reading) -> Reading | None:
    step = reading.term
    if orders_matrices(step):
        return replace(reading, guesses=(*reading.guesses, BY_FORMS))
    left, right = (_orders_in(side) for side in step.args)
    if len({*left}) < len(left) or not {*left} <= {*right} or any(_hides_an_order(p) for p in walk(step)):
        return None
    own = [order for order in dict.fromkeys(right) if order not in left]
    values = {order: Apply(ops.OTHER, *order.args, label=label_of(order)) for order in left}
    plain = _without_orders(step, own)
    if plain is None:
        return None
    guesses = [_ONE_QUANTITY] * bool(left) + [_UP_TO_A_FACTOR] * bool(own or step.op is ops.RELATED)
    return replace(reading, term=replaced(plain, {**values}), guesses=(*reading.guesses, *guesses))


def _orders_in(term: Term) -> list[Term]:
    return [part for part in walk(term) if part.op is ops.ORDER_OF]


def _hides_an_order(term: Term) -> bool:
    """Under a sum or a mean, one O stands for many quantities."""
    is_opaque = term.op is ops.ORDER_OF or bool(term.op and term.op.binds)
    return is_opaque and any(map(_orders_in, term.args))


def _without_orders(step: Term, orders: list[Term]) -> Term | None:
    """With a multiple of its argument for each of these terms of the right side."""
    left, right = step.args
    if step.op is ops.RELATED:
        sides = {"\\lesssim": (left, right), "\\gtrsim": (right, left)}.get(label_of(step))
        return sides[0] <= _CONSTANT * sides[1] if sides and not orders else None
    if not orders:
        return step
    kinds = {spelling.bare(label_of(order).removesuffix("(#)")) for order in orders}
    if kinds == {"O"} and step.op in (ops.AT_MOST, ops.LESS):
        return replaced(step, {order: _CONSTANT * order.args[0] for order in orders})
    if kinds == {"\\Omega"} and ascending(step) is not step:
        return replaced(step, {order: order.args[0] / _CONSTANT for order in orders})
    if (
        kinds != {"O"}
        or step.op is not ops.EQUAL
        or len(orders) > 1
        or _orders_in(right).count(orders[0]) > 1
    ):
        return None
    # In a = b + c·O(x), the difference a - b is at most a multiple of |c|·x.
    part, bound = (
        next(part for part, _ in summands(right) if orders[0] in walk(part)),
        _CONSTANT * orders[0].args[0],
    )
    is_a_factor = part == orders[0] or orders[0] in (
        *factors(part).arrays,
        *(f for f, p in factors(part).numbers if p > 0),
    )
    gap = total([(left, 1), *((other, -sign) for other, sign in summands(right) if other is not part)])
    return abs(gap) <= abs(replaced(part, {orders[0]: bound})) if is_a_factor else None
