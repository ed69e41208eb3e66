"""Tries a step on instances, and if it fails looks for the edit that was meant."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain
from math import inf
from typing import NamedTuple

from flint import fmpq

from symbound.elaborate.table import Key
from symbound.instances.arrays import is_scalar
from symbound.instances.edits import Change, Edit, edits
from symbound.instances.excuses import excuses
from symbound.instances.instance import Excuse, Finite, candidates, spelt
from symbound.instances.premises import Constraint, Role
from symbound.instances.reach import widened
from symbound.instances.relevance import idle
from symbound.instances.repair import Unmet, is_settled, settle
from symbound.instances.sample import Outcome, Sample
from symbound.instances.setting import Setting
from symbound.instances.triviality import is_trivial
from symbound.instances.witness import Witness, witness
from symbound.instances.work import Spent, Work
from symbound.numeric.program import NoValue
from symbound.numeric.reals import fraction
from symbound.typed import operators as ops
from symbound.typed.symbols import stem
from symbound.typed.terms import ZERO, Binder, Term, Variable, walk
from symbound.typed.types import INTEGER

_SEEDS = {True: 10, False: 40}
"""How many instances an equation gets, and how many an inequality."""
_FIRST_WORK, _PREMISE_WORK, _EDIT_WORK, _EXCUSE_WORK, _SHRINKING_WORK = 12_000, 40_000, 50_000, 50_000, 15_000
_ENOUGH, _ENOUGH_FOR_AN_EQUATION = 4, 2
_MOST_LETTERS = 8
_MOST_PRESSED, _PRESSING_WORK = 4, 15_000
_WORK_FOR_THE_FIRST = 18_000
_FURTHER_SEEDS = 60
_SIMPLE = (fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(1, 2))
_TIGHT = 0.05


class Tried(NamedTuple):
    sample: Sample
    outcome: Outcome
    cost: int
    is_rough: bool
    """Some notation had to be given a meaning that it may not have."""


@dataclass(frozen=True)
class NearMiss:
    edit: Edit
    is_tight: bool
    """The edited step is nearly an equality on some instance where the step fails."""
    is_identity: bool
    """Its sides are equal on every instance."""
    looseness: int
    """How far apart its sides stay, in quarters of their size."""
    overshoot: float
    """The least room that the edit leaves, as a multiple of the amount by which the step failed."""


def _rank(miss: NearMiss) -> tuple[int, bool, int, int]:
    """A constant that is tight on small instances may not be so on large ones, so a reversal comes before it."""
    kind = 0 if miss.is_identity else 1 if miss.edit.change is Change.DIRECTION else 2 if miss.is_tight else 3
    return kind, miss.overshoot >= 1, 0 if miss.is_tight else miss.looseness, miss.edit.cost


class Level(Enum):
    """How much an instance heeds. The cheapest comes first."""

    FREE = auto()
    """Definitions, ranges and properties."""
    ABSTRACT = auto()
    """All premises, with means, norms and the like taken for numbers."""
    FULL = auto()
    OWN = auto()
    """The assumptions that speak of the step's own symbols and of no others."""


_HEEDED = {
    Level.FREE: (),
    Level.ABSTRACT: tuple(Role),
    Level.FULL: (Role.ASSUMED, Role.DERIVED),
    Level.OWN: (Role.ASSUMED,),
}


