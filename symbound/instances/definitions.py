"""The value of a symbol that the paper defines, for the indices and arguments at hand."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from symbound.elaborate.table import Key
from symbound.instances.arrays import flat
from symbound.instances.evaluator import Evaluator, Shown
from symbound.instances.instance import spelt
from symbound.instances.premises import Definition, shifted_letter
from symbound.instances.scalars import Unsupported
from symbound.numeric.reals import rational

_DEEPEST = 40
_SHORT = 6


def defined(ev: Evaluator, key: Key, slots: Sequence[Any]) -> Any:
    """None where no definition applies."""
    see(ev, key, slots)
    for definition in ev.setting.premises.definitions.get(key, ()):
        if (ev.instance.is_abstract and not definition.is_arithmetic) or (
            bound := matched(ev, definition, slots)
        ) is None:
            continue
        if ev.depth > _DEEPEST:
            raise Unsupported
        ev.depth += 1
        before, ev.names = ev.names, ev.names | bound
        try:
            return ev(definition.value)
        finally:
            ev.depth, ev.names = ev.depth - 1, before
    return None


def see(ev: Evaluator, key: Key, slots: Sequence[Any]) -> None:
    if slots:
        try:
            ev.seen.setdefault(key, {})[tuple(map(spelt, slots))] = slots
        except Unsupported:
            return


def matched(ev: Evaluator, pattern: Definition, slots: Sequence[Any]) -> dict[str, Any] | None:
    """The values of the general letters that make the pattern's indices and arguments these."""
    if len(pattern.parameters) != len(slots):
        return None
    bound: dict[str, Any] = {}
    fixed = []
    for parameter, value in zip(pattern.parameters, slots, strict=True):
        found = shifted_letter(parameter)
        if not found or found[0] not in pattern.general or found[0] in bound:
            fixed.append((parameter, value))
            continue
        if found[1] or (pattern.recurs and found[0] in ev.setting.wholes):
            if type(value) is not fmpq:
                raise Unsupported
            value = value - rational(found[1])
            if value + rational(pattern.earliest) < ev.setting.first_index:
                return None
        bound[found[0]] = value
    if not fixed:
        return bound
    with ev.binding(bound):
        return bound if all(spelt(ev(parameter)) == spelt(value) for parameter, value in fixed) else None


def shown_by_value(ev: Evaluator, key: Key, slots: Sequence[Any]) -> Any:
    """A reader needs the value of a defined symbol, if that is simple, and not all that it was computed from."""
    before = dict(ev.shown), dict(ev.formulas), dict(ev.laws)
    ev.remembered.clear()
    value = defined(ev, key, slots)
    is_simple = value is not None and all(
        type(each) is fmpq and len(str(each)) <= _SHORT for each in flat(value)
    )
    is_varying = any(
        not ev.setting.stems_of(key.name).isdisjoint(ev.setting.random_stems | frame.stems)
        for frame in ev.chance.frames
    )
    if (
        is_simple
        and not is_varying
        and (len(ev.formulas) > len(before[1]) or len(ev.shown) > len(before[0]) + 2)
    ):
        ev.shown, ev.formulas, ev.laws = before
        ev.shown[Shown(key, tuple(map(spelt, slots)))] = value
        ev.remembered.clear()
    return value
