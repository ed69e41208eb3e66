"""What needs the author's attention, as GitHub's workflow commands and as SARIF 2.1.0."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from symbound.paper.report.spans import Span, step_span, token_span
from symbound.paper.report.step import PaperStep, Status
from symbound.paper.report.summary import FLAGGED, PaperReport, explanation, printable
from symbound.version import __version__

RULES = {
    "refuted": "The step is false at a point in the declared ranges.",
    "suspect": "The step is likely a slip, unless a condition explains it.",
    "not-read": "Part of the input could not be read.",
    "derivation": "A step of a proof file was refused or is undecided.",
}


@dataclass(frozen=True)
class Annotation:
    rule: str
    is_error: bool
    message: str
    span: Span | None = None

    @property
    def level(self) -> str:
        return "error" if self.is_error else "warning"


def flag_message(step: PaperStep) -> str:
    return "\n".join(map(printable, (explanation(step), *step.mends)))


def annotations_of(report: PaperReport) -> Iterator[Annotation]:
    for step in report.steps:
        if step.status in FLAGGED:
            span = step_span(step, report._lines.get(step.position.file, ()))
            yield Annotation(str(step.status), step.status is Status.REFUTED, flag_message(step), span)
    for problem in report.problems:
        span = token_span(problem.position, report._lines.get(problem.position.file, ()))
        yield Annotation("not-read", problem.error, printable(problem.message), span)


def _path_from(folder: str, file: str) -> Path:
    path, base = Path(os.path.abspath(file)), os.path.abspath(folder)
    return path.relative_to(base) if path.is_relative_to(base) else path


def _repository() -> str:
    """GitHub takes a path from the top of the repository, in whichever folder the job runs."""
    return os.environ.get("GITHUB_WORKSPACE") or "."


def _escaped(text: object, marks: str = "") -> str:
    return "".join(f"%{ord(each):02X}" if each in f"%\r\n{marks}" else each for each in str(text))


def workflow_command(annotation: Annotation) -> str:
    fields: dict[str, object] = {}
    if annotation.span:
        start, end = annotation.span
        fields = {
            "file": _path_from(_repository(), start.file).as_posix(),
            "line": start.line,
            "endLine": end.line,
        }
        # GitHub takes columns only within one line.
        fields |= {"col": start.column, "endColumn": end.column} if start.line == end.line else {}
    fields["title"] = f"symbound: {annotation.rule}"
    listed = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in fields.items())
    return f"::{annotation.level} {listed}::{_escaped(annotation.message)}"


def _location(span: Span) -> dict[str, object]:
    start, end = span
    path = _path_from(_repository(), start.file)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _result(annotation: Annotation) -> dict[str, object]:
    # In a SARIF message, single braces hold an argument.
    text = annotation.message.replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": {"text": text},
        "locations": [_location(annotation.span)] if annotation.span else [],
    }


def sarif_log(annotations: Iterable[Annotation]) -> dict[str, object]:
    """What has no place, such as a file that does not exist, is a notice about the run."""
    listed = list(annotations)
    notices = [{"level": each.level, "message": _result(each)["message"]} for each in listed if not each.span]
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in RULES.items()]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "symbound", "version": __version__, "rules": rules}},
                "invocations": [{"executionSuccessful": not notices, "toolExecutionNotifications": notices}],
                "columnKind": "unicodeCodePoints",
                "results": [_result(each) for each in listed if each.span],
            }
        ],
    }
