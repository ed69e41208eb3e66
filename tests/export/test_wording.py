"""What a referee would have had to mend by hand."""

import symbound
from symbound.rules import (
    assume,
    derive,
    instantiate,
    linearity,
    take_supremum,
)
from symbound.terms import (
    F,
    R,
    R_hat,
    S,
    card,
    delta,
    expectation,
    f,
    finite,
    for_all,
    function,
    l,
    mean,
    parameter,
    z,
)


def written(subject, **options):
    return " ".join(symbound.latex(subject, **options).split())


def test_a_share_of_delta_leaves_no_fraction_in_a_fraction():
    one = instantiate(symbound.theorem("anytime-hoeffding"), {"delta": delta / 2})
    assert r"\log\frac{2n(n + 1)}{\delta}" in written(one)
    every = instantiate(symbound.theorem("rademacher"), {"delta": delta / card}, assume(finite(F)))
    assert r"\log\frac{|\mathcal{F}|}{\delta}" in written(every)


def test_an_expectation_inside_a_sum_keeps_its_own_point():
    X = function("X", "point")
    assert r"(X(z_i) - \mathbb{E}_z[X(z)])" in written(linearity(mean(z, X(z) - expectation(z, X(z)), S)))


def test_the_signs_give_way_to_a_parameter_sigma():
    text = written(instantiate(symbound.theorem("rademacher"), {"l": parameter("sigma", "sigma > 0")}))
    assert r"signs $\xi_i" in text and r"\sigma_i" not in text and r"[0, \sigma]" in text


def test_a_hypothesis_is_not_printed_again_as_a_step():
    claim = R(f) - R_hat(f) <= l / 2
    text = written(take_supremum(derive(claim, assume(for_all(f, claim))), over=f), proof=True)
    assert text.partition("{proof}")[2].count(r"\le") == 2


def test_a_sample_is_introduced_even_if_only_an_expectation_is_over_it():
    assert "Let $S$ be an i.i.d.\\ sample of size $n$" in written("symmetrization")


def test_a_quoted_theorem_keeps_the_form_of_its_terms():
    quoted = written("covering", proof=True).partition("we may apply")[2].partition("Altogether")[0]
    assert r"\frac{\ell_\infty}{\sqrt{2n}}\sqrt{\log\frac{1}{\delta}}" in quoted


def test_statements_about_sequences():
    assert r"$M(S)$ a median of $\widehat{R}_{S_{(j - 1)m + 1:jm}}(f)$" in written("median-of-means")
    assert r"on every sample and for all $t \in \{1, \dots, n\}$" in written("azuma")
    assert r"a loss that need not be bounded" in written("chebyshev")
    assert r"\int_{\alpha}^{\ell_\infty} \sqrt{\log(N(\varepsilon))} \, d\varepsilon" in written("dudley")
    assert "also says that" not in written("dudley", standalone=True)


def test_a_case_is_no_assumption_and_no_probability_is_for_any_sample():
    chaining = written("dudley", proof=True)
    assert r"provided that $2\eta > \ell_\infty$" in chaining and r"assumption $2\eta" not in chaining
    comments = [own for own in symbound.latex("dudley", proof=True).splitlines() if own.startswith("%")]
    assert not any(r"2\eta >" in line for line in comments)
    assert "for a random sample $U$ of size $n - k$, with probability" in written("compression", proof=True)
    assert r"\log\binom{n}{k} +" in written("compression")
