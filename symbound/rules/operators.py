"""The laws of means, expectations, sums and suprema."""

from collections.abc import Callable, Sequence
from typing import Any

from symbound.errors import InputError, Refused
from symbound.formula.nodes import ONE, Apply, Expr, Relation, Variable, call, replace, walk
from symbound.kernel import laws, logic
from symbound.kernel.finiteness import is_nonnegative
from symbound.kernel.laws import Linear
from symbound.kernel.nodes import Binder, Symbol, admits, fresh, opened, symbols
from symbound.kernel.scalar import opaque_terms
from symbound.kernel.terms import (
    Clause,
    Expectation,
    ForAll,
    Integral,
    Mean,
    Member,
    Point,
    Posterior,
    Prior,
    Sample,
    Segment,
    Selection,
    Statement,
    Subsets,
    Sum,
    Supremum,
    Total,
    expectation,
    mean,
    over_class,
    plain,
)
from symbound.kernel.theorem import Theorem
from symbound.rules.stating import added, summands
from symbound.rules.step import rule
from symbound.rules.workspace import current, deduce, inside, on_events, ranging, relations_of, settle
from symbound.terms.operations import total


def new_variable(term: Binder, *avoid: object) -> tuple[Any, Any]:
    """Open the term at a variable that no hypothesis at hand mentions."""
    return term.open(tuple(current.get().allowed), *avoid)


def at_most(premise: Theorem) -> Theorem:
    """The premise as one relation with <= or ==."""
    relation = logic.relation_of(premise, "<=", "==", "<")
    return deduce(relation.left <= relation.right, premise) if relation.sign == "<" else premise


def monotone(premise: Theorem, variable: Any, like: Binder) -> Theorem:
    """Apply the operator of `like` to both sides."""
    with ranging(variable, like):
        premise = settle(at_most(premise))
    if isinstance(like, Linear):
        return laws.monotone(premise, variable, like)
    relation = logic.relation_of(premise, "<=", "==")
    if not isinstance(like, Supremum):
        raise InputError(f"The operator of {like} does not keep an inequality.")
    if relation.sign == "==":
        one, other = (
            monotone(deduce(r.left <= r.right, premise), variable, like)
            for r in (relation, relation.mirrored())
        )
        return deduce(relation.map(lambda side: over_class(Supremum, variable, side)), one, other)
    largest = over_class(Supremum, variable, relation.right)
    below = deduce(relation.left <= largest, premise, laws.upper_bound(largest, variable))
    return laws.least_upper_bound(settle(below), variable)


def expansion(term: Expr) -> tuple[Expr, list[Theorem]]:
    """The term after linearity and E mean = E, and the equations that show it."""
    equations = [laws.linear(term)]
    expanded = relations_of(equations[0])[0].right
    if expanded == term:
        equations.clear()
    for part in opaque_terms([expanded]):
        sample, inner = opened(part, Expectation)
        if (
            isinstance(inner, Mean)
            and inner.sample == sample
            and not inner.signs
            and sample not in symbols(inner.body)
        ):
            equations.append(laws.unbiased(inner))
        elif _has_known_extent(part):
            equations.append(laws.measure(part))
        else:
            continue
        value = relations_of(equations[-1])[0].right
        products = [
            own
            for own in walk(expanded)
            if isinstance(own, Apply) and (own.op, own.args[1:]) == ("*", (part,))
        ]
        expanded = replace(expanded, {part: value, **{own: own.args[0] for own in products if value == ONE}})
    return expanded, equations


def _has_known_extent(term: Expr) -> bool:
    match term:
        case Sum(last=None):
            return False
        case Sum() | Integral() | Mean(signs=None) | Total(Member(of=Subsets())):
            return bool(term.body == ONE)
    return False


def integrate(premise: Theorem, variable: Any, like: Linear) -> Theorem:
    """Apply a linear operator to both sides, and take sums and constant factors out of it."""
    result = monotone(premise, variable, like)
    return expanded_sides(settle(result) if isinstance(like, Sum | Integral) else result)


def expanded_sides(result: Theorem) -> Theorem:
    (relation,) = relations_of(result)
    (left, these), (right, those) = expansion(relation.left), expansion(relation.right)
    return deduce(Relation(left, relation.sign, right), result, *these, *those) if these or those else result


