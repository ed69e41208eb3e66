"""Other ways to write one operator: a variance or divergence as means, a product as a sum, sums in the other order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.formula.nodes import Apply, Expr, Relation, call
from symbound.formula.tex.terms import (
    Kind,
    Term,
    can_rename,
    free_letters,
    hides_letters,
    outer_terms,
    symbol,
)
from symbound.paper.indices import is_finite, range_letters, spare_index, with_index
from symbound.paper.normal import FINITE, Normaliser
from symbound.paper.polynomials import as_formula
from symbound.tex import vocabulary as known

_DOUBLE_SUMS = "the double sums converge absolutely"
_POSITIVE_FACTORS = "the factors of the products, and their bases, are positive"
_IS_A_DIVERGENCE = "$\\mathrm{KL}$ is the Kullback–Leibler divergence, and a law stands for its density"
_DIVERGENCE = ("\\mathrm{KL}", "(", "\\|", ")")
DEFINED_BY_MEANS = frozenset({_DIVERGENCE[0], *known.VARIANCES})
_NEGATED = {"\\inf": "\\sup", "\\min": "\\max"}


def identities(terms: Sequence[Term], normaliser: Normaliser) -> Iterator[Relation]:
    """Those that lead from one of the terms to others among them."""
    for term in terms:
        for value, conditions in _other_forms(term, terms, normaliser):
            if not all(map(normaliser.permitted, conditions)):
                continue
            value = normaliser.outer(value)
            if value != term and any(other.args and other in terms for other in outer_terms(value)):
                normaliser.assumes(*conditions)
                yield Relation(term, "==", value)


Form = tuple[Expr, tuple[str, ...]]
"""A value, and the conditions in words under which a term has it."""


def _other_forms(term: Term, terms: Sequence[Term], normaliser: Normaliser) -> Iterator[Form]:
    if not term.args or normaliser.arrays.holds(term.args[0]):
        return
    body = term.args[0]
    if term.kind is Kind.CALL and term.head[0] in known.VARIANCES and term.head[-2:] == ("(", ")"):
        head = ("\\mathbb{E}", *term.head[1:-2])
        if mean := next((other for other in terms if other.head == head), None):
            condition = f"${term.head[0]}$ is the variance, and is finite"
            yield mean.with_args(body**2) - mean.with_args(body) ** 2, (condition,)
    elif term.kind is Kind.CALL and term.head == _DIVERGENCE:
        yield from _as_a_mean(term, terms)
    elif term.kind is Kind.INFIMUM and not (isinstance(body, Term) and body.kind is Kind.VERBATIM):
        head = (_NEGATED[term.head[0]], *term.head[1:])
        yield -replace(term, kind=Kind.SUPREMUM, head=head, args=(-body,), written=""), ()
    elif term.kind is Kind.PRODUCT:
        total = replace(term, kind=Kind.SUM, head=("\\sum", *term.head[1:]))
        conditions = (_POSITIVE_FACTORS, *[FINITE] * (not is_finite(term)))
        yield call("exp", total.with_args(_logarithm(body), *term.args[1:])), conditions
    elif term.kind is Kind.SUM:
        yield from _exchanged(term, normaliser)


def _as_a_mean(divergence: Term, terms: Sequence[Term]) -> Iterator[Form]:
    """KL(ρ‖π) is the mean of log(ρ(h) / π(h)) over h ∼ ρ."""
    laws = [law.head for law in divergence.args if isinstance(law, Term) and law.kind is Kind.SYMBOL]
    for mean in terms if len(laws) == 2 else ():
        drawn = "".join(mean.head[3:4])
        is_draw = mean.head == ("\\mathbb{E}", "_", "{", drawn, "\\sim", *laws[0], "}")
        if is_draw and mean.binds == {drawn} and drawn not in free_letters(divergence):
            first, second = (Term(Kind.CALL, (*law, "(", ")"), (symbol(drawn),)) for law in laws)
            yield mean.with_args(call("log", first / second)), (_IS_A_DIVERGENCE,)
            return


def _logarithm(expr: Expr) -> Expr:
    match expr:
        case Apply("*", (first, second)):
            return _logarithm(first) + _logarithm(second)
        case Apply("/", (first, second)):
            return _logarithm(first) - _logarithm(second)
        case Apply("**", (base, power)):
            return power * _logarithm(base)
        case Apply("exp", (power,)):
            return power
    return call("log", expr)


def _exchanged(outer: Term, normaliser: Normaliser) -> Iterator[Form]:
    """Σ_i a_i Σ_j b_ij is Σ_j Σ_i a_i b_ij, if neither range depends on the other's index."""
    body = normaliser.expand(outer.args[0])
    if len(body) != 1 or hides_letters(outer):
        return
    ((monomial, coefficient),) = body.items()
    for inner, power in monomial:
        if not (isinstance(inner, Term) and inner.kind is Kind.SUM and power == 1):
            continue
        others = as_formula({monomial - {(inner, power)}: coefficient})
        if inner.index and can_rename(inner, spare_index(outer)):
            inner = with_index(inner, spare_index(outer))
        apart = (free_letters(others) | range_letters(outer) | outer.binds) & inner.binds
        if not apart and not range_letters(inner) & outer.binds:
            value = inner.with_args(outer.with_args(others * inner.args[0], *outer.args[1:]), *inner.args[1:])
            yield value, () if is_finite(outer) and is_finite(inner) else (_DOUBLE_SUMS,)
