"""Where the samples go: the sample size before and after each step that weakens a bound."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symbound.errors import InputError, SymboundError
from symbound.formula import nodes
from symbound.formula.nodes import Apply, Expr, Number, Relation, Variable, variables, walk
from symbound.formula.tidy import tidy
from symbound.kernel.nodes import Node
from symbound.kernel.terms import Statement, unfold
from symbound.kernel.theorem import Step, Theorem
from symbound.solve.bound import Bound
from symbound.solve.sizing import SampleSize, Weakening, sample_size


class _Change(NamedTuple):
    step: Step
    before: Expr
    after: Expr


def with_slack(result: SampleSize, bound: Bound, tune: str | None, seconds: float) -> SampleSize:
    if bound.theorem is None:
        raise InputError("--slack needs a derivation to look into, and a formula has none.")
    if result.n is None:
        raise InputError("--slack needs a value for every parameter.")
    as_names = {parameter.term: Variable(parameter.name) for parameter in bound.theorem.parameters}
    found = []
    for step, *terms in _changes(bound.theorem, {}):
        before, after = formulas = [nodes.replace(term, as_names) for term in terms]
        if any(isinstance(node, Node) for formula in formulas for node in walk(formula)):
            continue
        wholes = [formula if bound.added is None else bound.added + formula for formula in formulas]
        try:
            sizes = [
                sample_size(replace(bound, written=whole), result.target, tune, seconds, symbolic=False).n
                for whole in wholes
            ]
        except SymboundError:  # An earlier form may need a parameter that the final one has lost.
            continue
        if sizes[0] and sizes[1] and sizes[0] < sizes[1]:
            place = f"{Path(step.file).name}:{step.line}"
            shown = tidy(before, positive=variables(before)) if len(str(before)) > len(str(after)) else before
            found.append(Weakening(_described(step), place, shown, after, sizes[0], sizes[1]))
    lines = ["", "What the weakening steps cost:", *map(str, found)]
    none = ["", "No step was found that trades a tighter formula for a looser one at a cost in n."]
    return replace(result, slack=tuple(found), _lines=(*result._lines, *(lines if found else none)))


def _described(step: Step) -> str:
    helpers = [p.step.rule for p in step.premises[1:] if p.step and p.step.rule != "assume"]
    reason = step.reason or (", ".join(helpers) if step.rule == "relax" else "")
    return f"{step.rule} by {reason}" if reason else step.rule


def _last(statement: Statement) -> Relation | None:
    relations = unfold(statement)[1].relations
    if not relations:
        return None
    return relations[-1].mirrored() if relations[-1].sign in (">", ">=") else relations[-1]


def _changes(theorem: Theorem, seen: dict[Theorem, list[_Change]]) -> list[_Change]:
    """The weakenings on the way to the theorem, each written as it would appear in the theorem's bound."""
    if theorem not in seen:
        seen[theorem] = list(_new_changes(theorem, seen))
    return seen[theorem]


def _new_changes(theorem: Theorem, seen: dict[Theorem, list[_Change]]) -> Iterator[_Change]:
    step, stated = theorem.step, _last(theorem.statement)
    computed = None if step is None else _last(step.computed)
    if step is None or stated is None or computed is None or computed.left != stated.left:
        return
    for premise in step.premises:
        if carry := _carrier(step, premise, computed):
            yield from (_Change(c.step, carry(c.before), carry(c.after)) for c in _changes(premise, seen))
    source = _last(step.premises[0].statement) if step.rule == "relax" else computed
    if source is not None and source.right != stated.right:
        yield _Change(step, source.right, stated.right)


def _carrier(step: Step, premise: Theorem, computed: Relation) -> Callable[[Expr], Expr] | None:
    """How the step would turn another bound for the premise into one for its conclusion."""
    given = _last(premise.statement)
    if given is None:
        return None
    if step.rule == "combine":
        return lambda other: _combined(step, premise, other)
    if step.rule == "relax" and premise is step.premises[0]:
        return lambda other: other
    if step.rule == "instantiate" and premise is step.premises[0]:
        values: dict[Expr, Expr] = {}
        return (
            (lambda other: nodes.replace(other, values))
            if _match(given.right, computed.right, values)
            else None
        )
    if isinstance(given.right, Apply) and given.right in walk(computed.right) and given.left == computed.left:
        return lambda other: nodes.replace(computed.right, {given.right: other})
    return None


def _combined(step: Step, changed: Theorem, other: Expr) -> Expr:
    relations = [
        (premise, relation) for premise in step.premises if (relation := _last(premise.statement)) is not None
    ]
    (_, bound), *rest = [(r.left, other if premise is changed else r.right) for premise, r in relations]
    for term, value in rest:
        bound = nodes.replace(bound, {term: value})
    return bound


def _match(pattern: Expr, instance: Expr, values: dict[Expr, Expr]) -> bool:
    """Whether the instance is the pattern with values for its leaves, which are added to `values`."""
    if isinstance(pattern, Number):
        return pattern == instance
    if not isinstance(pattern, Apply):
        return values.setdefault(pattern, instance) == instance
    if not isinstance(instance, Apply) or (pattern.op, len(pattern.args)) != (
        instance.op,
        len(instance.args),
    ):
        return False
    return all(_match(part, own, values) for part, own in zip(pattern.args, instance.args, strict=True))
