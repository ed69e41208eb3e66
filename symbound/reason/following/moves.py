"""The moves that the laws offer at each place of a goal. Like the matcher, this is not trusted."""

from collections.abc import Container, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from symbound.facts.law import APPLIED, Law, Provenance, applied_slot, is_slot, letter_of, slots_in
from symbound.facts.wordings import is_worded
from symbound.reason.algebra import Algebra, over
from symbound.reason.conditions import Condition, Need, Permit
from symbound.reason.following.checker import Move, Use
from symbound.reason.following.matching import Matcher, is_open
from symbound.reason.following.parts import Product, bare, factors, summands, total
from symbound.reason.following.places import seeming_sign, slope, takes_a_value
from symbound.reason.following.substitution import Drawn, Values, rebuilt_plainly, substituted
from symbound.reason.norms import as_a_form
from symbound.reason.polynomials import product_of
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers
from symbound.typed.scalar import atoms, is_arithmetic
from symbound.typed.symbols import callee, head, is_symbol
from symbound.typed.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    IllTyped,
    Term,
    TooLarge,
    Variable,
    bind,
    binder_of,
    label_of,
    value_of,
    walk,
)

_MOST_COMPLETIONS = 3
_RING = (ops.ADD, ops.SUBTRACT, ops.NEGATE, ops.MULTIPLY, ops.DIVIDE)
_MOST_SPOTS = 160
_ROUNDS = frozenset("kmnstKMNT")
_MOMENTS = (ops.MEAN, ops.VARIANCE)


class Spot(NamedTuple):
    term: Term
    path: tuple[int, ...]
    opened: tuple[Variable, ...]
    direction: int
    is_averaged: bool
    top: Term | None = None
    """The outermost opaque term around it."""


@dataclass(frozen=True, eq=False)
class Trigger:
    """A part of a law's conclusion, and what the conclusion says of it."""

    law: Law
    pattern: Term
    result: Term
    direction: int
    is_forward: bool = True
    """It is in the left side."""


def _kind(term: Term) -> object:
    """A pattern can match only a term of its own kind."""
    term = bare(term)
    if applied_slot(term):
        return term.op
    named = callee(term) or term
    if is_symbol(named):
        return term.op if is_slot(head(named)) else (term.op is ops.CALL, head(named).name)
    return {ops.SUBTRACT: ops.ADD, ops.DIVIDE: ops.MULTIPLY}.get(term.op, term.op) if term.op else None


def _is_telling(pattern: Term) -> bool:
    """Whether it would not match almost anywhere."""
    is_bare = all(is_slot(part) or part.op in _RING or not part.free for part in walk(pattern))
    return bool(pattern.free) and not (
        is_slot(pattern) or (is_bare and all(v.type.is_number for v in pattern.free))
    )


def triggers_of(law: Law) -> list[Trigger]:
    """A law of the paper is made anew for each step, and to keep it would keep that step's terms."""
    return (_library_triggers if law.provenance is Provenance.LIBRARY else _directed_triggers)(law)


def _directed_triggers(law: Law) -> list[Trigger]:
    left = {*walk(law.conclusion.args[0])} if law.conclusion.args else set()
    return [replace(trigger, is_forward=trigger.pattern in left) for trigger in _triggers(law)]


_library_triggers = lru_cache(maxsize=1024)(_directed_triggers)


