"""Which conditions a step may rest on, and the premise that each one makes."""

import re
from collections.abc import Iterator

from symbound.elaborate import spelling
from symbound.elaborate.table import Entry, Key, Property, Source, Standing, Symbol
from symbound.elaborate.typing import Typing
from symbound.paper.judge.usages import NEEDS, Usages
from symbound.paper.report.step import Origin, Premise
from symbound.reason.conditions import Condition, Need
from symbound.reason.draws import is_at_a_time
from symbound.reason.following.times import given_the_past
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import head, is_symbol, letter, shown, symbols_in
from symbound.typed.terms import Term, binder_of, walk
from symbound.typed.types import Kind

ORIGINS = {
    Source.DECLARED: Origin.DECLARED,
    Source.STATED: Origin.STATED,
    Source.INFERRED: Origin.INFERRED,
    Source.GUESSED: Origin.GUESSED,
}
_PROPERTIES = {
    Need.NOT_RANDOM: Property.FIXED,
    Need.SYMMETRIC: Property.SYMMETRIC,
    Need.ORTHOGONAL: Property.ORTHOGONAL,
    Need.IDENTITY: Property.IDENTITY,
    Need.MEASURE: Property.MEASURE,
    Need.INCREASING: Property.INCREASING,
    Need.DECREASING: Property.DECREASING,
    Need.CONVEX: Property.CONVEX,
    Need.CONCAVE: Property.CONCAVE,
}
_WHOLE_SPACE = re.compile(r"in \$\\mathbb\{R\}(\^[^+]*)?\$")
_SIZE = re.compile(r"\b(?:radius|bound|constant|diameter|width|budget)\b")
_NOT_SQUARE = re.compile(r"column|projection|projector|times|×")
_SIZES = frozenset("nNT")
_LAWS = ("P", "Q", "D", "\\mu", "\\nu")
_FILTRATIONS = ("\\mathcal{F}", "\\mathcal{G}", "\\mathcal{H}")
STARS = ("^{*}", "^{\\star}", "^{\\ast}")
_PROCESSES = frozenset("BMNSUWXYZfgh")


def _name(symbol: Term) -> str:
    return head(symbol).name


def is_a_filtration(term: Term) -> bool:
    return is_symbol(term) and letter(_name(term)) in _FILTRATIONS and bool(shown(term))


def _names_a_parameter(entry: Entry) -> bool:
    return bool(entry.words and entry.type and entry.type.is_number and not entry.properties)


def _outside_means(term: Term) -> Iterator[str]:
    if is_symbol(term):
        yield _name(term)
    if term.op in ops.AVERAGES:
        return
    for arg in term.args:
        yield from _outside_means(arg)


