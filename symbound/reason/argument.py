"""Turns a typed comparison into a scalar claim, adding what is known about its opaque terms."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice, product

from symbound.prover.decide import Claim, Decision, Effort, Verdict
from symbound.reason.algebra import Variables, is_fresh
from symbound.reason.arrays import is_identity
from symbound.reason.conditions import Budget, Condition, Fact, Need, Permit
from symbound.reason.extents import as_facts
from symbound.reason.identities import identities
from symbound.reason.insides import Insides
from symbound.reason.inverses import vanishes
from symbound.reason.lemmas import lemmas_on
from symbound.reason.monotone import beside_integrals
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, Polynomial, Word, add, product_of, to_term
from symbound.reason.restating import can_be_restated, restatements
from symbound.reason.standing import (
    domain_of,
    finite_by,
    finiteness,
    has_open_power,
    inner_arithmetic,
    may_be_infinite,
)
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, compares_numbers, negated, says_whole
from symbound.typed.scalar import atoms, is_arithmetic, to_relation
from symbound.typed.symbols import is_a_value_of, is_symbol
from symbound.typed.terms import (
    ONE,
    ZERO,
    Apply,
    Constant,
    Term,
    equal,
    label_of,
    rebuilt,
    replaced,
    value_of,
    walk,
)
from symbound.typed.types import INTEGER, MATRIX, UNKNOWN

_MOST_DEPTH = 4
_MOST_INSIDES = 24
"""So many comparisons inside operators are tried for one goal. Nested sums would take thousands."""
_MOST_CASES = 3
_MOST_WORD_PAIRS = 6
_NO_LAW = Decision(Verdict.UNKNOWN, "No law applies to terms of these types.")
_UNBOUNDED = Decision(Verdict.REFUTED, "No premise bounds one of its terms.")
_SAME = Decision(Verdict.PROVED, "The sides have one normal form.")
_IDENTITY = Constant("I", MATRIX)


@dataclass(frozen=True)
class Attempt:
    """A refutation is of the scalar claim, in which each opaque term may take any value."""

    decision: Decision
    conditions: tuple[Condition, ...] = ()
    terms: Mapping[str, Term] = field(default_factory=dict)
    """What each variable of the scalar claim stands for."""


def is_shadow(term: Term) -> bool:
    return term.op is ops.VALUE and label_of(term) == "shadow"


@dataclass
class Reasoner:
    """Argues about one step."""

    budget: Budget
    permit: Permit
    variables: Variables = field(default_factory=Variables)
    _insides_tried: int = 0

    def normaliser(self, facts: Sequence[Fact]) -> Normaliser:
        def decides(comparison: Term) -> bool | None:
            sides = [value_of(side) for side in comparison.args]
            if comparison.op is ops.AT_MOST and sides[0] is not None and sides[1] is not None:
                return sides[0] <= sides[1]
            if not compares_numbers(comparison) or comparison.loose:
                return False
            near = touching(comparison, [fact for fact in facts if fact.is_sure and is_plain(fact.statement)])
            for claim, answer in ((comparison, True), (negated(comparison), False)):
                if self._scalar(claim, [fact.statement for fact in near], Effort.QUICK).decision.proved:
                    return answer
            return None

        return Normaliser(facts, self.permit, self.budget, self.variables, decides)

    def standing(self, goal: Term, facts: Sequence[Fact]) -> list[Condition]:
        """The conditions under which the goal's opaque terms have values."""
        found = list(finiteness(goal, self._finite(facts)))
        insides = atoms(goal) if compares_numbers(goal) else goal.args
        for part, given in (each for inside in insides for each in inner_arithmetic(inside, self.variables)):
            part = ONE / part.args[1] if part.op is ops.DIVIDE and part.args[1].type.is_number else part
            known = [*(fact.statement for fact in facts if fact.is_sure), *given]
            if not (is_arithmetic(part) and self._is_defined(part, known)):
                found.append(Condition(Need.DEFINED))
                break
        return list(dict.fromkeys(found))

    def _finite(self, facts: Sequence[Fact]) -> set[Term]:
        statements = [fact.statement for fact in facts if may_be_infinite(fact.statement, ())]
        plain = Normaliser([], lambda _: False, self.budget, self.variables, lambda _: None)
        return finite_by(statements, plain) if statements else set()

    def with_infinite_terms(self, facts: Sequence[Fact], given: Sequence[Fact]) -> list[Fact]:
        """Those that have a term which `given` allows to be infinite. From a + ∞ ≤ b + ∞, no a ≤ b follows."""
        finite = self._finite(given)
        return [
            f for f in facts if f.statement.op in ops.COMPARISONS and may_be_infinite(f.statement, finite)
        ]

    def _is_defined(self, term: Term, known: Sequence[Term]) -> bool:
        algebra = self.normaliser([])
        bounds = [bound for atom in atoms(term) if atom.args for bound in _bounds(atom, algebra)]
        return self._scalar(equal(term, term), [*known, *bounds], Effort.QUICK).decision.proved

    def attempt(
        self, goal: Term, facts: Sequence[Fact], *, effort: Effort = Effort.ROUTINE, depth: int = 0
    ) -> Attempt:
        """Inside an operator, where `depth` is above 0, the facts are in normal form already."""
        algebra = self.normaliser(facts)
        if goal.op is ops.SUBSET or (lowered := _lowered(goal, algebra)) is None:
            return Attempt(_NO_LAW)
        if _is_an_identity_of_inverses(goal, algebra):
            return Attempt(_SAME, tuple(algebra.conditions))
        found = self._as_it_stands(goal, lowered, facts, algebra, effort, depth)
        if found.decision.proved or found.decision.verdict is Verdict.VACUOUS or depth >= _MOST_DEPTH:
            return found
        other = self._restated(lowered, facts, algebra, effort, depth) if can_be_restated(lowered) else None
        return other if other and other.decision.proved else found

    def _restated(
        self, goal: Term, facts: Sequence[Fact], algebra: Normaliser, effort: Effort, depth: int
    ) -> Attempt | None:
        """A second attempt, with other forms for the opaque terms of a goal that is in normal form."""
        if not (values := restatements(atoms(goal), algebra)):
            return None
        goal = algebra.outer(_with_values(goal, {term: value.term for term, value in values.items()}))
        told = [algebra.outer(equal(term, value.term)) for term, value in values.items()]
        told += [algebra.outer(each) for value in values.values() for each in value.given]
        return self._as_it_stands(goal, goal, [*facts, *map(Fact, told)], algebra, effort, depth)

    def _as_it_stands(
        self,
        goal: Term,
        lowered: Term,
        facts: Sequence[Fact],
        algebra: Normaliser,
        effort: Effort,
        depth: int,
    ) -> Attempt:
        if not depth:
            self._insides_tried = 0
            facts = [
                replace(fact, statement=each)
                for fact in facts
                if (each := fact.statement if fact.call else _lowered(fact.statement, algebra))
            ]
        stated = [fact.statement for fact in facts if not fact.call and fact.statement.op is not ops.SUBSET]
        stated += [
            algebra.outer(each) for fact in facts if fact.call for each in self._at_calls(fact, lowered)
        ]
        if (
            depth
            and lowered.op in (ops.EQUAL, ops.AT_MOST, ops.AT_LEAST)
            and not algebra.expand(lowered.args[0] - lowered.args[1])
        ):
            return Attempt(_SAME, tuple(algebra.conditions))

        def decided(*lemmas: Term) -> Attempt:
            given = [*stated, *lemmas]
            if _is_hopeless(lowered, given, algebra, is_inside=depth > 0):
                return Attempt(_UNBOUNDED)
            given += [
                bound for term in atoms(lowered, *given) if term.args for bound in _bounds(term, algebra)
            ]
            found = self._scalar(lowered, given, effort)
            if not found.decision.proved and found.decision.verdict is not Verdict.VACUOUS:
                found = self._by_cases(lowered, given, effort) or found
            return replace(found, conditions=tuple(algebra.conditions))

        found = decided()
        if found.decision.proved or found.decision.verdict is Verdict.VACUOUS or depth >= _MOST_DEPTH:
            return found
        own = atoms(lowered)
        if not any(term.args for term in own):
            return found

        def holds(comparison: Term, given: Sequence[Term], is_averaged: bool) -> bool:
            self._insides_tried += 1
            if self._insides_tried > _MOST_INSIDES:
                return False
            known = [fact for fact in facts if fact.is_sure or not is_averaged]
            known += [Fact(each) for statement in given if (each := _lowered(statement, algebra))]
            known += [Fact(each) for each in given if each.op is ops.MEMBER and not says_whole(each)]
            known += [*self._instances(known, comparison, algebra)]
            inner = self._inside(comparison, touching(comparison, known), depth + 1)
            return inner.decision.proved and algebra.assumes(*inner.conditions)

        parts = atoms(lowered, *filter(compares_numbers, stated))
        terms = [term for term in parts if term.args]
        equated = frozenset(
            v for fact in facts if fact.statement.op is ops.EQUAL for v in fact.statement.free
        )

        def comparisons_about(body: Term) -> list[Term]:
            general = [each.statement for each in self._instances(facts, body, algebra)]
            general += [
                algebra.outer(each) for fact in facts if fact.call for each in self._at_calls(fact, body)
            ]
            return [ascending(each) for each in (*stated, *general) if each.op in ops.ORDERS]

        insides = Insides(algebra, holds, comparisons_about, equated, depth)
        lemmas = lemmas_on(parts, algebra, is_equation=goal.op is ops.EQUAL)
        premised = [term for term in atoms(*terms, *lemmas) if term.args and term not in own]
        lemmas += [*insides.lemmas(lowered, premised), *_word_lemmas(terms, algebra, insides)]
        if goal.op is not ops.EQUAL:
            lemmas += beside_integrals(own, algebra, lambda claim, given: holds(claim, given, False))
        return decided(*lemmas) if lemmas else found

    def _at_calls(self, fact: Fact, comparison: Term) -> Iterator[Term]:
        """A fact about all values of a function, at each that the comparison has. Its letter may be bound."""
        assert fact.call
        for term in dict.fromkeys(
            part for part in walk(comparison) if part.op is ops.CALL and not part.loose
        ):
            if term.type.is_number and is_a_value_of(term, fact.call, fact.statement, self.variables.letters):
                yield replaced(fact.statement, {fact.call: term})

    def _instances(self, facts: Sequence[Fact], comparison: Term, algebra: Normaliser) -> Iterator[Fact]:
        """Each fact that holds for every value of a letter, at the variable that an operator has for that letter."""
        opened = {
            self.variables.letters[each]: each
            for each in sorted(comparison.free, key=lambda v: v.key)
            if is_fresh(each)
        }
        for fact in facts:
            letters = (
                dict.fromkeys(fact.general, *opened.values())
                if len(opened) == len(fact.general) == 1
                else opened
            )
            values: dict[Term, Term] = {
                v: letters[v.name] for v in fact.statement.free if v.name in fact.general & letters.keys()
            }
            fits = all(
                old.type == UNKNOWN
                or old.type.kind is new.type.kind
                or (old.type.is_number and new.type.is_number)
                for old, new in values.items()
            )
            if values and fits and compares_numbers(instance := replaced(fact.statement, values)):
                yield replace(fact, statement=algebra.outer(instance))

    def _inside(self, comparison: Term, facts: Sequence[Fact], depth: int) -> Attempt:
        """Inside an operator, the terms are taken to be defined."""
        found = self.attempt(comparison, facts, depth=depth)
        if found.decision.verdict is not Verdict.UNDEFINED:
            return found
        conditions = [Condition(Need.DEFINED), *[Condition(Need.POSITIVE_BASES)] * has_open_power(comparison)]
        if not all(map(self.permit, conditions)):
            return found
        needed = domain_of(self.normaliser(facts).outer(comparison))
        found = self.attempt(comparison, [*facts, *map(Fact, needed)], depth=depth)
        return replace(found, conditions=(*found.conditions, *conditions))

    def _scalar(
        self, goal: Term, given: Iterable[Term], effort: Effort, about: Sequence[Term] = ()
    ) -> Attempt:
        given = list(dict.fromkeys(given))
        whole = {statement.args[0] for statement in given if says_whole(statement)}
        comparisons = _needed([goal, *about], list(filter(compares_numbers, given)), whole)
        names = {term: f"v{place}" for place, term in enumerate(atoms(goal, *comparisons))}
        integers = frozenset(name for term, name in names.items() if term in whole or term.type == INTEGER)
        relations = [to_relation(comparison, names.__getitem__) for comparison in (goal, *comparisons)]
        claim = Claim((relations[0],), tuple(relations[1:]), integers)
        decision = self.budget.ask(claim, Effort.QUICK)
        if decision.verdict is Verdict.UNKNOWN and effort > Effort.QUICK:
            decision = self.budget.ask(claim, effort)
        return Attempt(decision, terms={name: term for term, name in names.items()})

    def _by_cases(self, goal: Term, given: list[Term], effort: Effort) -> Attempt | None:
        """Each indicator is 1 where its event happens, and 0 where it does not."""
        events = [term for term in atoms(goal) if term.op is ops.INDICATOR and compares_numbers(term.args[0])]
        if not 0 < len(events) <= _MOST_CASES:
            return None
        found, is_decided = None, len(events) == len(atoms(goal))
        for outcome in product((True, False), repeat=len(events)):
            values: dict[Term, Term] = {
                event: ONE if happens else ZERO for event, happens in zip(events, outcome, strict=True)
            }
            case = [
                event.args[0] if value == ONE else negated(event.args[0]) for event, value in values.items()
            ]
            known = [
                *(_with_values(each, values) for each in given if compares_numbers(each)),
                *filter(says_whole, given),
            ]
            # The case is part of the goal, so that no premise about it is left out.
            trial = self._scalar(_with_values(goal, values), [], effort) if is_decided else None
            if trial is None or not trial.decision.proved:
                trial = self._scalar(_with_values(goal, values), [*known, *case], effort, about=case)
            if trial.decision.proved:
                found = trial
            elif trial.decision.verdict is not Verdict.VACUOUS:
                return None
        return found


