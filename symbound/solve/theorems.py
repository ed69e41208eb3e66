"""A theorem's bound, in the solvers' description."""

from functools import lru_cache

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Relation, Variable, variables, walk
from symbound.kernel.bounds import bound_of, plain_name
from symbound.kernel.nodes import Node, symbols
from symbound.kernel.terms import Expectation, Indicator, Value, unfold
from symbound.kernel.theorem import Theorem
from symbound.solve.bound import SIZE, Bound, plain_variables


@lru_cache(maxsize=64)
def bound_of_theorem(theorem: Theorem) -> Bound:
    found = bound_of(theorem)
    names = {SIZE, *(parameter.name for parameter in found.parameters)}
    ranges = [
        condition.map(plain_variables) for condition in found.conditions if set(variables(condition)) <= names
    ]
    meanings = {parameter.name: parameter.meaning for parameter in found.parameters}
    kl_from = None
    if (
        isinstance(found.subject, Apply)
        and found.subject.op == "kl"
        and isinstance(found.subject.args[0], Node)
    ):
        kl_from = plain_name(found.subject.args[0])
        ranges += [Variable(kl_from) >= 0, Variable(kl_from) <= 1]
    return Bound(
        theorem.name or str(found.formula),
        plain_variables(found.formula),
        tuple(ranges),
        integers=frozenset({SIZE, *(parameter.name for parameter in found.parameters if parameter.integer)}),
        tunable=tuple(parameter.name for parameter in found.parameters if parameter.tunable),
        meanings=meanings,
        loss_range=None if kl_from else _loss_range(theorem, found.subject),
        kl_from=kl_from,
        theorem=theorem,
        moving=tuple(
            p.name
            for p in found.parameters
            if plain_name(p.term).startswith(("Rad", "Phi")) and isinstance(p.term, Node)
        ),
    )


def _loss_range(theorem: Theorem, subject: Expr) -> Expr | None:
    """The c of a hypothesis that a function in the bounded quantity lies in [0, c], or is 0 or 1."""
    if isinstance(subject, Expectation) and isinstance(subject.open()[1], Indicator):
        return ONE
    facts = [
        fact
        for hypothesis in theorem.hypotheses
        for relation in unfold(hypothesis)[1].relations
        for fact in (relation, relation.mirrored())
    ]
    for fact in facts:
        value = next((node for node in walk(fact.left) if isinstance(node, Value)), None)
        if value is None or value.function not in symbols(subject):
            continue
        if fact == Relation(value * (1 - value), "==", ZERO):
            return ONE
        is_scalar = not any(isinstance(node, Node) for node in walk(fact.right))
        if fact.left == value and fact.sign == "<=" and is_scalar and _is_not_negative(value, facts):
            return fact.right
    return None


def _is_not_negative(value: Value, facts: list[Relation]) -> bool:
    return any(
        isinstance(fact.left, Value)
        and fact.left.function == value.function
        and (fact.sign, fact.right) == (">=", ZERO)
        for fact in facts
    )
