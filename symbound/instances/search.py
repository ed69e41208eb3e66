"""The search for a slip in one step: from the cheapest instances to those that meet every premise.

Most true steps fail on a random instance, since they use a fact that was not read. So a failure counts only with an
edit that mends it, unless nothing about the step's symbols is left unsaid.
"""

from dataclasses import dataclass

from symbound.elaborate import spelling
from symbound.elaborate.table import key_of
from symbound.instances.belief import Belief, Circumstances
from symbound.instances.edits import Change, Edit
from symbound.instances.instance import Excuse, Special
from symbound.instances.premises import Role
from symbound.instances.relevance import is_out_of_reach
from symbound.instances.setting import Setting
from symbound.instances.trial import Level, NearMiss, Trial
from symbound.instances.witness import Witness
from symbound.instances.work import Work
from symbound.numeric.reals import precision
from symbound.typed import operators as ops

_BITS = 128
_MOST_CONSTRAINTS = 5
_ABSTRACT_ENOUGH = 20
_EDITS_RETRIED = 3
_LABEL = "y"
"""It is often ±1, even where the text also calls it a number."""
_WEIGHTS = frozenset("pqw") | {"\\pi", "\\rho", "\\alpha", "\\lambda"}


@dataclass(frozen=True)
class Held:
    count: int
    is_free: bool
    """It needs no premise but definitions and ranges."""


@dataclass(frozen=True)
class Slip:
    witness: Witness
    edit: Edit | None
    is_certain: bool
    """Everything about its symbols is declared."""


def search(setting: Setting, circumstances: Circumstances, work: Work) -> Held | Slip | None:
    """None where the instances show nothing."""
    with precision(_BITS):
        return _Search(setting, circumstances, work).result()


def may_be_reversed(setting: Setting, work: Work) -> bool:
    """Whether no instance has an inequality hold with room to spare."""
    with precision(_BITS):
        return not Trial(setting, Level.FREE, work).holds_strictly()


def slip_in_rearranging(setting: Setting, circumstances: Circumstances, work: Work) -> Slip | None:
    """For a step that should follow from the earlier ones by algebra, whether or not it is true."""
    with precision(_BITS):
        return _Search(setting, circumstances, work).rearranged()


def holds(setting: Setting, work: Work) -> bool:
    """Whether the step held on each instance that meets the premises."""
    with precision(_BITS):
        trial = Trial(setting, Level.FULL, work)
        return not trial.fails(is_one_enough=True) and trial.has_held


def failure(setting: Setting, work: Work) -> Witness | None:
    """An instance that meets every premise, and on which the step fails."""
    with precision(_BITS):
        trial = Trial(setting, Level.FULL, work)
        return trial.witness() if trial.fails() and not trial.dropped else None


def _held(trial: Trial) -> Held | None:
    return Held(len(trial.tried), trial.level is Level.FREE) if trial.has_held else None


