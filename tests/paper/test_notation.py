"""Other ways to type a formula are read as the usual one, and those that may mean something else are not."""

import pytest

from symbound.elaborate.grammar.readings import Readings
from symbound.paper.context.sites import read_sites
from symbound.paper.source.reader import read_document
from symbound.typed import operators as ops
from symbound.typed.terms import walk
from tests.paper.writing import CONDITIONAL, CONFIRMED, FLAGGED, PROVED, display

RAISED = r"\def\up#1#2{\raisebox{0.2ex}{$#1#2$}}"
CASES = r"\begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}"


@pytest.fixture
def steps(written):
    """The readings of each step of a display, or None for one that is not read."""

    def run(formula):
        links = [site.link for site in read_sites(read_document(written(RAISED + display(formula))))[0]]
        return [
            {reading.term for reading in link.readings.each}
            if isinstance(link.readings, Readings) and not link.may_be_cut_short
            else None
            for link in links
        ]

    return run


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        (r"x^{\mathpalette\up{\scriptstyle\intercal}} y", r"x^\top y"),
        (r"A^{\raisebox{-2.9pt}{$\scriptstyle\#$}}", r"A^{\#}"),
        (
            r"\resizebox{.9\linewidth}{!}{$a + b$} + \scalebox{0.8}{$c$} + \colorbox{red}{$d$}",
            "a + b + c + d",
        ),
        (r"\mathop{\underbrace{a + b_1}}\limits_{\text{bias}} + \underbrace{c}\limits_{A}", "a + b_1 + c"),
        (r"\MoveEqLeft[3] \mfrac12 M^\dag + \varlimsup_n a_n", r"\frac12 M^\dagger + \limsup_n a_n"),
        (r"x^{(t)\top} y + x^{(i)T} y", r"(x^{(t)})^\top y + (x^{(i)})^T y"),
        (r"\cup_{h \in H} A_h", r"\bigcup_{h \in H} A_h"),
        (r"A \bigcup B", r"A \cup B"),
        (r"\otimes_{i=1}^n P_i", r"\bigotimes_{i=1}^n P_i"),
        (r"\bigvee_{i=1}^n a_i", r"\max_{i=1}^n a_i"),
        (r"c \bigvee a_i", r"c \max a_i"),
        (r"\Sigma_{i=1}^n a_i + \Pi_{j=1}^n b_j", r"\sum_{i=1}^n a_i + \prod_{j=1}^n b_j"),
        (r"\mathbb{P}(\cup_i A_i)", r"\Pr[\bigcup_i A_i]"),
        (r"\Pr[\bigcup_{i \in I} \{X_i > t\}]", r"\Pr[\exists i \in I : X_i > t]"),
        (r"\Pr[\bigcap_{i \in I} \{X_i > t\}]", r"\Pr[\forall i \in I : X_i > t]"),
        (r"\Pr[(X > t) \bigvee (Y > t)]", r"\Pr[X > t \text{ or } Y > t]"),
        (r"\E[\|g\|_2^2 | a]", r"\E[\|g\|_2^2 \mid a]"),
        (r"\Pr(X > t | |Y| > 1)", r"\Pr(X > t \mid |Y| > 1)"),
        (r"\E\left[e^X \biggr\lvert Y\right] + \E[X \left| \right. Y]", r"\E[e^X \mid Y] + \E[X \mid Y]"),
        (r"\E[X; X > t]", r"\E[X \mathbb{1}\{X > t\}]"),
        (
            r"\mathbb{1}_{[x \ne y]} + \llbracket x = y \rrbracket",
            r"\mathbb{1}\{x \ne y\} + \mathbb{1}\{x = y\}",
        ),
        (r"\mid x \mid + \mid y \mid", "|x| + |y|"),
        ("2 <u, v>", r"2 \langle u, v \rangle"),
        (r"\max\{a; b\} + \max_i \{a_i, b\}", r"\max(a, b) + \max_i \max(a_i, b)"),
        (r"\sup_{\{x \mid \|x\| = 1\}} g(x)", r"\sup_{x : \|x\| = 1} g(x)"),
        (r"\max_{\begin{array}{c} x \in A \\ y \in B \end{array}} xy", r"\max_{x \in A, y \in B} xy"),
        (r"\max\{a_i : i \in I\}", r"\max_{i \in I} a_i"),
        (r"\sup\{g(x, y) \mid x \in A, y \in B\}", r"\sup_{x \in A, y \in B} g(x, y)"),
        (r"\inf\{t \ge 0 : g(t) \le 1\}", r"\inf\{t : t \ge 0, g(t) \le 1\}"),
        (r"\Pr[\exists i, j, s.t. X_{ij} > t]", r"\Pr[\exists i: \exists j: X_{ij} > t]"),
        (r"{\|x\|}^2_2 + {\left\langle x, y \right\rangle}_A", r"\|x\|_2^2 + \langle x, y \rangle_A"),
        (r"a && \because x > 0", "a"),
        (r"g(x_1, ... x_n)", r"g(x_1, \dots, x_n)"),
        (r"\operatorname{tr}\{AB\}", r"\operatorname{tr}(AB)"),
        (r"\int_0^1 \frac{x\,dx}{1 + x} + 1", r"\int_0^1 \frac{x}{1 + x} dx + 1"),
        (r"\int_0^1 dx \int_0^x dy\, xy + 1", r"\int_0^1 \int_0^x xy \,dy\,dx + 1"),
        (r"a \times \\ & \times b", r"a \times b"),
        (r"\left\{\begin{matrix} 1, & x > 0 \\ 0, & x \le 0 \end{matrix}\right.", CASES),
        (r"\left\{\begin{aligned} &1 && x > 0 \\ &0 && x \le 0 \end{aligned}\right.", CASES),
        (r"\begin{cases} 1, \quad x > 0, \\ 0, \quad x \le 0 \end{cases}", CASES),
        (r"a \eqno(1)", "a"),
        (r"a. \qquad \Box", "a"),
        (r"a \quad a.s.", "a"),
        (r"a, \quad w.p. \; 1 - \delta", "a"),
        (r"a && \text{definition of } R(H) \\ &= b", "a = b"),
        (r"a, \quad \{X_i\} \text{ are independent} \\ &= b", "a = b"),
        (r"a \le^{\text{Lemma}~\ref{x}} b \mathop{\le}_{n \to \infty} c", r"a \le b \le c"),
    ],
)
def test_two_spellings_are_read_alike(steps, typed, usual):
    expected = steps(f"z = {usual}")
    assert expected and all(expected)
    assert steps(f"z = {typed}") == expected


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        (r"\|A\|, \|B\| < M", r"\max(\|A\|, \|B\|) < M"),
        (r"|a|, |b| \ge M", r"\min(|a|, |b|) \ge M"),
        (r"\forall h,~ |L(h)| &\le a \\ &\le b", r"|L(h)| \le a \le b"),
        (r"\forall x, \|x\| \le 1, \quad x \ne y", r"\forall x, \|x\| \le 1 : x \ne y"),
        (r"\left\{\begin{aligned} a &= b \\ c &\le d \end{aligned}\right.", r"a &= b \\ c &\le d"),
        (r"a < b, c > 0", r"a &< b \\ c &> 0"),
        (r"\max_x \ & g(x) \\ \mathrm{s.t.}\ & x \le 1", "g(x)"),
        (r"a \not\le b \\ c = d", "c = d"),
        (r"\min_x \quad & g(x) \\ \text{s.t.} \quad & Ax = b \\ & x \ge 0, \ i = 1, \dots, n", "g(x)"),
    ],
)
def test_a_display_has_these_steps(steps, typed, usual):
    assert steps(typed) == steps(usual)


