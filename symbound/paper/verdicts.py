"""The status of one reading of one step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbound.formula.nodes import ONE, ZERO, Apply, Relation, substitute
from symbound.formula.tex.arrays import factors
from symbound.formula.tex.naming import Names
from symbound.formula.tex.terms import Kind, Term, descend, free_letters, outer_terms
from symbound.paper.argument import LIBERAL, STRICT, Arguer, Attempt, Leeway
from symbound.paper.facts import Fact, as_range, as_tex, guesses, is_parameter, is_range, thresholds
from symbound.paper.polynomials import as_formula
from symbound.paper.report.step import Category, Origin, Premise, Status
from symbound.prover.decide import Effort, Verdict
from symbound.prover.decision import Mend

_MOST_PREMISES = 16
_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Finding:
    status: Status
    category: Category | None = None
    reason: str = ""
    premises: tuple[Premise, ...] = ()
    witness: Mapping[str, str] = field(default_factory=dict)
    mends: tuple[str, ...] = ()
    comment: str = ""


def unchecked(category: Category, reason: str) -> Finding:
    return Finding(Status.UNCHECKED, category, reason)


def _mentioned(relation: Relation) -> set[Term]:
    return {node for node in descend(relation) if isinstance(node, Term)}


def _connected(goal: Relation, facts: Sequence[Fact], rounds: int) -> list[Fact]:
    """The facts that share a term with the goal, or with a fact that does, in their own order."""
    reached, kept = _mentioned(goal), set()
    for _ in range(rounds):
        new = {at for at, fact in enumerate(facts) if at not in kept and reached & _mentioned(fact.relation)}
        if not new:
            break
        kept |= new
        reached = reached.union(*(outer_terms(facts[at].relation) for at in new))
    return [facts[at] for at in sorted(kept)]


def _comment(facts: Sequence[Fact]) -> str:
    ranges = [as_range(f) for f in facts if f.premise.origin is not Origin.DISPLAY]
    return f"% symbound: assume {', '.join(dict.fromkeys(ranges))}" if ranges else ""


def _written(relation: Relation, names: Names) -> Relation:
    return relation.map(lambda side: substitute(side, names.terms))


def _in_latex(mend: Mend, names: Names) -> str:
    """The prover's sentence, in the author's symbols. An opaque term has been rewritten, so is not shown."""
    sentence = mend.sentence
    for relation in mend.assumptions or (mend.relation,):
        written = _written(relation, names)
        if all(term.is_variable or term.written for term in outer_terms(written)):
            sentence = sentence.replace(str(relation), f"${as_tex(written)}$")
        else:
            sentence = sentence.replace(f": {relation}", "")
    return sentence


def _weight(fact: Fact) -> int:
    """The heaviest premises are dropped first. A range is light, and the author's own is lighter than a guess."""
    origin = fact.premise.origin
    if origin is Origin.DISPLAY or (origin is Origin.INLINE and not is_range(fact)):
        return 3
    return (Origin.SIDE_CONDITION, Origin.INLINE, Origin.GUESSED).index(origin)


