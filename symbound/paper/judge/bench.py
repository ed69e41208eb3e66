"""Judges the steps of one paper in this process, through the cache."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import perf_counter

from symbound.collector import collect_last_paper, collect_new, with_room_to_recurse
from symbound.paper.cache.codec import NotData
from symbound.paper.cache.places import Spelling
from symbound.paper.cache.prints import Printer, digest_of
from symbound.paper.cache.reads import Reads, SitePrint
from symbound.paper.cache.store import Store, code_version
from symbound.paper.context.links import Link
from symbound.paper.context.sites import read_sites
from symbound.paper.judge.allowance import Allowance
from symbound.paper.judge.findings import Finding
from symbound.paper.judge.step import BROKE_DOWN, judge
from symbound.paper.source.document import Document
from symbound.prover.decide import Cancelled


@dataclass(frozen=True)
class Settings:
    seconds: float
    cache: Path | None


@dataclass(frozen=True)
class Judged:
    finding: Finding
    asked: frozenset[tuple[int, str]]
    """Each step that it might have cited, with an attribute of that step's finding which was read."""


def _key_of(document: Document, settings: Settings) -> str:
    return digest_of(f"{os.path.abspath(document.file)} {code_version()} {settings.seconds}")


def was_checked(document: Document, settings: Settings) -> bool:
    """Whether the cache is likely to hold most of its verdicts."""
    if not settings.cache:
        return False
    with closing(Store(settings.cache)) as store:
        return any(store.entries(_key_of(document, settings)))


class Bench:
    """A step is known by its place in `sites`. It sees the findings of the earlier steps that it refers to."""

    _is_read = False

    def __init__(self, document: Document, settings: Settings, cancel: Event) -> None:
        self._document, self._settings, self._cancel = document, settings, cancel
        collect_last_paper()
        self.sites, self.problems = with_room_to_recurse(lambda: read_sites(document, self._while_reading))
        self.seconds_judging = 0.0
        """The time spent on steps that the cache did not hold."""
        self.arguments_judged: set[object] = set()
        """Those of such steps."""
        self._is_read = True
        self._store = Store(settings.cache) if settings.cache else None
        self._spelling = Spelling({document.file, *document.sources})
        self._printer = Printer(self._spelling)
        self._places = {site.link: at for at, site in enumerate(self.sites)}
        self._prints: dict[int, SitePrint] = {}

    def _while_reading(self) -> None:
        """The tables are still asked after the work has ended, as for a hover."""
        if not self._is_read:
            collect_new()
            if self._cancel.is_set():
                raise Cancelled

    def note_as_checked(self) -> None:
        if self._store:
            self._store.add(_key_of(self._document, self._settings), "", True)

    def close(self) -> None:
        if self._store:
            self._store.close()

    def _print(self, at: int) -> SitePrint:
        if at not in self._prints:
            self._printer.make_room()
            self._prints[at] = SitePrint.of(self.sites[at], self._printer)
        return self._prints[at]

    def _before(self, at: int, links: Iterable[Link]) -> set[int]:
        return {place for link in links if (place := self._places.get(link, at)) < at}

    def built_on(self, at: int) -> set[int]:
        own = self._print(at)
        return self._before(at, own.built_on) if own.whole.is_complete else set(range(at))

    def needs(self, at: int) -> set[int]:
        """The steps whose findings this one sees: those that it builds on, and those that it may cite."""
        return self.built_on(at) | self._before(at, self._print(at).cited)

    def judged(self, at: int, findings: Mapping[int, Finding]) -> Judged:
        collect_new()
        self._printer.make_room()
        earlier = {self.sites[place].link: findings[place] for place in sorted(self.needs(at))}
        reads = Reads(self.sites[at], self._print(at), earlier, self._printer, self._spelling)
        finding = self._finding(reads, self._store if self._print(at).whole.is_complete else None)
        if at + 1 == len(self.sites) or self.sites[at + 1].table is not self.sites[at].table:
            self.sites[at].table.forget()
        return Judged(finding, frozenset((self._places[link], name) for link, name in reads.cited.asked))

    def forget(self, at: int) -> None:
        """For a step that is done with. The prints of a book take several megabytes."""
        self._prints.pop(at, None)

    def _finding(self, reads: Reads, store: Store | None) -> Finding:
        key = f"{reads.digest} {code_version()} {self._settings.seconds}" if store else ""
        for entry in store.entries(key) if store else ():
            if isinstance(finding := reads.finding_in(entry), Finding):
                return finding
        start, allowance = perf_counter(), Allowance(self._settings.seconds, self._cancel)
        site, earlier = reads.watched()
        finding = with_room_to_recurse(lambda: judge(site, earlier, allowance))
        self.arguments_judged.add(site.argument)
        self.seconds_judging += perf_counter() - start
        if store and not (allowance.is_cut_short or BROKE_DOWN in finding.reason):
            with suppress(NotData, RecursionError):
                store.add(key, *reads.entry(finding))
        return finding
