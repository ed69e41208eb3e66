"""Certifies a point, in exact or Arb arithmetic. A refutation rests on this file and on `numeric`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeAlias

from symbound.formula.nodes import Expr, Relation, Variable
from symbound.numeric.point import holds, is_integer
from symbound.numeric.program import NoValue, Undefined, Unsure
from symbound.prover.claim import Claim

Witness: TypeAlias = Mapping[str, Expr]


def is_allowed(claim: Claim, point: Witness) -> bool:
    """Whether the point certainly satisfies the assumptions."""
    try:
        whole = all(is_integer(Variable(name), point) for name in claim.integers & point.keys())
        return whole and all(holds(assumption, point) for assumption in claim.assumptions)
    except NoValue:
        return False


def false_relation(claim: Claim, point: Witness) -> Relation | None:
    """A relation that is defined and false at the point, if the point is allowed."""
    for relation in claim.relations:
        with suppress(NoValue):
            if not holds(relation, point):
                return relation if is_allowed(claim, point) else None
    return None


def undefined_part(claim: Claim, point: Witness) -> tuple[Relation, Expr] | None:
    """A relation and its subformula that is not a real number at the point, if the point is allowed."""
    for relation in claim.relations:
        try:
            holds(relation, point)
        except Undefined as stop:
            # `is_allowed` has nothing to evaluate without assumptions, so the values are tested here.
            real = all(_is_real(value) for value in point.values())
            return (relation, stop.node) if stop.node and real and is_allowed(claim, point) else None
        except Unsure:
            continue
    return None


def _is_real(value: Expr) -> bool:
    try:
        return holds(Relation(0 * value, "<=", 0 * value))
    except NoValue:
        return False
