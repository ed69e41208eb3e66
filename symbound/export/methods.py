"""What a paper calls each rule. A phrase is a noun ("Jensen's inequality") or an action ("taking logarithms")."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from symbound.elaborate.parse import parse_relations
from symbound.errors import InputError
from symbound.export.outline import substitution_of
from symbound.export.terms import as_coordinate
from symbound.export.writer import Writer, listed
from symbound.formula.nodes import Expr, Variable, variables
from symbound.kernel.nodes import subparts, symbols
from symbound.kernel.terms import Definition, Expectation, Sum, Total, unfold
from symbound.kernel.theorem import Step, Theorem

_NAMES = {
    "approximate": "passing to the nearest centre",
    "rectangle": "comparing the integral with a rectangle",
    "azuma": "Azuma's inequality",
    "cases": "joining the two cases",
    "hoeffding_lemma": "Hoeffding's lemma",
    "integrable": "domination",
    "replace_one": "the exchangeability of a point of the sample with a new one",
    "split_integral": "splitting the integral",
    "telescope": "telescoping",
    "ville": "Ville's inequality",
    "binomial_tail": "the binomial law of the count",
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
}
THIS_TAIL = "the right side"


def is_action(phrase: str) -> bool:
    first = phrase.partition(" ")[0]
    return first.endswith("ing") and first.islower()


def method(writer: Writer, theorem: Theorem) -> str:
    """The phrase for the step that ends in the theorem; nothing for plain algebra."""
    step = theorem.step
    assert step is not None
    if step.rule == "instantiate":
        return instance(writer, [theorem])
    if step.reason:
        return _authors(writer, step.reason)
    return _NAMES.get(step.rule) or _described(writer, theorem, step)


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
        case "take_integral":
            return f"integrating over {subject}"
        case "doubling":
            return f"induction on the number of times that {subject} can be doubled"
        case "chain":
            return f"chaining the steps over {subject}"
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
            return f"the range {writer.relations(writer.unfold(theorem.statement)[1].relations)}"
        case "upper_bound" if isinstance(details["term"], Total | Sum):
            return "the fact that no term exceeds the sum"
        case "upper_bound":
            return "the definition of the supremum"
        case "minimize":
            return f"taking the infimum of the right side over {subject}"
        case "invert" if details.get("at") is None:
            level, unknown = writer.math(details["delta"]), writer.name(details["unknown"])
            return f"setting {THIS_TAIL} to {level} and solving for {unknown}"
        case "invert":
            return f"taking {_equation(writer, details['unknown'], details['root'])}"
        case "exchange":
            kinds = {type(part) for part in subparts(theorem.statement)}
            if Expectation not in kinds:
                return "exchanging the order of summation"
            return f"exchanging the {'sum with the expectation' if Total in kinds else 'order of averaging'}"
        case "specialize":
            bound = unfold(step.premises[0].statement)[0]
            pairs = zip(bound, details["terms"], strict=False)
            equations = [_equation(writer, old, new) for old, new in pairs if old != new]
            return f"taking {listed(equations)}" if equations else ""
    return ""


def _equation(writer: Writer, old: object, new: object) -> str:
    return writer.markup.math(f"{writer.printer.name(old)} = {writer.printer.name(new)}")


def instance(writer: Writer, theorems: Sequence[Theorem]) -> str:
    """What steps of `instantiate` put into the first one's premise: "taking n = 100", or nothing."""
    steps = [theorem.step for theorem in theorems if theorem.step]
    known = steps[0].premises[0].symbols
    parts = [
        _replacement(writer, old, new)
        for old, new in substitution_of(*theorems).items()
        if symbols(old) <= known
    ]
    # The star on a chosen value says what the reason would.
    reasons = [
        _authors(writer, step.reason)
        for theorem, step in zip(theorems, steps, strict=True)
        if step.reason and not any(is_chosen(step, old) for old in substitution_of(theorem))
    ]
    values = listed(filter(None, parts))
    if values and reasons:
        return f"taking {values} ({listed(reasons)})"
    return f"taking {values}" if values else listed(reasons)


def is_chosen(step: Step, parameter: object) -> bool:
    """Whether the step picks a value that is the author's to choose."""
    return isinstance(parameter, Variable) and step.reason == f"the best choice of {parameter.name}"


def _replacement(writer: Writer, old: Any, new: Any) -> str:
    """An equation, or "δ/2 in place of δ" where an equation would be false."""
    if isinstance(old, Expr) and not isinstance(old, Variable):
        return f"{writer.math(new)} as a bound on {writer.math(old)}"
    arguments: list[object] = []
    while isinstance(new, Definition):
        argument, new = new.open(*arguments, writer.printer.reserved)
        arguments.append(argument)
    if arguments:
        arguments[0], new = as_coordinate(arguments[0], new)
    is_equation = isinstance(new, Expr) and old.name not in {symbol.name for symbol in symbols(new)}
    before, after = writer.name(old(*arguments) if arguments else old), writer.name(new)
    if before == after:
        return ""
    return (
        _equation(writer, old(*arguments) if arguments else old, new)
        if is_equation
        else f"{after} in place of {before}"
    )
