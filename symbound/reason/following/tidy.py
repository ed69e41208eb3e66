"""One spelling for what papers write in several ways, so that a fact needs only one."""

from symbound.reason.following.times import given_the_past
from symbound.typed import operators as ops
from symbound.typed.relations import ascending
from symbound.typed.symbols import head, shown
from symbound.typed.terms import (
    INFINITY,
    Apply,
    Binder,
    Bound,
    Constant,
    Term,
    Variable,
    bind,
    binder_of,
    label_of,
    respelt,
    value_of,
    walk,
)
from symbound.typed.types import INTEGER

_OPERATOR_NORM = Constant("\\mathrm{op}")


def tidied(term: Term) -> Term:
    return _tidied(given_the_past(term))


def _tidied(term: Term) -> Term:
    if not term.args:
        return term
    term = respelt(term, [_tidied(arg) for arg in term.args])
    if term.op is ops.NORM and isinstance(term.args[-1], Constant) and term.args[-1].text == "op":
        return Apply(ops.NORM, term.args[0], _OPERATOR_NORM)
    if (
        term.op is ops.DRAW
        and term.args
        and term.args[0].op is ops.AT
        and head(term.args[0]).name == label_of(term)
    ):
        # The letter that is drawn is no parameter of the draw.
        return respelt(term, [Variable(label_of(term)), *term.args[1:]]) if not shown(term.args[0]) else term
    if term.op is ops.INNER and len(term.args) == 2 and (first := term.args[0]).op is ops.MULTIPLY:
        # As 2 u·v is read.
        scale, *rest = first.args
        if value_of(scale) is not None and len(rest) == 1:
            return scale * respelt(term, [rest[0], term.args[1]])
    if term.op is ops.MEAN and (binder := binder_of(term)).body.op is ops.INDICATOR:
        return Apply(ops.PROBABILITY, term.args[0], Binder(binder.variable, binder.body.args[0]))
    if term.op is ops.PROBABILITY and (event := binder_of(term).body).op is ops.EXISTS:
        inside = binder_of(event).body
        if inside.op not in (*ops.ORDERS, ops.EXISTS, ops.AND):
            # The union bound has a form of its own for a comparison.
            return respelt(
                term, [term.args[0], Binder(binder_of(term).variable, Apply(ops.UNION, *event.args))]
            )
    if term.op in (ops.SUM, ops.PRODUCT, ops.SUPREMUM, ops.INFIMUM, ops.EXISTS, ops.FOR_ALL):
        return _over_a_range(term) or term
    return term


def _over_a_range(term: Term) -> Term | None:
    """An index with 1 ≤ i ≤ n runs from 1 to n."""
    domain, binder = term.args[0], binder_of(term)
    if domain.op is not ops.WHERE or domain.args[0].op is not ops.UNSTATED or term.loose:
        return None
    condition = binder_of(domain).body
    parts = [ascending(part) for part in (condition.args if condition.op is ops.AND else [condition])]
    if len(parts) > 2 or parts[0].op is not ops.AT_MOST or parts[-1].op not in ops.ORDERS:
        return None
    low, first = parts[0].args
    second, high = parts[1].args if parts[1:] else (first, INFINITY)
    if parts[-1].op is ops.LESS:
        high = Apply(ops.SCALAR["ceil"], high) - 1
    index = Variable(f"\\#{binder.variable.name}", INTEGER)
    if not (isinstance(first, Bound) and first == second and low.type == INTEGER) or low.loose or high.loose:
        return None
    body = binder.at(index)
    if term.op not in (ops.SUM, ops.PRODUCT) and not any(
        part.op is ops.AT and index in shown(part) for part in walk(body)
    ):
        return None
    assert term.op
    closed = Binder(Variable(binder.variable.name, INTEGER), bind(index, body).body)
    return Apply(term.op, Apply(ops.RANGE, low, high), closed)
