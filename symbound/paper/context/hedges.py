"""Words around a display that were not read, and that may explain why it seems to fail."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood, stances
from symbound.paper.context.premises import Premises, Tenure
from symbound.paper.context.reading import letters_of
from symbound.tex.atoms import has_relation

QUALIFIED = "The text claims it only under a condition in words."
REASONED = "The reason that its sentence gives was not read."
_NOTES = ("\\footnote", "\\tag", "\\underbrace", "\\overbrace")
_BARE_CONDITION = frozenset({"for", "all", ",", ".", "and", "every", "each", "(", ")"})
_LIMITING = frozenset({"long", "soon", "unless", "only"})
_AFTER_ONLY = words.CONDITIONALS | words.PREPOSITIONS | words.listed("holds hold true valid need , .")
_CASES = words.CONDITIONALS | {"former", "latter", "regime"}
_REASON_REACH = 8


def _is_a_statement(item: Item) -> bool:
    return isinstance(item, Math) and not item.shown and has_relation(item.atoms)


@dataclass
class Surroundings:
    link: Link
    sentence: Clause
    asides: Sequence[Clause]
    previous: Clause | None
    following: Clause | None
    unused: Sequence[Math]
    """The formulas of its sentence and its asides that say something which could not be used."""

    def is_absurd(self, premises: Premises) -> bool:
        following = self.following
        ends_badly = (
            following and following.words & words.ABSURDITIES and not following.words & words.SUPPOSERS
        )
        return premises.is_absurd or bool(ends_badly or self.sentence.words & words.ABSURDITIES)

    def hedge(self, premises: Premises) -> str:
        """Why a counterexample may be no mistake, if the text gives a reason."""
        link = self.link
        if self.is_absurd(premises):
            return "It may be part of a proof by contradiction."
        if self._is_qualified(premises) or any(atom.is_sign("?", "!") for atom in link.sign.note):
            return QUALIFIED
        letters = set(letters_of([*link.left, *link.right]))
        if any(letters.intersection(letters_of(math.atoms)) for math in self.unused):
            return "Something that its sentence says of it was not read."
        if self._has_a_reason_in_words():
            return REASONED
        return "What is supposed before it was not read." if self._follows_a_supposition(letters) else ""

    def _is_qualified(self, premises: Premises) -> bool:
        said = self.sentence.words.union(*(aside.words for aside in self.asides))
        items = self.sentence.items
        if "then" in items and "some" not in items[items.index("then") :]:
            # In "if a > ε for some ε, then", the claim is for every such ε.
            said -= {"some"}
        if not any(first == "only" and second in _AFTER_ONLY for first, second in pairwise(items)):
            # As in "only the diagonal survives", which limits no claim.
            said -= {"only"} - {*(word for aside in self.asides for word in aside.words)}
        # The only "if" of a theorem lasts through its proof, as a case does.
        own = {math.offset for math in self.sentence.maths if not math.shown}
        has_condition = any(
            known.tenure is Tenure.SENTENCE or (known.tenure is Tenure.CASE and known.offset in own)
            for known in premises.active
        )
        has_condition |= any(aside.maths for aside in self.asides)
        return bool(said & (words.HEDGES | _LIMITING) or (said & _CASES and not has_condition))

    def _has_a_reason_in_words(self) -> bool:
        items = self.sentence.items
        return any(
            not any(_is_a_statement(item) for item in items[at : at + _REASON_REACH])
            for at in range(len(items))
            if self.sentence.word(at) in words.REASONS - {"as", "using", "where"}
        )

    def _follows_a_supposition(self, letters: set[str]) -> bool:
        previous = self.previous
        if not (
            previous
            and previous.place.units == self.sentence.place.units
            and previous.words & words.SUPPOSERS
        ):
            return False
        named = {letter for math in previous.maths for letter in letters_of(math.atoms)}
        return not any(has_relation(math.atoms) for math in previous.maths) and bool(
            letters & named or not named
        )

    @property
    def has_remark(self) -> bool:
        """Whether the step comes with a note or a reason that was not understood."""
        is_worded = any(
            aside.words - _BARE_CONDITION or not any(has_relation(math.atoms) for math in aside.maths)
            for aside in self.asides
        )
        has_note = any(token.text in _NOTES for token in self.link.shown.formula.tokens)
        is_cited = bool(self.sentence.words & (words.REASONS | {"by", "\\ref"}))
        return (
            has_note or is_worded or is_cited or self._follows_a_denial() or bool(self.link.shown.formula.gap)
        )

    def _follows_a_denial(self) -> bool:
        """What is denied, set as a goal or one of several cases is no premise, and may still narrow a letter."""
        letters = set(letters_of([*self.link.left, *self.link.right]))
        return any(
            isinstance(item, Math)
            and not item.shown
            and not letters.isdisjoint(letters_of(item.atoms))
            and (
                stance.mood in (Mood.DENIED, Mood.GOAL)
                or clause.words & words.NEGATIONS
                or any(atom.is_sign("\\notin") or atom.is_bracket("\\{") for atom in item.atoms)
            )
            for clause in filter(None, (self.previous, self.sentence))
            for item, stance in zip(clause.items, stances(clause), strict=True)
        )
