"""What all kernel terms share: structure, free symbols, and binding without capture.

A bound variable is a de Bruijn index and a free one has a name. So a substitution cannot capture,
and two terms that differ only in the names of their bound variables are equal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar, cast

from symbound.errors import InputError, Refused
from symbound.formula.branching import refuse_users_branch, refuse_users_lookup
from symbound.formula.nodes import Apply, Expr, Number, Relation, Variable
from symbound.kernel.remembered import remembered
from symbound.kernel.views import as_text

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """`note` is for the layers above (a name to print, a declared range). No axiom reads it."""

    note: Any = field(default=None, kw_only=True)

    @remembered
    def parts(self) -> tuple[object, ...]:
        names: tuple[str, ...] = self.__match_args__
        return tuple([getattr(self, name) for name in names])

    @remembered
    def symbols(self) -> frozenset[Symbol | Variable]:
        return symbols(self.parts)

    @remembered
    def reach(self) -> int:
        return reach(self.parts)

    @remembered
    def _hash(self) -> int:
        return hash((type(self), self.parts))

    def __hash__(self) -> int:
        if self.varies_by_example:
            refuse_users_lookup(self)
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other or (type(other) is type(self) and self.parts == other.parts):
            return True
        refuse_users_branch(self, other)
        return False

    @remembered
    def varies_by_example(self) -> bool:
        return isinstance(self, Expr) and any(isinstance(s, Symbol) and s.is_example for s in self.symbols)

    def __repr__(self) -> str:
        return as_text(self)


@dataclass(frozen=True, eq=False, repr=False)
class Symbol(Node):
    """A named thing that is not a number. It depends on whatever its other parts mention."""

    name: str
    is_example: ClassVar[bool] = False

    @property
    def is_variable(self) -> bool:
        """Whether it stands for any value of its sort, rather than being the output of something."""
        return not getattr(self, "args", ())

    def admits(self, value: object) -> bool:
        return type(value) is type(self)

    @remembered
    def symbols(self) -> frozenset[Symbol | Variable]:
        return symbols(self.parts) | {self}


@dataclass(frozen=True, eq=False, repr=False)
class Bound(Node, Expr):
    index: int

    @remembered
    def reach(self) -> int:
        return self.index + 1


@dataclass(frozen=True, eq=False, repr=False)
class Binder(Node):
    """`sort` is the bound variable without its name. Read `body` only through `at` or `open`."""

    sort: Any
    body: Any
    ranges_over: ClassVar[tuple[type, ...]] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.sort, self.ranges_over):
            kinds = " or ".join(kind.__name__.lower() for kind in self.ranges_over)
            raise InputError(
                f"{type(self).__name__} ranges over a {kinds}, not a {type(self.sort).__name__.lower()}."
            )

    @classmethod
    def over(cls, variable: Symbol | Variable, body: object, *others: object) -> Self:
        if not (isinstance(variable, Variable) or (isinstance(variable, Symbol) and variable.is_variable)):
            raise InputError(f"{variable} is not a variable, so nothing can range over it.")
        if issubclass(cls, Expr) and not isinstance(body, Expr):
            raise InputError(f"{body} is not a number, so it has no {cls.__name__.lower()}.")
        require_closed(variable, body, others)

        def bind(part: object, depth: int) -> object:
            if isinstance(part, Symbol | Variable) and part == variable:
                return Bound(depth)
            if isinstance(part, Node) and variable not in part.symbols:
                return part
            if isinstance(part, Symbol) and part.is_variable:
                raise Refused(f"The range of {part} depends on {variable}, so bind {part} first.")
            return None

        return cls(renamed(variable, ""), rewrite(body, bind), *others, note=variable.name)

    def at(self, value: object) -> Any:
        """The body, with `value` for the bound variable."""
        require_closed(self, value)
        if not admits(self.sort, value):
            raise Refused(f"{value} is not in the range of the variable {self.note} of {self}.")

        def fill(part: object, depth: int) -> object:
            if isinstance(part, Node) and part.reach <= depth:
                return part
            return value if isinstance(part, Bound) else None

        return rewrite(self.body, fill)

    def open(self, *avoid: object) -> tuple[Any, Any]:
        """A variable whose name is new to this term and to `avoid`, and the body at it."""
        name = _unused(self.note, (self, avoid))
        if name not in self._opened:
            variable = renamed(self.sort, name)
            self._opened[name] = variable, self.at(variable)
        return self._opened[name]

    @remembered
    def _opened(self) -> dict[str, tuple[Any, Any]]:
        return {}

    @remembered
    def symbols(self) -> frozenset[Symbol | Variable]:
        return symbols((getattr(self.sort, "parts", ()), self.parts[1:]))

    @remembered
    def reach(self) -> int:
        return max(reach(self.body) - 1, reach((self.sort, self.parts[2:])))


_LEAVES = (Node, Variable)


def opened(term: object, kind: Any, *avoid: object) -> tuple[Any, Any]:
    """The variable and the body if the term is a binder of that kind, and two Nones if not."""
    return term.open(*avoid) if isinstance(term, Binder) and isinstance(term, kind) else (None, None)


def admits(variable: Symbol | Variable, value: object) -> bool:
    return isinstance(value, Expr) if isinstance(variable, Variable) else variable.admits(value)


def renamed(variable: Any, name: str) -> Any:
    return Variable(name) if isinstance(variable, Variable) else replace(variable, name=name, note=None)


def fresh(variable: Any, *avoid: object) -> Any:
    return renamed(variable, _unused(variable.name, avoid))


def _unused(name: str, avoid: object) -> str:
    taken = {symbol.name for symbol in symbols(avoid)}
    while name in taken:
        name += "'"
    return name


def children(part: object) -> tuple[object, ...]:
    match part:
        case Apply():
            return part.args
        case Node():
            return part.parts
        case tuple():
            return part
        case Relation():
            return part.left, part.right
        case Number() | Variable() | str() | int() | None:
            return ()
    raise InputError(f"{part!r} is not a term.")


def subparts(part: object) -> Iterator[object]:
    """The part and everything in it, parents first, from left to right."""
    pending = [part]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(children(current)))


def symbols(part: object) -> frozenset[Symbol | Variable]:
    """The free parameters and named symbols."""
    if isinstance(part, Node):
        return part.symbols
    found: set[Symbol | Variable] = set()
    for leaf in _leaves(part):
        found.update(leaf.symbols if isinstance(leaf, Node) else (leaf,))
    return frozenset(found)


def reach(part: object) -> int:
    """How many enclosing binders the part refers to. It is closed if that is none."""
    if isinstance(part, Node):
        return part.reach
    return max([leaf.reach for leaf in _leaves(part) if isinstance(leaf, Node)], default=0)


def _leaves(part: object) -> list[Node | Variable]:
    """The outermost nodes and the parameters. Nodes remember what is asked of them, so a walk stops there."""
    found, pending = [], [part]
    for current in pending:
        if isinstance(current, _LEAVES):
            found.append(current)
        else:
            pending += children(current)
    return found


def require_closed(*parts: object) -> None:
    if reach(parts):
        raise InputError(
            "This is the inside of a term, and its variable is not bound. Use .open() on the term."
        )


def rewrite(part: Part, change: Callable[[Any, int], object], depth: int = 0) -> Part:
    """Apply `change(subpart, binders above it)` from the top. Where it gives None, go on inside."""
    new = change(part, depth)
    if new is not None:
        return cast(Part, new)

    def inside(parts: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple([rewrite(child, change, depth) for child in parts])

    match part:
        case Apply():
            new = Apply(part.op, inside(part.args))
        case Binder():
            sort = part.sort if isinstance(part.sort, Variable) else type(part.sort)(*inside(part.sort.parts))
            body = rewrite(part.body, change, depth + 1)
            new = type(part)(sort, body, *inside(part.parts[2:]), note=part.note)
        case Node():
            new = type(part)(*inside(part.parts), note=part.note)
        case tuple():
            new = inside(part)
        case Relation():
            new = Relation(rewrite(part.left, change, depth), part.sign, rewrite(part.right, change, depth))
        case _:
            new = part
    return cast(Part, new)