def at_any(premise: Theorem, variable: Symbol | Variable) -> Theorem:
    if premise.failure is not None:
        raise Refused(
            f"The premise may fail, with probability {premise.failure}, and where it does nothing bounds the "
            f"two sides. This step needs a fact that holds on every sample, for every {variable}."
        )
    is_about_it = isinstance(premise.statement, ForAll) and admits(premise.statement.sort, variable)
    return (
        logic.specialize(premise, [variable]) if is_about_it and variable not in premise.symbols else premise
    )


@rule
def take_mean(premise: Theorem, over: Sample | Segment | Selection) -> Theorem:
    """Average a fact about every point over the sample."""
    points = [symbol for symbol in premise.statement.symbols if isinstance(symbol, Point)]
    if len(points) > 1:
        raise InputError("The premise has several points. Generalize all but the one to average over.")
    z = points[0] if points else fresh(Point("z"), tuple(premise.symbols))
    return integrate(at_any(premise, z), z, mean(z, ONE, over))


@rule
def take_expectation(
    premise: Theorem, over: Symbol, *facts: Theorem, under: Prior | Posterior | None = None
) -> Theorem:
    """Take the expectation of both sides over a point, a sample, signs, or a member drawn `under` a law."""
    return integrate(at_any(premise, over), over, expectation(over, ONE, under))


@rule
def take_sum(
    premise: Theorem, *facts: Theorem, over: Member | Variable, up_to: Expr | None = None
) -> Theorem:
    """Sum both sides over a class, or over the integers from 1 on, or from 1 `up_to` a last one."""
    like: Any = total(over, ONE, up_to=up_to)
    return integrate(at_any(premise, over), over, like)


@rule
def take_integral(premise: Theorem, low: Expr, high: Expr, *facts: Theorem, over: Variable) -> Theorem:
    """Integrate both sides over a parameter, from low to high."""
    return integrate(at_any(premise, over), over, Integral.over(over, ONE, low, high))


@rule
def split_integral(term: Expr, at: Expr, *facts: Theorem) -> Theorem:
    """An integral is the sum of those up to a point of its range and from it."""
    return laws.split(term, at)


@rule
def integrable(term: Expr, *facts: Theorem, below: Expr) -> Theorem:
    """An expectation, sum or integral is finite if its body is, in absolute value, `below` one for which it is."""
    if not isinstance(term, Linear):
        raise InputError(f"Expected an expectation, a sum or an integral, but found {term}.")
    return dominated(term, below, facts)


def dominated(term: Linear, below: Expr, facts: Sequence[Theorem]) -> Theorem:
    variable, body = term.open()
    with ranging(variable, term):
        each = settle(deduce(abs(body) <= below, *facts))
    bounded = settle(integrate(each, variable, term))
    current.get().facts.append(bounded)
    return laws.absolutely(term)


@rule
def take_supremum(premise: Theorem, over: Member, *, below: Expr | None = None) -> Theorem:
    """Take the supremum of both sides over the class, or show that the left one's is `below` a bound."""
    if premise.failure is not None and over in premise.symbols:
        raise Refused(
            f"The premise holds with high probability for each fixed {over}, but on different samples for "
            f"different {over}. Use union_bound(..., over={over})."
        )

    def taken(fact: Theorem) -> Theorem:
        fact = at_any(fact, over)
        return supremum_of(fact if below is None else deduce(relations_of(fact)[0].left <= below, fact), over)

    return on_events(taken, premise)


def supremum_of(premise: Theorem, member: Member) -> Theorem:
    """Terms that do not depend on the member stay outside each supremum."""
    premise = at_most(premise)
    relation = logic.relation_of(premise, "<=", "==")
    varying, fixed, whole = [], [], []
    for side in (relation.left, relation.right):
        parts = summands(side)
        varying.append(added([part for part in parts if member in symbols(part[1])]))
        fixed.append([part for part in parts if member not in symbols(part[1])])
        moves = member in symbols(side)
        whole.append(added([*fixed[-1], (1, over_class(Supremum, member, varying[-1]))]) if moves else side)
    rest = added([(1, whole[1]), *((-sign, part) for sign, part in fixed[0])])
    above = [laws.upper_bound(over_class(Supremum, member, varying[1]), member)] * (
        whole[1] != relation.right
    )
    least = laws.least_upper_bound(settle(deduce(varying[0] <= rest, premise, *above)), member)
    return deduce(whole[0] <= whole[1], least)


