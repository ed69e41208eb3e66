"""The order in which one comparison is tried: from its premises, from facts, and then for a slip."""

from collections.abc import Sequence
from dataclasses import replace

from symbound.elaborate.grammar.readings import Reading
from symbound.paper.context.premises import Known
from symbound.paper.judge.case import Case
from symbound.paper.judge.confirmation import confirmation
from symbound.paper.judge.doubts import Doubter
from symbound.paper.judge.findings import (
    Finding,
    unchecked,
)
from symbound.paper.judge.following import Following
from symbound.paper.judge.guesses import guessed_ranges
from symbound.paper.judge.history import History
from symbound.paper.judge.optional import OptionalGrounds
from symbound.paper.judge.permits import Permits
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


class Stages:
    def __init__(self, history: History, knowns: Sequence[Known], budget: Budget) -> None:
        self.history, self.site, self.knowns, self.budget = history, history.site, knowns, budget

    def one_way(
        self, reading: Reading, supposed: Sequence[Known], *, may_doubt: bool = True, follows: bool = False
    ) -> Finding:
        case = Case(self.site, reading, [*supposed, *self.knowns])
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
        optional = OptionalGrounds(case, replaced, self.history)
        is_a_hypothesis = self.site.stance.is_hypothesis and self.site.link.is_alone
        is_followed = (may_doubt or follows) and not (replaced or is_a_hypothesis)
        confirmer = Confirmer(case.goal, self.budget, permits, rewrites=not is_followed)
        try:
            support = confirmer.confirm(given, optional.facts, optional.cost)
        except OutOfTime:
            if not (is_followed and may_doubt):
                raise
            self.budget.check()
            return self._on_instances(reading, supposed, unchecked(Category.UNDECIDED, OUT_OF_TIME))
        if support:
            return confirmation(self.history, case, permits, support, optional.grounds(support.facts))
        following = None
        if is_followed:
            knowns = [*supposed, *self.knowns]
            following = Following(
                self.site, reading, knowns, declared, self.history.may_be_cited, self.budget
            )
            if followed := following.confirmed():
                finding = confirmation(
                    self.history, followed.case, followed.permits, followed.support, followed.used
                )
                return replace(finding, reason=f"{followed.reason} {finding.reason}".strip())
        if not may_doubt:
            return unchecked(Category.UNDECIDED, "")
        assert confirmer.failure
        used = [*declared, *optional.grounds(confirmer.consistent)]
        finding = Doubter(case, confirmer.failure, used, reasoner, self.budget).finding()
        if finding.status in FLAGGED and (replaced or self._holds_if_lapsed(reading, supposed, given)):
            cause = (
                "The text claims it for a wider range than was declared." if replaced else ENDED_SUPPOSITION
            )
            return unchecked(Category.UNDECIDED, cause)
        finding = finding if replaced else self._on_instances(reading, supposed, finding)
        misuse = following.flag() if following and finding.status not in FLAGGED else None
        return misuse or finding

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
