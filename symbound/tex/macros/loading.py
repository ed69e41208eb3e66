"""Which class or package is being loaded, and the options that each was given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbound.tex.tokens import Token


@dataclass
class _Package:
    file: str
    code: dict[str, list[Token]] = field(default_factory=dict)
    """By option, in the order declared."""


class Options:
    """In each list of options, `UNDECIDED` stands for some that are not known."""

    def __init__(self) -> None:
        self.of_document: list[str] = []
        self.given: dict[str, list[str]] = {}
        self.current = _Package("")

    @property
    def own(self) -> list[str]:
        return self.given.get(self.current.file, [])

    def give(self, file: str, options: Sequence[str]) -> None:
        self.given[file] = list(dict.fromkeys([*self.given.get(file, []), *options]))

    @contextmanager
    def loading(self, file: str) -> Iterator[None]:
        outer, self.current = self.current, _Package(file)
        try:
            yield
        finally:
            self.current = outer
