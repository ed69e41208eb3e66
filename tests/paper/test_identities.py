import pytest

from tests.paper.writing import CONDITIONAL, PROVED, SUSPECT, UNCHECKED, display, statements

STEPS = [
    (r"\mathrm{Var}(X) = \E[X^2] - \E[X]^2", CONDITIONAL),
    (r"\mathbb{V}(X + 1) \le \E[(X + 1)^2]", CONDITIONAL),
    (r"\mathrm{Var}(X) = \E[X^2]", UNCHECKED),
    (r"\mathrm{Var}(X \mid Y) = \E[X^2] - \E[X]^2", UNCHECKED),
    (r"\mathrm{Var}_{x \sim P}(f(x)) \le \E_{x \sim Q}[f(x)^2]", UNCHECKED),
    (r"\mathrm{KL}(\rho || \pi) = \E_{h \sim \rho}[\log(\rho(h) / \pi(h))]", CONDITIONAL),
    (r"\mathrm{KL}(Q \| P) = \E_{h \sim P}[\log(Q(h) / P(h))]", UNCHECKED),
    (r"\mathrm{KL}(Q \| P) = \E_{h \sim Q}[\log(P(h) / Q(h))]", UNCHECKED),
    (r"\inf_f (-A(f)) = -\sup_f A(f)", CONDITIONAL),
    (r"\inf_{f \in F} (-A(f)) = -\sup_{f \in G} A(f)", UNCHECKED),
    (r"\log \prod_{i=1}^n a_i^{b_i} = \sum_{i=1}^n b_i \log a_i", CONDITIONAL),
    (r"\log \prod_{i=1}^n (a_i + b_i) = \sum_{i=1}^n \log a_i + \sum_{i=1}^n \log b_i", UNCHECKED),
    (r"\sum_{i=1}^n a_i \sum_{j=1}^n b_{ij} = \sum_{j=1}^n \sum_{i=1}^n a_i b_{ij}", CONDITIONAL),
    (r"\sum_{i=1}^n \sum_{j=1}^i b_{ij} = \sum_{j=1}^n \sum_{i=1}^j b_{ij}", UNCHECKED),
    (r"\sum_{i=1}^\infty \sum_{j=1}^\infty b_{ij} = \sum_{j=1}^\infty \sum_{i=1}^\infty b_{ij}", CONDITIONAL),
    (r"\sum_{i,j} a_i b_{ij} = \sum_j \sum_i a_i b_{ij}", CONDITIONAL),
    (r"\sum_{j=1}^n a_j - \sum_{j=1, j \ne i}^n a_j = a_i", CONDITIONAL),
    (r"\sum_{j=1, j \ne i}^n a_j = \sum_{j=1}^n a_j", UNCHECKED),
    (r"\sum_{j=1, j \ne i}^n 1 = n", UNCHECKED),
    (r"\sum_{j=1, j \ne i}^n a_j^2 \le \sum_{j=1}^n a_j^2", CONDITIONAL),
    (r"\inf_{s > 0} (n s^2 - s t) = -\frac{t^2}{4n}", CONDITIONAL),
    (r"\sup_{s \ge 0} (s t - n s^2) = \frac{t^2}{4n}", CONDITIONAL),
    (r"\inf_{s > 0} (s^2 + 2s) = -1", UNCHECKED),
    (r"\sup_{s > 0} (s^2 - 2s) = -1", UNCHECKED),
    (r"\min_{k \ge 0} (k^2 - k) = -\frac14", CONDITIONAL),
    (r"|\langle g, w - v \rangle| \le \|g\|_2 \|w - v\|_2", CONDITIONAL),
    (r"|\langle g, w + v \rangle| \le \|g\|_2 \|w - v\|_2", SUSPECT),
    (r"\|x^{(i)} (x^{(i)})^\top v\|_2 = \|\langle x^{(i)}, v \rangle x^{(i)}\|_2", CONDITIONAL),
    (r"\|x y^\top v\|_2 = \|\langle x, v \rangle y\|_2", UNCHECKED),
    (r"\Pr[|Z| \ge t] = \Pr[|Z|^2 \ge t^2]", CONDITIONAL),
    (r"\Pr[Z \ge t] = \Pr[Z^2 \ge t^2]", UNCHECKED),
    (r"f(w_t) - \min_w f(w) + g(w_t) = g(w_t) + f(w_t) - \min_w f(w)", CONDITIONAL),
    (r"\min_w f(w) + g(w_1) = g(w_1) + \min_w f(w)", UNCHECKED),
    (r"f(w_0) + \min_w f(w) + \sum_{j=1}^d w_j^2 = f(w_0) + \sum_{j=1}^d w_j^2 + \min_w f(w)", UNCHECKED),
    (r"P(k|k) A^\top = A^\top P(k|k)", UNCHECKED),
    (r"\sum_i 1 = \sum_j 1", UNCHECKED),
    (r"\mathbb{V}[\sum_{i=1}^n X_i] = \sum_{i=1}^n \mathbb{V} X_i", UNCHECKED),
    (r"\mathbb{V}(aX) = a\,\mathbb{V} X", SUSPECT),
    (r"\hat{\mathbb{V}}(aX) = a \hat{\mathbb{V}} X", UNCHECKED),
    (r"\Pr[|f(x)| \le 1, \|x\| \le 1] \le \Pr[|f(x)| \le 1, \|x\| \le 2]", UNCHECKED),
    (r"\Pr[X > t, Y > t] \le \Pr[X > t]", CONDITIONAL),
    (r"\mathbb{V} X = \mathbb{V}[X]", CONDITIONAL),
    (r"\Pr[S_k > 0, k \le n] \le \Pr[S_k > 0, k \le n + 1]", UNCHECKED),
    (r"\Pr[B(t) \le 1, t \ge 1] \le \Pr[B(t) \le 1, t \ge 0]", UNCHECKED),
    (r"\Pr[S_k > 0, k \le n, k \in I] \le \Pr[S_k > 0, k \le n]", UNCHECKED),
    (r"\Pr[S_k > 0, Y \le n] \le \Pr[S_k > 0, Y \le n + 1]", CONDITIONAL),
    (r"\sum_{i=1}^{\alpha n} 1 \ge \alpha n", UNCHECKED),
    (r"\sum_{i=1}^{2mn} 1 = 2mn", CONDITIONAL),
    (r"\sum_{i,j} a_i = \sum_{i,j} a_j", UNCHECKED),
    (r"|\langle g, w - v \rangle| \le \|g\|_\infty \|w - v\|_2", SUSPECT),
    (r"|\langle G, W - V \rangle| \le \|G\|_2 \|W - V\|_2", UNCHECKED),
    (r"|\langle g, w - v \rangle_A| \le \|g\|_2 \|w - v\|_2", UNCHECKED),
    (r"\sum_{i=1}^n a_i \sum_{j=1}^i b_j = \sum_{j=1}^i \sum_{i=1}^n a_i b_j", UNCHECKED),
    (r"\sum_{i=1}^j \sum_{j=1}^n b_{ij} = \sum_{j=1}^n \sum_{i=1}^j b_{ij}", UNCHECKED),
    (r"\sum_{i=1}^n a_j \sum_{j=1}^n b_{ij} = \sum_{j=1}^n \sum_{i=1}^n a_j b_{ij}", UNCHECKED),
    (r"\sum_{i=1}^n (\sum_{j=1}^n b_{ij})^2 = \sum_{j=1}^n \sum_{i=1}^n b_{ij}^2", UNCHECKED),
    (r"\inf_f A(f) = -\sup_f A(f)", UNCHECKED),
    (r"\inf\{x : x > 1\} = -\sup\{x : x > 1\}", UNCHECKED),
    (r"\sum_{j=1, j \ne i}^n a_j \le \sum_{j=1}^n a_j", UNCHECKED),
    (r"\sum_{j=1, j \ne i}^n a_j^2 \le \sum_{j=1, j \ne k}^n a_j^2", UNCHECKED),
    (r"\inf_{s > 0} (s^2 - 2s - s^3) = -1", UNCHECKED),
    (r"\inf_{s > 2} (s^2 - 2s) = -1", UNCHECKED),
    (r"\mathbb{V} X^2 = (\mathbb{V} X)^2", UNCHECKED),
    (r"f(g)^2 = f g^2", CONDITIONAL),
    (r"x^\top Q(a) y / q(b) = y^\top Q(a) x / q(b)", UNCHECKED),
    (r"\sup_{\|w\|_2 \le B} \|w\|_2 + x^\top A y = \sup_{\|w\|_2 \le B} \|w\|_2 + y^\top A x", UNCHECKED),
]


