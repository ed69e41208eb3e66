"""Random variables and named events."""

import re
from fractions import Fraction
from typing import Any

from symbound.elaborate.table import Key
from symbound.instances import arrays, laws, unknowns
from symbound.instances.chance import Coordinate
from symbound.instances.definitions import defined
from symbound.instances.evaluator import Evaluator, Shown
from symbound.instances.instance import Finite, Leaf, Special, spelt
from symbound.instances.laws import Density, Law
from symbound.instances.premises import Bounds
from symbound.instances.scalars import ONE
from symbound.instances.shapes import is_identity, shape, shaped
from symbound.numeric.program import NoValue
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import PRIME, callee, head, is_symbol, shown, stem
from symbound.typed.terms import Term
from symbound.typed.types import Kind, Type

_OVERLINED = re.compile(r"^\\(?:bar|overline)\{(.*)\}(?=_|$)")
_CHANCE = Bounds(Fraction(0), Fraction(1), is_low_open=True, is_high_open=True)


def random_value(ev: Evaluator, leaf: Leaf, type: Type) -> Any:
    name, instance, own = leaf.key.name, ev.instance, stem(leaf.key.name)
    frame = ev.chance.drawing(own)
    said = (
        (frame.laws.get(own) if frame else None)
        or ev.setting.law_of.get(own)
        or ev.setting.law_of.get(own.replace(PRIME, ""))
    )
    law = _named(ev, said, leaf, type) if said else None
    if law is None and said is None and not type.is_array and (other := ev.setting.conditioners.get(name)):
        return _given(ev, leaf, other)
    is_coupled = law is None and instance.seed % 2 == 1 and ev.setting.may_depend(name)
    if law is None and (law := ev.remembered.get((name, said))) is None:
        shared_by = own.replace(PRIME, "") if said is None else to_latex(said)
        law = ev.remembered[name, said] = laws.unnamed(instance, name, shared_by)
    ev.laws[Shown(leaf.key, ())] = law

    def drawn(part: str) -> Any:
        if is_coupled and not isinstance(law, Density) and len(law) == 2:
            ev.is_coupled = True
            return law[
                ev.chance.value(Coordinate("", ()), [(at, chance) for at, (_, chance) in enumerate(law)])
            ][0]
        return ev.chance.value(Coordinate(own, leaf.slots, part), law)

    if type.kind is Kind.MATRIX:
        outcome = spelt(drawn(""))
        return unknowns.array(instance, Leaf(leaf.key, (), outcome), *shape(ev, type))
    return shaped(ev, type, drawn)


def _given(ev: Evaluator, leaf: Leaf, other: Term) -> Any:
    """A variable with one law for each value of another."""
    name, case = leaf.key.name, f"{to_latex(other)} = {spelt(ev(other))}"
    if (law := ev.remembered.get((name, case))) is None:
        law = ev.remembered[name, case] = laws.unnamed(ev.instance, name, f"{name} | {case}")
    ev.laws[Shown(leaf.key, (*leaf.slots, case))] = law
    return ev.chance.value(Coordinate(stem(name), leaf.slots, case), law)


def happens(ev: Evaluator, event: Term) -> bool:
    """Whether an event that has only a name happens. Ā is the complement of A."""
    name, slots = head(event).name, [ev(index) for index in shown(event)]
    if isinstance(value := defined(ev, Key(name), slots), bool):
        return value
    plain = _OVERLINED.sub(r"\1", name)
    leaf = Leaf(Key(plain), tuple(map(spelt, slots)), "probability")
    chance = ev.instance.number(leaf, _CHANCE)
    ev.shown[Shown(Key(f"\\Pr({plain})"), leaf.slots)] = chance
    ev.is_sketch |= not ev.setting.descriptions.is_complete
    law = ((True, chance), (False, ONE - chance))
    return bool(ev.chance.value(Coordinate(stem(plain), leaf.slots), law)) == (plain == name)


def _named(ev: Evaluator, law: Term, leaf: Leaf, type: Type) -> Law | None:
    """None if the law has no usual name."""
    if law.op is ops.LISTED or (law.op is ops.SPACE and law.args[0].op is ops.LISTED):
        return laws.named(
            "uniform", [ev(law if law.op is ops.LISTED else law.args[0])], is_other_convention=False
        )
    function = callee(law)
    if function is None:
        return None
    name = laws.law_name(head(function).name)
    try:
        given = [ev(argument) for argument in law.args[2:]]
    except NoValue:
        given = []
    found = None
    if not type.is_array and all(arrays.is_scalar(each) or isinstance(each, Finite) for each in given):
        found = laws.named(name, given, is_other_convention=ev.instance.is_special(Special.OTHER_CONVENTION))
    ev.is_sketch |= found is None
    # Independent signs have the first moments of a standard normal vector, and no more.
    is_standard = (
        law.args[2].key == "0" and is_symbol(law.args[-1]) and is_identity(ev, head(law.args[-1]).name)
    )
    return found or (laws.SIGNS if is_standard else None)
