"""Other ways to write one operator, such as with two of them exchanged, or under another law."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from symbound.elaborate import spelling
from symbound.reason.algebra import is_finite_range, is_fresh, over
from symbound.reason.arrays import is_run
from symbound.reason.binders import exchanged, singled_out
from symbound.reason.conditions import Condition, Need
from symbound.reason.draws import without_its_condition
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, only, product_of, to_term
from symbound.reason.ranges import range_facts
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import COVARIANCES, whole
from symbound.typed.scalar import atoms
from symbound.typed.symbols import called, head, is_symbol, separators
from symbound.typed.terms import (
    TWO,
    ZERO,
    Apply,
    Term,
    Variable,
    as_term,
    averaged,
    bind,
    binder_of,
    equal,
    label_of,
    rebuilt,
    replaced,
    value_of,
    walk,
)
from symbound.typed.types import REAL, Kind

_MOST_PAIRS = 12


def identities(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    rules = (
        _as_a_triangle,
        _by_continuity,
        _factor_by_factor,
        _with_powers_split,
        _in_the_other_order,
        _as_one_term,
        _by_the_value_of_an_index,
        as_an_exponential,
        _as_a_mean,
        _as_a_covariance,
    )
    for term in terms:
        for rule in (*rules, _by_the_tower, _as_a_quadratic_form, _with_logarithms_split):
            if (other := rule(term, algebra)) is not None:
                yield equal(term, algebra.outer(other))
    means = [term for term in terms if term.op is ops.MEAN and term.args[0].op is ops.FROM]
    densities = (p.args[1] for p in walk(*means) if p.op is ops.CALL and _may_be_a_density(p))
    laws = {to_latex(mean.args[0].args[0]): mean.args[0] for mean in means}
    for density in densities:
        laws.setdefault(to_latex(density), Apply(ops.FROM, density))
    for mean, law in islice(product(means, laws.values()), _MOST_PAIRS):
        if law != mean.args[0] and (other := _under_another_law(mean, law, algebra)) is not None:
            yield equal(mean, algebra.outer(other))
    moved = list(range_facts(terms, algebra))
    yield from moved
    for term in (each for each in atoms(*moved) if each.op is ops.SUM and each not in terms):
        if (other := _with_powers_split(term, algebra) or _as_one_term(term, algebra)) is not None:
            yield equal(term, algebra.outer(other))


def _in_the_other_order(term: Term, algebra: Normaliser) -> Term | None:
    if term.op not in (ops.SUM, ops.MEAN) or all(part.op is not term.op for part in walk(term.args[1])):
        return None
    variable, body = algebra.opened(term)
    for monomial in expanded if len(expanded := algebra.expand(body)) == 1 else ():
        inner = [factor for factor in monomial.factors if factor.op is term.op]
        if len(inner) == 1 and expanded[monomial] == 1:
            return exchanged(algebra, term, variable, monomial, inner[0])
    return None


def _as_one_term(term: Term, algebra: Normaliser) -> Term | None:
    """A sum over j with the indicator of j = i is the term at i."""
    if term.op is not ops.SUM or not (is_finite_range(term.args[0]) or is_symbol(term.args[0])):
        return None
    variable, body = algebra.opened(term)
    factors = body.args if body.op is ops.MULTIPLY and body.type.is_linear else (body,)
    for factor in factors:
        if (place := singled_out(algebra, factor, variable)) and _is_in(place, term.args[0], algebra):
            return bind(variable, product_of(other for other in factors if other is not factor)).at(place)
    return None


def _by_the_value_of_an_index(term: Term, algebra: Normaliser) -> Term | None:
    """Σ_i Σ_t Δ_i·1[A_t = i] is Σ_t Δ_{A_t}, whichever sum is the outer one."""
    if term.op is not ops.SUM or ops.INDICATOR.name not in term.key:
        return None
    for each in filter(None, (term, _in_the_other_order(term, algebra))):
        variable, body = algebra.opened(each)
        factors = body.args if body.op is ops.MULTIPLY and body.type.is_number else (body,)
        for inner in factors:
            if (single := _as_one_term(inner, algebra)) is not None:
                return over(each, variable, product_of(single if f is inner else f for f in factors))
    return None


def _is_in(place: Term, domain: Term, algebra: Normaliser) -> bool:
    if place.op in (ops.AT, ops.CALL) or (is_symbol(domain) and is_symbol(place) and not is_fresh(place)):
        return algebra.assumes(Condition(Need.HOLDS, Apply(ops.MEMBER, place, domain)))
    if is_symbol(domain):
        return is_fresh(place) and algebra.contains(domain, place, "")
    may_be_whole = (
        is_symbol(place) and not is_fresh(place) and algebra.assumes(Condition(Need.HOLDS, whole(place)))
    )
    low, high = domain.args
    return (
        (algebra.is_whole(place) or may_be_whole)
        and algebra.requires(low <= place)
        and algebra.requires(place <= high)
    )


def _as_a_triangle(term: Term, algebra: Normaliser) -> Term | None:
    """The sum over t of a sum over s ≤ t is the sum over s of a sum over t ≥ s."""
    if (
        term.op is not ops.SUM
        or term.args[0].op is not ops.RANGE
        or all(p.op is not ops.SUM for p in walk(term.args[1]))
    ):
        return None
    variable, body = algebra.opened(term)
    factors = body.args if body.op is ops.MULTIPLY and all(a.type.is_number for a in body.args) else (body,)
    inner = next((f for f in factors if f.op is ops.SUM and is_finite_range(f.args[0])), None)
    if inner is None:
        return None
    (first, last), (low, high) = term.args[0].args, inner.args[0].args
    lead = value_of(algebra.normal(high - variable))
    if (
        lead is None
        or lead.denominator != 1
        or variable in low.free
        or not all(map(algebra.is_whole, (first, low)))
    ):
        return None
    if (slack := value_of(algebra.normal(low - lead - first))) is None or slack < 0:
        return None
    other, summand = algebra.opened(inner)
    summand = product_of([*(factor for factor in factors if factor is not inner), summand])
    if not algebra.may_exchange(term, term, summand):
        return None
    within = over(term, variable, summand, Apply(ops.RANGE, other - lead, last))
    return over(inner, other, within, Apply(ops.RANGE, low, last + lead if last.type.is_number else last))


def _by_continuity(term: Term, algebra: Normaliser) -> Term | None:
    """The limit of a formula in some sequences is that formula in their limits."""
    if term.op is not ops.LIMIT or label_of(term) or not term.type.is_number:
        return None
    variable, body = algebra.opened(term)
    moving = [part for part in atoms(body) if variable in part.free]
    is_continuous = not any(part.op in ops.ROUNDINGS for part in walk(body))
    if (
        variable in moving
        or moving == [body]
        or not (is_continuous and algebra.assumes(Condition(Need.CONVERGENT)))
    ):
        return None
    return replaced(body, {part: over(term, variable, part) for part in moving})


def _factor_by_factor(term: Term, algebra: Normaliser) -> Term | None:
    if term.op is not ops.PRODUCT or not is_finite_range(term.args[0]):
        return None
    variable, body = algebra.opened(term)
    for monomial, coefficient in expanded.items() if len(expanded := algebra.expand(body)) == 1 else ():
        if coefficient == 1 and [power for _, power in monomial.powers] != [1]:
            pairs = sorted(monomial.powers, key=lambda pair: pair[0].key)
            return product_of(over(term, variable, base) ** power for base, power in pairs)
    return None


def _with_powers_split(term: Term, algebra: Normaliser) -> Term | None:
    """Under a sum or a mean, (ab)ᵏ as aᵏbᵏ and aᵏ⁺ᶜ as aᵏaᶜ, whose parts can then leave."""
    exponents = (part.args[1] for part in walk(term) if part.op is ops.POWER)
    if term.op not in (ops.SUM, ops.MEAN) or not any(each.free or each.loose for each in exponents):
        return None
    variable, body = algebra.opened(term)
    factors = [f for each in algebra.expand(body) for f in each.factors if f.op is ops.POWER]
    parts = {factor: _powers_of(factor, algebra) for factor in factors}
    other = over(term, variable, replaced(body, parts))
    is_new = any(parts[factor] != factor for factor in factors) and algebra.normal(other) != term
    is_whole = all(
        algebra.is_whole(each.args[1]) and len(algebra.expand(each.args[1])) == 1 for each in factors
    )
    needs = [] if is_whole else [Condition(Need.POSITIVE_BASES), Condition(Need.POSITIVE_FACTORS)]
    return other if is_new and algebra.assumes(*needs) else None


def _powers_of(power: Term, algebra: Normaliser) -> Term:
    base, exponent = map(algebra.expand, power.args)
    if not (power.type.is_number and base) or value_of(power.args[1]) is not None:
        return power
    bases = [power.args[0]]
    if len(base) == 1 and min(base.values()) > 0:
        ((monomial, coefficient),) = base.items()
        bases = [to_term(only(Monomial(frozenset({pair})))) for pair in monomial.powers]
        bases += [as_term(coefficient)] * (coefficient != 1)
    return product_of(each ** to_term({part: size}) for each in bases for part, size in exponent.items())


def as_an_exponential(term: Term, algebra: Normaliser) -> Term | None:
    ends = term.args[0].args if term.op is ops.PRODUCT and is_finite_range(term.args[0]) else ()
    if any(algebra.decides(binder_of(term).at(end) > ZERO) is False for end in ends):
        return None
    if term.op is not ops.PRODUCT or not (
        algebra.assumes(Condition(Need.POSITIVE_FACTORS)) and algebra.has_logarithm(term)
    ):
        return None
    variable, body = algebra.opened(term)
    logarithm = body.args[1] * Apply(ops.LOG, body.args[0]) if body.op is ops.POWER else Apply(ops.LOG, body)
    if body.op is ops.POWER and not algebra.assumes(Condition(Need.POSITIVE_BASES)):
        return None
    return Apply(ops.EXP, over(Apply(ops.SUM, *term.args), variable, logarithm))


def _as_a_mean(term: Term, algebra: Normaliser) -> Term | None:
    if term.op is not ops.DIVERGENCE or not algebra.assumes(Condition(Need.DIVERGENCE)):
        return None
    drawn = Variable("\\#")
    ratio = called(term.args[0], drawn, value=REAL) / called(term.args[1], drawn, value=REAL)
    return Apply(ops.MEAN, Apply(ops.FROM, term.args[0]), bind(drawn, Apply(ops.LOG, ratio)))


def _by_the_tower(term: Term, algebra: Normaliser) -> Term | None:
    """The mean of a conditional mean is the mean, where neither names what it draws."""
    if term.op is not ops.MEAN or term.args[0] != Apply(ops.DRAW):
        return None
    variable, inner = algebra.opened(term)
    if not (found := without_its_condition(inner)):
        return None
    body, given = found
    parts = given.args if given.op is ops.TUPLE else (given,)
    is_information = all(is_symbol(each) and each.type.kind is not Kind.SET for each in parts)
    return (
        over(term, variable, body) if is_information and algebra.assumes(Condition(Need.NO_EVENT)) else None
    )


def _as_a_quadratic_form(term: Term, algebra: Normaliser) -> Term | None:
    """The mean of (vᵀx)² is vᵀE[xxᵀ]v."""
    if term.op is not ops.MEAN or binder_of(term).body.op is not ops.POWER:
        return None
    variable, body = algebra.opened(term)
    if body.args[1] == TWO and is_run(run := body.args[0]) and len(run.args) == 2:
        ends = Apply(ops.TRANSPOSE, run.args[0]), run.args[1]
        for fixed, drawn in (ends, ends[::-1]):
            if algebra.leaves(term, variable, fixed):
                square = over(term, variable, product_of((drawn, Apply(ops.TRANSPOSE, drawn))))
                return product_of((Apply(ops.TRANSPOSE, fixed), square, fixed))
    return None


def _under_another_law(mean: Term, law: Term, algebra: Normaliser) -> Term | None:
    """The mean of g·q/p under p is the mean of g under the law q."""
    variable, body = algebra.opened(mean)
    if len(expanded := algebra.expand(body)) != 1:
        return None
    ((monomial, coefficient),) = expanded.items()
    ratio = [
        (base, power)
        for base, power in monomial.powers
        if base.op is ops.CALL and base.args[2:] == (variable,)
        if power in (1, -1) and _is_one_law(base.args[1], (law if power == 1 else mean.args[0]).args[0])
    ]
    if sorted(power for _, power in ratio) != [-1, 1] or not algebra.assumes(Condition(Need.DENSITIES)):
        return None
    return over(mean, variable, to_term({monomial.without(ratio): coefficient}), law)


def _may_be_a_density(call: Term) -> bool:
    function = call.args[1]
    is_plain = is_symbol(function) and not function.loose and len(call.args) == 3
    return is_plain and spelling.may_be_a_distribution(head(function).name)


def _is_one_law(density: Term, law: Term) -> bool:
    """A letter has one type where it is applied, and may have another under a mean."""
    if not (is_symbol(density) and is_symbol(law)):
        return False
    return head(density).name == head(law).name and density.args[1:] == law.args[1:]


def _with_logarithms_split(term: Term, algebra: Normaliser) -> Term | None:
    """Under a sum or a mean, the logarithm of a product as a sum, whose parts can then leave."""
    if term.op not in (ops.SUM, ops.MEAN) or not any(part.op is ops.LOG for part in walk(term)):
        return None
    other = _split(term, algebra)
    is_new = algebra.normal(other) != term
    return other if is_new and algebra.assumes(Condition(Need.POSITIVE_FACTORS)) else None


def _split(part: Term, algebra: Normaliser) -> Term:
    if part.op in (ops.SUM, ops.MEAN):
        variable, body = algebra.opened(part)
        return over(part, variable, _split(body, algebra))
    if part.op is ops.MULTIPLY and part.type.is_number:
        return rebuilt(part, [_split(factor, algebra) for factor in part.args])
    if part.op is not ops.LOG or not part.type.is_number or len(inside := algebra.expand(part.args[0])) != 1:
        return part
    ((monomial, coefficient),) = inside.items()
    if coefficient <= 0:
        return part
    total: Term = ZERO if coefficient == 1 else Apply(ops.LOG, as_term(coefficient))
    for base, power in sorted(monomial.powers, key=lambda pair: pair[0].key):
        total += as_term(power) * (base.args[0] if base.op is ops.EXP else Apply(ops.LOG, base))
    return total


def _as_a_covariance(term: Term, algebra: Normaliser) -> Term | None:
    name = term.args[1] if term.op is ops.CALL else None
    if not (isinstance(name, Variable) and name.name in COVARIANCES and len(term.args) in (3, 4)):
        return None
    first, second = term.args[2], term.args[-1]
    is_fitting = all(each.type.is_number for each in (term, first, second)) or (
        term.type.kind is Kind.MATRIX and first.type.kind is second.type.kind is Kind.VECTOR
    )
    if not is_fitting or separators(term) not in ([], [","]) or algebra.variables.drawn & term.free:
        return None
    second = second if second.type.is_number else Apply(ops.TRANSPOSE, second)
    joint, one, other = map(averaged, (first * second, first, second))
    return joint - one * other if algebra.assumes(Condition(Need.COVARIANCE, name)) else None