@pytest.mark.parametrize(("formula", "status"), STEPS)
def test_a_step(checked, formula, status):
    (step,) = checked(display(formula)).steps
    assert step.status == status


@pytest.mark.parametrize(
    ("definition", "formula", "status"),
    [
        (r"g(x) := a(x) = b(x)", r"\sum_{i=1}^n g(y_i) = \sum_{i=1}^n b(y_i)", CONDITIONAL),
        (r"g(x) := a(x) \le b(x)", r"\sum_{i=1}^n g(y_i) = \sum_{i=1}^n b(y_i)", UNCHECKED),
        (r"g(a) := \frac{d}{dx}(ax)", r"g(x) = \frac{d}{dx}(xx)", SUSPECT),
        (r"g(x) := |x| = x", r"g(-1) = -1", SUSPECT),
        (r"R(\mathrm{MV}_q) := \mathrm{MV}_q^2", r"\E[R(\mathrm{MV}_q)] \ge 0", CONDITIONAL),
        (r"R(\mathrm{MV}_q) := \mathrm{MV}_q^2", r"\E[R(h)] \ge 0", UNCHECKED),
    ],
)
def test_the_reach_of_a_definition(checked, definition, formula, status):
    assert checked(display(definition) + display(formula)).steps[-1].status == status


