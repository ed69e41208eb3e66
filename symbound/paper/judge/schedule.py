"""Who judges which step, and when. No verdict depends on it.

The steps are cut into runs, each within one argument. This process takes them in order, and helpers take the longest.
For a paper that is new to the cache they start at once, and else when enough work is left to pay for them. A run can
start when the steps that it builds on are judged.

Each proof may cite the lemma before it, so to wait for that too would put the whole paper in one line. Such a lemma
is taken to be unchecked instead, which makes a draft. Drafts are settled in order: one stands if all that it read of
other findings has turned out so, and else its step is judged again.
"""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from threading import Condition, Event, Thread
from time import perf_counter

from symbound.paper.judge.bench import Bench, Judged, Settings, was_checked
from symbound.paper.judge.findings import Finding, unchecked
from symbound.paper.judge.helpers import DISPLAYS_FOR_A_HELPER, Helper, has_idle_helper, take_helper
from symbound.paper.report.step import Category
from symbound.paper.source.document import Document
from symbound.prover.decide import Cancelled

_SECONDS_TO_START = 1.0
_SECONDS_TO_GAUGE = 0.3
_POLL_SECONDS = 0.05
_GUESS = unchecked(Category.NEEDS_FACT, "")


@dataclass(eq=False)
class _Run:
    steps: list[int]
    """Those that are left."""
    built_on: frozenset[int] = frozenset()


@dataclass(frozen=True)
class _Draft:
    judged: Judged
    basis: Mapping[int, Finding]


def _first(runs: Iterator[_Run]) -> _Run | None:
    return next(runs, None)


def _longest(runs: Iterator[_Run]) -> _Run | None:
    """So that no long one is left for the end, when the other processes would stand idle."""
    return max(runs, key=lambda run: len(run.steps), default=None)


