"""What a paper says of whole kinds of letters, as in "capitals are matrices" or "constants may change"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from symbound.elaborate import spelling
from symbound.elaborate.table import Entry, Key, Source, Standing
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.phrases import noun, phrase_after, sense_of
from symbound.tex.tokens import Position
from symbound.typed.types import Kind

_STYLES: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(("capital", "capitals", "upper-case", "uppercase", "upper"), spelling.is_capital),
    **dict.fromkeys(
        ("lower-case", "lowercase", "lower", "small"), lambda name: not spelling.is_capital(name)
    ),
    **dict.fromkeys(("bold", "boldface", "bold-face"), spelling.is_bold),
    **dict.fromkeys(("calligraphic", "script"), spelling.is_script),
    "greek": lambda name: spelling.bare(name).startswith("\\"),
    **dict.fromkeys(("latin", "roman"), lambda name: not spelling.bare(name).startswith("\\")),
}
GENERIC_CONSTANTS = ("c", "C", "c_{#}", "C_{#}", "c^{'}", "C^{'}")


@dataclass(frozen=True)
class Style:
    """An entry for each undescribed letter that passes the tests."""

    entry: Entry
    tests: tuple[Callable[[str], bool], ...]
    is_lasting: bool
    """It speaks of letters, and so holds beyond its paragraph."""


def generic_constants(clause: Clause) -> bool:
    """Whether it says that a symbol may change from one place to the next."""
    said = [clause.word(at) for at in range(len(clause.items))]
    inline = [math for math in clause.maths if not math.shown]
    if any(_is_an_order(math) for math in inline):
        # What an occurrence of O(x) stands for says nothing of the letter x.
        return False
    is_denied = bool(clause.words & words.NEGATIONS)
    changes = any(word.startswith(words.CHANGES) or (word == "same" and is_denied) for word in said)
    is_constant = any(word.startswith("constant") for word in said)
    if inline and clause.words & words.OCCURRENCES:
        is_each = any(
            word in words.OCCURRENCES | {"time"} and before in words.QUANTIFIERS
            for before, word in pairwise(said)
        )
        is_noun = any(word.startswith(("occurrence", "appearance")) for word in said)
        is_everywhere = bool(clause.words & {"wherever", "whenever"})
        return is_each or is_everywhere or (is_noun and (changes or is_constant))
    # "Line 3" and "the first step" are single places.
    places = {
        word
        for before, word, after in zip(["", *said], said, [*said[1:], "."], strict=False)
        if word in words.OCCURRENCES | words.PLACES
        and after not in ("", "\\ref")
        and not after[0].isdigit()
        and before not in ("a", "first", "this")
    }
    names_a_letter = any(len(math.atoms) == 1 for math in inline)
    is_about_text = is_constant or (names_a_letter and bool(places - {"step", "steps", "use"}))
    is_generic = any(
        word == "generic" and any(later.startswith("constant") for later in said[at : at + 4])
        for at, word in enumerate(said)
    )
    return (is_about_text and changes and bool(places)) or is_generic


def _is_an_order(math: Math) -> bool:
    return len(math.atoms) == 2 and spelling.bare(math.atoms[0].text) == "O" and math.atoms[1].is_bracket("(")


def styles(clause: Clause, position: Position | None) -> Iterator[Style]:
    blank = Entry(Key(""), Source.STATED, position)
    tests: list[Callable[[str], bool]] = []
    is_about_letters = bool(
        clause.words
        & (words.LETTER_NOUNS - {"variables", "quantities"} | {"boldface", "uppercase", "lowercase"})
    )
    is_about_letters |= any(
        clause.word(at) in ("all", "every") and clause.word(at + 1) in words.LETTER_NOUNS
        for at in range(len(clause.items))
    )
    if not is_about_letters and clause.words.isdisjoint(words.OTHER_THAN_NUMBERS):
        return
    pieces: list[list[int]] = [[]]
    for at in range(len(clause.items)):
        pieces += [[]] * (
            clause.word(at) in (",", ";", "and", "while", "whereas")
            and any(noun(clause.word(p)) for p in pieces[-1] if clause.word(p) not in words.LETTER_NOUNS)
        )
        pieces[-1] = [*pieces[-1], at]
    for piece in pieces:
        tests = (
            [_STYLES[clause.word(at)] for at in piece if clause.word(at) in _STYLES]
            if is_about_letters
            else []
        )
        for at in piece:
            word = clause.word(at)
            is_verb = is_about_letters and word in words.COPULAS | words.NAMING_VERBS
            is_loose = word in words.OTHER_THAN_NUMBERS
            if not (
                is_verb
                or (
                    is_loose
                    and not any(
                        isinstance(item, Math) and not item.shown
                        for item in clause.items[max(at - 4, 0) : at + 3]
                    )
                )
            ):
                continue
            phrase = phrase_after(clause, at + 1 + (clause.word(at + 1) == "for") if is_verb else at)
            sense = sense_of(phrase)
            is_array = sense.type is not None and sense.type.is_array
            is_blocking = sense.standing is Standing.FOREIGN or (
                (is_verb or word == "operators")
                and sense.standing is Standing.UNCLEAR
                and phrase.words[-1].endswith("s")
            )
            if is_array or is_blocking or (is_verb and sense.type and sense.type.kind is Kind.SET):
                by_case = (
                    []
                    if tests or not is_array
                    else [_STYLES["capital" if sense.type and sense.type.kind is Kind.MATRIX else "lower"]]
                )
                standing = Standing.UNCLEAR if is_blocking else Standing.LOOSE
                usual = (
                    []
                    if is_about_letters and not is_array
                    else [
                        lambda name: not (spelling.is_usually_a_scalar(name) or spelling.usually_counts(name))
                    ]
                )
                yield Style(
                    replace(blank, type=sense.type, standing=standing, words=phrase.text),
                    (*tests, *by_case, *usual),
                    is_about_letters,
                )
