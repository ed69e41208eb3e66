"""An instance on which relations are evaluated, and the search that makes it meet the premises."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, TypeVar

from flint import arb

from symbound.elaborate.table import key_of
from symbound.instances import abstraction, arrays, averages, binders, operations, symbols
from symbound.instances.arrays import Identity, is_array, is_scalar
from symbound.instances.definitions import matched
from symbound.instances.evaluator import Evaluator, Rule
from symbound.instances.instance import Excuse, Instance, spelt
from symbound.instances.premises import Constraint, Definition, applications, parameters
from symbound.instances.scalars import Unsupported, Varying
from symbound.instances.setting import Setting
from symbound.instances.work import Work
from symbound.numeric.program import NoValue, Unsure
from symbound.numeric.reals import Real
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import Term

T = TypeVar("T")
RULES: Mapping[Operator | None, Rule] = {
    None: symbols.symbol,
    ops.AT: symbols.symbol,
    **operations.RULES,
    **binders.RULES,
    **averages.RULES,
}
_WORK_FOR_A_TERM = 12_000
_MOST_CASES = 9
_LARGEST = 1e100
_WIDEST = 0.01
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True, eq=False)
class Outcome:
    """A relation on an instance."""

    op: Operator
    left: Any
    right: Any
    slacks: tuple[Real, ...]
    """By how much each entry holds. For an equation they are the differences."""
    size: float

    @classmethod
    def of(cls, op: Operator, left: Any, right: Any) -> "Outcome":
        is_order = op in ops.ORDERS
        if is_order and not (is_scalar(left) and is_scalar(right)):
            raise Unsupported
        gap = arrays.subtracted(*((left, right) if op in (ops.GREATER, ops.AT_LEAST) else (right, left)))
        slacks = _entries(gap)
        if any(type(each) is Varying for each in slacks):
            raise Unsupported
        size = max(abs(float(each)) for each in (*_entries(left), *_entries(right)))
        if not size < _LARGEST or any(
            type(each) is arb and each.contains(0) and not each.rad() <= _WIDEST * size + _NEGLIGIBLE
            for each in slacks
        ):
            raise Unsure
        return cls(op, left, right, slacks, size)

    @property
    def fails(self) -> bool:
        """Whether it certainly does. A tie breaks no strict inequality, since authors are lax about that."""
        if self.op is ops.EQUAL:
            return any(each > 0 or each < 0 for each in self.slacks)
        return self.op is not ops.UNEQUAL and bool(self.slacks[0] < 0)

    @property
    def is_met(self) -> bool:
        """Whether it holds as a premise must."""
        if self.op is ops.UNEQUAL:
            return any(each > 0 or each < 0 for each in self.slacks)
        return bool(self.slacks[0] > 0) if self.op in (ops.LESS, ops.GREATER) else not self.fails

    @property
    def is_tie(self) -> bool:
        return not any(each > 0 or each < 0 for each in self.slacks)

    @property
    def gap(self) -> float:
        return max(abs(float(each)) for each in self.slacks)


def _entries(value: Any) -> tuple[Real, ...]:
    if isinstance(value, Identity):
        return (value.scale,)
    return tuple(value.flat) if is_array(value) else (arrays.scalar(value),)


@dataclass(frozen=True, eq=False)
class Obligation:
    """A constraint, for some values of its general letters."""

    constraint: Constraint
    names: Mapping[str, Any]
    choices: tuple[tuple[str, Term, int], ...] = ()
    """A letter, its set and a place in that. The member is looked up each time, since a search may move it."""


class Sample:
    def __init__(
        self,
        setting: Setting,
        seed: int,
        work: Work,
        excuse: Excuse | None = None,
        *,
        is_abstract: bool = False,
    ) -> None:
        self.setting, self.work = setting, work
        self.instance = Instance(setting, seed, excuse, is_abstract=is_abstract)
        self.ev = Evaluator(self.instance, {**RULES, **abstraction.RULES} if is_abstract else RULES, work)
        self._sides: dict[Term, Any] = {}

    def forget(self) -> None:
        self.ev.forget()
        self._sides.clear()

    def _guarded(self, compute: Callable[[], T]) -> T:
        self.work.start_term(_WORK_FOR_A_TERM)
        try:
            return compute()
        except (OverflowError, ZeroDivisionError, RecursionError) as error:
            raise Unsupported from error
        finally:
            self.work.start_term(float("inf"))

    def value(self, term: Term) -> Any:
        if term not in self._sides:
            self._sides[term] = self._guarded(lambda: self.ev(term))
        return self._sides[term]

    def outcome(self, relation: Term) -> Outcome:
        """Raises NoValue."""
        op = relation.op
        assert op
        sides = [self.value(side) for side in relation.args]
        return self._guarded(lambda: Outcome.of(op, *sides))

    def outcomes(self, obligation: Obligation) -> list[Outcome]:
        """A premise must hold on every outcome of its random variables. Afterwards `touched` has its numbers."""
        ev, statement = self.ev, obligation.constraint.statement
        op = statement.op
        assert op

        def compute() -> list[Outcome]:
            chosen = {name: operations.members(ev, each)[at] for name, each, at in obligation.choices}
            with ev.binding({**obligation.names, **chosen}):
                if not self.setting.random or self.instance.is_abstract:
                    return [Outcome.of(op, *map(ev, statement.args))]
                return ev.chance.each_outcome(lambda: [Outcome.of(op, *map(ev, statement.args))])

        self.forget()
        return list(self._guarded(compute))

    def cases(self, constraint: Constraint) -> Iterator[Obligation]:
        """A general letter takes each member of its set, or else each value at which its symbols were used."""
        ev, listed = self.ev, []
        for name, domain in constraint.domains.items():
            if is_symbol(domain):
                try:
                    listed.append([(name, domain, at) for at in range(len(operations.members(ev, domain)))])
                except NoValue:
                    continue
        general = constraint.general - {choices[0][0] for choices in listed if choices}
        found: dict[tuple[str, ...], dict[str, Any]] = {}
        for pattern in applications(constraint.statement) if general else ():
            key = key_of(pattern)
            assert key
            for slots in list(ev.seen.get(key, {}).values()):
                if names := self._matched(pattern, general, slots):
                    found.setdefault(
                        tuple(f"{name}{spelt(value)}" for name, value in sorted(names.items())), names
                    )
        widest = max(map(len, found), default=0)
        bindings = [
            names for names in found.values() if len(names) == widest and self._is_in_range(constraint, names)
        ]
        for names, *choices in islice(product(bindings or ([] if found else [{}]), *listed), _MOST_CASES):
            yield Obligation(constraint, names, tuple(choices))

    def _matched(self, pattern: Term, general: frozenset[str], slots: Sequence[Any]) -> dict[str, Any] | None:
        try:
            return matched(self.ev, Definition(parameters(pattern), pattern, general), slots)
        except NoValue:
            return None

    def _is_in_range(self, constraint: Constraint, names: Mapping[str, Any]) -> bool:
        for name, value in names.items():
            domain = constraint.domains.get(name)
            try:
                if domain and domain.op is ops.RANGE and value not in operations.members(self.ev, domain):
                    return False
            except NoValue:
                continue
        return True
