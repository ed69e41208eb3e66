"""Norms, products and divergences written out in the entries of their vectors, and means as weighted sums."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from symbound.reason.algebra import over
from symbound.reason.arrays import is_run
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.reason.norms import is_frobenius, subscript_of
from symbound.reason.polynomials import Monomial, to_term
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import head, is_spelt_alike, is_symbol, separators, shown
from symbound.typed.terms import ONE, ZERO, Apply, Bound, Term, Variable, binder_of, equal, rebuilt, walk
from symbound.typed.types import Kind

_INDICES = re.compile(r"[_^]\{[#,()]*\}")
_OPERATORS = (ops.SUM, ops.SUPREMUM, ops.INTEGRAL)
_MOST_DOMAINS = 2


class _NoEntry(Exception):
    pass


def entry_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    wholes = [term for term in terms if _may_be_written_out(term)]
    operators = {term.args[0]: term for term in terms if term.op in _OPERATORS} if wholes else {}
    values = [
        part
        for part in dict.fromkeys(walk(*(term for term in terms if term.op in _OPERATORS and wholes)))
        if part.op in (ops.AT, ops.CALL) and part.type.is_number and isinstance(part.args[-1], Bound)
    ]
    for operator in [*operators.values()][: _MOST_DOMAINS if values else 0]:
        entries = _Entries(operator, values, algebra)
        for term in wholes:
            with suppress(_NoEntry):
                yield algebra.outer(entries.written_out(term))


def below_the_largest_entry(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """|U(s) - V(s)| ≤ ‖U - V‖∞, at each point where all those values are wanted."""
    values = [term for term in terms if term.op in (ops.AT, ops.CALL) and term.type.is_number]
    for norm in (term for term in terms if term.op is ops.NORM and subscript_of(term) == "\\infty"):
        parts = algebra.expand(norm.args[0])
        if not all(len(each.word) == 1 and is_symbol(each.word[0]) for each in parts):
            continue
        for point in dict.fromkeys(value.args[-1] for value in values):
            here = [value for value in values if value.args[-1] == point]
            entries = [next((v for v in here if _is_entry(v, each.word[0], 1)), None) for each in parts]
            if all(entries) and all(algebra.assumes(Condition(Need.ENTRY, each.word[0])) for each in parts):
                scales = (to_term({Monomial(each.powers): size}) for each, size in parts.items())
                entry = sum((scale * v for scale, v in zip(scales, entries, strict=True) if v), start=ZERO)
                yield algebra.outer(abs(entry) <= norm)


def total_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """A distribution adds up to 1."""
    for term in terms:
        if term.op in (ops.SUM, ops.INTEGRAL) and _may_be_all(term.args[0]):
            body = binder_of(term).body
            if body.op not in (ops.AT, ops.CALL):
                continue
            places = [at for at, arg in enumerate(body.args) if arg.loose]
            is_plain = places == [_place_of_the_point(body)] and isinstance(body.args[places[0]], Bound)
            if is_plain and algebra.is_weight(body, Need.DISTRIBUTION):
                # With two indices it may be a joint distribution, of which a row adds up to less.
                is_a_row = body.op is ops.AT and len(shown(body)) > 1
                if not is_a_row or algebra.is_weight(body, Need.EACH_ROW):
                    yield equal(term, ONE)


def _place_of_the_point(value: Term) -> int | None:
    """Of p(y|s) it is the first argument that adds up, and of p_{t,i} the last index. Of p(x,y) it is neither."""
    if value.op is ops.AT:
        return len(shown(value))
    return 2 if is_symbol(value.args[1]) and separators(value)[:1] in ([], ["|"]) else None


def _may_be_written_out(term: Term) -> bool:
    is_drawn = term.op is ops.MEAN and term.args[0].op is ops.FROM
    return term.op in (ops.NORM, ops.TRACE, ops.DIVERGENCE) or is_run(term) or is_drawn


def _may_be_all(domain: Term) -> bool:
    if domain.op is ops.RANGE:
        return domain.args[0] == ONE and not domain.args[1].args
    return is_symbol(domain) or (domain.op is ops.UNSTATED and not domain.args)


def _is_entry(value: Term, array: Term, count: int) -> bool:
    """Whether it is the array with so many more indices, as x_i or x(i) is for x."""
    if value.op is ops.CALL:
        return len(value.args) == 2 + count and is_spelt_alike(value.args[1], array)
    names = [_INDICES.sub("", head(each).name) for each in (value, array)]
    is_shown = not (head(value).hidden or head(array).hidden) and len(value.args) > count
    return is_shown and names[0] == names[1] and value.args[1:-count] == array.args[1:]


class _Entries:
    def __init__(self, operator: Term, values: Sequence[Term], algebra: Normaliser) -> None:
        """The indices run over the operator's domain. `values` show how the paper writes the entries."""
        self.operator, self.values, self.algebra = operator, values, algebra

    def _over(self, op: ops.Operator, body: Callable[[Variable], Term]) -> Term:
        operator = Apply(op, *self.operator.args)
        index = self.algebra.variables.fresh(operator)
        return over(operator, index, body(index))

    def _value(self, array: Term, *indices: Term) -> Term:
        count, domain = len(indices), self.operator.args[0]
        running = (v for v in self.values if all(isinstance(index, Bound) for index in v.args[-count:]))
        like = next((v for v in running if is_symbol(array) and _is_entry(v, array, count)), None)
        if like is None or not _may_be_all(domain):
            raise _NoEntry
        is_misfit = domain.op is ops.RANGE and {*array.type.sizes} - {to_latex(domain.args[1])}
        if is_misfit or not self.algebra.assumes(Condition(Need.ENTRIES, array)):
            raise _NoEntry
        return rebuilt(like, [*like.args[:-count], *indices])

    def _entry(self, array: Term, *indices: Term) -> Term:
        """Of a vector or a row with one index, or of a matrix with two."""
        total: Term = ZERO
        for monomial, coefficient in self.algebra.expand(array).items():
            total += to_term({Monomial(monomial.powers): coefficient}) * self._of_word(monomial.word, indices)
        return total

    def _of_word(self, word: Sequence[Term], indices: Sequence[Term]) -> Term:
        first, *rest = word
        if not rest:
            is_flipped = first.op is ops.TRANSPOSE
            if len(indices) != 1 + (first.type.kind is Kind.MATRIX):
                raise _NoEntry
            return self._value(first.args[0], *indices[::-1]) if is_flipped else self._value(first, *indices)
        if first.type.kind is Kind.VECTOR:
            return self._of_word([first], indices[:1]) * self._of_word(rest, indices[1:])
        own = int(first.type.kind is Kind.MATRIX)
        return self._over(
            ops.SUM,
            lambda k: self._of_word([first], [*indices[:own], k]) * self._of_word(rest, [k, *indices[own:]]),
        )

    def written_out(self, term: Term) -> Term:
        first, total = term.args[0], ops.INTEGRAL if self.operator.op is ops.INTEGRAL else ops.SUM
        if term.op is ops.DIVERGENCE and self.algebra.assumes(Condition(Need.DIVERGENCE)):

            def summand(index: Variable) -> Term:
                own, other = (self._value(law, index) for law in term.args)
                return own * Apply(ops.LOG, own / other)

            return equal(term, self._over(total, summand))
        if term.op is ops.MEAN and len(first.args) == 1 and not any(each.hidden for each in term.free):
            body = binder_of(term)
            return equal(term, self._over(total, lambda x: self._value(first.args[0], x) * body.at(x)))
        if total is ops.SUM and is_run(term):
            return equal(term, self._of_word(term.args, ()))
        if total is ops.SUM and term.op is ops.TRACE and first.type.kind is Kind.MATRIX:
            return equal(term, self._over(total, lambda i: self._entry(first, i, i)))
        if total is ops.SUM and term.op is ops.NORM:
            return self._norm(term)
        raise _NoEntry

    def _norm(self, norm: Term) -> Term:
        array, mark = norm.args[0], subscript_of(norm)
        if is_frobenius(norm):
            rows = self._over(ops.SUM, lambda i: self._over(ops.SUM, lambda j: self._entry(array, i, j) ** 2))
            return equal(norm**2, rows)
        if array.type.kind is not Kind.VECTOR:
            raise _NoEntry
        if mark == "2" or (not mark and self.algebra.assumes(Condition(Need.EUCLIDEAN))):
            return equal(norm**2, self._over(ops.SUM, lambda i: self._entry(array, i) ** 2))
        if mark not in ("1", "\\infty"):
            raise _NoEntry
        op = ops.SUM if mark == "1" else ops.SUPREMUM
        return equal(norm, self._over(op, lambda i: abs(self._entry(array, i))))
