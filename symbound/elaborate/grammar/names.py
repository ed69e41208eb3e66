"""Names: which scripts belong to a letter, and which parts of them are indices."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from symbound.elaborate.grammar.cursor import GIVEN, SIGNS, Cursor, Trait, unexpected, written
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Shape,
    TexError,
    bare_letter,
    bases,
    has_relation,
    is_unknown_command,
    spell,
    split,
    without_breaks,
)
from symbound.tex.brackets import ends_operand
from symbound.typed import operators as ops
from symbound.typed.terms import DOTS, Apply, Constant, Term, Variable, walk
from symbound.typed.types import FUNCTION

MARKS = ("'", "*", "\\star", "\\dagger", "\\ddagger", "\\circ", "\\perp", "\\sharp", "\\#", "\\bullet")
_TRANSPOSES = frozenset({"\\top", "\\mathsf{T}", "\\mathrm{T}", "\\mathtt{T}", "\\mathbf{T}"})
_ITERATE = re.compile(r"\((?:[A-Za-z0-9]|\\[a-z]+)+\)|\((?:[ijklmrst]|\\ell|\\tau)[-+]\d\)")
_INDEX_LETTERS = frozenset("ijklst")
_variable = lru_cache(maxsize=2048)(Variable)


class Name(NamedTuple):
    """The LaTeX of a symbol with a # for each index, and the indices."""

    pattern: str
    indices: tuple[Term, ...] = ()

    def then(self, sign: str, script: "Name") -> "Name":
        return Name(f"{self.pattern}{sign}{{{script.pattern}}}", self.indices + script.indices)

    @property
    def symbol(self) -> Term:
        if not self.indices:
            return _variable(self.pattern)
        return Apply(ops.AT, _variable(self.pattern, FUNCTION), *self.indices)


def is_transpose(script: Atoms) -> bool:
    return len(script) == 1 and script[0].text in _TRANSPOSES


def is_label(script: Atoms) -> bool:
    """Whether a superscript is part of a name, and not a power."""
    if not script or script[0].is_sign(*MARKS) or any(atom.is_sign(",", ":", "\\to") for atom in script):
        return bool(script)
    if len(script) == 1:
        (only,) = script
        is_word = only.shape is Shape.WORD or only.text.startswith(("\\mathrm{", "\\mathcal{", "\\mathsf{"))
        return is_word or only.is_sign("+", "-", "\\infty", "\\max", "\\min", "\\pm")
    if _is_a_root_of_a_pseudo_inverse(script):
        return True
    return script[0].is_sign("\\otimes", "\\odot", "\\setminus") or _is_a_word(script)


def _is_a_root_of_a_pseudo_inverse(script: Atoms) -> bool:
    return [atom.text for atom in script] in (["+", "/", "2"], ["\\dagger", "/", "2"])


def _is_a_word(atoms: Atoms) -> bool:
    """Letters such as opt or train, typed without a font."""
    is_plain = all(atom.shape is Shape.LETTER and len(atom.text) == 1 for atom in atoms)
    letters = {atom.text for atom in atoms}
    return is_plain and len(atoms) > 2 and bool(letters & {*"aeou"}) and len(letters - _INDEX_LETTERS) > 1


def spelled(atoms: Atoms) -> Term:
    """Notation that is not understood, as a function of its letters. It may hold no unknown command."""
    pattern, letters = "", []
    for piece in _pieces(atoms):
        if isinstance(piece, Term):
            letters.append(piece)
        pattern += "#" if isinstance(piece, Term) else f"{piece} " if piece[-1:].isalpha() else piece
    return Apply(ops.SPELLED, *letters, label=pattern.strip(), written=written(atoms))


def _pieces(atoms: Atoms) -> Iterator[str | Term]:
    for atom in without_breaks(atoms):
        if atom.shape is Shape.FAULT or (atom.shape is Shape.SIGN and is_unknown_command(atom.text)):
            raise unexpected(atom)
        if atom.shape is Shape.SIGN and not (atom.text.isascii() and atom.text.isprintable()):
            raise unexpected(atom)
        if atom.shape in (Shape.LETTER, Shape.WORD):
            yield Variable(spell([atom])[0].replace("#", ""))
        elif atom.shape is Shape.TABLE:
            raise TexError(f"This {atom.text} is not understood.", atom)
        else:
            yield atom.text.replace("\\#", "\\sharp").replace("#", "")
        for part in atom.parts:
            yield "" if atom.shape is Shape.BRACKET else "{"
            yield from _pieces(part)
            yield atom.closing or "}"


