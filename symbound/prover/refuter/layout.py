"""Coordinates for the points that satisfy the assumptions.

Variables are placed one after another. Each assumption becomes a range for the last of its variables,
so a point can move far out, or along an edge or an equation, and stay allowed.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from random import Random
from typing import NamedTuple, TypeAlias

from flint import arb

from symbound.formula.nodes import ZERO, Expr, Relation, Variable
from symbound.numeric.reals import Real, precision
from symbound.prover.claim import Claim
from symbound.prover.refuter import balls
from symbound.prover.refuter.descent import root_near
from symbound.prover.refuter.isolate import solutions
from symbound.prover.refuter.structure import all_conditions, canonical_order, names_in, turning_points

Values: TypeAlias = dict[str, Real]

_NEAR_AN_OPEN_END = arb(-5)
_MOST_LANDMARKS = 60
_ONE, _HALF = arb(1), arb(0.5)


class Choice(NamedTuple):
    """One variable's coordinate: at a distance of about exp(`reach`) to one `side` of an anchor.

    Without a `reach`, it is on the anchor. Without an `anchor` inside the range, an end of the range
    is the anchor. `piece` picks one of the intervals, if the range has several.
    """

    anchor: Expr | None = None
    side: int = 1
    reach: Real | None = None
    piece: int = 0


class Mark(NamedTuple):
    """A place on a variable's line: a formula in the earlier variables, plus a number."""

    value: Real
    formula: Expr
    offset: Real | None = None
    excluded: bool = False


class Placed(NamedTuple):
    values: Values
    marks: list[Mark]
    allowed: bool


Piece: TypeAlias = tuple[Mark | None, Mark | None]
_ORIGIN = Mark(arb(0), ZERO)


