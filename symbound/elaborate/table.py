"""The table of symbols: what is said of each one, where, and how much can be built on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.symbols import callee, head, shown
from symbound.typed.terms import Term, Variable
from symbound.typed.types import INTEGER, REAL, UNKNOWN, Kind, Type

_INDEX_LETTERS = frozenset("abdijklmnrst") | {"\\ell", "\\tau"}


class Source(StrEnum):
    DECLARED = "declared"
    STATED = "stated"
    INFERRED = "inferred"
    GUESSED = "guessed"


class Standing(Enum):
    """How far a type can be trusted."""

    FIRM = auto()
    """A step may be `proved` on it."""
    LOOSE = auto()
    """A step that needs it is `conditional`, and prints it."""
    UNCLEAR = auto()
    """The words were not understood. They block a guess, until the symbol's use shows more."""
    FOREIGN = auto()
    """It is known to be outside the language, as a complex number is."""


class Property(StrEnum):
    RANDOM = "random"
    FIXED = "not random"
    GENERIC = "may change from line to line"
    INDEPENDENT = "independent"
    IDENTICAL = "identically distributed"
    CENTRED = "of mean zero"
    SIGN = "a random sign"
    GAUSSIAN = "normal"
    UNIT = "of unit length"
    DIAGONAL = "diagonal"
    MEASURE = "a measure"
    SYMMETRIC = "symmetric"
    SEMIDEFINITE = "positive semidefinite"
    DEFINITE = "positive definite"
    INVERTIBLE = "invertible"
    ORTHOGONAL = "orthogonal"
    PROJECTION = "a projection"
    IDENTITY = "the identity"
    CONVEX = "convex"
    CONCAVE = "concave"
    LIPSCHITZ = "Lipschitz"
    SMOOTH = "smooth"
    INCREASING = "increasing"
    DECREASING = "decreasing"
    EUCLIDEAN = "Euclidean"
    BASE_TWO = "to base 2"
    BASE_TEN = "to base 10"
    INDEXED_ABOVE = "indexed by its superscript"
    SPOKEN_OF = "spoken of in words that were not read"
    RESTRICTED = "restricted in words"


class Key(NamedTuple):
    """A letter or a family by its name, or with `is_called` the values of the function of that name."""

    name: str
    is_called: bool = False

    @property
    def latex(self) -> str:
        return self.name.replace("#", "\\cdot ").replace(" }", "}") + "(\\cdot)" * self.is_called


def key_of(term: Term) -> Key | None:
    if type(term) is Variable:
        return _key(term.name)
    if term.op is ops.AT:
        return _key(head(term).name)
    if term.op is ops.CALL and (function := callee(term)):
        return _key(head(function).name, True)
    return None


_key = lru_cache(maxsize=4096)(Key)


@cache
def sign_key(op: Operator, mark: str = "") -> Key:
    """The key of a sign such as + or ‖·‖, which a paper may give a meaning of its own."""
    return Key(f"{op.name} sign{mark}")


def instance_of(term: Term) -> str:
    """The LaTeX of one member of a family, such as x_1. It is empty for x_i, which stands for them all."""
    if not term.args:
        return ""
    symbol = callee(term) or term
    is_general = all(isinstance(index, Variable) and index.name in _INDEX_LETTERS for index in shown(symbol))
    if term.op is ops.CALL and not all(argument.free for argument in term.args[2:]):
        return to_latex(term)
    return "" if is_general else to_latex(symbol)


@dataclass(frozen=True)
class Entry:
    """One thing that a paper says of a symbol."""

    key: Key
    source: Source
    position: Position | None = None
    type: Type | None = None
    standing: Standing = Standing.LOOSE
    instance: str = ""
    words: str = ""
    introduces: bool = False
    """It starts the symbol afresh, as "let" does, so that what was said before no longer counts."""
    is_implied: bool = False
    """The type only follows from a comparison such as A > 0, which is also written of matrices."""
    properties: frozenset[Property] = frozenset()
    depends: frozenset[str] = frozenset()
    """The letters that it depends on without showing them."""
    binds: frozenset[tuple[str, str]] = frozenset()
    """A letter of its definition, and one that an operator binds around every use of the first."""

    @property
    def is_understood(self) -> bool:
        return self.type is not None or self.standing is Standing.FOREIGN


