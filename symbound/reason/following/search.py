"""Looks for a short list of moves that brings the two sides of a step together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from heapq import heappop, heappush
from itertools import chain, count

from symbound.facts.law import Law, Provenance, is_slot
from symbound.facts.wordings import WITH_A_CONSTANT
from symbound.reason.algebra import is_fresh
from symbound.reason.conditions import Condition, OutOfTime, Permit, Share
from symbound.reason.following.checker import Basis, Checker, Move, Rejected, Use
from symbound.reason.following.combinations import Combiner, rewritten
from symbound.reason.following.moves import Mover, Trigger, applied, moment_of
from symbound.reason.following.scope import Grounds, Scope
from symbound.reason.following.substitution import substituted
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, Polynomial, add, scaled
from symbound.reason.ranges import telescoped
from symbound.reason.restating import with_inner_products
from symbound.typed import operators as ops
from symbound.typed.relations import ascending
from symbound.typed.scalar import atoms, is_arithmetic
from symbound.typed.symbols import callee, head, is_symbol, stem
from symbound.typed.terms import (
    ZERO,
    Binder,
    IllTyped,
    Term,
    TooLarge,
    Variable,
    binder_of,
    equal,
    label_of,
    walk,
)

_MOST_EXPANDED = 9
_MOST_IDLE = 4
"""The search ends after so many goals that led to none nearer than before."""
_MOST_WORK = 6000
"""The sizes of the goals that are built, added up."""
_MOST_MOVES = 7
_MOST_CHILDREN = 30
_MOST_SETTLED = 10
"""So many goals in which no opaque term is left over go to the prover, and `_MOST_UNSETTLED` of the others."""
_MOST_UNSETTLED = 3
_MOST_GROWTH = 250
_URGENT = 100
_SLACK = 2
_MOST_CREDIT = 4
_NEAR = 6
"""A search that a telling move brings nearer than this gets more work."""
_FOR_COMBINING, _FOR_REPLAYING = Share(reasoning=0.2, proving=0.3), Share(reasoning=0.6, proving=1)
_MOST_COMBINATIONS = 2
_REARRANGING = Law("", Provenance.LIBRARY, equal(ZERO, ZERO), is_cited=True)


@dataclass(frozen=True)
class Plan:
    goal: Term
    """What is left to show."""
    moves: tuple[Move, ...] = ()
    length: int = 0
    """How many times a law is applied. To apply it at several places at once counts as one."""
    apart: float = 0
    is_settled: bool = False
    """No opaque term is left that the prover would know nothing of."""
    gap: frozenset[object] = frozenset()
    left: frozenset[Term] = frozenset()
    """The terms that do not cancel."""
    credit: float = 0
    """How much its moves promised."""

    @property
    def rank(self) -> float:
        return self.apart + self.length / 2 - min(self.credit, _MOST_CREDIT)

    @property
    def spent(self) -> set[Law]:
        """A law may be applied again at once, as at another place, and not after another."""
        laws = [move.use.law for move in self.moves]
        again = {law for law in laws if law.provenance is Provenance.DEFINITION and not _is_recursive(law)}
        return {law for law in laws if law is not laws[-1] or laws.count(law) > 1} - again


@dataclass
class Follower:
    """Confirms one step."""

    grounds: Grounds
    laws: Sequence[Law]
    is_worth_trying: Permit
    """Whether a hypothesis in words may be granted, or is worth a flag if it is not."""
    failed: list[Plan] = field(default_factory=list)
    """Plans whose end could not be shown."""
    refused: list[tuple[Plan, Condition]] = field(default_factory=list)
    """Plans that would have done, but for a hypothesis that the paper contradicts."""

    def __post_init__(self) -> None:
        grounds = self.grounds
        self.algebra = Normaliser([], grounds.permit, grounds.budget, grounds.variables, _hopefully)
        self.mover = Mover(self.laws, self.algebra, grounds.failure, self.is_worth_trying, grounds.draws)
        self._combiner, self._for_combining, self._work = Combiner(self.mover), replace(_FOR_COMBINING), 0
        self._for_replaying = replace(_FOR_REPLAYING)
        self._marks: dict[Term, tuple[frozenset[Term], frozenset[Variable]]] = {}

    def checker(self) -> Checker:
        return Checker(self.grounds, self._for_a_hypothesis, self.mover.nearby)

    def follow(self, goal: Term, *, is_new: bool = False) -> Basis | None:
        """Unless the goal `is_new`, the premises without slots have been tried on it as it stands."""
        near = (
            substituted(u.law.conclusion, u.values, self.grounds.variables) for u in self.mover.nearby(goal)
        )
        tried = {fact.statement for fact in self.grounds.optional}
        first = [Plan(goal)] if is_new or not tried.issuperset(near) else []
        # With opaque terms left over, the goal as it stands is an unlikely plan, and may take all the work.
        order = (first, self.plans(goal, _MOST_EXPANDED))
        is_likely = first and self._plan(goal, (), 0).apart < _NEAR
        if basis := self._by_combining(goal, Plan(goal)):
            return basis
        if basis := self._by_one_of(goal, chain(*order[:: 1 if is_likely else -1])):
            return basis
        moved = [plan for plan in self.failed if plan.moves and not plan.moves[-1].layers]
        return self._by_combining(goal, min(moved, key=lambda plan: plan.rank)) if moved else None

    def _by_one_of(self, goal: Term, plans: Iterable[Plan]) -> Basis | None:
        for plan in plans:
            ending, checker = self.checker(), self.checker()
            try:
                # The end is tried first, since most plans fail there.
                ending.close(plan.goal, Scope())
            except Rejected:
                self.failed.append(plan)
                continue
            try:
                # A plan that has come this far seldom fails, so it need not stop where the search would.
                with self.grounds.budget.limited(self._for_replaying):
                    if checker.replay(goal, plan.moves, Scope()) == plan.goal:
                        checker.basis.extend(ending.basis)
                        checker.finish()
                        return checker.basis
            except Rejected as rejection:
                self.refused += [(plan, rejection.condition)] if rejection.condition else []
        return None

    def _by_combining(self, goal: Term, start: Plan) -> Basis | None:
        def plans() -> Iterator[Plan]:
            for each in self._combiner.combinations(start.goal)[:_MOST_COMBINATIONS]:
                with suppress(IllTyped, TooLarge):
                    moves = [*self._combiner.moves(start.goal, each)]
                    yield self._plan(
                        rewritten(start.goal, moves), (*start.moves, *moves), start.length + len(moves)
                    )

        if (share := self._for_combining).has_run_out:
            return None
        try:
            with self.grounds.budget.limited(share):
                return self._by_one_of(goal, plans())
        except OutOfTime:
            if not share.has_run_out:
                raise
        return None

    def _for_a_hypothesis(self, claim: Term, _: Scope) -> Iterator[Sequence[Move]]:
        return (plan.moves for plan in self.plans(claim, 3) if plan.is_settled)

    def before_unfolding(self, goal: Term, plan: Plan) -> Plan:
        """The plan without the definitions that it ends in."""
        kept = [*plan.moves]
        while kept and kept[-1].use.law.provenance is Provenance.DEFINITION:
            kept.pop()
        if len(kept) in (0, len(plan.moves)):
            return plan
        return self._plan(reduce(applied, kept, goal), (*kept,), min(plan.length - 1, len(kept)))

    def plans_anew(self, goal: Term, effort: int) -> Iterator[Plan]:
        """The work of earlier searches does not count against these."""
        self._work = 0
        return self.plans(goal, effort)

    def plans(self, goal: Term, effort: int) -> Iterator[Plan]:
        start, order = self._plan(goal, (), 0), count()
        seen: set[object] = {goal}
        waiting, unsettled, settled = [(0.0, -1, start)], list[Plan](), 0
        nearest, idle = start.apart, 0.0
        for _ in range(effort):
            if not waiting or idle >= _MOST_IDLE or self._work > _MOST_WORK:
                break
            children = []
            parent = heappop(waiting)[2]
            for child, urgency in self._children(parent, goal):
                child = replace(child, credit=parent.credit + (urgency if urgency < _URGENT else 1))
                is_unfolded = child.moves[-1].use.law.provenance is Provenance.DEFINITION
                if child.length > 1 and child.gap == start.gap and _undoes(child):
                    continue
                if (key := child.goal if is_unfolded else (child.gap, child.moves[-1].use.law)) not in seen:
                    seen.add(key)
                    if child.apart < 0:
                        # Its sides are equal, so there is no need to wait for the other moves.
                        yield child
                    if child.apart < min(start.apart, _NEAR) and not is_unfolded and _is_pointed_to(child):
                        self.grounds.budget.encourage()
                    children.append(child)
                    if child.length < _MOST_MOVES:
                        is_a_leap = _is_named(child) and child.apart <= parent.apart - _SLACK
                        haste = _URGENT + 2 * _SLACK if is_a_leap else urgency * (urgency >= _URGENT)
                        heappush(waiting, (child.rank - haste, next(order), child))
            best = min((child.apart for child in children), default=nearest)
            is_unfolding = bool(parent.moves) and all(_abbreviates(move.use.law) for move in parent.moves)
            nearest, idle = min(best, nearest), 0 if best < nearest else idle + (0.5 if is_unfolding else 1)
            for child in sorted(children, key=lambda plan: plan.apart):
                if child.is_settled and child.apart <= start.apart + _SLACK:
                    settled += 1
                    yield from [child] * (settled <= _MOST_SETTLED and child.apart >= 0)
                elif child.apart <= start.apart or _is_written_out(child):
                    unsettled.append(child)
        yield from sorted(unsettled, key=lambda plan: plan.apart + plan.length / 4 - plan.credit / 4)[
            :_MOST_UNSETTLED
        ]

    def _children(self, plan: Plan, start: Term) -> Iterator[tuple[Plan, float]]:
        by_trigger: dict[Trigger, list[Move]] = {}
        for trigger, move in self.mover.moves(plan.goal, plan.spent, plan.left):
            if not (move.path[0] and _turns_back(plan, trigger)):
                by_trigger.setdefault(trigger, []).append(move)
        batches: list[tuple[list[Move], float]] = []
        lone: list[Move] = []
        # A stated W_0 goes before the definition of every W_t.
        valued = {
            m.path: m for trigger, moves in by_trigger.items() if _gives_a_value(trigger) for m in moves
        }
        for trigger, moves in by_trigger.items():
            sides = [each for side in (0, 1) if (each := [move for move in moves if move.path[0] == side])]
            if _unfolds(trigger):
                is_shared = len(sides) > 1 and not (trigger.pattern.args or _ties(trigger.result, plan.goal))
                groups = [moves] * plan.is_settled if is_shared else [moves, *sides * (len(sides) > 1)]
                is_lone = len(sides) == 1 and _abbreviates(trigger.law)
                lone += [valued.get(move.path, move) for move in moves] * is_lone
            else:
                groups = [[move] for move in moves] + [moves] * (len({move.path for move in moves}) > 1)
            batches += [(group, _promise(trigger)) for group in groups]
        batches = sorted(batches, key=lambda batch: -batch[1])[:_MOST_CHILDREN]
        # To unfold a definition makes a goal look worse before a fact applies to it.
        is_early = plan.length < 3 and all(_is_a_definition(move.use.law) for move in plan.moves)
        batches.insert(0, (lone, _URGENT if is_early else _SLACK))
        if is_early and (whole := [move for move in lone if len(move.path) == 1]):
            batches.insert(0, (whole, _URGENT + _SLACK))
        if not plan.moves and len(named := [*_referenced_equations(by_trigger)]) > 1:
            batches.insert(0, (named, _URGENT + _SLACK))
        if (plan.moves or self._averaged) and _REARRANGING not in plan.spent:
            batches += [([move], 0) for move in self._rearrangements(plan)]
        for moves, urgency in batches:
            with suppress(IllTyped, TooLarge):
                goal, made = plan.goal, list[Move]()
                for move in moves:
                    if all(_are_apart(move, other) for other in made):
                        goal = applied(goal, move)
                        made.append(move)
                if made and goal.size < start.size + _MOST_GROWTH:
                    child, law = self._plan(goal, (*plan.moves, *made), plan.length + 1), made[0].use.law
                    is_a_guess = law.provenance is Provenance.LIBRARY and not (
                        law.is_cited or _splits(law) or _is_stated(law)
                    )
                    is_idle = child.apart == plan.apart and not _kinds(goal) <= _kinds(plan.goal)
                    if child.is_settled or not (is_a_guess and (is_idle or child.apart > plan.apart)):
                        yield child, urgency

    def _rearrangements(self, plan: Plan) -> Iterator[Move]:
        """A side in its normal form, if that shows a mean or a sum that the paper gives the value of."""
        for place, side in enumerate(plan.goal.args):
            normal = self.algebra.normal(side)
            new = {*walk(normal)}.difference(walk(side))
            is_spread = any(part.op is ops.VARIANCE for part in walk(side))
            means = (binder_of(part).body for part in new if part.op is ops.MEAN and not is_spread)
            if (plan.moves and self._valued & new) or any(
                is_symbol(body) and head(body).name in self._averaged for body in means
            ):
                yield Move(Use(_REARRANGING, {}), (place,), (), normal)

    @cached_property
    def _averaged(self) -> set[str]:
        """The families whose members have a stated mean."""
        general = (law for law in self.laws if law.slots and law.provenance is Provenance.PAPER)
        return {name for law in general if (name := moment_of(law.conclusion))}

    @cached_property
    def _valued(self) -> set[Term]:
        sides = (
            law.conclusion.args[0] for law in self.laws if law.conclusion.op is ops.EQUAL and not law.slots
        )
        return {side for side in sides if side.op in ops.LINEAR}

    def _plan(self, goal: Term, moves: tuple[Move, ...], length: int) -> Plan:
        plan = self._measured(goal, moves, length)
        if plan.is_settled or not (moves and any(op.name in goal.key for op in (ops.INNER, ops.TRANSPOSE))):
            return plan
        if (other := with_inner_products(goal, _hopefully)) == goal:
            return plan
        # The prover knows that ‖v‖² is vᵀv.
        other_plan = self._measured(other, moves, length)
        return (
            replace(plan, apart=max(other_plan.apart, 0), is_settled=True) if other_plan.is_settled else plan
        )

    def _measured(self, goal: Term, moves: tuple[Move, ...], length: int) -> Plan:
        """How far apart the sides are: the opaque terms and the letters that only one of them has."""
        low, high = ascending(goal).args
        self._work += goal.size
        own = [telescoped(self.algebra.expand(side), self.algebra) for side in (low, high)]
        gap = add(own[1], scaled(own[0], -1))
        if not gap:
            return Plan(goal, moves, length, -1, is_settled=True)
        terms = [
            {atom for monomial in side.keys() & gap.keys() for atom in _atoms_of(monomial)} for side in own
        ]
        marks = [[self._marks_of(term) for term in side] for side in terms]
        parts, letters = (
            [frozenset().union(*(each[kind] for each in side)) for side in marks] for kind in (0, 1)
        )
        left = [
            term
            for term in terms[0] ^ terms[1]
            if term.args and not (is_symbol(term) and term.type.is_number)
        ]
        apart = len(left) + len(parts[0] ^ parts[1]) / 2 + len(letters[0] ^ letters[1])
        is_scalar = low.type.is_number and high.type.is_number
        is_settled = is_scalar and all(
            goal.op is not ops.EQUAL and self._can_be_dropped(term, gap) for term in left
        )
        return Plan(
            goal, moves, length, apart, is_settled, frozenset(gap.items()), frozenset(terms[0] | terms[1])
        )

    def _can_be_dropped(self, term: Term, gap: Polynomial) -> bool:
        holding = (size for monomial, size in gap.items() if term in _atoms_of(monomial))
        return self.algebra.extent(term).low >= 0 and all(size > 0 for size in holding)

    def _marks_of(self, term: Term) -> tuple[frozenset[Term], frozenset[Variable]]:
        if term not in self._marks:
            parts = (p for p in walk(term) if p.args and not is_arithmetic(p) and not isinstance(p, Binder))
            self._marks[term] = frozenset(parts), frozenset(v for v in term.free if not is_fresh(v))
        return self._marks[term]


def _atoms_of(monomial: Monomial) -> tuple[Term, ...]:
    return atoms(*monomial.factors)


def _kinds(goal: Term) -> set[object]:
    """A fact that brings in a new one, and the sides no nearer, leads away."""
    parts = (part for part in walk(goal) if part.op not in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE))
    return {part.args[1:] if part.op is ops.NORM else part.op for part in parts} | {
        None,
        ops.NEGATE,
        ops.POWER,
    }


def _referenced_equations(by_trigger: Mapping[Trigger, Sequence[Move]]) -> Iterator[Move]:
    """As "subtract (2) from (1)" uses them: all at once, on the left side."""
    for trigger, moves in by_trigger.items():
        if (
            trigger.law.is_referenced
            and not trigger.direction
            and trigger.pattern == trigger.law.conclusion.args[0]
        ):
            yield from (move for move in moves if not move.path[0])


def _undoes(plan: Plan) -> bool:
    """For a plan that is back where it started."""
    return plan.moves[-1].use.law is plan.moves[0].use.law


def _is_written_out(plan: Plan) -> bool:
    """Whether definitions alone have given the sides the same letters, though perhaps with other indices."""
    if any(move.use.law.provenance is not Provenance.DEFINITION for move in plan.moves):
        return False
    left, right = ({stem(head(f).name) for f in map(callee, walk(side)) if f} for side in plan.goal.args)
    return left == right and bool(left)


def _is_named(plan: Plan) -> bool:
    """Whether its last move is by a statement of the paper that the text refers to, as that is written."""
    return plan.moves[-1].use.law.is_referenced and plan.moves[-1].use.law.provenance is Provenance.PAPER


def _is_pointed_to(plan: Plan) -> bool:
    """Whether its last move is by a law that the text cites, or by a bound of the paper on a term with a body."""
    law = plan.moves[-1].use.law
    is_a_bound = law.provenance is Provenance.PAPER and law.conclusion.op in ops.ORDERS
    return law.is_cited or law.is_referenced or (is_a_bound and law.conclusion.args[0].has_binder)


def _splits(law: Law) -> bool:
    """Whether it takes the variance of a sum apart, which is never a step back."""
    return law.conclusion.op is ops.EQUAL and law.conclusion.args[0].op is ops.VARIANCE


def _is_stated(law: Law) -> bool:
    """Whether it applies only where the paper gives its constant, as that of smoothness."""
    return any(label_of(hypothesis) in WITH_A_CONSTANT for hypothesis in law.hypotheses)


def _turns_back(plan: Plan, trigger: Trigger) -> bool:
    """Whether it reads a bound of the paper from the right, just after that was used on the left side."""
    law, last = trigger.law, plan.moves[-1] if plan.moves else None
    is_again = last is not None and last.use.law is law and last.path[0] == 0
    return (
        is_again and law.provenance is Provenance.PAPER and bool(trigger.direction) and not trigger.is_forward
    )


def _hopefully(*_: Term) -> bool:
    return True


def _promise(trigger: Trigger) -> float:
    """What the text cites is tried first, then the paper's own statements from left to right."""
    law = trigger.law
    if law.provenance is Provenance.LIBRARY:
        return 3 if law.is_cited else -1.5
    if law.is_referenced:
        return 4 if trigger.is_forward else 2
    if law.is_unrolled and not law.is_cited:
        return -0.25
    return 3 * law.is_cited if trigger.is_forward else -3


