"""Decides claims in worker processes, so that a time limit really ends the work."""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from numbers import Real

from symbound.errors import InputError
from symbound.formula.nodes import Apply, Number, Variable, walk
from symbound.prover import pool
from symbound.prover.claim import Claim
from symbound.prover.decision import Decision, Verdict
from symbound.prover.engine.outcome import Hint, Lemma
from symbound.prover.pool import Cancelled, start_workers
from symbound.prover.request import Effort, Request

__all__ = [
    "MAX_JOBS",
    "Cancelled",
    "Claim",
    "Decision",
    "Effort",
    "Verdict",
    "checked_timeout",
    "cores",
    "decide",
    "decide_all",
    "start_workers",
]

MAX_TIMEOUT = 1_000_000
MAX_JOBS = 256
# Claims in hand for each worker: enough that one slow claim leaves no core idle.
_READ_AHEAD = 128


def decide(
    claim: Claim,
    *,
    timeout: float = 10.0,
    effort: int = Effort.FULL,
    lemmas: Sequence[Lemma] = (),
    hints: Sequence[Hint] = (),
    mend: bool = False,
    cross_check: bool = False,
    wants_witness: bool = True,
    cancel: threading.Event | None = None,
) -> Decision:
    """Decide one claim. Each lemma is proved first; one that is not makes the verdict `error`.

    With `cross_check`, mpmath tests a proved claim too, and a disagreement raises InternalError.
    Once `cancel` is set, the work ends and this raises Cancelled.
    """
    request = Request(
        claim,
        checked_timeout(timeout),
        Effort(effort),
        (*lemmas,),
        (*hints,),
        mend,
        cross_check,
        wants_witness,
    )
    return pool.run(_scalar(request), cancel)


def decide_all(
    claims: Iterable[Claim | Decision],
    *,
    jobs: int | None = None,
    timeout: float = 10.0,
    effort: int = Effort.FULL,
    lemmas: Sequence[Lemma] = (),
    hints: Sequence[Hint] = (),
    mend: bool = False,
    cross_check: bool = False,
) -> Generator[Decision, None, None]:
    """Decide claims on all cores, and yield the decisions in order. Closing the iterator ends the work.

    An item that is already a Decision, such as the error for a bad row, keeps its place.
    """
    options = (checked_timeout(timeout), Effort(effort), (*lemmas,), (*hints,), mend, cross_check)
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    items = (item if isinstance(item, Decision) else _scalar(Request(item, *options)) for item in claims)
    return _in_order(items, jobs or cores())


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _in_order(items: Iterable[Request | Decision], jobs: int) -> Generator[Decision, None, None]:
    cancel = threading.Event()
    pending: deque[Future[Decision]] = deque()
    threads = ThreadPoolExecutor(jobs)

    def answer(item: Request | Decision) -> Decision:
        return item if isinstance(item, Decision) else pool.run(item, cancel)

    try:
        for item in items:
            pending.append(threads.submit(answer, item))
            while pending and (pending[0].done() or len(pending) > jobs * _READ_AHEAD):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        cancel.set()
        threads.shutdown(cancel_futures=True)


def checked_timeout(timeout: float) -> float:
    if not (isinstance(timeout, Real) and 0 < float(timeout) <= MAX_TIMEOUT):
        raise InputError(
            f"The time limit must be above 0 and at most {MAX_TIMEOUT:,} seconds, not {timeout}."
        )
    return float(timeout)


def _scalar(request: Request) -> Request:
    """The request, if it holds nothing but plain formulas: nothing else may be pickled into a worker."""
    for claim in (request.claim, *(lemma.claim for lemma in request.lemmas)):
        for relation in (*claim.relations, *claim.assumptions):
            for node in walk(relation):
                if type(node) not in (Apply, Number, Variable):
                    raise InputError(f"{node} is not a scalar formula.")
    return request
