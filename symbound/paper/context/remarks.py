"""Sentences that are neither plain nor understood, and the steps that each may bear on."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, filterfalse, pairwise

from symbound.paper.context import plain
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.phrases import is_open_word
from symbound.paper.context.record import holds_everywhere
from symbound.paper.source.document import Genre, Place
from symbound.paper.source.prose import words_of
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, bases, has_relation, split
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.operators import Operator

EVERY_STEP = "every step"
Topics = frozenset[Hashable]
"""Operators, the texts of letters, signs and digits, or EVERY_STEP."""
_SINGLES = words.listed("a an one its their")
_OUTSIDE_THE_REALS = ("\\infty", "\\mathbb{C}", "\\mathbb{H}", "\\mathbb{F}", "\\overline{\\mathbb{R}}")
_SHORTEST_FOREIGN_SENTENCE = 4
_MOST_WORDS = 10_000
_ANY = words.listed("a an our every each any all negative")
_NAMES_OF_FACTS = words.listed("inequality equality equation rule formula bound theorem lemma identity")


@dataclass(frozen=True, eq=False)
class Remark:
    position: Position | None
    word: str
    """The first that is not plain. It is empty if plain words seem to lay down a rule."""
    topics: Topics
    """What it speaks of."""


def marks_of(atoms: Atoms) -> Iterator[str]:
    for atom in atoms:
        yield atom.text
        for part in atom.parts:
            yield from marks_of(part)


def _sides(atoms: Atoms) -> list[list[Atom]]:
    return split(atoms, lambda atom: atom.is_among(known.RELATIONS) or atom.is_sign(",", ":"))[0]


def _is_a_name(side: Atoms) -> bool:
    """Such as x_i or f(x), and not a + b or [x]."""
    if not bases(side):
        return False
    first, *rest = bases(side)
    is_letter = first.shape in (Shape.LETTER, Shape.WORD) or first.is_sign("\\dots")
    return is_letter and all(atom.is_bracket("(") for atom in rest)


def _formula_topics(atoms: Atoms) -> set[str]:
    """A range such as n ≥ 1 speaks of its letter alone."""
    sides = _sides(atoms)
    names = [side for side in sides if _is_a_name(side)]
    is_range = len(names) == 1 < len(sides) and not any(len(bases(side)) > 3 for side in sides)
    marks = {*marks_of(names[0] if is_range else atoms)} - {",", "(", "_", ""}
    return marks - known.RELATIONS if len(names) < len(sides) > 1 and any(sides) and names else marks


def _leaves_the_reals(atoms: Atoms) -> Iterator[str]:
    """The ∞ of a limit, of a subscript or of an open interval makes nothing infinite."""
    for before, atom in zip([None, *atoms], atoms, strict=False):
        if atom.text in _OUTSIDE_THE_REALS and not (before and before.is_sign("\\to", "<")):
            yield f"${atom.text}$"
        elif atom.shape is not Shape.SCRIPT and atom.closing != ")":
            yield from (mark for part in atom.parts for mark in _leaves_the_reals(part))


def _names_something(math: Math) -> bool:
    """A letter, or [n], whose definition is read elsewhere."""
    left, *others = _sides(math.atoms)
    return _is_a_name(left) or (len(left) == 1 and left[0].is_bracket("[") and bool(others))


def _strange_words(said: Sequence[str], maths: Sequence[Math]) -> list[str]:
    inline = [math for math in maths if not math.shown]
    defined = inline or maths
    names_a_letter = bool(defined) and all(map(_names_something, defined))
    names_a_letter &= bool(inline) or any(atom.is_sign(":=", "=") for math in maths for atom in math.atoms)
    return [
        *(
            w
            for w in filterfalse(plain.is_plain, said)
            if not (names_a_letter and plain.stems(w) & plain.NAMING)
        ),
        *(mark for math in inline for mark in _leaves_the_reals(math.atoms)),
    ]


@lru_cache(maxsize=_MOST_WORDS)
def operators_named(word: str) -> tuple[Operator, ...]:
    forms = (stem for part in word.split("-") for stem in plain.stems(part))
    return tuple(op for stem in forms for op in plain.OPERATIONS.get(stem, ()))


def _is_subject(said: Sequence[str], at: int) -> bool:
    """Whether words go on to say something of it, and it follows no preposition or verb."""
    start = at
    while start and (is_open_word(said[start - 1]) or said[start - 1] in words.DETERMINERS - _SINGLES):
        start -= 1
    start -= start > 0 and said[start - 1] in ("a", "an")
    is_object = start > 0 and said[start - 1] not in words.CLAUSE_OPENERS | {"."}
    is_object |= any(word.endswith("ing") for word in said[start : at + 1])
    return not is_object and any(word.isalpha() for word in said[at + 1 : at + 2])


def _is_ruled_on(said: Sequence[str], at: int) -> bool:
    """As in "sums are maxima", "labels are added", "to add, take" and "we add by taking"."""
    word, before, after = said[at], said[max(at - 2, 0) : at], said[at + 1 : at + 6]
    is_passive = word.endswith("ed") and not words.COPULAS.isdisjoint(before)
    has_manner = any(a == "by" and b.endswith("ing") for a, b in pairwise(after))
    is_gerund = word.endswith("ing") and not words.COPULAS.isdisjoint(after[:3])
    if _NAMES_OF_FACTS & {word, *after[:1]} and "strict" not in before:
        return False
    is_aim = [*before] in (["to"], ["by"], ["by", "the"], ["by", "a"]) and word != "compare"
    return is_passive or has_manner or is_gerund or is_aim or _is_subject(said, at)


def _is_any(said: Sequence[str], at: int) -> bool:
    """As in "every sum", "our product" and "adding two losses", which are about no term at hand."""
    after = [word for word in said[at + 1 : at + 3] if word != "of"]
    if plain.stems(said[at]) & {"factor", "inequality"} or _NAMES_OF_FACTS.intersection(after[:1]):
        return False
    return (
        bool(_ANY.intersection(said[max(at - 1, 0) : at]) or {"two", "any"} & {*after[:1]})
        or "always" in said
    )


def _is_general(said: Sequence[str]) -> bool:
    """Whether it says something of a whole kind, such as numbers."""
    return any(
        _is_subject(said, at) and not {"the", "this", ""} & {*said[at - 1 : at]}
        for at in compress(range(len(said)), map(_names_a_kind, said))
    )


@lru_cache(maxsize=_MOST_WORDS)
def _names_a_kind(word: str) -> bool:
    return not plain.KINDS.isdisjoint(plain.stems(word))


def _ruled_on(said: Sequence[str], is_in_words: bool) -> Topics:
    """What a sentence may lay down a rule for, though each of its words is plain."""
    found: set[Hashable] = set()
    has_no_law = plain.LAWS.isdisjoint(said)
    if is_in_words and (_is_general(said) or (has_no_law and sum(map(plain.NUMBERS.__contains__, said)) > 1)):
        found.add(EVERY_STEP)
    for at in compress(range(len(said)), map(operators_named, said)):
        if (has_no_law and _is_ruled_on(said, at)) or (plain.SHAPES.isdisjoint(said) and _is_any(said, at)):
            found.update(operators_named(said[at]))
    # An extremum is what another operation is most often redefined as.
    return frozenset(found | {EVERY_STEP} if is_in_words and ops.MAX in found else found)


def remark_on(text: Sequence[str], maths: Sequence[Math], position: Position | None) -> Remark | None:
    """An empty word stands for a formula."""
    said = list(plain.outside_phrases(text))
    inline = [math for math in maths if not math.shown]
    ruled = _ruled_on(said, is_in_words=not inline)
    if not (strange := _strange_words(said, maths)):
        # A formula without a letter, such as 1 + 1 = 0 or a lone sign, can only be about its signs.
        bare = [m for m in inline if not any(map(_has_letter, _sides(m.atoms))) and _is_about_signs(m.atoms)]
        ruled = ruled.union(*(_formula_topics(math.atoms) for math in bare))
        return Remark(position, "", ruled) if ruled else None
    topics: set[Hashable] = {*ruled, *chain.from_iterable(map(operators_named, said))}
    topics.update(mark for math in inline for mark in _formula_topics(math.atoms))
    # Letters, digits and signs may be typed outside formulas too.
    topics.update(word for word in said if len(word) == 1 and word not in "a(),.-/:[]!*_")
    topics.update(digit for word in said for digit in plain.NUMBERS.get(word, ""))
    count = sum(map(str.isalpha, said))
    is_other_language = count >= _SHORTEST_FOREIGN_SENTENCE and 3 * len(strange) > 2 * count
    is_of_everything = not inline and any(
        plain.stems(word) & (plain.SETTINGS | plain.KINDS if word.endswith("s") else plain.SETTINGS)
        for word in said
    )
    if is_other_language or is_of_everything or any(map(plain.is_notation, said)):
        topics.add(EVERY_STEP)
    return Remark(position, strange[0], frozenset(topics))


def _has_letter(atoms: Atoms) -> bool:
    return any(atom.shape is Shape.LETTER or any(map(_has_letter, atom.parts)) for atom in atoms)


def _is_about_signs(atoms: Atoms) -> bool:
    return any(atom.is_sign("=", ":=") for atom in atoms) or (has_relation(atoms) and len(atoms) == 1)


class Remarks:
    def __init__(self) -> None:
        self._paragraphs: list[int] = []
        self._in_order: list[Remark] = []
        self._of: dict[Clause, Remark] = {}
        self._in_unit: dict[object, list[Remark]] = defaultdict(list)
        self._headings: dict[str, list[Remark | None]] = {}
        self._first: dict[Hashable, Remark] = {}
        """For each topic, the first remark that may reach any step."""

    def add(self, clause: Clause, position: Position | None, *, is_preamble: bool) -> None:
        place = clause.place
        if place.heading not in self._headings:
            title = [
                word for word in words_of(place.heading.lower()) if word not in ("notation", "\\", "{", "}")
            ]
            before = next(reversed(self._headings.values()), [])
            # The heading before may be that of the section which this one is part of.
            self._headings[place.heading] = [remark_on(title, (), position), *before[:1]]
        said = clause.text()
        if not (remark := remark_on(said, clause.maths, position)):
            return
        is_about_its_terms = not remark.word and place.genre is Genre.PROOF
        topics = {EVERY_STEP} if remark.word and holds_everywhere(clause) else remark.topics
        # A preamble holds names and settings, which are no sentences.
        if is_preamble and not any(map(plain.is_notation, said)):
            return
        for topic in () if is_about_its_terms else topics:
            self._first.setdefault(topic, remark)
        self._of[clause] = remark
        self._paragraphs.append(place.paragraph)
        self._in_order.append(remark)
        for unit in place.units:
            self._in_unit[unit if place.genre is not Genre.PROOF else place.units[-1]].append(remark)

    def bearing_on(self, place: Place, beside: Iterable[Clause | None], topics: Topics) -> Iterator[Remark]:
        """The nearest first. `topics` are those of the step, and `beside` holds the sentences around it."""
        near = [self._of[clause] for clause in beside if clause in self._of]
        for each in (place, *([place.theorem] if place.theorem else [])):
            first, stop = (bisect_left(self._paragraphs, each.paragraph + step) for step in (-1, 1))
            near += self._in_order[first:stop]
        near += [remark for unit in place.units for remark in self._in_unit.get(unit, ())]
        near += filter(None, self._headings.get(place.heading, ()))
        topics |= {EVERY_STEP}
        yield from (remark for remark in near if remark.word or remark.topics & topics)
        far = {self._first[topic] for topic in topics if topic in self._first}
        yield from sorted(far, key=lambda remark: (str(remark.position), remark.word))
