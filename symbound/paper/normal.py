"""A normal form for the insides of opaque terms, so that terms which are plainly equal become one term."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, number
from symbound.formula.tex.arrays import Arrays, is_vector
from symbound.formula.tex.terms import Kind, Term, can_rename, descend, free_letters, map_terms, renamed

Monomial = frozenset[tuple[Expr, int]]
Polynomial = dict[Monomial, Fraction]

FINITE = "the expectations, integrals and infinite sums are finite"
DEFINED = "every term under the operators is defined"
EXTREMA = (Kind.SUPREMUM, Kind.INFIMUM)
LINEAR = (Kind.SUM, Kind.EXPECTATION, Kind.INTEGRAL)
INNER = ("\\langle",)
_UNIT: Monomial = frozenset()
_MOST_MONOMIALS = 200
_MOST_POWER = 6
_SPARE_INDEX = 100
_FIRST_INDEX = 0x4E00  # A block of letters that no author uses as an index.


def index_letter(count: int) -> str:
    return chr(_FIRST_INDEX + count)


@lru_cache(maxsize=20_000)
def _order(expr: Expr) -> str:
    if isinstance(expr, Apply | Term):
        name = expr.op if isinstance(expr, Apply) else f"{expr.kind.name}{expr.head}"
        return f"{name}({','.join(map(_order, expr.args))})"
    return str(expr.value) if isinstance(expr, Number) else str(expr)


def atom(expr: Expr) -> Polynomial:
    return {frozenset({(expr, 1)}): Fraction(1)}


def add(*polynomials: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items() if factor}


def as_formula(polynomial: Polynomial) -> Expr:
    summands = []
    for monomial, coefficient in polynomial.items():
        value = number(coefficient)
        for base, power in sorted(monomial, key=lambda pair: _order(pair[0])):
            factor = base if abs(power) == 1 else base ** abs(power)
            value = value / factor if power < 0 else factor if value == ONE else value * factor
        summands.append(value)
    return _balanced_sum(sorted(summands, key=_order)) if summands else ZERO


def _balanced_sum(summands: list[Expr]) -> Expr:
    half = len(summands) // 2
    return _balanced_sum(summands[:half]) + _balanced_sum(summands[half:]) if half else summands[0]


def _content(polynomial: Polynomial) -> Fraction:
    """The coefficient of a monomial that is chosen without regard to coefficients."""
    first = min(polynomial, key=lambda monomial: sorted((_order(base), power) for base, power in monomial))
    return polynomial[first]


class Normaliser:
    """With `liberal`, it also uses rules that need a condition, and records each in `conditions`."""

    def __init__(
        self,
        arrays: Arrays,
        constancy: Callable[[Term], str | None],
        nonnegative: Mapping[Expr, bool],
        *,
        liberal: bool,
    ) -> None:
        """`constancy` gives None for what may be random, and else the condition, if any, for it to be fixed.

        `nonnegative` tells of each such symbol whether it is positive too.
        """
        self.arrays, self.constancy, self.nonnegative, self.liberal = arrays, constancy, nonnegative, liberal
        self.conditions: dict[str, None] = {}
        self._terms: dict[Term, Polynomial] = {}

    def outer(self, expr: Expr) -> Expr:
        """Rewrites the opaque terms alone: the prover must see the rest as written, to judge its domain."""
        return map_terms(expr, lambda term: as_formula(self.expand(term)))

    def normal(self, expr: Expr) -> Expr:
        return as_formula(self.expand(expr))

    def expand(self, expr: Expr) -> Polynomial:
        if isinstance(expr, Number):
            return add({_UNIT: expr.value})
        if isinstance(expr, Term):
            if expr not in self._terms:
                self._terms[expr] = self._term(expr)
            return self._terms[expr]
        assert isinstance(expr, Apply)
        args = [self.expand(arg) for arg in expr.args]
        found: Polynomial | None = None
        match expr.op:
            case "+" | "-":
                found = add(args[0], scaled(args[1], 1 if expr.op == "+" else -1))
            case "neg":
                found = scaled(args[0], -1)
            case "*":
                found = self.times(*args)
            case "/" if args[1]:
                found = self.times(args[0], self._reciprocal(args[1]))
            case "**" if args[0] and args[1].keys() == {_UNIT}:
                power = args[1][_UNIT]
                if power.denominator == 1 and abs(power) <= _MOST_POWER and _is_small(args[0]):
                    base = args[0] if power > 0 else self._reciprocal(args[0])
                    found = reduce(self.times, [base] * abs(power.numerator))
            case "abs" if args[0]:
                content = _content(args[0])
                found = scaled(atom(abs(as_formula(scaled(args[0], 1 / content)))), abs(content))
        return atom(Apply(expr.op, tuple(map(as_formula, args)))) if found is None else found

    @staticmethod
    def _reciprocal(polynomial: Polynomial) -> Polynomial:
        if len(polynomial) > 1:
            return {frozenset({(as_formula(polynomial), -1)}): Fraction(1)}
        ((monomial, coefficient),) = polynomial.items()
        return {frozenset((base, -power) for base, power in monomial): 1 / coefficient}

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > _MOST_MONOMIALS:
            return atom(as_formula(left) * as_formula(right))
        products = []
        for first, a in left.items():
            for second, b in right.items():
                powers = dict(first)
                for base, power in second:
                    if powers.get(base, 0) * power < 0 and not self.nonnegative.get(base):
                        if not self.liberal:
                            return atom(as_formula(left) * as_formula(right))
                        self.conditions[DEFINED] = None
                    powers[base] = powers.get(base, 0) + power
                products.append({frozenset(pair for pair in powers.items() if pair[1]): a * b})
        return add(*products)

    def _term(self, term: Term) -> Polynomial:
        if not term.args:
            return atom(term)
        args = [self.expand(arg) for arg in term.args]
        if term.kind in LINEAR:
            return self._linear(term.with_args(term.args[0], *map(as_formula, args[1:])), args[0])
        if term.kind in EXTREMA and not _has_set(term):
            return self._extremum(term, args[0])
        if term.kind is Kind.NORM and args[0] and "0" not in term.head:
            content = _content(args[0])
            return scaled(atom(term.with_args(as_formula(scaled(args[0], 1 / content)))), abs(content))
        if term.kind is Kind.EVENT and len(args) == 2 and term.head != ("=",):
            flipped = {("\\ge",): ("\\le",), (">",): ("<",)}.get(term.head)
            gap = scaled(add(args[1], scaled(args[0], -1)), -1 if flipped else 1)
            gap = scaled(gap, 1 / abs(_content(gap))) if gap else gap
            return atom(Term(Kind.EVENT, flipped or term.head, (ZERO, as_formula(gap))))
        if term.kind in (Kind.INNER_PRODUCT, Kind.TRANSPOSE) or (
            term.kind is Kind.ORDERED_PRODUCT and not term.head
        ):
            return self._multilinear(term, args)
        return atom(_with_standard_index(term.with_args(*map(as_formula, args)), self))

    def _multilinear(self, term: Term, args: list[Polynomial]) -> Polynomial:
        expansions: list[tuple[Polynomial, tuple[Expr, ...]]] = [({_UNIT: Fraction(1)}, ())]
        for arg in args:
            if len(expansions) * len(arg) > _MOST_MONOMIALS:
                return atom(term.with_args(*map(as_formula, args)))
            choices = []
            for monomial, coefficient in arg.items():
                element = frozenset(pair for pair in monomial if self.arrays.holds(pair[0])) or monomial
                choices.append(({monomial - element: coefficient}, as_formula({element: Fraction(1)})))
            expansions = [
                (self.times(scale, by), (*so_far, x)) for scale, so_far in expansions for by, x in choices
            ]
        return add(*(self.times(scale, atom(_regrouped(term, elements))) for scale, elements in expansions))

    def leaves(self, term: Term, factor: Expr) -> bool:
        """Whether a factor or summand may be taken out of the operator."""
        if free_letters(factor) & term.binds:
            return False
        if term.kind is not Kind.EXPECTATION:
            return True
        needs = [self.constancy(node) for node in descend(factor) if isinstance(node, Term)]
        if None in needs or (any(needs) and not self.liberal):
            return False
        self.conditions.update(dict.fromkeys(filter(None, needs)))
        return True

    def _linear(self, term: Term, body: Polynomial) -> Polynomial:
        varying: dict[Monomial, Polynomial] = {}
        for monomial, coefficient in body.items():
            inside = frozenset(pair for pair in monomial if not self.leaves(term, pair[0]))
            varying[inside] = add(varying.get(inside, {}), {monomial - inside: coefficient})
        if (
            not is_finite(term)
            and len(varying.keys() - ({_UNIT} if term.kind is Kind.EXPECTATION else set())) > 1
        ):
            if not self.liberal:
                content = _content(body)
                return scaled(self._applied(term, scaled(body, 1 / content)), content)
            self.conditions[FINITE] = None
        pieces = []
        for inside, outside in varying.items():
            if not inside and term.kind is Kind.EXPECTATION:
                pieces.append(outside)
            elif not inside and is_finite(term) and term.args[1] in (ZERO, ONE):
                pieces.append(self.times(outside, self.expand(term.args[2] - term.args[1] + 1)))
            else:
                pieces.append(self.times(outside, self._applied(term, {inside: Fraction(1)})))
        return add(*pieces)

    def _applied(self, term: Term, body: Polynomial) -> Polynomial:
        inner = as_formula(body)
        if isinstance(inner, Term):
            is_plain_event = inner.kind is Kind.INDICATOR and inner.head[1:2] == ("(",) and "|" not in inner.head
            if term.kind is Kind.EXPECTATION and is_plain_event and "|" not in term.head:
                head = ("\\Pr", *term.head[1:], *inner.head[1:])
                return atom(Term(Kind.PROBABILITY, head, inner.args, term.binds))
            if _exchange_is_due(term, inner):
                outside = renamed(inner, inner.index, index_letter(_SPARE_INDEX + _height(inner)))
                assert isinstance(outside, Term)
                moved = term.with_args(outside.args[0], *term.args[1:])
                return self.expand(outside.with_args(moved, *outside.args[1:]))
        exchanges = isinstance(inner, Term) and inner.kind is Kind.SUM and term.kind is Kind.EXPECTATION
        if exchanges and self.liberal and isinstance(inner, Term) and len(inner.args) == 3:
            limits = inner.args[1:]
            are_symbols = all(not isinstance(n, Term) or n.kind is Kind.SYMBOL for n in descend(*limits))
            if (
                are_symbols
                and not free_letters(limits[0] + limits[1]) & term.binds
                and inner.index not in term.head
            ):
                self.conditions[f"{FINITE}, and the limits of the sums are not random"] = None
                return self.expand(inner.with_args(term.with_args(inner.args[0]), *limits))
        return atom(_with_standard_index(term.with_args(inner, *term.args[1:]), self))

    def _extremum(self, term: Term, body: Polynomial) -> Polynomial:
        fixed = {m: c for m, c in body.items() if all(self.leaves(term, base) for base, _ in m)}
        body = {monomial: coefficient for monomial, coefficient in body.items() if monomial not in fixed}
        if not body:
            return fixed
        common = frozenset.intersection(*body)
        common = frozenset(
            pair for pair in common if pair[0] in self.nonnegative and self.leaves(term, pair[0])
        )
        body = {monomial - common: coefficient for monomial, coefficient in body.items()}
        size = abs(_content(body))
        return add(fixed, self.times({common: size}, self._applied(term, scaled(body, 1 / size))))


def _exchange_is_due(outer: Term, inner: Term) -> bool:
    """Finite sums with independent limits nest in the order of those limits."""
    if not (outer.kind is inner.kind is Kind.SUM and is_finite(outer) and is_finite(inner)):
        return False
    limits, outer_limits = inner.args[1] + inner.args[2], outer.args[1] + outer.args[2]
    independent = not (free_letters(limits) & outer.binds or free_letters(outer_limits) & inner.binds)
    spare = index_letter(_SPARE_INDEX + _height(inner))
    is_free = spare != outer.index and can_rename(inner, spare)
    return independent and is_free and _order(limits) < _order(outer_limits)


def is_finite(term: Term) -> bool:
    limits = descend(*term.args[1:])
    return len(term.args) == 3 and not any(isinstance(n, Term) and n.kind is Kind.INFINITY for n in limits)


def _is_small(polynomial: Polynomial) -> bool:
    """Nested powers would otherwise grow without bound."""
    return all(
        max(abs(coefficient.numerator), coefficient.denominator) < 10**30
        and all(abs(p) < 50 for _, p in monomial)
        for monomial, coefficient in polynomial.items()
    )


def _has_set(term: Term) -> bool:
    """In sup {x : ...} the operand is a set, and not a body."""
    return isinstance(body := term.args[0], Term) and body.kind is Kind.VERBATIM


def _regrouped(term: Term, elements: tuple[Expr, ...]) -> Expr:
    if term.kind is Kind.INNER_PRODUCT:
        return term.with_args(*sorted(elements, key=_order))
    if term.kind is Kind.TRANSPOSE:
        (inner,) = elements
        if isinstance(inner, Term) and inner.kind is Kind.TRANSPOSE:
            return inner.args[0]
        if isinstance(inner, Term) and inner.kind is Kind.ORDERED_PRODUCT and not inner.head:
            return inner.with_args(*(_regrouped(term, (factor,)) for factor in reversed(inner.args)))
        return term.with_args(inner)
    flat: list[Expr] = []
    for element in elements:
        is_word = isinstance(element, Term) and element.kind is Kind.ORDERED_PRODUCT and not element.head
        flat += element.args if is_word and isinstance(element, Term) else [element]
    if len(flat) == 2 and isinstance(row := flat[0], Term) and row.kind is Kind.TRANSPOSE:
        vectors = (row.args[0], flat[1])
        if all(map(is_vector, vectors)):
            return Term(Kind.INNER_PRODUCT, INNER, tuple(sorted(vectors, key=_order)))
    return term.with_args(*flat)


def _with_standard_index(term: Term, normaliser: Normaliser) -> Term:
    """The index gets a name that depends only on how deeply operators nest inside."""
    if not term.index:
        return term
    standard = index_letter(_height(term.args[0]))
    if term.index == standard or not can_rename(term, standard):
        return term
    changed = renamed(term, term.index, standard)
    assert isinstance(changed, Term)
    return replace(changed, args=(normaliser.normal(changed.args[0]), *changed.args[1:]))


def _height(expr: Expr) -> int:
    below = max(map(_height, expr.args), default=0) if isinstance(expr, Apply | Term) else 0
    return below + (isinstance(expr, Term) and bool(expr.index))
