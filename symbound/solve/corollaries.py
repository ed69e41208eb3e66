"""New theorems from a solved bound. The kernel checks each step again, so nothing here is trusted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from symbound.formula.nodes import Expr, Relation, Variable, substitute, variables
from symbound.kernel.bounds import bound_of
from symbound.kernel.theorem import Theorem
from symbound.rules import assume, derive, instantiate, publish, relax
from symbound.rules.stating import names_in
from symbound.solve.bound import SIZE, Bound
from symbound.solve.symbolic.plans import spelt_out
from symbound.solve.symbolic.setting import at

if TYPE_CHECKING:
    from symbound.solve.symbolic.optimum import Minimiser


def at_optimum(bound: Bound, name: str, choice: Expr, best: Minimiser | None) -> Theorem:
    """The theorem with the minimiser put in. `best` is the closed form that it came from, if any."""
    conditions = [c for c in bound.conditions if name not in variables(c)]
    if best is not None:
        where = dict(best.where)
        conditions += [c for c in best.assumed if name not in variables(c)]
        conditions += [c.map(lambda side: spelt_out(side, where)) for c in best.admissible]
    theorem = _instance(bound, {name: choice}, conditions, f"the best choice of {name}")
    if best is not None and (value := spelt_out(best.value, where)) != substitute(
        bound.formula, {name: choice}
    ):
        limits = [at(c, name, choice) for c in best.assumed if name in variables(c)]
        theorem = relax(
            theorem,
            _in_terms(value, theorem),
            *(derive(limit, *_assumed(conditions, theorem)) for limit in limits),
        )
    return _published(theorem, bound, f"best-{name}", f"at the best {name}")


def at_size(
    bound: Bound, target: Expr, size: Expr, conditions: Sequence[Relation], stones: Sequence[Relation]
) -> Theorem:
    """The theorem that the target is met if n >= size. The stones are proved on the way, in order."""
    conditions = [*bound.conditions, *conditions, Variable(SIZE) >= size]
    theorem = _instance(bound, {}, conditions, None)
    facts = _assumed(conditions, theorem)
    ranges = (
        [assume(c.map(lambda side: _in_terms(side, theorem))) for c in bound_of(theorem).conditions]
        if stones
        else []
    )
    for stone in stones:
        if stone.left != bound.formula or stone.right != target:
            facts.append(derive(stone.map(lambda side: _in_terms(side, theorem)), *ranges, *facts))
    return _published(
        relax(theorem, _in_terms(target, theorem), *facts), bound, "sample-size", "as a sample size"
    )


def _instance(
    bound: Bound, chosen: dict[str, Expr], conditions: Iterable[Relation], reason: str | None
) -> Theorem:
    theorem = bound.theorem
    assert theorem is not None
    own = names_in([theorem])
    values = {name: substitute(value, chosen) for name, value in bound.resolved.items() if name in own}
    values = {name: _in_terms(value, theorem) for name, value in {**values, **chosen}.items()}
    if not values:
        return theorem
    return instantiate(theorem, values, *_assumed(conditions, theorem), reason=reason)


def _assumed(conditions: Iterable[Relation], theorem: Theorem) -> list[Theorem]:
    """Hypotheses for those conditions that the theorem lacks."""
    has = bound_of(theorem).conditions
    new = [c for c in dict.fromkeys(conditions) if c not in has and c.mirrored() not in has]
    return [assume(c.map(lambda side: _in_terms(side, theorem))) for c in new]


def _in_terms(formula: Expr, theorem: Theorem) -> Expr:
    """With names such as `card` replaced by the terms that they stand for."""
    return substitute(formula, names_in([theorem]))


def _published(theorem: Theorem, bound: Bound, suffix: str, phrase: str) -> Theorem:
    heading = bound.theorem.heading if bound.theorem else None
    if heading is None:
        return theorem
    return publish(theorem, f"{heading.name}-{suffix}", title=f"{heading.title or heading.name}, {phrase}")