@pytest.mark.parametrize(
    ("definition", "formula", "argument"),
    [
        (r"L(h) := \E[\ell(h, z)]", r"L(\hat h) = \E[\ell(\hat h, z)]", r"\hat{h}"),
        (r"g(a) := \E[(X - a)^2]", "g(X) = 0", "X"),
        (r"g(a) := \mathrm{Var}(X - a)", r"g(Y) = \mathrm{Var}(X - Y)", "Y"),
        (r"g(a) := \Pr[X \le a]", r"g(Y) = \Pr[X \le Y]", "Y"),
        (r"g(a) := \Pr[X \le a]", r"g(2) = \Pr[X \le 2]", None),
        (r"g(a) := a + \E[X]", r"g(Y) = Y + \E[X]", None),
    ],
)
def test_an_argument_that_goes_under_a_mean_must_be_fixed_there(checked, definition, formula, argument):
    step = checked(display(definition) + display(formula)).steps[-1]
    assert step.status == CONDITIONAL
    fixed = [premise.text.split("$")[1] for premise in step.premises if "does not vary" in premise.text]
    assert fixed == ([argument] if argument else [])


def test_an_argument_that_is_declared_random_is_not_taken_for_fixed(checked):
    step = checked(display(r"g(a) := \E[(X - a)^2]", "random X") + display("g(X) = 0")).steps[-1]
    assert step.status == UNCHECKED


def test_an_ambiguous_premise_is_read_as_the_step_is(checked):
    first, same, other = checked(
        display(r"\phi(a + b) \le c")
        + display(r"\phi(a + b) \le c + 1")
        + display(r"\phi a + \phi b \le c + 1")
    ).steps
    assert [step.status for step in (first, same, other)] == [UNCHECKED, CONDITIONAL, UNCHECKED]
    assert statements(same)[0] == r"\phi(a + b) \le c"


def test_the_signs_of_two_displays_are_not_tied(checked):
    steps = checked(display(r"x = \pm 1") + display(r"y = \pm 1") + display(r"x + y = \pm 2")).steps
    assert steps[-1].status == UNCHECKED


@pytest.mark.parametrize(
    ("matrix", "use"),
    [(r"\phi(X)", r"\phi(X)"), ("x_t", "x_t"), (r"\hat x", r"\hat x"), ("W", r"\nabla L(W)")],
)
def test_a_gram_matrix_does_not_commute(checked, matrix, use):
    step = rf"A {use}^\top {use} = {use}^\top {use} A"
    assert (
        checked(rf"Let ${matrix} \in \mathbb{{R}}^{{d \times d}}$." + display(step)).steps[0].status
        == UNCHECKED
    )


def test_a_transpose_in_a_premise_is_written_in_latex(checked):
    steps = checked(display(r"c = u^\top v") + display(r"2c = 2u^\top v")).steps
    assert statements(steps[1]) == [r"c = u^\top v"]


@pytest.mark.parametrize("name", [r"R^*_S", r"R_S^*"])
def test_a_function_is_declared_with_its_scripts_in_either_order(checked, name):
    (step,) = checked(display(r"R^*_S(a + b) = R^*_S(b + a)", f"function {name};real a, b, {name}(x)")).steps
    (other,) = checked(
        display(r"R^*_S(a + b) = R^*_S \cdot (a + b)", f"function {name};real a, b, {name}(x)")
    ).steps
    assert (step.status, other.status) == (PROVED, UNCHECKED)
