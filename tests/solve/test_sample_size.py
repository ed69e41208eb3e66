import subprocess
import sys
from decimal import Decimal

import pytest

from symbound import InputError, Refused, Undecided, evaluate, sample_size

FINITE = {"card": 1000, "delta": 0.05, "l": 1}
COVER = {"G": 1, "delta": 0.05, "l": 1}


@pytest.mark.parametrize(
    ("formula", "target", "n"),
    [
        ("log(n)/n", 0.01, 648),
        ("log(8)/log(n)", "1/2", 64),
        ("2**(-n)", "1/1024", 10),
        ("max(0.1, 1/sqrt(n))", 0.1, 100),
        ("0.1 - 1/n", 0.1, 1),
        ("n/(n + 1)", 2, 1),
        ("(n + 1)/(2*n)", 0.501, 500),
        ("1/(n - 10**7)", 0.5, 10**7 + 2),
        ("1/n + exp(-(n - 10**9)**2)", 0.01, 10**9 + 3),
        ("ceil(log2(n))/n", 0.01, 1100),
        ("1/floor(sqrt(n))", 0.01, 10_000),
        ("2**n/factorial(n)", 1e-10, 18),
        ("sqrt(n + 1) - sqrt(n)", 0.001, 250_000),
        ("exp(-n)", "1e-400", 922),
    ],
)
def test_ties_poles_steps_and_late_bumps(formula, target, n):
    found = sample_size(formula, target)
    assert (found.n, found.certified) == (n, True)
    assert found.value <= evaluate(target).value


@pytest.mark.parametrize(
    ("formula", "target", "options", "reason"),
    [
        ("0.1 + 1/sqrt(n)", 0.05, {}, "its floor 0.1."),
        ("0.1 + 1/sqrt(n)", 0.1, {}, "its floor 0.1, from above"),
        ("1/sqrt(n)", 0, {}, "its floor 0"),
        ("(n + 1)/(2*n)", 0.4, {}, "its floor 0.5"),
        ("1/n + n/10**30", 0.01, {}, "keeps growing"),
        ("sqrt(100 - n)", 5, {}, "not a real number for any large n"),
        ("1/n", 0.1, {"assume": "n <= 100"}, "n <= 100 fails for every large n"),
        ("1/(n*x) + x", 0.1, {"tune": "x", "assume": "x >= 0.2"}, "its floor 0.2"),
    ],
)
def test_a_target_out_of_reach_names_the_floor(formula, target, options, reason):
    with pytest.raises(Refused) as error:
        sample_size(formula, target, **options)
    assert reason in str(error.value)


def test_what_cannot_be_decided_is_not_answered():
    with pytest.raises(Undecided):
        sample_size("(-1)**n/n", 0.01, timeout=0.5)


def test_the_limit_on_n():
    with pytest.raises(InputError, match=r"more than 10\*\*1000 samples"):
        sample_size("1/log(n)", 1e-5)


@pytest.mark.parametrize(
    ("bound", "target", "values", "options", "n"),
    [
        ("1/(n*x) + x", 0.1, {}, {"tune": "x", "assume": "x > 0"}, 400),  # a tie at the best x
        ("k/n + 2**(-k)", 0.01, {}, {"tune": "k", "integers": "k", "assume": "k >= 1"}, 1109),
        ("covering", 0.05, {**COVER, "m": 1000}, {}, 4029),  # no best radius, only an infimum
        ("covering", 3, {**COVER, "m": "(1/eps)**20"}, {}, 4),  # the edge wins
        ("covering", 0.1, {**COVER, "m": "ceil(1/eps)**5"}, {}, 2921),
        ("covering", 0.1, {**COVER, "m": "(1/eps)**5"}, {"assume": "eps <= 1/n"}, 3368),
    ],
)
def test_tuning(bound, target, values, options, n):
    found = sample_size(bound, target, values, **options)
    assert (found.n, found.certified) == (n, True)
    assert evaluate(bound, {**values, **found.tuned, "n": n}).value <= Decimal(str(target))


def test_a_radius_that_is_set_is_not_tuned():
    found = sample_size("covering", 0.1, {**COVER, "m": "(3/eps)**10", "eps": "1/sqrt(n)"})
    assert (found.n, found.tuned) == (7262, {})


