"""The semidefinite order as a comparison of numbers: A ⪯ B says that uᵀAu ≤ uᵀBu for every u."""

from collections.abc import Iterator

from symbound.elaborate import spelling
from symbound.facts import wordings
from symbound.reason.polynomials import product_of
from symbound.typed import operators as ops
from symbound.typed.terms import ZERO, Apply, Term, Variable, label_of
from symbound.typed.types import VECTOR, Kind

ANY_VECTOR = Variable("\\mathbf{u}^{\\circ}", VECTOR)
BY_FORMS = "the matrices are symmetric, and are ordered by their quadratic forms"
_WEAK = {"\\preceq": ops.AT_MOST, "\\succeq": ops.AT_LEAST}
_STRICT = {"\\prec": ops.AT_MOST, "\\succ": ops.AT_LEAST}


def orders_matrices(statement: Term) -> bool:
    return statement.op is ops.RELATED and label_of(statement) in _WEAK | _STRICT


def of_the_inverse(statement: Term, vector: Term) -> Iterator[tuple[Term, list[Term]]]:
    """From A ⪰ λI it follows that A⁻¹ ⪯ I/λ. It comes with what it needs of λ and I."""
    is_rising = (_WEAK | _STRICT)[label_of(statement)] is ops.AT_MOST
    low, high = statement.args if is_rising else statement.args[::-1]
    *scales, unit = low.args if low.op is ops.MULTIPLY else (low,)
    if (
        spelling.is_spelt_as_an_identity(unit)
        and high.type.kind is Kind.MATRIX
        and all(each.type.is_number for each in scales)
    ):
        row, scale = Apply(ops.TRANSPOSE, vector), product_of(scales)
        form = Apply(ops.MULTIPLY, row, Apply(ops.INVERSE, high), vector)
        needs = [scale > ZERO, Apply(ops.OTHER, unit, label=wordings.IDENTITY)]
        yield form <= Apply(ops.MULTIPLY, row, unit, vector) / scale, needs


def at_a_vector(statement: Term, vector: Term = ANY_VECTOR, *, is_wanted: bool = False) -> Term | None:
    """What the statement says at one vector. A strict order says more, so it cannot be what `is_wanted`."""
    op = (_WEAK if is_wanted else _WEAK | _STRICT).get(label_of(statement))
    if not (op and orders_matrices(statement)):
        return None
    kinds = [Kind.REAL if side.type.is_number else side.type.kind for side in statement.args]
    if Kind.MATRIX not in kinds or not {*kinds} <= {Kind.MATRIX, Kind.REAL}:
        return None
    row = Apply(ops.TRANSPOSE, vector)
    return Apply(op, *(Apply(ops.MULTIPLY, row, side, vector) for side in statement.args))
