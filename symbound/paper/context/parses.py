"""Formulas that were parsed before, in this paper or in an earlier version of it."""

import marshal
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import Any, NamedTuple

from symbound.elaborate.grammar.cursor import Answers, Notation, Trait, would_answer
from symbound.elaborate.grammar.readings import Readings
from symbound.tex.atoms import Atom, Atoms, content_of

_MOST_FORMULAS = 8000
_MOST_VARIANTS = 6
_WITHOUT_SHARING = 2
"""The version of `marshal` in which equal values give equal bytes."""


class Parse(NamedTuple):
    asked: Answers
    """What the parser asked of the table, which is all that it knew besides the atoms."""
    atoms: Atoms
    result: Any

    def stands(self, traits: Callable[[str], Trait]) -> bool:
        return would_answer(traits, self.asked)


_parses: dict[bytes, list[Parse]] = {}


def make_room(formulas: int) -> None:
    """For a paper with so many. Far more than that must be of other papers."""
    if len(_parses) > 2 * formulas:
        _parses.clear()


def parsed(kind: str, atoms: Atoms, notation: Notation, read: Callable[[Notation], Any]) -> Parse:
    """`read` parses the atoms, in a way that is the same for one `kind`. The notation must be unused."""
    if len(_parses) > _MOST_FORMULAS:
        _parses.clear()
    content: Any = (kind, *map(content_of, atoms))
    variants = _parses.setdefault(blake2b(marshal.dumps(content, _WITHOUT_SHARING)).digest(), [])
    for old in variants:
        if old.stands(notation.said):
            return Parse(old.asked, atoms, _moved(old.result, old.atoms, atoms))
    found = Parse(notation.answers, atoms, read(notation))
    variants[:] = [found, *variants[: _MOST_VARIANTS - 1]]
    return found


def _moved(result: Any, old: Atoms, new: Atoms) -> Any:
    """A choice between readings is about one occurrence of an atom, so it must name the new one."""
    if isinstance(result, list):
        return [_moved(each, old, new) for each in result]
    if not (isinstance(result, Readings) and any(each.choices for each in result.each)):
        return result
    twins: dict[Hashable, Hashable] = dict(zip(_all_atoms(old), _all_atoms(new), strict=True))

    def twin(question: Any) -> Any:
        return tuple(map(twin, question)) if type(question) is tuple else twins.get(question, question)

    each = (replace(reading, choices=frozenset(map(twin, reading.choices))) for reading in result.each)
    return replace(result, each=tuple(each))


def _all_atoms(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        for part in (*atom.parts, atom.note):
            yield from _all_atoms(part)
