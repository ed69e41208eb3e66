"""Confirms a step from as few facts and conditions as it can.

>>> x = Variable("x", REAL)
>>> support = Confirmer(x * x >= x, Budget(monotonic() + 10), lambda _: True).confirm([], [Fact(x >= 1)])
>>> [to_latex(fact.statement) for fact in support.facts]
['x \\\\ge 1']
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from symbound.prover.decide import Effort, Verdict
from symbound.reason.algebra import Variables
from symbound.reason.argument import Attempt, Reasoner, is_plain
from symbound.reason.conditions import Budget, Condition, Fact, Need, OutOfTime, Permit, Share
from symbound.reason.rewriting import Rewriter, Rule, rules_of
from symbound.typed import operators as ops
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import ONE, ZERO, Term, TooLarge, walk

_MOST_EQUATIONS = 4


@dataclass(frozen=True)
class Support:
    """What a step rests on, besides the facts that were taken as given."""

    facts: tuple[Fact, ...]
    conditions: tuple[Condition, ...]


@dataclass
class Confirmer:
    goal: Term
    budget: Budget
    permit: Permit
    variables: Variables = field(default_factory=Variables)
    failure: Attempt | None = None
    """The attempt with all the facts that can hold together, if it proved nothing."""
    consistent: Sequence[Fact] = ()
    rewrites: bool = True
    """Whether the optional equations are put to use inside terms, as the given ones always are."""

    def attempt(
        self, facts: Sequence[Fact], effort: Effort = Effort.ROUTINE, permit: Permit | None = None
    ) -> Attempt:
        return Reasoner(self.budget, permit or self.permit, self.variables).attempt(
            self.goal, facts, effort=effort
        )

    def confirm(
        self, given: Sequence[Fact], optional: Sequence[Fact], cost: Callable[[Fact], int] = lambda _: 0
    ) -> Support | None:
        """Of `optional` facts that contradict each other, the first is kept. The costliest are dropped first."""
        effort, rules = Effort.ROUTINE, list[Rule]()
        plain = [fact for fact in optional if is_plain(fact.statement) and len(atoms(fact.statement)) < 4]
        if len(plain) < len(optional) and (found := self.attempt([*given, *plain])).decision.proved:
            return _Trimmer(self, rules, given, plain, effort, found).trimmed(cost)
        found = self.attempt([*given, *optional])
        if found.decision.verdict is Verdict.VACUOUS:
            optional = self._consistent(given, optional)
            found = self.attempt([*given, *optional])
        if found.decision.verdict is Verdict.UNKNOWN and all(map(is_symbol, atoms(self.goal))):
            effort = Effort.FULL
            found = self.attempt([*given, *optional], effort)
        self.failure, self.consistent = found, optional
        if not found.decision.proved and found.decision.verdict is not Verdict.VACUOUS:
            effort = Effort.ROUTINE
            for rules in self._rule_sets([*given, *optional] if self.rewrites else given):
                if (
                    found := self.with_rules(rules, [*given, *optional], effort, self.permit)
                ).decision.proved:
                    break
        if not found.decision.proved:
            return None
        self.failure = None
        return _Trimmer(self, rules, given, list(optional), effort, found).trimmed(cost)

    def confirm_briefly(
        self, given: Sequence[Fact], optional: Sequence[Fact], cost: Callable[[Fact], int]
    ) -> Support | None:
        """No equation is put to use inside a term, and no long search is made."""
        own = {*atoms(self.goal)}
        inner = [
            f for f in optional if f.statement.op is not ops.EQUAL and own.issuperset(atoms(f.statement))
        ]
        for facts in (optional, inner)[: 1 + (len(inner) < len(optional))]:
            found = self.attempt([*given, *facts])
            if found.decision.verdict is Verdict.VACUOUS:
                facts = self._consistent(given, facts)
                found = self.attempt([*given, *facts])
            if found.decision.proved:
                return _Trimmer(self, [], given, list(facts), Effort.ROUTINE, found).trimmed(cost)
            if found.decision.verdict is not Verdict.UNKNOWN:
                break
        return None

    def _consistent(self, given: Sequence[Fact], facts: Sequence[Fact]) -> list[Fact]:
        reasoner = Reasoner(self.budget, self.permit, self.variables)
        kept: list[Fact] = []

        def extend(more: Sequence[Fact]) -> None:
            test = reasoner.attempt(ONE <= ZERO, [*given, *kept, *more], effort=Effort.QUICK)
            if test.decision.verdict is Verdict.REFUTED:
                kept.extend(more)
            elif half := len(more) // 2:
                extend(more[:half])
                extend(more[half:])

        extend(facts)
        return kept

    def _rule_sets(self, facts: Sequence[Fact]) -> Iterator[list[Rule]]:
        """The definitions, each equation that applies inside the goal, and then all of them."""
        rules = [rule for fact in facts for rule in rules_of(fact, self.variables)]
        hidden = {*walk(*(arg for atom in atoms(self.goal) for arg in atom.args))}
        hidden |= {*walk(self.goal)} if not compares_numbers(self.goal) else set()
        definitions = [rule for rule in rules if rule.parameters]
        inside = list(islice((rule for rule in rules if rule.pattern in hidden), _MOST_EQUATIONS))
        forward = [
            rule for rule in rules if not rule.parameters and rule.pattern == rule.fact.statement.args[0]
        ]
        named = [rule for rule in forward if is_symbol(rule.pattern) or rule.pattern.op is ops.CALL]
        candidates = [definitions, *([rule] for rule in (*inside, *definitions[:_MOST_EQUATIONS]))]
        candidates += [[rule for rule in inside if rule in forward], named + definitions, definitions[::-1]]
        tried = {self.goal}
        for chosen in filter(None, candidates):
            rewriter = Rewriter(chosen, self.variables, self.budget)
            with suppress(TooLarge):
                if (changed := rewriter.rewritten(self.goal)) not in tried:
                    tried.add(changed)
                    yield list(rewriter.used)
        if definitions and len(tried) == 1:
            yield definitions

    def with_rules(
        self, rules: Sequence[Rule], facts: Sequence[Fact], effort: Effort, permit: Permit
    ) -> Attempt:
        rewriter = Rewriter([rule for rule in rules if rule.fact in facts], self.variables, self.budget)
        sources = [rule.fact for rule in rules]
        goal = rewriter.rewritten(self.goal)
        changed = [
            replace(fact, statement=rewriter.rewritten(fact.statement))
            for fact in facts
            if fact not in sources and fact.statement.op is not ops.FOR_ALL
        ]
        reasoner = Reasoner(self.budget, permit, self.variables)
        found = reasoner.attempt(goal, list(dict.fromkeys((*changed, *facts))), effort=effort)
        if not all(map(permit, rewriter.conditions)):
            return replace(found, decision=replace(found.decision, verdict=Verdict.UNKNOWN))
        standing = reasoner.standing(goal, facts) if found.decision.proved and goal != self.goal else []
        return replace(found, conditions=(*found.conditions, *rewriter.conditions, *standing))


@dataclass
class _Trimmer:
    """Drops what a proof does not need. If time runs out, the proof stands with what is left."""

    confirmer: Confirmer
    rules: Sequence[Rule]
    given: Sequence[Fact]
    facts: list[Fact]
    effort: Effort
    proof: Attempt
    refused: frozenset[Condition] = frozenset()

    def trimmed(self, cost: Callable[[Fact], int]) -> Support:
        confirmer = self.confirmer
        reasoner = Reasoner(confirmer.budget, confirmer.permit, confirmer.variables)
        with confirmer.budget.limited(Share()):
            standing = reasoner.standing(confirmer.goal, self.given)
            with suppress(OutOfTime):
                if not self._stands_without(self.facts):
                    for level in sorted({cost(fact) for fact in self.facts}, reverse=True):
                        self._drop([fact for fact in self.facts if cost(fact) == level])
                self._drop(list(dict.fromkeys(self.proof.conditions)))
            if Condition(Need.FINITE) not in standing and self._needs_finite_premises(reasoner):
                standing.append(Condition(Need.FINITE))
        return Support(tuple(self.facts), tuple(dict.fromkeys((*self.proof.conditions, *standing))))

    def _needs_finite_premises(self, reasoner: Reasoner) -> bool:
        endless = reasoner.with_infinite_terms([*self.given, *self.facts], self.given)
        if not endless or any(fact in self.facts for fact in endless):
            return bool(endless)
        rest = [fact for fact in (*self.given, *self.facts) if fact not in endless]
        with suppress(OutOfTime):
            trial = self.confirmer.with_rules(
                self.rules, rest, self.effort, self.proof.conditions.__contains__
            )
            return not trial.decision.proved
        return True

    def _drop(self, unwanted: Sequence[Fact | Condition]) -> None:
        if unwanted and not self._stands_without(unwanted) and (half := len(unwanted) // 2):
            self._drop(unwanted[half:])
            self._drop(unwanted[:half])

    def _stands_without(self, unwanted: Sequence[Fact | Condition]) -> bool:
        if not unwanted:
            return True
        fewer = [fact for fact in self.facts if fact not in unwanted]
        refused = self.refused.union(each for each in unwanted if isinstance(each, Condition))

        def permit(condition: Condition) -> bool:
            return condition not in refused and self.confirmer.permit(condition)

        trial = self.confirmer.with_rules(self.rules, [*self.given, *fewer], self.effort, permit)
        if trial.decision.proved:
            self.facts, self.refused, self.proof = fewer, refused, trial
        return trial.decision.proved