class Axis:
    """One variable, and the assumptions that limit it once the earlier ones are placed."""

    def __init__(self, name: str, integer: bool, assumptions: Sequence[Relation]) -> None:
        self.name, self.integer = name, integer
        self._bounds: list[Relation] = []
        self._tests: list[Relation] = []
        for assumption in assumptions:
            if (bound := _as_bound(assumption, name)) is None:
                self._tests.append(assumption)
            else:
                self._bounds.append(bound)
        self._equations = [test for test in self._tests if test.sign == "=="]
        edges = self._equations[:1] or [*self._tests, *all_conditions(self._tests)]
        solved = [solutions(edge.left, edge.right, name) for edge in edges if name in names_in(edge)]
        self._solved = None not in solved
        self._breaks = list(dict.fromkeys(root for roots in solved for root in roots or ()))
        self._edges = balls.program([*(bound.right for bound in self._bounds), *self._breaks])
        self._room = balls.program([balls.slack(test) for test in self._tests])
        self.determined = any(assumption.sign == "==" for assumption in assumptions)
        self.approximate = bool(self._equations) and not self._solved
        self._fixed: tuple[list[Piece], bool] | None = None
        self.tied = any(len(names_in(assumption)) > 1 for assumption in assumptions)
        if not (self.approximate or self.tied):
            with precision(balls.MOST_BITS):
                self._fixed = self._pieces({})

    def place(self, choice: Choice, values: Values) -> tuple[Mark, bool]:
        """Put the variable's value into `values`. Also says whether its assumptions seem to hold."""
        pieces, allowed = self._fixed or self._pieces(values)
        mark = self._locate(choice, pieces, values)
        too_large_to_tell = mark.offset is None and mark.value.rad() > 1
        if self.integer and not (mark.value.is_integer() or too_large_to_tell):
            whole = (mark.value.mid() + _HALF).floor().mid()
            allowed &= not self.determined or whole.overlaps(mark.value)
            mark = Mark(whole, ZERO, whole)
        if self.approximate:
            gap = self._equations[0].left - self._equations[0].right
            root = root_near(lambda x: balls.evaluate(gap, {**values, self.name: x}), mark.value)
            if root is not None:
                mark = Mark(root, ZERO, root)
            rooms = (balls.room_in(bound, {**values, self.name: mark.value}) for bound in self._bounds)
            allowed &= all(room > 0 for room in rooms) and not self.integer
        values[self.name] = mark.value
        return mark, allowed and mark.value.is_finite() and (not self._tests or self._passes(values))

    def _passes(self, values: Values) -> bool:
        return all(map(balls.may_hold, self._room(values), map(balls.is_strict, self._tests)))

    def _pieces(self, values: Values) -> tuple[list[Piece], bool]:
        edges = self._edges(values)
        low = high = None
        for bound, value in zip(self._bounds, edges, strict=False):
            if not value.is_finite():
                return [(None, None)], False
            mark = Mark(value, bound.right, None, balls.is_strict(bound))
            if bound.sign[0] != "<" and _is_tighter(mark, low, 1):
                low = mark
            if bound.sign[0] != ">" and _is_tighter(mark, high, -1):
                high = mark
        whole_range = self._narrowed((low, high))
        if not whole_range:
            return [(low, low)], False
        if not self._breaks:
            return [whole_range], True
        found = map(Mark, edges[len(self._bounds) :], self._breaks)
        breaks = [mark for mark in found if mark.value.is_finite() and _within(mark.value, (low, high))]
        breaks.sort(key=lambda mark: mark.value.mid())
        points: list[Piece] = [(mark, mark) for mark in breaks]
        spans = [] if self._equations else list(pairwise([low, *breaks, high]))
        for candidates in (spans, points):
            pieces = [piece for piece in map(self._narrowed, candidates) if piece]
            if self._solved:
                pieces = [p for p in pieces if self._passes({**values, self.name: _inner_point(p)})]
            if pieces:
                return pieces, True
        return [whole_range], True

    def _narrowed(self, piece: Piece) -> Piece | None:
        """The part that the variable can take, if there is any."""
        low, high = piece
        if self.integer:
            low, high = low and _whole_inside(low, 1), high and _whole_inside(high, -1)
        if low and high and not low.value < high.value:
            return None if low.value > high.value or low.excluded or high.excluded else (low, low)
        return low, high

    def _locate(self, choice: Choice, pieces: list[Piece], values: Values) -> Mark:
        piece, side, reach = pieces[choice.piece % len(pieces)], choice.side, choice.reach
        start = None
        if choice.anchor is not None:
            value = balls.evaluate(choice.anchor, values)
            for other in pieces if value.is_finite() else ():
                if _within(value, other):
                    piece, start = other, Mark(value, choice.anchor)
        low, high = piece
        if low and low is high:
            return start or low
        if start and reach is None:
            return start
        if start and (end := high if side > 0 else low) and end.value.overlaps(start.value):
            side = -side
        if not start:
            if (low or high) and not (low if side > 0 else high):
                side = -side
            start = (low if side > 0 else high) or _ORIGIN
        if reach is None and not start.excluded:
            return start
        return _away(start, high if side > 0 else low, side, _NEAR_AN_OPEN_END if reach is None else reach)


def _as_bound(assumption: Relation, name: str) -> Relation | None:
    """The assumption as `variable sign formula`, if it has that form."""
    for bound in (assumption, assumption.mirrored()):
        if bound.left == Variable(name) and name not in names_in(bound.right) and bound.sign != "!=":
            return bound
    return None


def _is_tighter(mark: Mark, other: Mark | None, side: int) -> bool:
    return other is None or balls.may_hold(side * (mark.value - other.value), not mark.excluded)


def _within(value: Real, piece: Piece) -> bool:
    low, high = piece
    if low and (not value > low.value if low.excluded else value < low.value):
        return False
    return not (high and (not value < high.value if high.excluded else value > high.value))


def _whole_inside(end: Mark, side: int) -> Mark:
    whole = (end.value.mid() + _HALF).floor().mid()
    if end.value.is_integer() and not end.excluded:
        return end
    if not balls.may_hold(side * (whole - end.value), end.excluded):
        whole = (whole + side).mid()
    return Mark(whole, ZERO, whole)


