"""Fingerprints of all that a value holds, apart from where it stands in the paper.

Every field of every record is walked, so a field that is added later is covered. A value of any other kind makes the
print incomplete, and such a step is never cached.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from hashlib import blake2b
from itertools import pairwise
from typing import Any

from symbound.paper.cache.places import Spelling
from symbound.paper.context.links import Link
from symbound.tex.atoms import Atom, TexError, content_of
from symbound.tex.tokens import Position, Token
from symbound.typed.operators import Operator
from symbound.typed.terms import Apply, Binder, Constant, Term, walk
from symbound.typed.types import Type

_MOST_ANSWERS, _MOST_RECORDS = 2000, 3000
_COUNTERS = {"offset": 1, "paragraph": 2, "section": 2, "item": 2}
"""Fields that count from the start of the paper. Their order is kept, and their distances up to these."""


@dataclass(slots=True)
class Print:
    digest: str = ""
    positions: list[Position] = field(default_factory=list)
    counters: list[tuple[str, float]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    """The steps that the value refers to."""
    is_complete: bool = True

    def take_in(self, other: "Print") -> str:
        self.positions += other.positions
        self.counters += other.counters
        self.links += other.links
        self.is_complete &= other.is_complete
        return other.digest


def digest_of(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def joint_digest(prints: Sequence[Print]) -> str:
    """Of the values, and of how their positions and counters lie among each other."""
    positions = [position for each in prints for position in each.positions]
    counters = [counter for each in prints for counter in each.counters]
    ranks: dict[Any, float] = {position: rank for rank, position in enumerate(sorted(set(positions)))}
    for before, after in pairwise([("", 0.0), *sorted(set(counters))]):
        ranks[after] = (
            ranks[before] + min(after[1] - before[1], _COUNTERS[after[0]]) if before[0] == after[0] else 0.0
        )
    order = [*map(ranks.__getitem__, positions), *map(ranks.__getitem__, counters)]
    return digest_of(f"{[each.digest for each in prints]}{order}")


class Printer:
    """It remembers the print of each record by its identity, so records must no longer change."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._prints: dict[int, tuple[object, Print]] = {}
        self._answers: dict[int, tuple[object, Print]] = {}
        self._terms: dict[int, tuple[Term, str]] = {}
        self._writers: dict[type, Callable[[Any, Print], str]] = {
            **dict.fromkeys((type(None), bool, int, float, Fraction, Operator), lambda each, _: repr(each)),
            Type: lambda each, _: repr(each.text),
            **dict.fromkeys((tuple, list), self._sequence),
            **dict.fromkeys((set, frozenset), self._set),
            dict: self._mapping,
            str: self._sentence,
            Position: self._position,
            Token: lambda token, _: repr(token.text),
            Atom: lambda atom, _: repr(content_of(atom)),
        }

    def make_room(self) -> None:
        """For a moment when no print is in the making. Steps that are far apart share few records."""
        if len(self._prints) > _MOST_RECORDS:
            self._prints.clear()
            self._terms.clear()

    def of(self, value: object) -> Print:
        found = Print()
        found.digest = self._written(value, found)
        return found

    def of_answer(self, value: object) -> Print:
        """Answers are made anew at each place, and far too many to be remembered for long."""
        if (known := self._answers.get(id(value))) is None:
            if len(self._answers) >= _MOST_ANSWERS:
                self._answers.clear()
            known = self._answers[id(value)] = value, self.of(value)
            self._prints.pop(id(value), None)
        return known[1]

    def _written(self, value: Any, into: Print) -> str:
        if (writer := self._writers.get(kind := type(value))) is None:
            writer = self._writers[kind] = self._writer(kind)
        return writer(value, into)

    def _writer(self, kind: type) -> Callable[[Any, Print], str]:
        if issubclass(kind, Enum):
            return lambda member, _: f"{kind.__name__}.{member._name_}"
        if issubclass(kind, TexError):
            return lambda error, _: f"{kind.__name__}{error.reason, error.index}"
        if issubclass(kind, Term):
            return lambda term, _: self._term(term)
        if issubclass(kind, tuple):
            return lambda parts, into: kind.__name__ + self._sequence(parts, into)
        if is_dataclass(kind):
            names = [each.name for each in fields(kind)]
            return lambda record, into: into.take_in(self._record(record, names))
        return _unknown

    def _sequence(self, members: Iterable[object], into: Print) -> str:
        return f"[{','.join([self._written(member, into) for member in members])}]"

    def _mapping(self, mapping: dict[object, object], into: Print) -> str:
        """One by properties was filled from a set, in an order that differs from run to run."""
        if not mapping:
            return "{}"
        is_unordered = all(isinstance(key, Enum) for key in mapping)
        return (self._set if is_unordered else self._sequence)(mapping.items(), into)

    def _set(self, members: Iterable[object], into: Print) -> str:
        if isinstance(members, frozenset) and all(type(each) is str and ":" not in each for each in members):
            return f"{{{sorted(members)}}}"
        prints = sorted(map(self.of, members), key=lambda each: (each.digest, each.positions))
        return f"{{{','.join(map(into.take_in, prints))}}}"

    def _sentence(self, text: str, into: Print) -> str:
        if ":" not in text:
            return repr(text)
        words, positions = self._spelling.split(text)
        into.positions += positions
        return repr(words)

    @staticmethod
    def _position(position: Position, into: Print) -> str:
        into.positions.append(position)
        return "@"

    def _record(self, record: Any, names: Sequence[str]) -> Print:
        if known := self._prints.get(id(record)):
            return known[1]
        found, parts = Print(), [type(record).__name__]
        # A record that holds itself is met again while it is incomplete.
        self._prints[id(record)] = record, Print(is_complete=False)
        if isinstance(record, Link):
            found.links.append(record)
            found.positions.append(record.position)
        for name in names:
            value = getattr(record, name)
            if name in _COUNTERS and isinstance(value, int | float):
                found.counters.append((name, value))
            else:
                parts.append(self._written(value, found))
        if len(found.positions) + len(found.counters) > 1:
            parts.append(_repeats_dropped(found))
        found.digest = digest_of(",".join(parts))
        self._prints[id(record)] = record, found
        return found

    def _term(self, term: Term) -> str:
        """Its key leaves out the author's spelling, which messages show."""
        if not (known := self._terms.get(id(term))):
            known = self._terms[id(term)] = term, digest_of(_spelt(term))
        return known[1]


def _spelt(term: Term) -> str:
    pieces = [term.key]
    for part in walk(term):
        if type(part) is Apply:
            pieces.append(part.written)
        elif type(part) is Binder:
            pieces.append(part.variable.key)
        elif type(part) is Constant:
            pieces.append(part.text)
    return repr(pieces)


def _repeats_dropped(found: Print) -> str:
    """Keeps each position, counter and link once, and says where the repeats stood."""
    positions: dict[Position, int] = {}
    counters: dict[tuple[str, float], int] = {}
    pattern = [positions.setdefault(each, len(positions)) for each in found.positions]
    pattern += [counters.setdefault(each, len(counters)) for each in found.counters]
    found.positions, found.counters, found.links = [*positions], [*counters], [*dict.fromkeys(found.links)]
    return str(pattern)


def _unknown(_: object, into: Print) -> str:
    into.is_complete = False
    return "?"