def _triggers(law: Law) -> Iterator[Trigger]:
    conclusion = law.conclusion
    if conclusion.op is not ops.EQUAL and not (conclusion.op in ops.ORDERS and compares_numbers(conclusion)):
        return
    rising = 0 if conclusion.op is ops.EQUAL else 1 if conclusion.op in (ops.LESS, ops.AT_MOST) else -1
    left, right = conclusion.args
    sides = [(left, right, rising), (right, left, -rising)]
    for at, (side, other, direction) in enumerate(sides[: 1 + law.is_two_way]):
        if (at and not _has_a_body(side) and side.op is not ops.AT) or (
            direction and not (side.args or other.free)
        ):
            # The prover has the ranges of plain letters, and the other side is the one to look for.
            continue
        if _is_telling(side) and (
            side.op not in (ops.ADD, ops.SUBTRACT) or law.provenance is Provenance.LIBRARY
        ):
            yield Trigger(law, side, other, direction)
        if not law.is_two_way or any(name.endswith(APPLIED) for name in law.slots):
            # With a slot for a function, the other parts would match almost anything.
            return
        if side.op is ops.ABS and direction > 0:
            yield from _isolated(law, side.args[0], other, 1)
            yield from _isolated(law, side.args[0], -other, -1)
            if _is_telling(side.args[0]) and side.args[0].op not in (ops.ADD, ops.SUBTRACT):
                yield from (Trigger(law, side.args[0], other, 1), Trigger(law, side.args[0], -other, -1))
        elif not (at and law.provenance is Provenance.DEFINITION):
            yield from _isolated(law, side, other, direction)


def _has_a_body(term: Term) -> bool:
    return not all(is_symbol(each) and each.type.is_number for each in atoms(term))


def _isolated(law: Law, side: Term, other: Term, direction: int) -> Iterator[Trigger]:
    """The conclusion, solved for each factor of each summand of one side."""
    parts = list(summands(side)) if side.type.is_linear else []
    for at, (part, sign) in enumerate(parts):
        rest, product = (
            total([*summands(other), *((p, -s) for p, s in parts[:at] + parts[at + 1 :])]),
            factors(part),
        )
        cores = [(product_of(product.arrays), 1)] if product.arrays else list(product.numbers)
        # A plain letter among several factors is a scale, and seldom what the law is about.
        telling = [pair for pair in cores if _has_a_body(pair[0])] or [pair for pair in cores if pair[0].args]
        for core, power in telling or cores[: len(cores) == 1]:
            is_a_scale = direction and isinstance(core, Variable)
            if (
                power > 0
                and not is_a_scale
                and core != side
                and _is_telling(core)
                and core.op not in (ops.ADD, ops.SUBTRACT)
            ):
                scale = Product(
                    product.coefficient * sign, tuple(f for f in product.numbers if f[0] is not core), ()
                )
                inverse = Product(1 / scale.coefficient, tuple((f, -p) for f, p in scale.numbers), ())
                result = rest if inverse.term == ONE else inverse.term * rest
                yield Trigger(law, core, result, direction * seeming_sign(scale.term))


def applied(term: Term, move: Move) -> Term:
    return _put(term, move.replacement, move.path, move.opened)


def _put(part: Term, new: Term, path: Sequence[int], opened: Sequence[Variable]) -> Term:
    if not path:
        return new
    if path[0] >= len(part.args):
        raise IllTyped("An earlier move has changed the way to this place.")
    if isinstance(binder := part.args[path[0]], Binder):
        return over(part, opened[0], _put(binder.at(opened[0]), new, path[1:], opened[1:]))
    args = [_put(arg, new, path[1:], opened) if at == path[0] else arg for at, arg in enumerate(part.args)]
    return rebuilt_plainly(part, args)


