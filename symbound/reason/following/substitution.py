"""Puts values for the slots of a law. The checker relies on this, so it makes no choices."""

from collections.abc import Mapping, Sequence

from symbound.facts.law import applied_slot, is_slot, outcome_of
from symbound.reason.algebra import Variables, draw_of
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import COMPLEMENT_MARKS, contrary
from symbound.typed.symbols import head, is_symbol, shown
from symbound.typed.terms import (
    Apply,
    Binder,
    IllTyped,
    Term,
    Variable,
    bind,
    binder_of,
    label_of,
    rebuilt,
    walk,
)
from symbound.typed.types import UNKNOWN, Kind, Type, content, function_to

Values = Mapping[str, Term]
"""By the names of the slots. A function is a binder for each argument."""


def domain_slot(operator: Term) -> Variable | None:
    """The slot for the set or the law that its variable runs over."""
    domain = draw_of(operator)
    domain = domain.args[0] if domain.op is ops.FROM else domain
    return domain if isinstance(domain, Variable) and is_slot(domain) else None


def fits(wanted: Type, value: Term) -> bool:
    if wanted == UNKNOWN or wanted.kind in (Kind.SET, Kind.FUNCTION):
        return True
    return value.type.is_number if wanted.is_number else value.type.kind is wanted.kind


def substituted(term: Term, values: Values, variables: Variables) -> Term:
    """Raises IllTyped for a value that does not fit, and KeyError for a slot with none."""
    if not any(map(is_slot, term.free)):
        return term
    if isinstance(term, Variable):
        return _fitting(term.type, values[term.name])
    if applied := applied_slot(term):
        value = values[applied[0].name]
        for argument in applied[1]:
            if not isinstance(value, Binder):
                raise IllTyped("A function takes fewer arguments than it is given.")
            value = value.at(substituted(argument, values, variables))
        is_outside = any(isinstance(each, Variable) and each.name.endswith(".") for each in applied[1])
        return _fitting(term.type, _plainly(value) if is_outside else value)
    if term.op and term.op.binds:
        slot, old = domain_slot(term), binder_of(term).variable
        sort = values.get(outcome_of(slot).name, old) if slot else old
        assert isinstance(sort, Variable)
        variable = variables.fresh(Apply(term.op, term.args[0], Binder(sort, binder_of(term).body)))
        binder = bind(variable, substituted(binder_of(term).at(variable), values, variables))
        binder.variable = sort
        return Apply(term.op, substituted(term.args[0], values, variables), binder, label=label_of(term))
    return rebuilt_plainly(term, [substituted(arg, values, variables) for arg in term.args])


def _plainly(term: Term) -> Term:
    return rebuilt_plainly(term, [_plainly(arg) for arg in term.args]) if term.args else term


def _fitting(wanted: Type, value: Term) -> Term:
    if isinstance(value, Binder) or not fits(wanted, value):
        raise IllTyped("A value has another type than its slot.")
    return value


def rebuilt_plainly(term: Term, args: list[Term]) -> Term:
    """`rebuilt`, and written as the elaborator would have written the result."""
    if term.op is ops.VALUE and not label_of(term) and args[0].type.is_number:
        return args[0]
    other = contrary(args[0]) if term.op in (ops.NOT, ops.POWER) else None
    if other and (term.op is ops.NOT or to_latex(args[1]) in COMPLEMENT_MARKS):
        return other
    if term.op is ops.ABS and args[0].type.is_array:
        raise IllTyped("An absolute value is that of a number.")
    if term.op is ops.AT and isinstance(args[0], Variable) and (hidden := head(term).hidden):
        # Outside an operator over t, a symbol that depends on t does not show it.
        shown, unseen = args[1 : -len(hidden)], zip(hidden, args[-len(hidden) :], strict=True)
        kept = {name: at for name, at in unseen if not (isinstance(at, Variable) and at.name == name)}
        if not (shown or kept):
            return Variable(args[0].name, content(args[0].type))
        return Apply(ops.AT, Variable(args[0].name, args[0].type, tuple(kept)), *shown, *kept.values())
    return rebuilt(term, args)


class Drawn:
    """Under 𝔼_{(x,y)}, the step's x shows that it varies with the draw. A statement made outside the mean does not.

    What holds for every outcome holds for each value of the draw, so its x may be made to show that too.
    """

    def __init__(self, goal: Term, variables: Variables) -> None:
        self._variables = variables
        draws = {binder_of(part).variable.name for part in walk(goal) if part.op in ops.AVERAGES}
        self._members: dict[str, set[str]] = {}
        for variable in goal.free:
            for draw in draws.intersection(variable.hidden):
                self._members.setdefault(draw, set()).add(variable.name)

    def shown(self, term: Term, bound: Sequence[Variable]) -> Term:
        for variable in reversed(bound):
            draw = self._variables.letters[variable]
            if variable in self._variables.drawn and draw in self._members:
                term = self._with_draw(term, draw, variable)
        return term

    def _with_draw(self, term: Term, draw: str, variable: Variable) -> Term:
        if not is_symbol(term):
            return rebuilt(term, [self._with_draw(arg, draw, variable) for arg in term.args])
        old = head(term)
        if old.name not in self._members[draw] or draw in old.hidden:
            return term
        unseen = dict(zip(old.hidden, term.args[len(term.args) - len(old.hidden) :], strict=False)) | {
            draw: variable
        }
        names = tuple(sorted(unseen))
        return Apply(
            ops.AT,
            Variable(old.name, function_to(term.type), names),
            *shown(term),
            *map(unseen.__getitem__, names),
        )
