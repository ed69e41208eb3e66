"""Where the text opens a letter to any value of a kind, which a declaration made before may not cover."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from symbound.elaborate import spelling
from symbound.elaborate.table import Entry, Standing
from symbound.paper.context import vocabulary as words
from symbound.paper.context.descriptions import Mention
from symbound.paper.context.generality import names_in
from symbound.paper.context.headings import Headings
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import Mood
from symbound.paper.context.reading import letters_of
from symbound.paper.context.record import holds_everywhere
from symbound.paper.context.remarks import operators_named
from symbound.paper.context.statements import named_in, subjects_of
from symbound.paper.source.document import Genre, Place, Scope
from symbound.tex.atoms import has_relation
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.relations import conjuncts, says_whole
from symbound.typed.symbols import callee, head, letter
from symbound.typed.terms import Term, Variable
from symbound.typed.types import REAL, Kind

_DEFINITE = words.listed("the its their our this")
_COUNTING = words.listed("size dimension horizon depth width length cardinality rank budget")
_ANY = words.QUANTIFIERS | words.listed("whatever regardless irrespective matter")
_LOOKING_BACK = ("here", "where", "this")
_REACH = 4
_MOST_HEEDED = 3
"""Of those that say the same."""
_REST = words.listed("rest paper")
_LASTING = words.EVERYWHERE | words.listed("section subsection chapter rest")
_BACK = words.listed("last previous preceding above arbitrary")
_AHEAD = words.listed("following below next follows")
_STARTING = words.INTRODUCERS | words.SUPPOSERS | words.CONDITIONALS | words.listed("now next define set")
_COMPUTED = words.listed("mean average median midpoint")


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
    statement: Term | None = None
    """What it supposes. It is harmless if that implies the declaration."""


@dataclass(frozen=True)
class _Noted:
    opening: Opening
    sentence: Clause
    offset: float
    is_brief: bool
    """It is heeded up to the next paragraph only."""
    is_shown: bool

    def is_near(self, place: Place) -> bool:
        """Whether what it supposes is among the premises there."""
        own = self.sentence.place
        if own.units:
            return own.units[-1] in place.units
        sections = (place.section, place.theorem.section if place.theorem else None)
        return own.section in sections and not (self.is_brief and own.paragraph < place.paragraph - 1)

    def is_inherited(self, sections: Set[int], borrowed: Set[Scope]) -> bool:
        own = self.sentence.place
        if not borrowed.isdisjoint(own.scopes) and own.genre is not Genre.PROOF:
            return True
        is_assumed = any(scope.title.lower().startswith("assum") for scope in own.scopes)
        is_lasting = is_assumed or (
            own.section in sections or holds_everywhere(self.sentence) or self.sentence.words >= _REST
        )
        return is_lasting and not (own.units or self.is_brief)


class Openings:
    def __init__(self, headings: Headings) -> None:
        self._headings = headings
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
        # A sentence with no claim of its own, as "the following hold for all x", is about those to come.
        is_brief &= not (
            stance.quantifies and len(sentence.maths) == len(mention.maths) and sentence.words & _AHEAD
        )
        is_brief &= not (stance.mood is Mood.ASSERTED and sentence.words & _LASTING)
        for math in mention.maths:
            if opening := _opening(mention, math, read(math), entries, clause):
                for each in {*map(letter, opening.names)}:
                    self._by_letter[each].append(
                        _Noted(opening, sentence, math.offset, is_brief, bool(math.shown))
                    )

    def at(
        self,
        sentence: Clause,
        math: Math,
        names: Iterable[str],
        following: Clause | None,
        borrowed: Set[Scope],
    ) -> Iterator[Opening]:
        """Those of these names that are in force at a formula, and that came after one of its declarations.

        `borrowed` are the statements whose hypotheses it may take over.
        """
        sections = {each.section for each in self._headings.over(sentence.place)}
        for each in sorted({*map(letter, names)}):
            counts = Counter[object]()
            for noted in reversed(self._by_letter.get(each, ())):
                if noted.offset < math.offset or (
                    noted.offset > math.offset and _is_about(noted, sentence, following)
                ):
                    opening = _as_seen(noted, sentence, math, sections, borrowed)
                    after = opening and tuple(
                        d.position for d in math.declarations if d.offset <= noted.offset
                    )
                    if opening and after and counts[opening] < _MOST_HEEDED:
                        counts[opening] += 1
                        yield replace(opening, after=after, offset=noted.sentence.offset)


def _is_about(noted: _Noted, sentence: Clause, following: Clause | None) -> bool:
    """Whether later words bear on a formula: those of its sentence, and of a next one that starts nothing new."""
    if noted.sentence is not following:
        return noted.sentence is sentence
    is_a_remark = not (
        noted.opening.is_a_premise
        or (noted.sentence.words & _STARTING and noted.sentence.words.isdisjoint(("here", "above")))
        or any(math.shown for math in noted.sentence.maths)
        or noted.sentence.place.paragraph != sentence.place.paragraph
    )
    return is_a_remark or _looks_back(noted.sentence)


def _as_seen(
    noted: _Noted, sentence: Clause, math: Math, sections: Set[int], borrowed: Set[Scope]
) -> Opening | None:
    """Away from its own passage, or in a later display, a supposition is no premise."""
    opening = noted.opening
    if noted.is_near(sentence.place):
        if opening.is_a_premise and not (noted.is_shown and noted.offset > math.offset):
            is_a_range = opening.statement and opening.statement.op not in (ops.MEMBER, ops.EQUAL)
            return None if is_a_range else replace(opening, statement=None)
    elif not noted.is_inherited(sections, borrowed):
        return None
    return replace(opening, is_a_premise=False)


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
    if not math.shown and _is_computed(mention):
        return Opening(names, may_be_fractional=True)
    if stance.quantifies and (ends := _quantified_ends(term)):
        return Opening(ends, may_be_fractional=False)
    if not math.shown and _is_any(mention, entries, clause):
        return Opening(names, _may_be_fractional(mention, entries))
    # No premise comes of the sentence after a display, as in "here x ∈ ℝ" and "this holds for x > -1".
    is_late = _looks_back(clause) and (stance.quantifies or clause.items[1] in mention.maths)
    if is_late and not math.shown and term.op in (ops.MEMBER, ops.AND, *ops.COMPARISONS):
        is_whole = term.op in ops.ORDERS or any(map(says_whole, conjuncts(term)))
        return Opening(names or names_in(term), may_be_fractional=not is_whole)
    is_given = stance.is_hypothesis or any(atom.is_sign(":=") for atom in math.atoms)
    if is_given and term.op in (ops.MEMBER, ops.EQUAL, ops.AND, *ops.ORDERS):
        return Opening(names, may_be_fractional=False, is_a_premise=True, statement=term)
    if not math.shown and term.op in (ops.MEMBER, ops.AND, *ops.ORDERS) and clause.words & (_BACK | _LASTING):
        return Opening(names, may_be_fractional=False, statement=term) if len(term.free) == 1 else None
    return None


def _is_computed(mention: Mention) -> bool:
    """Words such as "the mean of a and b" give a value, which need not be in the range. A count is."""
    phrase = mention.phrase
    if phrase is None or mention.is_apposed or has_relation(mention.maths[0].atoms):
        return False
    said = phrase.words
    is_an_operation = any(word in _COMPUTED or operators_named(word) for word in said)
    has_operands = any(isinstance(item, Math) for item in phrase.tail)
    return (has_operands or is_an_operation) and _COUNTING.isdisjoint(said) and "number" not in said


def _quantified_ends(term: Term) -> frozenset[str]:
    """The x of "for all 1 ≥ y ≥ x", which may be quantified too, unlike the n of 1 ≤ i ≤ n."""
    if term.op is not ops.AND:
        return frozenset()
    sides = (side for part in conjuncts(term) if part.op in ops.ORDERS for side in part.args)
    names = {side.name for side in sides if isinstance(side, Variable)}
    alike = {name for name in names if name.islower() and not spelling.usually_counts(name)}
    return frozenset(alike - _names(subjects_of(term))) if len(alike) > 1 else frozenset()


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
    is_a_type = any(entry.standing is Standing.FIRM for entry in entries)
    is_a_type |= bool(
        {"arbitrary", "real"} & {*phrase.words} or (clause.words & _LASTING and not mention.is_apposed)
    )
    return is_a_type or stance.mood is not Mood.ASSERTED or not _ANY.isdisjoint(before)


def _may_be_fractional(mention: Mention, entries: Sequence[Entry]) -> bool:
    phrase = mention.phrase
    if phrase is None or (phrase.words[-1:] == ["number"] and phrase.tail[:1] == ["of"]):
        return False
    is_loose = any(entry.standing is Standing.UNCLEAR and not entry.is_implied for entry in entries)
    is_real = any(entry.type == REAL and not entry.is_implied for entry in entries)
    return (is_real or is_loose) and _COUNTING.isdisjoint(phrase.words)