def _is_an_identity_of_inverses(goal: Term, algebra: Normaliser) -> bool:
    if goal.op is not ops.EQUAL or not goal.args[0].type.is_array or ops.INVERSE.name not in goal.key:
        return False
    is_alike = goal.args[0].type.kind is goal.args[1].type.kind
    difference = algebra.expand(goal.args[0] - goal.args[1]) if is_alike else {}
    # The prover has not seen the scalar factors, which may have no value.
    return (
        bool(difference) and vanishes(algebra, difference) and algebra.assumes(Condition(Need.SIDES_DEFINED))
    )


def _with_values(term: Term, values: Mapping[Term, Term]) -> Term:
    """Outside the opaque terms alone."""
    if is_arithmetic(term) or compares_numbers(term):
        return rebuilt(term, [_with_values(arg, values) for arg in term.args])
    return values.get(term, term)


def _needed(goals: Sequence[Term], comparisons: list[Term], whole: set[Term]) -> list[Term]:
    """Without those that share no term with the goal or with each other, or that only bound a term of their own."""
    reached, terms = {*atoms(*goals)}, {each: {*atoms(each)} for each in comparisons}
    while reached:
        counts = Counter(term for found in terms.values() for term in found)
        idle = [
            each
            for each in terms
            if any(
                counts[side] == 1 and side not in reached | whole and side not in atoms(other)
                for side, other in (each.args, each.args[::-1])
            )
        ]
        if not idle:
            break
        del terms[idle[0]]
    kept: set[Term] = set()
    while more := [
        each
        for each in terms
        if each not in kept and (terms[each] & reached or not (reached and terms[each]))
    ]:
        kept.update(more)
        reached = reached and reached.union(*(terms[each] for each in more))
    return [each for each in comparisons if each in kept]


