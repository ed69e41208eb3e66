"""Geometric sums and exponential series in closed form, however their terms are written."""

from math import factorial

from symbound.reason.algebra import is_finite_range
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, by_degree, product_of, to_term
from symbound.reason.values import NoValue, Value, Valuing
from symbound.typed import operators as ops
from symbound.typed.terms import INFINITY, ONE, ZERO, Apply, Term, Variable, as_term, value_of

_MOST_MISSING_TERMS = 3


def summed(total: Term, algebra: Normaliser) -> Value | None:
    domain = total.args[0]
    if total.op is not ops.SUM or domain.op is not ops.RANGE or not total.type.is_number:
        return None
    (low, high), (index, body) = domain.args, algebra.opened(total)
    expanded, valuing = algebra.expand(body), Valuing(algebra)
    if [*expanded.values()] != [1] or not algebra.is_whole(low):
        return None
    (monomial,), divisor = expanded, (Apply(ops.SCALAR["factorial"], index), -1)
    is_exponential = divisor in monomial.powers
    try:
        first, ratio = _progression(
            monomial.without([divisor]), index, ZERO if is_exponential else low, valuing
        )
    except NoValue:
        return None
    if is_exponential:
        if high != INFINITY or (missing := value_of(low)) not in range(_MOST_MISSING_TERMS + 1):
            return None
        head = [ratio**k / factorial(k) if k else ONE for k in range(int(missing or 0))]
        return valuing.value(first * (Apply(ops.EXP, ratio) - sum(head, ZERO)))
    if high == INFINITY:
        valuing.need(abs(ratio) < ONE)
        return valuing.value(first / (ONE - ratio))
    if not (is_finite_range(domain) and (count := algebra.count(domain))):
        return None
    valuing.need(Apply(ops.UNEQUAL, ratio, ONE))
    return valuing.value(first * (ONE - ratio ** algebra.normal(count)) / (ONE - ratio))


def _progression(monomial: Monomial, index: Variable, start: Term, valuing: Valuing) -> tuple[Term, Term]:
    """The term at the start, and the ratio of each term to the one before it."""
    algebra, firsts, ratios = valuing.algebra, list[Term](), list[Term]()
    for factor, power in sorted(monomial.powers, key=lambda pair: pair[0].key):
        if factor.op not in (ops.EXP, ops.POWER) or any(index in base.free for base in factor.args[:-1]):
            raise NoValue
        parts = by_degree(algebra.expand(as_term(power) * factor.args[-1]), index)
        if parts is None or parts.keys() - {0} != {1}:
            raise NoValue
        step = to_term(parts[1])
        opening = algebra.normal(step * start + to_term(parts.get(0, {})))
        is_any_base = power > 0 and all(map(_is_a_count, (step, opening)))
        if factor.op is ops.POWER and not is_any_base:
            valuing.need(factor.args[0] > ZERO)
        firsts += [Apply(factor.op, *factor.args[:-1], opening)] * (opening != ZERO)
        ratios.append(Apply(factor.op, *factor.args[:-1], step))
    return product_of(firsts), product_of(ratios)


def _is_a_count(term: Term) -> bool:
    return (value := value_of(term)) is not None and value >= 0 and value.denominator == 1
