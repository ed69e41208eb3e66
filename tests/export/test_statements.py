"""A printed theorem says all that the kernel assumed."""

import re

import pytest

import symbound
from symbound.display.axioms import AXIOMS
from symbound.export.trusted import WITH_FORMULAS
from symbound.rules import bounded_differences, derive
from symbound.terms import R_hat, f, gap, n, prediction, sample, z
from tests.export.tex import environment, prose

GAP = r"\sup_{f \in \mathcal{F}} \bigl|R(f) - \widehat{R}(f)\bigr|"
CONFIDENCE = r"\frac{\ell_\infty}{\sqrt{2n}}\sqrt{\log\frac{1}{\delta}}"


def statement(subject, **options):
    source = symbound.latex(subject, **options)
    return environment(source, "corollary" if r"\begin{corollary}" in source else "theorem")


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("finite-class", [r"\ell_\infty\sqrt{\frac{\log(2|\mathcal{F}|)}{2n}}", CONFIDENCE]),
        ("covering", [r"2G\varepsilon", r"\ell_\infty\sqrt{\frac{\log(2m)}{2n}}", CONFIDENCE]),
        ("rademacher", [r"2\mathfrak{R}_n", r"\ell_\infty\sqrt{\frac{\log\frac{1}{\delta}}{2n}}"]),
        (
            "empirical-rademacher",
            [r"2\widehat{\mathfrak{R}}_S", r"3\ell_\infty\sqrt{\frac{\log\frac{2}{\delta}}{2n}}"],
        ),
    ],
)
def test_the_main_bounds_print_term_for_term(name, terms):
    opening = r"for any $\delta \in (0, 1)$, with probability at least $1 - \delta$,"
    assert rf"{opening} \[ {GAP} \le {' + '.join(terms)}. \]" in statement(name, width=450)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("finite-class", r"$\mathcal{F}$ a finite class of hypotheses"),
        ("finite-class", r"$\ell$ a loss with values in $[0, \ell_\infty]$, where $\ell_\infty > 0$"),
        ("covering", r"$\mathcal{C}$ a fixed subset of $\mathcal{F}$"),
        ("covering", r"$\mathsf{c}$ be a fixed map into $\mathcal{C}$"),
        ("covering", r"the predictions $f(x)$ are bounded"),
        ("covering", r"$|f(x) - \mathsf{c}(f)(x)| \le \varepsilon$ for all $f \in \mathcal{F}$ and all $z$"),
        ("erm-excess-risk", r"$\hat{f}$ a minimiser of $\widehat{R}$ over $\mathcal{F}$"),
        ("test-set", r"sample of size $n$, $T$ an independent sample of size $k$"),
        ("test-set", r"$\hat{f}$ be a hypothesis in $\mathcal{F}$ learnt from $T$"),
        ("empirical-bernstein", r"sample of size $n \ge 2$"),
        ("empirical-bernstein", r"$f$ any fixed hypothesis in $\mathcal{F}$"),
        ("mcallester", r"$P$ a fixed distribution on $\mathcal{F}$"),
        ("mcallester", r"distributions $Q$ on $\mathcal{F}$ with $\operatorname{KL}(Q \,\|\, P) < \infty$"),
        ("massart", r"Let $S$ be any sample of size $n$"),
        ("massart", r"$a(f, z)$ a bounded function"),
        ("contraction", r"$\phi(u)$ a function bounded on bounded sets"),
        ("linear-l2", r"$\mathcal{J}$ a finite set of coordinates"),
        ("margin", r"$y \in \{-1, 1\}$"),
        ("vc", r"$\ell(f, z) \in \{0, 1\}$"),
        ("vc", r"an integer $d \ge 1$"),
    ],
)
def test_a_bundled_statement_says_what_it_needs(name, phrase):
    assert phrase in statement(name)


