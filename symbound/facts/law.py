"""A general statement in typed terms. A library fact and a paper's own lemma both become one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from symbound.typed import operators as ops
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import Apply, Term, Variable, bind, binder_of, rebuilt, walk

SLOT = "?"
"""How the name starts of a variable that may be given a value."""
APPLIED = "()"
"""How it ends if the value is a function, as that of a_i or f(x) is."""
DRAW = f"{SLOT}\\omega "
"""How it starts if the value is what a mean draws."""


class Provenance(Enum):
    LIBRARY = auto()
    """It holds for all values of all its letters."""
    DEFINITION = auto()
    PAPER = auto()


@dataclass(frozen=True, eq=False)
class Law:
    """The conclusion holds for all values of the slots that meet the hypotheses."""

    title: str
    """As it stands after "by" in a reason."""
    provenance: Provenance
    conclusion: Term
    hypotheses: tuple[Term, ...] = ()
    """One in words is an OTHER, whose label has a `#` for each term that it speaks of."""
    failure: Term | None = None
    """The conclusion fails with at most this probability."""
    random: frozenset[str] = frozenset()
    """The slots whose values may be random, though the law has a mean or a probability of failure."""
    every: frozenset[str] = frozenset()
    """The slots of a fact for all values of which its conclusion holds on one event."""
    unseen: frozenset[str] = frozenset()
    """The slots on which the law may depend without showing it. Their value must be written with the same letter."""
    is_sure: bool = True
    """It holds for every outcome."""
    is_cited: bool = False
    """The text beside the step names it."""
    is_referenced: bool = False
    """The text beside the step refers to its label."""
    is_two_way: bool = True
    """It is also tried from its right side."""
    is_unrolled: bool = False
    """It follows by induction from its source."""
    is_naming: bool = False
    """It is no definition, but gives a symbol its value as one does."""
    source: object = None
    origin: object = None
    """Laws of one origin and different `reading` exclude each other."""
    reading: int = 0

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.conclusion, *self.hypotheses, *filter(None, [self.failure]))

    @cached_property
    def slots(self) -> dict[str, Variable]:
        return {slot.name: slot for slot in slots_in(*self.terms)}

    @cached_property
    def means(self) -> tuple[Term, ...]:
        return tuple(part for part in walk(*self.terms) if part.op in ops.AVERAGES)


def is_slot(term: Term) -> bool:
    return isinstance(term, Variable) and term.name.startswith(SLOT)


def slots_in(*terms: Term) -> Iterator[Variable]:
    for term in terms:
        yield from sorted(filter(is_slot, term.free), key=lambda slot: slot.name)


def outcome_of(domain: Variable) -> Variable:
    """The slot for the variable that runs over a slot. Its value gives a name and a type."""
    return Variable(f"{domain.name}.")


def letter_of(slot: str) -> str:
    return slot.removeprefix(SLOT).removesuffix(APPLIED)


def applied_slot(term: Term) -> tuple[Variable, Sequence[Term]] | None:
    """The slot and its arguments, if the term applies a slot whose value is a function."""
    if term.op is not ops.AT and term.op is not ops.CALL:
        return None
    function, *arguments = term.args[term.op is ops.CALL :]
    if isinstance(function, Variable) and is_slot(function) and function.name.endswith(APPLIED):
        return function, arguments
    return None


def with_slots(term: Term, letters: Collection[str], functions: Collection[str] = ()) -> Term:
    """The term with a slot for each of the letters, which may be families, and for each of the functions."""
    if isinstance(term, Variable):
        if term.name in functions or (term.name in letters and "#" in term.name):
            return Variable(f"{SLOT}{term.name}{APPLIED}", term.type)
        return Variable(SLOT + term.name, term.type) if term.name in letters else term
    if not term.free or (is_symbol(term) and head(term).hidden and head(term).name in letters):
        return term
    return rebuilt(term, [with_slots(arg, letters, functions) for arg in term.args])


def for_every_index(hypothesis: Term, conclusion: Term) -> Term:
    """A hypothesis on a_i is one for every i that the conclusion's operator runs over."""
    for operator in walk(conclusion):
        if operator.op and operator.op.binds and operator.op not in (*ops.AVERAGES, *ops.DERIVATIVES):
            bound, domain = binder_of(operator).variable, operator.args[0]
            names = (bound.name, SLOT + bound.name)
            letter = next((each for each in hypothesis.free if each.name in names), None)
            if letter and not domain.loose and all(each.name not in names for each in conclusion.free):
                body = _with_letter(hypothesis, letter, bound)
                hypothesis = Apply(ops.FOR_ALL, domain, bind(bound, body))
    return hypothesis


def _with_letter(term: Term, old: Variable, new: Variable) -> Term:
    if old not in term.free:
        return term
    return new if term == old else rebuilt(term, [_with_letter(arg, old, new) for arg in term.args])
