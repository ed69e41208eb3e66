"""Joins atoms that print as one thing: a letter and its font, the letters of a name, the strokes of a sign."""

import re
from dataclasses import replace
from itertools import groupby

from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Shape, spell

_JOINED = {(":", "="): ":=", ("=", ":"): ":=", ("<", "="): "\\le", (">", "="): "\\ge", ("=", "="): "="} | {
    ("\\not", "="): "\\ne",
    ("\\not", "\\in"): "\\notin",
    ("\\not", "\\le"): "\\nleq",
    ("\\not", "\\ge"): "\\ngeq",
    ("\\not", "<"): "\\nless",
    ("\\not", ">"): "\\ngtr",
    ("\\not", "\\preceq"): "\\npreceq",
    ("\\not", "\\succeq"): "\\nsucceq",
    ("\\not", "\\subseteq"): "\\nsubseteq",
    ("<", "<"): "\\ll",
    (">", ">"): "\\gg",
}
# Names that are typed without a backslash, which no one means as a product of their letters.
_TYPED_NAME = re.compile(
    r"log|exp|max|min|sup|inf|CVa[rR]|Var|Cov|diag|sign|sgn|[A-Z](?=[a-z]*[aeiou])[a-z]{3,}"
)
_TYPED_CALL = re.compile(
    r"(?:ln|tr|Tr|trace|rank|dim|Pr|KL|kl|TV|VC|err|det|var|sin|cos|tanh|sqrt|poly|[A-Z][aeiou][a-z])$"
)


def named(name: str, start: int, stop: int) -> Atom:
    """An upright name, which may be one of LaTeX's own operators."""
    command = known.SYNONYMS.get(f"\\{name}", f"\\{name}")
    if command in known.NAMED_OPERATORS:
        return Atom(Shape.SIGN, command, start, stop)
    if len(name) == 1 and name.isalpha():
        return Atom(Shape.LETTER, "e" if name == "e" else f"\\mathrm{{{name}}}", start, stop)
    return Atom(Shape.WORD, name, start, stop)


def in_font(font: str, atoms: list[Atom]) -> list[Atom]:
    def is_plain(atom: Atom) -> bool:
        return atom.shape in (Shape.LETTER, Shape.WORD) and atom.text.isalpha()

    styled: list[Atom] = []
    for plain, group in groupby(atoms, is_plain):
        run = list(group)
        name = "".join(atom.text for atom in run)
        one_name = len(name) > (2 if font in known.BOLD_FONTS and name != "Pr" else 1)
        if plain and (one_name or font == "\\mathrm"):
            styled.append(replace(named(name, run[0].start, run[-1].stop), gap=run[0].gap))
        else:
            styled += [_styled(font, atom) for atom in run]
    return styled


def _styled(font: str, atom: Atom) -> Atom:
    if atom.shape not in (Shape.LETTER, Shape.DIGIT) or font == "\\mathit":
        return atom
    if font == "\\mathrm" or (atom.shape is Shape.DIGIT and font not in {*known.BOLD_FONTS, "\\mathbb"}):
        return atom
    return replace(atom, shape=Shape.LETTER, text=f"{font}{{{atom.text}}}")


def accented(accent: str, atoms: list[Atom], start: int) -> list[Atom]:
    base, *scripts = atoms or [Atom(Shape.FAULT, f"{accent} has nothing under it.", start, start + 1)]
    is_name = base.shape is Shape.WORD and base.text.isalpha()
    if (is_name or base.shape is Shape.LETTER) and all(
        atom.shape is Shape.SCRIPT and atom.text == "_" for atom in scripts
    ):
        return [replace(base, shape=Shape.LETTER, text=f"{accent}{{{spell([base])[0]}}}"), *scripts]
    return [Atom(Shape.COMMAND, accent, start, start + 1, (atoms,))]


