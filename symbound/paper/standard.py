"""Standard facts about the opaque terms of a step: signs, Jensen's inequality and the geometry of norms."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Relation, number
from symbound.formula.tex.arrays import is_vector
from symbound.formula.tex.terms import Kind, Term, can_rename, outer_terms, symbol
from symbound.paper.indices import range_letters, spare_index, with_index
from symbound.paper.multilinear import INNER
from symbound.paper.normal import EXTREMA, LINEAR, Normaliser
from symbound.paper.polynomials import add, scaled
from symbound.tex.atoms import bare_letter, letters_in

EUCLIDEAN = "the norm is the Euclidean one"
_MOST_NORMS = 6
_LONGEST_CHAIN = 3
_INTEGRATORS = frozenset("BMNSWXYZfgh")


def is_monotone(term: Term) -> bool:
    """An integral is not if its limits may be in either order, or if it is against a process or a function."""
    if term.kind is Kind.INTEGRAL:
        if bare_letter(term.head[term.head.index("\\,") + 1]) in _INTEGRATORS:
            return False
        from_zero_to_one = term.head[1:9] == ("_", "{", "0", "}", "^", "{", "1", "}")
        to_infinity = any(term.head[at : at + 3] == ("^", "{", "\\infty") for at in range(len(term.head)))
        return "^" not in term.head or from_zero_to_one or to_infinity
    return term.kind in LINEAR + EXTREMA


def is_nonnegative(expr: Expr) -> bool:
    if isinstance(expr, Term):
        if expr.kind in (Kind.NORM, Kind.PROBABILITY, Kind.INDICATOR, Kind.CARDINALITY):
            return True
        if expr.kind is Kind.INNER_PRODUCT:
            return expr.head == INNER and expr.args[0] == expr.args[1]
        return (is_monotone(expr) or expr.kind is Kind.PRODUCT) and is_nonnegative(expr.args[0])
    if not isinstance(expr, Apply):
        return True
    if expr.op == "**":
        is_even = isinstance(power := expr.args[1], Number) and power.value % 2 == 0
        return is_even or is_nonnegative(expr.args[0])
    if expr.op in ("+", "*", "/", "min", "max"):
        return (any if expr.op == "max" else all)(map(is_nonnegative, expr.args))
    return expr.op in ("abs", "exp", "sqrt", "cosh", "kl", "e", "pi")


def _is_positive(expr: Expr) -> bool:
    if isinstance(expr, Term):
        return expr.kind is Kind.EXPECTATION and _is_positive(expr.args[0])
    return isinstance(expr, Apply) and expr.op == "exp"


def signs(term: Term) -> Iterator[Relation]:
    if is_nonnegative(term):
        yield term > ZERO if _is_positive(term) else term >= ZERO
    if term.kind in (Kind.PROBABILITY, Kind.INDICATOR):
        yield term <= ONE


def standard_facts(terms: Sequence[Term], normaliser: Normaliser) -> Iterator[Relation]:
    """Those that bring in no other opaque term, and the geometry of the norms."""
    for term in terms:
        yield from _jensen_chain(term, terms, normaliser, _LONGEST_CHAIN)
        yield from _counted(term, terms)
    norms = [term for term in terms if term.kind is Kind.NORM and _is_a_true_norm(term)][:_MOST_NORMS]
    triangles = list(_triangles(norms, normaliser))
    yield from triangles
    products = [term for term in terms if term.kind is Kind.INNER_PRODUCT and term.head == INNER]
    if products or (len(norms) > 1 and not triangles):
        yield from _euclidean(norms, products[:_MOST_NORMS], normaliser)


def _counted(term: Term, terms: Sequence[Term]) -> Iterator[Relation]:
    """A sum of ones over a set is its size."""
    match term.head:
        case ("\\sum", "_", "{", index, "\\in", *name, "}") if index == term.index and term.args == (ONE,):
            size = Term(Kind.CARDINALITY, ("|", *name, "|"))
            yield Relation(term, "==", size if size in terms else abs(symbol(*name)))


def _jensen_chain(term: Term, terms: Sequence[Term], normaliser: Normaliser, length: int) -> list[Relation]:
    """Uses of Jensen's inequality that lead from the term to others among `terms`."""
    found = []
    for fact in _jensen(term) if length else ():
        normal = fact.map(normaliser.outer)
        strangers = [other for other in outer_terms(normal) if other.args and other not in (term, *terms)]
        onward = [_jensen_chain(other, terms, normaliser, length - 1) for other in strangers]
        if all(onward):
            found += [normal, *chain.from_iterable(onward)]
    return found


