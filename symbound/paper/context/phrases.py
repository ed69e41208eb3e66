"""Noun phrases, such as "a symmetric positive definite matrix", and what they make of a symbol."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeGuard

from symbound.elaborate.table import Property, Standing
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.vocabulary import Meaning, Span
from symbound.typed.types import INTEGER, MATRIX, Kind, Type, function_to

_LEADS_TO_A_FORMULA = ("with", "such", "satisfying", "where", "s.t", ")")
_OF_SIGNS = words.listed("independent i.i.d iid random rademacher")
_ONLY_BEFORE = {
    **dict.fromkeys(("natural", "whole"), frozenset({"", "number"})),
    "negative": words.listed("number real integer constant scalar definite semidefinite semi-definite")
    | {""},
}


@dataclass(frozen=True)
class Phrase:
    head: Sequence[Item]
    """The adjectives and the noun, without a determiner."""
    tail: Sequence[Item] = ()
    """What follows up to the end of the phrase, such as "of the noise"."""
    stop: int = 0
    has_determiner: bool = False
    goes_on: bool = False
    """More words about the same thing follow a comma or an "and"."""

    @property
    def words(self) -> list[str]:
        return [item for item in self.head if isinstance(item, str) and item != "-"]

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass
class Sense:
    """What a phrase says. A standing of UNCLEAR means that it was not understood."""

    type: Type | None = None
    value: Type | None = None
    standing: Standing = Standing.LOOSE
    properties: set[Property] = field(default_factory=set)
    span: Span | None = None


def noun(word: str) -> Meaning | None:
    forms = (word, words.PLURALS.get(word), word.removesuffix("s"), word.removesuffix("ies") + "y")
    return next((words.NOUNS[form] for form in forms if form in words.NOUNS), None)


def is_open_word(word: str) -> bool:
    return word[:1].isalpha() and word not in words.CLOSED


def phrase_after(clause: Clause, start: int) -> Phrase:
    items, at = clause.items, start
    while clause.word(at) in words.DETERMINERS | words.ADVERBS:
        at += 1
    first = at
    while at < len(items):
        word, following = clause.word(at), clause.word(at + 1)
        is_size = not word and (following == "-" or is_open_word(following)) and not _is_display(items[at])
        is_size &= at == first or noun(clause.word(at - 1)) is None
        is_joined = (
            word in ("and", ",") and clause.word(at - 1) in words.ADJECTIVES and is_open_word(following)
        )
        is_noun = word in ("set", "sets", "mean") and (at > first or first > start or word == "sets")
        if not (is_open_word(word) or word == "-" or is_size or is_joined or is_noun):
            break
        at += 1
    stop = at
    while (
        stop < len(items)
        and clause.word(stop) not in (".", ",", ";", ":", "and", "then")
        and not _is_display(items[stop])
    ):
        stop += 1
    head = [item for item in items[first:at] if item not in ("and", ",")]
    has_determiner = any(clause.word(place) in words.DETERMINERS for place in range(start, first))
    following = clause.word(stop + 1 + (clause.word(stop + 1) == "and"))
    goes_on = clause.word(stop) in (",", "and") and (
        is_open_word(following) or following in ("of", "in", "but", "or", "which")
    )
    return Phrase(head, items[at:stop], stop, has_determiner, goes_on)


def phrase_before(clause: Clause, stop: int) -> Phrase:
    """The words that stand directly before a formula, as in "the step size $\\eta$"."""
    at = stop
    while at > 0:
        word = clause.word(at - 1)
        is_size = (
            not word and at < stop and (clause.word(at) == "-" or clause.word(at - 2) in words.DETERMINERS)
        )
        is_noun = word in ("set", "sets", "mean") and (
            clause.word(at - 2) in words.DETERMINERS or clause.word(at - 2) in words.ADJECTIVES
        )
        if not (is_open_word(word) or (word == "-" and at < stop) or is_size or is_noun):
            break
        at -= 1
    lead = clause.word(at - 1)
    is_led = lead in words.DETERMINERS or (
        (lead in words.PREPOSITIONS | words.INTRODUCERS or not at) and clause.word(stop - 1).endswith("s")
    )
    after = next(
        (item for item in clause.items[stop:] if isinstance(item, str) and item not in (",", "and")), ""
    )
    return Phrase(
        clause.items[at:stop],
        (),
        stop,
        is_led,
        goes_on=after in ("in", "of", "over", "on", "from", "modulo", "("),
    )


def _is_display(item: Item) -> bool:
    return isinstance(item, Math) and item.shown is not None


def sense_of(phrase: Phrase) -> Sense:
    said = _plain_words(phrase.words)
    # A participle may follow the noun, as in "a matrix drawn at random".
    end = max(
        (
            at
            for at, word in enumerate(said)
            if noun(word) and word not in ("real", "scalar", "integer", "constant")
        ),
        default=-1,
    )
    if (
        0 <= end < len(said) - 1
        and not said[end + 1].endswith(("ed", "ing", "wn", "en", "ly"))
        and said[end + 1] not in words.ADJECTIVES
    ):
        end = -1
    if end < 0 and said and noun(said[-1]) and (phrase.has_determiner or said[-1] not in words.ADJECTIVES):
        end = len(said) - 1
    named = noun(said[end]) if end >= 0 else None
    others = [word for at, word in enumerate(said) if at != end]
    adjectives = [words.ADJECTIVES[word] for word in others if word in words.ADJECTIVES]
    unknown = [
        word
        for at, word in enumerate(said)
        if at != end and word not in words.ADJECTIVES and (end < 0 or at < end)
    ]
    meanings = [*adjectives, *([named] if named else [])]
    sense = Sense(properties={each for meaning in meanings for each in meaning.properties})
    sense.span = next((meaning.span for meaning in meanings if meaning.span), None)
    if any(meaning.is_foreign for meaning in meanings):
        return Sense(standing=Standing.FOREIGN)
    if (unknown and (named is None or named.is_generic)) or any(word.endswith("-valued") for word in unknown):
        return Sense(
            standing=Standing.UNCLEAR, properties={Property.RESTRICTED, *sense.properties & {Property.RANDOM}}
        )
    if unknown or (sense.span and Property.IDENTITY in sense.properties):
        # A scaled identity is no identity, and a skew symmetric matrix is not symmetric.
        sense.properties -= {Property.IDENTITY, Property.SYMMETRIC}
    _set_type(sense, named, adjectives, said[end] if named else "", phrase)
    is_whole = not unknown and len(meanings) == len(said) and _ends_plainly(phrase)
    if not is_whole and not (
        named and named.type and not phrase.tail and Property.RESTRICTED not in named.properties
    ):
        sense.properties |= (
            set() if sense.type == INTEGER and phrase.tail[:1] in (["of"], ("of",)) else {Property.RESTRICTED}
        )
    if is_whole and any(
        meaning.is_exact and meaning.type and sense.type and meaning.type.kind is sense.type.kind
        for meaning in meanings
    ):
        sense.standing = Standing.FIRM
    return sense


def _plain_words(said: list[str]) -> list[str]:
    """A "natural parameter" is no natural number, and a "negative entropy" need not be below 0.

    Such a word is marked, so that it is not understood. "Uniform signs" are Rademacher variables.
    """
    if said[-1:] in (["sign"], ["signs"]) and {"uniform", "random", "rademacher", "fair"}.intersection(said):
        rest = [word for word in said[:-1] if word not in ("uniform", "uniformly", "fair", "symmetric")]
        if _OF_SIGNS.issuperset(rest):
            return [*rest, "rademacher", "variable"]
    return [
        f"{word}-" if word in _ONLY_BEFORE and following.removesuffix("s") not in _ONLY_BEFORE[word] else word
        for word, following in zip(said, [*said[1:], ""], strict=False)
    ]


def _ends_plainly(phrase: Phrase) -> bool:
    has_formula = any(isinstance(item, Math) for item in phrase.head)
    is_cut = phrase.tail[:1] in ([], ()) or (
        phrase.tail[0] in _LEADS_TO_A_FORMULA
        and not any(map(is_open_word, filter(_is_word, phrase.tail[:3])))
    )
    return is_cut and not phrase.goes_on and not (has_formula and "-" in phrase.head)


def _is_word(item: Item) -> TypeGuard[str]:
    return isinstance(item, str)


def _set_type(
    sense: Sense, named: Meaning | None, adjectives: list[Meaning], word: str, phrase: Phrase
) -> None:
    typed = [meaning for meaning in adjectives if meaning.type]
    modifier = next((meaning for meaning in typed if meaning.type and meaning.type.is_array), None) or next(
        iter(typed), None
    )
    if named and named.type and named.type.kind is Kind.FUNCTION:
        sense.value = (modifier.type if modifier else None) or named.value
        sense.type = function_to(sense.value) if sense.value else named.type
    elif named and named.type and not (named.type.is_number and modifier):
        sense.type, sense.value = named.type, named.value
    elif modifier:
        sense.type, sense.value = modifier.type, modifier.value
    is_count = word.startswith("number") and phrase.tail[:1] in (["of"], ("of",))
    if is_count:
        sense.type, sense.value, sense.span = INTEGER, INTEGER, Span.NOT_NEGATIVE
    if sense.properties & {Property.IDENTITY} and sense.type is None:
        sense.type = MATRIX
    if sense.type and not sense.type.is_number and sense.type.kind is not Kind.FUNCTION:
        sense.span = None
