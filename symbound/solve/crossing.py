"""A quick guess at the integer where a falling function crosses a target. Nothing trusts it."""

from collections.abc import Callable
from math import isqrt

from flint import arb

from symbound.formula.nodes import Expr
from symbound.numeric import reals
from symbound.numeric.reals import Real
from symbound.solve.curves.curve import ball_of

MAX_DIGITS = 1000
MAX_SIZE = 10**MAX_DIGITS
_START = 1 << 20
_MOST_STEPS = 200


def bits_for(n: int) -> int:
    """A precision that tells n from n + 1 with room to spare, from a short list so that caches hit."""
    return (n.bit_length() + 144) // 64 * 64


def guess_crossing(value_at: Callable[[int], Real | None], target: Expr) -> int | None:
    """By secants on log-log axes, where most bounds are nearly straight."""
    missed, met, n = 0, None, _START
    trail: list[tuple[Real, Real]] = []
    for _ in range(_MOST_STEPS):
        with reals.precision(bits_for(n)):
            value, level = value_at(n), ball_of(target)
            if value is None or value > level:
                missed = n
            else:
                met = n
            if met == missed + 1:
                return met
            gap = None if value is None else (value / level).log() if level > 0 else value - level
            trail = [*trail[-2:], (arb(n).log().mid(), gap.mid())] if gap and gap.is_finite() else []
            proposal = n - 1 if gap is not None and gap.contains(0) else _secant(trail, n)
        if proposal is not None and missed <= proposal <= (met or MAX_SIZE):
            n = max(missed + 1, min(proposal, (met or MAX_SIZE) - 1))
        elif met is None:
            n = min(missed * missed, MAX_SIZE)
        else:
            n = max(isqrt(missed * met), missed + 1) if met > 4 * missed > 0 else (missed + met) // 2
            n = n if missed else max(isqrt(met), 1)
        if missed >= MAX_SIZE:
            break
    return None


def _secant(trail: list[tuple[Real, Real]], n: int) -> int | None:
    if len(trail) < 2:
        return None if not trail else n // 2 if trail[0][1] < 0 else 2 * n
    (u0, g0), (u1, g1) = trail[-2:]
    if len(trail) == 3 and not 2 * abs(g1) < abs(trail[0][1]):
        return None
    crossing = u1 - g1 * (u1 - u0) / (g1 - g0)
    if not crossing < 3 * MAX_DIGITS:
        return None
    return int(crossing.mid().exp().mid().ceil().mid().fmpz()) if crossing > 0 else 1
