"""Checking the displayed steps of a LaTeX or Markdown paper."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from symbound.api.facts import FactFiles, own_facts
from symbound.errors import InputError
from symbound.paper.judge.batch import Watch, checked_in_turn
from symbound.paper.judge.checker import Checker, checked_jobs, settings_for
from symbound.paper.judge.listing import symbol_table
from symbound.paper.report.step import CheckedSteps, PaperStep, Premise
from symbound.paper.report.summary import PaperReport
from symbound.paper.report.symbols import SymbolTable
from symbound.paper.report.theorems import theorem_summaries
from symbound.paper.source.document import Document, Problem
from symbound.paper.source.reader import read_document
from symbound.paper.source.sources import root_documents

__all__ = [
    "PaperReport",
    "PaperStep",
    "Premise",
    "Problem",
    "SymbolTable",
    "check_paper",
    "check_papers",
    "paper_html",
    "root_documents",
    "symbols",
]

# Papers are read ahead of their turn, to be shared out by length. These limits bound the memory that they take.
_MOST_PAPERS_AHEAD, _MOST_DISPLAYS_AHEAD = 64, 2000


def check_paper(
    path: str | PathLike[str],
    *,
    timeout: float = 10.0,
    encoding: str = "utf-8",
    root: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
    found: Callable[[PaperStep], None] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    facts: FactFiles = (),
) -> PaperReport:
    """Give each step of each display a status.

    Other files are read only under the paper's folder, or under `root`. `timeout` bounds the seconds spent on
    one step, and `progress(done, total)` and `found(step)` are called as steps are settled. A long paper is judged by
    up to `jobs` processes. Without `cache`, no verdict is taken from the user's cache or left in it.
    `facts` names files of facts to use besides the library's.
    """
    document = _read(path, encoding, root, facts)
    checker = Checker(document, timeout=timeout, jobs=jobs, cache=bool(cache))
    return _report(document, checker.checked(progress, found))


def check_papers(
    paths: Iterable[str | PathLike[str]],
    *,
    timeout: float = 10.0,
    encoding: str = "utf-8",
    root: str | PathLike[str] | None = None,
    watch: Watch = lambda _: nullcontext((None, None)),
    jobs: int | None = None,
    cache: bool = True,
    facts: FactFiles = (),
) -> Generator[PaperReport | InputError, None, None]:
    """What `check_paper` returns or refuses for each path, in order. Several are checked at once.

    `watch(name)` gives the `progress` and `found` for the paper in hand. Closing the iterator ends the work.
    """
    settings, jobs, unread = settings_for(timeout, bool(cache)), checked_jobs(jobs), iter(paths)

    def read_ahead() -> Generator[Document | InputError, None, None]:
        displays = 0
        for path in islice(unread, _MOST_PAPERS_AHEAD if jobs > 1 else 1):
            try:
                with watch(str(path)):
                    document = _read(path, encoding, root, facts)
            except InputError as error:
                yield error
                continue
            yield document
            if (displays := displays + len(document.displays)) >= _MOST_DISPLAYS_AHEAD:
                return

    while ahead := [*read_ahead()]:
        documents = [each for each in ahead if isinstance(each, Document)]
        with closing(checked_in_turn(documents, settings, jobs, watch)) as outcomes:
            for each in ahead:
                if isinstance(each, InputError):
                    yield each
                else:
                    outcome = next(outcomes)
                    yield outcome if isinstance(outcome, InputError) else _report(each, outcome)


def _read(
    path: str | PathLike[str], encoding: str, root: str | PathLike[str] | None, facts: FactFiles
) -> Document:
    document = read_document(Path(path), encoding=encoding, root=None if root is None else Path(root))
    return replace(document, facts=own_facts(facts))


def _report(document: Document, checked: CheckedSteps) -> PaperReport:
    problems, theorems = document.problems + checked.problems, theorem_summaries(document, checked.steps)
    return PaperReport(document.file, checked.steps, problems, document.sources, theorems, document)


def symbols(
    path: str | PathLike[str], *, encoding: str = "utf-8", root: str | PathLike[str] | None = None
) -> SymbolTable:
    """What each symbol in the paper's steps is taken to be, and why."""
    return symbol_table(
        read_document(Path(path), encoding=encoding, root=None if root is None else Path(root))
    )


def paper_html(*reports: PaperReport) -> str:
    """One self-contained page that reads like the paper, with its flags first and its symbols last."""
    from symbound.paper.report.page import page

    return page(reports, [symbol_table(each._document).symbols if each._document else () for each in reports])
