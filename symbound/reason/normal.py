"""A normal form, so that terms which are plainly equal become one term.

It takes each term inside an operator to be defined and finite. `standing.py` says when that is a condition.
"""

import re
from fractions import Fraction

from symbound.reason import arrays, binders, gradients
from symbound.reason.algebra import Algebra, is_finite_range, is_fresh, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.polynomials import (
    UNIT,
    Monomial,
    Polynomial,
    add,
    atom,
    common_powers,
    constant,
    leading_coefficient,
    only,
    scaled,
    to_term,
)
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import COMPLEMENT_MARKS, ascending, compares_numbers
from symbound.typed.scalar import is_arithmetic
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import ZERO, Apply, Constant, Term, Variable, equal, has_dots, label_of, rebuilt
from symbound.typed.types import FUNCTION, UNKNOWN, Kind

_MOST_MONOMIALS = 200
_MOST_POWER = 6
_MOST_BITS = 4096
_EVENT_SIGNS = {"\\cap": ops.AND, "\\cup": ops.OR}
_MARKED = re.compile(
    r"(.+)\^\{(?:" + "|".join(map(re.escape, COMPLEMENT_MARKS)) + r")\}|\\bar\{(\w|\\\w+\{\w\})\}(.*)"
)


class Normaliser(Algebra):
    def outer(self, term: Term) -> Term:
        """Rewrites the opaque terms alone: the prover must see the rest as written, to judge its domain."""
        if is_arithmetic(term) or compares_numbers(term):
            return self.recalled(("outer", term.key), lambda: rebuilt(term, [*map(self.outer, term.args)]))
        return self.normal(term)

    def expand(self, term: Term) -> Polynomial:
        if not term.args:
            return (
                constant(term.value) if isinstance(term, Constant) and term.value is not None else atom(term)
            )
        return self.recalled(term.key, lambda: self._expanded(term))

    def _expanded(self, term: Term) -> Polynomial:
        self.budget.check()
        if term.op and term.op.binds and term.op not in ops.DERIVATIVES:
            term = rebuilt(term, [self.normal(term.args[0]), term.args[1]])
        found = self._by_law(term)
        return atom(self._by_parts(term)) if found is None else found

    def _by_parts(self, term: Term) -> Term:
        if term.op in ops.DERIVATIVES and term.args[0].type.is_linear:
            variable, body = gradients.opened(self, term)
            return over(term, variable, self.normal(body), self.normal(term.args[0]))
        if term.op and term.op.binds:
            variable, body = self.opened(term)
            return binders.closed(self, term, variable, self.normal(body))
        if compares_numbers(term):
            return self._comparison(term)
        if term.op is ops.EQUAL or (term.op in (ops.MIN, ops.MAX) and term.type.is_number):
            return rebuilt(term, sorted(map(self.normal, term.args), key=lambda arg: arg.key))
        return rebuilt(term, [self.normal(arg) for arg in term.args])

    def _by_law(self, term: Term) -> Polynomial | None:
        """None if no law applies. None does to a term whose type is not known."""
        op, args = term.op, term.args
        if op in (ops.ARGMIN, ops.ARGMAX):
            return binders.optimiser(self, term)
        if not term.type.is_linear:
            return None
        if op in ops.ROUNDINGS and self.is_whole(args[0]):
            return self.expand(args[0])
        match op:
            case ops.ADD | ops.SUBTRACT:
                return add(self.expand(args[0]), scaled(self.expand(args[1]), 1 if op is ops.ADD else -1))
            case ops.NEGATE:
                return scaled(self.expand(args[0]), -1)
            case ops.MULTIPLY:
                return self.times(*map(self.expand, args))
            case ops.DIVIDE if below := self.expand(args[1]):
                return self.times(self.expand(args[0]), _reciprocal(below))
            case ops.POWER:
                return self._power(term)
            case ops.ABS if inside := self.expand(args[0]):
                return self._absolute(inside)
            case ops.BARS if is_finite_range(args[0]) and (count := self.count(args[0])):
                return self.expand(count)
            case ops.EXP if not self.expand(args[0]):
                return constant(1)
            case ops.LOG if (power := to_term(self.expand(args[0]))).op is ops.EXP:
                return self.expand(power.args[0])
            case ops.TRANSPOSE:
                return arrays.transposed(self, self.expand(args[0]))
            case ops.TRACE if args[0].type.kind not in (Kind.VECTOR, Kind.ROW):
                return arrays.trace(self, self.expand(args[0]))
            case ops.INNER:
                return arrays.inner_product(self, term)
            case ops.NORM:
                return arrays.norm(self, term)
            case ops.SUM | ops.MEAN | ops.INTEGRAL:
                return binders.linear(self, term)
            case ops.DERIVATIVE:
                return gradients.derivative(self, term)
            case ops.PRODUCT:
                return binders.product(self, term)
            case ops.SUPREMUM | ops.INFIMUM:
                return binders.supremum(self, term)
            case ops.PROBABILITY | ops.VARIANCE:
                return self.expand(self._as_means(term))
            case ops.INDICATOR:
                return self._indicator(args[0])
        return None

    def _absolute(self, inside: Polynomial) -> Polynomial:
        """A factor that is not negative leaves the bars."""
        weights = frozenset(pair for pair in common_powers(inside) if self.extent(pair[0]).low >= 0)
        inside = {monomial.without(weights): coefficient for monomial, coefficient in inside.items()}
        size = leading_coefficient(inside)
        rest = constant(1) if inside.keys() == {UNIT} else atom(abs(to_term(scaled(inside, 1 / size))))
        return self.times({Monomial(weights): abs(size)}, rest)

    def _as_means(self, term: Term) -> Term:
        mean = Apply(ops.MEAN, *term.args)
        variable, body = self.opened(mean)
        if term.op is ops.PROBABILITY:
            return over(mean, variable, Apply(ops.INDICATOR, body))
        return over(mean, variable, body**2) - mean**2

    def _power(self, term: Term) -> Polynomial | None:
        base, exponent = map(self.expand, term.args)
        power = exponent.get(UNIT, Fraction(0))
        if not base or exponent.keys() != {UNIT} or power.denominator != 1 or abs(power) > _MOST_POWER:
            return None
        if power < -1 and term.type.kind is Kind.MATRIX and self.assumes(Condition(Need.FINITE)):
            return self.expand(Apply(ops.INVERSE, term.args[0]) ** -power)
        if (power < 0 and term.type.is_array) or any(
            _bits(c) * abs(power) > _MOST_BITS for c in base.values()
        ):
            return None
        if power % 2 == 0 and len(base) == 1:
            ((monomial, size),) = base.items()
            bars = [pair for pair in monomial.powers if pair[0].op is ops.ABS and pair[1] == 1]
            base = self.times(
                {monomial.without(bars): size}, *(self.expand(each.args[0]) for each, _ in bars)
            )
        return self.times(*[base if power > 0 else _reciprocal(base)] * abs(power.numerator))

    def _indicator(self, event: Term) -> Polynomial | None:
        def of(part: Term) -> Polynomial:
            return self.expand(Apply(ops.INDICATOR, part))

        def complement(indicator: Polynomial) -> Polynomial:
            return add(constant(1), scaled(indicator, -1))

        if (contrary := complemented(event)) and self.assumes(Condition(Need.COMPLEMENT, event)):
            return complement(of(contrary))
        # With another type, a bound variable would be another variable, and escape its operator.
        if is_symbol(event) and event.type != UNKNOWN and not is_fresh(head(event)):
            return of(_as_an_event(event, head(event).name))
        signs = set(label_of(event).replace("#", " ").split()) if event.op is ops.OTHER else set()
        match _EVENT_SIGNS.get(signs.pop()) if len(signs) == 1 and _joins_all(event) else event.op:
            case ops.AND:
                return self.times(*map(of, event.args))
            case ops.OR:
                return complement(self.times(*(complement(of(part)) for part in event.args)))
            case ops.NOT:
                return complement(of(event.args[0]))
            case ops.UNEQUAL:
                return complement(of(equal(*event.args)))
            case ops.EXISTS | ops.FOR_ALL | ops.UNION | ops.INTERSECTION if self.is_inhabited(event.args[0]):
                extremum = Apply(
                    ops.SUPREMUM if event.op in (ops.EXISTS, ops.UNION) else ops.INFIMUM, *event.args
                )
                variable, body = self.opened(extremum)
                return self.expand(over(extremum, variable, Apply(ops.INDICATOR, body)))
        return None

    def _comparison(self, comparison: Term) -> Term:
        ordered = ascending(comparison)
        assert ordered.op
        gap = self.expand(ordered.args[1] - ordered.args[0])
        size = leading_coefficient(gap) if gap else Fraction(1)
        return Apply(
            ordered.op, ZERO, to_term(scaled(gap, 1 / (abs(size) if ordered.op in ops.ORDERS else size)))
        )

    def times(self, *factors: Polynomial) -> Polynomial:
        total = only(UNIT)
        for place, factor in enumerate(factors):
            self.budget.check()
            if len(total) * len(factor) > _MOST_MONOMIALS:
                total = atom(to_term(total) * to_term(factor))
            elif not place and all(_is_reduced(monomial) and size for monomial, size in factor.items()):
                total = factor
            else:
                total = add(
                    *[
                        scaled(self._joined(one, other), a * b)
                        for one, a in total.items()
                        for other, b in factor.items()
                    ]
                )
        return total

    def _joined(self, left: Monomial, right: Monomial) -> Polynomial:
        powers = dict(left.powers)
        for base, power in right.powers:
            powers[base] = powers.get(base, 0) + power
        kept = frozenset(
            (base, 1 if base.op is ops.INDICATOR and power > 0 else power)
            for base, power in powers.items()
            if power
        )
        if left.word and right.word:
            return self.times(only(Monomial(kept)), arrays.joined(self, left.word + right.word))
        return only(Monomial(kept, left.word + right.word))


