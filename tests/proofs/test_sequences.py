"""Unbounded functions, parts of samples and sums: what is refused, with its reason, and what passes."""

import re
from pathlib import Path

import pytest

import symbound
from symbound import InputError, Refused, Undecided, rules, terms, theorem
from symbound.rules import (
    assume,
    azuma,
    bounded_differences,
    cases,
    derive,
    exchange,
    generalize,
    hoeffding,
    hoeffding_lemma,
    in_range,
    independence,
    instantiate,
    integrable,
    invert,
    linearity,
    publish,
    replace_one,
    specialize,
    split_integral,
    take_integral,
    take_sum,
    telescope,
    union_bound,
    ville,
)
from symbound.terms import (
    F,
    Phi,
    R,
    R_hat,
    Rad_S,
    S,
    algorithm,
    block,
    card,
    covers,
    delta,
    entry,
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
    integral,
    l,
    loss,
    mean,
    member,
    n,
    parameter,
    past,
    prefix,
    remaining,
    sample,
    segment,
    selected,
    sensitivity,
    signs,
    stream,
    subsets,
    t,
    total,
    z,
)

i, k = parameter("i", "1 <= i <= n", integer=True), parameter("k", "k >= 1", integer=True)
m, x = parameter("m", "1 <= m < n", integer=True), parameter("x")
tilt, c = parameter("lambda", "lambda > 0"), parameter("c", "c > 0")
X, Y = (function(name, "point", bounded=False) for name in "XY")
heavy = function("loss", "member", "point", bounded=False)
h, Z, T, stop = algorithm("h", F), stream("Z"), sample("T", m), function("tau", "sample")(S)
signed = mean(z, loss(f, z), S, signs=signs("sigma", n))


def one(on=S):
    return invert(hoeffding(R(f) - R_hat(f, on), t), delta)


def online(learner):
    return azuma(total(i, loss(learner, entry(S, i)), up_to=n), delta, side="below")


def held_out(first, second):
    """The test-set bound, for a training sample of m points."""
    return instantiate(theorem("test-set"), {"k": m, "n": second.size, "T": first, "S": second})


PLAIN = terms.empirical_rademacher(absolute=False)


def doubled(least):
    u, phi = parameter("u", least, "u <= 1"), function("phi", "real")
    rises = assume(for_all(x, phi(x) <= phi(2 * x)))
    ends = assume(for_all(x, phi(x) <= 1, given=2 * x > 1))
    return rules.doubling(specialize(rises, u), specialize(ends, u, assume(2 * u > 1)), over=u, up_to=1)


