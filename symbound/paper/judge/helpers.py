"""Processes that judge steps beside this one. Each reads the paper's sites for itself, and serves paper after paper."""

import atexit
import os
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto

from symbound.paper.cache.codec import decode, encode
from symbound.paper.judge.bench import Judged, Settings
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import CheckedSteps, PaperStep
from symbound.paper.source.document import Document
from symbound.prover.child import python_child
from symbound.tex.tokens import Position

DISPLAYS_FOR_A_HELPER = 12


class Task(Enum):
    ANSWER = auto()
    SHARE = auto()
    """Read a paper, and then judge the runs of its steps that are sent."""
    CHECK = auto()
    """Check a whole paper."""


class Helper:
    """Any failure raises, and the caller then does the work itself."""

    def __init__(self) -> None:
        self._process = python_child("symbound.paper.judge.serving")
        assert self._process.stdout
        self._replies = open(self._process.stdout.fileno(), "rb", closefd=False)  # noqa: SIM115

    def _send(self, message: object) -> None:
        self._process.send(pickle.dumps(message))

    def wait_until_ready(self) -> None:
        self._send(Task.ANSWER)
        pickle.load(self._replies)

    def checked(
        self, document: Document, settings: Settings, found: Callable[[tuple[PaperStep, int]], None]
    ) -> CheckedSteps:
        """`found` is given each step, with the number of steps in all."""
        self._send(Task.CHECK)
        self._send((document, settings))
        while not isinstance(reply := pickle.load(self._replies), CheckedSteps):
            found(reply)
        return reply

    def read(self, document: Document, settings: Settings) -> list[Position]:
        """The position of each step."""
        self._send(Task.SHARE)
        self._send((document, settings))
        positions: list[Position] = pickle.load(self._replies)
        return positions

    def judged(self, run: Sequence[int], earlier: Mapping[int, Finding]) -> Iterator[tuple[int, Judged]]:
        self._send((run, encode(earlier)))
        for at in run:
            yield at, decode(pickle.load(self._replies))

    def rest(self) -> None:
        """Ends the work on the paper that it has read."""
        self._send(None)
        self.release()

    def release(self) -> None:
        _idle.append(self)

    def interrupt(self) -> None:
        """For another thread than the one that uses it."""
        self._process.kill()

    def end(self) -> None:
        self._process.end()
        assert self._process.stdout
        self._process.stdout.close()

    def disown(self) -> None:
        self._process.disown()


_idle: list[Helper] = []


def has_idle_helper() -> bool:
    return bool(_idle)


def take_helper() -> Helper:
    with suppress(IndexError):
        return _idle.pop()
    return Helper()


@atexit.register
def end_helpers() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().end()


def _forget_helpers() -> None:
    while _idle:
        _idle.pop().disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_helpers)