@pytest.mark.parametrize(
    "formula",
    [
        r"x\raisebox{1ex}{$2$} = 2x",
        r"x\raisebox{1ex}{2} = 2x",
        r"\scalebox{-1}[1]{$p$} = p",
        r"x\raisebox{-1pt}{$\scriptstyle 2$} = 2x",
        r"X \mathop{\le}_{cx} Y",
        r"X \underset{cx}{\le} Y",
        r"X \le_{st} Y",
        r"X \stackrel{CX}{\le} Y",
        r"a \raisebox{1pc}{$2$} = 2a",
        r"a \scalebox{0.7}{\raisebox{0.3ex}{$2$}} = 2a",
        r"a \scalebox{0}{$+1$} = a + 1",
        r"X \le_{(2)} Y",
        r"\E[a|b|c|d] = 0",
        r"|x| + |y = 0",
        r"t, |x| \le 1",
        r"\angle ABC = \angle BAC",
        r"\int_0^1 dx\, x\, c = 0",
        r"\left. x y \right|_{x = 0} = 0",
        r"z = a \quad \text{times} \quad b",
        r"z = \text{\breve} \nabla_t",
        r"z = \int \text{\frac} x\, dx",
    ],
)
def test_what_may_mean_something_else_is_not_read(steps, formula):
    assert steps(formula) == [None]