def _inner_point(piece: Piece) -> Real:
    low, high = piece
    if low and high:
        return low.value if low is high else (low.value + high.value) / 2
    if low:
        return low.value + abs(low.value) + 1
    return high.value - abs(high.value) - 1 if high else _ONE


def _away(start: Mark, end: Mark | None, side: int, reach: Real) -> Mark:
    if end is None:
        size = abs(start.value)
        step = (side * reach.exp() * (size if size > 0 else _ONE)).mid()
    else:
        if reach > 0:
            start, end, reach = end, start, -reach
        share = reach.exp()
        step = ((end.value - start.value) * share / (1 + share)).mid()
    return Mark(start.value + step, start.formula, step if start.offset is None else start.offset + step)


class Layout:
    """With `shuffle`, the order of the variables is another one that suits the assumptions."""

    def __init__(self, claim: Claim, shuffle: Random | None = None) -> None:
        self._claim = claim
        names, assumptions = canonical_order(claim.relations, claim.assumptions)
        # "f == f" only says that f is defined. As an equation, it would be solved for a variable.
        assumptions = [a.left <= a.left if a.sign == "==" and a.left == a.right else a for a in assumptions]
        self._constant = [assumption for assumption in assumptions if not names_in(assumption)]
        self.axes: list[Axis] = []
        mentions = [(assumption, names_in(assumption)) for assumption in assumptions]
        while names:
            ties = [(assumption, present) for assumption, present in mentions if len(present) > 1]
            if shuffle:
                shuffle.shuffle(names)
            own_ties = {name: [tie for tie, present in ties if name in present] for name in names}
            last = min(names, key=lambda name: self._awkwardness(name, own_ties[name], bool(shuffle)))
            names.remove(last)
            own = [assumption for assumption, present in mentions if last in present]
            mentions = [mention for mention in mentions if last not in mention[1]]
            self.axes.insert(0, Axis(last, last in claim.integers, own))

    def _awkwardness(self, name: str, own: Sequence[Relation], lenient: bool) -> tuple[int, ...]:
        """How badly the variable is suited to be placed last, given the assumptions that tie it to others."""
        indirect = [tie for tie in own if _as_bound(tie, name) is None]
        unsolved = sum(solutions(tie.left, tie.right, name) is None for tie in indirect)
        equations = sum(tie.sign == "==" for tie in own)
        integer = name in self._claim.integers
        serious = (not own, unsolved, equations > 1, bool(equations) and integer)
        return serious if lenient else (*serious, -equations, len(indirect), len(own), integer)

    def place(self, choices: Sequence[Choice]) -> Placed:
        values: Values = {}
        marks = []
        allowed = all(
            balls.may_hold(balls.room_in(test, {}), balls.is_strict(test)) for test in self._constant
        )
        for axis, choice in zip(self.axes, choices, strict=True):
            mark, passes = axis.place(choice, values)
            marks.append(mark)
            allowed = allowed and passes
        return Placed(values, marks, allowed)

    @cached_property
    def landmarks(self) -> Mapping[str, list[Expr]]:
        """For each variable, the values at which something happens to the claim."""
        found: dict[str, list[Expr]] = {axis.name: [] for axis in self.axes}
        for left, right in dict.fromkeys(self._turning_points()):
            present = names_in(left) | names_in(right)
            last = next((axis.name for axis in reversed(self.axes) if axis.name in present), None)
            if last and len(found[last]) < _MOST_LANDMARKS:
                found[last] += solutions(left, right, last) or ()
        for index, axis in enumerate(self.axes):
            found[axis.name] += (Variable(earlier.name) for earlier in self.axes[:index])
        return {name: list(dict.fromkeys(marks)) for name, marks in found.items()}

    def _turning_points(self) -> Iterator[tuple[Expr, Expr]]:
        for relation in self._claim.relations:
            yield from turning_points(relation)


@lru_cache(maxsize=8)
def first_layout(claim: Claim) -> Layout:
    """Shared by the hunts for one claim, and by its cross-check."""
    return Layout(claim)
