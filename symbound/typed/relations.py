"""Propositions taken apart: the comparisons that a statement makes."""

from collections.abc import Iterator, Mapping

from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.symbols import head, is_symbol, stem
from symbound.typed.terms import (
    INFINITY,
    INTEGERS,
    REALS,
    Apply,
    Binder,
    Term,
    binder_of,
    label_of,
    value_of,
    walk,
)

MIRRORED: Mapping[Operator | None, Operator] = {
    ops.LESS: ops.GREATER,
    ops.AT_MOST: ops.AT_LEAST,
    ops.GREATER: ops.LESS,
    ops.AT_LEAST: ops.AT_MOST,
    ops.EQUAL: ops.EQUAL,
    ops.UNEQUAL: ops.UNEQUAL,
}
NEGATED: Mapping[Operator | None, Operator] = {
    ops.LESS: ops.AT_LEAST,
    ops.AT_MOST: ops.GREATER,
    ops.GREATER: ops.AT_MOST,
    ops.AT_LEAST: ops.LESS,
    ops.EQUAL: ops.UNEQUAL,
    ops.UNEQUAL: ops.EQUAL,
}
COVARIANCES = ("\\mathrm{Cov}", "\\mathrm{cov}")
COMPLEMENT_MARKS = ("c", "C", "\\mathsf{c}", "\\mathrm{c}", "\\complement")
"""What stands above an event to make its complement."""


def mirrored(comparison: Term) -> Term:
    return Apply(MIRRORED[comparison.op], *comparison.args[::-1])


def ascending(comparison: Term) -> Term:
    """The same comparison, with the smaller side first."""
    return mirrored(comparison) if comparison.op in (ops.GREATER, ops.AT_LEAST) else comparison


def negated(comparison: Term) -> Term:
    """What holds when a comparison of two numbers fails."""
    return Apply(NEGATED[comparison.op], *comparison.args)


def contrary(statement: Term) -> Term | None:
    """What holds when an inequality fails, under any quantifiers."""
    if statement.op not in (ops.FOR_ALL, ops.EXISTS):
        return negated(statement) if statement.op in ops.ORDERS and compares_numbers(statement) else None
    binder, other = binder_of(statement), ops.EXISTS if statement.op is ops.FOR_ALL else ops.FOR_ALL
    inside = contrary(binder.body)
    return Apply(other, statement.args[0], Binder(binder.variable, inside)) if inside else None


def compares_numbers(term: Term) -> bool:
    return term.op in ops.COMPARISONS and term.args[0].type.is_number and term.args[1].type.is_number


def is_infinite(term: Term) -> bool:
    return term == INFINITY or (term.op is ops.NEGATE and term.args[0] == INFINITY)


def mentions_infinity(term: Term) -> bool:
    return any(part == INFINITY for part in walk(term))


def whole(term: Term) -> Term:
    return Apply(ops.MEMBER, term, INTEGERS)


def says_whole(statement: Term) -> bool:
    return statement.op is ops.MEMBER and statement.args[1] == INTEGERS


def is_a_cube(values: Term) -> bool:
    """As [0, 1]ⁿ is."""
    return values.op is ops.SPACE and values.args[0].op is ops.INTERVAL


def letters_in_cubes(statement: Term) -> set[str]:
    """The x of x ∈ [0, 1]ⁿ, and the f of f: X → [0, 1]ⁿ."""
    placings = (part for part in walk(statement) if part.op in (ops.MEMBER, ops.MAPS))
    subjects = (part.args[0] for part in placings if any(map(is_a_cube, walk(part.args[1]))))
    return {stem(head(subject).name) for subject in subjects if is_symbol(subject)}


def conjuncts(statement: Term) -> Iterator[Term]:
    """Statements that together say the same or less, with each set of numbers turned into comparisons."""
    if statement.op is ops.AND:
        for part in statement.args:
            yield from conjuncts(part)
    elif statement.op is ops.MEMBER and statement.args[0].op is not ops.TUPLE:
        yield from _membership(*statement.args)
    else:
        yield statement


def _membership(member: Term, collection: Term) -> Iterator[Term]:
    if collection.op in (ops.RANGE, ops.INTERVAL):
        (low, high), (opening, closing) = collection.args, tuple(label_of(collection) or "[]")
        if not is_infinite(low):
            yield low < member if opening == "(" else low <= member
        if not is_infinite(high):
            yield member < high if closing == ")" else member <= high
        if collection.op is ops.RANGE:
            yield whole(member)
        elif is_infinite(low) and is_infinite(high):
            yield Apply(ops.MEMBER, member, REALS)
    elif collection.op is ops.WHERE:
        if collection.args[0].op is not ops.UNSTATED:
            yield from _membership(member, collection.args[0])
        yield from conjuncts(binder_of(collection).at(member))
    else:
        yield Apply(ops.MEMBER, member, collection)
        values = [value_of(item) for item in collection.args] if collection.op is ops.LISTED else []
        if values and None not in values:
            ordered = sorted(collection.args, key=lambda item: value_of(item) or 0)
            yield from (ordered[0] <= member, member <= ordered[-1])
            if all(value is not None and value.denominator == 1 for value in values):
                yield whole(member)
