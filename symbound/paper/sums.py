"""Finite sums that differ by a shift of the index or by single terms, as those that telescope do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from symbound.formula.nodes import ZERO, Expr, Relation, number
from symbound.formula.tex.terms import (
    Kind,
    Term,
    can_rename,
    descend,
    differs,
    free_letters,
    map_terms,
    symbol,
)
from symbound.paper.indices import index_letter, is_finite, spare_index
from symbound.paper.normal import Normaliser
from symbound.paper.polynomials import as_formula
from symbound.tex.atoms import Spelling

_MOST_SUMS = 8
_MOST_END_TERMS = 2
_OPENS_A_SLOT, _CLOSES_A_SLOT = ("{", "(", ",", ":"), ("}", ")", ",", ":")


class _NotAnIndex(Exception):
    pass


@dataclass(frozen=True)
class _Place:
    """A letter plus a whole number. The letter may be absent."""

    letter: str
    offset: int

    def __add__(self, more: int) -> "_Place":
        return _Place(self.letter, self.offset + more)

    @property
    def value(self) -> Expr:
        return symbol(self.letter) + number(self.offset) if self.letter else number(self.offset)

    @property
    def spelling(self) -> Spelling:
        if not self.letter:
            return tuple(str(self.offset))
        return (self.letter, *f"{self.offset:+}") if self.offset else (self.letter,)


def _place(limit: Expr, normaliser: Normaliser) -> _Place:
    summands = dict(normaliser.expand(limit))
    offset = summands.pop(frozenset(), 0)
    letters = [node.head[0] for node in descend(limit) if isinstance(node, Term) and len(node.head) == 1]
    letter = letters[0] if letters else ""
    if offset != int(offset) or summands != (normaliser.expand(symbol(letter)) if letter else {}):
        raise _NotAnIndex
    return _Place(letter, int(offset))


def _head_at(head: Spelling, index: str, place: _Place) -> Spelling:
    """In a script the index must stand as i, i + 1 or i - 1, since 2i or ij cannot be respelt."""
    pieces: list[str] = []
    at = 0
    while at < len(head):
        if head[at] != index:
            pieces.append(head[at])
            at += 1
            continue
        is_shifted = head[at + 1 : at + 2] in (("+",), ("-",)) and "".join(head[at + 2 : at + 3]).isdigit()
        end = at + (3 if is_shifted else 1)
        if not (at and head[at - 1] in _OPENS_A_SLOT and "".join(head[end : end + 1]) in _CLOSES_A_SLOT):
            raise _NotAnIndex
        pieces += (place + int("".join(head[at + 1 : end]) or 0)).spelling
        at = end
    return tuple(pieces)


def _summand_at(total: Term, place: _Place) -> Expr:
    def substituted(term: Term) -> Expr:
        if term == symbol(total.index):
            return place.value
        if place.letter in term.binds:
            raise _NotAnIndex
        args = tuple(map_terms(arg, substituted) for arg in term.args)
        return replace(term, head=_head_at(term.head, total.index, place), args=args, written="")

    return map_terms(total.args[0], substituted)


def _between(total: Term, start: _Place, stop: _Place) -> Expr:
    """The summands after `start` up to `stop`, negated if `stop` comes first."""
    count = stop.offset - start.offset
    if start.letter != stop.letter or abs(count) > _MOST_END_TERMS:
        raise _NotAnIndex
    if count < 0:
        return -_between(total, stop, start)
    return sum((_summand_at(total, start + step) for step in range(1, count + 1)), ZERO)


def _difference(first: Term, second: Term, normaliser: Normaliser) -> Expr:
    index = _Place(spare_index(first, second), 0)
    wanted = normaliser.expand(_summand_at(second, index))
    for shift in (0, 1, -1):
        if normaliser.expand(_summand_at(first, index + shift)) == wanted:
            low, high = (_place(limit, normaliser) for limit in first.args[1:])
            start, stop = (_place(limit, normaliser) + shift for limit in second.args[1:])
            return _between(first, stop, high) - _between(first, start + -1, low + -1)
    raise _NotAnIndex


def shifted_sums(
    terms: Sequence[Term], normaliser: Normaliser, holds: Callable[[Relation], bool]
) -> Iterator[Relation]:
    """`holds` says whether the premises give a relation."""
    sums = [t for t in terms if t.kind is Kind.SUM and is_finite(t) and can_rename(t, spare_index(t))]
    for first, second in combinations(sums[:_MOST_SUMS], 2):
        try:
            difference = _difference(first, second, normaliser)
        except _NotAnIndex:
            continue
        # A sum whose limits are further apart the wrong way is empty, and has no end terms.
        if all(normaliser.is_counted(t) or holds(t.args[1] <= t.args[2] + 1) for t in (first, second)):
            yield Relation(first - second, "==", normaliser.outer(difference))


def gapped_sums(terms: Sequence[Term], normaliser: Normaliser) -> Iterator[Relation]:
    """A sum over j ≠ i is the whole sum less its term at i."""
    for total in terms:
        if not (total.kind is Kind.SUM and is_finite(total) and can_rename(total, spare_index(total))):
            continue
        body = normaliser.expand(total.args[0])
        for factor in frozenset.intersection(*body) if body else ():
            skipped = _skipped(factor[0], total.index, normaliser) if factor[1] == 1 else ""
            if not skipped:
                continue
            rest = as_formula({monomial - {factor}: coefficient for monomial, coefficient in body.items()})
            whole = total.with_args(rest, *total.args[1:])
            with suppress(_NotAnIndex):
                value = whole - _summand_at(whole, _Place(skipped, 0))
                if normaliser.assumes(
                    f"${skipped}$ is a whole number between the limits of the sums that skip it"
                ):
                    yield Relation(total, "==", normaliser.outer(value))


def _skipped(factor: Expr, index: str, normaliser: Normaliser) -> str:
    """The i, if the factor is the indicator that the index is not i, and the author named i."""
    for letter in free_letters(factor) - {index}:
        if letter < index_letter(0) and normaliser.normal(differs(index, letter)) == factor:
            return letter
    return ""
