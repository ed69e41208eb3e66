"""Adds multiples of the paper's statements to a goal until its terms cancel. Like the matcher, this is not trusted.

It works on normal forms, so it sees a term however the goal groups it. A statement about the term at t is summed or
averaged where the goal has that term under a sum or a mean.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count, islice

from symbound.facts.law import Law, Provenance, is_slot
from symbound.reason.algebra import FRESH, is_fresh, over
from symbound.reason.following.checker import Layer, Move, Use
from symbound.reason.following.matching import as_an_inner_product, is_open
from symbound.reason.following.moves import Mover
from symbound.reason.following.substitution import Values, substituted
from symbound.reason.polynomials import Monomial, Polynomial, add, scaled, to_term
from symbound.reason.ranges import telescoped
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers, conjuncts
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import (
    ONE,
    ZERO,
    Apply,
    IllTyped,
    Term,
    TooLarge,
    Variable,
    averaged,
    binder_of,
    rebuilt,
    value_of,
)

_MOST_EXPANDED, _MOST_ROWS, _MOST_LAYERS = 20, 6, 2
_MOST_OF_ONE_LAW, _MOST_TERMS = 3, 14
Power = tuple[Term, int]


@dataclass(frozen=True, eq=False)
class _Row:
    """An instance of a law under some operators, as a quantity that is not negative, or is 0."""

    use: Use
    layers: tuple[Layer, ...]
    slack: Term
    expanded: Polynomial

    @property
    def is_an_equation(self) -> bool:
        return self.use.law.conclusion.op is ops.EQUAL


@dataclass(frozen=True)
class Combination:
    gap: Polynomial
    """What is left of the larger side minus the smaller."""
    rows: tuple[tuple[_Row, Term], ...] = ()
    """Each with its multiplier."""
    kept: frozenset[Power] = frozenset()
    pending: tuple[Power, ...] = ()
    """The terms that cannot be dropped, and that it may yet be rid of."""
    distance: float = 0

    @property
    def rank(self) -> float:
        pointed_to = {
            row.use.law for row, _ in self.rows if row.use.law.is_referenced or row.use.law.is_cited
        }
        return self.distance + len(self.rows) / 4 - len(pointed_to) / 2


class Combiner:
    def __init__(self, mover: Mover) -> None:
        self._mover, self._algebra = mover, mover.algebra
        self._laws = [law for law in mover.laws if _is_a_row(law)]
        equations = (law.conclusion.args for law in self._laws if not (law.slots or _has_a_body(law)))
        self._values = {name: value for name, value in equations if not name.args and _is_a_ratio(value)}
        self._patterns: dict[Law, tuple[Term, ...]] = {}
        self._rows: dict[tuple[Term, tuple[Variable, ...]], list[_Row]] = {}
        self._instances: dict[tuple[Law, Term], _Row] = {}
        self._terms: Sequence[Term] = ()

    def combinations(self, goal: Term) -> list[Combination]:
        """Those that leave less than the goal has, the nearest first."""
        if not (self._laws and compares_numbers(goal)):
            return []
        low, high = ascending(goal).args
        gap, is_an_equation = self._algebra.expand(high - low), goal.op is ops.EQUAL
        self._terms = [base for base, _ in _powers(gap)]
        if len(self._terms) > _MOST_TERMS:
            return []
        start, order = self._measured(gap, (), frozenset(), is_an_equation), count()
        waiting, seen, found = [(0.0, -1, start)], set[object](), dict[object, Combination]()
        for _ in range(_MOST_EXPANDED):
            if not waiting or frozenset() in found:
                break
            for child in self._children(heappop(waiting)[2], is_an_equation):
                if ((key := frozenset(child.gap.items())), child.kept) not in seen:
                    seen.add((key, child.kept))
                    if child.distance < start.distance:
                        found.setdefault(key, child)
                    if len(child.rows) < _MOST_ROWS and child.pending:
                        heappush(waiting, (child.rank + len(child.kept), next(order), child))
        return sorted(found.values(), key=lambda each: each.rank)

    def moves(self, goal: Term, combination: Combination) -> Iterator[Move]:
        """Each changes the left side alone, so that the right stays as it was written."""
        left, is_rising = goal.args[0], ascending(goal) is goal
        for row, multiplier in combination.rows:
            added = multiplier * row.slack
            left = self._algebra.normal(left + added if is_rising else left - added)
            yield Move(row.use, (0,), (), left, layers=(Layer(multiplier), *row.layers))

    def _measured(
        self,
        gap: Polynomial,
        rows: tuple[tuple[_Row, Term], ...],
        kept: frozenset[Power],
        is_an_equation: bool,
    ) -> Combination:
        def is_spare(term: Term) -> bool:
            sizes = (size for monomial, size in gap.items() if term in atoms(*monomial.factors))
            return not is_an_equation and min(sizes) > 0 and self._algebra.extent(term).low >= 0

        gap = telescoped(gap, self._algebra)
        gap = add(*(self._with_values(monomial, size) for monomial, size in gap.items()))
        terms = atoms(*(factor for monomial in gap for factor in monomial.factors))
        needed = [term for term in terms if not is_spare(term)]
        distance = len(gap) / 16 + len(terms) / 8 + sum(bool(term.args) for term in needed)
        pending = [power for power in _powers(gap) if power[0] in needed and power not in kept]
        return Combination(gap, rows, kept, tuple(pending), distance)

    def _with_values(self, monomial: Monomial, size: Fraction) -> Polynomial:
        """With L/μ for κ, so that what the prover will see to cancel does so here."""
        named = {pair: value for pair in monomial.powers if (value := self._values.get(pair[0]))}
        values = (self._algebra.expand(value**power) for (_, power), value in named.items())
        return self._algebra.times({monomial.without([*named]): size}, *values) if named else {monomial: size}

    def _children(self, parent: Combination, is_an_equation: bool) -> Iterator[Combination]:
        """The ways to be rid of one term, or to keep it. Terms with a body come first, and letters last.

        A name is unfolded out of its turn if that cancels something.
        """
        is_first = True
        for power in sorted(parent.pending, key=lambda each: (not each[0].args, is_symbol(each[0]))):
            if not (is_first or (is_symbol(power[0]) and power[0].args)):
                continue
            steps = [*self._eliminations(parent, power, is_an_equation)]
            for row, multiplier in (step for step in steps if is_first or step[0].is_an_equation):
                gap = add(parent.gap, scaled(self._algebra.times(multiplier, row.expanded), -1))
                child = self._measured(
                    gap, (*parent.rows, (row, to_term(multiplier))), parent.kept, is_an_equation
                )
                yield from [child] * (is_first or child.distance < parent.distance - 1)
            if steps and is_first:
                is_first, pending = False, (*filter(power.__ne__, parent.pending),)
                yield replace(parent, kept=parent.kept | {power}, pending=pending)

    def _eliminations(
        self, parent: Combination, power: Power, is_an_equation: bool
    ) -> Iterator[tuple[_Row, Polynomial]]:
        holding = {monomial: size for monomial, size in parent.gap.items() if power in monomial.powers}
        for row in self._about(power[0], ()):
            is_spent = sum(row.slack == used.slack for used, _ in parent.rows) > row.is_an_equation
            if not is_spent and (row.is_an_equation or not is_an_equation):
                multiplier = self._quotient(holding, row.expanded, power)
                if multiplier and (row.is_an_equation or max(multiplier.values()) > 0):
                    yield row, multiplier

    def _quotient(self, wanted: Polynomial, row: Polynomial, power: Power) -> Polynomial | None:
        """What the row is multiplied by to have these terms. Only letters are divided by."""
        own = [(monomial, size) for monomial, size in row.items() if power in monomial.powers]
        if not own:
            return None
        monomial, size = min(own, key=lambda pair: len(pair[0].powers))
        inverse = {Monomial(frozenset((base, -each) for base, each in monomial.powers)): 1 / Fraction(size)}
        if own[1:]:
            first = min(wanted, key=lambda each: len(each.powers))
            wanted = {first: wanted[first]}
        quotient = self._algebra.times(wanted, inverse)
        divisors = {base for each in quotient for base, exponent in each.powers if exponent < 0}
        divisors -= {base for each in wanted for base, exponent in each.powers if exponent < 0}
        return quotient if all(is_symbol(term) for term in atoms(*divisors)) else None

    def _about(self, term: Term, opened: tuple[Variable, ...]) -> list[_Row]:
        if (term, opened) not in self._rows:
            found = self._rows[term, opened] = []
            with suppress(IllTyped, TooLarge):
                found += self._stating(term, opened)
                if term.op in (ops.SUM, ops.MEAN) and len(opened) < _MOST_LAYERS:
                    found += self._lifted(term, opened)
                    if not opened and (mean := _with_its_mean_outside(term)):
                        found += (row for row in self._lifted(mean, opened) if len(row.layers) == 1)
        return self._rows[term, opened]

    def _lifted(self, operator: Term, opened: tuple[Variable, ...]) -> Iterator[_Row]:
        variable, body = self._mover.opened(operator)
        expanded = self._algebra.expand(body)
        for power in _powers(expanded) if len(expanded) == 1 else ():
            if operator.op is ops.SUM and variable not in power[0].free:
                continue
            for row in self._about(power[0], (*opened, variable)):
                weight = self._quotient(expanded, row.expanded, power)
                if weight and (row.use.law.is_sure or operator.op is ops.SUM):
                    factor = to_term(weight if min(weight.values()) > 0 else scaled(weight, -1))
                    slack = over(operator, variable, row.slack if factor == ONE else factor * row.slack)
                    layers = (Layer(factor, operator, variable), *row.layers)
                    yield replace(row, layers=layers, slack=slack, expanded=self._algebra.expand(slack))

    def _stating(self, term: Term, opened: tuple[Variable, ...]) -> Iterator[_Row]:
        names, letters = {each.name for each in term.free}, self._algebra.variables.letters
        written = as_an_inner_product(term)
        for law in self._laws:
            if not any(each.name in names for each in law.conclusion.free) and not _is_abstract(law):
                continue
            is_its_subject = term == law.conclusion.args[0] or law.failure is not None
            if not term.args and not (is_its_subject and (opened or _has_a_body(law))):
                # The prover has what is said of plain letters, unless they are under an operator.
                continue
            if opened and law.failure is not None:
                continue
            patterns = self._patterns_of(law)
            fitting = (each for each in patterns if each.op is written.op and _may_be(each, names))
            matches = (v for each in fitting for v in self._mover.matcher.matches(each, term, {}))
            for values in islice(matches, _MOST_OF_ONE_LAW):
                values = self._completed(patterns, values)
                own = {letters[each]: each for each in opened}
                use = Use(law, self._mover.with_own_letters(law, values, own))
                if not any(map(_is_false, self._hypotheses(use))):
                    yield self._row(use, opened)

    def _hypotheses(self, use: Use) -> Iterator[Term]:
        ranges = (each for each in use.law.hypotheses if not each.has_binder)
        return (
            part
            for each in ranges
            for part in conjuncts(substituted(each, use.values, self._algebra.variables))
        )

    def _patterns_of(self, law: Law) -> tuple[Term, ...]:
        if law not in self._patterns:
            low, high = law.conclusion.args
            bases = (base for base, _ in _powers(self._algebra.expand(high - low)) if not is_slot(base))
            self._patterns[law] = tuple(map(as_an_inner_product, dict.fromkeys(bases)))
        return self._patterns[law]

    def _completed(self, patterns: Sequence[Term], values: Values) -> Values:
        """With the values at which the other terms of the law are among those of the goal."""
        for pattern in patterns:
            alike = (each for each in self._terms if as_an_inner_product(each).op is pattern.op)
            matches = (v for each in alike for v in self._mover.matcher.matches(pattern, each, values))
            values = next(matches, values) if is_open(pattern, values) else values
        return values

    def _row(self, use: Use, opened: tuple[Variable, ...]) -> _Row:
        instance = substituted(use.law.conclusion, use.values, self._algebra.variables)
        low, high = ascending(self._mover.draws.shown(instance, opened)).args
        if (key := (use.law, high - low)) not in self._instances:
            self._instances[key] = _Row(use, (), high - low, self._algebra.expand(high - low))
        return self._instances[key]


def rewritten(goal: Term, moves: Sequence[Move]) -> Term:
    return rebuilt(goal, [moves[-1].replacement, goal.args[1]])


def _is_a_row(law: Law) -> bool:
    """The prover has the ranges of plain letters, and a sum of its own induction is a move."""
    conclusion = law.conclusion
    is_plain = law.provenance is not Provenance.LIBRARY and not law.is_unrolled
    if not (is_plain and compares_numbers(conclusion)) or conclusion.op is ops.UNEQUAL:
        return False
    return _has_a_body(law) or (conclusion.op is ops.EQUAL and not law.slots)


def _has_a_body(law: Law) -> bool:
    return any(term.args for term in atoms(law.conclusion))


def _is_a_ratio(term: Term) -> bool:
    return not term.args or (term.op in (ops.MULTIPLY, ops.DIVIDE) and all(map(_is_a_ratio, term.args)))


def _with_its_mean_outside(total: Term) -> Term | None:
    """The normal form has Σ𝔼 where a statement about the sum is to be averaged."""
    mean = binder_of(total).body
    if total.op is not ops.SUM or mean.op is not ops.MEAN or mean.args[0] != Apply(ops.DRAW):
        return None
    if not binder_of(mean).is_vacuous:
        return None
    index = Variable(FRESH, binder_of(total).variable.type)
    return averaged(over(total, index, binder_of(binder_of(total).at(index)).at(ZERO)))


def _is_false(hypothesis: Term) -> bool:
    """As 1 ≤ 0 is, for a law about t ≥ 1 at t = 0."""
    low, high = map(value_of, ascending(hypothesis).args) if hypothesis.op in ops.ORDERS else (None, None)
    return low is not None and high is not None and low > high


def _is_abstract(law: Law) -> bool:
    """Whether it has a term in slots alone."""
    return any(term.args and all(map(is_slot, term.free)) for term in atoms(law.conclusion))


def _may_be(pattern: Term, names: set[str]) -> bool:
    return all(each.name in names or is_slot(each) for each in pattern.free)


def _powers(polynomial: Polynomial) -> list[Power]:
    found = {
        pair for monomial in polynomial for pair in monomial.powers if pair[1] > 0 and not is_fresh(pair[0])
    }
    return sorted(found, key=lambda pair: (pair[0].key, pair[1]))
