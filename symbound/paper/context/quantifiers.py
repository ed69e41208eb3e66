"""For which values of its letters a sentence claims a formula."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from symbound.elaborate.table import key_of
from symbound.paper.context import vocabulary as words
from symbound.paper.context.generality import is_a_range
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.phrases import is_open_word
from symbound.paper.context.reading import letters_of
from symbound.paper.context.statements import parts_of, subjects_of
from symbound.paper.context.survey import Survey
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.terms import REALS, Term, Variable
from symbound.typed.types import Kind

_REACH = 4
_LIMITING = words.listed(
    "some there exists exist even odd large small sufficiently most almost infinitely but suitable certain particular"
)
_TAKING = words.listed("take pick choose select consider fix")
_EXCEPTING = words.listed("distinct eventually")
_CUTS = ("with", "such", "in", "satisfying", "that", "for", "except", "other")
_WITH, _RESTRICTING = ("with", "satisfying"), (("such", "that"), ("for", "which"), ("that", "satisfies"))
_PART_OF_A_RANGE = (ops.INTERVAL, ops.LISTED, ops.WHERE)


def subject_names(term: Term) -> frozenset[str]:
    return frozenset(key.name for subject in subjects_of(term) if (key := key_of(subject)))


def _lists_a_family(term: Term) -> bool:
    """As a_1, …, a_n does."""
    return term.op is ops.TUPLE and all(each.op is ops.SEQUENCE for each in term.args)


def _is_inline(item: Item) -> bool:
    return isinstance(item, Math) and not item.shown


def _words_back_from(clause: Clause, at: int) -> list[str]:
    return [*takewhile(bool, map(clause.word, range(at - 1, at - _REACH, -1)))]


def _is_taken(sentence: Clause, at: int) -> bool:
    """Whether the formula is the object of a verb, which may be one that is not known."""
    before = _words_back_from(sentence, at)
    return not _TAKING.isdisjoint(before) or any(
        word in words.QUANTIFIERS and is_open_word(verb) for word, verb in pairwise(before)
    )


@dataclass
class Quantifiers:
    """Those of one sentence, with the conditions inside the formula at hand if that is a display."""

    survey: Survey
    sentence: Clause
    math: Math | None

    @property
    def _clauses(self) -> Sequence[Clause]:
        asides = self.math.shown.asides.values() if self.math and self.math.shown else ()
        return (self.sentence, *dict.fromkeys(aside for each in asides for aside in each))

    def _others(self) -> Iterator[tuple[Clause, int, Math, Term | None]]:
        for clause in self._clauses:
            for at, item in enumerate(clause.items):
                if isinstance(item, Math) and not item.shown and item is not self.math:
                    readings = self.survey.readings(self.sentence, item)
                    yield clause, at, item, readings.each[0].term if readings else None

    def confined(self) -> frozenset[str]:
        """The letters that are held to part of their range, as x is in "f(x) = x for x > 0"."""
        found: set[str] = set()
        for _, _, math, term in self._others():
            if term is None and has_relation(math.atoms):
                found.update(letters_of(math.atoms))
            for part in parts_of(term) if term else ():
                is_cut = part.op is ops.MEMBER and part.args[1].op in _PART_OF_A_RANGE
                found |= subject_names(part) if is_cut or part.op in (*ops.ORDERS, ops.UNEQUAL) else set()
        return frozenset(found)

    def quantified(self) -> frozenset[str]:
        """The letters that run over a whole range or set, as in "for all $i$" or "for $t = 1, …, T$"."""
        found: set[str] = set()
        for clause, at, _, term in self._others():
            # After "for all z there is a C", that C depends on z.
            if term is None or clause.word(at + 1) in _CUTS or "there" in clause.items[at : at + 3]:
                continue
            first = self._first_of_its_list(clause, at, term)
            is_every = (
                bool(words.QUANTIFIERS & {clause.word(first - 1), clause.word(first - 2)}) and first > 0
            )
            is_member = all(part.op is ops.MEMBER for part in parts_of(term)) and (
                is_every or clause.word(at - 1) == "for"
            )
            if is_member or (is_every and term.type.kind is not Kind.PROPOSITION):
                found |= subject_names(term)
        return frozenset(found) - self.confined() - self.limited() - self.taken() if found else frozenset()

    def _after_for(self, start: int = 0) -> Iterator[tuple[Term, bool]]:
        """The formulas after a "for", from a place in the sentence on, each with whether it is "for all"."""
        for clause, at, _, term in self._others():
            if clause is self.sentence and at < start:
                continue
            before = _words_back_from(clause, self._first_of_its_list(clause, at, term))
            is_every = bool(words.QUANTIFIERS.intersection(before)) and "some" not in before
            is_about_letters = term is not None and not any(each.args for each in subjects_of(term))
            is_about_letters |= term is not None and is_every and _lists_a_family(term)
            if term and is_about_letters and subjects_of(term) and (is_every or before[:1] == ["for"]):
                yield term, is_every

    def _first_of_its_list(self, clause: Clause, at: int, term: Term | None) -> int:
        """The place of the x in "for all x and y". A relation is in that list if it is a range and a claim follows."""
        is_followed = clause is self.sentence and self.math in clause.items[at + 1 :]
        if term is None or (term.type.kind is Kind.PROPOSITION and not (is_followed and is_a_range(term))):
            return at
        while at > 2 and clause.word(at - 1) == "and" and _is_inline(clause.items[at - 2]):
            at -= 2
        return at

    def universal(self) -> frozenset[str]:
        """The letters of a "for all", whatever their range."""
        if self.sentence.words.isdisjoint(words.QUANTIFIERS) and len(self._clauses) == 1:
            return frozenset()
        return frozenset().union(*(subject_names(term) for term, is_every in self._governing() if is_every))

    def ranging(self) -> frozenset[str]:
        """The letters of a "for all", or of a "for" with a range."""
        ranges = (term for term, _ in self._governing() if term.type.kind is Kind.PROPOSITION)
        return self.universal().union(*map(subject_names, filter(is_a_range, ranges)))

    def _governing(self) -> Iterator[tuple[Term, bool]]:
        """In "any u with ‖u‖ = 1", the formula restricts the u before it, and is not claimed for every u."""
        own = next((at for at, item in enumerate(self.sentence.items) if item is self.math), 0)
        before = self.sentence.word(own - 2), self.sentence.word(own - 1)
        return self._after_for(own if before in _RESTRICTING or before[1] in _WITH else 0)

    def limited(self) -> frozenset[str]:
        """The letters of a "for some", a "there is" or a "for all even"."""
        found: set[str] = set()
        if self.sentence.words & _EXCEPTING:
            return frozenset().union(*(subject_names(term) for *_, term in self._others() if term))
        if self.sentence.words.isdisjoint(_LIMITING) and len(self._clauses) == 1:
            return frozenset()
        for clause, at, _, term in self._others():
            before = [*takewhile(bool, (clause.word(place) for place in range(at - 1, at - _REACH - 1, -1)))]
            if term and _LIMITING.intersection(takewhile(lambda word: word not in (",", "and"), before)):
                found |= subject_names(term)
        return frozenset(found)

    def particular(self) -> frozenset[str]:
        """The letters that are limited, and the h of "let h be the minimiser"."""
        named = (
            term
            for clause, at, _, term in self._others()
            if term and clause.word(at + 1) in ("be", "denote") and clause.word(at + 2) == "the"
        )
        return self.limited().union(*map(subject_names, named))

    def taken(self) -> frozenset[str]:
        """The x of "take any x at which …". What the sentence goes on to suppose is of that one x."""
        found: set[str] = set()
        for at, item in enumerate(takewhile(lambda item: item is not self.math, self.sentence.items)):
            if isinstance(item, Math) and not item.shown and _is_taken(self.sentence, at):
                readings = self.survey.readings(self.sentence, item)
                subjects = subjects_of(readings.each[0].term) if readings else ()
                found.update(each.name for each in subjects if isinstance(each, Variable))
        return frozenset(found)

    def conditions(self) -> list[Term]:
        """What a "for" asks of its letters."""
        return [term for term, _ in self._after_for() if term.type.kind is Kind.PROPOSITION]

    def ranges(self) -> dict[str, Term]:
        """The range of integers that each letter runs over, where one is given."""
        members = (term for *_, term in self._others() if term and term.op is ops.MEMBER)
        return {
            name: each.args[1]
            for each in members
            if each.args[1].op is ops.RANGE
            for name in subject_names(each)
        }

    def unranged(self) -> frozenset[str]:
        """The letters of a "for all" that gives them the widest range, or inside a display none."""
        found: set[str] = set()
        for clause, at, math, term in self._others():
            before = {clause.word(place) for place in range(max(at - 5, 0), at)}
            if term is None or not before & words.QUANTIFIERS:
                continue
            is_real = bool(before & {"real", "reals"}) and not self.survey.ranges.get(math)
            is_bare = term.type.kind is not Kind.PROPOSITION and (is_real or clause is not self.sentence)
            if is_bare or (term.op is ops.MEMBER and term.args[1] == REALS):
                found |= subject_names(term)
        return frozenset(found)
