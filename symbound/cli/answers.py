"""Reads the values of `eval`, `optimize` and `sample-size`, and prints their answers."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from symbound.cli.shared import finish, pairs, print_json, users_prints_aside
from symbound.errors import InputError

if TYPE_CHECKING:
    from symbound.api.questions import Answer, Question


class Given(NamedTuple):
    fixed: dict[str, str]
    varied: dict[str, list[str]]


class Output(NamedTuple):
    as_json: bool
    csv: bool
    latex: bool
    file: Path | None


def given(
    settings: list[str] | None, vary: list[str] | None, confidence: str | None, target: str | None = None
) -> Given:
    """A list after --confidence or --target varies it."""
    fixed, varied = pairs(settings), {name: _items(text) for name, text in pairs(vary, "--vary").items()}
    for name, text in (("confidence", confidence), ("target", target)):
        if text is not None and (name in varied or (name == "confidence" and name in fixed)):
            raise InputError(f"The {name} is given twice. Give it once.")
        if text is not None and len(items := _items(text)) > 1:
            if len(items) == 2 and re.fullmatch(r"\s*\d+,\d+%?\s*", text):
                raise InputError(
                    f"The {name} {text} may have a decimal comma. Use a point, or a space after it."
                )
            varied[name] = items
        elif text is not None and name == "confidence":
            fixed[name] = text
    return Given(fixed, varied)


def _items(text: str) -> list[str]:
    """Split at the commas outside brackets."""
    items, depth = [""], 0
    for piece in re.findall(r"\\.|.", text, re.DOTALL):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and not depth:
            items.append("")
        else:
            items[-1] += piece
    if any(re.match(r"0\d", item) for item in items[1:]):
        raise InputError(f"A comma parts the values in {text}. Write 10000 or 10_000, and 0.05 with a point.")
    return [item.strip() for item in items]


def report(question: Question, bounds: list[str], values: Given, output: Output) -> None:
    refuse_options(bounds)
    if question.kind == "sample-size" and question.target is None and "target" not in values.varied:
        raise InputError("Give a target, as in --target 1%.")
    suffix = output.file.suffix.lower() if output.file else ""
    if output.file and suffix not in (".csv", ".tex"):
        raise InputError(f"A table is written to a .csv or a .tex file, not to {output.file}.")
    output = output._replace(csv=output.csv or suffix == ".csv", latex=output.latex or suffix == ".tex")
    if output.as_json + output.csv + output.latex > 1:
        raise InputError("Choose one of --latex, --csv and --json.")
    is_corollary = len(bounds) == 1 and question.kind != "eval" and not output.file
    is_corollary &= question.kind == "optimize" or question.over in (None, "n")
    if values.varied or output.csv or (output.latex and not is_corollary):
        _report_table(question, bounds, values, output)
    if output.latex and question.slack:
        raise InputError("Choose one of --latex and --slack.")
    with users_prints_aside():
        ranking = question.put_to(bounds, values.fixed)
    if len(bounds) == 1 and (error := ranking.answers[0].error):
        raise error
    if output.as_json:
        for answer in ranking.answers:
            print_json(_fields(answer, ranking.notes))
    elif output.latex:
        from symbound.api.latex import latex

        simpler = getattr(ranking.best, "elementary", None)
        subject = [ranking.best, simpler] if simpler and ranking.quantity else ranking.best
        print(latex(subject, timeout=question.timeout).rstrip())
    else:
        print(ranking.best if len(bounds) == 1 else ranking)
    finish(ranking.exit_codes)


def _report_table(question: Question, bounds: list[str], values: Given, output: Output) -> None:
    from symbound.api.tables import tabulate
    from symbound.export.saving import save, save_csv

    with users_prints_aside():
        table = tabulate(question, bounds, values.varied, values.fixed)
    if output.as_json:
        for row in table.rows:
            for answer in row.answers.values():
                print_json({**_fields(answer, table.notes), "values": row.values})
    elif output.csv or output.latex:
        text = table.csv() if output.csv else table.latex()
        if output.file and output.latex:
            save(output.file, text, "latex")
        elif output.file:
            save_csv(output.file, text)
        print(f"Wrote {output.file}" if output.file else text)
        for line in (*table.notes, *table.remarks()) if output.csv else table.problems():
            print(line, file=sys.stderr)
    else:
        print(table)
    finish(table.exit_codes)


def _fields(answer: Answer, notes: tuple[str, ...]) -> dict[str, object]:
    if answer.result is None:
        return {"name": answer.name, "n": None, "certified": False, "error": str(answer.error)}
    row = as_json_value(answer.result)
    assert isinstance(row, dict)
    return {**row, "notes": [*notes, *row["notes"]]}


def refuse_options(bounds: list[str]) -> None:
    """A formula may begin with a minus, so a misspelt option arrives as a bound."""
    for bound in bounds:
        if bound.startswith("--"):
            option = bound.partition("=")[0]
            is_parameter = option[2:] in ("n", "delta", "card", "errors", "KL", "R_hat")
            advice = f"Use --set {option[2:]}=VALUE." if is_parameter else "See --help."
            raise InputError(f"There is no option {option}. {advice}")


def as_json_value(value: object) -> object:
    """A result's public fields as JSON. Formulas and decimals are strings."""
    from symbound.formula.nodes import Expr, Relation

    if is_dataclass(value) and not isinstance(value, Expr | Relation):
        return {
            f.name: as_json_value(getattr(value, f.name)) for f in fields(value) if not f.name.startswith("_")
        }
    if isinstance(value, Mapping):
        return {key: as_json_value(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(as_json_value, value))
    return value if value is None or isinstance(value, int | float) else str(value)
