"""The time limit of one request."""

import math
import time

from symbound.errors import InputError, Undecided


class Clock:
    def __init__(self, seconds: float) -> None:
        if not 0 < seconds < math.inf:
            raise InputError(f"The time limit must be a positive number of seconds, not {seconds}.")
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise Undecided(f"No answer within {self.seconds:g} seconds. A larger --timeout may help.")
