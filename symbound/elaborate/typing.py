"""Gives formulas their types, and each sign the meaning that its types and the paper give it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

from symbound.elaborate.conventions import USUAL, guessed_meaning, may_lack_a_value, with_conventions
from symbound.elaborate.grammar.cursor import other
from symbound.elaborate.grammar.functions import UNSAID_BASE
from symbound.elaborate.grammar.joining import MARKS
from symbound.elaborate.inference import T, bound_type, infer
from symbound.elaborate.outline import operands
from symbound.elaborate.table import Entry, Key, Property, Standing, Symbol, Table, key_of
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.memory import by_identity
from symbound.typed.operators import Operator
from symbound.typed.symbols import head, is_symbol, opened
from symbound.typed.terms import (
    DOTS,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Binder,
    Bound,
    Constant,
    Term,
    Variable,
    binder_of,
    numeral,
    respelt,
    walk,
)
from symbound.typed.types import UNKNOWN, Kind, Type, function_to

_LETTERS = re.compile(r"(?:(?:\\[A-Za-z]+\{)+[^{}]*\}+|\\[A-Za-z]+|[A-Za-z])(?:\^\{'\}|')?")
_SIGNS = {mark: sign for sign, mark in MARKS.items()}
_ADDITIVE = (ops.ADD, ops.SUBTRACT, ops.NEGATE)
Scope = tuple[Variable, ...]
"""The variables of the binders around a term, the innermost first."""


@dataclass(frozen=True)
class Elaborated:
    term: Term
    symbols: tuple[Symbol, ...]
    """Those whose type it relies on."""
    guesses: tuple[str, ...]
    """The meanings that it takes for granted, in words."""
    reservations: tuple[str, ...]
    """The like, where only distant words raise a doubt. They are printed where nothing else is in doubt."""


_Question = tuple[Any, ...]
"""A function of a `Typing`, and its other arguments."""


@dataclass(frozen=True)
class _Result:
    """It stands for every `Typing` that gives these answers."""

    answers: Mapping[_Question, object]
    term: Term
    keys: Sequence[Key]
    guesses: tuple[str, ...]
    reservations: tuple[str, ...]


@by_identity
def _results(_: Term) -> list[_Result]:
    return []


class Typing:
    """The types of the symbols of some formulas that are read together."""

    def __init__(self, terms: Iterable[Term], table: Table) -> None:
        self.table = table
        self.symbols = infer((with_conventions(term, table) for term in terms), table)
        self._answers: dict[_Question, Any] = {}
        self._elaborated: dict[int, tuple[Term, Elaborated]] = {}

    def symbol(self, term: Term) -> Symbol | None:
        key = key_of(term)
        return key and (self.symbols.get(key) or Symbol(key))

    def dependence(self, key: Key) -> frozenset[str]:
        return cast("frozenset[str]", self._answer((_dependence, key)))

    def _answer(self, question: _Question) -> object:
        if (answer := self._answers.get(question, self)) is self:
            answer = self._answers[question] = question[0](self, *question[1:])
        return answer

    def elaborate(self, term: Term) -> Elaborated:
        # By identity, since equal terms may be spelt differently.
        if id(term) not in self._elaborated:
            found = self._result(with_conventions(term, self.table))
            used = tuple(self.symbols.get(key) or Symbol(key) for key in found.keys)
            self._elaborated[id(term)] = term, Elaborated(found.term, used, found.guesses, found.reservations)
        return self._elaborated[id(term)][1]

    def _result(self, term: Term) -> _Result:
        for old in (results := _results(term)):
            if all(
                (new := self._answer(asked)) is then or new == then for asked, then in old.answers.items()
            ):
                return old
        found = _Elaboration(self._answer).result(term)
        results[:] = [found, *results[:2]]
        return found


def _type_of(typing: Typing, key: Key) -> Type:
    return symbol.type if (symbol := typing.symbols.get(key)) else UNKNOWN


def _is_foreign(typing: Typing, key: Key) -> bool:
    symbol = typing.symbols.get(key)
    return (symbol is not None and symbol.standing is Standing.FOREIGN) or key.name in typing.table.imaginary


def _dependence(typing: Typing, key: Key) -> frozenset[str]:
    return typing.table.dependence(key)


def _meaning(typing: Typing, op: Operator, mark: str) -> Entry | None:
    return typing.table.meaning(op, mark)


def _ruling(typing: Typing, op: Operator, mark: str) -> Entry | None:
    return typing.table.ruling(op, mark)


def _guessed_meaning(typing: Typing, op: Operator) -> str | None:
    return guessed_meaning(op, typing.table)


def _remarks_on(typing: Typing, name: str) -> list[Position | None]:
    entries = typing.table.said(Key(name)).near
    return [each.position for each in entries if each.properties & {Property.RESTRICTED, Property.SPOKEN_OF}]


class _Elaboration:
    """Of one formula. It knows nothing but the answers to its questions."""

    def __init__(self, answer: Callable[[_Question], Any]) -> None:
        self._answer = answer
        self._answers: dict[_Question, Any] = {}
        self._guesses: dict[str, None] = {}
        self._reservations: dict[str, None] = {}

    def _ask(self, *question: Any) -> Any:
        answer = self._answers[question] = self._answer(question)
        return answer

    def result(self, term: Term) -> _Result:
        typed = self._typed(term, ())
        keys = dict.fromkeys(filter(None, map(key_of, operands(_with_free_names(typed)))))
        parts = [part for part in walk(typed) if part.op]
        guesses = [self._ask(_guessed_meaning, op) for op in dict.fromkeys(part.op for part in parts)]
        guesses += [f"${to_latex(part)}$ is defined" for part in parts if may_lack_a_value(part)]
        meanings = tuple(dict.fromkeys((*self._guesses, *filter(None, guesses))))
        return _Result(self._answers, typed, [*keys], meanings, (*self._reservations,))

    def _type(self, term: Term) -> Type:
        found: Type = self._ask(_type_of, key) if (key := key_of(term)) else UNKNOWN
        return found

    def _typed(self, term: Term, scope: Scope) -> Term:
        if isinstance(term, Bound):
            return Bound(term.index, scope[term.index].type)
        if isinstance(term, Variable) or term.op is ops.AT:
            return self._symbol(term, scope)
        if not isinstance(term, Apply):
            return term
        if term.op.binds:
            domain, binder = self._typed(term.args[0], scope), binder_of(term)
            given = bound_type(term, domain.type)
            variable = Variable(
                binder.variable.name, given if given != UNKNOWN else self._type(binder.variable)
            )
            self._heed_words_on_index(variable.name)
            body = self._typed(binder.body, (variable, *scope))
            if term.op in (ops.SUPREMUM, ops.INFIMUM, ops.ARGMIN, ops.ARGMAX):
                body = self._as_number(body)
            return self._meant(respelt(term, [domain, Binder(variable, body)]))
        args = [self._typed(arg, scope) for arg in term.args]
        if term.op is ops.CALL:
            signature = args[0]
            assert isinstance(signature, Constant)
            function = term.args[1]
            if is_symbol(function):
                args[1] = self._symbol(function, scope, args[2:])
            named = Apply(ops.CALL, signature, scope[function.index]) if isinstance(function, Bound) else term
            args[0] = Constant(signature.text, function_to(self._type(_untyped(named))))
        return self._meant(self._resolved(term, args))

    def _heed_words_on_index(self, name: str) -> None:
        """After "j runs over powers of two", a sum from 1 to n may skip terms."""
        for position in self._ask(_remarks_on, name):
            self._reservations[keeps_its_meaning(position)] = None

    def _symbol(self, term: Term, scope: Scope, arguments: Sequence[Term] = ()) -> Term:
        """With its type, and as a function of each bound letter that the table says it depends on."""
        old, found = head(term), self._type(term)
        indices = [self._typed(index, scope) for index in term.args[1:]]
        shown = indices[: len(indices) - len(old.hidden)]
        hidden = dict(zip(old.hidden, indices[len(shown) :], strict=True))
        for place, variable in enumerate(scope):
            if Bound(place, variable.type) in walk(*shown, *arguments):
                continue
            if _letters(variable.name) & self._ask(_dependence, Key(old.name)):
                hidden.setdefault(variable.name, Bound(place, variable.type))
        if not (shown or hidden):
            return Variable(old.name, found)
        names = tuple(sorted(hidden))
        family = Variable(old.name, function_to(found), names)
        return Apply(ops.AT, family, *shown, *(hidden[name] for name in names))

    def _resolved(self, term: Apply, args: list[Term]) -> Term:
        """The operation that the sign stands for between arguments of these types."""
        op, first = term.op, args[0].type if args else UNKNOWN
        if op is ops.MULTIPLY:
            return self._product(args, term.label or " " * (len(args) - 1))
        if op is ops.POWER and term.args[1] == T and not first.is_number:
            self._guesses["a raised $T$ is a transpose"] = None
            return Apply(ops.TRANSPOSE, args[0]) if first.is_array else other("#^{#}", *args)
        if op is ops.POWER and first.kind is Kind.MATRIX and args[1] == -ONE:
            return Apply(ops.INVERSE, args[0])
        if op is ops.ABS and not first.is_number:
            return Apply(ops.BARS, *args)
        if op in ops.COMPARISONS:
            is_ordered = op in ops.ORDERS and all(arg.type.is_number or arg.type == UNKNOWN for arg in args)
            if is_ordered or any(arg.type.is_number and arg != ZERO for arg in args):
                args = [self._as_number(arg) for arg in args]
            return Apply(op, *args)
        if op is ops.LOG and term.label == UNSAID_BASE:
            return self._logarithm(args[0])
        return respelt(term, args)

    def _product(self, factors: Sequence[Term], marks: str) -> Term:
        arrays = [factor for factor in factors if not factor.type.is_number]
        is_described = any(self._is_redefined(ops.MULTIPLY, mark) for mark in {*marks, ""})
        if (
            not is_described
            and [array.type.kind for array in arrays] == [Kind.VECTOR] * 2
            and marks.strip() == "·"
        ):
            return self._dot_product(factors, marks.index("·") + 1) or _unknown_product(factors, marks)
        is_crossed = len(arrays) > 1 and not set(marks) <= {" ", "·"}
        return (
            _unknown_product(factors, marks) if is_described or is_crossed else Apply(ops.MULTIPLY, *factors)
        )

    @staticmethod
    def _dot_product(factors: Sequence[Term], cut: int) -> Term | None:
        sides = [
            part[0] if len(part) == 1 else Apply(ops.MULTIPLY, *part)
            for part in (factors[:cut], factors[cut:])
        ]
        return Apply(ops.INNER, *sides) if all(side.type.is_array for side in sides) else None

    def _logarithm(self, argument: Term) -> Term:
        entry = self._ask(_meaning, ops.LOG, "")
        if not self._is_redefined(ops.LOG) or entry is None:
            return Apply(ops.LOG, argument)
        if Property.BASE_TWO in entry.properties:
            self._guesses[r"$\log$ is to base 2"] = None
            return Apply(ops.SCALAR["log2"], argument)
        if Property.BASE_TEN in entry.properties:
            self._guesses[r"$\log$ is to base 10"] = None
            return Apply(ops.LOG, argument) / Apply(ops.LOG, numeral(10))
        return other("\\log(#)", argument)

    def _meant(self, term: Term) -> Term:
        """The term, or one that means nothing if the paper gives its sign a meaning that is not the usual one."""
        op = term.op
        if op is None or op in (ops.MULTIPLY, ops.LOG):
            return term
        if not self._is_redefined(ops.ADD if op in _ADDITIVE else ops.AT_MOST if op in ops.ORDERS else op):
            return term
        if op.binds:
            return other("#", term)
        if op in ops.COMPARISONS:
            return Apply(ops.RELATED, *term.args, label=op.pattern[3:-3])
        return other(
            re.sub(r"#.", "#", op.pattern) + "#" * (len(term.args) - op.pattern.count("#")), *term.args
        )

    def _is_redefined(self, op: Operator, mark: str = "") -> bool:
        """If the paper only speaks of the sign, it keeps its usual meaning as a guess."""
        entry = self._ask(_meaning, op, mark)
        if entry is None and (ruling := self._ask(_ruling, op, mark)):
            self._reservations[keeps_its_meaning(ruling.position)] = None
        if entry is None or entry.words == USUAL:
            return False
        if entry.standing is Standing.LOOSE:
            self._guesses[keeps_its_meaning(entry.position)] = None
        return entry.standing is not Standing.LOOSE

    def _as_number(self, term: Term) -> Term:
        """A term that is compared with numbers, with each part of unknown type taken for some real number."""
        if (
            term.type != UNKNOWN
            or term == INFINITY
            or any(self._is_never_a_number(part) for part in walk(term))
        ):
            return term
        op, args = term.op, term.args
        unknown = [arg for arg in args if not arg.type.is_number]
        if op in ops.LINEAR:
            binder = binder_of(term)
            return respelt(term, [args[0], Binder(binder.variable, self._as_number(binder.body))])
        is_single = len(unknown) == 1 or op in (*_ADDITIVE, ops.DIVIDE)
        if (
            op
            and op.plain
            and op is not ops.POWER
            and is_single
            and all(arg.type == UNKNOWN for arg in unknown)
        ):
            return respelt(term, [self._as_number(arg) for arg in args])
        return term if op in _ADDITIVE or term == DOTS else Apply(ops.VALUE, term)

    def _is_never_a_number(self, part: Term) -> bool:
        is_foreign = (key := key_of(part)) and self._ask(_is_foreign, key)
        is_endless = bool(part.op and part.op.plain) and INFINITY in part.args
        return bool(is_foreign and part.type == UNKNOWN) or is_endless or part.op is ops.ORDER_OF


@lru_cache(maxsize=1024)
def _letters(name: str) -> frozenset[str]:
    return frozenset((name, *(each.replace("'", "^{'}") for each in _LETTERS.findall(name))))


def keeps_its_meaning(position: Position | None) -> str:
    return f"the words{f' near {position}' if position else ''} leave the notation its usual meaning"


def _untyped(call: Term) -> Term:
    function = call.args[1]
    return Apply(ops.CALL, call.args[0], Variable(function.name)) if isinstance(function, Variable) else call


def _unknown_product(factors: Sequence[Term], marks: str) -> Term:
    return other("#" + "".join(f" {_SIGNS[mark]} #" for mark in marks), *factors)


def _with_free_names(term: Term) -> Term:
    """Opened, with a numeral for each variable whose domain gives its type, so that only the others are symbols."""
    if not term.has_binder:
        return term
    if term.op and term.op.binds:
        domain, binder = _with_free_names(term.args[0]), binder_of(term)
        value = ONE if bound_type(term, domain.type).is_number else binder.variable
        return Apply(term.op, domain, Binder(binder.variable, _with_free_names(binder.at(value))))
    return (
        opened(term)
        if isinstance(term, Binder)
        else respelt(term, [_with_free_names(arg) for arg in term.args])
    )