class Mover:
    def __init__(
        self,
        laws: Sequence[Law],
        algebra: Algebra,
        failure: Term | None,
        is_worth_trying: Permit,
        draws: Drawn,
    ) -> None:
        self.is_worth_trying, self.draws = is_worth_trying, draws
        self.algebra, self.variables, self.failure = algebra, algebra.variables, failure
        self.matcher = Matcher(algebra)
        self.laws = [law for law in laws if law.failure is None or failure is not None]
        self._triggers: dict[object, list[Trigger]] = {}
        self._of_law: dict[Law, list[Trigger]] = {law: triggers_of(law) for law in self.laws}
        for trigger in (trigger for each in self._of_law.values() for trigger in each):
            self._triggers.setdefault(_kind(trigger.pattern), []).append(trigger)
        self._bodies: dict[Term, tuple[Variable, Term]] = {}
        self._matched: dict[tuple[Term, Term], list[Values]] = {}

    def spots(self, goal: Term) -> list[Spot]:
        found, pending = list[Spot](), [Spot(goal, (), (), -1, False)]
        for spot in islice(pending, _MOST_SPOTS):
            term = spot.term
            found += [spot] * bool(spot.path)
            for place, arg in enumerate(term.args):
                if not takes_a_value(term, place) or (
                    term.op and term.op.binds and not place and not is_symbol(arg) and arg.op
                ):
                    continue
                how, opened = slope(term, place) if spot.direction else None, spot.opened
                if isinstance(arg, Binder):
                    variable, arg = self.opened(term)
                    opened += (variable,)
                direction, is_averaged = spot.direction * how.sign if how else 0, term.op in ops.AVERAGES
                top = spot.top or (None if is_arithmetic(arg) else arg)
                pending.append(
                    Spot(arg, (*spot.path, place), opened, direction, spot.is_averaged or is_averaged, top)
                )
        return found

    def opened(self, operator: Term) -> tuple[Variable, Term]:
        if operator not in self._bodies:
            self._bodies[operator] = self.algebra.opened(operator)
        return self._bodies[operator]

    def moves(self, goal: Term, spent: Container[Law], left: Set[Term]) -> Iterator[tuple[Trigger, Move]]:
        """`left` are the opaque terms that do not cancel. Nothing is moved in the others."""
        spots = self.spots(goal)
        spots = [
            s
            for s in spots
            if not (s.top and s.top.args and s.top.type.is_number)
            or not left.isdisjoint(atoms(self.algebra.normal(s.top)))
        ]
        names = [{_kind(spot.term) for spot in spots if spot.path[0] == side} for side in (0, 1)]
        has_a_run = any(map(_may_come_of_a_run, walk(goal)))
        for spot in spots:
            for trigger in self._triggers_at(spot.term):
                law = trigger.law
                if law in spent or trigger.direction not in (0, spot.direction):
                    continue
                if (spot.is_averaged and not law.is_sure) or (law.failure is not None and spot.opened):
                    continue
                is_shared = isinstance(kind := _kind(spot.term), tuple) and kind in names[1 - spot.path[0]]
                if is_shared and trigger.direction and not trigger.result.free:
                    continue
                if (
                    trigger.direction
                    and law.failure is None
                    and spot.top == spot.term
                    and not (spot.term.args or _has_a_body(trigger.result))
                ):
                    continue
                if not trigger.direction and not _has_the_same_event(trigger.pattern, spot.term):
                    continue
                if _is_far_fetched(trigger, spot.term, goal) or (
                    law.is_unrolled and not (law.is_cited or has_a_run)
                ):
                    continue
                with suppress(IllTyped, TooLarge):
                    yield from ((trigger, move) for move in list(self._moves_at(trigger, spot, spots)))

    def _triggers_at(self, term: Term) -> list[Trigger]:
        kinds = [_kind(term), *[term.op] * (term.op in (ops.CALL, ops.AT))]
        kinds += [ops.INNER] * (term.op is ops.MULTIPLY and term.args[0].op is ops.TRANSPOSE)
        return [] if term.op is ops.VALUE else [t for kind in kinds for t in self._triggers.get(kind, ())]

    def _match(self, pattern: Term, term: Term) -> list[Values]:
        if (pattern, term) not in self._matched:
            self._matched[pattern, term] = self.matcher.matches(pattern, term, {})
        return self._matched[pattern, term]

    def _moves_at(self, trigger: Trigger, spot: Spot, spots: Sequence[Spot]) -> Iterator[Move]:
        matched = self._match(trigger.pattern, spot.term) or self._at_any_member(trigger, spot.term)
        found = [(values, None) for values in matched if not _steps_back(trigger.law, values, spots)]
        for values, frame in found or self._within_a_product(trigger, spot.term):
            pool = [
                other.term
                for other in spots
                if not other.term.free.intersection(other.opened[len(spot.opened) :])
                and other.opened[: len(spot.opened)] == spot.opened[: len(other.opened)]
                and other.path[: len(spot.path)] != spot.path
            ]
            for complete in self.completed(trigger.law, values, pool, spot.opened):
                result = substituted(trigger.result, complete, self.variables)
                if trigger.law.provenance is not Provenance.LIBRARY:
                    result = self.draws.shown(result, spot.opened)
                if result == ZERO and spot.term.type.is_array:
                    result = ZERO * spot.term
                yield Move(
                    Use(trigger.law, complete),
                    spot.path,
                    spot.opened,
                    frame.at(result) if frame else result,
                    frame,
                )

    def _at_any_member(self, trigger: Trigger, term: Term) -> list[Values]:
        """In X_{f,i} for every f, any symbol of the term may be the f."""
        names = [slot.name for slot in slots_in(trigger.pattern) if slot.name in trigger.law.every]
        members = dict.fromkeys(part for part in walk(term) if names and is_symbol(part) and not part.loose)
        seeds = ({name: member} for name in names for member in members if not member.type.is_array)
        return [values for seed in seeds for values in self.matcher.matches(trigger.pattern, term, seed)]

    def _within_a_product(self, trigger: Trigger, term: Term) -> Iterator[tuple[Values, Binder | None]]:
        """AS in XASy."""
        if (
            trigger.direction
            or trigger.pattern.op is not ops.MULTIPLY
            or trigger.law.provenance is Provenance.LIBRARY
        ):
            return
        whole, length = factors(term), len(factors(trigger.pattern).arrays)
        for start in range(len(whole.arrays) - length + 1) if length > 1 else ():
            part = product_of(whole.arrays[start : start + length])
            for values in self._match(trigger.pattern, part):
                hole = self.variables.named_as(Variable("\\cdot", part.type))
                word = (*whole.arrays[:start], hole, *whole.arrays[start + length :])
                yield values, bind(hole, Apply(ops.MULTIPLY, whole._replace(arrays=()).term, *word))

    def completed(
        self, law: Law, values: Values, pool: Sequence[Term], opened: Sequence[Variable] = ()
    ) -> Iterator[Values]:
        """Values for the slots that one part left open: from the hypotheses, the rest of the goal, or their letters."""
        options = [values]
        if law.failure is not None and self.failure is not None and is_open(law.failure, values):
            options = self.matcher.matches(law.failure, self.failure, values) or options
        options = [each for each in options if self._is_plausible(law, each)]
        options = self._by_hypotheses(law, options)
        for pattern in [*(t.pattern for t in self._of_law[law][1:]), *_parts_of_the_right(law)]:
            plausible = (each for each in options if self._is_plausible(law, each))
            options = [
                more
                for each in islice(plausible, _MOST_COMPLETIONS)
                for more in self._by_pool(pattern, each, pool)
            ]
        options = [each for each in options if self._is_plausible(law, each)]
        if law.provenance is Provenance.LIBRARY:
            options = self._by_hypotheses(law, options[:_MOST_COMPLETIONS])
        letters = {self.variables.letters[each]: each for each in opened}
        whole = [each for each in options if each.keys() >= law.slots.keys()]
        options = [each for each in whole if not _is_made_up(each, values, pool)] or options
        for each in options[:_MOST_COMPLETIONS]:
            if each.keys() >= law.slots.keys() or law.provenance is not Provenance.LIBRARY:
                yield self.with_own_letters(law, each, letters)

    def with_own_letters(self, law: Law, values: Values, letters: dict[str, Variable]) -> Values:
        """`letters` has the variable that stands for each bound one."""
        missing = (slot for name, slot in law.slots.items() if name not in values)
        return {**values, **{slot.name: self._own_letter(slot, law, letters) for slot in missing}}

    def _by_hypotheses(self, law: Law, options: list[Values]) -> list[Values]:
        for hypothesis in law.hypotheses:
            # That one parameter of a fact is below another gives the value of neither.
            if law.provenance is not Provenance.LIBRARY or not _relates_parameters(hypothesis, law):
                options = [more for own in options for more in self._by_hypothesis(hypothesis, own) or [own]]
        return options

    def _is_plausible(self, law: Law, values: Values) -> bool:
        """Whether the hypotheses in words may be granted, as far as their slots have values."""
        for hypothesis in law.hypotheses:
            if (
                hypothesis.op in (ops.FOR_ALL, ops.OTHER)
                and is_worded(hypothesis)
                and not is_open(hypothesis, values)
            ):
                claim, bound = substituted(hypothesis, values, self.variables), []
                while claim.op is ops.FOR_ALL:
                    variable, claim = self.algebra.opened(claim)
                    bound.append(variable)
                condition = self.variables.named(
                    Condition(Need.WORDED, claim, is_cited=law.is_cited, others=(*bound,))
                )
                if not (self.is_worth_trying(condition) or self.nearby(claim)):
                    return False
        return True

    def _own_letter(self, slot: Variable, law: Law, letters: dict[str, Variable]) -> Term:
        name = letter_of(slot.name)
        if not slot.name.endswith(APPLIED):
            return letters.get(name) or Variable(name, slot.type)
        use = next(part for part in walk(*law.terms) if slot in part.args)
        holes = [self.variables.named_as(Variable("\\cdot", index.type)) for index in use.args[1:]]
        value: Term = Apply(ops.AT, Variable(name, slot.type), *holes)
        for hole in reversed(holes):
            value = bind(hole, value)
        return value

    def _by_pool(self, pattern: Term, values: Values, pool: Sequence[Term]) -> list[Values]:
        if not is_open(pattern, values):
            return [values]
        if is_slot(pattern) or (
            pattern.op is ops.AT and not any(is_open(i, values) for i in pattern.args[1:])
        ):
            kinds: list[object] = [ops.CALL, ops.AT, ops.MEAN, None]
        elif (slot := applied_slot(pattern)) and isinstance(body := values.get(slot[0].name), Binder):
            kinds = [_kind(body.body)]
        else:
            kinds = [_kind(pattern), *[ops.MULTIPLY] * (pattern.op is ops.INNER)]
        alike = dict.fromkeys(
            term for term in pool if term.free and (_kind(term) in kinds or term.op in kinds)
        )
        found = [each for term in alike for each in self.matcher.matches(pattern, term, values)]
        # To match ‖y - x‖ with any norm makes up an x. A later part may find one that the goal has.
        return [values, *found] if all(_is_made_up(each, values, pool) for each in found) else found

    def _by_hypothesis(self, hypothesis: Term, values: Values) -> list[Values]:
        """In a ≤ X_i, what the paper says of X_i gives a."""
        while hypothesis.op is ops.FOR_ALL and is_open(hypothesis, values):
            if is_open(hypothesis.args[0], values):
                return []
            domain = substituted(hypothesis.args[0], values, self.variables)
            hypothesis = binder_of(hypothesis).at(
                self.variables.fresh(Apply(ops.FOR_ALL, domain, hypothesis.args[1]))
            )
        if hypothesis.op is ops.OTHER and is_open(hypothesis, values):
            return list(self._by_words(hypothesis, values))
        if hypothesis.op not in (ops.EQUAL, *ops.ORDERS):
            return []
        low, high = ascending(hypothesis).args
        for known, wanted, direction in ((low, high, 1), (high, low, -1)):
            if is_open(wanted, values) and not is_open(known, values) and any(slots_in(known)):
                term = substituted(known, values, self.variables)
                bounds = self.bounds(term, 0 if hypothesis.op is ops.EQUAL else direction)
                bounds = [
                    bound for bound in bounds if not bound.free & (hypothesis.free - {*slots_in(hypothesis)})
                ]
                return [found for bound in bounds for found in self.matcher.matches(wanted, bound, values)]
        return []

    def _by_words(self, hypothesis: Term, values: Values) -> Iterator[Values]:
        """In "f is L-smooth", what the paper says of f gives L."""
        known = [at for at, term in enumerate(hypothesis.args) if not is_open(term, values)]
        for law in self.laws:
            stated = law.conclusion
            if stated.op is ops.OTHER and label_of(stated) == label_of(hypothesis) and known:
                subject = substituted(hypothesis.args[known[0]], values, self.variables)
                for own in self._match(stated.args[known[0]], subject)[:1]:
                    if not is_open(stated, own):
                        yield from self.matcher.matches(
                            hypothesis, substituted(stated, own, self.variables), values
                        )

    def bounds(self, term: Term, direction: int) -> list[Term]:
        """What the paper sets against the term."""
        if value_of(term) is not None:
            return [term]
        found = [
            substituted(trigger.result, values, self.variables)
            for trigger, values in self._stated(term)
            if trigger.direction == direction
        ]
        for low, high in (ascending(law.conclusion).args for law in self._ranges.get(term, ()) if direction):
            found += [high] * (direction > 0 and low == term) + [low] * (direction < 0 and high == term)
        if not found and term.op is ops.INDICATOR and direction:
            return [ZERO + 1 if direction > 0 else ZERO]
        if not found and term.op is ops.NEGATE:
            return [-bound for bound in self.bounds(term.args[0], -direction)]
        return list(dict.fromkeys(found))

    @cached_property
    def _ranges(self) -> dict[Term, list[Law]]:
        """The laws that set a plain letter against a numeral, and so make no move."""
        found: dict[Term, list[Law]] = {}
        for law in self.laws:
            if law.provenance is Provenance.PAPER and law.conclusion.op in ops.ORDERS and not law.slots:
                sides = [side for side in law.conclusion.args if side.free]
                if len(sides) == 1 and not sides[0].args and law.is_sure and law.failure is None:
                    found.setdefault(sides[0], []).append(law)
        return found

    def _stated(self, term: Term, *, is_any_bound: bool = False) -> Iterator[tuple[Trigger, Values]]:
        for trigger in self._triggers_at(bare(term)):
            law = trigger.law
            if (
                law.provenance is Provenance.PAPER
                and law.failure is None
                and (is_any_bound or _is_a_range(trigger))
            ):
                for values in self._match(trigger.pattern, term)[:1]:
                    letters = {self.variables.letters.get(each, ""): each for each in term.free}
                    yield trigger, self.with_own_letters(law, values, letters)

    @cached_property
    def _as_written(self) -> list[tuple[Use, set[Term]]]:
        """The paper's inequalities at their own letters, each with its opaque terms."""
        found = []
        for law in self.laws:
            is_telling = law.conclusion.op in ops.ORDERS or moment_of(law.conclusion) is not None
            is_telling |= law.conclusion.op is ops.EQUAL and law.conclusion.args[1] == ONE
            if law.provenance is Provenance.PAPER and is_telling and not law.is_unrolled:
                with suppress(IllTyped):
                    values = self.with_own_letters(law, {}, {})
                    statement = substituted(law.conclusion, values, self.variables)
                    found.append((Use(law, values), self._opaque(atoms(statement))))
        return found

    def _opaque(self, terms: Sequence[Term]) -> set[Term]:
        """In normal form, so a variance stands for the means that it is made of."""
        found = set[Term]()
        for term in (term for term in terms if term.args):
            found.update(each for each in atoms(self.algebra.normal(term)) if each.args)
        return found

    def nearby(self, claim: Term) -> list[Use]:
        """The paper's laws that state the claim, or that give the range of one of its terms."""
        found: dict[tuple[Law, str], Use] = {}
        with suppress(IllTyped):
            if claim.op not in ops.COMPARISONS:
                stating = (law for law in self.laws if law.conclusion.op is claim.op)
                matched = ((law, each) for law in stating for each in self._match(law.conclusion, claim)[:1])
                return [Use(law, values) for law, values in matched if values.keys() >= law.slots.keys()]
            terms = atoms(claim) if compares_numbers(claim) else claim.args
            forms = [*filter(None, map(as_a_form, terms))]
            for term in (*terms, *forms, *(side for side in claim.args if side.op is ops.ABS)):
                found.update({(law, str({})): Use(law, {}) for law in self._ranges.get(term, ())})
                for trigger, values in self._stated(term, is_any_bound=term in forms):
                    substituted(trigger.law.conclusion, values, self.variables)
                    found[trigger.law, str(values)] = Use(trigger.law, values)
            opaque = self._opaque(terms)
            for use, own in self._as_written if opaque else ():
                if own & opaque and len(own - opaque) < 2:
                    found.setdefault((use.law, str(use.values)), use)
                    about = moment_of(use.law.conclusion)
                    for other, _ in self._as_written if about else ():
                        if moment_of(other.law.conclusion) == about:
                            found.setdefault((other.law, str(other.values)), other)
        return list(found.values())


