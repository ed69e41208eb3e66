"""The parser's place in a run of atoms, and the choices that it makes where a formula is ambiguous."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntFlag, auto
from functools import cache
from typing import NamedTuple, Self

from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Shape,
    TexError,
    as_latex,
    spell,
    superscripts_last,
    without_breaks,
)
from symbound.typed import operators as ops
from symbound.typed.terms import Apply, Term

SIGNS = ("+", "-", "\\pm", "\\mp")
BRACKETS = ("(", "[", "\\{")
GIVEN = ("|", "\\mid")
PREFIXES = known.NAMED_OPERATORS | {"\\nabla", "\\partial", "\\infty", "\\surd", "\\angle", "\\#", "\\dots"}
MOST_OPERANDS = 100


class Trait(IntFlag):
    """What a paper says of a name that bears on how it is parsed."""

    FUNCTION = auto()
    FACTOR = auto()
    """It is a number or an array, or it was seen where no function could stand."""
    CALLED = auto()
    """It was seen applied to an argument beyond doubt, as in f(x)."""
    UNCLEAR = auto()
    """It is described in words that were not understood, so convention does not settle what it is."""
    INDEXED_ABOVE = auto()
    """Its superscript is an index, and no power."""


Answers = dict[tuple[str, Trait | None, Trait], bool]


@dataclass(frozen=True)
class Notation:
    """What is known about the names before a formula is read."""

    said: Callable[[str], Trait] = lambda _: Trait(0)
    seen: Mapping[str, Trait] = field(default_factory=dict)
    """From the formula itself, and those that are read with it."""
    answers: Answers = field(default_factory=dict)
    """All that it has told the parser."""
    asked: list[tuple[str, Trait, bool]] = field(default_factory=list)
    """Each question in turn, with its answer."""
    parts: dict[Hashable, "Part"] = field(default_factory=dict)
    """The runs of atoms that were read, and left no choice. Notations may share these."""

    def has(self, name: str, traits: Trait) -> bool:
        """Whether the name has one of these."""
        seen = self.seen.get(name)
        answer = self.answers[name, seen, traits] = _has(self.said(name), seen, traits)
        self.asked.append((name, traits, answer))
        return answer


class Part(NamedTuple):
    """A run of atoms as it was read, with all that the reading asked and noted."""

    term: Term
    asked: list[tuple[str, Trait, bool]]
    guesses: dict[str, None]
    factors: set[str]
    called: set[str]


def would_answer(said: Callable[[str], Trait], answers: Answers) -> bool:
    return all(_has(said(name), seen, traits) is old for (name, seen, traits), old in answers.items())


@cache
def _has(said: Trait, seen: Trait | None, traits: Trait) -> bool:
    seen = seen or Trait(0)
    return bool(traits & (said | (seen & ~Trait.FACTOR if Trait.UNCLEAR in said else seen)))


@dataclass
class Pass:
    """One reading in the making."""

    notation: Notation
    choices: dict[Hashable, bool] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    guesses: dict[str, None] = field(default_factory=dict)
    """What the reading takes for granted, in words."""
    factors: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    bound: frozenset[str] = frozenset()
    """The names that the operators around this place bind."""
    depth: int = 0

    def choose(self, question: Hashable, doubt: str) -> bool:
        """True at first. The formula is read again for the other answer."""
        self.doubts.append(doubt)
        return self.choices.setdefault(question, True)

    def note(self, guesses: dict[str, None], factors: set[str], called: set[str]) -> None:
        self.guesses |= guesses
        self.factors |= factors
        self.called |= called

    @contextmanager
    def binding(self, names: Iterable[str]) -> Iterator[None]:
        before = self.bound
        self.bound = before.union(names)
        try:
            yield
        finally:
            self.bound = before


class Operand(NamedTuple):
    """A summand or a factor, the sign that joins it to those before, and the place of that sign."""

    sign: str
    value: Term
    place: int


class Cursor(ABC):
    """The parts of the grammar call each other through the abstract methods."""

    def __init__(self, atoms: Atoms, reading: Pass, owner: Atom | None = None) -> None:
        self.atoms = without_breaks(atoms)
        self.place = 0
        self.reading = reading
        self.owner = owner
        # An operator reads ahead to find the end of its scope, and what it saw is not read twice.
        self.seen: dict[tuple[int, frozenset[str]], tuple[Term, int]] = {}

    @abstractmethod
    def expression(self, atoms: Atoms, owner: Atom | None = None) -> Term:
        """All of the atoms, as one formula."""

    @abstractmethod
    def statement(self, atoms: Atoms) -> Term:
        """All of the atoms, as a proposition."""

    @abstractmethod
    def collection(self, atoms: Atoms) -> Term:
        """All of the atoms, as a set."""

    @abstractmethod
    def function(self, atoms: Atoms) -> Term:
        """All of the atoms, as x ↦ f(x)."""

    @abstractmethod
    def factor(self) -> Term: ...

    @abstractmethod
    def factors(self) -> Iterator[Operand]: ...

    @abstractmethod
    def denominator(self) -> Term:
        """What the slash at this place divides by."""

    @abstractmethod
    def more_summands(self) -> Iterator[Operand]: ...

    def within(self, atoms: Atoms, owner: Atom | None = None) -> Self:
        return type(self)(atoms, self.reading, owner)

    def peek(self, ahead: int = 0) -> Atom | None:
        place = self.place + ahead
        return self.atoms[place] if place < len(self.atoms) else None

    def at_sign(self, *texts: str) -> bool:
        if self.place >= len(self.atoms):
            return False
        atom = self.atoms[self.place]
        return atom.text in texts and atom.shape is Shape.SIGN

    def at_shape(self, shape: Shape) -> bool:
        return (atom := self.peek()) is not None and atom.shape is shape

    def bracket(self, *openings: str) -> Atom | None:
        """The next atom, if it is one of these brackets. It is not consumed."""
        return atom if (atom := self.peek()) and atom.is_bracket(*openings) else None

    def take(self) -> Atom:
        if (atom := self.peek()) is None:
            last = self.atoms[-1] if self.atoms else self.owner
            raise TexError(f"A term is missing{f' after {last.text}' if self.atoms and last else ''}.", last)
        self.place += 1
        return atom

    def scripts(self) -> list[Atom]:
        """The subscripts and then the superscripts that come next."""
        found = []
        while self.at_shape(Shape.SCRIPT):
            found.append(self.take())
        return superscripts_last(found)

    def subscript(self) -> Atom | None:
        """Takes the subscript that comes next, and leaves any superscript."""
        start = self.place
        scripts = self.scripts()
        self.atoms[start : self.place] = scripts
        has_one = bool(scripts) and scripts[0].text == "_"
        self.place = start + has_one
        return scripts[0] if has_one else None

    def unwrap(self, group: Atom) -> None:
        """Put back the contents of the group that was just taken."""
        self.place -= 1
        self.atoms[self.place : self.place + 1] = without_breaks(group.inside)
        self.seen.clear()

    def since(self, start: int) -> list[Atom]:
        return self.atoms[start : self.place]


def starts_factor(atom: Atom | None) -> bool:
    if atom is None or atom.shape in (Shape.SCRIPT, Shape.FAULT):
        return False
    return atom.shape is not Shape.SIGN or atom.text in PREFIXES


def is_operator(atom: Atom | None) -> bool:
    if atom is None:
        return False
    is_named = atom.text in (*known.EXPECTATIONS, "\\mathbb{P}", *known.OPERATOR_WORDS)
    return is_named or atom.size == "operator" or atom.is_among(known.NAMED_OPERATORS)


def written(atoms: Atoms) -> str:
    return as_latex(spell(atoms))


def with_spelling(term: Term, atoms: Atoms) -> Term:
    if isinstance(term, Apply) and not term.op.plain:
        return Apply(term.op, *term.args, label=term.label, written=written(atoms))
    return term


def unexpected(atom: Atom) -> TexError:
    if atom.shape is Shape.FAULT:
        return TexError(atom.text, atom)
    if atom.shape is Shape.WORD:
        return TexError(f"The words '{atom.text.strip()}' are not a formula.", atom)
    if atom.is_sign("(", ")", "[", "]", "\\{", "\\}", "|", "\\|", "\\lfloor", "\\lceil", "\\langle"):
        return TexError(f"This {atom.text} has no partner.", atom)
    if atom.is_among(known.RELATIONS):
        return TexError(f"Expected a formula without a relation, but found {atom.text}.", atom)
    if atom.text[1:].isalpha() and atom.text not in known.COMMANDS:
        return TexError(f"The command {atom.text} has no known meaning here.", atom)
    return TexError(f"Did not expect {atom.text} here.", atom)


def other(pattern: str, *args: Term) -> Term:
    return Apply(ops.OTHER, *args, label=pattern)
