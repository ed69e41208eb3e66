"""Whether the paper uses a letter as a distribution, as random signs, or for identically distributed draws."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from symbound.elaborate import spelling
from symbound.elaborate.table import Key, Property, Symbol
from symbound.elaborate.typing import Typing
from symbound.reason.conditions import Condition, Need
from symbound.typed import operators as ops
from symbound.typed.symbols import callee, head, is_symbol, letter, shown, stem, symbols_in
from symbound.typed.terms import Term, walk

IID = re.compile(r"(?<!non-)(?<!not )\b(?:i\.?i\.?d|independent (?:copies|standard (?:normal|gaussian)))\b")
NEEDS = (Need.WEIGHTS, Need.DISTRIBUTION, Need.SIGNS, Need.ALIKE, Need.INDEPENDENT)
_DISTRIBUTION = re.compile(
    r"distribution|simplex|density|probabilit(?:ies|y (?:vector|mass|measure))|prior|posterior|in \$\\Delta"
)
_SAMPLES = frozenset("SD")


def is_learnt(name: str) -> bool:
    return "\\hat" in letter(name) or name.endswith(("_{S}", "{ERM}}"))


def _stem(term: Term) -> str:
    named = callee(term) or term
    return stem(head(named).name) if is_symbol(named) else ""


class Usages:
    def __init__(self, goal: Term, typing: Typing) -> None:
        self.goal, self.typing = goal, typing
        self._answers: dict[Condition, bool] = {}

    def allow(self, condition: Condition) -> bool:
        if condition.need is Need.ALIKE:
            return self._are_alike(condition)
        if condition.need is Need.INDEPENDENT:
            return self._are_independent(condition)
        if condition not in self._answers:
            member = condition.others[0]
            self._answers[condition] = (
                self._are_signs(member, is_drawn=condition.is_named_draw)
                if condition.need is Need.SIGNS
                else self._is_a_distribution(member)
            )
        return self._answers[condition]

    def _said(self, symbol: Term) -> Iterator[Symbol]:
        """Of the family, and of its letter alone."""
        for name in dict.fromkeys((head(symbol).name, _stem(symbol))):
            yield from (self.typing.table.symbol(Key(name, is_called)) for is_called in (False, True))

    def _has(self, symbol: Term, *properties: Property) -> bool:
        return any(wanted in said.properties for said in self._said(symbol) for wanted in properties)

    @cached_property
    def _laws(self) -> set[str]:
        """The letters that the step draws from, or has in a divergence or in p·log p."""
        found = set[str]()
        for part in walk(self.goal):
            if part.op in (ops.DIVERGENCE, ops.FROM):
                found.update(map(_stem, part.args[: 1 if part.op is ops.FROM else 2]))
            for log in (arg for arg in part.args if arg.op is ops.LOG and part.op is ops.MULTIPLY):
                found |= {*map(_stem, filter(lambda arg: arg.loose, part.args))} & {*map(_stem, walk(log))}
        return found

    def _is_a_distribution(self, member: Term) -> bool:
        return _stem(member) in self._laws or any(_DISTRIBUTION.search(s.words) for s in self._said(member))

    def _are_signs(self, member: Term, *, is_drawn: bool) -> bool:
        name = _stem(member)
        is_usual = is_drawn and name == "\\sigma" and not self._has(member, Property.GAUSSIAN)
        others = (head(each).name for each in symbols_in(self.goal) if _stem(each) != name)
        is_felt = any(name in map(stem, self.typing.dependence(Key(other))) for other in others)
        return (is_usual or self._has(member, Property.SIGN)) and not is_felt

    def _are_independent(self, condition: Condition) -> bool:
        """Each side has one variable, and one sentence says of both that they are independent."""
        assert condition.subject
        places = set()
        for side in condition.subject.args:
            indices = {index for symbol in symbols_in(side) for index in symbols_in(*shown(symbol))}
            symbols = {symbol for symbol in symbols_in(side) if symbol not in indices}
            drawn = [symbol for symbol in symbols if self._has(symbol, Property.INDEPENDENT)]
            if len(drawn) != 1 or any(self._may_vary(head(each).name, drawn) for each in symbols - {*drawn}):
                return False
            said = (each.properties.get(Property.INDEPENDENT) for each in self._said(drawn[0]))
            position = next(filter(None, said)).position
            places.add(position and (position.file, position.line))
        return len(places) == 1

    def _may_vary(self, name: str, members: Sequence[Term]) -> bool:
        """Whether it is random, or may have been computed from the sample that these are of."""
        sources = {*map(_stem, members), *_SAMPLES}
        is_random = Property.RANDOM in self.typing.table.symbol(Key(name)).properties
        is_computed = not sources.isdisjoint(map(stem, (name, *self.typing.dependence(Key(name)))))
        return is_random or is_computed or is_learnt(name) or spelling.is_usually_random(name)

    def _is_identical(self, member: Term) -> bool:
        return self._has(member, Property.IDENTICAL) or any(
            IID.search(each.words) for each in self._said(member)
        )

    def _are_alike(self, condition: Condition) -> bool:
        assert condition.subject
        first, second, *fixed = (
            each.args if each.op is ops.TUPLE else (each,) for each in condition.subject.args
        )
        members = [*first, *second]
        is_said = all(
            self._is_identical(one) or self._is_identical(other)
            for one, other in zip(first, second, strict=True)
        )
        is_fixed = not any(self._may_vary(head(each).name, members) for group in fixed for each in group)
        return is_fixed and (is_said or condition.is_named_draw)
