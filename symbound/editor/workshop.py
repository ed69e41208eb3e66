"""Keeps the papers that are open checked, in one thread. An edit ends the work that it has made stale."""

import gc
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Condition, Event, Thread

from symbound.collector import collecting_seldom
from symbound.editor.mains import main_file, real
from symbound.editor.preview import previewed
from symbound.editor.results import Located, Results, Verdict, located
from symbound.editor.revisions import Revision, revision
from symbound.errors import SymboundError
from symbound.facts.files import NamedFact
from symbound.files import NOTEBOOK_SUFFIX, PAPER_SUFFIXES
from symbound.paper.judge.checker import Checker
from symbound.paper.report.summary import FLAGGED
from symbound.paper.source.document import Document, Problem
from symbound.paper.source.reader import read_document
from symbound.prover.decide import Cancelled, start_workers
from symbound.tex.tokens import Position

_QUIET_SECONDS = 0.02
_SUFFIXES = frozenset((*PAPER_SUFFIXES, ".sty", ".cls")) - {NOTEBOOK_SUFFIX}


@dataclass(frozen=True)
class Options:
    timeout: float = 10.0
    encoding: str = "utf-8"
    root: Path | None = None
    jobs: int | None = None
    cache: bool = True
    facts: tuple[NamedFact, ...] = ()


@dataclass(frozen=True)
class View:
    """One file as some results saw it."""

    results: Results
    name: str
    revision: Revision


