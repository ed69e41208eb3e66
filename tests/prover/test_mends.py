import pytest

from symbound.prover import mends
from symbound.prover.decide import Effort
from tests.prover.asking import prove


@pytest.mark.parametrize(
    ("claim", "assume", "kind", "sentence"),
    [
        ("1 + x < exp(x)", [], "non-strict", "The non-strict form holds: 1 + x <= exp(x)."),
        ("x - 1 <= log(x)", ["x > 0"], "direction", "The reverse holds: x - 1 >= log(x)."),
        ("abs(a) == a", [], "direction", "One direction holds: abs(a) >= a."),
        ("(a + b)**2 <= a**2 + b**2", [], "factor", "a factor of 2: (a + b)**2 <= 2*(a**2 + b**2)."),
        ("sqrt(a + b) >= sqrt(a) + sqrt(b)", ["a >= 0", "b >= 0"], "factor", "a factor of sqrt(2)"),
        ("(a + b + c)**2 <= 2*(a**2 + b**2 + c**2)", [], "constant", "with 3 in place of 2"),
        ("log(2/δ) <= 2*log(1/δ)", ["0 < δ < 1"], "assumption", "It holds for delta <= 1/2."),
        ("sqrt(a + b) <= sqrt(a) + sqrt(b)", [], "assumption", "It holds for a >= 0 and b >= 0."),
        # No constant mends this one, and the search for one must leave work for a range.
        ("log(log(x)) <= 5", ["x >= 3"], "assumption", "It holds for x <= 1e30."),
    ],
)
def test_each_kind_of_mend_is_found_and_is_true(claim, assume, kind, sentence):
    found = prove(claim, assume, mend=True).mends
    assert [mend.kind for mend in found if sentence in mend.sentence] == [kind]
    for mend in found:
        assert prove(str(mend.relation), [*assume, *map(str, mend.assumptions)], cross_check=True).proved


def test_a_mend_that_is_not_proved_is_not_shown_and_few_are_tried():
    asked = []
    decision = prove("sqrt(a) + sqrt(b) <= sqrt(a + b)", ["a >= 0", "b >= 0"])
    assert list(mends.mends(decision, lambda claim, effort: asked.append(effort), Effort.FULL)) == []
    assert 1 <= len(asked) <= 4
    assert asked.count(Effort.FULL) == 1


@pytest.mark.parametrize(
    ("claim", "assume", "sentences"),
    [
        ("0 < x < 1", [], []),
        ("0 <= log(x) <= x - 2", ["x > 0"], ["It holds for x >= 4."]),
        ("0 <= sqrt(a) <= sqrt(a) + sqrt(b)", [], ["It holds for a >= 0 and b >= 0."]),
    ],
)
def test_a_mend_of_a_chain_makes_every_link_hold(claim, assume, sentences):
    assert [str(mend) for mend in prove(claim, assume, mend=True).mends] == sentences


def test_a_range_of_one_point_is_no_mend():
    assert [mend.kind for mend in prove("x <= 0", "x >= 0", mend=True).mends] == ["direction"]


def test_mends_on_the_command_line(cli):
    arguments = ("prove", "log(2/d) <= 2*log(1/d)", "--assume", "0 < d < 1", "--timeout", 600)
    assert "It holds for d <= 1/2." in cli(*arguments).out.splitlines()
    mend = {"kind": "assumption", "claim": arguments[1], "assume": ["d <= 1/2"]}
    assert mend in cli(*arguments, "--json").rows[0]["mends"]
    assert "holds" not in cli(*arguments, "--no-mend").out


def test_no_range_is_hunted_that_the_variables_own_bounds_leave_empty(monkeypatch):
    hunted, failures = [], mends.Failures
    decision = prove("log(2/δ) <= 2*log(1/δ)", ["0 < δ < 1"])
    monkeypatch.setattr(mends, "Failures", lambda claim: hunted.append(claim) or failures(claim))
    assert [*mends.mends(decision, lambda *_: True, Effort.ROUTINE)][-1].kind == "assumption"
    assert all(failures(claim).allowed_point(mends.BUDGETS[0]) for claim in hunted)