def moment_of(equation: Term) -> str | None:
    """The name of the variable whose mean or variance it gives."""
    if equation.op is not ops.EQUAL or equation.args[0].op not in _MOMENTS:
        return None
    body = binder_of(equation.args[0]).body
    return head(body).name if is_symbol(body) else None


def _is_made_up(found: Values, before: Values, pool: Sequence[Term]) -> bool:
    return any(value.op in _RING and value not in pool for name, value in found.items() if name not in before)


def _relates_parameters(hypothesis: Term, law: Law) -> bool:
    sides = hypothesis.args if hypothesis.op in ops.ORDERS else [hypothesis]
    return all(isinstance(side, Variable) and is_slot(side) and side.name not in law.random for side in sides)


def _is_a_range(trigger: Trigger) -> bool:
    """Whether it sets the term against numbers and plain letters."""
    return all(not term.args for term in atoms(trigger.result))


def _has_the_same_event(pattern: Term, term: Term) -> bool:
    """The matcher takes > for ≥, which will do for a bound and not for an equation."""
    if pattern.op is not ops.PROBABILITY or binder_of(pattern).body.op not in ops.ORDERS:
        return True
    return ascending(binder_of(pattern).body).op is ascending(binder_of(term).body).op


def _may_come_of_a_run(term: Term) -> bool:
    """Whether unrolling a recurrence could give it: a first member, a sum, a product, or a count of steps."""
    if term.op is ops.AT:
        return not term.args[1].free and not term.args[1].loose
    is_a_count = term.op in (ops.MULTIPLY, ops.DIVIDE, ops.POWER) and any(
        isinstance(each, Variable) and each.name in _ROUNDS for each in term.args
    )
    return (
        is_a_count or term.op in (ops.SUM, ops.PRODUCT) or (term.op is ops.POWER and bool(term.args[1].free))
    )


