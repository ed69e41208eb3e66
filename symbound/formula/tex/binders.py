"""What the scripts of a big operator say: which letters it binds, and between what limits."""

from dataclasses import dataclass, replace

from symbound.formula.nodes import ONE, Expr
from symbound.formula.tex import opaque
from symbound.formula.tex.cursor import Cursor
from symbound.formula.tex.terms import Kind
from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atoms,
    Shape,
    Spelling,
    bare_letter,
    has_unknown_command,
    letters_in,
    spell,
    split,
    split_at,
)

_INTRODUCES = ("\\in", "\\sim", "=", "\\subset", "\\subseteq", "\\to", "\\notin", ":", "\\gets")


@dataclass(frozen=True)
class Binder:
    head: Spelling
    binds: frozenset[str]
    index: str = ""
    limits: tuple[Expr, ...] = ()
    is_vague: bool = False
    """No variable is named, so any letter of the body may be bound."""
    skipped: str = ""
    """The i of a sum over j = 1, j ≠ i."""


def binder_of(cursor: Cursor, scripts: Atoms, kind: Kind) -> Binder:
    below = next((script.inside for script in scripts if script.text == "_"), [])
    above = next((script.inside for script in scripts if script.text == "^"), [])
    if kind in (Kind.SUM, Kind.PRODUCT) and (ranged := _whole_range(cursor, below, above)):
        return ranged
    clauses = split_at(below, ",", ";")
    if kind is Kind.SUM and len(clauses) == 2 and (ranged := _whole_range(cursor, clauses[0], above)):
        match spell(clauses[1]):
            case (ranged.index, "\\ne", other) if other != ranged.index and bare_letter(other) == other:
                return replace(ranged, skipped=other)
    binds = frozenset().union(*(letters_in(spell(_subject(clause))) for clause in clauses))
    if kind in (Kind.SUPREMUM, Kind.INFIMUM, Kind.LIMIT) and not above:
        # Under the constraint y = Ax, the letters of both sides may vary.
        binds = binds.union(*(letters_in(spell(clause)) for clause in clauses if _is_constraint(clause)))
    first = below[0].text if below and below[0].shape is Shape.LETTER else ""
    introduced = len(below) == 1 or (
        len(below) > 1 and below[1].is_sign(*_INTRODUCES, "<", ">", "\\le", "\\ge")
    )
    # With i < j either letter, or both, may be the index.
    index = first if introduced and binds == {first} and spell(scripts).count(first) == 1 else ""
    names_a_set = not opaque.has_relation(below) and not all(
        letter.lstrip("\\").islower() for letter in binds
    )
    hides_a_letter = any(has_unknown_command(spell(_subject(clause))) for clause in clauses)
    return Binder(spell(scripts), binds, index, is_vague=not binds or names_a_set or hides_a_letter)


def _is_constraint(clause: Atoms) -> bool:
    return len(split_at(clause, "=")) == 2 and not any(atom.is_sign("\\dots") for atom in clause)


def _subject(clause: Atoms) -> Atoms:
    """The part of a condition that holds the letters which it may bind."""
    sides, signs = split(clause, lambda atom: atom.is_among(known.RELATIONS) or atom.is_sign(":"))
    if signs and signs[0].is_sign(*_INTRODUCES):
        return sides[0]
    if len(sides) == 2 and sides[0] and sides[0][0].is_bracket("\\|") and len(sides[1]) == 1:
        return sides[0]
    return sides[1] if len(sides) == 3 and not letters_in(spell(sides[0])) else clause


def _whole_range(cursor: Cursor, below: Atoms, above: Atoms) -> Binder | None:
    """i = a to b, however it is written."""
    sides, signs = split(below, lambda atom: atom.is_among(known.RELATIONS))
    pattern = tuple(sign.text for sign in signs)
    low: Atoms | None
    if pattern == ("=",) and above:
        letter, low, high = sides[0], sides[1], above
    elif pattern == ("\\le", "\\le") and not above:
        low, letter, high = sides
    elif pattern == ("\\in",) and not above and len(sides[1]) == 1 and sides[1][0].is_bracket("["):
        letter, low, high = sides[0], None, sides[1][0].inside
    else:
        return None
    if len(letter) != 1 or bare_letter(index := letter[0].text) != index or len(split_at(high, ",")) > 1:
        return None
    limits = (ONE if low is None else opaque.inner(cursor, low), opaque.inner(cursor, high))
    return Binder((), frozenset({index}), index, limits)
