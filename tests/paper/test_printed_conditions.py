"""False steps that a rule would confirm if it looked at their shape alone."""

import pytest

from tests.paper.writing import CONDITIONAL, CONFIRMED, comments, display, printed

SIGNS = r"Let $\sigma_1,\dots,\sigma_n$ be independent Rademacher variables. "
SAMPLE = (
    r"Let $Z_1,\dots,Z_n$ be i.i.d. and $0 \le \ell(h, z) \le 1$ for all $h, z$. Let $R(h) = \E[\ell(h, Z_i)]$. "
    r"Let $P$ be a prior that depends on the sample. With probability at least $1-\delta$, for all $Q$,"
)
RISK, LOSS = r"\E_{h \sim Q}[R(h)]", r"\E_{h \sim Q}[\frac1n \sum_{i=1}^n \ell(h, Z_i)]"
COST = r"\mathrm{KL}(Q \| P) + \log(2\sqrt{n}/\delta)"


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (SIGNS, r"\Pr[\sum_{i=1}^n \sigma_i \ge \sigma n] = \Pr[\sum_{i=1}^n \sigma_i \le \sigma n]"),
        (SIGNS, r"\E_\sigma[\sigma_{\max}^2 \sigma_i^2] = 1"),
        (SIGNS, r"\E_\sigma[e^{\sigma_{\max}}] = \E_\sigma[e^{-\sigma_{\max}}]"),
        (SIGNS, r"\E_\sigma[e^{\sigma + \sigma_i}] = \E_\sigma[e^{-\sigma - \sigma_i}]"),
        ("Let $p$ be a joint density.", r"\int \int p(x,y) g(y) \,dx\,dy = \int g(y) \,dy"),
        (SIGNS, r"\E_\sigma[\sigma_0^2 \sigma_1^2] = 1"),
        ("", r"\sum_{u \in V} \sum_{u < v} w(u,v) = |V| \sum_{u<v} w(u,v)"),
        ("Let $X, Y$ be real random variables.", r"\mathrm{Cov}(X \mid Y) = \E[XY] - \E[X]\E[Y]"),
        ("", r"\inf_{E} (\Pr_{a}(E^c) + \Pr_{b}(E)) = 1"),
        ("", r"\sup_{A} \Pr[A \cap B] = \Pr[B] \sup_A \mathbb{1}[A]"),
        (
            "",
            r"\sup_{E \subseteq S} (P_1(E) + \Pr[E]) = \sup_{E \subseteq S} P_1(E) + \sup_{E \subseteq S} \Pr[E]",
        ),
    ],
)
def test_a_rule_refuses_what_only_looks_like_its_subject(whole, text, formula):
    step = whole(rf"{text} Then \[ {formula} \]").steps[-1]
    assert step.status not in CONFIRMED


@pytest.mark.parametrize(
    ("text", "formula", "false_premise"),
    [
        (SAMPLE, rf"|{RISK} - {LOSS}| \le \sqrt{{\frac{{{COST}}}{{2n}}}}", "$P$ is fixed before the draw"),
        (
            SAMPLE,
            rf"\mathrm{{kl}}({LOSS} \| {RISK}) \le \frac{{{COST}}}{{n}}",
            "$P$ is fixed before the draw",
        ),
        (
            r"Let $A, B \in \R^{d \times d}$ and $x \in \R^d$. Suppose that $A \preceq B$, entry by entry. Then",
            r"x^\top A x \le x^\top B x",
            "ordered by their quadratic forms",
        ),
        (
            r"Let $p$ be a joint distribution on $[n] \times [n]$. Then",
            r"\sum_{i=1}^n \sum_{j=1}^n p_{ij} = n",
            "over its last index alone",
        ),
        (r"Let $f$ be a vector in $L^2[0,1]$. Then", r"\|f\|_\infty \le \|f\|_2", "no integrals"),
        (r"Let $f, g \in L^2[0,1]$. Then", r"\langle f, g \rangle \le \|f\|_1 \|g\|_2", "no integrals"),
        (
            r"Let $a_n = e^{-n}$ and $b_n = 1/n$. Then",
            r"\lim_{n\to\infty} a_n^{b_n} = (\lim_{n\to\infty} a_n)^{\lim_{n\to\infty} b_n}",
            "continuous",
        ),
    ],
)
def test_a_false_step_shows_the_premise_that_fails(whole, text, formula, false_premise):
    step = whole(rf"{text} \[ {formula} \]").steps[-1]
    assert step.status == CONDITIONAL and false_premise in printed(step)


@pytest.mark.parametrize(
    ("declare", "text", "formula"),
    [
        ("assume x > 0", "", r"\forall x < 0, \quad x^3 + 2x \ge x"),
        ("assume x > 0", "", r"\forall x \in \R_{-}, x^3 + 2x \ge x"),
        ("assume x > 0", "", r"\forall x \in \R \setminus \{0\}, x^3 + 2x \ge x"),
        (r"integer n;assume n \ge 1", "For every integer $n$,", r"n^3 \ge n"),
        (r"integer n;assume n \ge 1", "", r"\forall n \in \mathbb{Z} \setminus \{0\}, n^3 \ge n"),
        ("integer n", "", r"\forall n \in \mathbb{Q}, n^2 \ge n"),
        ("integer k", "For every real $k > 0$,", r"k^2 \ge k"),
        ("assume x > y", "", r"\forall x \ge 0, \quad 2x \ge x + y"),
        (r"assume k \le n;integer k, n", "", r"\forall k \in \mathbb{N}, 2k \le k + n"),
        ("assume x > 0, y > 0", "", r"\forall (x, y) \in [-1,1]^2, (x+y)^2 \ge x^2 + y^2"),
    ],
)
def test_a_declaration_does_not_narrow_a_claim_unseen(whole, declare, text, formula):
    step = whole(rf"{comments(declare)}{text} \[ {formula}. \]").steps[-1]
    assert step.status not in CONFIRMED or "claimed only where" in printed(step)


ROWS = r"\left\{ \begin{aligned} 1 & \quad x > 0 \\ 8 & \quad x \le 0 \end{aligned} \right."


@pytest.mark.parametrize(
    "formula", [rf"x^2 + 1 \ge \\ & {ROWS}", rf"x^2 + 2 \ge 1 + \\ {ROWS}", rf"{ROWS} \quad \ge 2"]
)
def test_cases_stay_cases_after_a_break_and_before_a_space(whole, formula):
    assert not any(step.status in CONFIRMED for step in whole(display(formula, "real x")).steps)


def test_a_lemma_that_may_fail_needs_its_own_letter_fixed(whole):
    step = whole(
        r"\begin{lemma}\label{l} For every fixed $h$, with probability at least $1-\delta$, "
        r"$R(h) \le \hat R(h) + \epsilon$. \end{lemma} Let $h$ be the output. By Lemma~\ref{l}, "
        r"with probability at least $1-\delta$, \[ 2R(h) \le 2\hat R(h) + 2\epsilon. \]"
    ).steps[-1]
    assert "$h$ is fixed before the draw" in printed(step)
