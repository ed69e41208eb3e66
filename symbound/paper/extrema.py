"""Suprema that have a closed form, or that a rising function passes through."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symbound.formula.nodes import ZERO, Apply, Expr, Relation, number
from symbound.formula.tex.arrays import family, is_vector
from symbound.formula.tex.terms import Kind, Term, free_letters, hides_letters, outer_terms, symbol
from symbound.paper.indices import is_finite
from symbound.paper.multilinear import INNER
from symbound.paper.normal import EXTREMA, FINITE, Normaliser
from symbound.paper.polynomials import as_formula
from symbound.tex.atoms import bare_letter

_BALL = re.compile(
    r"\S+ _ \{ (?:(?P<named>\S+) : )?\\\| (?P<vector>\S+) \\\| _ \{ (?P<order>1|2|\\infty) \} "
    r"\\le (?P<radius>\S+(?: _ \{ \S+ \})?) \}"
)
_DUAL = {"1": "\\infty", "2": "2", "\\infty": "1"}
_OVER_REALS = "the extrema are over real numbers, not only whole ones"
_RISING = ("log", "exp", "sqrt")


def extremum_facts(
    terms: Sequence[Term], normaliser: Normaliser, holds: Callable[[Relation], bool]
) -> Iterator[Relation]:
    """`holds` says whether the premises give a relation."""
    for term in terms:
        if term.kind not in EXTREMA:
            continue
        body = term.args[0]
        if isinstance(body, Apply) and body.op in _RISING:
            inside = normaliser.outer(term.with_args(body.args[0]))
            # An extremum that the author did not write may be infinite, as that of x is in inf exp(x).
            if all(other in terms for other in outer_terms(inside) if other.args):
                yield Relation(term, "==", Apply(body.op, (inside,)))
        elif term.kind is Kind.SUPREMUM and (value := _over_a_ball(term, normaliser)) is not None:
            yield Relation(term, "==", normaliser.outer(value))
        elif (value := _at_the_vertex(term, normaliser, holds)) is not None:
            yield Relation(term, "==", value)


def _at_the_vertex(term: Term, normaliser: Normaliser, holds: Callable[[Relation], bool]) -> Expr | None:
    """The extremum of aλ² + bλ over a half-line that holds the vertex, as in a Chernoff bound."""
    if term.head[1:] not in [("_", "{", term.index, sign, "0", "}") for sign in (">", "\\ge")]:
        return None
    variable, parts = symbol(term.index), dict[int, Expr]({1: ZERO, 2: ZERO})
    for monomial, coefficient in normaliser.expand(term.args[0]).items():
        power = dict(monomial).get(variable, 0)
        rest = as_formula({monomial - {(variable, power)}: coefficient})
        if power not in parts or not normaliser.leaves(term, rest) or normaliser.arrays.holds(rest):
            return None
        parts[power] += rest
    side = 1 if term.kind is Kind.INFIMUM else -1
    is_inside = holds(side * parts[2] > ZERO) and holds(side * parts[1] <= ZERO)
    return -(parts[1] ** 2) / (4 * parts[2]) if is_inside and normaliser.assumes(_OVER_REALS) else None


class Ball(NamedTuple):
    vector: Term
    order: str
    radius: Expr


def ball_of(term: Term) -> Ball | None:
    """The ball that a supremum runs over, if its subscript is such as ‖w‖₂ ≤ B."""
    ball = _BALL.fullmatch(" ".join(term.head))
    if not ball or ball["named"] not in (None, ball["vector"]) or hides_letters(term):
        return None
    vector, spelling = symbol(ball["vector"]), ball["radius"].split()
    if not (ball["radius"].isdigit() or bare_letter(spelling[0])) or not is_vector(vector):
        return None
    radius = number(int(spelling[0])) if ball["radius"].isdigit() else symbol(*spelling)
    if term.binds != free_letters(vector) or term.binds & free_letters(radius):
        return None
    return Ball(vector, ball["order"], radius)


def _over_a_ball(term: Term, normaliser: Normaliser) -> Expr | None:
    """The supremum of ⟨w, v⟩ over a ball is its radius times the dual norm of v."""
    ball = ball_of(term)
    if ball is None or (slope := _slope(term.args[0], ball.vector, normaliser)) is None:
        return None
    if not _is_column(slope) or family(ball.vector) in normaliser.arrays.confined:
        return None
    return ball.radius * Term(Kind.NORM, ("\\|", "_", "{", _DUAL[ball.order], "}"), (slope,))


def _is_column(slope: Expr) -> bool:
    """For matrices the dual of the 2-norm is another norm. Divisors and limits are numbers."""
    if isinstance(slope, Apply):
        return all(map(_is_column, slope.args[:1] if slope.op == "/" else slope.args))
    return (
        _is_column(slope.args[0]) if isinstance(slope, Term) and slope.kind is Kind.SUM else is_vector(slope)
    )


def _slope(body: Expr, vector: Term, normaliser: Normaliser) -> Expr | None:
    """The v for which the body is ⟨vector, v⟩."""
    letters = free_letters(vector)
    total: Expr = ZERO
    for monomial, coefficient in normaliser.expand(body).items():
        moving = [(base, power) for base, power in monomial if letters & free_letters(base)]
        match moving:
            case [(Term(Kind.INNER_PRODUCT, head, pair), 1)] if head == INNER and vector in pair:
                part: Expr | None = pair[pair[0] == vector]
            case [(Term(Kind.SUM) as series, 1)] if not letters & series.binds:
                inside = _slope(series.args[0], vector, normaliser)
                is_plain = inside is not None and (is_finite(series) or normaliser.assumes(FINITE))
                part = series.with_args(inside, *series.args[1:]) if inside is not None and is_plain else None
            case _:
                part = None
        if part is None or letters & free_letters(part):
            return None
        total += as_formula({monomial - {*moving}: coefficient}) * part
    return total
