"""The order in which one comparison is tried: briefly for a proof, then for a slip, and last for a hard proof."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse

from symbound.elaborate.grammar.readings import Reading
from symbound.paper.context.premises import Known
from symbound.paper.judge.case import Case
from symbound.paper.judge.doubts import Doubter
from symbound.paper.judge.findings import (
    Finding,
    unchecked,
)
from symbound.paper.judge.guesses import guessed_ranges
from symbound.paper.judge.history import History
from symbound.paper.judge.permits import Permits
from symbound.paper.judge.proof_search import ProofSearch
from symbound.paper.judge.ranges import in_force
from symbound.paper.judge.slips import ENDED_SUPPOSITION, on_instances
from symbound.paper.report.step import Category
from symbound.paper.report.summary import FLAGGED
from symbound.prover.decide import Effort, Verdict
from symbound.reason.argument import Reasoner
from symbound.reason.conditions import Budget, Fact, OutOfTime
from symbound.reason.confirm import Confirmer
from symbound.typed.terms import ONE, ZERO, Term

OUT_OF_TIME = "The time limit was reached."


def _unless_misused(search: ProofSearch, finding: Finding) -> Finding:
    misuse = search.following.flag() if search.following and finding.status not in FLAGGED else None
    return misuse or finding


class Stages:
    def __init__(self, history: History, knowns: Sequence[Known], budget: Budget) -> None:
        self.history, self.site, self.knowns, self.budget = history, history.site, knowns, budget

    def one_way(
        self, reading: Reading, supposed: Sequence[Known], *, may_doubt: bool = True, follows: bool = False
    ) -> Finding:
        knowns = [*supposed, *filterfalse(self.history.only_leads_up, self.knowns)]
        case = Case(self.site, reading, knowns)
        if doubtful := case.possible_matrix:
            return unchecked(Category.UNDECIDED, f"${doubtful.key.latex}$ may be a number or a matrix.")
        permits = Permits(case.goal, case.typing)
        reasoner = Reasoner(self.budget, permits)
        declared, replaced = in_force(case, reasoner)
        case.declared = declared
        given = [ground.fact for ground in declared]
        if (
            len(given) > 1
            and reasoner.attempt(ONE <= ZERO, given, effort=Effort.QUICK).decision.verdict is Verdict.VACUOUS
        ):
            return unchecked(Category.UNDECIDED, "The declared assumptions contradict each other.")
        is_a_hypothesis = self.site.stance.is_hypothesis and self.site.link.is_alone
        is_followed = (may_doubt or follows) and not (replaced or is_a_hypothesis)
        search = ProofSearch(
            self.history, case, permits, replaced, knowns if is_followed else None, self.budget
        )
        if not may_doubt:
            return (search.briefly() if follows else search.thoroughly()) or unchecked(Category.UNDECIDED, "")

        def doubted() -> Finding:
            """What the prover's last failure shows."""
            found = Doubter(case, search.failure, search.used, reasoner, self.budget).finding()
            if found.status in FLAGGED and replaced:
                return unchecked(
                    Category.UNDECIDED, "The text claims it for a wider range than was declared."
                )
            is_supposed = found.status in FLAGGED and self._holds_if_lapsed(reading, supposed, given)
            return unchecked(Category.UNDECIDED, ENDED_SUPPOSITION) if is_supposed else found

        try:
            if confirmed := search.briefly():
                return confirmed
            finding = doubted()
        except OutOfTime:
            if not is_followed:
                raise
            self.budget.check()
            return self._on_instances(reading, supposed, unchecked(Category.UNDECIDED, OUT_OF_TIME))
        if not replaced and finding.reason != ENDED_SUPPOSITION:
            finding = _unless_misused(search, self._on_instances(reading, supposed, finding))
        # A long search is for a step that held on every instance, and to spare an author a false alarm.
        if search.was_cut and (finding.category is Category.TESTED or finding.status in FLAGGED):
            with suppress(OutOfTime):
                if confirmed := search.thoroughly():
                    return confirmed
                if finding.status not in FLAGGED and (flag := doubted()).status in FLAGGED:
                    return flag
                return _unless_misused(search, finding)
        return finding

    def _on_instances(self, reading: Reading, supposed: Sequence[Known], finding: Finding) -> Finding:
        def derived(edited: Term) -> Finding:
            return self.one_way(replace(reading, term=edited), supposed, may_doubt=False, follows=True)

        return on_instances(self.history, reading, [*supposed, *self.knowns], finding, derived, self.budget)

    def _holds_if_lapsed(self, reading: Reading, supposed: Sequence[Known], given: Sequence[Fact]) -> bool:
        lapsed = self.history.lapsed
        if not lapsed:
            return False
        case = Case(self.site, reading, [*supposed, *self.knowns, *lapsed])
        optional = [
            *(ground.fact for ground in case.picked),
            *map(Fact, guessed_ranges(case.goal, case.ranged, case.typing)),
        ]
        return (
            Confirmer(case.goal, self.budget, Permits(case.goal, case.typing)).confirm(given, optional)
            is not None
        )
