"""Another form of an opaque term, with the comparisons under which it has that form."""

from typing import NamedTuple

from symbound.reason.algebra import Algebra
from symbound.reason.conditions import Condition
from symbound.typed.terms import Term


class Value(NamedTuple):
    term: Term
    given: tuple[Term, ...] = ()
    """They are proved or among the conditions, so the prover may be told of them."""


class NoValue(Exception):
    """The rule does not apply."""


class Valuing:
    """Collects what a rule needs, and asks for it only once the rule is known to apply."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._needed: dict[Term, None] = {}

    def need(self, *comparisons: Term) -> None:
        self._needed.update(dict.fromkeys(comparisons))

    def value(self, term: Term, *conditions: Condition) -> Value | None:
        is_met = all(map(self.algebra.requires, self._needed)) and self.algebra.assumes(*conditions)
        return Value(term, tuple(self._needed)) if is_met else None
