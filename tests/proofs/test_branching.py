"""A user's function builds one formula for all examples, so Python must not choose a branch of it."""

import pytest

from symbound import InputError, check
from symbound.rules import derive
from symbound.terms import F, R, R_hat, S, equal, f, indicator, l, label, loss, mean, norm, prediction, z


def zero_one(h, at):
    return 0 if prediction(h, at) == label(at) else 1


BRANCHING = {
    "==": zero_one,
    "!=": lambda h, at: int(prediction(h, at) != label(at)),
    "truth": lambda h, at: 1 if loss(h, at) else 0,
    "or": lambda h, at: loss(h, at) or 1,
    "in": lambda h, at: int(label(at) in (0, 1)),
    "in a set": lambda h, at: int(label(at) in {0, 1}),
    "a product in a set": lambda h, at: int(label(at) * prediction(h, at) not in frozenset([-1])),
    "a key": lambda h, at: {0: 1, 1: 5}.get(label(at), 1),
    "number first": lambda h, at: int(0 == abs(prediction(h, at) - label(at))),  # noqa: SIM300
    "two sums": lambda h, at: int(2 * label(at) == label(at) + 1),
    "member": lambda h, at: loss(h, at) if h == f else 0,
    "parameter": lambda h, at: loss(h, at) if l == 1 else 0,
    "risk": lambda h, at: loss(h, at) if R_hat(h) else 0,
}


@pytest.mark.parametrize("name", BRANCHING)
def test_a_loss_that_branches_is_refused(name):
    with pytest.raises(InputError, match=r"Python cannot tell whether .* write an indicator"):
        R(f if name != "member" else type(f)("g", F), loss=BRANCHING[name])


def test_so_is_one_that_the_user_calls_or_a_vector():
    with pytest.raises(InputError, match="write an indicator"):
        mean(z, zero_one(f, z), S)
    with pytest.raises(InputError, match=r"whether label\(z\) is in a set"):
        assert label(z) in {0, 1}
    with pytest.raises(InputError, match="write an indicator"):
        norm(lambda j: 1 if R(j) == 0 else 0, F)


def test_a_comparison_says_so_too():
    with pytest.raises(TypeError, match="write an indicator"):
        R(f, loss=lambda h, at: max(0, 1 - prediction(h, at)))


def test_a_proof_file_is_told_its_line(tmp_path):
    (tmp_path / "false.py").write_text(
        "from symbound.rules import derive\n"
        "from symbound.terms import R, R_hat, f, label, prediction\n"
        "def zero_one(h, z): return 0 if prediction(h, z) == label(z) else 1\n"
        "claim = derive(R(f, loss=zero_one) <= R_hat(f, loss=zero_one))\n"
    )
    with pytest.raises(InputError, match=r"false.py:3: Python cannot tell whether prediction\(f, z"):
        check(tmp_path / "false.py")


def test_the_indicator_that_the_error_shows_is_a_loss():
    def written(h, at):
        return 1 - indicator(equal(prediction(h, at), label(at)))

    assert derive(written(f, z) <= 1).failure is None
    assert R(f, loss=written) != R(f, loss=lambda h, at: 1)
