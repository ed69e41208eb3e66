"""Decides what a proof shows and in which order: which steps fold away, and which join into a chain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from symbound.formula.nodes import Apply, Expr, Relation, Sign, Variable, walk
from symbound.kernel.nodes import Node, subparts
from symbound.kernel.scalar import SideCondition, opaque_terms
from symbound.kernel.substitution import substituted
from symbound.kernel.terms import Clause, Function, Statement, is_plain, plain, plain_relations, unfold
from symbound.kernel.theorem import Step, Theorem
from symbound.rules.history import conditions_of, steps_to
from symbound.rules.stating import summands

# A reader wants only the name of these steps, where they are used.
NAMED_ONLY = ("linearity", "sqrt_subadditive", "in_range")
# These do one thing to both sides. Several in a row share a sentence.
OPERATIONS = ("take_supremum", "take_expectation", "take_mean", "take_sum", "exchange")
_ALGEBRA = ("derive", "relax", "combine")


@dataclass
class Move:
    """One step as the reader sees it. `folded` are the operations before it whose results are not shown."""

    theorem: Theorem
    premises: list[Theorem]
    folded: list[Theorem] = field(default_factory=list)
    # In a chain: how the previous right side compares with this one.
    sign: Sign | None = None
    is_repeat: bool = False

    @property
    def step(self) -> Step:
        assert self.theorem.step is not None
        return self.theorem.step


@dataclass
class Passage:
    """One sentence and its formula. A chain may open with a relation that `source` has already stated."""

    moves: list[Move]
    source: tuple[Theorem, Relation] | None = None

    @property
    def theorem(self) -> Theorem:
        return self.moves[-1].theorem


class Outline:
    def __init__(self, theorem: Theorem, is_vacuous: Callable[[Theorem], bool]) -> None:
        """A premise is vacuous if it would print as X = X."""
        self.theorem = theorem
        self._is_vacuous = cache(is_vacuous)
        self._uses = Counter(
            self._through(premise)
            for step in steps_to(theorem)
            if step.step and self._is_derived(step) and self._through(step) is step
            for premise in step.step.premises
        )
        supposed = plain_relations(own for step in steps_to(theorem) for own in step.hypotheses)
        # A relation that one step supposes and another denies is a case, and no assumption of the proof.
        self.cases: set[Statement] = {plain(own) for own in supposed if own.negated() in supposed}
        self.passages: list[Passage] = []
        self._places: dict[tuple[str, int, str], Theorem] = {}
        self._done: set[Theorem] = set()
        # A stack, since a user's proof may be longer than Python's recursion allows.
        pending = [self._move(theorem)] if self._is_derived(theorem) else []
        while pending:
            needed = next(
                (p for p in self._order(pending[-1]) if self.is_shown(p) and p not in self._done), None
            )
            if needed is None:
                self._add(pending.pop())
            else:
                pending.append(self._move(needed))

    def _is_derived(self, theorem: Theorem) -> bool:
        is_own = theorem is self.theorem or theorem.heading is None
        return is_own and theorem.step is not None and theorem.step.rule not in ("assume", "cite")

    def is_shown(self, theorem: Theorem) -> bool:
        return self._is_derived(theorem) and (theorem is self.theorem or not _is_named_only(theorem))

    def _through(self, theorem: Theorem) -> Theorem:
        """Putting "for all" before a sure fact, or taking it away again, tells a reader nothing."""
        while (
            theorem is not self.theorem and self._is_derived(theorem) and (step := theorem.step) is not None
        ):
            if step.rule in (*_ALGEBRA, "specialize") and (same := _restated(theorem)):
                theorem = same
                continue
            values: Any = step.details.get("terms", ())
            is_renaming = step.rule == "specialize" and all(getattr(v, "is_variable", False) for v in values)
            if theorem.failure is not None or step.computed != theorem.statement or len(step.premises) > 1:
                break
            if not (step.rule == "generalize" or is_renaming):
                break
            theorem = step.premises[0]
        return theorem

    def _premises(self, theorem: Theorem) -> list[Theorem]:
        found: list[Theorem] = []
        for premise in map(self._through, theorem.step.premises if theorem.step else ()):
            if _only_gives_finiteness(premise, theorem) or (
                self._is_derived(premise) and self._is_vacuous(premise)
            ):
                continue
            found.append(premise)
            if self._is_derived(premise) and _is_named_only(premise):
                found += self._premises(premise)
        return list(dict.fromkeys(found))

    def _move(self, theorem: Theorem) -> Move:
        move = Move(theorem, self._premises(theorem))
        move.is_repeat = self._repeats(theorem)
        inner = move.premises[0] if move.premises else None
        while inner and move.step.rule in OPERATIONS and self._is_private(inner) and len(move.folded) < 2:
            if (
                inner.step is None
                or inner.step.rule not in OPERATIONS
                or inner.step.reason
                or not inner.step.premises
            ):
                break
            move.folded.insert(0, inner)
            move.premises[:1] = self._premises(inner)
            inner = move.premises[0]
        if move.step.rule == "instantiate":
            self._fold_substitutions(move)
        if move.is_repeat:
            move.premises = list(self._beyond_repeats(theorem))
        return move

    def _fold_substitutions(self, move: Move) -> None:
        """Formulas that go in one after another are one substitution."""
        outer = move.theorem
        while all(isinstance(old, Variable) for old in substitution_of(outer)):
            inner, *facts = move.premises
            if not (self._is_private(inner) and inner.step and inner.step.rule == "instantiate"):
                break
            source, *earlier = self._premises(inner)
            if inner.step.computed != inner.statement or any(map(self._is_derived, earlier)):
                break
            move.folded.insert(0, inner)
            # What was assumed of the letters in between has been restated by the later facts.
            kept = [fact for fact in earlier if set(fact.hypotheses) <= set(move.theorem.hypotheses)]
            move.premises, outer = list(dict.fromkeys([source, *kept, *facts])), inner

    def _is_private(self, theorem: Theorem) -> bool:
        return self.is_shown(theorem) and self._uses[theorem] == 1

    def _repeats(self, theorem: Theorem) -> bool:
        """Whether the same line of the author's file gave an earlier, parallel step, as in a loop over sides."""
        original = self._places.get(_place(theorem))
        return original is not None and original not in steps_to(theorem)

    def _beyond_repeats(self, theorem: Theorem) -> Iterator[Theorem]:
        for premise in self._premises(theorem):
            if self._is_private(premise) and self._repeats(premise):
                yield from self._beyond_repeats(premise)
            elif self.is_shown(premise) and premise not in self._done:
                yield premise

    def _order(self, move: Move) -> list[Theorem]:
        """The author's order, except that the premise that starts this step's chain comes last."""
        ordered = sorted(move.premises, key=lambda premise: premise.step.line if premise.step else 0)
        return sorted(ordered, key=lambda p: self._is_private(p) and self._continues(move, p) is not None)

    def _add(self, move: Move) -> None:
        theorem = move.theorem
        self._done.add(theorem)
        for own in (*move.folded, theorem):
            self._places.setdefault(_place(own), own)
        last = self.passages[-1] if self.passages else None
        follows = last and last.theorem in move.premises and self._is_private(last.theorem)
        if last and follows and (sign := self._continues(move, last.theorem)) is not None:
            move.sign = sign
            move.premises.remove(last.theorem)
            last.moves.append(move)
        else:
            self.passages.append(Passage([move], self._source(move)))

    def _continues(self, move: Move, premise: Theorem) -> Sign | None:
        before = _only_relation(premise)
        if before is None or premise.failure != move.theorem.failure or move.is_repeat:
            return None
        return None if move.folded else _link(before, move.theorem)

    def _source(self, move: Move) -> tuple[Theorem, Relation] | None:
        if move.step.rule != "combine":
            return None
        premise = move.premises[0]
        first = premise.statement.relations[0] if isinstance(premise.statement, Clause) else None
        move.sign = _link(first, move.theorem) if first is not None and is_plain(premise.statement) else None
        return (premise, first) if move.sign and first is not None else None


