"""The minimum of a bound over one parameter, when all the others are numbers."""

from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from symbound.errors import InputError, Refused, Undecided
from symbound.formula.nodes import Expr, substitute
from symbound.numeric import reals
from symbound.numeric.program import NoValue
from symbound.solve import digits
from symbound.solve.bound import Bound
from symbound.solve.clock import Clock
from symbound.solve.curves.marks import Mark
from symbound.solve.curves.minimum import Escape, Search
from symbound.solve.curves.region import Region
from symbound.solve.tuning import region_at

# The precision, and the bits to which a minimiser is located. The second try is for cancellation.
_ATTEMPTS = ((192, 84), (1024, 400))


class Lowest(NamedTuple):
    """No admissible point has a value below `lower`, and `place` has one of at most `value`."""

    argmin: Decimal
    place: Expr
    value: Decimal
    lower: Decimal


def lowest(bound: Bound, name: str, clock: Clock) -> Lowest:
    for precision, bits in _ATTEMPTS:
        with reals.precision(precision):
            region = region_at(bound, name, {})
            search = Search(region, clock, bits=bits)
            try:
                search.run()
            except Undecided as error:
                raise Undecided(f"{error} {_unsettled(search, name)}") from None
            for escape in search.escapes:
                if escape.limit.high < search.attained_bottom:
                    raise _no_minimum(bound, name, min(search.escapes, key=lambda e: e.limit.low))
            if search.best is not None and search.settled:
                return _written(region, search, search.best)
            if search.best is None and search.bottom > 0 and not search.bottom.is_finite():
                raise InputError(
                    f"There is no {name} that meets the conditions and gives {bound.name} a value."
                )
            if search.gave_up:
                break
    raise Undecided(_unsettled(search, name))


def _written(region: Region, search: Search, best: Mark) -> Lowest:
    value, lower = digits.rounded(search.value, "up"), digits.rounded(search.bottom.min(search.value), "down")
    if best.formula is not None or best.ball.bits() < 30:
        with suppress(NoValue):
            exact = substitute(region.curve.formula, {region.variable: best.exactly})
            value = min(value, digits.value_of(exact, "up"))
    return Lowest(_decimal(region, best), best.exactly, value, lower)


def _decimal(region: Region, best: Mark) -> Decimal:
    """The minimiser in 20 digits, rounded away from an edge or a jump."""
    nearest = digits.rounded(best.ball, "nearest")
    for choice in (nearest, digits.rounded(best.ball, "down"), digits.rounded(best.ball, "up")):
        mark = Mark.at(digits.as_formula(choice))
        try:
            here, there = region.curve.accurate(mark), region.curve.accurate(best)
            if region.admits(mark) and not here - there > (abs(there) + abs(best.ball)) / 10**8:
                return choice
        except NoValue:
            continue
    return nearest


def _no_minimum(bound: Bound, name: str, escape: Escape) -> Refused:
    edge, limit, from_below = escape
    if edge.finite:
        way = f"as {name} {'rises' if from_below else 'falls'} to {digits.about(edge.ball)}, which is not admissible"
    else:
        way = f"as {name} tends to {'infinity' if edge.ball > 0 else 'minus infinity'}"
    if not limit.low.is_finite():
        end = "with no lower bound in sight"
    elif limit.low <= 0 <= limit.high and limit.high - limit.low < 1e-5:
        end = "towards its infimum 0"
    else:
        low, high = digits.about(limit.low), digits.about(limit.high)
        end = f"towards its infimum {low}" if low == high else f"to between {low} and {high}"
    limited = bound.conditions_on(name)
    advice = "" if limited else f' To limit {name}, assume a range, as in --assume "{name} > 0".'
    message = f"{bound.name} has no minimum: it keeps falling, {end}, {way}.{advice}"
    return Refused(" ".join([message, *bound.advice_on_tuning(name)]))


def _unsettled(search: Search, name: str) -> str:
    if search.best is None:
        return f"No admissible {name} was found, and none was ruled out."
    found = (
        f"The least value found is {digits.about(search.value)}, at {name} = {digits.about(search.best.ball)}"
    )
    if not search.bottom.is_finite():
        return f"{found}, but no lower bound was proved: the bound may fall without limit."
    return f"{found}. None is below {digits.about(search.bottom)}, but no minimum was established."
