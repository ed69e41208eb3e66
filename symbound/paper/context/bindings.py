"""The meaning that a letter has at each place, so that two statements about different things are not combined."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from symbound.elaborate.table import key_of
from symbound.paper.context import vocabulary as words
from symbound.paper.context.descriptions import Mention
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import Mood, Stance
from symbound.paper.context.statements import subjects_of
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.terms import Term

_MOST_LOOKED_AT = 20
_EXISTING = words.listed("exists exist there some")
_NOT_NEW = words.QUANTIFIERS | words.listed("the this same")


@dataclass(frozen=True)
class Meaning:
    name: str
    position: Position | None
    """Where it was first given. None if the letter stands for any value."""
    is_a_function: bool = False


@dataclass(frozen=True)
class _Binding:
    meaning: Meaning
    sentence: Clause
    offset: float


class Bindings:
    def __init__(self) -> None:
        self._of: dict[str, list[_Binding]] = defaultdict(list)
        self._first: dict[Term, Position] = {}

    def _add(self, meaning: Meaning, sentence: Clause, math: Math) -> None:
        found = self._of[meaning.name]
        # The first of a sentence holds for all of it, as one after "where" does.
        is_first = not found or found[-1].sentence is not sentence
        found.append(_Binding(meaning, sentence, sentence.offset if is_first else math.offset))

    def see(self, statement: Term, sentence: Clause, math: Math, stance: Stance, *, defines: bool) -> None:
        """A formula may give a letter a value, or start it afresh."""
        is_given = statement.op is ops.EQUAL and (defines or stance.mood is Mood.SET)
        if is_given and (key := key_of(statement.args[0])):
            position = self._first.setdefault(statement, math.position)
            self._add(Meaning(key.name, position, key.is_called), sentence, math)
        elif stance.introduces or stance.quantifies:
            for name in _subjects(statement):
                if not (self._of[name] and self._of[name][-1].sentence is sentence):
                    self._add(Meaning(name, None), sentence, math)

    def see_words(self, mention: Mention, math: Math, term: Term | None, sentence: Clause) -> None:
        """Each "a constant C" and "there is a C" may be another one."""
        phrase = mention.phrase
        if math.shown or term is None or math not in sentence.items:
            return
        at = sentence.items.index(math)
        before = {sentence.word(place) for place in range(at - 5, at)}
        is_a_constant = phrase is not None and phrase.words[-1:] in (["constant"], ["constants"])
        if (is_a_constant or before & _EXISTING) and before.isdisjoint(_NOT_NEW):
            for name in _subjects(term):
                self._add(Meaning(name, math.position), sentence, math)

    def at(self, names: Iterable[str], sentence: Clause, math: Math) -> frozenset[Meaning]:
        units, found = sentence.place.units, set[Meaning]()
        for name in names:
            earlier = (each for each in reversed(self._of.get(name, ())) if each.offset <= math.offset + 0.5)
            for each in islice(earlier, _MOST_LOOKED_AT):
                if (own := each.sentence.place.units) == units[: len(own)]:
                    found.add(each.meaning)
                    break
        return frozenset(each for each in found if each.position)


def _subjects(term: Term) -> list[str]:
    return [key.name for subject in subjects_of(term) if (key := key_of(subject))]
