"""Putting terms for symbols, each within its sort."""

from collections.abc import Mapping
from typing import Any

from symbound.errors import InputError, Refused
from symbound.formula.nodes import Variable
from symbound.kernel.nodes import Bound, Node, Part, Symbol, admits, require_closed, rewrite
from symbound.kernel.terms import Definition, Draws, Value

Values = Mapping[Any, Any]


def substituted(part: Part, values: Values) -> Part:
    """All at once. `check_sorts` says whether the result is well formed."""

    def put(current: object, _depth: int) -> object:
        if isinstance(current, Symbol | Variable) and current in values:
            return values[current]
        if isinstance(current, Node) and current.symbols.isdisjoint(values):
            return current
        if isinstance(current, Value) and isinstance(values.get(current.function), Definition):
            return _applied(values[current.function], rewrite(current.args, put))
        return None

    return rewrite(part, put)


def check_sorts(values: Values) -> None:
    for symbol, value in values.items():
        if not (isinstance(symbol, Variable) or (isinstance(symbol, Symbol) and symbol.is_variable)):
            raise InputError(f"{symbol} is not a variable, so it cannot be given a value.")
        require_closed(symbol, value)
        parts: tuple[Any, ...] = (symbol.name,) if isinstance(symbol, Variable) else symbol.parts
        sort = type(symbol)(*substituted(parts, values))
        if not admits(sort, value):
            hint = (
                f" Give {sort.size} the value {value.size} too."
                if isinstance(sort, Draws) and type(value) is type(sort)
                else ""
            )
            raise Refused(f"{value} cannot stand for {symbol}: its sort, size or class is different.{hint}")
        if isinstance(value, Definition) and "Sample" in value.sorts:
            raise InputError(f"{symbol} takes a sample, so only another named function can stand for it.")


def _applied(definition: Definition, args: tuple[object, ...]) -> object:
    """The body at the arguments. They may refer to binders further out, so they are shifted."""
    body: Any = definition
    for _ in args:
        body = body.body

    def fill(part: object, depth: int) -> object:
        if isinstance(part, Bound) and part.index >= depth:
            return _shifted(args[len(args) - 1 - (part.index - depth)], depth)
        return None

    return rewrite(body, fill)


def _shifted(part: object, by: int) -> object:
    def shift(inner: object, depth: int) -> object:
        return Bound(inner.index + by) if isinstance(inner, Bound) and inner.index >= depth else None

    return rewrite(part, shift)
