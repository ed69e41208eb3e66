from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbound import InputError
from symbound.api.prove import read_claim
from symbound.prover.decide import Effort, decide
from tests.prover.asking import NO_HURRY, point
from tests.prover.campaign import Shares, examine, search_proves
from tests.prover.generate import cases
from tests.prover.oracle import Case, objection


def test_a_slice_of_the_campaign():
    counts, remarks = examine(islice(cases(seed=0), 200), Shares(routine=0.05, full=0))
    assert remarks == []
    assert {outcome for _, outcome in counts} >= {"proved", "refuted", "undefined", "vacuous", "search alone"}
    assert {kind for kind, _ in counts} == {"random", "constant", "range", "strict", "pole or gap"}


@pytest.mark.parametrize(
    ("case", "verdict", "witness"),
    [
        (Case("x**2 >= x"), "proved", {}),
        (Case("log(x) <= (x - 1) - 1e-30", ("x > 0",), (), ("1",)), "proved", {}),
        (Case("1 + x < exp(x)", (), (), ("0",)), "proved", {}),
        (Case("x/x <= 1", ("x >= 0",)), "proved", {}),
        (Case("x >= 0", ("x > 1",)), "vacuous", {}),
        (Case("x**2 >= x"), "refuted", {"x": "2"}),
        (Case("x**2 >= x", ("x >= 1",)), "refuted", {"x": "1/2"}),
        (Case("x**2 >= x", (), ("x",)), "refuted", {"x": "1/2"}),
        (Case("sqrt(x) >= 0"), "undefined", {"x": "0"}),
    ],
)
def test_the_oracle_objects_to_a_wrong_verdict(case, verdict, witness):
    assert objection(case, verdict, witness, Random(0)) is not None


def test_the_oracle_does_not_take_rounding_for_a_tie():
    assert objection(Case("exp(exp(-x)) > 1", ("x >= 1e6",)), "proved", {}, Random(0)) is None


UNARY = ["sqrt({})", "log({})", "exp({})", "abs({})", "floor({})", "({})**2", "(-{})"]
BINARY = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({}**{})", "max({}, {})"]
formulas = st.recursive(
    st.sampled_from(["x", "y", "x", "0", "1", "2", "(1/2)", "e"]),
    lambda inner: (
        st.builds(str.format, st.sampled_from(UNARY), inner)
        | st.builds(str.format, st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=4,
)
signs = st.sampled_from(["<=", ">=", "<", ">", "==", "!="])
ranges = st.lists(st.sampled_from(["x > 0", "x >= 1", "x < 1", "y >= 0", "y <= 1", "y > x"]), max_size=3)


@settings(max_examples=150)
@given(formulas, signs, formulas, ranges, st.sampled_from([(), ("x",)]))
def test_no_claim_is_both_proved_and_false_at_a_sampled_point(left, sign, right, assume, integers):
    case = Case(f"{left} {sign} {right}", (*assume,), integers, ("0", "1", "-1", "1/2"))
    claim = read_claim(*case[:3])
    decision = decide(claim, effort=Effort.QUICK, timeout=NO_HURRY)
    witness = {} if decision.witness is None else point(decision)
    assert objection(case, decision.verdict, witness, Random(0)) is None
    assert decision.witness is None or not search_proves(claim, Effort.QUICK)


def test_a_damaged_claim_is_read_or_refused_with_a_reason():
    random, refused = Random(0), 0
    debris = [
        *"()[]{}|,.;!^*/\\$<=>_'\"-e09 \n\0δ√²∞\ud800",
        "**",
        "1e999999",
        " in ",
        r"\frac",
        r"\left(",
        "9" * 5000,
    ]
    for _, case in islice(cases(seed=1), 1500):
        text = case.claim
        for _ in range(random.randint(1, 3)):
            start = random.randrange(len(text) + 1)
            text = (
                text[:start]
                + random.choice([*debris, "", text[:start]])
                + text[start + random.randrange(3) :]
            )
        try:
            claim = read_claim(text, case.assume, case.integers)
        except InputError as error:
            assert str(error)
            refused += 1
        else:
            assert [read_claim(str(link)).relations for link in claim.relations] == [
                (r,) for r in claim.relations
            ]
    assert 500 < refused < 1450
