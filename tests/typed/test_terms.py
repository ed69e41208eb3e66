from fractions import Fraction

import pytest

from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import depending
from symbound.typed.terms import (
    MAX_SIZE,
    ONE,
    Apply,
    IllTyped,
    TooLarge,
    Variable,
    as_term,
    bind,
    binder_of,
    replaced,
    value_of,
)
from symbound.typed.types import INTEGER, REAL, Kind, Type

i, j, n = (Variable(name, INTEGER) for name in "ijn")
x, y, unknown = Variable("x", REAL), Variable("y", REAL), Variable("P")
u, v = Variable("u", Type(Kind.VECTOR, ("d",))), Variable("v", Type(Kind.VECTOR, ("k",)))
A = Variable("A", Type(Kind.MATRIX, ("d", "k")))


def total(index, body, top=n):
    return Apply(ops.SUM, Apply(ops.RANGE, ONE, top), bind(index, body))


def transposed(term):
    return Apply(ops.TRANSPOSE, term)


@pytest.mark.parametrize(
    ("term", "type"),
    [
        (i * j - n, "integer"),
        (i + x, "real"),
        (i / j, "real"),
        (i**j, "real"),
        (abs(i), "integer"),
        (Apply(ops.SCALAR["floor"], x), "integer"),
        (x <= y, "proposition"),
        (Apply(ops.INDICATOR, x <= y), "integer"),
        (x * u / n, "vector (d)"),
        (A * v, "vector (d)"),
        (transposed(A), "matrix (k × d)"),
        (transposed(A) * A, "matrix (k × k)"),
        (transposed(u) * A, "row vector (k)"),
        (transposed(u) * A * v, "real"),
        (u * transposed(v), "matrix (d × k)"),
        (Apply(ops.MULTIPLY, A, transposed(u), u), "matrix (d × k)"),
        (Apply(ops.TRACE, A * transposed(A)), "real"),
        (total(i, i), "integer"),
        (total(i, i * u), "vector (d)"),
        (Apply(ops.DERIVATIVE, u, bind(u, transposed(u) * u)), "vector (d)"),
        (Apply(ops.SECOND_DERIVATIVE, u, bind(u, transposed(u) * u)), "matrix (d × d)"),
        *((term, "unknown") for term in (u * u, u + x, u + A, x / u, u**2, abs(u), Apply(ops.EXP, A))),
        *((term, "unknown") for term in (unknown + x, x * unknown, total(i, unknown), (x <= y) + x)),
    ],
    ids=str,
)
def test_the_type_of_an_application(term, type):
    assert str(term.type) == type


@pytest.mark.parametrize(
    ("op", "arguments"), [(ops.ADD, [x]), (ops.NEGATE, [x, y]), (ops.SUM, [n]), (ops.SUM, [n, x])], ids=str
)
def test_the_wrong_arguments_are_refused(op, arguments):
    with pytest.raises(IllTyped, match=op.name):
        Apply(op, *arguments)


def test_a_term_has_a_largest_size():
    half = Apply(ops.MULTIPLY, *[x] * (MAX_SIZE // 2))
    with pytest.raises(TooLarge):
        half + half


def test_the_name_of_a_bound_variable_does_not_matter():
    assert len({total(i, i * x), total(j, j * x)}) == 1
    assert total(i, total(j, i - j)) == total(j, total(i, j - i))
    assert total(i, total(j, i - j)) != total(i, total(j, j - i))
    assert total(i, i * j) != total(j, j * j)


def test_the_type_of_a_variable_matters_and_the_spelling_does_not():
    assert Variable("x", INTEGER) != x
    assert Apply(ops.DIVIDE, x, y, written="x/y") == x / y


def test_a_limit_is_outside_its_binder():
    assert total(i, i * x).free == {n, x}
    assert total(i, i, top=i).free == {i}


def test_substitution_does_not_capture():
    assert replaced(total(i, i * j), {j: i}) == total(j, j * i)
    assert bind(j, total(i, i * j)).at(i) == total(j, j * i)
    assert replaced(total(i, i), {i: j}) == total(i, i)
    assert replaced(x - y, {x: y, y: x}) == y - x


def test_a_letter_that_depends_on_the_index_is_no_constant():
    assert binder_of(total(i, x)).is_vacuous
    assert not binder_of(total(i, depending(x, i, lambda symbol: symbol == x))).is_vacuous


@pytest.mark.parametrize("value", [0, 3, -3, Fraction(2, 7), Fraction(-2, 7)])
def test_a_rational_keeps_its_value(value):
    assert value_of(as_term(value)) == value


def test_a_derivative_prints_its_point_unless_that_is_its_variable():
    assert to_latex(Apply(ops.DERIVATIVE, x, bind(x, x**2))) == r"\nabla_x x^2"
    assert to_latex(Apply(ops.DERIVATIVE, y, bind(x, x**2))) == r"\left. \nabla_x x^2 \right|_{x = y}"
