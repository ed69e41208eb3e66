import pytest

from symbound.paper.checker import check_steps
from symbound.paper.reader import read_document

PROVED, CONDITIONAL, REFUTED, SUSPECT, UNCHECKED = "proved", "conditional", "refuted", "suspect", "unchecked"


@pytest.fixture
def checked(tmp_path):
    def run(body):
        paper = tmp_path / "paper.tex"
        paper.write_text(
            "\\newcommand{\\E}{\\mathbb{E}}\\begin{document}\\begin{proof}\n"
            f"{body}\n\\end{{proof}}\\end{{document}}",
            encoding="utf-8",
        )
        return check_steps(read_document(paper))

    return run


def display(formula, declare=""):
    comments = "".join(f"% symbound: {line}\n" for line in declare.split(";") if line)
    return f"{comments}\\begin{{align*}}{formula}\\end{{align*}}\n"


UNDER_OPERATORS = [
    (r"\sum_{i=1}^n c a_i = c \sum_{j=1}^n a_j", "", PROVED),
    (r"\sum_{i=1}^n c = n c", "", PROVED),
    (r"\sum_{i=1}^n i a_i = i \sum_{i=1}^n a_i", "", UNCHECKED),
    (r"\sum_{i=1}^n a_i b_i = \sum_{i=1}^n a_i \cdot \sum_{i=1}^n b_i", "", UNCHECKED),
    (r"\sum_{i=1}^n a_i \le \sum_{i=1}^m a_i", "assume n \\le m", UNCHECKED),
    (r"\sum_{i=1}^n \sum_{j=1}^n a_{ij} = \sum_{i=1}^n \sum_{j=1}^n a_{ii}", "", UNCHECKED),
    (r"\sum_{i=1}^n a_{ij} = \sum_{j=1}^n a_{jj}", "", UNCHECKED),
    (r"\sum_{t=1}^T t^2 \le \sum_{t=1}^T t", "assume 0 \\le t \\le 1", UNCHECKED),
    (r"\sum_{t=1}^T \frac{1}{t^2} \le \sum_{t=1}^T \frac1t", "", PROVED),
    (r"\sum_{i=1}^n a_i \ge 0", "assume a_i \\ge 0", UNCHECKED),
    (r"\sum_{i=1}^n \frac{1}{1 + a_i^2} \le n", "assume n \\ge 1", PROVED),
    (r"\sqrt{\sum_{i=1}^n a_i^2} \le \sqrt{\sum_{i=1}^n (a_i^2 + b_i^2)}", "", PROVED),
    (r"\sum_{k=1}^\infty (a_k + b_k) = \sum_{k=1}^\infty a_k + \sum_{k=1}^\infty b_k", "", CONDITIONAL),
    (r"\E[X + Y] = \E[X] + \E[Y]", "", CONDITIONAL),
    (r"\E[2X + 1] = 2\E[X] + 1", "", PROVED),
    (r"\E[XY] = X\,\E[Y]", "", UNCHECKED),
    (r"\E[cY] = c\,\E[Y]", "constant c", PROVED),
    (r"\E[cY] = c\,\E[Y]", "assume c > 0", CONDITIONAL),
    (r"\E[X] \le Y", "assume X \\le Y", UNCHECKED),
    (r"\E[1 + X] \le \E[e^X]", "", PROVED),
    (r"\E[X \mid Y] = \E[X]", "", UNCHECKED),
    (r"\E[X^2] = \E[X]^2", "", UNCHECKED),
    (r"\sup_f (A(f) + B(f)) \le \sup_f A(f) + \sup_f B(f)", "", PROVED),
    (r"\sup_f (A(f) + B(f)) = \sup_f A(f) + \sup_f B(f)", "", UNCHECKED),
    (r"\sup_f (A(f) + B(f)) \ge \sup_f A(f) + \sup_f B(f)", "", UNCHECKED),
    (r"\inf_f (A(f) + B(f)) \ge \inf_f A(f) + \inf_f B(f)", "", PROVED),
    (r"\inf_f (A(f) + B(f)) \le \inf_f A(f) + \inf_f B(f)", "", UNCHECKED),
    (r"\sup_f (-A(f)) = -\sup_f A(f)", "", UNCHECKED),
    (r"\sup_f c\,A(f) = c \sup_f A(f)", "assume c > 0", PROVED),
    (r"\sup_f (c \cdot A(f)) = c \sup_f A(f)", "assume c \\ge 0", PROVED),
    (r"\sup_f (c \cdot A(f)) = c \sup_f A(f)", "assume c < 0", UNCHECKED),
    (r"\sup_x |x| \le \sup_x x", "assume x > 0", UNCHECKED),
    (r"\sup_{f \in F} A(f) \le \sup_{f \in G} A(f)", "", UNCHECKED),
    (r"\E \sup_f A(f) \le \E \sup_f |A(f)|", "", PROVED),
    (r"\int_a^b x^2\,dx \ge 0", "", UNCHECKED),
    (r"\prod_{i=1}^n 2a_i = 2\prod_{i=1}^n a_i", "", UNCHECKED),
    (r"\Pr[X - 1 \ge t] = \Pr[X \ge t + 1]", "", PROVED),
    (r"\Pr[X \ge t] = \Pr[-X \ge -t]", "", UNCHECKED),
    (r"\Pr[X > t] \le 1 + \|w\|", "", PROVED),
    (r"\Pr[X \ge t] = \Pr[e^{sX} \ge e^{st}]", "assume s > 0", PROVED),
    (r"\Pr[X \ge t] \le \Pr[X \ge t + 1]", "", UNCHECKED),
    (r"\Pr_{x \sim D}[x \ge -1] \le \Pr_{x \sim D}[x \ge 0]", "assume x > 0", UNCHECKED),
    (r"\E[\mathbb{1}\{X > t\}] = \Pr[X > t]", "", PROVED),
    (r"e^{\E[X]} \le \E[e^X]", "", PROVED),
    (r"e^{\E[X]} \ge \E[e^X]", "", UNCHECKED),
    (r"\sum_{i=1}^n \sum_{j=1}^m a_{ij} = \sum_{j=1}^m \sum_{i=1}^n a_{ij}", "", PROVED),
    (r"\sum_{i=1}^n \sum_{j=1}^m a_{ij} = \sum_{i=1}^m \sum_{j=1}^n a_{ij}", "", UNCHECKED),
    (r"f(x + y) = f(x) + f(y)", "", UNCHECKED),
    (r"f(2x) = f(x + x)", "function f", PROVED),
]
ARRAYS = [
    (r"\|x - z\| \le \|x - y\| + \|y - z\|", "", PROVED),
    (r"\|x - y\|_2^2 = \|x\|_2^2 - 2x^\top y + \|y\|_2^2", "", PROVED),
    (r"\|x - y\|^2 = \|x\|^2 - 2\langle x, y\rangle + \|y\|^2", "", CONDITIONAL),
    (r"\|x - y\|_1^2 = \|x\|_1^2 - 2x^\top y + \|y\|_1^2", "", UNCHECKED),
    (r"\langle x, y\rangle \le \|x\|_2 \|y\|_2", "", PROVED),
    (r"A^\top B = B A^\top", "", UNCHECKED),
    (r"A B A^{-1} = B", "", UNCHECKED),
    (r"\|ABx\| = \|BAx\|", "", UNCHECKED),
    (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", "", UNCHECKED),
    (r"\operatorname{tr}(ABC) = \operatorname{tr}(BAC)", "", UNCHECKED),
    (r"(AB)^T = A^T B^T", "", UNCHECKED),
    (r"x^\top A^2 x \ge 0", "", UNCHECKED),
    (r"w^\top (x + y) = w^\top x + w^\top y", "", PROVED),
    (r"\langle w, x - y \rangle = \langle w, x \rangle - \langle w, y \rangle", "", PROVED),
]
FLAGS = [
    (r"2n \le n", "assume n \\ge 1", REFUTED),
    (r"2n \le n", "", SUSPECT),
    (r"2n \le m", "assume n, m \\ge 1", UNCHECKED),
    (r"2n = n", "assume n \\ge 1", UNCHECKED),
    (r"n^2 \ge 4n - 4 + n - n", "", PROVED),
    (r"n^2 \ge n", "integer n", PROVED),
    (r"R(f)^2 \le R(f)", "assume R(f) \\ge 0", UNCHECKED),
    (r"\E[X] + 2n \le \E[X] + n", "assume n \\ge 1", REFUTED),
    (r"x^2 \le x \quad \text{for all } 0 \le x \le 1", "", CONDITIONAL),
    (r"x^2 \le x, \quad x \in [0, 1]", "", CONDITIONAL),
    (r"\forall x: x^2 \ge x", "assume x \\ge 1", SUSPECT),
    (r"1/2n \le n", "assume n \\ge 1", PROVED),
    (r"1/2n \le 1/n", "assume n \\ge 1", UNCHECKED),
    (r"1/2n \ge 2n", "assume n \\ge 1", REFUTED),
    (r"n \pm 1 \ge n", "assume n \\ge 1", UNCHECKED),
    (r"2n \le O(n)", "assume n \\ge 1", UNCHECKED),
    (r"2n \lesssim n", "assume n \\ge 1", UNCHECKED),
    (r"1 + \dots + n \le 1 + n", "assume n \\ge 1", UNCHECKED),
    (r"\frac{x}{x} \le 1", "", CONDITIONAL),
    (r"2n \le n", "assume n \\ge 1, n \\le 0", UNCHECKED),
]


@pytest.mark.parametrize(("formula", "declare", "status"), UNDER_OPERATORS + ARRAYS + FLAGS)
def test_one_step(checked, formula, declare, status):
    assert [step.status for step in checked(display(formula, declare)).steps] == [status]


@pytest.mark.parametrize(
    ("formula", "statuses"),
    [
        (r"x &\le x + 1, & y &\le y + 1", [PROVED, PROVED]),
        (r"x \le x + 1 \quad\text{and}\quad 2y \le 1 + y^2", [PROVED, PROVED]),
        (r"x + y &= x \\ &\quad + y \\ &\le x + y + 1", [PROVED, PROVED]),
        (r"x + y \\ &= y + x && \text{(by $a \le b$)} \\ &= x + y. \tag{1}", [PROVED, PROVED]),
        (r"x &\overset{(a)}{\le} x + 1 \\ -y &\le 1 - y", [PROVED, PROVED]),
        (r"x^2 \le x \implies x \le 1", [UNCHECKED, UNCHECKED]),
        (r"\Pr[2n \le n]", []),
    ],
)
def test_splitting(checked, formula, statuses):
    assert [step.status for step in checked(display(formula)).steps] == statuses


def test_only_needed_premises_are_listed(checked):
    *_, last = checked(
        display("a \\le b") + display("b \\le c") + display("a \\le d") + display("a \\le c")
    ).steps
    assert last.status == CONDITIONAL
    assert {premise.text for premise in last.premises} == {"a \\le b", "b \\le c"}


def test_contradictory_cases_prove_nothing(checked):
    (step,) = checked("First let $x < 0$. Now let $x > 2$. Then" + display("x^2 \\le x")).steps
    assert step.status == SUSPECT
    assert int(step.witness["x"]) > 2


def test_a_flagged_step_is_no_premise(checked):
    steps = checked(display("n^2 \\le n", "assume n \\ge 1") + display("n^3 \\le n^2")).steps
    assert [step.status for step in steps] == [REFUTED, REFUTED]


def test_the_comment_to_paste_makes_the_step_proved(checked):
    formula = display(r"\sqrt{\log(1/\delta)/n} \le \sqrt{\log(2/\delta)/n}")
    (step,) = checked(formula).steps
    assert step.status == CONDITIONAL
    assert [again.status for again in checked(f"{step.comment}\n{formula}").steps] == [PROVED]


def test_an_unread_assumption_is_reported_and_prevents_a_flag(checked):
    result = checked(display("2n \\le n", "assume n \\ge 1;assume n \\le"))
    assert [step.status for step in result.steps] == [UNCHECKED]
    assert [problem.error for problem in result.problems] == [True]
