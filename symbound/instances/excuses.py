"""Conditions that the author may have in mind. A step that holds under one of them is no slip."""

from collections.abc import Iterable, Iterator

from symbound.elaborate import spelling
from symbound.elaborate.table import Key, Property
from symbound.instances.edits import Change, Edit
from symbound.instances.instance import Excuse, Special
from symbound.instances.premises import keys_in
from symbound.instances.setting import Setting
from symbound.instances.unknowns import FUNCTION_SPECIALS
from symbound.typed import operators as ops
from symbound.typed.types import UNKNOWN, Kind

_RANGES = (Special.SMALL, Special.LARGE, Special.NEGATIVE)
_OF_RANDOM = (Special.CENTRED, Special.STANDARD, Special.BITS, Special.SIGNS)
_OF_FAMILIES = (Special.SIGNS, Special.BITS, Special.SUMS_TO_ONE)
_OF_VECTORS = (Special.UNIT, Special.SUMS_TO_ONE)
_OF_MATRICES = (Special.DEFINITE, Special.ORTHOGONAL, Special.PROJECTION, Special.DIAGONAL)
_LABELS = ("y", "Y", "\\sigma", "s", "z", "b", "\\xi", "\\epsilon", "\\varepsilon")


_UNDOING = {
    Change.SIGN: {Special.CENTRED, Special.EVEN, Special.NEGATIVE, Special.SIGNS},
    Change.CONSTANT: {Special.OTHER_CONVENTION, Special.STANDARD, Special.UNIT},
    Change.POWER: {
        *_OF_FAMILIES,
        *_OF_MATRICES,
        Special.STANDARD,
        Special.UNIT,
        Special.CENTRED,
        Special.OTHER_CONVENTION,
    },
    Change.FACTOR: {
        *_OF_FAMILIES,
        *_OF_MATRICES,
        *_OF_RANDOM,
        Special.UNIT,
        Special.LINEAR,
        Special.NOT_RANDOM,
    },
    Change.OPERATOR: {*_OF_FAMILIES, *_OF_MATRICES},
    Change.LETTER: set(),
    Change.INDEX: {Special.ONE_SIZE},
    Change.TRANSPOSE: set(_OF_MATRICES),
}
"""The conditions under which it makes no difference whether an exact edit of each kind is made."""


def excuses(setting: Setting, loose: Iterable[Key], edit: Edit, *, is_tight: bool) -> Iterator[Excuse]:
    """For the symbols that are not fully described: each alone, and then all of a kind together."""
    groups: dict[Special, list[str]] = {Special.ONE_SIZE: [], Special.OTHER_CONVENTION: []}
    change = edit.change
    if is_tight and change is Change.FACTOR and keys_in(edit.old) == keys_in(edit.new):
        # A lost numeral is a wrong constant, and no matter of sizes.
        change = Change.CONSTANT
        del groups[Special.ONE_SIZE]
    edited = setting.premises.reach(edit.old, edit.new)
    for key in sorted(loose):
        is_ranged = setting.bounds(key).is_ranged
        for special in _specials(setting, key, edit):
            is_a_range = special in _RANGES and setting.goal.op is not ops.EQUAL
            is_undoing = key in edited and special in _UNDOING.get(change, Special)
            if (
                special in FUNCTION_SPECIALS
                and not (special is Special.LINEAR and setting.goal.op is ops.EQUAL)
                and edit.change not in (Change.DIRECTION, Change.SIGN)
            ):
                continue
            if not is_tight or (not is_ranged if is_a_range else is_undoing):
                groups.setdefault(special, []).append(key.name)
    for special, names in groups.items():
        yield from (Excuse(special, frozenset({name})) for name in names)
        if len(names) != 1 and special is not Special.NOT_RANDOM:
            yield Excuse(special, frozenset(names))


def _specials(setting: Setting, key: Key, edit: Edit) -> Iterator[Special]:
    kind = setting.types.get(key, UNKNOWN).kind
    if key.name in setting.counts | setting.indices or key.name in setting.sets:
        return
    if key.name in setting.random:
        yield from _OF_RANDOM
        yield from [Special.NOT_RANDOM] * (
            Property.RANDOM not in setting.properties(key.name) and len(setting.random) > 1
        )
    if key.is_called:
        yield from FUNCTION_SPECIALS
    if kind in (Kind.VECTOR, Kind.ROW, Kind.MATRIX):
        is_square = len(set(setting.types[key].sizes)) < 2
        yield from (
            _OF_VECTORS
            if kind is not Kind.MATRIX
            else _OF_MATRICES
            if is_square
            else (Special.ORTHOGONAL,) * (edit.change is not Change.TRANSPOSE)
        )
        return
    if key.is_called or "#" in key.name or spelling.bare(key.name) in _LABELS[:2]:
        yield from _OF_FAMILIES
    if setting.goal.op is not ops.EQUAL:
        yield from _RANGES
    else:
        yield Special.NEGATIVE
