"""Whatever is certified about a random formula survives a search for a counterexample with mpmath."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

from symbound import SymboundError, optimize, sample_size
from symbound.errors import InputError, Refused
from symbound.formula.nodes import Variable, number, variables
from symbound.numeric.program import Unsure
from tests.solve.formulas import mp, random_formula, value_at

NOISE = mp.mpf(10) ** -100
SECONDS = 0.15


def meets(formula, name, x, target):
    value = value_at(formula, name, x)
    return value is not None and value <= mp.mpf(target.numerator) / target.denominator + NOISE


def check_size(rng):
    """Whether there was an answer to check."""
    formula = random_formula(rng, "n", 3) / Variable("n") ** number(Fraction(rng.randrange(3), 2))
    target = Fraction(rng.choice([1, 3, 10, 50, 200]), 100)
    try:
        found = sample_size(formula, target, timeout=SECONDS)
    except Refused:
        assert not all(meets(formula, "n", 10**300 + step, target) for step in (0, 1)) or "log" in str(
            formula
        )
        return True
    except SymboundError:
        return False
    larger = [*range(found.n, found.n + 20), *(found.n + rng.randrange(10**k) for k in range(2, 9))]
    assert all(meets(formula, "n", n, target) for n in larger), (str(formula), target)
    if found.certified and found.n > 1:
        before = value_at(formula, "n", found.n - 1)
        assert before is None or before > mp.mpf(target.numerator) / target.denominator - NOISE, (
            str(formula),
            target,
        )
    return True


def check_minimum(rng):
    formula = random_formula(rng, "x", 3) + random_formula(rng, "x", 2)
    low, high = sorted(rng.sample(range(-2, 9), 2))
    try:
        found = optimize(formula, "x", assume=f"{low} <= x <= {high}", closed_form=False, timeout=SECONDS)
    except InputError as error:
        if "There is no x" in str(error):
            assert all(value_at(formula, "x", Fraction(k, 6)) is None for k in range(6 * low, 6 * high + 1))
        return False
    except SymboundError:
        return False
    grid = (value_at(formula, "x", Fraction(k, 12)) for k in range(12 * low, 12 * high + 1))
    assert all(value is None or value >= mp.mpf(str(found.lower)) - NOISE for value in grid), (
        str(formula),
        low,
        high,
    )
    assert low <= found.argmin <= high
    assert found.lower <= found.value
    return True


def check_range(rng):
    formula, target = random_formula(rng, "x", 3), Fraction(rng.choice([1, 10, 50, 200]), 100)
    whole = rng.random() < 0.3
    try:
        options = {"assume": "0 < x <= 20", "integers": ["x"] * whole, "timeout": SECONDS}
        found = sample_size(formula, target, solve_for="x", **options)
    except Refused:
        assert not any(meets(formula, "x", Fraction(k), target - Fraction(1, 10**50)) for k in range(1, 21))
        return True
    except SymboundError:
        return False
    points = [Fraction(k, 1 if whole else 6) for k in range(1, 21 if whole else 121)]
    for x in points:
        inside = (found.least is None or found.least <= x) and (found.greatest is None or x <= found.greatest)
        value = value_at(formula, "x", x)
        assert not inside or value is None or meets(formula, "x", x, target), (
            str(formula),
            target,
            str(found),
            x,
        )
    return bool(variables(formula))


@pytest.mark.parametrize("check", [check_size, check_minimum, check_range])
def test_certificates_hold(check):
    rng, answered = random.Random(1), 0
    for _ in range(40):
        with suppress(Unsure):
            answered += check(rng)
    assert answered > 10
