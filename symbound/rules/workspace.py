"""The facts at hand during one step, and deduction from them. All theorems come from the kernel."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

from symbound.errors import Refused
from symbound.formula.nodes import ZERO, Expr, Number, Relation, Variable
from symbound.formula.tidy import tidy
from symbound.kernel import laws, logic, probability
from symbound.kernel.nodes import Node, Symbol, admits, reach, subparts
from symbound.kernel.scalar import NotProved, opaque_terms, unknowns
from symbound.kernel.terms import (
    Clause,
    Member,
    Statement,
    Supremum,
    Total,
    Value,
    conjuncts,
    is_plain,
    plain,
    size,
    unfold,
)
from symbound.kernel.theorem import Theorem

_MAX_INSTANCES = 256


@dataclass
class Workspace:
    """`allowed` are the hypotheses that the step may keep. Any other is a side condition to prove."""

    allowed: dict[Statement, None]
    facts: list[Theorem]
    details: dict[str, object] = field(default_factory=dict)


class Unmet(Exception):
    """A side condition was not proved. The cause says why."""

    def __init__(self, condition: Statement) -> None:
        self.condition = condition


current: ContextVar[Workspace] = ContextVar("workspace")


@contextmanager
def working(workspace: Workspace) -> Iterator[Workspace]:
    token = current.set(workspace)
    try:
        yield workspace
    finally:
        current.reset(token)


@contextmanager
def supposing(*statements: Statement) -> Iterator[list[Theorem]]:
    """Take the statements as hypotheses for a while."""
    outer = current.get()
    parts = dict.fromkeys(part for statement in statements for part in conjuncts(statement))
    supposed = [logic.assume(statement) for statement in statements]
    with working(Workspace(outer.allowed | parts, outer.facts + supposed, outer.details)):
        yield supposed


def record(**details: object) -> None:
    """Keep what a rule worked out, for those who print the step."""
    current.get().details.update(details)


def relations_of(theorem: Theorem) -> tuple[Relation, ...]:
    return unfold(theorem.statement)[1].relations


def deduce(goal: Statement | Relation, *premises: Theorem) -> Theorem:
    """Prove the goal by algebra, from the premises, the cases of them that fit, and the facts at hand."""
    goal = plain(goal) if isinstance(goal, Relation) else goal
    if is_plain(goal):
        assert isinstance(goal, Clause)
        return logic.algebra(goal.relations, *relevant(goal.relations, premises))
    variables, clause = unfold(goal, tuple(current.get().allowed))
    with supposing(*map(plain, clause.given)) as given:
        proved = settle(deduce(plain(*clause.relations), *premises, *given))
    return logic.generalize(proved, variables, clause.given)


def attempt(goal: Statement | Relation, *premises: Theorem) -> Theorem | None:
    try:
        return settle(deduce(goal, *premises))
    except (NotProved, Unmet):
        return None


def relevant(goals: Sequence[Relation], premises: Sequence[Theorem]) -> list[Theorem]:
    """The plain facts that bear on the goals."""
    chosen = [premise for premise in premises if is_plain(premise.statement)]
    mentioned = (*goals, *(relation for premise in chosen for relation in relations_of(premise)))
    terms = set(opaque_terms(mentioned))
    objects = _objects(mentioned)
    at_hand = current.get().facts
    for premise in premises:
        if not is_plain(premise.statement):
            chosen += cases(premise, objects, lambda own: not own or bool(own & terms))
    for fact in at_hand:
        if not is_plain(fact.statement) and not any(
            fact.statement == premise.statement for premise in premises
        ):
            chosen += cases(fact, objects, lambda own: bool(own) and own <= terms)
    for term in opaque_terms(mentioned):
        if isinstance(term, Supremum):
            members = [
                member for member in objects if isinstance(member, Member) and admits(term.sort, member)
            ]
            fitting = [member for member in members if set(opaque_terms([term.at(member)])) <= terms]
            chosen += [laws.upper_bound(term, member) for member in fitting]
    reached = set(unknowns([*goals, *(relation for fact in chosen for relation in relations_of(fact))]))
    reached |= {
        size(part.sort.of) for part in subparts(mentioned) if isinstance(part, Total) and not reach(part.sort)
    }
    return chosen + _linked(reached, [fact for fact in at_hand if is_plain(fact.statement)])


def _linked(reached: set[Expr], facts: list[Theorem]) -> list[Theorem]:
    """A fact about terms must share a term, not just a parameter: it may be about a sample."""
    waiting = {fact: set(unknowns(relations_of(fact))) for fact in facts}
    links = {fact: {part for part in own if isinstance(part, Node)} or own for fact, own in waiting.items()}
    while joined := [fact for fact in waiting if links[fact] & reached]:
        for fact in joined:
            reached |= waiting.pop(fact)
    return [fact for fact in facts if fact not in waiting]


def _objects(relations: tuple[Relation, ...]) -> list[object]:
    """What a 'for all' might be applied to: named things, and the real arguments of functions."""
    found: dict[object, None] = {}
    for part in subparts(relations):
        if isinstance(part, Symbol) and part.name and not part.reach:
            found[part] = None
        elif isinstance(part, Value) and not part.reach:
            found.update(dict.fromkeys(part.args))
    return list(found)


def cases(fact: Theorem, objects: Sequence[object], fits: Callable[[set[Expr]], bool]) -> list[Theorem]:
    """The cases of a quantified or conditional fact whose terms fit and whose conditions hold."""
    variables, _ = unfold(fact.statement)
    choices = [[value for value in objects if admits(variable, value)] for variable in variables]
    found = []
    for values in islice(product(*choices), _MAX_INSTANCES):
        clause: Any = fact.statement
        for value in values:
            clause = clause.at(value)
        if fits(set(opaque_terms(clause.relations))) and _all_hold(clause.given):
            found.append(logic.specialize(fact, values))
    return found


def _all_hold(conditions: tuple[Relation, ...]) -> bool:
    if not conditions:
        return True
    outer = current.get()
    unconditional = [fact for fact in outer.facts if not unfold(fact.statement)[1].given]
    with working(Workspace(outer.allowed, unconditional)):
        return attempt(plain(*conditions)) is not None


def settle(theorem: Theorem, proving: tuple[Statement, ...] = ()) -> Theorem:
    """Prove the side conditions that the kernel left as hypotheses."""
    workspace = current.get()
    lemmas = []
    for condition in theorem.hypotheses:
        if condition in workspace.allowed:
            continue
        if condition in proving:
            reason = "Nothing shows that it is. A sum needs a finite class, and other terms a bounded body."
            raise Unmet(condition) from Refused(reason)
        lemma = next((fact for fact in workspace.facts if condition in conjuncts(fact.statement)), None)
        try:
            lemmas.append(lemma or settle(deduce(condition), (*proving, condition)))
        except NotProved as error:
            raise Unmet(condition) from error
    return logic.discharge(theorem, *lemmas) if lemmas else theorem


def on_events(derive: Callable[..., Theorem], *premises: Theorem) -> Theorem:
    """Reason as if every premise were sure, then pay for those that may fail."""
    events = list(dict.fromkeys(premise for premise in premises if premise.failure is not None))
    with supposing(*(event.statement for event in events)) as supposed:
        stand_ins = dict(zip(events, supposed, strict=True))
        consequence = settle(derive(*(stand_ins.get(premise, premise) for premise in premises)))
    return probability.join_events(consequence, *events) if events else consequence


def inside(theorem: Theorem, derive: Callable[[Theorem], Theorem]) -> Theorem:
    """Apply `derive` under the theorem's probability, quantifiers and conditions."""

    def under_quantifiers(sure: Theorem) -> Theorem:
        if is_plain(sure.statement):
            return derive(sure)
        variables, clause = unfold(sure.statement, tuple(current.get().allowed))
        with supposing(*map(plain, clause.given)):
            result = settle(derive(logic.specialize(sure, variables)))
        return logic.generalize(result, variables, clause.given)

    return on_events(under_quantifiers, theorem)


def with_failure(theorem: Theorem, failure: Expr) -> Theorem:
    own = probability.failure_of(theorem)
    return theorem if own == failure else probability.weaken_failure(theorem, deduce(own <= failure))


def lemma_at(goal: Relation, given: Iterable[Relation], values: dict[Variable, Expr]) -> Theorem:
    """Prove a scalar lemma in its own variables, then put the values in. The prover sees a small problem."""
    with working(Workspace({}, [])), supposing(*map(plain, given)) as supposed:
        lemma = settle(deduce(goal, *supposed))
    return logic.instantiate(lemma, values)


def neat(expr: Expr) -> Expr:
    """The expression as a person would write it. The caller must still prove that nothing changed."""
    positive = []
    for hypothesis in current.get().allowed:
        for relation in (
            hypothesis.relations if isinstance(hypothesis, Clause) and not hypothesis.given else ()
        ):
            low = relation.mirrored() if relation.sign in (">", ">=") else relation
            if isinstance(low.left, Number) and (low.sign == "<" or (low.sign == "<=" and low.left != ZERO)):
                positive.append(low.right)
    return tidy(expr, positive=positive)
