"""The result of checking a paper."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from symbound.paper.report.step import Category, PaperStep, Status
from symbound.paper.report.theorems import TheoremSummary
from symbound.paper.source.document import Document, Problem
from symbound.tex.tokens import Position

FLAGGED = (Status.REFUTED, Status.SUSPECT)

STATUS_MEANINGS = {
    Status.PROVED: "from what is declared, alone",
    Status.CONDITIONAL: "from the premises listed with each",
    Status.REFUTED: "false at a point in the declared ranges",
    Status.SUSPECT: "likely a slip, unless a condition explains it",
    Status.UNCHECKED: "neither confirmed nor doubted",
}

_EXCERPT = 160
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class PaperReport:
    file: str
    steps: tuple[PaperStep, ...]
    problems: tuple[Problem, ...] = ()
    """What could not be read. The rest was checked all the same."""
    _sources: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    theorems: tuple[TheoremSummary, ...] = ()
    """Each theorem, lemma or the like that has a step in its statement or its proof."""
    _document: Document | None = field(default=None, repr=False, compare=False)

    @property
    def counts(self) -> dict[Status, int]:
        """The number of steps of each status."""
        found = Counter(step.status for step in self.steps)
        return {status: found[status] for status in Status}

    def exit_code(self, strict: bool = False) -> int:
        """2 if input was refused, 1 if a step is refuted, 3 if `strict` and anything is left open, else 0."""
        if any(problem.error for problem in self.problems):
            return 2
        if any(step.status is Status.REFUTED for step in self.steps):
            return 1
        settled = all(
            step.status is Status.PROVED
            or step.category is Category.SKIPPED
            or (step.is_inline and step.status not in FLAGGED)
            for step in self.steps
        )
        return 3 if strict and (self.problems or not settled) else 0

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        return {file: text.split("\n") for file, text in self._sources.items()}


def excerpt(report: PaperReport, position: Position) -> tuple[str, str]:
    """The source line before the position and from it on, shortened if it is long."""
    lines = report._lines.get(position.file, [])
    line = printable(lines[position.line - 1]) if position.line <= len(lines) else ""
    before, after = line[: position.column - 1].lstrip(), line[position.column - 1 :].rstrip()
    if len(before) + len(after) > _EXCERPT:
        half = _EXCERPT // 2
        before = before if len(before) <= half else "…" + before[-half:]
        after = after if len(after) <= half else after[:half] + "…"
    return before, after


def printable(text: str) -> str:
    """The text with a space for each character that would drive a terminal or reorder a line."""
    return _UNPRINTABLE.sub(" ", text)


def explanation(step: PaperStep) -> str:
    """The step's reason, led by its category unless it names that already."""
    if step.category is None or step.category in step.reason:
        return step.reason
    return f"{step.category.capitalize()}. {step.reason}".strip()


def unchecked_reasons(steps: Iterable[PaperStep]) -> str:
    reasons = Counter(step.category for step in steps if step.status is Status.UNCHECKED)
    return ", ".join(f"{category}: {count}" for category, count in reasons.most_common())


def coverage(report: PaperReport) -> str:
    """A sentence that says how much of the paper the statuses vouch for."""
    total, unchecked = len(report.steps), report.counts[Status.UNCHECKED]
    if not total:
        return "No display with a relation sign was found, so nothing was checked."
    if not unchecked:
        return "Every step was checked. Prose, and inline maths outside proofs, were not."
    tested = sum(step.category is Category.TESTED for step in report.steps)
    held = (
        f"{plural(tested, 'step')} held on every instance that was tried, which is evidence and no proof. "
        * bool(tested)
    )
    if not (left := unchecked - tested):
        return held.strip()
    share = min(max(round(100 * left / total), 1), 99) if left < total else 100
    return f"{held}{left} of {plural(total, 'step')} ({share}%) went unchecked, and may be right or wrong."


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
