"""The tokens still to be read, and the ways in which TeX takes arguments from them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import chain

from symbound.errors import InputError
from symbound.tex.tokens import PARAGRAPH, SPACE, Lexer, Token

MAX_WORK = 5_000_000
MAX_ARGUMENT = 250_000


class Malformed(Exception):
    """An argument is missing or never ends."""

    def __init__(self, message: str, brace: Token | None = None) -> None:
        super().__init__(message)
        self.brace = brace


UNCLOSED = "This { is never closed."


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens if token.text[0] != "%").strip()


def texts_of(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _unbraced(tokens: list[Token]) -> list[Token]:
    depth = 0
    for index, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if not depth:
            return tokens[1:-1] if 0 < index == len(tokens) - 1 else tokens
    return tokens


class Stream:
    """Tokens that were put back, then the rest of a file. No argument reaches past the end of its file."""

    def __init__(self) -> None:
        self.pending: list[Token] = []  # The next token is the last.
        self.lexer = Lexer("")
        self.in_math = False
        self._outer: list[tuple[list[Token], Lexer]] = []
        self._work = 0

    @property
    def depth(self) -> int:
        return len(self._outer)

    def enter(self, lexer: Lexer) -> None:
        self._outer.append((self.pending, self.lexer))
        self.pending, self.lexer = [], lexer

    def leave(self) -> None:
        self.pending, self.lexer = self._outer.pop()

    def next(self) -> Token | None:
        return self.pending.pop() if self.pending else self.lexer.next()

    def push(self, tokens: Sequence[Token]) -> None:
        self.charge(len(tokens))
        self.pending.extend(reversed(tokens))

    def charge(self, tokens: int) -> None:
        """Count tokens that are read more than once, which bounds the time that any input can take."""
        self._work += tokens
        if self._work > MAX_WORK:
            raise InputError(
                f"{self.lexer.file or 'The formula'}: its macros expand to more than {MAX_WORK:,} tokens."
            )

    def raw(self, pattern: re.Pattern[str]) -> str:
        """Take source text as it stands, unless tokens already cut come first."""
        return "" if self.pending else self.lexer.take(pattern)

    def upcoming(self) -> Iterator[Token]:
        """The tokens to come, none of which is taken."""
        for count, token in enumerate(chain(reversed(self.pending), iter(copy(self.lexer).next, None))):
            if count % 4 == 3:  # Looking costs less than expanding.
                self.charge(1)
            yield token

    def peek(self) -> str:
        """The text of the next token that is not a space; empty at the end. The spaces are dropped."""
        while token := self.next():
            if token.text != SPACE:
                self.pending.append(token)
                return token.text
        return ""

    def accept(self, text: str) -> bool:
        """Take the next token if it has this text."""
        found = self.peek() == text
        if found:
            self.pending.pop()
        return found

    def token(self) -> Token:
        if not self.peek():
            raise Malformed("lacks an argument")
        return self.pending.pop()

    def argument(self) -> list[Token]:
        """One token, or the inside of a pair of braces."""
        first = self.peek()
        if first in ("", "}") or (self.in_math and first in ("$", "\\]", "\\)", "\\end")):
            raise Malformed("lacks an argument")
        if first != "{":
            return [self.pending.pop()]
        brace = self.pending.pop()
        try:
            return self._balanced(("}",))
        except Malformed:
            self.pending.append(brace)
            raise Malformed(UNCLOSED, brace) from None

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until((closing,)) if self.accept(opening) else None

    def nested(self, opening: str, closing: str) -> list[Token] | None:
        """An optional argument in which its own brackets pair up, as they do for \\NewDocumentCommand."""
        if opening in ("{", closing):
            return self.optional(opening, closing)
        if not self.accept(opening):
            return None
        tokens: list[Token] = []
        unpaired = 1
        while unpaired:
            part = self._balanced((closing,))
            depth = 0
            for token in part:
                depth += (token.text == "{") - (token.text == "}")
                unpaired += token.text == opening and not depth
            unpaired -= 1
            tokens += part
            tokens += tokens[-1].spelt([closing]) if unpaired else []
        return _unbraced(tokens)

    def name(self) -> str:
        return text_of(self.argument())

    def until(self, delimiter: tuple[str, ...]) -> list[Token]:
        """What stands before the delimiter, less one pair of braces if they enclose it all."""
        return _unbraced(self._balanced(delimiter))

    def _balanced(self, delimiter: tuple[str, ...]) -> list[Token]:
        """Read up to a delimiter outside braces. If there is none, the stream is left as it was."""
        already_cut, mark = len(self.pending), self.lexer.mark()
        tokens: list[Token] = []
        last, size = delimiter[-1], len(delimiter)
        braces = environments = 0
        while len(tokens) < MAX_ARGUMENT and (token := self.next()):
            tokens.append(token)
            text = token.text
            if text == last and not braces and (size == 1 or texts_of(tokens[-size:]) == delimiter):
                return tokens[:-size]
            if text == "{":
                braces += 1
            elif text == "}":
                braces -= 1
                if braces < 0:
                    break
                if size > 1 and not braces and texts_of(tokens[-size:]) == delimiter:
                    return tokens[:-size]
            elif self.in_math and text[0] == "\\" and text not in delimiter:
                # A brace left open in one formula must not swallow those after it.
                environments += (text == "\\begin") - (text == "\\end")
                if environments < 0 or text in (PARAGRAPH, "\\]"):
                    break
        self.charge(len(tokens))
        self.pending.extend(reversed(tokens[:already_cut]))
        self.lexer.rewind(mark)
        raise Malformed(f"lacks the {''.join(delimiter)} that ends its argument")
