"""What brackets hold: sets, tuples, absolute values, norms, inner products, matrices and cases."""

import re

from symbound.elaborate.grammar.cursor import GIVEN, SIGNS, Cursor, Trait, other
from symbound.elaborate.grammar.domains import (
    closed,
    closed_over,
    header_of,
    is_subject,
    links,
    names_its_members,
)
from symbound.elaborate.grammar.joining import items
from symbound.elaborate.grammar.names import inner, script_name, spelled
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Shape,
    TexError,
    bases,
    has_relation,
    is_prose,
    spell,
    split,
    split_at,
    without_punctuation,
)
from symbound.typed import operators as ops
from symbound.typed.terms import (
    DOTS,
    INFINITY,
    INTEGERS,
    ONE,
    OTHERWISE,
    REALS,
    ZERO,
    Apply,
    Constant,
    Term,
    value_of,
)
from symbound.typed.types import SET

_ROUNDING = {"\\lfloor": "floor", "\\lceil": "ceil"}
_NUMBER_SETS = re.compile(r"\\math(?:bb|bf)\{([RNZ])\}|\\(R)e")
_NORM_NAMES = ("F", "\\infty", "*", "\\star", "\\mathrm{op}", "\\mathrm{F}", "op", "TV", "HS")
_WEIGHTS = frozenset("ABMQVW") | {"\\Sigma", "\\Lambda"}
"""Below a norm, such a letter may be a matrix."""
_MATRICES = ("matrix", "pmatrix", "bmatrix", "smallmatrix", "array")
_ELSE = re.compile(r"\W*(otherwise|else|o\.?w\.?|o/w)\W*", re.IGNORECASE)
_IF = re.compile(r"\W*(if|for|when)\W*", re.IGNORECASE)
FIRST_INTEGERS = "[#]"
"""It is 1, …, n, unless the paper says otherwise."""


def _is_item_end(atom: Atom) -> bool:
    return atom.is_sign(",", ";") and atom.size != "braced"


def _listed(cursor: Cursor, atoms: Atoms) -> list[Term]:
    return items(cursor.reading, [inner(cursor, run) for run in split(atoms, _is_item_end)[0]])


def bracketed(cursor: Cursor, atom: Atom) -> Term:
    """The bracket that was just taken, with the subscript of a norm or an inner product."""
    inside = atom.inside
    if atom.text in _ROUNDING:
        return Apply(ops.SCALAR[_ROUNDING[atom.text]], cursor.expression(inside, atom))
    if atom.text in ("|", "\\|"):
        return _between_bars(cursor, atom)
    if atom.text == "\\langle":
        sides, subscript = split_at(inside, ",", *GIVEN), _subscript(cursor)
        values = [inner(cursor, side) for side in sides]
        if len(sides) == 2:
            return Apply(ops.INNER, *values, *subscript)
        return other(
            f"\\langle {','.join('#' * len(values))}\\rangle{'_{#}' * len(subscript)}", *values, *subscript
        )
    is_listed, is_one_letter = any(map(_is_item_end, inside)), [a.shape for a in inside] == [Shape.LETTER]
    is_described = has_relation(inside) or any(part.is_sign(":", *GIVEN) for part in inside)
    if atom.text == "\\llbracket" and has_relation(inside):
        cursor.reading.guesses["double brackets around a statement are its indicator"] = None
        return Apply(ops.INDICATOR, inner(cursor, inside))
    if atom.text == "\\llbracket":
        return other("\\llbracket #\\rrbracket", spelled(inside))
    if atom.text == "\\{" and (is_listed or is_described):
        return collection(cursor, [atom])
    if is_described:
        return inner(cursor, inside)
    if is_listed:
        runs, ends = split(inside, _is_item_end)
        if any(end.is_sign(";") for end in ends):
            # [A; B] stacks what [A, B] sets side by side.
            pattern = f"{atom.text}#{''.join(end.text + '#' for end in ends)}{atom.closing}"
            return other(pattern, *(inner(cursor, run) for run in runs))
        values = _listed(cursor, inside)
        is_round = atom.text + atom.closing == "()"
        pattern = f"{atom.text}{','.join('#' * len(values))}{atom.closing}"
        return Apply(ops.TUPLE, *values) if is_round else other(pattern, *values)
    if is_one_letter and atom.text != "(" and not atom.size and not cursor.at_shape(Shape.SCRIPT):
        # [n] and {x} are a set, an integer part or a fractional part. Sized brackets may come from a macro.
        return other(f"{atom.text}#{atom.closing}", inner(cursor, inside))
    if atom.text != "(" and _may_take_a_part(cursor, atom):
        return other(f"{atom.text}#{atom.closing}", cursor.expression(inside, atom))
    if {atom.text, atom.closing} in ({"(", "]"}, {"[", ")"}):
        raise TexError(f"This {atom.text} is closed by {atom.closing}.", atom)
    has_a_sum = any(part.is_sign(*SIGNS) for part in inside[1:])
    is_needed = cursor.at_shape(Shape.SCRIPT) or (has_a_sum and len(cursor.atoms) > 1)
    if atom.text in ("[", "\\{") and not is_needed:
        cursor.reading.guesses["square brackets and braces take no integer or fractional part"] = None
    return cursor.expression(inside, atom)


