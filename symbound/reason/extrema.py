"""Suprema that have a closed form, or that a rising function passes through."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbound.reason.algebra import over
from symbound.reason.arrays import is_run
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import Monomial, by_degree, product_of, to_term
from symbound.reason.restating import with_inner_products
from symbound.tex.atoms import bare_letter
from symbound.typed import operators as ops
from symbound.typed.relations import ascending, conjuncts
from symbound.typed.scalar import atoms
from symbound.typed.symbols import head, is_symbol, letter, symbols_in
from symbound.typed.terms import ONE, REALS, TWO, ZERO, Apply, Constant, Term, Variable, binder_of, equal
from symbound.typed.types import INTEGER, UNKNOWN, Kind

_MOST_POINTS = 4
_LARGEST = Constant("\\infty")
_DUALS: dict[Term, Term] = {ONE: _LARGEST, TWO: TWO, _LARGEST: ONE}


def extremum_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    for term in terms:
        if term.op is ops.SUPREMUM:
            variable, body = algebra.opened(term)
            for rule in (_through_rising, _least_exponential, _dual_norm, _vertex, _vector_vertex):
                if (value := rule(term, variable, body, algebra)) is not None:
                    yield equal(term, algebra.outer(value))
            yield from _values_below(term, variable, body, terms, algebra)


def _values_below(
    term: Term, variable: Variable, body: Term, terms: Sequence[Term], algebra: Normaliser
) -> Iterator[Term]:
    """A supremum is at least its value at a point of its domain: a letter like its own, or an argument."""
    name = bare_letter(letter(binder_of(term).variable.name))
    points: dict[Term, None] = {
        point: None
        for other in terms
        for point in symbols_in(other)
        if not point.loose
        and name
        and bare_letter(letter(algebra.variables.letters.get(head(point), head(point).name))) == name
    }
    for other in terms:
        places = other.args[{ops.CALL: 2, ops.AT: 1}.get(other.op or ops.ADD, len(other.args)) :]
        # With no stated domain, a numeral or n + 1 may well lie outside it.
        points |= dict.fromkeys(p for p in places if is_symbol(p) or term.args[0].op is not ops.UNSTATED)
    for point in islice(points, _MOST_POINTS):
        if (
            variable.type != UNKNOWN
            and point.type.kind is not variable.type.kind
            and not (point.type.is_number and variable.type.is_number)
        ):
            continue
        value = algebra.normal(binder_of(term).at(point))
        is_wanted = value.type.is_number and all(atom in terms or not atom.args for atom in atoms(value))
        if is_wanted and algebra.contains(term.args[0], point, binder_of(term).variable.name):
            yield value <= term


def _through_rising(term: Term, variable: Variable, body: Term, _: Normaliser) -> Term | None:
    is_negated = body.op is ops.NEGATE
    function = body.args[0] if is_negated else body
    if function.op not in (ops.LOG, ops.SQRT):
        return None
    assert function.op
    extremum = Apply(ops.INFIMUM, *term.args) if is_negated else term
    value = Apply(function.op, over(extremum, variable, function.args[0]))
    return -value if is_negated else value


def _least_exponential(term: Term, variable: Variable, body: Term, algebra: Normaliser) -> Term | None:
    """The infimum of an exponential may be 0, so that of its exponent must be known."""
    if body.op is not ops.NEGATE or body.args[0].op is not ops.EXP:
        return None
    largest = _vertex(term, variable, algebra.normal(-body.args[0].args[0]), algebra)
    return largest and -Apply(ops.EXP, -largest)


def _constraints(term: Term, variable: Variable) -> list[Term] | None:
    """All that the domain says of the variable, if it is a space of numbers or vectors cut by comparisons."""
    domain = term.args[0]
    space = domain.args[0] if domain.op is ops.WHERE else domain
    is_whole_space = space == REALS or (space.op is ops.SPACE and space.args[0] == REALS)
    if space.op is ops.INTERVAL:
        return [
            ascending(part)
            for part in conjuncts(Apply(ops.MEMBER, variable, domain))
            if part.op is not ops.MEMBER
        ]
    if not (is_whole_space or space.op is ops.UNSTATED):
        return None
    return (
        [ascending(part) for part in conjuncts(binder_of(domain).at(variable))]
        if domain.op is ops.WHERE
        else []
    )


def _over_all_reals(term: Term) -> Condition:
    return Condition(Need.CONTINUOUS, Variable(binder_of(term).variable.name))


def _dual_norm(term: Term, variable: Variable, body: Term, algebra: Normaliser) -> Term | None:
    """Over a ball of the 1-, 2- or ∞-norm, a linear function is largest at the radius times the dual norm."""
    constraints = _constraints(term, variable)
    if not constraints or len(constraints) > 1 or variable.type.kind is not Kind.VECTOR:
        return None
    gap = (
        algebra.expand(constraints[0].args[1] - constraints[0].args[0])
        if constraints[0].op is ops.AT_MOST
        else {}
    )
    norms = [factor for monomial in gap for factor in monomial.factors if variable in factor.free]
    if len(norms) != 1 or norms[0].op is not ops.NORM or norms[0].args[0] != variable:
        return None
    if (weight := gap.get(Monomial(frozenset({(norms[0], 1)})), 0)) >= 0:
        return None
    radius, subscript = algebra.normal(to_term(gap) / -weight + norms[0]), norms[0].args[1:]
    if subscript[0] not in _DUALS if subscript else not algebra.assumes(Condition(Need.EUCLIDEAN)):
        return None
    direction = _direction(body.args[0] if body.op is ops.ABS else body, variable, algebra)
    if direction is None or not algebra.assumes(_over_all_reals(term)):
        return None
    return radius * Apply(ops.NORM, direction, *(_DUALS[each] for each in subscript))


def _direction(body: Term, variable: Variable, algebra: Normaliser) -> Term | None:
    """The v for which the body is the inner product of the variable and v."""
    parts = []
    for monomial, coefficient in algebra.expand(body).items():
        varying = [pair for pair in monomial.powers if variable in pair[0].free]
        if len(varying) != 1 or varying[0][1] != 1:
            return None
        factor, part = varying[0][0], None
        if factor.op is ops.SUM and variable not in factor.args[0].free:
            index, summand = algebra.opened(factor)
            part = (inside := _direction(summand, variable, algebra)) and over(factor, index, inside)
        elif is_run(factor) and factor.args[0] == Apply(ops.TRANSPOSE, variable):
            part = product_of(factor.args[1:])
        elif is_run(factor) and factor.args[-1] == variable:
            part = Apply(ops.TRANSPOSE, product_of(factor.args[:-1]))
        if part is None or variable in part.free:
            return None
        parts.append(to_term({monomial.without(varying): coefficient}) * part)
    return sum(parts[1:], parts[0]) if parts else None


def _vertex(term: Term, variable: Variable, body: Term, algebra: Normaliser) -> Term | None:
    """bs - as² is largest at s = b/2a, if that is in the domain or at its end, and -as - b/s is at s = √(b/a)."""
    constraints = _constraints(term, variable)
    if constraints is None or not variable.type.is_number or variable.type == INTEGER:
        return None
    if any(each.op not in (ops.LESS, ops.AT_MOST) or each.args != (ZERO, variable) for each in constraints):
        return None
    parts = by_degree(algebra.expand(body), variable) or {}
    constant = to_term(parts.pop(0, {}))
    if parts.keys() == {1, 2}:
        slope, bend = to_term(parts[1]), algebra.normal(-to_term(parts[2]))
        needs, value = [bend > ZERO, *[slope >= ZERO] * bool(constraints)], slope**2 / (bend * 4)
    elif parts.keys() == {1, -1} and constraints:
        one, other = (algebra.normal(-to_term(part)) for part in parts.values())
        needs, value = [one >= ZERO, other >= ZERO], -Apply(ops.SQRT, one * other) * 2
    else:
        return None
    is_met = all(map(algebra.requires, needs)) and algebra.assumes(_over_all_reals(term))
    return value + constant if is_met else None


def _vector_vertex(term: Term, variable: Variable, body: Term, algebra: Normaliser) -> Term | None:
    """gᵀv - a‖v‖² is largest at v = g/2a."""
    if variable.type.kind is not Kind.VECTOR or _constraints(term, variable) != []:
        return None
    length = Apply(ops.TRANSPOSE, variable) * variable
    expanded = algebra.expand(with_inner_products(body, lambda: algebra.assumes(Condition(Need.EUCLIDEAN))))
    bent = {m.without([(length, 1)]): -size for m, size in expanded.items() if (length, 1) in m.powers}
    rest = {m: size for m, size in expanded.items() if (length, 1) not in m.powers}
    bend, direction = to_term(bent), _direction(to_term(rest), variable, algebra)
    if not bent or direction is None or variable in bend.free or not algebra.requires(bend > ZERO):
        return None
    return (
        Apply(ops.INNER, direction, direction) / (bend * 4)
        if algebra.assumes(_over_all_reals(term))
        else None
    )
