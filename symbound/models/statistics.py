"""Quantiles and confidence intervals. The intervals invert the binomial law, and are not asymptotic."""

import math

import numpy as np

from symbound.models.arithmetic import Array

CONFIDENCE = 0.95
_EACH_SIDE = (1 - CONFIDENCE) / 2


def quantile(values: Array, weights: Array, level: float) -> float:
    """The least value that is not exceeded with probability `level`."""
    order = np.argsort(values[weights > 0])
    below = np.cumsum(weights[weights > 0][order])
    index = -1 if level >= 1 else np.searchsorted(below, (level - 1e-12) * below[-1])
    return float(values[weights > 0][order[index]])


def quantile_interval(values: Array, level: float) -> tuple[float | None, float | None]:
    """Order statistics around the true quantile. An end is None if the draws are too few to give it."""
    if not 0 < level < 1:
        return (float(values.max()), None) if level >= 1 else (None, float(values.min()))
    ordered, at_most = np.sort(values), _distribution(len(values), level)
    low, high = np.searchsorted(at_most, _EACH_SIDE, "right") - 1, np.searchsorted(at_most, 1 - _EACH_SIDE)
    return float(ordered[low]) if low >= 0 else None, float(ordered[high]) if high < len(values) else None


def rate_interval(hits: int, count: int) -> tuple[float, float]:
    """Clopper and Pearson's interval."""
    return 1 - _largest_rate(count - hits, count), _largest_rate(hits, count)


def _largest_rate(hits: int, count: int) -> float:
    if hits == count:
        return 1.0
    low, high = hits / count, 1.0
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if _distribution(count, middle)[hits] > _EACH_SIDE else (low, middle)
    return high


def _distribution(count: int, rate: float) -> Array:
    """P(at most k hits), for each k."""
    hits = np.arange(count + 1)
    log_ways = np.concatenate([[0], np.cumsum(np.log((count - hits[:-1]) / hits[1:]))])
    return np.cumsum(np.exp(log_ways + hits * math.log(rate) + (count - hits) * math.log1p(-rate)))