def is_plain(statement: Term) -> bool:
    return says_whole(statement) or (
        compares_numbers(statement) and not any(p.op and p.op.binds for p in walk(statement))
    )


def touching(term: Term, facts: Sequence[Fact]) -> list[Fact]:
    """The facts about a part of the term, and the plain facts about the letters in those."""
    parts = {part for part in walk(term) if part.free}
    near = [fact for fact in facts if parts.intersection(_terms_of(fact.statement))]
    reached = term.free.union(*(fact.statement.free for fact in near))

    def is_near(statement: Term) -> bool:
        terms = _terms_of(statement)
        return (bool(statement.free & term.free) and len(terms) < 4) or (
            statement.free <= reached and all(map(is_symbol, terms))
        )

    has_operators = any(part.op and part.op.binds for part in parts)
    return [
        fact
        for fact in facts
        if fact in near or fact.call or is_near(fact.statement) or (fact.general and has_operators)
    ]


def _terms_of(statement: Term) -> list[Term]:
    found = atoms(statement.args[0]) if says_whole(statement) else atoms(statement)
    return [term.args[0] if is_shadow(term) else term for term in found]


def _bounds(term: Term, algebra: Normaliser) -> Iterator[Term]:
    yield from as_facts(term, algebra.extent(term))
    if term.op is ops.INDICATOR and compares_numbers(term.args[0]):
        for inner in atoms(term.args[0]):
            yield from as_facts(inner, algebra.extent(inner)) if inner.args else ()