@pytest.mark.parametrize(
    "formula",
    [
        r"L^{+/2} A L^{\dagger/2}",
        r"\nabla_t^\top x + \|\hat\nabla_t\|",
        r"\widehat{\mathrm{err}}(h)",
        r"\angle(u, v)",
    ],
)
def test_a_name_is_a_symbol(steps, formula):
    ((term,),) = steps(f"z = {formula}")
    assert not any(part.op in (ops.OTHER, ops.SPELLED, *ops.DERIVATIVES) for part in walk(term))


def test_a_minus_at_both_ends_of_a_row_break_has_two_readings(steps):
    assert steps(r"z = a - \\ & - b") == [steps("z = a - b")[0] | steps("z = a - (-b)")[0]]


@pytest.mark.parametrize(
    ("formula", "declared", "statuses"),
    [
        (r"\Sigma_{i=1}^3 x = 3x", "real x", {CONDITIONAL}),
        (r"|x|, |y| \le |x| + |y|", "real x, y", {PROVED}),
        (r"X \overset{\text{convex}}{\le} X + 1", "real X", {CONDITIONAL}),
        (r"X \overset{c}{\le} X + 1", "real X", {CONDITIONAL}),
        (r"X \overset{\text{(ii)}}{\le} X + 1", "real X", {PROVED}),
        (r"X \overset{\eqref{a}}{\le} X + 1", "real X", {PROVED}),
        (r"\|x - \eta\nabla_t\|^2 = \|x\|^2 - 2\eta\nabla_t^\top x + \eta^2\|\nabla_t\|^2", "", CONFIRMED),
        (r"\Pr[\cup_{i=1}^n \{X_i > t\}] \le \sum_{i=1}^n \Pr[X_i > t]", "", CONFIRMED),
    ],
)
def test_a_true_step_is_confirmed(checked, formula, declared, statuses):
    (step,) = checked(display(formula, declared)).steps
    assert step.status in statuses


@pytest.mark.parametrize(
    ("formula", "declared"),
    [
        (r"|x|, |y| \le |x|", "real x, y"),
        (r"\forall x, |x| - x = 0", "assume x > 0"),
        (r"x + y = x - \\ & - y", "real x, y"),
        (r"\left. \frac{d}{dx} x^2 \right|_{x = y} = \frac{d}{dx} x^2", "real x, y"),
    ],
)
def test_a_false_step_is_not_confirmed(checked, formula, declared):
    (step,) = checked(display(formula, declared)).steps
    assert step.status not in CONFIRMED


def test_a_derivative_is_taken_at_the_point_after_its_bar(checked):
    (step,) = checked(display(r"\left. \frac{d}{dx} x^2 \right|_{x = y} = 2y", "real x, y")).steps
    assert step.status not in FLAGGED
    assert step.category == "tested" or step.status in CONFIRMED


def test_the_derivatives_of_esdiff_are_fractions(written):
    text = r"\usepackage{esdiff}" + display(r"\diffp[2]{g}{x} = \frac{\partial^2 g}{\partial x^2}")
    (site,), _ = read_sites(read_document(written(text)))
    left, right = site.link.readings.each[0].term.args
    assert left == right and left.op is ops.DERIVATIVE


def test_each_index_between_limits_is_bound(steps):
    ((term,),) = steps(r"z = \max\{a_{ij} : 1 \le i \le n, 1 \le j \le m\}")
    assert {part.args[1].variable.name for part in walk(term) if part.op is ops.SUPREMUM} == {"i", "j"}
