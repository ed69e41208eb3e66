"""Formulas that may give a sign a meaning of the paper's own, as "let log x = max(1, ln x)" does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symbound.elaborate.grammar.cursor import written
from symbound.paper.context import vocabulary as words
from symbound.paper.context.descriptions import Mention
from symbound.paper.context.items import Math
from symbound.paper.context.moods import Mood, Stance
from symbound.paper.context.signs import text_of
from symbound.paper.source.document import Genre, Place
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import is_symbol, stems_in
from symbound.typed.terms import Binder, Term, walk

_EVERYDAY = (ops.ADD, ops.SUBTRACT, ops.NEGATE, ops.MULTIPLY, ops.DIVIDE, ops.POWER)
_NO_SIGNS = (
    ops.RANGE,
    ops.LISTED,
    ops.AT,
    ops.CALL,
    ops.TUPLE,
    ops.OTHER,
    ops.SPELLED,
    ops.MEAN,
    ops.PROBABILITY,
)
_FONT = re.compile(r"\\(mathrm|text|rm|operatorname)|[{} ]")
_USUAL_NORMS = {
    "1": words.listed("1 l1 \\ell_1 manhattan"),
    "2": words.listed("2 l2 \\ell_2 euclidean spectral operator"),
    "\\infty": words.listed("\\infty \\ell_\\infty sup supremum max maximum infinity"),
    "F": words.listed("frobenius"),
}
_BESIDE_A_NAME = words.listed("norm usual standard -")


@dataclass(frozen=True)
class Redefinition:
    math: Math
    place: Place

    def reaches(self, place: Place) -> bool:
        """Notation may be explained anywhere but in another proof."""
        return all(unit.genre is not Genre.PROOF or unit in place.units for unit in self.place.units)


def _sign(term: Term) -> str:
    assert term.op
    below = term.args[{ops.NORM: 1, ops.INNER: 2}.get(term.op, len(term.args)) :]
    op = ops.ABS if term.op is ops.BARS else term.op
    return op.name + "".join(_FONT.sub("", to_latex(each)) for each in below)


def signs_in(*terms: Term) -> frozenset[str]:
    return frozenset(_sign(part) for part in walk(*terms) if part.op)


def _is_bare(term: Term) -> bool:
    return _is_bare(term.body) if isinstance(term, Binder) else is_symbol(term) or not term.free


def defined_sides(
    statement: Term, math: Math, place: Place, stance: Stance, *, defines: bool
) -> Iterator[Term]:
    """A side may be being defined if its letters are on the other side too, unlike those of "let ‖x‖ = 1"."""
    if statement.op is not ops.EQUAL:
        return
    is_laid_down = defines or stance.mood is Mood.SET
    is_in_text = not place.units if math.shown else place.genre is not Genre.PROOF
    is_mentioned = stance.mood is Mood.ASSERTED and is_in_text
    for side, other in (statement.args, statement.args[::-1])[: 2 if is_laid_down else is_mentioned]:
        is_everyday = side.op in _EVERYDAY and _is_bare(side.args[0])
        if is_everyday and not (is_laid_down and side is statement.args[0]):
            continue
        operands = side.args[2:] if side.op is ops.CALL else side.args if is_everyday else side.args[:1]
        if (own := stems_in(*operands) or stems_in(side)) and own <= stems_in(other):
            yield side


def defined_sign(left: Term) -> str | None:
    """That of log x, ‖x‖₂² or ⟨x, y⟩."""
    if left.op is ops.POWER and not left.args[1].free and left.args[0].op not in (None, ops.AT, *_EVERYDAY):
        left = left.args[0]
    return _sign(left) if left.op and left.op not in _NO_SIGNS and all(map(_is_bare, left.args)) else None


def described_signs(mention: Mention, math: Math) -> Iterator[str]:
    """A norm with a usual subscript, if words describe it by more or less than its usual name."""
    atoms, phrase = math.atoms, mention.phrase
    if math.shown or not phrase or len(atoms) != 2 or atoms[0].text != "\\|" or atoms[1].text != "_":
        return
    below = _FONT.sub("", written(atoms[1].inside))
    said = {_FONT.sub("", text_of(item)) for item in phrase.head}
    if below in _USUAL_NORMS and any("norm" in word for word in said):
        names = _USUAL_NORMS[below]
        if not (said & names and said <= names | _BESIDE_A_NAME) or "respect" in phrase.tail:
            yield ops.NORM.name + below
