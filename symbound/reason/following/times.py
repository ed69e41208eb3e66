"""A mean with a time below it, as one given the past. The time is then a letter like any other, for a law to vary."""

from symbound.reason.draws import is_at_a_time, without_its_condition
from symbound.typed import operators as ops
from symbound.typed.terms import Apply, Binder, Term, Variable, bind, label_of, respelt, walk
from symbound.typed.types import UNKNOWN, function_to

PAST = Variable("\\mathcal{F}^{\\mathrm{past}}_{#}", function_to(UNKNOWN))
"""It is not the paper's own filtration, which may be one step ahead or behind."""


def given_the_past(term: Term, depth: int = 0) -> Term:
    if ops.DRAW.name not in term.key or not any(map(is_at_a_time, walk(term))):
        return term
    if isinstance(term, Binder):
        variable = Variable(f"\\#time{depth}", term.variable.type)
        return Binder(term.variable, bind(variable, given_the_past(term.at(variable), depth + 1)).body)
    is_hidden = any(label_of(term.args[0]) in each.hidden for each in term.free)
    if not is_hidden and is_at_a_time(term.args[0]) and (found := without_its_condition(term)):
        nothing, past = Variable(""), Apply(ops.TUPLE, Apply(ops.AT, PAST, term.args[0].args[0]))
        domain = Apply(ops.GIVEN, Apply(ops.DRAW), Binder(nothing, past))
        return Apply(ops.MEAN, domain, Binder(nothing, given_the_past(found[0], depth)))
    return respelt(term, [given_the_past(arg, depth) for arg in term.args])
