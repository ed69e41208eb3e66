"""Seeded random formulas in one variable, and their values by mpmath."""

from fractions import Fraction

from symbound.formula.nodes import Apply, Variable, call, number
from symbound.numeric.program import Undefined
from symbound.numeric.reference import reference

REFERENCE = reference(150)
mp = REFERENCE.mp

CONSTANTS = [
    Fraction(n, d)
    for n, d in [(1, 1), (2, 1), (3, 1), (1, 2), (1, 3), (7, 5), (10, 1), (-1, 1), (-2, 1), (0, 1)]
]
USUAL = ["sqrt", "log", "exp", "abs", "neg"]
RARE = ["floor", "ceil", "log2", "cosh", "sinh", "tanh", "LambertW", "LambertWm1", "Gamma", "factorial"]


def random_formula(rng, name, depth):
    if depth == 0 or rng.random() < 0.1:
        return Variable(name) if rng.random() < 0.65 else number(rng.choice(CONSTANTS))
    first, second = (
        random_formula(rng, name, rng.choice([depth - 1, rng.randrange(depth)])) for _ in range(2)
    )
    kind = rng.random()
    if kind < 0.5:
        return Apply(rng.choice("+-*/"), (first, second))
    if kind < 0.6:
        return first ** number(rng.choice(CONSTANTS))
    if kind < 0.7:
        return Apply(rng.choice(["**", "min", "max", "kl", "binomial"]), (first, second))
    return call(rng.choice(USUAL if kind < 0.9 else RARE), first)


def value_at(formula, name, x):
    """None where the formula is undefined. Raises Unsure where it is too large."""
    try:
        return REFERENCE.value(formula, {name: x})
    except Undefined:
        return None


def as_mpf(end):
    """An exact or infinite Arb number."""
    if not end.is_finite():
        return mp.inf if end > 0 else -mp.inf
    mantissa, exponent = end.man_exp()
    return mp.ldexp(int(mantissa), int(exponent))
