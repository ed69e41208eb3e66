"""The work that one step may take. It is counted, so that a verdict does not depend on the machine or its load."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from threading import Event
from time import thread_time

from symbound.paper.judge.prospects import is_unpromising, size_of
from symbound.prover.decide import Cancelled, Claim, Decision, Effort, Verdict, decide
from symbound.prover.refuter.rationals import refuted_at_rationals
from symbound.reason.conditions import Budget, OutOfTime, Share

# Work is counted in the seconds that it takes on an ordinary machine.
_PER_CHECK, _PER_CLAIM = 1e-4, 2e-3
_PER_PROOF, _PER_FAILED_SEARCH = (0.015, 0.25, 0.8), (0.045, 0.35, 1.5)
"""For each level of effort that the prover came to, on a claim of the usual size."""
_USUAL_SIZE, _USUAL_SECONDS = 40, 10
_SHARE_FOR_REASONING, _SHARE_IN_RESERVE = 0.2, 0.1
_SHARE_FOR_LONG_SHOTS, _SHARE_FOR_LONG_SEARCHES, _SHARE_FOR_THE_PROVER, _SHARE_FOR_TRIMMING = (
    0.01,
    0.1,
    0.2,
    0.3,
)
"""Each kind of search is made only while the prover has had less than this share in all."""
_CHECKS_BETWEEN_CLOCKS = 1024
_MOST_REMEMBERED = 200
_GLANCE = Share(reasoning=0.02, proving=0.04)
_USED_UP = "The work for this step is used up."

_decisions: dict[tuple[Claim, Effort], Decision] = {}
_refutation = lru_cache(_MOST_REMEMBERED)(refuted_at_rationals)


class Allowance(Budget):
    """Shares of `seconds` are counted out. The clock is a last resort, far beyond them."""

    def __init__(self, seconds: float, cancel: Event) -> None:
        super().__init__(math.inf, cancel)
        self.is_cut_short = False
        """The clock or a failure of the prover ended some work, so another run may find more."""
        self._seconds, self._end = seconds, thread_time() + seconds
        self._reasoning = seconds * _SHARE_FOR_REASONING
        self._reserve = seconds * _SHARE_IN_RESERVE
        """What is granted once the work has run out, so that a long search for a proof hides no slip."""
        self._checks, self._proving = 0, 0.0
        self._share, self._scale = Share(), min(_USUAL_SECONDS / seconds, 1)
        """A longer time limit makes each share go further."""
        self._proved: dict[object, int] = {}
        """The effort that each relation took. With other assumptions, a large one gets no more."""
        self._asked: dict[tuple[Claim, Effort], Decision] = {}

    def limited(self, share: Share) -> AbstractContextManager[None]:
        return self._charging(share)

    @contextmanager
    def _charging(self, share: Share) -> Iterator[None]:
        outer, self._share = self._share, share
        try:
            yield
        finally:
            self._share = outer

    def encourage(self) -> None:
        self._share.reasoning += self._share.reserve
        self._share.reserve = 0

    def check(self) -> None:
        self._reasoning -= _PER_CHECK
        self._share.reasoning -= _PER_CHECK * self._scale
        self._checks += 1
        if self.cancel.is_set():
            raise Cancelled
        if not self._checks % _CHECKS_BETWEEN_CLOCKS and thread_time() > self._end:
            self.is_cut_short, self._reasoning, self._reserve = True, 0, 0
        if self._reasoning <= 0:
            self._reasoning, self._reserve = self._reserve, 0
            raise OutOfTime
        if self._share.reasoning <= 0:
            self._share.has_run_out = True
            raise OutOfTime

    def ask(self, claim: Claim, effort: Effort, *, mend: bool = False) -> Decision:
        if mend:
            return self._decided_by_prover(claim, effort, mend=True)
        if (decision := self._asked.get((claim, effort))) is None:
            self._reasoning -= _PER_CLAIM
            self._share.reasoning -= _PER_CLAIM * self._scale
            self.check()
            if (decision := _refutation(claim)) is None:
                if self._cost(claim, _PER_FAILED_SEARCH[effort]) * self._scale > self._share.proving:
                    self._share.has_run_out = True
                    if effort is Effort.QUICK:
                        # Quick questions also look for a contradiction, and no answer would pass for none.
                        raise OutOfTime
                    return Decision(Verdict.UNKNOWN, _USED_UP, claim)
                decision = self._decided_anew(claim, effort)
            self._asked[claim, effort] = decision
        return decision

    @staticmethod
    def _cost(claim: Claim, usual: float) -> float:
        return usual * max(size_of(claim) / _USUAL_SIZE, 0.5)

    def _decided_anew(self, claim: Claim, effort: Effort) -> Decision:
        is_a_long_shot = is_unpromising(claim)
        share = _SHARE_FOR_LONG_SHOTS if is_a_long_shot else _SHARE_FOR_THE_PROVER
        share = _SHARE_FOR_TRIMMING if claim.relations in self._proved else share
        if self._proving >= self._seconds * share:
            return Decision(Verdict.UNKNOWN, _USED_UP, claim)
        is_costly = is_a_long_shot or self._proving >= self._seconds * _SHARE_FOR_LONG_SEARCHES
        if is_costly or (
            self._proved.get(claim.relations) == Effort.QUICK and size_of(claim) > _USUAL_SIZE / 2
        ):
            effort = Effort.QUICK
            if (claim, effort) in self._asked:
                return self._asked[claim, effort]
        if (decision := _decisions.get((claim, effort))) is None:
            decision = self._decided_by_prover(claim, effort, mend=False)
            if len(_decisions) >= _MOST_REMEMBERED:
                _decisions.clear()
            if not decision.is_cut_short:
                _decisions[claim, effort] = decision
        # A decision counts for the same work whether it was remembered or not.
        costs = _PER_PROOF if decision.proved else _PER_FAILED_SEARCH
        cost = self._cost(claim, costs[decision.effort_used])
        self._proving += cost
        self._share.proving -= cost * self._scale
        if decision.proved:
            self._proved.setdefault(claim.relations, decision.effort_used)
        return decision

    def _decided_by_prover(self, claim: Claim, effort: Effort, *, mend: bool) -> Decision:
        decision = decide(
            claim, timeout=self._seconds, effort=effort, mend=mend, wants_witness=mend, cancel=self.cancel
        )
        if decision.is_cut_short:
            self.is_cut_short, self._proving = True, math.inf
        return decision


class Glance(Allowance):
    """Next to nothing for a proof, so that a slip is found at once. What it finds is only a first guess."""

    def limited(self, share: Share) -> AbstractContextManager[None]:
        share.reasoning, share.proving, share.reserve = _GLANCE.reasoning, _GLANCE.proving, 0
        return super().limited(share)