def inner(cursor: Cursor, atoms: Atoms) -> Term:
    """An argument or an index. It may be a proposition, a placeholder, or notation that is only spelled."""
    if len(atoms) == 1 and atoms[0].is_sign("\\cdot", "\\bullet", "\\dots"):
        return DOTS if atoms[0].is_sign("\\dots") else Constant("\\cdot")
    if len(atoms) > 2 and atoms[-1].text == "0" and atoms[-2].is_sign("+", "-"):
        # F(t - 0) is a limit from one side.
        return spelled(atoms)
    factors = set(cursor.reading.factors)
    try:
        if any(atom.is_sign("\\mapsto") for atom in atoms):
            return cursor.function(atoms)
        return cursor.statement(atoms) if has_relation(atoms) else cursor.expression(atoms)
    except TexError:
        return spelled(atoms)
    finally:
        if len(bases(atoms)) == 1:
            # The f of R(f) or of ‖f‖ may well be a function.
            cursor.reading.factors = factors


def script_name(cursor: Cursor, atoms: Atoms) -> Name:
    """A script of a name. Words and signs stay in the pattern, and what varies becomes an index."""
    if len(atoms) == 1 and atoms[0].is_bracket("(", "["):
        within = script_name(cursor, atoms[0].inside)
        return Name(f"{atoms[0].text}{within.pattern}{atoms[0].closing}", within.indices)
    runs, separators = split(atoms, lambda atom: atom.is_sign(",", ";", ":", *GIVEN))
    names = [_item(cursor, run) for run in runs]
    ends = [*("|" if mark.text in GIVEN else mark.text for mark in separators), ""]
    pattern = "".join(name.pattern + end for name, end in zip(names, ends, strict=True))
    return Name(pattern, tuple(index for name in names for index in name.indices))


def _item(cursor: Cursor, atoms: Atoms) -> Name:
    units = bases(atoms)
    is_numeral = all(atom.shape is Shape.DIGIT for atom in atoms)
    is_fixed = all(
        (atom.shape is Shape.WORD and not atom.parts)
        or (atom.shape is Shape.SIGN and not is_unknown_command(atom.text))
        or atom.text.startswith("\\mathrm{")
        for atom in atoms
    )
    is_fixed |= _is_a_root_of_a_pseudo_inverse(atoms)
    if is_fixed or _is_a_word(atoms) or (is_numeral and len(atoms) > 1 and atoms[0].text == "0"):
        spelled(atoms)
        return Name(written(atoms).replace("\\#", "\\sharp").replace("#", ""))
    is_side_by_side = all(atom.shape in (Shape.LETTER, Shape.DIGIT) for atom in units) and not is_numeral
    is_multiple = [atom.shape for atom in units] == [Shape.DIGIT, Shape.LETTER] and units[0].text not in "01"
    if is_side_by_side and len(units) > 1 and atoms[0] is units[0] and not is_multiple:
        starts = [atoms.index(unit) for unit in units]
        runs = [atoms[start:stop] for start, stop in zip(starts, [*starts[1:], len(atoms)], strict=True)]
        return Name("#" * len(runs), tuple(inner(cursor, run) for run in runs))
    # In a_{i+1 j} or a_{ij+1}, two indices may stand side by side, and then there is no product.
    summands = split(units, lambda atom: atom.is_sign(*SIGNS))[0]
    may_be_two = len(summands) > 1 and any(
        len(run) > 1
        and all(a.shape is Shape.LETTER or a.text == "1" for a in run)
        and bare_letter(run[-1].text)
        for run in summands
    )
    is_a_total = len(atoms) > 1 and atoms[0].is_sign("+")  # As n_{+j} is.
    index = spelled(atoms) if may_be_two or is_a_total else inner(cursor, atoms)
    if any(atom.is_bracket("(") for atom in units) and ops.MULTIPLY in (each.op for each in walk(index)):
        cursor.reading.guesses["a product in a subscript is one index, and not two side by side"] = None
    return Name("#", (index,))