class Trial:
    def __init__(self, setting: Setting, level: Level, work: Work, custom: Excuse | None = None) -> None:
        """Every instance meets the `custom`."""
        self.custom = custom
        self.setting, self.level, self.work, self.goal = setting, level, work, setting.goal
        self.constraints = [each for each in setting.constraints if each.role in _HEEDED[level]]
        if level is Level.OWN:
            own = setting.leaves(self.goal)
            self.constraints = [each for each in self.constraints if setting.leaves(each.statement) <= own]
        self.dropped: list[Constraint] = []
        """Those that no instance could be made to meet."""
        self.tried: list[Tried] = []
        self._seeds = _SEEDS[self.goal.op is ops.EQUAL]
        self._idle = idle(setting, self.constraints) if level is Level.ABSTRACT else set()
        self._untried = iter(range(self._seeds + 3 * len(self.constraints)))
        self._work_left = _PREMISE_WORK if self.constraints else _FIRST_WORK

    @property
    def failures(self) -> list[Tried]:
        return [each for each in self.tried if each.outcome.fails]

    @property
    def _binding(self) -> list[Constraint]:
        return [each for each in self.constraints if each not in self._idle]

    @property
    def has_held(self) -> bool:
        """Whether it held on every instance, and on enough that were not all zeros."""
        return not self.failures and sum(each.outcome.size > 0 for each in self.tried) >= min(
            _ENOUGH, self._seeds
        )

    def fails(self, *, is_one_enough: bool = False) -> bool:
        """On an instance that meets the premises, but for those that were dropped. A later call goes on from there."""
        # Hardly any edit of an equation fits two failures, so the other instances can wait until one does.
        self._try_until(1 if is_one_enough else _ENOUGH_FOR_AN_EQUATION if self.goal.op is ops.EQUAL else inf)
        return bool(self.failures)

    def _try_until(self, failures: float = inf) -> None:
        self.work.start_stage(self._work_left)
        start, samples = self.work.done, self._samples(self.goal, self._untried)
        while len(self.failures) < failures and not self._is_plain:
            try:
                each = next(samples)
            except (Spent, StopIteration):
                self._untried = iter(())
                break
            self.tried.append(each)
            instance, ev = each.sample.instance, each.sample.ev
            if not (instance.values or ev.is_sketch or ev.shown or ev.laws):
                self._seeds = 1
        self._work_left -= self.work.done - start

    @property
    def _is_plain(self) -> bool:
        enough = _ENOUGH + 2 if self.constraints else 12
        return self._seeds == 1 or (len(self.failures) >= _ENOUGH and len(self.tried) >= enough)

    def holds_strictly(self) -> bool:
        """On some instance in which nothing was made up."""
        self.work.start_stage(_FIRST_WORK)
        with suppress(Spent):
            for each in self._samples(self.goal, range(3 * _ENOUGH)):
                if each.is_rough:
                    break
                if not (each.outcome.fails or each.outcome.is_tie):
                    return True
        return False

    def _samples(self, relation: Term, seeds: Iterable[int], excuse: Excuse | None = None) -> Iterator[Tried]:
        """A premise is dropped if it stands in the way again and again before any instance is found."""
        misses, may_drop, blanks = Counter[Constraint](), not self.tried, 0
        hopeless = self.work.done + _WORK_FOR_THE_FIRST
        for seed in seeds:
            if may_drop and self.work.done > hopeless:
                return
            sample = Sample(
                self.setting, seed, self.work, excuse or self.custom, is_abstract=self.level is Level.ABSTRACT
            )
            try:
                if binding := self._binding:
                    settle(sample, relation, binding, is_tight=seed % 4 != 3)
                start = self.work.done
                outcome = sample.outcome(relation)
            except Unmet as unmet:
                misses[unmet.constraint] += 1
                if may_drop and misses[unmet.constraint] >= (3 if unmet.has_value else 2):
                    self.constraints.remove(unmet.constraint)
                    self.dropped.append(unmet.constraint)
                continue
            except NoValue:
                blanks += 1
                if may_drop and blanks >= 2 * _ENOUGH:
                    return
                continue
            may_drop = False
            yield Tried(
                sample, outcome, self.work.done - start, bool(sample.ev.opaque or sample.ev.is_sketch)
            )

    def symbols(self) -> set[Key]:
        """Those that the step's value rests on, and that nothing defines."""
        return self.used() | {key for key in self.setting.leaves(self.goal) if key.name in self.setting.sets}

    def lone(self) -> set[Key]:
        """The symbols that took a value on one side only, and of which no premise speaks."""
        return self.setting.lone & self.used()

    def used(self) -> set[Key]:
        """The symbols that took a value of their own, unlike Γ or the identity."""
        names = {stem(leaf.key.name) for each in self.tried for leaf in each.sample.instance.values}
        return {
            key
            for key in self.setting.leaves(self.goal)
            if stem(key.name) in names or key.name in self.setting.random
        }

    def near_misses(
        self, is_plausible: Callable[[Edit], bool], is_wanted: Callable[[NearMiss], bool]
    ) -> list[NearMiss]:
        """The small edits after which it holds on every instance and still says something, the likeliest first."""
        opaque = {term for each in self.tried for term in each.sample.ev.opaque}
        plausible = [*filter(is_plausible, edits(self.goal, self._letters(), opaque))]
        found, count = self._mending(plausible), len(self.tried)
        if found:
            self._try_until()
            found = self._mending(plausible) if len(self.tried) > count else found
        if self._seeds > 1 and not all(miss.is_identity for miss in found):
            # An inequality holds on a few instances by luck, and is tight only on some.
            self.work.start_stage(_PREMISE_WORK)
            with suppress(Spent):
                self.tried.extend(
                    self._samples(self.goal, range(_FURTHER_SEEDS, _FURTHER_SEEDS + self._seeds))
                )
            found = self._mending(miss.edit for miss in found)
        found.sort(key=_rank)
        if not self.constraints and not any(miss.is_tight and is_wanted(miss) for miss in found):
            hopeful = [
                miss for miss in found if miss.looseness <= 1 and is_wanted(replace(miss, is_tight=True))
            ]
            pressed = {miss.edit: self._pressed(miss) for miss in hopeful[:_MOST_PRESSED]}
            found = [each for miss in found if (each := pressed.get(miss.edit, miss))]
        return sorted(filter(is_wanted, found), key=_rank)

    def _pressed(self, miss: NearMiss) -> NearMiss | None:
        """Moves numbers so that the edited inequality only just holds. None if it can be made to fail."""
        self.work.start_stage(_PRESSING_WORK)

        def ratio(sample: Sample) -> float:
            try:
                before, after = sample.outcome(self.goal), sample.outcome(miss.edit.relation)
            except NoValue:
                return inf
            return -1 if after.fails else after.gap / before.gap if before.fails and after.size else inf

        best = inf
        with suppress(Spent):
            start = min((each.sample for each in self.failures), key=ratio)
            sample = Sample(self.setting, start.instance.seed, self.work, self.custom)
            best, values = ratio(sample), sample.instance.values
            for leaf, bounds in [*sample.instance.ranges.items()] * 2:
                for value in candidates(bounds, 1) if best > _TIGHT else ():
                    old, values[leaf] = values[leaf], value
                    sample.forget()
                    if (new := ratio(sample)) < best:
                        best = new
                    else:
                        values[leaf] = old
        return None if best < 0 else replace(miss, is_tight=best <= _TIGHT)

    def _mending(self, candidates: Iterable[Edit]) -> list[NearMiss]:
        in_order = sorted(self.tried, key=lambda each: (not each.outcome.fails, each.cost))
        found: list[NearMiss] = []
        self.work.start_stage(_EDIT_WORK)
        with suppress(Spent):
            for edit in candidates:
                if (miss := self._near_miss(edit, in_order)) and not is_trivial(edit.relation):
                    found.append(miss)
                    if miss.is_identity and edit.cost <= 0 and self.goal.op is ops.EQUAL:
                        break
        return found

    def _letters(self) -> list[Variable]:
        """The numbers that a factor may be made of."""
        setting = self.setting
        bound = {part.variable.name for part in walk(self.goal) if isinstance(part, Binder)}
        own = [part for part in walk(self.goal) if isinstance(part, Variable) and part.type.is_number]
        others = [
            Variable(key.name, setting.types[key])
            for key in sorted(self.symbols())
            if key in setting.types and "#" not in key.name and not key.is_called
        ]
        sizes = [Variable(size, INTEGER) for size in sorted(setting.sizes)]
        letters = (
            each
            for each in (*own, *others, *sizes)
            if each.type.is_number
            and each.name
            and "\\mathbb" not in each.name
            and each.name not in bound | setting.indices - setting.counts
        )
        return list({each.name: each for each in letters}.values())[:_MOST_LETTERS]

    def _near_miss(self, edit: Edit, tried: list[Tried]) -> NearMiss | None:
        pairs: list[tuple[Outcome, Outcome]] = []
        for at, (sample, before, *_) in enumerate(tried):
            try:
                after = sample.outcome(edit.relation)
            except NoValue:
                if at - len(pairs) >= 2 + len(pairs):
                    return None
                continue
            if after.fails:
                # The instance that stops one edit stops many.
                tried.insert(min(at, 1), tried.pop(at))
                return None
            pairs.append((before, after))
        mended = [(before, after) for before, after in pairs if before.fails]
        if not mended or len(pairs) < min(_ENOUGH, len(tried)) or not any(after.size for _, after in pairs):
            return None
        if (
            any(
                all(is_scalar(side) and side == 0 for side in sides)
                for sides in zip(*((a.left, a.right) for _, a in pairs), strict=True)
            )
            and ZERO not in self.goal.args
        ):
            return None
        near = [
            after
            for before, after in mended
            if after.size and after.gap <= _TIGHT * min(before.gap, after.size)
        ]
        if edit.change is Change.DIRECTION and self.level is Level.ABSTRACT:
            near = [after for _, after in pairs if after.size and after.gap <= _TIGHT**2 * after.size]
        is_tight = len(near) > 1 or any(after.is_tie for after in near)
        shares = sorted(after.gap / after.size for _, after in pairs if after.size)
        looseness = 0 if is_tight or edit.change is Change.DIRECTION else round(4 * shares[0])
        overshoot = min(after.gap / before.gap if before.gap else inf for before, after in mended)
        return NearMiss(edit, is_tight, all(after.is_tie for _, after in pairs), looseness, overshoot)

    def holds_if_read_wider(self) -> bool:
        self.work.start_stage(_EDIT_WORK)
        with suppress(Spent):
            for relation in widened(self.goal):
                with suppress(NoValue):
                    if not any(each.sample.outcome(relation).fails for each in self.tried):
                        return True
        return False

    def survives(self, edit: Edit) -> bool:
        """Whether the edited step holds on further instances, with more varied numbers."""
        if self._seeds == 1:
            return True
        held = 0
        self.work.start_stage(_PREMISE_WORK)
        with suppress(Spent):
            for each in self._samples(
                edit.relation, range(100, 100 + (8 if self.goal.op is ops.EQUAL else 60))
            ):
                if each.outcome.fails:
                    return False
                held += 1
        # A recurrence may have no value within the work allowed once its index is large.
        return held >= 2 or (self.goal.op is ops.EQUAL and len(self.failures) > _ENOUGH)

    def is_coarse(self, edit: Edit) -> bool:
        """Whether the edited sides take so few values, as chances on two outcomes do, that they may fit by luck."""
        if self._seeds == 1:
            return False
        values = set[str]()
        self.work.start_stage(_PREMISE_WORK)
        with suppress(Spent):
            further = self._samples(self.goal, range(_FURTHER_SEEDS, _FURTHER_SEEDS + self._seeds))
            for each in chain(self.failures, further):
                with suppress(NoValue):
                    after = each.sample.outcome(edit.relation)
                    if each.outcome.fails:
                        values.add(f"{after.left} {after.right}")
                if len(values) >= _ENOUGH:
                    break
        return len(values) < _ENOUGH

    def excuse(self, miss: NearMiss, loose: Iterable[Key]) -> Excuse | bool:
        """A condition on these symbols under which the step holds as it is. True if that could not be ruled out."""
        self.work.start_stage(_EXCUSE_WORK)
        try:
            for excuse in excuses(self.setting, loose, miss.edit, is_tight=miss.is_tight):
                held = 0
                for each in self._samples(self.goal, range(1, 1 + self._seeds), excuse):
                    if each.outcome.fails:
                        break
                    held += each.outcome.size > 0 and (self.goal.op is ops.EQUAL or not each.outcome.is_tie)
                else:
                    if held >= _ENOUGH:
                        return excuse
        except Spent:
            return not miss.is_tight
        return False

    def witness(self) -> Witness:
        """The smallest failure, with its numbers made as simple as they can be."""
        self._try_until()
        self.work.start_stage(float("inf"))
        sample = min(self.failures, key=self._size).sample
        values = sample.instance.values
        self.work.start_stage(_SHRINKING_WORK)
        kept = dict(values)
        with suppress(Spent):
            for leaf in [leaf for leaf in sample.instance.touched if leaf in sample.instance.ranges]:
                for simple in _SIMPLE:
                    if simple == kept[leaf]:
                        break
                    values[leaf] = simple
                    if fraction(simple) in sample.instance.ranges[leaf] and self._still_fails(sample):
                        kept = dict(values)
                        break
                    values[leaf] = kept[leaf]
        values.update(kept)
        self.work.start_stage(float("inf"))
        return witness(sample, self.goal)

    def _size(self, tried: Tried) -> tuple[bool, int, int]:
        sample = tried.sample
        sample.forget()
        sample.outcome(self.goal)
        numbers = [sample.instance.values[leaf] for leaf in sample.instance.touched]
        return (
            any(type(each) is not fmpq for each in numbers),
            len(numbers),
            sum(len(str(each)) for each in numbers),
        )

    def _still_fails(self, sample: Sample) -> bool:
        sample.forget()
        try:
            fails = sample.outcome(self.goal).fails
            sets = (each for each in sample.ev.shown.values() if isinstance(each, Finite))
            return (
                fails
                and all(len({*map(spelt, each)}) == len(each) for each in sets)
                and is_settled(sample, self.goal, self._binding)
            )
        except NoValue:
            return False
