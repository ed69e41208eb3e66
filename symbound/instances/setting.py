"""What all instances of one step have in common: its premises, and the role of each symbol."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from symbound.elaborate import spelling
from symbound.elaborate.table import Key, Property, key_of
from symbound.instances.premises import (
    Bounds,
    Constraint,
    Given,
    Premises,
    applications,
    keys_in,
    parameters,
    shifted_letter,
)
from symbound.typed import operators as ops
from symbound.typed.relations import is_infinite
from symbound.typed.symbols import PRIME, head, is_symbol, opened, shown, stem
from symbound.typed.terms import DOTS, Binder, Term, Variable, binder_of, label_of, walk
from symbound.typed.types import UNKNOWN, Kind, Type, content

INDEX_LETTERS = frozenset("aijklmnrst") | {"\\ell", "\\tau"}
_LETTER = re.compile(r"(?:(?:\\[A-Za-z]+\{)+[^{}]*\}+|\\[A-Za-z]+|[A-Za-z])(?:\^\{'\}|')?")
_SUBSCRIPT = re.compile(r"_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|.)")
_SHAPES = frozenset(
    {
        Property.CONVEX,
        Property.CONCAVE,
        Property.INCREASING,
        Property.DECREASING,
        Property.SMOOTH,
        Property.LIPSCHITZ,
    }
)
_OF_WHOLE_NUMBERS = (ops.SCALAR["factorial"], ops.SCALAR["binomial"])


@dataclass(frozen=True)
class Descriptions:
    """What the text says of the symbols, by name."""

    properties: Mapping[str, frozenset[Property]] = field(default_factory=dict)
    any_real: frozenset[str] = frozenset()
    """Those that may have either sign. Any other number with no range is drawn positive."""
    is_complete: bool = False
    """Nothing is left unsaid: letters count, and random variables are independent, only where that is stated."""


@lru_cache(maxsize=256)
def drawn_letters(label: str) -> frozenset[str]:
    """The stems that the subscript of a mean names."""
    return frozenset(
        name.replace("'", "^{'}").replace("^{^{'}}", "^{'}")
        for name in _LETTER.findall(_SUBSCRIPT.sub("", label))
    )


def _all_drawn(parts: Iterable[Term]) -> set[str]:
    return {
        name for part in parts if part.op in (ops.DRAW, ops.FROM) for name in drawn_letters(label_of(part))
    }


def ellipsis_letter(term: Term) -> str | None:
    """The n of 1 + 3 + … + (2n - 1): the one letter of the last summand that the first two or more do not have."""
    if (
        term.op is not ops.OTHER
        or len(term.args) < 4
        or term.args[-2] != DOTS
        or set(label_of(term)) != set("# +")
    ):
        return None
    new = term.args[-1].free.difference(*(arg.free for arg in term.args[:-2]))
    return next(iter(new)).name if len(new) == 1 else None


def is_rounded(term: Term) -> bool:
    return term.op in ops.ROUNDINGS


def draw_of(average: Term) -> Term:
    domain = average.args[0]
    return domain.args[0] if domain.op is ops.GIVEN else domain


def _letters(terms: Iterable[Term]) -> set[str]:
    return {key.name for key in keys_in(*terms)}


def _outside_averages(term: Term) -> Iterator[Term]:
    if term.op in ops.AVERAGES:
        return
    if not any(part.op in ops.AVERAGES for part in walk(term)):
        yield term
        return
    for arg in term.args[2:] if term.op is ops.CALL else term.args:
        yield from _outside_averages(arg)


class Setting:
    def __init__(self, goal: Term, givens: Sequence[Given], descriptions: Descriptions) -> None:
        self.goal, self.descriptions = opened(goal), descriptions
        self._statements = [self.goal, *(opened(given.statement) for given in givens)]
        self._free_in_goal = goal.free
        self._parts = parts = list(walk(*self._statements))
        limits = [part for part in parts if part.op is ops.RANGE]
        self.premises = premises = Premises(givens, frozenset(_letters(limits)))
        self.types = {
            key: part.type
            for part in reversed(parts)
            if (key := key_of(part)) and part.type.kind is not Kind.FUNCTION
        }
        self.sizes = {size for each in self.types.values() for size in each.sizes}
        """The letters that are the size of a vector or a matrix."""
        self.counts = (
            _letters(limits)
            | {key.name for key in premises.reach(*limits) - premises.reach(*filter(is_rounded, parts))}
            | self.sizes
            | {*filter(None, map(ellipsis_letter, parts))}
        )
        slots = (slot for part in applications_in(self._statements) for slot in shown(_function(part)))
        self.indices = {
            found[0] for slot in slots if (found := shifted_letter(slot)) and self._may_count(found[0])
        }
        self.wholes = self.counts | self.indices | _letters(p for p in parts if p.op in _OF_WHOLE_NUMBERS)
        self.has_series = any(is_infinite(end) for part in limits for end in part.args) or any(
            part.op is ops.LIMIT or (part.op is ops.SUM and part.args[0].op is ops.WHERE) for part in parts
        )
        self.first_index = 0 if any(_starts_at_zero(part) for part in parts) else 1
        self.arrays = {
            key.name: Variable(key.name, each)
            for key, each in self.types.items()
            if each.is_array and not key.is_called
        }
        self.has_entries = any(self.array_of(part) for part in parts)
        self.has_one_size = self.has_entries or any(
            part.op is ops.UNSTATED and label_of(part) in INDEX_LETTERS for part in parts
        )
        """Some range or size is left unsaid, and so may be any of the others."""
        self.has_one_dimension = self.has_one_size or any(
            each.is_array
            and not each.sizes
            and key not in premises.definitions
            and spelling.bare(key.name) != "I"
            for key, each in self.types.items()
        )
        self.is_flat = False
        """Every array is taken for a number, since the step makes no sense otherwise."""
        self.sets = self._sets()
        self.running = {part.variable.name for part in parts if isinstance(part, Binder)} | _all_drawn(parts)
        """The letters that an operator runs over. The prime of one of these makes no derivative."""
        self.formulas = self._formulas()
        """The unknown functions that are drawn from a family of formulas, and not as tables."""
        self._outside = self._outside_names()
        self.random = self._random()
        self.random_stems = frozenset(map(stem, self.random))
        self.law_of = self._laws()
        self.has_integrals = any(part.op in (ops.INTEGRAL, ops.SCALAR["Gamma"]) for part in parts)
        self._has_one_space = descriptions.is_complete and not any(
            part.op is ops.GIVEN or (part.op in (ops.DRAW, ops.FROM) and label_of(part)) for part in parts
        )
        self.atoms: dict[object, str] = {}
        """The LaTeX of each term that an abstract instance has taken for a number."""
        self._stems: dict[str, frozenset[str]] = {}
        self._owned: dict[Term, frozenset[str] | None] = {}
        self._homes = {
            key.name: home
            for key, home in premises.members.items()
            if isinstance(home, Variable) and not key.is_called
        } | {
            spelling.bare(binder_of(part).variable.name): part.args[0]
            for part in reversed(parts)
            if part.op
            and part.op.binds
            and part.op not in ops.DERIVATIVES
            and isinstance(part.args[0], Variable)
        }
        for key in list(premises.bounds):
            if key.name in self.random or key.name in self.formulas:
                premises.search_for_range(key)

    def leaves(self, *terms: Term) -> set[Key]:
        """The symbols that their values rest on, and that nothing defines. Bound letters are none."""
        return {
            key
            for key in self.premises.reach(*terms)
            if (key not in self.premises.definitions or self._recurs(key))
            and (key.name not in self._only_bound or key.is_called)
        }

    @cached_property
    def _only_bound(self) -> set[str]:
        bound = {part.variable.name for part in self._parts if isinstance(part, Binder)}
        return bound - {variable.name for variable in self._free_in_goal}

    def _recurs(self, key: Key) -> bool:
        return all(each.recurs for each in self.premises.definitions[key])

    @cached_property
    def constraints(self) -> list[Constraint]:
        """Those that may restrict the step. One that has a symbol to itself can be met by moving that symbol."""
        own = self.leaves(self.goal)
        kept = {
            each: {
                key
                for key in self.leaves(each.statement)
                if key.name not in self.wholes | each.general and key.name not in self.sets
            }
            for each in self.premises.constraints
        }
        while True:
            uses = Counter(key for keys in kept.values() for key in keys)
            idle = [
                each
                for each, keys in kept.items()
                if any(uses[key] == 1 and key not in own and self.bounds(key).high is None for key in keys)
            ]
            if not idle:
                break
            for each in idle:
                del kept[each]
        near = [each for each in kept if self.leaves(each.statement) & own]
        reached = own.union(*(kept[each] for each in near))
        unique = {each.statement: each for each in reversed(kept) if each in near or kept[each] & reached}
        return [each for each in kept if each in unique.values()]

    @property
    def lone(self) -> set[Key]:
        """The symbols that stand on one side only, and of which no premise speaks."""
        left, right = map(self.leaves, self.goal.args)
        spoken = self.leaves(*(each.statement for each in self.constraints))
        return {
            key
            for key in (left ^ right) - spoken
            if key.name not in self.wholes and key.name not in self.sets
        }

    def properties(self, name: str) -> frozenset[Property]:
        return self.descriptions.properties.get(name, frozenset())

    def bounds(self, key: Key) -> Bounds:
        return self.premises.bounds.get(key, Bounds())

    def _may_count(self, name: str) -> bool:
        bounds, kind = self.bounds(Key(name)), self.types.get(Key(name), UNKNOWN).kind
        is_usual = name in INDEX_LETTERS or spelling.usually_counts(name)
        return kind is Kind.INTEGER or (
            is_usual and kind in (Kind.REAL, Kind.UNKNOWN) and bounds.high is None
        )

    def array_of(self, symbol: Term) -> Variable | None:
        """The vector x, if the symbol is its entry x_i."""
        if symbol.op is not ops.AT or not symbol.type.is_number:
            return None
        array = self.arrays.get(stem(head(symbol).name))
        return array if array and len(shown(symbol)) == 1 + (array.type.kind is Kind.MATRIX) else None

    def _sets(self) -> dict[str, Type]:
        """The named sets, each with the type of its members."""
        found: dict[str, Type] = {}
        for part in self._parts:
            if part.op is ops.MEMBER or (part.op and part.op.binds and part.op not in ops.DERIVATIVES):
                member, collection = (
                    part.args if part.op is ops.MEMBER else (binder_of(part).variable, part.args[0])
                )
            elif part.op is ops.BARS or (is_symbol(part) and part.type.kind is Kind.SET):
                member, collection = Variable(""), part.args[0] if part.op is ops.BARS else part
            else:
                continue
            if is_symbol(collection) and collection.type.kind in (Kind.SET, Kind.UNKNOWN):
                name = head(collection).name
                said = (found.get(name, UNKNOWN), content(collection.type), member.type)
                found[name] = next((each for each in said if each.is_linear), UNKNOWN)
        return found

    def home_of(self, name: str) -> Term | None:
        """The set that an operator runs over with this letter, as in sup over f in F for f_j and f̂."""
        home = self._homes.get(spelling.bare(name)) if self._homes else None
        return home if home and home.name != name else None

    def stems_of(self, name: str) -> frozenset[str]:
        """Those that the value of a symbol or a function depends on, apart from its own indices and arguments."""
        if name not in self._stems:
            found = {stem(name)}
            for key in (Key(name), Key(name, is_called=True)):
                for each in self.premises.definitions.get(key, ()):
                    direct = keys_in(each.value)
                    found |= {
                        stem(other.name)
                        for other in self.premises.reach(each.value)
                        if other.name not in each.general or other not in direct
                    }
                if collection := self.premises.members.get(key):
                    found |= {stem(other.name) for other in self.premises.reach(collection)}
            self._stems[name] = frozenset(found)
        return self._stems[name]

    @cached_property
    def conditioners(self) -> dict[str, Variable]:
        """For a random variable, another that the step conditions it on, and that it therefore depends on."""
        found: dict[str, Variable] = {}
        for average in walk(self.goal):
            given = (
                binder_of(average.args[0]).body.args
                if average.op in ops.AVERAGES and average.args[0].op is ops.GIVEN
                else ()
            )
            if len(given) == 1 and isinstance(given[0], Variable) and given[0].name in self.random:
                names = {key.name for key in keys_in(average.args[1])} & self.random - {given[0].name}
                if given[0].name not in found and not any(
                    Property.INDEPENDENT in self.properties(name) for name in (*names, given[0].name)
                ):
                    found |= dict.fromkeys(names - {each.name for each in found.values()}, given[0])
        return found

    def may_depend(self, name: str) -> bool:
        """Whether a random variable may be tied to the others."""
        return self._has_one_space and Property.INDEPENDENT not in self.properties(name)

    def _formulas(self) -> set[str]:
        bodies = [part.args[1] for part in self._parts if part.op in (*ops.DERIVATIVES, ops.INTEGRAL)]
        names = {key.name for key in self.premises.reach(*bodies) if key.is_called}
        called = {key.name for key in keys_in(*self._statements) if key.is_called}
        derived = called - self.running
        names |= {name for name in called if name + PRIME in derived or name + 2 * PRIME in derived}
        return names | {name for name in called if self.properties(name) & _SHAPES}

    def _outside_names(self) -> set[str]:
        averaging = [each for each in self._statements if any(part.op in ops.AVERAGES for part in walk(each))]
        pending = [part for each in (self.goal, *averaging) for part in _outside_averages(each)]
        found = set[Key]()
        while pending:
            keys = keys_in(pending.pop()) - found
            found |= keys
            values = (each.value for key in keys for each in self.premises.definitions.get(key, ()))
            pending += [part for value in values for part in _outside_averages(value)]
        return {key.name for key in found}

    def owned(self, draw: Term) -> frozenset[str] | None:
        """The stems that a mean draws afresh. None is all that are random."""
        if draw not in self._owned:
            self._owned[draw] = self._drawn_by(draw)
        return self._owned[draw]

    def _drawn_by(self, draw: Term) -> frozenset[str] | None:
        letters = drawn_letters(label_of(draw))
        if draw.op is ops.DRAW and any(
            name in self._outside and not self._is_marked(name) for name in letters
        ):
            return None
        reached = {stem(key.name) for key in self.premises.reach(*map(Variable, letters))} - self.wholes
        is_sample = any(
            spelling.is_capital(name)
            and Key(name) not in self.premises.definitions
            and not self._is_a_value(name)
            for name in letters
        )
        if is_sample:
            named = _all_drawn(self._parts)
            # Where a definition draws one z, the z_i are the points of the sample.
            points = {stem(key.name) for key in self.types if "#" in key.name} & named
            reached |= self.random_stems - named | points - _all_drawn(walk(self.goal))
        return frozenset(reached) or None

    def _is_a_value(self, name: str) -> bool:
        return self.types.get(Key(name), UNKNOWN).is_linear

    def _is_marked(self, name: str) -> bool:
        return Property.RANDOM in self.properties(name) or name in self.premises.laws

    def _random(self) -> set[str]:
        """Those that are said to be. Where a mean has none of these, its likeliest symbols are taken to be."""
        averages = [part for part in self._parts if part.op in ops.AVERAGES]
        leaves = {
            key.name
            for key in keys_in(*self._statements)
            if key not in self.premises.definitions and not key.is_called
        }
        found = {
            name
            for name in leaves
            if self._is_marked(name)
            and (averages or name in self.premises.laws or Property.SIGN in self.properties(name))
        }
        found -= {name for name in self.wholes if name not in self.premises.laws}
        bound = {part.variable.name for part in self._parts if isinstance(part, Binder)}
        insides = [
            ({key.name for key in self.premises.reach(average.args[1])} & leaves, average in walk(self.goal))
            for average in averages
            if not any(
                self._is_a_value(name) or not spelling.is_capital(name)
                for name in drawn_letters(label_of(draw_of(average)))
                if name not in self._outside
            )
        ]
        for inside, is_in_goal in sorted(insides, key=lambda pair: len(pair[0])):
            able = {
                name
                for name in inside - self.wholes - bound
                if Property.FIXED not in self.properties(name)
                and not (name in self.sets and spelling.is_script(name))
            }
            hidden = able - self._outside
            likely = {name for name in hidden if not self._is_a_parameter(name)}
            if not inside & found or (self.descriptions.is_complete and not self.descriptions.properties):
                likely = (
                    set(filter(spelling.is_capital, likely)) or likely
                    if self.descriptions.is_complete
                    else likely
                )
                found |= (
                    likely or hidden or set(filter(spelling.is_usually_random, able if is_in_goal else ()))
                )
            else:
                found |= {
                    name
                    for name in likely
                    if spelling.is_usually_random(name) and self.types.get(Key(name), UNKNOWN).is_number
                }
        return found

    def _is_a_parameter(self, name: str) -> bool:
        if "#" in name or not self.types.get(Key(name), UNKNOWN).is_number:
            return False
        is_positive = self.bounds(Key(name)).low == 0 and self.bounds(Key(name)).is_low_open
        return not spelling.is_usually_random(name) and (
            is_positive or spelling.is_usually_a_scalar(name) or name in ("s", "\\mu", "\\theta")
        )

    def _laws(self) -> dict[str, Term]:
        """For each stem, the law that the text or the first mean over it names."""
        found = {stem(name): law for name, law in self.premises.laws.items()}
        for part in self._parts:
            if part.op is ops.FROM and len(letters := drawn_letters(label_of(part))) == 1:
                found.setdefault(next(iter(letters)), part.args[0])
        return found


def applications_in(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield from applications(term)


def _function(application: Term) -> Term:
    return _function(application.args[1]) if application.op is ops.CALL else application


def _starts_at_zero(term: Term) -> bool:
    starts = term.args[:1] if term.op is ops.RANGE else parameters(term) if term.op is ops.AT else ()
    return any(start.key == "0" for start in starts)
