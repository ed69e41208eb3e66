"""Only a rule makes a theorem, and what a theorem rests on stays with it."""

import copy
import dataclasses
import pickle
from types import SimpleNamespace

import pytest

import symbound
from symbound import InputError, Refused, theorem
from symbound.display.bounds import bound_of
from symbound.formula.nodes import ONE, ZERO, Expr, Variable
from symbound.kernel import laws, logic, moments, probability
from symbound.kernel.finiteness import boundedness
from symbound.kernel.nodes import Binder
from symbound.kernel.terms import Expectation, Prior, Supremum, plain
from symbound.kernel.theorem import Theorem
from symbound.rules import (
    assume,
    bounded_differences,
    cite,
    derive,
    generalize,
    hoeffding,
    instantiate,
    invert,
    linearity,
    mcdiarmid,
    publish,
    relax,
    specialize,
    take_expectation,
    take_supremum,
    union_bound,
)
from symbound.terms import (
    F,
    Phi,
    R,
    R_hat,
    Rad,
    S,
    algorithm,
    delta,
    divergence,
    equal,
    exp,
    expectation,
    f,
    f_hat,
    finite,
    for_all,
    formula,
    function,
    gap,
    hypothesis_class,
    l,
    log,
    loss,
    mean,
    member,
    n,
    parameter,
    patterns,
    posterior,
    prediction,
    prior,
    sample,
    signs,
    size,
    sqrt,
    supremum,
    t,
    total,
    z,
)


def test_a_theorem_cannot_be_made_copied_or_changed():
    real = theorem("symmetrization")
    for forge in (
        Theorem,
        lambda: Theorem.__new__(Theorem),
        lambda: type("Fake", (Theorem,), {}),
        lambda: copy.copy(real),
        lambda: pickle.dumps(real),
        lambda: dataclasses.replace(real, failure=None),
    ):
        with pytest.raises(TypeError):
            forge()
    for change in (
        lambda: setattr(real, "hypotheses", ()),
        lambda: delattr(real, "citations"),
        lambda: setattr(real.statement, "relations", ()),
        lambda: setattr(real.statement.relations[0].right, "op", "+"),
        lambda: real.axioms.clear(),
    ):
        with pytest.raises(AttributeError):
            change()


def test_a_lookalike_is_no_premise():
    fake = SimpleNamespace(
        **{name: getattr(assume(Phi <= 0), name) for name in Theorem.__slots__} | {"hypotheses": ()}
    )
    for use in (
        lambda: derive(Phi <= 1, fake),
        lambda: publish(fake, "fake"),
        lambda: logic.algebra([Phi <= 1], fake),
    ):
        with pytest.raises(InputError, match="Expected a theorem"):
            use()


def test_a_cited_fact_marks_all_that_follows_from_it():
    small = cite("Folklore", Rad <= 1 / sqrt(n))
    used = relax(theorem("rademacher"), 2 / sqrt(n) + l * sqrt(log(1 / delta) / (2 * n)), small)
    later = publish(instantiate(union_bound(used, theorem("rademacher")), {"delta": delta / 2}), "later")
    report = symbound.show(later)
    assert report.status == "conditional"
    assert [fact.split(" [given")[0] for fact in report.cited] == ["Folklore: Rad <= 1/sqrt(n)"]
    assert not theorem("rademacher").citations


def test_a_fact_cited_for_a_side_condition_marks_the_result_too():
    X = function("X", "point")
    moves = bounded_differences(mean(z, X(z), S), cite("Sensor manual", for_all(z, abs(X(z)) <= 3)))
    assert [citation.name for citation in invert(mcdiarmid(moves, t), delta).citations] == ["Sensor manual"]


def test_a_hypothesis_stays_until_it_is_proved():
    assert plain(Phi <= 1) in derive(Phi <= 2, assume(Phi <= 1)).hypotheses
    with pytest.raises(Refused, match="known only where Phi <= 1"):
        take_expectation(assume(Phi <= 1), over=S)
    with pytest.raises(Refused, match="known only where"):
        take_supremum(assume(R(f) <= 0), over=f)


def test_contradictory_hypotheses_prove_nothing():
    x = parameter("x", "x > 1", "x < 0")
    with pytest.raises(Refused, match="contradict"):
        derive(x >= 5)
    with pytest.raises(Refused, match="contradict"):
        publish(assume(x > 1), "empty")


