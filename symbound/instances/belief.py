"""When a failure on instances is believed to be a slip, and not the lack of a fact that the author has."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from symbound.elaborate.table import Key, key_of
from symbound.instances.edits import Change, Edit
from symbound.instances.premises import Role, keys_in, nests
from symbound.instances.setting import Setting, is_rounded
from symbound.instances.trial import Level, NearMiss, Trial
from symbound.typed import operators as ops
from symbound.typed.relations import ascending
from symbound.typed.symbols import PRIME, callee, shown, stem
from symbound.typed.terms import ONE, ZERO, Constant, Term, Variable, binder_of, replaced, walk
from symbound.typed.types import Kind

_LOOSEST = 3
_HALF_WAY = 0.9
_TYING = (ops.FOLLOWS, ops.RELATED)


@dataclass(frozen=True)
class Circumstances:
    """How much the text lets one conclude from a failure."""

    is_described: Callable[[Key], bool]
    """Whether all that the text says of a symbol was read, and gives it a type or a range."""
    is_declared: Callable[[Key], bool]
    is_outright: bool
    """The step is asserted with no condition in words, and no premise that bears on it was left out."""
    may_be_a_condition: bool
    """It is an equation that stands alone."""
    follows: Callable[[Term], bool] = lambda _: False
    """Whether an edited step follows from the premises and the facts."""
    is_excused: bool = False
    """It may be meant to fail, or to hold only roughly."""
    is_chancy: bool = False
    """It is claimed only with some probability, so it may well fail on an outcome."""
    is_unconditional: bool = False
    """It would be outright, but for a reason in words."""
    is_unexplained: bool = False
    """Its sentence gives no reason for it, and so cites nothing that was not read."""
    is_in_passing: bool = False
    """It stands in inline maths, where a case is often meant and not shown."""
    is_a_claim: bool = False
    """It is surely claimed for all values, and is no condition on a symbol that stands on one side only."""


def _compares_two_rounds(step: Term) -> bool:
    """Whether it sets x_t against x_1, as a step by induction does."""
    left, right = ({part for part in walk(side) if part.op is ops.AT} for side in step.args)
    return bool({*map(key_of, left - right)} & {*map(key_of, right - left)})


def _first_letters(step: Term) -> Iterator[Key]:
    """The T of TV(P, Q), which may be no factor."""
    for product in (part for part in walk(step) if part.op is ops.MULTIPLY):
        for first, second in pairwise(product.args):
            names = [each.name for each in (first, callee(second)) if isinstance(each, Variable)]
            if len(names) == 2 and all(len(name) == 1 and name.isupper() for name in names):
                yield Key(names[0])


def _looks_back(step: Term) -> bool:
    indices = (index for part in walk(step) if part.op is ops.AT for index in walk(*shown(part)))
    return any(index.op is ops.SUBTRACT for index in indices)


def _has_moments(step: Term) -> bool:
    bodies = (binder_of(part).body for part in walk(step) if part.op is ops.MEAN)
    return any(body.op is ops.POWER and body.args[1].free for body in bodies)


def _sums_over_outcomes(step: Term) -> bool:
    """Whether a sum with no stated range runs over the values of a random variable, which no instance lists."""
    sums = (binder_of(part) for part in walk(step) if part.op is ops.SUM and part.args[0].op is ops.UNSTATED)
    return any(
        part.op is ops.EQUAL and any(side.op is None and side.free == {each.variable} for side in part.args)
        for each in sums
        for part in walk(each.body)
    )


class Belief:
    def __init__(self, setting: Setting, circumstances: Circumstances) -> None:
        self.setting, self.circumstances, self.goal = setting, circumstances, setting.goal

    @property
    def is_discrete(self) -> bool:
        """Whether its value rests on whether events happen, or on the size of a set or of what may be a sign."""
        parts = self._parts_of(self.goal)
        return any(part.op in (ops.PROBABILITY, ops.INDICATOR, ops.BARS, ops.NORM) for part in parts)

    @cached_property
    def takes_no_edit(self) -> bool:
        """Unless it is closed. It is an inequality that is said in passing, or that gives a range."""
        is_a_range = not all(map(self.setting.leaves, self.goal.args))
        return self.goal.op is not ops.EQUAL and (is_a_range or self.circumstances.is_in_passing)

    def is_beyond_belief(self, trial: Trial) -> bool:
        """Whether no further failure could make it a slip."""
        if self.circumstances.is_excused:
            return True
        return not self.is_closed(trial) and (self.takes_no_edit or self.rests_on_made_up_values(trial))

    def needs_no_edit(self, trial: Trial) -> bool:
        """For a closed step: whether it is an identity in its own symbols, which the text just before it types."""
        given, own = self.circumstances, keys_in(self.goal)
        is_identity = self.goal.op is ops.EQUAL and not any(map(key_of, self.goal.args))
        is_alone = not self.setting.constraints and self.setting.premises.reach(self.goal) == own
        return is_identity and is_alone and given.is_unexplained and not trial.holds_if_read_wider()

    def is_plausible(self, edit: Edit, trial: Trial) -> bool:
        """For a step about which something may be left unsaid."""
        if self.goal.op is ops.EQUAL:
            return not self._may_stand_for_a_fact(edit, trial)
        # Any chance is at most 1, and any norm at least 0.
        is_emptied = edit.side is not None and not edit.relation.args[edit.side].free
        if is_emptied and edit.old.free:
            return False
        if edit.change is not Change.FACTOR:
            return True
        # The left side was copied, so it has lost no factor. One that only one side has may be known to be small.
        left, right = map(keys_in, self.goal.args)
        old, new = (Counter(map(key_of, walk(term))) for term in (edit.old, edit.new))
        lone = [key for key in left ^ right if old[key] != new[key]]
        return (edit.side == 1 or edit.new.size <= edit.old.size) and all(
            map(self.circumstances.is_described, lone)
        )

    def is_borne_out(self, edit: Edit, trial: Trial) -> bool:
        """For the same. An inequality that lacks a premise can be mended by chance in many ways, but the mended one
        can then seldom be derived. So it must be, unless it is only reversed and the instances leave nothing out."""
        if self.goal.op is ops.EQUAL:
            return True
        if edit.change is not Change.DIRECTION:
            return self.circumstances.follows(edit.relation) and not self._holds_for_any_chance(edit.relation)
        is_understood = self.circumstances.is_unconditional and self._meets_all(trial)
        if trial.constraints and (not is_understood or self._is_a_converse):
            return False
        return (is_understood and self._leaves_nothing_out(trial)) or self.circumstances.follows(
            edit.relation
        )

    def _holds_for_any_chance(self, inequality: Term) -> bool:
        """Such a mend says only that a probability is at most 1."""
        low, high = ({*walk(side)} for side in ascending(inequality).args)
        chances = {part: ONE for part in low - high if part.op is ops.PROBABILITY}
        return bool(chances) and self.circumstances.follows(replaced(inequality, chances))

    @property
    def _is_a_converse(self) -> bool:
        """Whether the reverse was shown before, as where two inequalities make an equation."""
        shown = (each.statement for each in self.setting.constraints if each.role is not Role.ASSUMED)
        return any({*each.args} == {*self.goal.args} for each in shown)

    def _leaves_nothing_out(self, trial: Trial) -> bool:
        """No late round, no large count, and no symbol that could be anything."""
        left, right = map(self.setting.leaves, self.goal.args)
        free = trial.lone() if trial.constraints else trial.used() - self._wholes
        return (
            trial.level is not Level.ABSTRACT
            and not (_compares_two_rounds(self.goal) or self._needs_a_large_count)
            and all(map(self.circumstances.is_described, free & (left ^ right)))
        )

    def rests_on_made_up_values(self, trial: Trial) -> bool:
        """Whether a term that no instance can compute, a tie between events or a rare outcome may make it fail."""
        if trial.level is Level.ABSTRACT:
            return False
        if self.circumstances.is_chancy and self.goal.op is not ops.EQUAL and trial.used() & self._varying:
            return True
        if any(
            nests(each) and {*map(key_of, each.args)} <= keys_in(self.goal)
            for each in self.setting.premises.unused
        ):
            return True
        if _sums_over_outcomes(self.goal) or (self.goal.op is not ops.EQUAL and self._may_leave_a_cube):
            return True
        opaque = {term for each in trial.failures for term in each.sample.ev.opaque}
        left, right = map(self._parts_of, self.goal.args)
        if self.goal.op is not ops.EQUAL and any(map(self._marks_an_unread_event, left ^ right)):
            return True
        is_sketch = all(each.sample.ev.is_sketch for each in trial.failures)
        is_conditioned = any(part.op is ops.GIVEN for part in left | right)
        has_lone_side = not all(map(self.setting.leaves, self.goal.args))
        return bool(opaque - (left & right)) or (is_sketch and is_conditioned and has_lone_side)

    def _marks_an_unread_event(self, term: Term) -> bool:
        """What happens on an event that was named in words may well bound the other factors."""
        if term.op is not ops.INDICATOR:
            return False
        named = (key for key in keys_in(term) if key.name in self.setting.sets)
        unread = (key for key in named if key not in self.setting.premises.definitions)
        return not all(map(self.circumstances.is_described, unread))

    @property
    def _may_leave_a_cube(self) -> bool:
        premises = self.setting.premises
        free = premises.reach(self.goal) - premises.entries.keys()
        return any(stem(key.name) in premises.in_cubes for key in free)

    @property
    def _varying(self) -> set[Key]:
        """The symbols that may vary from one outcome to the next."""
        leaves = self.setting.leaves(self.goal)
        return {key for key in leaves if key.is_called or "#" in key.name or key.name in self.setting.random}

    def _parts_of(self, side: Term) -> set[Term]:
        """With those of the definitions that it uses."""
        premises = self.setting.premises
        reached = premises.reach(side)
        values = (each.value for key in reached for each in premises.definitions.get(key, ()))
        return {*walk(side, *values, *(premises.members[key] for key in reached if key in premises.members))}

    def may_be_misread(self, trial: Trial) -> bool:
        """Whether the instances could not meet an equation between its symbols, a power was taken for an index,
        or a name for a product."""
        own = keys_in(self.goal) - self._wholes
        unmet = (c.statement for c in trial.dropped if c.role is Role.ASSUMED and c.statement.op is ops.EQUAL)
        numbered = {
            key_of(part)
            for part in walk(self.goal)
            if part.op is ops.AT
            and any(each.type.kind is Kind.INTEGER or not each.free for each in shown(part))
        }
        is_raised = any(Key(key.name + "^{#}") in numbered for key in own)
        is_a_word = not all(map(self.circumstances.is_described, _first_letters(self.goal)))
        return (
            is_raised
            or is_a_word
            or (trial.level is not Level.ABSTRACT and any(len(keys_in(each) & own) > 1 for each in unmet))
        )

    def _may_stand_for_a_fact(self, edit: Edit, trial: Trial) -> bool:
        """Whether something that the author knows, and that no instance heeds, could do what the edit does."""
        setting, edited = self.setting, keys_in(edit.old, edit.new)
        if edit.change is not Change.INDEX and not edited.isdisjoint(self._tied_unheeded):
            return True
        if self.circumstances.is_in_passing and any(map(is_rounded, walk(self.goal))):
            return True
        is_a_limit = edit.around is not None and edit.around.op is ops.RANGE
        if is_a_limit and (_has_moments(self.goal) or (edit.new == ZERO and _looks_back(self.goal))):
            # A first moment is often known to vanish, and so is an x_0 that only an x_{i-1} brings in.
            return True
        if edit.new.op is ops.INVERSE and (
            setting.is_flat or (edit.around and edit.around.op is ops.TRANSPOSE)
        ):
            # The matrix may well be orthogonal.
            return True
        if edit.change is Change.TRANSPOSE and any(Key(key.name + PRIME) in edited for key in edited):
            # So may one whose prime is a transpose.
            return True
        if edit.change is not Change.LETTER:
            return False
        is_lost = not keys_in(edit.old) <= keys_in(edit.relation) or len(edited & self._wholes) == 1
        return is_lost or any(key.name in setting.random for key in edited)

    @cached_property
    def _tied_unheeded(self) -> set[Key]:
        """The symbols of the premises that tie them in a way which no instance heeds."""
        return keys_in(*(each for each in self.setting.premises.unused if each.op in _TYING)) - self._wholes

    @property
    def _needs_a_large_count(self) -> bool:
        """Whether it may rest on the size of a count that stands on one side only and ends no sum, as in 2/n ≤ δ."""
        limits = keys_in(*(part for part in walk(self.goal) if part.op in (ops.RANGE, ops.AT)))
        left, right = map(keys_in, self.goal.args)
        exponents = keys_in(
            *(
                part.args[1]
                for part in walk(self.goal)
                if part.op is ops.POWER and part.args[1].op is ops.DIVIDE
            )
        )
        return bool(((left ^ right) | exponents) & self._wholes - limits)

    @cached_property
    def _wholes(self) -> set[Key]:
        return {*map(Key, self.setting.wholes)}

    def is_in_doubt(self, trial: Trial) -> bool:
        """Whether it fails, and by more than the rounding of its decimals."""
        places = [
            10.0 ** -len(part.text.partition(".")[2]) / float(part.value)
            for part in walk(self.goal)
            if isinstance(part, Constant) and "." in part.text and part.value
        ]
        is_gross = any(each.outcome.gap > 2 * sum(places) * each.outcome.size for each in trial.failures)
        return (is_gross if places else bool(trial.failures)) and not self.circumstances.is_excused

    def is_declared(self, trial: Trial) -> bool:
        named = filter(None, map(key_of, self.goal.args))
        return all(map(self.circumstances.is_declared, {*trial.symbols(), *named}))

    def _meets_all(self, trial: Trial) -> bool:
        """Whether the instances meet every premise that speaks of the step's symbols."""
        premises = self.setting.premises
        unmet = keys_in(*premises.unused, *(each.statement for each in trial.dropped))
        return unmet.isdisjoint(premises.reach(self.goal))

    def is_closed(self, trial: Trial) -> bool:
        """Whether all that the author knows of its symbols was read."""
        given, setting = self.circumstances, self.setting
        is_rough = any(each.is_rough for each in trial.failures)
        if is_rough or setting.is_flat or not (given.is_outright and self._meets_all(trial)):
            return False
        left, right = (setting.leaves(side) & trial.used() for side in self.goal.args)
        one_sided = {
            key for key in left ^ right if given.may_be_a_condition or key.name not in setting.wholes
        }
        return not (one_sided and not given.is_a_claim) and all(map(given.is_described, trial.symbols()))

    def _defines_anew(self, edit: Edit) -> bool:
        """Whether a symbol gets nearly the value that it had before. Authors reuse their letters."""
        premises, (subject, value) = self.setting.premises, edit.relation.args
        if not (key := key_of(self.goal.args[0])):
            return False
        older = [each.value for each in premises.definitions.get(key, ())]
        older += [
            each.statement.args[1] for each in premises.constraints if key_of(each.statement.args[0]) == key
        ]
        return subject != self.goal.args[0] or any(
            keys_in(each) - self._wholes == keys_in(value) - self._wholes for each in older
        )

    def is_telling(self, miss: NearMiss, trial: Trial, *, is_closed: bool) -> bool:
        """Whether it would be a coincidence for the edit to work, if the step were true."""
        edit = miss.edit
        if self.goal.op is ops.EQUAL:
            return not self._defines_anew(edit)
        if is_closed and miss.is_tight:
            return True
        if miss.is_tight:
            # To weaken an identity is what a fact that was not read may well allow.
            return bool(trial.constraints) or not miss.is_identity
        if edit.change is Change.DIRECTION:
            return True
        if is_closed:
            return miss.looseness <= _LOOSEST and edit.change is not Change.SIGN
        # Half of the edit would not do.
        return miss.overshoot < _HALF_WAY and miss.looseness <= 1 and edit.side == 1
