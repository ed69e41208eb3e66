"""The search for a proof of one claim: definedness first, then each relation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from symbound.errors import InputError
from symbound.formula.nodes import Expr, Relation, variables
from symbound.prover.claim import Claim
from symbound.prover.engine import rules
from symbound.prover.engine.algebra.context import Context, Workspace
from symbound.prover.engine.algebra.display import step
from symbound.prover.engine.algebra.facts import EQ, NE, Fact
from symbound.prover.engine.algebra.rewriting import Rewriter, rewritten
from symbound.prover.engine.algebra.terms import Atom, Poly, Stuck, single
from symbound.prover.engine.budget import Exhausted
from symbound.prover.engine.goal import FALSE, Goal
from symbound.prover.engine.lowering import Lowering
from symbound.prover.engine.ordering import node_of, ordered
from symbound.prover.engine.outcome import Hint, Lemma, Open, Outcome, Proved, Split, Step, Substitution
from symbound.prover.engine.strategy.proving import Strategy

EFFORTS = (0, 1, 2)

# The deepest kind of step in a proof names its method.
_METHODS = {
    "calculus": "calculus",
    "interval": "intervals",
    "lemma": "a lemma",
    "polynomial": "polynomial arithmetic",
    "signs": "signs",
}
_TRIED = (
    ("signs", "polynomial arithmetic"),
    ("facts about exp and log", "lemmas"),
    ("calculus", "intervals"),
)


class Search:
    def __init__(
        self,
        claim: Claim,
        *,
        lemmas: Sequence[Lemma] = (),
        hints: Sequence[Hint] = (),
        bundled_lemmas: bool = True,
    ) -> None:
        self._strategy = Strategy(lemmas, use_bundled=bundled_lemmas)
        self._hints: list[Fact | tuple[str, Poly]] = []
        self._steps: list[Step] = []
        # What is left to prove, each with the condition of definedness that it is, if it is one.
        self._pending: list[tuple[Goal, Relation | None]] | None = None
        self._assumed: Context | None = None
        self._complete = True
        with suppress(Stuck):
            self._prepare(claim, hints)

    @property
    def satisfiable(self) -> bool:
        """Whether some point evidently satisfies the assumptions. False says nothing."""
        return self._assumed is not None and self._complete and _has_point(self._assumed)

    def attempt(self, effort: int) -> Outcome:
        """Search at one of EFFORTS. Call them in rising order: each does only what is new."""
        if self._assumed is not None and self._assumed.empty:
            return self.contradiction(0) or Open(())
        tried = tuple(method for methods in _TRIED[: effort + 1] for method in methods)
        if self._pending is None:
            return Open(tried)
        self._strategy.begin(effort)
        while self._pending:
            goal, condition = self._pending[0]
            proof = self._prove(goal, self._hints if condition is None else ())
            if proof is None:
                return Open(tried, condition, tuple(self._strategy.candidates))
            self._steps.append(
                Step("defined", "{} is needed, and holds.", (condition,), (proof,))
                if condition is not None
                else proof
            )
            del self._pending[0]
        return Proved(_method(self._steps), tuple(self._steps))

    def contradiction(self, effort: int) -> Proved | None:
        """A proof that no point satisfies the assumptions."""
        if self._assumed is None or self.satisfiable:
            return None
        for level in EFFORTS[: effort + 1]:
            self._strategy.begin(level)
            if proof := self._prove(Goal(self._assumed, FALSE)):
                return Proved(_method([proof]), (proof,), vacuous=True)
        return None

    def _prove(self, goal: Goal, hints: Sequence[Fact | tuple[str, Poly]] = ()) -> Step | None:
        try:
            return self._strategy.prove(goal, hints)
        except (Stuck, Exhausted):
            return None

    def _prepare(self, claim: Claim, hints: Sequence[Hint]) -> None:
        order = ordered(claim, variables(*claim.relations, *claim.assumptions))
        space = Workspace()
        atoms = {name: space.atoms.variable(name) for name in order.variables}
        values = {name: single(atom) for name, atom in atoms.items()}
        context = Context(space, frozenset(atoms[name] for name in claim.integers & atoms.keys()))
        for node in order.assumptions:
            lowering = Lowering(context, values)
            try:
                known = lowering.relation(node)
            except Stuck:
                # Leaving an assumption out only makes the claim harder to prove.
                context, self._complete = lowering.context, False
            else:
                context = lowering.context.given(known)
        while not context.empty and (found := rules.definition(context)):
            x, value = found
            self._steps.append(step("substitute", "Replace {} by {}.", single(x), value))
            context = rewritten(context, {x: value})
            values = {name: Rewriter(context, {x: value})(poly) for name, poly in values.items()}
        self._assumed = context
        if context.empty:
            return
        lowering = Lowering(context, values)
        claims = [lowering.relation(node) for node in order.relations]
        pending: list[tuple[Goal, Relation | None]] = [
            (rules.of_clause(where, clause), written) for where, clause, written in lowering.obligations
        ]
        for node, known in zip(order.relations, claims, strict=True):
            if not lowering.context.holds(known) and lowering.evident(node):
                self._steps.append(Step("signs", "{}, by the signs of its parts.", (node.written,)))
            else:
                pending.append((Goal(lowering.context, known), None))
        self._pending = pending
        self._hints = _lowered_hints(hints, lowering.context, values)


def _lowered_hints(
    hints: Sequence[Hint], context: Context, values: Mapping[str, Poly]
) -> list[Fact | tuple[str, Poly]]:
    """The splits, and then the substitutions. A split may use the name that a substitution brings in."""
    known = dict(values)

    def lowering(formula: Expr | Relation) -> Lowering:
        if strangers := [name for name in variables(formula) if name not in known]:
            raise InputError(f"The hint {formula} speaks of {strangers[0]}, which is not in the claim.")
        return Lowering(context, known, record=False)

    changes = []
    for hint in hints:
        if isinstance(hint, Substitution):
            changes.append((hint.name, lowering(hint.value).formula(node_of(hint.value))))
            known.setdefault(*changes[-1])
    splits = [lowering(h.relation).relation(node_of(h.relation)) for h in hints if isinstance(h, Split)]
    return [*splits, *changes]


def _method(steps: Sequence[Step]) -> str:
    kinds = set()
    pending = list(steps)
    while pending:
        kinds.add(pending[-1].kind)
        pending += pending.pop().substeps
    return next((method for kind, method in _METHODS.items() if kind in kinds), "algebra")


def _has_point(context: Context) -> bool:
    """True if each fact is a bound on one variable, or is met by moving a variable that no other holds."""
    if context.empty or context.clauses:
        return False
    left = [k for k in context.facts if k.signs is NE or not _is_bound(k.poly)]
    while left:
        for known in left:
            others = frozenset().union(*(other.poly.variables for other in left if other is not known))
            if any(_is_free(context, known, x) for x in known.poly.variables - others):
                left.remove(known)
                break
        else:
            return False
    return True


def _is_bound(poly: Poly) -> bool:
    [(atom, power), *others] = poly.powers()
    return not others and power == 1 and atom.kind == "variable"


def _is_free(context: Context, known: Fact, x: Atom) -> bool:
    """Whether an inequality is linear in x, and holds at an end of x that no bound closes."""
    slope = known.poly.terms.get(((x, 1),))
    if slope is None or known.signs is EQ or x in (known.poly - single(x).scaled(slope)).variables:
        return False
    bounds = (k for k in context.facts if k is not known and _is_bound(k.poly) and x in k.poly.variables)
    return all(k.signs is not EQ and k.poly.terms[(x, 1),] * slope > 0 for k in bounds)
