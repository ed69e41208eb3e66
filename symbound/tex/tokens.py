"""LaTeX source as tokens that remember where they were written.

A token's text is a control word (``\\frac``), a control symbol (``\\{``) or one character. As in TeX, a
comment vanishes with its line break, a run of white space is one ``" "``, white space after a control word
is dropped, and a blank line is ``\\par``.
"""

import re
from collections.abc import Callable, Iterable
from sys import intern
from typing import NamedTuple

SPACE = " "
PARAGRAPH = "\\par"
BAD_BYTE = "\ufffd"
"""What a byte that could not be decoded has become. It is no letter."""


class Position(NamedTuple):
    """A place in a file. Lines and columns count from 1, and a column counts characters."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Token(NamedTuple):
    text: str
    file: str = ""
    line: int = 1
    column: int = 1

    @property
    def position(self) -> Position:
        return tuple.__new__(Position, self[1:])  # Twice as fast as the constructor.

    def spelt(self, texts: Iterable[str]) -> list["Token"]:
        """Tokens with these texts, all at this token's place."""
        _, file, line, column = self
        return [Token(text, file, line, column) for text in texts]


Tokens = tuple[Token, ...]

_TOKEN = r"(\\[%s]+)|(\s+)|(%%[^\n]*)|(\\[\s\S]?|.)"
_ORDINARY = re.compile(_TOKEN % "A-Za-z")
_AT_IS_LETTER = re.compile(_TOKEN % "A-Za-z@")
_EXPL3 = re.compile(_TOKEN % "A-Za-z@_:")
_WORD, _BLANK, _COMMENT = 1, 2, 3
_PLAIN = frozenset(map(chr, range(33, 127))) - {"\\", "%"}
_CONTROL_WORD = re.compile(r"\\[A-Za-z@]+")


class Lexer:
    """Cuts tokens from a text one at a time, since what was read can change how the rest is cut."""

    def __init__(
        self,
        text: str,
        start: Position = Position("", 1, 1),  # noqa: B008
        on_comment: Callable[[Token], Token | None] | None = None,
    ) -> None:
        """`on_comment` sees each comment whole, and may return a token to stand in its place."""
        self.text = text
        self.file = start.file
        self.at_is_letter = self.in_expl3 = False
        self._on_comment = on_comment
        self._index = 0
        self._line = start.line
        self._before_line = -start.column
        self._drop_space = False

    def next(self) -> Token | None:
        index = self._index
        if (character := self.text[index : index + 1]) in _PLAIN:  # Most of a formula, so it has a short cut.
            self._index, self._drop_space = index + 1, False
            return tuple.__new__(Token, (character, self.file, self._line, index - self._before_line))
        if character == SPACE and self.text[index + 1 : index + 2] in _PLAIN and not self._drop_space:
            self._index = index + 1
            return tuple.__new__(Token, (SPACE, self.file, self._line, index - self._before_line))
        pattern = _EXPL3 if self.in_expl3 else _AT_IS_LETTER if self.at_is_letter else _ORDINARY
        while match := pattern.match(self.text, self._index):
            text, kind = match[0], match.lastindex
            line, column = self._line, self._index - self._before_line
            drop_space, self._drop_space = self._drop_space, kind in (_WORD, _COMMENT)
            self._pass(text)
            if kind == _BLANK:
                if text.count("\n") > 1:
                    return Token(PARAGRAPH, self.file, line, column)
                if not drop_space:
                    return Token(SPACE, self.file, line, column)
            elif kind == _COMMENT:
                if self._on_comment and (kept := self._on_comment(Token(text, self.file, line, column))):
                    return kept
            else:
                text = "\\ " if text[-1].isspace() else intern(text)
                return tuple.__new__(Token, (text, self.file, line, column))
        return None

    def take(self, pattern: re.Pattern[str]) -> str:
        """Pass over the raw text that matches here, if any, and return it."""
        match = pattern.match(self.text, self._index)
        if not (match and match[0]):
            return ""
        self._drop_space = False
        self._pass(match[0])
        return match[0]

    def __copy__(self) -> "Lexer":
        twin = Lexer(self.text, Position(self.file, 1, 1), self._on_comment)
        twin.at_is_letter, twin.in_expl3 = self.at_is_letter, self.in_expl3
        twin.rewind(self.mark())
        return twin

    def mark(self) -> tuple[int, int, int, bool]:
        return self._index, self._line, self._before_line, self._drop_space

    def rewind(self, mark: tuple[int, int, int, bool]) -> None:
        self._index, self._line, self._before_line, self._drop_space = mark

    def _pass(self, text: str) -> None:
        if "\n" in text:
            self._line += text.count("\n")
            self._before_line = self._index + text.rindex("\n")
        self._index += len(text)


def tokenize(text: str, file: str = "", line: int = 1, column: int = 1) -> Tokens:
    """All the tokens of a text that starts at the given place. No macro is expanded."""
    return tuple(iter(Lexer(text, Position(file, line, column)).next, None))


def untokenize(tokens: Iterable[Token]) -> str:
    """LaTeX source that gives these tokens."""
    pieces: list[str] = []
    for token in tokens:
        if pieces and token.text[0].isalpha() and _CONTROL_WORD.fullmatch(pieces[-1]):
            pieces.append(SPACE)
        pieces.append(token.text)
    return "".join(pieces).strip()


def commands(names: str) -> frozenset[str]:
    """The texts of the commands with these names, which are set apart by white space."""
    return frozenset("\\" + name for name in names.split())
