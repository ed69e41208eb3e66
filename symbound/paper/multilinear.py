"""One form for products of vectors and matrices, inner products, transposes and traces."""

from symbound.formula.nodes import Expr
from symbound.formula.tex.arrays import is_quadratic_form, is_vector
from symbound.formula.tex.terms import Kind, Term, descend
from symbound.paper.polynomials import sort_key

INNER = ("\\langle",)
_TRACES = frozenset(f"\\mathrm{{{name}}}" for name in ("tr", "Tr", "trace"))
_IDENTITIES = ("I", "\\mathbf{I}", "\\mathrm{I}")


def is_word(expr: Expr) -> bool:
    """A product of arrays."""
    return isinstance(expr, Term) and expr.kind is Kind.ORDERED_PRODUCT and not expr.head


def is_trace(term: Term) -> bool:
    return term.kind is Kind.CALL and term.head[0] in _TRACES and term.head[1:] == ("(", ")")


def is_identity(expr: Expr) -> bool:
    return (
        isinstance(expr, Term)
        and expr.kind is Kind.SYMBOL
        and len(expr.head) == 1
        and expr.head[0] in _IDENTITIES
    )


def regrouped(term: Term, elements: tuple[Expr, ...]) -> Expr:
    """The term with these in place of its arguments."""
    if term.kind is Kind.INNER_PRODUCT:
        first, second = map(_factors, elements)
        if term.head == INNER and len(first + second) > 2 and _is_column(first) and _is_column(second):
            return _word((*_factors(_transposed(elements[0])), *second))
        return term.with_args(*sorted(elements, key=sort_key))
    if is_trace(term):
        (inner,) = elements
        word = _factors(inner)
        turns = [word[at:] + word[:at] for at in range(len(word))]
        if forms := [_word(turn) for turn in turns if is_quadratic_form(turn)]:
            return min(forms, key=sort_key)
        return Term(Kind.CALL, ("\\mathrm{tr}", "(", ")"), (min(map(_joined, turns), key=sort_key),))
    if term.kind is Kind.TRANSPOSE:
        return _transposed(elements[0])
    return _word(_factors(*elements))


def split_inner_product(elements: tuple[Expr, ...]) -> tuple[Expr, Expr] | None:
    """A row before a column is a number, which leaves the product: x xᵀ v is ⟨x, v⟩ x."""
    word = _factors(*elements)
    for at in range(len(word) - 1 if len(word) > 2 else 0):
        is_plain = all(
            node.kind is not Kind.CALL for node in descend(*word[at : at + 2]) if isinstance(node, Term)
        )
        if is_plain and is_quadratic_form(word[at : at + 2]):
            return _word(word[at : at + 2]), _joined(word[:at] + word[at + 2 :])
    return None


def _factors(*parts: Expr) -> tuple[Expr, ...]:
    return tuple(
        f for part in parts for f in (part.args if isinstance(part, Term) and is_word(part) else (part,))
    )


def _joined(factors: tuple[Expr, ...]) -> Expr:
    return Term(Kind.ORDERED_PRODUCT, (), factors) if len(factors) > 1 else factors[0]


def _is_column(factors: tuple[Expr, ...]) -> bool:
    """Matrices applied to one vector."""
    return is_vector(factors[-1]) and not any(map(is_vector, factors[:-1]))


def _transposed(expr: Expr) -> Expr:
    if isinstance(expr, Term) and expr.kind is Kind.TRANSPOSE:
        return expr.args[0]
    if is_word(expr):
        return _joined(tuple(map(_transposed, reversed(_factors(expr)))))
    return Term(Kind.TRANSPOSE, ("\\top",), (expr,))


def _word(factors: tuple[Expr, ...]) -> Expr:
    word = _joined(factors)
    if not is_quadratic_form(factors):
        return word
    if len(factors) == 2:
        vectors = (_transposed(factors[0]), factors[1])
        return Term(Kind.INNER_PRODUCT, INNER, tuple(sorted(vectors, key=sort_key)))
    # A number is its own transpose.
    return min(word, _transposed(word), key=sort_key) if _is_column(factors[1:]) else word