def _as_an_event(symbol: Term, name: str) -> Term:
    """Without the type that its letter was taken to have, which its complement need not share."""
    if not symbol.args:
        return Variable(name)
    return Apply(ops.AT, Variable(name, FUNCTION, head(symbol).hidden), *symbol.args[1:])


def complemented(event: Term) -> Term | None:
    """The A of Aᶜ or Ā."""
    if event.op is ops.POWER:
        return event.args[0] if to_latex(event.args[1]) in COMPLEMENT_MARKS else None
    marked = _MARKED.fullmatch(head(event).name) if is_symbol(event) else None
    return _as_an_event(event, "".join(filter(None, marked.groups()))) if marked else None


def _joins_all(event: Term) -> bool:
    """Whether a sign stands between each two of its parts, and none is left out."""
    return len(label_of(event).split()) == 2 * len(event.args) - 1 and not any(map(has_dots, event.args))


def _is_reduced(monomial: Monomial) -> bool:
    """Whether its product with 1 is itself."""
    return all(
        power == 1 or power < 0 or (power and base.op is not ops.INDICATOR) for base, power in monomial.powers
    )


def _bits(coefficient: Fraction) -> int:
    return coefficient.numerator.bit_length() + coefficient.denominator.bit_length()


def _reciprocal(polynomial: Polynomial) -> Polynomial:
    size = leading_coefficient(polynomial)
    if len(polynomial) > 1:
        return {Monomial(frozenset({(to_term(scaled(polynomial, 1 / size)), -1)})): 1 / size}
    (monomial,) = polynomial
    return {Monomial(frozenset((base, -power) for base, power in monomial.powers)): 1 / size}
