"""Minimising and root-finding along a line, in Arb's range and precision."""

from collections.abc import Callable

from flint import arb, ctx

from symbound.numeric.reals import Real

_GOLDEN = 0.381966
_NEWTON_STEPS = 60


def line_minimum(
    function: Callable[[Real], Real], start: Real, height: Real, *, limit: Real, steps: int
) -> tuple[Real, Real]:
    """A low point between -limit and limit, and its height. Heights are exact, and infinite off limits."""
    best, step = (start, height), arb(1)
    behind, ahead = None, None
    while ahead is None or behind is None:
        x = max(-limit, min(limit, (best[0] + step).mid()))
        if x == best[0] and behind is not None:
            return best
        trial = (x, function(x))
        if trial[1] < best[1]:
            behind, best, step = best, trial, step * 3
        elif behind is None:
            behind, step = trial, -step
        else:
            ahead = trial
    low, high = sorted((behind[0], ahead[0]))
    second, third = sorted((behind, ahead), key=lambda point: point[1])
    moves = [high - low] * 2
    for _ in range(steps):
        x = _vertex(best, second, third)
        if not (low < x < high and 0 < abs(x - best[0]) < moves[-2] / 2):
            farther = low if best[0] - low > high - best[0] else high
            x = (best[0] + _GOLDEN * (farther - best[0])).mid()
        moves.append(abs(x - best[0]).mid())
        trial = (x, function(x))
        if trial[1] == best[1] == second[1]:
            break
        if trial[1] < best[1]:
            best, trial = trial, best
        low, high = (trial[0], high) if trial[0] < best[0] else (low, trial[0])
        second, third = sorted((trial, second, third), key=lambda point: point[1])[:2]
    return best


def _vertex(a: tuple[Real, Real], b: tuple[Real, Real], c: tuple[Real, Real]) -> Real:
    """The turning point of the parabola through three points."""
    p, q = (a[0] - b[0]) * (a[1] - c[1]), (a[0] - c[0]) * (a[1] - b[1])
    return (a[0] - ((a[0] - b[0]) * p - (a[0] - c[0]) * q) / (2 * (p - q))).mid()


def root_near(function: Callable[[Real], Real], start: Real) -> Real | None:
    """A narrow ball that seems to hold a root, by damped Newton steps."""
    tiny, close = arb(2) ** (-ctx.prec // 2), arb(2) ** (16 - ctx.prec)
    x = start.mid()
    height = function(x).mid()
    step = None
    for _ in range(_NEWTON_STEPS):
        if step is None:
            nudge = tiny * (abs(x) + tiny)
            step = (height * nudge / (function((x + nudge).mid()).mid() - height)).mid()
        if height == 0 or abs(step) <= close * abs(x):
            return arb(x, 4 * close * abs(x))
        if not step.is_finite():
            return None
        trial = function((x - step).mid()).mid()
        if abs(trial) < abs(height):
            x, height, step = (x - step).mid(), trial, None
        else:
            step = step / 4
            if abs(step) <= close * abs(x):
                return None
    return None
