"""Slips that small instances find, with the edit that is offered, and true steps that they leave alone."""

import json
from pathlib import Path

import pytest

from symbound.api.paper import check_paper
from tests.paper.writing import CONFIRMED, FLAGGED, REFUTED, SUSPECT, UNCHECKED, display

DATA = Path(__file__).parents[1] / "data"
WRONG_SQUARE = r"\sum_{i=1}^n (x_i - c)^2 &= \sum_{i=1}^n (x_i^2 + 2 c x_i + c^2)"
# The text before the step, the step with # for one part, that part as it is meant and as a slip, and words of the edit.
STEPS = [
    ("", r"\sum_{k=1}^n k^2 = \frac{n(n+1)(2n+1)}{#}", "6", "3", "should be $6$"),
    ("", r"1 + 3 + \dots + (2n - 1) = n^#", "2", "3", "should be $2$"),
    ("", r"\prod_{k=1}^{#} (2k) = 2^n n!", "n", "n+1", "the upper limit $n + 1$ should be $n$"),
    (r"Let $a_{t+1} = 2 a_t + 1$ and $a_1 = 1$.", r"a_n + 1 = 2^{#}", "n", "n+1", "should be $2^n$"),
    (r"Let $\eta = 1/\sqrt{T}$.", r"\frac{1}{\eta} + \eta T = 2 #", r"\sqrt{T}", "T", r"$\sqrt{T}$"),
    (r"Let $x, y \in \R^d$.", r"\|x - y\|^2 = \|x\|^2 # 2 x^\top y + \|y\|^2", "-", "+", "should be -"),
    (
        "Let $A$ and $B$ be invertible matrices.",
        "(AB)^{-1} = #",
        "B^{-1} A^{-1}",
        "A^{-1} B^{-1}",
        "B^{-1} A^{-1}",
    ),
    (
        r"Let $A \in \R^{d \times d}$ and $c > 0$.",
        r"\det(c A) = c^{#} \det(A)",
        "d",
        "d-1",
        "should be $c^d$",
    ),
    ("Let $P$ be a projection matrix.", r"(I - P)(I + 2P) = I # P", "-", "+", "should be -"),
    (
        "Let $X$ be a random variable.",
        r"\mathrm{Var}(3X + 1) = # \, \mathrm{Var}(X)",
        "9",
        "3",
        "should be $9$",
    ),
    (
        r"Let $\sigma_1, \dots, \sigma_n$ be independent Rademacher variables, and $a_i \in \R$.",
        r"\E\Big[\Big(\sum_{i=1}^n \sigma_i a_i\Big)^2\Big] = \sum_{i=1}^n #",
        "a_i^2",
        "a_i",
        "$a_i^2$",
    ),
    (
        r"Let $X \sim \mathrm{Bin}(n, p)$ with $p \in (0, 1)$.",
        r"\mathrm{Var}(X) = n p (1 # p)",
        "-",
        "+",
        "be -",
    ),
    (r"Let $X \sim \mathcal{N}(0, 1)$ and $t > 0$.", r"\E[e^{tX}] = e^{t^2/#}", "2", "4", "should be $2$"),
    (r"Let $X \sim \mathrm{Poisson}(\lambda)$.", r"\E[X^2] = \lambda^2 # \lambda", "+", "-", "should be +"),
    (
        r"Let $\Sigma \in \R^{p \times p}$ be positive definite, and let $c > 0$.",
        r"\log \det(c \Sigma) = # \log c + \log \det \Sigma",
        "p",
        "",
        "p",
    ),
    (
        "Let $G$ and $S$ be random variables.",
        r"\mathrm{Var}[G] = # \E[\mathrm{Var}[G \mid S]] + \mathrm{Var}[\E[G \mid S]]",
        "",
        "2",
        "should be $1$",
    ),
    (r"Write $h(p) = p \ln p - p$ for $p > 0$.", r"h'(p) + 1 = #\ln p + 1", "", "-", r"\log(p)"),
    (r"Let $U \sim \mathrm{Unif}[0, 1]$.", r"\E[U^2] + 1 = \frac{#}{3}", "4", "5", "should be $4$"),
    (r"Let $X \sim \mathrm{Exp}(1)$ and $t > 0$.", r"1 - \Pr(X \le t) = e^{#}", "-t", "t", "$-t$"),
    (
        r"Let $X \sim \mathrm{Beta}(a, b)$.",
        r"(a + b # 1) \E[X^2] = \frac{a(a+1)}{a+b}",
        "+",
        "-",
        "should be +",
    ),
    (r"Let $X \sim \mathrm{Gamma}(k, 1)$.", r"\E[X^2] = k (k # 1)", "+", "-", "should be +"),
    (
        "Let $f$ be a convex function.",
        r"f\Big(\frac{x+y}{2}\Big) # \frac{f(x) + f(y)}{2}",
        r"\le",
        r"\ge",
        r"be $\le$",
    ),
    (
        "Let $Z$ be a random variable.",
        r"\sup_{h \in H} \E[\ell(h, Z)] # \E[\sup_{h \in H} \ell(h, Z)]",
        r"\le",
        r"\ge",
        r"should be $\le$",
    ),
    ("", r"\frac{d}{dx} \sin(x^2) = # x \cos(x^2)", "2", "4", "should be $2$"),
    (
        r"Let $w \in \R^d$, $A \in \R^{d \times d}$.",
        r"\nabla_w \|A w\|^2 = 2 # w",
        r"A^\top A",
        r"A A^\top",
        r"A^\top A",
    ),
    ("Let $a > 0$.", r"\int_0^\infty x e^{-ax} \, dx = \frac{1}{#}", "a^2", "a", "$a^2$"),
    (
        r"Let $q \in (0, 1)$.",
        r"\sum_{k=#}^\infty q^k = \frac{q}{1-q}",
        "1",
        "0",
        r"should be $\frac{1}{1 - q}$",
    ),
    ("", r"\lim_{n \to \infty} \frac{3n^2 + 1}{n^2 + n} = #", "3", "6", "should be $3$"),
]


