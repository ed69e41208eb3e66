"""The divergence of named laws and of products, and what it says of the total variation distance."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symbound.elaborate import spelling
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser, complemented
from symbound.reason.values import Value, Valuing
from symbound.typed import operators as ops
from symbound.typed.families import Family, family_of, shows_a_square
from symbound.typed.latex import to_latex
from symbound.typed.symbols import callee, head, is_spelt_alike, is_symbol, separators
from symbound.typed.terms import ONE, TWO, ZERO, Apply, Term, equal
from symbound.typed.types import Kind

_TOTAL_VARIATION = re.compile(r"(?:[dD]_\{?)?(?:\\mathrm\{)?(?:TV|tv)\}*")
_POWER = re.compile(r"(.+)\^(?:([nmNT])|\{\\otimes ?([nmNT])\})")
_MOST_TERMS = 6


def of_named_laws(divergence: Term, algebra: Normaliser) -> Value | None:
    if divergence.op is not ops.DIVERGENCE:
        return None
    (family, own), (same, other) = map(family_of, divergence.args)
    valuing = Valuing(algebra)
    if family is not same or not all(each.type.is_number for each in (*own, *other)):
        return None
    match family, own, other:
        case Family.BERNOULLI, [p], [q]:
            valuing.need(p >= ZERO, p <= ONE, q > ZERO, q < ONE)
            return valuing.value(Apply(ops.BINARY_KL, p, q), Condition(Need.BERNOULLI))
        case Family.NORMAL, [a, u], [b, v] if shows_a_square(u) and shows_a_square(v):
            valuing.need(u > ZERO, v > ZERO)
            spread = ZERO if u == v else u / v - ONE - Apply(ops.LOG, u / v)
            return valuing.value(((a - b) ** 2 / v + spread) / 2, Condition(Need.NORMAL))
    return None


def divergence_facts(terms: Sequence[Term], letters: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    divergences = [term for term in terms if term.op is ops.DIVERGENCE][:_MOST_TERMS]
    for whole, part in product(divergences, repeat=2):
        yield from _of_products(whole, part, letters, algebra)
    chances = [term for term in terms if _measured(term)][:_MOST_TERMS]
    yield from _of_complements(chances, algebra)
    distances = [(term, found) for term in terms if (found := _as_a_distance(term))][:_MOST_TERMS]
    for divergence in divergences:
        gaps = list(_gaps(divergence.args, chances, algebra))
        for _, (laws, distance) in distances:
            if _are_the_same(laws, divergence.args) and algebra.assumes(Condition(Need.VARIATION)):
                gaps.append(distance)
        for gap in gaps:
            yield TWO * gap**2 <= divergence
            yield abs(gap) <= ONE - Apply(ops.EXP, -divergence) / 2
    for term, (laws, distance) in distances:
        gaps = list(_gaps(laws, chances, algebra))
        if (gaps or term.op is ops.CALL) and algebra.assumes(Condition(Need.VARIATION)):
            yield from (distance >= ZERO, distance <= ONE, *(abs(gap) <= distance for gap in gaps))


def _of_products(whole: Term, part: Term, letters: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """KL(Pⁿ ‖ Qⁿ) = n·KL(P ‖ Q)."""
    powers = [_POWER.fullmatch(to_latex(law)) for law in whole.args]
    if not all(map(is_symbol, part.args)) or [each and each[1] for each in powers] != [
        *map(to_latex, part.args)
    ]:
        return
    counts = {each[2] or each[3] for each in powers if each}
    for count in (letter for letter in letters if {to_latex(letter)} == counts):
        if algebra.assumes(Condition(Need.PRODUCT_LAW, count)):
            yield equal(whole, count * part)


def _as_a_distance(term: Term) -> tuple[Sequence[Term], Term] | None:
    """The two laws, and their total variation distance in terms of it."""
    if function := callee(term):
        is_named = _TOTAL_VARIATION.fullmatch(to_latex(function)) and term.type.is_number
        return (term.args[2:], term) if is_named and len(term.args) == 4 else None
    if term.op is not ops.NORM or len(term.args) != 2 or term.args[0].op is not ops.ADD:
        return None
    laws = [part.args[0] if part.op is ops.NEGATE else part for part in term.args[0].args]
    if sum(part.op is ops.NEGATE for part in term.args[0].args) != 1:
        return None
    if _TOTAL_VARIATION.fullmatch(to_latex(term.args[1])):
        return laws, term
    return (laws, term / 2) if term.args[1] == ONE else None


def _are_the_same(first: Sequence[Term], second: Sequence[Term]) -> bool:
    return sorted(map(to_latex, first)) == sorted(map(to_latex, second))


def _measured(term: Term) -> tuple[Term, Term] | None:
    """The P and the A of P(A), where the capital may be a set."""
    if term.op is not ops.CALL or len(term.args) != 3 or separators(term) or not term.type.is_number:
        return None
    law, event = term.args[1:]
    name = complemented(event) or event
    is_a_set = is_symbol(name) and (name.type.kind is Kind.SET or spelling.is_capital(head(name).name))
    return (law, event) if is_a_set and is_symbol(law) else None


def _of_complements(chances: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    for one, other in product(chances, repeat=2):
        event = complemented(other.args[2])
        if event and one.args[1] == other.args[1] and is_spelt_alike(one.args[2], event):
            needs = Condition(Need.LAW, one.args[1]), Condition(Need.COMPLEMENT, other.args[2])
            yield from [equal(one + other, ONE)] * algebra.assumes(*needs)


def _gaps(laws: Sequence[Term], chances: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """Each P(A) - Q(A) that the terms can express."""
    for one, other in combinations(chances, 2):
        if not _are_the_same(laws, (one.args[1], other.args[1])):
            continue
        first, second = (complemented(each.args[2]) or each.args[2] for each in (one, other))
        marked = [each.args[2] for each in (one, other) if complemented(each.args[2])]
        needs = [Condition(Need.EVENT, first), *(Condition(Need.COMPLEMENT, each) for each in marked)]
        if is_spelt_alike(first, second) and algebra.assumes(*needs):
            yield one + other - ONE if len(marked) == 1 else one - other
