"""An attribute of a term that is computed once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

Value = TypeVar("Value")


class remembered(Generic[Value]):
    """As `functools.cached_property`, which in Python 3.11 has one lock for all instances.

    Terms nest in any order, so two threads would take those locks in opposite orders, and wait for ever.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, term: object, _owner: type | None = None) -> Value:
        if term is None:
            return cast(Value, self)
        # If two threads compute it, both get the value that was stored first.
        value: Value = term.__dict__.setdefault(self._compute.__name__, self._compute(term))
        return value
