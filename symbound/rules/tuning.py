"""The best value of a free parameter."""

from symbound.errors import InputError
from symbound.formula.nodes import ONE, Expr, Variable, call, substitute
from symbound.kernel import logic, probability
from symbound.kernel.nodes import symbols
from symbound.kernel.terms import Indicator, plain
from symbound.kernel.theorem import Theorem
from symbound.rules.instances import generalized
from symbound.rules.stating import added, summands
from symbound.rules.step import rule
from symbound.rules.workspace import (
    deduce,
    forget,
    lemma_at,
    neat,
    on_events,
    record,
    relations_of,
    settle,
    supposing,
)


@rule
def minimize(premise: Theorem, over: Variable, *facts: Theorem) -> Theorem:
    """From X ≤ c + a·λ + b/λ for every λ > 0, with a > 0 and b ≥ 0: X ≤ c + 2√(ab)."""
    relation = logic.relation_of(premise, "<=")
    c, a, b = _coefficients(relation.right, over)
    record(best=neat(call("sqrt", b / a)))
    excess = relation.left - c
    general = (
        generalized(premise, (over,)) if premise.failure is None else probability.tune_freely(premise, over)
    )

    def best(fact: Theorem) -> Theorem:
        with supposing(plain(over > 0)):
            reshaped = settle(deduce(excess <= a * over + b / over, logic.specialize(fact, [over])))
        # With b = 0 no λ attains the infimum, so λ is chosen from the excess itself.
        x, p, q = Variable("x"), Variable("a"), Variable("b")
        tilt = (abs(x) + Indicator(x <= 0)) / (2 * p)
        values = {x: excess, p: a, q: b}
        positive = lemma_at(tilt > 0, [p > 0], values)
        bound = lemma_at(x <= 2 * call("sqrt", p * q), [p > 0, q >= 0, x <= p * tilt + q / tilt], values)
        chosen = logic.specialize(
            logic.generalize(reshaped, [over], [over > 0]), [relations_of(positive)[0].left]
        )
        closed = logic.discharge(logic.discharge(bound, chosen), positive)
        return deduce(relation.left <= neat(2 * call("sqrt", a * b) + c), settle(closed))

    forget([over])
    return on_events(best, settle(general))


def _coefficients(bound: Expr, variable: Variable) -> tuple[Expr, Expr, Expr]:
    """c, a and b of c + a·λ + b/λ."""
    by_degree: dict[int, list[tuple[int, Expr]]] = {0: [], 1: [], -1: []}
    for sign, term in summands(bound):
        scaled = {0: term, 1: neat(term / variable), -1: neat(term * variable)}
        degree = next((degree for degree, rest in scaled.items() if variable not in symbols(rest)), None)
        if degree is None:
            raise InputError(
                f"The term {term} is not a multiple of {variable} or of 1/{variable}. Use instantiate."
            )
        by_degree[degree].append((sign, neat(substitute(term, {variable.name: ONE}))))
    return added(by_degree[0]), added(by_degree[1]), added(by_degree[-1])
