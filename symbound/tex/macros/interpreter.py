"""What the built-in commands may ask of the expander that carries them out."""

from collections.abc import Callable, Sequence
from typing import Protocol

from symbound.tex.macros.meanings import Meaning, Meanings
from symbound.tex.macros.stream import Stream
from symbound.tex.tokens import Position, Token


class Reporter(Protocol):
    def __call__(self, position: Position, message: str, *, error: bool = False) -> None: ...


class Interpreter(Protocol):
    report: Reporter
    stream: Stream
    meanings: Meanings
    conditions: list[bool]
    guesses: int
    next_is_global: bool

    def next_unexpandable(self) -> Token | None: ...
    def expanded(self, tokens: Sequence[Token]) -> list[Token]: ...
    def expand_once(self, token: Token) -> None: ...
    def name(self) -> str: ...
    def command_name(self) -> str: ...
    def close(self, name: str) -> None: ...
    def is_defined(self, name: str) -> bool: ...
    def is_users_environment(self, name: str) -> bool: ...
    def define(
        self, name: str, meaning: Meaning, *, replaces: bool = True, everywhere: bool = False
    ) -> None: ...


Handler = Callable[[Interpreter, Token], Token | None]
"""Carries out a command, and returns the token to pass on, if any."""
