"""The parts of a formula that inference looks at. They are listed once, however often the formula is typed."""

from collections.abc import Iterator
from functools import cached_property

from symbound.elaborate import spelling
from symbound.elaborate.table import Key, instance_of, key_of
from symbound.typed import operators as ops
from symbound.typed.memory import by_identity
from symbound.typed.symbols import opened
from symbound.typed.terms import Binder, Term, Variable, walk
from symbound.typed.types import UNKNOWN

EXTREMA = (ops.SUPREMUM, ops.INFIMUM, ops.ARGMIN, ops.ARGMAX)
_ARRAY_TAKERS = (ops.TRANSPOSE, ops.INVERSE, ops.TRACE, ops.DETERMINANT, ops.NORM, ops.INNER)
_OF_THEIR_BODIES = frozenset((*ops.LINEAR, *EXTREMA, ops.PRODUCT, ops.LIMIT, ops.VARIANCE, *ops.DERIVATIVES))
_OF_THEIR_ARGUMENTS = frozenset((*_ARRAY_TAKERS, ops.RANGE, ops.INTERVAL, ops.BETWEEN, ops.ARRAY, ops.COLUMN))
_MATCHING = frozenset((ops.MULTIPLY, ops.ADD, ops.SUBTRACT, ops.NEGATE, *ops.COMPARISONS))


def operands(term: Term) -> list[Term]:
    """The symbols and calls of an opened term whose type matters: those that are computed with or compared."""
    found: list[Term] = []
    _add_operands(term, True, found)
    return found


def _add_operands(term: Term, matters: bool, found: list[Term]) -> None:
    if matters and key_of(term):
        found.append(term)
    for place, arg in enumerate(term.args):
        if _computes_with(term, place):
            _add_operands(arg, True, found)
        elif arg.args:
            _add_operands(arg.body if isinstance(arg, Binder) else arg, False, found)


def _computes_with(term: Term, place: int) -> bool:
    op = term.op
    if op is None:
        return True
    if op.binds:
        return place == 1 and op in _OF_THEIR_BODIES
    if op is ops.ABS and (key := key_of(term.args[0])):
        return not (spelling.is_script(key.name) and not key.is_called)
    if op is ops.NORM or op is ops.INNER:
        return place < (1 if op is ops.NORM else 2)
    if op is ops.CASES:
        return place % 2 == 0
    return bool(op.plain) or op in _OF_THEIR_ARGUMENTS


def symbol_key(term: Term) -> Key | None:
    """A variable whose domain has given it a type is no symbol."""
    return (
        None if type(term) is Variable and term.type is not UNKNOWN and term.type != UNKNOWN else key_of(term)
    )


@by_identity
def mentions(term: Term) -> list[tuple[Key, str]]:
    """Each use of a symbol, with the member of its family that it names."""
    parts = (part.variable if isinstance(part, Binder) else part for part in walk(opened(term)))
    return [(key, instance_of(part)) for part in parts if (key := symbol_key(part))]


class Outline:
    """Of an opened term."""

    def __init__(self, term: Term) -> None:
        self.term = term
        self.parts = [part for part in walk(term) if part.op]
        self.matching = [part for part in self.parts if part.op in _MATCHING]
        self.operands = list(dict.fromkeys(filter(None, map(symbol_key, operands(term)))))
        self.indices = {variable.name for part in self.parts if part.op is ops.AT for variable in part.free}

    @cached_property
    def compared(self) -> set[str]:
        """The keys of the products that stand in an inequality."""
        return {part.key for part in walk(*self._orders()) if part.op is ops.MULTIPLY}

    def _orders(self) -> Iterator[Term]:
        return (part for part in self.matching if part.op in ops.ORDERS)
