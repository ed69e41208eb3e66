"""Products in which the inverse of a sum or a product of matrices stands beside a part of what it inverts."""

from collections.abc import Iterator
from fractions import Fraction

from symbound.reason.algebra import Algebra
from symbound.reason.conditions import Condition, Need
from symbound.reason.polynomials import Monomial, Polynomial, Word, add, atom, scaled
from symbound.typed import operators as ops
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import ZERO, Apply, Term, as_term, value_of
from symbound.typed.types import Kind

_MOST_CLEARED = 4


def shortened(algebra: Algebra, word: Word) -> Polynomial | None:
    """With J = (W + R)⁻¹, both JW and WJ are I - JR. W is the longest product in the sum, so this comes to an end."""
    for place, inverse in enumerate(word):
        if inverse.op is not ops.INVERSE or not (leading := _leading(algebra.expand(inverse.args[0]))):
            continue
        longest, size, rest = leading
        before, after, length = word[:place], word[place + 1 :], len(longest)
        if after[:length] == longest:
            after, product = after[length:], algebra.times(atom(inverse), rest)
        elif before[-length:] == longest:
            before, product = before[:-length], algebra.times(rest, atom(inverse))
        else:
            continue
        middle = scaled(add(atom(inverse.args[0] ** 0), scaled(product, -1)), 1 / size)
        return algebra.times(*map(atom, before), middle, *map(atom, after))
    return _with_powers_joined(algebra, word)


def _leading(matrix: Polynomial) -> tuple[Word, Fraction, Polynomial] | None:
    """A product with a numeral for its factor, which no other part of the sum is as long as but for its name."""
    if not all(
        monomial.word and all(f.type.kind is Kind.MATRIX for f in monomial.word) for monomial in matrix
    ):
        return None
    longest = max((len(monomial.word) for monomial in matrix), default=0)
    plain = [each for each in matrix if len(each.word) == longest and not each.powers]
    first = min(plain, key=lambda each: ("I" in each.word[0].key, each.key), default=None)
    rest = {monomial: size for monomial, size in matrix.items() if monomial != first}
    if first is None or any(each.word == first.word for each in rest):
        return None
    return first.word, matrix[first], rest


def as_a_power(factor: Term) -> tuple[Term, Fraction]:
    if factor.op is ops.INVERSE or factor.op is ops.SQRT:
        base, power = as_a_power(factor.args[0])
        return base, power * (-1 if factor.op is ops.INVERSE else Fraction(1, 2))
    power = value_of(factor.args[1]) if factor.op is ops.POWER else None  # type: ignore[assignment]
    return (factor.args[0], power) if power else (factor, Fraction(1))


def is_a_root(algebra: Algebra, factor: Term) -> bool:
    """Whether it is a fractional power of a positive semidefinite matrix, or a negative one of a definite matrix."""
    base, power = as_a_power(factor)
    is_fractional = factor.type.kind is Kind.MATRIX and power.denominator > 1 and is_symbol(base)
    needs = [Condition(Need.ROOTS, base), *[Condition(Need.DEFINITE, base)] * (power < 0)]
    return is_fractional and algebra.assumes(*needs)


def _with_powers_joined(algebra: Algebra, word: Word) -> Polynomial | None:
    for place in range(len(word) - 1):
        (base, one), (same, other) = map(as_a_power, pair := word[place : place + 2])
        if base == same and any(is_a_root(algebra, each) for each in pair):
            if min(one, other) < 0 and not algebra.assumes(Condition(Need.DEFINITE, base)):
                return None
            power = one + other
            if power.denominator > 1 or not power:
                joined = atom(base ** as_term(power))
            else:
                joined = algebra.expand((base if power > 0 else Apply(ops.INVERSE, base)) ** abs(power))
            return algebra.times(*map(atom, word[:place]), joined, *map(atom, word[place + 2 :]))
    return None


def vanishes(algebra: Algebra, difference: Polynomial) -> bool:
    """Whether it is 0 once it is multiplied by matrices whose inverses stand at an end of its products."""
    for _ in range(_MOST_CLEARED):
        if not all(monomial.word for monomial in difference):
            return False
        if (cleared := next(_cleared(algebra, difference), None)) is None:
            break
        difference = cleared
    # Identity matrices that are added together have one size, however they came about.
    return not add(*({_without_identities(m): size} for m, size in difference.items()))


def _without_identities(monomial: Monomial) -> Monomial:
    is_identity = [each.op is ops.POWER and each.args[1] == ZERO for each in monomial.word] == [True]
    return Monomial(monomial.powers) if is_identity else monomial


def _cleared(algebra: Algebra, difference: Polynomial) -> Iterator[Polynomial]:
    for monomial in sorted(difference, key=lambda each: each.key):
        first, last = monomial.word[0], monomial.word[-1]
        if first.op is ops.INVERSE:
            yield algebra.times(algebra.expand(first.args[0]), difference)
        if last.op is ops.INVERSE:
            yield algebra.times(difference, algebra.expand(last.args[0]))
