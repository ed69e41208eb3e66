"""Vectors and norms, as definitions: the coordinates are the members of a finite class."""

from collections.abc import Callable
from math import inf

from symbound.errors import InputError
from symbound.formula.nodes import Expr
from symbound.kernel.terms import Class, Member
from symbound.terms.declarations import member
from symbound.terms.operations import at_new, sqrt, supremum, total

# A vector is a Python function from a coordinate to a term.
Vector = Callable[[Member], Expr]


def inner(u: Vector, v: Vector, coordinates: Class) -> Expr:
    return total(*at_new((member("j", coordinates),), lambda j: u(j) * v(j)))


def norm(v: Vector, coordinates: Class, p: float = 2) -> Expr:
    """The p-norm, for p = 1, 2 or `math.inf`."""
    j, entry = at_new((member("j", coordinates),), v)
    if p == 2:
        return sqrt(total(j, entry**2))
    if p in (1, inf):
        return total(j, abs(entry)) if p == 1 else supremum(j, abs(entry))
    raise InputError(f"A norm has p = 1, 2 or math.inf, not {p}.")
