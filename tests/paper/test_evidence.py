"""Slips that the facts or the other lines of a chain show, and true steps that look like them."""

import pytest

from tests.paper.writing import FLAGGED, display

BOUNDED = r"Let $g_t \in \R^d$, and assume that $\|g_t\| \le G$ for all $t$. Let $\eta, G > 0$."


def flags(report):
    return [step for step in report.steps if step.status in FLAGGED]


def chain(*rows):
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}\n"


# The text with # for one part, that part as it is meant and as a slip, and words of the edit.
SLIPS = [
    (
        r"Let $k = \lceil 8 \ln(1/\delta) \rceil$ and $j \in \{1, \dots, k\}$."
        + chain(r"q_j &\le e^{-2 (k/4)^2/k}", r"&= e^{-k/#}"),
        "8",
        "4",
        "should be $8$",
    ),
    (BOUNDED + display(r"\sqrt{\sum_{t=1}^T \|g_t\|^2} \le G #"), r"\sqrt{T}", "", r"\sqrt{T} G"),
    (BOUNDED + display(r"Q + \eta \sum_{t=1}^T \|g_t\|^2 \le Q + \eta G^2 #"), "T", "", r"T \eta G^2"),
    (
        r"Let $M = \max_{1 \le i \le N} \xi_i$ for random variables $\xi_i$, and let $s > 0$. By Jensen's inequality,"
        + display(r"\exp(s \E[M]) # \E[e^{sM}]"),
        r"\le",
        r"\ge",
        r"should be $\le$",
    ),
    (chain(r"A(f) &\le B(f)", "&# C(f)", r"&\le D(f)"), r"\le", r"\ge", r"should be $\le$"),
    (chain(r"A(f) &\le B(f)", "&# C(f)"), r"\le", r"\ge", r"should be $\le$"),
    (
        chain(r"A(f) + \sqrt{c/n} &\le B(f) # \sqrt{c/n}", r"&\le C(f) + \sqrt{c/n}"),
        "+",
        "-",
        "should be +",
    ),
    (
        chain(r"A(f) + |h(x) - y|^2 &= B(f) + |h(x) - y|#", r"&= C(f) + |h(x) - y|^2"),
        "^2",
        "",
        r"should be $|h(x) - y|^2$",
    ),
    (chain(r"W(n) &\le \sum_{j=1}^n a_j", r"&\le \sum_{#=1}^n b_j"), "j", "i", "run over $j$"),
    (
        chain(r"R &\le \frac{2}{n(n+1)} \cdot \frac{n c}{m}", r"&= \frac{# c}{m(n+1)}"),
        "2",
        "4",
        "should be $2$",
    ),
]


@pytest.mark.parametrize(("text", "meant", "slip", "edit"), SLIPS)
def test_a_slip_is_flagged_once_and_the_true_text_is_not(whole, text, meant, slip, edit):
    (flag,) = flags(whole(text.replace("#", slip)))
    assert edit in flag.mends[0]
    assert not flags(whole(text.replace("#", meant)))


@pytest.mark.parametrize(
    "text",
    [
        # Each is true by something that is not said, and one small edit makes it hold on every instance.
        display(r"\Pr[\exists n : W_n \ge a] \le \frac{1}{a}"),
        r"The code is a prefix code, with lengths $l_i \le L$."
        + display(r"\sum_{i=1}^m 2^{L - l_i} \le 2^L"),
        r"Choose $y$ well." + display(r"\|Ay\| \le N(A)") + "Also" + display(r"N(A) \le \|Ay\|"),
        r"Let $\Delta > 0$ and $T \Delta^2 > 4$, and choose the integer $m$ well."
        + display(r"m \Delta \le \Delta + \frac{4}{\Delta} \ln \frac{T \Delta^2}{4}"),
        r"Let $a_1, a_2 \in \R^d$."
        + display(r"\left| \|h(a_1)\| - \|h(a_2)\| \right| \le \sup_{a \in A} \|r(a)\| \, \|a_1 - a_2\|"),
        display(r"\sum_{j=1}^d TV(P_j, Q_j) \le \sqrt{d} \left(\sum_{j=1}^d TV(P_j, Q_j)^2\right)^{1/2}"),
        display(r"N(r) \le p \log(3/r)") + "So" + display(r"N(r) - n \le p \log(3 \kappa/r) - n"),
        r"Let $x, y \in \R^d$ and $J \in \R^{d \times d}$." + display(r"\langle x, y \rangle_L = x^\top J y"),
        r"Let $x = t^2/2$." + chain(r"w &= \mathrm{d}x", r"&= t \, \mathrm{d}t"),
        display(r"\sum_{i=1}^n u_i (w_i - w_{i+1}) + u_n w_{n+1} = \sum_{i=1}^n (u_i - u_{i-1}) w_i"),
        r"Let $X$ be a random variable and $t > 0$. By Markov's inequality,"
        + display(r"\Pr[X - \E[X] \ge t] \le \frac{\mathrm{Var}(X)}{\mathrm{Var}(X) + t^2}"),
        # A chain may bound one thing from both sides.
        display(r"\frac{1}{c} \|x_t - u\|_2 \le \|x_t - u\|_1 \le c \|x_t - u\|_2"),
        display(r"W(t) e^{-r} \le W(t + 1) \le W(t) e^{r}"),
        # A term may be added and taken away, and a sum may have equal terms.
        chain(r"A(f) + \sqrt{c/n} &= B(f) - (D(f) - \sqrt{c/n})", r"&= C(f) + \sqrt{c/n}"),
        r"Let $j = \arg\max_i a_i$." + display(r"W(n) \le \sum_{i=1}^n a_j"),
        display(r"N_j \le \sum_{t=1}^T p_j"),
    ],
)
def test_a_true_step_that_looks_like_a_slip_is_not_flagged(whole, text):
    assert not flags(whole(text))