class _Search:
    def __init__(self, setting: Setting, circumstances: Circumstances, work: Work) -> None:
        self.setting, self.circumstances, self.work, self.goal = setting, circumstances, work, setting.goal
        self.belief, self._has_excused = Belief(setting, circumstances), False

    def _trial(self, level: Level) -> Trial:
        return Trial(self.setting, level, self.work)

    def result(self) -> Held | Slip | None:
        setting, free = self.setting, self._trial(Level.FREE)
        if len(setting.lone) > 1 and self._is_hopeless(free):
            return None
        if not self._fails(free) and not free.tried and any(each.is_array for each in setting.types.values()):
            setting.is_flat, free = True, self._trial(Level.FREE)
            if not self._fails(free):
                return None
        if free.tried and not free.failures:
            return _held(free)
        miss = self._miss(free)
        if miss is None and (slip := self._with_weights(free)):
            return slip
        if not setting.constraints:
            return self._slip(free, miss)
        lone = free.lone()
        is_hopeless = len(lone) > 1 or any(
            "#" in key.name or key.is_called or key == key_of(self.goal.args[0]) for key in lone
        )
        if miss is None and (is_hopeless or self.circumstances.is_excused or not self._may_rest_on_premises):
            return None
        return self._with_premises(miss)

    def _fails(self, trial: Trial) -> bool:
        """More failures than one are sought only if they could lead to a flag."""
        return trial.fails(is_one_enough=True) and (self.belief.is_beyond_belief(trial) or trial.fails())

    @property
    def _may_rest_on_premises(self) -> bool:
        """An equation can rest only on equations, and not on the one that merely leads up to its left side."""
        statements = (each.statement for each in self.setting.constraints if each.role is not Role.IMPLIED)
        if self.goal.op is not ops.EQUAL:
            return not is_out_of_reach(self.setting)
        return any(each.op is ops.EQUAL and each.args[1] != self.goal.args[0] for each in statements)

    def _is_hopeless(self, trial: Trial) -> bool:
        """Whether it fails with several symbols that are free to take any value. No small edit can tie those."""
        if not trial.fails(is_one_enough=True) or self.belief.is_closed(trial):
            return False
        # A mean may take a random one away.
        fixed = (key for key in trial.lone() if key.name not in self.setting.random)
        return sum(not self.circumstances.is_described(key) for key in fixed) > 1

    def _with_weights(self, free: Trial) -> Slip | None:
        """Jensen's inequality and its kin can be seen only with weights that add up to one."""
        names = frozenset(
            key.name
            for key in free.used()
            if ("#" in key.name or key.is_called) and spelling.bare(key.name) in _WEIGHTS
        )
        if not names or self.goal.op is ops.EQUAL or self._has_excused or self.circumstances.is_excused:
            return None
        trial = Trial(self.setting, Level.FREE, self.work, Excuse(Special.SUMS_TO_ONE, names))
        miss = self._miss(trial) if self._fails(trial) else None
        # With equal weights, any other edit can be made to fit in many ways.
        return self._slip(trial, miss) if miss and miss.edit.change is Change.DIRECTION else None

    def rearranged(self) -> Slip | None:
        abstract = self._trial(Level.ABSTRACT)
        if not (abstract.constraints and abstract.fails()) or any(
            each.role is Role.DERIVED for each in abstract.dropped
        ):
            return None
        miss = self._miss(abstract)
        return self._slip(abstract, miss) if miss and miss.is_tight and miss.edit.side != 0 else None

    def _with_premises(self, miss: NearMiss | None) -> Held | Slip | None:
        abstract, full = self._trial(Level.ABSTRACT), self._trial(Level.FULL)
        if miss is None and not is_out_of_reach(self.setting) and self._fails(abstract):
            miss = self._miss(abstract)
        elif abstract.has_held and len(abstract.tried) > _ABSTRACT_ENOUGH:
            return _held(abstract)
        if miss is None and len(full.constraints) > _MOST_CONSTRAINTS:
            return None
        if full.fails(is_one_enough=True) if miss else self._fails(full):
            return self._slip(full, miss or self._miss(full))
        if miss and abstract.failures and not (full.has_held and abstract.dropped):
            return self._slip(abstract, miss)
        if miss and not full.has_held and (assumed := self._trial(Level.OWN)).fails(is_one_enough=True):
            return self._slip(assumed, miss)
        return None if self._has_excused else _held(full)

    def _miss(self, trial: Trial) -> NearMiss | None:
        if not self.belief.is_in_doubt(trial) or self.belief.rests_on_made_up_values(trial):
            return None
        is_closed = self.belief.is_closed(trial)
        if not is_closed and self.belief.takes_no_edit:
            return None

        misses = trial.near_misses(
            lambda edit: is_closed or self.belief.is_plausible(edit, trial),
            lambda miss: self.belief.is_telling(miss, trial, is_closed=is_closed),
        )[:_EDITS_RETRIED]
        lasting = (miss for miss in misses if trial.survives(miss.edit))
        miss = next(
            (miss for miss in lasting if is_closed or self.belief.is_borne_out(miss.edit, trial)), None
        )
        if miss is None or trial.holds_if_read_wider():
            return None
        may_be_luck = not is_closed and self.belief.is_discrete and trial.is_coarse(miss.edit)
        if may_be_luck and not (self.goal.op is ops.EQUAL and self.circumstances.follows(miss.edit.relation)):
            return None
        if trial.custom or (is_closed and self.belief.is_declared(trial)):
            return miss
        loose = [
            key for key in trial.symbols() if key.name == _LABEL or not self.circumstances.is_described(key)
        ]
        excuse = trial.excuse(miss, loose)
        self._has_excused |= bool(excuse)
        return None if excuse else miss

    def _slip(self, trial: Trial, miss: NearMiss | None) -> Slip | None:
        # A step whose mend can be derived from the earlier ones was read as it is meant.
        if self.belief.may_be_misread(trial) and not (
            miss and trial.level is Level.ABSTRACT and self.circumstances.follows(miss.edit.relation)
        ):
            return None
        is_closed = self.belief.is_in_doubt(trial) and self.belief.is_closed(trial)
        is_certain = is_closed and self.belief.is_declared(trial)
        is_slip = miss or is_certain or (is_closed and self.belief.needs_no_edit(trial))
        return Slip(trial.witness(), miss.edit if miss else None, is_certain) if is_slip else None
