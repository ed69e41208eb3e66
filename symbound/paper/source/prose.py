"""The running text of a paper, cut into sentences."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from sys import intern

from symbound.paper.source.document import Formula, Place, Sentence

REFERENCE = " \\ref "
_ABBREVIATIONS = (
    "i.i.d i.e e.g w.r.t a.s s.t w.l.o.g w.h.p w.p r.v p.s.d resp cf eq eqn eqs fig sec thm lem al vs"
)
_ITEM = re.compile(
    rf"\b(?i:{'|'.join(map(re.escape, _ABBREVIATIONS.split()))})(?:\.|\b)"
    r"|\\ref|\d+(?:\.\d+)?|[^\W\d_]+(?:['’-][^\W_]+)*|[^\s]"
)
_STOPS = (".", "?", "!")


class _Mark(Enum):
    PARAGRAPH = auto()
    BOUNDARY = auto()


def words_of(text: str) -> list[str]:
    """Words and punctuation marks. An abbreviation is one word, without its last full stop."""
    return [intern(word if word in _STOPS else word.rstrip(".")) for word in _ITEM.findall(text)]


class Prose:
    """Text is added to the end. A place in it is the length of what came before."""

    def __init__(self) -> None:
        self.length = 0
        self._text: list[str] = []
        self._pieces: list[tuple[int, str | Formula | Place | _Mark]] = []
        self._paragraph_start = 0

    def add(self, text: str) -> None:
        self._text.append(text)
        self.length += len(text)

    def _put(self, piece: Formula | Place | _Mark) -> None:
        if text := "".join(self._text):
            self._pieces.append((self.length - len(text), text))
        self._text = []
        self._pieces.append((self.length, piece))

    def add_formula(self, formula: Formula, *, ends_sentence: bool) -> None:
        self._put(formula)
        self.length += 1
        self.add(". " if ends_sentence else "")

    def end_paragraph(self) -> bool:
        """False if there is none to end."""
        if self.length == self._paragraph_start:
            return False
        self._paragraph_start = self.length
        self._put(_Mark.PARAGRAPH)
        return True

    def move(self, place: Place, *, ends_sentence: bool) -> None:
        if ends_sentence:
            self._put(_Mark.BOUNDARY)
        self._put(place)

    def pieces(self) -> tuple[tuple[int, str | Formula], ...]:
        self._put(_Mark.BOUNDARY)
        return tuple((offset, piece) for offset, piece in self._pieces if isinstance(piece, str | Formula))

    def sentences(self) -> Iterator[Sentence]:
        self._put(_Mark.BOUNDARY)
        items: list[str | Formula] = []
        place = start_place = Place()
        start, is_parted = 0, False
        for offset, piece in self._pieces:
            if isinstance(piece, Place):
                place = piece
            elif piece is _Mark.PARAGRAPH:
                is_parted = True
            for item in (
                words_of(piece) if isinstance(piece, str) else () if isinstance(piece, Place) else (piece,)
            ):
                if item is _Mark.PARAGRAPH:
                    continue
                if items and (item is _Mark.BOUNDARY or _starts_sentence(items, item, is_parted=is_parted)):
                    yield Sentence(tuple(items), start_place, start)
                    items = []
                if not isinstance(item, _Mark):
                    start_place, start = (start_place, start) if items else (place, offset)
                    items.append(item)
                is_parted = False


def _is_display(item: object) -> bool:
    return isinstance(item, Formula) and item.environment is not None


def _starts_sentence(items: list[str | Formula], item: object, *, is_parted: bool) -> bool:
    """Authors put blank lines around a display, and leave out its full stop or put one too many."""
    last = items[-1]
    if item in _STOPS:
        return False
    if _is_display(last) or (last in _STOPS and len(items) > 1 and _is_display(items[-2])):
        return item[0].isupper() if isinstance(item, str) else last in _STOPS
    return last in _STOPS or (is_parted and not _is_display(item))
