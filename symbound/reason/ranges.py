"""Sums and integrals over different ranges: an index shifted or reversed, terms set apart, and ranges joined."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, permutations

from symbound.reason.algebra import Algebra, is_finite_range, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Polynomial, product_of, to_term
from symbound.reason.standing import is_partial
from symbound.typed import operators as ops
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Bound,
    Term,
    Variable,
    as_term,
    binder_of,
    equal,
    replaced,
    value_of,
    walk,
)

_MOST_PAIRS = 12
_MOST_SHIFT = 2
_MOST_TERMS = 3


def range_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    sums = [term for term in terms if term.op is ops.SUM and _has_limits(term)]
    pairs = (
        pair
        for pair in combinations(sums, 2)
        if pair[0].free ^ pair[1].free <= pair[0].args[0].free | pair[1].args[0].free
    )
    for first, second in islice(pairs, _MOST_PAIRS):
        if (other := _reversed(first, second, algebra) or _shifted(first, second, algebra)) is not None:
            yield equal(second, algebra.outer(other))
        elif (other := _shifted(second, first, algebra)) is not None:
            yield equal(first, algebra.outer(other))
    for total, other in _in_step(sums, algebra):
        yield from [algebra.outer(equal(total, other))] if _is_ordered(total.args[0], algebra) else []
    products = [term for term in terms if term.op is ops.PRODUCT and is_finite_range(term.args[0])]
    for first, second in islice(permutations(products, 2), _MOST_PAIRS):
        if first.free ^ second.free <= first.args[0].free | second.args[0].free and (
            other := _shifted(first, second, algebra)
        ):
            yield equal(second, algebra.outer(other))
    yield from _over_a_subset(terms, algebra)
    integrals = [term for term in terms if term.op is ops.INTEGRAL and term.args[0].op is ops.BETWEEN]
    for group in (sums, integrals):
        alike = (pair for pair in permutations(group, 2) if pair[0].args[1] == pair[1].args[1])
        for first, second in islice(alike, _MOST_PAIRS):
            if (joined := _joined(first, second, algebra)) in group:
                yield equal(joined, first + second)
    yield from _with_the_usual_range(terms, algebra)
    yield from below_the_largest(terms, algebra)


def _has_limits(term: Term) -> bool:
    limits = term.args[0].args
    return (
        term.args[0].op is ops.RANGE
        and limits[0].type.is_number
        and (limits[1].type.is_number or limits[1] == INFINITY)
    )


def _is_ordered(limits: Term, algebra: Algebra) -> bool:
    """Whether the limits are whole, and the upper is at most one below the lower."""
    return algebra.is_whole(limits.args[0]) if limits.args[1] == INFINITY else bool(algebra.count(limits))


def _reversed(first: Term, second: Term, algebra: Normaliser) -> Term | None:
    """The first sum, if it is the second taken from its end."""
    (low, high), (start, end) = first.args[0].args, second.args[0].args
    if INFINITY in (high, end) or algebra.expand(high - low - end + start):
        return None
    variable, body = algebra.opened(second)
    is_same = algebra.normal(binder_of(first).at(high + start - variable)) == body
    return first if is_same and all(map(algebra.is_whole, (low, high, start))) else None


def _shifted(first: Term, second: Term, algebra: Normaliser) -> Term | None:
    """The second sum over the range of the first, with the few terms at each end by which the ranges differ."""
    (low, high), (start, end) = first.args[0].args, second.args[0].args
    if (high == INFINITY) != (end == INFINITY):
        return None
    variable, body = algebra.opened(second)
    aligned = algebra.normal(low - start)
    shifts = [*map(as_term, sorted(range(-_MOST_SHIFT, _MOST_SHIFT + 1), key=abs)), aligned]
    shift = next(
        (each for each in shifts if algebra.normal(binder_of(first).at(variable + each)) == body), None
    )
    is_same = shift is not None
    if shift is None:
        if first.args[0] == second.args[0]:
            return None
        # The bodies may still be equal, which is for the prover to show.
        shift = aligned if high == INFINITY or not algebra.expand(end + aligned - high) else ZERO
    gaps = [
        value_of(algebra.normal(own + shift - other)) if own != INFINITY else Fraction(0)
        for own, other in ((start, low), (end, high))
    ]
    if not algebra.is_whole(shift) or any(
        g is None or g.denominator != 1 or abs(g) > _MOST_TERMS for g in gaps
    ):
        return None
    if any(gaps) and not all(_is_ordered(each.args[0], algebra) for each in (first, second)):
        return None

    def at(index: Term) -> Term:
        return binder_of(second).at(index - shift)

    later, longer = (int(gap or 0) for gap in gaps)
    if (later > 0 or longer < 0) and (first.op is ops.PRODUCT or not is_same):
        # Outside its own range the second body may have no value, and a factor may be 0.
        return None
    if high == INFINITY and not (algebra.converges(first) or algebra.converges(second)):
        return None
    total = over(first, variable, at(variable))
    if first.op is ops.PRODUCT:
        ends = [
            *(low + offset for offset in range(later, 0)),
            *(high + offset + 1 for offset in range(longer)),
        ]
        return product_of([total, *map(at, ends)])
    for offset in range(min(later, 0), max(later, 0)):
        total = total - at(low + offset) if later > 0 else total + at(low + offset)
    for offset in range(min(longer, 0) + 1, max(longer, 0) + 1):
        total = total + at(high + offset) if longer > 0 else total - at(high + offset)
    return total


def telescoped(polynomial: Polynomial, algebra: Algebra) -> Polynomial:
    """As it would be if the limits of its sums were whole and in order. That is for a search to go by."""
    sums = dict.fromkeys(f for monomial in polynomial for f, _ in monomial.powers if f.op is ops.SUM)
    values = dict(_in_step(sorted(sums, key=repr), algebra)) if len(sums) > 1 else {}
    values |= {total: count for total in sums if (count := number_of_terms(total))}
    return algebra.expand(replaced(to_term(polynomial), values)) if values else polynomial


def number_of_terms(term: Term) -> Term | None:
    """The value of a sum of ones."""
    if term.op is not ops.SUM or not is_finite_range(term.args[0]) or binder_of(term).body != ONE:
        return None
    first, last = term.args[0].args
    return last - first + 1


def _in_step(sums: Sequence[Term], algebra: Algebra) -> Iterator[tuple[Term, Term]]:
    """A sum in a_{t+1} as one in a_t, where another over the same range has those. So any weights telescope."""
    for total in (each for each in sums if is_finite_range(each.args[0])):
        ahead = _families(total, 1) - _families(total, 0)
        if ahead and any(ahead & _families(each, 0) for each in sums if each.args[0] == total.args[0]):
            (low, high), at, variable = total.args[0].args, binder_of(total).at, algebra.opened(total)[0]
            if _is_a_polynomial(algebra.normal(at(variable)), variable):
                yield total, over(total, variable, at(variable - 1)) - at(low - 1) + at(high)


def _families(total: Term, lead: int) -> set[Term]:
    """Those that the terms of a sum have with its index, moved ahead by so much."""
    index = Bound(0, binder_of(total).variable.type)
    forms = (index + lead, as_term(lead) + index) if lead else (index,)
    members = (part for part in walk(binder_of(total).body) if part.op is ops.AT)
    return {member.args[0] for member in members if member.args[1] in forms}


def _is_a_polynomial(body: Term, variable: Variable) -> bool:
    """In the index and in terms with no domain of their own, so that it has a value before the range starts."""
    return not (body.has_binder or any(variable in part.free and is_partial(part) for part in walk(body)))


def _joined(first: Term, second: Term, algebra: Normaliser) -> Term | None:
    """The operator over both ranges, if the second starts where the first ends."""
    (low, high), (start, end) = first.args[0].args, second.args[0].args
    is_a_sum = first.op is ops.SUM
    if not (high.type.is_number and start.type.is_number) or algebra.expand(high + int(is_a_sum) - start):
        return None
    if is_a_sum and not all(_is_ordered(each.args[0], algebra) for each in (first, second)):
        return None
    assert first.op and first.args[0].op
    return Apply(first.op, Apply(first.args[0].op, low, end), first.args[1])


def _over_a_subset(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """A sum over A, as one over a wider set with the indicator of A, where the step has such a sum."""
    sums = [term for term in terms if term.op is ops.SUM]
    for part, whole in islice(permutations(sums, 2), _MOST_PAIRS):
        subset, domain = part.args[0], whole.args[0]
        if subset != domain and any(p.op is ops.MEMBER and p.args[1] == subset for p in walk(whole.args[1])):
            is_open = domain.op is ops.UNSTATED
            if algebra.assumes(
                Condition(Need.WIDEST)
                if is_open
                else Condition(Need.HOLDS, Apply(ops.SUBSET, subset, domain))
            ):
                index = algebra.variables.fresh(whole)
                summand = Apply(ops.INDICATOR, Apply(ops.MEMBER, index, subset)) * binder_of(part).at(index)
                yield equal(part, algebra.outer(over(whole, index, summand)))


def _with_the_usual_range(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """Σ_i beside sums that all run from 1 to n runs from 1 to n."""
    operators = [term for term in terms if term.op in (ops.SUM, ops.PRODUCT)]
    bare = [term for term in operators if term.args[0].op is ops.UNSTATED and not term.args[0].args]
    stated = {term.args[0]: term for term in operators if term not in bare}
    for domain, like in stated.items() if bare and len(stated) == 1 else ():
        if (domain.op is ops.RANGE or is_symbol(domain)) and algebra.assumes(
            Condition(Need.USUAL_RANGE, domain)
        ):
            variable = algebra.variables.fresh(like)
            for term in bare:
                yield equal(term, algebra.outer(over(term, variable, binder_of(term).at(variable), domain)))


def _as_an_exponent(
    summand: Polynomial, top: Polynomial, variable: Variable, algebra: Normaliser
) -> Term | None:
    """The c of a summand exp(c·top), if it is not negative."""
    if (term := to_term(summand)).op is not ops.EXP:
        return None
    scale = algebra.normal(term.args[0] / to_term(top))
    is_exact = variable not in scale.free and algebra.normal(scale * to_term(top)) == term.args[0]
    return scale if is_exact and algebra.extent(scale).low >= 0 else None


def below_the_largest(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """Σ w_i·a_i ≤ max a_i·Σ w_i for weights that are not negative, and the like for a_i²."""
    for largest in (term for term in terms if term.op is ops.SUPREMUM and binder_of(term).body.args):
        for total in (term for term in terms if term.op is ops.SUM and term.args[0] == largest.args[0]):
            variable = algebra.variables.fresh(total)
            top, summand = (algebra.expand(binder_of(each).at(variable)) for each in (largest, total))
            if len(top) != 1 or len(summand) != 1:
                continue
            if (rising := _as_an_exponent(summand, top, variable, algebra)) and (
                count := algebra.count(total.args[0])
            ):
                yield total <= algebra.outer(count * Apply(ops.EXP, rising * largest))
            ((own, size),), ((whole, scale),) = top.items(), summand.items()
            inside = to_term(top).args[0] if to_term(top).op is ops.ABS else None
            if inside and (inside, 1) in whole.powers:
                weight = to_term({whole.without([(inside, 1)]): scale})
                if variable in weight.free and algebra.extent(weight).low >= 0:
                    yield abs(total) <= algebra.outer(largest * over(total, variable, weight))
            for power in (1, 2) if algebra.extent(to_term(top)).low >= 0 else (1,):
                raised = {(base, each * power) for base, each in own.powers}
                weight = to_term({whole.without(raised): scale})
                is_finite = (
                    is_finite_range(total.args[0]) or is_symbol(total.args[0]) or variable in weight.free
                )
                if raised <= whole.powers and is_finite and algebra.extent(weight).low >= 0:
                    bound = (largest / as_term(size)) ** power * over(total, variable, weight)
                    is_above = size**power > 0
                    yield total <= algebra.outer(bound) if is_above else total >= algebra.outer(bound)
