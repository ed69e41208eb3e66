"""Formulas as straight-line programs, which any arithmetic can run many times."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar

from symbound.errors import InputError
from symbound.formula.nodes import Apply, Expr, Number, Variable

T = TypeVar("T")


class NoValue(ArithmeticError):
    """The evaluation stopped at the subformula `node`."""

    node: Expr | None = None


class Undefined(NoValue):
    """The formula is certainly not a real number, at any of the points asked about."""


class Unsure(NoValue):
    """No telling: the enclosure is too wide, too large, or partly outside a function's domain."""


class Program(Generic[T]):
    """Evaluates several formulas at once, each distinct subformula only once.

    `operations` has one function for each operator and function, and "number" for literals.
    """

    def __init__(self, formulas: Sequence[Expr], operations: Mapping[str, Callable[..., T]]) -> None:
        self._operations = operations
        self._slots: dict[Expr, int] = {}
        self._start: list[Any] = []
        self._inputs: list[tuple[int, str]] = []
        self._steps: list[tuple[int, Callable[..., T], int, int]] = []
        self._nodes: list[Expr] = []
        self._outputs = [self._place(formula) for formula in formulas]

    def __len__(self) -> int:
        return len(self._start)

    def __call__(self, values: Mapping[str, T]) -> list[T]:
        cells = self._start.copy()
        for slot, name in self._inputs:
            cells[slot] = values[name]
        try:
            for slot, operation, first, second in self._steps:
                if second >= 0:
                    cells[slot] = operation(cells[first], cells[second])
                else:
                    cells[slot] = operation(cells[first]) if first >= 0 else operation()
        except NoValue as stop:
            stop.node = self._nodes[slot]
            raise
        return [cells[slot] for slot in self._outputs]

    def _place(self, node: Expr) -> int:
        if node in self._slots:
            return self._slots[node]
        if isinstance(node, Number):
            slot = self._new_cell(node, node.value)
        elif isinstance(node, Variable):
            slot = self._new_cell(node)
            self._inputs.append((slot, node.name))
        elif isinstance(node, Apply):
            slot, *others = [*map(self._place, node.args)] or [-1]
            # Only min and max have more than two arguments; they fold from the left.
            for other in others or [-1]:
                first, slot = slot, self._new_cell(node)
                self._steps.append((slot, self._operations[node.op], first, other))
        else:
            raise InputError(f"{node} has no numeric value.")
        self._slots[node] = slot
        return slot

    def _new_cell(self, node: Expr, literal: Fraction | None = None) -> int:
        self._start.append(None if literal is None else self._operations["number"](literal))
        self._nodes.append(node)
        return len(self._start) - 1
