"""A false step is not confirmed, or prints the premise that fails. Its true neighbour prints no such premise."""

import pytest

from tests.paper.writing import CONDITIONAL, CONFIRMED, PROVED, UNCHECKED, comments, printed

FINITE, JOINTLY, ONLY = "and are finite", "converge absolutely", "claimed only where"
ONE_AT_A_TIME, SURE = "one fixed value at a time", "for every outcome"
CUBE, SQUARE = r"x^3 + x > 0", r"k^2 \ge k"
SERIES = r"\sum_{i=1}^\infty \sum_{j=1}^\infty # = \sum_{j=1}^\infty \sum_{i=1}^\infty #"
TRIANGLE = r"\sum_{t=1}^# \sum_{s=1}^t a_{st} = \sum_{s=1}^# \sum_{t=s}^# a_{st}"
TAIL, INVERTED = (
    r"\[ \Pr[X_a > t] \le e^{-t}. \] Hence, with probability at least $1-\delta$",
    r"X_a \le \log(1/\delta)",
)
COINS = r"Let $X_1, \dots, X_n \in [0,1]$ be independent with mean $\mu$. "
CITED = r"By Hoeffding's inequality, with probability at least $1-\delta$,"
HOEFFDING = r"|\frac1n \sum_{i=1}^n X_i - \mu| \le \sqrt{\frac{\log(2/\delta)}{2n}}"
TWO = (
    r"With probability at least $0.9$, \[ A \le 1. \] With probability at least $0.9$, \[ B \le 1. \] Hence, "
)
VECTORS = r"Let $x, y \in \R^d$. "
DESCENT = r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|_2^2"


@pytest.fixture
def last(whole):
    return lambda declare, text, formula: whole(f"\n{comments(declare)}{text} \\[ {formula}. \\]").steps[-1]


