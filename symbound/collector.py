"""Spares Python some of its work on memory.

A paper is a great many objects that stay, and to search them often for cycles is slow.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

Result = TypeVar("Result")
_NEVER = 1 << 30
_MOST_NEW_OBJECTS, _WORTH_A_SEARCH = 500_000, 20_000
_lock = Lock()
_thresholds_before: list[tuple[int, int, int]] = []


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Within it, an object that has survived one search is left alone. Threads may enter and leave in any order."""
    with _lock:
        _thresholds_before.append(gc.get_threshold())
        gc.set_threshold(_MOST_NEW_OBJECTS, _NEVER, _NEVER)
    try:
        yield
    finally:
        with _lock:
            gc.set_threshold(*_thresholds_before.pop())


def collect_new() -> None:
    """For a moment between two pieces of work, when few new objects are alive but those that stay."""
    if gc.get_count()[0] > _WORTH_A_SEARCH:
        gc.collect(0)


def collect_last_paper() -> None:
    """Its objects are in the middle generation, so those of the program need no search."""
    if gc.get_count()[1]:
        gc.collect(1)


def with_room_to_recurse(work: Callable[[], Result]) -> Result:
    """CPython maps a block of 16 kB whenever calls outgrow the last one, and unmaps it as they return.

    A recursion crosses such an edge again and again. This frame is so large that its block holds all the later ones.
    """
    return work()


with_room_to_recurse.__code__ = with_room_to_recurse.__code__.replace(co_stacksize=1 << 15)
