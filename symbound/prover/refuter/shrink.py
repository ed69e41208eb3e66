"""Moves a witness to small, readable numbers. Each move is confirmed before it is kept."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from flint import arb

from symbound.formula.nodes import ONE, ZERO, Expr, Number, number
from symbound.numeric.reals import precision
from symbound.prover.refuter import balls
from symbound.prover.refuter.confirm import Witness
from symbound.prover.refuter.hunt import Found
from symbound.prover.refuter.layout import Choice, Mark
from symbound.prover.refuter.readable import magnitude, readable, recognised, rounded, simplest_fraction
from symbound.prover.refuter.sampling import PLAIN_NUMBERS
from symbound.prover.refuter.terrain import shifted

_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 45)
_POWERS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1000)
_ROUND_NUMBERS = [
    readable(Fraction(10) ** (side * power)) for power in (1, 2, 3, 4, 6, 9) for side in (1, -1)
]
_SHORT_ENOUGH = 3
_MODEST_REACH = 3
_PROBES = 3000


def shrink(found: Found, confirm: Callable[[Witness], bool]) -> Witness:
    if _is_plain(found.point):
        return found.point
    with precision(found.terrain.bits):
        return _Shrinker(found, confirm).run()


def _is_plain(point: Witness) -> bool:
    return all(len(str(value)) <= _SHORT_ENOUGH for value in point.values())


def _cost(value: Expr) -> int:
    return 0 if value == ONE else len(str(value))


def _length(point: Witness) -> int:
    return sum(map(_cost, point.values()))


class _Shrinker:
    def __init__(self, found: Found, confirm: Callable[[Witness], bool]) -> None:
        self._terrain, self._probe, self._point = found
        self._confirm = confirm
        self._probes = _PROBES

    def run(self) -> Witness:
        self._come_closer()
        for first_pass in (True, False):
            for index, axis in enumerate(self._terrain.layout.axes):
                if not _is_plain(self._point):
                    self._simplify(index, axis.name, first_pass)
        self._round_together()
        return self._point

    def _round_together(self) -> None:
        """Put one round number for all the long values, which may hold each other in place."""
        long = [len(str(value).strip("0.")) >= _SHORT_ENOUGH for value in self._point.values()]
        for value in _ROUND_NUMBERS if sum(long) > 1 else ():
            pairs = zip(self._probe.choices, long, strict=True)
            if self._move(
                [Choice(value) if moves else c for c, moves in pairs], longest=_length(self._point) + 1
            ):
                return

    def _come_closer(self) -> None:
        """Bring all far-out coordinates in together, since a failure often needs their ratio."""
        for factor in (0.1, 0.5, 0.8):
            while any(c.reach is not None and abs(c.reach) > _MODEST_REACH for c in self._probe.choices):
                choices = [
                    c if c.reach is None else c._replace(reach=(c.reach * factor).mid())
                    for c in self._probe.choices
                ]
                if not self._move(choices):
                    break

    def _simplify(self, index: int, name: str, first_pass: bool) -> None:
        """In the first pass, later variables keep their coordinates and may get longer."""
        choices, present = self._probe.choices, _cost(self._point[name])
        tried = set()
        for value in self._simpler(self._probe.placed.marks[index], present):
            if value not in tried and _cost(value) < present:
                tried.add(value)
                changed = [*choices[:index], Choice(value), *choices[index + 1 :]]
                if self._move(changed, (index, value), None if first_pass else _length(self._point)):
                    return

    def _simpler(self, mark: Mark, length: int) -> Iterator[Expr]:
        """Values near the mark, or plainer ones, that may be written in less than this length."""
        yield from PLAIN_NUMBERS
        if length <= 1:
            return
        offset = arb(0) if mark.offset is None else mark.offset
        side = -1 if offset < 0 else 1
        start = mark.formula if abs(offset) < abs(mark.value) / 100 else ZERO
        distance = abs(offset if start != ZERO else mark.value)
        side = side if start != ZERO else -1 if mark.value < 0 else 1
        size = magnitude(distance) if distance > 0 else 0
        for power in _POWERS:
            if power < abs(size):
                yield shifted(start, rounded(arb(10) ** (power if size > 0 else -power), 1)[0], side)
        for digits in _DIGITS:
            if digits > max(length, 3):
                break
            if digits == 3 and (near := simplest_fraction(mark.value, 0.01, 12)):
                yield number(near)
            for value in rounded(mark.value, digits):
                yield readable(value.value) if digits < 3 and isinstance(value, Number) else value
            if start != ZERO and distance > 0:
                yield from (shifted(start, value, side) for value in rounded(distance, digits))
        yield from recognised(mark.value, 1e-30)

    def _move(
        self, choices: Sequence[Choice], pinned: tuple[int, Expr] | None = None, longest: int | None = None
    ) -> bool:
        self._probes -= 1
        if self._probes < 0:
            return False
        probe = self._terrain.probe(choices)
        if not probe.placed.allowed or (pinned and probe.placed.marks[pinned[0]].formula is not pinned[1]):
            return False
        tests = zip(probe.slacks, self._terrain.strict, strict=True)
        if all(slack.is_nan() or (slack >= 0 and balls.may_hold(slack, strict)) for slack, strict in tests):
            return False
        self._probes -= 20
        point = self._terrain.exact(probe.placed)
        if point is None or (longest is not None and _length(point) >= longest) or not self._confirm(point):
            return False
        self._probe, self._point = probe, point
        return True