@pytest.mark.parametrize(
    ("declare", "text", "formula", "premise"),
    [
        (r"real X;assume \E[X^2] \le 1 + \frac12 \E[X^2]", "", r"\E[X^2] \le 2", FINITE),
        (r"real X;assume \E[X] \le 1", "", r"\E[X] < \E[X] + 1", FINITE),
        (r"real a, b, X;assume a + \E[X] \le b + \E[X]", "", r"a \le b", FINITE),
        ("real a, b, X", r"Suppose that $a + \E[X] \le b + \E[X]$. Then", r"a \le b", FINITE),
        (
            r"assume \mathrm{KL}(P \| Q) \ge 0",
            "",
            r"\mathrm{KL}(P \| Q) < \mathrm{KL}(P \| Q) + 1",
            "is finite",
        ),
        ("", "", SERIES.replace("#", "a_{ij}"), JOINTLY),
        ("", "", TRIANGLE.replace("#", r"\infty"), JOINTLY),
        ("", "", r"\E[\sum_{t=1}^\infty X_t] = \sum_{t=1}^\infty \E[X_t]", JOINTLY),
        ("", "", r"\E_{x \sim P} \E_{y \sim Q} f(x,y) = \E_{y \sim Q} \E_{x \sim P} f(x,y)", JOINTLY),
        (r"assume 0 < \delta < 1", r"Let $\delta > 0$. Then", r"\delta^2 \le \delta", ONLY),
        ("assume x > 0", "Let $x$ be a real number. Then", CUBE, ONLY),
        ("assume x > 0", "For all $x$,", CUBE, ONLY),
        ("assume x > 0", r"Let $x > 0$. For all $|x| \le 1$,", CUBE, ONLY),
        ("assume x > 0", "If $x < 0$ or $x > 1$, then", CUBE, ONLY),
        ("assume x > 0", "", CUBE + r"\quad \text{for } x = -1, 0, 1", ONLY),
        ("assume x > 0", "", CUBE + r". \] Here $x \in \R$. \[", ONLY),
        ("assume x > 0, y > x", r"For all $x \in [-5, 5]$,", "y > 0", ONLY),
        ("assume x_1 > 0", r"For all $x \in \R^2$,", "x_1^3 > 0", ONLY),
        ("integer k", "Let $k$ be a positive real number. Then", SQUARE, ONLY),
        ("integer k", "For $k = 1/2$,", SQUARE, ONLY),
        ("integer k", r"Let $k \in \{1/2, 1\}$. Then", SQUARE, ONLY),
        ("assume x > 0", "For all $x > 0$ it is clear. For all $x$,", CUBE, ONLY),
        ("assume x > 0", "", CUBE + r". \] The same is true for all real $x$. \[", ONLY),
        ("assume x > 0", "On the interval $[-1, 1]$,", CUBE, "declared ranges"),
        (
            r"real a, b;assume a + \mathrm{KL}(P \| Q) \le b + \mathrm{KL}(P \| Q)",
            "",
            r"a \le b",
            "is finite",
        ),
        ("", "", r"\mathbb{P}_n[F] \le 1", "no density or mean"),
        ("assume $A$ is a symmetric matrix", "Let $A$ be any matrix. Then", r"A^\top = A", ONLY),
        ("assume $A$ is a symmetric matrix", "Let $A = BC$. Then", r"A^\top = A", ONLY),
        ("integer d;real x, y", "", r"d(xy) = y \, dx", "no differential"),
        ("real X", "", r"\mathbb{P}_n[X] \le 1", "no density or mean"),
        ("real x, y", "", r"\Pr(x, y) \le 1", "no density or mean"),
        ("real a, b", "Let $b > 0$. Labels are added without carry, so", "a + b > a", '"without"'),
        (
            r"assume \tau \ge 1",
            r"Let $\tau$ be the hitting time and $c > 0$.",
            r"\tau + c > \tau",
            "is finite",
        ),
        ("", "There is a $t > 0$ for which" + TAIL + ",", INVERTED, "for every real $t$"),
        ("", "For $t > 0$," + TAIL + ", for all arms,", INVERTED, ONE_AT_A_TIME),
        ("", COINS + r"Conditionally on $G$, " + CITED, HOEFFDING, "given no further event"),
        ("", TWO + "with probability at least 0.9,", r"A + B \le 2", "hold together"),
        ("", VECTORS + "Let $f$ be $L$-smooth in each coordinate. Then", DESCENT, "Euclidean norm"),
        (
            "",
            r"Let $A \in \R^{d \times d}$.",
            r"\|Ax\|_2 \le \|A\|_{\mathrm{op}} \|x\|_2",
            "Euclidean lengths",
        ),
        ("", "Let $f$ be convex on $K$. Then", r"f(\E[X]) \le \E[f(X)]", "only on the set"),
        ("", r"Let $\gamma$ be a curve.", r"\int_\gamma x^2 \, dx \ge 0", "along a path"),
        ("", r"For most samples, \[ X \le 1. \] Hence", r"\E[X] \le 1", SURE),
        (
            "",
            r"We use the convention $\sup \emptyset = 0$.",
            r"\sup_{x \in A} (x + 1) = 1 + \sup_{x \in A} x",
            "convention",
        ),
    ],
)
def test_the_premise_that_fails_is_printed(whole, declare, text, formula, premise):
    step = whole(f"\n{comments(declare)}{text} \\[ {formula} \\]").steps[-1]
    assert step.status == CONDITIONAL and premise in printed(step)


@pytest.mark.parametrize(
    ("declare", "text", "formula"),
    [
        ("assume x > 0", "Now take $x = -2$. Then", CUBE),
        ("assume x > 0, y > 0", "If $x + y < 0$, then", "x^3 + y^3 > 0"),
        ("assume x > 0", "", r"x < 0 \implies " + CUBE),
        ("", r"For every integer $t \ge 0$," + TAIL + ",", INVERTED),
        ("", "For $t > 0$," + TAIL + " conditionally on $G$,", INVERTED),
        ("", COINS + CITED + " uniformly in $n$,", HOEFFDING),
        ("", TWO + "with probability at least $0.9$,", r"A + B \le 2"),
        ("", VECTORS + r"Let $f$ be $L$-smooth with respect to the $\ell_1$ norm. Then", DESCENT),
        ("", "Let $W$ be a Brownian motion. Then", r"\int_0^1 W^2 \, dW \ge 0"),
        ("", r"As $n \to \infty$,", r"1 = O(\lceil -1/n \rceil)"),
    ],
)
def test_what_the_text_contradicts_is_not_confirmed(last, declare, text, formula):
    assert last(declare, text, formula).status not in CONFIRMED


