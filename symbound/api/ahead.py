"""Checking bundled results from both ends of a list at once."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from symbound.api.catalogue import Listing, listing_named
from symbound.api.find import Reference, bundled_file
from symbound.kernel.scalar import time_limit
from symbound.prover.decide import cores, start_workers


@contextmanager
def checking_ahead(targets: Sequence[Reference], timeout: float) -> Iterator[None]:
    """While the caller checks the targets from the first, a second thread and prover start from the last.

    Only if all are bundled: a user's file is a program, and expects the process to itself.
    There is no third thread, since a prover can take 150 MB.
    """
    named = [listing_named(target) if isinstance(target, str) else None for target in targets]
    later = list(dict.fromkeys(filter(None, named)))[1:]
    if not (later and all(named)) or cores() == 1:
        yield
        return
    start_workers(2)
    finished = threading.Event()
    helper = threading.Thread(target=_check_each, args=(later[::-1], timeout, finished), daemon=True)
    helper.start()
    try:
        yield
    finally:
        finished.set()
    helper.join()


def _check_each(listings: Sequence[Listing], timeout: float, finished: threading.Event) -> None:
    # Only a finished proof is kept, so the caller meets any error again, and reports it in its place.
    with suppress(Exception), time_limit(timeout):
        for listing in listings:
            if finished.is_set():
                return
            bundled_file(listing)
