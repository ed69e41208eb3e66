"""Starts, reuses and ends worker processes. Safe to use from several threads."""

import atexit
import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any

from symbound.errors import InternalError
from symbound.prover.child import python_child
from symbound.prover.decision import Decision, Verdict
from symbound.prover.request import Request
from symbound.prover.worker import ReplyKind

_BOOT_SECONDS = 120
_POLL_SECONDS = 0.1
# The libraries keep caches, so a worker retires before they add up.
_REQUESTS_PER_WORKER = 2000


class Cancelled(Exception):
    """The caller no longer wants the answer."""


class Worker:
    def __init__(self) -> None:
        self._process = python_child("symbound.prover.worker")
        self._replies: queue.SimpleQueue[tuple[ReplyKind, Any]] = queue.SimpleQueue()
        self._ready = False
        self._served = 0
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def usable(self) -> bool:
        return self._served < _REQUESTS_PER_WORKER and self._process.poll() is None

    def run(self, request: Request, cancel: threading.Event | None) -> Decision:
        if not self._ready:
            kind, content = self._next_reply(time.perf_counter() + _BOOT_SECONDS, cancel) or ("gone", None)
            if kind != "ready":
                raise InternalError(f"The prover's process did not start. {content or ''}".strip())
            self._ready = True
        self._served += 1
        start = time.perf_counter()
        self._send(request)
        decision = Decision(Verdict.UNKNOWN, "", request.claim)
        trouble = f"The time limit of {request.timeout:g} s ended the search."
        while reply := self._next_reply(start + request.timeout, cancel):
            kind, content = reply
            if kind == "failed":
                raise content
            if kind == "gone":
                trouble = f"The prover's process ended early ({content or 'out of memory, or killed'})."
                break
            decision = content
            if kind == "done":
                trouble = ""
                break
        if trouble:
            self.end()
            if decision.verdict is Verdict.UNKNOWN:
                decision = replace(decision, message=f"{trouble} {decision.message}".strip())
            else:
                decision = replace(decision, message=f"{decision.message} {trouble}")
        return replace(decision, seconds=time.perf_counter() - start, is_cut_short=bool(trouble))

    def end(self) -> None:
        self._process.end()

    def disown(self) -> None:
        self._process.disown()

    def _send(self, request: Request) -> None:
        with suppress(OSError):  # the listener reports a worker that has gone
            self._process.send(pickle.dumps(request))

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, open(pipe.fileno(), "rb", closefd=False) as replies:
            try:
                while True:
                    self._replies.put(pickle.load(replies))
            except Exception:  # the end of the pipe, or half a reply
                self._replies.put(("gone", None))

    def _next_reply(self, deadline: float, cancel: threading.Event | None) -> tuple[ReplyKind, Any] | None:
        while not (cancel and cancel.is_set()):
            left = deadline - time.perf_counter()
            try:
                return self._replies.get(timeout=min(max(left, 0), _POLL_SECONDS))
            except queue.Empty:
                if left <= 0:
                    return None
        raise Cancelled


# Appending to a list and popping from it are atomic.
_idle: list[Worker] = []
_busy: set[Worker] = set()
_turns: list[threading.Semaphore] = []


def start_workers(count: int = 1) -> None:
    """Let workers boot while the caller does something else."""
    _idle.extend(Worker() for _ in range(count - len(_idle) - len(_busy)))


@contextmanager
def sharing_workers(count: int) -> Iterator[None]:
    """Meanwhile a thread waits for one of so many workers, and starts none of its own."""
    start_workers(count)
    _turns.append(turns := threading.Semaphore(count))
    try:
        yield
    finally:
        with suppress(ValueError):  # a forked child has forgotten it
            _turns.remove(turns)


def run(request: Request, cancel: threading.Event | None = None) -> Decision:
    with next(iter(_turns), nullcontext()):
        return _run(request, cancel)


def _run(request: Request, cancel: threading.Event | None) -> Decision:
    worker = _take()
    _busy.add(worker)
    try:
        decision = worker.run(request, cancel)
    except BaseException:
        worker.end()
        raise
    finally:
        _busy.discard(worker)
    if worker.usable:
        _idle.append(worker)
    else:
        worker.end()
    return decision


def _take() -> Worker:
    with suppress(IndexError):
        while not (worker := _idle.pop()).usable:
            worker.end()
        return worker
    return Worker()


@atexit.register
def end_workers() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().end()


def _forget_workers() -> None:
    # A forked child must neither talk to its parent's workers nor keep their pipes open.
    for worker in (*_idle, *_busy):
        worker.disown()
    _idle.clear()
    _busy.clear()
    _turns.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_workers)