@dataclass(frozen=True)
class Symbol:
    """All that is known of a symbol at one place."""

    key: Key
    type: Type = UNKNOWN
    source: Source = Source.GUESSED
    standing: Standing = Standing.LOOSE
    position: Position | None = None
    words: str = ""
    properties: Mapping[Property, Entry] = field(default_factory=dict)
    depends: frozenset[str] = frozenset()
    is_near: bool = False
    """Its type is said in the passage at hand."""

    @property
    def is_open(self) -> bool:
        """Whether nothing is said of its type."""
        return self.type == UNKNOWN and self.standing is Standing.LOOSE

    @property
    def is_narrowed_in_words(self) -> bool:
        """As by "even" or "small", which no premise spells out."""
        return (
            Property.RESTRICTED in self.properties
            and self.words[:1].isalpha()
            and not self.words.startswith("in $")
        )


class Said(NamedTuple):
    """The entries for a key, the most telling first."""

    near: Sequence[Entry] = ()
    """Declared, or in the same statement, proof or passage, or said of the whole paper."""
    far: Sequence[Entry] = ()


class Table:
    """This one is empty, as for a formula that stands alone."""

    imaginary: frozenset[str] = frozenset()
    """Letters that are not guessed to be real."""

    def said(self, key: Key) -> Said:
        return Said()

    def by_style(self, name: str) -> Entry | None:
        """What is said of all letters like this one, as in "capital letters denote matrices"."""
        return None

    def symbol(self, key: Key, instance: str = "") -> Symbol:
        near, far = self.said(key)
        current = _current([*near, *far])
        properties = {
            each: entry
            for entry in reversed(current)
            for each in entry.properties
            if entry.instance in ("", instance)
        }
        depends = frozenset(letter for entry in current for letter in entry.depends)
        if (entry := _chosen(near, far, instance)) is None:
            return Symbol(key, properties=properties, depends=depends)
        is_near = any(entry is other for other in near) or entry in near
        is_firm = entry.standing is Standing.FIRM and entry.instance in ("", instance)
        if is_firm and entry.source is not Source.DECLARED:
            is_firm = is_near and not any(
                _differs(entry, other) for other in (*near, *far) if other.position != entry.position
            )
        standing = Standing.LOOSE if entry.standing is Standing.FIRM and not is_firm else entry.standing
        return Symbol(
            key,
            type=REAL
            if entry.type == INTEGER and entry.instance not in ("", instance)
            else entry.type or UNKNOWN,
            source=entry.source,
            standing=standing,
            position=entry.position,
            words=entry.words,
            properties=properties,
            depends=depends,
            is_near=is_near,
        )

    def is_spoken_of(self, key: Key) -> bool:
        """Whether the text says more of a symbol than its type."""
        entries = (entry for group in self.said(key) for entry in group)
        return any(
            (entry.source is Source.STATED and entry.standing is not Standing.FIRM) or entry.depends
            for entry in entries
        )

    def meaning(self, op: Operator, mark: str = "") -> Entry | None:
        """What the paper says that a sign means, if it says so."""
        near, far = self.said(sign_key(op, mark))
        entries = (*near, *far)
        return next(
            (entry for entry in entries if entry.standing is not Standing.LOOSE), next(iter(entries), None)
        )

    def ruling(self, op: Operator, mark: str = "") -> Entry | None:
        """Words about a sign that are too far away for `meaning`, and that may hold here all the same."""
        return None

    def dependence(self, key: Key) -> frozenset[str]:
        """The letters that a symbol depends on, through those that it is defined by too."""
        found, seen = set[str](), set[tuple[str, frozenset[str]]]()
        pending = [(key.name, frozenset[str]())]
        while pending:
            name, bound = pending.pop()
            for entry in (entry for is_called in (False, True) for entry in self._ties(Key(name, is_called))):
                found |= entry.depends - bound
                more = {
                    (letter, bound.union(index for used, index in entry.binds if used == letter))
                    for letter in entry.depends - bound
                }
                pending += more - seen
                seen |= more
        return frozenset(found)

    def _ties(self, key: Key) -> list[Entry]:
        near, far = self.said(key)
        return [entry for entry in _current([*near, *far]) if entry.depends]


