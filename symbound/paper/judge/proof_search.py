"""The search for a proof of one comparison, from its premises and then from facts."""

from collections.abc import Sequence
from dataclasses import replace

from symbound.paper.context.premises import Known
from symbound.paper.judge.case import Case, Ground
from symbound.paper.judge.confirmation import confirmation
from symbound.paper.judge.findings import Finding
from symbound.paper.judge.following import Following
from symbound.paper.judge.history import History
from symbound.paper.judge.idle_means import voids_a_mean
from symbound.paper.judge.optional import OptionalGrounds
from symbound.paper.judge.permits import Permits
from symbound.paper.report.step import Origin
from symbound.prover.decide import Decision, Verdict
from symbound.reason.argument import Attempt
from symbound.reason.conditions import Budget, OutOfTime, Share
from symbound.reason.confirm import Confirmer, Support
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol

# On real papers, some 95% of the searches that succeed fit in these shares. Those that fail take far more.
_FOR_PREMISES = Share(reasoning=0.15, proving=0.5)
_FOR_FACTS = Share(reasoning=0.2, proving=0.35, reserve=0.3)
_UNFINISHED = Attempt(Decision(Verdict.UNKNOWN, "The work for this stage is used up."))


def _is_void(case: Case, support: Support, used: Sequence[Ground]) -> bool:
    stated = [each.statement for each in used if each.premise.origin is not Origin.FACT]
    return voids_a_mean(case.goal, stated, support.conditions)


class ProofSearch:
    def __init__(
        self,
        history: History,
        case: Case,
        permits: Permits,
        replaced: Sequence[Ground],
        knowns: Sequence[Known] | None,
        budget: Budget,
    ) -> None:
        """Without `knowns`, no fact and no result of the paper is tried."""
        self._history, self._case, self._knowns, self._budget = history, case, knowns, budget
        self._permits, self._optional = permits, OptionalGrounds(case, replaced, history)
        self._confirmer = Confirmer(case.goal, budget, permits, rewrites=knowns is None)
        self._for_premises, self._for_facts = Share(has_run_out=True), Share(has_run_out=knowns is not None)
        self.following: Following | None = None

    @property
    def failure(self) -> Attempt:
        return self._confirmer.failure or _UNFINISHED

    @property
    def used(self) -> list[Ground]:
        """The grounds of that failure."""
        return [*self._case.declared, *self._optional.grounds(self._confirmer.consistent)]

    @property
    def was_cut(self) -> bool:
        return self._for_premises.has_run_out or self._for_facts.has_run_out

    def briefly(self) -> Finding | None:
        # A step about numbers alone may need calculus, and only the prover can flag it with a proved mend.
        is_scalar = all(map(is_symbol, atoms(self._case.goal)))
        return self._within(Share() if is_scalar else replace(_FOR_PREMISES), replace(_FOR_FACTS))

    def thoroughly(self) -> Finding | None:
        """A stage that has come to its end is not tried again."""
        return self._within(Share(), Share())

    def _within(self, for_premises: Share, for_facts: Share) -> Finding | None:
        found = None
        if self._for_premises.has_run_out:
            self._for_premises = for_premises
            try:
                with self._budget.limited(for_premises):
                    found = self._from_premises()
            except OutOfTime:
                if not for_premises.has_run_out:
                    raise
        return found or self._from_facts(for_facts)

    def _from_premises(self) -> Finding | None:
        case, optional = self._case, self._optional
        support = self._confirmer.confirm(
            [ground.fact for ground in case.declared], optional.facts, optional.cost
        )
        if support is None or _is_void(case, support, used := optional.grounds(support.facts)):
            return None
        return confirmation(self._history, case, self._permits, support, used)

    def _from_facts(self, share: Share) -> Finding | None:
        if self._knowns is None or not self._for_facts.has_run_out:
            return None
        case, history, self._for_facts = self._case, self._history, share
        self.following = self.following or Following(
            case.site,
            case.reading,
            self._knowns,
            case.declared,
            lambda known: not history.only_leads_up(known) and history.may_be_cited(known),
            self._budget,
        )
        with self._budget.limited(share):
            followed = self.following.confirmed()
        if followed is None or _is_void(followed.case, followed.support, followed.used):
            return None
        finding = confirmation(history, followed.case, followed.permits, followed.support, followed.used)
        return replace(finding, reason=f"{followed.reason} {finding.reason}".strip())
