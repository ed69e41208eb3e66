"""The status of one step: under each of its readings, and with the author's definitions unfolded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from symbound.errors import SymboundError
from symbound.formula.nodes import ONE, ZERO, Relation
from symbound.paper.argument import LIBERAL, Arguer
from symbound.paper.definitions import Definitions, Unfolder
from symbound.paper.equations import replacements
from symbound.paper.facts import Fact
from symbound.paper.report.step import Category, Origin, Premise, Status
from symbound.paper.report.summary import FLAGGED
from symbound.paper.verdicts import Finding, Judge, unchecked
from symbound.prover.decide import Verdict

BROKE_DOWN = "The reasoning broke down on this step"
_MOST_EQUATIONS = 3
_CONFIRMED = (Status.PROVED, Status.CONDITIONAL)


@dataclass
class Case:
    """One reading of a step, with all that it may use."""

    goal: Relation
    arguer: Arguer
    declared: Sequence[Fact]
    picked: Sequence[Fact]
    """The most recent first."""
    definitions: Definitions
    excuse: Finding | None
    """Why the step may not be flagged, if it may not."""

    def finding(self) -> Finding:
        goal = self.goal
        finding = self._judge(goal, self.picked, self.arguer, self.excuse).finding()
        if finding.status in _CONFIRMED:
            return finding
        if finding.status not in FLAGGED and (confirmed := self._with_equations(goal)):
            return confirmed
        confirmed, used = self._unfolded(goal, self.definitions)
        while confirmed is None and any(definition.restated for definition in used.values()):
            confirmed, used = self._unfolded(goal, {key: d.restated or d for key, d in used.items()})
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

    def _with_equations(self, goal: Relation) -> Finding | None:
        """The finding if it confirms the step once one equation, or several, is put into its terms."""
        found = list(islice(replacements(goal, [*self.declared, *self.picked]), _MOST_EQUATIONS))
        for chosen in [*([one] for one in found), *([found] if len(found) > 1 else [])]:
            changed, picked = goal, list(self.picked)
            for replacement in chosen:
                changed = changed.map(replacement)
                picked = [
                    fact if fact.is_membership else replace(fact, relation=fact.relation.map(replacement))
                    for fact in picked
                    if fact is not replacement.fact
                ]
            arguer = replace(self.arguer, arrays=self.arguer.arrays.seeing((changed.left, changed.right)))
            finding = self._judge(changed, picked, arguer, unchecked(Category.UNDECIDED, "")).finding()
            if finding.status in _CONFIRMED and self._agree([one.fact for one in chosen], finding):
                used = [one.fact.premise for one in chosen if one.fact.premise.origin is not Origin.DECLARED]
                premises = tuple(dict.fromkeys((*used, *finding.premises)))
                return replace(finding, status=Status.CONDITIONAL, premises=premises) if premises else finding
        return None

    def _agree(self, equations: Sequence[Fact], finding: Finding) -> bool:
        """Whether the equations can hold with the declarations, and with the other premises that were used."""
        used = [fact for fact in self.picked if fact.premise in finding.premises]
        protect = self.arguer.arrays.protect
        facts = [replace(f, relation=f.relation.map(protect)) for f in (*self.declared, *equations, *used)]
        return self.arguer.attempt(ONE <= ZERO, facts, LIBERAL).decision.verdict is Verdict.REFUTED

    def _unfolded(self, goal: Relation, definitions: Definitions) -> tuple[Finding | None, Definitions]:
        """The finding if it confirms the step, and the definitions that the step itself uses."""
        unfolder = Unfolder(definitions)
        goal = unfolder.relation(goal)
        if not unfolder.used:
            return None, {}
        picked, conditions = [], dict[Premise, list[Premise]]()
        for fact in self.picked:
            same = Unfolder(unfolder.used)
            picked.append(replace(fact, relation=same.relation(fact.relation)))
            conditions.setdefault(fact.premise, []).extend(same.conditions)
        picked = [fact for fact in picked if fact.is_whole or not fact.is_membership]
        arguer = replace(self.arguer, arrays=self.arguer.arrays.seeing((goal.left, goal.right)))
        finding = self._judge(goal, picked, arguer, unchecked(Category.UNDECIDED, "")).finding()
        if finding.status not in _CONFIRMED:
            return None, unfolder.used
        of_premises = (needed for premise in finding.premises for needed in conditions.get(premise, ()))
        premises = dict.fromkeys((*finding.premises, *unfolder.conditions, *of_premises))
        return replace(finding, premises=tuple(premises)), unfolder.used

    def _judge(self, goal: Relation, picked: Sequence[Fact], arguer: Arguer, excuse: Finding | None) -> Judge:
        protect = arguer.arrays.protect
        declared, picked = (
            [replace(fact, relation=fact.relation.map(protect)) for fact in facts]
            for facts in (self.declared, picked)
        )
        return Judge(arguer, goal.map(protect), declared, picked, excuse)


def under_every_reading(cases: Sequence[Case], doubts: Sequence[str]) -> Finding:
    findings: list[Finding] = []
    for case in cases:
        try:
            findings.append(case.finding())
        except SymboundError:
            raise
        except Exception as error:
            # One step that defeats the reasoning must not cost the author the rest of the paper.
            return unchecked(Category.UNDECIDED, f"{BROKE_DOWN} ({type(error).__name__}). Please report it.")
        statuses = {finding.status for finding in findings}
        if not (statuses <= {*_CONFIRMED} or statuses <= {*FLAGGED}):
            return findings[0] if len(findings) == 1 else unchecked(Category.AMBIGUOUS, " ".join(doubts))
    weakest = next((f for f in findings if f.status in (Status.CONDITIONAL, Status.SUSPECT)), findings[0])
    premises = dict.fromkeys(premise for finding in findings for premise in finding.premises)
    return replace(weakest, premises=tuple(premises))