@pytest.mark.parametrize(
    ("declare", "text", "formula"),
    [
        (r"real X;assume 0 \le \E[X] \le 1", "", r"\E[X]^2 \le \E[X]"),
        (r"real X;assume \E[X^2] \le 1", "", r"\E[X^2] < 2"),
        (r"real X;assume \E[X] \in \R", "", r"\E[X] < \E[X] + 1"),
        (r"real X;assume x > 0, \E[X] \le x", "", CUBE),
        (r"assume 0 < \delta < 1", r"Let $\delta \in (0, 1/2)$. Then", r"\delta^2 \le \delta"),
        (r"assume n \ge 1;integer n", r"Let $n$ be the sample size, and let $c = 1/n$. Then", r"n^2 \ge n"),
        ("assume x > 0", "Let $x$ be a positive real number. Then", CUBE),
        ("assume x > 0", r"\begin{lemma} Let $x$ be a real number. \end{lemma} Now", CUBE),
        ("", "Let $x$ be a real number.\n" + comments("assume x > 0"), CUBE),
        ("integer k", "Let $k = 2$. Then", SQUARE),
        (r"integer d;assume d \ge 1;real x", "", r"x^2 d \ge x^2"),
        ("", "", r"\Pr[A \cap B] \le 1"),
    ],
)
def test_a_true_neighbour_is_proved(last, declare, text, formula):
    assert last(declare, text, formula).status == PROVED


@pytest.mark.parametrize(
    ("text", "formula", "needless"),
    [
        ("", SERIES.replace("#", "a_{ij}^2"), JOINTLY),
        ("", TRIANGLE.replace("#", "T"), JOINTLY),
        ("", r"\E[\sum_{t=1}^T X_t] = \sum_{t=1}^T \E[X_t]", JOINTLY),
        ("For $t > 0$," + TAIL + ",", INVERTED, ONE_AT_A_TIME),
        (COINS + CITED, HOEFFDING, ONE_AT_A_TIME),
        (TWO + "with probability at least $0.8$,", r"A + B \le 2", "hold together"),
        ("Let $f$ be convex. Then", r"f(\E[X]) \le \E[f(X)]", "only on the set"),
        (r"Suppose that $\E[X] \le 1$. Then", r"\E[2X] \le 2", SURE),
        (r"As $n \to \infty$,", r"1 = O(\lceil 1/n \rceil)", FINITE),
    ],
)
def test_a_true_neighbour_is_confirmed_without_that_premise(last, text, formula, needless):
    step = last("", text, formula)
    assert step.status == CONDITIONAL and needless not in printed(step)


def test_doubts_about_words_make_one_premise(last):
    step = last("real a, b", "Zebras graze. Let $b > 0$. Labels are added without carry, so", "a + b > a")
    (doubt,) = [premise.text for premise in step.premises if "usual meaning" in premise.text]
    assert '"zebras"' in doubt and '"without"' in doubt


def test_pasting_the_comment_settles_a_doubted_declaration(last):
    text = "Let $x$ be a real number. Then\n"
    assert last("assume x > 0", text + last("assume x > 0", text, CUBE).comment + "\n", CUBE).status == PROVED


def test_a_letter_has_one_value_under_a_derivative_and_beside_it(last):
    assert last("assume x > 0, y > 0", "", r"\frac{dy}{dx} = \frac{y}{x}").status == UNCHECKED