def _lowered(statement: Term, algebra: Normaliser) -> Term | None:
    """As a statement about numbers, in normal form."""
    if compares_numbers(statement):
        return algebra.outer(statement)
    if says_whole(statement) or statement.op is ops.SUBSET:
        return statement
    if statement.op is not ops.EQUAL:
        return None
    left, right = statement.args
    if (
        left.type.kind is not right.type.kind
        and ZERO not in statement.args
        and UNKNOWN not in (left.type, right.type)
    ):
        return None
    return equal(*(to_term(_shadows(algebra.expand(side), algebra)) for side in statement.args))


def _shadows(polynomial: Polynomial, algebra: Normaliser) -> Polynomial:
    """Each product of arrays becomes its value under one linear map to the numbers.

    The map is arbitrary, so an equation holds of the arrays if it holds of their shadows.
    """

    def shadow(word: Word) -> Term:
        is_one = len(word) == 1 and is_identity(algebra, word[0])
        is_one = is_one and not (word[0].op is ops.AT and not algebra.assumes(Condition(Need.FITS)))
        return Apply(ops.VALUE, _IDENTITY if is_one else product_of(word), label="shadow")

    return add(
        *(
            {
                Monomial(monomial.powers | {(shadow(monomial.word), 1)})
                if monomial.word
                else monomial: coefficient
            }
            for monomial, coefficient in polynomial.items()
        )
    )


