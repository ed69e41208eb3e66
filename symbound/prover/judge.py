"""Decides one claim in this process: proof search and the hunt for a failure take turns, cheap ones first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from symbound.errors import SymboundError
from symbound.formula.nodes import variables
from symbound.numeric.point import holds
from symbound.numeric.program import NoValue
from symbound.prover.claim import Claim
from symbound.prover.decision import Decision, Verdict
from symbound.prover.engine.outcome import Lemma, Open, Outcome, Proved, Step
from symbound.prover.engine.search import Search
from symbound.prover.failures import Failures
from symbound.prover.mends import mends
from symbound.prover.refuter.hunt import BUDGETS, GLANCE
from symbound.prover.refuter.structure import all_conditions
from symbound.prover.request import Effort, Request

Report = Callable[[Decision], None]

_proved_lemmas: set[Claim] = set()


def judge(request: Request, report: Report = lambda so_far: None) -> Decision:
    """`report` is told the answer so far, in case the process is ended before there is a better one."""
    for count, lemma in enumerate(request.lemmas):
        if objection := _objection(lemma, request.lemmas[:count], request):
            return Decision(Verdict.ERROR, objection, request.claim)
    trial = _Trial(request, report)
    decision = replace(trial.decide(), effort_used=trial.effort_used)
    if not request.wants_witness:
        decision = replace(decision, steps=())
    if decision.proved and request.cross_check:
        from symbound.prover.second_opinion import cross_check

        return replace(decision, cross_check=cross_check(request.claim))
    if request.mend and decision.witness is not None:

        def proves(claim: Claim, effort: Effort) -> bool:
            return _Trial(replace(request, claim=claim, effort=effort)).is_proved()

        report(decision)
        for mend in mends(decision, proves, request.effort):
            decision = replace(decision, mends=(*decision.mends, mend))
            report(decision)
    return decision


def _objection(lemma: Lemma, earlier: Sequence[Lemma], request: Request) -> str | None:
    if lemma.claim not in _proved_lemmas:
        decision = _Trial(Request(lemma.claim, request.timeout, lemmas=tuple(earlier))).decide()
        if not decision.proved:
            return f"The lemma {lemma.name} cannot be used: it is {decision.verdict}. {decision.message}"
        _proved_lemmas.add(lemma.claim)
    return None


class _Trial:
    def __init__(self, request: Request, report: Report = lambda so_far: None) -> None:
        self._request, self._claim, self._report = request, request.claim, report
        self._failures = Failures(self._claim, wants_witness=request.wants_witness)
        self._search: Search | None = None
        self._tried: dict[str, None] = {}
        self.effort_used = 0

    def decide(self) -> Decision:
        failures = self._failures
        if failures.false_point(GLANCE) is not None:
            return failures.refutation()
        if (decision := self._evaluated()) is not None:
            return decision
        for effort in range(self._request.effort + 1):
            self.effort_used, outcome = effort, self._attempt(effort)
            if isinstance(outcome, Proved):
                return self._decision(outcome if outcome.vacuous else self._contradiction() or outcome)
            if failures.false_point(BUDGETS[effort], outcome.candidates) is not None:
                return failures.refutation()
            in_doubt = outcome.undefined is not None or failures.met_undefined
            if in_doubt and failures.undefined_point(BUDGETS[effort], outcome.candidates) is not None:
                return self._false_or_undefined()
            self._report(self._unknown())
        contradiction = self._contradiction()
        return self._unknown() if contradiction is None else self._decision(contradiction)

    def is_proved(self) -> bool:
        """For a claim that has been hunted already."""
        if (decision := self._evaluated()) is not None:
            return decision.proved
        for effort in range(self._request.effort + 1):
            if isinstance(outcome := self._attempt(effort), Proved):
                return not outcome.vacuous and self._failures.allowed_point(BUDGETS[effort]) is not None
        return False

    def _evaluated(self) -> Decision | None:
        """The decision on a claim about constants, if it is not false."""
        if variables(*self._claim.relations, *self._claim.assumptions):
            return None
        try:
            if all(map(holds, (*self._claim.assumptions, *self._claim.relations))):
                sentence = "{} holds, by exact and interval arithmetic."
                steps = tuple(Step("interval", sentence, (relation,)) for relation in self._claim.relations)
                return self._decision(Proved("evaluation", steps))
        except NoValue:
            pass
        return None

    def _attempt(self, effort: int) -> Outcome:
        outcome = self._guarded(lambda search: search.attempt(effort)) or Open(())
        if isinstance(outcome, Open):
            self._tried.update(dict.fromkeys(outcome.tried))
        return outcome

    def _guarded(self, call: Callable[[Search], Outcome | None]) -> Outcome | None:
        """A search that breaks down has proved nothing, and the hunt can still go on."""
        try:
            if self._search is None:
                self._search = Search(self._claim, lemmas=self._request.lemmas, hints=self._request.hints)
            return call(self._search)
        except (MemoryError, SymboundError):
            raise
        except Exception as error:
            self._tried[f"a search that broke down ({type(error).__name__}: {error})"] = None
            return None

    def _contradiction(self) -> Proved | None:
        """Everything follows from assumptions that contradict each other, so a proof may say nothing."""
        if not self._claim.assumptions or self._failures.met_allowed:
            return None
        for effort in range(self._request.effort + 1):
            if self._failures.allowed_point(BUDGETS[min(effort, Effort.ROUTINE)]) is not None:
                return None
            if isinstance(found := self._guarded(partial(Search.contradiction, effort=effort)), Proved):
                return found
        return None

    def _false_or_undefined(self) -> Decision:
        """A claim that is false somewhere is refuted, even if it is undefined elsewhere."""
        gap = self._failures.gap()
        self._report(gap)
        needed = all_conditions(self._claim.relations)
        where_defined = replace(self._claim, assumptions=(*self._claim.assumptions, *needed))
        narrowed = _Trial(replace(self._request, claim=where_defined))
        for effort in range(self._request.effort + 1):
            outcome = narrowed._attempt(effort) if effort < Effort.FULL else Open(())
            candidates = outcome.candidates if isinstance(outcome, Open) else ()
            if self._failures.false_point(BUDGETS[effort], candidates) is not None:
                return self._failures.refutation()
            if isinstance(outcome, Proved):
                break
        return gap

    def _decision(self, proof: Proved) -> Decision:
        if proof.vacuous:
            verdict, message = (
                Verdict.VACUOUS,
                "The assumptions contradict each other, so the claim says nothing.",
            )
        else:
            verdict, message = Verdict.PROVED, f"By {proof.method}."
        return Decision(verdict, message, self._claim, proof.method, steps=proof.steps)

    def _unknown(self) -> Decision:
        tried = f"Tried {', '.join(self._tried)}. " if self._tried else ""
        points = self._failures.points_tried
        hunt = f"No counterexample at {points:,} point{'s' * (points > 1)}."
        if not points:
            hunt = "No point that satisfies the assumptions was found."
        return Decision(Verdict.UNKNOWN, tried + hunt, self._claim)
