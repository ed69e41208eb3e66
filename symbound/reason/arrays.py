"""The normal form of products of vectors and matrices, transposes, traces, inner products and norms."""

from collections.abc import Iterator
from fractions import Fraction

from symbound.reason.algebra import Algebra, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.inverses import is_a_root, shortened
from symbound.reason.polynomials import (
    Monomial,
    Polynomial,
    Word,
    add,
    atom,
    common_powers,
    leading_coefficient,
    only,
    product_of,
    scaled,
    to_term,
)
from symbound.typed import operators as ops
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import ZERO, Apply, Constant, Term, value_of
from symbound.typed.types import Kind

_NAMED_NORMS = ("\\infty", "F", "\\mathrm{F}", "\\mathrm{op}", "op")
_COMPOUND = (ops.MULTIPLY, ops.ADD, ops.NEGATE, ops.DIVIDE)


def is_identity(algebra: Algebra, factor: Term) -> bool:
    if factor.op is ops.POWER:
        return factor.type.kind is Kind.MATRIX and factor.args[1] == ZERO
    return (
        factor.type.kind is Kind.MATRIX
        and is_symbol(factor)
        and algebra.assumes(Condition(Need.IDENTITY, factor))
    )


def is_run(term: Term) -> bool:
    """Whether it is a number made of arrays, as xᵀAy is."""
    return term.op is ops.MULTIPLY and term.type.is_number and all(arg.type.is_array for arg in term.args)


def joined(algebra: Algebra, word: Word) -> Polynomial:
    """The product of these factors, each of which is in normal form."""
    for place, factor in enumerate(word if len(word) > 1 else ()):
        if factor.op is ops.SUM:
            variable, body = algebra.opened(factor)
            return algebra.expand(
                over(factor, variable, product_of((*word[:place], body, *word[place + 1 :])))
            )
    if (shorter := shortened(algebra, word)) is not None:
        return shorter
    kept: list[Term] = []
    numbers = []
    for factor in word:
        if kept and _is_orthogonal(algebra, kept[-1], factor):
            factor = kept.pop().args[0] ** 0
        elif kept and _is_square_and_orthogonal(algebra, kept[-1], factor):
            factor = kept.pop() ** 0
        if kept and is_identity(algebra, factor):
            continue
        if kept and is_identity(algebra, kept[-1]):
            kept.pop()
        kept.append(factor)
        rows = [place for place, each in enumerate(kept) if each.type.kind is Kind.ROW]
        if rows and factor.type.kind is Kind.VECTOR:
            numbers.append(atom(_least_run(algebra, tuple(kept[rows[-1] :]))))
            del kept[rows[-1] :]
    # What has dropped out may have stood between an inverse and its matrix.
    rest = joined(algebra, tuple(kept)) if 1 < len(kept) < len(word) else only(Monomial(word=tuple(kept)))
    return algebra.times(rest, *numbers) if numbers else rest


def _is_orthogonal(algebra: Algebra, left: Term, right: Term) -> bool:
    is_its_transpose = right.type.kind is Kind.MATRIX and left.op is ops.TRANSPOSE and left.args[0] == right
    return is_its_transpose and is_symbol(right) and algebra.assumes(Condition(Need.ORTHOGONAL, right))


def _is_square_and_orthogonal(algebra: Algebra, left: Term, right: Term) -> bool:
    is_its_transpose = left.type.kind is Kind.MATRIX and right.op is ops.TRANSPOSE and right.args[0] == left
    may_be_square = is_symbol(left) and len({*left.type.sizes}) < 2
    return is_its_transpose and may_be_square and algebra.assumes(Condition(Need.SQUARE, left))


def _flipped(algebra: Algebra, word: Word) -> Word | None:
    """The transpose of a product, if that of each factor is one factor."""
    flipped = [to_term(_transposed_factor(algebra, factor)) for factor in reversed(word)]
    return tuple(flipped) if all(each.op not in _COMPOUND for each in flipped) else None


def _least(words: list[Word]) -> Term:
    return min(map(product_of, words), key=lambda term: term.key)


def _least_run(algebra: Algebra, word: Word) -> Term:
    """A number is its own transpose."""
    return _least([word, _flipped(algebra, word) or word])


def _transposed_factor(algebra: Algebra, factor: Term) -> Polynomial:
    if factor.op is ops.TRANSPOSE:
        return atom(factor.args[0])
    if factor.op is ops.INVERSE or (factor.op is ops.POWER and factor.args[1] == ZERO):
        return atom(Apply(factor.op, algebra.normal(Apply(ops.TRANSPOSE, factor.args[0])), *factor.args[1:]))
    if factor.op in ops.LINEAR:
        variable, body = algebra.opened(factor)
        return algebra.expand(over(factor, variable, Apply(ops.TRANSPOSE, body)))
    if is_a_root(algebra, factor):
        return atom(factor)
    is_square = factor.type.kind is Kind.MATRIX and is_symbol(factor)
    if is_square and (is_identity(algebra, factor) or algebra.assumes(Condition(Need.SYMMETRIC, factor))):
        return atom(factor)
    return atom(Apply(ops.TRANSPOSE, factor))


