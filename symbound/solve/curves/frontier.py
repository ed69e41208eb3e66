"""Walking along a curve from where it is below a target to the first point where it is not."""

from collections.abc import Sequence
from typing import NamedTuple

from symbound.formula.nodes import Expr
from symbound.numeric.program import NoValue, Undefined, Unsure
from symbound.solve.clock import Clock
from symbound.solve.curves.curve import ball_of
from symbound.solve.curves.marks import Mark, in_order, middle
from symbound.solve.curves.region import Region


class Frontier(NamedTuple):
    """The target is met from the start of a walk up to `safe`.

    `beyond` is the next point, where that was not shown; None if the walk reached its last mark.
    """

    safe: Mark
    beyond: Mark | None


class Level:
    """The question whether a curve is admissible, defined and at most `target`."""

    def __init__(self, region: Region, target: Expr) -> None:
        self.region, self.target = region, target

    def met_at(self, mark: Mark) -> bool | None:
        """None if that cannot be told."""
        try:
            return self.region.admits(mark) and self.region.curve.compare(mark, self.target) <= 0
        except NoValue as stop:
            return None if isinstance(stop, Unsure) else False

    def met_between(self, first: Mark, second: Mark, *, limits: bool = True) -> bool:
        """Whether it is proved to be met all along the stretch."""
        low, high = in_order(first, second)
        region = self.region
        if region.whole and high.ball - low.ball <= 1:
            return True
        try:
            trend = region.curve.trend(low, high, limits=limits)
        except Undefined:
            return False
        slope = trend.slope
        below = trend.defined and (
            (slope.high <= 0 and self._top_is_below(low))
            or (slope.low >= 0 and self._top_is_below(high))
            or trend.value.high <= ball_of(self.target)
        )
        return bool(below) and region.doubts(low, high, region.conditions) == ()

    def _top_is_below(self, top: Mark) -> bool:
        curve = self.region.curve
        try:
            continuous = not top.excluded or curve.ball(top) is not None
            return continuous and curve.compare(top, self.target) <= 0
        except NoValue:
            return False

    def missed_between(self, first: Mark, second: Mark) -> bool:
        """Whether it is proved to be met nowhere on the stretch."""
        low, high = in_order(first, second)
        if self.region.excludes(low, high):
            return True
        value, target = self.region.curve.trend(low, high).value, ball_of(self.target)
        return bool(value.low > target or (value.sign > 0 and target <= 0))

    def walk(self, start: Mark, marks: Sequence[Mark], clock: Clock, *, bits: int) -> Frontier:
        """Go from `start` through the marks. A stretch whose ends agree to so many bits is not cut."""
        safe, pending = start, list(reversed(marks))
        while pending:
            clock.check()
            far = pending[-1]
            met = self.met_at(far)
            if (met or far.excluded) and self.met_between(safe, far):
                if not met:
                    return Frontier(far, far)
                safe = pending.pop()
            elif (mark := middle(safe, far, whole=self.region.whole, bits=bits)) is not None:
                pending.append(mark)
            else:
                return Frontier(safe, far)
        return Frontier(safe, None)

    def bisect(self, met: Mark, missed: Mark, clock: Clock, *, bits: int) -> tuple[Mark, Mark]:
        """Bring a point that meets the target and one that misses it together."""
        while (mark := middle(met, missed, whole=self.region.whole, bits=bits)) is not None:
            clock.check()
            found = self.met_at(mark)
            if found is None:
                break
            met, missed = (mark, missed) if found else (met, mark)
        return met, missed
