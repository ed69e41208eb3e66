"""Gives each step of each display a status."""

import os
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from pathlib import Path
from threading import Event

from symbound.collector import collecting_seldom
from symbound.elaborate.grammar.readings import Readings
from symbound.errors import InputError
from symbound.paper.cache.store import cache_file
from symbound.paper.context.links import Link
from symbound.paper.judge.bench import Settings
from symbound.paper.judge.findings import Finding
from symbound.paper.judge.schedule import Schedule
from symbound.paper.judge.spelling import in_authors_macros
from symbound.paper.report.step import CheckedSteps, PaperStep
from symbound.paper.report.summary import FLAGGED
from symbound.paper.source.document import Document
from symbound.prover.decide import MAX_JOBS, checked_timeout, cores
from symbound.typed import operators as ops
from symbound.typed.terms import walk

Progress = Callable[[int, int], object]
Found = Callable[[PaperStep], object]
_MOST_USUAL_JOBS = 8


def checked_jobs(jobs: int | None) -> int:
    """None is SYMBOUND_JOBS, or else one for each core."""
    wanted = jobs if jobs is not None else os.environ.get("SYMBOUND_JOBS") or min(cores(), _MOST_USUAL_JOBS)
    if not (str(wanted).isdecimal() and 1 <= int(wanted) <= MAX_JOBS):
        name = "The number of jobs" if jobs is not None else "SYMBOUND_JOBS"
        raise InputError(f"{name} must be from 1 to {MAX_JOBS}, not {wanted}.")
    return int(wanted)


def settings_for(timeout: float, cache: bool | Path) -> Settings:
    """`cache` is a file, or says whether to use the user's."""
    return Settings(
        checked_timeout(timeout), cache if isinstance(cache, Path) else cache_file() if cache else None
    )


class Checker:
    """The check of one paper. Once `cancel` is set, the work ends with Cancelled."""

    def __init__(
        self,
        document: Document,
        *,
        timeout: float = 10.0,
        jobs: int | None = None,
        cache: bool | Path = True,
        cancel: Event | None = None,
        elsewhere: Callable[[], int] = lambda: 0,
    ) -> None:
        """`elsewhere` says how many of the jobs are at work on other papers."""
        settings, helpers = settings_for(timeout, cache), checked_jobs(jobs) - 1
        with collecting_seldom():
            self._schedule = Schedule(document, settings, lambda: helpers - elsewhere(), cancel or Event())
        self._bench = self._schedule.bench
        self._sources = document.sources
        self.sites, self.problems = self._bench.sites, self._bench.problems

    def steps(self) -> Generator[tuple[int, PaperStep, Finding], None, None]:
        """Each with its place in `sites`, as it is judged."""
        with collecting_seldom(), closing(self._bench), closing(self._schedule.findings()) as findings:
            for at, finding in findings:
                yield at, paper_step(self.sites[at].link, finding, self._sources), finding

    def checked(self, progress: Progress | None = None, found: Found | None = None) -> CheckedSteps:
        """`progress` is told how many steps are done and how many there are, and `found` is given each step."""
        steps: dict[int, PaperStep] = {}
        with closing(self.steps()) as judged:
            for at, step, _ in judged:
                steps[at] = step
                if found:
                    found(step)
                if progress:
                    progress(len(steps), len(self.sites))
        links = [site.link for site in self.sites]
        in_order = sorted(steps, key=lambda at: (links[at].shown.formula.offset, links[at].sign.start))
        return CheckedSteps(tuple(steps[at] for at in in_order), self.problems)


def paper_step(link: Link, finding: Finding, sources: Mapping[str, str]) -> PaperStep:
    readings = link.readings.each if isinstance(link.readings, Readings) and not link.may_be_cut_short else ()
    is_spelled = any(part.op is ops.SPELLED for reading in readings for part in walk(reading.term))
    left, relation, right = map(link.source, (link.left, [link.sign], link.right))
    reason, *mends = (
        in_authors_macros(sentence, link, sources) if finding.status in FLAGGED else sentence
        for sentence in (finding.reason, *finding.mends)
    )
    return PaperStep(
        link.position,
        left,
        relation,
        right,
        finding.status,
        finding.category,
        reason,
        finding.premises,
        finding.witness,
        tuple(mends),
        finding.comment,
        is_typed=bool(readings) and not is_spelled,
        is_inline=link.is_inline,
    )
