"""What the kernel reads into a theorem is printed, by `latex` and by `show`, unless it is evident."""

import pytest

import symbound
from symbound.display.implied import INNER_TERMS, implied
from symbound.display.text import describe_hypotheses
from symbound.errors import InputError
from symbound.export.saving import save_csv
from symbound.kernel.terms import Segment
from symbound.rules import (
    assume,
    cite,
    derive,
    hoeffding,
    independence,
    instantiate,
    invert,
    linearity,
    publish,
    specialize,
)
from symbound.terms import (
    F,
    R,
    R_hat,
    S,
    algorithm,
    card,
    delta,
    empirical_rademacher,
    entry,
    exp,
    expectation,
    f,
    f_hat,
    family,
    for_all,
    for_each,
    formula,
    function,
    indicator,
    integral,
    label,
    log,
    loss,
    maximum,
    mean,
    member,
    minimum,
    n,
    parameter,
    point,
    prediction,
    sample,
    sensitivity,
    supremum,
    t,
    total,
    vc_dimension,
    z,
)
from tests.export.test_misreadings import said

a, b, c, x, k, q = (parameter(name) for name in "abcxkq")
g, w, H = function("g", "point"), function("w", "real"), family("H", within=F)
X, Y = function("X", "point", bounded=False), function("Y", "member", "point", bounded=False)
first, second = expectation(z, X(z)), expectation(z, X(z) ** 2)
tilted, area = expectation(z, exp(x * (first - X(z)))), integral(x, w(x) ** 2, a, b)

# Hypotheses, and the lines that `show` adds to them.
ADDED = {
    "under a logarithm": ([log(card) >= 1], ["F is finite"]),
    "under a power": ([second**c >= 1], [f"{second} is finite"]),
    "below what may be infinite": ([vc_dimension() <= formula("log2(c)", c=card)], ["F is finite"]),
    "in an event": ([expectation(z, indicator(X(z) ** 2 >= second)) <= c], [f"{second} is finite"]),
    "in a denominator": ([abs(1 / second) <= c], [f"{second} is finite"]),
    "times what may be 0": ([abs(a * second) <= c], [f"{second} is finite"]),
    "a variance": ([expectation(z, (X(z) - first) ** 2) <= c], []),
    "every tilt": ([for_all(x, tilted <= exp(x**2))], []),
    "some tilts": ([for_all(x, tilted <= 1, given=x <= 0)], [f"for all x: if x <= 0 then {first} is finite"]),
    "limits": ([area <= c], ["a <= b"]),
    "limits that follow": ([area <= c, a + 1 <= b], []),
    "limits that follow only if they hold": ([area <= b - a], ["a <= b"]),
    "a count": ([total(k, w(k), up_to=a) <= c], ["a >= 0 and a is an integer"]),
    "a position": (
        [mean(z, g(z), Segment(S, a, b)) <= c, a >= 0, b >= 1, a + b <= n],
        ["a is an integer", "b is an integer"],
    ),
    "a series with both signs": ([abs(total(k, w(k))) <= 1], ["sum[k >= 1](abs(w(k))) is finite"]),
    "a series with a positive start": (
        [total(k, w(k)) <= 1, for_each(k, w(k) >= 0, up_to=n)],
        ["sum[k >= 1](abs(w(k))) is finite"],
    ),
    "a positive series": ([total(k, w(k)) <= 1, for_each(k, w(k) >= 0)], []),
    "one member is not all": (
        [expectation(z, Y(f, z) ** 2) <= 1, for_all(f, expectation(z, Y(f, z) ** 2) >= c)],
        ["for all f' in F: E[z](Y(f', z)**2) is finite"],
    ),
    "inner limits": ([expectation(z, integral(x, w(x) ** 2, 0, g(z))) <= c], [INNER_TERMS]),
    "an inner expectation": ([supremum(f, expectation(z, Y(f, z))) <= c], [INNER_TERMS]),
    "an inner second moment": ([supremum(f, expectation(z, Y(f, z) ** 2)) <= c], []),
}


@pytest.mark.parametrize("name", ADDED)
def test_a_side_condition_is_added_unless_it_is_evident(name):
    hypotheses, lines = ADDED[name]
    statements = [assume(own).statement for own in hypotheses]
    more = implied(statements[0], None, statements)
    assert [*describe_hypotheses(more.hypotheses), *[INNER_TERMS] * more.has_inner_terms] == lines


def with_a_negative_failure():
    event = invert(hoeffding(R(f) - R_hat(f), t), delta)
    larger = derive(delta <= q, assume(delta <= R_hat(f)), assume(R_hat(f) <= q))
    return derive(event.statement, event, larger, failure=q)


