"""Findings as JSON data. Decoding builds terms and the package's own records, and runs nothing else."""

import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any, cast

from symbound.paper.cache.places import Places
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.terms import Apply, Binder, Bound, Constant, Term, Variable

_OPERATORS: Mapping[str, Operator] = {
    **{name: each for name, each in vars(ops).items() if isinstance(each, Operator)},
    **ops.SCALAR,
}
_OPERATOR_NAMES = {operator: name for name, operator in _OPERATORS.items()}
_COLLECTIONS: Mapping[str, Any] = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}
_TERMS: Mapping[str, tuple[Any, tuple[str, ...]]] = {
    "Variable": (Variable, ("name", "type", "hidden")),
    "Constant": (Constant, ("text", "type", "value")),
    "Bound": (Bound, ("index", "type")),
    "Binder": (Binder, ("variable", "body")),
}


class NotData(Exception):
    """The value cannot be written as data, or the data is no value."""


def encode(value: Any, places: Places | None = None) -> Any:
    """With `places`, each position is written as its number there, also within a sentence."""
    return _Encoder(places).data(value)


@dataclass(frozen=True)
class _Encoder:
    places: Places | None

    def number(self, position: Position) -> int:
        if self.places is None or position not in self.places.numbers:
            raise NotData(position)
        return self.places.numbers[position]

    def data(self, value: Any) -> Any:
        kind, places, number, data = type(value), self.places, self.number, self.data
        if kind is str and places:
            words, positions = places.spelling.split(value)
            return ["sentence", words, [*map(number, positions)]] if positions else value
        if value is None or kind in (str, bool, int, float):
            return value
        if kind is Position and places:
            return ["position", number(value)]
        if kind is Apply:
            return ["Apply", data(value.op), value.label, value.written, *map(data, value.args)]
        if isinstance(value, Term) and kind.__name__ in _TERMS:
            return [kind.__name__, *(data(getattr(value, name)) for name in _TERMS[kind.__name__][1])]
        if kind is Operator and value in _OPERATOR_NAMES:
            return ["operator", _OPERATOR_NAMES[value]]
        if kind is Fraction:
            return ["Fraction", value.numerator, value.denominator]
        if kind in _COLLECTIONS.values():
            return [kind.__name__, *map(data, value)]
        if kind is dict:
            return ["dict", *([data(key), data(each)] for key, each in value.items())]
        if not _is_record(cast(Hashable, kind)):
            raise NotData(kind)
        if isinstance(value, Enum):
            return ["record", kind.__module__, kind.__name__, value.name]
        names = kind._fields if isinstance(value, tuple) else [f.name for f in fields(value) if f.init]
        return [
            "record",
            kind.__module__,
            kind.__name__,
            {name: data(getattr(value, name)) for name in names},
        ]


@cache
def _is_record(kind: Any) -> bool:
    """Whether its values are plain data of this package's, which compare by their content."""
    if not (isinstance(kind, type) and kind.__module__.startswith("symbound.")):
        return False
    if is_dataclass(kind):
        options = kind.__dataclass_params__  # type: ignore[attr-defined]
        return bool(options.frozen and options.eq)
    return issubclass(kind, Enum) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def decode(data: Any, places: Places | None = None) -> Any:
    positions = places.in_order if places else []

    def value(data: Any) -> Any:
        if type(data) not in (list, dict):
            return data
        match data:
            case ["record", module, name, content] if _is_record(kind := vars(sys.modules[module])[name]):
                if issubclass(kind, Enum):
                    return kind[content]
                return kind(**{field: value(each) for field, each in content.items()})
            case [kind, *members] if kind in _COLLECTIONS:
                return _COLLECTIONS[kind](map(value, members))
            case ["position", number]:
                return positions[number]
            case ["sentence", [first, *words], numbers]:
                return first + "".join(
                    f"{positions[at]}{word}" for at, word in zip(numbers, words, strict=True)
                )
            case ["Apply", op, label, written, *args]:
                return Apply(value(op), *map(value, args), label=label, written=written)
            case [kind, *parts] if kind in _TERMS:
                return _TERMS[kind][0](*map(value, parts))
            case ["operator", name]:
                return _OPERATORS[name]
            case ["Fraction", top, bottom]:
                return Fraction(top, bottom)
            case ["dict", *pairs]:
                return {value(key): value(each) for key, each in pairs}
        raise ValueError(data)

    try:
        return value(data)
    except Exception as error:
        raise NotData from error
