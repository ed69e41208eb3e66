"""The steps of chaining: passing to a cover, comparing with an integral, and induction over radii that double."""

from typing import Any

from symbound.errors import InputError
from symbound.formula.nodes import ONE, ZERO, Expr, Relation, Variable, call
from symbound.kernel import laws, logic, sequences
from symbound.kernel.finiteness import whole
from symbound.kernel.nodes import fresh, opened, symbols
from symbound.kernel.terms import (
    Definition,
    Expectation,
    Integral,
    Mean,
    Member,
    Signs,
    Sum,
    Supremum,
    mean,
    plain,
)
from symbound.kernel.theorem import Theorem, require_sure
from symbound.rules.congruence import equated
from symbound.rules.operators import dominated, expansion, integrate, new_variable, supremum_of
from symbound.rules.step import rule
from symbound.rules.workspace import (
    current,
    deduce,
    knowing,
    lemma_at,
    neat,
    ranging,
    relations_of,
    settle,
    supposing,
)


@rule
def approximate(
    complexity: Expr, member: Member, centre: Member, *facts: Theorem, within: Expr | None = None
) -> Theorem:
    """A complexity is at most that of the centres' class, plus that of what is left of each member.

    If what is left is `within` a radius in the sample's L2 norm, that radius takes the second one's place.
    """
    require_sure(*facts)
    signs, supremum = opened(complexity, Expectation, tuple(current.get().allowed), centre)
    if not (isinstance(signs, Signs) and isinstance(supremum, Supremum) and isinstance(supremum.body, Mean)):
        raise InputError(
            f"Expected an empirical Rademacher complexity with absolute=False, but found {complexity}."
        )
    centres = Supremum(Member("", centre.of), supremum.body, note=supremum.note)
    own, near = supremum.at(member), centres.at(centre)
    point, summand = new_variable(own, near)
    rest = summand - near.at(point)
    signed = mean(point, rest, own.sample, signs)
    known = [laws.linear(signed), laws.upper_bound(centres, centre)]
    if within is None:
        known.append(laws.upper_bound(within := Supremum.over(member, signed), member))
    else:
        x, r = Variable("x"), Variable("r")
        each = settle(lemma_at(abs(x) <= x**2 / (2 * r) + r / 2, [r > 0], {x: rest, r: within}))
        small = integrate(each, point, mean(point, ONE, own.sample))
        known += [laws.without_signs(signed), small, *facts]
    one = settle(deduce(own <= centres + within, *known))
    return integrate(supremum_of(one, member), signs, complexity)  # type: ignore[arg-type]


@rule
def rectangle(term: Expr, at: Expr, *facts: Theorem) -> Theorem:
    """If the body g falls, the integral from a is at least (at − a)·g(at) plus the integral from `at`."""
    require_sure(*facts)
    if not isinstance(term, Integral):
        raise InputError(f"Expected an integral, but found {term}.")
    exists = settle(dominated(term, term.at(term.low), facts))
    with knowing(exists):
        parts = settle(laws.split(term, at))
    first, rest = relations_of(parts)[0].right.args  # type: ignore[attr-defined]
    variable, body = new_variable(first, at)
    with ranging(variable, first):
        falls = settle(deduce(term.at(at) <= body, *facts))
    with knowing(parts):
        below = settle(integrate(falls, variable, first))
    return deduce(neat(at - term.low) * term.at(at) + rest <= term, below, parts)


@rule
def doubling(step: Theorem, last: Theorem, *facts: Theorem, over: Variable, up_to: Expr) -> Theorem:
    """a(u) ≤ c for 0 < u ≤ `up_to`, from a(u) ≤ a(2u) where 2u ≤ `up_to`, and a(u) ≤ c where it is not."""
    require_sure(step, last, *facts)
    end = logic.relation_of(last, "<=")
    if over in symbols((end.right, up_to)):
        raise InputError(f"The bound {end.right} and the end {up_to} must be free of {over}.")
    potential: Any = Definition.over(over, end.left).at
    workspace, inner = current.get(), 2 * over <= up_to
    sides = {plain(inner), plain(inner.negated())}
    workspace.allowed = {fact: None for fact in workspace.allowed if fact not in sides}
    workspace.facts = [fact for fact in workspace.facts if sides.isdisjoint(fact.hypotheses)]
    with supposing(plain(inner)):
        rises = end.left <= potential(2 * over)
        with knowing(step):
            same_terms = [settle(own) for own in equated([*relations_of(step), rises])]
        step = settle(deduce(rises, step, *same_terms))
    J = fresh(Variable("J"), end, up_to, tuple(workspace.allowed))
    j, hole = fresh(Variable("j"), J, end, up_to, tuple(workspace.allowed)), Variable("#")
    nothing = Sum.over(j, ZERO, J)

    def radius(index: Expr) -> Expr:
        return over * call("**", 2, J - index)

    def moved(old: Expr, new: Expr) -> Theorem:
        return logic.congruence(settle(deduce(Relation(old, "==", new))), hole, potential(hole))

    with supposing(plain(J >= 0, whole(J), over * 2**J <= up_to, up_to < 2 * over * 2**J)):
        with ranging(j, nothing):
            link = settle(logic.instantiate(step, {over: radius(j)}))
            with knowing(link):
                same = settle(moved(2 * radius(j), radius(j - ONE)))
            each = settle(
                deduce(Relation(ZERO, "<=", potential(radius(j - ONE)) - potential(radius(j))), link, same)
            )
        with knowing(top := settle(logic.instantiate(last, {over: radius(ZERO)}))):
            summed = settle(sequences.telescope(each, j, potential(radius(j)), J))
        with knowing(summed):
            known = map(settle, (moved(radius(J), over), *expansion(nothing)[1]))
            for_any = settle(deduce(end, summed, top, *known))
    return logic.instantiate(for_any, {J: call("floor", call("log2", up_to / over))})
