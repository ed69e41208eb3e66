"""Integrals and series with random coefficients, against quadrature and summation by mpmath."""

from random import Random

import pytest
from mpmath import exp, factorial, inf, log, mpf, nsum, quad, sqrt

from tests.paper.writing import CONFIRMED

CASES = {
    r"\int_A^{A+B} x^{C} \,dx": lambda a, b, c: quad(lambda x: x**c, [a, a + b]),
    r"\int_0^A (Bx + C)^{-1} \,dx": lambda a, b, c: quad(lambda x: 1 / (b * x + c), [0, a]),
    r"\int_A^\infty (Bx + 1)^{-1-C} \,dx": lambda a, b, c: quad(lambda x: (b * x + 1) ** (-1 - c), [a, inf]),
    r"\int_0^A \sqrt{B/x} \,dx": lambda a, b, _: quad(lambda x: sqrt(b / x), [0, a]),
    r"\int_0^A \log(Bx + C) \,dx": lambda a, b, c: quad(lambda x: log(b * x + c), [0, a]),
    r"\int_A^\infty e^{C - Bx} \,dx": lambda a, b, c: quad(lambda x: exp(c - b * x), [a, inf]),
    r"\int_0^A x e^{-x/B} \,dx": lambda a, b, _: quad(lambda x: x * exp(-x / b), [0, a]),
    r"\int_{-A}^\infty x e^{-x^2/B} \,dx": lambda a, b, _: quad(lambda x: x * exp(-x * x / b), [-a, 0, inf]),
    r"\int_0^\infty e^{-Ax^2} \,dx": lambda a, _, __: quad(lambda x: exp(-a * x * x), [0, inf]),
    r"\int_0^\infty x^2 e^{-Ax} \,dx": lambda a, _, __: quad(lambda x: x * x * exp(-a * x), [0, inf]),
    r"\int_{-\infty}^\infty e^{Ax - Bx^2} \,dx": lambda a, b, _: quad(
        lambda x: exp(a * x - b * x * x), [-inf, 0, inf]
    ),
    r"\int_0^A B^{-x} \,dx": lambda a, b, _: quad(lambda x: b**-x, [0, a]),
    r"\sum_{k=A}^\infty B^{C - 2k}": lambda a, b, c: nsum(lambda k: b ** (c - 2 * k), [a, inf]),
    r"\sum_{k=A}^\infty e^{-k/B}": lambda a, b, _: nsum(lambda k: exp(-k / b), [a, inf]),
    r"\sum_{k=2}^\infty \frac{A^{k-1}}{B^k k!}": lambda a, b, _: nsum(
        lambda k: a ** (k - 1) / b**k / factorial(k), [2, inf]
    ),
}


@pytest.mark.parametrize("template", CASES)
def test_a_closed_form_is_within_a_thousandth_of_the_value(whole, template):
    numbers = Random(template).choices(range(2, 6), k=3)
    value = CASES[template](*map(mpf, numbers))
    written = template.translate(dict(zip(map(ord, "ABC"), map(str, numbers), strict=True)))
    for factor in (0.999, 1.001):
        for relation in (r"\le", r"\ge"):
            step = whole(rf"\[ {written} {relation} {float(value * factor):.15f} \]").steps[-1]
            assert (step.status in CONFIRMED) == ((factor > 1) == (relation == r"\le")), (
                written,
                step.reason,
            )
