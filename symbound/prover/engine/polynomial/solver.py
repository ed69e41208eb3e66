"""Calls to Z3, limited by its own count of work.

That count leaves out arithmetic on algebraic numbers, which can run for minutes. A limit on processor
time, far above what a useful call takes, stops that. Neither limit depends on the machine's load.
"""

import threading
import time
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

_DIGITS = 24
_SPARE_SECONDS = 0.3
_SECONDS_PER_STEP = 1e-6
_VARIANTS: tuple[dict[str, int], ...] = (
    {},
    {"variable_ordering_strategy": 5},
    {"shuffle_vars": True, "seed": 1},
)
_local = threading.local()


@dataclass(frozen=True, slots=True)
class Answer:
    """`satisfiable` is None if the limit was reached."""

    satisfiable: bool | None
    model: dict[int, Fraction] | None
    work: int
    runaway: bool = False


class Solver:
    """A context of Z3. Its models, and the work that it needs, depend on what it was asked before."""

    def __init__(self) -> None:
        import z3

        self._z3 = z3
        self._context = z3.Context()
        self._tactics: dict[int, Any] = {}
        self._work = 0

    def check(self, problem: str, limit: int, *, variant: int = 0, model: bool = True) -> Answer:
        allowance = _SPARE_SECONDS + limit * _SECONDS_PER_STEP
        wait = 1.5 * allowance
        while True:
            solver = self._tactic(variant).solver()
            solver.set("rlimit", limit, "timeout", int(1000 * wait), "ctrl_c", False)
            solver.from_string(problem)
            started, cpu_started = time.monotonic(), time.thread_time()
            result = solver.check()
            before, self._work = self._work, int(solver.statistics().get_key_value("rlimit count"))
            if time.thread_time() - cpu_started > allowance and result != self._z3.unsat:
                return Answer(None, None, int(3 * allowance / _SECONDS_PER_STEP), runaway=True)
            if result != self._z3.unknown or time.monotonic() - started < 0.9 * wait:
                break
            # Z3's timer runs on the wall clock, and the machine gave it too little of that time.
            wait *= 2
        values = self._values(solver.model()) if model and result == self._z3.sat else None
        satisfiable = None if result == self._z3.unknown else result == self._z3.sat
        return Answer(satisfiable, values, max(self._work - before, 0))

    def _tactic(self, variant: int) -> Any:
        """How hard a problem is depends much on the order of its variables, so variants differ in that."""
        if variant not in self._tactics:
            nlsat = self._z3.Tactic("qfnra-nlsat", self._context)
            self._tactics[variant] = self._z3.With(nlsat, **_VARIANTS[variant]) if variant else nlsat
        return self._tactics[variant]

    def _values(self, model: Any) -> dict[int, Fraction]:
        values = {}
        for symbol in model.decls():
            if symbol.arity() or not symbol.name().startswith("s"):
                continue
            value = model[symbol]
            if self._z3.is_algebraic_value(value):
                value = value.approx(_DIGITS)
            values[int(symbol.name()[1:])] = Fraction(value.as_string())
        return values


def reused_solver() -> Solver:
    """One for each thread, for problems so small that making a context would cost more than solving them."""
    if not hasattr(_local, "solver"):
        _local.solver = Solver()
    solver: Solver = _local.solver
    return solver
