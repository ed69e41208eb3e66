"""Runs a user's function at a few inputs, since Python may not do what its source seemed to say."""

import inspect
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from random import Random
from typing import Any

from symbound.export.code.execution import Behaviour
from symbound.export.code.source import Function
from symbound.formula.nodes import Apply, Expr, Relation, as_expr, number, substitute, walk
from symbound.numeric import point
from symbound.numeric.program import NoValue, Undefined

Input = Mapping[str, Expr]

_ATTEMPTS = 2000
# Wide enough for single precision, which JAX uses. The proof is what excludes a smaller difference.
_TOLERANCE = 1e-4
_SINGLE_RANGE, _DOUBLE_RANGE = 1e30, 1e300


@dataclass(frozen=True)
class Outcome:
    """What the function returned at an input, or what it raised."""

    value: float | None
    error: str | None = None

    def agrees_with(self, expected: float) -> bool:
        return self.value is not None and math.isclose(self.value, expected, rel_tol=_TOLERANCE, abs_tol=1e-9)


def random_inputs(
    names: Sequence[str], integers: Iterable[str], conditions: Sequence[Relation]
) -> Iterator[Input]:
    """Seeded, of moderate size, and not round, so that rounding does not tip a ceiling or a branch."""
    random, whole = Random(0), set(integers)
    for _ in range(_ATTEMPTS if names else 1):
        found = {}
        for name in names:
            sign = random.choice((1, 1, 1, -1))
            size = 10 ** random.uniform(0 if name in whole else -3, 3)
            found[name] = (
                number(sign * round(size)) if name in whole else as_expr(sign * float(f"{size:.6g}"))
            )
        if holds(conditions, found):
            yield found


def holds(conditions: Iterable[Relation], at: Input) -> bool:
    with suppress(NoValue):
        return all(point.holds(condition, at) for condition in conditions)
    return False


def fits_floats(formulas: Iterable[Expr], at: Input, behaviour: Behaviour) -> bool:
    """Whether no part overflows or underflows. A part with no value belongs to a branch that is not taken."""
    largest = _SINGLE_RANGE if "jax" in behaviour.libraries else _DOUBLE_RANGE
    for part in {part for formula in formulas for part in walk(formula) if isinstance(part, Apply)}:
        try:
            size = abs(point.value(substitute(part, at), bits=0))
        except Undefined:
            continue
        except NoValue:
            return False
        if size > largest or 0 < size < 1 / largest:
            return False
    return True


def run(function: Function, arguments: Input, behaviour: Behaviour) -> Outcome:
    assert function.live is not None
    values: dict[str, Any] = {name: _python_number(value) for name, value in arguments.items()}
    if "torch" in behaviour.libraries:  # Its functions take no Python numbers.
        torch = import_module("torch")
        values = {name: torch.tensor(value, dtype=torch.float64) for name, value in values.items()}
    try:
        call = inspect.BoundArguments(function.live.signature, values)
        call.apply_defaults()
        result: Any = function.live.called(*call.args, **call.kwargs)
        value = complex(result)
    except Exception as error:
        return Outcome(None, f"{type(error).__name__}: {error}")
    return (
        Outcome(None, f"it returns {result}") if value.imag or math.isnan(value.real) else Outcome(value.real)
    )


def _python_number(constant: Expr) -> int | float:
    exact: Fraction | None = point.exact_value(constant)
    return int(exact) if exact is not None and exact.denominator == 1 else float(point.value(constant))