@pytest.mark.parametrize("text, step, meant, slip, edit", STEPS, ids=[row[1][:40] for row in STEPS])
def test_a_slip_is_flagged_with_its_edit_and_the_true_step_is_not(checked, text, step, meant, slip, edit):
    true = checked(f"{text} Then\n{display(step.replace('#', meant + ' '))}").steps[-1]
    assert true.status not in FLAGGED and true.category in (None, "tested"), true.reason
    false = checked(f"{text} Then\n{display(step.replace('#', slip + ' '))}").steps[-1]
    assert false.status in FLAGGED, false.reason
    assert edit in false.mends[0] and "the left side is" in false.reason


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    "slip",
    rows("errata/slips.jsonl"),
    ids=lambda row: row["id"],
)
def test_errata(slip, tmp_path):
    source = DATA / "errata" / slip["file"]
    assert [step.reason for step in check_paper(source).steps if step.status in FLAGGED] == []
    paper = tmp_path / "paper.tex"
    paper.write_text(source.read_text(encoding="utf-8").replace(slip["old"], slip["new"]), encoding="utf-8")
    flagged = [step.position.line for step in check_paper(paper).steps if step.status in FLAGGED]
    assert len(flagged) == 1 and flagged[0] in slip["at"]


@pytest.mark.parametrize("name", sorted({row["file"] for row in rows("proofs/steps.jsonl")}))
def test_a_correct_proof_gets_no_flag(name):
    assert [step.reason for step in check_paper(DATA / "proofs" / name).steps if step.status in FLAGGED] == []


def test_the_instance_is_the_smallest(checked):
    (step,) = checked(
        "Then\n" + display(r"\Big(\sum_{i=1}^n x_i\Big)^2 \le \sum_{i=1}^n x_i^2", "real x_i;integer n")
    ).steps
    assert step.status == REFUTED
    assert step.witness == {"n": "2", "(x_1, x_2)": "(1, 1)"}
    assert step.reason.endswith("the left side is 4 and the right side is 2.")