def _is_an_index(cursor: Cursor, letter: Atom, script: Atom) -> bool:
    inside = script.inside
    if cursor.reading.notation.has(letter.text, Trait.INDEXED_ABOVE) and not inside[0].is_sign("-"):
        return spell(inside) != ("T",) or cursor.reading.choose(script, "A T above may be a transpose.")
    if _is_a_policy(inside):
        return True
    if len(inside) != 1:
        return False
    if inside[0].is_bracket("[", "\\{") and not any(
        atom.is_sign("/") or atom.parts for atom in inside[0].inside
    ):
        return True
    if inside[0].text == "0" or _ITERATE.fullmatch("".join(spell(inside))):
        return True
    doubt = f"The superscript of {letter.text} may be an index or a power."
    if inside[0].is_bracket("(") and not any(atom.is_sign("/") or atom.parts for atom in inside[0].inside):
        return cursor.reading.choose(script, doubt)
    return inside[0].text == "1" and cursor.reading.choose(script, doubt)


def _is_a_policy(atoms: Atoms) -> bool:
    """A π, perhaps with a hat, a star or a subscript."""
    if len(bases(atoms)) != 1 or bare_letter(atoms[0].text) != "\\pi":
        return False
    return all(each.text == "_" or all(atom.is_sign(*MARKS) for atom in each.inside) for each in atoms[1:])


def name_and_powers(cursor: Cursor, letter: Atom) -> tuple[Name, list[tuple[Atom, list[Atom]]]]:
    """Takes the scripts of a letter. Each power is given by its script, and the atoms in it that are no marks."""
    name = Name(spell([letter])[0].replace("#", ""))
    powers: list[tuple[Atom, list[Atom]]] = []
    scripts = [*cursor.scripts()]
    for script in (part for whole in scripts for part in _transpose_apart(letter, whole)):
        inside, following = script.inside, cursor.peek()
        marks = next((place for place, atom in enumerate(inside) if not atom.is_sign(*MARKS)), len(inside))
        if not inside:
            continue
        if script.text == "_":
            is_bare = script.stop == script.start + 2 and inside[0].shape is Shape.DIGIT
            if is_bare and following and following.shape is Shape.DIGIT and following.start == script.stop:
                raise TexError("A subscript without braces takes only one digit.", script)
            below = script_name(cursor, inside)
            if letter.text.isupper() and [atom.shape for atom in inside] == [Shape.DIGIT] * 2:
                # A_{12} is an entry.
                below = Name("##", tuple(cursor.expression([digit]) for digit in inside))
            name = name.then("_", below)
        elif (
            marks
            and not any(atom.is_sign(",") for atom in inside)
            and not _is_a_root_of_a_pseudo_inverse(inside)
        ):
            if powers:
                cursor.reading.guesses["a mark after a power belongs to the letter"] = None
            for mark in inside[:marks]:
                name = name.then("^", script_name(cursor, [mark]))
            powers += [(script, inside[marks:])] if inside[marks:] else []
        elif is_transpose(inside) or (name.pattern == "e" and not _is_named_above(cursor, inside)):
            powers.append((script, inside))
        elif is_label(inside) or _is_an_index(cursor, letter, script):
            name = name.then("^", script_name(cursor, inside))
        else:
            powers.append((script, inside))
    if _may_be_of_the_matrix(letter, name, scripts, powers):
        cursor.reading.guesses[
            "a superscript beside two indices applies to the entry, and not to its matrix"
        ] = None
    return name, powers


def _may_be_of_the_matrix(
    letter: Atom, name: Name, scripts: Atoms, powers: list[tuple[Atom, list[Atom]]]
) -> bool:
    """As in Σ^{-1}_{jj}. Only A_{ij}^2, typed in that order, is surely the entry's power."""
    if len(name.indices) != 2 or not powers or not (bare_letter(letter.text) or "").lstrip("\\").istitle():
        return False
    is_above_first = min(scripts, key=lambda script: script.start).text == "^"
    return is_above_first or any(spell(exponent) != ("2",) for _, exponent in powers)


def _transpose_apart(letter: Atom, script: Atom) -> list[Atom]:
    """The superscript of x^{(i)⊤} is two."""
    if script.text != "^" or len(script.inside) < 2 or letter.text == "e":
        return [script]
    *first, last = script.inside
    is_iterate = len(first) == 1 and first[0].is_bracket("(")
    has_one_index = is_iterate and len(first[0].inside) == 1
    if (
        (last.text == "\\top" and ends_operand(first[-1]))
        or (is_iterate and is_transpose([last]))
        or (has_one_index and last.text == "T")
    ):
        return [replace(script, parts=(first,)), replace(script, parts=([last],))]
    return [script]


def _is_named_above(cursor: Cursor, exponent: Atoms) -> bool:
    return (is_label(exponent) and not _is_a_word(exponent)) or cursor.reading.notation.has(
        "e", Trait.INDEXED_ABOVE
    )
