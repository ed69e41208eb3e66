"""Finds where a sentence describes a symbol, as in "let $A$ be a matrix" or "the step size $\\eta$"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbound.elaborate import spelling
from symbound.elaborate.conventions import USUAL
from symbound.elaborate.table import Entry, Key, Property, Source, Standing, Table, instance_of, key_of
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import Mood, Stance
from symbound.paper.context.phrases import (
    Phrase,
    Sense,
    is_open_word,
    noun,
    phrase_after,
    phrase_before,
    sense_of,
)
from symbound.paper.context.statements import member_type, parameters_of, subjects_of
from symbound.paper.context.vocabulary import Span
from symbound.paper.source.document import Genre
from symbound.tex.atoms import has_relation, split_at
from symbound.typed import operators as ops
from symbound.typed.terms import ONE, ZERO, Apply, Term, Variable
from symbound.typed.types import MATRIX, REAL, Kind

Read = Callable[[Math], Term | None]
_LIES_IN = (
    "lies",
    "lie",
    "belongs",
    "belong",
    "ranges",
    "range",
    "takes",
    "take",
    "taking",
    "values",
    "runs",
    "varies",
    "live",
    "lives",
)
_OF_MATRICES = {Property.SYMMETRIC, Property.ORTHOGONAL, Property.PROJECTION}
_BEFORE_A_SUBJECT = words.listed(
    "let where here and , : ; ( that suppose assume if when since because as each all both then now throughout with"
)
_WITH_A_CONSTANT = words.listed("lipschitz smooth strongly bounded stable sub-gaussian subgaussian")
_PARTICIPLES = ("ed", "en", "wn", "ing")


@dataclass(frozen=True)
class Mention:
    """Formulas that are described together, and the phrase for them."""

    maths: Sequence[Math]
    phrase: Phrase | None
    stance: Stance
    names: bool = False
    """The verb is one that gives a meaning, as "denotes" is."""
    is_apposed: bool = False
    is_place: bool = False
    """The phrase is what they lie in."""
    is_negated: bool = False
    may_be_an_object: bool = False
    """The phrase may be about something else, as in "the sum of $p$ and $q$ is a real number"."""


def mentions(clause: Clause, stances: Sequence[Stance]) -> Iterator[Mention]:
    items, at = clause.items, 0
    has_verb = False
    while at < len(items):
        if not isinstance(items[at], Math):
            at += 1
            continue
        start = stop = at
        while (following := _next_in_list(clause, stop)) is not None:
            stop = following
        at = stop + 1
        run = [item for item in items[start:at] if isinstance(item, Math)]
        found = list(_about(clause, start, at, Mention(run, None, stances[start]), is_elliptic=has_verb))
        has_verb |= any(not mention.is_apposed for mention in found)
        yield from found or [Mention(run, None, stances[start])]


def _next_in_list(clause: Clause, at: int) -> int | None:
    step = 1
    while clause.word(at + step) in (",", "and") and step < 3:
        step += 1
    item = clause.items[at + step] if at + step < len(clause.items) else ""
    if step == 1 or not all(isinstance(each, Math) and not each.shown for each in (item, clause.items[at])):
        return None
    # In "the risk of $f$, and $R$ its mean" and "of size $n$, $F$ a class", the second has a description of its own.
    lead, following = clause.word(at - 1), clause.word(at + step + 1)
    if lead in words.PREPOSITIONS - {"for", "by"}:
        verbs = words.VERBS if clause.word(at + 1) == "," else {"be", "is"}
        is_complement = following in words.DETERMINERS | verbs
    else:
        is_complement = lead in words.NOUNS and following in ("a", "an", "the", "its", "is")
    return None if is_complement else at + step


def _about(clause: Clause, start: int, stop: int, blank: Mention, *, is_elliptic: bool) -> Iterator[Mention]:
    before = [clause.word(at) for at in range(max(start - 12, 0), start)]
    lead = clause.word(start - 1)
    apposed = phrase_before(clause, start)
    is_idiom = apposed.text in words.IDIOMS and clause.word(start - len(apposed.head) - 1) == "in"
    if apposed.words and not is_idiom and clause.word(stop) != "-":
        count = 1 if _is_about_one(apposed, before, blank.maths) else len(blank.maths)
        first = start - len(apposed.head)
        is_one_of_two = clause.word(first - 1) == "or" and clause.word(first - 2) in words.ADJECTIVES
        yield replace(
            blank, maths=blank.maths[:count], phrase=apposed, is_apposed=True, is_negated=is_one_of_two
        )
        if blank.maths[count:] and clause.word(stop) not in words.COPULAS:
            yield replace(blank, maths=blank.maths[count:])
    if (
        lead in ("by", "denoted", "as")
        and (verb := next((at for at in range(start) if clause.word(at).startswith("denot")), None))
        is not None
    ) and (clause.word(verb) == "denoted" or verb < start - 2):
        first = verb + 1 if clause.word(verb) != "denoted" else _clause_start(clause, verb)
        yield replace(blank, phrase=phrase_after(clause, first), names=True)
        return
    at = stop + (clause.word(stop) == "," and clause.word(stop + 1) in ("which", "a", "an"))
    is_complement = (
        lead in ("of", "in", "on", "at", "between", "to", "from", "than") and clause.word(at) != "which"
    )
    is_negated = False
    while clause.word(at) in words.ADVERBS | words.NEGATIONS | {"which", "to", "need", "may", "can"} - {
        "all",
        "both",
        "each",
    }:
        is_negated |= clause.word(at) in words.NEGATIONS or clause.word(at) in ("may", "can")
        at += 1
    word = clause.word(at)
    is_written = word in ("for", "as") and bool(
        {"write", "use", "writing", "view", "treat", "regard", "define"} & {*before[-3:]}
    )
    is_called = word in words.DETERMINERS and (
        is_elliptic or at > stop or lead in ("call", "by", "denote", "with")
    )
    if is_complement and not is_written:
        return
    if word in words.COPULAS | words.NAMING_VERBS or is_written or is_called:
        names = word not in words.COPULAS
        at += not is_called
        while clause.word(at) in words.ADVERBS | words.NEGATIONS | {
            "for",
            "necessarily",
            "longer",
            "called",
            "assumed",
            "taken",
            "to",
            "be",
            "as",
        }:
            is_negated |= clause.word(at) in words.NEGATIONS
            at += 1
        if clause.word(at) == "defined" and clause.word(at + 1) in ("as", "to"):
            at += 2 + (clause.word(at + 2) == "be")
        is_place = clause.word(at) in ("in", "from")
        phrase = phrase_after(clause, at + is_place)
        is_singular = word in ("is", "denotes") or clause.word(at) in ("a", "an")
        said = replace(blank, phrase=phrase, names=names, is_place=is_place, is_negated=is_negated)
        said = replace(said, may_be_an_object=not (is_written or _opens_a_clause(clause, start)))
        yield from _paired(clause, said, is_singular=is_singular)
    elif word in _LIES_IN or (word in ("in", "from") and blank.stance.is_hypothesis and not apposed.words):
        while clause.word(at) in (*_LIES_IN, "in", "from", "to", "over"):
            at += 1
        yield replace(blank, phrase=phrase_after(clause, at), is_place=True, is_negated=is_negated)
    elif is_open_word(word) and at == stop and not word.endswith("s"):
        phrase = phrase_after(clause, at)
        if blank.stance.is_hypothesis and (word in words.ADJECTIVES or not phrase.tail):
            yield replace(blank, phrase=phrase)


def _is_about_one(phrase: Phrase, before: Sequence[str], maths: Sequence[Math]) -> bool:
    """In "an integer $n$ and $x > 0$", only n is an integer."""
    if phrase.words[-1].endswith("s") or phrase.words[-1] in ("pair", "triple", "sequence", "family"):
        return False
    is_indefinite = before[-len(phrase.head) - 1 :][:1] in (["a"], ["an"], ["one"])
    return (
        is_indefinite
        or (phrase.has_determiner and phrase.words[-1] in words.NOUNS)
        or any(has_relation(math.atoms) for math in maths[1:])
    )


def _opens_a_clause(clause: Clause, start: int) -> bool:
    lead = clause.word(start - 1)
    if lead in ("and", ",") and start > 1 and isinstance(before := clause.items[start - 2], Math):
        return (
            bool(before.shown)
            or has_relation(before.atoms)
            or clause.word(start - 3) not in words.PREPOSITIONS
        )
    return start == 0 or lead in _BEFORE_A_SUBJECT or isinstance(clause.items[start - 1], Math)


def _clause_start(clause: Clause, stop: int) -> int:
    return next((at + 1 for at in range(stop - 2, -1, -1) if clause.word(at) in (",", ";", ":", "and")), 0)


def _paired(clause: Clause, mention: Mention, *, is_singular: bool) -> Iterator[Mention]:
    """ "$a$ and $B$ are a number and a matrix" has a phrase for each."""
    assert mention.phrase
    phrases = [mention.phrase]
    while len(phrases) < len(mention.maths) + 1:
        at = phrases[-1].stop + (
            clause.word(phrases[-1].stop) == "," and clause.word(phrases[-1].stop + 1) == "and"
        )
        is_next = clause.word(at + 1) in ("a", "an", "the", "its") or noun(clause.word(at + 1)) is not None
        if (
            clause.word(at) not in ("and", ",")
            or not is_next
            or isinstance((*(following := phrase_after(clause, at + 1)).tail, "")[0], Math)
        ):
            break
        phrases.append(following)
    if len(phrases) == len(mention.maths):
        yield from (
            replace(
                mention, maths=[math], phrase=phrase, is_negated=mention.is_negated or "or" in phrase.tail[:1]
            )
            for math, phrase in zip(mention.maths, phrases, strict=True)
        )
        return
    is_list = len(mention.maths) > 1 or len(split_at(mention.maths[0].atoms, ",")) > 1
    is_alternative = "or" in mention.phrase.tail or (
        len(phrases) > 1 and (is_list or "respectively" in clause.words)
    )
    if is_singular and len(phrases) == 1 and mention.maths[1:] and "pair" not in mention.phrase.words:
        yield replace(mention, maths=mention.maths[:-1], phrase=None)
        mention = replace(mention, maths=mention.maths[-1:])
    yield replace(mention, is_negated=mention.is_negated or is_alternative)


def _sense(mention: Mention, read: Read, table: Table) -> Sense | None:
    """None where the words are no description."""
    phrase = mention.phrase
    if phrase is None:
        return None
    said = phrase.words
    if mention.is_place:
        formula = next((item for item in (*phrase.head, *phrase.tail[:1]) if isinstance(item, Math)), None)
        if formula and (collection := read(formula)):
            found, standing = member_type(collection, table)
            return Sense(found, None, standing, {Property.RESTRICTED})
        found = (
            words.SPACES.get(said[-1])
            if said
            and not any(sense_of(replace(phrase, head=[w])).standing is Standing.FOREIGN for w in said)
            else None
        )
        return Sense(found, None, Standing.LOOSE if found else Standing.UNCLEAR, {Property.RESTRICTED})
    if all(word.endswith("ly") and noun(word) is None for word in said):
        return None if mention.is_apposed else Sense(properties={Property.RESTRICTED})
    sense = sense_of(phrase)
    if sense.standing is Standing.UNCLEAR and mention.is_apposed and not phrase.has_determiner:
        return None
    is_verb = len(said) == 1 and said[0].endswith("s") and not (phrase.has_determiner or mention.is_apposed)
    if sense.standing is Standing.UNCLEAR and is_verb and len(mention.maths) == 1:
        return Sense(properties=sense.properties)
    is_participle = (
        said[0].endswith(_PARTICIPLES) or said[-1].endswith("er") or said[0] in ("equal", "close", "due")
    )
    if sense.standing is Standing.UNCLEAR and not phrase.has_determiner and is_participle and phrase.tail:
        return Sense(properties=sense.properties)
    if mention.is_negated or mention.stance.mood is Mood.DENIED:
        is_numeric = sense.type is None or sense.type.is_number
        standing = (
            Standing.UNCLEAR
            if is_numeric and (sense.type or sense.standing is Standing.UNCLEAR)
            else Standing.LOOSE
        )
        return Sense(None if is_numeric else sense.type, None, standing, {Property.RESTRICTED})
    return sense


def described(
    mention: Mention, clause: Clause, read: Read, table: Table, source: Source
) -> Iterator[Entry | Term]:
    """The entries for the symbols of a mention, and the ranges that its words give them."""
    sense, stance = _sense(mention, read, table), mention.stance
    is_conclusion = stance.mood is Mood.GOAL or (
        clause.place.genre is Genre.CLAIM and stance.mood is Mood.ASSERTED and not mention.is_apposed
    )
    for math in mention.maths:
        if (term := read(math)) is None:
            continue
        is_relation = term.type.kind is Kind.PROPOSITION
        said = mention.phrase.words if mention.phrase else []
        names_relation = (
            is_relation
            and mention.is_apposed
            and bool(said)
            and (
                said[-1].removesuffix("s") in words.STATEMENT_NOUNS
                or (term.op in ops.ORDERS and noun(said[-1]) is None)
            )
        )
        is_predicated = is_relation and not mention.is_apposed and stance.mood is not Mood.SET
        for subject in subjects_of(term):
            key = key_of(subject)
            assert key
            entry = Entry(key, source, math.position, instance=instance_of(subject))
            if sense is None or names_relation or is_predicated:
                yield from () if is_relation or math.shown else _unread(entry, mention, clause, read)
                continue
            assert mention.phrase
            own = {variable.name for parameter in parameters_of(subject) for variable in parameter.free}
            entry = replace(
                entry,
                type=sense.type,
                standing=sense.standing,
                words=USUAL if _is_usual(key, mention.phrase) else mention.phrase.text,
                introduces=stance.introduces
                and (
                    mention.is_apposed
                    or sense.type is not None
                    or mention.phrase.has_determiner
                    or "arbitrary" in said
                    or clause.words >= {"let"}
                ),
                properties=frozenset(
                    sense.properties & {Property.RANDOM} if is_conclusion else sense.properties
                ),
                depends=frozenset(_letters(mention, clause, math, read)) - own - {key.name},
            )
            if (is_conclusion or mention.may_be_an_object) and entry.standing is Standing.FIRM:
                entry = replace(entry, standing=Standing.LOOSE)
            if entry.standing is Standing.UNCLEAR and math.atoms[0].is_bracket("(") and not is_relation:
                # "The examples (x, y)" are pairs, whatever x and y are.
                entry = replace(entry, standing=Standing.LOOSE, is_implied=True)
            if entry.words == USUAL:
                entry = replace(entry, type=None, standing=Standing.LOOSE)
            yield from _for_values_too(entry, sense)
            if (
                sense.span
                and not is_conclusion
                and (key.is_called or not (sense.type and sense.type.kind is Kind.FUNCTION))
            ):
                yield from _ranges(subject, sense.span)


def _unread(entry: Entry, mention: Mention, clause: Clause, read: Read) -> Iterator[Entry]:
    """A letter that the text speaks of in no known way. Failing all else, that may be its description."""
    after = list(clause.items).index(mention.maths[-1]) + 1
    following = clause.word(after + (clause.word(after) in (",", "&", ":", "(", "-", "—", "–")))
    is_explained = is_open_word(following) or (
        clause.word(after) in (",", ":", "(") and following in words.DETERMINERS
    )
    start = list(clause.items).index(mention.maths[0])
    is_a_bound = (clause.word(start - 2), clause.word(start - 1)) in (("at", "most"), ("at", "least"))
    is_a_bound |= clause.word(after) == "-" and clause.word(after + 1) in _WITH_A_CONSTANT
    is_doubtful = (spelling.may_be_a_matrix(entry.key.name) and not is_a_bound) or (
        is_explained and clause.word(after) != "-" and not spelling.is_usually_a_scalar(entry.key.name)
    )
    others = (
        (term for math in clause.maths if not math.shown and (term := read(math)))
        if clause.words & words.ELISIONS
        else ()
    )
    depends = frozenset(
        variable.name for term in others for variable in term.free if "#" not in variable.name
    ) - {entry.key.name}
    yield replace(
        entry,
        standing=Standing.UNCLEAR if is_doubtful else Standing.LOOSE,
        is_implied=True,
        properties=frozenset({Property.SPOKEN_OF}),
        depends=depends
        if mention.maths[0] in clause.maths[:1] or "abbreviate" in clause.words
        else frozenset(),
    )


def _is_usual(key: Key, phrase: Phrase) -> bool:
    said = {item for item in (*phrase.head, *phrase.tail) if isinstance(item, str)}
    is_named = key.name in ("e", "\\pi", "\\Gamma", "\\det") or key.name.startswith(("\\mathrm{", "D_{"))
    is_usual = bool(said & words.USUAL_NAMES) or {"base", "natural"} <= said
    if key.name in ("e", "\\pi"):
        # The words must name the number itself, unlike those of "the residual of the Euler scheme".
        is_usual = any(name <= said for name in words.NAMES_OF_CONSTANTS[key.name])
    return (
        is_named
        and is_usual
        and not said & (words.UNUSUAL | {"incomplete", "normalized", "normalised", "partial", "distribution"})
    )


def _letters(mention: Mention, clause: Clause, subject: Math, read: Read) -> Iterator[str]:
    """Those that the description names, as in "the step size in round $t$" or "for each $t$, let"."""
    assert mention.phrase
    at = list(clause.items).index(subject)
    leading = [
        item
        for place, item in enumerate(clause.items[:at])
        if isinstance(item, Math)
        and not item.shown
        and {clause.word(place - 1), clause.word(place - 2)}
        & (words.QUANTIFIERS | {"round", "step", "time", "iteration"})
        and not (mention.stance.quantifies or item in mention.maths)
    ]
    if {"constant", "constants"} & {*mention.phrase.words} and "with" in clause.items[max(at - 6, 0) : at]:
        # As in "for all x, with positive constants L and M".
        leading = []
    after = clause.items[at + 1 :] if mention.is_apposed else ()
    trailing = [
        item
        for place, item in enumerate(after[:5])
        if place
        and after[0] in ("of", "in", "at")
        and all(isinstance(i, str) and i not in words.VERBS and i != "," for i in after[:place])
    ]
    tail = [*mention.phrase.tail]
    # What follows "if for all" is a test of the property, and the subject depends on none of its letters.
    test = next((at for at in range(len(tail)) if tail[at : at + 2] == ["if", "for"]), len(tail))
    for item in (*leading, *tail[:test], *trailing):
        if isinstance(item, Math) and not item.shown and (term := read(item)):
            yield from (each.name for each in subjects_of(term) if isinstance(each, Variable))


def _for_values_too(entry: Entry, sense: Sense) -> Iterator[Entry]:
    """ "The risk $R$" says what R(h) is, and "the function $f(x)$" says what f is."""
    is_function = sense.type is not None and sense.type.kind is Kind.FUNCTION
    if entry.key.is_called and is_function:
        yield replace(entry, key=Key(entry.key.name))
        entry = replace(entry, key=Key(entry.key.name))
    elif (
        (sense.type is None or sense.type.is_number)
        and entry.properties & _OF_MATRICES
        and Property.RANDOM not in entry.properties
    ):
        yield replace(
            entry,
            type=MATRIX if spelling.is_capital(entry.key.name) else None,
            standing=Standing.LOOSE if spelling.is_capital(entry.key.name) else Standing.UNCLEAR,
        )
    elif sense.type is None and sense.span and sense.standing is Standing.LOOSE:
        yield replace(entry, type=REAL, is_implied=True)
    else:
        yield entry
    if not entry.key.is_called and (sense.value or is_function):
        yield replace(
            entry, key=Key(entry.key.name, is_called=True), type=sense.value, standing=Standing.LOOSE
        )


def _ranges(subject: Term, span: Span) -> Iterator[Term]:
    match span:
        case Span.POSITIVE:
            yield subject > ZERO
        case Span.NEGATIVE:
            yield subject < ZERO
        case Span.NOT_POSITIVE:
            yield subject <= ZERO
        case Span.NOT_ZERO:
            yield Apply(ops.UNEQUAL, subject, ZERO)
        case _:
            yield subject >= ZERO
            yield from [subject <= ONE] * (span is Span.UNIT_INTERVAL)
