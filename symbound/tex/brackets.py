"""Pairs brackets, and the bars that look the same at both ends. What has no partner stays a sign."""

from dataclasses import replace

from symbound.formula.errors import MAX_NESTING
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Gap, Shape, TexError

_CLOSERS = {
    "(": (")", "]"),
    "[": ("]", ")"),
    "\\{": ("\\}",),
    "\\langle": ("\\rangle",),
    "\\lfloor": ("\\rfloor",),
    "\\lceil": ("\\rceil",),
    "\\llbracket": ("\\rrbracket",),
    "|": ("|",),
    "\\|": ("\\|",),
}
_BARS = ("|", "\\|")
_SEARCH_LIMIT = 2_000
_MOST_BARS = 15


def pair_brackets(atoms: list[Atom], depth: int = 0) -> list[Atom]:
    levels: list[list[Atom]] = [[]]
    for atom in atoms:
        if depth + len(levels) > MAX_NESTING:
            raise TexError(f"The formula is nested more than {MAX_NESTING} deep, which is the limit.", atom)
        if atom.parts:
            atom.parts = tuple(pair_brackets(part, depth + len(levels)) for part in atom.parts)
        if (
            len(levels) > 2
            and levels[-1][0].text == "|"
            and atom.text != "|"
            and _closes(atom, levels[-2][0])
        ):
            # The bar of a condition may be typed as one that opens.
            levels[-2:] = [levels[-2] + levels[-1]]
        if (
            atom.shape is Shape.SIGN
            and atom.text in _CLOSERS
            and (atom.text not in _BARS or atom.size == "left")
        ):
            levels.append([atom])
        elif len(levels) > 1 and _closes(atom, levels[-1][0]):
            opening, *inside = levels.pop()
            levels[-1].append(_bracket(opening, _pair_bars(inside), atom))
        else:
            levels[-1].append(atom)
    return _pair_bars([atom for level in levels for atom in level])


def _closes(atom: Atom, opening: Atom) -> bool:
    return atom.is_sign(*_CLOSERS[opening.text]) and (atom.text not in _BARS or atom.size == "right")


def _bracket(opening: Atom, inside: list[Atom], closing: Atom) -> Atom:
    if opening.text == "|" and len(inside) == 1 and inside[0].is_bracket("|"):
        return replace(inside[0], text="\\|", closing="\\|", start=opening.start, stop=closing.stop)
    return replace(opening, shape=Shape.BRACKET, stop=closing.stop, parts=(inside,), closing=closing.text)


def ends_operand(atom: Atom) -> bool:
    return atom.shape is not Shape.SIGN or atom.text in ("!", "\\%", "\\infty", "\\dots")


def _pair_bars(atoms: list[Atom]) -> list[Atom]:
    """Bars pair within the runs between relation signs."""
    if not any(atom.is_sign(*_BARS) for atom in atoms):
        return atoms
    paired: list[Atom] = []
    run: list[Atom] = []
    for atom in atoms:
        if atom.is_among(known.RELATIONS) or atom.is_sign("\\mid", ":"):
            paired += [*_pair_run(run), atom]
            run = []
        else:
            run.append(atom)
    return paired + _pair_run(run)


def _pair_run(atoms: list[Atom]) -> list[Atom]:
    bars = [place for place, atom in enumerate(atoms) if atom.is_sign(*_BARS) and atom.size != "middle"]
    if len(bars) % 2:
        return _around_a_condition(atoms, bars)
    if (openings := _opening_bars(atoms, bars)) is None:
        return atoms
    levels: list[list[Atom]] = [[]]
    for place, atom in enumerate(atoms):
        if place in openings:
            levels.append([atom])
        elif place in bars:
            opening, *inside = levels.pop()
            levels[-1].append(_bracket(opening, inside, atom))
        else:
            levels[-1].append(atom)
    return levels[0]


def _around_a_condition(atoms: list[Atom], bars: list[int]) -> list[Atom]:
    """Pairs the bars on each side of the one that can start a condition, if only one can."""
    found = []
    for place in bars[::2] if 1 < len(bars) <= _MOST_BARS else ():
        before, after = _pair_run(atoms[:place]), _pair_run(atoms[place + 1 :])
        has_operands = before and after and after[0].shape is not Shape.SCRIPT
        if (
            atoms[place].text == "|"
            and has_operands
            and (ends_operand(before[-1]) or before[-1].is_sign("\\cdot"))
            and not any(atom.is_sign(*_BARS) for atom in (*before, *after))
        ):
            found.append([*before, atoms[place], *after])
    return found[0] if len(found) == 1 else atoms


def _opening_bars(atoms: list[Atom], bars: list[int]) -> frozenset[int] | None:
    """A bar closes as soon as it can, provided that the rest then pair up too."""
    pending: list[tuple[int, tuple[int, ...], frozenset[int]]] = [(0, (), frozenset())]
    for _ in range(_SEARCH_LIMIT):
        if not pending:
            break
        done, unclosed, openings = pending.pop()
        if done == len(bars):
            if not unclosed:
                return openings
            continue
        place = bars[done]
        opens = (done + 1, (*unclosed, place), openings | {place})
        options = [opens] if len(unclosed) < min(len(bars) - done, MAX_NESTING) else []
        if unclosed and _may_close(
            atoms, unclosed[-1], place, place - 1 in bars and place - 1 not in openings
        ):
            # No one takes the absolute value of a numeral, so |2|x| - 1| nests.
            numeral = all(atom.shape is Shape.DIGIT for atom in atoms[unclosed[-1] + 1 : place])
            options.insert(0 if numeral else len(options), (done + 1, unclosed[:-1], openings))
        pending += options
    return None


def _may_close(atoms: list[Atom], opening: int, place: int, after_closing: bool) -> bool:
    first, bar, before = atoms[opening], atoms[place], atoms[place - 1]
    if first.text != bar.text or (first.size != bar.size and bar.size != "right"):
        return False
    if atoms[opening + 1].shape is Shape.SCRIPT or (bar.gap is Gap.WIDE and not after_closing):
        return False
    return after_closing or ends_operand(before) or (before.is_sign("\\cdot") and place == opening + 2)
