"""The parser's place in a run of atoms, and the choices that it makes where a formula is ambiguous."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from symbound.formula.nodes import Expr
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Shape,
    Spelling,
    TexError,
    superscripts_last,
    without_breaks,
)


@dataclass(frozen=True)
class Notation:
    """What is known about the letters before a formula is read."""

    functions: frozenset[Spelling] = frozenset()
    """Declared to be functions."""
    alone: frozenset[Spelling] = frozenset()
    """Seen as an operand of arithmetic."""
    called: frozenset[str] = frozenset()
    """Letters seen applied to an argument beyond doubt, as in f(x)."""
    variables: frozenset[str] = frozenset()
    """Those of e and π that are not the constants."""
    iterated: frozenset[str] = frozenset()
    """Letters whose superscript counts the rounds of an algorithm."""


@dataclass
class Pass:
    """One reading in the making."""

    notation: Notation
    choices: dict[Hashable, bool] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    alone: set[Spelling] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    shadowed: frozenset[str] = frozenset()
    """The constants e and π, while an operator binds their letters."""
    depth: int = 0

    def choose(self, question: Hashable, doubt: str) -> bool:
        """True at first. The formula is read again for the other answer."""
        self.doubts.append(doubt)
        return self.choices.setdefault(question, True)


class Cursor:
    def __init__(self, atoms: Atoms, reading: Pass, owner: Atom | None = None) -> None:
        self.atoms = without_breaks(atoms)
        self.place = 0
        self.reading = reading
        self.owner = owner
        # An operator reads ahead to find the end of its scope, and what it saw is not read twice.
        self.factors: dict[tuple[int, frozenset[str]], tuple[Expr, int]] = {}

    def within(self, atoms: Atoms, owner: Atom | None = None) -> "Cursor":
        return Cursor(atoms, self.reading, owner)

    def peek(self, ahead: int = 0) -> Atom | None:
        place = self.place + ahead
        return self.atoms[place] if place < len(self.atoms) else None

    def at_sign(self, *texts: str) -> bool:
        return (atom := self.peek()) is not None and atom.is_sign(*texts)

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

    def unwrap(self, group: Atom) -> None:
        """Put back the contents of the group that was just taken."""
        self.place -= 1
        self.atoms[self.place : self.place + 1] = without_breaks(group.inside)
        self.factors.clear()

    def since(self, start: int) -> list[Atom]:
        return self.atoms[start : self.place]