def _current(entries: Sequence[Entry]) -> list[Entry]:
    """Those since the symbol was last introduced. A declaration stays in force."""
    last = next(
        (at for at, entry in enumerate(entries) if entry.introduces and not entry.instance), len(entries)
    )
    # "Let C ∈ ℝ^{n×n} be positive definite" introduces C with two entries at once.
    start = entries[last].position if last < len(entries) else None
    return [
        entry
        for at, entry in enumerate(entries)
        if at <= last or entry.source is Source.DECLARED or (start and entry.position == start)
    ]


def _differs(entry: Entry, other: Entry) -> bool:
    if other.type is None or entry.type is None:
        return other.standing in (Standing.UNCLEAR, Standing.FOREIGN) and not other.is_implied
    return not (entry.type.is_number and other.type.is_number) and entry.type.kind is not other.type.kind


def _chosen(near: Sequence[Entry], far: Sequence[Entry], instance: str) -> Entry | None:
    """The entry that gives the type."""
    ranked = [entry for entry in (*near, *far) if entry.is_understood or entry.standing is Standing.UNCLEAR]
    # Words that may be no description at all count only where nothing else is said.
    ranked = [entry for entry in ranked if entry.is_understood or not entry.is_implied] or ranked
    if any(entry.instance == instance for entry in ranked):
        ranked = [entry for entry in ranked if entry.instance in ("", instance)]
    declared = next((entry for entry in ranked if entry.source is Source.DECLARED), None)
    for at, entry in enumerate(ranked):
        older = ranked[at + 1 :]
        if entry.standing is Standing.UNCLEAR:
            is_passing = not entry.introduces and any(
                other.is_understood and other in near for other in older
            )
            if declared or is_passing:
                continue
        elif entry.source is Source.INFERRED and not entry.is_implied:
            # What a use suggests is less than what is said outright of the same kind of thing.
            stated = (
                other for other in older if other.source in (Source.STATED, Source.DECLARED) and other.type
            )
            if (other := next(stated, None)) and other.type and entry.type and _is_closer(other, entry, near):
                return other
        elif entry.is_implied:
            if other := next((other for other in older if _overrules(other, entry, near)), None):
                return other
            if declared and entry is not declared and not (entry.type and entry.type.kind is Kind.INTEGER):
                continue
        elif declared and entry is not declared and not _outranks(entry, declared):
            continue
        return _sharpest(entry, older)
    return None


def _outranks(stated: Entry, declared: Entry) -> bool:
    """Whether later text gives a declared letter a new type. "The penalty g" does not stop g being a function."""
    is_function = declared.type is not None and declared.type.kind is Kind.FUNCTION
    return _differs(declared, stated) and not (is_function and stated.standing is Standing.LOOSE)


def _is_closer(stated: Entry, inferred: Entry, near: Sequence[Entry]) -> bool:
    assert stated.type and inferred.type
    if stated.source is Source.DECLARED and not stated.is_implied:
        return True
    return (stated.type.is_array and inferred.type.is_array and stated in near) or not _differs(
        stated, inferred
    )


def _overrules(other: Entry, implied: Entry, near: Sequence[Entry]) -> bool:
    """Whether an earlier description still stands after a comparison such as A > 0."""
    if other.standing is Standing.FOREIGN:
        return other in near
    if other.type is None or other.type.is_number or other.type.kind is Kind.FUNCTION:
        return False
    if other in near:
        return not (implied.introduces and other.source is Source.INFERRED)
    return other.source is Source.STATED and (
        other.type.kind is Kind.MATRIX or implied.source is Source.DECLARED
    )


def _sharpest(entry: Entry, older: Sequence[Entry]) -> Entry:
    """A later remark that agrees with a firm statement does not weaken it."""
    for other in _current([entry, *older])[1:]:
        # After "p in {0, 1}", "p in (0, 1)" makes p any real number again.
        is_restated = not entry.is_implied and (
            entry.standing is Standing.FIRM or entry.words.startswith("in $")
        )
        if _differs(entry, other) or (is_restated and (entry.type, other.type) == (REAL, INTEGER)):
            break
        is_firmer = other.standing is Standing.FIRM and entry.standing is not Standing.FIRM
        is_sharper = (
            other.standing is entry.standing
            and other.type
            and (other.type.kind is Kind.INTEGER or other.type.sizes)
        )
        if (is_firmer or is_sharper) and entry.is_understood and other.instance in ("", entry.instance):
            entry = other
    return entry
