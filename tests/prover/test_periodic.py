"""sin, cos and erf are bounded, and the first two oscillate. No argument may take them for anything else."""

import math

import pytest

import symbound
from symbound import Refused, Undecided
from tests.engine.running import proves
from tests.prover.asking import prove

# A true claim, a false one beside it, and the assumptions of both.
NEIGHBOURS = [
    ("sin(x) <= 1", "sin(x) < 1", []),
    ("cos(x) >= -1", "cos(x) > -1", []),
    ("abs(erf(x)) < 1", "erf(x) < 0.999999", []),
    ("sin(x)**2 + cos(x)**2 == 1", "sin(x)**2 + cos(2*x)**2 == 1", []),
    ("sin(x - y) == -sin(y - x)", "cos(x - y) == -cos(y - x)", []),
    ("cos(-x) == cos(x)", "erf(-x) == erf(x)", []),
    ("sin(x) <= x", "sin(x) >= 0", ["x >= 0"]),
    ("abs(sin(x)) <= abs(x)", "sin(x) <= x", []),
    ("cos(x) >= 1 - x**2/2", "cos(x) >= 1 - x**2/2.01", []),
    ("erf(x) < erf(y)", "sin(x) <= sin(y)", ["0 < x < y"]),
    ("x*erf(x) >= 0", "x*sin(x) >= 0", []),
    ("sin(x) > 0", "sin(x + 0.15) > 0", ["0.01 <= x <= 3"]),
    ("cos(x) > 0", "cos(x + 0.1) > 0", ["0 <= x <= 1.5"]),
    ("sin(x)/x <= 1/1000", "sin(x)/x <= 1/1100", ["x >= 1000"]),
    ("x + sin(1/x) >= -1", "x + sin(1/x) >= -0.99", ["x > 0"]),
    ("erf(x) + 1/x > 0", "erf(x) + 1/x > 1.01", ["x > 0"]),
    ("sin(pi) + cos(3*pi) + sin(-pi/2) == -2", "sin(pi/3) == 0", []),
    ("sin(355) < 0", "sin(355) < -0.0001", []),
    ("erf(1) > 0.8427", "erf(1) > 0.8428", []),
    ("sqrt(1 + cos(x)) >= 0", "sqrt(1 + cos(x)) >= 0.01", []),
]


@pytest.mark.parametrize(("true", "false", "assumptions"), NEIGHBOURS)
def test_a_true_claim_is_proved_and_its_false_neighbour_refuted(true, false, assumptions):
    assert prove(true, assumptions).proved
    assert not proves(f"{false} | {'; '.join(assumptions)}"), "the search alone, with no refuter before it"
    assert prove(false, assumptions).verdict == "refuted"


def test_an_equation_with_many_solutions_does_not_define_its_variable():
    assert prove("x == y", ["sin(x) == sin(y)"]).verdict in ("refuted", "unknown")
    assert prove("x <= 4", ["sin(x) == 0"]).verdict in ("refuted", "unknown")
    assert prove("x == y", ["erf(x) == erf(y)"]).proved


def test_a_bounded_function_hides_no_undefined_argument():
    for claim in ("sin(1/x) <= 1", "erf(log(x)) <= 1", "1/cos(x) != 0"):
        assert prove(claim).verdict == "undefined"


def test_a_sample_size_comes_after_the_last_swing_above_the_target():
    last = max(n for n in range(1, 400) if (2 + math.sin(n)) / n > 0.01)
    result = symbound.sample_size("(2 + sin(n))/n", "0.01")
    assert (result.n, result.certified) == (last + 1, True)


@pytest.mark.parametrize("bound", ["1 + cos(n) + 1/n", "erf(n)", "sin(log(n))**2"])
def test_a_bound_that_keeps_coming_back_has_no_sample_size(bound):
    with pytest.raises((Refused, Undecided)):
        symbound.sample_size(bound, "0.5")


def test_a_minimum_is_the_lowest_of_many():
    found = symbound.optimize("cos(t) + (t - 9)**2/100", "t")
    least = min(math.cos(k / 1000) + (k / 1000 - 9) ** 2 / 100 for k in range(-20_000, 40_000))
    assert float(found.value) == pytest.approx(least, abs=1e-6)
