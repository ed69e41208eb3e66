"""The helper's process. It judges some steps of a paper or all of them, and serves paper after paper."""

import gc
import pickle
from collections.abc import Callable
from contextlib import closing
from threading import Event
from typing import IO

from symbound.collector import collecting_seldom
from symbound.paper.cache.codec import decode, encode
from symbound.paper.judge.bench import Bench
from symbound.paper.judge.checker import Checker
from symbound.paper.judge.findings import Finding
from symbound.paper.judge.helpers import Task
from symbound.prover.child import take_over
from symbound.prover.decide import start_workers

_Reply = Callable[[object], None]


def serve() -> None:
    requests, replies = take_over(0, "rb"), take_over(1, "wb")

    def reply(content: object) -> None:
        replies.write(pickle.dumps(content))
        replies.flush()

    start_workers()
    gc.freeze()
    with collecting_seldom():
        while True:
            match pickle.load(requests):
                case Task.ANSWER:
                    reply(None)
                case Task.SHARE:
                    _share(requests, reply)
                case Task.CHECK:
                    _check(requests, reply)


def _share(requests: IO[bytes], reply: _Reply) -> None:
    document, settings = pickle.load(requests)
    with closing(Bench(document, settings, Event())) as bench:
        reply([site.link.position for site in bench.sites])
        while request := pickle.load(requests):
            run, earlier = request
            findings: dict[int, Finding] = decode(earlier)
            for at in run:
                judged = bench.judged(at, findings)
                findings[at] = judged.finding
                reply(encode(judged))
                bench.forget(at)


def _check(requests: IO[bytes], reply: _Reply) -> None:
    document, settings = pickle.load(requests)
    checker = Checker(document, timeout=settings.seconds, jobs=1, cache=settings.cache or False)
    reply(checker.checked(found=lambda step: reply((step, len(checker.sites)))))
