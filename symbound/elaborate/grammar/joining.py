"""Summands and factors put together, with an ellipsis among them read as a sum or a product over a range."""

from collections.abc import Iterable, Sequence

from symbound.elaborate.grammar.cursor import MOST_OPERANDS, Operand, Pass, other
from symbound.tex import vocabulary as known
from symbound.tex.atoms import TexError
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import (
    DOTS,
    Apply,
    Term,
    Variable,
    as_term,
    bind,
    binder_of,
    label_of,
    rebuilt,
    value_of,
)

MARKS = {"": " ", "\\cdot": "·", "\\times": "×", "*": "*"}
"""A product's label has one of these between each two factors, until their types say what it means."""
_SPARE_INDICES = "kjilm"


def _listed(operands: Iterable[Operand]) -> list[Operand]:
    listed = list(operands)
    if len(listed) > MOST_OPERANDS:
        raise TexError(f"A sum or a product may have at most {MOST_OPERANDS} terms.")
    return listed


def as_pattern(operands: Sequence[Operand]) -> Term:
    """The operands with their signs, and no meaning."""
    pattern = "#" + "".join(f" {operand.sign} #" for operand in operands[1:])
    return other(pattern, *(operand.value for operand in operands))


def summed(reading: Pass, operands: Iterable[Operand]) -> Term:
    listed = without_dots(reading, _listed(operands), ops.SUM, ("+",))
    if len(listed) > 1 and any(operand.value == DOTS for operand in listed):
        return as_pattern(listed)
    total = listed[0].value
    for sign, value, _ in listed[1:]:
        total = total + value if sign == "+" else total - value
    return total


def multiplied(reading: Pass, operands: Iterable[Operand]) -> Term:
    listed = without_dots(reading, _listed(operands), ops.PRODUCT, tuple(MARKS))
    if len(listed) > 1 and any(each.value == DOTS or each.sign in known.OTHER_PRODUCTS for each in listed):
        return as_pattern(listed)
    factors, marks = [listed[0].value], ""

    def product() -> Term:
        return Apply(ops.MULTIPLY, *factors, label=marks) if marks else factors[0]

    for sign, value, _ in listed[1:]:
        factors, marks = (
            ([product() / value], "") if sign == "/" else ([*factors, value], marks + MARKS[sign])
        )
    return product()


def without_dots(
    reading: Pass, operands: list[Operand], op: Operator, joins: tuple[str, ...]
) -> list[Operand]:
    if len(operands) == 1:
        return operands
    at = next((at for at, operand in enumerate(operands) if operand.value == DOTS), 0)
    if not at or any(operand.sign not in joins for operand in operands[1:]):
        return operands
    values = [operand.value for operand in operands]
    if (found := _progression(values[:at], values[at + 1 :])) is None:
        return operands
    if op is ops.PRODUCT and label_of(found) == ops.DESCENDING and binder_of(found).free:
        # A product over a range ascends, and these factors may not commute.
        return operands
    total = Apply(op, *found.args)
    reading.guesses[f"the dots stand for ${to_latex(total)}$"] = None
    return [operands[0]._replace(value=total)]


def items(reading: Pass, values: Sequence[Term]) -> list[Term]:
    """A list in which each run such as x_1, …, x_n has become one sequence."""
    values = [part for value in values for part in (value.args if _lacks_a_comma(value) else [value])]
    if DOTS not in values:
        return list(values)
    at = values.index(DOTS)
    for start in range(at):
        for stop in range(len(values), at + 1, -1):
            if found := _progression(values[start:at], values[at + 1 : stop]):
                wider = _progression(values[:start][-1:], values[stop - 1 : stop])
                if wider and binder_of(wider) == binder_of(found):
                    # In 2, 4, …, 10 the item before the run gives it another stride.
                    return list(values)
                return [*values[:start], found, *items(reading, values[stop:])]
    return list(values)


def _lacks_a_comma(item: Term) -> bool:
    """As the last item of x_1, … x_n does."""
    return item.op is ops.OTHER and label_of(item) == "#  #" and item.args[0] == DOTS


def _progression(first: Sequence[Term], last: Sequence[Term]) -> Apply | None:
    """The sequence, if the terms before and after the dots go in steps of one."""
    if not (first and last) or DOTS in last:
        return None
    taken = {variable.name for term in (*first, *last) for variable in term.free}
    index = Variable(next((name for name in _SPARE_INDICES if name not in taken), "\\iota"))
    ends: list[tuple[Term, Term]] = []
    general = _generalised(first[0], last[-1], index, ends)
    if not ends or any(_lead(pair, ends[0]) is None for pair in ends):
        return None
    if None in (start := _offset(ends[0][0]), stop := _offset(ends[0][1])):
        return None
    assert start and stop
    if start[0] == stop[0] and len(first) + len(last) > abs(stop[1] - start[1]) + 1:
        # In 0, …, 0, 1 the dots repeat an item.
        return None
    rises = start[1] <= stop[1] if start[0] == stop[0] else start[0] is None or (stop[0] is not None)
    step, binder = 1 if rises else -1, bind(index, general)
    for terms, (base, offset), direction in ((first, start, step), (last[::-1], stop, -step)):
        expected = (_at(general, index, base, offset + direction * at) for at in range(len(terms)))
        if [*expected] != [*terms]:
            return None
    domain = Apply(ops.RANGE, *ends[0][::step])
    return Apply(ops.SEQUENCE, domain, binder, label="" if rises else ops.DESCENDING)


def _generalised(first: Term, last: Term, index: Variable, ends: list[tuple[Term, Term]]) -> Term:
    """What the two have in common, with the index wherever they differ."""
    if first == last:
        return first
    is_alike = first.op is last.op and label_of(first) == label_of(last) and len(first.args) == len(last.args)
    is_same_family = first.op is not ops.AT or first.args[0] == last.args[0] if is_alike else False
    if first.args and is_same_family and not (_offset(first) and _offset(last) and first.op is not ops.AT):
        pairs = zip(first.args, last.args, strict=True)
        return rebuilt(first, [_generalised(one, another, index, ends) for one, another in pairs])
    ends.append((first, last))
    return _shifted(index, _lead(ends[-1], ends[0]) or 0)


def _lead(pair: tuple[Term, Term], other: tuple[Term, Term]) -> int | None:
    """By how much one index is ahead of another, if that is the same at both ends."""
    leads = set()
    for own, their in zip(map(_offset, pair), map(_offset, other), strict=True):
        leads.add(own[1] - their[1] if own and their and own[0] == their[0] else None)
    return leads.pop() if len(leads) == 1 else None


def _at(general: Term, index: Variable, base: Term | None, offset: int) -> Term:
    """The general term at an index, with each shift added up."""
    if index in general.free and (own := _offset(general)) and own[0] == index:
        return _shifted(base, offset + own[1])
    return rebuilt(general, [_at(arg, index, base, offset) for arg in general.args])


def _offset(end: Term) -> tuple[Term | None, int] | None:
    """An end of a range as a symbol, if it has one, and a whole number to add."""
    if (value := value_of(end)) is not None:
        return (None, int(value)) if value.denominator == 1 else None
    if is_symbol(end):
        return end, 0
    if end.op in (ops.ADD, ops.SUBTRACT) and is_symbol(end.args[0]) and (shift := _offset(end.args[1])):
        return (end.args[0], shift[1] if end.op is ops.ADD else -shift[1]) if shift[0] is None else None
    return None


def _shifted(base: Term | None, offset: int) -> Term:
    if base is None:
        return as_term(offset)
    return base + offset if offset > 0 else base - -offset if offset else base
