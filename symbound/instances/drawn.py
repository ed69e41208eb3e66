"""The value of a symbol that nothing defines: a member of its set, an outcome of its law, or any value."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from symbound.elaborate.table import Key
from symbound.instances import arrays, unknowns
from symbound.instances.arrays import flat, is_array
from symbound.instances.evaluator import Evaluator, Shown
from symbound.instances.instance import Finite, Leaf, spelt
from symbound.instances.scalars import Unsupported, Varying, level
from symbound.instances.shapes import shape, shaped
from symbound.instances.variables import random_value
from symbound.typed import operators as ops
from symbound.typed.symbols import is_symbol, stem
from symbound.typed.terms import Term
from symbound.typed.types import REAL, Type

_LAST_INDEX = 7
"""Under a series, a sequence is constant from here on."""


def drawn_value(ev: Evaluator, key: Key, type: Type, indices: Sequence[Any], arguments: Sequence[Any]) -> Any:
    setting, instance, name = ev.setting, ev.instance, key.name
    type = REAL if setting.is_flat and type.is_array else type
    if setting.has_series:
        indices = [_settled_index(index) for index in indices]
    is_formula = bool(arguments) and any(map(_varies, arguments))
    if key.is_called and not instance.is_abstract:
        excuse = instance.excuse
        is_special = (
            excuse is not None and excuse.special in unknowns.FUNCTION_SPECIALS and name in excuse.names
        )
        is_formula |= is_special or name in setting.formulas
    if is_formula:
        ev.work.spend(10)
        leaf = Leaf(key, tuple(map(spelt, indices)))
        value = shaped(
            ev, type, lambda part: unknowns.function_value(instance, leaf._replace(part=part), arguments)
        )
        if type.is_array:
            ev.is_sketch = True
        else:
            ev.formulas[Shown(key, leaf.slots)] = sum(len(flat(each)) for each in arguments)
        return value
    leaf = Leaf(key, tuple(map(spelt, (*indices, *arguments))))
    if not (key.is_called or instance.is_abstract) and (
        name in setting.random or ev.chance.drawing(stem(name))
    ):
        return random_value(ev, leaf, type)
    collection = setting.premises.members.get(key)
    if collection is None and not (key.is_called or name in setting.sets or name in setting.counts):
        collection = setting.home_of(name)
    if name in setting.sets and not key.is_called:
        value = _members(ev, leaf, setting.sets[name])
    elif type.is_array and (entries := setting.premises.entries.get(key)):
        value = unknowns.array(instance, leaf, *shape(ev, type), entries)
    elif (value := _member(ev, leaf, collection, type) if collection else None) is None:
        value = unknowns.array(instance, leaf, *shape(ev, type)) if type.is_array else instance.scalar(leaf)
    ev.shown[Shown(key, leaf.slots)] = value
    return value


def _varies(value: Any) -> bool:
    return type(value) is not fmpq and Varying in map(type, flat(value))


def _settled_index(index: Any) -> Any:
    if type(index) is Varying and not level(index) >= _LAST_INDEX:
        raise Unsupported
    return fmpq(_LAST_INDEX) if arrays.is_scalar(index) and level(index) >= _LAST_INDEX else index


def _members(ev: Evaluator, leaf: Leaf, member: Type) -> Finite:
    """Numbers only label the members, and all such sets are the same."""
    count = ev.instance.set_size
    if not member.is_array or ev.setting.is_flat:
        return Finite(fmpq(at + 1) for at in range(count))
    return Finite(
        unknowns.array(ev.instance, leaf._replace(part=str(at)), *shape(ev, member)) for at in range(count)
    )


def _member(ev: Evaluator, leaf: Leaf, collection: Term, type: Type) -> Any:
    """None if the set cannot be listed."""
    if collection.op is ops.SPACE:
        entries = collection.args[0]
        if entries.op is ops.LISTED and type.is_array:
            return shaped(ev, type, lambda part: ev(ev.instance.pick(entries.args, leaf, part)))
    elif collection.op in (ops.ARGMIN, ops.ARGMAX):
        return ev(collection)
    elif is_symbol(collection) or collection.op is ops.LISTED:
        members = ev(collection)
        value = ev.instance.pick(members, leaf) if isinstance(members, Finite) else None
        if value is not None and (is_array(value) == type.is_array or not type.is_linear):
            return value
    ev.is_sketch = True
    return None