INVALID = {
    "Azuma for a learner that sees the new point": (lambda: online(h(prefix(S, i))), "only through the past"),
    "Azuma for a learner that sees the whole sample": (lambda: online(f_hat), "only through the past"),
    "Azuma for a learner that sees the next point": (
        lambda: online(h(segment(S, i, 0))),
        "only through the past",
    ),
    "Azuma's theorem for such a learner": (
        lambda: instantiate(theorem("azuma"), {"D": lambda _, z: R(f_hat) - loss(f_hat, z)}),
        "depends on S",
    ),
    "a number of steps chosen from the data": (
        lambda: ville(hoeffding_lemma(loss(f, z), tilt, over=z), delta, over=i, on=S, up_to=stop),
        "must be fixed before",
    ),
    "more steps than points": (
        lambda: ville(hoeffding_lemma(loss(f, z), tilt, over=z), delta, over=k, on=S, up_to=n + 1),
        "<= n",
    ),
    "one n at a stopping time": (
        lambda: instantiate(one(prefix(S, m)), {"m": stop}),
        "union bound over the possible",
    ),
    "a sample of a size chosen from the data": (lambda: one(prefix(S, stop)), "anytime-hoeffding"),
    "a segment placed by the data": (
        lambda: instantiate(one(T), {"T": segment(S, stop, m)}),
        "positions that are fixed before",
    ),
    "a union over all n at full price": (
        lambda: union_bound(one(prefix(Z, n)), over=n),
        "must have a finite sum",
    ),
    "shares that sum above 1": (
        lambda: union_bound(instantiate(one(prefix(Z, k)), {"delta": delta / k**2}), over=k, failure=delta),
        "shares that sum",
    ),
    "shares that diverge": (
        lambda: union_bound(instantiate(one(prefix(Z, k)), {"delta": delta / k}), over=k),
        "must have a finite sum",
    ),
    "a union past the end of the sample": (
        lambda: union_bound(one(prefix(S, i)), over=i),
        "must hold at each",
    ),
    "training and test points that overlap": (
        lambda: held_out(prefix(S, m), segment(S, m - 1, n - m)),
        "one ends before the other starts",
    ),
    "a part and the whole": (lambda: held_out(prefix(S, m), S), "may overlap"),
    "two sets of positions": (
        lambda: held_out(selected(S, member("I", subsets(n, m))), remaining(S, member("J", subsets(n, m)))),
        "may overlap",
    ),
    "positions chosen from the data, at no cost": (
        lambda: held_out(*(own(S, algorithm("I", subsets(n, m))(S)) for own in (selected, remaining))),
        "union bound over the choices",
    ),
    "a compression set whose size depends on the data": (
        lambda: instantiate(theorem("compression"), {"k": stop}),
        "union bound over the possible",
    ),
    "Hoeffding for an unbounded loss": (
        lambda: hoeffding(R(f, loss=heavy) - R_hat(f, loss=heavy), t),
        "For one that is unbounded",
    ),
    "a theorem on bounded losses for an unbounded one": (
        lambda: instantiate(theorem("symmetrization"), {"loss": heavy}),
        "need not be bounded",
    ),
    "the same through a formula": (
        lambda: instantiate(theorem("symmetrization"), {"loss": lambda f, z: X(z)}),
        "about a bounded loss",
    ),
    "linearity without integrability": (
        lambda: linearity(expectation(z, X(z) + Y(z)), assume(finite(expectation(z, X(z) + Y(z))))),
        "heavy tail",
    ),
    "Fubini without integrability": (
        lambda: exchange(expectation(z, total(f, heavy(f, z))), assume(finite(F))),
        "to be bounded",
    ),
    "a variance from a mean": (
        lambda: independence(
            (mean(z, X(z), S) - expectation(z, X(z))) ** 2, assume(equal(expectation(z, X(z)), 0))
        ),
        "heavy tail",
    ),
    "stability that is not known": (lambda: replace_one(R_hat(f_hat)), "bounds its sensitivity"),
    "a point past the end": (lambda: derive(loss(f, entry(S, n + 1)) <= l), "<= n"),
    "a mean of no points": (lambda: in_range(R_hat(f, past(S, 1))), "This step needs"),
    "a block past the end": (lambda: in_range(R_hat(f, block(S, 2, n))), "<= n"),
    "a series that diverges": (lambda: derive(total(k, abs(1 / k)) >= 0), "is finite"),
    "a potential that falls without end": (lambda: telescope(total(k, 1), -k), ">= 0"),
    "an integral through a pole": (lambda: derive(integral(x, 1 / x**2, -1, 1) >= 0), "is finite"),
    "an integral backwards": (lambda: take_integral(derive(x**2 >= 0), 1, 0, over=x), "1 <= 0"),
    "a split outside the range": (lambda: split_integral(integral(x, x, 0, 1), 2), "2 <= 1"),
    "a rectangle under a body that rises": (lambda: rules.rectangle(integral(x, x**2, 1, 3), 2), "x**2"),
    "doubling a radius that may be 0": (lambda: doubled("u >= 0"), "u != 0"),
    "a centre that is not known to be near": (
        lambda: rules.approximate(PLAIN, f, covers(F).centre(f, 1), within=1),
        "does not follow",
    ),
    "a sum beyond what is known": (lambda: take_sum(derive(i <= n), over=i, up_to=n + 1), "i <= n"),
    "cases on what is undefined": (
        lambda: cases(*(derive(x * x >= 0, assume(own)) for own in (1 / x > 0, 1 / x <= 0)), on=1 / x > 0),
        "x != 0",
    ),
    "finiteness through an argument that is dropped": (
        lambda: instantiate(
            derive(finite(F), assume(function("phi", "real")(card) <= 1)), {"phi": lambda _: 0}
        ),
        "is finite",
    ),
}


@pytest.mark.parametrize("name", INVALID)
def test_an_invalid_move_is_refused_with_its_reason(name):
    move, reason = INVALID[name]
    with pytest.raises(Refused, match=re.escape(reason)):
        move()


def test_a_rule_for_whole_samples_says_how_to_reach_a_part():
    with pytest.raises(InputError, match=r"put Z\[1..k\] for it with instantiate"):
        rules.ghost_sample(gap(on=prefix(Z, k)))
    assert "Z[1..k]" in str(instantiate(theorem("rademacher"), {"n": k, "S": prefix(Z, k)}))


def test_ville_takes_a_hypothesis_about_every_step():
    is_light = assume(terms.for_each(k, expectation(z, exp(X(z) / k)) <= 1))
    assert str(ville(is_light, delta, over=k, on=Z)).startswith(
        "for all m = 1, 2, ...: sum[k = 1..m](X(Z[k])/k) <"
    )