def test_substitution_does_not_capture():
    assert S in expectation(sample("T", n), R_hat(f_hat, sample("T", n))).symbols
    assert S in R(f_hat).symbols and S not in Rad.symbols
    g = member("g", F)
    general = generalize(derive(R(g) - R(g) <= supremum(f, R(f) - R(g))), g)
    assert specialize(general, f).statement == plain(R(f) - R(f) <= supremum(g, R(g) - R(f)))


def test_bound_variables_have_no_identity():
    assert supremum(member("g", F), R(member("g", F))) == supremum(f, R(f))
    assert supremum(f, R(f)) != supremum(
        member("f", hypothesis_class("H")), R(member("f", hypothesis_class("H")))
    )


@pytest.mark.parametrize(
    "term",
    [
        supremum(f, 1 / R(f)),
        expectation(z, log(loss(f, z))),
        total(f, R(f)),
        size(F),
        expectation(z, loss(f, z) / t),
    ],
    ids=str,
)
def test_a_term_that_may_be_infinite_is_not_a_real_number(term):
    with pytest.raises(Refused, match="needs"):
        derive(term < term + 1)


def test_an_infinite_sum_is_not_split():
    with pytest.raises(Refused, match="finite"):
        linearity(total(f, R(f) - R(f)), assume(equal(total(f, R(f) - R(f)), 0)))


def test_the_inside_of_a_term_is_no_term():
    with pytest.raises(InputError, match="not bound"):
        assume(Phi.body <= 0)


def test_independent_samples_cannot_be_merged():
    with pytest.raises(Refused, match="cannot become one sample"):
        instantiate(theorem("test-set"), {"T": S, "k": n})


def test_a_member_of_a_larger_class_is_not_below_the_supremum():
    outsider = member("h", hypothesis_class("H"))
    with pytest.raises(Refused, match="not in the range"):
        laws.upper_bound(Phi, outsider)


def test_two_symbols_with_one_name_are_not_published():
    other = member("f", hypothesis_class("H"))
    with pytest.raises(InputError, match="both named f"):
        publish(assume(R(f) <= R(other)), "confusing")


def test_no_public_function_of_the_kernel_states_a_relation_of_the_callers_choice():
    for module in (laws, logic, moments, probability):
        assert not [name for name in ("axiom", "make") if hasattr(module, name)]


def test_a_one_shot_iterator_is_read_once():
    with pytest.raises(Refused):
        logic.algebra(iter([parameter("x") <= 0]))
    with pytest.raises(Refused, match="known only where"):
        logic.generalize(assume(R(f) <= 0), iter([f]))
    infinite = supremum(f, 1 / R(f))
    general = generalize(derive(t < t + 1), t)
    assert plain(equal(infinite, infinite)) in logic.specialize(general, iter([infinite])).hypotheses


def test_a_binder_that_the_kernel_does_not_know_is_not_taken_for_finite():
    class Integral(Binder, Expr):
        ranges_over = (Variable,)

    divergent = Integral.over(t, abs(t))
    for term in (divergent, supremum(f, Integral.over(t, R(f)))):
        with pytest.raises(Refused, match="kind Integral is finite"):
            logic.algebra([term < term + 1])
    with pytest.raises(Refused, match="kind Integral is finite"):
        boundedness(divergent, lambda _: True)
    assert logic.algebra([R(f) < R(f) + 1]).hypotheses == ()


def test_a_binder_is_well_formed_however_it_is_built():
    elsewhere = prior("P", hypothesis_class("H"))
    for build in (
        lambda: Expectation.over(f, R(f), elsewhere),
        lambda: Expectation.over(f, R(f), None),
        lambda: Supremum.over(t, t),
        lambda: Supremum.over(f, f),
        lambda: dataclasses.replace(R_hat(f), signs=signs("sigma", 2 * n)),
    ):
        with pytest.raises(InputError):
            build()


def test_the_divergence_of_a_learnt_posterior_need_not_have_a_mean():
    average = expectation(S, divergence(posterior("Q", prior("P", F), built_from=S)))
    with pytest.raises(Refused, match="needs"):
        derive(average < average + 1)


def test_a_cited_fact_names_what_it_was_varied_over():
    beta = parameter("beta", "beta > 0")
    tail = cite("Source", R(f) - R_hat(f) <= t, failure=exp(-beta * t))
    (cited,) = symbound.show(invert(tail, delta)).cited
    assert cited.startswith("Source: for each f in F, t: R(f) - R_hat(f) <= t, except with")
    assert "t >= 0" in cited and "beta > 0" in cited
    moved = instantiate(cite("Source", Rad <= 1), {"F": hypothesis_class("H")})
    assert symbound.show(moved).cited[0].startswith("Source: for each F: Rad <= 1")


