"""A bound, or the closed form for a sample size, as a Python function."""

from collections import Counter
from collections.abc import Iterable
from string import ascii_lowercase

from symbound.errors import InputError, Undecided
from symbound.export.code.writing import Routine
from symbound.export.measure import width
from symbound.export.printer import to_latex
from symbound.formula.nodes import ONE, Apply, Expr, Variable, call, replace, variables, walk
from symbound.solve.bound import SIZE, Bound
from symbound.solve.guarantee import guarantee_of
from symbound.solve.sizing import SampleSize

_WIDEST_STEP = 170.0  # In points: a line of pseudo-code is indented, and starts with its variable.
_NAMES = [letter for letter in ascii_lowercase if letter not in "efijlno"]


def bound_routine(bound: Bound) -> Routine:
    risk, guarantee = bound.empirical_risk, guarantee_of(bound)
    parameters, theorem = _ordered(variables(bound.formula, *filter(None, [risk]))), bound.theorem
    for term in (bound.as_written(name) for name in parameters if name in bound.opaque):
        raise InputError(
            f"{term} cannot be written in Python. Give it a formula with --set '{term}=FORMULA'."
        )
    what = f"The bound of {bound.name} on {guarantee.subject}." if guarantee else "The value of the formula."
    meanings = [f"{name}: {bound.meanings[name]}." for name in parameters if bound.meanings.get(name)]
    needs = list(map(str, bound.conditions_on(*parameters, *bound.limiting)))
    doc = [what, *meanings, *[f"It needs {', '.join(needs)}."] * bool(needs)]
    is_long = width(to_latex(bound.formula)) > 2 * _WIDEST_STEP
    steps, result = _in_steps(bound.formula, set(parameters)) if is_long else ({}, bound.formula)
    if risk is not None:
        result = call("kl_inverse", risk, result)
    return Routine(bound.name if theorem and theorem.name else "bound", parameters, result, doc, steps)


def size_routine(size: SampleSize) -> Routine:
    if size.closed_form is None:
        raise InputError("This sample size has no closed form. Ask for one with symbolic=True.")
    if size.n is None and not size.certified:
        raise Undecided(f"The closed form for the sample size of {size.name} was not proved sufficient.")
    n = Variable(SIZE)
    conditions = [c.mirrored() if c.right == n else c for c in size.conditions]
    floors = [c for c in conditions if c == (n >= c.right) and SIZE not in variables(c.right)]
    needs = [c for c in conditions if c not in floors]
    least = [size.closed_form, *(floor.right for floor in floors if floor.right != ONE)]
    result = call("ceil", call("max", *least) if len(least) > 1 else least[0])
    parameters = _ordered(name for name in variables(result, *needs) if name != SIZE)
    steps, result = _in_steps(result, {SIZE, *parameters})
    back = {part: Variable(name) for name, part in _spelt_out(steps).items()}
    checks = [need.map(lambda side: replace(side, back)) for need in needs]
    doc = [f"A sample size from which on the bound of {size.name} is at most {size.target}."]
    if any(SIZE in variables(check) for check in checks):
        steps, result = {**steps, SIZE: result}, n
    return Routine("sample_size", parameters, result, doc, steps, checks)


def _ordered(names: Iterable[str]) -> list[str]:
    """n and δ first, as in every bound's signature."""
    return sorted(names, key=lambda name: (name != SIZE, name != "delta"))


def _in_steps(result: Expr, taken: set[str]) -> tuple[dict[str, Expr], Expr]:
    """Names for the parts that repeat or that make a line too long, each defined before it is used."""
    steps: dict[str, Expr] = {}
    for name in (name for name in _NAMES if name not in taken):
        counts: Counter[Expr] = Counter(
            node for node in walk(result) if isinstance(node, Apply) and node is not result
        )
        widths = {part: width(to_latex(part)) for part in counts}
        repeated = [part for part, count in counts.items() if count > 1 and widths[part] > _WIDEST_STEP / 5]
        # The argument of W gets a name in any case, since the conditions speak of it.
        arguments = [
            _unsigned(part.args[0]) for part in counts if isinstance(part, Apply) and "LambertW" in part.op
        ]
        too_long = list(counts) if width(to_latex(result)) > _WIDEST_STEP else []
        parts = [part for part in arguments if part in counts] or repeated or too_long
        fitting = [part for part in parts if widths[part] <= _WIDEST_STEP] or [
            p for p in too_long if widths[p] <= _WIDEST_STEP
        ]
        if not fitting:
            break
        steps[name] = max(fitting, key=widths.__getitem__)
        result = replace(result, {steps[name]: Variable(name)})
    return steps, result


def _spelt_out(steps: dict[str, Expr]) -> dict[str, Expr]:
    found: dict[str, Expr] = {}
    for name, value in steps.items():
        found[name] = replace(value, {Variable(known): part for known, part in found.items()})
    return found


def _unsigned(expr: Expr) -> Expr:
    return expr.args[0] if isinstance(expr, Apply) and expr.op == "neg" else expr
