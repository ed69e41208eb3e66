"""Theorems, derivations and results as Markdown for one cell of a notebook."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from symbound.export import formulas
from symbound.export.documents import Document
from symbound.export.markup import PAGE_WIDTH, Markdown
from symbound.export.notation import Notation, Symbols
from symbound.export.terms import TermPrinter
from symbound.export.writer import Writer, listed
from symbound.formula.nodes import Expr, Relation, Variable
from symbound.kernel.nodes import require_closed
from symbound.kernel.theorem import Theorem
from symbound.prover.decision import Decision
from symbound.prover.engine.outcome import Step
from symbound.solve.optimizing import Optimum
from symbound.solve.sizing import SampleSize


def _writer(claims: object = ()) -> Writer:
    return Writer(Markdown(Notation(), PAGE_WIDTH), TermPrinter(Notation(), claims))


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def theorem(found: Theorem, *, proof: bool = False) -> str:
    document = Document(_writer().markup, [found], proof=proof)
    return "\n\n".join([*document.results(), _folded("Notation", document.notation())])


def derivation(found: Any) -> str:
    """What `show` returns, whose class lives in a layer above."""
    markup = _writer().markup
    if found.failure:
        step = found.failure
        place = f"{markup.code(step.rule)} at line {step.line} of {markup.code(step.file)}"
        return f"**{markup.code(found.name)}: {found.status}.** It stops at {place}.\n\n{report(step.reason)}"
    axioms = listed(map(markup.code, found.axioms))
    rests = f" It rests on the axioms {axioms}." if axioms else ""
    return f"{theorem(found.theorem, proof=True)}\n\n**Status: {found.status}.**{rests}"


def formula(found: Expr | Relation) -> str:
    require_closed(found)
    writer = _writer(found)
    return writer.markup.paragraph(formulas.formula(writer, found if isinstance(found, Expr) else [found]))


def decision(found: Decision) -> str:
    writer, claim = _writer(), found.claim
    # The l of a scalar claim is just a letter.
    writer.printer.symbols = Symbols()
    blocks = []
    if claim is not None:
        given = [*map(writer.math, claim.assumptions)]
        given += [f"{writer.math(Variable(name))} is an integer" for name in sorted(claim.integers)]
        condition = f"If {listed(given)}, then " if given else ""
        blocks.append(f"**Claim.** {condition}{listed(map(writer.math, claim.relations))}.")
    blocks.append(report(found))
    if found.steps:
        blocks.append(_folded("Steps", "\n".join(_steps(writer, found.steps, ""))))
    return "\n\n".join(blocks)


def _steps(writer: Writer, steps: Sequence[Step], indent: str) -> Iterator[str]:
    for step in steps:
        first, *others = map(writer.markup.text, step.sentence.split("{}"))
        rest = (writer.math(part) + words for part, words in zip(step.formulas, others, strict=True))
        yield f"{indent}1. {first}{''.join(rest)}"
        yield from _steps(writer, step.substeps, indent + "   ")


def optimum(found: Optimum) -> str:
    writer = _writer()
    return f"{writer.markup.paragraph(formulas.optimum(writer, found))}\n\n{_folded('Report', report(found))}"


def sample_size(found: SampleSize) -> str:
    writer = _writer()
    answer = writer.markup.paragraph(formulas.sample_size(writer, found))
    return f"{answer}\n\n{_folded('Report', report(found))}"


def report(found: object) -> str:
    """What the command line would print. An indented block keeps any text as text."""
    return textwrap.indent(str(found), "    ")
