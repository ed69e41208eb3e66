"""A proof that takes all that stands under a mean for fixed is none. The author wrote that mean for a reason."""

from collections.abc import Iterator, Sequence

from symbound.elaborate.table import key_of
from symbound.facts.law import is_slot
from symbound.reason.conditions import Condition, Need
from symbound.typed import operators as ops
from symbound.typed.symbols import callee, head, is_symbol
from symbound.typed.terms import Term, binder_of, walk


def voids_a_mean(goal: Term, premises: Sequence[Term], conditions: Sequence[Condition]) -> bool:
    fixed = [each for each in conditions if each.need is Need.NOT_RANDOM and not each.is_named_draw]
    if not fixed:
        return False
    arguments = {each.subject for each in fixed if each.is_argument}
    names = {name for each in fixed if each.subject is not None for name in _quantities(each.subject)}
    defined = (each.args for each in premises if each.op is ops.EQUAL and key_of(each.args[0]))
    names |= {_name(subject) for subject, value in defined if _is_made_of(value, names)}
    # On the right of a premise, a mean may come from taking expectations of a constant.
    stated = {*walk(*(each.args[0] for each in premises if each.args))} - {*walk(goal)}
    means = [part for part in stated if part.op in ops.AVERAGES]
    means += [part for part in walk(goal) if part.op is ops.VARIANCE]
    bodies = (binder_of(mean).body for mean in means if binder_of(mean).is_vacuous)
    return any(
        _is_made_of(body, names) or (body.op is ops.CALL and arguments.issuperset(body.args[2:]))
        for body in bodies
    )


def _name(quantity: Term) -> str:
    return head(callee(quantity) or quantity).name


def _quantities(term: Term) -> Iterator[str]:
    """Without their indices and arguments."""
    if is_symbol(callee(term) or term):
        yield from [_name(term)] * (not is_slot(head(callee(term) or term)))
    else:
        yield from (name for arg in term.args for name in _quantities(arg))


def _is_made_of(term: Term, names: set[str]) -> bool:
    own = {*_quantities(term)}
    return bool(own) and own <= names and not term.has_binder
