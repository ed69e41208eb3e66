"""The worker process. It reads pickled requests from its input and writes pickled replies to its output."""

import faulthandler
import gc
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Literal, TypeAlias

from symbound.collector import with_room_to_recurse
from symbound.errors import SymboundError
from symbound.prover.child import take_over

# "interim" is the answer so far, should time run out. "failed" carries an error for the caller.
ReplyKind: TypeAlias = Literal["ready", "interim", "done", "failed", "gone"]

_DATA_MEGABYTES = 250
_SOLVER_MEGABYTES = 180
_THREAD_STACK_MEGABYTES = 2
_GRACE_SECONDS = 2
_RECURSION_LIMIT = 4000
_ALLOCATIONS_PER_COLLECTION = 10_000


def serve() -> None:
    gc.disable()
    requests, replies = take_over(0, "rb"), take_over(1, "wb")

    def reply(kind: ReplyKind, content: object = None) -> None:
        replies.write(pickle.dumps((kind, content)))
        replies.flush()

    try:
        _prepare()
        with_room_to_recurse(lambda: _work(requests, reply))
    except SymboundError as error:
        reply("failed", error)
    except Exception as error:
        reply("gone", f"{type(error).__name__}: {error}")
    finally:
        os._exit(1)


def _prepare() -> None:
    import z3

    z3.set_param("memory_max_size", _SOLVER_MEGABYTES)
    # The stacks of threads count as data, and by default each is as large as `ulimit -s`.
    threading.stack_size(_THREAD_STACK_MEGABYTES << 20)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.set_int_max_str_digits(0)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (_DATA_MEGABYTES << 20,) * 2)


def _work(requests: IO[bytes], reply: Callable[..., None]) -> None:
    from symbound.prover.judge import judge
    from symbound.prover.request import Request

    inbox: queue.SimpleQueue[Request] = queue.SimpleQueue()

    def listen() -> None:
        # The pipe closes when the parent ends, however it ends.
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    # The modules live for ever, and a search makes many small objects but few cycles.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    gc.enable()
    reply("ready")
    while True:
        request = inbox.get()
        # This timer needs no interpreter lock, so it ends an orphan that is stuck in a library.
        faulthandler.dump_traceback_later(request.timeout + _GRACE_SECONDS, exit=True)
        decision = judge(request, lambda so_far: reply("interim", so_far))
        faulthandler.cancel_dump_traceback_later()
        reply("done", decision)