class Permits:
    def __init__(self, goal: Term, typing: Typing) -> None:
        self.typing = typing
        self._usages = Usages(goal, typing)
        self._has_a_past = any(map(is_at_a_time, walk(goal))) or any(
            any(map(is_a_filtration, walk(part))) for part in walk(goal) if part.op is ops.GIVEN
        )
        self._outside = set(_outside_means(goal))
        bodies = (part.args[1] for part in walk(goal) if part.op in ops.DERIVATIVES)
        self._differentiated = {_name(symbol) for symbol in symbols_in(*bodies)}
        """A definition shows its arguments. These letters stand under a derivative as they are, and may hide one."""
        self._averaged: set[str] = set()
        """The symbols that are all that a mean has, so that one of them at least must vary."""
        means = (part for part in walk(given_the_past(goal)) if part.op in ops.AVERAGES)
        for mean in (each for each in means if binder_of(each).is_vacuous):
            if any(map(self._is_ahead, symbols_in(binder_of(mean).body))):
                continue
            inside = {_name(symbol) for symbol in symbols_in(binder_of(mean).body)}
            if all(self._may_be_fixed(name, is_named_draw=mean.args[0].op is ops.FROM) for name in inside):
                self._averaged |= {
                    name for name in inside if not spelling.is_usually_a_parameter(name)
                } or inside

    def _symbol(self, name: str) -> Symbol:
        return self.typing.symbols.get(Key(name)) or self.typing.table.symbol(Key(name))

    def _may_be_fixed(self, name: str, *, is_named_draw: bool) -> bool:
        if is_named_draw:
            return True
        called = self.typing.table.symbol(Key(name, is_called=True))
        if Property.RANDOM in {*self._symbol(name).properties, *called.properties}:
            return False
        if (self._has_a_past or self._symbol(name).type.kind is Kind.SET) and name in self._outside:
            return True
        if spelling.is_usually_random(name):
            return name in self._outside and bool(_SIZE.search(self._symbol(name).words))
        said = self._symbol(name).properties.get(Property.RESTRICTED)
        is_unread = said is not None and said.type is None and not said.words.startswith("in $")
        # What has a star is usually an optimum of the population, and a "radius" is a parameter.
        is_unread &= not name.endswith(STARS)
        near = self.typing.table.said(Key(name)).near
        is_unread &= not (said and not said.words and any(_names_a_parameter(each) for each in near))
        if is_unread and name not in _SIZES and said in near:
            return False
        is_a_parameter = spelling.is_usually_a_parameter(name) and not self._symbol(name).type.is_array
        return is_a_parameter or (name in self._outside and not is_unread)

    def _is_ahead(self, symbol: Term) -> bool:
        """That x_t is known by the time t says nothing of x_{t+1}."""
        return self._has_a_past and any(index.op is ops.ADD for index in shown(symbol))

    def _entry(self, condition: Condition) -> Entry | None:
        """Where the paper says that the condition holds."""
        if condition.need is Need.EUCLIDEAN:
            entry = self.typing.table.meaning(ops.NORM)
            return entry if entry and Property.EUCLIDEAN in entry.properties else None
        subject = condition.subject
        if condition.need not in _PROPERTIES or subject is None or not is_symbol(subject):
            return None
        properties = (self.typing.symbol(subject) or Symbol(Key(""))).properties
        is_contradicted = condition.need is Need.NOT_RANDOM and Property.RANDOM in properties
        return None if is_contradicted else properties.get(_PROPERTIES[condition.need])

    def __call__(self, condition: Condition) -> bool:
        need, subject = condition.need, condition.subject
        if self._entry(condition):
            return True
        if need in NEEDS:
            return self._usages.allow(condition)
        if need is Need.SQUARE and subject:
            entry = self._entry(Condition(Need.ORTHOGONAL, subject))
            return entry is not None and "orthogonal" in entry.words and not _NOT_SQUARE.search(entry.words)
        if need is Need.DEFINITE and subject:
            known = self._symbol(_name(subject)).properties
            return Property.DEFINITE in known or Property.SEMIDEFINITE not in known
        if need is Need.LAW and subject:
            return spelling.bare(_name(subject)) in _LAWS
        if need in (Need.EUCLIDEAN, Need.INDUCED):
            entry = self.typing.table.meaning(ops.NORM)
            return entry is None or Property.RESTRICTED not in entry.properties
        if need is Need.CONTINUOUS and subject:
            symbol = self._symbol(_name(subject))
            is_confined = symbol.words.startswith("in $") and not _WHOLE_SPACE.fullmatch(symbol.words)
            return not (is_confined and symbol.is_near)
        if need is Need.UNMOVED and subject and _name(subject) in self._differentiated:
            said = self.typing.table.said(Key(_name(subject))).near
            is_unread = any(
                Property.RESTRICTED in entry.properties and not entry.words.startswith("in $")
                for entry in said
            )
            # The members of a family are most often data, which any words may describe.
            return not is_unread or bool(subject.args) or spelling.is_usually_a_parameter(_name(subject))
        if need not in _PROPERTIES:
            return True
        if subject is None or not is_symbol(subject):
            return False
        name, symbol = _name(subject), self._symbol(_name(subject))
        if condition.is_argument:
            random = symbol.properties.get(Property.RANDOM)
            return random is None or random.source is not Source.DECLARED
        if need is Need.NOT_RANDOM and self._is_ahead(subject):
            return False
        if need is Need.NOT_RANDOM:
            return name not in self._averaged and self._may_be_fixed(
                name, is_named_draw=condition.is_named_draw
            )
        if need is Need.IDENTITY:
            return (
                spelling.bare(name) == "I"
                and (
                    symbol.source is not Source.STATED
                    or not symbol.words
                    or not symbol.is_near
                    or symbol.words.startswith("in $")
                )
                and "\\mathcal" not in letter(name)
            )
        is_described = (
            symbol.standing in (Standing.UNCLEAR, Standing.FOREIGN) or Property.RANDOM in symbol.properties
        )
        return need is Need.MEASURE and not is_described and spelling.bare(name) not in _PROCESSES

    def premise(self, condition: Condition) -> Premise:
        if condition.need is Need.HOLDS and condition.subject:
            return Premise(to_latex(condition.subject), Origin.GUESSED)
        entry = self._entry(condition)
        origin = ORIGINS[entry.source] if entry else Origin.GUESSED
        return Premise(str(condition), origin, entry.position if entry else None, prose=True)
