"""The normal form of sums, means, integrals, products and extrema: what can leave an operator has left it."""

from symbound.elaborate import spelling
from symbound.reason.algebra import FRESH, Algebra, draw_of, is_finite_range, is_fresh, over
from symbound.reason.arrays import is_run
from symbound.reason.conditions import Condition, Need
from symbound.reason.polynomials import (
    UNIT,
    Monomial,
    Polynomial,
    Word,
    add,
    atom,
    common_powers,
    leading_coefficient,
    only,
    product_of,
    scaled,
    to_term,
)
from symbound.reason.signs import mean_of_signs
from symbound.typed import operators as ops
from symbound.typed.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    Term,
    Variable,
    as_term,
    bind,
    binder_of,
    label_of,
    rebuilt,
    replaced,
    value_of,
    walk,
)
from symbound.typed.types import INTEGER


def closed(algebra: Algebra, operator: Term, variable: Variable, body: Term) -> Term:
    """The operator on a body in normal form. A domain forgets its letter once the body shows the variable."""
    domain = operator.args[0]
    if variable in body.free and label_of(domain) and operator.op not in ops.DERIVATIVES:
        is_unstated = domain.op is ops.UNSTATED and not domain.args
        if domain.op is ops.FROM or (is_unstated and algebra.assumes(Condition(Need.ONE_RANGE))):
            assert domain.op
            domain = Apply(domain.op, *domain.args)
    return over(operator, variable, body, domain)


def linear(algebra: Algebra, operator: Term) -> Polynomial:
    variable, body = algebra.opened(operator)
    if operator.op is ops.MEAN and _is_of_a_function(algebra, variable, body):
        return atom(operator)
    if operator.op is ops.SUM and operator.args[0].op is ops.RANGE:
        low, high = map(value_of, operator.args[0].args)
        if low is not None and high == low - 1:
            return {}
    if operator.op is ops.SUM and (domain := operator.args[0]).op is ops.WHERE:
        # A condition on the index is a factor that is 0 or 1.
        body = Apply(ops.INDICATOR, binder_of(domain).at(variable)) * body
        operator = over(operator, variable, body, domain.args[0])
    parts: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in algebra.expand(body).items():
        powers = sorted(monomial.powers, key=lambda pair: pair[0].key)
        fixed = frozenset([pair for pair in powers if algebra.leaves(operator, variable, pair[0])])
        divisors = frozenset(pair for pair in fixed if pair[1] < 0)
        if divisors and fixed == monomial.powers and _may_be_empty(algebra, operator):
            # The sum of 1/n over no terms is 0, and not n/n.
            parts[monomial] = add(parts.get(monomial, {}), {UNIT: coefficient})
            continue
        varying = monomial.without(fixed)
        parts[varying] = add(parts.get(varying, {}), {Monomial(fixed): coefficient})
    return add(
        *(
            algebra.times(fixed, _of_monomial(algebra, operator, variable, varying))
            for varying, fixed in parts.items()
        )
    )


def _is_of_a_function(algebra: Algebra, drawn: Variable, body: Term) -> bool:
    """Under a supremum over f, the f of 𝔼_P f is a function, whatever its type was taken to be."""
    letters = [each for each in body.free if each.type != INTEGER]
    is_bound = all(is_fresh(each) and each not in algebra.variables.drawn for each in letters)
    return bool(letters) and is_bound and drawn not in body.free


def _may_be_empty(algebra: Algebra, operator: Term) -> bool:
    if operator.op is not ops.SUM:
        return False
    count = algebra.count(operator.args[0])
    return count is None or not algebra.requires(algebra.normal(count) >= 1)


def _of_monomial(algebra: Algebra, operator: Term, variable: Variable, body: Monomial) -> Polynomial:
    if not body.powers and all(algebra.leaves(operator, variable, factor) for factor in body.word):
        if operator.op is ops.MEAN:
            return only(body)
        if operator.op is ops.SUM and (count := algebra.count(operator.args[0])):
            return algebra.times(algebra.expand(count), only(body))
    if (
        operator.op is ops.INTEGRAL
        and (area := _area(operator, variable, body))
        and algebra.assumes(Condition(Need.LENGTH))
    ):
        return algebra.expand(area)
    if operator.op is ops.SUM and (total := _in_closed_form(algebra, operator, variable, body)):
        return algebra.expand(total)
    if operator.op is ops.MEAN and (found := mean_of_signs(algebra, operator, variable, body)) is not None:
        return found
    if (
        operator.op is ops.MEAN
        and (found := _between_fixed_arrays(algebra, operator, variable, body)) is not None
    ):
        return found
    inner = [factor for factor in body.factors if factor.op in ops.LINEAR]
    is_misordered = len(inner) == 1 and _rank(inner[0]) < _rank(operator)
    if is_misordered and (swapped := exchanged(algebra, operator, variable, body, inner[0])):
        return algebra.expand(swapped)
    return atom(closed(algebra, operator, variable, to_term(only(body))))