def _jensen(term: Term) -> Iterator[Relation]:
    """A convex function, a norm or a supremum of a mean is at most the mean of it."""
    operators: list[Term] = []
    body: Expr = term
    while isinstance(body, Term) and body.kind in LINEAR and is_monotone(body):
        operators.append(body)
        body = body.args[0]
    if not (operators and isinstance(body, Apply | Term) and body.args):
        return
    if isinstance(body, Term) and body.index and can_rename(body, spare_index(term)):
        body = with_index(body, spare_index(term))
    inside = _under(operators, body.args[0])
    if isinstance(body, Apply):
        is_mean = all(operator.kind is Kind.EXPECTATION for operator in operators)
        outside = Apply(body.op, (inside, *body.args[1:]))
        if body.op == "abs" or (is_mean and (body.op == "exp" or _is_square(body))):
            yield outside <= term
        if is_mean and _is_square(body):
            yield _under(operators, abs(body.args[0])) ** 2 <= term
        elif is_mean and (body.op in ("log", "sqrt") or _is_root(body)):
            yield outside >= term
        elif is_mean and body.op == "kl":
            yield Apply("kl", tuple(_under(operators, arg) for arg in body.args)) <= term
        return
    bound = frozenset().union(*(operator.binds for operator in operators))
    mentioned = frozenset().union(*map(range_letters, operators))
    if bound & letters_in(body.head) or body.binds & mentioned:
        return
    if body.kind is Kind.SUPREMUM or (body.kind is Kind.NORM and _is_a_true_norm(body)):
        yield body.with_args(inside) <= term
    elif body.kind is Kind.INFIMUM:
        yield body.with_args(inside) >= term


def _under(operators: Sequence[Term], body: Expr) -> Expr:
    for operator in reversed(operators):
        body = operator.with_args(body, *operator.args[1:])
    return body


def _is_square(expr: Apply) -> bool:
    return expr.op == "**" and expr.args[1] == number(2)


def _is_root(expr: Apply) -> bool:
    return expr.op == "**" and isinstance(power := expr.args[1], Number) and 0 < power.value < 1


def _is_a_true_norm(term: Term) -> bool:
    """Below p = 1 there is no triangle inequality."""
    return term.head[3:-1] in ((), ("1",), ("2",), ("\\infty",), ("F",), ("\\mathrm{op}",), ("\\mathcal{H}",))


def _triangles(norms: Sequence[Term], normaliser: Normaliser) -> Iterator[Relation]:
    for a, b, c in combinations(norms, 3):
        x, y, z = (normaliser.expand(norm.args[0]) for norm in (a, b, c))
        closes = any(not add(x, scaled(y, s), scaled(z, t)) for s in (1, -1) for t in (1, -1))
        if closes and a.head == b.head == c.head:
            yield from (a <= b + c, b <= a + c, c <= a + b)


def _euclidean(norms: Sequence[Term], products: Sequence[Term], normaliser: Normaliser) -> Iterator[Relation]:
    def inner(first: Expr, second: Expr) -> Expr:
        return normaliser.outer(Term(Kind.INNER_PRODUCT, INNER, (first, second)))

    euclidean = []
    for norm in norms:
        is_plain = len(norm.head) == 1
        if is_vector(norm.args[0]) and (
            norm.head[3:-1] == ("2",) or (is_plain and normaliser.assumes(EUCLIDEAN))
        ):
            yield Relation(norm**2, "==", inner(norm.args[0], norm.args[0]))
            euclidean.append(norm)
    for one, other in combinations(euclidean, 2):
        both = inner(one.args[0], other.args[0])
        if both not in products and all(t in products for t in outer_terms(both) if t.args):
            yield abs(both) <= one * other
    for product in products:
        first, second = product.args
        if first != second:
            yield product**2 <= inner(first, first) * inner(second, second)
