"""The geometry of norms: the triangle inequality, dual pairs, and the norms that come from an inner product."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, permutations

from symbound.reason.algebra import Algebra
from symbound.reason.arrays import is_a_true_norm, is_identity, is_run
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, Polynomial, Word, add, product_of, scaled, to_term
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.scalar import atoms
from symbound.typed.terms import ONE, TWO, Apply, Constant, Term, equal
from symbound.typed.types import Kind

_MOST_NORMS = 8
_MOST_SIDES, _MOST_WAYS = 5, 3
_STARS = ("*", "\\star", "\\ast")
_FROBENIUS = ("F", "\\mathrm{F}")
_EIGENVALUE = re.compile(r"\\lambda_\{?(?:\\mathrm\{|\\)?(max|min)\}*")
_INDUCED = ("", "2", "op", "\\mathrm{op}")
_ORDERS = ("1", "2", "\\infty")


def norm_facts(
    terms: Sequence[Term], letters: Sequence[Term], algebra: Normaliser, *, is_equation: bool
) -> Iterator[Term]:
    norms = [term for term in terms if is_a_true_norm(algebra, term)][:_MOST_NORMS]
    triangles = list(_triangles(norms, algebra))
    yield from (each for each in triangles if each.op is ops.EQUAL or not is_equation)
    products = [term for term in terms if is_run(term)][:_MOST_NORMS]
    if products or (len(norms) > 1 and (is_equation or not triangles)):
        yield from _euclidean(norms, products, algebra)
    yield from _of_matrices(terms, algebra)
    yield from _weighted(terms, algebra)
    yield from _of_identities(terms, letters, algebra)
    if not is_equation:
        yield from _by_eigenvalues(terms, algebra)
        yield from _dual_pairs(norms, products, algebra)
        yield from _by_dimension(norms, letters, algebra)
        yield from _by_factors(norms, algebra)


def subscript_of(norm: Term) -> str:
    """It is empty for none, and `?` for one that is no constant."""
    return "" if len(norm.args) == 1 else norm.args[1].text if isinstance(norm.args[1], Constant) else "?"


def is_frobenius(norm: Term) -> bool:
    return norm.op is ops.NORM and norm.args[0].type.kind is Kind.MATRIX and subscript_of(norm) in _FROBENIUS


def _triangles(norms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """‖ax + by + …‖ ≤ |a|‖x‖ + |b|‖y‖ + …, wherever one vector is such a combination of the others."""
    for norm in norms:
        others = [
            (other, algebra.expand(other.args[0]))
            for other in norms
            if other is not norm and other.args[1:] == norm.args[1:]
        ]
        for parts in islice(
            _combinations(algebra.expand(norm.args[0]), others, algebra, _MOST_SIDES), _MOST_WAYS
        ):
            sizes = [abs(to_term(scale)) * other for scale, other in parts]
            total = algebra.outer(sum(sizes[1:], sizes[0]))
            yield norm <= total if sizes[1:] else equal(norm, total)


def _combinations(
    wanted: Polynomial, others: Sequence[tuple[Term, Polynomial]], algebra: Normaliser, most: int
) -> Iterator[list[tuple[Polynomial, Term]]]:
    """Multiples of some of the others that add up to what is wanted."""
    words = {monomial.word for _, vector in others for monomial in vector}
    if not (wanted and most and words.issuperset(monomial.word for monomial in wanted)):
        yield from [] if wanted else [[]]
        return
    algebra.budget.check()
    word = min(wanted, key=lambda monomial: monomial.key).word
    for at, (norm, vector) in enumerate(others):
        own = [monomial for monomial in vector if monomial.word == word]
        if len(own) == 1 and not own[0].powers:
            scale = {Monomial(m.powers): c / vector[own[0]] for m, c in wanted.items() if m.word == word}
            rest = add(wanted, scaled(algebra.times(scale, vector), -1))
            for found in _combinations(rest, [*others[:at], *others[at + 1 :]], algebra, most - 1):
                yield [(scale, norm), *found]


def _of_matrices(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """The Frobenius norm and the inner product of matrices, as traces."""

    def traced(first: Term, second: Term) -> Term:
        return algebra.normal(Apply(ops.TRACE, Apply(ops.TRANSPOSE, first) * second))

    norms = list(filter(is_frobenius, terms))
    inner = [
        term
        for term in terms
        if term.op is ops.INNER and [arg.type.kind for arg in term.args] == [Kind.MATRIX] * 2
    ]
    for term in inner if inner and algebra.assumes(Condition(Need.FROBENIUS)) else ():
        yield equal(term, traced(*term.args))
    if inner or any(
        term not in norms[:1] and (term.op in (ops.TRACE, ops.NORM) or is_run(term)) for term in terms
    ):
        yield from (equal(norm**2, traced(norm.args[0], norm.args[0])) for norm in norms)
        for one, other in combinations(norms[:3], 2):
            yield abs(traced(one.args[0], other.args[0])) <= one * other


def _by_factors(norms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """‖AB + Cx‖ ≤ ‖A‖‖B‖ + ‖C‖‖x‖ for operator norms and Euclidean lengths, where the step has those of the factors."""
    induced = [norm for norm in norms if subscript_of(norm) in _INDUCED]
    for norm in induced if any(norm.args[0].type.kind is Kind.MATRIX for norm in induced) else ():
        others = {other.args[0]: other for other in induced if other is not norm}
        others |= {algebra.normal(Apply(ops.TRANSPOSE, array)): other for array, other in others.items()}
        parts = algebra.expand(norm.args[0])
        factored = [_in_pieces(monomial.word, others) for monomial in parts]
        if not all(factored) or all(len(pieces) == 1 for pieces in factored):
            continue
        used = [norm, *(piece for pieces in factored for piece in pieces)]
        needs = [
            Need.INDUCED,
            *(Need.EUCLIDEAN for each in used if each.args[0].type.kind is not Kind.MATRIX),
        ]
        if algebra.assumes(*map(Condition, dict.fromkeys(needs))):
            sizes = [
                abs(to_term({Monomial(monomial.powers): size})) * product_of(pieces)
                for (monomial, size), pieces in zip(parts.items(), factored, strict=True)
            ]
            yield norm <= algebra.outer(sum(sizes[1:], sizes[0]))


def _in_pieces(word: Word, norms: Mapping[Term, Term]) -> list[Term]:
    """The norms of consecutive parts of a product that together make all of it, the longest first."""
    for cut in range(len(word), 0, -1):
        if first := norms.get(product_of(word[:cut])):
            rest = _in_pieces(word[cut:], norms)
            if rest or cut == len(word):
                return [first, *rest]
    return []


def _of_identities(terms: Sequence[Term], letters: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """The trace of an identity matrix is its size."""
    for term in (term for term in terms if term.op is ops.TRACE and is_identity(algebra, term.args[0])):
        matrix = term.args[0]
        sizes = {*matrix.type.sizes} or {to_latex(index) for index in matrix.args[1:] if matrix.op is ops.AT}
        for size in (letter for letter in letters if {to_latex(letter)} == sizes):
            if algebra.assumes(Condition(Need.ORDER, size)):
                yield equal(term, size)


def _weighted(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """‖x‖_V² = xᵀVx, and the norm of V⁻¹ is its dual."""
    norms = list(filter(_is_weighted, terms))
    norms = [norm for norm in norms[:_MOST_NORMS] if algebra.assumes(Condition(Need.WEIGHTED, norm.args[1]))]
    yield from (equal(norm**2, _form(norm.args[0], norm.args[1], algebra)) for norm in norms)
    for one, other in permutations(norms, 2):
        if other.args[1] == Apply(ops.INVERSE, one.args[1]):
            yield abs(algebra.normal(Apply(ops.INNER, one.args[0], other.args[0]))) <= one * other


def _is_weighted(term: Term) -> bool:
    return term.op is ops.NORM and [arg.type.kind for arg in term.args] == [Kind.VECTOR, Kind.MATRIX]


def as_a_form(term: Term) -> Term | None:
    """The square of a weighted norm."""
    return _written_form(*term.args) if _is_weighted(term) else None


def _written_form(vector: Term, matrix: Term) -> Term:
    return Apply(ops.MULTIPLY, Apply(ops.TRANSPOSE, vector), matrix, vector)


def _form(vector: Term, matrix: Term, algebra: Algebra) -> Term:
    return algebra.normal(_written_form(vector, matrix))


def _by_eigenvalues(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """xᵀAx lies between the least and the largest eigenvalue of A times xᵀx."""
    for value in (term for term in terms if term.op is ops.CALL and len(term.args) == 3):
        named = _EIGENVALUE.fullmatch(to_latex(value.args[1]))
        if not (named and value.args[2].type.kind is Kind.MATRIX and value.type.is_number):
            continue
        ends = (term.args[-1 if is_run(term) else 0] for term in terms if is_run(term) or term.op is ops.NORM)
        for vector in dict.fromkeys(each for each in ends if each.type.kind is Kind.VECTOR):
            form = _form(vector, value.args[2], algebra)
            if any(atom in terms for atom in atoms(form)) and algebra.assumes(
                Condition(Need.EIGENVALUE, value)
            ):
                scaled_length = value * algebra.normal(Apply(ops.INNER, vector, vector))
                yield form <= scaled_length if named[1] == "max" else form >= scaled_length


def _dual_pairs(norms: Sequence[Term], products: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    vectors = [norm for norm in norms if norm.args[0].type.kind is Kind.VECTOR] if products else []
    for one, other in permutations(vectors, 2):
        marks = subscript_of(one), subscript_of(other)
        is_starred = marks[0] in _STARS and not marks[1]
        if marks == ("1", "\\infty") or (is_starred and algebra.assumes(Condition(Need.DUAL))):
            both = algebra.normal(Apply(ops.INNER, one.args[0], other.args[0]))
            if all(atom in products for atom in atoms(both) if is_run(atom)):
                yield abs(both) <= one * other


def _by_dimension(norms: Sequence[Term], letters: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """In d dimensions, ‖x‖₁ ≤ √d‖x‖₂ ≤ d‖x‖∞."""
    ordered = [n for n in norms if subscript_of(n) in _ORDERS and n.args[0].type.kind is Kind.VECTOR]
    for one, other in permutations(ordered, 2):
        steps = _ORDERS.index(subscript_of(other)) - _ORDERS.index(subscript_of(one))
        if steps > 0 and one.args[0] == other.args[0] and algebra.assumes(Condition(Need.UNWEIGHTED)):
            yield other <= one
            sizes = one.args[0].type.sizes or ("d",)
            for size in (letter for letter in letters if (to_latex(letter),) == sizes):
                if algebra.assumes(Condition(Need.DIMENSION, size)):
                    yield one**2 <= size**steps * other**2
                    yield size >= ONE


def _euclidean(norms: Sequence[Term], products: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    def inner(first: Term, second: Term) -> Term:
        return algebra.normal(Apply(ops.INNER, first, second))

    euclidean = [
        norm
        for norm in norms
        if norm.args[0].type.kind is Kind.VECTOR
        and (norm.args[1:] == (TWO,) or (len(norm.args) == 1 and algebra.assumes(Condition(Need.EUCLIDEAN))))
    ]
    for norm in euclidean:
        yield equal(norm**2, inner(norm.args[0], norm.args[0]))
    for one, other in combinations(euclidean, 2):
        both = inner(one.args[0], other.args[0])
        if both not in products and all(atom in products for atom in atoms(both) if is_run(atom)):
            yield abs(both) <= one * other
    for product in products:
        first, second = Apply(ops.TRANSPOSE, product.args[0]), product_of(product.args[1:])
        if algebra.normal(first) != second:
            yield product**2 <= inner(first, first) * inner(second, second)
