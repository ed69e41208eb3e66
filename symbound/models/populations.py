"""The built-in learning problems. Each is a distribution on a few points, and a table of losses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from symbound.errors import InputError, did_you_mean
from symbound.models.arithmetic import Array
from symbound.models.draws import every_order


@dataclass(frozen=True)
class Population:
    """`losses` and `predictions` have one row a hypothesis and one column a point.

    For linear predictors, `weights` has one row a hypothesis, and `inputs` one row a point.
    """

    name: str
    description: str
    probabilities: Array
    losses: Array
    predictions: Array | None = None
    labels: Array | None = None
    weights: Array | None = None
    inputs: Array | None = None


def uniform(name: str, description: str, losses: Array) -> Population:
    return Population(name, description, np.full(losses.shape[1], 1 / losses.shape[1]), losses)


def _noisy(clean: Array, noise: float) -> tuple[Array, Array]:
    """Each input twice, with its label and with the other: the labels and the probabilities."""
    return np.concatenate([clean, -clean]), np.repeat([1 - noise, noise], len(clean)) / len(clean)


def _threshold_table() -> Array:
    return np.where(np.arange(100) >= np.arange(101)[:, None], 1, -1)


def _thresholds() -> Population:
    guesses = _threshold_table()
    labels, probabilities = _noisy(guesses[50], 0.1)
    description = "101 thresholds on 100 inputs, 10% of labels flipped, 0-1 loss"
    return Population("thresholds", description, probabilities, (np.tile(guesses, 2) != labels) * 1.0)


def _separable() -> Population:
    guesses = _threshold_table()
    return uniform(
        "separable", "101 thresholds on 100 inputs, no noise, 0-1 loss", (guesses != guesses[50]) * 1.0
    )


def _circle(count: int) -> Array:
    angles = 2 * np.pi * (np.arange(count) + 0.5) / count
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _linear() -> Population:
    weights, inputs = _circle(90), np.tile(_circle(64), (2, 1))
    labels, probabilities = _noisy(np.sign(inputs[:64, 0]), 0.1)
    scores = weights @ inputs.T
    description = "90 unit vectors on 64 inputs on the unit circle, 10% of labels flipped, ramp loss"
    losses = np.clip(1 - labels * scores, 0, 1)
    return Population("linear", description, probabilities, losses, scores, labels, weights, inputs)


def _independent() -> Population:
    description = "10 hypotheses whose 0-1 losses are independent fair coins"
    return uniform("independent", description, every_order(10, 2).T * 1.0)


def _coin() -> Population:
    return uniform("coin", "one fair coin, and a hypothesis that bets on each side, 0-1 loss", np.eye(2))


# Without a choice, the first that suits the theorem is taken.
BUILT_IN: Mapping[str, Callable[[], Population]] = {
    "thresholds": _thresholds,
    "separable": _separable,
    "linear": _linear,
    "independent": _independent,
    "coin": _coin,
}


def built_in(name: str) -> Population:
    if name not in BUILT_IN:
        raise InputError(
            f"There is no model named {name}.{did_you_mean(name, BUILT_IN)} There are: {', '.join(BUILT_IN)}."
        )
    return BUILT_IN[name]()
