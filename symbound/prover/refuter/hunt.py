"""The hunt for a point where a relation fails: sampling, then descent on the slack.

Budgets count evaluations and the random numbers are seeded, so a hunt always takes the same course.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from flint import arb

from symbound.formula.nodes import ONE, Relation, number
from symbound.numeric.reals import Real, precision
from symbound.prover.claim import Claim
from symbound.prover.refuter import balls
from symbound.prover.refuter.confirm import Witness, is_allowed
from symbound.prover.refuter.descent import line_minimum
from symbound.prover.refuter.layout import Choice, Layout, first_layout
from symbound.prover.refuter.readable import recognised
from symbound.prover.refuter.sampling import PLAIN, REMOTE, VARIED, Sampler
from symbound.prover.refuter.terrain import Probe, Terrain

Height = Callable[[Probe], Real]


class Budget(NamedTuple):
    samples: int
    descent: int  # evaluations
    doubts: int  # points that no ball settles, passed on to exact arithmetic
    reach: int  # the farthest logarithm of a distance
    layouts: int  # orders of the variables, where assumptions tie them together
    remote: int = 0  # samples at distances far beyond the others


GLANCE = Budget(samples=6, descent=0, doubts=2, reach=0, layouts=1)
BUDGETS = (Budget(40, 0, 6, 0, 1), Budget(240, 600, 20, 150, 2, 16), Budget(1500, 6000, 80, 100_000, 5, 120))

_TYPICAL_SIZE = 100
_OVERHEAD = 20
_OFF_LIMITS = arb.pos_inf()
_SWEEPS = 6
_STEPS, _FINE_STEPS = 9, 45


class Found(NamedTuple):
    terrain: Terrain
    probe: Probe
    point: Witness


class _Stop(Exception):
    pass


class Hunt:
    """Looks for an allowed point where one of `targets` fails and that `confirm` accepts."""

    def __init__(
        self,
        claim: Claim,
        targets: Sequence[Relation],
        confirm: Callable[[Witness], bool],
        *,
        is_rough: bool = False,
    ) -> None:
        """A rough hunt takes a negative slack for enough, and gives no exact point for it."""
        self._claim, self._targets, self._confirm, self._is_rough = claim, targets, confirm, is_rough
        self._random = Random(0)
        self._terrain = self._first_terrain = Terrain(claim, first_layout(claim), targets)
        self._evaluations = self._doubts = 0
        self._rechecks = 0
        self.found: Found | None = None
        self.points = self.operations = 0
        self.met_undefined = False
        self._example: tuple[Terrain, Probe] | None = None

    @property
    def met_allowed(self) -> bool:
        if self._example is None:
            return False
        terrain, probe = self._example
        with precision(terrain.bits):
            if all(balls.surely_holds(a, probe.placed.values) for a in self._claim.assumptions):
                return True
            point = terrain.exact(probe.placed)
        return point is not None and is_allowed(self._claim, point)

    def run(self, budget: Budget, candidates: Iterable[Mapping[str, Fraction]] = ()) -> Found | None:
        """Hunt further. `candidates` are points to try first."""
        self._doubts, self._rechecks = budget.doubts, budget.doubts // 6
        share = min(1.0, _TYPICAL_SIZE / max(self._terrain.size, 1))
        tied = any(axis.tied for axis in self._terrain.layout.axes)
        rounds = budget.layouts if tied else 1
        with precision(self._terrain.bits):
            for turn in range(rounds):
                if turn:
                    layout = Layout(self._claim, self._random)
                    self._terrain = Terrain(self._claim, layout, self._targets)
                with suppress(_Stop):
                    if not self.found:
                        self._search(budget, share / rounds, candidates)
        self._terrain = self._first_terrain
        return self.found

    def _search(self, budget: Budget, share: float, candidates: Iterable[Mapping[str, Fraction]]) -> None:
        axes = self._terrain.layout.axes
        given = [[Choice(number(point.get(axis.name, 1))) for axis in axes] for point in candidates]
        samples = max(GLANCE.samples, int(share * budget.samples)) if axes else 1
        remote = int(share * budget.remote) if axes else 0
        self._evaluations = len(given) + samples + remote + int(share * budget.descent)
        starts = [self._visit(choices) for choices in given]
        sampler = Sampler(self._terrain, self._random, PLAIN if budget is GLANCE else VARIED)
        probes = [self._visit(sampler.draw()) for _ in range(samples)]
        self._sample_remotely(remote)
        if not (budget.descent and axes):
            return
        allowed = [probe for probe in (*starts, *probes) if probe.placed.allowed]
        for turn in range(budget.descent):
            limit = arb(budget.reach if turn % 4 == 3 else min(budget.reach, 20 << 2 * (turn % 4)))
            if len(allowed) < 4:
                start = min(self._random.choices(probes, k=4), key=self._violation)
                end = self._descend(starts.pop() if starts else start, self._violation, limit)
                allowed += [end] * end.placed.allowed
                if not end.placed.allowed:
                    continue
            height = self._height(turn % len(self._targets), relative=turn // len(self._targets) % 3 != 2)
            rivals = self._random.choices(allowed, k=self._random.choice((1, 4, 16, 64)))
            start = starts.pop() if starts and turn % 2 else min(rivals, key=height)
            if height(start) < _OFF_LIMITS:
                self._seek_tie(start, self._descend(start, height, limit), height, limit)

    def _sample_remotely(self, count: int) -> None:
        """So far out, many points are in doubt. They must leave the descent its share of exact checks."""
        sampler = Sampler(self._terrain, Random(self.points), REMOTE)
        doubts, rechecks, self._rechecks = self._doubts, self._rechecks, 0
        for _ in range(count):
            self._visit(sampler.draw())
        self._doubts, self._rechecks = doubts, rechecks

    def _visit(self, choices: Sequence[Choice]) -> Probe:
        if self._evaluations <= 0:
            raise _Stop
        self._evaluations -= 1
        self.operations += self._terrain.size + _OVERHEAD
        probe = self._terrain.probe(choices)
        if probe.placed.allowed:
            self.points += 1
            self._example = self._terrain, probe
        for slack, scale, strict in zip(probe.slacks, probe.scales, self._terrain.strict, strict=False):
            if slack > 0:
                continue
            if slack < 0 and self._is_rough:
                self.found = Found(self._terrain, probe, {})
                raise _Stop
            if slack < 0 or (strict and slack.is_zero()):
                self._offer(probe, self._doubts > -GLANCE.samples)
            elif slack.is_nan():
                self.met_undefined = True
            elif not slack.is_zero():
                self._resolve(probe, strict or not slack.rad() < scale * 1e-20)
        return probe

    def _resolve(self, probe: Probe, needs_exact: bool) -> None:
        """The slack is a ball around 0: a tie, a jump, or a failure too slight for this precision."""
        if needs_exact and all(choice.reach is None for choice in probe.choices):
            self._offer(probe, self._doubts > 0)
        elif self._rechecks > 0:
            self._rechecks -= 1
            usual, self._terrain.bits = self._terrain.bits, balls.MOST_BITS
            closer = self._terrain.probe(probe.choices)
            self._offer(closer, needs_exact or any(slack < 0 for slack in closer.slacks))
            self._terrain.bits = usual

    def _offer(self, probe: Probe, worthwhile: bool) -> None:
        if not (worthwhile and probe.placed.allowed):
            return
        self._doubts -= 1
        point = self._terrain.exact(probe.placed)
        if point is not None and self._confirm(point):
            self.found = Found(self._terrain, probe, point)
            raise _Stop

    @staticmethod
    def _height(target: int, relative: bool) -> Height:
        def height(probe: Probe) -> Real:
            if not (probe.placed.allowed and probe.slacks[target] > 0):
                return _OFF_LIMITS
            slack = probe.slacks[target].mid()
            scaled = (slack / probe.scales[target].mid()).mid()
            # Without cancellation the ratio is flat, and only the slack itself shows the way.
            return (scaled if scaled < 1 - 1e-40 else (1 + slack).mid()) if relative else slack

        return height

    def _violation(self, probe: Probe) -> Real:
        total = arb(0)
        for assumption in self._claim.assumptions if not probe.placed.allowed else ():
            room = balls.room_in(assumption, probe.placed.values)
            if not room.is_finite():
                total += 1000
            elif not balls.may_hold(room, balls.is_strict(assumption)):
                total += 1 + abs(room.mid()).log1p()
        return total.mid() if probe.placed.allowed else (total + 1).mid()

    def _descend(self, probe: Probe, height: Height, limit: Real) -> Probe:
        """Minimise along each coordinate in turn, then along the way that the sweep went."""
        free = [index for index, axis in enumerate(self._terrain.layout.axes) if not axis.determined]
        for _ in range(_SWEEPS):
            before = probe
            for index in self._random.sample(free, len(free)):
                probe = self._along_axis(probe, index, height, limit, _STEPS if free[1:] else _FINE_STEPS)
                if height(probe) == 0:
                    return probe
            if not free[1:] or not height(probe) < height(before) * 0.999:
                break
            moves = {
                index: new.reach - old.reach
                for index, (old, new) in enumerate(zip(before.choices, probe.choices, strict=True))
                if old.reach is not None and new.reach is not None and old[:2] == new[:2]
            }
            probe = self._along(probe, moves, height, limit, _STEPS)
        return probe

    def _along_axis(self, probe: Probe, index: int, height: Height, limit: Real, steps: int) -> Probe:
        choice = probe.choices[index]
        if choice.reach is None:
            sides = (1, -1) if choice.anchor is not None else (choice.side,)
            nearby = [choice._replace(side=side, reach=arb(reach)) for side in sides for reach in (-12, -1)]
            nearby += [choice._replace(reach=arb(2))]
            probe = min([probe, *(self._changed(probe, index, other) for other in nearby)], key=height)
            if probe.choices[index].reach is None:
                return probe
        probe = self._along(probe, {index: arb(1)}, height, limit, steps)
        reach = probe.choices[index].reach
        if reach is not None and reach < -15:
            on_anchor = self._changed(probe, index, probe.choices[index]._replace(reach=None))
            return min(on_anchor, probe, key=height)
        return probe

    def _along(
        self, probe: Probe, moves: Mapping[int, Real], height: Height, limit: Real, steps: int
    ) -> Probe:
        best = probe

        def at(time: Real) -> Real:
            nonlocal best
            choices = list(probe.choices)
            for index, move in moves.items():
                reach = max(-limit, min(limit, (choices[index].reach + time * move).mid()))
                choices[index] = choices[index]._replace(reach=reach)
            trial = self._visit(choices)
            if (level := height(trial)) < height(best):
                best = trial
            return level

        if moves:
            line_minimum(at, arb(0), height(probe), limit=2 * limit, steps=steps)
        return best

    def _changed(self, probe: Probe, index: int, choice: Choice) -> Probe:
        return self._visit([*probe.choices[:index], choice, *probe.choices[index + 1 :]])

    def _seek_tie(self, start: Probe, end: Probe, height: Height, limit: Real) -> None:
        """A strict relation may fail at a single point, which descent only comes near. Guess its form."""
        if not (any(self._terrain.strict) and height(end) < 1e-9):
            return
        for choices in self._guesses(end):
            self._visit(choices)
        # On a valley of ties, the other variables can be plain while one finds the floor.
        index = self._random.randrange(len(start.choices))
        plain = [Choice(ONE) if other != index else choice for other, choice in enumerate(start.choices)]
        for choices in self._guesses(self._along_axis(self._visit(plain), index, height, limit, _FINE_STEPS)):
            self._visit(choices)

    def _guesses(self, probe: Probe) -> Iterator[list[Choice]]:
        for tolerance, denominator in ((1e-16, 10**6), (1e-5, 30)):
            forms = [
                next(recognised(mark.value, tolerance, denominator), None) for mark in probe.placed.marks
            ]
            yield [
                Choice(form) if form is not None else choice
                for form, choice in zip(forms, probe.choices, strict=True)
            ]