def _is_far_fetched(trigger: Trigger, term: Term, goal: Term) -> bool:
    """A fact about every power is not guessed for a square, and an optimum is not written out for nothing."""
    if trigger.result.op in (ops.ARGMIN, ops.ARGMAX):
        return trigger.result.op.name not in goal.key
    is_a_guess = trigger.law.provenance is Provenance.LIBRARY and not trigger.law.is_cited
    is_a_power = trigger.pattern.op is term.op is ops.POWER
    return is_a_guess and is_a_power and is_slot(trigger.pattern.args[1]) and not term.args[1].free


def _steps_back(law: Law, values: Values, spots: Sequence[Spot]) -> bool:
    """Whether it takes x_t for x_{(t-1)+1}, though the goal has no t - 1. That could go on for ever."""
    shifted = [value for value in values.values() if value.op is ops.SUBTRACT and value.args[1] == ONE]
    is_a_recurrence = law.provenance is not Provenance.LIBRARY and not law.is_unrolled
    is_before_the_start = law.conclusion.args[0].op is ops.AT and -ONE in values.values()
    return is_a_recurrence and (
        is_before_the_start
        or any(all(value not in walk(spot.term) for spot in spots[:8]) for value in shifted)
    )


@lru_cache(maxsize=64)
def _parts_of_the_right(law: Law) -> list[Term]:
    """The largest first. A slot that is a whole summand, as a mean is, comes last."""
    found: list[Term] = []
    for part, _ in summands(law.conclusion.args[1]):
        cores = [
            core.args[0] if core.op is ops.POWER and core.args[0].args else core
            for core, _ in factors(part).numbers
        ]
        found += (
            [part] * (law.provenance is Provenance.LIBRARY) if is_slot(part) else filter(_is_telling, cores)
        )
    return sorted(found, key=lambda part: -part.size)