def settle_groups(atoms: list[Atom]) -> list[Atom]:
    """Braces print nothing, so they go, unless they may mark out an operand."""
    settled: list[Atom] = []
    for place, atom in enumerate(atoms):
        following = atoms[place + 1] if place + 1 < len(atoms) else None
        if atom.shape is Shape.SCRIPT and place and _repeats_script(atoms, place):
            settled.append(replace(atom, shape=Shape.FAULT, text=f"A double {atom.text} needs braces."))
        elif atom.shape is not Shape.GROUP or _marks_operand(atom, settled, following):
            settled.append(atom)
        elif len(atom.inside) == 1 and atom.inside[0].is_sign(","):
            settled.append(replace(atom.inside[0], size="braced"))
        elif atom.inside:
            atom.inside[0].gap = max(atom.gap, atom.inside[0].gap)
            atom.inside[0].start, atom.inside[-1].stop = atom.start, atom.stop
            settled += atom.inside
    return settled


def _repeats_script(atoms: list[Atom], place: int) -> bool:
    before = atoms[place - 1]
    return before.shape is Shape.SCRIPT and before.text == atoms[place].text and before.size != "prime"


def _marks_operand(group: Atom, before: list[Atom], following: Atom | None) -> bool:
    bases = [atom for atom in group.inside if atom.shape is not Shape.SCRIPT]
    owner = next((atom for atom in reversed(before) if atom.shape is not Shape.SCRIPT), None)
    if (
        not bases
        or bases[0].is_sign("(", "[", "\\{")
        or any(atom.is_among(known.RELATIONS) for atom in bases)
    ):
        return False
    if owner and owner.is_sign(*known.SCALAR_FUNCTIONS, "/"):
        return True
    if group.size == "brace" and any(atom.is_sign("+", "-") for atom in bases[1:]):
        joins = owner is not None and (owner.shape is not Shape.SIGN or owner.is_sign("-", "\\cdot"))
        if joins or (following and (following.shape is not Shape.SIGN or following.is_sign("\\cdot", "/"))):
            return True
    return len(bases) > 1 and following is not None and following.shape is Shape.SCRIPT


def join_signs(atoms: list[Atom]) -> list[Atom]:
    joined: list[Atom] = []
    for atom in _typed_names(atoms):
        last = joined[-1] if joined else None
        if atom.is_sign("'") and last and not last.is_sign("'", "*", "\\star"):
            joined.append(Atom(Shape.SCRIPT, "^", atom.start, atom.stop, ([atom],), size="prime"))
        elif last and last.shape is atom.shape is Shape.SIGN and (last.text, atom.text) in _JOINED:
            joined[-1] = replace(last, text=_JOINED[last.text, atom.text], stop=atom.stop)
        elif last and atom.is_sign(".") and last.is_sign(".", "\\dots"):
            joined[-1] = replace(last, text="\\dots", stop=atom.stop)
        else:
            joined.append(atom)
    return joined


def _typed_names(atoms: list[Atom]) -> list[Atom]:
    """``log n`` is not the product of four letters."""
    found: list[Atom] = []
    place = 0
    while place < len(atoms):
        end = place
        while (
            end < len(atoms)
            and atoms[end].shape is Shape.LETTER
            and len(atoms[end].text) == 1
            and (end == place or atoms[end].start == atoms[end - 1].stop)
        ):
            end += 1
        run = "".join(atom.text for atom in atoms[place:end])
        called = end < len(atoms) and atoms[end].is_sign("(", "[")
        if run == "arg" and end < len(atoms) and atoms[end].text in ("\\min", "\\max"):
            run, end = run + atoms[end].text[1:], end + 1
            found.append(replace(named(run, atoms[place].start, atoms[end - 1].stop), gap=atoms[place].gap))
            place = end
        elif match := len(run) > 1 and (_TYPED_NAME.search(run) or (called and _TYPED_CALL.search(run))):
            start, stop = match.span()
            if _is_one_word(run, match):
                start, stop = 0, len(run)
            first, last = atoms[place + start], atoms[place + stop - 1]
            found += atoms[place : place + start]
            found.append(replace(named(run[start:stop], first.start, last.stop), gap=first.gap))
            place += stop
        else:
            found += atoms[place : max(end, place + 1)]
            place = max(end, place + 1)
    return found


def _is_one_word(run: str, name: re.Match[str]) -> bool:
    """As softmax, codim and atanh are. In nlog and 2nKL the first letter is a factor."""
    rest = len(run) - len(name[0])
    return run.islower() and rest > (name[0] in ("log", "ln", "exp", "sqrt"))