def _in_closed_form(algebra: Algebra, total: Term, variable: Variable, body: Monomial) -> Term | None:
    """A sum of the index or its square, and one over all i of which the indicator of i = j leaves one term."""
    domain = total.args[0]
    if body in (Monomial(frozenset({(variable, 1)})), Monomial(frozenset({(variable, 2)}))):
        if not (is_finite_range(domain) and algebra.count(domain)):
            return None
        is_square = (variable, 2) in body.powers
        last, before = (
            n * (n + 1) * ((n * 2 + 1) / 6 if is_square else ONE / 2)
            for n in (domain.args[1], domain.args[0] - 1)
        )
        return last - before
    if domain.op is not ops.UNSTATED or domain.args:
        return None
    for pair in sorted(body.powers, key=lambda pair: pair[0].key):
        place = singled_out(algebra, pair[0], variable)
        if isinstance(place, Variable) and algebra.assumes(Condition(Need.ONE_RANGE)):
            return bind(variable, to_term(only(body.without([pair])))).at(place)
    return None


def singled_out(algebra: Algebra, factor: Term, variable: Variable) -> Term | None:
    """The j of an indicator of i = j, which is in normal form."""
    if factor.op is not ops.INDICATOR or factor.args[0].op is not ops.EQUAL or variable not in factor.free:
        return None
    first, second = factor.args[0].args
    if first == ZERO and variable.type.is_number:
        first, second = algebra.normal(variable - second), algebra.normal(variable + second)
    elif variable not in (first, second):
        return None
    return next((place for place in (first, second) if variable not in place.free), None)


def _area(integral: Term, variable: Variable, body: Monomial) -> Term | None:
    """The integral of xᵏ between two numbers."""
    domain, degree = integral.args[0], dict(body.powers).get(variable, 0)
    if domain.op is not ops.BETWEEN or not all(each.type.is_number for each in (variable, *domain.args)):
        return None
    name = binder_of(integral).variable.name
    may_be_a_measure = spelling.is_capital(name) or (not degree and len(name) != 1)
    if may_be_a_measure or degree < 0 or body.without([(variable, degree)]) != UNIT:
        return None
    low, high = domain.args
    return (high ** (degree + 1) - low ** (degree + 1)) / (degree + 1)


def _between_fixed_arrays(
    algebra: Algebra, mean: Term, variable: Variable, body: Monomial
) -> Polynomial | None:
    """E[AXb] is A·E[X]·b."""
    word: Word = body.word
    numbers = Monomial(body.powers)
    if (
        not word
        and (runs := [pair for pair in body.powers if is_run(pair[0]) and pair[1] == 1])
        and len(runs) == 1
    ):
        word, numbers = runs[0][0].args, numbers.without(runs)
    varying = [place for place, factor in enumerate(word) if not algebra.leaves(mean, variable, factor)]
    start, stop = (varying[0], varying[-1] + 1) if varying else (0, 0)
    if not word or (start, stop) == (0, len(word)) or (not varying and not numbers.powers):
        return None
    middle = over(mean, variable, product_of((to_term(only(numbers)), *word[start:stop])))
    return algebra.times(*map(atom, word[:start]), algebra.expand(middle), *map(atom, word[stop:]))


def _rank(operator: Term) -> tuple[int, str]:
    """Operators whose domains do not depend on each other nest in this order."""
    domain = operator.args[0]
    is_lettered = domain.op in (ops.FROM, ops.UNSTATED)
    return ops.LINEAR.index(operator.op), ",".join(
        arg.key for arg in domain.args
    ) if is_lettered else domain.key


def exchanged(algebra: Algebra, outer: Term, variable: Variable, body: Monomial, inner: Term) -> Term | None:
    """The outer operator and the one that is a factor of its body, in the other order."""
    if (inner, 1) not in body.powers and body.word != (inner,):
        return None
    if ops.GIVEN in (outer.args[0].op, inner.args[0].op) and outer.op is inner.op:
        return None
    other, inside = algebra.opened(inner)
    rest = Monomial(body.powers - {(inner, 1)}, () if body.word == (inner,) else body.word)
    are_means = outer.op is inner.op is ops.MEAN
    if are_means and not all(draw_of(mean).args for mean in (outer, inner)):
        return None
    is_free = variable not in inner.args[0].free and (
        are_means or algebra.leaves(outer, variable, inner.args[0])
    )
    if not (is_free and all(algebra.leaves(inner, other, factor) for factor in rest.factors)):
        return None
    if are_means and not algebra.assumes(Condition(Need.INDEPENDENT_DRAWS)):
        return None
    whole = to_term(only(rest)) * inside
    return (
        over(inner, other, over(outer, variable, whole))
        if algebra.may_exchange(outer, inner, whole)
        else None
    )


