"""The points of a plot: each bound's curve, and the certified places to mark on it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from symbound.errors import InputError, SymboundError
from symbound.formula.nodes import Expr, variables
from symbound.numeric import point, reals
from symbound.solve import digits
from symbound.solve.bound import SIZE, Bound, is_defined
from symbound.solve.clock import Clock
from symbound.solve.comparing import common_quantity
from symbound.solve.lowest import lowest
from symbound.solve.ranges import own_region, parameter_range
from symbound.solve.sizing import require_number, sample_size, tuned_name
from symbound.solve.sweep import Floats, NumpyFunction

_POINTS = 400
_DECADES = 2  # shown on each side of what is marked
_LARGEST = 1e200
_GRID, _ZOOMS = 161, 4


@dataclass(frozen=True)
class Marker:
    """A certified place on a curve: where it meets the target, or its minimum."""

    bound: str
    kind: str
    x: Decimal
    y: Decimal


@dataclass(frozen=True)
class Trace:
    name: str
    tuned: str | None
    y: Floats  # NaN where the bound has no value
    markers: tuple[Marker, ...]


@dataclass(frozen=True)
class Chart:
    over: str
    quantity: str | None  # what the curves are bounds on
    x: Floats
    traces: tuple[Trace, ...]
    target: float | None
    loss_range: float | None
    notes: tuple[str, ...]  # such as why a bound has no marker at the target


def chart(
    bounds: Sequence[Bound],
    over: str,
    target: Expr | None,
    between: Sequence[Expr] | None,
    tune: str | None,
    seconds: float,
) -> Chart:
    tuned = [_checked(bound, over, target, tune) for bound in bounds]
    notes = [note for bound in bounds for note in (*bound.notes, *bound.notes_on_varying(over))]
    marked = [_markers(b, over, target, name, seconds, notes) for b, name in zip(bounds, tuned, strict=True)]
    places = [float(marker.x) for markers in marked for marker in markers]
    low, high = (
        _given_range(between) if between else _usual_range(bounds[0], over, [m for ms in marked for m in ms])
    )
    x = np.geomspace(low, high, _POINTS) if low > 0 else np.linspace(low, high, _POINTS)
    x = np.union1d(x, [place for place in places if low <= place <= high])
    if over == SIZE or any(over in bound.integers for bound in bounds):
        x = np.unique(np.round(x))
    if len(x) < 2:
        raise InputError(f"There is only one value of {over} from {low:g} to {high:g}.")
    traces = []
    for bound, name, markers in zip(bounds, tuned, marked, strict=True):
        function = NumpyFunction(bound)
        y = function(**{over: x}) if name is None else _tuned_values(function, bound, over, x, name)
        if not np.isfinite(y).any():
            raise InputError(f"{bound.name} has no value to draw for {over} from {low:g} to {high:g}.")
        traces.append(Trace(bound.name, name, y, tuple(m for m in markers if low <= float(m.x) <= high)))
    ceilings = {None if bound.ceiling is None else float(point.value(bound.ceiling)) for bound in bounds}
    level = None if target is None else float(point.value(bounds[0].fill(target)))
    ceiling = ceilings.pop() if len(ceilings) == 1 else None
    return Chart(over, common_quantity(bounds), x, tuple(traces), level, ceiling, tuple(notes))


def _markers(
    bound: Bound, over: str, target: Expr | None, tune: str | None, seconds: float, notes: list[str]
) -> list[Marker]:
    found = []
    try:
        found += [] if target is None else _crossings(bound, over, target, tune, seconds)
    except SymboundError as error:
        notes.append(f"{bound.name}: {error}")
    if over != SIZE and tune is None and not bound.held_fixed(over):
        with suppress(SymboundError):  # Most bounds have no minimum in most parameters.
            best = lowest(bound, over, Clock(seconds))
            # That a class of one member is best is not worth a mark, or the axis that it would take.
            if over in bound.tunable or float(best.argmin) not in _extent(bound, over):
                found.append(Marker(bound.name, "minimum", best.argmin, best.value))
    far = [marker for marker in found if marker.x and abs(marker.x.adjusted()) > math.log10(_LARGEST)]
    notes += [f"{bound.name}: {over} = {digits.short(marker.x)} is off any axis." for marker in far]
    return [marker for marker in found if marker not in far]


def _checked(bound: Bound, over: str, target: Expr | None, tune: str | None) -> str | None:
    bound.require_variable(over, "the horizontal axis")
    name = tuned_name(bound, tune, over)
    bound.require_free_to_vary(over, name)
    bound.require_values(over, *filter(None, [name]))
    if target is not None:
        require_number(bound, target, over, name)
        if not is_defined(bound.fill(target)):
            raise InputError(f"The target {target} is not a real number.")
    return name


def _crossings(bound: Bound, over: str, target: Expr, tune: str | None, seconds: float) -> list[Marker]:
    level = digits.value_of(bound.fill(target), "up")
    if over == SIZE:
        size = sample_size(bound, target, tune, seconds, symbolic=False)
        ends = [None if size.n is None else Decimal(size.n)]
        level = size.value or level
    else:
        found = parameter_range(bound, over, target, tune, Clock(seconds))
        ends = [found.least, found.greatest]
    return [Marker(bound.name, "target", end, level) for end in ends if end is not None]


def _given_range(between: Sequence[Expr]) -> tuple[float, float]:
    ends = []
    for end in between:
        if variables(end) or not is_defined(end) or not abs(value := float(point.value(end))) <= _LARGEST:
            raise InputError(
                f"The ends of the range must be numbers of size at most {_LARGEST:g}, not {end}."
            )
        ends.append(value)
    if not ends[0] < ends[1]:
        raise InputError(
            f"The range must run from a smaller number to a larger, not {between[0]} to {between[1]}."
        )
    return ends[0], ends[1]


def _usual_range(bound: Bound, over: str, markers: Sequence[Marker]) -> tuple[float, float]:
    """Some decades around the markers, or a linear stretch if one is not positive; all of it admissible."""
    least, most = (1, math.inf) if over == SIZE else _extent(bound, over)
    places = [float(marker.x) for marker in markers]
    if any(marker.x <= 0 or marker.y <= 0 for marker in markers):
        margin = 1.5 * max(map(abs, places)) or 1
        return max(least, min(places) - margin), min(most, max(places) + margin)
    if places:
        low = 10.0 ** (round(math.log10(min(places))) - _DECADES)
        high = 10.0 ** (round(math.log10(max(places))) + _DECADES)
    elif math.isfinite(most):
        low, high = (most / 1e6, most) if most > 0 else (most - 1, most)
    else:
        low, high = (10, 1e7) if over == SIZE else (least, least * 1e6) if least > 0 else (1e-3, 1e3)
    return max(low, least), min(high, most)


def _extent(bound: Bound, name: str) -> tuple[float, float]:
    with reals.precision(128):
        marks = own_region(bound, name).admissible_marks()
    return float(marks[0].ball), float(marks[-1].ball)


def _tuned_values(function: NumpyFunction, bound: Bound, over: str, x: Floats, name: str) -> Floats:
    """The least value on a grid of choices, made finer around the best one."""
    centre, width = np.zeros((len(x), 1)), 80.0
    for _ in range(_ZOOMS + 1):
        grid = centre + np.linspace(-width, width, _GRID)
        choices = np.round(np.exp(grid)) if name in bound.integers else np.exp(grid)
        values = np.nan_to_num(function(**{over: x[:, None], name: choices}), nan=np.inf, posinf=np.inf)
        centre = np.take_along_axis(grid, values.argmin(axis=1)[:, None], axis=1)
        width *= 2 / (_GRID - 1)
    best: Floats = values.min(axis=1)
    return np.where(np.isfinite(best), best, np.nan)
