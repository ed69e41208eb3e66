"""Calls to Z3, limited by its own count of work.

That count leaves out arithmetic on algebraic numbers, which can run for minutes. A limit on processor
time, far above what a useful call takes, stops that. Neither limit depends on the machine's load.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

_DIGITS = 24
_SPARE_SECONDS = 0.3
_SECONDS_PER_STEP = 1e-6
_POLL_SECONDS = 0.02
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


class _Watchdog:
    """Interrupts a call at a deadline in processor time. Z3's own timer runs on the wall clock."""

    def __init__(self) -> None:
        self._call: tuple[Any, float] | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def watching(self, solver: Any, deadline: float) -> Iterator[None]:
        with self._changed:
            self._call = solver, deadline
            self._changed.notify()
        try:
            yield
        finally:
            with self._changed:
                self._call = None

    def _watch(self) -> None:
        with self._changed:
            while True:
                self._changed.wait(_POLL_SECONDS if self._call else None)
                if self._call and time.process_time() > self._call[1]:
                    self._call[0].interrupt()


@cache
def _watchdog(thread: int, process: int) -> _Watchdog:
    """One for each thread. A forked process has lost those of its parent."""
    return _Watchdog()


class Solver:
    """A context of Z3. Its models, and the work that it needs, depend on what it was asked before."""

    def __init__(self) -> None:
        import z3

        self._z3 = z3
        self.restart()

    def restart(self) -> None:
        self._tactics: dict[int, Any] = {}
        self._context = None  # Two at once would raise the peak of memory.
        self._context = self._z3.Context()
        self._work = 0

    def check(self, problem: str, limit: int, *, variant: int = 0, model: bool = True) -> Answer:
        allowance = _SPARE_SECONDS + limit * _SECONDS_PER_STEP
        solver = self._tactic(variant).solver()
        solver.set("rlimit", limit, "ctrl_c", False)
        solver.from_string(problem)
        deadline = time.process_time() + allowance
        with _watchdog(threading.get_ident(), os.getpid()).watching(solver, deadline):
            result = solver.check()
        if time.process_time() > deadline and result != self._z3.unsat:
            # Where it was stopped is a matter of chance, and must not bear on later answers.
            self.restart()
            return Answer(None, None, int(allowance / _SECONDS_PER_STEP), runaway=True)
        before, self._work = self._work, int(solver.statistics().get_key_value("rlimit count"))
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


def restarted_solver() -> Solver:
    """The same, made to forget what it was asked before. A second context would hold another 17 MB."""
    if hasattr(_local, "solver"):
        _local.solver.restart()
    return reused_solver()


def reused_solver() -> Solver:
    """One for each thread, for problems so small that making a context would cost more than solving them."""
    if not hasattr(_local, "solver"):
        _local.solver = Solver()
    solver: Solver = _local.solver
    return solver
