"""Numbers that a person can read."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from math import floor

from flint import arb

from symbound.formula.errors import MAX_DECIMAL_EXPONENT
from symbound.formula.nodes import ONE, PI, ZERO, E, Expr, Number, call, number
from symbound.numeric.reals import Real, fraction, precision
from symbound.prover.refuter import balls

_SMALL_DENOMINATOR = 1000
_PLAIN_ZEROS = 4
_ROUND_ZEROS = 5
_FARTHEST_PLACE = 10**30


def readable(value: Fraction) -> Expr:
    """A rational in its clearest spelling: 3/4, 0.4999, 1e-30."""
    if value < 0:
        return -readable(-value) if not _is_small(value) else number(value)
    if _is_small(value):
        return number(value)
    shift = value.denominator.bit_length()
    digits, rest = divmod(value.numerator * 10**shift, value.denominator)
    return number(value) if rest else _decimal(digits, -shift)


def _is_small(value: Fraction) -> bool:
    return value.denominator <= 100 and abs(value.numerator) < (100 if value.denominator > 1 else 10**5)


def _decimal(digits: int, exponent: int) -> Expr:
    if not digits:
        return ZERO
    text = str(digits).rstrip("0")
    exponent += len(str(digits)) - len(text)
    if abs(exponent + len(text)) >= MAX_DECIMAL_EXPONENT:
        power = number(10) ** number(exponent)
        return power if text == "1" else number(int(text)) * power
    exact = Decimal(f"{text}e{exponent}")
    plain = exponent <= _ROUND_ZEROS and exponent + len(text) >= -_PLAIN_ZEROS
    return Number(Fraction(exact), f"{exact:f}" if plain else f"{exact:e}".replace("+", ""))


def magnitude(value: Real) -> int:
    """The place of the first digit."""
    place = abs(value.mid()).log_base(10).mid()
    if not abs(place) < _FARTHEST_PLACE:  # Arb aborts rather than make a huge integer
        return _FARTHEST_PLACE if place > 0 else -_FARTHEST_PLACE
    return floor(fraction(place)) if abs(place) > 1e-30 else 0


def rounded(value: Real, digits: int) -> list[Expr]:
    """The two decimals of so many digits around the value, the nearer one first."""
    if not value.is_finite() or value.mid().is_zero():
        return [ZERO]
    with precision(4 * digits + 300):
        exponent = magnitude(value) + 1 - digits
        if abs(exponent) > _FARTHEST_PLACE // 2:
            return [ZERO]
        scaled = fraction(abs(value.mid()) / arb(10) ** exponent)
    nearest = round(scaled)
    both = [_decimal(whole, exponent) for whole in (nearest, nearest + (1 if nearest < scaled else -1))]
    return [-size if value.mid() < 0 and size != ZERO else size for size in both]


def simplest_fraction(
    value: Real, tolerance: float, denominator: int = _SMALL_DENOMINATOR
) -> Fraction | None:
    """A fraction within this relative distance of the value."""
    if not 1e-12 < abs(value) < 1e12:
        return None
    exact = fraction(value)
    guess = exact.limit_denominator(denominator)
    return guess if abs(guess - exact) <= tolerance * abs(exact) else None


def _times(factor: Fraction, unit: Expr) -> Expr:
    top = unit if factor.numerator == 1 else number(factor.numerator) * unit
    return top if factor.denominator == 1 else top / factor.denominator


# How to undo a shape, and how to build it from a rational.
_SHAPES: list[tuple[Callable[[Real], Real], Callable[[Fraction], Expr]]] = [
    (lambda x: x, number),
    (lambda x: x * x, lambda r: call("sqrt", r)),
    (lambda x: x / arb.const_e(), lambda r: _times(r, E)),
    (lambda x: x * arb.const_e(), lambda r: number(r) / E),
    (arb.log, lambda r: call("exp", r)),
    (arb.exp, lambda r: call("log", r)),
    (lambda x: x * x * x, lambda r: number(r) ** (ONE / 3)),
    (lambda x: x / arb.pi(), lambda r: _times(r, PI)),
    (lambda x: x / arb.const_log2(), lambda r: _times(r, call("log", 2))),
    (lambda x: x * arb.const_log2(), lambda r: number(r) / call("log", 2)),
    (lambda x: x - arb.const_e(), lambda r: E + r if r > 0 else E - -r),
]


def recognised(value: Real, tolerance: float, denominator: int = _SMALL_DENOMINATOR) -> Iterator[Expr]:
    """Simple closed forms within this relative distance of the value."""
    if abs(value) < tolerance:
        yield ZERO
    for undo, build in _SHAPES:
        guess = simplest_fraction(undo(abs(value)), tolerance, denominator)
        if guess and abs(balls.evaluate(build(guess), {}) / abs(value) - 1) < 10 * tolerance:
            yield build(guess) if value > 0 else -build(guess)


def decimal_text(value: Real, digits: int) -> str:
    """An approximation, for display."""
    if not value.is_finite():
        return "too large to show"
    size = str(value.mid().str(digits, radius=False))
    mantissa, mark, exponent = size.partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent.lstrip("+")
