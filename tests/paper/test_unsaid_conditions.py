"""Each false step is unconfirmed or prints the premise that fails, and a true neighbour prints no such premise."""

import pytest

from tests.paper.writing import CONDITIONAL, CONFIRMED, PROVED, comments, printed

ONLY, USUAL, EMPTY = "claimed only where", "usual meaning", "an empty set"
CUBE, SQUARE, SMALL = r"x^3 + x > 0", r"k^2 \ge k", r"\delta^2 \le \delta"
SIGNED = r"integer k, n;real a_i;assume 1 \le k \le n, \sum_{i=1}^n # \ge 0"
PART = r"\sum_{i=1}^k # \le \sum_{i=1}^n #"
EVENTS = r"\Pr[\bigcap_{s=1}^{t-1} A_s] \le \Pr[\bigcup_{s=1}^{t-1} A_s]"
SERIES = r"\sum_{i=1}^\infty (a_i - a_{i+1})"
LOGS, NORM = r"\log(xy) = \log x + \log y", r"\|x\|_2^2 = x^\top x"
LIKELY = r"With probability at least $1-\delta$, "
SLOPE = r"\frac{d}{dw} \sum_{i=1}^n w p_i = \sum_{i=1}^n p_i"
LEMMA = r"Let $\eta = 1/L$. \begin{lemma}\label{a} We have $R \le \eta G$. \end{lemma} "


@pytest.fixture
def last(whole):
    def check(declare, text, formula):
        before, _, after = text.partition("@")
        steps = whole(f"\n{comments(declare)}{before}\n\\[ {formula} \\]\n{after}").steps
        return steps[0 if after else -1]

    return check


@pytest.mark.parametrize(
    ("declare", "text", "formula", "premise"),
    [
        (rf"real a_i;assume {SERIES} \in \R", "", f"{SERIES} = a_1", "converges"),
        (r"real X, Y;assume \E[X - Y] \in \R", "", r"\E[X - Y] < \E[X - Y] + 1", "are finite"),
        ("", "", r"\prod_{t=1}^\infty e^{-1/t} > 0", "tends to 0"),
        ("", "", r"\prod_{t=2}^\infty (1 - 1/t) > 0", "tends to 0"),
        (r"integer t;assume t \ge 1", "", EVENTS, EMPTY),
        (r"real f(x);assume \sup_{x \in A} |f(x)| \le 1", "", r"\sup_{x \in A} |f(x)| \ge 0", "are finite"),
        ("assume x > 0, y > 0", r"Let $\log x = \max(1, \ln x)$. Then", LOGS, USUAL),
        (r"literal;assume x \in \R^n", r"Define $\|v\|_2^2 := \frac1n \sum_i v_i^2$. Then", NORM, USUAL),
        (r"assume x \in \R^n", r"Let $\|\cdot\|_2$ be the empirical norm. Then", NORM, USUAL),
        (r"assume 0 < \delta < 1", r"\section{A} Let $\delta > 1$. \subsection{B}", SMALL, ONLY),
        ("integer k", r"\section{A} In this section $k$ is a real number. \subsection{B}", SQUARE, ONLY),
        (
            r"assume 0 < \delta < 1",
            r"\begin{lemma} Let $\delta \ge 2$. \end{lemma} Under the same assumptions,",
            SMALL,
            ONLY,
        ),
        ("assume x > 0", r"We have @ where \[ x = \log(1/2). \]", CUBE + ",", ONLY),
        ("assume x > 0", "We have @ Note that $x$ is any real number.", CUBE + ".", ONLY),
        ("assume x > 0, y > 0", r"We use \[ \log u = \max(1, \ln u). \] Then", LOGS, USUAL),
        ("assume x > 0", r"\begin{lemma} Let $x < 0$. \end{lemma} For $x$ as in the lemma,", CUBE, ONLY),
        ("integer k", "Let $k$ be the average loss. Then", SQUARE, ONLY),
        ("assume x > 0", r"For all $1 \ge y \ge x$,", CUBE, ONLY),
        ("literal;assume x > 0", r"\section{The case $x < 0$}", CUBE, "the heading"),
        ("integer k, a, b", "Let $k$ be the mean of $a$ and $b$. Then", SQUARE, ONLY),
        ("integer k", "Let $0 < k < 1$. Then", SQUARE, ONLY),
        ("integer k", r"Suppose that $\sin(\pi k) > 0$. Then", SQUARE, ONLY),
        (
            r"real X;assume \E[X^2] \le D",
            "Let $D$ be the divergence.",
            r"\E[X^2] < \E[X^2] + 1",
            "$D$ is finite",
        ),
        ("real D, x, y", "", r"D(xy) = y \, D x", "no differential"),
        ("", "", r"\Pr(\mathrm{loss}) \le 1", "no density"),
        ("real X, x", "The density satisfies", r"\Pr(X = x) \le 1", "no density"),
        (
            "integer t;assume w > 0",
            r"@ \section{B} Let $w^{t+1} = w^t - g$.",
            r"w^t w^t \le w^{2t}.",
            "is a power",
        ),
        ("", "", SLOPE, "$p_i$ does not depend"),
        (
            "",
            LIKELY + r"\[ V \le b. \] Similarly, \[ U \le a. \]" + LIKELY,
            r"U + V \le a + b",
            "hold together",
        ),
        ("", LIKELY + r"\[ X \le a. \] Hence, almost surely,", r"2X \le 2a", "only on the event"),
        ("", LEMMA + r"Now let $\eta = 1/(2L)$. By Lemma~\ref{a},", r"R \le \frac{G}{2L}", "is the same at"),
        (
            "",
            r"For a constant $C$, \[ A \le C. \] For a constant $C$, \[ B \ge C. \] So",
            r"A \le B",
            "is the same at",
        ),
        ("", r"As $x \to 0$,", r"\min(x, x^2) = O(x^2)", "from above"),
        ("", r"Let $\Omega$ be the regulariser.", r"w + w^2 \ge \Omega(w)", "asymptotic notation"),
    ],
)
def test_the_premise_that_fails_is_printed(last, declare, text, formula, premise):
    step = last(declare, text, formula)
    assert step.status == CONDITIONAL and premise in printed(step)


