"""The empirical Rademacher complexity of a loss matrix, and how far a Monte Carlo estimate can fall short."""

import numpy as np

from symbound.formula.nodes import Expr, as_expr, call
from symbound.models.arithmetic import Array
from symbound.models.draws import fair_signs

# Enough rows of signs for the matrix product to run at full speed, and no more.
_BLOCK_ROWS, _BLOCK_CELLS = 256, 2**23


def estimate_complexity(losses: Array, draws: int, generator: np.random.Generator) -> float:
    """The mean over the draws of the largest |(1/n) Σ σᵢ lossᵢ| of a column. One row is an example."""
    size = len(losses)
    rows = max(1, min(_BLOCK_ROWS, _BLOCK_CELLS // max(losses.shape)))
    total = 0.0
    for start in range(0, draws, rows):
        signs = fair_signs(generator, (min(rows, draws - start), size)).astype(float)
        total += float(abs(signs @ losses).max(axis=1).sum())
    return total / (draws * size)


def shortfall(size: int, draws: int, loss_range: Expr, failure: Expr) -> Expr:
    """The complexity exceeds the estimate by more than this with probability at most `failure`.

    The estimate is unbiased, and each of its size·draws independent signs moves it by at most
    2l/(size·draws). So McDiarmid's inequality gives exp(−t²·size·draws/(2l²)).
    """
    deviation = call("sqrt", 2 * call("log", 1 / failure) / (size * draws))
    # A sum of k floats, in any order, is off by less than k·2⁻⁵² of the sum of their sizes.
    rounding = as_expr(size + draws + 4) / 2**52
    return loss_range * (deviation + rounding)
