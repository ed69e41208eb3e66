"""What a sentence says of the probability with which its formulas hold."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import dropwhile

from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math, gives_a_law
from symbound.paper.context.quantifiers import subject_names
from symbound.paper.context.survey import Survey
from symbound.paper.source.document import Genre
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.terms import ONE, Term, as_term, value_of
from symbound.typed.types import Kind

_PROBABILITY = words.listed("probability w.p prob confidence")
_AT_LEAST = words.listed(
    "at least of greater larger more higher than exceeding no not less or equal to over . ("
)
_REVERSING = words.listed("no not less")
_CITING = words.listed("inequality lemma theorem proposition corollary") | {"\\ref"}
_GATHERING = words.listed("same event union combining together thus hence therefore implies equivalently")
_AT_ONCE = words.listed("uniformly simultaneously jointly")
_ONE_BY_ONE = words.listed("each every either any respectively individually separately")
_NAMES_OF_RESULTS = _CITING | words.listed("bound bounds inequalities")
_UNDERSTOOD = (
    _PROBABILITY
    | _AT_LEAST - {"no", "not"}
    | _NAMES_OF_RESULTS
    | words.CONCLUDERS
    | words.listed(
        ", . : ; ( ) - ~ with by from using applying apply the a an this that these and also now finally is are "
        "have has get obtain find see conclude hold following above combining together union equivalently in other "
        "words for let be where fixed fix draw choice sample random data training set us tells give"
    )
)
"""A sentence in these words claims its probability outright, for the values that its letters have."""


@dataclass(frozen=True)
class Chance:
    failure: Term
    """The δ of "with probability at least 1 - δ"."""
    uniform: frozenset[str]
    """The letters for all values of which it holds at once."""
    is_conditional: bool
    """It is a probability given something else."""
    is_new: bool
    """It cites a result of its own, and so is no other way of stating an earlier event."""
    is_plain: bool = True
    """No word of its sentence can name another law, or claim it for more values at once."""
    is_for_each: bool = False
    """Each formula of the display may have this probability of its own."""


def only_reading(survey: Survey, sentence: Clause, math: Math) -> Term | None:
    readings = survey.readings(sentence, math)
    return readings.each[0].term if readings and len(readings.each) == 1 else None


def _complement(term: Term) -> Term | None:
    """The a + b of 1 - a - b."""
    if term.op is not ops.SUBTRACT:
        return None
    first, last = term.args
    if first == ONE:
        return last
    return None if (rest := _complement(first)) is None else rest + last


def _rest(term: Term, clause: Clause, at: int) -> Term | None:
    """The 0.1 of "with probability at least 0.9"."""
    said = [*dropwhile(_AT_LEAST.__contains__, map(clause.word, range(at - 1, -1, -1))), "", ""]
    is_claimed = said[0] == "w.p" or said[:2] in (["probability", "with"], ["probability", "a"])
    if not is_claimed or not (term.type.is_number or term.free) or term.type.kind is Kind.PROPOSITION:
        return None
    value = value_of(term)
    return ONE - term if value is None else as_term(1 - value) if 0 < value < 1 else None


def _is_a_citation(clause: Clause, at: int) -> bool:
    """As the name in "Hoeffding's inequality" and "by the Chernoff bound" is."""
    lead = clause.word(at - 1 - (clause.word(at - 1) in ("the", "a")))
    is_cited = lead in ("by", "from", "using", "applying") and clause.word(at + 1) in _NAMES_OF_RESULTS
    return is_cited or clause.word(at).endswith("'s")


def _is_plain(clause: Clause, uniform: Set[str]) -> bool:
    for at, item in enumerate(clause.items):
        if isinstance(item, Math):
            is_a_set = (
                not item.shown and clause.word(at - 1) in ("over", "in") and not has_relation(item.atoms)
            )
            if gives_a_law(item) or (is_a_set and not uniform):
                return False
        elif item in words.QUANTIFIERS | _AT_ONCE:
            if not any(isinstance(each, Math) and not each.shown for each in clause.items[at + 1 : at + 4]):
                return False
        elif item not in _UNDERSTOOD and not _is_a_citation(clause, at):
            return False
    return True


def _failures(survey: Survey, sentence: Clause, clause: Clause) -> Iterator[tuple[int, Term]]:
    is_expected = is_at_most = False
    for at, item in enumerate(clause.items):
        if isinstance(item, str):
            is_expected = item in _PROBABILITY or (is_expected and item in _AT_LEAST)
            is_at_most = item not in _PROBABILITY and is_at_most != (item in _REVERSING)
            continue
        if is_expected and not is_at_most and item.atoms and not item.shown:
            value = replace(item, atoms=item.atoms[1:]) if item.atoms[0].is_sign("\\ge", ">") else item
            term = only_reading(survey, sentence, value)
            if term and (failure := _complement(term) or _rest(term, clause, at)):
                yield at, failure
        is_expected = False


def _quantified(survey: Survey, sentence: Clause, clause: Clause, start: int) -> Iterator[str]:
    is_open = False
    for at, item in enumerate(clause.items[start:], start):
        if isinstance(item, str):
            is_open = item in words.QUANTIFIERS | _AT_ONCE or (is_open and item not in words.CONCLUDERS)
        elif item.shown:
            is_open = False
        elif (is_open or clause.word(at - 1) == "for") and (term := only_reading(survey, sentence, item)):
            yield from subject_names(term)


def chance_of(survey: Survey, sentence: Clause, math: Math, asides: Sequence[Clause]) -> Chance | None:
    """The last probability that the sentence gives before the formula, or else the first after it."""
    own, found = sentence.items.index(math), list(_failures(survey, sentence, sentence))
    found = [each for each in found if each[0] < own][-1:] or found
    is_beside_a_row = not found
    found = found or [(own, failure) for aside in asides for _, failure in _failures(survey, sentence, aside)]
    if not found:
        return None
    at, failure = found[0]
    uniform = {*_quantified(survey, sentence, sentence, 0 if sentence.words & _AT_ONCE else at)}
    uniform.update(*(_quantified(survey, sentence, aside, 0) for aside in asides))
    is_cited = bool(sentence.words & _CITING) or sentence.place.genre is Genre.SETTING
    is_conditional = any(
        word.startswith("condition") or (word == "given" and sentence.word(at + 2) == ",")
        for at, word in enumerate(map(sentence.word, range(own)))
        if word not in ("condition", "conditions") or sentence.word(at + 1) == "on"
    )
    is_plain = not is_conditional and all(_is_plain(each, uniform) for each in (sentence, *asides))
    # A range with no word before it may be meant for all its values at once, or for each.
    beside = (only_reading(survey, sentence, each) for aside in asides for each in aside.maths)
    is_plain &= all(term.op is ops.EQUAL or subject_names(term) <= uniform for term in beside if term)
    is_new = is_cited and not sentence.words & _GATHERING
    is_for_each = is_beside_a_row or any(
        word in _ONE_BY_ONE
        and not any(isinstance(m, Math) and not m.shown for m in sentence.items[at : at + 3])
        for at, word in enumerate(sentence.items)
    )
    return Chance(
        failure, frozenset(uniform), is_conditional, is_new and not is_for_each, is_plain, is_for_each
    )