def test_a_fact_replaces_a_hypothesis_that_the_values_leave_as_it_is():
    steady = assume(for_all(f, terms.variance(f, loss=heavy) <= parameter("v", "v > 0")))
    each = instantiate(theorem("chebyshev"), {"delta": delta / card}, steady, assume(finite(F)))
    assert steady.statement in union_bound(each, over=f, failure=delta).hypotheses


def test_a_claim_that_lacks_only_finiteness_is_told_so():
    facts = [
        assume(terms.minimizes_empirical_risk(f_hat, loss=heavy)),
        assume(for_all(f, finite(R(f, loss=heavy)))),
    ]
    claim = R(f_hat, loss=heavy) - R(f, loss=heavy) <= 2 * gap(loss=heavy)
    with pytest.raises(Refused, match=re.escape("assume(finite(F))")):
        derive(claim, *facts)
    assert derive(claim, *facts, assume(finite(F))).failure is None


def test_a_fact_about_each_step_is_summed():
    step = function("D", "sample", "point")(past(S, i), z)
    fair = assume(terms.for_each(i, equal(expectation(z, step), 0), up_to=n))
    for fact in fair, specialize(fair, i):
        assert derive(total(i, expectation(z, step), up_to=n) <= 0, fact).failure is None


def one_or_two(test):
    return segment(Z, terms.indicator(test > 0), 1)


def test_no_short_name_hides_a_variable_that_its_term_binds():
    peeks, by_member = h(terms.label(z)), one_or_two(function("w", "member")(f))
    one_sign = signs("sigma", 1)
    by_sign = one_or_two(mean(z, 1, prefix(Z, 1), signs=one_sign))
    for term, start in [
        (expectation(z, loss(peeks, z)), "E[z]("),
        (mean(z, loss(peeks, z), S), "mean[z in S]("),
        (terms.supremum(f, R(f) - R_hat(f, by_member)), "sup[f in F]("),
        (expectation(one_sign, terms.supremum(f, mean(z, loss(f, z), by_sign, signs=one_sign))), "E[sigma"),
    ]:
        assert str(term).startswith(start)
    assert f in gap(on=by_member).symbols
    assert one_sign in terms.empirical_rademacher(on=by_sign).symbols
    assert z in terms.sample_variance(f, one_or_two(X(z))).body.args[1].args[0].args[1].symbols


def test_an_output_shows_the_index_of_its_class():
    G = terms.hypothesis_class("G")
    learnt = algorithm("A", G)(S)
    moved = instantiate(derive(R(learnt) <= R(learnt)), {"G": terms.family("H", within=F)(k)})
    assert str(moved) == "R(A(S, k)) <= R(A(S, k))"


def test_linearity_does_not_drop_a_law_that_is_undefined():
    law = terms.prior("P", F, built_from=prefix(S, n + 5))
    with pytest.raises(Refused, match="<= n"):
        linearity(expectation(f, 2, under=law))


def test_a_formula_may_not_read_a_sample_of_unknown_size():
    with pytest.raises(InputError, match="only pass them on"):
        instantiate(theorem("azuma"), {"a": lambda before: R_hat(f, before)})


