"""Signs that are typed in place of others, or left out, where what stands around them leaves no doubt."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile

from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Gap, Shape, bare_letter
from symbound.tex.brackets import ends_operand, pair_brackets

REPEATED = "repeated"
"""The size of a sign that starts a row, after a row that ended with it."""

_SMALL_SIGNS = {large: small for small, large in known.LARGE_SIGNS.items()}
_ROUNDS = ("t", "s", "\\tau")
_ABBREVIATIONS = ("s.t.", "s.t", "w.h.p.", "w.p.", "a.s.")
_END_MARKS = ("\\Box", "\\square", "\\blacksquare")


def as_meant(atoms: list[Atom]) -> list[Atom]:
    """For atoms whose brackets are paired, and for their parts."""
    rules = {}
    for atom in atoms:
        if atom.parts:
            atom.parts = tuple(map(as_meant, atom.parts))
        if atom.text in _RULES:
            rules[_RULES[atom.text]] = True
    for rule in rules:
        atoms = rule(atoms)
    return atoms


def _visible(atoms: list[Atom]) -> Atom | None:
    return next((atom for atom in atoms if not atom.is_sign("&", "\\\\")), None)


def _follows_operand(atoms: list[Atom], place: int) -> bool:
    before = _visible(atoms[:place][::-1])
    return before is not None and ends_operand(before)


def _is_operand(atom: Atom | None) -> bool:
    if atom is None or atom.shape is Shape.SCRIPT:
        return False
    return atom.shape is not Shape.SIGN or atom.text in {
        *known.NAMED_OPERATORS,
        "\\nabla",
        "\\partial",
        "\\infty",
    }


def _operators_by_place(atoms: list[Atom]) -> list[Atom]:
    """A ∪ with an index and nothing before it is ⋃, and a ⋃ with no index between like operands is ∪."""
    for place, atom in enumerate(atoms[:-1]):
        after = atoms[place + 1]
        if atom.shape is not Shape.SIGN:
            continue
        if atom.text in known.LARGE_SIGNS and after.text == "_" and not _follows_operand(atoms, place):
            atom.text = known.LARGE_SIGNS[atom.text]
        elif (
            atom.text in _SMALL_SIGNS and place and _is_operand(after) and _stands_between_likes(atoms, place)
        ):
            atom.text = _SMALL_SIGNS[atom.text]
    return atoms


def _stands_between_likes(atoms: list[Atom], place: int) -> bool:
    """Unlike the sign in c ⋁ a_i, which has a factor before it."""
    has_script = [atom.shape for atom in atoms[place + 2 : place + 3]] == [Shape.SCRIPT]
    return atoms[place - 1].shape is (Shape.SCRIPT if has_script else atoms[place + 1].shape)


def _angle_brackets(atoms: list[Atom]) -> list[Atom]:
    """In <a, b>, if one of the two signs lacks a side. A formula in which some such pair is in doubt keeps all."""
    signs = [place for place, atom in enumerate(atoms) if atom.is_among(known.RELATIONS)]
    pairs = [
        (start, stop)
        for start, stop in pairwise(signs)
        if (atoms[start].text, atoms[stop].text) == ("<", ">")
        and sum(atom.is_sign(",") for atom in atoms[start:stop]) == 1
    ]

    def is_sure(start: int, stop: int) -> bool:
        before, after = _visible(atoms[:start][::-1]), _visible(atoms[stop + 1 :])
        lacks_left = before is not None and (before.is_among(known.RELATIONS) or before.is_sign("+", "-"))
        lacks_right = after is None or after.is_among(known.RELATIONS) or after.is_sign(",")
        is_whole = not any(
            atom.gap is Gap.WIDE or atom.is_sign("&", "\\\\") for atom in atoms[start + 1 : stop]
        )
        is_repeated = before is not None and before.is_sign("<")
        return is_whole and not is_repeated and (lacks_right or (lacks_left and not _is_operand(after)))

    if all(is_sure(*pair) for pair in pairs):
        for start, stop in reversed(pairs):
            opening, closing = replace(atoms[start], text="\\langle"), replace(atoms[stop], text="\\rangle")
            atoms[start : stop + 1] = pair_brackets([opening, *atoms[start + 1 : stop], closing])
    return atoms


def _bars(atoms: list[Atom]) -> list[Atom]:
    """A \\mid that starts a side starts no condition, so the author types bars with it."""
    places = [place for place, atom in enumerate(atoms) if atom.is_sign("\\mid")]
    if len(places) % 2 or all(place and not atoms[place - 1].is_among(known.RELATIONS) for place in places):
        return atoms
    return pair_brackets([replace(atom, text="|") if atom.is_sign("\\mid") else atom for atom in atoms])


def _gradients_of_rounds(atoms: list[Atom]) -> list[Atom]:
    """∇_t is the gradient of round t, and no operator, where it is transposed or has nothing to act on."""
    for place, atom in enumerate(atoms):
        is_accented = atom.text in known.ACCENTS and [part.text for part in atom.inside] == ["\\nabla"]
        if not (is_accented or atom.is_sign("\\nabla")):
            continue
        end = next(
            (at for at in range(place + 1, len(atoms)) if atoms[at].shape is not Shape.SCRIPT), len(atoms)
        )
        scripts = {script.text: [part.text for part in script.inside] for script in atoms[place + 1 : end]}
        after = _visible(atoms[end:])
        may_act = _is_operand(after) or (after is not None and after.is_sign("\\cdot", "\\times", "-"))
        if after and after.is_sign("-") and any(each.text == atom.text for each in atoms[end + 1 : end + 2]):
            may_act = False
        if (scripts.get("_") or [""])[0] in _ROUNDS and (
            scripts.get("^") in (["\\top"], ["T"]) or not may_act
        ):
            name = f"{atom.text}{{\\nabla}}" if is_accented else atom.text
            atoms[place] = replace(atom, shape=Shape.LETTER, text=name, parts=())
    return atoms


def _norms_in_braces(atoms: list[Atom]) -> list[Atom]:
    """The subscript of {‖x‖}_2 is that of the norm."""
    for place, atom in enumerate(atoms):
        is_plain = atom.shape is Shape.GROUP and not atom.size and len(atom.inside) == 1
        if is_plain and atom.inside[0].is_bracket("\\|", "\\langle"):
            scripts = takewhile(lambda script: script.shape is Shape.SCRIPT, atoms[place + 1 :])
            if any(script.text == "_" for script in scripts):
                atoms[place] = replace(atom.inside[0], start=atom.start, stop=atom.stop, gap=atom.gap)
    return atoms


def _commas_after_dots(atoms: list[Atom]) -> list[Atom]:
    """As in x_1, … x_n."""
    for place in reversed(range(2, len(atoms) - 1)):
        dots, after = atoms[place], atoms[place + 1]
        is_item = after.shape is Shape.LETTER and after.gap is not Gap.WIDE
        if is_item and dots.is_sign("\\dots") and atoms[place - 1].is_sign(","):
            atoms.insert(place + 1, replace(dots, text=",", gap=Gap.NONE))
    return atoms


def _abbreviations(atoms: list[Atom]) -> list[Atom]:
    """Such as s.t., typed as mathematics."""
    for place in reversed(range(len(atoms) - 2)):
        if place and atoms[place - 1].is_sign("."):
            continue
        for typed in _ABBREVIATIONS:
            run = atoms[place : place + len(typed)]
            if [bare_letter(atom.text) or atom.text for atom in run] == [*typed] and _is_set_apart(
                atoms, place, typed
            ):
                word = Atom(Shape.WORD, typed, run[0].start, run[-1].stop, gap=run[0].gap)
                atoms[place : place + len(typed)] = [word]
    return atoms


def _is_set_apart(atoms: list[Atom], place: int, typed: str) -> bool:
    """Without its last point, s.t is an abbreviation only where it starts a row."""
    return typed.endswith(".") or (place > 0 and atoms[place - 1].is_sign("\\\\"))


def _repeated_signs(atoms: list[Atom]) -> list[Atom]:
    for place, atom in enumerate(atoms):
        if atom.is_sign("\\\\"):
            before, after = _visible(atoms[:place][::-1]), _visible(atoms[place:])
            if before and after and after.is_sign(before.text) and after.is_sign("-", *known.TIMES):
                after.size = REPEATED
    return atoms


def _without_end_mark(atoms: list[Atom]) -> list[Atom]:
    *body, last = atoms
    is_apart = body and ((last.gap is Gap.WIDE and ends_operand(body[-1])) or body[-1].is_sign("."))
    return body if last.is_sign(*_END_MARKS) and is_apart else atoms


_RULES: dict[str, Callable[[list[Atom]], list[Atom]]] = {
    **dict.fromkeys((*known.LARGE_SIGNS, *_SMALL_SIGNS), _operators_by_place),
    **dict.fromkeys(("\\nabla", "\\hat", "\\tilde", "\\bar"), _gradients_of_rounds),
    **dict.fromkeys(_END_MARKS, _without_end_mark),
    "": _norms_in_braces,
    ">": _angle_brackets,
    "\\mid": _bars,
    "\\dots": _commas_after_dots,
    ".": _abbreviations,
    "\\\\": _repeated_signs,
}
"""Each is tried where its sign occurs. Braces have no text."""
