"""Asks the prover with a time limit that a loaded machine does not reach."""

from functools import partial

import symbound

NO_HURRY = 600
prove = partial(symbound.prove, timeout=NO_HURRY, mend=False)

# Fermat's theorem for cubes: true, and beyond the prover, which spends its whole budget on it.
HARD = {"claim": "x**3 + y**3 != z**3", "assume": ["x > 0", "y > 0"], "integers": ["x", "y", "z"]}


def point(decision):
    return {name: str(value) for name, value in decision.witness.items()}
