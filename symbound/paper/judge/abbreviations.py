"""A premise about Q(a) serves a step that has Q written out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from symbound.paper.context.generality import Role, names_in
from symbound.paper.context.premises import Known, single
from symbound.paper.context.results import Result
from symbound.paper.context.statements import unfolded
from symbound.typed import operators as ops
from symbound.typed.symbols import callee, head, is_symbol
from symbound.typed.terms import Term

_MOST = 2


def written_out(results: Sequence[Result], step: Term) -> list[Result]:
    """The last few claims that have a function which the step has not, in terms of what the step does have."""
    definitions = [each.known for each in results if _is_needed(each, names_in(step))]
    claims = (each for each in results if each.role in (Role.CLAIM, Role.THEOREM) and _is_plain(each))
    latest = sorted(claims, key=lambda each: (not each.is_referenced, -each.known.offset))
    return [*islice((found for each in latest for found in _without(definitions, each)), _MOST)]


def _is_plain(result: Result) -> bool:
    return len(result.known.readings.each) == 1 and result.known.term.op in (ops.EQUAL, *ops.ORDERS)


def _is_needed(definition: Result, names: frozenset[str]) -> bool:
    if definition.role is not Role.DEFINITION or definition.hypotheses or not _is_plain(definition):
        return False
    subject, value = definition.known.term.args
    if not ((function := callee(subject)) and is_symbol(function)) or head(function) in value.free:
        return False
    is_general = names_in(*subject.args[2:]) <= definition.letters
    return is_general and head(function).name not in names and names_in(value) - names_in(subject) <= names


def _without(definitions: Sequence[Known], claim: Result) -> Iterator[Result]:
    reading = claim.known.readings.each[0]
    term = reading.term
    for definition in (each.term for each in definitions if each.offset < claim.known.offset):
        if claim.letters.isdisjoint(names_in(definition.args[1]) - names_in(definition.args[0])):
            term = unfolded(term, definition)
    if term != reading.term and not reading.guesses:
        yield replace(claim, known=replace(claim.known, readings=single(term)))
