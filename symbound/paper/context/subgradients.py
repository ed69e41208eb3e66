"""The inequality that "g ∈ ∂f(x)" and "g is a subgradient of f at x" stand for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from symbound.elaborate.grammar.readings import Reading
from symbound.elaborate.table import Key, Property
from symbound.facts.wordings import HOLE
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import is_laid_down
from symbound.paper.context.survey import Survey
from symbound.tex.atoms import Atoms, Shape, split_at
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import called, is_symbol
from symbound.typed.terms import Apply, Term, Variable, bind, rebuilt

_ANOTHER_KIND = words.listed(
    "clarke approximate approximately inexact stochastic noisy unbiased estimate limiting fréchet generalized "
    "generalised concave nonconvex non-convex weakly supergradient superdifferential"
)
_OTHER_POINT = Variable("\\mathbf{y}")
_Tangent = tuple[Term, Term, int]
"""The slope, the value of the function at the point, and the place of the point among the arguments of that call."""


def subgradients(
    survey: Survey, sentence: Clause, terms: Mapping[int, Term]
) -> Iterator[tuple[Math, Reading]]:
    if sentence.words & (_ANOTHER_KIND | words.HEDGES - {"some"}):
        return
    for at, math in enumerate(sentence.items):
        if not isinstance(math, Math):
            continue
        found = _as_a_member(survey, sentence, math) or _in_words(sentence, terms, at)
        if found and is_laid_down(sentence, at) and not _is_concave(survey, sentence, math, found[1]):
            slope, value, place = found
            other = rebuilt(value, [_OTHER_POINT if i == place else arg for i, arg in enumerate(value.args)])
            below = other >= value + Apply(ops.INNER, slope, _OTHER_POINT - value.args[place])
            guess = f"${to_latex(slope)}$ is a subgradient for all the points at which that is used"
            yield math, Reading(Apply(ops.FOR_ALL, Apply(ops.UNSTATED), bind(_OTHER_POINT, below)), (guess,))


def has_a_subdifferential(math: Math) -> bool:
    return len(sides := split_at(math.atoms, "\\in")) == 2 and [a.text for a in sides[1][:1]] == ["\\partial"]


def _is_concave(survey: Survey, sentence: Clause, math: Math, value: Term) -> bool:
    """The ∂ of such a function is its superdifferential."""
    keys = (Key(each.name) for each in value.args[1].free)
    return any(Property.CONCAVE in survey.table(sentence, math).symbol(key).properties for key in keys)


def _as_a_member(survey: Survey, sentence: Clause, math: Math) -> _Tangent | None:
    def read(atoms: Atoms) -> Term | None:
        readings = survey.readings(sentence, replace(math, atoms=atoms, inline=None))
        return readings.each[0].term if readings else None

    if not has_a_subdifferential(math):
        return None
    left, (_, *right) = split_at(math.atoms, "\\in")
    below = read(right.pop(0).inside) if right and right[0].shape is Shape.SCRIPT else None
    slope, value = read(left), read(right)
    if not (slope and slope.free and value and value.op is ops.CALL):
        return None
    # A subscript that is not the letter of the first argument may be the ε of an approximate subgradient.
    is_first = below is None or to_latex(value.args[2]).startswith(to_latex(below))
    return (slope, value, 2) if is_first and slope.op is not ops.TUPLE else None


def _in_words(sentence: Clause, terms: Mapping[int, Term], at: int) -> _Tangent | None:
    """From "g is a subgradient of f at x" and "a subgradient g of ℓ(·, z) at x"."""
    after = [*map(sentence.word, range(at + 1, at + 5))]
    is_predicate = after[0] in words.COPULAS | words.NAMING_VERBS and after[2:] == ["subgradient", "of"]
    if is_predicate and after[1] in ("a", "the", "any"):
        start = at + 5
    elif sentence.word(at - 1) == "subgradient" and after[0] == "of":
        start = at + 2
    else:
        return None
    slope, function, point = terms.get(at), terms.get(start), terms.get(start + 2)
    if not (slope and function and point and sentence.word(start + 1) == "at" and is_symbol(point)):
        return None
    slope = slope.args[0] if slope.op in (ops.EQUAL, ops.MEMBER) else slope
    if is_symbol(function):
        return slope, called(function, point), 2
    holes = [place for place, arg in enumerate(function.args) if to_latex(arg) == HOLE.name]
    if function.op is not ops.CALL or len(holes) != 1:
        return None
    return (
        slope,
        rebuilt(function, [point if i in holes else a for i, a in enumerate(function.args)]),
        holes[0],
    )