def product(algebra: Algebra, operator: Term) -> Polynomial | None:
    """A constant factor leaves a finite product as a power. A product of exponentials is the exponential of a sum."""
    variable, body = algebra.opened(operator)
    expanded = algebra.expand(body)
    if len(expanded) != 1:
        return None
    ((monomial, coefficient),) = expanded.items()
    fixed = frozenset(pair for pair in monomial.powers if variable not in pair[0].free)
    factors = []
    if fixed or coefficient != 1:
        if not (is_finite_range(operator.args[0]) and (count := algebra.count(operator.args[0]))):
            return None
        factors.append(algebra.expand(to_term({Monomial(fixed): coefficient}) ** count))
    rising = frozenset(pair for pair in monomial.powers - fixed if pair[0].op is ops.EXP)
    if rising and not algebra.has_logarithm(operator):
        return None
    exponent = [as_term(power) * base.args[0] for base, power in rising]
    if (rest := monomial.without(fixed | rising)).powers:
        factors.append(atom(over(operator, variable, to_term(only(rest)))))
    if exponent:
        summand = over(operator, variable, sum(exponent[1:], exponent[0])).args[1]
        factors.append(algebra.expand(Apply(ops.EXP, Apply(ops.SUM, operator.args[0], summand))))
    return algebra.times(*factors)


def supremum(algebra: Algebra, operator: Term) -> Polynomial:
    """An infimum is a negated supremum."""
    sign = 1 if operator.op is ops.SUPREMUM else -1
    if (unfolded := _over_the_parameter(algebra, operator)) is not None:
        return algebra.expand(unfolded)
    variable, body = algebra.opened(operator)
    fixed, varying = _fixed_and_varying(scaled(algebra.expand(body), sign), variable)
    if not varying:
        return scaled(fixed, sign)
    common = frozenset(
        pair
        for pair in common_powers(varying)
        if variable not in pair[0].free and algebra.extent(pair[0]).low >= 0
    )
    varying = {monomial.without(common): coefficient for monomial, coefficient in varying.items()}
    size = abs(leading_coefficient(varying))
    body, operator = to_term(scaled(varying, 1 / size)), Apply(ops.SUPREMUM, *operator.args)
    if body.op is ops.EXP:
        largest = algebra.expand(Apply(ops.EXP, over(operator, variable, body.args[0])))
    else:
        largest = atom(closed(algebra, operator, variable, body))
    return scaled(add(fixed, algebra.times({Monomial(common): size}, largest)), sign)


def _over_the_parameter(algebra: Algebra, extremum: Term) -> Term | None:
    """An extremum over {g(w) : w ∈ W} is one over W."""
    image = extremum.args[0]
    if image.op is not ops.IMAGE or binder_of(image).body.op is ops.IMAGE:
        return None
    assert extremum.op
    parameter, member = algebra.opened(image)
    body = _applied(binder_of(extremum).at(member))
    return over(Apply(extremum.op, *image.args), parameter, body) if body.type.is_number else None


def _applied(term: Term) -> Term:
    """With (x ↦ g(x))(a) as g(a), where that is a number too."""
    term = rebuilt(term, [_applied(arg) for arg in term.args])
    if term.op is not ops.CALL or len(term.args) != 3 or term.args[1].op is not ops.MAPPING:
        return term
    function, point = binder_of(term.args[1]), term.args[2]
    if function.loose or any(function.variable.name in each.hidden for each in function.free):
        return term
    hole = Variable(FRESH, point.type)
    value = function.at(hole)
    is_plain = value.type.is_number and not any(isinstance(p, Binder) and hole in p.free for p in walk(value))
    return replaced(value, {hole: point}) if is_plain and term.type.is_number else term


def _fixed_and_varying(body: Polynomial, variable: Variable) -> tuple[Polynomial, Polynomial]:
    varying = {m: c for m, c in body.items() if any(variable in factor.free for factor in m.factors)}
    return {m: c for m, c in body.items() if m not in varying}, varying


def optimiser(algebra: Algebra, operator: Term) -> Polynomial | None:
    """A constant summand or a positive factor does not move an arg min, and arg max f is arg min -f."""
    variable, body = algebra.opened(operator)
    if label_of(operator) or not body.type.is_number:
        return None
    _, varying = _fixed_and_varying(algebra.expand(body), variable)
    bases = {base for m in varying for base, _ in m.powers if variable not in base.free}
    least = {
        (base, -min(dict(monomial.powers).get(base, 0) for monomial in varying))
        for base in bases
        if algebra.extent(base).is_positive
    }
    varying = algebra.times(varying, only(Monomial(frozenset(pair for pair in least if pair[1]))))
    size = abs(leading_coefficient(varying or only(UNIT))) * (1 if operator.op is ops.ARGMIN else -1)
    return atom(
        closed(algebra, Apply(ops.ARGMIN, *operator.args), variable, to_term(scaled(varying, 1 / size)))
    )