def _word_lemmas(terms: Sequence[Term], algebra: Normaliser, insides: Insides) -> Iterator[Term]:
    """Equations between the shadows of arrays that differ only inside."""
    words = [term.args[0] for term in terms if is_shadow(term) and term.args[0].op and term.args[0].op.binds]
    for first, second in islice(combinations(words, 2), _MOST_WORD_PAIRS):
        if insides.have_one_shape(first, second) and insides.are_equal(first, second):
            yield equal(*(Apply(ops.VALUE, word, label="shadow") for word in (first, second)))
    calls = [term.args[0] for term in terms if is_shadow(term) and term.args[0].op is ops.CALL]
    for identity in identities([word for word in (*words, *calls) if word.type.is_array], algebra):
        if lowered := _lowered(identity, algebra):
            yield lowered


def _is_hopeless(goal: Term, given: Sequence[Term], algebra: Normaliser, *, is_inside: bool) -> bool:
    """Whether a term that nothing bounds can tip the relation alone. Most calls of the prover would end here."""
    others = atoms(*filter(compares_numbers, given))
    loose = [term for term in atoms(goal) if term not in others and (is_inside or not is_symbol(term))]
    if not loose or goal.op is ops.UNEQUAL or any(term.op is ops.INDICATOR for term in atoms(goal)):
        return False
    smaller, larger = ascending(goal).args
    gap = algebra.expand(larger - smaller)
    for term in loose:
        holding = [monomial for monomial in gap if term in atoms(*monomial.factors)]
        if len(holding) != 1 or (term, 1) not in holding[0].powers:
            continue
        extent, rises = algebra.extent(term), gap[holding[0]] > 0
        is_plain = all(base == term or algebra.extent(base).is_positive for base in holding[0].factors)
        is_unbounded = isinstance(extent.low if rises else extent.high, float)
        if is_plain and (goal.op is ops.EQUAL or is_unbounded):
            return True
    return False