def test_a_step_with_no_letters_needs_no_edit(checked):
    (step,) = checked(display(r"\sum_{k=1}^{3} k^2 \le 1/7")).steps
    assert step.status == REFUTED and "the left side is 14" in step.reason


def test_the_edit_is_in_the_authors_macros(whole):
    macros = r"\newcommand{\lr}{\eta}\newcommand{\grad}{\hat{g}}"
    step = display(r"\|x - \lr \grad\|^2 = \|x\|^2 - 2 \lr \langle \grad, x \rangle + \lr \|\grad\|^2")
    (step,) = whole(f"{macros}Let $\\lr > 0$. Then\n{step}").steps
    assert step.status == SUSPECT
    assert step.mends == (r"Likely, on the right, $\lr$ in $\lr \|\grad\|^2$ should be $\lr^2$.",)


def test_a_slip_that_breaks_two_steps_is_reported_once(checked):
    chain = WRONG_SQUARE + r"\\ &= \sum_{i=1}^n x_i^2 - 2 c \sum_{i=1}^n x_i + n c^2"
    first, second = checked(display(chain)).steps
    assert (first.status, second.status) == (SUSPECT, UNCHECKED)
    assert str(first.position) in second.reason


def test_two_slips_in_one_chain_are_both_reported(checked):
    chain = WRONG_SQUARE + r"\\ &= \sum_{i=1}^n x_i^2 + 2 c \sum_{i=1}^n x_i + c^2"
    assert [step.status for step in checked(display(chain)).steps] == [SUSPECT, SUSPECT]


def test_a_step_that_held_is_counted_apart(cli, written):
    paper = written(
        display(r"\sum_{k=1}^n k^3 = \Big(\sum_{k=1}^n k\Big)^2") + display(r"\Phi(x) \le \Psi(x) + u")
    )
    out = cli("check", paper).out
    assert "1 step held on every instance" in out and "1 of 2 steps (50%) went unchecked" in out


def test_a_proof_asserts_its_inline_relations(checked):
    report = checked(
        r"Let $x, y \in \R^d$ and $t > 0$. Since $\|t x\|^2 = t \|x\|^2$ and $t \ge 0$, we are done."
    )
    assert [(step.status, step.is_inline) for step in report.steps] == [(SUSPECT, True)]


@pytest.mark.parametrize(
    "text",
    [
        r"If $2 x + 1 \le x^2$, we are done.",
        r"We show that $2 x + 1 \le x^2$.",
        r"Then $x > 0$ and $s = n - 1$.",
    ],
)
def test_inline_conditions_goals_and_names_are_no_steps(checked, text):
    assert checked(text).steps == ()


def test_an_unchecked_inline_relation_does_not_fail_a_strict_check(checked):
    report = checked(r"We have $\Phi(x) + 1 \le 2 \Psi(x)$." + display("1 + 1 = 2", "literal"))
    assert [step.status for step in report.steps] == [UNCHECKED, "proved"]
    assert report.exit_code(strict=True) == 0


@pytest.mark.parametrize(
    "text",
    [
        r"Then \[ \E_{h \sim Q} \E_{h' \sim Q} [h(x) h'(x)] = \left(\E_{h \sim Q} [h(x)]\right)^2. \]",
        r"Then \[ \Pr(\{(1, 4), (2, 3)\}) = 2/36. \]",
        r"Let $Z$ be a random variable. With probability at least $1/2$, \[ Z^2 \le 2 \E[Z^2]. \]",
        r"Then \[ \E[X] = \sum_{y} \Pr[Y = y] \E[X \mid Y = y]. \]",
        r"Then \[ \Pr[h(x) = h(y)] \le 1/n. \]",
        r"We use $\lfloor p/2 \rfloor = \lceil p/2 \rceil$.",
        r"Then \[ \Pr(H \mid C) = 1. \]",
        r"Then \[ \E[Y_i] = \E[Y_i^2]. \]",
        r"Then \[ \Pr(X \in B) = \Pr(\{X \in B\} \cap \{X = Y\}). \]",
        r"Then \[ \|A\|_\infty \le \|A y\|_\infty. \]",
        r"We use $\ln(1 - x) \ge -x - x^2$ for $x \in [0, 1/2]$.",
    ],
)
def test_a_step_that_an_unsaid_fact_can_make_true_is_not_flagged(checked, text):
    assert [step.status in FLAGGED for step in checked(text).steps] == [False]


