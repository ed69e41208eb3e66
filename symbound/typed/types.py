"""The types of terms, and the rules that give the type of an operation from those of its arguments.

An operation on types for which no rule is listed has the type `UNKNOWN`, and no law applies to it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter


class Kind(StrEnum):
    REAL = "real"
    INTEGER = "integer"
    PROPOSITION = "proposition"
    SET = "set"
    FUNCTION = "function"
    VECTOR = "vector"
    ROW = "row vector"
    MATRIX = "matrix"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Type:
    kind: Kind
    sizes: tuple[str, ...] = ()
    """The LaTeX of a vector's length, or of a matrix's rows and columns. Empty if they are not known."""
    of: Type | None = None
    """The members of a set, or the values of a function."""
    is_number: bool = field(init=False, compare=False, repr=False)
    is_array: bool = field(init=False, compare=False, repr=False)
    is_linear: bool = field(init=False, compare=False, repr=False)
    """Whether terms of this type can be added and scaled."""
    text: str = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "is_number", self.kind in (Kind.REAL, Kind.INTEGER))
        object.__setattr__(self, "is_array", self.kind in (Kind.VECTOR, Kind.ROW, Kind.MATRIX))
        object.__setattr__(self, "is_linear", self.is_number or self.is_array)
        object.__setattr__(self, "text", self._in_words())

    def __str__(self) -> str:
        return self.text

    def _in_words(self) -> str:
        if self.sizes:
            return f"{self.kind} ({' × '.join(self.sizes)})"
        if self.of and self.of.kind is not Kind.UNKNOWN:
            return f"{self.kind} {'of' if self.kind is Kind.SET else 'to'} {self.of}"
        return str(self.kind)


REAL, INTEGER, PROPOSITION = Type(Kind.REAL), Type(Kind.INTEGER), Type(Kind.PROPOSITION)
VECTOR, ROW, MATRIX, UNKNOWN = Type(Kind.VECTOR), Type(Kind.ROW), Type(Kind.MATRIX), Type(Kind.UNKNOWN)
Types = Sequence[Type]
_is_number = attrgetter("is_number")
_FUNCTIONS = {
    id(each): Type(Kind.FUNCTION, of=each) for each in (REAL, INTEGER, PROPOSITION, VECTOR, MATRIX, UNKNOWN)
}
_REAL_KIND = Kind.REAL


def set_of(member: Type) -> Type:
    return Type(Kind.SET, of=member)


def function_to(value: Type) -> Type:
    return _FUNCTIONS.get(id(value)) or Type(Kind.FUNCTION, of=value)


SET, FUNCTION = set_of(UNKNOWN), function_to(UNKNOWN)


def content(container: Type) -> Type:
    """The type of a set's members or of a function's values."""
    return container.of or UNKNOWN


def real_if_numbers(types: Types) -> Type:
    return REAL if all(map(_is_number, types)) else UNKNOWN


def whole_if_numbers(types: Types) -> Type:
    return INTEGER if all(map(_is_number, types)) else UNKNOWN


def common(types: Types) -> Type:
    """The type of a sum, or of a choice between its arguments."""
    number = INTEGER
    for each in types:
        if not each.is_number:
            break
        if each.kind is _REAL_KIND:
            number = REAL
    else:
        return number
    if types[0].is_array and all(each.kind is types[0].kind for each in types):
        return max(types, key=lambda each: len(each.sizes))
    return UNKNOWN


def averaged(term: Type) -> Type:
    return REAL if term.is_number else term if term.is_array else UNKNOWN


def transposed(term: Type) -> Type:
    flipped = {Kind.VECTOR: Kind.ROW, Kind.ROW: Kind.VECTOR, Kind.MATRIX: Kind.MATRIX}
    if term.is_array:
        return Type(flipped[term.kind], term.sizes[::-1])
    return term if term.is_number else UNKNOWN


def closed_runs(types: Types) -> list[tuple[int, int]]:
    """The runs of a product that are numbers: a row, then any matrices, then a vector.

    Each is given by its first and last place. Numbers may stand within it, and so may another such run.
    """
    runs, rows = [], []
    for place, each in enumerate(types):
        if each.kind is Kind.ROW:
            rows.append(place)
        elif each.kind is Kind.VECTOR and rows:
            runs.append((rows.pop(), place))
    return runs


def product(types: Types) -> Type:
    if (number := common(types)).is_number:
        return number
    if not all(each.is_linear for each in types):
        return UNKNOWN
    runs = closed_runs(types)
    left = [
        each
        for place, each in enumerate(types)
        if each.is_array and not any(first <= place <= last for first, last in runs)
    ]
    if not left:
        return REAL
    result = left[0]
    for factor in left[1:]:
        result = _times(result, factor)
    return result


def _times(left: Type, right: Type) -> Type:
    is_sized = bool(left.sizes and right.sizes)
    match left.kind, right.kind:
        case Kind.MATRIX, Kind.MATRIX:
            return Type(Kind.MATRIX, (left.sizes[0], right.sizes[1]) if is_sized else ())
        case Kind.MATRIX, Kind.VECTOR:
            return Type(Kind.VECTOR, left.sizes[:1])
        case Kind.ROW, Kind.MATRIX:
            return Type(Kind.ROW, right.sizes[1:])
        case Kind.VECTOR, Kind.ROW:
            return Type(Kind.MATRIX, (*left.sizes, *right.sizes) if is_sized else ())
    return UNKNOWN


def quotient(types: Types) -> Type:
    return averaged(types[0]) if types[1].is_number else UNKNOWN


def power(types: Types) -> Type:
    base, exponent = types
    if base.kind is Kind.MATRIX and exponent.is_number:
        return base
    return real_if_numbers(types)
