"""The simple statements that one statement of the paper gives, each with the hypotheses that it adds."""

from collections.abc import Iterator
from dataclasses import replace

from symbound.facts import wordings
from symbound.facts.law import SLOT, Law
from symbound.reason.draws import without_its_condition
from symbound.reason.forms import ANY_VECTOR, at_a_vector, of_the_inverse
from symbound.reason.polynomials import product_of
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers, conjuncts, contrary, is_a_cube
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import (
    INFINITY,
    ONE,
    REALS,
    TWO,
    ZERO,
    Apply,
    Binder,
    Term,
    Variable,
    averaged,
    bind,
    binder_of,
    equal,
    label_of,
    rebuilt,
    value_of,
)
from symbound.typed.types import Kind

KNOWN_FACTOR = f"{SLOT}\\cdot^{{known}}"
"""The slot for what a conditional mean is multiplied by. Its value may be random."""
Consequence = tuple[Term, list[Term]]


def consequences(statement: Term, hypotheses: list[Term]) -> Iterator[Consequence]:
    for part in conjuncts(statement):
        if part.op is ops.FOR_ALL:
            variable = binder_of(part).variable
            slot = Variable(f"{SLOT}{variable.name}'", variable.type)
            placed = [Apply(ops.MEMBER, slot, part.args[0])] * (part.args[0].op is not ops.UNSTATED)
            yield from consequences(binder_of(part).at(slot), [*hypotheses, *placed])
        else:
            yield from ((each, [*hypotheses, *more]) for each, more in _of_a_simple_one(part))


def _of_a_simple_one(statement: Term) -> Iterator[Consequence]:
    vector = Variable(SLOT + ANY_VECTOR.name, ANY_VECTOR.type)
    if statement.op in (ops.MEMBER, ops.EQUAL) and statement.args[1].op in (ops.ARGMIN, ops.ARGMAX):
        yield from _of_an_optimum(*statement.args)
        yield statement, []
    elif form := at_a_vector(statement, vector):
        yield form, []
        yield from of_the_inverse(statement, vector)
    elif (
        compares_numbers(statement)
        or statement.op in (ops.EQUAL, ops.MEMBER)
        or label_of(statement) in wordings.STATED
    ):
        yield statement, []
        yield from ((other, []) for other in (*_logarithms(statement), *_of_the_complement(statement)))
        yield from _without_the_condition(statement)
        if statement.op is ops.MEMBER:
            yield from ((each, []) for each in _of_a_member(*statement.args))


def _of_a_member(member: Term, values: Term) -> Iterator[Term]:
    """The size of a sign, and the norms of a vector in a cube such as [0, 1]ⁿ."""
    if values.op is ops.LISTED and {*map(value_of, values.args)} == {-1, 1} and member.type.is_number:
        yield from (equal(abs(member), ONE), equal(member**2, ONE))
    if is_a_cube(values) and len(values.args) == 2 and member.type.kind is Kind.VECTOR:
        (low, high), count = values.args[0].args, values.args[1]
        if low in (ZERO, -high) and high.type.is_number:
            yield Apply(ops.NORM, member, INFINITY) <= high
            if count.type.is_number:
                yield Apply(ops.NORM, member, TWO) <= Apply(ops.SQRT, count) * high
                yield Apply(ops.NORM, member, ONE) <= count * high


def by_markov(law: Law, failure: Term) -> Iterator[Law]:
    """From E[X] ≤ c for an X that is not negative, X ≤ c/δ but for a probability of δ."""
    if law.conclusion.op not in (ops.AT_MOST, ops.EQUAL) or law.failure is not None:
        return
    mean, bound = law.conclusion.args
    if mean.op is ops.MEAN and mean.args[0] == Apply(ops.DRAW) and compares_numbers(law.conclusion):
        variable = binder_of(mean).at(ZERO)
        yield replace(
            law,
            title=f"Markov's inequality and {law.title}",
            conclusion=variable <= bound / failure,
            hypotheses=(*law.hypotheses, variable >= ZERO, failure > ZERO),
            failure=failure,
            is_sure=False,
        )


