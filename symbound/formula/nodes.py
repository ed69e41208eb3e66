"""Formulas as immutable trees. Nothing here simplifies: a formula stays as it was written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from typing import Literal, TypeAlias

from symbound.errors import InputError
from symbound.formula.branching import USE_AN_INDICATOR, refuse_users_branch, refuse_users_lookup
from symbound.formula.operators import FUNCTIONS as FUNCTIONS
from symbound.formula.operators import OPERATORS as OPERATORS
from symbound.formula.text import to_text

Sign: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]
Operand: TypeAlias = "Expr | int | float | Fraction"

_MIRRORED: Mapping[Sign, Sign] = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
_NEGATED: Mapping[Sign, Sign] = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


class Expr:
    """A real-valued formula. `==` compares structure; `<`, `<=`, `>=` and `>` build a Relation.

    Higher layers subclass this for their own terms (a risk, a sum). This layer treats such a term
    as a leaf and prints it with `str`; it must be replaced by a Variable before it is evaluated.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        refuse_users_branch(self)
        return True

    def _sympy_(self) -> object:
        """What `sympy.sympify` gives. Each variable is a `Symbol` with no assumptions."""
        return import_module("symbound.formula.sympy_bridge").to_sympy(self)

    def __add__(self, other: Operand) -> Expr:
        return Apply("+", (self, as_expr(other)))

    def __radd__(self, other: Operand) -> Expr:
        return Apply("+", (as_expr(other), self))

    def __sub__(self, other: Operand) -> Expr:
        return Apply("-", (self, as_expr(other)))

    def __rsub__(self, other: Operand) -> Expr:
        return Apply("-", (as_expr(other), self))

    def __mul__(self, other: Operand) -> Expr:
        return Apply("*", (self, as_expr(other)))

    def __rmul__(self, other: Operand) -> Expr:
        return Apply("*", (as_expr(other), self))

    def __truediv__(self, other: Operand) -> Expr:
        return Apply("/", (self, as_expr(other)))

    def __rtruediv__(self, other: Operand) -> Expr:
        return Apply("/", (as_expr(other), self))

    def __pow__(self, other: Operand) -> Expr:
        return Apply("**", (self, as_expr(other)))

    def __rpow__(self, other: Operand) -> Expr:
        return Apply("**", (as_expr(other), self))

    def __neg__(self) -> Expr:
        return Apply("neg", (self,))

    def __abs__(self) -> Expr:
        return Apply("abs", (self,))

    def __lt__(self, other: Operand) -> Relation:
        return Relation(self, "<", as_expr(other))

    def __le__(self, other: Operand) -> Relation:
        return Relation(self, "<=", as_expr(other))

    def __ge__(self, other: Operand) -> Relation:
        return Relation(self, ">=", as_expr(other))

    def __gt__(self, other: Operand) -> Relation:
        return Relation(self, ">", as_expr(other))


@dataclass(frozen=True, slots=True, repr=False)
class Number(Expr):
    """A finite decimal that is not negative, and how it was spelt. `number` builds any rational."""

    value: Fraction
    spelling: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return self.spelling or str(self.value)

    __repr__ = __str__


@dataclass(frozen=True, slots=True, repr=False)
class Variable(Expr):
    name: str

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Variable) and other.name == self.name:
            return True
        refuse_users_branch(self, other)
        return False

    def __hash__(self) -> int:
        return hash((self.name,))

    def __str__(self) -> str:
        return self.name

    __repr__ = __str__


@dataclass(frozen=True, slots=True, repr=False)
class Apply(Expr):
    """One of OPERATORS or FUNCTIONS, applied to its arguments."""

    op: str
    args: tuple[Expr, ...]
    _hash: int = field(init=False, compare=False, repr=False)
    varies_by_example: bool = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.op, self.args)))
        varies = False
        for arg in self.args:
            varies = varies or getattr(arg, "varies_by_example", False)
        object.__setattr__(self, "varies_by_example", varies)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Apply) and (other._hash, other.op, other.args) == (
            self._hash,
            self.op,
            self.args,
        ):
            return True
        refuse_users_branch(self, other)
        return False

    def __hash__(self) -> int:
        if self.varies_by_example:
            refuse_users_lookup(self)
        return self._hash

    def __reduce__(self) -> tuple[type[Apply], tuple[str, tuple[Expr, ...]]]:
        # Hashes of strings differ between processes, so the cached one must not travel.
        return Apply, (self.op, self.args)

    def __str__(self) -> str:
        return to_text(self)

    __repr__ = __str__


@dataclass(frozen=True, slots=True, repr=False)
class Relation:
    left: Expr
    sign: Sign
    right: Expr

    def mirrored(self) -> Relation:
        """The same relation, with its sides exchanged."""
        return Relation(self.right, _MIRRORED[self.sign], self.left)

    def negated(self) -> Relation:
        """What holds when both sides are defined and this relation fails."""
        return Relation(self.left, _NEGATED[self.sign], self.right)

    def map(self, change: Callable[[Expr], Expr]) -> Relation:
        return Relation(change(self.left), self.sign, change(self.right))

    def __bool__(self) -> bool:
        # Python would evaluate `0 < x < 1` to its last link and drop the first.
        raise TypeError(
            f"{self} has no truth value. Write a chain such as 0 < x < 1 as a string. {USE_AN_INDICATOR}"
        )

    def __str__(self) -> str:
        return f"{self.left} {self.sign} {self.right}"

    __repr__ = __str__

    def _sympy_(self) -> object:
        return import_module("symbound.formula.sympy_bridge").relation_to_sympy(self)


E = Apply("e", ())
PI = Apply("pi", ())
ZERO = Number(Fraction(0))
ONE = Number(Fraction(1))


def number(value: int | Fraction) -> Expr:
    """Any rational, as the tree that the parser gives for it."""
    top: Expr = Number(Fraction(abs(value.numerator)))
    if value < 0:
        top = -top
    return top if value.denominator == 1 else top / Number(Fraction(value.denominator))


def as_expr(value: Operand) -> Expr:
    """A Python number as a formula. A float is the decimal that it prints as."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, int | Fraction):
        return number(value)
    if isinstance(value, float) and abs(value) < float("inf"):
        spelling = repr(abs(float(value)))
        size = Number(Fraction(spelling), spelling)
        return -size if value < 0 else size
    raise InputError(f"Expected a formula or a finite number, not {value!r}.")


def call(function: str, *args: Operand) -> Expr:
    return Apply(function, tuple(map(as_expr, args)))


def walk(formula: Expr | Relation) -> Iterator[Expr]:
    """Every subformula, parents first, from left to right."""
    pending = [formula.right, formula.left] if isinstance(formula, Relation) else [formula]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Apply):
            pending.extend(reversed(node.args))


def variables(*formulas: Expr | Relation) -> tuple[str, ...]:
    """The names of the variables, in order of first appearance."""
    nodes = (node for formula in formulas for node in walk(formula))
    return tuple(dict.fromkeys(node.name for node in nodes if isinstance(node, Variable)))


def replace(expr: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    """Replace subformulas all at once, the outermost first."""
    if expr in replacements:
        return replacements[expr]
    if isinstance(expr, Apply) and expr.args:
        return Apply(expr.op, tuple(replace(arg, replacements) for arg in expr.args))
    return expr


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace variables all at once."""
    return replace(expr, {Variable(name): value for name, value in values.items()})
