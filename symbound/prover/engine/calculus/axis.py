"""A context seen along one variable: what is known of the others, and the bounds that they put on it."""

from collections.abc import Sequence

from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LE, Fact, Signs, fact, variables_of
from symbound.prover.engine.algebra.isolating import Bound, isolated, range_bounds
from symbound.prover.engine.algebra.terms import Atom, Poly, single

BELOW, ABOVE = -1, 1


def range_facts(context: Context, atom: Atom) -> list[Fact]:
    return [fact(single(atom) - value, signs) for value, signs in range_bounds(context, atom)]


class Axis:
    """`outside` holds at the points of the context whatever x is changed to. x is real there.

    A fact that cannot be solved for x is forgotten, and listed in `forgotten`.
    """

    def __init__(self, context: Context, x: Atom) -> None:
        self.context, self.x = context, x
        self.forgotten: list[Fact] = []
        found: list[Bound] = []
        for known in context.facts:
            if x in known.poly.variables:
                if bound := isolated(context, known, x):
                    found.append(bound)
                else:
                    self.forgotten.append(known)
        found += range_bounds(context, x)
        lower = [bound for bound in found if bound.signs in GE]
        upper = [bound for bound in found if bound.signs in LE]
        gaps = [Fact(b.value - a.value, GE if EQ in a.signs & b.signs else GT) for a in lower for b in upper]
        clauses = context.all_clauses()
        outside = Context(context.space, context.integers - {x})
        outside = outside.assume(*(clause for clause in clauses if x not in variables_of([clause])))
        for known in (
            *gaps,
            *(k for y in sorted(variables_of(clauses) - {x}) for k in range_facts(context, y)),
        ):
            if not outside.holds(known):
                outside = outside.given(known)
        self.outside = outside
        self.ends = {BELOW: self._tightest(lower, LE), ABOVE: self._tightest(upper, GE)}

    def _tightest(self, bounds: list[Bound], looser: Signs) -> list[Poly]:
        kept: list[Poly] = []
        for value, _ in bounds:
            if not any(self.outside.sign(value - other) in looser for other in kept):
                kept = [*(other for other in kept if self.outside.sign(other - value) not in looser), value]
        return kept

    def ends_or_infinity(self, side: int) -> Sequence[Poly | None]:
        return [*self.ends[side]] or [None]

    def inside(self, value: Poly, side: int) -> Fact:
        """That x is strictly inside an end on this side."""
        return Fact((value - single(self.x)).scaled(side), GT)
