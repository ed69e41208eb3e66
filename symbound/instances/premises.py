"""Premises sorted by how an instance meets them: by computing a symbol, by drawing it in a range, or by a search."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property

from symbound.elaborate.table import Key, key_of
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.memory import by_identity
from symbound.typed.relations import (
    ascending,
    conjuncts,
    is_a_cube,
    is_infinite,
    letters_in_cubes,
    mentions_infinity,
)
from symbound.typed.symbols import called, callee, opened, shown
from symbound.typed.terms import INTEGERS, REALS, Apply, Binder, Term, Variable, binder_of, value_of, walk
from symbound.typed.types import UNKNOWN


class Role(Enum):
    ASSUMED = auto()
    DERIVED = auto()
    """An earlier step, which may rest on facts that are not known here."""
    IMPLIED = auto()
    """An earlier step that follows from the rest."""


@dataclass(frozen=True)
class Given:
    statement: Term
    general: frozenset[str] = frozenset()
    """The letters for all values of which it holds."""
    defines: bool = False
    role: Role = Role.ASSUMED


@dataclass(frozen=True)
class Bounds:
    low: Fraction | None = None
    high: Fraction | None = None
    is_low_open: bool = False
    is_high_open: bool = False
    is_whole: bool = False

    def __hash__(self) -> int:
        # That of a Fraction is slow, and a range is looked up for each number that is drawn.
        return hash((*(end.as_integer_ratio() for end in (self.low, self.high) if end), self.is_whole))

    @property
    def is_ranged(self) -> bool:
        return self.low is not None or self.high is not None

    def above(self, low: Fraction, *, is_open: bool = False) -> "Bounds":
        is_tighter = self.low is None or (low, is_open) > (self.low, self.is_low_open)
        return replace(self, low=low, is_low_open=is_open) if is_tighter else self

    def below(self, high: Fraction, *, is_open: bool = False) -> "Bounds":
        is_tighter = self.high is None or (high, not is_open) < (self.high, not self.is_high_open)
        return replace(self, high=high, is_high_open=is_open) if is_tighter else self

    def __contains__(self, value: Fraction) -> bool:
        if self.low is not None and (value < self.low or (self.is_low_open and value == self.low)):
            return False
        if self.high is not None and (value > self.high or (self.is_high_open and value == self.high)):
            return False
        return not self.is_whole or value.denominator == 1


@dataclass(frozen=True, eq=False)
class Definition:
    parameters: tuple[Term, ...]
    """The indices and arguments of the left side, such as the t + 1 of w_{t+1}."""
    value: Term
    general: frozenset[str]
    recurs: bool = False
    earliest: Fraction = Fraction(0)
    """The least shift of an index on the right, which is -1 in w_t = w_{t-1} - g_t."""

    @cached_property
    def is_arithmetic(self) -> bool:
        return not (self.recurs or any(isinstance(part, Binder) for part in walk(self.value)))


@dataclass(frozen=True, eq=False)
class Constraint:
    statement: Term
    general: frozenset[str] = frozenset()
    domains: Mapping[str, Term] = field(default_factory=dict)
    """What a general letter runs over, where that is said."""
    role: Role = Role.ASSUMED


def parameters(subject: Term) -> tuple[Term, ...]:
    """The indices of a symbol, or those of a function and then its arguments."""
    if subject.op is ops.CALL:
        return (*parameters(subject.args[1]), *subject.args[2:])
    return shown(subject) if subject.op is ops.AT else ()


_NO_SHIFT = Fraction(0)


def shifted_letter(term: Term) -> tuple[str, Fraction] | None:
    """The letter and the number in t, t + 1 or t - 2."""
    if isinstance(term, Variable):
        return term.name, _NO_SHIFT
    if term.op in (ops.ADD, ops.SUBTRACT) and isinstance(term.args[0], Variable):
        step = value_of(term.args[1])
        return None if step is None else (term.args[0].name, step if term.op is ops.ADD else -step)
    return None


def keys_in(*terms: Term) -> set[Key]:
    """Those of the symbols and calls. A function that is only applied does not count as a symbol too."""
    return set[Key]().union(*map(_keys_of, terms))


@by_identity
def _keys_of(whole: Term) -> set[Key]:
    found, pending = set[Key](), [whole]
    while pending:
        term = pending.pop()
        if key := key_of(term):
            found.add(key)
        pending += parameters(term) if key else term.args
    return found


class Premises:
    """All terms here are opened."""

    def __init__(self, givens: Iterable[Given], counts: frozenset[str]) -> None:
        """The earlier of two equations for a symbol defines it. `counts` are the limits of sums."""
        self.definitions: dict[Key, list[Definition]] = {}
        self.bounds: dict[Key, Bounds] = {}
        self.members: dict[Key, Term] = {}
        """The set that a symbol is taken from."""
        self.laws: dict[str, Term] = {}
        self.spelt_out: dict[Term, Term] = {}
        """The paper's own formula for a divergence between these very symbols."""
        self.constraints: list[Constraint] = []
        self.unused: list[Term] = []
        self.in_cubes: set[str] = set()
        """The letters whose coordinates have a range. An instance heeds that only through `entries`."""
        self.entries: dict[Key, Bounds] = {}
        """The range of the entries of an array, where its ends are numerals."""
        self._ranges: dict[Key, list[Constraint]] = {}
        self._counts = counts
        for given in sorted(givens, key=lambda given: not given.defines):
            self._take(opened(given.statement), given, {})
        self.constraints = [
            replace(each, domains={**self._homes(each), **each.domains}) for each in self.constraints
        ]
        for key in self.definitions:
            self.search_for_range(key)

    def _homes(self, constraint: Constraint) -> dict[str, Term]:
        """A letter that stands by itself in a premise for all its values runs over the set that it is taken from."""
        placed = {
            each.name
            for part in applications(constraint.statement)
            for slot in parameters(part)
            for each in slot.free
        }
        return {
            name: self.members[Key(name)]
            for name in sorted(constraint.general - placed)
            if Key(name) in self.members
        }

    def search_for_range(self, key: Key) -> None:
        """For a symbol that is not simply drawn."""
        self.constraints += self._ranges.pop(key, [])

    def reach(self, *terms: Term) -> set[Key]:
        """The symbols of the terms, and those of their definitions."""
        found = pending = keys_in(*terms)
        while pending:
            values = [each.value for key in pending for each in self.definitions.get(key, ())]
            values += [self.members[key] for key in pending if key in self.members]
            pending = keys_in(*values) - found
            found = found | pending
        return found

    def _take(self, statement: Term, given: Given, domains: Mapping[str, Term]) -> None:
        if statement.op is ops.FOR_ALL:
            binder = binder_of(statement)
            name = binder.variable.name
            wider = replace(given, general=given.general | {name})
            self._take(binder.body, wider, {**domains, name: statement.args[0]})
            return
        parts = list(conjuncts(statement))
        for part in parts:
            self._note_a_cube(part)
            if part is not statement and part.op is ops.FOR_ALL:
                self._take(part, given, domains)
            elif not (self._is_about_one_symbol(part, given) or self._is_a_definition(part, given)):
                if part.op in ops.COMPARISONS and not any(map(is_infinite, part.args)):
                    self.constraints.append(Constraint(part, given.general, domains, given.role))
                elif nests(part) or not (part.op in (ops.MAPS, ops.SUBSET) or mentions_infinity(part)):
                    self.unused.append(part)

    def _note_a_cube(self, statement: Term) -> None:
        self.in_cubes |= letters_in_cubes(statement)
        if statement.op in (ops.MEMBER, ops.MAPS) and (key := key_of(statement.args[0])):
            is_called = statement.op is ops.MAPS
            if is_a_cube(cube := statement.args[1].args[1] if is_called else statement.args[1]):
                low, high = map(value_of, ends := cube.args[0].args)
                inside = Bounds(low, high, is_low_open=True, is_high_open=True)
                if not any(end.free for end in ends) and (low is None or high is None or low < high):
                    self.entries.setdefault(Key(key.name, key.is_called or is_called), inside)

    def _is_about_one_symbol(self, statement: Term, given: Given) -> bool:
        if statement.op in ops.ORDERS:
            return self._is_a_range(statement)
        if statement.op not in (ops.MEMBER, ops.FOLLOWS) or not (key := key_of(statement.args[0])):
            return False
        collection = statement.args[1]
        if statement.op is ops.FOLLOWS:
            self.laws.setdefault(key.name, collection)
        elif collection == INTEGERS:
            self.bounds[key] = replace(self.bounds.get(key, Bounds()), is_whole=True)
        elif collection.op is ops.SPACE:
            if collection.args[0] != REALS:
                self.members.setdefault(key, collection)
        elif collection != REALS:
            if key in self.reach(collection):
                return False
            if key not in self.members or collection.op in (ops.ARGMIN, ops.ARGMAX):
                self.members[key] = collection
        return True

    def _is_a_range(self, comparison: Term) -> bool:
        comparison = ascending(comparison)
        for is_above, (subject, end) in enumerate((comparison.args, comparison.args[::-1])):
            key, value = key_of(subject), value_of(end)
            if key and value is not None and all(isinstance(p, Variable) for p in parameters(subject)):
                old, is_open = self.bounds.get(key, Bounds()), comparison.op is ops.LESS
                new = (old.above if is_above else old.below)(value, is_open=is_open)
                if (
                    new.low is not None
                    and new.high is not None
                    and (new.low + new.high) / 2 not in replace(new, is_whole=False)
                ):
                    self.unused.append(comparison)
                    return True
                self.bounds[key] = new
                letters = frozenset(each.name for p in parameters(subject) for each in p.free)
                self._ranges.setdefault(key, []).append(Constraint(comparison, letters))
                return True
        return False

    def _is_a_definition(self, equation: Term, given: Given) -> bool:
        if equation.op is not ops.EQUAL or given.role is Role.IMPLIED:
            return False
        left, right = equation.args
        if left.op is ops.DIVERGENCE and right.op is ops.SUM and left not in walk(right):
            return self.spelt_out.setdefault(left, right) == right
        if self._defines(left, right, given):
            return True
        # In ‖X_j‖² = n and in 𝔼_t[Y] = y, it is the left side that is described.
        indices = {each for part in applications(left) for slot in parameters(part) for each in slot.free}
        is_described = any(each.name in given.general for each in indices - right.free) or (
            left.op is ops.MEAN and left.args[0].op is not ops.FROM and bool(left.args[0].args)
        )
        return not is_described and self._defines(right, left, given)

    def _defines(self, subject: Term, value: Term, given: Given) -> bool:
        key, slots = key_of(subject), parameters(subject)
        if key is None or (mentions_infinity(value) and not value.args):
            return False
        letters = [found[0] for slot in slots if (found := shifted_letter(slot))]
        general = frozenset(letters) - (frozenset() if given.defines else self._counts - given.general)
        older = self.definitions.get(key, [])
        if any(_shape(each.parameters, each.general) == _shape(slots, general) for each in older):
            return False
        recurs = key in self.reach(value)
        if recurs and not self._goes_back(key, slots, value):
            return False
        if subject.type.is_array and value.op is ops.CALL and value.type == UNKNOWN:
            value = called(*value.args[1:], pattern=to_latex(value.args[0]), value=subject.type)
        used = [shifted_letter(slot) for part in applications(value) for slot in parameters(part)]
        shifts = [found[1] for found in used if found and found[0] in general]
        made = Definition(
            slots, value, general, recurs or min(shifts, default=0) < 0, min([Fraction(0), *shifts])
        )
        self.definitions[key] = sorted([*older, made], key=lambda each: len(each.general))
        return True

    def _goes_back(self, key: Key, slots: tuple[Term, ...], value: Term) -> bool:
        """Whether a definition that uses its own symbol comes to an end, as w_{t+1} = w_t - g_t does."""
        if own := [part for part in walk(value) if key_of(part) == key and part.op]:
            return all(any(map(_is_before, parameters(part), slots)) for part in own)
        others = (each for other in self.reach(value) for each in self.definitions.get(other, ()))
        return bool(slots) and (
            _looks_back(slots) or any(_looks_back(each.parameters) or each.earliest < 0 for each in others)
        )


def nests(statement: Term) -> bool:
    """Whether it puts one named set in another, which no instance heeds."""
    return statement.op is ops.SUBSET and all(map(key_of, statement.args))


def _looks_back(slots: tuple[Term, ...]) -> bool:
    return any((found := shifted_letter(slot)) and found[1] > 0 for slot in slots)


def _is_before(index: Term, other: Term) -> bool:
    one, two = shifted_letter(index), shifted_letter(other)
    return bool(one and two and one[0] == two[0] and one[1] < two[1])


def _shape(slots: tuple[Term, ...], general: frozenset[str]) -> list[Term | None]:
    return [None if (found := shifted_letter(slot)) and found[0] in general else slot for slot in slots]


def applications(term: Term) -> Iterator[Term]:
    """The indexed symbols and the calls in a term."""
    if isinstance(term, Apply) and key_of(term) and (term.op is ops.AT or callee(term)):
        yield term
        for slot in parameters(term):
            yield from applications(slot)
    else:
        for arg in term.args:
            yield from applications(arg)
