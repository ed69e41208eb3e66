"""Limits by counted work, so that a verdict does not depend on the machine or its load."""

from dataclasses import dataclass

# A unit is about a microsecond on an ordinary machine.
_PER_SOLVER_CALL = 1500
_PER_CHARACTER = 1
_PER_SOLVER_STEP = 0.5


class Exhausted(Exception):
    """The budget is spent."""


@dataclass(slots=True)
class Budget:
    left: float

    def spend(self, units: float) -> None:
        if self.left < 0:
            raise Exhausted
        self.left -= units

    def spend_on_solver(self, steps: int, characters: int) -> None:
        self.spend(_PER_SOLVER_CALL + _PER_CHARACTER * characters + _PER_SOLVER_STEP * steps)