class Workshop:
    """Files are known by their real paths. `changed(is_done)` is called from the thread that works."""

    def __init__(self, options: Options, changed: Callable[[bool], None]) -> None:
        self.workspace: Path | None = None
        self._options, self._changed = options, changed
        self._texts: Mapping[Path, str] = {}
        self._mains: dict[Path, Path] = {}
        self._results: dict[Path, tuple[Results, ...]] = {}
        """For each main file, the newest first. Only the last can be complete."""
        self._names: dict[Path, dict[Path, str]] = {}
        self._pending: dict[Path, None] = {}
        self._is_working = self._must_find_mains = False
        self._wake, self._cancel = Condition(), Event()
        Thread(target=self._work, daemon=True).start()

    def edit(self, file: Path, text: str | None) -> bool:
        """None for a file that was closed. Returns whether the file may be part of a paper."""
        if file.suffix.lower() not in _SUFFIXES:
            return False
        with self._wake:
            others = {each: known for each, known in self._texts.items() if each != file}
            self._texts = others if text is None else {**others, file: text}
            self._pending.pop(file, None)
            self._pending[file] = None
            self._cancel.set()
            self._wake.notify()
        return True

    def look_again(self) -> None:
        """After files have changed on disk, which may also have changed who takes in whom."""
        with self._wake:
            self._must_find_mains = True
            self._pending = dict.fromkeys(self._texts) | self._pending
            self._wake.notify()

    def stop(self) -> None:
        with self._wake:
            self._pending.clear()
            self._texts = {}
            self._cancel.set()

    def is_idle(self) -> bool:
        with self._wake:
            return not (self._pending or self._is_working)

    def open_files(self) -> set[Path]:
        return set(self._texts)

    def files(self) -> set[Path]:
        return {file for names in [*self._names.values()] for file in names}

    def views(self, file: Path) -> list[View]:
        """The newest first."""
        mains = [self._mains.get(file), *self._names]
        main = next((each for each in mains if each and file in self._names.get(each, ())), None)
        if main is None or (name := self._names.get(main, {}).get(file)) is None:
            return []
        seeing = [each for each in self._results.get(main, ()) if name in each.document.sources]
        text = self._texts.get(file, seeing[0].document.sources[name]) if seeing else ""
        return [View(each, name, revision(each.document.sources[name], text)) for each in seeing]

    def steps(self, file: Path) -> Iterator[Located]:
        """The newest verdict on each step that has not changed since."""
        seen: set[tuple[Position, int]] = set()
        for view in self.views(file):
            for each in located(view.results, view.name, view.revision):
                link = each.verdict.site.link
                # Signs that one macro brings share their position.
                twins = [
                    t for t in link.shown.formula.tokens[: link.sign.start] if t.position == link.position
                ]
                if (key := (each.sign.start, len(twins))) not in seen:
                    seen.add(key)
                    yield each

    def _work(self) -> None:
        while True:
            start_workers()  # To cancel a claim ends its prover.
            with self._wake:
                self._wake.wait_for(lambda: self._pending)
                while self._wake.wait(_QUIET_SECONDS):
                    pass
                files, texts = [*self._pending][::-1], self._texts
                self._pending, self._cancel = {}, Event()
                cancel, self._is_working = self._cancel, True
                if self._must_find_mains:
                    self._mains = {
                        file: main
                        for file, main in self._mains.items()
                        if file in self._names.get(main, ()) and file != main
                    }
                    self._must_find_mains = False
            try:
                with collecting_seldom():
                    self._check_all(files, texts, cancel)
            except Cancelled:
                with self._wake:
                    self._pending = dict.fromkeys(files[::-1]) | self._pending
            else:
                self._is_working = False
                self._changed(True)
                gc.collect()  # The results that were replaced have become too old for any other search.

    def _read(self, main: Path, texts: Mapping[Path, str]) -> Document:
        options = self._options
        document = read_document(main, encoding=options.encoding, root=options.root, unsaved=texts)
        return replace(document, facts=options.facts)

    def _check_all(self, files: list[Path], texts: Mapping[Path, str], cancel: Event) -> None:
        self._mains = {file: main for file, main in self._mains.items() if file in texts}
        for file in texts.keys() - self._mains.keys():
            self._mains[file] = main_file(
                file, texts[file], self.workspace, lambda main: self._read(main, texts)
            )
        wanted = {main for main in self._mains.values() if main.suffix.lower() in PAPER_SUFFIXES}
        for main in self._results.keys() - wanted:
            del self._results[main], self._names[main]
        touched = (
            main
            for file in files
            for main in (
                self._mains.get(file, file),
                *(each for each, names in self._names.items() if file in names),
            )
        )
        for main in dict.fromkeys([*filter(wanted.__contains__, touched), *(wanted - self._results.keys())]):
            try:
                self._check(main, texts, cancel)
            except Cancelled:
                raise
            except Exception as error:
                self._refuse(main, texts, error)

    def _keep(self, main: Path, *results: Results) -> None:
        self._results[main] = results
        self._names[main] = {real(name): name for name in results[0].document.sources}

    def _refuse(self, main: Path, texts: Mapping[Path, str], error: Exception) -> None:
        if not isinstance(error, SymboundError):
            logging.exception("The check of %s broke down.", main)
        cause = str(error) if isinstance(error, SymboundError) else f"It broke down ({type(error).__name__})."
        sources = {
            str(file): texts[file] for file, own in self._mains.items() if own == main and file in texts
        }
        problems = [
            Problem(Position(name, 1, 1), f"{main.name} was not checked. {cause}", True) for name in sources
        ]
        self._keep(main, Results(Document(str(main), sources=sources), problems))

    def _check(self, main: Path, texts: Mapping[Path, str], cancel: Event) -> None:
        options, document = self._options, self._read(main, texts)
        before = self._results.get(main, ())[-1:]
        preview = Results(document, document.problems)
        self._keep(main, preview, *before)
        for verdict in previewed(before[0], document, options.timeout, cancel) if before else ():
            preview.verdicts.append(verdict)
            self._changed(False)
        self._changed(False)
        checker = Checker(
            document, timeout=options.timeout, jobs=options.jobs, cache=options.cache, cancel=cancel
        )
        results = Results(document, document.problems + checker.problems, checker.sites)
        self._keep(main, results, *((preview, *before) if before else ()))
        with closing(checker.steps()) as steps:
            for at, step, finding in steps:
                results.verdicts.append(Verdict(checker.sites[at], step, finding))
                if step.status in FLAGGED:
                    self._changed(False)
        self._keep(main, results)
        self._changed(False)
