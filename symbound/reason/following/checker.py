"""Replays the moves that the search proposes. Nothing that the search says is taken on trust.

A move gives a law, values for its slots, a place in the goal and the term to put there. The checker builds the
instance, establishes its hypotheses, shows that the new term follows from it, and that the goal is monotone there.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbound.elaborate import spelling
from symbound.facts import wordings
from symbound.facts.law import DRAW, Law, Provenance, letter_of, outcome_of, slots_in
from symbound.reason.algebra import bound_type, draw_of, is_fresh, over
from symbound.reason.conditions import Condition, Fact, Need
from symbound.reason.following.places import slope, takes_a_value
from symbound.reason.following.scope import Grounds, Scope, narrows
from symbound.reason.following.substitution import Values, rebuilt_plainly, substituted
from symbound.reason.standing import domain_of, finiteness
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers, conjuncts, negated, says_whole, whole
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_spelt_alike, is_symbol, symbols_in
from symbound.typed.terms import (
    ZERO,
    Apply,
    Binder,
    IllTyped,
    Term,
    Variable,
    binder_of,
    equal,
    label_of,
    replaced,
)
from symbound.typed.types import INTEGER, content

_MOST_DEPTH = 2


@dataclass(frozen=True, eq=False)
class Use:
    law: Law
    values: Values


class Layer(NamedTuple):
    """A factor, and the sum or mean that is taken of it times what the next layers give."""

    weight: Term
    operator: Term | None = None
    variable: Variable | None = None


@dataclass(frozen=True, eq=False)
class Move:
    use: Use
    path: tuple[int, ...]
    """The argument to enter at each level. Argument 1 of an operator is its body."""
    opened: tuple[Variable, ...]
    """The variable for each body that is entered."""
    replacement: Term
    frame: Binder | None = None
    """The term at that place, as a function of the side of an equation that is part of it."""
    layers: tuple[Layer, ...] = ()
    """With these, the term changes by a multiple of the slack of the law, the outermost layer first."""


@dataclass
class Basis:
    """What has been relied on."""

    uses: list[Use] = field(default_factory=list)
    moved: list[Law] = field(default_factory=list)
    """The laws of the moves, in order."""
    facts: list[Fact] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)

    def extend(self, other: "Basis") -> None:
        self.uses += other.uses
        self.moved += other.moved
        self.facts += other.facts
        self.conditions += other.conditions


class Rejected(Exception):
    def __init__(self, condition: Condition | None = None) -> None:
        self.condition = condition
        """The hypothesis that was refused, if that is the cause."""


@dataclass
class Checker:
    grounds: Grounds
    plans: Callable[[Term, Scope], Iterable[Sequence[Move]]]
    """Proposes moves for a hypothesis."""
    nearby: Callable[[Term], Iterable[Use]]
    """Proposes instances that state a claim or give the ranges of its terms."""
    basis: Basis = field(default_factory=Basis)
    depth: int = 0

    def prove(self, goal: Term, moves: Sequence[Move], scope: Scope) -> None:
        """Raises Rejected."""
        self.close(self.replay(goal, moves, scope), scope)

    def replay(self, goal: Term, moves: Sequence[Move], scope: Scope) -> Term:
        """A goal that implies this one."""
        try:
            for move in moves:
                goal = self._moved(goal, move, move.path, move.opened, -1, scope)
                self.basis.moved.append(move.use.law)
        except (IllTyped, KeyError, IndexError) as error:
            raise Rejected from error
        return goal

    def finish(self) -> None:
        """All that has been relied on must be able to hold together."""
        basis = self.basis
        laws = [use.law for use in basis.uses]
        readings = {(id(law.origin), law.reading) for law in laws}
        _require(len(readings) == len({origin for origin, _ in readings}))
        # A law that may fail is allowed the whole probability of the step, so nothing else may fail.
        failing = sum(law.failure is not None for law in laws)
        is_sure = all(fact.is_sure for fact in basis.facts)
        is_sure &= all(law.is_sure for law in laws if law.failure is None)
        _require(failing <= is_sure)
        stated = [self._conclusion(use) for use in basis.uses if use.law.provenance is not Provenance.LIBRARY]
        assumed = [each.subject for each in basis.conditions if each.need is Need.HOLDS and each.subject]
        _require(self.grounds.can_hold([*(fact.statement for fact in basis.facts), *stated, *assumed]))

    def close(self, claim: Term, scope: Scope, *, may_guess_signs: bool = False) -> None:
        """Has the prover show the claim, from the premises and the ranges of its terms."""
        if self.grounds.is_evident(claim, scope, self.basis.conditions):
            return
        uses = [use for use in self.nearby(claim) if _is_usable(use.law, scope) and use.law.failure is None]
        stated = {
            Fact(self._conclusion(use), use.law.is_sure): use for use in uses if self.depth <= _MOST_DEPTH
        }
        stated = {fact: use for fact, use in stated.items() if fact not in self.grounds.optional}
        while support := self.grounds.support(claim, scope, [*stated], may_guess_signs=may_guess_signs):
            trial = self._branch()
            needed = [fact for fact in support.facts if fact in stated]
            failed = next((fact for fact in needed if not trial._may_use(stated[fact], scope)), None)
            if failed is None:
                trial.basis.facts += [fact for fact in support.facts if fact not in stated]
                trial.basis.conditions += support.conditions
                return self.basis.extend(trial.basis)
            del stated[failed]
        raise Rejected

    def _moved(
        self,
        term: Term,
        move: Move,
        path: Sequence[int],
        opened: Sequence[Variable],
        direction: int,
        scope: Scope,
    ) -> Term:
        if not path:
            (self._justify_sum if move.layers else self._justify)(term, move, direction, scope)
            return move.replacement
        place, is_equation = path[0], move.use.law.conclusion.op is ops.EQUAL
        how = None if is_equation else slope(term, place)
        _require(takes_a_value(term, place) if is_equation else how is not None)
        old, variable = term.args[place], None
        if isinstance(old, Binder):
            variable, *opened = opened
            _require(_is_new(variable, term, scope))
            # A derivative needs the equation near the point, and not only at it.
            _require(term.op not in ops.DERIVATIVES or move.use.law.provenance is Provenance.DEFINITION)
            if how and term.op is ops.INTEGRAL:
                self._require_monotone(term, scope)
            old, scope = old.at(variable), scope.inside(term, variable)
            _require(term.op not in ops.DERIVATIVES or variable in old.free)
        inner = direction * how.sign if how else 0
        new = self._moved(old, move, path[1:], opened, inner, scope)
        for need in how.needs if how else ():
            self.establish(need, scope)
        if how and how.floor:
            self._above_zero(old if inner > 0 else new, how.floor, term, scope, is_written=inner > 0)
        if variable:
            return over(term, variable, new)
        return rebuilt_plainly(term, [new if at == place else arg for at, arg in enumerate(term.args)])

    def _require_monotone(self, integral: Term, scope: Scope) -> None:
        region = integral.args[0]
        if region.op is ops.BETWEEN and all(end.type.is_number for end in region.args):
            in_order = region.args[0] <= region.args[1]
            self.establish(in_order, scope)
            scope = replace(scope, facts=(*scope.facts, in_order))
        algebra = self.grounds.algebra(scope)
        _require(algebra.is_monotone(integral))
        self.basis.conditions += algebra.conditions

    def _above_zero(
        self, low: Term, floor: ops.Operator, term: Term, scope: Scope, *, is_written: bool
    ) -> None:
        if is_written and term.op in (ops.LOG, ops.SQRT):
            self._assume(Condition(Need.SIDES_DEFINED))
        else:
            self.establish(Apply(floor, low, ZERO), scope)

    def _justify(self, target: Term, move: Move, direction: int, scope: Scope) -> None:
        instance, new = self._instance(move.use, scope), move.replacement
        if move.use.law.provenance is not Provenance.LIBRARY:
            instance = self.grounds.draws.shown(instance, scope.bound)
        algebra = self.grounds.algebra(scope)
        claim = equal(target, new) if not direction else target <= new if direction > 0 else new <= target
        stated = ascending(instance)
        is_plain = stated.op in (ops.AT_MOST, ops.LESS) or not direction
        if move.frame is not None:
            _require(not direction and move.frame.body.op is ops.MULTIPLY)
            stated = equal(*(move.frame.at(side) for side in instance.args))
        sides = [[algebra.normal(side) for side in each.args] for each in (claim, stated)]
        is_same = sides[0] == sides[1] or (not direction and sides[0] == sides[1][::-1])
        if not is_same and all(side.type.is_linear for side in (*claim.args, *stated.args)):
            gaps = [algebra.normal(each.args[1] - each.args[0]) for each in (claim, stated)]
            is_same = gaps[0] == gaps[1] or (not direction and gaps[0] == algebra.normal(-gaps[1]))
        if is_plain and is_same:
            self.basis.conditions += algebra.conditions
        else:
            self.close(claim, scope.given(instance), may_guess_signs=True)

    def _justify_sum(self, target: Term, move: Move, direction: int, scope: Scope) -> None:
        slack, algebra = self._slack(move.use, move.layers, scope), self.grounds.algebra(scope)
        change = move.replacement - target
        if direction:
            _require(not algebra.expand((change if direction > 0 else -change) - slack))
        else:
            _require(move.use.law.conclusion.op is ops.EQUAL)
            _require(not algebra.expand(change - slack) or not algebra.expand(change + slack))
        self.basis.conditions += [*algebra.conditions, *finiteness(slack >= ZERO, ())]

    def _slack(self, use: Use, layers: Sequence[Layer], scope: Scope) -> Term:
        """A term that the law shows to be 0, if it is an equation, and else to be at least 0."""
        if not layers:
            instance = self.grounds.draws.shown(self._instance(use, scope), scope.bound)
            _require(compares_numbers(instance) and instance.op is not ops.UNEQUAL)
            low, high = ascending(instance).args
            return high - low
        weight, operator, variable = layers[0]
        if operator and variable:
            _require(operator.op in (ops.SUM, ops.MEAN) and _is_new(variable, operator, scope))
            scope = scope.inside(operator, variable)
        _require(weight.type.is_number and all(each in scope.bound for each in weight.free if is_fresh(each)))
        slack = weight * self._slack(use, layers[1:], scope)
        for needed in domain_of(weight):
            self.establish(needed.args[0] > ZERO if needed.op is ops.UNEQUAL else needed, scope)
        if use.law.conclusion.op is not ops.EQUAL:
            self.establish(weight >= ZERO, scope)
        return over(operator, variable, slack) if operator and variable else slack

    def _conclusion(self, use: Use) -> Term:
        return substituted(use.law.conclusion, use.values, self.grounds.variables)

    def _may_use(self, use: Use, scope: Scope) -> bool:
        try:
            self._instance(use, scope)
        except Rejected:
            return False
        return True

    def _instance(self, use: Use, scope: Scope) -> Term:
        """The conclusion, once the law is known to apply."""
        law, values, variables = use.law, use.values, self.grounds.variables
        _require(_is_usable(law, scope))
        for name, slot in law.slots.items():
            value = values[name]
            _require(not value.loose and all(each in scope.bound for each in value.free if is_fresh(each)))
            written = variables.letters.get(value, value.name) if isinstance(value, Variable) else None
            _require(name not in law.unseen or written == letter_of(name))
            if slot.type == INTEGER and not isinstance(value, Binder):
                self.establish(whole(value), scope)
            elif content(slot.type) == INTEGER:
                self._establish_whole_values(value, scope)
            if (law.means or law.failure) and name not in law.random:
                self._hold_fixed(law, values, name)
        if scope.is_averaged and law.provenance is Provenance.PAPER:
            self._assume(Condition(Need.SURE))
        # What a law asks of a random variable, it asks for every outcome.
        within = replace(scope, is_averaged=True) if law.means or law.failure else scope
        for hypothesis in law.hypotheses:
            claim = substituted(hypothesis, values, variables)
            is_own = law.provenance is not Provenance.LIBRARY and self._keeps_its_letters(hypothesis, values)
            if _merges_points(use, hypothesis):
                _require(self._is_shown(claim, within))
            else:
                self.establish(claim, within, law=law, is_own=is_own)
        if law.failure is not None:
            _require(self.grounds.failure is not None)
            assert self.grounds.failure is not None
            # Its event belongs to one value of each letter, unless the law itself says "for all".
            own = law.random if law.provenance is not Provenance.LIBRARY else law.every
            single = [law.conclusion, *(values[name] for name in law.slots if name not in own)]
            _require(all(each.name not in self.grounds.uniform for term in single for each in term.free))
            self.close(substituted(law.failure, values, variables) <= self.grounds.failure, scope)
        conclusion = self._conclusion(use)
        for name, slot in law.slots.items():
            if name.startswith(DRAW) and not name.endswith("."):
                self._check_draw(
                    law, values[name], values.get(outcome_of(slot).name), slot, conclusion, scope
                )
        self.basis.uses.append(use)
        self.basis.conditions += finiteness(conclusion, ()) if conclusion.op in ops.COMPARISONS else ()
        return conclusion

    def _establish_whole_values(self, function: Term, scope: Scope) -> None:
        while isinstance(function, Binder):
            function = function.at(self.grounds.variables.named_as(function.variable))
        self.establish(whole(function), replace(scope, is_averaged=True))

    @staticmethod
    def _check_draw(
        law: Law, draw: Term, outcome: Term | None, slot: Variable, conclusion: Term, scope: Scope
    ) -> None:
        # Outside its means, a law speaks of the letter that they draw, and so not of an outer draw.
        if outcome_of(slot) in law.conclusion.free:
            _require(isinstance(outcome, Variable) and label_of(draw) in ("", outcome.name))
            _require(not (scope.is_averaged and outcome in conclusion.free))
        # What words say of a law need not hold of a conditional one.
        _require(draw.op in (ops.DRAW, ops.FROM) or not any(map(wordings.is_worded, law.hypotheses)))

    def _keeps_its_letters(self, term: Term, values: Values) -> bool:
        letters = self.grounds.variables.letters
        given = {slot.name: values[slot.name] for slot in slots_in(term)}
        return all(
            isinstance(value, Variable) and letters.get(value, value.name) == letter_of(name)
            for name, value in given.items()
        )

    def _hold_fixed(self, law: Law, values: Values, name: str) -> None:
        value, variables = values[name], self.grounds.variables
        # A paper's own statement that never fails is about its own letter. That a fact has the same letter is chance.
        is_same = isinstance(value, Variable) and value.name == letter_of(name)
        if is_same and law.provenance is not Provenance.LIBRARY and law.failure is None:
            return
        draws = [draw_of(mean) for mean in law.means]
        is_outright = law.provenance is Provenance.LIBRARY and law.failure is None and not law.hypotheses
        if is_outright and all(draw.op is ops.FROM for draw in draws):
            # A mean over one letter with a named law holds all else fixed.
            return
        draws = [values.get(draw.name, draw) if isinstance(draw, Variable) else draw for draw in draws]
        if law.provenance is Provenance.DEFINITION:
            # A definition says what its mean draws, or else is used under an operator over its own letter.
            written = variables.letters.get(value)
            is_bound = written == letter_of(name) and all(
                label_of(draw) not in ("", written) for draw in draws
            )
            if is_bound or name in law.unseen or all(draw.op is ops.FROM for draw in draws):
                return
            is_averaged = any(law.slots[name] in mean.free for mean in law.means)
            for symbol in symbols_in(value) if is_averaged else ():
                if not is_fresh(symbol) or symbol in variables.drawn:
                    self._assume(Condition(Need.NOT_RANDOM, symbol, is_argument=True))
            return
        # A mean that names its law holds an outer draw fixed. A bare one may average over it too.
        is_of_a_sample = law.provenance is Provenance.PAPER and all(map(_shows_its_sample, law.means))
        is_named = all(draw.op is ops.FROM for draw in draws) or (is_of_a_sample and law.failure is None)
        _require(variables.drawn.isdisjoint(value.free) or is_named)
        if not all(map(is_fresh, value.free)):
            self._assume(Condition(Need.FIXED, value, others=(*draws, self._conclusion(Use(law, values)))))

    def establish(self, claim: Term, scope: Scope, *, law: Law | None = None, is_own: bool = False) -> None:
        """Proves a hypothesis, or makes it a premise if it is a modest one and nothing contradicts it.

        `is_own` says that it stands as a lemma of the paper states it, with no letter replaced.
        """
        if claim.op is ops.FOR_ALL:
            variable = self.grounds.variables.fresh(claim)
            inside = scope.inside(claim, variable)
            return self.establish(binder_of(claim).at(variable), inside, law=law, is_own=is_own)
        if claim.op is ops.OTHER:
            is_bare = label_of(claim) == wordings.DRAWS and claim.args[0] == Variable("")
            if not (is_bare or self._is_shown(claim, scope)):
                self._assume(
                    Condition(Need.WORDED, claim, is_cited=bool(law and law.is_cited), others=scope.bound)
                )
            return None
        for part in conjuncts(claim):
            if part.op is ops.FOR_ALL:
                self.establish(part, scope, law=law, is_own=is_own)
            elif not self._is_shown(part, scope):
                is_index = claim.op is ops.MEMBER and claim.args[1].op is ops.RANGE
                _require(is_own or is_index or _is_modest(part, law))
                self._suppose(part, scope)

    def _is_shown(self, claim: Term, scope: Scope) -> bool:
        if claim in scope.facts or self.grounds.is_evident(claim, scope, self.basis.conditions):
            return True
        for attempt in self._attempts(claim, scope):
            trial = self._branch()
            try:
                attempt(trial)
            except Rejected:
                continue
            self.basis.extend(trial.basis)
            return True
        return False

    def _attempts(self, claim: Term, scope: Scope) -> Iterator[Callable[["Checker"], object]]:
        if self.depth > _MOST_DEPTH:
            return
        for use in self.nearby(claim):
            if _says(self._conclusion(use), claim):
                yield lambda trial, use=use: trial._instance(use, scope)  # type: ignore[misc]
        if claim.op in ops.COMPARISONS:
            yield lambda trial: trial.close(claim, scope, may_guess_signs=ZERO in claim.args)
            for moves in self.plans(claim, scope) if not self.depth and not _is_a_sign(claim) else ():
                yield lambda trial, moves=moves: trial.prove(claim, moves, scope)  # type: ignore[misc]

    def _suppose(self, claim: Term, scope: Scope) -> None:
        if compares_numbers(claim):
            ranges = [fact.statement for fact in (*self.grounds.given, *self.grounds.optional)]
            _require(
                bool(claim.free) and not narrows(claim, [*ranges, *map(self._conclusion, self.nearby(claim))])
            )
            at_ends = (replaced(claim, {index: end}) for index, end in scope.ends if index in claim.free)
            _require(not any(self._branch()._refutes(each, scope) for each in (claim, *at_ends)))
        _require(
            not says_whole(claim) or is_symbol(claim.args[0]) or claim.args[0].op in (ops.ADD, ops.SUBTRACT)
        )
        is_unplaced = claim.op is ops.MEMBER and claim.args[1].op is ops.UNSTATED
        self._assume(Condition(Need.IN_DOMAIN, claim.args[0]) if is_unplaced else scope.condition(claim))

    def _refutes(self, claim: Term, scope: Scope) -> bool:
        try:
            self.close(negated(claim), scope)
        except Rejected:
            return False
        return True

    def _assume(self, condition: Condition) -> None:
        named = self.grounds.variables.named(condition)
        if not self.grounds.permit(named):
            raise Rejected(named)
        self.basis.conditions.append(named)

    def _branch(self) -> "Checker":
        return Checker(self.grounds, self.plans, self.nearby, depth=self.depth + 1)


def _require(is_met: bool) -> None:
    if not is_met:
        raise Rejected


def _is_new(variable: Variable, operator: Term, scope: Scope) -> bool:
    is_unused = is_fresh(variable) and variable not in operator.free and variable not in scope.bound
    return is_unused and variable.type == bound_type(operator)


def _shows_its_sample(mean: Term) -> bool:
    """As E_S[f(h, S)] does, which is over S alone."""
    return mean.args[0].op is ops.DRAW and label_of(mean.args[0]) != "" and not binder_of(mean).is_vacuous


def _is_usable(law: Law, scope: Scope) -> bool:
    if law.failure is not None:
        return not scope.bound and not scope.is_averaged
    return law.is_sure or not scope.is_averaged


def _merges_points(use: Use, hypothesis: Term) -> bool:
    """A law about x in a set and any y, used at x = y, gives no reason to think that y lies in the set."""
    if label_of(hypothesis) == wordings.PROJECTION:
        point = hypothesis.args[1]
    elif hypothesis.op is ops.MEMBER and hypothesis.args[1].op is not ops.RANGE:
        point = hypothesis.args[0]
    else:
        return False
    if not isinstance(point, Variable) or point.name not in use.law.slots:
        return False
    return any(use.values[name] == use.values[point.name] for name in use.law.slots if name != point.name)


def _says(statement: Term, claim: Term) -> bool:
    """A letter that words speak of has no type of its own there."""
    if claim.op in (ops.OTHER, ops.MEMBER):
        return is_spelt_alike(statement, claim)
    return statement == claim


def _is_a_sign(claim: Term) -> bool:
    return claim.op in ops.ORDERS and ZERO in claim.args


def _is_modest(claim: Term, law: Law | None) -> bool:
    """Whether authors leave such a thing unsaid. A bound that would fix a constant of the conclusion is never so."""
    if claim.op not in ops.COMPARISONS:
        return claim.op in (ops.MEMBER, ops.SUBSET) and not label_of(claim)
    sides = [side for side in claim.args if side.free]
    if len(sides) != 1:
        is_of_the_paper = (
            law is not None and law.provenance is not Provenance.LIBRARY and claim.op in ops.ORDERS
        )
        last = ascending(claim).args[1] if is_of_the_paper else None
        # The range of an index, as in s ≤ n.
        return (
            isinstance(last, Variable) and spelling.usually_counts(last.name) and all(map(is_symbol, sides))
        )
    is_named = law is not None and (law.is_cited or law.provenance is not Provenance.LIBRARY)
    if claim.op is ops.EQUAL:
        return is_named and sides[0].op in ops.LINEAR
    return atoms(sides[0]) == (sides[0],) and (ZERO in claim.args or is_named or is_symbol(sides[0]))