def substitution_of(*theorems: Theorem) -> dict[Any, Any]:
    """What steps that follow each other put in, each value in its final form."""
    found: dict[Any, Any] = {}
    for theorem in theorems:
        own: Any = theorem.step.details.get("substitution", {}) if theorem.step else {}
        found = {**own, **{old: substituted(new, own) for old, new in found.items()}}
    return found


def _restated(theorem: Theorem) -> Theorem | None:
    """The premise that the step only repeats, perhaps with or without its "for all"."""
    claim = unfold(theorem.statement)[1], theorem.failure
    premises = theorem.step.premises if theorem.step else ()
    return next((own for own in premises if (unfold(own.statement)[1], own.failure) == claim), None)


def _only_gives_finiteness(premise: Theorem, theorem: Theorem) -> bool:
    """An assumption on an unbounded function, such as on its variance, that the step needs only for its mean."""
    if not (premise.step and premise.step.rule == "assume" and theorem.step and is_plain(premise.statement)):
        return False
    others = tuple(own.statement for own in (theorem, *theorem.step.premises) if own is not premise)
    is_unbounded = any(isinstance(s, Function) and not s.is_bounded for s in premise.statement.symbols)
    return is_unbounded and set(subparts(others)).isdisjoint(
        opaque_terms(plain_relations([premise.statement]))
    )


