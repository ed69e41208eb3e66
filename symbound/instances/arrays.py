"""Vectors and matrices of scalars. A vector is one column.

NumPy is imported only once an array is built, since it takes as long to load as a step takes to judge.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from flint import arb, fmpq

from symbound.instances.scalars import ONE, ZERO, Scalar, Unsupported, Varying, apply

if TYPE_CHECKING:
    import numpy as np

Array: TypeAlias = "np.ndarray[Any, np.dtype[np.object_]]"
_SCALARS = (fmpq, arb, Varying)
_LARGEST = 5


@dataclass(frozen=True)
class Identity:
    """A multiple of the identity matrix, whose size is that of whatever it meets."""

    scale: Scalar = ONE


def is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray"


def flat(value: Any) -> list[Any]:
    return list(value.flat) if is_array(value) else [value]


def is_scalar(value: object) -> bool:
    return type(value) in _SCALARS


def scalar(value: Any) -> Scalar:
    if not is_scalar(value):
        raise Unsupported
    return value


def built(rows: int, columns: int, entry: Callable[[int, int], Scalar]) -> Array:
    import numpy as np

    if not (0 < rows <= _LARGEST and 0 < columns <= _LARGEST):
        raise Unsupported
    array = np.empty((rows, columns), dtype=object)
    for place in np.ndindex(rows, columns):
        array[place] = entry(*place)
    return array


def identity(size: int, scale: Scalar = ONE) -> Array:
    return built(size, size, lambda i, j: scale if i == j else ZERO)


def entrywise(function: Callable[[Scalar], Scalar], value: Any) -> Any:
    if not is_array(value):
        return function(scalar(value))
    import numpy as np

    return np.frompyfunc(function, 1, 1)(value)


def square(value: Any) -> Array:
    if not is_array(value) or value.shape[0] != value.shape[1]:
        raise Unsupported
    return cast("Array", value)


def added(left: Any, right: Any) -> Any:
    if is_scalar(left) and is_scalar(right):
        return left + right
    if isinstance(left, Identity) and isinstance(right, Identity):
        return Identity(left.scale + right.scale)
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Identity):
            return identity(len(square(other)), one.scale) + other
        if type(one) is fmpq and one == 0 and (is_array(other) or isinstance(other, Identity)):
            return other
    if not (is_array(left) and is_array(right) and left.shape == right.shape):
        raise Unsupported
    return left + right


def scaled(factor: Scalar, value: Any) -> Any:
    if isinstance(value, Identity):
        return Identity(factor * value.scale)
    return entrywise(lambda entry: factor * entry, value)


def subtracted(left: Any, right: Any) -> Any:
    return left - right if is_scalar(left) and is_scalar(right) else added(left, scaled(-ONE, right))


def product(factors: Sequence[Any]) -> Any:
    """A row, any matrices and a column after them are a number, wherever they stand."""
    number, arrays, has_identity = ONE, list[Array](), False
    for factor in factors:
        if isinstance(factor, Identity):
            number, has_identity = number * factor.scale, True
        elif not is_array(factor):
            number = number * scalar(factor)
        else:
            arrays.append(factor)
            rows = [at for at, each in enumerate(arrays) if each.shape[0] == 1]
            if factor.shape[1] == 1 and rows:
                number, has_identity = number * _chained(arrays[rows[-1] :])[0, 0], False
                del arrays[rows[-1] :]
    if arrays:
        return scaled(number, _chained(arrays))
    return Identity(number) if has_identity and not any(map(is_array, factors)) else number


def _chained(arrays: Sequence[Array]) -> Array:
    result = arrays[0]
    for array in arrays[1:]:
        if result.shape[1] != array.shape[0]:
            raise Unsupported
        result = result @ array
    return result


def transposed(value: Any) -> Any:
    return value.T if is_array(value) else value


def inner(left: Any, right: Any) -> Scalar:
    if is_scalar(left) and is_scalar(right):
        return left * right
    if not (is_array(left) and is_array(right) and left.shape == right.shape):
        raise Unsupported
    return (left * right).sum()


def determinant(matrix: Array) -> Scalar:
    """By the Leibniz formula, which needs no pivot and so no sign of a ball."""
    total = ZERO
    for order in permutations(range(len(matrix))):
        term = -ONE if sum(a > b for at, a in enumerate(order) for b in order[at:]) % 2 else ONE
        for row, column in enumerate(order):
            term = term * matrix[row, column]
        total = total + term
    return total


def inverse(value: Any) -> Any:
    if isinstance(value, Identity):
        return Identity(apply("/", ONE, value.scale))
    if is_scalar(value):
        return apply("/", ONE, value)
    matrix = square(value)
    scale = apply("/", ONE, determinant(matrix))

    def others(place: int) -> list[int]:
        return [each for each in range(len(matrix)) if each != place]

    def entry(i: int, j: int) -> Scalar:
        minor = matrix[others(j)][:, others(i)]
        return (-scale if (i + j) % 2 else scale) * determinant(minor)

    return built(len(matrix), len(matrix), entry)


def power(matrix: Any, exponent: int) -> Any:
    if abs(exponent) > 8:
        raise Unsupported
    base = inverse(matrix) if exponent < 0 else matrix
    return product([Identity(), *[base if isinstance(base, Identity) else square(base)] * abs(exponent)])


def largest_eigenvalue(matrix: Array) -> Scalar:
    """Of a symmetric matrix of size 2."""
    if matrix.shape != (2, 2):
        raise Unsupported
    (a, b), (_, d) = matrix
    return (a + d + apply("sqrt", (a - d) * (a - d) + 4 * b * b)) * fmpq(1, 2)