def _may_take_a_part(cursor: Cursor, bracket: Atom) -> bool:
    """Whether [x] is an integer part, or {x} a fractional one. Around n/2 no bracket is needed to group."""
    if cursor.reading.notation.has(bracket.text, Trait.UNCLEAR):
        return True
    is_needless = not (
        bracket.size or cursor.at_shape(Shape.SCRIPT) or any(atom.is_sign(*SIGNS) for atom in bracket.inside)
    )
    is_quotient = any(atom.is_sign("/") for atom in bracket.inside) or [
        atom.text for atom in bracket.inside
    ] == ["\\frac"]
    doubt = f"The {bracket.text} around a quotient may take its integer or fractional part."
    return is_needless and is_quotient and not cursor.reading.choose(bracket, doubt)


def _subscript(cursor: Cursor) -> list[Term]:
    script = cursor.subscript()
    if script is None:
        return []
    text = "".join(spell(script.inside))
    if script.inside and script.inside[0].text in _WEIGHTS and len(bases(script.inside)) == 1:
        return [inner(cursor, script.inside)]
    name = script_name(cursor, script.inside)
    if text in _NORM_NAMES or not name.indices:
        return [Constant(text)]
    return [name.indices[0] if name.pattern == "#" else other(name.pattern, *name.indices)]


def _between_bars(cursor: Cursor, bars: Atom) -> Term:
    following = cursor.peek()
    is_positive_part = following and following.shape is Shape.SCRIPT and spell(following.inside) == ("+",)
    subscript = [] if is_positive_part else _subscript(cursor)
    if bars.text == "\\|":
        return Apply(ops.NORM, inner(cursor, bars.inside), *subscript)
    if subscript:
        return Apply(ops.BARS, other("#_{#}", inner(cursor, bars.inside), *subscript))
    return abs(cursor.expression(bars.inside, bars))


def collection(cursor: Cursor, atoms: Atoms) -> Term:
    atoms = without_punctuation(atoms)
    if not atoms:
        raise TexError("A set is missing.", cursor.owner)
    factors = split_at(atoms, "\\times")
    if len(factors) > 1 and all(factors):
        return other(
            " \\times ".join("#" * len(factors)), *(collection(cursor, factor) for factor in factors)
        )
    first, scripts = atoms[0], atoms[1:]
    if len(bases(atoms)) != 1 or first.shape is Shape.SCRIPT:
        return inner(cursor, atoms)
    if match := _NUMBER_SETS.fullmatch(first.text):
        marks = [script for script in scripts if _is_sign_mark(script)]
        found = _numbers(
            match[1] or match[2], "".join(piece for mark in marks for piece in spell(mark.inside))
        )
        scripts = [script for script in scripts if script not in marks]
    else:
        found = _braced(cursor, first) if first.shape is Shape.BRACKET else None
    if found is None or len(scripts) > 1 or (scripts and scripts[0].text == "_"):
        return inner(cursor, atoms) if first.shape is not Shape.BRACKET else spelled(atoms)
    if not scripts:
        return found
    return Apply(ops.SPACE, found, *(inner(cursor, size) for size in split_at(scripts[0].inside, "\\times")))


def _is_sign_mark(script: Atom) -> bool:
    return bool(script.inside) and script.inside[0].is_sign("+", "*", "\\star", ">", "\\ge")


def _numbers(letter: str, mark: str) -> Term | None:
    """ℕ is taken to start at 0 and ℝ₊ to hold it, since that assumes less."""
    mark = mark.replace("\\star", "*")
    is_strict = mark in ("++", "+*", "*+", ">0") or (letter == "N" and mark in ("+", "*"))
    if letter != "R":
        if is_strict or mark == "\\ge1":
            return Apply(ops.RANGE, ONE, INFINITY)
        is_natural = mark in ("+", "\\ge0") or (letter == "N" and not mark)
        return Apply(ops.RANGE, ZERO, INFINITY) if is_natural else None if mark else INTEGERS
    if is_strict or mark in ("+", "\\ge0"):
        return Apply(ops.INTERVAL, ZERO, INFINITY, label="()" if is_strict else "[)")
    return None if mark else REALS