@pytest.mark.parametrize(
    ("bound", "target", "values", "name", "least", "greatest"),
    [
        ("finite-class", 0.05, {**FINITE, "n": 10**4}, "delta", "8.2635596727147784629e-9", None),
        ("finite-class", 0.05, {**FINITE, "n": 10**4}, "card", None, "1214212441416"),
        ("finite-class", 0.05, {**FINITE, "n": 10**9}, "card", None, "5.9233861472813643908e2168111"),
        ("vc", 0.1, {"delta": 0.05, "n": 10**5}, "d", None, "54"),
        ("1/sqrt(x)", 0.1, {}, "x", "100", None),
        ("kl(0.24, p)", "log(40)/800", {}, "p", "0.20065891259868315689", "0.28252880113840337198"),
        (
            "covering",
            0.1,
            {**COVER, "m": "(3/eps)**10", "n": 10**4},
            "delta",
            "1.6207612901787726554e-11",
            None,
        ),
    ],
)
def test_solving_for_another_parameter(bound, target, values, name, least, greatest):
    values = {key: value for key, value in values.items() if key != name}
    found = sample_size(bound, target, values, solve_for=name)
    assert (found.least, found.greatest) == (least and Decimal(least), greatest and Decimal(greatest))
    assert found.certified


def test_no_class_is_small_enough():
    with pytest.raises(Refused, match=r"floor is 0\.573188"):
        sample_size("finite-class", 0.05, {"n": 10, "delta": 0.05, "l": 1}, solve_for="card")


def test_a_target_for_the_risk_of_a_posterior():
    values = {"KL": 5, "delta": 0.05, "R_hat": 0.24}
    n = sample_size("pac-bayes-kl", 0.3, values).n
    before, at = (evaluate("pac-bayes-kl", {**values, "n": size}) for size in (n - 1, n))
    assert at.value <= Decimal("0.3") < before.lower
    with pytest.raises(Refused, match="the empirical risk"):
        sample_size("pac-bayes-kl", 0.2, values)


@pytest.mark.parametrize(
    ("bound", "target", "values", "sizes"),
    [
        ("finite-class", 0.05, FINITE, (2120, 4029)),
        ("covering", 0.1, {**COVER, "m": "(3/eps)**10"}, (4116, 5752)),
    ],
)
def test_slack_finds_the_split_of_the_root(bound, target, values, sizes):
    (step,) = sample_size(bound, target, values, slack=True).slack
    assert (step.step, step.n_before, step.n_after) == ("relax by sqrt_subadditive", *sizes)


def test_the_corollary_is_a_theorem():
    theorem = sample_size("finite-class", 0.05, FINITE).theorem
    assert str(theorem) == "Phi <= 0.05, except with probability 0.05"
    assert {"n >= 4029", "|F| <= 1000"} <= set(map(str, theorem.hypotheses))
    assert sample_size("1/n", 0.1).theorem is None


def test_the_corollary_in_latex(cli):
    run = cli(
        "sample-size",
        "finite-class",
        "--target",
        "0.05",
        *(f"--set={k}={v}" for k, v in FINITE.items()),
        "--latex",
    )
    assert run.code == 0
    assert r"\begin{corollary}" in run.out
    assert "4029" in run.out.replace("{,}", "").replace(r"\,", "")


def test_a_table_keeps_going_past_a_refusal(cli):
    arguments = ["sample-size", "1/sqrt(n)", "c + 1/n", "--target", "5%", "--set", "c=0.1"]
    run = cli(*arguments)
    assert run.code == 1
    assert run.out.splitlines()[1].split() == ["1/sqrt(n)", "400", "certified"]
    assert [row["n"] for row in cli(*arguments, "--json").rows] == [400, None]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["finite-clas"], "Did you mean finite-class?"),
        (["1/n", "--symbolc"], "There is no option --symbolc"),
        (["1/n", "--set", "n=5"], "n is set to 5"),
        (["1/N"], "Did you mean N?"),
        (["1/n", "--slack"], "a formula has none"),
        (["1/n", "--assume", "m > 1"], "about none of the bound's parameters"),
        (["1/n", "--timeout", "0"], "time limit"),
    ],
)
def test_bad_requests_exit_2(cli, arguments, message):
    run = cli("sample-size", *arguments, "--target", "0.1")
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_numbers_need_no_heavy_import():
    script = (
        "import sys, symbound; assert symbound.sample_size('log(n)/n', 0.01).n == 648;"
        "assert not {'sympy', 'numpy', 'z3', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_value_at_a_jump_is_exact():
    found = sample_size("ceil((n+1)*(1-alpha))/n", 1, {"alpha": 0.05})
    assert (found.n, found.value, found.certified) == (19, 1, True)
