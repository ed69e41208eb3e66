"""Opaque terms that bind no letter: calls, events, norms, inner products and derivatives."""

from dataclasses import replace
from itertools import accumulate

from symbound.formula.nodes import PI, Expr, call
from symbound.formula.tex import letters, parser
from symbound.formula.tex.cursor import Cursor
from symbound.formula.tex.terms import Kind, Term, verbatim
from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Shape,
    Spelling,
    TexError,
    as_latex,
    letters_in,
    spell,
    split,
    split_at,
    without_breaks,
)

GIVEN = ("|", "\\mid")
_SEPARATORS = (",", ";", "\\|", *GIVEN)
_QUANTIFIERS = (":", "\\forall", "\\exists")
_CONNECTIVES = ("\\neg", "\\wedge", "\\vee", "\\cup", "\\cap")
_MOMENTS = frozenset((name, "_") for name in (*known.VARIANCES, "\\mathrm{Cov}"))
DIFFERENTIALS = ("d", "\\mathrm{d}")


def as_written(term: Term, atoms: Atoms) -> Term:
    return replace(term, written=as_latex(spell(atoms)))


def has_relation(atoms: Atoms) -> bool:
    return any(atom.is_among(known.RELATIONS) or atom.is_sign(*_QUANTIFIERS) for atom in atoms)


def has_several_arguments(atoms: Atoms) -> bool:
    return has_relation(atoms) or any(atom.is_sign(*_SEPARATORS) and atom.size != "braced" for atom in atoms)


def inner(cursor: Cursor, atoms: Atoms) -> Expr:
    """The inside of an opaque term. What is not arithmetic is kept by its spelling."""
    alone = set(cursor.reading.alone)
    sides, signs = split(atoms, lambda atom: atom.is_sign(*known.COMPARISONS))
    if signs and any(atom.is_sign(*_CONNECTIVES) for atom in atoms):
        return verbatim(atoms)
    try:
        values = tuple(parser.expression(cursor, side) for side in sides)
    except TexError:
        return verbatim(atoms)
    if signs:
        return Term(Kind.EVENT, spell(signs), values)
    if values[0] == PI or (isinstance(values[0], Term) and values[0].kind is Kind.SYMBOL):
        # The f of R(f) or of ‖f‖ may well be a function.
        cursor.reading.alone = alone
    return values[0]


def _quantified(cursor: Cursor, kind: Kind, head: Spelling, atoms: Atoms) -> Term | None:
    """An event such as "for all h in H, A ≤ B". Its quantifiers join the head."""
    runs, _ = split(without_breaks(atoms), lambda atom: atom.is_sign(",", ":"))
    prefix = without_breaks(atoms)[: -len(runs[-1]) - 1]
    if kind is Kind.CALL or not prefix or not prefix[0].is_sign("\\forall", "\\exists"):
        return None
    if any(
        atom.shape is Shape.WORD or atom.is_sign("!", "\\not", "\\neg", "\\iff", "\\impliedby", *GIVEN)
        for atom in prefix
    ):
        return None
    event = inner(cursor, runs[-1])
    if not (isinstance(event, Term) and event.kind is Kind.EVENT):
        return None
    return Term(kind, (*head, *spell(prefix), "(", ")"), (event,), letters_in(spell(prefix)))


def applied_to(cursor: Cursor, kind: Kind, head: Spelling, bracket: Atom) -> Term:
    if quantified := _quantified(cursor, kind, head, bracket.inside):
        return quantified
    is_worded = any(
        atom.is_sign(*_QUANTIFIERS) or (atom.shape is Shape.WORD and letters.is_prose(atom.text))
        for atom in bracket.inside
    )
    if is_worded and has_relation(bracket.inside):
        return Term(kind, head, (verbatim(bracket.inside),), varied_by(head))
    runs, separators = split(bracket.inside, lambda atom: atom.is_sign(*_SEPARATORS))
    marks = ["|" if mark.text in GIVEN else mark.text for mark in separators]
    if marks == ["|", "|"] and not runs[1]:
        runs, marks = [runs[0], runs[2]], ["\\|"]
    return Term(kind, (*head, "(", *marks, ")"), tuple(inner(cursor, run) for run in runs), varied_by(head))


