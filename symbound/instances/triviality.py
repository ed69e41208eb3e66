"""Whether an edited step says nothing."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from symbound.typed import operators as ops
from symbound.typed.terms import ONE, Binder, Constant, Term, Variable, rebuilt, walk

_ADDITIVE = (ops.ADD, ops.SUBTRACT)


def is_trivial(relation: Term) -> bool:
    """Whether it has an x - x, an x + x, an x/x or a log 1, or its sides differ only in the order of their parts.

    Those of an inequality may also differ by a number or by a further term.
    """
    if any(part.op in (*_ADDITIVE, ops.DIVIDE) and part.args[0] == part.args[1] for part in walk(relation)):
        return True
    if any(part.op is ops.LOG and part.args == (ONE,) for part in walk(relation)):
        return True
    left, right = (sorted(_summands(side, 1)) for side in relation.args)
    is_scaled = (
        len(left) == len(right) == 1 and left[0].partition("[")[2] == right[0].partition("[")[2] != "]"
    )
    if relation.op is ops.EQUAL:
        # To cancel is a step of its own.
        return left == right and _letters(relation.args[0]) == _letters(relation.args[1])
    return Counter(left) <= Counter(right) or Counter(right) <= Counter(left) or is_scaled


def _letters(side: Term) -> Counter[Term]:
    return Counter(part for part in walk(side) if isinstance(part, Variable))


def _sorted(term: Term) -> str:
    if term.op is ops.POWER and term.args[1] == ONE:
        return _sorted(term.args[0])
    if term.op in (*_ADDITIVE, ops.NEGATE, ops.MULTIPLY, ops.DIVIDE):
        return " + ".join(sorted(_summands(term, 1)))
    if isinstance(term, Binder):
        return _sorted(term.body)
    return f"{term.op.name}({', '.join(map(_sorted, term.args))})" if term.op else term.key


def _summands(term: Term, sign: int) -> Iterator[str]:
    if term.op is ops.POWER and term.args[1] == ONE:
        yield from _summands(term.args[0], sign)
        return
    if term.op in _ADDITIVE:
        yield from _summands(term.args[0], sign)
        yield from _summands(term.args[1], sign if term.op is ops.ADD else -sign)
        return
    if term.op is ops.DIVIDE and term.args[0].op in _ADDITIVE and isinstance(term.args[1], Variable):
        top, divisor = term.args
        if all(divisor in walk(part) for part in top.args):
            # As (2γb + γa)/γ is 2b + a.
            yield from _summands(rebuilt(top, [part / divisor for part in top.args]), sign)
            return
    factors = list(_factors(term, 1))
    number = Fraction(sign)
    for factor, power in factors:
        number *= factor**power if isinstance(factor, Fraction) else 1
    powers = Counter[str]()
    for factor, power in factors:
        if isinstance(factor, str):
            powers[factor] += power
    yield f"{number}{sorted(each for each in powers.items() if each[1])}"


def _factors(term: Term, power: int) -> Iterator[tuple[str | Fraction, int]]:
    if term.op in (ops.MULTIPLY, ops.DIVIDE, ops.NEGATE):
        yield from [(Fraction(-1), 1)] * (term.op is ops.NEGATE)
        for at, arg in enumerate(term.args):
            yield from _factors(arg, -power if at and term.op is ops.DIVIDE else power)
    else:
        yield (term.value if isinstance(term, Constant) and term.value else _sorted(term)), power
