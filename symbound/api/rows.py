"""The rows of a batch of claims, one at a time."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from symbound.errors import InputError

MAX_LINE_LENGTH = 1_000_000
# Spellings that a key is compared with, and the key that each one means.
_SPELLINGS = {
    **{key: key for key in ("id", "claim", "assume", "integers")},
    **dict.fromkeys(("assumptions", "assuming"), "assume"),
    **dict.fromkeys(("int", "ints"), "integers"),
}


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    fields: Mapping[str, object] = field(default_factory=dict)
    problem: str = ""

    @property
    def id(self) -> object:
        return self.fields.get("id")

    def parts(self) -> tuple[object, object, object]:
        """The claim, the assumptions and the integers."""
        if self.problem:
            raise InputError(self.problem)
        for key in self.fields:
            if meant := self._misspelt(key):
                raise InputError(f'The key "{key}" is not known. Did you mean "{meant}"?')
        if self.fields.get("claim") is None:
            raise InputError('The row has no "claim".')
        return self.fields["claim"], self._optional("assume"), self._optional("integers")

    def _misspelt(self, key: object) -> str | None:
        """The key that this one is a slip for. Any other is the user's own, such as "source" or "claim_id"."""
        word = str(key).strip().lower()
        for near in get_close_matches(word, _SPELLINGS, n=1, cutoff=0.8):
            meant = _SPELLINGS[near]
            is_own = word != near and (
                len(near) < len("claim") or (meant == "claim" and meant in self.fields)
            )
            return None if key == meant or is_own else meant
        return None

    def _optional(self, key: str) -> object:
        """A table that was exported has empty text for an empty cell."""
        given = self.fields.get(key)
        return None if given == "" else given


def rows_of_mappings(rows: Iterable[object]) -> Iterator[Row]:
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise InputError("A batch is the path of a JSON Lines file, or a list of mappings.")
    return (_row(line, fields) for line, fields in enumerate(rows, 1))


def rows_of_file(path: Path) -> Iterator[Row]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            line = 0
            while text := file.readline(MAX_LINE_LENGTH):
                line += 1
                if line == 1 and "\0" in text:
                    raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
                if line == 1 and text.strip().startswith("[") and ("{" in text or text.strip() == "["):
                    raise InputError(f"{path} is one JSON array. A batch has one JSON object on each line.")
                if len(text) == MAX_LINE_LENGTH and not text.endswith("\n"):
                    while (rest := file.readline(MAX_LINE_LENGTH)) and not rest.endswith("\n"):
                        pass
                    yield Row(line, problem=f"The row is longer than {MAX_LINE_LENGTH:,} characters.")
                elif text.strip():
                    yield _decoded(line, text.lstrip("\ufeff"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _row(line: int, fields: object) -> Row:
    if isinstance(fields, Mapping):
        return Row(line, fields)
    return Row(line, problem='A row is an object such as {"claim": "x**2 >= 0"}.')


def _decoded(line: int, text: str) -> Row:
    try:
        row = _row(line, json.loads(text, object_pairs_hook=_without_repeats, parse_constant=str))
    except json.JSONDecodeError as error:
        advice = " In JSON, a backslash is written \\\\." if "escape" in error.msg else ""
        return Row(
            line, problem=f"Not JSON: {error.msg.removesuffix(' at')} at column {error.pos + 1}.{advice}"
        )
    except InputError as error:
        return Row(line, problem=str(error))
    except (RecursionError, ValueError):
        return Row(line, problem="The row is nested too deeply, or has too long a number.")
    for key in ("claim", "assume", "integers"):
        given = row.fields.get(key)
        for item in given if isinstance(given, list) and key != "claim" else [] if given is None else [given]:
            if problem := _problem(key, item):
                return Row(line, row.fields, problem)
    return row


def _problem(key: str, item: object) -> str:
    if not isinstance(item, str):
        return (
            f'"{key}" takes {"text" if key == "claim" else "a list of texts"}, not {json.dumps(item)[:60]}.'
        )
    if "\ufffd" in item:
        return "The row is not UTF-8 text. Save the file as UTF-8."
    # "\frac" and "\beta" are valid JSON, for a control character and "rac" or "eta".
    for control, letter in zip("\b\f\t\r\n", "bftrn", strict=True):
        if any(after[:1].isalpha() for after in item.split(control)[1:]):
            return f'"{key}" has the control character \\{letter}. In JSON, LaTeX needs \\\\{letter}.'
    return ""


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value and key in ("id", "claim", "assume", "integers"):
            raise InputError(f'The row gives "{key}" twice.')
    return fields
