"""What a user is told beside an answer, or in place of one."""

import pytest

from symbound import InputError, Refused, evaluate, optimize, sample_size
from symbound.rules import cite, publish, relax
from symbound.terms import Phi, n, sqrt

COVER = {"G": 1, "delta": 0.05, "l": 1}
KL = {"KL": 5, "delta": 0.05}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate("finite-class", {"|F|": 10}), "card (the number of members of the class)"),
        (lambda: evaluate("1/n", {"n": "10k"}), "k (in n = 10*k)"),
        (lambda: evaluate("covering", {"m": "3/eps", "eps": 5}), "outside its range at eps = 5"),
        (lambda: evaluate("pac-bayes-kl", {**KL, "n": 9, "R_hat": "q"}), "needs a value for q"),
        (lambda: sample_size("pac-bayes-kl", 0.1, {**KL, "R_hat": "1/n"}), "must not depend on n"),
        (lambda: sample_size("symmetrization", 0.1), "Set Rad to a formula in n"),
        (lambda: sample_size("1/m", 0.1), "It depends on m."),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError) as error:
        call()
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("call", "note"),
    [
        (lambda: evaluate("pac-bayes-kl", {**KL, "n": 9}), "Set R_hat for the bound on the risk"),
        (lambda: sample_size("rademacher", 0.1, {"Rad": 0.01, "delta": 0.05, "l": 1}), "same at every n"),
        (lambda: sample_size("covering", 0.1, {**COVER, "m": 1000}), "a smaller eps costs nothing"),
    ],
)
def test_notes(call, note):
    result = call()
    assert note in result.notes[0]
    assert note in str(result)


def test_an_answer_about_a_conditional_theorem_says_so():
    mine = publish(relax(cite("Folklore", Phi <= 1 / sqrt(n)), 2 / sqrt(n)), "mine")
    for result in (evaluate(mine, {"n": 4}), sample_size(mine, 0.1)):
        assert result.notes == ("mine is conditional on what it cites: Folklore.",)


def test_a_target_out_of_reach_of_two_parameters():
    with pytest.raises(Refused, match="no admissible delta and eps meet it"):
        sample_size("covering", 0.1, {"m": "(3/eps)**10", "G": 1, "l": 1, "n": 100}, solve_for="delta")


def test_a_cover_that_is_rounded_up():
    values = {**COVER, "m": "ceil(1/eps**3)"}
    found = sample_size("covering", 0.1, values, timeout=100)
    before, at = (
        optimize("covering", "eps", {**values, "n": k}, closed_form=False, timeout=100) for k in (2027, 2028)
    )
    assert (found.n, found.certified) == (2028, True)
    assert at.value < 0.1 < before.lower
