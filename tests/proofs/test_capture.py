"""A term must not depend on which name a user's function binds inside."""

import pytest

from symbound.errors import InputError, Refused
from symbound.rules import assume, derive, instantiate
from symbound.terms import (
    F,
    R,
    R_hat,
    expectation,
    f,
    f_hat,
    finite,
    function,
    gap,
    hypothesis_class,
    indicator,
    infimum,
    inner,
    lipschitz,
    loss,
    member,
    minimizes_empirical_risk,
    norm,
    point,
    prediction,
    rademacher,
    total,
    variance,
    vc_dimension,
    z,
)

J = hypothesis_class("J")
j = member("j", J)
A = function("A", "member", "member")


def rank(other):
    return lambda h, x: expectation(other, indicator(prediction(h, other) < prediction(h, x)))


def excess(other):
    return lambda h, x: loss(h, x) - infimum(other, loss(h, x) * loss(other, x))


USES = {
    "R": lambda own: R(f, loss=own),
    "R_hat": lambda own: R_hat(f_hat, loss=own),
    "variance": lambda own: variance(f, loss=own),
    "gap": lambda own: gap(loss=own),
    "rademacher": lambda own: rademacher(loss=own),
    "vc_dimension": lambda own: vc_dimension(loss=own),
    "lipschitz": lambda own: lipschitz(1, loss=own),
    "minimizes_empirical_risk": lambda own: minimizes_empirical_risk(f_hat, loss=own),
    "instantiate": lambda own: instantiate(derive(gap(loss=prediction) >= 0), {"prediction": own}).statement,
}


@pytest.mark.parametrize("use", USES)
def test_a_loss_may_bind_the_usual_names(use):
    assert USES[use](rank(z)) == USES[use](rank(point("unusual")))
    assert USES[use](excess(f)) == USES[use](excess(member("unusual", F)))


def test_a_vector_may_bind_the_usual_coordinate():
    def row_sums(column):
        return lambda i: total(column, A(i, column))

    usual, unusual = row_sums(j), row_sums(member("unusual", J))
    assert norm(usual, J) == norm(unusual, J)
    assert inner(usual, usual, J) == inner(unusual, unusual, J)


def test_nested_norms_keep_their_coordinates_apart():
    i = member("i", J)
    assert norm(lambda a: norm(lambda b: A(a, b), J, 1), J, 1) == total(i, abs(total(j, abs(A(i, j)))))


def test_row_sums_are_not_column_sums():
    rows = norm(lambda i: total(j, A(i, j)), J, 1)
    columns = norm(lambda i: total(j, A(j, i)), J, 1)
    with pytest.raises(Refused, match="does not follow"):
        derive(rows <= columns, assume(finite(J)))


def test_a_function_that_binds_its_own_argument_prints_with_plain_names():
    regret = gap(loss=lambda f, z: loss(f, z) - infimum(f, loss(f, z)))
    assert regret == gap(loss=lambda h, x: loss(h, x) - infimum(f, loss(f, x)))
    assert "#" not in str(regret)


def test_the_loss_of_a_risk_is_given_the_member_itself():
    assert R(f, loss=lambda h, x: {f: 1}[h]) == expectation(z, 1)


def test_a_loss_with_too_few_arguments_is_bad_input():
    with pytest.raises(InputError, match=r"Expected a function of \(member, point\)"):
        R(f, loss=lambda h: 1)


def test_a_substituted_function_cannot_range_over_a_class_that_it_does_not_name():
    with pytest.raises(InputError, match="ranges over its own argument"):
        USES["instantiate"](lambda f, z: loss(f, z) - infimum(f, loss(f, z)))