VALID = {
    "for all n = 1, 2, ...: R(f) - R_hat(f, Z[1..n]) <= l*sqrt(log(pi**2*n**2/(6*delta))/(2*n)), "
    "except with probability delta": lambda: union_bound(
        invert(hoeffding(R(f) - R_hat(f, prefix(Z, n)), t), formula("6*d/(pi**2*n**2)", d=delta, n=n)),
        over=n,
        failure=delta,
    ),
    "R(f) - R_hat(f, S[1..tau(S)]) <= l*sqrt(log(1/delta)/(2*tau(S))), except with probability delta*n": lambda: (
        specialize(
            union_bound(one(prefix(S, i)), over=i, up_to=n),
            stop,
            assume([stop >= 1, stop <= n, equal(stop, formula("floor(x)", x=stop))]),
        )
    ),
    "R(f_hat(S[1..m])) <= R_hat(f_hat(S[1..m]), S[m + 1..n]) + l*sqrt(log(1/delta)/(2*(n - m))), "
    "except with probability delta": lambda: held_out(prefix(S, m), segment(S, m, n - m)),
    "E[z](X(z)) is finite": lambda: integrable(
        expectation(z, X(z)), assume(expectation(z, X(z) ** 2) <= c), below=1 + X(z) ** 2
    ),
    "sum[k = 1..n](1/(k*(k + 1))) <= 1": lambda: telescope(
        total(k, 1 / (k * (k + 1)), up_to=n), 1 / (k + 1), gives=1
    ),
    "sensitivity[S](2*tau(S) + R_hat(f)) <= 2*c + l/n": lambda: bounded_differences(
        2 * stop + R_hat(f), assume(sensitivity(S, stop) <= c)
    ),
    "phi(u) <= 1": lambda: doubled("u > 0"),
    "1/2 + integral[x = 2..3](1/x) <= integral[x = 1..3](1/x)": lambda: rules.rectangle(
        integral(x, 1 / x, 1, 3),
        2,
        gives=formula("1/2") + integral(x, 1 / x, 2, 3) <= integral(x, 1 / x, 1, 3),
    ),
    "0 <= Rad_S <= l": lambda: in_range(Rad_S),
    "-l <= mean[z in S, signs sigma](loss(f, z)) <= l": lambda: in_range(signed),
    "abs(mean[z in S, signs sigma](loss(f, z))) <= R_hat(f)": lambda: derive(abs(signed) <= R_hat(f)),
    "E[S](exp(n*lambda*R_hat(f))) == E[z](exp(lambda*loss(f, z)))**n": lambda: independence(
        expectation(S, exp(n * tilt * R_hat(f)))
    ),
    "E[z](exp(2*X(z))) <= exp(2)": lambda: derive(
        expectation(z, exp(2 * X(z))) <= exp(2),
        assume(for_all(x, expectation(z, exp(x * X(z))) <= exp(x**2 / 2))),
    ),
    "Phi_plus <= c": lambda: derive(gap(side="above") <= c, assume(for_all(f, R(f) - R_hat(f) <= c))),
    "R_hat(f, Z[1..k + 1 - 1]) <= R_hat(f, Z[1..k])": lambda: derive(
        R_hat(f, past(Z, k + 1)) <= R_hat(f, prefix(Z, k))
    ),
}


@pytest.mark.parametrize("statement", VALID)
def test_a_valid_move_passes(statement):
    assert str(VALID[statement]()) == statement


def test_no_counterexample_is_given_against_a_premise_that_was_not_used():
    with pytest.raises(Undecided, match="with specialize") as caught:
        derive(Phi <= 1, assume(for_all(x, Phi <= (x - 7) ** 2 + 1)))
    assert "It fails at" not in str(caught.value)
    assert derive(Phi <= 1, specialize(assume(for_all(x, Phi <= (x - 7) ** 2 + 1)), 7)).failure is None


@pytest.mark.parametrize("name", ["finite-class-tight", "empirical-rademacher", "rademacher", "realizable"])
def test_the_hint_for_a_bound_at_every_n_can_be_pasted(name):
    step = theorem(name)
    with pytest.raises(Refused) as caught:
        generalize(step, n)
    for call in re.findall(r"(?:instantiate|union_bound)\(\.\.\., .*?\)(?=\.(?: |$))", str(caught.value)):
        step = eval(call.replace("...", "step"), {**vars(terms), **vars(rules), "step": step})
    assert str(step).startswith("for all n = 1, 2, ...") and step.failure == delta


def test_the_hint_for_a_bound_at_every_real_works():
    with pytest.raises(Refused, match=r"such as 1/2\*\*k, with a share"):
        generalize(theorem("margin"), "rho")
    on_a_grid = instantiate(theorem("margin"), {"rho": 1 / 2**k, "delta": delta / 2**k})
    assert union_bound(on_a_grid, over=k).failure == delta


def test_every_rule_and_result_that_a_message_names_exists():
    source = "".join(
        path.read_text()
        for folder in (rules, symbound.kernel)
        for path in Path(folder.__file__).parent.glob("*.py")
    )
    called = re.findall(r"\b(\w+)\(\.\.\., ", source)
    named = re.findall(r"theorem\('([\w-]+)'\)", source)
    assert called and set(called) <= {*rules.__all__, *terms.__all__}
    assert named and set(named) <= {listing.name for listing in symbound.results()}


def test_a_hypothesis_that_has_become_trivial_is_dropped():
    cover, eps = covers(F), parameter("eps", "eps > 0")
    stated = instantiate(theorem("covering"), {"Cover": cover.at(eps), "m": cover.number(eps)})
    assert [str(own) for own in stated.hypotheses if "Cover" in str(own)] == ["Cover(eps) is finite"]
    assert r"\log(2N(\varepsilon))" in symbound.latex(publish(stated, "with-numbers"))
    assert "0 < 2*alpha" not in map(str, theorem("dudley").hypotheses)
