"""The running text of a paper, kept to tell what each formula's sentence says."""

import re

FORMULA = "$"
REFERENCE = " \\ref "
BREAK = "\0"  # Between paragraphs.
BOUNDARY = "\1"  # At each end of a theorem or a proof, and at a heading.
REACH = 200

_ABBREVIATIONS = "i.e e.g w.r.t i.i.d a.s s.t w.l.o.g w.p resp cf eq eqn eqs fig sec thm lem al vs".split()  # noqa: SIM905
_STOP = re.compile(
    "(?=[.?!\0\1])(?:[\0\1]|"
    + "".join(rf"(?<!\b{re.escape(word)})" for word in _ABBREVIATIONS)
    + r"[.?!](?=[\s\0\1]|$))",
    re.IGNORECASE,
)
_BLANK = " \t\n" + BREAK


class Prose:
    """Text is added to the end; places in it are offsets."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []

    def add(self, text: str) -> None:
        self._pieces.append(text)
        self.length += len(text)

    def _text(self) -> str:
        if len(self._pieces) != 1:
            self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def before(self, offset: int, *, across_breaks: bool = False) -> str:
        """The sentence so far. A display may stand after a blank line, and still belong to the sentence."""
        text = self._text()[max(0, offset - REACH) : offset]
        end = len(text.rstrip(_BLANK + ".")) if across_breaks else len(text)
        start = max((stop.end() for stop in _STOP.finditer(text) if stop.end() <= end), default=0)
        return _tidy(text[start:])

    def sentence_end(self, offset: int) -> int:
        text = self._text()
        stop = _STOP.search(text, offset, offset + REACH)
        return stop.end() if stop else offset + REACH

    def after(self, offset: int) -> str:
        """The rest of the sentence."""
        return _tidy(self._text()[offset : self.sentence_end(offset)])

    def next_words(self, offset: int) -> int:
        """Where the text goes on, past any stop and blank line."""
        text = self._text()[offset : offset + REACH]
        return offset + len(text) - len(text.lstrip(_BLANK + "."))


def _tidy(text: str) -> str:
    return " ".join(text.replace(BREAK, " ").replace(BOUNDARY, " ").split())
