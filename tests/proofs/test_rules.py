"""What each rule computes when the author states nothing."""

import pytest

from symbound import InputError, Refused, theorem
from symbound.rules import (
    assume,
    bounded_differences,
    cite,
    combine,
    derive,
    duality,
    generalize,
    hoeffding,
    in_range,
    instantiate,
    invert,
    jensen,
    lemma,
    linearity,
    markov,
    mcdiarmid,
    minimize,
    moment_bound,
    relax,
    take_mean,
    take_supremum,
    termwise,
    union_bound,
    upper_bound,
)
from symbound.terms import (
    F,
    Phi,
    R,
    R_hat,
    Rad,
    Rad_S,
    S,
    delta,
    empirical_rademacher,
    exp,
    expectation,
    f,
    f_hat,
    finite,
    for_all,
    function,
    gap,
    indicator,
    infimum,
    l,
    log,
    loss,
    maximum,
    mean,
    member,
    minimizes_empirical_risk,
    minimum,
    n,
    parameter,
    prediction,
    sample,
    sensitivity,
    size,
    sqrt,
    t,
    unit_loss,
    z,
)

X = function("X", "point", low=-1, high=3)
g = member("g", F)
a, b = parameter("a", "a > 0"), parameter("b", "b > 0")


@pytest.mark.parametrize(
    ("term", "moves"),
    [
        (R_hat(f), "l/n"),
        (Phi - 2 * Rad_S, "3*l/n"),
        (Rad_S, "l/n"),
        (empirical_rademacher(absolute=False), "l/(2*n)"),
        (abs(-3 * mean(z, X(z), S)) / 2, "6/n"),
        (mean(z, X(z) ** 2, S), "9/n"),
        (mean(z, minimum(1, maximum(0, prediction(f, z))), S), "1/n"),
        (mean(z, indicator(prediction(f, z) <= 0) - R(f), S), "1/n"),
    ],
    ids=str,
)
def test_bounded_differences_are_computed(term, moves):
    assert str(bounded_differences(term).statement.relations[0].right) == moves


def test_a_product_of_two_means_has_no_bounded_differences():
    with pytest.raises(Refused, match="by any amount"):
        bounded_differences(R_hat(f) * R_hat(g))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (R(f_hat), "0 <= R(f_hat(S)) <= l"),
        (R(f) - R_hat(f), "-l <= R(f) - R_hat(f) <= l"),
        (Phi, "0 <= Phi <= l"),
        (2 * X(z) - 1, "-3 <= 2*X(z) - 1 <= 5"),
        (exp(-X(z)), "exp(-3) <= exp(-X(z)) <= e"),
    ],
    ids=str,
)
def test_ranges_are_computed(term, expected):
    assert str(in_range(term)).replace("exp(1)", "e") == expected


@pytest.mark.parametrize(
    ("tail", "root"),
    [
        (exp(-n * t), "log(1/delta)/n"),
        (2 * exp(-(t**2) / (2 * a**2)), "a*sqrt(2*log(2/delta))"),
        (a / (t + a) * a / (t + a), None),
        (exp(-(t**2) / (2 * a + b * t)), None),
    ],
    ids=str,
)
def test_inversion_solves_for_t(tail, root):
    result = invert(cite("A tail", Phi <= t, failure=tail), delta)
    assert result.failure == delta and "t" not in [p.name for p in result.parameters]
    assert root is None or str(result.statement.relations[0].right) == root


def test_two_sided_mcdiarmid_doubles_the_tail():
    tail = mcdiarmid(bounded_differences(Phi), t, side="both")
    assert str(tail) == "abs(Phi - E[S](Phi)) <= t, except with probability 2*exp(-2*n*t**2/l**2)"


def test_mcdiarmid_takes_a_cited_stability():
    stable = cite("Stability", sensitivity(S, R(f_hat)) <= a / n)
    assert str(mcdiarmid(stable, t).failure) == "exp(-2*n*t**2/a**2)"


def test_the_moment_bound_over_a_sample():
    assert str(moment_bound(R_hat(f), a, gives=exp(a**2 * l**2 / (8 * n)))).startswith(
        "E[S](exp(a*(R_hat(f) - E[S]"
    )


def test_markov_turns_an_expectation_into_a_probability():
    assert (
        str(markov(theorem("symmetrization"), delta, assume(Rad > 0)))
        == "Phi <= 2*Rad/delta, except with probability delta"
    )


def test_combine_puts_one_bound_into_another():
    result = combine(theorem("rademacher"), cite("A bound", Rad <= a / sqrt(n), failure=delta))
    assert str(result) == "Phi <= 2*a/sqrt(n) + l*sqrt(log(1/delta)/(2*n)), except with probability 2*delta"


def test_a_lemma_is_matched_by_its_shape():
    tangent = lemma("1 + x <= exp(x)")
    step = derive(1 + R(f) <= exp(R(f)), tangent)
    assert step.step.premises == (tangent,) and step.statement.relations[0].right == exp(R(f))


