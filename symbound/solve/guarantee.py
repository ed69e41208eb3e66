"""What a number that comes from a theorem is a bound on, and when it holds."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from symbound.display.bounds import bound_of
from symbound.display.text import describe_hypothesis, ranging, with_infima
from symbound.formula.nodes import Apply, Expr, Number, Relation, Variable, substitute, variables
from symbound.kernel.finiteness import whole
from symbound.kernel.terms import plain
from symbound.numeric.program import NoValue
from symbound.solve import digits
from symbound.solve.bound import SIZE, Bound, without_units
from symbound.solve.comparing import risk_in_gap

_stated = lru_cache(maxsize=64)(bound_of)


@dataclass(frozen=True)
class Guarantee:
    """The bound is on `subject`, for all of `every` that meet `given`, except with probability `failure`.

    `failure_value` is that probability at the answer, rounded up. `provided` are the hypotheses that
    limit n or a name in the bound, and were not checked against the values.
    """

    subject: str
    every: tuple[str, ...]
    given: tuple[str, ...]
    failure: Expr | None
    failure_value: Decimal | None
    provided: tuple[str, ...]

    def __str__(self) -> str:
        text = f"This bounds {self.subject}"
        text += f" for all {', '.join(self.every)}" * bool(self.every)
        text += f" if {' and '.join(self.given)}" * bool(self.given)
        text += ", surely" if self.failure is None else f", except with probability {self.failure}"
        if self.failure_value is not None and not isinstance(self.failure, Number):
            text += f" (here at most {digits.short(self.failure_value, 'up')})"
        return text + f", provided that {' and '.join(self.provided)}" * bool(self.provided) + "."


def guarantee_of(bound: Bound, answer: Mapping[str, Expr] | None = None) -> Guarantee | None:
    """None for a bare formula. `answer` has the values that a solver found."""
    if bound.theorem is None:
        return None
    stated = _stated(bound.theorem)
    subject, every = stated.subject, stated.quantified
    if bound.added is not None and (gap := risk_in_gap(subject)):
        subject, every = gap[1], (*every, *gap[0])
    if bound.empirical_risk is not None and isinstance(subject, Apply):
        subject = subject.args[1]
    failure = None if bound.failure is None else without_units(bound.fill(bound.failure))
    return Guarantee(
        str(with_infima(subject)),
        tuple(map(ranging, every)),
        tuple(str(plain(relation)) for relation in stated.given),
        failure,
        None if failure is None else _value(substitute(failure, answer or {})),
        (*map(describe_hypothesis, stated.provided), *(str(plain(own)) for own in _left_open(bound))),
    )


def remarks(guarantee: Guarantee | None, notes: Sequence[str]) -> list[str]:
    """The lines that follow an answer."""
    return [*([] if guarantee is None else [str(guarantee)]), *notes]


def _value(failure: Expr) -> Decimal | None:
    with suppress(NoValue):
        return None if variables(failure) else digits.value_of(failure, "up")
    return None


def _left_open(bound: Bound) -> list[Relation]:
    """The conditions on names that have no value, and that the formula does not show."""
    hidden = set(variables(*bound.ranges)) - {*bound.values, *bound.free, *variables(bound.written)}
    hidden &= {SIZE, *bound.limiting}
    found = [own for own in bound.ranges if hidden & set(variables(own)) and own != (Variable(SIZE) >= 1)]
    return found + list(map(whole, bound.maybe_fractional.values()))
