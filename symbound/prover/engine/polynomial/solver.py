"""Calls to Z3, limited by its own count of work and never by a clock."""

import threading
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

_DIGITS = 24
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


class Solver:
    """A context of Z3. Its models, and the work that it needs, depend on what it was asked before."""

    def __init__(self) -> None:
        import z3

        self._z3 = z3
        self._context = z3.Context()
        self._tactics: dict[int, Any] = {}
        self._work = 0

    def check(self, problem: str, limit: int, *, variant: int = 0, model: bool = True) -> Answer:
        solver = self._tactic(variant).solver()
        solver.set("rlimit", limit, "ctrl_c", False)
        solver.from_string(problem)
        result = solver.check()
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


def reused_solver() -> Solver:
    """One for each thread, for problems so small that making a context would cost more than solving them."""
    if not hasattr(_local, "solver"):
        _local.solver = Solver()
    solver: Solver = _local.solver
    return solver
