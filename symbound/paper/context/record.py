"""All that a paper says of its symbols, and the table that this gives at one place."""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from operator import attrgetter, itemgetter

from symbound.elaborate.conventions import USUAL
from symbound.elaborate.grammar.cursor import Trait
from symbound.elaborate.grammar.enclosures import FIRST_INTEGERS
from symbound.elaborate.table import Entry, Key, Property, Said, Source, Standing, Symbol, Table, sign_key
from symbound.paper.context import vocabulary as words
from symbound.paper.context.customs import Style
from symbound.paper.context.items import Clause
from symbound.paper.source.document import Genre, Place
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.types import Kind

_NOTATION = re.compile(r"notation|convention|symbols|nomenclature", re.IGNORECASE)
_EVERYWHERE = re.compile(
    r"(in|of) (this|the) (paper|thesis|article|work)|from now on|what follows|we (will )?always"
)
_LOOKS_BACK = ("here", "where", "above")
_POINTING = words.listed("the these those both")
_MOST_NOTES = 16
_MEMORY = 40_000
"""For so many characters of text, some twenty pages, a description is heeded outside its section."""
_LOGARITHM = sign_key(ops.LOG)
_EVERYDAY = frozenset(
    (*map(sign_key, (ops.ADD, ops.MULTIPLY, ops.DIVIDE, ops.POWER, ops.SUM, ops.MEAN, ops.PROBABILITY)),)
)
_CONSTANTS = ("\\pi", "\\Gamma")
_NOTHING_SAID = Said()
_RANDOM = frozenset({Property.RANDOM})
_RANDOM_OR_RESTRICTED = _RANDOM | {Property.RESTRICTED}


@dataclass(frozen=True)
class Spot:
    """A place in the text: a sentence, and how much text comes before the point in it."""

    clause: Clause
    offset: float
    place: Place = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "place", self.clause.place)


@dataclass(eq=False, slots=True)
class _Note:
    entry: Entry
    spot: Spot
    is_passing: bool
    """It is said under an "if", so it is firm in its own sentence only."""
    is_general: bool
    """It is said of the whole paper."""
    number: int = field(default_factory=count().__next__)
    offset: float = field(init=False)
    unit: object = field(init=False)
    """The innermost statement or proof that it stands in, or else its section."""
    is_sign: bool = field(init=False)
    is_inferred: bool = field(init=False)
    weakened: dict[object, Entry] = field(default_factory=dict)
    """The entry as it is seen from afar, by what it has lost."""

    def __post_init__(self) -> None:
        self.is_sign, self.is_inferred = key_is_sign(self.entry.key), self.entry.source is Source.INFERRED
        self.offset, self.unit = self.spot.offset, _unit(self.spot.place)

    def with_only(
        self, standing: Standing, properties: frozenset[Property], depends: frozenset[str]
    ) -> Entry:
        entry = self.entry
        if standing is entry.standing and properties == entry.properties and depends == entry.depends:
            return entry
        if (key := (standing, properties, depends)) not in self.weakened:
            self.weakened[key] = replace(entry, standing=standing, properties=properties, depends=depends)
        return self.weakened[key]


def _unit(place: Place) -> object:
    return place.units[-1] if place.units else place.section


_offset = attrgetter("offset")


