"""The values that a variable may take, cut into stretches at the edges of its conditions."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from symbound.errors import InputError
from symbound.formula.nodes import ZERO, Expr, Relation, variables
from symbound.numeric.interval import Interval
from symbound.numeric.point import SIGNS
from symbound.numeric.program import NoValue, Undefined
from symbound.solve.curves import spans
from symbound.solve.curves.curve import Curve
from symbound.solve.curves.isolate import guards, isolate
from symbound.solve.curves.marks import Mark


class Condition(NamedTuple):
    relation: Relation
    difference: Curve


class Region:
    """A formula's curve, with the conditions on its variable."""

    def __init__(
        self,
        formula: Expr,
        variable: str,
        conditions: Iterable[Relation],
        *,
        whole: bool = False,
        others: Mapping[str, Interval] | None = None,
    ) -> None:
        self.variable, self.whole = variable, whole
        self.curve = Curve(formula, variable, whole=whole, others=others)
        self.conditions = tuple(
            Condition(c, Curve(c.left - c.right, variable, whole=whole, others=others)) for c in conditions
        )

    def admits(self, mark: Mark) -> bool:
        """Whether every condition is defined and holds at the point. Raises Unsure."""
        try:
            return mark.finite and all(
                difference.compare(mark, ZERO) in SIGNS[relation.sign]
                for relation, difference in self.conditions
            )
        except Undefined:
            return False

    def doubts(self, low: Mark, high: Mark, among: Sequence[Condition]) -> tuple[Condition, ...] | None:
        """Those conditions that may fail somewhere on the stretch; None if one fails all along it."""
        left = []
        for condition in among:
            try:
                trend = condition.difference.trend(low, high, limits=False)
            except Undefined:
                return None
            possible, allowed = spans.signs(trend.value), set(SIGNS[condition.relation.sign])
            if not possible & allowed:
                return None
            if not (trend.defined and possible <= allowed):
                left.append(condition)
        return tuple(left)

    def excludes(self, low: Mark, high: Mark) -> bool:
        """Whether it is proved that no point of the stretch is admissible and has a value."""
        if self.doubts(low, high, self.conditions) is None:
            return True
        try:
            self.curve.trend(low, high)
        except Undefined:
            return True
        return False

    def may_have_value(self, mark: Mark) -> bool:
        """False only if the point is proved to be inadmissible, or the formula undefined there."""
        try:
            return self.admits(mark) and self.curve.accurate(mark) is not None
        except NoValue as stop:
            return not isinstance(stop, Undefined)

    def admissible_marks(self) -> list[Mark]:
        """The marks, without those at either end that only bound what is proved to be excluded."""
        marks = self.marks()
        kept = [place for place, mark in enumerate(marks) if self.may_have_value(mark)]
        for place, (low, high) in enumerate(pairwise(marks)):
            # Between neighbouring integers there is nothing.
            if not ((self.whole and high.ball - low.ball == 1) or self.excludes(low, high)):
                kept += [place, place + 1]
        if len(set(kept)) < 2:
            raise InputError(f"No stretch of values of {self.variable} meets the conditions.")
        return marks[min(kept) : max(kept) + 1]

    def marks(self) -> list[Mark]:
        """In order: both infinities, 0, and the edges that algebra finds. Any others cost only time."""
        name, formula = self.variable, self.curve.formula
        equations = [(relation.left, relation.right) for relation, _ in self.conditions]
        for part in (formula, *(side for equation in equations.copy() for side in equation)):
            equations += [(guard, ZERO) for guard in guards(part, name)]
        roots = dict.fromkeys(root for equation in equations for root in isolate(*equation, name))
        found = [Mark(arb(0), ZERO)]
        for root in (root for root in roots if not variables(root)):
            try:
                mark = Mark.at(root)
            except NoValue:
                continue
            ends = (mark.ball.lower().floor(), mark.ball.upper().ceil())
            for new in [Mark(end) for end in ends if end.is_exact()] if self.whole else [mark]:
                if not any(new.ball.overlaps(old.ball) for old in found):
                    found.append(new)
        found.sort(key=lambda mark: mark.ball.mid())
        return [Mark(arb.neg_inf()), *found, Mark(arb.pos_inf())]
