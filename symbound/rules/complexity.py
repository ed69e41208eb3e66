"""Reducing one class to a simpler one: Lipschitz maps, covers, patterns on a sample, and dual norms."""

from symbound.display.recognition import recognise
from symbound.errors import InputError, Refused
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Relation, call, replace
from symbound.kernel import laws, logic, moments
from symbound.kernel.nodes import opened, subparts, symbols
from symbound.kernel.scalar import NotProved
from symbound.kernel.substitution import substituted
from symbound.kernel.terms import (
    Expectation,
    Mean,
    Member,
    Point,
    Sample,
    Signs,
    Supremum,
    Total,
    over_class,
    plain,
    unfold,
)
from symbound.kernel.theorem import Theorem, require_sure
from symbound.rules.operators import integrate, monotone, new_variable
from symbound.rules.step import rule
from symbound.rules.workspace import current, deduce, neat, relations_of, settle


@rule
def lipschitz_transfer(near: Theorem, lipschitz: Theorem, *risks: Expr) -> Theorem:
    """If two hypotheses predict within ε of each other at every point, each of their risks is within Gε."""
    require_sure(near, lipschitz)
    points, closeness = unfold(near.statement)
    if [type(point) for point in points] != [Point]:
        raise Refused(
            f"The two hypotheses must be close at every point, that is, in the sup norm, but the premise is: "
            f"{near}. Closeness on average, as in L1(P) or L2(P), says nothing about the few points in the "
            "sample. Use a sup-norm cover, or Rademacher complexity."
        )
    distance = logic.relation_of(logic.specialize(near, points), "<=")
    members = list(dict.fromkeys(part for part in subparts(closeness) if isinstance(part, Member)))
    if len(members) != 2 or not risks:
        raise InputError(
            "Expected a fact about two hypotheses, the Lipschitz hypothesis, and then the risks."
        )
    results = []
    for risk in risks:
        if not isinstance(risk, Expectation | Mean):
            raise InputError(f"Expected a risk such as R(f) or R_hat(f), but found {risk}.")
        own, other = members if members[0] in symbols(risk) and members[0].is_variable else members[::-1]
        point, summand = new_variable(risk)
        close, smooth = logic.specialize(near, [point]), logic.specialize(lipschitz, [*members, point])
        (here,), (slope,) = relations_of(close), relations_of(smooth)
        bound = replace(slope.right, {here.left: distance.right})
        moved = summand - substituted(summand, {own: other})
        sides = [integrate(deduce(side <= bound, close, smooth), point, risk) for side in (moved, -moved)]
        goal = abs(risk - substituted(risk, {own: other})) <= bound
        results.append(deduce(goal, *sides, laws.linear(goal.left)))
    return deduce(plain(*(relations_of(result)[0] for result in results)), *results)


@rule
def contract(outer: Expr, inner: Expr, constant: Expr, *facts: Theorem) -> Theorem:
    """outer ≤ G·inner, for two Rademacher complexities without the absolute value.

    The first summand must be G-Lipschitz in the second. Both terms may be E_σ max(sup, 0) instead, which
    adds the zero function to the class and needs |first| ≤ G·|second|.
    """
    require_sure(*facts)
    for term in (outer, inner):
        defined = recognise(term)
        if defined and defined.name in ("Rad", "Rad_S"):
            raise Refused(
                f"{term} has the absolute value inside. Contraction with the factor G holds only without it; with "
                "it, the factor is 2G and the map must send 0 to 0. Use absolute=False, or theorem('contraction')."
            )

    def pointwise(relation: Relation) -> Theorem:
        try:
            return settle(deduce(relation, *facts))
        except NotProved as error:
            error.add_note(
                f"Contraction needs a map that is {constant}-Lipschitz, and one that fixes 0 if zero is in the "
                "class. Bound a loss that jumps, such as the 0-1 loss, by a Lipschitz one such as the ramp first."
            )
            raise

    def contracted(first: Expr, second: Expr) -> Theorem:
        if not (
            isinstance(first, Expectation) and isinstance(second, Expectation) and first.sort == second.sort
        ):
            raise InputError(
                f"Expected two Rademacher complexities of one size, but found {outer} and {inner}."
            )
        variable, body = new_variable(first, second, constant)
        bodies = [body, second.at(variable)]
        if isinstance(variable, Sample):
            return integrate(contracted(*bodies), variable, first)
        with_zero = all(isinstance(b, Apply) and b == call("max", b.args[0], ZERO) for b in bodies)
        suprema = [b.args[0] for b in bodies] if with_zero else bodies
        return moments.contraction(suprema[0], suprema[1], constant, pointwise, with_zero=with_zero)

    return deduce(outer <= neat(constant * inner), contracted(outer, inner))


@rule
def sauer(complexity: Expr, dimension: Expr, *facts: Theorem) -> Theorem:
    """A complexity of 0-1 losses is that of their patterns on the sample, which are at most (en/d)^d."""
    require_sure(*facts)
    if (defined := recognise(complexity)) and defined.name == "Rad_S":
        raise Refused(
            f"{complexity} has the absolute value inside, and this rule is for the complexity without it. "
            "Pass absolute=False to empirical_rademacher."
        )
    signs, supremum = opened(complexity, Expectation, tuple(current.get().allowed))
    if not (
        isinstance(signs, Signs) and isinstance(supremum, Supremum) and isinstance(complexity, Expectation)
    ):
        raise InputError(f"Expected an empirical Rademacher complexity, but found {complexity}.")
    same = monotone(moments.restrict_to_patterns(supremum), signs, complexity)
    count = moments.sauer(supremum, dimension, lambda binary: settle(deduce(binary, *facts)))
    return deduce(plain(*relations_of(same), *relations_of(count)), same, count)


@rule
def duality(term: Expr, *facts: Theorem, p: int = 2) -> Theorem:
    """|⟨u, v⟩| ≤ ‖u‖₂‖v‖₂ or, for p = 1, ‖u‖₁‖v‖_∞. A mean of ⟨u, v⟩ first moves onto the factor that varies."""
    equations = []
    product = term
    if isinstance(term, Mean):
        equations.append(laws.exchange(term))
        equations.append(laws.linear(relations_of(equations[0])[0].right))
        product = relations_of(equations[1])[0].right
    j, body = opened(product, Total, tuple(current.get().allowed))
    if not (isinstance(product, Total) and isinstance(body, Apply) and body.op == "*" and p in (1, 2)):
        raise InputError(f"Expected an inner product or a mean of one, and p = 1 or 2, but found {term}.")
    u, v = body.args
    own: Expr
    dual: Expr
    if p == 1:
        own, dual = over_class(Total, j, abs(u)), over_class(Supremum, j, abs(v))
        one = laws.upper_bound(dual, j)
        sums = [integrate(deduce(side <= abs(u) * dual, one), j, product) for side in (body, -body)]
    else:
        uu, vv = over_class(Total, j, u**2), over_class(Total, j, v**2)
        own, dual = call("sqrt", uu), call("sqrt", vv)
        # The sum of (a·u − b·v)² is not negative. The second choice of a and b covers v = 0.
        weights = [(vv, product), (product, uu + ONE)]
        sums = [
            integrate(deduce(2 * a * b * body <= a**2 * u**2 + b**2 * v**2), j, product) for a, b in weights
        ]
        sums = [deduce(product**2 <= uu * vv, *sums, laws.linear(product))]
    return deduce(abs(term) <= own * dual, *sums, *equations, laws.linear(product))
