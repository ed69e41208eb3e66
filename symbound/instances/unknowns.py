"""Values for the symbols that nothing defines: numbers, arrays with their properties, and functions."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, cast

from flint import fmpq

from symbound.elaborate.table import Property
from symbound.instances import arrays
from symbound.instances.arrays import Array, built, is_array, is_scalar
from symbound.instances.instance import POSITIVE, Instance, Leaf, Special
from symbound.instances.premises import Bounds
from symbound.instances.scalars import ONE, ZERO, Scalar, Unsupported, apply

_ANY = Bounds()
_SHARE = Bounds(Fraction(0), Fraction(1), is_low_open=True)
_SPECIAL_MATRICES = {
    Special.DEFINITE: Property.DEFINITE,
    Special.ORTHOGONAL: Property.ORTHOGONAL,
    Special.PROJECTION: Property.PROJECTION,
    Special.DIAGONAL: Property.DIAGONAL,
}
_SPECIAL_FUNCTIONS = {
    Special.CONVEX: Property.CONVEX,
    Special.CONCAVE: Property.CONCAVE,
    Special.INCREASING: Property.INCREASING,
    Special.DECREASING: Property.DECREASING,
}
FUNCTION_SPECIALS = (*_SPECIAL_FUNCTIONS, Special.LINEAR, Special.EVEN)


def _part(leaf: Leaf, part: object) -> Leaf:
    return leaf._replace(part=f"{leaf.part} {part}".strip())


def _properties(instance: Instance, name: str, specials: dict[Special, Property]) -> set[Property]:
    added = (each for special, each in specials.items() if instance.is_special(special, name))
    return {*instance.setting.properties(name), *added}


def array(instance: Instance, leaf: Leaf, rows: int, columns: int, entries: Bounds = _ANY) -> Array:
    """Each property holds by construction, so a search that moves an entry cannot break it."""
    name = leaf.key.name

    def entry(i: int, j: int, bounds: Bounds = entries) -> Scalar:
        return instance.number(_part(leaf, f"{i + 1},{j + 1}"), bounds)

    said = _properties(instance, name, _SPECIAL_MATRICES)
    if columns == 1 or rows == 1:
        if instance.is_special(Special.SUMS_TO_ONE, name):
            return built(rows, columns, lambda i, j: fmpq(1, rows * columns))
        if instance.is_special(Special.UNIT, name) or Property.UNIT in said:
            return _reflection(built(rows * columns, 1, entry))[:, :1].reshape(rows, columns)
        return built(rows, columns, entry)
    if Property.PROJECTION in said and rows == columns:
        direction = built(rows, 1, entry)
        return cast(
            "Array",
            arrays.scaled(apply("/", ONE, arrays.inner(direction, direction)), direction @ direction.T),
        )
    if Property.ORTHOGONAL in said:
        # A reflection alone would be symmetric.
        return _reflection(built(max(rows, columns), 1, entry))[:rows, ::-1][:, :columns]
    if rows != columns:
        return built(rows, columns, entry)
    is_positive = bool(said & {Property.DEFINITE, Property.SEMIDEFINITE})
    if Property.DIAGONAL in said:
        return built(
            rows, rows, lambda i, j: entry(i, j, POSITIVE if is_positive else _ANY) if i == j else ZERO
        )
    if is_positive:
        lower = built(rows, rows, lambda i, j: entry(i, j, POSITIVE if i == j else _ANY) if j <= i else ZERO)
        return cast("Array", lower @ lower.T)
    if Property.SYMMETRIC in said:
        return built(rows, rows, lambda i, j: entry(min(i, j), max(i, j)))
    matrix = built(rows, rows, entry)
    if Property.INVERTIBLE in said:
        arrays.inverse(matrix)
    return matrix


def _reflection(direction: Array) -> Array:
    scale = apply("/", fmpq(-2), arrays.inner(direction, direction))
    return cast("Array", arrays.identity(len(direction)) + arrays.scaled(scale, direction @ direction.T))


def function_value(instance: Instance, leaf: Leaf, arguments: Sequence[Any]) -> Scalar:
    """A member of a family of formulas that has the stated properties in all arguments together."""
    name = leaf.key.name
    if not all(is_scalar(each) or is_array(each) for each in arguments):
        raise Unsupported
    xs = [entry for argument in arguments for entry in arrays.flat(argument)]
    said = _properties(instance, name, _SPECIAL_FUNCTIONS)

    def number(part: str, bounds: Bounds = _ANY) -> Scalar:
        return instance.number(_part(leaf, part), bounds)

    def combined(part: str, bounds: Bounds, of: Callable[[Scalar], Scalar] = lambda x: x) -> Scalar:
        return sum((number(f"{part}{at + 1}", bounds) * of(x) for at, x in enumerate(xs)), ZERO)

    bend = ONE if Property.CONVEX in said else -ONE if Property.CONCAVE in said else None
    if instance.is_special(Special.LINEAR, name) or said >= {Property.CONVEX, Property.CONCAVE}:
        return combined("b", _ANY)
    if instance.is_special(Special.EVEN, name):
        return combined("a", POSITIVE, lambda x: x * x)
    if said & {Property.INCREASING, Property.DECREASING}:
        u = combined("w", _SHARE) * (ONE if Property.INCREASING in said else -ONE)
        if Property.LIPSCHITZ in said or Property.SMOOTH in said:
            return number("c") + u + (bend or ONE) * apply("sqrt", u * u + ONE)
        return number("c") + (u + u * u * u if bend is None else bend * apply("exp", bend * u))
    linear = number("c") + combined("b", _ANY)
    u = xs[0] if len(xs) == 1 else combined("w", _ANY)
    if Property.LIPSCHITZ in said:
        return linear + (bend or number("a")) * apply("sqrt", u * u + ONE)
    if bend is not None:
        return linear + bend * (combined("a", POSITIVE, lambda x: x * x) + (u * u if xs[1:] else ZERO))
    return linear + number("a") * u * u + (ZERO if Property.SMOOTH in said else number("d") * u * u * u)
