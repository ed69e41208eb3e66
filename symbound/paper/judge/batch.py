"""Who checks which of several papers. No verdict depends on it.

A short paper has too few proofs to keep several processes busy, and each would have to read it. So it is checked whole:
this process takes the papers in order, and helpers take the longest. A paper that is more than one process's share
of the work waits for its turn, and then has them all.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from threading import Condition, Thread

from symbound.errors import InputError
from symbound.paper.judge.bench import Settings
from symbound.paper.judge.checker import Checker, Found, Progress
from symbound.paper.judge.helpers import DISPLAYS_FOR_A_HELPER, Helper, take_helper
from symbound.paper.report.step import CheckedSteps, PaperStep
from symbound.paper.source.document import Document
from symbound.prover.decide import Cancelled

Watch = Callable[[str], AbstractContextManager[tuple[Progress | None, Found | None]]]
"""It is entered with a paper's name while this process works on that paper or waits for it."""
_POLL_SECONDS = 0.05


@dataclass(eq=False)
class _Paper:
    document: Document
    size: int
    outcome: CheckedSteps | Exception | None = None
    is_taken: bool = False
    has_defeated_a_helper: bool = False
    found: list[tuple[PaperStep, int]] = field(default_factory=list)
    """What a helper has found so far, each with the number of steps in all."""


def checked_in_turn(
    documents: Sequence[Document], settings: Settings, jobs: int, watch: Watch
) -> Generator[CheckedSteps | InputError, None, None]:
    papers = [_Paper(document, len(document.displays)) for document in documents]
    share = sum(paper.size for paper in papers) / jobs
    while papers:
        count = next((at for at, paper in enumerate(papers) if paper.size > share), len(papers)) or 1
        batch, papers = _Batch(papers[:count], settings, jobs, watch), papers[count:]
        yield from batch.outcomes()


class _Batch:
    def __init__(self, papers: list[_Paper], settings: Settings, jobs: int, watch: Watch) -> None:
        self._papers, self._settings, self._jobs, self._watch = papers, settings, jobs, watch
        self._changed = Condition()
        self._threads: list[Thread] = []
        self._busy: set[Helper] = set()
        self._is_over = False

    def outcomes(self) -> Iterator[CheckedSteps | InputError]:
        later = [paper.size for paper in self._papers[1:] if paper.size]
        try:
            for _ in range(min(self._jobs - 1, len(later), sum(later) // DISPLAYS_FOR_A_HELPER)):
                self._threads.append(Thread(target=self._work_with_helper, daemon=True))
                self._threads[-1].start()
            while self._papers:
                if (outcome := self._papers[0].outcome) is None:
                    self._work_or_wait()
                    continue
                with self._changed:
                    del self._papers[0]
                if not isinstance(outcome, CheckedSteps | InputError):
                    raise outcome
                yield outcome
        finally:
            self._dismiss_helpers()

    def _work_or_wait(self) -> None:
        if paper := self._take_first():
            try:
                paper.outcome = self._checked(paper.document)
            except Exception as error:  # It is reported in its place, after the papers before it.
                paper.outcome = error
        else:
            self._wait_for(self._papers[0])

    def _take_first(self) -> _Paper | None:
        with self._changed:
            if paper := next((paper for paper in self._papers if not paper.is_taken), None):
                paper.is_taken = True
            return paper

    def _checked(self, document: Document) -> CheckedSteps:
        with self._watch(document.file) as (progress, found):
            return Checker(
                document,
                timeout=self._settings.seconds,
                jobs=self._jobs,
                cache=self._settings.cache or False,
                elsewhere=lambda: sum(thread.is_alive() for thread in self._threads),
            ).checked(progress, found)

    def _wait_for(self, paper: _Paper) -> None:
        with self._watch(paper.document.file) as (progress, found):
            done = 0
            while paper.outcome is None and all(each.is_taken for each in self._papers):
                for step, total in paper.found[done:]:
                    done += 1
                    if found:
                        found(step)
                    if progress:
                        progress(done, total)
                with self._changed:
                    self._changed.wait_for(lambda: paper.outcome is not None, _POLL_SECONDS)

    def _dismiss_helpers(self) -> None:
        with self._changed:
            self._is_over = True
            for helper in self._busy:
                helper.interrupt()
        for thread in self._threads:
            thread.join()

    def _work_with_helper(self) -> None:
        """A paper that a helper fails at goes back to this process, which reports any error in its place."""
        helper, paper = None, None
        try:
            helper = take_helper()
            with self._changed:
                if self._is_over:
                    raise Cancelled
                self._busy.add(helper)
            # Papers that are in the cache may all be done before it has started, so it takes none until then.
            helper.wait_until_ready()
            paper = self._next_paper(helper)
            while paper:
                outcome = helper.checked(paper.document, self._settings, paper.found.append)
                with self._changed:
                    paper.outcome = outcome
                    self._changed.notify_all()
                    paper = self._next_paper(helper)
            helper.release()
        except Exception:
            with self._changed:
                if paper:
                    paper.is_taken, paper.has_defeated_a_helper = False, True
                self._busy -= {helper}
            if helper:
                with suppress(OSError):
                    helper.end()

    def _next_paper(self, helper: Helper) -> _Paper | None:
        """The longest, so that no long one is left for the end."""
        with self._changed:
            if self._is_over:
                raise Cancelled
            self._busy.discard(helper)
            waiting = (each for each in self._papers if not (each.is_taken or each.has_defeated_a_helper))
            if paper := max(waiting, key=lambda each: each.size, default=None):
                paper.is_taken = True
                self._busy.add(helper)
            return paper