def test_show_prints_what_is_added():
    assert "a <= b" in symbound.show(derive(c >= 0, assume(area <= c))).hypotheses
    assert "q >= 0" in symbound.show(with_a_negative_failure()).hypotheses
    assert "if a <= b and" in symbound.show(derive(for_all([], c >= 0, given=area <= c))).statement
    assert "F is finite" in symbound.show(cite("Fact", log(card) >= 1)).cited[0]


def test_show_gives_the_size_of_a_bound_sample_beside_a_free_one_of_another_size():
    spread = independence((mean(z, g(z), sample("T", n)) - expectation(z, g(z))) ** 2)
    other = mean(z, g(z) ** 2, sample("S", parameter("m", "m >= 1", integer=True))) >= 0
    assert (
        "the T in [T] has size n"
        in symbound.show(derive([*spread.statement.relations, other], spread)).setting
    )


def best(index, on=S):
    return R(algorithm("f_hat", H(index))(on))


def ramp(scale):
    return empirical_rademacher(
        absolute=False, loss=lambda h, p: minimum(1, maximum(0, 1 - scale * label(p) * prediction(h, p)))
    )


def revived(name, term):
    return instantiate(linearity(term(parameter(name))), {name: a + 1})


SAID = {
    r"Suppose that $a \le b$": lambda: assume(area <= c),
    r"and $q \ge 0$": with_a_negative_failure,
    INNER_TERMS: lambda: assume(supremum(f, expectation(z, Y(f, z))) <= c),
    r"|\mathcal{F}| &< \infty": lambda: cite("Fact", log(card) >= 1),
    r"$\hat{f}(S, 1)$ be a member of $\mathcal{H}_1$, $\hat{f}(S, 2)$ a member of $\mathcal{H}_2$": lambda: (
        assume(best(1) <= best(2))
    ),
    r"$\hat{f}(S, k)$ be a member of $\mathcal{H}_k$ for each $k$": lambda: assume(for_each(k, best(k) <= c)),
    r"\mathbb{E}_z[(a + 1)y]": lambda: revived("y", lambda y: expectation(z, y * label(z))),
    r"\sum_{i=1}^n (a + 1)g(z_i)": lambda: revived("i", lambda i: mean(z, i * g(z), S)),
    "one point of any sample $S$": lambda: assume(for_all(z, sensitivity(S, loss(f_hat, z)) <= c)),
    "one point of any sample $S'$": lambda: assume(sensitivity(S, R(f_hat)) <= R_hat(f)),
    r"1 - kyf(x)\}\} : f \in": lambda: specialize(
        assume(for_each(k, ramp(k) <= c)), parameter("k", "k >= 1", integer=True) + 1
    ),
    "uniformly in the other arguments": lambda: assume(function("g", "point", "real")(z, 1) <= 1),
    "bounded over all hypotheses and examples": lambda: assume(prediction(f, z) <= 1),
    "$v(f', z')$ a bounded function": lambda: assume(function("v", "member", "point")(f, z) <= 1),
}


@pytest.mark.parametrize("words", SAID)
def test_latex_says_what_the_kernel_means(words):
    assert words in said(SAID[words]())


LOOKALIKES = {
    "z1": lambda: g(point("z1")) <= R_hat(f),
    "z_1": lambda: expectation(point("z_1"), g(point("z_1")) * g(entry(S, 1))) <= 1,
    "z_k": lambda: g(point("z_k")) <= g(entry(S, k)),
    "y_2": lambda: parameter("y_2") <= mean(z, label(z), S),
    "v_j": lambda: parameter("v_j") <= function("v", "point", "member")(z, member("j", F)),
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_name_that_prints_like_a_subscripted_term_needs_another_symbol(name):
    theorem = publish(assume(LOOKALIKES[name]()), "mine")
    with pytest.raises(InputError, match=f"{name} would print like"):
        symbound.latex(theorem)
    assert r"\zeta" in symbound.latex(theorem, symbols={name: r"\zeta"})


def test_a_csv_table_replaces_only_a_table_with_its_header(tmp_path):
    path = tmp_path / "table.csv"
    save_csv(path, "n,bound\n1,2")
    save_csv(path, "n,bound\n3,4")
    assert path.read_text() == "n,bound\n3,4\n"
    with pytest.raises(InputError, match="other columns"):
        save_csv(path, "card,bound\n1,2")
    assert path.read_text() == "n,bound\n3,4\n"
