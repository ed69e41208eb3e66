"""Where the text opens a letter to any value of a kind, which a declaration made before may not cover."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from symbound.elaborate.table import Entry, Standing
from symbound.paper.context import vocabulary as words
from symbound.paper.context.descriptions import Mention
from symbound.paper.context.generality import names_in
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import Mood
from symbound.paper.context.reading import letters_of
from symbound.paper.context.statements import named_in, subjects_of
from symbound.paper.source.document import Place
from symbound.tex.atoms import has_relation
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.relations import conjuncts, says_whole
from symbound.typed.symbols import callee, head, letter
from symbound.typed.terms import Term
from symbound.typed.types import REAL, Kind

_DEFINITE = words.listed("the its their our this")
_COUNTING = words.listed("size dimension horizon depth width length cardinality rank budget")
_ANY = words.QUANTIFIERS | words.listed("whatever regardless irrespective matter")
_LOOKING_BACK = ("here", "where", "this")
_REACH = 4
_MOST_HEEDED = 12


@dataclass(frozen=True)
class Opening:
    """As in "let $x$ be a real number", "for all $x$" or a condition that was not read."""

    names: frozenset[str]
    may_be_fractional: bool
    is_a_premise: bool = False
    """All that it says is among the premises, as a value or a set is."""
    after: tuple[Position, ...] = ()
    """The declarations that were made before it."""
    offset: float = 0
    """That of its sentence."""


@dataclass(frozen=True)
class _Noted:
    opening: Opening
    sentence: Clause
    offset: float
    is_brief: bool
    """It is heeded up to the next paragraph only."""

    def reaches(self, place: Place) -> bool:
        own = self.sentence.place
        if own.units:
            return own.units[-1] in place.units
        sections = (place.section, place.theorem.section if place.theorem else None)
        return own.section in sections and not (self.is_brief and own.paragraph < place.paragraph - 1)


class Openings:
    def __init__(self) -> None:
        self._by_letter: dict[str, list[_Noted]] = defaultdict(list)

    def add(
        self,
        mention: Mention,
        entries: Sequence[Entry],
        clause: Clause,
        sentence: Clause,
        read: Callable[[Math], Term | None],
    ) -> None:
        stance = mention.stance
        is_brief = stance.quantifies or stance.mood not in (Mood.SET, Mood.SUPPOSED)
        for math in mention.maths:
            if opening := _opening(mention, math, read(math), entries, clause):
                for each in {*map(letter, opening.names)}:
                    self._by_letter[each].append(_Noted(opening, sentence, math.offset, is_brief))

    def at(
        self, sentence: Clause, math: Math, names: Iterable[str], following: Clause | None
    ) -> Iterator[Opening]:
        """Those of these names that are in force at a formula, and that came after one of its declarations."""
        looks_back = following is not None and _looks_back(following)
        later = (sentence, following) if looks_back else (sentence,)
        for each in sorted({*map(letter, names)}):
            found = (
                noted
                for noted in reversed(self._by_letter.get(each, ()))
                if (noted.offset < math.offset or noted.sentence in later) and noted.reaches(sentence.place)
            )
            for noted in islice(found, _MOST_HEEDED):
                if after := tuple(d.position for d in math.declarations if d.offset <= noted.offset):
                    yield replace(noted.opening, after=after, offset=noted.sentence.offset)


def _looks_back(sentence: Clause) -> bool:
    """As "here x is real" does, and "the same is true for all x", which has no claim of its own."""
    is_about_a_range = "for" in sentence.words and len(sentence.maths) == 1 and not sentence.maths[0].shown
    return sentence.word(0) in _LOOKING_BACK or is_about_a_range


def _opening(
    mention: Mention, math: Math, term: Term | None, entries: Sequence[Entry], clause: Clause
) -> Opening | None:
    if not math.shown and has_relation(math.atoms) and _is_not_taken_in(mention, term):
        return Opening(frozenset(letters_of(math.atoms)), may_be_fractional=True)
    if term is None:
        return None
    names, stance = _names(subjects_of(term)), mention.stance
    if not math.shown and _is_any(mention, entries, clause):
        return Opening(names, _may_be_fractional(mention, entries))
    # No premise comes of the sentence after a display, as in "here x ∈ ℝ" and "this holds for x > -1".
    is_late = _looks_back(clause) and (stance.quantifies or clause.items[1] in mention.maths)
    if is_late and not math.shown and term.op in (ops.MEMBER, ops.AND, *ops.COMPARISONS):
        is_whole = term.op in ops.ORDERS or any(map(says_whole, conjuncts(term)))
        return Opening(names or names_in(term), may_be_fractional=not is_whole)
    if stance.is_hypothesis and term.op in (ops.MEMBER, ops.EQUAL):
        return Opening(names, may_be_fractional=False, is_a_premise=True)
    return None


def _names(subjects: Iterable[Term]) -> frozenset[str]:
    return frozenset(head(callee(each) or each).name for each in subjects)


def _is_not_taken_in(mention: Mention, term: Term | None) -> bool:
    """Whether a relation bears on the range of its letters, and yet becomes no premise."""
    is_unread = term is None or term.type.kind is not Kind.PROPOSITION
    is_listed = term is not None and term.op is ops.EQUAL and term.args[1].op is ops.TUPLE
    is_a_range = term is None or len(term.free) == 1 or bool(named_in(term.args[0]) if term.args else ())
    stance = mention.stance
    return ((is_unread or is_listed) and stance.is_hypothesis) or (stance.mood is Mood.DENIED and is_a_range)


def _is_any(mention: Mention, entries: Sequence[Entry], clause: Clause) -> bool:
    """Words that name one value, as "the step size" does, leave a letter in its declared range."""
    first, last = (clause.items.index(mention.maths[at]) for at in (0, -1))
    before = [clause.word(at) for at in range(first - _REACH, first)]
    phrase, stance = mention.phrase, mention.stance
    if phrase is None or not entries:
        is_chosen = stance.introduces and before[-1] in words.INTRODUCERS
        is_alone = not has_relation(mention.maths[0].atoms)
        is_bare = is_alone and (is_chosen or stance.mood in (Mood.SUPPOSED, Mood.CONDITIONAL))
        return is_bare or (is_alone and not _ANY.isdisjoint(before))
    places = [phrase.stop - len(phrase.head) - 1] if mention.is_apposed else range(last + 1, last + _REACH)
    if not _DEFINITE.isdisjoint(map(clause.word, places)) and _ANY.isdisjoint(before):
        return False
    is_a_type = any(entry.standing is Standing.FIRM for entry in entries) or "arbitrary" in phrase.words
    return is_a_type or stance.mood is not Mood.ASSERTED or not _ANY.isdisjoint(before)


def _may_be_fractional(mention: Mention, entries: Sequence[Entry]) -> bool:
    phrase = mention.phrase
    if phrase is None or (phrase.words[-1:] == ["number"] and phrase.tail[:1] == ["of"]):
        return False
    is_loose = any(entry.standing is Standing.UNCLEAR and not entry.is_implied for entry in entries)
    is_real = any(entry.type == REAL and not entry.is_implied for entry in entries)
    return (is_real or is_loose) and _COUNTING.isdisjoint(phrase.words)