def _by_words(polynomial: Polynomial) -> Iterator[tuple[Polynomial, Word]]:
    for monomial, coefficient in polynomial.items():
        yield {Monomial(monomial.powers): coefficient}, monomial.word


def transposed(algebra: Algebra, polynomial: Polynomial) -> Polynomial:
    return add(
        *(
            algebra.times(scale, *(_transposed_factor(algebra, factor) for factor in reversed(word)))
            for scale, word in _by_words(polynomial)
        )
    )


def trace(algebra: Algebra, polynomial: Polynomial) -> Polynomial | None:
    """One letter I may stand for the identity of each size, and then its trace has no one value."""
    words = (monomial.word for monomial in polynomial if len(monomial.word) == 1)
    has_identity = any(
        is_symbol(one) and ("I" in head(one).name or is_identity(algebra, one)) for (one,) in words
    )
    if has_identity and not algebra.assumes(Condition(Need.ONE_SIZE)):
        return None
    return add(*(algebra.times(scale, _trace(algebra, word)) for scale, word in _by_words(polynomial)))


def _trace(algebra: Algebra, word: Word) -> Polynomial:
    for place, factor in enumerate(word):
        if factor.op in (ops.SUM, ops.MEAN):
            variable, body = algebra.opened(factor)
            if all(algebra.leaves(factor, variable, other) for other in (*word[:place], *word[place + 1 :])):
                inside = Apply(ops.TRACE, product_of((*word[:place], body, *word[place + 1 :])))
                return algebra.expand(over(factor, variable, inside))
    rows = [place for place, factor in enumerate(word) if factor.type.kind is Kind.ROW]
    if not word or rows:
        turn = rows[-1] if rows else 0
        return joined(algebra, (*word[turn:], *word[:turn]))
    for turn in range(1, len(word)):
        turned = (*word[turn:], *word[:turn])
        if (shorter := joined(algebra, turned)) != only(Monomial(word=turned)):
            return add(*(algebra.times(scale, _trace(algebra, each)) for scale, each in _by_words(shorter)))
    words = [word, _flipped(algebra, word) or word]
    return atom(
        Apply(
            ops.TRACE, _least([(*each[turn:], *each[:turn]) for each in words for turn in range(len(word))])
        )
    )


def inner_product(algebra: Algebra, term: Term) -> Polynomial | None:
    first, second, *subscript = term.args
    if not subscript and first.type.kind is second.type.kind is Kind.VECTOR:
        return algebra.times(transposed(algebra, algebra.expand(first)), algebra.expand(second))
    if subscript and (subscript[0].loose or not algebra.assumes(Condition(Need.BILINEAR, subscript[0]))):
        return None
    products = []
    for scale, left in _by_words(algebra.expand(first)):
        for other_scale, right in _by_words(algebra.expand(second)):
            sides = sorted(map(product_of, (left, right)), key=lambda side: side.key)
            products.append(algebra.times(scale, other_scale, atom(Apply(ops.INNER, *sides, *subscript))))
    return add(*products)


def is_a_true_norm(algebra: Algebra, norm: Term) -> bool:
    """Below p = 1 there is no triangle inequality."""
    if norm.op is not ops.NORM or not norm.args[0].type.is_array:
        return False
    if len(norm.args) == 1:
        return True
    subscript = norm.args[1]
    if (order := value_of(subscript)) is not None:
        return order >= 1
    if isinstance(subscript, Constant) and subscript.text in _NAMED_NORMS:
        return True
    return algebra.assumes(Condition(Need.NORM, subscript))


def norm(algebra: Algebra, term: Term) -> Polynomial | None:
    """‖c·x‖ is |c|·‖x‖."""
    if not is_a_true_norm(algebra, term):
        return None
    if not (body := algebra.expand(term.args[0])):
        return {}
    common = common_powers(body)
    body = {monomial.without(common): coefficient for monomial, coefficient in body.items()}
    size = leading_coefficient(body)
    sizes = frozenset((base if algebra.extent(base).low >= 0 else abs(base), power) for base, power in common)
    rest = Apply(ops.NORM, to_term(scaled(body, 1 / size)), *term.args[1:])
    return algebra.times({Monomial(sizes): Fraction(abs(size))}, atom(rest))
