"""Fact files: TOML, with one table a fact and LaTeX for its formulas. docs/facts.md describes the format."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from symbound.errors import InputError
from symbound.files import read_text

FORMAT = 1
LIBRARY = Path(__file__).parent / "library"
TYPES = ("real", "integer", "vector", "matrix", "set", "any")
_TEXTS, _LISTS = ("title", "source", "then", "failure"), ("aliases", "if", "every", "random", *TYPES)
_REQUIRED = ("title", "source", "then")


@dataclass(frozen=True)
class NamedFact:
    """For all values of its letters that meet the hypotheses, the conclusion holds. Formulas are LaTeX."""

    name: str
    title: str
    aliases: tuple[str, ...]
    """Words by which a paper cites it."""
    source: str
    letters: tuple[tuple[str, str], ...]
    """Each letter, with its type."""
    random: tuple[str, ...]
    hypotheses: tuple[str, ...]
    """A formula, or words with their formulas between $ signs."""
    conclusion: str
    failure: str | None = None
    """The conclusion fails with at most this probability."""
    file: str = ""
    """The user's file that it comes from. It is empty for a fact of the library."""
    is_proved: bool = False
    every: tuple[str, ...] = ()
    """The letters, each with its range if it has one, for all values of which the conclusion holds on one event."""

    def is_named_in(self, said: str) -> bool:
        """For text in lower case."""
        return any(alias.lower() in said for alias in self.aliases)

    @property
    def trust(self) -> str:
        return (
            "taken on trust"
            if self.file
            else "proved by the kernel"
            if self.is_proved
            else "tested on instances"
        )


@cache
def bundled() -> tuple[NamedFact, ...]:
    return tuple(fact for path in sorted(LIBRARY.glob("*.toml")) for fact in read_facts(path))


def read_facts(path: Path) -> tuple[NamedFact, ...]:
    """It checks the form of the file. `reading.laws_of` reads the formulas."""
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        advice = " Put LaTeX between single quotes." if "\\" in str(error) or "hex" in str(error) else ""
        raise InputError(f"{path} is not valid TOML: {error}.{advice}") from error
    version = tables.pop("format", None)
    if version is None:
        raise InputError(f"{path} must start with the line `format = {FORMAT}`.")
    if type(version) is not int or version != FORMAT:
        raise InputError(
            f"{path} has format {version!r}, and this version of symbound reads format {FORMAT}."
        )
    return tuple(_fact(name, table, path) for name, table in tables.items())


def _fact(name: str, table: Any, path: Path) -> NamedFact:
    if not isinstance(table, dict):
        raise InputError(
            f"{path}: `{name}` stands outside a fact. Start each fact with a line such as [my-lemma]."
        )
    table = {
        key: [value] if key in _LISTS and isinstance(value, str) else value for key, value in table.items()
    }
    if problem := next(_problems(table), None):
        raise InputError(f"{path}: in [{name}], {problem}")
    typed = {letter: kind for kind in TYPES for letter in table.get(kind, ())}
    letters = dict.fromkeys(table.get("random", ()), "real") | typed
    return NamedFact(
        name,
        table["title"],
        tuple(table.get("aliases", ())),
        table["source"],
        tuple(letters.items()),
        tuple(table.get("random", ())),
        tuple(table.get("if", ())),
        table["then"],
        table.get("failure"),
        "" if path.parent == LIBRARY else str(path),
        path == LIBRARY / "theorems.toml",
        tuple(table.get("every", ())),
    )


def _problems(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        texts = value if key in _LISTS and isinstance(value, list) else [value]
        if key not in (*_TEXTS, *_LISTS):
            yield f"`{key}` is no key of a fact. The keys are {', '.join((*_TEXTS, *_LISTS))}."
        elif not all(isinstance(text, str) and text.strip() for text in texts):
            yield f"`{key}` must be {'a list of texts' if key in _LISTS else 'a text'}, and not empty."
        elif any(character in text for text in texts for character in "\b\t\f\r"):
            yield f"`{key}` has a control character, as \\frac has between double quotes. Use single quotes."
    yield from (f"`{key}` is missing." for key in _REQUIRED if key not in table)
    typed = [letter for kind in TYPES for letter in table.get(kind, ())]
    yield from (f"{letter} is given two types." for letter in typed if typed.count(letter) > 1)