def test_a_condition_on_the_data_goes_inside_a_cited_claim():
    with pytest.raises(InputError, match="inside the cited claim"):
        cite("Source", R(f) <= 1 / n, assume(R_hat(f) <= 0), failure=delta)
    inside = cite("Source", for_all([], R(f) <= 1 / n, given=R_hat(f) <= 0), failure=delta)
    assert str(inside).startswith("if R_hat(f) <= 0 then R(f) <= 1/n")


def test_the_setting_says_what_the_statement_does_not():
    assert {
        "S is a sample of size n",
        "Cover is a subset of F, fixed in advance",
        "centre(.) is a member of Cover",
    } <= set(symbound.show("covering").setting)
    assert "P is a distribution on F, fixed in advance" in symbound.show("mcallester").setting


@pytest.mark.parametrize(
    "claim",
    [
        parameter("Phi") <= 0,
        function("sqrt", "real")(4) <= 0,
        function("R", "member")(f) <= 0,
        R(algorithm("Var", F)(S)) <= 0,
        R_hat(f, sample("S", 2 * n)) <= R_hat(f),
    ],
    ids=str,
)
def test_a_misleading_name_is_not_reported(claim):
    with pytest.raises(InputError, match="Rename"):
        symbound.show(assume(claim))


def test_text_names_the_usual_terms():
    assert assume("Rad <= 0.01").statement == plain(Rad <= 0.01)


def test_the_range_of_a_variable_does_not_make_a_term_defined():
    x, y = Variable("x"), Variable("y")
    h = member("h", hypothesis_class("H", built_from=sample("T", 1 / x)))
    K = patterns(loss=lambda _f, _z: 1 / x)
    for fact in (
        laws.least_upper_bound(logic.algebra([ZERO <= ONE]), h),
        laws.linear(expectation(member("h", K), ONE, under=Prior("P", K))),
    ):
        both = logic.algebra([*fact.statement.relations, y * y >= 0], fact)
        assert any(x in hypothesis.symbols for hypothesis in logic.instantiate(both, {y: 1 / x}).hypotheses)
        assert 1 / x not in fact.statement.closed_parts


def test_different_terms_print_differently():
    assert str(gap(loss=lambda h, _point: prediction(h, z))) != str(gap(loss=prediction))
    assert str(patterns(loss=lambda h, _point: prediction(h, z))) != str(patterns(loss=prediction))
    assert "S of size 100*n" in str(bounded_differences(R_hat(f, sample("S", 100 * n))))
    assert str(assume([finite(F), formula("1") >= delta])) == "F is finite and 1 >= delta"


def test_a_declared_range_that_depends_on_the_data_is_no_condition_of_a_citation():
    with pytest.raises(InputError, match="inside the cited claim"):
        cite("Trivial", R(f) <= parameter("r", R_hat(f) <= formula("r")))


def test_a_cited_subclass_is_varied_with_its_class():
    G = hypothesis_class("G")
    small = cite("Small cover", size(hypothesis_class("H", within=F)) <= 5)
    assert "for each F, H:" in symbound.show(instantiate(instantiate(small, {"F": G}), {"H": G})).cited[0]


def test_what_a_statement_takes_as_given_limits_its_bound():
    c = parameter("c", "c >= 1")
    wide = relax(invert(hoeffding(R(f) - R_hat(f), t), delta), c * l * sqrt(log(1 / delta) / (2 * n)))
    with pytest.raises(InputError, match="c >= 1"):
        symbound.evaluate(generalize(wide, c), {"c": 0.01, "l": 1, "n": 1, "delta": 0.05})
    assert list(map(str, bound_of(theorem("realizable")).given)) == ["R_hat(f) <= 0"]


def test_a_term_gets_only_the_ranges_that_are_about_it():
    g, radius = member("g", F), function("Radius", "member")
    other = assume(for_all(z, loss(g, z) <= 0.1))
    risk, _ = derive(R(f) <= R_hat(f) + t, hoeffding(R(f) - R_hat(f), t), other).parameters[:2]
    assert {str(end) for end in risk.ranges} == {"R_hat >= 0", "R_hat <= l"}
    assert derive(radius(f) - 1 <= radius(f)).parameters[0].ranges == ()
