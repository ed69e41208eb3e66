"""Rules under which a mean, an extremum or a norm is just a number, known by how it is written.

A step that only rearranges earlier ones is then tried as a reader would try it, without looking inside its terms.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from symbound.elaborate.table import Key, key_of
from symbound.instances import operations
from symbound.instances.arrays import scalar
from symbound.instances.definitions import see
from symbound.instances.evaluator import OPAQUE, Evaluator, Rule, Shown
from symbound.instances.instance import Leaf, spelt
from symbound.instances.premises import Bounds, applications, parameters
from symbound.instances.scalars import ONE, Unsupported, apply
from symbound.instances.symbols import call
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.relations import NEGATED
from symbound.typed.terms import Apply, Binder, Constant, Term, Variable, as_term, binder_of, rebuilt, walk

_NOT_NEGATIVE = Bounds(Fraction(0))
_CHANCE = Bounds(Fraction(0), Fraction(1))
_OF_ARRAYS = (ops.NORM, ops.INNER, ops.TRACE, ops.DETERMINANT)
ATOMS = frozenset((*ops.AVERAGES, *ops.DERIVATIVES, ops.INTEGRAL, ops.LIMIT, ops.DIVERGENCE, *_OF_ARRAYS))
_SIZES = (ops.NORM, ops.ABS, ops.EXP, ops.VARIANCE, ops.BARS, ops.INDICATOR)


def _at_its_indices(ev: Evaluator, term: Term, own: frozenset[str] = frozenset()) -> Term:
    """With the value in the place of each index, and of each letter that is bound outside it."""
    if isinstance(term, Binder):
        return rebuilt(term, [_at_its_indices(ev, term.body, own | {term.variable.name})])
    names = {variable.name for variable in term.free}
    if (
        names
        and names <= (ev.names.keys() | ev.setting.wholes) - own
        and term.op in (None, ops.ADD, ops.SUBTRACT)
    ):
        text = spelt(ev(term))
        return as_term(int(text)) if text.isdigit() else Constant(text, term.type)
    first = 1 if term.op is ops.AT else 0
    return rebuilt(term, [*term.args[:first], *(_at_its_indices(ev, arg, own) for arg in term.args[first:])])


def _name(ev: Evaluator, term: Term) -> str:
    """Its LaTeX at the indices in hand. The symbols in it count as used there."""
    letters, used = _contents(term)
    known = [each for each in letters if each.name in ev.names or each.name in ev.setting.wholes]
    memo = (term, *((each.name, spelt(ev(each))) for each in known))
    if memo not in ev.setting.atoms:
        ev.work.spend(term.size)
        ev.setting.atoms[memo] = to_latex(_at_its_indices(ev, term))
    for key, slots in used:
        if all(variable in known for slot in slots for variable in slot.free):
            see(ev, key, [ev(slot) for slot in slots])
    return ev.setting.atoms[memo]


@lru_cache(maxsize=1024)
def _contents(term: Term) -> tuple[list[Variable], list[tuple[Key, tuple[Term, ...]]]]:
    """The letters that are free in it, and its indexed symbols and calls."""
    bound = {part.variable.name for part in walk(term) if isinstance(part, Binder)}
    letters = sorted(
        (each for each in term.free if each.name not in bound and "#" not in each.name), key=repr
    )
    return letters, [(key, parameters(part)) for part in applications(term) if (key := key_of(part))]


def _is_never_negative(term: Term) -> bool:
    if term.op in (ops.MEAN, ops.SUPREMUM, ops.INFIMUM, ops.INTEGRAL):
        return _is_never_negative(binder_of(term).body)
    return term.op in _SIZES or (term.op is ops.POWER and term.args[1].key == "2")


def _atom(ev: Evaluator, term: Term) -> Any:
    if term.type.is_array:
        raise Unsupported
    if term.op is ops.PROBABILITY and (event := binder_of(term).body).op in (ops.LESS, ops.AT_MOST):
        contrary = Apply(NEGATED[event.op], *event.args)
        return ONE - _atom(ev, rebuilt(term, [term.args[0], Binder(binder_of(term).variable, contrary)]))
    ev.work.spend(3)
    ev.opaque.add(term)
    latex = _name(ev, term)
    bounds = (
        _CHANCE if term.op is ops.PROBABILITY else _NOT_NEGATIVE if _is_never_negative(term) else Bounds()
    )
    value = ev.shown[Shown(Key(latex), ())] = ev.instance.number(
        Leaf(Key(OPAQUE, is_called=True), (), latex), bounds
    )
    return value


def _of_arrays(ev: Evaluator, term: Term) -> Any:
    is_closed = term.type.is_number and any(arg.type.is_array for arg in term.args)
    if not is_closed:
        return operations.RULES[term.op](ev, term)
    numbers = [arg for arg in term.args if arg.type.is_number]
    value = _atom(ev, rebuilt(term, [arg for arg in term.args if not arg.type.is_number]))
    for number in numbers:
        value = value * ev(number)
    return value


def _logarithm(ev: Evaluator, term: Term) -> Any:
    is_plain = not any(isinstance(part, Binder) or part.op is ops.AT for part in walk(term))
    return operations.RULES[ops.LOG](ev, term) if is_plain else _atom(ev, term)


def _power(ev: Evaluator, term: Term) -> Any:
    """The square of a norm is that of its atom."""
    return apply("**", scalar(ev(term.args[0])), scalar(ev(term.args[1])))


RULES: Mapping[Operator | None, Rule] = {
    **dict.fromkeys(ATOMS, _atom),
    ops.LOG: _logarithm,
    ops.CALL: call,
    ops.MULTIPLY: _of_arrays,
    ops.POWER: _power,
}