def _is_named_only(theorem: Theorem) -> bool:
    step = theorem.step
    return step is not None and step.rule in NAMED_ONLY and step.computed == theorem.statement


def _place(theorem: Theorem) -> tuple[str, int, str]:
    assert theorem.step is not None
    return theorem.step.file, theorem.step.line, theorem.step.rule


def _only_relation(theorem: Theorem) -> Relation | None:
    relations = plain_relations([theorem.statement])
    return relations[0] if len(relations) == 1 else None


def _link(before: Relation, theorem: Theorem) -> Sign | None:
    """From X ≤ A the step concluded X ≤ B. The sign of A ≤ B, if what was checked implies it; else None."""
    after, step = _only_relation(theorem), theorem.step
    if after is None or step is None or after.left != before.left or after.right == before.right:
        return None
    if before.sign not in ("<=", "==") or after.sign not in ("<=", "=="):
        return None
    if before.sign == "==":
        return after.sign
    if step.computed == theorem.statement and step.rule in ("swap_signs", "exchange"):
        return "=="
    if step.rule not in (*_ALGEBRA, "separate_samples"):
        return None
    checked = [c for c, is_side in conditions_of(theorem) if not is_side and c.goals[0].left == before.left]
    return "<=" if checked and all(_could_be_tight(before.left, c) for c in checked) else None


def _could_be_tight(subject: Expr, condition: SideCondition) -> bool:
    """Whether the prover knew a single upper bound on the subject, so that its proof covers equality there.

    That needs a term of the subject which the prover could move freely, up to that one bound.
    """
    inner = subject.args[0] if isinstance(subject, Apply) and subject.op == "abs" else subject
    claim = condition.decision.claim
    for _, term in summands(inner):
        name = next((Variable(name) for name, known in condition.terms.items() if known == term), None)
        if claim is None or name is None or not isinstance(term, Node) or list(walk(subject)).count(term) > 1:
            continue
        facts = [fact for fact in claim.assumptions if name in walk(fact)]
        limits = [fact for fact in facts if not (term == subject and _is_lower_bound(fact, name))]
        rights = [relation.right for relation in (*limits, *claim.relations)]
        is_the_premise = (
            len(limits) == 1 and limits[0].left == claim.relations[0].left and limits[0].sign == "<="
        )
        if is_the_premise and not any(name in walk(right) for right in rights):
            return True
    return False


def _is_lower_bound(fact: Relation, name: Variable) -> bool:
    return any(
        r.left == name and r.sign in (">", ">=") and name not in walk(r.right)
        for r in (fact, fact.mirrored())
    )
