"""The value of a symbol or a call: from its definition, its set or its law, and else drawn."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from symbound.elaborate.table import Key, Property
from symbound.instances import arrays, laws
from symbound.instances.arrays import Identity, is_array
from symbound.instances.definitions import defined, shown_by_value
from symbound.instances.drawn import drawn_value
from symbound.instances.evaluator import Evaluator
from symbound.instances.instance import spelt
from symbound.instances.premises import parameters
from symbound.instances.scalars import ZERO, Unsupported, apply, whole
from symbound.instances.setting import drawn_letters
from symbound.instances.shapes import is_identity
from symbound.typed.latex import to_latex
from symbound.typed.symbols import PRIME, callee, head, shown, stem
from symbound.typed.terms import Term, Variable
from symbound.typed.types import REAL, Kind

APPLIED = "applied"
"""The name of the leaves that hold the values of the members of a class of functions."""


def symbol(ev: Evaluator, term: Term) -> Any:
    family = term.args[0] if term.args else term
    assert isinstance(family, Variable)
    name, names = family.name, ev.names
    slots = []
    if indices := term.args[1 : len(term.args) - len(family.hidden)]:
        for bound in names:
            # A definition that stands under a derivative by x_t must see the x_t that is bound.
            if "_" in bound and len(bound) > 2 and bound == to_latex(term):
                return names[bound]
        for index in indices:
            slots.append(ev(index))
    elif name in names:
        return names[name]
    memo = None if family.hidden else _memo(ev, name, slots)
    if (value := ev.remembered.get(memo)) is None:
        ev.work.spend(3)
        value = _looked_up(ev, term, family, slots)
        if memo:
            ev.remembered[memo] = value
    return value


def _memo(ev: Evaluator, name: str, slots: Sequence[Any], *, is_called: bool = False) -> object:
    """All that the value depends on, or None if it is not to be remembered."""
    stems = ev.setting.stems_of(name)
    for frame in ev.chance.frames:
        if not (stems.isdisjoint(frame.stems) and stems.isdisjoint(ev.setting.random_stems)):
            return None
    try:
        memo: list[object] = [name, is_called, *map(spelt, slots)]
        for each, value in ev.names.items():
            if stem(each) in stems:
                memo.append((each, spelt(value)))
        return tuple(memo)
    except Unsupported:
        return None


def _looked_up(ev: Evaluator, term: Term, family: Variable, slots: Sequence[Any]) -> Any:
    setting, name = ev.setting, family.name
    key = Key(name)
    if (value := shown_by_value(ev, key, slots) if ev.is_showing else defined(ev, key, slots)) is not None:
        return value
    if setting.has_entries and (array := setting.array_of(term)):
        return _entry(ev(array), slots)
    if term.type.kind is Kind.MATRIX and is_identity(ev, name):
        is_sized = len(slots) == 1 and to_latex(shown(term)[0]) in setting.sizes
        return arrays.identity(whole(slots[0])) if is_sized else Identity()
    hidden = _hidden(ev, family)
    if hidden and (value := defined(ev, Key(name, is_called=True), [*slots, *hidden])) is not None:
        return value
    return drawn_value(ev, key, term.type, slots, hidden)


def _hidden(ev: Evaluator, family: Variable) -> list[Any]:
    """The values of the bound letters that it depends on unseen. What a mean draws does not depend on itself."""
    found = []
    for name in family.hidden:
        if name in ev.names:
            found.append(ev.names[name])
        elif name and stem(family.name) not in (letters := drawn_letters(name)):
            found += [ev(Variable(each)) for each in sorted(letters) if ev.chance.drawing(each)]
    return found


def _entry(array: Any, slots: Sequence[Any]) -> Any:
    place = (*(whole(slot) - 1 for slot in slots), 0)[:2]
    if isinstance(array, Identity):
        return array.scale if place[0] == place[1] else ZERO
    if not is_array(array) or not all(0 <= at < size for at, size in zip(place, array.shape, strict=True)):
        raise Unsupported
    return array[place]


def call(ev: Evaluator, term: Term) -> Any:
    function = callee(term)
    if function is None:
        return ev.any_value(term)
    name, setting = head(function).name, ev.setting
    key, slots = Key(name, is_called=True), parameters(term)
    is_bound = name in ev.names
    if (
        not is_bound
        and key not in setting.premises.definitions
        and (usual := _usual(ev, term, name)) is not None
    ):
        return usual
    values = [ev(slot) for slot in slots]
    memo = None if head(function).hidden else _memo(ev, name, values, is_called=True)
    if (value := ev.remembered.get(memo)) is None:
        ev.work.spend(4)
        value = _applied(ev, term, function, values)
        if memo:
            ev.remembered[memo] = value
    return value


def _applied(ev: Evaluator, term: Term, function: Term, values: Sequence[Any]) -> Any:
    name, setting = head(function).name, ev.setting
    key, plain, is_bound = Key(name, is_called=True), Key(name), name in ev.names
    if not is_bound and (value := defined(ev, key, values)) is not None:
        return value
    count = len(shown(function))
    indices, arguments = values[:count], [*values[count:], *_hidden(ev, head(function))]
    is_placed = plain in setting.premises.members or plain in setting.premises.definitions
    if is_bound or is_placed or ev.chance.drawing(stem(name)) or setting.home_of(name):
        # It is one of a class of functions, so it is known by its value.
        return drawn_value(ev, Key(APPLIED, is_called=True), term.type, [symbol(ev, function)], arguments)
    return drawn_value(ev, key, term.type, indices, arguments)


def _usual(ev: Evaluator, term: Term, name: str) -> Any:
    """An unknown function may be any function, so it does no harm to take it for the one that its name suggests."""
    arguments = term.args[2:]
    is_primed = name.endswith(PRIME) and name not in ev.setting.running
    is_primed &= ev.setting.properties(name).isdisjoint((Property.RESTRICTED, Property.SPOKEN_OF))
    if is_primed and len(arguments) == 1 and name.replace(PRIME, "") in ev.setting.formulas:
        order, plain = name.count(PRIME), name.replace(PRIME, "")
        indices = [ev(index) for index in shown(term.args[1])]

        def derived(point: Any, order: int = order) -> Any:
            if order:
                return ev.calculus.slope(lambda x: derived(x, order - 1), point)
            value = defined(ev, key := Key(plain, is_called=True), [*indices, point])
            return drawn_value(ev, key, REAL, indices, [point]) if value is None else value

        return derived(ev(arguments[0]))
    if name == "\\Gamma" and len(arguments) == 1:
        return apply("Gamma", arrays.scalar(ev(arguments[0])))
    if name in ("B", "\\mathrm{B}", "\\mathrm{Beta}") and len(arguments) == 2 and ev.setting.has_integrals:
        return laws.beta(*(arrays.scalar(ev(argument)) for argument in arguments))
    if name in ("\\lambda_{\\max}", "\\lambda_{\\min}") and len(arguments) == 1:
        sign = fmpq(1 if "max" in name else -1)
        matrix = arrays.square(ev(arguments[0]))
        if matrix[0, 1] != matrix[1, 0]:
            raise Unsupported
        return sign * arrays.largest_eigenvalue(arrays.scaled(sign, matrix))
    return None