def _closest(notes: Sequence[_Note], offset: float) -> Sequence[_Note]:
    at = bisect_right(notes, offset, key=_offset)
    return notes[max(at - _MOST_NOTES, 0) : at + _MOST_NOTES // 2]


def holds_everywhere(clause: Clause) -> bool:
    opening = " ".join(clause.word(at) for at in range(8))
    is_said = bool(clause.words & words.EVERYWHERE or _EVERYWHERE.search(opening))
    is_said &= not clause.words & {"section", "proof", "example"}
    return not clause.place.units and (is_said or _NOTATION.search(clause.place.heading) is not None)


class Record:
    def __init__(self) -> None:
        self._notes: dict[Key, list[_Note]] = defaultdict(list)
        self._lasting: dict[Key, list[_Note]] = defaultdict(list)
        self._by_unit: dict[tuple[Key, object], list[_Note]] = defaultdict(list)
        self._keys: set[Key] = set()
        self._tied: set[Key] = set()
        self._styles: list[tuple[Style, Spot]] = []
        self._rulings: dict[Key, list[_Note]] = defaultdict(list)
        self.following: dict[Clause, Clause] = {}

    def add(self, entries: Iterable[Entry], spot: Spot, *, is_passing: bool = False) -> None:
        unit = _unit(spot.place)
        for entry in entries:
            around = self._by_unit[entry.key, unit]
            is_use = entry.source is Source.INFERRED and not entry.words
            before = around[: bisect_right(around, spot.offset, key=_offset)][-1:]
            if is_use and before and replace(before[0].entry, position=entry.position) == entry:
                continue
            is_general = entry.source is not Source.INFERRED and holds_everywhere(spot.clause)
            note = _Note(entry, spot, is_passing, is_general)
            if _may_be_a_ruling(entry, spot.clause):
                self._rulings[entry.key].append(note)
            if key_is_sign(entry.key) and entry.is_implied:
                continue
            insort(around, note, key=_offset)
            self._keys.add(entry.key)
            if entry.depends:
                self._tied.add(entry.key)
            if note.is_general or not is_use:
                insort((self._lasting if note.is_general else self._notes)[entry.key], note, key=_offset)

    def has_ties(self, key: Key) -> bool:
        """Whether the symbol is anywhere said to depend on a letter."""
        return key in self._tied

    def ruling(self, key: Key, here: Spot) -> Entry | None:
        """Words that may give a sign another meaning, anywhere in the paper but in another proof."""
        for note in self._rulings.get(key, ()):
            if all(
                unit.genre is not Genre.PROOF or unit in here.place.units for unit in note.spot.place.units
            ):
                return note.entry
        return None

    def meanings_given(self) -> set[Position | None]:
        """Where the text does give a sign a meaning, unlike where it only speaks of one."""
        entries = (note.entry for notes in self._rulings.values() for note in notes)
        return {entry.position for entry in entries if entry.standing is not Standing.LOOSE}

    def add_styles(self, styles: Iterable[Style], spot: Spot) -> None:
        self._styles += [(style, spot) for style in styles]

    def said(self, key: Key, here: Spot, declared: Sequence[tuple[float, Entry]]) -> Said:
        """Near entries come in this order: the rest of the sentence, what came before, and what holds everywhere."""
        if not (declared or key in self._keys):
            return _NOTHING_SAID
        place = here.place
        sections = {place.section, place.theorem.section} if place.theorem else {place.section}
        around = {*place.units, *sections}
        groups = [self._notes.get(key), self._lasting.get(key)]
        groups += [self._by_unit.get((key, unit)) for unit in around]
        notes: set[_Note] = set()
        for group in filter(None, groups):
            notes.update(_closest(group, here.offset))
        ranked = [((1, -offset, False, 0), entry) for offset, entry in declared]
        for note in notes:
            if (rank := self._rank(note, here, sections, note.unit in around)) is not None:
                ranked.append(((*rank, note.is_inferred, -note.number), self._as_seen(note, here, rank[0])))
        if not ranked:
            return _NOTHING_SAID
        ranked.sort(key=itemgetter(0))
        near = sum([rank[0] < 4 for rank, _ in ranked])
        entries = tuple(map(itemgetter(1), ranked))
        return Said(entries[:near], entries[near:])

    def _rank(self, note: _Note, here: Spot, sections: set[int], is_around: bool) -> tuple[int, float] | None:
        there, entry, distance = note.spot, note.entry, note.offset - here.offset
        if distance > 0 and self._goes_with(there, here):
            return 0, distance
        if is_around and distance <= 0:
            return 1, -there.offset
        if note.is_general:
            return 3, abs(distance)
        units = there.place.units
        if (
            is_around
            and not entry.introduces
            and units == here.place.units
            and there.place.paragraph <= here.place.paragraph + 1
        ):
            return 2, distance
        if note.is_sign:
            is_lasting = (
                entry.standing is Standing.UNCLEAR
                and _is_typographic(entry)
                and (abs(distance) < _MEMORY or entry.key == _LOGARITHM)
            )
            return (4, abs(distance)) if is_lasting or is_around else None
        if entry.key.name == FIRST_INTEGERS:
            return 4, abs(distance)
        if not units and distance <= 0 and (not note.is_inferred or entry.words):
            # In a book, a letter is soon used for something else.
            return (4, -distance) if -distance < _MEMORY or entry.key.name in _CONSTANTS else None
        is_close = there.place.section in sections and abs(distance) < _MEMORY / 10
        if not is_close and (units or distance >= _MEMORY):
            return None
        is_telling = entry.standing is Standing.FOREIGN or (
            entry.type is not None and not entry.type.is_number
        )
        is_stated = entry.source is Source.STATED
        return (5, abs(distance)) if (is_telling and is_stated) or (is_close and distance <= 0) else None

    def _goes_with(self, there: Spot, here: Spot) -> bool:
        """Whether it is in the rest of the sentence, or in a next one that starts with "Here"."""
        clause = here.clause
        if there.offset < here.offset + 1 or there.clause is clause:
            later = [math.offset for math in clause.maths if math.shown and math.offset > here.offset]
            return not later or there.offset < min(later)
        return there.clause is self.following.get(clause) and any(
            there.clause.word(at) in _LOOKS_BACK for at in range(3)
        )

    def _as_seen(self, note: _Note, here: Spot, rank: int) -> Entry:
        entry, there = note.entry, note.spot
        standing, properties, depends = entry.standing, entry.properties, entry.depends
        if note.is_sign and standing is Standing.LOOSE:
            is_in_words = _is_in_words(there.clause) and not _is_about_its_terms(there.clause)
            if note.is_general or (is_in_words and there.place.paragraph == here.place.paragraph):
                return note.with_only(Standing.UNCLEAR, properties, depends) if is_in_words else entry
        if rank >= 5 and (properties or depends):
            properties, depends = properties & _RANDOM, frozenset()
        if rank == 4 and depends and not (entry.words.startswith("$") or Property.SPOKEN_OF in properties):
            depends = frozenset()
        if standing is Standing.FIRM or note.is_passing:
            is_own_sentence = there.clause is here.clause or (rank == 0 and there.offset < here.offset + 1)
            if note.is_passing and not (
                is_own_sentence
                or there.place.units[-1:] == (here.place.theorem.units[-1:] if here.place.theorem else None)
            ):
                properties &= _RANDOM_OR_RESTRICTED
                standing = Standing.LOOSE if standing is Standing.FIRM else standing
            elif there.place.units or rank in (0, 3) or there.place.paragraph >= here.place.paragraph - 1:
                standing = Standing.LOOSE if self._is_restyled(there, here) else standing
            elif standing is Standing.FIRM:
                standing = Standing.LOOSE
        return note.with_only(standing, properties, depends)

    def _is_restyled(self, there: Spot, here: Spot) -> bool:
        return any(
            there.offset < spot.offset <= here.offset and self._reaches(style, spot, here)
            for style, spot in self._styles
        )

    @staticmethod
    def _reaches(style: Style, there: Spot, here: Spot) -> bool:
        if style.is_lasting:
            return not there.place.units or there.place.units[-1] in here.place.units
        is_before = there.offset <= here.offset or there.clause is here.clause
        return (
            is_before
            and there.place.paragraph == here.place.paragraph
            and there.place.units == here.place.units[: len(there.place.units)]
        )

    def styles(self, here: Spot) -> list[Style]:
        return [style for style, spot in reversed(self._styles) if self._reaches(style, spot, here)]


def _is_in_words(clause: Clause) -> bool:
    return all(math.shown for math in clause.maths)


def _is_about_its_terms(clause: Clause) -> bool:
    """As "the two sums may be exchanged" is, in a proof."""
    return clause.place.genre is Genre.PROOF and not clause.words.isdisjoint(_POINTING)


def _may_be_a_ruling(entry: Entry, clause: Clause) -> bool:
    is_telling = entry.standing is not Standing.LOOSE or entry.is_implied or _is_in_words(clause)
    return key_is_sign(entry.key) and entry.words != USUAL and is_telling


def _is_typographic(entry: Entry) -> bool:
    """What is said of bars, stars and logarithms holds beyond its section. What is said of sums may be of some sums."""
    return entry.key not in _EVERYDAY


def key_is_sign(key: Key) -> bool:
    return " sign" in key.name


class PlacedTable(Table):
    imaginary = frozenset({"i", "\\mathrm{i}", "\\mathrm{j}"})

    def __init__(self, record: Record, spot: Spot, declared: Sequence[tuple[float, Entry]] = ()) -> None:
        self._record, self.spot, self._in_order = record, spot, declared
        self._declared: dict[Key, list[tuple[float, Entry]]] = defaultdict(list)
        for offset, entry in reversed(declared):
            self._declared[entry.key].append((offset, entry))
        self._said: dict[Key, Said] = {}
        self._styles: list[Style] | None = None
        self._traits: dict[str, Trait] = {}
        self._symbols: dict[tuple[Key, str], Symbol] = {}
        self._dependence: dict[str, frozenset[str]] = {}

    def symbol(self, key: Key, instance: str = "") -> Symbol:
        if (found := self._symbols.get((key, instance))) is None:
            found = self._symbols[key, instance] = super().symbol(key, instance)
        return found

    def dependence(self, key: Key) -> frozenset[str]:
        if (found := self._dependence.get(key.name)) is None:
            found = self._dependence[key.name] = super().dependence(key)
        return found

    def _ties(self, key: Key) -> list[Entry]:
        return super()._ties(key) if key in self._declared or self._record.has_ties(key) else []

    def forget(self) -> None:
        """The tables of a book would fill the memory with what they were asked."""
        self._said, self._symbols, self._traits, self._dependence = {}, {}, {}, {}

    def with_declared(self, more: Sequence[tuple[float, Entry]]) -> "PlacedTable":
        return PlacedTable(self._record, self.spot, (*self._in_order, *more)) if more else self

    def said(self, key: Key) -> Said:
        if (found := self._said.get(key)) is None:
            found = self._said[key] = self._record.said(key, self.spot, self._declared.get(key, ()))
        return found

    def ruling(self, op: Operator, mark: str = "") -> Entry | None:
        return self._record.ruling(sign_key(op, mark), self.spot)

    def by_style(self, name: str) -> Entry | None:
        if self._styles is None:
            self._styles = self._record.styles(self.spot)
        return next((style.entry for style in self._styles if all(test(name) for test in style.tests)), None)

    def traits(self, name: str) -> Trait:
        if (found := self._traits.get(name)) is None:
            found = self._traits[name] = self._traits_of(name)
        return found

    def _traits_of(self, name: str) -> Trait:
        symbol, (near, far) = self.symbol(Key(name)), self.said(Key(name, is_called=True))
        traits = Trait(0)
        # "The risk R" may be a number or a function.
        is_either = any(entry.position == symbol.position for entry in (*near, *far))
        is_either &= not any(
            each.words.startswith("in $") and each.type for each in self.said(Key(name)).near
        )
        if symbol.type.kind is Kind.FUNCTION:
            traits |= Trait.FUNCTION
        elif Property.SIGN in symbol.properties:
            traits |= Trait.FACTOR
        elif symbol.standing in (Standing.UNCLEAR, Standing.FOREIGN):
            traits |= Trait.UNCLEAR
        elif symbol.type.is_array or (symbol.type.is_number and not is_either):
            traits |= (
                Trait.FACTOR
                if symbol.position in {entry.position for entry in self.said(Key(name)).near}
                else Trait(0)
            )
        if any(entry.position != symbol.position or Trait.FUNCTION in traits for entry in near):
            traits |= Trait.CALLED
        if any(
            Property.INDEXED_ABOVE in entry.properties for group in self.said(Key(name)) for entry in group
        ):
            traits |= Trait.INDEXED_ABOVE
        return traits
