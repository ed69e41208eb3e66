"""Which rule to try on a goal. Nothing here is trusted: a proof is made of `rules` alone."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from symbound.prover.engine import rules
from symbound.prover.engine.algebra.context import GT, Fact
from symbound.prover.engine.algebra.display import step
from symbound.prover.engine.algebra.terms import ONE, Stuck, powers_in
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.outcome import Lemma, Step
from symbound.prover.engine.polynomial.abstraction import Depth, refute
from symbound.prover.engine.polynomial.solver import Solver, reused_solver
from symbound.prover.engine.rules import FALSE, Goal, Inference

_BUDGETS = (100_000, 600_000, 2_500_000)
_GLANCE = Depth(rounds=3, stages=3, limits=(10_000,))
_THOROUGH = Depth(rounds=14, stages=11, limits=(60_000, 60_000, 60_000))


class Strategy:
    def __init__(self, lemmas: Sequence[Lemma]) -> None:
        self.candidates: list[dict[str, Fraction]] = []
        self._effort = 0
        self._budget = Budget(0)
        self._solver: Solver | None = None

    def begin(self, effort: int) -> None:
        self._effort, self._budget = effort, Budget(_BUDGETS[effort])

    def prove(self, goal: Goal) -> Step | None:
        if proof := rules.evident(goal):
            return proof
        if self._effort == 0:
            return self._by_abstraction(goal, _GLANCE)
        if self._effort == 2:
            return None
        with suppress(Stuck):
            return self._follow(rules.substitute(goal))
        for atom in powers_in([goal.claim.poly, *goal.context.polys()]):
            if atom.kind in ("power", "kl"):
                for edge in (atom.args[0], ONE - atom.args[0])[: 1 + (atom.kind == "kl")]:
                    if goal.context.sign(edge) & GT and goal.context.sign(edge) is not GT:
                        return self._follow(rules.cases(goal, Fact(edge, GT)))
        return self._by_abstraction(rules.restated(goal, {}), _THOROUGH)

    def _follow(self, inference: Inference) -> Step | None:
        proofs = []
        for premise in inference.premises:
            if (proof := self.prove(premise)) is None:
                return None
            proofs.append(proof)
        return inference.concluded(proofs)

    def _by_abstraction(self, goal: Goal, depth: Depth) -> Step | None:
        context = goal.context.given(goal.claim.negated())
        if context.empty:
            return step("signs", "{}, because the ranges exclude the opposite.", goal.claim)
        if self._effort and self._solver is None:
            self._solver = Solver()
        solver = self._solver if self._effort and self._solver else reused_solver()
        result = refute(context, goal.claim.poly, depth, solver, self._budget)
        if result.candidate:
            self.candidates.append(result.candidate)
        if result.proof is None or goal.claim == FALSE:
            return result.proof
        return step("polynomial", "{}: suppose not.", goal.claim, substeps=(result.proof,))