def _of_an_optimum(point: Term, best: Term) -> Iterator[Consequence]:
    objective, domain, is_least = binder_of(best), best.args[0], best.op is ops.ARGMIN
    if not is_symbol(point) or label_of(best) or not objective.body.type.is_number:
        return
    rival = Variable(f"{SLOT}\\cdot", objective.variable.type)
    own, other = objective.at(point), objective.at(rival)
    yield (own <= other if is_least else own >= other), [Apply(ops.MEMBER, rival, domain)]
    yield equal(Apply(ops.INFIMUM if is_least else ops.SUPREMUM, *best.args), own), []
    yield from ((each, []) for each in conjuncts(Apply(ops.MEMBER, point, domain)))
    is_free = domain.op is ops.UNSTATED or (domain.op is ops.SPACE and domain.args[0] == REALS)
    if is_free and point.type.kind is Kind.VECTOR:
        variable = Variable("\\#", point.type)
        function = Binder(Variable("", point.type), bind(variable, objective.at(variable)).body)
        slope = Apply(ops.DERIVATIVE, point, function)
        yield equal(slope, ZERO), [Apply(ops.OTHER, point, label=wordings.INTERIOR)]


def _without_the_condition(comparison: Term) -> Iterator[Consequence]:
    """From E[X | F] ≤ Y it follows that E[X] ≤ E[Y]. An equation may first be multiplied by what F determines."""
    if comparison.op not in (ops.EQUAL, ops.AT_MOST, ops.AT_LEAST):
        return
    mean, other = comparison.args
    if not (other.type.is_linear and (found := without_its_condition(mean))):
        return
    body = found[0]
    needs: list[Term] = [Apply(ops.OTHER, mean, label=wordings.CONDITIONAL)]
    yield rebuilt(comparison, [averaged(body), averaged(other) if other.free else other]), needs
    if comparison.op is ops.EQUAL and (body.type.is_number or body.type.kind is Kind.VECTOR):
        factor = Variable(KNOWN_FACTOR, body.type)
        op = ops.MULTIPLY if body.type.is_number else ops.INNER
        weighted = averaged(Apply(op, other, factor)) if other != ZERO else ZERO
        known = Apply(ops.OTHER, factor, mean, label=wordings.KNOWN)
        yield equal(averaged(Apply(op, body, factor)), weighted), [*needs, known]


def failure_in(comparison: Term) -> Term | None:
    """The δ of Pr[A] ≥ 1 - δ."""
    if comparison.op not in (ops.AT_LEAST, ops.GREATER) or comparison.args[0].op is not ops.PROBABILITY:
        return None
    least = comparison.args[1]
    return least.args[1] if least.op is ops.SUBTRACT and least.args[0] == ONE else None


def _of_the_complement(comparison: Term) -> Iterator[Term]:
    """From Pr[a ≤ b] ≥ 1 - δ, it follows that Pr[a > b] ≤ δ."""
    if failure := failure_in(comparison):
        chance, event = comparison.args[0], binder_of(comparison.args[0])
        if other := contrary(event.body):
            yield rebuilt(chance, [chance.args[0], Binder(event.variable, other)]) <= failure


def _logarithms(comparison: Term) -> Iterator[Term]:
    """From exp(a) ≤ c·exp(b), it follows that c is positive and a ≤ log c + b."""
    if comparison.op not in ops.ORDERS or (ordered := ascending(comparison)).args[0].op is not ops.EXP:
        return
    low, high = ordered.args
    is_a_product = high.op is ops.MULTIPLY and all(arg.type.is_number for arg in high.args)
    parts = high.args if is_a_product else (high,)
    rest = [part for part in parts if part.op is not ops.EXP]
    logs = [part.args[0] for part in parts if part.op is ops.EXP]
    logs += [Apply(ops.LOG, product_of(rest))] * bool(rest)
    yield rebuilt(ordered, [low.args[0], sum(logs[1:], logs[0])])