def varied_by(name: Spelling) -> frozenset[str]:
    """The letters that vary inside a call of this name, as x does in ∂ₓ g(…) and in Var_{x ∼ D}(…)."""
    if name[:2] in (("\\nabla", "_"), ("\\partial", "_")) or name[:2] == ("\\nabla", "^"):
        depths = accumulate((piece == "{") - (piece == "}") for piece in name)
        return letters_in(piece for piece, depth in zip(name, depths, strict=True) if depth)
    return letters_in(name[1:]) if "\\sim" in name or name[:2] in _MOMENTS else frozenset()


def take_arguments(cursor: Cursor) -> list[Atom]:
    start = cursor.place
    while cursor.bracket("("):
        cursor.take()
    return cursor.since(start)


def numeral_indicator(cursor: Cursor) -> Term | None:
    """The indicator that is typed with a plain 1."""
    one, following = cursor.atoms[cursor.place], cursor.peek(1)
    if one.text != "1" or following is None:
        return None
    if following.is_bracket("(", "[", "\\{") and has_relation(following.inside):
        cursor.place += 2
        return applied_to(cursor, Kind.INDICATOR, ("1",), following)
    if following.shape is Shape.SCRIPT and following.text == "_":
        cursor.place += 2
        return Term(Kind.INDICATOR, spell([one, following, *take_arguments(cursor)]))
    return None


def _is_set(atoms: Atoms) -> bool:
    bases = [atom for atom in atoms if atom.shape is not Shape.SCRIPT]
    if len(bases) == 1 and bases[0].is_bracket("\\{") and has_several_arguments(bases[0].inside):
        return True
    if len(bases) == 1 and bases[0].shape is Shape.LETTER:
        return "\\mathcal{" in bases[0].text or "\\mathscr{" in bases[0].text
    return any(atom.is_sign("\\cup", "\\cap", "\\setminus") for atom in bases)


def _subscript(cursor: Cursor) -> Spelling:
    """Takes the subscript of a closing bracket, and leaves its power."""
    start = cursor.place
    scripts = cursor.scripts()
    cursor.atoms[start : cursor.place] = scripts
    lower = [script for script in scripts if script.text == "_"]
    cursor.place = start + len(lower)
    return spell(lower)


def between_bars(cursor: Cursor, bars: Atom) -> Expr:
    start = cursor.place - 1
    if bars.text == "|" and _is_set(bars.inside) and _is_bare(cursor):
        return Term(Kind.CARDINALITY, spell([bars]))
    following = cursor.peek()
    positive_part = following and following.shape is Shape.SCRIPT and spell(following.inside) == ("+",)
    subscript = () if positive_part else _subscript(cursor)
    if bars.text == "|" and not subscript:
        return call("abs", parser.expression(cursor, bars.inside, bars))
    alone = set(cursor.reading.alone)
    term = Term(Kind.NORM, (bars.text, *subscript), (inner(cursor, bars.inside),))
    cursor.reading.alone = alone
    return as_written(term, cursor.since(start))


def _is_bare(cursor: Cursor) -> bool:
    following = cursor.peek()
    return following is None or following.shape is not Shape.SCRIPT or following.text == "^"


def inner_product(cursor: Cursor, brackets: Atom) -> Term:
    start = cursor.place - 1
    subscript, sides = _subscript(cursor), split_at(brackets.inside, ",", *GIVEN)
    if len(sides) != 2:
        return verbatim(cursor.since(start))
    alone = set(cursor.reading.alone)
    term = Term(Kind.INNER_PRODUCT, ("\\langle", *subscript), tuple(inner(cursor, side) for side in sides))
    cursor.reading.alone = alone
    return as_written(term, cursor.since(start))


def is_derivative(above: Atoms, below: Atoms) -> bool:
    if not above or len(below) < 2 or above[0].text != below[0].text:
        return False
    return above[0].text == "\\partial" or (above[0].text in DIFFERENTIALS and below[1].shape is Shape.LETTER)


def derivative(cursor: Cursor, fraction: Atom) -> Term:
    start = cursor.place - 1
    if all(atom.shape is Shape.SCRIPT for atom in fraction.parts[0][1:]):
        parser.product(cursor)
    elif (bracket := cursor.bracket("(")) and letters.is_lone(bracket.inside):
        cursor.take()
    return verbatim(cursor.since(start))