@rule
def upper_bound(term: Expr, at: Member | Expr, *facts: Theorem) -> Theorem:
    """One value is at most the supremum, at least the infimum, or at most a sum of values that are not negative."""
    match term:
        case Apply("neg", (Supremum(body=Apply("neg")) as negated,)):
            return deduce(term <= negated.at(at).args[0], laws.upper_bound(negated, at))
    if not isinstance(term, Total | Sum) or is_nonnegative(term):
        return laws.upper_bound(term, at)
    member, body = new_variable(term)
    with ranging(member, term):
        each = settle(deduce(Relation(abs(body), "==", body)))
    same = settle(monotone(each, member, term))
    current.get().facts.append(same)
    return deduce(term.at(at) <= term, same, laws.upper_bound(laws.rebinder(term, member)(abs(body)), at))


@rule
def termwise(claim: Statement, *facts: Theorem) -> Theorem:
    """Compare two terms with the same operators by comparing what is inside them."""
    if not isinstance(claim, Clause) or claim.given or len(claim.relations) != 1:
        raise InputError("termwise takes one relation, such as R(f) <= R(g).")
    return on_events(lambda *known: compared(claim.relations[0], lambda inner: deduce(inner, *known)), *facts)


def compared(relation: Relation, prove: Callable[[Relation], Theorem]) -> Theorem:
    relation = relation.mirrored() if relation.sign == ">=" else relation
    left, right = relation.left, relation.right
    if not (
        isinstance(left, Linear | Supremum)
        and isinstance(right, type(left))
        and relation.sign in ("<=", "==")
    ):
        return prove(relation)
    is_signed = isinstance(left, Mean) and left.signs and relation.sign == "<="
    if is_signed or (left.sort, left.parts[2:]) != (right.sort, right.parts[2:]):
        return prove(relation)
    variable, body = new_variable(left, right)
    with ranging(variable, left):
        each = settle(compared(Relation(body, relation.sign, right.at(variable)), prove))
    return monotone(each, variable, left)


@rule
def linearity(term: Expr, *facts: Theorem) -> Theorem:
    """Take sums and constant factors out of the means, expectations and sums in the term."""
    expanded, equations = expansion(term)
    return deduce(Relation(term, "==", expanded), *equations)


@rule
def exchange(subject: Theorem | Expr, *facts: Theorem) -> Theorem:
    """Exchange two nested linear operators: in a term, or at the first such place in a theorem."""
    if not isinstance(subject, Theorem):
        return laws.exchange(subject)

    def exchanged(fact: Theorem) -> Theorem:
        nested = [
            t
            for t in opaque_terms(relations_of(fact))
            if isinstance(t, Binder) and isinstance(t.body, Binder)
        ]
        if not nested:
            raise InputError(f"No operator stands directly inside another in: {fact}.")
        linear = [term for term in nested if isinstance(term, Linear) and isinstance(term.body, Linear)]
        equation = laws.exchange((linear or nested)[0])
        return rewritten(fact, equation)

    return inside(subject, exchanged)


def rewritten(fact: Theorem, equation: Theorem) -> Theorem:
    (same,) = relations_of(equation)
    goals = [
        relation.map(lambda side: replace(side, {same.left: same.right})) for relation in relations_of(fact)
    ]
    return deduce(plain(*goals), fact, equation)


@rule
def soft_maximum(term: Expr, tilt: Expr, *facts: Theorem) -> Theorem:
    """exp(λ sup a) ≤ Σ exp(λ a), for λ > 0 and a finite class."""
    if not isinstance(term, Supremum):
        raise InputError(f"Expected a supremum, but found {term}.")
    member, body = new_variable(term, tilt)
    whole = over_class(Total, member, call("exp", tilt * body))
    one = laws.upper_bound(whole, member)
    least = laws.least_upper_bound(settle(deduce(body <= call("log", whole) / tilt, one)), member)
    return deduce(call("exp", tilt * term) <= whole, least, one)