@pytest.mark.parametrize(
    ("declare", "text", "formula"),
    [
        (SIGNED.replace("#", "a_i"), "", PART.replace("#", "a_i")),
        (
            r"real W, X;assume 0 < \E[W] \le 1, 0 < \E[W X^2] \le 1, 0 \le \E[WX] \le 9",
            "",
            r"\E[WX]^2 \le \E[W] \E[W X^2]",
        ),
        ("integer t;assume w > 0", "The iterates satisfy $w^{t+1} = w^t - g$. Then", r"w^t w^t \le w^{2t}"),
        (
            "",
            r"Each of these holds with probability at least $1-\delta$: "
            r"\begin{align*} U &\le a, \\ V &\le b. \end{align*}" + LIKELY,
            r"U + V \le a + b",
        ),
        ("", r"Let $h < 0$. As $h \to 0$,", r"h^2 \lesssim h"),
        ("", r"Let $\Omega(w) = w^4$ be the regulariser. Then", r"w^2 + w \ge \Omega(w)"),
    ],
)
def test_a_false_step_is_not_confirmed(last, declare, text, formula):
    assert last(declare, text, formula).status not in CONFIRMED


@pytest.mark.parametrize(
    ("declare", "text", "formula"),
    [
        (SIGNED.replace("#", "a_i^2"), "", PART.replace("#", "a_i^2")),
        (r"real X;assume \E[X + 1] \in \R", "", r"\E[X + 1] < \E[X + 1] + 1"),
        ("integer n;real a_t", "", r"\prod_{t=1}^n e^{a_t} > 0"),
        (r"integer t;assume t \ge 2", "", EVENTS),
        (r"assume x \in \R^n", r"Let $\|x\|_2 = 1$. Then", NORM),
        (r"assume x \in \R^n", r"Let $\|\cdot\|_2$ be the Euclidean norm. Then", NORM),
        (r"assume x \in \R^n", "Let $\\|v\\|_2^2 = \\sum_i v_i^2$.\n% symbound: literal\nThen", NORM),
        (r"assume 0 < \delta < 1", r"\section{A} Let $\delta > 1$. \section{B}", SMALL),
        (r"assume 0 < \delta < 1", r"\section{A} Let $\delta \in (0, 1/2)$. \subsection{B}", SMALL),
        ("integer k", "Let $0 < k < 3$. Then", SQUARE),
        (r"real X, D;assume \E[X^2] \le D", "", r"\E[X^2] < \E[X^2] + 1"),
        ("real a, b", r"\[ (a+b)^2 = a^2 + 2ab + b^2. \] Also", "a + b = b + a"),
        ("real D, x, y", "", "D x y = y D x"),
        ("", "", r"\Pr(\mathrm{error}) \le 1"),
    ],
)
def test_a_true_neighbour_is_proved(last, declare, text, formula):
    step = last(declare, text, formula)
    assert step.status == PROVED, printed(step)


@pytest.mark.parametrize(
    ("text", "formula", "needless"),
    [
        (LEMMA + r"By Lemma~\ref{a},", r"R \le \frac{G}{L}", "is the same at"),
        (r"For $\eta > 0$, \[ R \le \eta G. \] Set $\eta = 2$. Then", r"R \le 2G", "is the same at"),
        (LIKELY + r"\[ X \le a. \]" + LIKELY, r"2X \le 2a", "hold together"),
        (
            r"Let $x_i \in \R^d$ be the inputs, and $w \in \R^d$.",
            r"\nabla_w \sum_{i=1}^n x_i^\top w = \sum_{i=1}^n x_i",
            "$i$ does",
        ),
    ],
)
def test_a_true_neighbour_is_confirmed_without_that_premise(last, text, formula, needless):
    step = last("", text, formula)
    assert step.status == CONDITIONAL and needless not in printed(step)


def test_a_row_that_starts_with_its_sign_is_no_update(whole):
    assert whole(r"\begin{align*} = x^2 + y + 1 \end{align*} So $= x^2 + 1$.").problems == ()
