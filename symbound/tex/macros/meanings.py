"""What commands mean, and how groups limit the life of a definition."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from symbound.tex.macros.stream import Malformed, Stream
from symbound.tex.tokens import Token

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
UNDECIDED = "\\undecided"
"""Follows a command whose meaning is in doubt, so that it cannot pass for a standard one of that name."""

Body = tuple[str | int, ...]
"""The texts of tokens, and the indices of arguments."""


@dataclass(frozen=True)
class Parameter:
    kind: Literal["required", "optional", "nested", "flag", "until", "literal"] = "required"
    marks: tuple[str, ...] = ()
    """The brackets of an optional argument, a flag's token, a delimiter, or text that must come next."""
    default: tuple[str, ...] = (NO_VALUE,)

    def read(self, stream: Stream, use: Token) -> list[Token]:
        if self.kind == "required":
            return stream.argument()
        if self.kind == "until":
            return stream.until(self.marks)
        if self.kind == "flag":
            return use.spelt([TRUE if stream.accept(self.marks[0]) else FALSE])
        if self.kind in ("optional", "nested"):
            given = stream.nested(*self.marks) if self.kind == "nested" else stream.optional(*self.marks)
            return use.spelt(self.default) if given is None else given
        if not all(stream.accept(mark) for mark in self.marks if not mark.isspace()):
            raise Malformed(f"must be followed by {''.join(self.marks)}")
        return []


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: Body
    is_layout: bool = field(default=False, compare=False)
    """A class's or package's own machinery, which is expanded only in formulas."""

    def expansion(self, stream: Stream, use: Token) -> list[Token]:
        """Arguments keep their places; the body's own tokens take the place of the use."""
        arguments = [parameter.read(stream, use) for parameter in self.parameters]
        _, file, line, column = use
        tokens: list[Token] = []
        for item in self.body:
            if isinstance(item, str):
                tokens.append(Token(item, file, line, column))
            else:
                stream.charge(len(arguments[item]))
                tokens += arguments[item]
        return tokens


def parse_body(tokens: Iterable[Token], arguments: range) -> Body:
    """A definition's text, in which #1 stands for the argument whose index is `arguments[0]`."""
    body: list[str | int] = []
    after_hash = False
    for token in tokens:
        if after_hash and token.text in "123456789" and int(token.text) <= len(arguments):
            body[-1] = arguments[int(token.text) - 1]
        elif not (after_hash and token.text == "#"):
            body.append(token.text)
        after_hash = token.text == "#" and not after_hash
    return tuple(body)


@dataclass(frozen=True)
class Unknown:
    """The meaning of a command that is left unexpanded."""

    body: Body = ()
    """What it last stood for."""
    cause: Token | None = None
    """The unknown command that may have changed it."""
    is_program: bool = False
    """Its definition is certain, but only TeX could follow it."""


Meaning = Macro | Unknown | str
"""A string is the token that a command was made equal to, which is not expanded further."""


@dataclass
class Group:
    name: str
    opening: Token
    argument_of: Token | None = None
    """The innermost unknown command in whose argument the group stands."""
    is_argument: bool = False
    shadowed: dict[str, Meaning | None] = field(default_factory=dict)


class Meanings:
    def __init__(self) -> None:
        self.current: dict[str, Meaning] = {}
        self.groups: list[Group] = []
        self._open: Counter[str] = Counter()

    def of(self, name: str) -> Meaning:
        return self.current.get(name, name)

    def define(self, name: str, meaning: Meaning, *, everywhere: bool = False) -> None:
        if everywhere:
            for group in self.groups:
                group.shadowed.pop(name, None)
        elif self.groups:
            self.groups[-1].shadowed.setdefault(name, self.current.get(name))
        self.current[name] = meaning

    def is_open(self, name: str) -> bool:
        return self._open[name] > 0

    @property
    def argument_of(self) -> Token | None:
        return self.groups[-1].argument_of if self.groups else None

    def open(self, name: str, opening: Token, argument_of: Token | None = None) -> None:
        self.groups.append(Group(name, opening, argument_of or self.argument_of, argument_of is not None))
        self._open[name] += 1

    def abandon(self) -> Group:
        """Leave the innermost group, and keep what was defined in it."""
        group = self.groups.pop()
        self._open[group.name] -= 1
        return group

    def close(self) -> Group:
        group = self.abandon()
        for name, meaning in group.shadowed.items():
            if meaning is None:
                del self.current[name]
            else:
                self.current[name] = meaning
        return group
