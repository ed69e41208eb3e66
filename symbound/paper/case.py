"""The status of one step: under each of its readings, and with the author's definitions unfolded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbound.errors import SymboundError
from symbound.formula.nodes import Relation
from symbound.paper.argument import Arguer
from symbound.paper.definitions import Definitions, Unfolder
from symbound.paper.facts import Fact
from symbound.paper.report import FLAGGED
from symbound.paper.step import Category, Status
from symbound.paper.verdicts import Finding, Judge, unchecked

BROKE_DOWN = "The reasoning broke down on this step"
_CONFIRMED = (Status.PROVED, Status.CONDITIONAL)


@dataclass
class Case:
    arguer: Arguer
    declared: Sequence[Fact]
    picked: Sequence[Fact]
    """The most recent first."""
    definitions: Definitions
    excuse: Finding | None
    """Why the step may not be flagged, if it may not."""

    def under_every_reading(self, goals: Sequence[Relation], doubts: Sequence[str]) -> Finding:
        findings: list[Finding] = []
        for goal in goals:
            try:
                findings.append(self._finding(goal))
            except SymboundError:
                raise
            except Exception as error:
                # One step that defeats the reasoning must not cost the author the rest of the paper.
                return unchecked(
                    Category.UNDECIDED, f"{BROKE_DOWN} ({type(error).__name__}). Please report it."
                )
            statuses = {finding.status for finding in findings}
            if not (statuses <= {*_CONFIRMED} or statuses <= {*FLAGGED}):
                return findings[0] if len(findings) == 1 else unchecked(Category.AMBIGUOUS, " ".join(doubts))
        weakest = next((f for f in findings if f.status in (Status.CONDITIONAL, Status.SUSPECT)), findings[0])
        premises = dict.fromkeys(premise for finding in findings for premise in finding.premises)
        return replace(weakest, premises=tuple(premises))

    def _finding(self, goal: Relation) -> Finding:
        finding = self._judge(goal, self.picked, self.arguer, self.excuse).finding()
        if finding.status in _CONFIRMED:
            return finding
        confirmed, used = self._unfolded(goal, self.definitions)
        if confirmed is None:
            # A counterexample takes no account of a definition that is not among the premises.
            places = {fact.premise.position for fact in self.picked}
            is_defined = finding.status in FLAGGED and any(
                d.premise.position not in places for d in used.values()
            )
            return (
                unchecked(Category.UNDECIDED, "It does not follow from the definitions.")
                if is_defined
                else finding
            )
        for head in list(used):
            shorter, fewer = self._unfolded(goal, {other: used[other] for other in used if other != head})
            if shorter:
                confirmed, used = shorter, fewer
        premises = (*(definition.premise for definition in used.values()), *confirmed.premises)
        return replace(confirmed, status=Status.CONDITIONAL, premises=premises)

    def _unfolded(self, goal: Relation, definitions: Definitions) -> tuple[Finding | None, Definitions]:
        """The finding if it confirms the step, and the definitions that the step itself uses."""
        unfolder = Unfolder(definitions)
        goal = unfolder.relation(goal)
        if not unfolder.used:
            return None, {}
        same = Unfolder(unfolder.used)
        picked = [replace(fact, relation=same.relation(fact.relation)) for fact in self.picked]
        picked = [fact for fact in picked if fact.is_whole or not fact.is_membership]
        arguer = replace(self.arguer, arrays=self.arguer.arrays.seeing((goal.left, goal.right)))
        finding = self._judge(goal, picked, arguer, unchecked(Category.UNDECIDED, "")).finding()
        return finding if finding.status in _CONFIRMED else None, unfolder.used

    def _judge(self, goal: Relation, picked: Sequence[Fact], arguer: Arguer, excuse: Finding | None) -> Judge:
        protect = arguer.arrays.protect
        declared, picked = (
            [replace(fact, relation=fact.relation.map(protect)) for fact in facts]
            for facts in (self.declared, picked)
        )
        return Judge(arguer, goal.map(protect), declared, picked, excuse)
