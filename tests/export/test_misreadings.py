"""True theorems that would print as false ones if a hypothesis went unsaid, or two things shared a letter."""

import pytest
import sympy

import symbound
from symbound.errors import InputError
from symbound.rules import assume, derive, hoeffding, independence, linearity, publish
from symbound.terms import (
    F,
    R,
    R_hat,
    S,
    algorithm,
    card,
    entry,
    equal,
    expectation,
    f,
    finite,
    for_all,
    function,
    hypothesis_class,
    integral,
    is_median,
    label,
    mean,
    member,
    n,
    parameter,
    point,
    prediction,
    sample,
    size,
    stream,
    t,
    total,
    z,
)

G, x, y, j = hypothesis_class("G", within=F), parameter("x"), parameter("y"), parameter("j")
g, X, M = function("g", "point"), function("X", "point", bounded=False), function("M", "sample")
u, i = function("u", "member", "point", low=0, high=1), member("i", F)
square = expectation(z, X(z) ** 2)
squares = total(j, expectation(z, (j * X(z)) ** 2), up_to=n)


def said(theorem):
    text = symbound.latex(publish(theorem, "mine"))
    return " ".join(" ".join(line for line in text.splitlines() if not line.startswith("%")).split())


SAID = {
    r"\mathcal{F}$ be a finite class": lambda: assume(equal(card, size(G))),
    r"$\mathbb{E}_z[X(z)]$ is finite": lambda: assume(expectation(z, X(z)) <= 0),
    r"(jX(z))^2] < \infty": lambda: assume(squares >= 1),
    r"if $\mathcal{F}$ is finite and": lambda: derive(for_all([], card < 2 * card, given=card >= 2)),
    r"such that $\mathbb{E}_z[X(z)^2]$ is finite": lambda: derive(
        for_all(f, finite(square), given=square >= 1)
    ),
    "$M(S)$ a bounded function": lambda: assume(is_median(M(S), j, X(entry(S, j)), up_to=n)),
    r"\frac{1}{1/x} \ge 0": lambda: derive(x > 0, assume(1 / (1 / x) >= 0)),
    r"}{x} \le 1": lambda: derive(x**2 > 0, assume(x * mean(z, g(z), S) / x <= 1)),
    "the predictions $f(x)$ are bounded": lambda: assume(for_all(z, equal(abs(prediction(f, z)), 1))),
    r"\sum_{k=1}^n u(i, z_k)": lambda: hoeffding(expectation(z, u(i, z)) - mean(z, u(i, z), S), t),
    r"\int_0^1 f(\tilde{x}) \, dx": lambda: linearity(integral(x, prediction(f, z), 0, 1)),
    r"$y \le \tilde{y}$": lambda: derive(for_all(y, y <= 1, given=y <= label(z)), assume(label(z) <= 1)),
    r"u(y, z) \le \tilde{y}": lambda: assume(u(member("y", F), z) <= label(z)),
    "g(z_{X,1})": lambda: linearity(expectation(S, g(entry(stream("X"), 1)) * mean(z, g(z), S))),
}


@pytest.mark.parametrize("words", SAID)
def test_a_statement_says_what_its_truth_needs(words):
    assert words in said(SAID[words]())


def test_what_is_evidently_finite_is_not_said_to_be():
    assert "finite" not in said(assume([square <= 1, equal(expectation(z, X(z)), square)]))


def learnt(of, on=S):
    return algorithm("a", of)(on)


REFUSED = {
    "Both z_prime and z'": lambda: linearity(expectation(point("z'"), g(point("z'")) * g(point("z_prime")))),
    "Both S_prime and S'": lambda: hoeffding(
        R(learnt(F, sample("S'", n))) - R_hat(learnt(F, sample("S'", n)), sample("S_prime", n)), t
    ),
    "both named a": lambda: assume(expectation(S, R(learnt(G))) <= R(learnt(F))),
    "read as a formula": lambda: assume(parameter(sympy.Symbol("a + b")) >= 0),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_two_things_that_would_be_taken_for_one_are_refused(reason):
    with pytest.raises(InputError, match=reason):
        said(REFUSED[reason]())


def test_show_gives_the_size_of_a_bound_sample_beside_a_free_namesake():
    spread = independence((mean(z, g(z), S) - expectation(z, g(z))) ** 2)
    other = mean(z, g(z) ** 2, sample("S", parameter("m", "m >= 1", integer=True))) >= 0
    both = derive([*spread.statement.relations, other], spread)
    assert "the S in [S] is another, of size n" in symbound.show(both).setting
