from random import Random

import pytest

from tests.prover.asking import point, prove
from tests.prover.oracle import Case, objection


def confirmed(verdict, claim, assume, integers=()):
    decision = prove(claim, assume, integers=integers)
    assert decision.verdict == verdict
    assert objection(Case(claim, assume, integers), verdict, point(decision), Random(0)) is None
    return decision


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("sqrt(a) + sqrt(b) <= sqrt(a + b)", ("a >= 0", "b >= 0")),
        ("log(2/d) <= 2*log(1/d)", ("d > 0", "d < 1")),
        ("sqrt(log(2*M/d)/(2*n)) <= sqrt(log(M/d)/n)", ("M >= 1", "n >= 1", "d > 0", "d < 1")),
        ("exp(x) <= 1 + x + x**2", ("x <= 2",)),
        ("(a + b + c)**2 <= 2.9*(a**2 + b**2 + c**2)", ()),
        ("x*y <= 100*(x + y)", ("x > 0", "y > 0")),
    ],
)
def test_witnesses_are_small_and_readable(claim, assume):
    assert max(map(len, point(confirmed("refuted", claim, assume)).values())) <= 4


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        # Narrow.
        ("(x - 1.23456)**2 >= 1e-20", ()),
        ("x*exp(-x) <= 1/e - 1e-25", ()),
        ("x*log(x) >= -1/e + 1e-12", ("x > 0",)),
        ("x**2 - 3*x + exp(x) >= 0.7", ()),
        ("kl(q, p) >= 2.000001*(p - q)**2", ("q >= 0", "q <= 1", "p > 0", "p < 1")),
        ("x - x**2/2 <= log(1 + x)", ("x >= -1e-25",)),
        # Far out.
        ("log(log(x)) <= 5", ("x >= 3",)),
        ("x**0.01 <= 1000*log(x)", ("x >= 2",)),
        ("log(1/d) <= 500", ("d > 0",)),
        ("(1 + 1/x)**x <= e - 1e-20", ("x > 0",)),
    ],
)
def test_narrow_and_far_out_failures(claim, assume):
    confirmed("refuted", claim, assume)


@pytest.mark.parametrize(
    ("verdict", "claim", "assume", "where"),
    [
        ("refuted", "1 + x < exp(x)", (), "0"),
        ("refuted", "log(x) < x/e", ("x > 0",), "e"),
        ("refuted", "x + 2/x > 2*sqrt(2)", ("x > 0",), "sqrt(2)"),
        ("refuted", "exp(x) - 2*x > 2 - 2*log(2)", (), "log(2)"),
        ("refuted", "(7*x - 22)**2 > 0", (), "22/7"),
        ("undefined", "1/(x - 2.71)**2 > 0", (), "2.71"),
        ("undefined", "0*log(abs(x**2 - 3)) <= 1", ("x > 0",), "sqrt(3)"),
    ],
)
def test_a_failure_at_a_single_point(verdict, claim, assume, where):
    assert point(confirmed(verdict, claim, assume)) == {"x": where}


def test_a_single_integer():
    assert point(confirmed("refuted", "n**2 <= 2**n", ("n >= 0",), ("n",))) == {"n": "3"}


def test_a_witness_satisfies_an_assumed_equation():
    confirmed("refuted", "t <= 2", ("t == sqrt(log(1/d)/n)", "d > 0", "d < 1", "n >= 1"), ("n",))
    confirmed("refuted", "x*y <= 0.49", ("x**2 + y**2 == 1",))


def test_a_witness_that_follows_from_an_equation_has_no_idle_terms():
    assert point(prove("y <= 1", ["y == x + sqrt(2) - 1", "x == 1"]))["y"] == "sqrt(2)"
    assert point(prove("d <= 1/w - 1e-15", ["d < 1/w", "w == 1"]))["d"].startswith(("1 - ", "0.9"))


def test_both_sides_are_shown_with_the_digits_that_tell_them_apart():
    assert prove("pi <= 3.14159265358").sides == ("3.1415926535898", "3.14159265358")
    assert prove("x + 1e-80 <= x", "x > 0").message.endswith("the left larger by 1e-80.")
    assert prove("x*exp(-x) < 1/e").message.endswith("0.367879, exactly the same.")


@pytest.mark.parametrize(
    ("claim", "missing"),
    [("sqrt(a) >= 0", "a >= 0"), ("log(x) < x", "x > 0"), ("1/(1 - x)**2 >= 0", "x != 1")],
)
def test_an_undefined_claim_names_the_missing_assumption(claim, missing):
    assert str(prove(claim).missing) == missing
    assert prove(claim, missing).proved


def test_names_and_order_do_not_change_the_witness():
    first = prove("a*b + c <= a**2 + 3*b*c", ["a > 0", "b > a", "c >= 2"])
    second = prove("3*x*y + z**2 >= x + y*z", ["2 <= x", "z < y", "z > 0"])
    assert [point(first)[name] for name in "abc"] == [point(second)[name] for name in "zyx"]
