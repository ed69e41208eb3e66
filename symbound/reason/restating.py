"""Forms of an opaque term in which a step may be tried a second time."""

from collections.abc import Callable, Sequence
from functools import partial

from symbound.reason.algebra import is_finite_range, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.divergences import of_named_laws
from symbound.reason.identities import as_an_exponential
from symbound.reason.integrals import integrated
from symbound.reason.normal import Normaliser
from symbound.reason.orders import Growth, NotExplicit, Order, Trend
from symbound.reason.polynomials import by_degree
from symbound.reason.series import summed
from symbound.reason.values import Value, Valuing
from symbound.typed import operators as ops
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms
from symbound.typed.terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Apply,
    Term,
    TooLarge,
    binder_of,
    rebuilt,
    replaced,
    walk,
)
from symbound.typed.types import Kind


def restatements(terms: Sequence[Term], algebra: Normaliser) -> dict[Term, Value]:
    """`terms` are the atoms of a claim, in normal form."""
    found = {}
    for term in (term for term in terms if can_be_restated(term) and _may_help(term, terms)):
        if value := algebra.recalled(("restated", term), partial(_restated, term, algebra)):
            found[term] = value
    return found


def _may_help(term: Term, terms: Sequence[Term]) -> bool:
    """A second attempt costs as much as the first."""
    others = [other for other in terms if other.args and other is not term]
    if term.op is ops.PRODUCT:
        return any(other.op is not ops.PRODUCT for other in others)
    if term.op in (ops.MEAN, ops.SUM) and _is_a_squared_length(square := binder_of(term).body):
        is_compound = square.args[0].args[0].op in (ops.ADD, ops.MULTIPLY, *ops.LINEAR)
        return is_compound or any(other.has_binder and ops.TRANSPOSE.name in other.key for other in others)
    return True


def can_be_restated(term: Term) -> bool:
    return term.has_binder or ops.DIVERGENCE.name in term.key


def _restated(term: Term, algebra: Normaliser) -> Value | None:
    rules = (
        integrated,
        summed,
        _given_an_event,
        _quantified_event,
        _with_inner_products,
        _product,
        of_named_laws,
        _counted,
        _vanishing,
    )
    return next(filter(None, (rule(term, algebra) for rule in rules)), None)


def _counted(total: Term, algebra: Normaliser) -> Value | None:
    """The number of pairs a < b or a ≤ b in a range."""
    if total.op is not ops.SUM or not is_finite_range(total.args[0]):
        return None
    (first, last), (index, inner) = total.args[0].args, algebra.opened(total)
    if inner.op is not ops.SUM or not is_finite_range(inner.args[0]) or binder_of(inner).body != ONE:
        return None
    low, high = inner.args[0].args
    count = algebra.normal(high - low + 1)
    if not (algebra.is_whole(low) and algebra.is_whole(high) and algebra.count(total.args[0])):
        return None
    valuing, degrees = Valuing(algebra), by_degree(algebra.expand(count), index)
    if degrees is None or max(degrees, default=0) > 1:
        return None
    valuing.need(*(algebra.normal(replaced(count, {index: end})) >= ZERO for end in (first, last)))
    return valuing.value(over(total, index, count))


def _vanishing(limit: Term, algebra: Normaliser) -> Value | None:
    """An explicit term whose order is below that of a constant tends to 0. Any other letter may grow along."""
    if limit.op is not ops.LIMIT or limit.args[0] != Apply(ops.TENDING, INFINITY) or not limit.type.is_number:
        return None
    variable, body = algebra.opened(limit)
    if [*atoms(body)] != [variable]:
        return None
    try:
        is_negligible = Growth({variable.name: Trend.GROWS}).of(body).is_negligible_beside(Order())
    except (NotExplicit, TooLarge):
        return None
    return Value(ZERO) if is_negligible and algebra.assumes(Condition(Need.DEFINED)) else None


def _product(term: Term, algebra: Normaliser) -> Value | None:
    other = as_an_exponential(term, algebra)
    return Value(other) if other else None


def _given_an_event(mean: Term, algebra: Normaliser) -> Value | None:
    """E[X | B] is E[X·1[B]]/Pr[B]. An equation after the bar may have probability 0, and give a density."""
    if mean.op is not ops.MEAN or mean.args[0].op is not ops.GIVEN:
        return None
    draw, (variable, body) = mean.args[0].args[0], algebra.opened(mean)
    given = binder_of(mean.args[0]).at(variable).args
    if not all(each.op in ops.ORDERS for each in given):
        return None
    happens = Apply(ops.INDICATOR, Apply(ops.AND, *given) if given[1:] else given[0])
    chance = algebra.normal(over(mean, variable, happens, draw))
    is_possible = algebra.assumes(Condition(Need.POSSIBLE))
    return (
        Value(over(mean, variable, body * happens, draw) / chance, (chance > ZERO,)) if is_possible else None
    )


def _quantified_event(term: Term, algebra: Normaliser) -> Value | None:
    """Some g(h) is above 0 just if the supremum is, and all are at least 0 just if the infimum is."""
    if term.op is not ops.SUPREMUM:
        return None
    variable, body = algebra.opened(term)
    is_for_all = body.op is ops.NEGATE
    indicator = body.args[0] if is_for_all else body
    event = indicator.args[0] if indicator.op is ops.INDICATOR else indicator
    if event.op is not (ops.AT_MOST if is_for_all else ops.LESS) or not compares_numbers(event):
        return None
    extremum = Apply(ops.INFIMUM, *term.args) if is_for_all else term
    whole = Apply(
        ops.INDICATOR, rebuilt(event, [ZERO, over(extremum, variable, event.args[1] - event.args[0])])
    )
    return Value(-whole if is_for_all else whole) if algebra.assumes(Condition(Need.FINITE)) else None


def _is_a_squared_length(term: Term) -> bool:
    norm = term.args[0] if term.op is ops.POWER and term.args[1] == TWO else term
    return norm is not term and norm.op is ops.NORM and norm.args[0].type.kind is Kind.VECTOR


def with_inner_products(term: Term, is_euclidean: Callable[[], bool]) -> Term:
    """With ⟨v, v⟩ for ‖v‖₂², and for ‖v‖² if a norm without a subscript `is_euclidean`."""
    if ops.NORM.name not in term.key:
        return term
    term = rebuilt(term, [with_inner_products(arg, is_euclidean) for arg in term.args])
    if not _is_a_squared_length(term):
        return term
    vector, *subscript = term.args[0].args
    return (
        Apply(ops.INNER, vector, vector) if subscript == [TWO] or (not subscript and is_euclidean()) else term
    )


def _with_inner_products(term: Term, algebra: Normaliser) -> Value | None:
    """What is fixed can then leave a mean or a sum of squared lengths."""
    if term.op not in (ops.MEAN, ops.SUM) or not _is_a_squared_length(binder_of(term).body):
        return None
    if any(part.op is ops.SPELLED for part in walk(term)):
        return None
    other = with_inner_products(term, lambda: algebra.assumes(Condition(Need.EUCLIDEAN)))
    return Value(other) if other != term else None