class Schedule:
    def __init__(
        self, document: Document, settings: Settings, spare: Callable[[], int], cancel: Event
    ) -> None:
        """`spare` says how many helpers it may have, which may grow."""
        self._document, self._settings, self._spare, self._cancel = document, settings, spare, cancel
        self._waiting: list[_Run] = []
        self._findings: dict[int, Finding] = {}
        """The settled ones, and those of drafts."""
        self._drafts: dict[int, _Draft] = {}
        self._settled = 0
        self._needs: dict[int, set[int]] | None = None
        """For each step that is waiting, once the runs may be shared."""
        self._changed = Condition()
        self._threads: list[Thread] = []
        self._busy: set[Helper] = set()
        self._is_over = False
        count = min(spare(), len(document.displays) // DISPLAYS_FOR_A_HELPER)
        self._was_checked = count > 0 and was_checked(document, settings)
        if not self._was_checked:
            self._start_helpers(count)
        start = perf_counter()
        try:
            self.bench = Bench(document, settings, cancel)
        except BaseException:
            self._dismiss_helpers()
            raise
        self._seconds_to_read = perf_counter() - start
        arguments = groupby(range(len(self.bench.sites)), lambda at: self.bench.sites[at].argument)
        self._waiting = [_Run([*steps]) for _, steps in arguments]

    def findings(self) -> Generator[tuple[int, Finding], None, None]:
        """In order."""
        try:
            run = _Run([])
            if self._threads:
                self._share_runs()
            while self._settled < len(self.bench.sites):
                if self._cancel.is_set():
                    raise Cancelled
                if self._settled in self._drafts:
                    yield self._settled, self._settle(self._settled)
                    self._settled += 1
                elif run.steps:
                    basis = self._basis(self.bench.needs(at := run.steps[0]))
                    self._post(run, _Draft(self.bench.judged(at, basis), basis))
                    count = min(self._spare() - len(self._threads), len(self._waiting))
                    if count and self._is_worth_helpers():
                        self._start_helpers(count)
                        self._share_runs()
                else:
                    with self._changed:
                        run = self._take(_first) or run
                        if not (run.steps or self._settled in self._drafts):
                            self._changed.wait(_POLL_SECONDS)
            self.bench.note_as_checked()
        finally:
            self._dismiss_helpers()

    def _basis(self, needs: set[int]) -> dict[int, Finding]:
        return {at: self._findings.get(at, _GUESS) for at in needs}

    def _settle(self, at: int) -> Finding:
        draft, findings = self._drafts.pop(at), self._findings
        stands = all(draft.basis[place] is findings[place] for place in self.bench.built_on(at)) and all(
            getattr(draft.basis[place], name) == getattr(findings[place], name)
            for place, name in draft.judged.asked
        )
        # An equal finding is kept, since later drafts know their basis by its identity.
        if not stands and (again := self.bench.judged(at, findings).finding) != findings[at]:
            findings[at] = again
        self.bench.forget(at)
        return findings[at]

    def _post(self, run: _Run, draft: _Draft) -> None:
        with self._changed:
            at = run.steps.pop(0)
            self._findings[at], self._drafts[at] = draft.judged.finding, draft
            self._changed.notify_all()

    def _take(self, choose: Callable[[Iterator[_Run]], _Run | None]) -> _Run | None:
        run = choose(run for run in self._waiting if self._findings.keys() >= run.built_on)
        if run:
            self._waiting.remove(run)
        return run

    def _is_worth_helpers(self) -> bool:
        if self._was_checked and len(self.bench.arguments_judged) < 2:
            # Most edits reach one proof, so its cost says nothing of the rest.
            return False
        spent, left = self.bench.seconds_judging, sum(len(run.steps) for run in self._waiting)
        cost = self._seconds_to_read + _SECONDS_TO_START * (not has_idle_helper())
        return spent > _SECONDS_TO_GAUGE and spent / len(self._findings) * left > 2 * cost

    def _share_runs(self) -> None:
        if self._needs is None:
            for run in self._waiting:
                run.built_on = frozenset().union(*map(self.bench.built_on, run.steps)).difference(run.steps)
            needs = {at: self.bench.needs(at) for run in self._waiting for at in run.steps}
            with self._changed:
                self._needs = needs
                self._changed.notify_all()

    def _start_helpers(self, count: int) -> None:
        for _ in range(count):
            self._threads.append(Thread(target=self._work_with_helper, daemon=True))
            self._threads[-1].start()

    def _dismiss_helpers(self) -> None:
        with self._changed:
            self._is_over = True
            for helper in self._busy:
                helper.interrupt()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work_with_helper(self) -> None:
        """What a helper fails to do goes back to this process, which reports any error in its place."""
        helper, run = None, None
        try:
            helper = take_helper()
            self._mark_busy(helper)
            positions = helper.read(self._document, self._settings)
            with self._changed:
                self._changed.wait_for(lambda: self._needs is not None or self._is_over)
            if not self._is_over and positions != [site.link.position for site in self.bench.sites]:
                raise LookupError("The helper read other steps.")
            while run := self._next_run(helper):
                for draft in self._drafts_of(helper, run):
                    with self._changed:
                        if len(run.steps) == 1:
                            self._busy.discard(helper)
                        self._post(run, draft)
            helper.rest()
        except Exception:
            with self._changed:
                if run and run.steps:
                    self._waiting.insert(0, run)
                    self._changed.notify_all()
                self._busy -= {helper}
            if helper:
                with suppress(OSError):
                    helper.end()

    def _drafts_of(self, helper: Helper, run: _Run) -> Iterator[_Draft]:
        assert self._needs is not None
        basis = self._basis(set().union(*(self._needs[at] for at in run.steps)).difference(run.steps))
        for at, judged in helper.judged([*run.steps], basis):
            basis[at] = judged.finding
            yield _Draft(judged, basis)

    def _mark_busy(self, helper: Helper) -> None:
        with self._changed:
            if self._is_over:
                raise Cancelled
            self._busy.add(helper)

    def _next_run(self, helper: Helper) -> _Run | None:
        with self._changed:
            self._busy.discard(helper)
            while not self._is_over:
                if run := self._take(_longest):
                    self._busy.add(helper)
                    return run
                self._changed.wait()
        return None
