"""Turns a step with opaque terms into a scalar claim, adding what is known about those terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice, permutations, product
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
    symbol,
)
from symbound.paper.events import differing_inequalities, event_facts
from symbound.paper.extrema import ball_of, extremum_facts
from symbound.paper.facts import Fact, domain, is_parameter, membership, needs_positive_bases
from symbound.paper.identities import DEFINED_BY_MEANS, identities
from symbound.paper.indices import index_letter, is_finite, with_index
from symbound.paper.normal import DEFINED, EXTREMA, FINITE, LINEAR, Normaliser
from symbound.paper.polynomials import Polynomial, as_formula
from symbound.paper.report.step import Origin, Premise
from symbound.paper.standard import is_monotone, is_nonnegative, signs, standard_facts
from symbound.paper.sums import gapped_sums, shifted_sums
from symbound.prover.decide import Claim, Decision, Effort, Verdict, decide

_MOST_PAIRS = 4
_MOST_DEPTH = 4
_OPENED_INDICES = 200  # Past every standard index.
_USUAL_INDICES = frozenset("ijklst")
_LEAST_SECONDS = 0.05
_POSITIVE_BASES = "the powers under the operators have positive bases"
_INNER_MEANS = "an expectation inside another over the same variables is not random"


@dataclass(frozen=True)
class Leeway:
    """Which conditions in words, such as finiteness, an argument may rest on."""

    is_liberal: bool
    refused: frozenset[str] = frozenset()

    def permits(self, condition: str) -> bool:
        return self.is_liberal and condition not in self.refused


STRICT, LIBERAL = Leeway(is_liberal=False), Leeway(is_liberal=True)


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

    def normaliser(self, goal: Relation, facts: Sequence[Fact], leeway: Leeway) -> Normaliser:
        everything = descend(goal, *(fact.relation for fact in facts))
        bound = frozenset().union(*(node.binds for node in everything if isinstance(node, Term)))
        bounds = sorted(filter(None, (_lower_bound(fact.relation) for fact in facts)), key=itemgetter(1))
        nonnegative: dict[Expr, bool] = {
            term: strict for term, strict in bounds if not free_letters(term) & bound
        }
        outside = {*_outside_means(goal.left - goal.right)}
        sums = (term for term in descend(goal) if isinstance(term, Term) and term.kind is Kind.SUM)
        limits = {limit for term in sums for limit in term.args[2:]}
        limits |= {ball.radius for t in descend(goal) if isinstance(t, Term) and (ball := ball_of(t))}

        def constancy(mean: Term, term: Term) -> str | None:
            if term in self.constants:
                return ""
            if term.kind in (Kind.EXPECTATION, Kind.PROBABILITY):
                return _INNER_MEANS if term.binds == mean.binds and "|" not in term.head else None
            if not (term.is_variable and term in outside and term.head[0] not in "UVWXYZ"):
                return None
            is_fixed = term in self.ranged or term in limits or (bool(mean.binds) and is_parameter(term))
            return f"${term}$ is not random" if is_fixed and max(term.head) < index_letter(0) else None

        return Normaliser(self.arrays, constancy, nonnegative, leeway.permits)

    def attempt(
        self,
        goal: Relation,
        facts: Sequence[Fact],
        leeway: Leeway,
        *,
        effort: Effort = Effort.ROUTINE,
        depth: int = 0,
    ) -> Attempt:
        normaliser = self.normaliser(goal, facts, leeway)
        goal = goal.map(normaliser.outer)
        stated = [(fact, fact.relation.map(normaliser.outer)) for fact in facts]
        whole = [
            relation.left for fact, relation in stated if fact.is_whole and isinstance(relation.left, Term)
        ]
        assumptions = [relation for fact, relation in stated if not fact.is_membership]
        assumptions += [sign for term in outer_terms(goal, *assumptions) for sign in signs(term)]

        def decided(*lemmas: Relation) -> Attempt:
            terms = outer_terms(goal, *assumptions, *lemmas)
            names = Names(terms)
            others = outer_terms(*(r for _, r in stated), *lemmas)
            loose = [
                term for term in outer_terms(goal) if term not in others and (depth or not term.is_variable)
            ]
            if _is_hopeless(goal, loose, normaliser):
                return Attempt(Decision(Verdict.REFUTED, "No premise bounds one of its terms."), names, ())
            integers = frozenset(str(names.plain(term)) for term in whole if term in terms)
            plain = tuple(dict.fromkeys(relation.map(names.plain) for relation in (*assumptions, *lemmas)))
            decision = self.ask(Claim((goal.map(names.plain),), plain, integers), effort)
            return Attempt(decision, names, tuple(normaliser.conditions))

        found = decided()
        if found.decision.proved or found.decision.verdict is Verdict.VACUOUS or depth == _MOST_DEPTH:
            return found
        own, terms = outer_terms(goal), outer_terms(goal, *assumptions)
        if not any(term.args for term in own) or monotonic() > self.deadline:
            return found

        def holds(relation: Relation) -> bool:
            return self.attempt(relation, facts, STRICT, depth=_MOST_DEPTH).decision.proved

        inside = _Inside(self, normaliser, leeway, facts, depth)
        lemmas = [
            *standard_facts(terms, normaliser),
            *identities(terms, normaliser),
            *extremum_facts(terms, normaliser, holds),
            *event_facts(terms, normaliser),
            *shifted_sums(terms, normaliser, holds),
            *gapped_sums(terms, normaliser),
            *inside.lemmas(goal, [term for term in terms if term.args and term not in own]),
        ]
        return decided(*lemmas) if lemmas else found


def _lower_bound(relation: Relation) -> tuple[Term, bool] | None:
    """The symbol that the relation shows not to be negative, and whether it is positive."""
    low, high = (relation.left, relation.right) if "<" in relation.sign else (relation.right, relation.left)
    if relation.sign not in ("==", "!=") and isinstance(low, Number) and isinstance(high, Term):
        return (high, low.value > 0 or "=" not in relation.sign) if high.is_variable else None
    return None


def _is_hopeless(goal: Relation, loose: Sequence[Term], normaliser: Normaliser) -> bool:
    """Whether a term that nothing bounds can tip the relation alone. Most calls of the prover end here."""
    if not loose or goal.sign == "!=":
        return False
    goal = goal.mirrored() if ">" in goal.sign else goal
    gap = normaliser.expand(goal.right - goal.left)
    for term in loose:
        holding = [monomial for monomial in gap if any(term in outer_terms(base) for base, _ in monomial)]
        if (
            len(holding) != 1
            or (term, 1) not in holding[0]
            or term.kind in (Kind.PROBABILITY, Kind.INDICATOR)
        ):
            continue
        is_plain = all(base == term or base in normaliser.nonnegative for base, _ in holding[0])
        if is_plain and (goal.sign == "==" or gap[holding[0]] < 0 or not list(signs(term))):
            return True
    return False


def _is_curved(gap: Polynomial, group: Sequence[Term]) -> bool:
    """Whether it is not linear in these terms."""
    uses = ([pair for pair in monomial if {*group} & {*outer_terms(pair[0])}] for monomial in gap)
    return any(
        len(pairs) > 1 or any(base not in group or power != 1 for base, power in pairs) for pairs in uses
    )


def _outside_means(expr: Expr) -> Iterator[Term]:
    for term in outer_terms(expr):
        yield term
        if term.kind not in (Kind.EXPECTATION, Kind.PROBABILITY):
            yield from (inner for arg in term.args for inner in _outside_means(arg))


@dataclass
class _Inside:
    """Facts about opaque terms that follow from a comparison of their insides."""

    arguer: Arguer
    normaliser: Normaliser
    leeway: Leeway
    facts: Sequence[Fact]
    depth: int

    def opened(self, term: Term) -> Term:
        """With an index that is the same for all operators at this depth, and that no premise mentions."""
        fresh = index_letter(_OPENED_INDICES + self.depth)
        return with_index(term, fresh) if term.index and can_rename(term, fresh) else term

    def operator(self, term: Term) -> tuple[object, ...]:
        term = self.opened(term)
        # A sum with no subscript runs over the indices that it was written with.
        unnamed = term.binds & _USUAL_INDICES if term.head == ("\\sum",) and not term.index else None
        return term.kind, term.head, term.index or unnamed, term.args[1:] if term.binds else len(term.args)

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

        def attempt(extra: list[Relation]) -> Attempt:
            known = [*facts, *(Fact(needed, given) for needed in extra)]
            return self.arguer.attempt(relation, known, self.leeway, depth=self.depth + 1)

        found, conditions = attempt([]), []
        if found.decision.verdict is Verdict.UNDEFINED:
            conditions = [DEFINED, *[_POSITIVE_BASES] * needs_positive_bases(relation)]
            if all(map(self.leeway.permits, conditions)):
                found = attempt(list(domain(relation)))
        if found.decision.proved:
            self.normaliser.conditions.update(dict.fromkeys((*conditions, *found.conditions)))
        return found.decision.proved

    def lemmas(self, goal: Relation, premised: Sequence[Term]) -> Iterator[Relation]:
        """`premised` are the opaque terms that only the premises hold."""
        if goal.sign == "!=":
            return
        goal = goal.mirrored() if ">" in goal.sign else goal
        left, right = ([t for t in outer_terms(side) if t.args] for side in (goal.left, goal.right))
        if not left and not right:
            return
        is_equation = goal.sign == "=="
        gap = self.normaliser.expand(goal.right - goal.left)
        groups: dict[tuple[object, ...], list[Term]] = {}
        for term in dict.fromkeys((*left, *right)):
            groups.setdefault(self.operator(term), []).append(term)
        for operator, group in groups.items():
            if (
                not is_equation
                and group[0].kind in LINEAR
                and is_monotone(group[0])
                and _is_curved(gap, group)
            ):
                yield from self.cauchy_schwarz(group)
            if is_monotone(group[0]) and (merged := self.merged(gap, group, "==" if is_equation else ">=")):
                yield merged[0]
                continue
            own = [term for term in group if (term in left) != (term in right)]
            pairs = list(product((t for t in own if t in left), (t for t in own if t in right)))[:_MOST_PAIRS]
            alike = [term for term in premised if self.operator(term) == operator]
            pairs += islice(((term, other) for other in alike for term in own), _MOST_PAIRS)
            for first, second in pairs:
                yield from self.compared(first, second, is_equation=is_equation)

    def cauchy_schwarz(self, group: list[Term]) -> Iterator[Relation]:
        """(Σ c)² ≤ Σ a · Σ b if c² ≤ ab throughout, and a and b are not negative. The same holds for means."""
        if len(group) > _MOST_PAIRS:
            return
        first, body = group[0], {term: self.opened(term).args[0] for term in group}
        for a, b in combinations([term for term in group if is_nonnegative(term)], 2):
            for c in (term for term in group if term not in (a, b)):
                if self.holds(body[c] ** 2 <= body[a] * body[b], group):
                    yield c**2 <= a * b
        is_counted = is_finite(first) and self.normaliser.is_counted(first)
        if is_counted or first.kind is Kind.EXPECTATION:
            count = self.normaliser.normal(first.args[2] - first.args[1] + 1) if is_counted else ONE
            for c, a in permutations(group, 2):
                if self.may_be_equal(Relation(body[c], "==", body[a])) and self.holds(
                    body[c] ** 2 <= body[a], group
                ):
                    yield c**2 <= count * a

    def compared(self, first: Term, second: Term, *, is_equation: bool) -> Iterator[Relation]:
        terms = (first, second)
        opened = [self.opened(term) for term in terms]
        if events := differing_inequalities(*opened):
            if self.holds(events[1], terms, events[0]):
                yield first <= second
            if self.holds(events[0], terms, events[1]):
                yield second <= first
            return
        insides = list(zip(opened[0].args, opened[1].args, strict=True))
        different = [Relation(a, "==", b) for a, b in insides if a != b]
        if all(map(self.may_be_equal, different)) and all(self.holds(equal, terms) for equal in different):
            yield Relation(first, "==", second)
        elif not is_equation and (is_monotone(first) or first.kind is Kind.PRODUCT):
            for (low, high), (a, b) in ((terms, insides[0]), (terms[::-1], insides[0][::-1])):
                if self.holds(a <= b, terms) and (is_monotone(first) or self.holds(a >= ZERO, terms)):
                    yield low <= high
                    return

    def may_be_equal(self, equation: Relation) -> bool:
        """It is not worth trying if a letter stands on one side only, and no equation holds that letter."""
        lone = (free_letters(equation.left) ^ free_letters(equation.right)) - DEFINED_BY_MEANS
        for fact in self.facts:
            if fact.relation.sign == "==" and not fact.is_membership:
                lone -= free_letters(fact.relation.left - fact.relation.right)
        return not lone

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
        elif rest and is_fixed and is_finite(first) and self.normaliser.is_counted(first):
            count = self.normaliser.normal(first.args[2] - first.args[1] + 1)
            if self.holds(Relation(count * body + as_formula(rest), sign, ZERO), group):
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
        return is_finite(operator) or len(coefficients) <= 2 or self.normaliser.assumes(FINITE)
