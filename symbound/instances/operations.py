"""The rules for operators that bind no variable: arithmetic, arrays and propositions."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from flint import fmpq

from symbound.elaborate.table import Key
from symbound.instances import arrays
from symbound.instances.arrays import Identity, built, is_array, is_scalar, scalar
from symbound.instances.evaluator import OPAQUE, Evaluator, Rule, Shown
from symbound.instances.instance import Finite, Leaf, Special, spelt
from symbound.instances.scalars import ONE, ZERO, Scalar, Unsupported, Varying, apply, whole
from symbound.instances.setting import ellipsis_letter
from symbound.instances.variables import happens
from symbound.numeric.point import SIGNS
from symbound.numeric.program import Undefined
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.relations import COMPLEMENT_MARKS, conjuncts, is_infinite
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import (
    INFINITY,
    INTEGERS,
    REALS,
    TWO,
    Constant,
    Term,
    Variable,
    binder_of,
    has_dots,
    label_of,
)
from symbound.typed.types import Kind

_MOST_MEMBERS = 400
_FROBENIUS = ("F", "\\mathrm{F}", "\\mathrm{Fro}", "\\mathrm{HS}")
_OPERATOR = ("2", "\\mathrm{op}", "op")


def _divide(ev: Evaluator, term: Term) -> Any:
    top, bottom = ev(term.args[0]), scalar(ev(term.args[1]))
    return apply("/", top, bottom) if is_scalar(top) else arrays.scaled(apply("/", ONE, bottom), top)


def _power(ev: Evaluator, term: Term) -> Any:
    if term.args[0].op is ops.NORM and term.args[1] == TWO:
        return _norm(ev, term.args[0], is_squared=True)
    base, exponent = ev(term.args[0]), scalar(ev(term.args[1]))
    return apply("**", base, exponent) if is_scalar(base) else arrays.power(base, whole(exponent))


def _function(ev: Evaluator, term: Term) -> Scalar:
    assert term.op
    values = [scalar(ev(arg)) for arg in term.args]
    if term.op in (ops.MIN, ops.MAX):
        return extreme(ev, values, is_largest=term.op is ops.MAX)
    if term.op is ops.ABS:
        return _size(ev, values[0])
    return apply(term.op.plain, *values)


def _size(ev: Evaluator, number: Scalar) -> Scalar:
    if type(number) is not Varying:
        return abs(number)
    return -number if ev.calculus.sign(number) < 0 else number


def extreme(ev: Evaluator, values: list[Scalar], *, is_largest: bool) -> Scalar:
    best = values[0]
    for value in values[1:]:
        if Varying not in (type(best), type(value)):
            best = apply("max" if is_largest else "min", best, value)
        elif (ev.calculus.sign(value - best) > 0) == is_largest:
            best = value
    return best


def _sized(ev: Evaluator, term: Term) -> Any:
    value = ev(term)
    if isinstance(value, Identity):
        ev.is_sketch = True
        return arrays.identity(ev.instance.dimension, value.scale)
    return value


def _norm(ev: Evaluator, term: Term, *, is_squared: bool = False) -> Scalar:
    value, mark = _sized(ev, term.args[0]), term.args[1] if term.args[1:] else None
    text = to_latex(mark) if mark else ""
    if is_scalar(value):
        return value * value if is_squared else _size(ev, value)
    if not is_array(value):
        raise Unsupported
    is_vector, sizes = 1 in value.shape, None
    if is_vector and mark and mark.type.kind is Kind.MATRIX:
        square = arrays.product([value.T, ev(mark), value])
    elif is_vector and text in ("1", "\\infty"):
        sizes = [_size(ev, entry) for entry in value.flat]
        square = sum(sizes, ZERO) if text == "1" else extreme(ev, sizes, is_largest=True)
    elif is_vector and mark and text != "2" and (mark.type.is_number or text in ("p", "q")):
        power = scalar(ev(mark if mark.free or mark.type.is_number else Variable(text)))
        sizes = [apply("**", _size(ev, entry), power) for entry in value.flat]
        square = apply("**", sum(sizes, ZERO), apply("/", ONE, power))
    elif (
        is_vector
        or text in _FROBENIUS
        or (text in ("", "2") and ev.instance.is_special(Special.OTHER_CONVENTION))
    ):
        ev.is_sketch |= is_vector and text not in ("", "2")
        square = arrays.inner(value, value)
    elif text in ("", *_OPERATOR):
        square = arrays.largest_eigenvalue(value.T @ value if value.shape[1] == 2 else value @ value.T)
    else:
        return _of_values(ev, term, [value]) ** (1 + is_squared)
    if sizes is not None:
        return square * square if is_squared else square
    return square if is_squared else apply("sqrt", square)


def _inner(ev: Evaluator, term: Term) -> Scalar:
    left, right = _sized(ev, term.args[0]), _sized(ev, term.args[1])
    if term.args[2:] and term.args[2].type.kind is Kind.MATRIX:
        right = arrays.product([ev(term.args[2]), right])
    elif term.args[2:] and to_latex(term.args[2]) not in ("2", *_FROBENIUS):
        return ev.any_value(term)
    ev.is_sketch |= bool(term.args[2:])
    return arrays.inner(left, right)


def _bars(ev: Evaluator, term: Term) -> Scalar:
    value = _sized(ev, term.args[0])
    if isinstance(value, tuple):
        return fmpq(len(value))
    if is_array(value) and 1 not in value.shape:
        ev.is_sketch = True
        return arrays.determinant(arrays.square(value))
    return apply("sqrt", arrays.inner(value, value)) if is_array(value) else _size(ev, scalar(value))


def _trace(ev: Evaluator, term: Term) -> Scalar:
    value = _sized(ev, term.args[0])
    return value if is_scalar(value) else sum(arrays.square(value).diagonal(), ZERO)


def _table(ev: Evaluator, term: Term) -> Any:
    width, entries = int(label_of(term) or 1), [scalar(ev(arg)) for arg in term.args]
    return built(len(entries) // width, width, lambda i, j: entries[i * width + j])


def _of_values(ev: Evaluator, term: Term, values: list[Any]) -> Scalar:
    """Notation with no known meaning is some function of its arguments."""
    if term.type.is_array:
        raise Unsupported
    assert term.op
    ev.opaque.add(term)
    slots = tuple(map(spelt, values))
    value = ev.instance.scalar(
        Leaf(Key(OPAQUE), slots, f"{term.op.name} {label_of(term)} {term.args[len(values) :]}")
    )
    ev.shown[Shown(Key(to_latex(term)), ())] = value
    return value


def _other(ev: Evaluator, term: Term) -> Scalar:
    if name := ellipsis_letter(term):
        first, last = [spelt(ev(arg)) for arg in term.args[:-2]], term.args[-1]
        for start in range(3):
            with suppress(Undefined):
                if first == [spelt(ev.at(last, name, fmpq(start + at))) for at in range(len(first))]:
                    stop = whole(ev(Variable(name)))
                    return sum((scalar(ev.at(last, name, fmpq(k))) for k in range(start, stop + 1)), ZERO)
    return _of_values(ev, term, [ev(arg) for arg in term.args])


def members(ev: Evaluator, collection: Term) -> list[Any]:
    """Those of a finite set."""
    if collection.op is ops.RANGE:
        low, high = (whole(ev(end)) for end in collection.args)
        if not -1 <= high - low <= _MOST_MEMBERS:
            raise Unsupported
        return [fmpq(k) for k in range(low, high + 1)]
    if collection.op is ops.WHERE:
        condition = binder_of(collection)
        found = members(ev, collection.args[0])
        return [each for each in found if _holds_at(ev, condition.body, condition.variable.name, each)]
    if isinstance(value := ev(collection), tuple):
        return list(value)
    raise Unsupported


def _holds_at(ev: Evaluator, statement: Term, name: str, value: Any) -> bool:
    with ev.binding({name: value}):
        return holds(ev, statement)


def _listed(ev: Evaluator, term: Term) -> tuple[Any, ...]:
    if any(map(has_dots, term.args)):
        raise Unsupported
    found = [each for arg in term.args for each in (ev(arg) if arg.op is ops.SEQUENCE else [ev(arg)])]
    return Finite(found) if term.op is ops.LISTED else tuple(found)


def holds(ev: Evaluator, event: Term) -> bool:
    """Whether a proposition is true, or an event happens."""
    op, args, label = event.op, event.args, label_of(event)
    if op in ops.COMPARISONS:
        return _compares(ev, event)
    if op is ops.AND or (op is ops.OTHER and "\\cap" in label and "\\cup" not in label):
        return all(holds(ev, arg) for arg in args)
    if op is ops.OR or (op is ops.OTHER and "\\cup" in label and "\\cap" not in label):
        return any(holds(ev, arg) for arg in args)
    if op is ops.NOT or (op is ops.POWER and to_latex(args[1]) in COMPLEMENT_MARKS):
        return not holds(ev, args[0])
    if op in (ops.FOR_ALL, ops.INTERSECTION, ops.EXISTS, ops.UNION):
        binder = binder_of(event)
        each = (_holds_at(ev, binder.body, binder.variable.name, one) for one in members(ev, args[0]))
        return all(each) if op in (ops.FOR_ALL, ops.INTERSECTION) else any(each)
    if op is ops.MEMBER:
        return _is_member(ev, event)
    if op in (ops.LISTED, ops.TUPLE):
        return all(holds(ev, arg) for arg in args)
    if isinstance(event, Constant) and isinstance(value := ev(event), bool):
        return value
    if not is_symbol(event):
        raise Unsupported
    return happens(ev, event)


def _compares(ev: Evaluator, comparison: Term) -> bool:
    assert comparison.op
    left, right = comparison.args
    if is_infinite(left) or is_infinite(right):
        sign = 1 if left == INFINITY or right == -INFINITY else -1
    else:
        one, other = ev(left), ev(right)
        if is_scalar(one) and is_scalar(other):
            sign = ev.calculus.sign(one - other)
        elif comparison.op in ops.ORDERS:
            raise Unsupported
        else:
            sign = int(spelt(one) != spelt(other))
    return sign in SIGNS[comparison.op.plain]  # type: ignore[index]


def _is_member(ev: Evaluator, statement: Term) -> bool:
    member, collection = statement.args
    if collection in (REALS, INTEGERS):
        return collection == REALS or bool(apply("floor", value := scalar(ev(member))) == value)
    if collection.op in (ops.RANGE, ops.INTERVAL):
        return all(holds(ev, part) for part in conjuncts(statement))
    return spelt(ev(member)) in map(spelt, members(ev, collection))


def _cases(ev: Evaluator, term: Term) -> Any:
    for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
        if holds(ev, condition):
            return ev(value)
    raise Unsupported


RULES: Mapping[Operator | None, Rule] = {
    ops.ADD: lambda ev, term: arrays.added(ev(term.args[0]), ev(term.args[1])),
    ops.SUBTRACT: lambda ev, term: arrays.subtracted(ev(term.args[0]), ev(term.args[1])),
    ops.NEGATE: lambda ev, term: arrays.scaled(-ONE, ev(term.args[0])),
    ops.MULTIPLY: lambda ev, term: arrays.product([ev(arg) for arg in term.args]),
    ops.DIVIDE: _divide,
    ops.POWER: _power,
    **dict.fromkeys(ops.SCALAR.values(), _function),
    ops.VALUE: lambda ev, term: ev(term.args[0]),
    ops.TRANSPOSE: lambda ev, term: arrays.transposed(ev(term.args[0])),
    ops.INVERSE: lambda ev, term: arrays.inverse(ev(term.args[0])),
    ops.TRACE: _trace,
    ops.DETERMINANT: lambda ev, term: arrays.determinant(arrays.square(_sized(ev, term.args[0]))),
    ops.NORM: _norm,
    ops.INNER: _inner,
    ops.BARS: _bars,
    **dict.fromkeys((ops.ARRAY, ops.COLUMN), _table),
    **dict.fromkeys((ops.LISTED, ops.TUPLE), _listed),
    **dict.fromkeys((ops.RANGE, ops.WHERE), lambda ev, term: Finite(members(ev, term))),
    **dict.fromkeys((*ops.COMPARISONS, ops.AND, ops.OR, ops.NOT, ops.MEMBER), holds),
    ops.INDICATOR: lambda ev, term: ONE if holds(ev, term.args[0]) else ZERO,
    ops.CASES: _cases,
    **dict.fromkeys((ops.OTHER, ops.DIVERGENCE), _other),
}
