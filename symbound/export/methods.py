"""What a paper calls each rule. A phrase is a noun ("Jensen's inequality") or an action ("taking logarithms")."""

import re
from collections.abc import Mapping
from typing import Any

from symbound.errors import InputError
from symbound.export.writer import Writer, listed
from symbound.formula.nodes import Expr, Variable, variables
from symbound.formula.parse import parse_expression, parse_relations
from symbound.kernel.labels import Step
from symbound.kernel.nodes import Symbol, symbols
from symbound.kernel.terms import Definition, unfold
from symbound.kernel.theorem import Theorem

_NAMES = {
    "change_of_measure": "a change of measure",
    "contract": "the contraction principle",
    "hoeffding": "Hoeffding's inequality",
    "independence": "independence",
    "jensen": "Jensen's inequality",
    "kl_jensen": "Jensen's inequality for the jointly convex kl divergence",
    "kl_moment": "the moment bound for the kl divergence",
    "linearity": "linearity",
    "markov": "Markov's inequality",
    "mcdiarmid": "McDiarmid's inequality",
    "moment_bound": "Hoeffding's lemma",
    "sauer": "Sauer's lemma",
    "separate_samples": "the triangle inequality",
    "soft_maximum": "bounding the maximum by the sum",
    "sqrt_subadditive": "subadditivity of the square root",
    "termwise": "comparing the two sides pointwise",
    "variance_tail": "the concentration of the sample variance",
    "exchange": "exchanging the order of averaging",
}


def is_action(phrase: str) -> bool:
    first = phrase.partition(" ")[0]
    return first.endswith("ing") and first.islower()


def method(writer: Writer, theorem: Theorem) -> str:
    """The phrase for the step that ends in the theorem; nothing for plain algebra."""
    step = theorem.step
    assert step is not None
    return (
        _authors(writer, step.reason)
        if step.reason
        else _NAMES.get(step.rule) or _described(writer, theorem, step)
    )


def _authors(writer: Writer, reason: str) -> str:
    """A reason that is an inequality, such as "1 + x ≤ exp(x)", is set as one."""
    if re.search("[<>≤≥]", reason) and "\\" not in reason and "$" not in reason:
        try:
            relations = parse_relations(reason)
        except InputError:
            relations = ()
        if relations and all(len(name) == 1 for name in variables(*relations)):
            return f"the inequality {writer.relations(relations)}"
    return writer.markup.text(reason)


def _described(writer: Writer, theorem: Theorem, step: Step) -> str:
    details: Mapping[str, Any] = step.details
    over = details.get("over")
    subject = writer.markup.math(writer.printer.ranging(over)) if over is not None else ""
    match step.rule:
        case "take_supremum":
            return f"taking the supremum over {subject}"
        case "take_expectation" if details.get("under"):
            return f"taking the expectation over {writer.name(over)} under {writer.name(details['under'])}"
        case "take_expectation":
            return f"taking the expectation over {subject}"
        case "take_mean":
            return f"averaging over {subject}"
        case "take_sum":
            return f"summing over {subject}"
        case "union_bound":
            return f"a union bound over {subject}" if subject else "a union bound"
        case "ghost_sample":
            return (
                f"Jensen's inequality, with an independent copy {writer.name(details['ghost'])} of the sample"
            )
        case "swap_signs":
            return "exchanging each point with its copy at random"
        case "duality":
            return writer.markup.text(
                "Hölder's inequality" if details.get("p") == 1 else "the Cauchy–Schwarz inequality"
            )
        case "in_range":
            return f"the range {writer.relations(unfold(theorem.statement)[1].relations)}"
        case "upper_bound":
            return "bounding one value by the whole"
        case "minimize":
            return f"minimising the bound over {subject}"
        case "invert" if details.get("at") is None:
            return f"setting this probability to {writer.math(details['delta'])} and solving for {writer.name(details['unknown'])}"
        case "invert":
            return f"taking {_equation(writer, details['unknown'], details['root'])}"
        case "instantiate":
            return _instance(writer, step)
        case "specialize":
            bound = unfold(step.premises[0].statement)[0]
            pairs = zip(bound, _values(step), strict=False)
            return "taking " + listed(_equation(writer, old, new) for old, new in pairs)
    return ""


def _values(step: Step) -> list[object]:
    values: Any = step.details.get("values", ())
    return [value if isinstance(value, Symbol) else parse_expression(value) for value in values]


def _equation(writer: Writer, old: object, new: object) -> str:
    return writer.markup.math(f"{writer.printer.name(old)} = {writer.printer.name(new)}")


def _instance(writer: Writer, step: Step) -> str:
    """ "taking n = 100", or "taking δ/2 in place of δ" where an equation would be false."""
    substitution: Any = step.details.get("substitution", {})
    parts = []
    for old, new in substitution.items():
        if isinstance(old, Expr) and not isinstance(old, Variable):
            parts.append(f"{writer.math(new)} as a bound on {writer.math(old)}")
            continue
        arguments: tuple[object, ...] = ()
        while isinstance(new, Definition):
            argument, new = new.open(arguments)
            arguments += (argument,)
        is_equation = isinstance(new, Expr) and old.name not in {symbol.name for symbol in symbols(new)}
        old = old(*arguments) if arguments else old
        if old != new:
            parts.append(
                _equation(writer, old, new)
                if is_equation
                else f"{writer.name(new)} in place of {writer.name(old)}"
            )
    return "taking " + listed(parts) if parts else ""
