"""A term as its author wrote it, taken apart into summands and factors. Nothing is multiplied out."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from symbound.reason.polynomials import product_of
from symbound.typed import operators as ops
from symbound.typed.memory import by_identity
from symbound.typed.terms import ONE, ZERO, Term, as_term, label_of, value_of

Signed = tuple[Term, int]
"""A summand and its sign, or a factor and 1 or -1 for its exponent."""


class Product(NamedTuple):
    coefficient: Fraction
    numbers: tuple[Signed, ...]
    arrays: tuple[Term, ...]

    @property
    def term(self) -> Term:
        size = abs(self.coefficient)
        above = [as_term(size.numerator)] * (size.numerator != 1) + [
            f for f, power in self.numbers if power > 0
        ]
        below = [as_term(size.denominator)] * (size.denominator != 1)
        below += [factor for factor, power in self.numbers if power < 0]
        scale = product_of(above) / product_of(below) if below else product_of(above)
        whole = product_of([scale, *self.arrays][scale == ONE and bool(self.arrays) :])
        return -whole if self.coefficient < 0 else whole


def bare(term: Term) -> Term:
    return term.args[0] if term.op is ops.VALUE and not label_of(term) else term


def summands(term: Term, sign: int = 1) -> Iterator[Signed]:
    if term.op in (ops.ADD, ops.SUBTRACT):
        yield from summands(term.args[0], sign)
        yield from summands(term.args[1], sign if term.op is ops.ADD else -sign)
    elif term.op is ops.NEGATE:
        yield from summands(term.args[0], -sign)
    elif term != ZERO:
        yield term, sign


def total(parts: Iterable[Signed]) -> Term:
    found: Term | None = None
    for part, sign in sorted(parts, key=lambda pair: -pair[1]):
        if found is None:
            found = part if sign > 0 else signed(part, sign)
        else:
            found = found + part if sign > 0 else found - part
    return ZERO if found is None else found


def signed(term: Term, sign: int) -> Term:
    if sign > 0:
        return term
    product = factors(term)
    return product._replace(coefficient=-product.coefficient).term if product.coefficient < 0 else -term


@by_identity
def factors(term: Term) -> Product:
    coefficient, numbers, arrays, pending = Fraction(1), list[Signed](), list[Term](), [(term, 1)]
    while pending:
        part, power = pending.pop()
        if value := value_of(part):
            coefficient *= value**power
        elif part.op is ops.NEGATE:
            coefficient = -coefficient
            pending.append((part.args[0], power))
        elif part.op is ops.DIVIDE and part.args[1].type.is_number:
            pending += [(part.args[1], -power), (part.args[0], power)]
        elif part.op is ops.MULTIPLY and not (part is not term and _is_a_run(part)):
            pending += [(arg, power) for arg in reversed(part.args)]
        elif part.type.is_number:
            numbers.append((part, power))
        else:
            arrays.append(part)
    return Product(coefficient, tuple(numbers), tuple(arrays))


def _is_a_run(term: Term) -> bool:
    return term.type.is_number and not all(arg.type.is_number for arg in term.args)