def test_jensen_is_tried_with_weights_that_add_up_to_one(checked):
    step = r"\sum_{j=1}^n p_j \log a_j # \log \sum_{j=1}^n p_j a_j"
    true, false = (checked(display(step.replace("#", sign))).steps[0] for sign in (r"\le", r"\ge"))
    assert true.status not in FLAGGED and false.status == SUSPECT


@pytest.mark.parametrize(("factor", "is_flagged"), [("2", False), ("", True)])
def test_a_recurrence_of_vectors_is_followed(checked, factor, is_flagged):
    text = r"Let $v_j = v_{j-1} + z_j$ with $v_j, z_j \in \R^d$."
    step = display(rf"\|v_j\|^2 = \|v_{{j-1}}\|^2 + {factor} \langle v_{{j-1}}, z_j \rangle + \|z_j\|^2")
    assert (checked(text + step).steps[0].status in FLAGGED) == is_flagged


@pytest.mark.parametrize(
    "text",
    [
        r"Let $v_i = 1$. Later the values are \[ v_2 = 2, \quad v_3 = 3. \]",
        r"Let $C = \sum_{i=1}^n e^{a_i}$. We get $1/C$, where \[ C = \sum_{i=1}^n e^{b a_i}. \]",
        r"Let $y \in \R$ be the label. Then \[ |y f(x) - y g(x)| = |f(x) - g(x)|. \]",
    ],
)
def test_a_letter_that_is_used_anew_is_not_flagged(checked, text):
    assert not any(step.status in FLAGGED for step in checked(text).steps)


def test_no_mend_makes_the_step_trivial(checked):
    (step,) = checked(display(r"\log(2/\delta) \le 2\log(1/\delta)", r"assume 0 < \delta < 1")).steps
    assert step.mends and not any(mend.count(r"\frac{2}{\delta}") > 1 for mend in step.mends)


def test_a_restriction_on_any_member_is_no_law_for_all(whole):
    text = r"Let $v \in \R^d$. Pick any $u \in \R^d$ with $\|u\| = 1$. Then \[ \|%s\|^2 \le 1. \]"
    assert whole(text % "u").steps[-1].status in CONFIRMED
    assert whole(text % "v").steps[-1].status not in CONFIRMED


@pytest.mark.parametrize(("rate", "is_flagged"), [(r"\sqrt{n}", False), ("n", True)])
def test_a_theorem_with_an_if_is_held_to_its_proof(whole, rate, is_flagged):
    report = whole(
        r"\begin{theorem} Let $B > 0$ and $n \ge 1$. If $\lambda = 1/(B\sqrt{n})$, then"
        rf"\[ \E L(w) \le L(u) + \frac{{2B}}{{{rate}}}. \] \end{{theorem}}"
        r"\begin{proof} By stability, \[ \E L(w) - L(u) \le \lambda B^2 + \frac{1}{\lambda n}. \] \end{proof}"
    )
    assert [step.status in FLAGGED for step in report.steps] == [is_flagged, False]


@pytest.mark.parametrize(("sign", "is_flagged"), [("-", False), ("+", True)])
def test_a_slip_on_the_left_of_a_rearranged_bound_is_found(checked, sign, is_flagged):
    first, last = checked(
        r"Let $\gamma \in (0, 1)$. The operator contracts, and gives"
        r"\[ \|V^* - V^\pi\|_\infty \le 2\gamma\|V - V^*\|_\infty + \gamma\|V^* - V^\pi\|_\infty. \]"
        rf"Rearranging, \[ (1 {sign} \gamma)\|V^* - V^\pi\|_\infty \le 2\gamma\|V - V^*\|_\infty. \]"
    ).steps
    assert first.status not in FLAGGED
    assert last.status in (FLAGGED if is_flagged else CONFIRMED)
