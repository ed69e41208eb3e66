"""Atoms: the visible pieces of a formula, after spacing, sizes and colours are gone."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import lru_cache

from symbound.formula.errors import FormulaError
from symbound.tex.vocabulary import COMMANDS, CONNECTIVES, LETTERS, RELATIONS


class Shape(Enum):
    LETTER = auto()
    """With its font and accents: ``\\hat{\\mathcal{R}}``."""
    DIGIT = auto()
    WORD = auto()
    """An upright name or a piece of prose. `parts` holds the formulas inside the prose."""
    SIGN = auto()
    COMMAND = auto()
    """A fraction, root, binomial coefficient or wide accent, with its arguments in `parts`."""
    SCRIPT = auto()
    BRACKET = auto()
    """`text` is the opening and `closing` the closing delimiter."""
    GROUP = auto()
    """Braces that may be meant as brackets, though they print nothing."""
    TABLE = auto()
    """A matrix, or cases."""
    FAULT = auto()
    """What TeX itself would reject. `text` says why."""


class Gap(IntEnum):
    NONE = 0
    THIN = 1
    WIDE = 2


@dataclass(slots=True, eq=False)
class Atom:
    shape: Shape
    text: str
    start: int
    """The index of its first token."""
    stop: int
    parts: tuple[list["Atom"], ...] = ()
    gap: Gap = Gap.NONE
    """The space that the author put before it."""
    size: str = ""
    closing: str = ""
    note: Sequence["Atom"] = ()
    """What is written above or below a relation sign."""

    def is_sign(self, *texts: str) -> bool:
        return self.text in texts and self.shape is Shape.SIGN

    def is_among(self, texts: frozenset[str]) -> bool:
        return self.text in texts and self.shape is Shape.SIGN

    def is_bracket(self, *openings: str) -> bool:
        return self.text in openings and self.shape is Shape.BRACKET

    @property
    def inside(self) -> list["Atom"]:
        return self.parts[0]


Atoms = Sequence[Atom]
Spelling = tuple[str, ...]
"""Pieces of LaTeX, one for each letter or sign, that are the same however the author typed them."""


class TexError(FormulaError):
    """A LaTeX formula cannot be read. `index` is the token at fault."""

    def __init__(self, reason: str, atom: Atom | None = None) -> None:
        super().__init__(reason)
        self.index = atom.start if atom else 0


def content_of(atom: Atom) -> tuple[object, ...]:
    """All its fields, as plain values."""
    has_parts = atom.parts or atom.note
    parts = tuple([tuple(map(content_of, part)) for part in (*atom.parts, atom.note)]) if has_parts else ()
    return (
        atom.shape._name_,
        atom.text,
        atom.start,
        atom.stop,
        atom.gap._name_,
        atom.size,
        atom.closing,
        parts,
    )


def without_breaks(atoms: Atoms) -> list[Atom]:
    return [atom for atom in atoms if atom.text not in ("&", "\\\\") or atom.shape is not Shape.SIGN]


def superscripts_last(atoms: Atoms) -> list[Atom]:
    """The one order of a name's scripts, in whichever they were typed."""
    return sorted(atoms, key=lambda atom: atom.shape is Shape.SCRIPT and atom.text == "^")


def split(atoms: Atoms, is_separator: Callable[[Atom], bool]) -> tuple[list[list[Atom]], list[Atom]]:
    """The runs between the separators, and the separators."""
    runs: list[list[Atom]] = [[]]
    separators = []
    for atom in atoms:
        if is_separator(atom):
            separators.append(atom)
            runs.append([])
        else:
            runs[-1].append(atom)
    return runs, separators


def split_at(atoms: Atoms, *signs: str) -> list[list[Atom]]:
    return split(atoms, lambda atom: atom.is_sign(*signs))[0]


def spell(atoms: Atoms) -> Spelling:
    pieces: list[str] = []
    _add_spelling(atoms, pieces)
    return tuple(filter(None, pieces))


_AS_THEY_STAND = (Shape.LETTER, Shape.DIGIT)


def _add_spelling(atoms: Atoms, pieces: list[str]) -> None:
    for atom in atoms:
        if not atom.parts and atom.shape in _AS_THEY_STAND:
            pieces.append(atom.text)
        elif atom.text in ("&", "\\\\") and atom.shape is Shape.SIGN:
            continue
        elif atom.shape is Shape.FAULT:
            raise TexError(atom.text, atom)
        elif atom.shape is Shape.BRACKET:
            pieces.append(atom.text)
            _add_spelling(atom.inside, pieces)
            pieces.append(atom.closing)
        elif atom.shape is Shape.TABLE:
            pieces.append(f"\\begin{{{atom.text}}}")
            for cell in atom.inside:
                pieces += spell([cell]) or [cell.text]
            pieces.append(f"\\end{{{atom.text}}}")
        else:
            pieces.append(f"\\mathrm{{{atom.text}}}" if atom.shape is Shape.WORD else atom.text)
            for part in atom.parts:
                pieces.append("{")
                _add_spelling(part, pieces)
                pieces.append("}")


_DECORATED = re.compile(r"(?:\\[A-Za-z]+\{)+(\\?[A-Za-z]+)\}+")
_CONTROL_WORD = re.compile(r"\\[A-Za-z]+")


@lru_cache(maxsize=1024)
def bare_letter(piece: str) -> str | None:
    """The letter under the fonts and accents, if the piece is a letter. A ∇ is one in ∇_t."""
    letter = match[1] if (match := _DECORATED.fullmatch(piece)) else piece
    is_letter = letter in LETTERS or letter == "\\nabla" or (len(letter) == 1 and letter.isalpha())
    return letter if is_letter else None


def letters_in(spelling: Iterable[str]) -> frozenset[str]:
    """The bare letters, and the names of several letters."""
    return frozenset(
        letter
        for piece in spelling
        if (letter := bare_letter(piece) or (piece if "\\mathrm{" in piece else None))
    )


def is_unknown_command(piece: str) -> bool:
    """A macro that was not expanded may stand for anything."""
    return _CONTROL_WORD.fullmatch(piece) is not None and piece not in COMMANDS


def bases(atoms: Atoms) -> list[Atom]:
    return [atom for atom in atoms if atom.shape is not Shape.SCRIPT]


def has_relation(atoms: Atoms) -> bool:
    return any(atom.is_among(RELATIONS) for atom in atoms)


def without_punctuation(atoms: Atoms) -> list[Atom]:
    kept = list(atoms)
    while kept and kept[-1].is_sign(",", ".", ";", "&", "\\\\"):
        kept.pop()
    return kept


def is_comma(atom: Atom) -> bool:
    if atom.shape is Shape.WORD:
        return atom.text.strip(" ,") == "and"
    return atom.is_sign(",", ";") and atom.size != "braced"


def is_prose(atom: Atom) -> bool:
    """Whether it is upright text that speaks about the formula, unlike a name such as "training error"."""
    text = atom.text.strip()
    if atom.shape is not Shape.WORD or not text:
        return False
    return bool(re.search(r"[(),;:$\[\]]|\.(?!\d)", text)) or text.lower().split()[0] in CONNECTIVES


@lru_cache(maxsize=8192)
def as_latex(spelling: Spelling) -> str:
    text = ""
    for before, piece in zip(("", *spelling), spelling, strict=False):
        text += f" {piece}" if piece[0].isalpha() and _CONTROL_WORD.fullmatch(before) else piece
    return re.sub(r"([_^])\{([A-Za-z0-9*])\}", r"\1\2", text).replace("^{'}", "'")
