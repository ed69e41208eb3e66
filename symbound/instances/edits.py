"""The small edits that turn a slip into what was meant: a sign, a constant, a factor, a power or an index."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import chain

from symbound.elaborate.spelling import usually_counts
from symbound.elaborate.table import key_of
from symbound.typed import operators as ops
from symbound.typed.relations import MIRRORED
from symbound.typed.symbols import is_symbol, shown
from symbound.typed.terms import (
    INFINITY,
    ONE,
    PI,
    TWO,
    Apply,
    Binder,
    Constant,
    E,
    IllTyped,
    Term,
    Variable,
    as_term,
    bind,
    binder_of,
    numeral,
    rebuilt,
    respelt,
    walk,
)
from symbound.typed.types import Kind


class Change(StrEnum):
    """In the order in which they are tried."""

    SIGN = "sign"
    CONSTANT = "constant"
    POWER = "power"
    INDEX = "index"
    TRANSPOSE = "transpose"
    OPERATOR = "operator"
    DIRECTION = "direction"
    FACTOR = "factor"
    LETTER = "letter"


@dataclass(frozen=True)
class Edit:
    change: Change
    old: Term
    new: Term
    relation: Term
    """The whole step, edited."""
    side: int | None
    around: Term | None = None
    """The term in which `old` stands."""

    @property
    def cost(self) -> int:
        """An edit is likelier if it leaves a short formula, and if it is on the right, since the left was copied."""
        is_broad = self.change is Change.LETTER or (
            self.change is Change.FACTOR and self.new.size > self.old.size
        )
        return (
            max(min(self.new.size - self.old.size, 1), -1)
            + 3 * (self.side == 0)
            + is_broad
            + (is_broad and self.old.op in _ADDITIVE)
        )


_OPPOSITES = {
    ops.SUM: (ops.PRODUCT,),
    ops.PRODUCT: (ops.SUM,),
    ops.SUPREMUM: (ops.INFIMUM,),
    ops.INFIMUM: (ops.SUPREMUM,),
    ops.MIN: (ops.MAX,),
    ops.MAX: (ops.MIN,),
}
_ADDITIVE = (ops.ADD, ops.SUBTRACT)
_QUANTITIES = (ops.NORM, ops.ABS, ops.BARS, ops.LOG, ops.TRACE, *ops.AVERAGES)
_USUAL_NORMS = (ONE, TWO, INFINITY)
_UNEDITED = (ops.DRAW, ops.FROM, ops.UNSTATED, ops.SPELLED, ops.OTHER, ops.SPACE, ops.TENDING)
_UNMARKED: dict[ops.Operator | None, int] = {ops.NORM: 1, ops.INNER: 2}
"""How many arguments come before the subscript."""
Put = Callable[[Term], Term]


def edits(
    step: Term, letters: Sequence[Term], opaque: Container[Term], *, is_any: bool = False
) -> list[Edit]:
    """For an opened step. `letters` may have been lost as factors, and nothing inside an `opaque` term is edited.

    Unless it `is_any`, an inequality gets no edit that would only weaken it, and none of what both its sides have.
    """
    found: dict[Term, Edit] = {}
    arrays = list(dict.fromkeys(part for part in walk(step) if part.type.is_array and is_symbol(part)))
    matrices = list(
        dict.fromkeys(
            f
            for part in walk(step)
            if part.op is ops.MULTIPLY
            for f in part.args
            if f.type.kind is Kind.MATRIX and f.size <= 3
        )
    )
    copied = set() if is_any or step.op is ops.EQUAL else {*_terms(step.args[0])} & {*_terms(step.args[1])}
    indices = {index for part in walk(step) if part.op is ops.AT for index in shown(part) if index.args}
    indices.update(*(walk(part) for part in walk(step) if part.op is ops.WHERE))
    for side in (1, 0):
        for term, around, put_back in places_on(step, side, opaque, copied):
            for change, new in chain(_variants(term, around, letters, matrices), _mistaken(term, arrays)):
                if around in indices and change in (Change.FACTOR, Change.POWER):
                    continue
                if step.op is not ops.EQUAL and not is_any and _only_weakens(change, term, new, around):
                    continue
                with suppress(IllTyped):
                    relation = put_back(new)
                    found.setdefault(relation, Edit(change, term, new, relation, side, around))
    if step.op in ops.ORDERS:
        turned = reversal(step)
        found[turned.relation] = turned
    order = list(Change)
    return sorted(
        found.values(),
        key=lambda edit: (
            order.index(edit.change),
            edit.new.size + edit.old.size if edit.change is not Change.FACTOR else 0,
        ),
    )


def reversal(step: Term) -> Edit:
    assert step.op
    turned = Apply(MIRRORED[step.op], *step.args)
    return Edit(Change.DIRECTION, step, turned, turned, None)


def closed(term: Term) -> Term:
    """An opened term with its letters bound again, to reason on."""
    args = [closed(arg) for arg in term.args]
    return bind(term.variable, args[0]) if isinstance(term, Binder) else respelt(term, args)


def places_on(
    step: Term, side: int, opaque: Container[Term] = (), copied: Container[Term] = ()
) -> Iterator[tuple[Term, Term | None, Put]]:
    """Each part of one side, the term that it stands in, and how to get the step with another part there."""

    def put(new: Term) -> Term:
        return rebuilt(step, [new if at == side else old for at, old in enumerate(step.args)])

    return _places(step.args[side], None, put, opaque, copied)


def _terms(side: Term) -> Iterator[Term]:
    yield side
    for arg in side.args if side.op in _ADDITIVE else ():
        yield from _terms(arg)


def _only_weakens(change: Change, old: Term, new: Term, around: Term | None) -> bool:
    """Whether an inequality would hold after the edit too easily for that to mean anything."""
    is_negated = new.op is ops.NEGATE and new.args[0] == old and around is None
    return (
        is_negated
        or change is Change.LETTER
        or (change is Change.OPERATOR and old.op not in (ops.SUM, ops.PRODUCT, ops.DIVIDE))
    )


def _places(
    term: Term, around: Term | None, put: Put, opaque: Container[Term], copied: Container[Term] = ()
) -> Iterator[tuple[Term, Term | None, Put]]:
    if term in copied:
        return
    if not isinstance(term, Binder):
        yield term, around, put
    if term in opaque or term.op in _UNEDITED:
        return
    first = 1 if term.op in (ops.AT, ops.CALL, *ops.DERIVATIVES) else 0
    stop = 1 + len(shown(term)) if term.op is ops.AT else _UNMARKED.get(term.op, len(term.args))
    for at in range(first, stop):

        def put_arg(new: Term, at: int = at) -> Term:
            return put(rebuilt(term, [*term.args[:at], new, *term.args[at + 1 :]]))

        is_function = term.op is ops.CALL and at == 1
        inner = _places(
            term.args[at],
            around if isinstance(term, Binder) else term,
            put_arg,
            opaque,
            copied if term.op in _ADDITIVE else (),
        )
        if is_function:
            next(inner)
        yield from inner


def _variants(
    term: Term, around: Term | None, letters: Sequence[Term], matrices: Sequence[Term]
) -> Iterator[tuple[Change, Term]]:
    outer = around.op if around else None
    if outer in (ops.AT, ops.RANGE):
        yield from ((Change.INDEX, new) for new in _shifted(term))
    elif term.op in _ADDITIVE and term.args[1] == ONE:
        yield Change.INDEX, term.args[0]
    if term.op in _OPPOSITES:
        assert term.op
        yield from ((Change.OPERATOR, Apply(op, *term.args)) for op in _OPPOSITES[term.op])
    if (
        outer is ops.AT
        or term.type.kind in (Kind.SET, Kind.PROPOSITION, Kind.FUNCTION)
        or (term.type.kind is Kind.UNKNOWN and not (term.op and term.op.plain))
    ):
        return
    is_summand = outer not in (ops.MULTIPLY, ops.NEGATE, ops.DIVIDE, ops.RANGE) and not (
        outer is ops.POWER and around and term is around.args[0]
    )
    yield from (
        (Change.SIGN, new)
        for new in _signs(
            term,
            is_whole=outer in (None, ops.EXP, ops.POWER, ops.ADD, ops.SUBTRACT)
            and is_summand
            and not (outer in _ADDITIVE and around and term is around.args[1]),
        )
    )
    if isinstance(term, Constant) and term.value:
        is_exponent = outer is ops.POWER and around is not None and term is around.args[1]
        yield from (
            (Change.POWER if is_exponent else Change.CONSTANT, as_term(new))
            for new in _nearby(term.value)
            if not (is_exponent and new == 1)
        )
    if term in letters:
        yield from ((Change.LETTER, other) for other in letters if other != term)
    if term.type.is_number or term.op is ops.DIVIDE:
        yield from _of_a_number(term, outer)
    else:
        yield from _of_an_array(term, outer, matrices)
    if term.op is ops.MULTIPLY:
        for at, factor in enumerate(term.args):
            if is_symbol(factor) or isinstance(factor, Constant) or factor.op is ops.INVERSE:
                yield Change.FACTOR, _product([*term.args[:at], *term.args[at + 1 :]])
    if (is_summand and term.op not in _ADDITIVE) or (
        term.op in _ADDITIVE and outer not in (*_ADDITIVE, ops.MULTIPLY, ops.DIVIDE, ops.RANGE)
    ):
        for factor in (TWO, numeral(4), Apply(ops.SQRT, TWO), *letters):
            yield Change.FACTOR, _times(factor, term)
            yield Change.FACTOR, _over(term, factor)
        counts = (
            letter for letter in letters if isinstance(letter, Variable) and usually_counts(letter.name)
        )
        yield from ((Change.FACTOR, _times(Apply(ops.SQRT, count), term)) for count in counts)


def _mistaken(term: Term, arrays: Sequence[Term]) -> Iterator[tuple[Change, Term]]:
    """Another vector or matrix of the step in the place of one."""
    if term in arrays:
        yield from ((Change.LETTER, each) for each in arrays if each != term and each.type == term.type)


def _times(factor: Term, term: Term) -> Term:
    """As an author would write it."""
    if term.op in (ops.NEGATE, ops.DIVIDE):
        return rebuilt(term, [_times(factor, term.args[0]), *term.args[1:]])
    return factor if term == ONE else _product([factor, *(term.args if term.op is ops.MULTIPLY else [term])])


def _over(term: Term, factor: Term) -> Term:
    if term == factor:
        return ONE
    if term.op is ops.MULTIPLY and factor in term.args:
        at = term.args.index(factor)
        return _product([*term.args[:at], *term.args[at + 1 :]])
    if term.op is ops.NEGATE or (
        term.op is ops.DIVIDE
        and factor in (term.args[0], *term.args[0].args)
        and term.args[0].op in (None, ops.MULTIPLY)
    ):
        return rebuilt(term, [_over(term.args[0], factor), *term.args[1:]])
    return term.args[0] / _times(factor, term.args[1]) if term.op is ops.DIVIDE else term / factor


def _product(factors: Sequence[Term]) -> Term:
    return Apply(ops.MULTIPLY, *factors) if factors[1:] else factors[0]


def _shifted(index: Term) -> Iterator[Term]:
    if isinstance(index, Constant):
        if index.value is not None:
            yield from (as_term(index.value + step) for step in (1, -1) if index.value + step >= 0)
    elif index.op in _ADDITIVE and index.args[1] == ONE:
        yield index.args[0]
    elif index.type.is_number or is_symbol(index):
        yield from (index + 1, index - 1)


def _signs(term: Term, *, is_whole: bool) -> Iterator[Term]:
    if term.op in _ADDITIVE:
        yield Apply(ops.SUBTRACT if term.op is ops.ADD else ops.ADD, *term.args)
        if term.op is ops.SUBTRACT:
            yield Apply(ops.SUBTRACT, *term.args[::-1])
    elif term.op is ops.NEGATE:
        yield term.args[0]
    elif is_whole and not (term.op is ops.MULTIPLY and term.args[0].op is ops.NEGATE):
        yield -term


def _nearby(value: Fraction) -> Iterator[Fraction]:
    near = (value + 1, value - 1, value * 2, value / 2, value * 4, value / 4, value * value)
    yield from (
        each
        for each in dict.fromkeys(near)
        if each > 0 and each != value and (each.denominator == 1 or value.denominator > 1)
    )


def _of_a_number(term: Term, outer: ops.Operator | None) -> Iterator[tuple[Change, Term]]:
    is_atom = key_of(term) is not None or term in (E, PI) or term.op in _QUANTITIES
    if (is_atom or (term.op in _ADDITIVE and outer in (ops.MULTIPLY, ops.DIVIDE))) and outer not in (
        ops.POWER,
        ops.RANGE,
    ):
        yield Change.POWER, term**2
        yield Change.POWER, Apply(ops.SQRT, term)
    if term.op is ops.NORM and term.args[1:] and term.args[-1] in _USUAL_NORMS:
        others = (each for each in _USUAL_NORMS if each != term.args[-1])
        yield from ((Change.INDEX, rebuilt(term, [term.args[0], each])) for each in others)
    if is_symbol(term) and outer is ops.MULTIPLY:
        yield Change.OPERATOR, ONE / term
        yield Change.LETTER, ONE - term
    if term.op is ops.SUBTRACT and term.args[0] == ONE and is_symbol(term.args[1]):
        yield Change.LETTER, term.args[1]
    if term.op is ops.SQRT or (term.op is ops.POWER and term.args[1] == TWO):
        yield Change.POWER, term.args[0]
    if term.op is ops.POWER and term.args[1].free:
        yield from ((Change.POWER, term.args[0] ** new) for new in _shifted(term.args[1]))
    if term.op is ops.POWER and term.args[0].op in (ops.SUM, ops.MEAN):
        yield from ((Change.POWER, new) for new in raised_inside(term.args[0], term.args[1]))
    if term.op is ops.DIVIDE:
        top, bottom = term.args
        yield from [(Change.OPERATOR, bottom / top)] * (top != ONE)
        yield Change.FACTOR if top != ONE else Change.OPERATOR, top if top != ONE else bottom
        if outer is ops.MULTIPLY:
            yield Change.OPERATOR, Apply(ops.LOG, term)
    if (
        term.op in (ops.DIVIDE, *_ADDITIVE)
        and term.args[0].op is term.args[1].op
        and term.args[0].op in (ops.LOG, ops.SQRT, ops.EXP)
    ):
        assert term.op and term.args[0].op
        yield Change.OPERATOR, Apply(term.args[0].op, Apply(term.op, *(arg.args[0] for arg in term.args)))
    if term.op in (ops.LOG, ops.EXP):
        yield Change.OPERATOR, term.args[0]


def raised_inside(total: Term, exponent: Term) -> Iterator[Term]:
    """The mean of a square, for the square of a mean."""
    binder = binder_of(total)
    factors = binder.body.args if binder.body.op is ops.MULTIPLY else ()
    bodies = [
        binder.body**exponent,
        *(_product([*factors[:at], f**exponent, *factors[at + 1 :]]) for at, f in enumerate(factors)),
    ]
    yield from (rebuilt(total, [total.args[0], Binder(binder.variable, body)]) for body in bodies)


def _of_an_array(
    term: Term, outer: ops.Operator | None, matrices: Sequence[Term]
) -> Iterator[tuple[Change, Term]]:
    if term.op in (ops.TRANSPOSE, ops.INVERSE):
        yield Change.TRANSPOSE if term.op is ops.TRANSPOSE else Change.POWER, term.args[0]
    elif term.type.kind is Kind.MATRIX and is_symbol(term):
        yield Change.TRANSPOSE, Apply(ops.TRANSPOSE, term)
        yield Change.POWER, Apply(ops.INVERSE, term)
    if term.op is ops.MULTIPLY:
        factors = term.args
        for at in range(len(factors) + 1):
            if at + 1 < len(factors) and factors[at].type.is_array and factors[at + 1].type.is_array:
                yield (
                    Change.TRANSPOSE,
                    _product([*factors[:at], factors[at + 1], factors[at], *factors[at + 2 :]]),
                )
            yield from ((Change.FACTOR, _product([*factors[:at], each, *factors[at:]])) for each in matrices)
