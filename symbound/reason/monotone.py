"""Values of a function or a sequence that is said to be monotone, and sums beside integrals."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations, product

from symbound.reason.algebra import is_finite_range, is_fresh
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.typed import operators as ops
from symbound.typed.symbols import callee, head, is_symbol, shown
from symbound.typed.terms import INFINITY, Term, binder_of, value_of

_MOST_PAIRS = 12


def monotone_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    values = [(term, found) for term in terms if (found := _applied(term))]
    pairs = (pair for pair in permutations(values, 2) if pair[0][1][0] == pair[1][1][0])
    for (low, (function, start)), (high, (_, end)) in islice(pairs, _MOST_PAIRS):
        for need, fact in ((Need.INCREASING, low <= high), (Need.DECREASING, low >= high)):
            condition = Condition(need, low if low.op is ops.AT else function)
            if algebra.may_assume(condition) and algebra.decides(start <= end) and algebra.assumes(condition):
                yield fact


def _applied(value: Term) -> tuple[Term, Term] | None:
    """The function or the family, and its one argument."""
    function = callee(value)
    if function and is_symbol(function) and not is_fresh(function) and len(value.args) == 3:
        point = value.args[2]
    elif value.op is ops.AT and len(shown(value)) == 1 and not head(value).hidden:
        function, point = head(value), value.args[1]
    else:
        return None
    return (function, point) if value.type.is_number and point.type.is_number else None


def beside_integrals(
    terms: Sequence[Term], algebra: Normaliser, holds: Callable[[Term, Sequence[Term]], bool]
) -> Iterator[Term]:
    """Each term of a sum is compared with the integrand on a unit interval that ends or starts at its index."""
    sums = [term for term in terms if term.op is ops.SUM and term.args[0].op is ops.RANGE]
    integrals = [term for term in terms if term.op is ops.INTEGRAL and term.args[0].op is ops.BETWEEN]
    for total, integral in islice(product(sums, integrals), _MOST_PAIRS):
        if (
            total.type.is_number
            and integral.type.is_number
            and total.free == integral.free | total.args[0].free
        ):
            for lead in (1, 0):
                yield from _compared(total, integral, lead, algebra, holds)


def _compared(
    total: Term, integral: Term, lead: int, algebra: Normaliser, holds: Callable[[Term, Sequence[Term]], bool]
) -> Iterator[Term]:
    """The term at t belongs to the interval from t - lead to t - lead + 1."""
    (first, last), (low, high), summand = total.args[0].args, integral.args[0].args, binder_of(total)
    if not (low.type.is_number and algebra.is_whole(first)):
        return
    skipped = value_of(algebra.normal(low + lead - first))
    is_finite = is_finite_range(total.args[0]) and high.type.is_number
    is_aligned = not algebra.expand(high + lead - 1 - last) if is_finite else high == INFINITY
    is_short = high == INFINITY != last
    if skipped not in (0, 1) or not is_aligned:
        return
    if last != INFINITY and not (
        algebra.is_whole(last) and algebra.requires(algebra.normal(low + lead - 1) <= last)
    ):
        return
    index, point = algebra.variables.fresh(total), algebra.variables.fresh(integral)
    known = [low + lead <= index, index - lead < point, point < index - lead + 1]
    known += [index <= last] if last != INFINITY else []
    term, height = summand.at(index), binder_of(integral).at(point)
    rest = total - summand.at(first) if skipped else total
    if point.type.is_number and algebra.assumes(Condition(Need.LENGTH)):
        if holds(term <= height, known) and (not is_short or holds(height >= 0, [low < point])):
            yield algebra.outer(rest <= integral)
        elif not is_short and holds(term >= height, known):
            yield algebra.outer(rest >= integral)
