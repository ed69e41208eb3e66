"""Jensen's inequality."""

from collections.abc import Iterator, Sequence
from itertools import chain

from symbound.reason.algebra import over
from symbound.reason.arrays import is_a_true_norm, is_run
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.reason.polynomials import product_of
from symbound.typed import operators as ops
from symbound.typed.scalar import atoms
from symbound.typed.terms import Apply, Term, Variable, rebuilt, value_of

_LONGEST_CHAIN = 3


def jensen_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    for term in terms:
        yield from _jensen_chain(term, terms, algebra, _LONGEST_CHAIN)


def _jensen_chain(term: Term, terms: Sequence[Term], algebra: Normaliser, length: int) -> list[Term]:
    """Uses of Jensen's inequality that lead from the term to others among `terms`."""
    found: list[Term] = []
    if not length or term.op not in ops.LINEAR:
        return found
    for normal in algebra.recalled(("jensen", term), lambda: [*map(algebra.outer, _jensen(term, algebra))]):
        strangers = [one for one in atoms(normal) if one.op and one.op.binds and one not in (term, *terms)]
        onward = [_jensen_chain(stranger, terms, algebra, length - 1) for stranger in strangers]
        if all(onward):
            found += [normal, *chain.from_iterable(onward)]
    return found


def _jensen(term: Term, algebra: Normaliser) -> Iterator[Term]:
    """A convex function, a norm or a supremum of a mean is at most the mean of it."""
    operators: list[tuple[Term, Variable]] = []
    body = term
    while body.op in ops.LINEAR and algebra.is_monotone(body):
        variable, inside = algebra.opened(body)
        operators.append((body, variable))
        body = inside

    def under(part: Term) -> Term:
        for operator, bound in reversed(operators):
            part = over(operator, bound, part)
        return part

    def is_fixed(*parts: Term) -> bool:
        return all(algebra.leaves(operator, bound, part) for operator, bound in operators for part in parts)

    op, args = body.op, body.args
    if not operators or not args:
        return
    if op is ops.MULTIPLY and body.type.is_number and not is_run(body):
        for at, size in enumerate(args):
            weight = product_of((*args[:at], *args[at + 1 :]))
            is_a_size = size.op is ops.ABS or (is_a_true_norm(algebra, size) and is_fixed(*size.args[1:]))
            if is_a_size and algebra.extent(weight).low >= 0:
                bare = product_of(f.args[0] if f.op is ops.ABS else f for f in (*args[:at], *args[at + 1 :]))
                for each in dict.fromkeys((weight, bare)):
                    yield rebuilt(size, [under(each * size.args[0]), *size.args[1:]]) <= term
    elif op is ops.SUPREMUM and is_fixed(args[0]):
        variable, inside = algebra.opened(body)
        yield over(body, variable, under(inside)) <= term
    elif op is ops.ABS or (is_a_true_norm(algebra, body) and is_fixed(*args[1:])):
        yield rebuilt(body, [under(args[0]), *args[1:]]) <= term
    elif op is ops.CALL and len(args) == 3 and all(operator.op is ops.MEAN for operator, _ in operators):
        if isinstance(args[1], Variable) and body.type.is_number and args[2].type.is_linear:
            for need in (Need.CONVEX, Need.CONCAVE):
                if algebra.assumes(Condition(need, args[1])) and is_fixed(args[1]):
                    outside = rebuilt(body, [*args[:2], under(args[2])])
                    yield outside <= term if need is Need.CONVEX else outside >= term
    elif all(operator.op is ops.MEAN for operator, _ in operators) and all(
        arg.type.is_number for arg in args
    ):
        exponent = value_of(args[1]) if op is ops.POWER else None
        outside = rebuilt(body, [under(args[0]), *args[1:]])
        if op is ops.EXP or exponent == 2:
            yield outside <= term
        if exponent == 2:
            yield under(abs(args[0])) ** 2 <= term
        elif op in (ops.LOG, ops.SQRT) or (exponent is not None and 0 < exponent < 1):
            yield outside >= term
        elif op is ops.BINARY_KL:
            yield Apply(op, *map(under, args)) <= term
