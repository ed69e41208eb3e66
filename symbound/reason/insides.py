"""Facts about opaque terms that follow from a comparison of their insides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations, product

from symbound.elaborate import spelling
from symbound.reason.algebra import bound_type, is_finite_range, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.entries import total_facts
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, Polynomial, common_powers, to_term
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers, conjuncts, is_infinite
from symbound.typed.scalar import atoms
from symbound.typed.symbols import callee, head, is_symbol
from symbound.typed.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    Term,
    Variable,
    binder_of,
    equal,
    label_of,
    replaced,
    walk,
)

_MOST_PAIRS = 4
_MOST_FUNCTIONS = 2
_RISING = (ops.EXP, ops.LOG, ops.SQRT, ops.POWER)
Holds = Callable[[Term, Sequence[Term], bool], bool]
"""Whether a comparison follows, given some more statements, and for every outcome if the flag is set."""


def domain_facts(operator: Term, variable: Variable) -> list[Term]:
    """What the domain of the operator says of its variable."""
    domain = operator.args[0]
    domain = domain.args[0] if domain.op is ops.AGAINST else domain
    if operator.op in (*ops.DERIVATIVES, *ops.AVERAGES, ops.LIMIT) or not variable.type.is_linear:
        return []
    if domain.op is ops.BETWEEN:
        # Only a monotone integral has its limits in order, so this says no more than both orders allow.
        ends = [end for end in domain.args if not is_infinite(end)]
        if len(ends) == 2:
            return [Apply(ops.MIN, *ends) <= variable, variable <= Apply(ops.MAX, *ends)]
        return [domain.args[0] <= variable] if ends == [domain.args[0]] and not domain.args[1].args else []
    return list(conjuncts(Apply(ops.MEMBER, variable, domain)))


def _shape(term: Term) -> tuple[object, ...]:
    """Terms of one shape are equal if their insides are."""
    if term.op and term.op.binds:
        return term.op, label_of(term), term.args[0], bound_type(term)
    fixed = term.args[: {ops.CALL: 2, ops.AT: 1}.get(term.op, 0)] if term.op else ()
    return term.op, label_of(term), len(term.args), fixed


def _may_nest(first: Term, second: Term) -> bool:
    kinds = {first.op, second.op}
    if kinds not in ({ops.SUM}, {ops.SUPREMUM}, {ops.MEAN, ops.SUPREMUM}) or first.args[0] == second.args[0]:
        return False
    one, other = binder_of(first), binder_of(second)
    is_one_letter = one.variable.name == other.variable.name and not (one.is_vacuous or other.is_vacuous)
    is_given = ops.GIVEN in (first.args[0].op, second.args[0].op)
    return one.free == other.free and not is_given and (len(kinds) == 1 or is_one_letter)


def _is_curved(gap: Polynomial, group: Sequence[Term]) -> bool:
    """Whether it is not linear in these terms."""
    uses = ([pair for pair in monomial.powers if {*group} & {*atoms(pair[0])}] for monomial in gap)
    return any(
        len(pairs) > 1 or any(base not in group or power != 1 for base, power in pairs) for pairs in uses
    )


def _under_one_function(gap: Polynomial) -> Iterator[tuple[Term, Term]]:
    """The A and the B of c√A ≤ d√B, and the like for other rising functions, where they have operators."""
    sides: dict[bool, list[Term]] = {False: [], True: []}
    for monomial, coefficient in gap.items():
        for factor, power in sorted(monomial.powers, key=lambda pair: pair[0].key):
            if factor.op in _RISING and factor.args[0].has_binder and factor.args[0].type.is_number:
                sides[coefficient * power > 0].append(factor)
    for low, high in dict.fromkeys(product(sides[False], sides[True])):
        if low.op is high.op and low.args[1:] == high.args[1:] and low != high:
            yield low.args[0], high.args[0]


@dataclass
class Insides:
    algebra: Normaliser
    holds: Holds
    comparisons_about: Callable[[Term], Sequence[Term]]
    """Those that the premises may give of a body, with the smaller side first."""
    equated: frozenset[Variable]
    """The variables that an equation among the premises has."""
    depth: int

    def _variable(self, operator: Term) -> Variable:
        return self.algebra.variables.at_depth(operator, self.depth)

    def lemmas(self, goal: Term, premised: Sequence[Term]) -> Iterator[Term]:
        """`premised` are the opaque terms that only the premises hold."""
        if goal.op is ops.UNEQUAL:
            return
        smaller, larger = ascending(goal).args
        left, right = ([term for term in atoms(side) if term.args] for side in (smaller, larger))
        is_equation, gap = goal.op is ops.EQUAL, self.algebra.expand(larger - smaller)
        groups: dict[tuple[object, ...], list[Term]] = {}
        for term in dict.fromkeys((*left, *right)):
            groups.setdefault(_shape(term), []).append(term)
        if not is_equation:
            pairs = [pair for pair in combinations(dict.fromkeys((*left, *right)), 2) if _may_nest(*pair)]
            for one, other in pairs[:_MOST_PAIRS]:
                yield from (a <= b for a, b in ((one, other), (other, one)) if self._lies_within(a, b))
        for shape, group in groups.items():
            first = group[0]
            is_combined = first.op in (*ops.LINEAR, ops.SUPREMUM)
            is_monotone = is_combined and not is_equation and self.algebra.is_monotone(first)
            if is_monotone and first.op in ops.LINEAR and _is_curved(gap, group):
                yield from self._cauchy_schwarz(group)
            may_merge = is_combined and (is_equation or is_monotone)
            own = [term for term in group if (term in left) != (term in right)]
            pairs = list(product((t for t in own if t in left), (t for t in own if t in right)))[:_MOST_PAIRS]
            pairs = pairs or list(islice(combinations(own, 2), _MOST_PAIRS))
            if may_merge and (merged := self._merged(gap, group, is_equation)):
                yield merged
                yield from total_facts([each for each in atoms(merged) if each not in group], self.algebra)
                pairs = []
            alike = [term for term in premised if _shape(term) == shape]
            pairs += islice(((term, other) for other in alike for term in own), _MOST_PAIRS)
            for one, other in pairs:
                yield from self._compared(one, other, is_ordered=not is_equation)
        if not is_equation:
            for term in (term for term in dict.fromkeys((*left, *right)) if _is_curved(gap, [term])):
                yield from self._bounds(term)
        for one, other in islice(_under_one_function(gap), _MOST_FUNCTIONS):
            yield from self.lemmas(equal(one, other) if is_equation else one <= other, ())

    def _bounds(self, term: Term) -> Iterator[Term]:
        """A sum, a mean or a supremum is bounded if the premises bound the parts of its body."""
        if term.op not in (ops.SUM, ops.MEAN, ops.SUPREMUM) or not term.type.is_number:
            return
        algebra, variable = self.algebra, self._variable(term)
        body = binder_of(term).at(variable)
        inner = binder_of(body).body if body.op is ops.MEAN and binder_of(body).is_vacuous else body
        said = self.comparisons_about(body)
        for side in (0,) if term.op is ops.SUPREMUM else (0, 1):
            limits = {each.args[side]: each.args[1 - side] for each in reversed(said)}
            limits = {part: limit for part, limit in limits.items() if part.free and part not in walk(limit)}
            bound = limits.get(body) or replaced(inner, limits)
            if bound == inner or not bound.type.is_number or not algebra.leaves(term, variable, bound):
                continue
            count = self._measure(term) if term.op is ops.SUM else ONE
            if count and self._throughout(term, variable, bound <= body if side else body <= bound):
                total = algebra.normal(count * bound)
                yield total <= term if side else term <= total

    def _throughout(self, operator: Term, variable: Variable, comparison: Term) -> bool:
        return self.holds(comparison, domain_facts(operator, variable), operator.op is ops.MEAN)

    def _lies_within(self, part: Term, whole: Term) -> bool:
        """A sum or a supremum grows with its domain, and a mean is at most the supremum over the letter it draws."""
        algebra, variable, domain = self.algebra, self._variable(part), whole.args[0]
        if whole.op is ops.MEAN or (part.op is ops.MEAN and not algebra.leaves(part, variable, whole)):
            return False
        base = domain.args[0] if domain.op is ops.WHERE else domain
        known = [] if part.op is ops.MEAN else list(conjuncts(Apply(ops.MEMBER, variable, part.args[0])))
        needs = [each for each in conjuncts(Apply(ops.MEMBER, variable, domain)) if each not in known]
        needs *= part.op is ops.MEAN or not algebra.is_within(part.args[0], domain)
        if base.op is ops.UNSTATED and not (part.args[0].op is ops.WHERE and part.args[0].args[0] == base):
            # Which of two such domains is the wider is not known.
            is_open = part.args[0].op is ops.UNSTATED and part.op is not ops.MEAN
            if base.args or is_open or part.op is ops.SUM or not algebra.assumes(Condition(Need.WIDEST)):
                return False
            needs = [each for each in needs if each.args[1:] != (base,)]
        small, large = (binder_of(term).at(variable) for term in (part, whole))
        if not large.type.is_number or (part.op is ops.SUM and not algebra.has_no_negative_term(whole)):
            return False
        return all(compares_numbers(each) for each in needs) and all(
            self._throughout(part, variable, each) for each in (*needs, small <= large)
        )

    def _cauchy_schwarz(self, group: list[Term]) -> Iterator[Term]:
        """(Σ c)² ≤ Σ a · Σ b if c² ≤ ab throughout, and a and b are not negative. The same holds for means."""
        if len(group) > _MOST_PAIRS:
            return
        first, algebra = group[0], self.algebra
        variable = self._variable(first)
        body = {term: binder_of(term).at(variable) for term in group}
        for a, b in combinations(filter(algebra.has_no_negative_term, group), 2):
            for c in (term for term in group if term not in (a, b)):
                if self._throughout(first, variable, body[c] ** 2 <= body[a] * body[b]):
                    yield c**2 <= a * b
        for c, a in permutations(group, 2):
            if (
                self._may_be_equal(body[c], body[a])
                and self._throughout(first, variable, body[c] ** 2 <= body[a])
                and (
                    count := ONE
                    if first.op is ops.MEAN
                    else first.op is ops.SUM and algebra.count(first.args[0])
                )
            ):
                yield c**2 <= algebra.normal(count) * a

    def _compared(self, first: Term, second: Term, *, is_ordered: bool) -> Iterator[Term]:
        if self.are_equal(first, second):
            yield equal(first, second)
        elif is_ordered and (first.op is ops.PRODUCT or self.algebra.is_monotone(first)):
            variable = self._variable(first)
            for low, high in ((first, second), (second, first)):
                small, large = (binder_of(term).at(variable) for term in (low, high))
                if self._throughout(first, variable, small <= large) and (
                    first.op is not ops.PRODUCT or self._throughout(first, variable, small >= ZERO)
                ):
                    yield low <= high
                    return

    @staticmethod
    def have_one_shape(first: Term, second: Term) -> bool:
        return _shape(first) == _shape(second)

    def are_equal(self, first: Term, second: Term) -> bool:
        """Whether two terms of one shape have equal insides."""
        if first.op in (ops.SPELLED, ops.VALUE, *ops.DERIVATIVES) or not self._may_be_equal(first, second):
            return False
        if isinstance(first.args[-1], Binder):
            variable = self._variable(first)
            small, large = (binder_of(term).at(variable) for term in (first, second))
            return self._throughout(first, variable, equal(small, large))
        pairs = [(a, b) for a, b in zip(first.args, second.args, strict=True) if a != b]
        if first.op is ops.AT and any(
            is_symbol(side) and not self.algebra.is_whole(side) for p in pairs for side in p
        ):
            # A letter below may be a label, as in σ_X, and then its value does not matter.
            return False
        if not all(
            self._may_be_equal(a, b) and (a.type.is_linear or a.free | b.free <= self.equated)
            for a, b in pairs
        ):
            return False
        return first.op is not ops.INDICATOR and all(self.holds(equal(a, b), (), False) for a, b in pairs)

    def _may_be_equal(self, first: Term, second: Term) -> bool:
        """It is not worth trying if a letter stands on one side only, and no equation holds that letter."""
        return (first.free ^ second.free) <= self.equated

    def _measure(self, operator: Term) -> Term | None:
        """How many terms a sum has, or how long the interval of an integral is."""
        domain = operator.args[0]
        if (
            operator.op is ops.INTEGRAL
            and domain.op is ops.BETWEEN
            and all(end.type.is_number for end in domain.args)
        ):
            return domain.args[1] - domain.args[0] if self.algebra.assumes(Condition(Need.LENGTH)) else None
        return self.algebra.count(domain) if operator.op is ops.SUM and is_finite_range(domain) else None

    def _weights(self, operator: Term, variable: Variable, body: Term) -> list[Term]:
        """The p_i that every part of a summand has."""
        parts = self.algebra.expand(body) if operator.op is ops.SUM else {}
        shared = (base for base, power in common_powers(parts) if power > 0) if parts else ()
        named = (each for each in shared if variable in each.free and is_symbol(callee(each) or each))
        likely = (each for each in named if spelling.may_be_a_distribution(head(callee(each) or each).name))
        return sorted(likely, key=lambda each: each.key)[:1]

    def _merged(self, gap: Polynomial, group: list[Term], is_equation: bool) -> Term | None:
        """The sign of a combination of like operators, from the sign of that combination of their bodies."""
        first, algebra = group[0], self.algebra
        variable = self._variable(first)

        def enter(monomial: Monomial) -> bool:
            return all(algebra.leaves(first, variable, factor) for factor in monomial.factors)

        outside: Polynomial = {}
        body: Term = ZERO
        for monomial, coefficient in gap.items():
            term = next((term for term in group if (term, 1) in monomial.powers), None)
            others = monomial.without([(term, 1)] if term else [])
            is_signed = (
                first.op is not ops.SUPREMUM or algebra.extent(to_term({others: abs(coefficient)})).low >= 0
            )
            if term and is_signed and enter(others):
                outside[monomial] = coefficient
                body += to_term({others: coefficient}) * binder_of(term).at(variable)
        falling = sum(coefficient < 0 for coefficient in outside.values())
        if not outside or (
            first.op is ops.SUPREMUM and (falling > 1 or (is_equation and len(outside) - falling > 1))
        ):
            return None

        def signed(term: Term) -> Term:
            return equal(term, ZERO) if is_equation else term >= ZERO

        total, rest = to_term(outside), {m: c for m, c in gap.items() if m not in outside}
        if rest and all(map(enter, rest)):
            extra = to_term(rest)
            if first.op in (ops.SUPREMUM, ops.MEAN) and self._throughout(
                first, variable, signed(body + extra)
            ):
                return signed(total + extra)
            if count := self._measure(first):
                count = algebra.normal(count)
                if self._throughout(first, variable, signed(count * body + extra)):
                    # An empty sum says nothing about the rest.
                    return signed(count * (total + extra))
            for weight in self._weights(first, variable, body):
                if self._throughout(first, variable, signed(body + weight * extra)):
                    return signed(total + algebra.normal(over(first, variable, weight)) * extra)
        return signed(total) if self._throughout(first, variable, signed(body)) else None
