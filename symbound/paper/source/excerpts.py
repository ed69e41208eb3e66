"""Text that was cut out of a file, and still knows where each of its characters stands there."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate

from symbound.tex.tokens import Lexer, Position, Token


class Excerpt:
    def __init__(self, text: str, place: Callable[[int], Position]) -> None:
        self.text = text
        self.place = place
        """The position in the file of the character at an index."""

    @classmethod
    def of_file(cls, file: str, text: str) -> "Excerpt":
        def place(index: int) -> Position:
            line = bisect_right(whole.line_starts, index)
            return Position(file, line, index - whole.line_starts[line - 1] + 1)

        whole = cls(text, place)
        return whole

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def joined(self, pieces: Iterable[tuple[str, int]]) -> "Excerpt":
        """An excerpt made of pieces, each given with the index here at which it starts."""
        texts, origins = zip(*(list(pieces) or [("", 0)]), strict=True)
        starts = [0, *accumulate(map(len, texts[:-1]))]

        def place(index: int) -> Position:
            piece = bisect_right(starts, index) - 1
            return self.place(origins[piece] + index - starts[piece])

        return Excerpt("".join(texts), place)

    def part(self, start: int, end: int | None = None) -> "Excerpt":
        return self.joined([(self.text[start:end], start)])

    def found(self, content: str, first_line: int) -> "Excerpt":
        """Consecutive lines from which a parser took indentation and marks. Lines count from 0."""
        pieces = []
        starts = self.line_starts
        for number, line in enumerate(content.split("\n"), first_line):
            start = starts[min(number, len(starts) - 1)]
            end = starts[number + 1] if number + 1 < len(starts) else len(self.text)
            words = line.lstrip()  # A tab may have become spaces.
            index = max(start, self.text.rfind(words, start, end)) if words else start
            pieces += [(line[: len(line) - len(words)], start), (words + "\n", index)]
        return self.joined(pieces).part(0, len(content))


class ExcerptLexer(Lexer):
    """Gives each token its position in the file."""

    def __init__(self, excerpt: Excerpt, on_comment: Callable[[Token], Token | None] | None = None) -> None:
        super().__init__(excerpt.text, on_comment=on_comment)
        self._excerpt = excerpt
        self.file = excerpt.place(0).file

    def next(self) -> Token | None:
        token = super().next()
        if token is None:
            return None
        index = self._excerpt.line_starts[token.line - 1] + token.column - 1
        return Token(token.text, *self._excerpt.place(index))
