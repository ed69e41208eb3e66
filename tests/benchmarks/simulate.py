"""The empirical Rademacher complexity of a large loss matrix, against the bare matrix product.

python -m tests.benchmarks.simulate
"""

import sys
import time
import tracemalloc

import numpy as np

from symbound.models.complexity import estimate_complexity
from symbound.models.losses import read_losses

ROWS, COLUMNS, DRAWS, REPEATS = 10_000, 1_000, 1_000, 7
MOST_RATIO, MOST_GROWTH = 2, 1.05


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    generator = np.random.default_rng(0)
    losses = generator.random((ROWS, COLUMNS))
    signs = generator.choice([-1.0, 1.0], (DRAWS, ROWS))

    def ours(draws=DRAWS):
        return estimate_complexity(read_losses(losses, 1).losses, draws, generator)

    # In turns, so that a change in the machine's load falls on both.
    bare, own = np.min([(seconds(lambda: signs @ losses), seconds(ours)) for _ in range(REPEATS)], axis=0)
    few, many = (peak_bytes(lambda draws=draws: ours(draws)) for draws in (DRAWS, 10 * DRAWS))
    print("| Work | Seconds | Times the product | Peak memory beside the matrix |\n|---|---|---|---|")
    print(
        f"| `signs @ losses`, with the signs ready | {bare:.2f} | 1 | {signs.nbytes / 1e6:.0f} MB of signs |"
    )
    print(
        f"| Checking the range, drawing the signs, and the estimate | {own:.2f} | {own / bare:.2f} | "
        f"{few / 1e6:.0f} MB; {many / 1e6:.0f} MB with {10 * DRAWS:,} draws |"
    )
    return own > MOST_RATIO * bare or many > MOST_GROWTH * few


if __name__ == "__main__":
    sys.exit(int(main()))
