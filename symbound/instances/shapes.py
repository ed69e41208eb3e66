"""The sizes of the vectors and matrices of an instance."""

from typing import Any

from symbound.elaborate import spelling
from symbound.elaborate.table import Property
from symbound.instances.arrays import built
from symbound.instances.evaluator import Evaluator
from symbound.instances.scalars import whole
from symbound.typed.symbols import letter
from symbound.typed.terms import Variable
from symbound.typed.types import Kind, Type


def shape(ev: Evaluator, type: Type) -> tuple[int, int]:
    def size(text: str) -> int:
        if text.isdigit():
            return int(text)
        return whole(ev(Variable(text))) if letter(text) == text else ev.instance.dimension

    sizes = [*map(size, type.sizes)] or [ev.instance.dimension] * 2
    if type.kind is Kind.MATRIX:
        return sizes[0], sizes[1]
    return (sizes[0], 1) if type.kind is Kind.VECTOR else (1, sizes[0])


def shaped(ev: Evaluator, type: Type, entry: Any) -> Any:
    return built(*shape(ev, type), lambda i, j: entry(f"{i + 1},{j + 1}")) if type.is_array else entry("")


def is_identity(ev: Evaluator, name: str) -> bool:
    is_usual = spelling.bare(name) in ("I", "1") or "Id" in letter(name)
    return is_usual or Property.IDENTITY in ev.setting.properties(name)
