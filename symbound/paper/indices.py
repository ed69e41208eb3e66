"""The letters that operators bind, and the names that they are given in place of the author's."""

from dataclasses import replace
from itertools import count

from symbound.formula.nodes import Apply, Expr
from symbound.formula.tex.terms import (
    Kind,
    Term,
    descend,
    free_letters,
    hides_letters,
    map_terms,
    renamed,
)
from symbound.tex.atoms import bare_letter, letters_in

_SPARE_INDEX = 300  # Past every standard index, and those of opened operators.
_PRIME = ("^", "{", "'", "}")
_FIRST_INDEX = 0x4E00  # A block of letters that no author uses as an index.


def index_letter(count: int) -> str:
    return chr(_FIRST_INDEX + count)


def spare_index(*formulas: Expr) -> str:
    """A letter that is nowhere in the formulas."""
    used = {
        piece for node in descend(*formulas) if isinstance(node, Term) for piece in (*node.head, node.index)
    }
    return next(letter for letter in map(index_letter, count(_SPARE_INDEX)) if letter not in used)


def range_letters(term: Term) -> frozenset[str]:
    return (letters_in(term.head) - {term.index}).union(*map(free_letters, term.args[1:]))


def with_index(term: Term, letter: str) -> Term:
    changed = renamed(term, term.index, letter)
    assert isinstance(changed, Term)
    return changed


def without_prime(term: Term) -> Term:
    """A bound h' is called h, if nothing else in the term has that letter."""
    letter = bare_letter("".join(term.head[3:4]))
    if (
        not letter
        or term.binds != {letter}
        or term.head[4:8] != _PRIME
        or term.head[8] not in ("\\in", "\\sim", "}")
    ):
        return term
    heads = [node.head for node in descend(term) if isinstance(node, Term)]
    uses = [(head, at) for head in heads for at, piece in enumerate(head) if bare_letter(piece) == letter]
    primed = (term.head[3], *_PRIME)
    are_alike = all(head[at : at + 5] == primed and head[at + 5 : at + 9] != _PRIME for head, at in uses)
    if hides_letters(term) or len(uses) < 2 or not are_alike:
        return term

    def plain(inner: Term) -> Term:
        head = tuple(
            piece
            for at, piece in enumerate(inner.head)
            if term.head[3] not in inner.head[max(at - len(_PRIME), 0) : at]
        )
        return replace(inner, head=head, args=tuple(map_terms(arg, plain) for arg in inner.args), written="")

    changed = plain(term)
    is_index = term.kind is not Kind.EXPECTATION and changed.head.count(letter) == 1
    return replace(changed, index=letter) if is_index else changed


def as_nested_sums(term: Term) -> Term:
    """A sum over i, j with no range is a sum over i of a sum over j."""
    match term.head:
        case ("\\sum", "_", "{", first, ",", second, "}") if (
            term.binds == {first, second} and first != second
        ):
            return _sum_over(first, _sum_over(second, term.args[0]))
    return term


def _sum_over(index: str, body: Expr) -> Term:
    return Term(Kind.SUM, ("\\sum", "_", "{", index, "}"), (body,), frozenset({index}), index)


def is_finite(term: Term) -> bool:
    limits = descend(*term.args[1:])
    return len(term.args) == 3 and not any(isinstance(n, Term) and n.kind is Kind.INFINITY for n in limits)


def height(expr: Expr) -> int:
    below = max(map(height, expr.args), default=0) if isinstance(expr, Apply | Term) else 0
    return below + (isinstance(expr, Term) and bool(expr.index))
