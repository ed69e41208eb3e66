"""A decision, written out for a reader."""

from collections.abc import Callable, Iterator, Sequence

from symbound.formula.nodes import Expr, Relation, Variable
from symbound.prover.claim import Claim
from symbound.prover.decision import Decision, Verdict
from symbound.prover.engine.outcome import Step

# LaTeX's lists nest four deep.
_DEEPEST_LIST = 4


def explain(decision: Decision, *, latex: bool = False) -> str:
    """The claim, the verdict and the steps of the proof, as text or as LaTeX that needs only amsmath."""
    return _as_latex(decision) if latex else _as_text(decision)


def _statement(claim: Claim, show: Callable[[Expr | Relation], str]) -> str:
    given = [*map(show, claim.assumptions)]
    given += [f"{show(Variable(name))} is an integer" for name in sorted(claim.integers)]
    conclusion = " and ".join(map(show, claim.relations))
    return f"If {', '.join(given)}, then {conclusion}." if given else f"{conclusion}."


def _as_text(decision: Decision) -> str:
    opening = [f"Claim. {_statement(decision.claim, str)}"] if decision.claim else []
    return "\n".join([*opening, *_numbered(decision.steps, ""), str(decision)])


def _numbered(steps: Sequence[Step], prefix: str) -> Iterator[str]:
    for count, step in enumerate(steps, 1):
        yield f"{'  ' * (prefix.count('.') + 1)}{prefix}{count}. {step}"
        yield from _numbered(step.substeps, f"{prefix}{count}.")


def _as_latex(decision: Decision) -> str:
    from symbound.export.escape import latex_text

    paragraphs = [rf"\textbf{{Claim.}} {_statement(decision.claim, _maths)}"] if decision.claim else []
    verdict = rf"\textbf{{{decision.verdict.capitalize()}.}}"
    if decision.witness is None or decision.failed is None:
        paragraphs.append(
            "\n".join([f"{verdict} {latex_text(decision.message)}", *_items(decision.steps, 1)])
        )
    else:
        point = [_maths(Relation(Variable(name), "==", value)) for name, value in decision.witness.items()]
        what = "fails" if decision.verdict is Verdict.REFUTED else "is not defined"
        text = f"{verdict} {_maths(decision.failed)} {what}{' at ' * bool(point)}{', '.join(point)}."
        if decision.sides:
            text += latex_text(" The left side is {} and the right side is {}.".format(*decision.sides))
        if decision.missing is not None:
            text += f" It needs {_maths(decision.missing)}."
        paragraphs.append(text)
    for mend in decision.mends:
        given = " and ".join(map(_maths, mend.assumptions))
        paragraphs.append(f"{_maths(mend.relation)} holds{' for ' * bool(given)}{given}.")
    return "\n\n".join(paragraphs)


def _maths(formula: Expr | Relation) -> str:
    from symbound.export.printer import to_latex

    return f"${to_latex(formula, inline=True)}$"


def _items(steps: Sequence[Step], depth: int) -> Iterator[str]:
    from symbound.export.escape import latex_text

    listed = bool(steps) and depth <= _DEEPEST_LIST
    yield from [r"\begin{enumerate}"] * listed
    for step in steps:
        first, *others = map(latex_text, step.sentence.split("{}"))
        rest = (_maths(formula) + words for formula, words in zip(step.formulas, others, strict=True))
        yield (r"\item{} " if listed else r"\par ") + first + "".join(rest)
        yield from _items(step.substeps, depth + 1)
    yield from [r"\end{enumerate}"] * listed