class Judge:
    """`picked` has the most recent fact first. `excuse` is why the step may not be flagged, if it may not."""

    def __init__(
        self,
        arguer: Arguer,
        goal: Relation,
        declared: Sequence[Fact],
        picked: Sequence[Fact],
        excuse: Finding | None,
    ) -> None:
        self.arguer, self.goal, self.excuse = arguer, goal, excuse
        terms = _mentioned(goal)
        near = _connected(goal, picked, 2)
        reach = terms.union(
            *(outer_terms(f.relation) for f in near if terms.intersection(outer_terms(f.relation)))
        )
        useful = [fact for fact in near if self.may_help(fact, reach, near)]
        own = {*outer_terms(goal)}
        closest = sorted(
            useful, key=lambda fact: (not own & {*outer_terms(fact.relation)}, not is_range(fact))
        )
        self.picked = [fact for fact in useful if fact in closest[:_MOST_PREMISES]]
        self.left_out = closest[_MOST_PREMISES:]
        together = _connected(goal, [*declared, *self.picked], len(declared) + 2)
        self.declared = [fact for fact in together if fact.premise.origin is Origin.DECLARED]
        bound = frozenset().union(*(term.binds for term in terms))
        inner = [
            t for t in descend(goal) if isinstance(t, Term) and t.is_variable and not free_letters(t) & bound
        ]
        scalars = [t for t in dict.fromkeys((*outer_terms(goal), *inner)) if not arguer.arrays.holds(t)]
        divisors = {
            factor
            for node in descend(goal)
            if isinstance(node, Apply) and node.op in ("/", "sqrt")
            for factor in factors(node.args[-1])
        }
        # Inside an opaque term a letter may be random, or not a number at all.
        plain = {*outer_terms(goal), *divisors, *thresholds(goal)}
        scalars = [t for t in scalars if t in plain or is_parameter(t)]
        self.guessed = guesses(goal, arguer.ranged, scalars)

    def may_help(self, fact: Fact, reach: set[Term], others: Sequence[Fact]) -> bool:
        """A fact says nothing if one of its sides is an opaque term that occurs nowhere else."""
        for side in (fact.relation.left, fact.relation.right):
            if isinstance(side, Term) and side.kind is Kind.CALL and side not in _mentioned(self.goal):
                return side in reach and any(side in outer_terms(o.relation) for o in others if o is not fact)
        return True

    def finding(self) -> Finding:
        extra = [*self.picked, *self.guessed]
        most = self.arguer.attempt(self.goal, [*self.declared, *extra], LIBERAL)
        if most.decision.verdict is not Verdict.REFUTED:
            least = self.arguer.attempt(self.goal, self.declared, STRICT)
            if least.decision.verdict is Verdict.UNKNOWN and self.is_scalar() and not most.decision.proved:
                least = self.arguer.attempt(self.goal, self.declared, STRICT, effort=Effort.FULL)
            if least.decision.proved:
                return Finding(Status.PROVED)
            if least.decision.verdict is Verdict.VACUOUS:
                return unchecked(Category.UNDECIDED, "The declared assumptions contradict each other.")
        if most.decision.verdict is Verdict.VACUOUS:
            extra = self.consistent(extra)
            most = self.arguer.attempt(self.goal, [*self.declared, *extra], LIBERAL)
        effort = Effort.ROUTINE
        if most.decision.verdict is Verdict.UNKNOWN and self.is_scalar():
            effort = Effort.FULL
            most = self.arguer.attempt(self.goal, [*self.declared, *extra], LIBERAL, effort=effort)
        if most.decision.proved:
            return self.conditional(extra, most, effort)
        return self.failure(most, extra)

    def is_scalar(self) -> bool:
        return all(term.is_variable for term in outer_terms(self.goal))

    def consistent(self, facts: Sequence[Fact]) -> list[Fact]:
        """As many as can hold together. The more recent one wins, since the other may be of another case."""
        kept: list[Fact] = []
        for fact in facts:
            test = self.arguer.attempt(
                ONE <= ZERO, [*self.declared, *kept, fact], LIBERAL, effort=Effort.QUICK
            )
            if test.decision.verdict is Verdict.REFUTED:
                kept.append(fact)
        return kept

    def conditional(self, extra: list[Fact], proof: Attempt, effort: Effort) -> Finding:
        def drop(unwanted: Sequence[Fact]) -> None:
            nonlocal extra, proof
            fewer = [fact for fact in extra if fact not in unwanted]
            trial = self.arguer.attempt(self.goal, [*self.declared, *fewer], LIBERAL, effort=effort)
            if trial.decision.proved:
                extra, proof = fewer, trial
            elif half := len(unwanted) // 2:
                drop(unwanted[half:])
                drop(unwanted[:half])

        for weight in sorted({_weight(fact) for fact in extra}, reverse=True):
            drop([fact for fact in extra if _weight(fact) == weight])
        refused: frozenset[str] = frozenset()
        for condition in proof.conditions:
            leeway = Leeway(is_liberal=True, refused=refused | {condition})
            trial = self.arguer.attempt(self.goal, [*self.declared, *extra], leeway, effort=effort)
            if trial.decision.proved:
                refused, proof = leeway.refused, trial
        premises = [fact.premise for fact in extra]
        premises += [Premise(condition, Origin.GUESSED, prose=True) for condition in proof.conditions]
        if not premises:
            return Finding(Status.PROVED)
        return Finding(Status.CONDITIONAL, premises=tuple(premises), comment=_comment(extra))

    def failure(self, attempt: Attempt, extra: list[Fact]) -> Finding:
        decision, goal = attempt.decision, self.goal
        normaliser = self.arguer.normaliser(goal, [], STRICT)
        remaining = outer_terms(as_formula(normaliser.expand(goal.left - goal.right)))
        opaque = [term for term in remaining if not term.is_variable or self.arguer.arrays.holds(term)]
        opaque += [term for term in remaining if self.stands_for_a_term(term)]
        if (
            self.excuse
            and self.excuse.category is Category.DEFINITION
            and decision.verdict is not Verdict.UNKNOWN
        ):
            is_named = any(
                isinstance(side, Term) and side.kind in (Kind.SYMBOL, Kind.CALL)
                for side in (goal.left, goal.right)
            )
            if is_named or not opaque:
                return self.excuse
        if opaque:
            shared = {*outer_terms(goal.left)} & {*outer_terms(goal.right)}
            short = [t for t in outer_terms(goal) if 0 < len(t.written) < _LONGEST_QUOTE and t not in shared]
            about = f"${short[0]}$" if short else "one of its terms"
            return unchecked(Category.NEEDS_FACT, f"It needs a fact about {about}.")
        if decision.verdict is Verdict.UNDEFINED:
            return unchecked(Category.UNDECIDED, "A side is not defined everywhere in the known ranges.")
        if decision.verdict is not Verdict.REFUTED or decision.witness is None or self.left_out:
            return unchecked(Category.UNDECIDED, "Neither a proof nor a counterexample was found.")
        if self.excuse:
            return self.excuse
        left, right = ({*outer_terms(side)} for side in (goal.left, goal.right))
        if lone := [term for term in outer_terms(goal) if (term in left) != (term in right)]:
            reason = f"${lone[0]}$ stands on one side only, so this may be a condition or a definition."
            return unchecked(Category.DEFINITION, reason)
        return self.flag(attempt, extra)

    def stands_for_a_term(self, symbol: Term) -> bool:
        return any(
            fact.relation.sign == "=="
            and symbol in (fact.relation.left, fact.relation.right)
            and not all(term.is_variable for term in outer_terms(fact.relation))
            for fact in (*self.declared, *self.picked)
        )

    def may_hide_a_range(self, fact: Fact) -> bool:
        """As t >= E[X^2] - E[X]^2 does: the witness gives such terms values that they may be unable to take."""
        terms = outer_terms(fact.relation)
        is_free = all(term.is_variable or term.kind in (Kind.CALL, Kind.NORM) for term in terms)
        return not is_free and any(term.is_variable and term in outer_terms(self.goal) for term in terms)

    def flag(self, attempt: Attempt, extra: list[Fact]) -> Finding:
        decision = attempt.decision
        assert decision.witness is not None and decision.claim is not None
        symbols = [term for term in outer_terms(self.goal) if term.is_variable]
        values = {attempt.names.terms[name]: str(value) for name, value in decision.witness.items()}
        witness = {str(term): values[term] for term in symbols if term in values}
        found = self.arguer.ask(decision.claim, Effort.ROUTINE, mend=True).mends
        mends = tuple(_in_latex(mend, attempt.names) for mend in found)
        point = ", ".join(f"${name}$ = {value}" for name, value in witness.items())
        sides = (
            f": the left side is {decision.sides[0]} and the right side is {decision.sides[1]}"
            if decision.sides
            else ""
        )
        reason = f"It fails{f' at {point}' if point else ''}{sides if self.is_scalar() else ''}."
        undeclared = {*symbols} - self.arguer.ranged
        ranges = [f for f in extra if is_range(f) and outer_terms(f.relation)[0] in undeclared]
        narrower = next((mend.assumptions for mend in found if mend.assumptions), ())
        needed = [_written(relation, attempt.names) for relation in narrower]
        ranges += [
            Fact(r, Premise(as_tex(r), Origin.GUESSED)) for r in needed if {*outer_terms(r)} <= {*symbols}
        ]
        finding = Finding(Status.REFUTED, None, reason, (), witness, mends, _comment(ranges))
        if self.arguer.ranged.issuperset(symbols) and not any(map(self.may_hide_a_range, self.declared)):
            return finding
        reason = f"{reason[:-1]}, unless a condition excludes it."
        return replace(finding, status=Status.SUSPECT, reason=reason)
