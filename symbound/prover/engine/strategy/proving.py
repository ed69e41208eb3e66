"""The search over rules: depth first along the likeliest moves, then with more and more second choices."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from symbound.prover.engine import rules
from symbound.prover.engine.algebra import ranges
from symbound.prover.engine.algebra.facts import GE, GT, Clause, Fact
from symbound.prover.engine.algebra.terms import Poly, Stuck
from symbound.prover.engine.budget import Budget, Exhausted
from symbound.prover.engine.calculus.intervals import cover
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.lemmas.bundled import bundled, telling
from symbound.prover.engine.lemmas.matching import instances
from symbound.prover.engine.outcome import Lemma, Step
from symbound.prover.engine.polynomial.abstraction import Depth, by_abstraction
from symbound.prover.engine.polynomial.solver import Solver, restarted_solver, reused_solver
from symbound.prover.engine.rules import Inference
from symbound.prover.engine.strategy import structure
from symbound.prover.engine.strategy.forms import simplifications
from symbound.prover.engine.strategy.structure import Move

if TYPE_CHECKING:
    from symbound.prover.engine.strategy.samples import Samples

_BUDGETS = (200_000, 600_000, 2_600_000)
_GLANCE = Depth(rounds=3, stages=6, first_limits=(10_000,), limits=(10_000,))
_BRIEF = Depth(rounds=4, stages=7, first_limits=(40_000, 40_000), limits=(30_000,))
_BRIEF_WITH_LEMMAS = Depth(rounds=5, stages=3, first_limits=(40_000,), limits=(100_000, 100_000))
_THOROUGH = Depth(rounds=12, stages=12, first_limits=(60_000, 100_000, 100_000), limits=(60_000, 60_000))
_STUBBORN = Depth(rounds=30, stages=12, first_limits=(600_000, 600_000, 600_000), limits=(100_000, 100_000))
_MOST_DEPTH = 9
_MOST_DETOURS = 6
_MOST_FORGOTTEN = 5
_MOST_BOXES = 300
_LARGEST_CLAIM = 1500
_COST_PER_MOVE = 2000
_COST_PER_SIZE = 25
_COST_PER_SAMPLING = 1500


@dataclass(slots=True)
class _Node:
    """A goal, with what has been tried on it. `depth` counts the steps of calculus that led to it."""

    goal: Goal
    samples: Samples | None = None
    proof: Step | None = None
    visited: bool = False
    busy: bool = False
    unseen: Iterator[Inference] = field(default_factory=lambda: iter(()))
    seen: list[Inference] = field(default_factory=list)

    def inferences(self) -> Iterator[Inference]:
        yield from list(self.seen)
        for inference in self.unseen:
            self.seen.append(inference)
            yield inference


def _conclude(inference: Inference, prove: Callable[[Goal], Step | None]) -> Step | None:
    proofs = list(takewhile(bool, map(prove, inference.premises)))
    return inference.concluded(list(filter(None, proofs))) if len(proofs) == len(inference.premises) else None


class Strategy:
    def __init__(self, lemmas: Sequence[Lemma], *, use_bundled: bool = True) -> None:
        self.candidates: list[dict[str, Fraction]] = []
        self._lemmas, self._use_bundled = lemmas, use_bundled
        self._effort = 0
        self._budget = Budget(0)
        # What one pass of the search leaves of the budget, so that one wrong turn does not spend it all.
        self._reserve = 0.0
        self._own_solver: Solver | None = None
        self._nodes: dict[Hashable, _Node] = {}

    def begin(self, effort: int) -> None:
        self._effort, self._budget = effort, Budget(_BUDGETS[effort])

    def prove(self, goal: Goal, hints: Sequence[Fact | tuple[str, Poly]] = ()) -> Step | None:
        """A hint is a fact to split on, or a name and the value that it is to stand for."""
        if proof := rules.evident(goal):
            return proof
        if self._effort == 0:
            return self._by_abstraction(goal, _GLANCE, {})
        if hints:
            for inference in self._applied(structure.hinted(goal, hints[0])):
                if proof := _conclude(inference, lambda premise: self.prove(premise, hints[1:])):
                    return proof
            return self.prove(goal, hints[1:])
        goal = rules.restated(goal, {})
        if proof := rules.evident(goal):
            return proof
        if self._effort == 1:
            written = {function for function, _ in goal.context.space.written}
            found = self._instances(goal, [*self._lemmas, *telling(written if self._use_bundled else ())])
            if found and (proof := self._by_abstraction(goal, _BRIEF_WITH_LEMMAS, found)):
                return proof
            return self._take_apart(goal)
        try:
            return self._deepen(goal)
        finally:
            # The nodes refer back to this, and would stay in memory until the next collection.
            self._nodes.clear()

    def _deepen(self, goal: Goal) -> Step | None:
        for detours in range(_MOST_DETOURS):
            self._reserve = self._budget.left / 3 if detours < 2 else 0
            if proof := self._search(goal, detours, 0):
                return proof
            if detours == 1 and (proof := self._stubbornly(goal)):
                return proof
        return None

    def _stubbornly(self, goal: Goal) -> Step | None:
        """Z3 with high limits, on a share of the budget."""
        whole, self._budget.left = self._budget.left, self._budget.left / 2
        try:
            return self._by_abstraction(goal, _STUBBORN, {}) if self._plausible(goal) else None
        except Exhausted:
            return None
        finally:
            self._budget.left += whole / 2

    def _take_apart(self, goal: Goal) -> Step | None:
        if proof := rules.evident(goal):
            return proof
        for inference in islice(self._applied(self._necessary(goal)), 1):
            if proof := _conclude(inference, self._take_apart):
                return proof
        return self._by_abstraction(goal, _THOROUGH, self._instances(goal, self._lemmas))

    def _necessary(self, goal: Goal) -> Iterator[Move]:
        yield partial(rules.substitute, goal)
        yield from structure.edges(goal)
        yield from structure.names(goal, "LambertW", "LambertWm1")

    def _applied(self, moves: Iterator[Move]) -> Iterator[Inference]:
        for move in moves:
            try:
                inference = move()
            except Stuck:
                continue
            sizes = [premise.claim.poly.size() for premise in inference.premises]
            self._budget.spend(_COST_PER_MOVE + _COST_PER_SIZE * sum(sizes))
            if max(sizes, default=0) <= _LARGEST_CLAIM:
                yield inference

    def _by_abstraction(self, goal: Goal, depth: Depth, lemmas: Mapping[Clause, str]) -> Step | None:
        if self._effort and self._own_solver is None:
            self._own_solver = restarted_solver()
        solver = self._own_solver if self._effort and self._own_solver else reused_solver()
        try:
            proof, candidate = by_abstraction(goal, depth, solver, self._budget, lemmas)
        except Stuck:
            return None
        if candidate and self._effort < 2:
            self.candidates.append(candidate)
        return proof

    def _instances(self, goal: Goal, lemmas: Sequence[Lemma]) -> Mapping[Clause, str]:
        return instances(goal.context, goal.claim.poly, lemmas, self._budget) if lemmas else {}

    def _node(self, goal: Goal) -> _Node:
        key = goal.claim, tuple(goal.context.all_clauses()), goal.context.integers, goal.context.empty
        return self._nodes.setdefault(key, _Node(goal))

    def _samples(self, node: _Node) -> Samples:
        from symbound.prover.engine.strategy.samples import sampled

        if node.samples is None:
            self._budget.spend(_COST_PER_SAMPLING)
            node.samples = sampled(node.goal.context, node.goal.claim.poly.variables)
        return node.samples

    def _plausible(self, goal: Goal) -> bool:
        node = self._node(goal)
        node.proof = node.proof or rules.evident(goal)
        if node.proof:
            return True
        if not goal.claim.poly.variables and not goal.context.all_clauses():
            return False
        samples = self._samples(node)
        if goal.claim.poly.value is not None:
            return not samples.count
        return samples.allow(goal.claim) and not structure.ties_at_an_end(goal)

    def _search(self, goal: Goal, detours: int, depth: float) -> Step | None:
        node = self._node(goal)
        if node.proof or node.busy or depth > _MOST_DEPTH or self._budget.left < self._reserve:
            return node.proof
        if not node.visited:
            node.visited = True
            node.proof = self._directly(node, depth)
            plausible = (i for i in self._applied(self._moves(node)) if all(map(self._plausible, i.premises)))
            node.unseen = plausible
        node.busy = True
        try:
            choices = list(islice(node.inferences(), 0 if node.proof else detours + 1))
            # A wrong turn is likelier near the root, so the newest choice there goes first.
            for rank, inference in reversed(list(enumerate(choices))):
                deeper = depth + (inference.kind == "calculus") + (inference.kind == "cases") / 2
                node.proof = _conclude(inference, partial(self._search, detours=detours - rank, depth=deeper))
                if node.proof:
                    # A pass that gets somewhere has earned more of the budget.
                    self._reserve *= 0.8
                    break
        finally:
            node.busy = False
        return node.proof

    def _directly(self, node: _Node, depth: float) -> Step | None:
        from symbound.prover.engine.strategy.changes import touching

        goal = node.goal
        if rules.definition(goal.context):
            return None
        variables = sorted(goal.claim.poly.variables)
        # With no point in sight there is nothing to steer calculus, and the facts likely clash.
        if proof := self._by_abstraction(goal, _BRIEF if self._samples(node).count else _THOROUGH, {}):
            return proof
        # The rest costs more, and is better spent on a plainer goal.
        if any(self._preparations(goal)):
            return None
        lemmas = [*self._lemmas, *(bundled() if self._use_bundled else ())]
        found = self._instances(goal, lemmas) if depth <= 2 and len(variables) > 1 else {}
        if found and (proof := self._by_abstraction(goal, _BRIEF_WITH_LEMMAS, found)):
            return proof
        bounded = all(ranges.finite(end) for x in variables for end in goal.context.atom_range(x)[:2])
        if len(variables) == 1 or (bounded and len(variables) == 2):
            most = _MOST_BOXES if bounded else 40
            # A pole at an end may be only a factor, without which Taylor's theorem applies there.
            shorter = rules.without_signed_factors(goal)
            return _conclude(shorter, lambda premise: cover(premise, touching(premise), most, self._budget))
        return None

    def _preparations(self, goal: Goal) -> Iterator[Move]:
        """The moves that only make the goal plainer."""
        if idle := self._idle(goal):
            yield partial(rules.forgetting, goal, idle)
        yield from islice(structure.outer_corners(goal), 1)
        yield from islice(structure.corners(goal), 1)

    def _idle(self, goal: Goal) -> list[Clause]:
        """Hard clauses without which the claim still seems true. They would only lead the search astray."""
        idle: list[Clause] = []
        for clause in reversed(structure.hard_clauses(goal)[-_MOST_FORGOTTEN:]):
            [wider] = rules.forgetting(goal, [*idle, clause]).premises
            if self._plausible(wider) and self._samples(self._node(wider)).count:
                idle.append(clause)
        return idle

    def _moves(self, node: _Node) -> Iterator[Move]:
        from symbound.prover.engine.strategy.analysis import Analysis
        from symbound.prover.engine.strategy.changes import contrapositions

        goal, samples = node.goal, self._samples(node)
        above = [other.goal.claim for other in self._nodes.values() if other.busy]
        yield from islice(self._necessary(goal), 2)
        yield from self._preparations(goal)
        yield from structure.directions(goal)
        yield from islice(structure.names(goal, "floor", "Gamma"), 1)
        if goal.claim.signs in (GE, GT) and samples.count:
            yield from islice(simplifications(goal), 1)
            yield from Analysis(goal, samples, self._budget, above).moves()
        elif len(above) <= 3:
            yield from (move for _, move in contrapositions(goal, above))
