"""Three axioms are so loose that small models pass a wrong constant. These test the tighter facts behind them."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from symbound.kernel import moments, probability
from symbound.kernel.definitions import sample_variance, variance
from symbound.kernel.terms import Dimension, size
from tests.models import instances
from tests.models.instances import S, d, delta, f, loss, n, z
from tests.models.judging import Judge, Violation
from tests.models.planting import plant
from tests.models.worlds import COIN, World, with_extremes, worlds

FEW = settings(max_examples=25)


def sauer_formula_covers_the_binomial_sum():
    (theorem,) = instances.sauer()
    scope, _, _ = Judge(World((1,), ((0,),), 1), [theorem]).scope_for((), ordered=False)
    for points, dimension in [(1, 1), (3, 2), (10, 10), (100, 7), (1000, 30), (4000, 100)]:
        at = scope.naming({n: np.array(float(points)), d: np.array(float(dimension))})
        if sum(math.comb(points, i) for i in range(dimension + 1)) > at.value(
            theorem.statement.relations[0].right
        ):
            raise Violation(f"{theorem} is below the count at n = {points}, d = {dimension}.")


def kl_moment_holds_on_large_samples():
    """A 0-1 loss is the worst case, and two points let every sample be listed."""
    (theorem,) = instances.kl_moment()
    for points in 1, 2, 10, 100, 600:
        assert Judge(World((1, 1), COIN, points), [theorem], most_cases=1000)(theorem) == ["applied"]


def variance_tail_follows_from_the_lower_tail():
    """The fact behind it is that Var − V̂ ≤ √(2·Var·log(1/δ)/(n − 1)), except with probability δ."""
    (theorem,) = instances.variance_tail()
    true, seen = variance(z, loss(f, z)), sample_variance(z, loss(f, z), S)
    levels, failed = np.geomspace(1e-3, 0.99, 60), False
    for odds, points in product([1, 4, 30, 200], [2, 5, 20, 60]):
        scope, weights, _ = Judge(World((odds, 1), COIN, points), [theorem]).scope_for({S, f}, ordered=False)
        at = scope.naming({delta: scope.on_new_axis(levels)})
        room = np.sqrt(2 * at.value(true) * np.log(1 / at.value(delta)) / (points - 1))
        is_close = at.value(true) - at.value(seen) <= room
        assert ((~is_close * weights).reshape(len(levels), -1).sum(axis=1) <= levels).all()
        failed |= not is_close.all()
        if (is_close & ~at.holds(theorem.statement, as_conclusion=True)).any():
            raise Violation(f"{theorem} does not follow at n = {points}.")
    assert failed


@pytest.mark.parametrize(
    ("fact", "function", "right", "wrong"),
    [
        (sauer_formula_covers_the_binomial_sum, moments.sauer, "(E * n", "(2.5 * n"),
        (kl_moment_holds_on_large_samples, moments.kl_moment, 'call("sqrt", n)', "n**0.42"),
        (
            variance_tail_follows_from_the_lower_tail,
            probability.variance_tail,
            '2 * call("log"',
            '1.9 * call("log"',
        ),
    ],
    ids=["sauer", "kl-moment", "variance-tail"],
)
def test_tighter_fact_holds_and_catches_a_wrong_constant(fact, function, right, wrong, monkeypatch):
    fact()
    plant(monkeypatch, function, right, wrong)
    with pytest.raises(Violation):
        fact()


@FEW
@with_extremes
@given(worlds())
def test_patterns_are_at_most_the_binomial_sum(world):
    binary = World(world.odds, tuple(map(tuple, np.round(world.losses))), min(world.n, 4), world.seed)
    (theorem,) = instances.sauer()
    patterns = moments.patterns_of(instances.sup(instances.signed_loss))
    scope, _, _ = Judge(binary, [theorem]).scope_for({S}, ordered=False)
    dimension = int(scope.value(Dimension(patterns.family)).item())
    assert scope.value(size(patterns)).max() <= sum(math.comb(binary.n, i) for i in range(dimension + 1))
