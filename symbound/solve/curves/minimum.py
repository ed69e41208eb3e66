"""The global minimum of a curve, by interval branch and bound."""

import heapq
from contextlib import suppress
from itertools import count, pairwise
from typing import NamedTuple

from symbound.formula.nodes import number
from symbound.numeric import point, reals
from symbound.numeric.program import NoValue, Undefined, Unsure
from symbound.numeric.reals import Real
from symbound.solve.clock import Clock
from symbound.solve.curves import spans
from symbound.solve.curves.marks import Mark, in_order, last_before, middle
from symbound.solve.curves.region import Condition, Region
from symbound.solve.curves.spans import INFINITY, Span
from symbound.solve.curves.trends import Trend

_MOST_CUTS = 4000
# After this many cuts the minimum is flat, and the search stops once the value is known.
_PATIENCE = 500
_VALUE_BITS = 72


class Escape(NamedTuple):
    """The curve falls strictly towards a point that is not admissible."""

    edge: Mark
    limit: Span
    from_below: bool


class _Stretch(NamedTuple):
    bottom: Real
    serial: int
    low: Mark
    high: Mark
    doubts: tuple[Condition, ...]


class Search:
    """After `run`, the curve is at least `bottom` at every admissible point, and is `value` at `best`.

    Stretches above `ceiling` are dropped, so that with a ceiling `bottom` speaks only of values below it.
    """

    def __init__(self, region: Region, clock: Clock, *, bits: int, ceiling: Real | None = None) -> None:
        self.best: Mark | None = None
        self.value: Real = INFINITY
        self.escapes: list[Escape] = []
        self.region, self._clock, self._bits = region, clock, bits
        self._goal = ceiling
        self._ceiling = INFINITY if ceiling is None else ceiling.upper()
        self._lowest_point = INFINITY
        self._valued: set[Mark] = set()
        self._waiting: list[_Stretch] = []
        self._narrow: list[_Stretch] = []
        self._serials = count()

    @property
    def attained_bottom(self) -> Real:
        """As `bottom`, leaving out the stretches that escape."""
        return min([self._lowest_point, *(part.bottom for part in (*self._waiting, *self._narrow))])

    @property
    def bottom(self) -> Real:
        return min([self.attained_bottom, *(escape.limit.low for escape in self.escapes)])

    @property
    def settled(self) -> bool:
        """Whether `value` is the minimum to 21 digits, with no open edge that may be lower still."""
        if self.best is None:
            return False
        for part in (*self._waiting, *self._narrow):
            open_ends = [end for end in (part.low, part.high) if end.excluded and end not in self._valued]
            if open_ends and part.bottom < self.value.upper():
                return False
        gap = (self.value - self.bottom).upper() * 2**_VALUE_BITS
        return bool(gap <= abs(self.value) or (gap <= 1 and not self.bottom * self.value > 0))

    @property
    def all_above_ceiling(self) -> bool:
        """Whether every admissible point is proved to be above the ceiling that was given."""
        limits = (escape.limit.low for escape in self.escapes)  # A limit is approached, never reached.
        return bool(self.attained_bottom > self._goal) and all(limit >= self._goal for limit in limits)

    @property
    def gave_up(self) -> bool:
        return bool(self._waiting)

    def run(self, *, polish: bool = True) -> None:
        marks = self.region.marks()
        for mark in marks[1:-1]:
            self._try_point(mark)
        for low, high in pairwise(marks):
            self._examine(low, high, self.region.conditions)
        for cuts in range(_MOST_CUTS):
            if not self._waiting or (cuts > _PATIENCE and self.settled):
                break
            self._clock.check()
            self._cut(heapq.heappop(self._waiting))
        if polish and self.value.lower() <= self._ceiling:
            self._try_fraction()

    def _cut(self, part: _Stretch) -> None:
        if part.bottom > self._ceiling:
            self._waiting.clear()
            return
        whole = self.region.whole
        mark = middle(part.low, part.high, whole=whole, bits=self._bits)
        if mark is not None:
            self._try_point(mark)
            self._examine(part.low, mark, part.doubts)
            self._examine(mark, part.high, part.doubts)
        elif not (whole and part.high.ball - part.low.ball <= 1):
            self._narrow.append(part)

    def _try_point(self, mark: Mark) -> None:
        curve = self.region.curve
        try:
            if not self.region.admits(mark):
                return
            value = curve.ball(mark)
            if value is None or value.rel_accuracy_bits() < self._bits:
                value = curve.accurate(mark)
        except Undefined:
            return
        except Unsure:
            # The stretches beside the point cover it, unless they leave it out.
            if mark.excluded or self.region.whole:
                self._lowest_point = min(self._lowest_point, curve.at_least(mark))
            return
        self._valued.add(mark)
        self._lowest_point = min(self._lowest_point, value.lower())
        if value.upper() < self.value.upper():
            self.best, self.value = mark, value
            self._ceiling = min(self._ceiling, value.upper())

    def _try_fraction(self) -> None:
        """A minimiser such as 1/3 is never a midpoint, so try the simple fraction beside the best point."""
        if self.best is None or self.best.excluded or not 2**-200 < abs(self.best.ball) < 2**200:
            return
        found = reals.fraction(self.best.ball)
        simple = found.limit_denominator(10**9)
        if abs(simple - found) <= abs(found) / 2 ** (self._bits // 2):
            with suppress(NoValue):
                mark = Mark.at(number(simple))
                value = point.value(self.region.curve.formula, {self.region.variable: simple}, bits=256)
                if self.region.admits(mark) and value.lower() <= self.value.upper():
                    self.best, self.value = mark, value

    def _examine(self, low: Mark, high: Mark, among: tuple[Condition, ...]) -> None:
        doubts = self.region.doubts(low, high, among)
        if doubts is None:
            return
        try:
            trend = self.region.curve.trend(low, high)
        except Undefined:
            return
        above = trend.value.low > self._ceiling or (trend.value.sign > 0 and self._ceiling == 0)
        if not above and (doubts or not self._slides_to_an_end(trend, low, high)):
            heapq.heappush(self._waiting, _Stretch(trend.value.low, next(self._serials), low, high, doubts))

    def _slides_to_an_end(self, trend: Trend, low: Mark, high: Mark) -> bool:
        """Whether the stretch is monotone, and what happens at its lower end is accounted for."""
        curve, slope = self.region.curve, trend.slope
        for end, other, falls in ((low, high, slope.low >= 0), (high, low, slope.high <= 0)):
            if falls and end in self._valued and (not end.excluded or curve.ball(end) is not None):
                return True
            if falls and slope.sign and end.excluded and not (self.region.whole and end.finite):
                limit = self._limit(end, other)
                if limit is not None:
                    self.escapes.append(Escape(end, limit, end is high))
                    self._ceiling = min(self._ceiling, limit.high)
                    if (mark := middle(low, high, whole=self.region.whole, bits=self._bits)) is not None:
                        self._try_point(mark)
                    return True
        return False

    def _limit(self, edge: Mark, inner: Mark) -> Span | None:
        curve = self.region.curve
        if (ball := curve.ball(edge)) is not None:
            return spans.around(ball)
        last = last_before(edge, inner, whole=self.region.whole, bits=self._bits)
        return None if last.excluded else curve.trend(*in_order(last, edge)).value
