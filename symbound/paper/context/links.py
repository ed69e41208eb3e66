"""The steps of a display, read but not yet judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from symbound.elaborate.grammar.cursor import Notation
from symbound.elaborate.grammar.readings import Readings, observe, read_formula, read_relation
from symbound.paper.context.items import Shown
from symbound.paper.context.reading import Formulas
from symbound.paper.context.record import PlacedTable
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, TexError
from symbound.tex.splitting import Chain
from symbound.tex.tokens import Position, Tokens


@dataclass(eq=False)
class Link:
    """One relation sign of a display, with what stands on each side of it."""

    shown: Shown
    chain: Chain
    left: Atoms
    sign: Atom
    right: Atoms
    is_alone: bool
    """Its chain has no other sign."""
    readings: Readings | TexError

    @property
    def is_step(self) -> bool:
        return self.sign.is_among(known.STEP_RELATIONS)

    @property
    def is_inline(self) -> bool:
        return self.shown.formula.environment is None

    @property
    def position(self) -> Position:
        return self.shown.formula.tokens[self.sign.start].position

    @property
    def may_be_cut_short(self) -> bool:
        """Whether mathematics that belongs to no relation stands beside it."""
        chain = self.chain
        return (chain.lacks_start and self.left[:1] == chain.atoms[:1]) or (
            chain.lacks_end and bool(self.right) and self.right[-1] in chain.atoms[-3:]
        )

    def source(self, atoms: Atoms) -> Tokens:
        return self.shown.formula.tokens[atoms[0].start : atoms[-1].stop] if atoms else ()


def links_of(shown: Shown, table: PlacedTable, formulas: Formulas) -> Iterator[Link]:
    for chain in shown.parts.chains:
        sides, signs = chain.sides_and_signs()
        read = formulas.remembered(chain, table, partial(_read, sides, signs))
        for (left, right), sign, readings in zip(pairwise(sides), signs, read, strict=True):
            yield Link(shown, chain, left, sign, right, len(signs) == 1, readings)


def _read(sides: Sequence[Atoms], signs: Atoms, known_before: Notation) -> list[Readings | TexError]:
    notation = observe(sides, known_before)
    found: list[Readings | TexError] = []
    for (left, right), sign in zip(pairwise(sides), signs, strict=True):
        try:
            if sign.is_among(known.STEP_RELATIONS):
                found.append(read_relation(left, sign, right, notation))
            else:
                found.append(read_formula([*left, sign, *right], notation))
        except TexError as error:
            found.append(error.with_traceback(None))
    return found
