"""What a named law says of a variable that has it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symbound.elaborate import spelling
from symbound.facts import wordings
from symbound.typed import operators as ops
from symbound.typed.families import Family, shows_a_square
from symbound.typed.terms import ONE, ZERO, Apply, Term, Variable, averaged, bind, equal, exp
from symbound.typed.types import Kind


class Said(NamedTuple):
    of: Callable[[Term], Term]
    """The statement about a variable."""
    value: Term
    """What it has besides that variable."""


def moment(op: ops.Operator, sign: ops.Operator, value: Term) -> Said:
    return Said(lambda variable: Apply(sign, averaged(variable, op), value), value)


def second_moments(covariance: Term) -> Said:
    """For a vector with mean 0."""
    return Said(lambda x: equal(averaged(x * Apply(ops.TRANSPOSE, x)), covariance), covariance)


def within(values: Term) -> Said:
    return Said(lambda variable: Apply(ops.MEMBER, variable, values), values)


def said_by(family: Family | None, parameters: Sequence[Term]) -> Iterator[Said]:
    if any(each.type.kind is Kind.PROPOSITION for each in parameters):
        return
    match family, parameters:
        case Family.NORMAL, [mean, variance] if shows_a_square(variance):
            yield from _of_a_normal(mean, variance)
        case Family.NORMAL, [mean, covariance] if mean == ZERO and _is_isotropic(covariance):
            yield moment(ops.MEAN, ops.EQUAL, mean)
            yield second_moments(covariance)
        case Family.BINOMIAL, [count, chance]:
            yield from _of_a_binomial(count, chance)
        case Family.BERNOULLI, [chance]:
            yield moment(ops.MEAN, ops.EQUAL, chance)
            yield moment(ops.VARIANCE, ops.EQUAL, chance * (ONE - chance))
            yield _generating(lambda s: ONE - chance + chance * exp(s), chance)


def _is_isotropic(covariance: Term) -> bool:
    """σ²I, or I."""
    *scales, unit = covariance.args if covariance.op is ops.MULTIPLY else (covariance,)
    return spelling.is_spelt_as_an_identity(unit) and len(scales) < 2 and all(map(shows_a_square, scales))


def _of_a_normal(mean: Term, variance: Term) -> Iterator[Said]:
    yield moment(ops.MEAN, ops.EQUAL, mean)
    yield moment(ops.VARIANCE, ops.EQUAL, variance)
    yield _generating(lambda s: exp(s * mean + s**2 * variance / 2), mean + variance)
    if variance.op is not ops.DIVIDE:
        deviation = variance.args[0] if variance.args else variance
        yield Said(lambda x: Apply(ops.OTHER, x, deviation, label=wordings.SUB_GAUSSIAN), deviation)


def _of_a_binomial(count: Term, chance: Term) -> Iterator[Said]:
    yield moment(ops.MEAN, ops.EQUAL, count * chance)
    yield moment(ops.VARIANCE, ops.EQUAL, count * chance * (ONE - chance))
    yield _generating(lambda s: (ONE - chance + chance * exp(s)) ** count, count * chance)

    def weights(variable: Term) -> Term:
        k = _unused(("k", "j", "r"), variable + count + chance)
        weight = Apply(ops.SCALAR["binomial"], count, k) * chance**k * (ONE - chance) ** (count - k)
        statement = equal(averaged(equal(variable, k), ops.PROBABILITY), weight)
        return Apply(ops.FOR_ALL, Apply(ops.RANGE, ZERO, count), bind(k, statement))

    yield Said(weights, count * chance)


def _unused(letters: Sequence[str], beside: Term) -> Variable:
    taken = {each.name for each in beside.free}
    return next((Variable(each) for each in letters if each not in taken), wordings.HOLE)


def _generating(function: Callable[[Term], Term], parameters: Term) -> Said:
    def of(variable: Term) -> Term:
        s = _unused(("s", "t", "\\lambda"), variable + parameters)
        statement = equal(averaged(exp(s * variable)), function(s))
        return Apply(ops.FOR_ALL, Apply(ops.UNSTATED), bind(s, statement))

    return Said(of, parameters)


def _by_its_moments(variable: Term) -> Term:
    mean, variance = averaged(variable), averaged(variable, ops.VARIANCE)
    return _generating(lambda s: exp(s * mean + s**2 * variance / 2), ZERO).of(variable)


NORMAL = Said(_by_its_moments, ZERO)
"""For a variable that is said to be normal in words."""
NORMAL_TAILS = Said(
    lambda x: Apply(ops.OTHER, x, Apply(ops.SQRT, averaged(x, ops.VARIANCE)), label=wordings.SUB_GAUSSIAN),
    ZERO,
)
