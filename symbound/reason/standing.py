"""What every argument takes for granted of the terms inside operators: that they are defined, and finite."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from symbound.reason.algebra import Algebra, Variables, has_members, is_finite_domain
from symbound.reason.conditions import Condition, Need
from symbound.reason.insides import domain_facts
from symbound.reason.polynomials import UNIT, to_term
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers, whole
from symbound.typed.scalar import atoms, is_arithmetic
from symbound.typed.symbols import is_symbol, opened
from symbound.typed.terms import INTEGERS, ONE, REALS, ZERO, Apply, Term, binder_of, value_of, walk
from symbound.typed.types import Kind

_TOTAL = (ops.ADD, ops.SUBTRACT, ops.NEGATE, ops.MULTIPLY, ops.ABS, ops.EXP, ops.MIN, ops.MAX)


def is_partial(term: Term) -> bool:
    """Whether the operation at its top may have no value."""
    if not (term.op and term.op.plain) or term.op in (*_TOTAL, *ops.COMPARISONS):
        return False
    last = value_of(term.args[-1])
    if term.op is ops.DIVIDE:
        return not last
    return not (term.op is ops.POWER and last is not None and last >= 0 and last.denominator == 1)


def domain_of(term: Term) -> Iterator[Term]:
    """What it takes for the arithmetic to be defined, outside its opaque terms. A power gets a positive base."""
    if not (is_arithmetic(term) or term.op in ops.COMPARISONS):
        return
    for arg in term.args:
        yield from domain_of(arg)
    if not is_partial(term):
        return
    first, last = term.args[0], term.args[-1]
    is_whole_power = term.op is ops.POWER and (power := value_of(last)) is not None and power.denominator == 1
    needed: list[Term] = []
    if term.op is ops.DIVIDE or is_whole_power:
        needed = [Apply(ops.UNEQUAL, first if is_whole_power else last, ZERO)]
    elif term.op in (ops.LOG, ops.SCALAR["log2"], ops.POWER):
        needed = [first > ZERO]
    elif term.op is ops.SQRT:
        needed = [first >= ZERO]
    elif term.op is ops.BINARY_KL:
        needed = [first >= ZERO, first <= ONE, last > ZERO, last < ONE]
    yield from filter(atoms, needed)


def has_open_power(term: Term) -> bool:
    """Whether `domain_of` asks for more than definedness, since a negative base has whole powers."""
    return any(
        part.op is ops.POWER and is_partial(part) and part.args[0].free and value_of(part.args[1]) is None
        for part in walk(term)
    )


def finite_by(statements: Sequence[Term], algebra: Algebra) -> set[Term]:
    """The terms that these call real, or bound on both sides by finite ones. E[X] ≥ 1 allows E[X] = ∞."""
    found = {
        each.args[0] for each in statements if each.op is ops.MEMBER and each.args[1] in (REALS, INTEGERS)
    }
    pairs = [ascending(each).args for each in statements if each.op in ops.ORDERS and compares_numbers(each)]
    pairs += [pair for each in statements if each.op is ops.EQUAL for pair in (each.args, each.args[::-1])]

    def bounded(side: int) -> set[Term]:
        terms = (pair[side] for pair in pairs if not may_be_infinite(pair[1 - side], found))
        return {term for each in terms for term in (each, *(each.args if each.op is ops.ABS else ()))}

    while True:
        above, below = bounded(0), bounded(1) - {p[1].args[0] for p in pairs if p[1].op is ops.ABS}
        below |= {each.args[0] for each in above if each.op is ops.ABS}
        more = {each for each in above - found if each.op and each.op.may_diverge}
        if not (more := {each for each in more if each in below or _is_not_negative(each, algebra)}):
            return {each for each in found if _has_finite_parts(each, algebra)}
        found |= more


def _is_not_negative(term: Term, algebra: Algebra) -> bool:
    """A supremum over no points is -∞."""
    domains = (part.args[0] for part in walk(term) if part.op is ops.SUPREMUM)
    return algebra.extent(term).low >= 0 and all(map(has_members, domains))


def _has_finite_parts(term: Term, algebra: Algebra) -> bool:
    """Whether the parts that the laws split it into are finite if it is. Those of Σ (aᵢ - aᵢ₊₁) need not be."""
    if term.op not in ops.LINEAR:
        return all(_has_finite_parts(arg, algebra) for arg in term.args)
    if term.loose:
        return _is_surely_finite(term) and _has_finite_parts(term.args[1], algebra)
    body = algebra.opened(term)[1]
    parts = [to_term({monomial: size}) for monomial, size in algebra.expand(body).items() if monomial != UNIT]
    is_split_later = any(p.op is ops.LOG and not is_symbol(p.args[0]) for p in walk(body))
    is_single = len(parts) < 2 and not any(part.op in ops.LINEAR for part in walk(body))
    is_signed = body.type.is_number and all(algebra.extent(part).low >= 0 for part in parts)
    return not is_split_later and (is_single or is_signed)


def may_be_infinite(term: Term, finite: Collection[Term]) -> bool:
    return Condition(Need.FINITE) in finiteness(
        Apply(ops.TUPLE, *(term.args if term.op in ops.COMPARISONS else [term])), finite
    )


def finiteness(goal: Term, finite: Collection[Term]) -> Iterator[Condition]:
    """What it takes for the sides to have values, given some terms that are known to be finite."""
    sides = [side for side in goal.args for side in (atoms(side) if side.type.is_number else (side,))]
    for part in walk(*(opened(side) for side in sides if side not in finite)):
        if part.op is ops.VALUE:
            yield Condition(Need.NUMBER, part.args[0])
        elif (part.op and part.op.may_diverge and not _is_surely_finite(part)) or (
            part.op is ops.NORM and not part.args[0].type.is_array
        ):
            yield Condition(Need.FINITE)
        elif part.op is ops.GIVEN:
            yield Condition(Need.DEFINED)
        elif part.op is ops.NORM and part.args[1:] and part.args[1].free:
            yield Condition(Need.NORM, part.args[1])
        elif part.op is ops.RANGE and part.args[0].type.kind is Kind.REAL:
            yield Condition(Need.HOLDS, whole(part.args[0]))
    if not all(map(_fits, walk(goal))):
        yield Condition(Need.FITS)


def _fits(term: Term) -> bool:
    """Whether the sizes that are known of its arguments are spelt alike."""
    arrays = [arg.type for arg in term.args if arg.type.is_array]
    if term.op is ops.MULTIPLY:
        inner = (
            pair
            for pair in pairwise(arrays)
            if pair[0].kind is not Kind.VECTOR and pair[1].kind is not Kind.ROW
        )
        return all(left.sizes[-1] == right.sizes[0] for left, right in inner if left.sizes and right.sizes)
    if term.op in (ops.TRACE, ops.DETERMINANT, ops.INVERSE, ops.POWER):
        return all(len({*each.sizes}) < 2 for each in arrays)
    is_paired = term.op in (ops.ADD, ops.SUBTRACT, ops.EQUAL, ops.INNER)
    return not is_paired or len({each.sizes for each in arrays[:2] if each.sizes}) < 2


def _is_surely_finite(term: Term) -> bool:
    if term.op in (ops.SUM, ops.PRODUCT):
        return is_finite_domain(term.args[0])
    return term.op is ops.MEAN and binder_of(term).body.op is ops.INDICATOR


def inner_arithmetic(
    term: Term, variables: Variables, given: tuple[Term, ...] = ()
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each operation that may have no value, with what the domains around it say."""
    if term.op and term.op.binds:
        yield from inner_arithmetic(term.args[0], variables, given)
        variable = variables.fresh(term)
        yield from inner_arithmetic(
            binder_of(term).at(variable), variables, (*given, *domain_facts(term, variable))
        )
        return
    if is_partial(term):
        yield term, given
    for arg in term.args:
        yield from inner_arithmetic(arg, variables, given)
