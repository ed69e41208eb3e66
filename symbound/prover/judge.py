"""Runs the proof search in this process."""

from collections.abc import Callable

from symbound.prover.decision import Decision, Verdict
from symbound.prover.engine.outcome import Proved
from symbound.prover.engine.search import Search
from symbound.prover.request import Request


def judge(request: Request, report: Callable[[Decision], None]) -> Decision:
    search = Search(request.claim, hints=request.hints)
    for effort in range(request.effort + 1):
        outcome = search.attempt(effort)
        if isinstance(outcome, Proved):
            verdict = Verdict.VACUOUS if outcome.vacuous else Verdict.PROVED
            return Decision(
                verdict, f"By {outcome.method}.", request.claim, outcome.method, steps=outcome.steps
            )
    return Decision(Verdict.UNKNOWN, "No proof was found.", request.claim)