def _is_recursive(law: Law) -> bool:
    subject, value = law.conclusion.args
    return bool({each for each in subject.free if not is_slot(each)} & value.free)


def _unfolds(trigger: Trigger) -> bool:
    law = trigger.law
    is_named = (
        law.conclusion.op is ops.EQUAL and law.provenance is Provenance.PAPER and is_symbol(trigger.pattern)
    )
    is_defined = law.provenance is Provenance.DEFINITION and trigger.pattern == law.conclusion.args[0]
    is_whole = not trigger.pattern.args or (_abbreviates(law) and trigger.pattern == law.conclusion.args[0])
    return is_defined or (is_named and trigger.is_forward and is_whole)


def _is_a_definition(law: Law) -> bool:
    return law.provenance is Provenance.DEFINITION or law.is_naming


def _abbreviates(law: Law) -> bool:
    return _is_a_definition(law) and not _is_recursive(law)


def _gives_a_value(trigger: Trigger) -> bool:
    law = trigger.law
    is_a_member = trigger.pattern.op is ops.AT and trigger.pattern == law.conclusion.args[0]
    return is_a_member and law.conclusion.op is ops.EQUAL and not law.slots and not trigger.result.args


def _are_apart(move: Move, other: Move) -> bool:
    common = min(len(move.path), len(other.path))
    return move.path[:common] != other.path[:common]


def _ties(value: Term, goal: Term) -> bool:
    """Whether a letter that both sides have is worth unfolding, since its value is in the terms of the goal."""
    return value.free <= goal.free or any(each.type.is_array for each in value.free & goal.free)
