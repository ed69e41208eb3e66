"""Checking bundled results from both ends of a list at once."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from symbound.api.catalogue import Listing, listing_named
from symbound.api.find import Reference, bundled_file
from symbound.collector import collecting_seldom
from symbound.kernel.scalar import time_limit
from symbound.prover.decide import cores
from symbound.prover.pool import sharing_workers

# A second prover takes as long to start as the first needs for some results.
_RESULTS_FOR_ONE_PROVER = 8
# A prover idles while the thread that has its answer waits for the interpreter: 5 ms each time, by default.
_SWITCH_SECONDS = 1e-4


@contextmanager
def checking_ahead(targets: Sequence[Reference], timeout: float) -> Iterator[None]:
    """While the caller checks the targets from the first, other threads start from the last.

    There is one thread more than there are provers, so that a claim is ready whenever a prover is. There is no
    third prover, since one can take 150 MB. Only if all are bundled: a user's file is a program, and expects
    the process to itself.
    """
    named = [listing_named(target) if isinstance(target, str) else None for target in targets]
    later = list(dict.fromkeys(filter(None, named)))[1:]
    if not (later and all(named)) or cores() == 1:
        yield
        return
    provers, usual = 1 if len(named) <= _RESULTS_FOR_ONE_PROVER else 2, sys.getswitchinterval()
    helpers = [
        threading.Thread(target=_check_each, args=(later, timeout), daemon=True) for _ in range(provers)
    ]
    with sharing_workers(provers), collecting_seldom():
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            for helper in helpers:
                helper.start()
            yield
        finally:
            later.clear()
            sys.setswitchinterval(usual)
        for helper in helpers:
            helper.join()


def _check_each(waiting: list[Listing], timeout: float) -> None:
    """It ends at the first error, which is an IndexError once none is waiting."""
    # Only a finished proof is kept, so the caller meets any error again, and reports it in its place.
    with suppress(Exception), time_limit(timeout):
        while True:
            bundled_file(waiting.pop())