def test_a_value_for_a_term_becomes_a_hypothesis_or_a_condition():
    fixed = instantiate(theorem("rademacher"), {"Rad": "1/sqrt(n)"})
    assert "Rad <= 1/sqrt(n)" in map(str, fixed.hypotheses)
    seen = instantiate(theorem("empirical-rademacher"), {"Rad_S": 0.1})
    assert str(seen).startswith("if Rad_S <= 0.1 then Phi <= 2*0.1 +")
    tail = union_bound(hoeffding(R(f) - R_hat(f), t), assume(finite(F)), over=f)
    assert str(instantiate(tail, {"card": 10}).failure) == "10*exp(-2*n*t**2/l**2)"


def test_a_value_outside_its_range_is_refused():
    with pytest.raises(Refused, match="needs: 2 < 1"):
        instantiate(theorem("rademacher"), {"delta": 2})


def test_operators():
    assert str(linearity(mean(z, 2 * loss(f, z) - a, S))).endswith("== 2*R_hat(f) - a")
    assert (
        str(take_mean(assume(for_all(z, loss(f, z) <= loss(g, z) + a)), over=S)) == "R_hat(f) <= R_hat(g) + a"
    )
    assert str(take_supremum(derive(R(f) + a <= R_hat(f) + a + abs(R(f) - R_hat(f))), over=f)).startswith(
        "a + sup[f in F](R(f)) <="
    )
    squares = expectation(z, unit_loss(f, z) ** 2)
    assert str(termwise(squares <= R(f, loss=unit_loss))).endswith("<= R(f)")
    assert str(jensen(squares)) == "R(f)**2 <= E[z](loss(f, z)**2)"


def test_jensen_refuses_a_concave_function():
    with pytest.raises(Refused, match="needs a convex function"):
        jensen(expectation(z, -(loss(f, z) ** 2)))


def test_minimize_reaches_an_infimum_that_is_not_attained():
    tilt, c = parameter("lambda", "lambda > 0"), parameter("c", "c >= 0")
    best = minimize(cite("Any tilt", Phi <= a * tilt + c / tilt, failure=delta), over=tilt)
    assert str(best) == "Phi <= 2*sqrt(a*c), except with probability delta"


def test_a_refusal_gives_the_counterexample_and_the_constant_that_works():
    with pytest.raises(Refused) as refusal:
        derive(sqrt(a) + sqrt(b) <= 1.4 * sqrt(a + b))
    decision = refusal.value.step.cause.condition.decision
    assert set(decision.witness) == {"a", "b"} and any(mend.constant is not None for mend in decision.mends)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hoeffding(R(f), t), "Expected a mean minus its expectation"),
        (lambda: hoeffding(R(f) - R_hat(f)), "missing a required argument: 't'"),
        (lambda: relax("finite-class", 1), "Expected a theorem"),
        (lambda: relax(theorem("rademacher"), "2*Rad +"), "Expected a number"),
        (lambda: union_bound(theorem("rademacher"), over=F), "Expected a member"),
        (lambda: invert(theorem("symmetrization"), delta), "with a probability of failure"),
        (lambda: instantiate(theorem("rademacher"), {"detla": 0.1}), "Did you mean delta?"),
        (lambda: derive(R(f) == R(f)), "sympy.Eq|equal"),
        (lambda: duality(Phi), "Expected an inner product"),
        (lambda: derive(log(n) >= 0, failure=delta), "probability of failure"),
        (lambda: loss(z, f), r"takes \(Member, Point\)"),
    ],
)
def test_a_malformed_step_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_mistakes_in_arguments_are_named():
    with pytest.raises(InputError, match=r"function of \(member, point\)"):
        gap(loss=lambda hypothesis: 1)
    with pytest.raises(InputError, match="does not depend on S"):
        mcdiarmid(bounded_differences(R(f), over=S), t)
    with pytest.raises(Refused, match="Give n the value 2\\*n too"):
        instantiate(theorem("finite-class"), {"S": sample("U", 2 * n)})
    with pytest.raises(Refused, match=r"difference between R_hat\(f\) and R\(f\)"):
        hoeffding(R_hat(f), t)
    assert str(generalize(derive(R(f) <= R(f) + 1), "f")).startswith("for all f in F")


def test_derive_applies_a_premise_that_shares_no_term_with_the_claim():
    erm = assume(minimizes_empirical_risk(f_hat))
    assert str(derive(R(f_hat) - R(f) <= 2 * Phi, erm)) == "R(f_hat(S)) - R(f) <= 2*Phi"
    with pytest.raises(Refused, match="does not follow"):
        derive(R(f_hat) - R(f) <= Phi, erm)


def test_an_infimum_is_at_most_each_value():
    assert str(upper_bound(infimum(f, R(f)), f_hat)) == "inf[f in F](R(f)) <= R(f_hat(S))"


def test_a_union_bound_uses_a_stated_bound_on_the_size():
    k = parameter("k", "k >= 1")
    every = union_bound(hoeffding(R(f) - R_hat(f), t), assume(size(F) <= k), over=f)
    assert str(every.failure) == "k*exp(-2*n*t**2/l**2)"


def test_a_value_for_a_weight_bounds_it_from_below():
    (weight,) = (p.term for p in theorem("occam").parameters if p.name == "w")
    assert "if w(f) >= 1/1024 then" in str(instantiate(theorem("occam"), {weight: "1/1024"}))
