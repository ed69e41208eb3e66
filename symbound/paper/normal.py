"""A normal form for the insides of opaque terms, so that terms which are plainly equal become one term."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from symbound.formula.nodes import ZERO, Apply, Expr, Number, call
from symbound.formula.tex.arrays import Arrays
from symbound.formula.tex.terms import (
    Kind,
    Term,
    can_rename,
    free_letters,
    hides_letters,
    map_terms,
    outer_terms,
)
from symbound.paper.draws import as_one_indicator, is_list_of_events, joint_probability
from symbound.paper.facts import COUNTS, as_tex
from symbound.paper.indices import (
    as_nested_sums,
    height,
    index_letter,
    is_finite,
    range_letters,
    spare_index,
    with_index,
    without_prime,
)
from symbound.paper.multilinear import is_identity, is_trace, is_word, regrouped, split_inner_product
from symbound.paper.polynomials import (
    UNIT,
    Monomial,
    Polynomial,
    add,
    as_formula,
    atom,
    is_small,
    leading_coefficient,
    scaled,
    sort_key,
)
from symbound.tex.atoms import Spelling, as_latex

FINITE = "the expectations, integrals and infinite sums are finite"
ABSOLUTE = "the sums under expectations converge absolutely"
DEFINED = "every term under the operators is defined"
ONE_RANGE = "the indices of a double sum with no limits run over one set"
VECTORS = "the small letters in products of arrays are column vectors"
IDENTITY = "$I$ is the identity matrix"
EXTREMA = (Kind.SUPREMUM, Kind.INFIMUM)
LINEAR = (Kind.SUM, Kind.EXPECTATION, Kind.INTEGRAL)
_MOST_MONOMIALS = 200
_MOST_POWER = 6
_OPTIMISERS = (("\\arg", "\\min"), ("\\arg", "\\max"))
_FLIPPED: dict[Spelling, Spelling] = {("\\ge",): ("\\le",), (">",): ("<",)}


class Normaliser:
    """It uses a rule that needs a condition only if that is `permitted`, and records it in `conditions`."""

    def __init__(
        self,
        arrays: Arrays,
        constancy: Callable[[Term, Term], str | None],
        nonnegative: Mapping[Expr, bool],
        permitted: Callable[[str], bool],
    ) -> None:
        """`constancy` gives None for what may vary under an expectation, and else the condition, if any.

        `nonnegative` tells of each such symbol whether it is positive too.
        """
        self.arrays, self.constancy, self.nonnegative = arrays, constancy, nonnegative
        self.permitted = permitted
        self.conditions: dict[str, None] = {}
        self._terms: dict[Term, Polynomial] = {}

    def assumes(self, *conditions: str) -> bool:
        """Records the conditions, if all of them are permitted."""
        if not all(map(self.permitted, conditions)):
            return False
        self.conditions.update(dict.fromkeys(conditions))
        return True

    def outer(self, expr: Expr) -> Expr:
        """Rewrites the opaque terms alone: the prover must see the rest as written, to judge its domain."""
        return map_terms(expr, lambda term: as_formula(self.expand(term)))

    def normal(self, expr: Expr) -> Expr:
        return as_formula(self.expand(expr))

    def expand(self, expr: Expr) -> Polynomial:
        if isinstance(expr, Number):
            return add({UNIT: expr.value})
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
            case "**" if args[0] and args[1].keys() == {UNIT}:
                power = args[1][UNIT]
                if power.denominator == 1 and abs(power) <= _MOST_POWER and is_small(args[0]):
                    base = self._unsigned(args[0]) if power % 2 == 0 else args[0]
                    base = base if power > 0 else self._reciprocal(base)
                    found = reduce(self.times, [base] * abs(power.numerator))
            case "abs" if args[0]:
                content = leading_coefficient(args[0])
                found = scaled(atom(abs(as_formula(scaled(args[0], 1 / content)))), abs(content))
        return atom(Apply(expr.op, tuple(map(as_formula, args)))) if found is None else found

    def _unsigned(self, polynomial: Polynomial) -> Polynomial:
        """Without the bars of |x|, which an even power does not need."""
        only = as_formula(polynomial)
        return self.expand(only.args[0]) if isinstance(only, Apply) and only.op == "abs" else polynomial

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
                    cancels = powers.get(base, 0) * power < 0 and not self.nonnegative.get(base)
                    if cancels and not self.assumes(DEFINED):
                        return atom(as_formula(left) * as_formula(right))
                    powers[base] = powers.get(base, 0) + power
                products.append({frozenset(pair for pair in powers.items() if pair[1]): a * b})
        return add(*products)

    def _term(self, term: Term) -> Polynomial:
        if not term.args:
            return atom(term)
        term = without_prime(term)
        if (nested := as_nested_sums(term)) != term and self.assumes(ONE_RANGE):
            term = nested
        args = [self.expand(arg) for arg in term.args]
        if term.kind is Kind.PRODUCT and len(args[0]) == 1 and is_finite(term):
            return self._product(term.with_args(term.args[0], *map(as_formula, args[1:])), args[0])
        if term.kind in LINEAR:
            return self._linear(term.with_args(term.args[0], *map(as_formula, args[1:])), args[0])
        if term.kind in EXTREMA and not _has_set(term):
            return self._extremum(term, args[0])
        if term.head[:2] in _OPTIMISERS and term.kind is Kind.LIMIT and not _has_set(term):
            return self._optimiser(term, args[0])
        if term.kind is Kind.NORM and args[0] and "0" not in term.head:
            return self._norm(term, args[0])
        if term.kind in (Kind.PROBABILITY, Kind.INDICATOR) and is_list_of_events(term):
            return atom(term.with_args(*sorted(map(as_formula, args), key=sort_key)))
        if term.kind is Kind.EVENT and len(args) == 2 and term.head != ("=",):
            flipped = _FLIPPED.get(term.head)
            gap = scaled(add(args[1], scaled(args[0], -1)), -1 if flipped else 1)
            gap = scaled(gap, 1 / abs(leading_coefficient(gap))) if gap else gap
            return atom(Term(Kind.EVENT, flipped or term.head, (ZERO, as_formula(gap))))
        if term.kind in (Kind.INNER_PRODUCT, Kind.TRANSPOSE) or is_word(term) or is_trace(term):
            return self._multilinear(term, args)
        return atom(_with_standard_index(term.with_args(*map(as_formula, args)), self))

    def _norm(self, term: Term, body: Polynomial) -> Polynomial:
        common = frozenset.intersection(*body)
        scalars = frozenset(
            pair
            for pair in common
            if all(t.is_variable for t in outer_terms(pair[0])) and not self.arrays.holds(pair[0])
        )
        arrays = [[base for base, _ in monomial if self.arrays.holds(base)] for monomial in body]
        if not all(arrays) or any(
            free_letters(a) & free_letters(s)
            for row in arrays
            for a in row
            for s, _ in scalars
            if isinstance(a, Term) and a.kind is Kind.CALL
        ):
            scalars = UNIT
        body = {monomial - scalars: coefficient for monomial, coefficient in body.items()}
        content = leading_coefficient(body)
        sizes = frozenset((base if base in self.nonnegative else abs(base), power) for base, power in scalars)
        return self.times({sizes: abs(content)}, atom(term.with_args(as_formula(scaled(body, 1 / content)))))

    def _product(self, term: Term, body: Polynomial) -> Polynomial:
        """A product of exponentials is the exponential of a sum, and one of a constant is a power."""
        ((monomial, coefficient),) = body.items()
        exponents = [
            power * base.args[0] for base, power in monomial if isinstance(base, Apply) and base.op == "exp"
        ]
        if coefficient == 1 and exponents and len(exponents) == len(monomial):
            total = Term(Kind.SUM, ("\\sum",), (sum(exponents, ZERO), *term.args[1:]), term.binds, term.index)
            return self.expand(call("exp", total))
        is_constant = all(self.leaves(term, base) and not self.arrays.holds(base) for base, _ in monomial)
        if is_constant and self.is_counted(term):
            return self.expand(as_formula(body) ** (term.args[2] - term.args[1] + 1))
        return atom(_with_standard_index(term.with_args(as_formula(body), *term.args[1:]), self))

    def _around_sums(self, term: Term, elements: tuple[Expr, ...]) -> Polynomial:
        """A sum in one place of a multilinear term goes outside it."""
        for at, element in enumerate(elements):
            if isinstance(element, Term) and element.kind is Kind.SUM and element.index:
                spare = spare_index(term, *elements)
                is_plain = can_rename(element, spare) and not any(map(hides_letters, (term, *elements)))
                if is_plain and (is_finite(element) or self.assumes(FINITE)):
                    total = with_index(element, spare)
                    inside = term.with_args(*elements[:at], total.args[0], *elements[at + 1 :])
                    return self.expand(total.with_args(inside, *total.args[1:]))
        mean = elements[0]
        is_mean = isinstance(mean, Term) and mean.kind is Kind.EXPECTATION
        if is_trace(term) and isinstance(mean, Term) and is_mean:
            return self.expand(mean.with_args(term.with_args(mean.args[0])))
        others = tuple(element for element in elements if not is_identity(element))
        if is_word(term) and others != elements and self.assumes(IDENTITY):
            elements = others or elements[:1]
        if is_word(term) and (split := split_inner_product(elements)) and self.assumes(VECTORS):
            return self.times(*map(self.expand, split))
        return atom(regrouped(term, elements))

    def _multilinear(self, term: Term, args: list[Polynomial]) -> Polynomial:
        expansions: list[tuple[Polynomial, tuple[Expr, ...]]] = [({UNIT: Fraction(1)}, ())]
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
        return add(*(self.times(scale, self._around_sums(term, elements)) for scale, elements in expansions))

    def leaves(self, term: Term, factor: Expr) -> bool:
        """Whether a factor or summand may be taken out of the operator."""
        if free_letters(factor) & term.binds or hides_letters(factor):
            return False
        if term.kind is not Kind.EXPECTATION:
            return True
        needs = [self.constancy(term, node) for node in outer_terms(factor)]
        return None not in needs and self.assumes(*filter(None, needs))

    def _linear(self, term: Term, body: Polynomial) -> Polynomial:
        varying: dict[Monomial, Polynomial] = {}
        for monomial, coefficient in body.items():
            inside = frozenset(pair for pair in monomial if not self.leaves(term, pair[0]))
            varying[inside] = add(varying.get(inside, {}), {monomial - inside: coefficient})
        parts = varying.keys() - ({UNIT} if term.kind is Kind.EXPECTATION else set())
        if len(parts) > 1 and not (is_finite(term) or self.assumes(FINITE)):
            content = leading_coefficient(body)
            return scaled(self._applied(term, scaled(body, 1 / content)), content)
        pieces = []
        for inside, outside in varying.items():
            if not inside and term.kind is Kind.EXPECTATION:
                pieces.append(outside)
            elif not inside and (summands := self._summands(term)) is not None:
                pieces.append(self.times(outside, summands))
            else:
                pieces.append(self.times(outside, self._applied(term, {inside: Fraction(1)})))
        return add(*pieces)

    def is_counted(self, term: Term) -> bool:
        """Whether the limits give a number of terms as they stand. A letter in an upper limit is a count."""
        low, high = term.args[1:]
        return isinstance(low, Number) and all(
            coefficient > 0 and coefficient.denominator == 1 and _is_a_count(monomial)
            for monomial, coefficient in self.expand(high - low + 1).items()
        )

    def _summands(self, term: Term) -> Polynomial | None:
        if not is_finite(term):
            return None
        low, high = term.args[1:]
        summands = self.expand(high - low + 1)
        if self.is_counted(term):
            return summands
        can_be_said = summands.keys() - {UNIT} and max(free_letters(low + high), default="") < index_letter(0)
        condition = f"the limits ${as_tex(low)}$ and ${as_tex(high)}$ are whole numbers, in order"
        return summands if can_be_said and self.assumes(condition) else None

    def _applied(self, term: Term, body: Polynomial) -> Polynomial:
        inner = as_one_indicator(body) or as_formula(body)
        if isinstance(inner, Term):
            if joint := joint_probability(term, inner):
                return atom(joint)
            is_plain_event = (
                inner.kind is Kind.INDICATOR and inner.args and not {"_", "^"} & {*inner.head[1:2]}
            )
            if term.kind is Kind.EXPECTATION and is_plain_event and "|" not in term.head + inner.head:
                head = ("\\Pr", *term.head[1:], *inner.head[1:])
                return atom(Term(Kind.PROBABILITY, head, inner.args, term.binds | inner.binds))
            if self._goes_outside(inner, term):
                outside = with_index(inner, spare_index(term, inner)) if inner.index else inner
                moved = term.with_args(outside.args[0], *term.args[1:])
                return self.expand(outside.with_args(moved, *outside.args[1:]))
        return atom(_with_standard_index(term.with_args(inner, *term.args[1:]), self))

    def _goes_outside(self, inner: Term, outer: Term) -> bool:
        """Operators whose ranges do not depend on each other nest in one fixed order."""
        if inner.kind not in LINEAR or (inner.index and not can_rename(inner, spare_index(outer, inner))):
            return False
        if range_letters(inner) & outer.binds or (not inner.index and range_letters(outer) & inner.binds):
            return False
        if outer.kind is inner.kind is Kind.SUM:
            limits, outer_limits = (sort_key(sum(term.args[1:], ZERO)) for term in (inner, outer))
            return is_finite(outer) and is_finite(inner) and limits < outer_limits
        if outer.kind is Kind.EXPECTATION and inner.kind is Kind.SUM:
            limits_are_plain = all(
                t.kind in (Kind.SYMBOL, Kind.INFINITY) for t in outer_terms(*inner.args[1:])
            )
            fixed = [
                f"${t}$ is not random"
                for t in outer_terms(*inner.args[1:])
                if self.constancy(outer, t) != "" and t.is_variable and max(t.head) < index_letter(0)
            ]
            if len(inner.args) < 3:
                fixed = ["the ranges of the sums are not random"]
            settles = FINITE if is_finite(inner) else ABSOLUTE
            return limits_are_plain and self.assumes(settles, *fixed)
        if outer.kind is inner.kind is Kind.EXPECTATION and "\\sim" in inner.head and "\\sim" in outer.head:
            draws = " and ".join(f"${as_latex(term.head[3:-1])}$" for term in (inner, outer))
            is_due = (
                inner.head < outer.head
                and inner.head[-1] == outer.head[-1] == "}"
                and "|" not in inner.head + outer.head
            )
            is_free = max(inner.head + outer.head) < index_letter(0)
            return is_due and is_free and self.assumes(FINITE, f"the draws {draws} are independent")
        return False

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
        size = abs(leading_coefficient(body))
        return add(fixed, self.times({common: size}, self._applied(term, scaled(body, 1 / size))))

    def _optimiser(self, term: Term, body: Polynomial) -> Polynomial:
        """A constant summand or a positive factor does not move an arg min, and arg max f is arg min -f."""
        body = {m: c for m, c in body.items() if not all(self.leaves(term, base) for base, _ in m)} or body
        if body:
            positive = {base for m in body for base, _ in m if self.nonnegative.get(base)}
            least = {
                (base, -min(dict(monomial).get(base, 0) for monomial in body))
                for base in positive
                if self.leaves(term, base)
            }
            body = self.times(body, {frozenset(pair for pair in least if pair[1]): Fraction(1)})
            body = scaled(body, (1 if term.head[1] == "\\min" else -1) / abs(leading_coefficient(body)))
        minimiser = replace(
            term, head=(*_OPTIMISERS[0], *term.head[2:]), args=(as_formula(body),), written=""
        )
        return atom(_with_standard_index(minimiser, self))


def _is_a_count(monomial: Monomial) -> bool:
    """In a product such as αn one letter may be a share, so there each must be usual for a count."""
    for base, power in monomial:
        name = base.args[0] if isinstance(base, Apply) and base.op == "abs" else base
        if not (power > 0 and isinstance(name, Term) and (name.is_variable or name.kind is Kind.CALL)):
            return False
        if len(monomial) > 1 and name.kind is not Kind.CARDINALITY and name.head[0] not in COUNTS:
            return False
    return True


def _has_set(term: Term) -> bool:
    """In sup {x : ...} the operand is a set, and not a body."""
    return isinstance(body := term.args[0], Term) and body.kind is Kind.VERBATIM


def _with_standard_index(term: Term, normaliser: Normaliser) -> Term:
    """The index gets a name that depends only on how deeply operators nest inside."""
    if not term.index:
        return term
    standard = index_letter(height(term.args[0]))
    if term.index == standard or not can_rename(term, standard):
        return term
    changed = with_index(term, standard)
    return replace(changed, args=(normaliser.normal(changed.args[0]), *changed.args[1:]))