def test_each_hypothesis_has_its_class_and_each_sample_its_size(own):
    text = statement(own["two-samples"])
    assert r"$S$ be an i.i.d.\ sample of size $n$, $T$ an independent sample of size $m$" in text
    assert r"$\mathcal{H}$ be a fixed subset of $\mathcal{G}$" in text
    assert r"$h$ a hypothesis in $\mathcal{H}$ learnt from $T$" in text
    assert r"$g$ any fixed hypothesis in $\mathcal{G}$" in text
    assert r"\widehat{R}_T(g) - R(g) &\le \ell_\infty\sqrt{\frac{\log\frac{2}{\delta}}{2m}}" in text


def test_a_bound_sample_shows_its_size():
    larger = sample("S", 100 * n)
    source = prose(symbound.latex(bounded_differences(R_hat(f, larger), over=larger), proof=True))
    assert r"\Delta_{|S|=100n}" in source and "one point of $S$ (of size $100n$)" in source
    assert "For a sample of another size, that size takes the place of $n$." in source


def test_a_free_point_is_not_taken_for_the_bound_one():
    constant = gap(loss=lambda h, _: prediction(h, z))
    assert r"\Phi(\{z' \mapsto f(x) : f \in \mathcal{F}\})" in statement(derive(constant <= constant + 1))


def test_a_learnt_prior_is_not_called_fixed(own):
    assert r"$P$ be a distribution on $\mathcal{F}$ built from $T$" in statement(own["learnt-prior"])


def test_a_hypothesis_about_the_sample_stays_inside_the_probability(own):
    assert r"at least $1 - \delta$, if $\widehat{\mathfrak{R}}_S \le c$," in statement(own["observed"])


def test_a_cited_fact_is_an_assumption_with_its_own_hypotheses(own):
    source = symbound.latex(own["my_bound#1"], proof=True, standalone=True)
    assumption = environment(source, "assumption")
    assert r"Suppose that $V(f) \le c$ for all $f \in \mathcal{F}$." in assumption
    assert r"with probability at least $1 - \delta$" in assumption
    label = re.search(r"\\label({.*?})", assumption)[1]
    assert rf"Then, under Assumption~\ref{label}," in prose(source)
    assert "is cited, not checked" in prose(source)


def test_a_cited_fact_says_for_which_values_it_is_needed(own):
    assert "assumed for every such $f$ and $t$," in environment(symbound.latex(own["halved"]), "assumption")


def test_the_notation_defines_what_is_used_and_no_more():
    assert "Rademacher" not in symbound.latex("finite-class")
    margin = prose(symbound.latex("margin"))
    assert r"\mathfrak{R}^\circ_n(g \circ \mathcal{F}) &:=" in margin.replace(") :=", ") &:=")
    assert r"The class $\mathcal{F}$ alone stands for the set of its predictions" in margin


def test_the_appendix_lists_just_the_axioms_that_were_used():
    appendix = symbound.latex("finite-class", standalone=True).partition("what is trusted")[2]
    assert appendix.count(r"\item ") == len(symbound.theorem("finite-class").axioms)
    assert "VC dimension" not in appendix
    assert WITH_FORMULAS.keys() <= AXIOMS.keys()


def test_the_authors_notation_reaches_terms_and_definitions():
    symbols = {"F": r"\mathcal{H}", "l": "B", "R": "L", "R_hat": "L_S", "n": "m", "log": r"\ln"}
    source = symbound.latex("finite-class", symbols=symbols)
    assert r"\sup_{f \in \mathcal{H}} |L(f) - L_S(f)| \le B\sqrt{\frac{\ln(2|\mathcal{H}|)}{2m}}" in source
    assert r"L_S(f) := \frac{1}{m}\sum_{i=1}^m" in source


@pytest.mark.parametrize(
    "symbols", [{"l": "n"}, {"R": r"\widehat{R}"}, {"delta": "f"}, {"S": r"\mathcal{F}"}]
)
def test_symbols_and_terms_that_would_print_alike_are_an_error(symbols):
    with pytest.raises(symbound.InputError, match="would print as"):
        symbound.latex("finite-class", symbols=symbols)


def test_the_prior_is_renamed_apart_from_the_probability():
    source = symbound.latex("mcallester", symbols={"P": r"\pi", "Q": r"\rho"})
    assert r"\operatorname{KL}(\rho \,\|\, \pi)" in source
