"""Finds values for the slots of a pattern. It is free to be wrong, since the checker builds each instance anew."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from symbound.facts.law import applied_slot, is_slot, outcome_of
from symbound.reason.algebra import Algebra, is_fresh
from symbound.reason.following.parts import Product, Signed, bare, factors, summands, total
from symbound.reason.following.substitution import Values, domain_slot, fits, substituted
from symbound.reason.polynomials import product_of
from symbound.typed import operators as ops
from symbound.typed.relations import ascending
from symbound.typed.symbols import head, is_spelt_alike, is_symbol, shown
from symbound.typed.terms import (
    ONE,
    Apply,
    Binder,
    Constant,
    IllTyped,
    Term,
    Variable,
    bind,
    binder_of,
    label_of,
    rebuilt,
    replaced,
    walk,
)
from symbound.typed.types import REAL

Local = frozenset[Variable]
"""The variables of the binders that the match has entered. A value holds one only through an argument."""
Pair = tuple[Term, Term]
_SUMS, _PRODUCTS = (ops.ADD, ops.SUBTRACT), (ops.MULTIPLY, ops.DIVIDE, ops.NEGATE)
_UNLABELLED = (ops.MULTIPLY, ops.FROM, *ops.COMPARISONS)
_MOST_SHARED = 5
_MOST_WAYS = 6


def is_open(pattern: Term, values: Values) -> bool:
    return any(is_slot(variable) and variable.name not in values for variable in pattern.free)


def _is_flexible(pattern: Term, values: Values) -> bool:
    """Whether any term at all would match it."""
    applied = applied_slot(pattern)
    if applied is None:
        return is_slot(pattern) and is_open(pattern, values)
    return applied[0].name not in values and all(map(is_fresh, applied[1]))


class Matcher:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.variables = algebra, algebra.variables

    def matches(self, pattern: Term, term: Term, values: Values) -> list[Values]:
        try:
            return list(islice(self._match(pattern, term, values, frozenset()), _MOST_WAYS))
        except IllTyped:
            return []

    def same(self, first: Term, second: Term) -> bool:
        if first == second:
            return True
        if first.op is second.op is ops.FROM:
            return first.args == second.args
        if is_spelt_alike(first, second) or is_spelt_alike(first, self._undrawn(second)):
            return True
        if first.free != second.free or not (first.args or second.args):
            return False
        return self.algebra.normal(first) == self.algebra.normal(second)

    def _undrawn(self, term: Term) -> Term:
        """A symbol that shows a draw, as it is written outside the mean."""
        if self.variables.drawn.isdisjoint(term.free):
            return term
        if (
            term.op is ops.AT
            and head(term).hidden
            and self.variables.drawn.issuperset(term.args[1 + len(shown(term)) :])
        ):
            family = Variable(head(term).name, head(term).type)
            return Apply(ops.AT, family, *shown(term)) if shown(term) else family
        return rebuilt(term, [self._undrawn(arg) for arg in term.args])

    def _filled(self, pattern: Term, values: Values) -> Term:
        return substituted(pattern, values, self.variables)

    def _match(self, pattern: Term, term: Term, values: Values, local: Local) -> Iterator[Values]:
        self.algebra.budget.check()
        if pattern.op is ops.VALUE or (term.op is ops.VALUE and not _is_flexible(pattern, values)):
            pattern, term = bare(pattern), bare(term)
        if not is_open(pattern, values):
            if self.same(self._filled(pattern, values), term):
                yield values
        elif isinstance(pattern, Variable):
            term = term if local.isdisjoint(term.free) or not term.args else self.algebra.normal(term)
            if local.isdisjoint(term.free) and fits(pattern.type, term):
                yield {**values, pattern.name: term}
        elif applied := applied_slot(pattern):
            yield from self._function(pattern, *applied, term, values, local)
        elif pattern.op in _SUMS:
            yield from self._sum(list(summands(pattern)), list(summands(term)), values, local)
        elif pattern.op in _PRODUCTS and pattern.type.is_linear:
            yield from self._product(factors(pattern), factors(term), values, local)
        elif pattern.op and pattern.op.binds:
            yield from self._binder(pattern, term, values, local)
        else:
            for pairs in _alignments(pattern, term):
                yield from self._all(pairs, values, local)

    def _all(self, pairs: Sequence[Pair], values: Values, local: Local) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        first, *rest = sorted(pairs, key=lambda pair: _difficulty(pair[0], values))
        for found in self._match(*first, values, local):
            yield from self._all(rest, found, local)

    def _binder(self, pattern: Term, term: Term, values: Values, local: Local) -> Iterator[Values]:
        if pattern.op is not term.op or label_of(pattern) != label_of(term):
            return
        domain, other = pattern.args[0], term.args[0]
        if slot := domain_slot(pattern):
            values = {outcome_of(slot).name: binder_of(term).variable, **values}
        variable = self.variables.fresh(term)
        bodies = binder_of(pattern).at(variable), binder_of(term).at(variable)
        if pattern.op in ops.DERIVATIVES:
            for found in self._match(*bodies, values, local | {variable}):
                yield from self._match(domain, other, found, local)
            return
        for found in self._match(domain, other, values, local):
            yield from self._match(*bodies, found, local | {variable})

    def _function(
        self,
        pattern: Term,
        slot: Variable,
        arguments: Sequence[Term],
        term: Term,
        values: Values,
        local: Local,
    ) -> Iterator[Values]:
        if isinstance(known := values.get(slot.name), Binder):
            body: Term = known
            for argument in arguments:
                assert isinstance(body, Binder)
                body = body.at(argument)
            yield from self._match(body, term, values, local) if applied_slot(body) is None else ()
            return
        if not fits(pattern.type, term):
            return
        if not any(is_open(argument, values) for argument in arguments):
            points = [self._filled(argument, values) for argument in arguments]
            if all(is_fresh(point) or point in walk(term) for point in points):
                yield from self._abstracted(slot, points, term, values, local)
        elif len(arguments) == 1 and term.op is pattern.op:
            for point in term.args[1 + (term.op is ops.CALL) :]:
                for found in self._match(arguments[0], point, values, local):
                    hole = self.variables.named_as(Variable("\\cdot", point.type))
                    general = rebuilt(term, [hole if arg is point else arg for arg in term.args])
                    yield from self._abstracted(slot, [hole], general, found, local)

    def _abstracted(
        self, slot: Variable, points: Sequence[Term], term: Term, values: Values, local: Local
    ) -> Iterator[Values]:
        for point in reversed(points):
            hole = point if is_fresh(point) else self.variables.named_as(Variable("\\cdot", point.type))
            assert isinstance(hole, Variable)
            term = bind(hole, term if hole is point else replaced(term, {point: hole}))
            term.variable = Variable(self.variables.letters[hole], hole.type)
        if local.isdisjoint(term.free):
            yield {**values, slot.name: term}

    def _sum(
        self, wanted: list[Signed], have: list[Signed], values: Values, local: Local
    ) -> Iterator[Values]:
        if not wanted:
            yield from [values] if not have or not self.algebra.expand(total(have)) else []
            return
        (pattern, sign), *rest = sorted(wanted, key=lambda pair: _difficulty(pair[0], values))
        if not is_open(pattern, values):
            is_an_offset = not pattern.free and all(each.type == REAL and own < 0 for each, own in rest)
            if is_an_offset and rest and (pattern, sign) not in have:
                # As 1 - x, any number at all would match.
                return
            for part, own in summands(self._filled(pattern, values), sign):
                have = self._without(have, part, own)
            yield from self._sum(rest, have, values, local)
            return
        if not rest:
            yield from self._match(pattern, total((part, own * sign) for part, own in have), values, local)
            return
        groups = _subsets(have) if _is_flexible(pattern, values) else [(at,) for at in range(len(have))]
        agreeing = [group for group in groups if any(have[at][1] == sign for at in group)]
        groups = [group for group in agreeing if len(group) < len(have)] or [
            g for g in groups if len(g) < len(have)
        ]
        for group in sorted(groups, key=lambda group: sum(have[at][1] != sign for at in group)):
            chosen = total((have[at][0], have[at][1] * sign) for at in group)
            for found in self._match(pattern, chosen, values, local):
                yield from self._sum(rest, [x for at, x in enumerate(have) if at not in group], found, local)

    def _without(self, have: Sequence[Signed], part: Term, sign: int) -> list[Signed]:
        at = next((at for at, (one, own) in enumerate(have) if own == sign and self.same(one, part)), None)
        return [*have, (part, -sign)] if at is None else [*have[:at], *have[at + 1 :]]

    def _product(self, wanted: Product, have: Product, values: Values, local: Local) -> Iterator[Values]:
        rest = Product(have.coefficient / wanted.coefficient, have.numbers, ())
        if not wanted.arrays and have.arrays:
            if not product_of(have.arrays).type.is_number:
                return
            rest = rest._replace(numbers=(*have.numbers, (product_of(have.arrays), 1)))
            have = have._replace(arrays=())
        if len(wanted.arrays) == 1 and not wanted.numbers:
            yield from self._match(wanted.arrays[0], rest._replace(arrays=have.arrays).term, values, local)
            return
        for found in self._word(wanted.arrays, have.arrays, values, local):
            yield from self._numbers(list(wanted.numbers), rest, found, local)

    def _word(
        self, wanted: Sequence[Term], have: Sequence[Term], values: Values, local: Local
    ) -> Iterator[Values]:
        if not wanted:
            yield from [values] * (not have)
            return
        for cut in range(1, len(have) - len(wanted) + 2):
            for found in self._match(wanted[0], product_of(have[:cut]), values, local):
                yield from self._word(wanted[1:], have[cut:], found, local)

    def _numbers(self, wanted: list[Signed], have: Product, values: Values, local: Local) -> Iterator[Values]:
        if not wanted:
            is_one = have.coefficient == 1 and not have.numbers
            yield from [values] * (
                is_one or (len(have.numbers) > 1 and self.algebra.normal(have.term) == ONE)
            )
            return
        (pattern, power), *rest = sorted(wanted, key=lambda pair: _difficulty(pair[0], values))
        if not is_open(pattern, values):
            known, numbers = factors(self._filled(pattern, values)), list(have.numbers)
            whole = [(product_of(known.arrays), 1)] if known.arrays else []
            for factor, own in (*known.numbers, *whole):
                before, numbers = len(numbers), self._without(numbers, factor, own * power)
                if len(numbers) > before and not any(map(is_slot, pattern.free)) and not is_fresh(factor):
                    # A slot could absorb any factor at all.
                    return
            have = Product(have.coefficient / known.coefficient**power, tuple(numbers), ())
            yield from self._numbers(rest, have, values, local)
            return
        places = range(len(have.numbers))
        groups = _subsets(have.numbers) if _is_flexible(pattern, values) else [(at,) for at in places]
        groups = sorted(groups, key=lambda group: sum(have.numbers[at][1] != power for at in group))
        # The numeral goes with the factor that does not vary, and else with the last.
        is_scale = isinstance(pattern, Variable) and not all(isinstance(each, Variable) for each, _ in rest)
        groups = [*sorted(groups, key=len, reverse=True), ()] if is_scale else groups
        for group in groups if rest else [tuple(places)] * bool(places or isinstance(pattern, Variable)):
            scale = have.coefficient if is_scale or not rest else have.coefficient**0
            chosen = tuple((have.numbers[at][0], have.numbers[at][1] * power) for at in group)
            left = tuple(each for at, each in enumerate(have.numbers) if at not in group)
            for found in self._match(pattern, Product(scale**power, chosen, ()).term, values, local):
                yield from self._numbers(rest, Product(have.coefficient / scale, left, ()), found, local)


def _subsets(items: Sequence[object]) -> list[tuple[int, ...]]:
    sizes = range(1, len(items) + 1) if len(items) <= _MOST_SHARED else [1]
    return [group for size in sizes for group in combinations(range(len(items)), size)]


def _difficulty(pattern: Term, values: Values) -> int:
    """What has one way to match comes first."""
    if not is_open(pattern, values):
        return 0
    if _is_flexible(pattern, values):
        return 2 if isinstance(pattern, Variable) else 3
    is_shifted = any(
        applied[0].name not in values and any(argument.op in _SUMS for argument in applied[1])
        for applied in map(applied_slot, walk(pattern))
        if applied
    )
    return 4 if is_shifted else 1


def as_an_inner_product(term: Term) -> Term:
    is_a_dot_product = term.op is ops.MULTIPLY and len(term.args) == 2 and term.args[0].op is ops.TRANSPOSE
    return Apply(ops.INNER, term.args[0].args[0], term.args[1]) if is_a_dot_product else term


def _alignments(pattern: Term, term: Term) -> Iterator[list[Pair]]:
    """The ways to pair the arguments of two applications of one operator, up to its symmetries."""
    if pattern.op in ops.ORDERS and term.op in ops.ORDERS:
        (low, high), (left, right) = ascending(pattern).args, ascending(term).args
        if ascending(pattern).op is ops.AT_MOST or ascending(term).op is ops.LESS:
            yield [(low, left), (high, right)]
            if high.op in _SUMS and is_slot(low):
                yield [(high - low, right - left)]
        return
    if pattern.op is ops.INNER:
        term = as_an_inner_product(term)
    if pattern.op is ops.AT and is_symbol(term) and head(pattern).name == head(term).name:
        # Outside an operator over t, a symbol that depends on t does not show it.
        unseen = dict(zip(head(term).hidden, term.args[1 + len(shown(term)) :], strict=True))
        indices = [*shown(term), *(unseen.get(name, Variable(name, REAL)) for name in head(pattern).hidden)]
        if len(indices) == len(pattern.args) - 1:
            yield list(zip(pattern.args[1:], indices, strict=True))
        return
    if pattern.op is not term.op or len(pattern.args) != len(term.args):
        return
    pairs = list(zip(pattern.args, term.args, strict=True))
    if pattern.op is ops.CALL:
        signatures = pairs.pop(0)
        if len({each.text for each in signatures if isinstance(each, Constant)}) > 1:
            return
    elif pattern.op is ops.AT or (pattern.op not in _UNLABELLED and label_of(pattern) != label_of(term)):
        return
    yield pairs
    if pattern.op in (ops.ABS, ops.NORM) and term.args[0].op in _SUMS:
        yield [(pattern.args[0], total(summands(term.args[0], -1))), *pairs[1:]]
    elif pattern.op in (ops.INNER, ops.MIN, ops.MAX, ops.AND, ops.OR) and len(pairs) == 2:
        yield list(zip(pattern.args, term.args[::-1], strict=True))
