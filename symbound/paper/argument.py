"""Turns a step with opaque terms into a scalar claim, adding what is known about those terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, product
from operator import itemgetter
from time import monotonic

from symbound.formula.nodes import ONE, ZERO, Expr, Number, Relation, Sign
from symbound.formula.tex.arrays import Arrays
from symbound.formula.tex.naming import Names
from symbound.formula.tex.terms import (
    Kind,
    Term,
    can_rename,
    descend,
    free_letters,
    outer_terms,
    renamed,
    symbol,
)
from symbound.paper.facts import Fact, domain, membership
from symbound.paper.normal import (
    DEFINED,
    EXTREMA,
    FINITE,
    Normaliser,
    Polynomial,
    as_formula,
    index_letter,
    is_finite,
)
from symbound.paper.standard import is_monotone, signs, standard_facts
from symbound.paper.step import Origin, Premise
from symbound.prover.decide import Claim, Decision, Effort, Verdict, decide

_MOST_PAIRS = 4
_MOST_DEPTH = 4
_OPENED_INDICES = 200  # Past every standard index.
_LEAST_SECONDS = 0.05


@dataclass(frozen=True)
class Attempt:
    decision: Decision
    names: Names
    conditions: tuple[str, ...]


@dataclass
class Arguer:
    """Argues about one step. Its formulas have been protected by `arrays`."""

    arrays: Arrays
    constants: frozenset[Term]
    ranged: frozenset[Term]
    """Those whose range the author declared."""
    deadline: float
    _decided: dict[tuple[Claim, Effort], Decision] = field(default_factory=dict)

    def ask(self, claim: Claim, effort: Effort, *, mend: bool = False) -> Decision:
        seconds = self.deadline - monotonic()
        if seconds < _LEAST_SECONDS:
            return Decision(Verdict.UNKNOWN, "The time limit was reached.")
        if mend or (claim, effort) not in self._decided:
            self._decided[claim, effort] = decide(claim, timeout=seconds, effort=effort, mend=mend)
        return self._decided[claim, effort]

    def normaliser(self, goal: Relation, facts: Sequence[Fact], *, liberal: bool) -> Normaliser:
        everything = descend(goal, *(fact.relation for fact in facts))
        bound = frozenset().union(*(node.binds for node in everything if isinstance(node, Term)))
        bounds = sorted(filter(None, (_lower_bound(fact.relation) for fact in facts)), key=itemgetter(1))
        nonnegative: dict[Expr, bool] = {
            term: strict for term, strict in bounds if not free_letters(term) & bound
        }
        outside = outer_terms(goal)

        def constancy(term: Term) -> str | None:
            if term in self.constants:
                return ""
            is_parameter = term in self.ranged and term in outside and term.is_variable
            return f"${term}$ is not random" if is_parameter and term.head[0] not in "UVWXYZ" else None

        return Normaliser(self.arrays, constancy, nonnegative, liberal=liberal)

    def attempt(
        self,
        goal: Relation,
        facts: Sequence[Fact],
        *,
        liberal: bool,
        effort: Effort = Effort.ROUTINE,
        depth: int = 0,
    ) -> Attempt:
        normaliser = self.normaliser(goal, facts, liberal=liberal)
        goal = goal.map(normaliser.outer)
        stated = [(fact, fact.relation.map(normaliser.outer)) for fact in facts]
        whole = [
            relation.left for fact, relation in stated if fact.is_whole and isinstance(relation.left, Term)
        ]
        assumptions = [
            relation for _, relation in stated if relation.left != relation.right or relation.sign != "=="
        ]
        assumptions += [sign for term in outer_terms(goal, *assumptions) for sign in signs(term)]

        def decided(*lemmas: Relation) -> Attempt:
            terms = outer_terms(goal, *assumptions, *lemmas)
            names = Names(terms)
            integers = frozenset(str(names.plain(term)) for term in whole if term in terms)
            plain = tuple(dict.fromkeys(relation.map(names.plain) for relation in (*assumptions, *lemmas)))
            decision = self.ask(Claim((goal.map(names.plain),), plain, integers), effort)
            return Attempt(decision, names, tuple(normaliser.conditions))

        found = decided()
        if found.decision.proved or found.decision.verdict is Verdict.VACUOUS or depth == _MOST_DEPTH:
            return found
        lemmas = [*standard_facts(goal, normaliser), *_Inside(self, normaliser, facts, depth).lemmas(goal)]
        return decided(*lemmas) if lemmas else found


def _lower_bound(relation: Relation) -> tuple[Term, bool] | None:
    """The symbol that the relation shows not to be negative, and whether it is positive."""
    low, high = (relation.left, relation.right) if "<" in relation.sign else (relation.right, relation.left)
    if relation.sign not in ("==", "!=") and isinstance(low, Number) and isinstance(high, Term):
        return (high, low.value > 0 or "=" not in relation.sign) if high.is_variable else None
    return None


def _event(term: Term) -> Relation | None:
    """The one inequality that a probability or an indicator is of."""
    if term.kind not in (Kind.PROBABILITY, Kind.INDICATOR) or len(term.args) != 1:
        return None
    event = term.args[0]
    if not (isinstance(event, Term) and event.kind is Kind.EVENT and event.head in (("<",), ("\\le",))):
        return None
    return Relation(event.args[0], "<" if event.head == ("<",) else "<=", event.args[1])


@dataclass
class _Inside:
    """Facts about opaque terms that follow from a comparison of their insides."""

    arguer: Arguer
    normaliser: Normaliser
    facts: Sequence[Fact]
    depth: int

    def opened(self, term: Term) -> Term:
        """With an index that is the same for all operators at this depth, and that no premise mentions."""
        fresh = index_letter(_OPENED_INDICES + self.depth)
        changed = renamed(term, term.index, fresh) if term.index and can_rename(term, fresh) else term
        assert isinstance(changed, Term)
        return changed

    def operator(self, term: Term) -> tuple[object, ...]:
        term = self.opened(term)
        return term.kind, term.head, term.index, term.args[1:] if term.binds else len(term.args)

    def holds(self, relation: Relation, terms: Sequence[Term], *events: Relation) -> bool:
        """Whether it holds at every value of the letters that the terms bind."""
        first = self.opened(terms[0])
        bound = frozenset().union(*(self.opened(term).binds for term in terms))
        facts = [f for f in self.facts if not bound & free_letters(f.relation.left - f.relation.right)]
        given = Premise("", Origin.DECLARED)
        if first.kind in (Kind.SUM, Kind.PRODUCT) and len(first.args) == 3:
            index, (low, high) = symbol(first.index), first.args[1:]
            limits = [
                r
                for r in (low <= index, index <= high)
                if not any(t.kind is Kind.INFINITY for t in outer_terms(r))
            ]
            if not free_letters(low + high) & bound:
                facts += [
                    *(Fact(r, given) for r in limits),
                    membership(index, given.origin, None, whole=True),
                ]
        mentioned = {node for node in descend(relation, *events) if isinstance(node, Term)}
        facts = [fact for fact in facts if mentioned.intersection(outer_terms(fact.relation))]
        facts += [Fact(event, given) for event in events]
        liberal = self.normaliser.liberal

        def attempt(extra: list[Relation]) -> Attempt:
            known = [*facts, *(Fact(needed, given) for needed in extra)]
            return self.arguer.attempt(relation, known, liberal=liberal, depth=self.depth + 1)

        found, conditions = attempt([]), []
        if found.decision.verdict is Verdict.UNDEFINED and liberal:
            found, conditions = attempt(list(domain(relation))), [DEFINED]
        if found.decision.proved:
            self.normaliser.conditions.update(dict.fromkeys((*conditions, *found.conditions)))
        return found.decision.proved

    def lemmas(self, goal: Relation) -> Iterator[Relation]:
        if goal.sign == "!=":
            return
        goal = goal.mirrored() if ">" in goal.sign else goal
        left, right = ([t for t in outer_terms(side) if t.args] for side in (goal.left, goal.right))
        if not left and not right:
            return
        gap = self.normaliser.expand(goal.right - goal.left)
        groups: dict[tuple[object, ...], list[Term]] = {}
        for term in dict.fromkeys((*left, *right)):
            groups.setdefault(self.operator(term), []).append(term)
        for group in groups.values():
            if is_monotone(group[0]) and (
                merged := self.merged(gap, group, "==" if goal.sign == "==" else ">=")
            ):
                yield merged[0]
                continue
            pairs = product((t for t in group if t not in right), (t for t in group if t not in left))
            for first, second in islice(pairs, _MOST_PAIRS):
                yield from self.compared(first, second, is_equation=goal.sign == "==")

    def compared(self, first: Term, second: Term, *, is_equation: bool) -> Iterator[Relation]:
        insides = list(zip(self.opened(first).args, self.opened(second).args, strict=True))
        if is_monotone(first) and not is_equation:
            for relation, inside in (
                (first <= second, insides[0][0] <= insides[0][1]),
                (first >= second, insides[0][0] >= insides[0][1]),
            ):
                if self.holds(inside, (first, second)):
                    yield relation
                    return
            return
        events = [_event(term) for term in (first, second)]
        if events[0] is not None and events[1] is not None:
            yield from self.implied(first, second, events[0], events[1])
            yield from self.implied(second, first, events[1], events[0])
            return
        has_equations = any(
            f.relation.sign == "==" and f.relation.left != f.relation.right for f in self.facts
        )
        different = [Relation(a, "==", b) for a, b in insides if a != b]
        plausible = has_equations or all(free_letters(r.left) == free_letters(r.right) for r in different)
        if plausible and all(self.holds(relation, (first, second)) for relation in different):
            yield Relation(first, "==", second)

    def implied(self, first: Term, second: Term, event: Relation, wider: Relation) -> Iterator[Relation]:
        if self.holds(wider, (first, second), event):
            yield first <= second

    def merged(self, gap: Polynomial, group: list[Term], sign: Sign) -> list[Relation]:
        """The sign of a combination of like operators, from the sign of that combination of their bodies."""
        first = group[0]
        outside: Polynomial = {}
        rest: Polynomial = {}
        body: Expr = ZERO
        for monomial, coefficient in gap.items():
            term = next((term for term in group if (term, 1) in monomial), None)
            others = monomial - {(term, 1)}
            enters = all(self.normaliser.leaves(t, base) for base, _ in others for t in group)
            if first.kind in EXTREMA:
                enters = enters and all(base in self.normaliser.nonnegative for base, _ in others)
            if term is None or not enters:
                rest[monomial] = coefficient
            else:
                outside[monomial] = coefficient
                body += as_formula({others: coefficient}) * self.opened(term).args[0]
        if not outside or not self.combines(first, list(outside.values()), sign):
            return []
        total = as_formula(outside)
        is_fixed = all(
            self.normaliser.leaves(t, base) for monomial in rest for base, _ in monomial for t in group
        )
        if rest and is_fixed and (first.kind in (*EXTREMA, Kind.EXPECTATION)):
            if self.holds(Relation(body + as_formula(rest), sign, ZERO), group):
                return [Relation(total + as_formula(rest), sign, ZERO)]
        elif (
            rest
            and is_fixed
            and len(first.args) == 3
            and first.args[1] == ONE
            and isinstance(count := first.args[2], Term)
        ):
            if count.is_variable and self.holds(Relation(count * body + as_formula(rest), sign, ZERO), group):
                # An empty sum says nothing about the rest.
                return [Relation(count * (total + as_formula(rest)), sign, ZERO)]
        return [Relation(total, sign, ZERO)] if self.holds(Relation(body, sign, ZERO), group) else []

    def combines(self, operator: Term, coefficients: list[Fraction], sign: Sign) -> bool:
        negative = sum(coefficient < 0 for coefficient in coefficients)
        positive = len(coefficients) - negative
        if operator.kind in EXTREMA:
            if sign == "==":
                return negative <= 1 and positive <= 1
            return (negative if operator.kind is Kind.SUPREMUM else positive) <= 1
        if not is_finite(operator) and max(negative, positive) > 1:
            if not self.normaliser.liberal:
                return False
            self.normaliser.conditions[FINITE] = None
        return True
