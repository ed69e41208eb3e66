"""The author's notation: what each symbol and operator prints as."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from symbound.elaborate.parse import parse_name
from symbound.errors import InputError, did_you_mean
from symbound.export.names import OPERATORS, typeset_name
from symbound.files import read_text
from symbound.formula.greek import greek_command

FORMAT = 1
_TABLES = ("symbols", "operators", "macros")
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.")
_MAX_MACRO_DEPTH = 8
_MAX_LENGTH = 500
_INVISIBLE = re.compile(r"\\[,;:! ]|\\(?:left|right|mathit|mathnormal|ensuremath)\b|[{}\s]")
_LOOKALIKES = {
    **dict.fromkeys((r"\operatorname", r"\text", r"\textrm"), r"\mathrm"),
    **dict.fromkeys((r"\lvert", r"\rvert", r"\vert"), "|"),
    **{r"\widehat": r"\hat", r"\widetilde": r"\tilde", r"\overline": r"\bar", r"\ast": "*"},
}


@dataclass(frozen=True)
class Notation:
    """LaTeX for names and operators, and the definitions of the macros that it uses."""

    symbols: Mapping[str, str] = field(default_factory=dict)
    operators: Mapping[str, str] = field(default_factory=dict)
    macros: Mapping[str, str] = field(default_factory=dict)

    def with_symbols(self, choices: Mapping[str, str]) -> Notation:
        """This notation with further choices, for symbols or operators."""
        checked = {_name(name): _checked(name, latex) for name, latex in choices.items()}
        operators = {name: latex for name, latex in checked.items() if name in OPERATORS}
        symbols = {name: latex for name, latex in checked.items() if name not in OPERATORS}
        return Notation({**self.symbols, **symbols}, {**self.operators, **operators}, self.macros)

    def expand(self, latex: str) -> str:
        """The LaTeX with the notation's macros replaced by their definitions."""

        def definition(command: re.Match[str]) -> str:
            name = command[0][1:]
            return f"{{{self.macros[name]}}}" if name in self.macros else command[0]

        expanded = latex
        for _ in range(_MAX_MACRO_DEPTH):
            before, expanded = expanded, _COMMAND.sub(definition, expanded)
            if expanded == before:
                return expanded
            if len(expanded) > len(latex) + _MAX_LENGTH * _MAX_MACRO_DEPTH:
                break
        raise InputError(
            f"The macros in {latex} refer to themselves, or nest more than {_MAX_MACRO_DEPTH} deep."
        )


def read_notation(path: Path) -> Notation:
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        advice = r"Put LaTeX between single quotes, as in l = '\ell'."
        raise InputError(f"{path} is not valid TOML: {error}. {advice}") from error
    try:
        return _from_tables(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _from_tables(content: dict[str, object]) -> Notation:
    if (version := content.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"This version of symbound reads format = {FORMAT}, not {version!r}.")
    tables: dict[str, dict[str, str]] = {name: {} for name in _TABLES}
    for name, table in content.items():
        if name not in _TABLES or not isinstance(table, dict):
            advice = did_you_mean(name, _TABLES)
            raise InputError(f"Expected [symbols], [operators] or [macros], but found {name}.{advice}")
        tables[name] = {key: _checked(key, latex) for key, latex in table.items()}
    for name in tables["operators"].keys() - OPERATORS.keys():
        raise InputError(f"{name} is not an operator. The operators are {', '.join(OPERATORS)}.")
    macros = {name.removeprefix("\\"): latex for name, latex in tables["macros"].items()}
    for name in macros:
        if not (name.isascii() and name.isalpha()):
            raise InputError(f"The name of a macro has only letters, and {name} does not.")
    return Notation({}, tables["operators"], macros).with_symbols(tables["symbols"])


def _name(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else parse_name(key)


def _checked(name: str, latex: object) -> str:
    """The LaTeX for one name, refused if it would break the formula around it."""
    if not isinstance(latex, str) or not latex.strip("$ ") or len(latex) > _MAX_LENGTH:
        raise InputError(f"The LaTeX for {name} must be a string of 1 to {_MAX_LENGTH} characters.")
    if not latex.isprintable():
        raise InputError(
            f"The LaTeX for {name} holds a control character: between double quotes, \\b, \\f, \\n, \\r and "
            "\\t are escapes. Use single quotes in TOML, or a raw string in Python."
        )
    latex = latex.strip()
    latex = latex[1:-1] if latex[0] == latex[-1] == "$" else latex
    latex = "".join(f"{command} " if (command := greek_command(c)) else c for c in latex).strip()
    bare = _COMMAND.sub("", latex.replace("\\\\", "&"))
    if stray := re.search(r"[$%&#\\]|[^ -~]|[_^]$" if bare == latex else r"[$%&#\\]|[^ -~]", bare):
        raise InputError(
            f"The LaTeX for {name}, {latex}, cannot stand in a formula because of its {stray[0]}."
        )
    braces = re.sub(r"[^{}]", "", bare)
    while "{}" in braces:
        braces = braces.replace("{}", "")
    if braces:
        raise InputError(f"The braces in the LaTeX for {name}, {latex}, do not match.")
    return latex


def advice_to_rename(name: str) -> str:
    return f"Give it another symbol, with --symbol {name}=LATEX or in the notation file."


class Symbols:
    """The LaTeX for each name in one piece of output. Two things that would print alike are an error."""

    def __init__(self, notation: Notation | None = None, defaults: Mapping[str, str] | None = None) -> None:
        self.notation = notation or Notation()
        self._defaults = defaults or {}
        self._printed: dict[tuple[str, bool], str] = {}
        self._owners: dict[str, tuple[str, bool]] = {}

    @property
    def used(self) -> list[str]:
        return [name for name, _ in self._printed]

    @property
    def used_operators(self) -> list[str]:
        return [name for name, is_operator in self._printed if is_operator]

    def symbol(self, name: str, default: str | None = None) -> str:
        if (name, False) not in self._printed:
            chosen = self.notation.symbols.get(name) or default or self._defaults.get(name)
            self._claim(name, False, chosen or typeset_name(name))
        return self._printed[name, False]

    def operator(self, name: str) -> str:
        if (name, True) not in self._printed:
            self._claim(name, True, self.notation.operators.get(name, OPERATORS[name]))
        return self._printed[name, True]

    def look(self, latex: str) -> str:
        """The same for two spellings that a reader could not tell apart."""
        look = _COMMAND.sub(lambda c: _LOOKALIKES.get(c[0], c[0]) + " ", self.notation.expand(latex))
        return _INVISIBLE.sub("", look)

    def _claim(self, name: str, is_operator: bool, latex: str) -> None:
        owner = self._owners.setdefault(self.look(latex), (name, is_operator))
        if owner != (name, is_operator):
            first, second = (f"the operator {n}" if op else n for n, op in (owner, (name, is_operator)))
            raise InputError(
                f"Both {first} and {second} would print as {latex}. Give one of them another symbol, "
                f"with --symbol {name}=LATEX or in the notation file."
            )
        self._printed[name, is_operator] = latex
