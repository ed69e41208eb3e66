"""Integrals of powers, exponentials and logarithms in closed form, and the linear change of variable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, permutations

from symbound.elaborate import spelling
from symbound.reason.algebra import over
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, by_degree, product_of, to_term
from symbound.reason.values import NoValue, Value, Valuing
from symbound.typed import operators as ops
from symbound.typed.relations import is_infinite
from symbound.typed.scalar import atoms
from symbound.typed.terms import (
    INFINITY,
    ONE,
    PI,
    TWO,
    ZERO,
    Apply,
    Term,
    Variable,
    as_term,
    binder_of,
    equal,
    exp,
    replaced,
    walk,
)

_MOST_PAIRS = 4


def _is_plain(integral: Term) -> bool:
    """Whether it is of a number, against a real variable, between two limits."""
    if (
        integral.op is not ops.INTEGRAL
        or integral.args[0].op is not ops.BETWEEN
        or not integral.type.is_number
    ):
        return False
    variable, limits = binder_of(integral).variable, integral.args[0].args
    are_numbers = all(is_infinite(each) or each.type.is_number for each in (variable, *limits))
    return are_numbers and not spelling.is_capital(variable.name)


def integrated(integral: Term, algebra: Normaliser) -> Value | None:
    if not _is_plain(integral):
        return None
    variable, body = algebra.opened(integral)
    expanded, valuing = algebra.expand(body), Valuing(algebra)
    if [*expanded.values()] != [1]:
        return None
    if (halves := _on_each_side_of_zero(integral, variable, body, valuing)) is not None:
        parts = [(each, integrated(each, algebra)) for each in atoms(halves) if each.op is ops.INTEGRAL]
        return valuing.value(
            replaced(halves, {part: own.term for part, own in parts if own}), Condition(Need.LENGTH)
        )
    try:
        value = _Integrand.of(next(iter(expanded)), variable, valuing).between(*integral.args[0].args)
    except NoValue:
        return None
    return valuing.value(value, Condition(Need.LENGTH))


def _on_each_side_of_zero(integral: Term, variable: Variable, body: Term, valuing: Valuing) -> Term | None:
    """An integrand with |x| in it has -x there to the left of 0, and x to the right."""
    (low, high), size = integral.args[0].args, abs(variable)
    if size not in walk(body) or low == INFINITY or high == -INFINITY:
        return None
    valuing.need(*([low <= ZERO] if low != -INFINITY else []))
    valuing.need(*([high >= ZERO] if high != INFINITY else []))
    halves = (((low, ZERO), -variable), ((ZERO, high), variable))
    left, right = (
        over(integral, variable, replaced(body, {size: value}), Apply(ops.BETWEEN, *ends))
        for ends, value in halves
    )
    return valuing.algebra.normal(left + right)


@dataclass
class _Integrand:
    """scale · base^power · exp(exponent), or scale · log(base). The base is linear in the variable."""

    variable: Variable
    valuing: Valuing
    scale: Term = ONE
    base: Term | None = None
    power: Term = ZERO
    exponent: Term = ZERO
    is_a_logarithm: bool = False

    @staticmethod
    def of(monomial: Monomial, variable: Variable, valuing: Valuing) -> "_Integrand":
        found = _Integrand(variable, valuing)
        for factor, power in sorted(monomial.powers, key=lambda pair: pair[0].key):
            if factor.op is ops.LOG and monomial.powers == {(factor, 1)}:
                found.base, found.is_a_logarithm = factor.args[0], True
            else:
                found._take(factor, as_term(power))
        found.power = valuing.algebra.normal(found.power)
        return found

    def _take(self, factor: Term, power: Term) -> None:
        variable, algebra = self.variable, self.valuing.algebra
        if factor.op is ops.EXP:
            self.exponent += power * factor.args[0]
        elif factor.op is ops.POWER and variable not in factor.args[0].free:
            self.valuing.need(factor.args[0] > ZERO)
            self.exponent += power * factor.args[1] * Apply(ops.LOG, factor.args[0])
        elif factor.op is ops.SQRT or (factor.op is ops.POWER and variable not in factor.args[1].free):
            base, power = factor.args[0], power * (factor.args[1] if factor.op is ops.POWER else ONE / TWO)
            parts = self._coefficients(base)
            if parts.keys() == {-1}:
                # As in (c/x)^p. The limits are then shown to be positive.
                self.valuing.need(parts[-1] > ZERO)
                self.scale, base, power = self.scale * parts[-1] ** power, variable, -power
            self._raise(algebra.normal(base), power)
        elif factor.op in (ops.ADD, ops.SUBTRACT) and (degree := max(self._coefficients(factor))) > 1:
            lead, root = self._as_a_power(factor, degree)
            self.scale *= lead**power
            self._raise(root, power * degree)
        else:
            self._raise(factor, power)

    def _as_a_power(self, polynomial: Term, degree: int) -> tuple[Term, Term]:
        """The normal form has multiplied out a denominator such as (x + 1)²."""
        parts, algebra = self._coefficients(polynomial), self.valuing.algebra
        root = algebra.normal(self.variable + parts.get(degree - 1, ZERO) / (parts[degree] * degree))
        if algebra.expand(parts[degree] * root**degree - polynomial):
            raise NoValue
        self.valuing.need(Apply(ops.UNEQUAL, parts[degree], ZERO))
        return parts[degree], root

    def _raise(self, base: Term, power: Term) -> None:
        if self.base not in (None, base):
            raise NoValue
        self.base, self.power = base, self.power + power

    def _coefficients(self, term: Term) -> dict[int, Term]:
        parts = by_degree(self.valuing.algebra.expand(term), self.variable)
        if parts is None:
            raise NoValue
        return {degree: to_term(part) for degree, part in parts.items()}

    def between(self, low: Term, high: Term) -> Term:
        parts = self._coefficients(self.exponent)
        scale = self.scale * exp(parts.pop(0)) if 0 in parts else self.scale
        if not parts:
            return scale * (self._of_a_power(high) - self._of_a_power(low))
        if self.base not in (None, self.variable):
            raise NoValue
        if (low, high) == (-INFINITY, INFINITY) and self.base is None and max(parts) == 2 and min(parts) > 0:
            rate, slope = -parts[2], parts.get(1, ZERO)
            self.valuing.need(rate > ZERO)
            return scale * Apply(ops.SQRT, PI / rate) * exp(slope**2 / (rate * 4))
        ((degree, rate), *others) = parts.items()
        if others or degree < 1:
            raise NoValue
        if self.power == as_term(degree - 1) or (degree, self.power) == (1, ONE):
            return scale * (self._of_a_decay(high, rate, degree) - self._of_a_decay(low, rate, degree))
        if (low, high) != (ZERO, INFINITY):
            raise NoValue
        self.valuing.need(rate < ZERO, self.power > -ONE)
        order = self.valuing.algebra.normal((self.power + 1) / degree)
        gamma = Apply(ops.SQRT, PI) if order == ONE / TWO else Apply(ops.SCALAR["Gamma"], order)
        return scale * gamma / ((-rate) ** order * degree)

    def _of_a_decay(self, end: Term, rate: Term, degree: int) -> Term:
        """The antiderivative of x^(degree - 1)·exp(rate·x^degree), or of x·exp(rate·x)."""
        if is_infinite(end):
            self.valuing.need(rate > ZERO if end != INFINITY and degree % 2 else rate < ZERO)
            return ZERO
        self.valuing.need(Apply(ops.UNEQUAL, rate, ZERO))
        is_by_parts = (degree, self.power) == (1, ONE)
        return product_of([*[end - ONE / rate] * is_by_parts, exp(rate * end**degree)]) / (rate * degree)

    def _of_a_power(self, end: Term) -> Term:
        """The antiderivative. A linear base that is positive at both ends is so between them."""
        parts = self._coefficients(self.base or ONE)
        if 1 not in parts or not parts.keys() <= {0, 1} or end == -INFINITY:
            raise NoValue
        slope, raised, need = parts[1], self.power + 1, self.valuing.need
        need(Apply(ops.UNEQUAL, slope, ZERO))
        if end == INFINITY:
            need(slope > ZERO, raised < ZERO)
            return ZERO
        base = self.valuing.algebra.normal(slope * end + parts.get(0, ZERO))
        if base == ZERO:
            need(raised > ZERO)
            return ZERO
        need(base > ZERO)
        if self.is_a_logarithm:
            return (base * Apply(ops.LOG, base) - base) / slope
        if self.power == -ONE:
            return Apply(ops.LOG, base) / slope
        need(Apply(ops.UNEQUAL, raised, ZERO))
        return base**raised / (slope * raised)


def substitution_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Value]:
    """One integral between the limits of another, as an equation."""
    integrals = list(filter(_is_plain, terms))
    pairs = (pair for pair in permutations(integrals, 2) if pair[0].args[0] != pair[1].args[0])
    for first, second in islice(pairs, _MOST_PAIRS):
        valuing = Valuing(algebra)
        try:
            slope, shift = _linear_map(second.args[0].args, first.args[0].args, valuing)
        except NoValue:
            continue
        variable = algebra.variables.fresh(second)
        moved = slope * over(second, variable, binder_of(first).at(slope * variable + shift))
        if found := valuing.value(equal(first, algebra.outer(moved)), Condition(Need.LENGTH)):
            yield found


def _linear_map(source: Sequence[Term], target: Sequence[Term], valuing: Valuing) -> tuple[Term, Term]:
    """The slope and the shift of one that takes the first limits to the second."""
    algebra, ends = valuing.algebra, [*zip(source, target, strict=True)]
    finite = [pair for pair in ends if not any(map(is_infinite, pair))]
    if not finite or any(pair not in finite and pair[0] != pair[1] for pair in ends):
        raise NoValue
    (start, image), *other = finite
    rise, run = (other[0][1] - image, other[0][0] - start) if other else (image, start)
    if not other and any(len(algebra.expand(each)) != 1 for each in (rise, run)):
        return ONE, algebra.normal(image - start)
    valuing.need(Apply(ops.UNEQUAL, algebra.normal(run), ZERO))
    slope = algebra.normal(rise / run)
    if not other:
        valuing.need(slope > ZERO)
    return slope, algebra.normal(image - slope * start)