def _braced(cursor: Cursor, bracket: Atom) -> Term | None:
    runs = split(bracket.inside, _is_item_end)[0]
    if bracket.text in ("(", "[", "\\llbracket") and all(runs) and not has_relation(bracket.inside):
        ends = [inner(cursor, run) for run in runs]
        if len(ends) == 2 and DOTS not in ends:
            if bracket.text == "\\llbracket":
                return Apply(ops.RANGE, *ends)
            return Apply(ops.INTERVAL, *ends, label=bracket.text + bracket.closing)
        if len(ends) == 1 and bracket.text == "(":
            return collection(cursor, bracket.inside)
        if len(ends) == 1:
            if cursor.reading.notation.has(FIRST_INTEGERS, Trait.UNCLEAR):
                return other(FIRST_INTEGERS, ends[0])
            return Apply(ops.RANGE, ONE, ends[0])
    if bracket.text != "\\{":
        return None
    if bracket.inside and bracket.inside[0].is_sign("\\exists", "\\forall"):
        return inner(cursor, bracket.inside)
    (subject, *rest), colons = split(bracket.inside, lambda atom: atom.is_sign(":", *GIVEN))
    # In {t ≥ 0 : g(t) ≤ 1}, the variable comes with a first condition.
    (bounded, *limits), _ = split(subject, lambda atom: atom.is_sign("<", ">", "\\le", "\\ge"))
    is_bounded = len(rest) == len(limits) == 1 and is_subject(bounded) and bounded[0].text in spell(rest[0])
    if is_bounded or (len(rest) == 1 and names_its_members(subject, rest[0])):
        named = [*bounded, *colons] if is_bounded else []
        header = header_of(cursor, [*named, *bracket.inside], (), ops.WHERE)
        if len(header.rangings) == 1 and header.conditions:
            (one,) = header.rangings
            domain = one.domain or Apply(ops.UNSTATED, label=one.variable.name)
            conditions = [part for each in header.conditions for part in links(each)]
            return Apply(ops.WHERE, domain, closed_over(cursor, one, Apply(ops.AND, *conditions)))
    if len(rest) == 1 and (header := header_of(cursor, rest[0], (), ops.IMAGE)).rangings:
        with cursor.reading.binding(header.names):
            member = inner(cursor, subject)
        return closed(cursor, ops.IMAGE, header, member)
    if rest or has_relation(subject):
        return spelled([bracket]) if rest else inner(cursor, subject)
    if spell(subject) == ("\\pm", "1"):
        return Apply(ops.LISTED, -ONE, ONE)
    if not bracket.inside:
        return Constant("\\emptyset", SET)
    values = _listed(cursor, bracket.inside)
    if len(values) == 1 and values[0].op is ops.SEQUENCE and not values[0].args[1].args[0].args:
        return values[0].args[0]
    is_counting = values[-1] == DOTS and [value_of(value) for value in values[:-1]] in (
        [0, 1],
        [1, 2],
        [0, 1, 2],
        [1, 2, 3],
    )
    return Apply(ops.RANGE, values[0], INFINITY) if is_counting else Apply(ops.LISTED, *values)


def function(cursor: Cursor, atoms: Atoms) -> Term:
    scripts, *values = split_at(atoms, "\\mapsto")
    header = header_of(cursor, scripts, (), ops.MAPPING)
    if len(values) > 1 or not header.rangings:
        raise TexError("This \\mapsto has no one variable.", atoms[0])
    with cursor.reading.binding(header.names):
        value = inner(cursor, values[0])
    return closed(cursor, ops.MAPPING, header, value)


def table(cursor: Cursor, atom: Atom) -> Term:
    rows = [split_at(row, "&") for row in split_at(atom.inside, "\\\\") if without_punctuation(row)]
    rows = [[without_punctuation(cell) for cell in row] for row in rows]
    if not rows:
        raise TexError(f"This {atom.text} is empty.", atom)
    has_conditions = any(has_relation(cell) or any(map(is_prose, cell)) for row in rows for cell in row)
    if atom.text.endswith("cases") or has_conditions:
        return Apply(ops.CASES, *(term for row in rows for term in _case(cursor, row, atom)))
    if len({len(row) for row in rows}) > 1:
        raise TexError(f"The rows of this {atom.text} differ in length.", atom)
    entries = [inner(cursor, cell) for row in rows for cell in row]
    if atom.text not in _MATRICES:
        return other(
            f"\\begin{{{atom.text}}}{len(rows)}:{' '.join('#' * len(entries))}\\end{{{atom.text}}}", *entries
        )
    return (
        Apply(ops.COLUMN, *entries)
        if len(rows[0]) == 1
        else Apply(ops.ARRAY, *entries, label=str(len(rows[0])))
    )


def _case(cursor: Cursor, cells: list[list[Atom]], owner: Atom) -> tuple[Term, Term]:
    atoms = [atom for cell in cells for atom in cell]
    cells = [cell for cell in cells if cell]
    start = next((at for at, atom in enumerate(atoms) if is_prose(atom)), len(atoms))
    start = min(start, len(cells[0])) if cells else 0
    if len(cells) == 1 and has_relation(atoms[:start]):
        start = next((at + 1 for at, atom in enumerate(atoms[:start]) if _is_item_end(atom)), start)
    value, condition = cursor.expression(without_punctuation(atoms[:start]), owner), atoms[start:]
    if not condition:
        raise TexError("A case has no condition.", owner)
    words = condition[0].text.replace("$", "") if condition[0].shape is Shape.WORD else ""
    if len(condition) == 1 and _ELSE.fullmatch(words):
        return value, OTHERWISE
    if _IF.fullmatch(words) and len(condition[0].parts) <= 1:
        condition = [*(atom for part in condition[0].parts for atom in part), *condition[1:]]
    return value, inner(cursor, condition)
