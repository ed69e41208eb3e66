"""Reads each formula of a paper with what the table at its place says of its letters."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar, cast

from symbound.elaborate.grammar.arithmetic import Parser
from symbound.elaborate.grammar.cursor import Notation, Part, Pass
from symbound.elaborate.grammar.readings import Readings, observe, read_formula
from symbound.paper.context.items import Math
from symbound.paper.context.parses import Parse, parsed
from symbound.paper.context.record import PlacedTable
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, has_relation, split_at
from symbound.tex.splitting import Chain
from symbound.typed.terms import IllTyped, Term, TooLarge

Result = TypeVar("Result")
_SHORT = 16
_MOST_PARTS = 500
_NUMBER_SET = re.compile(r"\\math(?:bb|bf)\{[RNZ]\}")


def letters_of(atoms: Atoms) -> Iterator[str]:
    for atom in atoms:
        if atom.shape in (Shape.LETTER, Shape.WORD):
            yield atom.text if atom.shape is Shape.LETTER else f"\\mathrm{{{atom.text}}}"
        for part in atom.parts:
            yield from letters_of(part)


def _read(atoms: Atoms, notation: Notation) -> Readings:
    if not has_relation(atoms) and len(split_at(atoms, ",")) > 1:
        atoms = [Atom(Shape.BRACKET, "(", atoms[0].start, atoms[-1].stop, (list(atoms),), closing=")")]
    return read_formula(atoms, observe([atoms], notation))


def readings_of(atoms: Atoms, table: PlacedTable) -> Readings:
    """Raises TexError. A list such as a, b, c is read as a tuple."""
    return _read(atoms, Notation(table.traits))


def _read_if_possible(atoms: Atoms, notation: Notation) -> Readings | None:
    try:
        return _read(atoms, notation) if atoms else None
    except TexError:
        return None


class Formulas:
    """Reads a formula again only if the table has changed its mind on something that the parser asked."""

    def __init__(self) -> None:
        self._read: dict[Math | Chain, Parse] = {}
        self._parts: dict[Hashable, Part] = {}
        """Those of the last few formulas, since a short display is read both whole and by its links."""

    def _notation(self, table: PlacedTable) -> Notation:
        if len(self._parts) > _MOST_PARTS:
            self._parts.clear()
        return Notation(table.traits, parts=self._parts)

    def remembered(
        self, formula: Math | Chain, table: PlacedTable, read: Callable[[Notation], Result]
    ) -> Result:
        if formula not in self._read or not self._read[formula].stands(table.traits):
            self._read[formula] = parsed(type(formula).__name__, formula.atoms, self._notation(table), read)
        return cast(Result, self._read[formula].result)

    def readings(self, math: Math, table: PlacedTable) -> Readings | None:
        return None if math.shown else self.remembered(math, table, partial(_read_if_possible, math.atoms))

    def term(self, math: Math, table: PlacedTable) -> Term | None:
        """Its first reading. A set of numbers is read as a set, and a short display as its one relation."""
        if math.shown:
            chains = math.shown.parts.chains
            is_short = len(chains) == 1 and len(chains[0].atoms) < _SHORT
            atoms = chains[0].atoms if is_short else ()
            found: Readings | None = parsed(
                "Math", atoms, self._notation(table), partial(_read_if_possible, atoms)
            ).result
        elif math.atoms and _is_a_set(math.atoms):
            with suppress(TexError, IllTyped, TooLarge):
                return Parser((), Pass(Notation())).collection(math.atoms)
            return None
        else:
            found = self.readings(math, table)
        return found.each[0].term if found else None


def _is_a_set(atoms: Atoms) -> bool:
    return not has_relation(atoms) and bool(_NUMBER_SET.fullmatch(atoms[0].text) or atoms[0].is_bracket("["))
