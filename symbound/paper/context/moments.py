"""The means, variances and ranges that a sentence gives, as "X has mean μ and variance σ²" and "X ∼ N(μ, σ²)" do."""

from collections.abc import Iterator, Mapping, Sequence

from symbound.elaborate.table import Key, Property, key_of
from symbound.facts import wordings
from symbound.paper.context import vocabulary as words
from symbound.paper.context.generality import indices_in, names_in
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import Mood, stances
from symbound.paper.context.phrases import is_open_word
from symbound.paper.context.record import PlacedTable
from symbound.paper.context.statements import named_in, parts_of
from symbound.paper.source.document import Genre
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import callee
from symbound.typed.terms import ONE, TWO, ZERO, Apply, Binder, Term, Variable, label_of, walk
from symbound.typed.types import Kind

_MOMENTS = {"mean": ops.MEAN, "expectation": ops.MEAN, "variance": ops.VARIANCE}
_NUMERALS = {"zero": ZERO, "unit": ONE, "one": ONE}
_COMPOUNDS = {
    "zero-mean": (ops.MEAN, ZERO),
    "mean-zero": (ops.MEAN, ZERO),
    "unit-variance": (ops.VARIANCE, ONE),
}
_PARAMETERS = {"binomial": ("parameters", "", "and", ""), "bernoulli": ("parameter", "")}
_PLACING = words.listed("values lies lie supported")
TELLING = frozenset((*_PLACING, *_MOMENTS, *_COMPOUNDS, *_PARAMETERS))
_BETWEEN = words.listed(
    "be is are has have having with and , a an each all the same common finite independent i.i.d iid identically "
    "distributed random variable variables real real-valued gaussian normal normally bounded nonnegative "
    "non-negative positive observations mutually pairwise uncorrelated take takes taking"
)
_AFTER_A_VALUE = words.listed("and , . ; where for then so") | {""}
_UNDER_ANOTHER_LAW = words.listed(
    "conditional conditionally conditioned conditioning given under approximately asymptotically roughly limit "
    "respectively or either otherwise case posterior prior truncated clipped censored"
)
_FAMILIES = {
    **dict.fromkeys(("N", "\\mathcal{N}", "\\mathrm{N}", "\\mathrm{Normal}"), "normal"),
    **dict.fromkeys(("\\mathrm{Bin}", "\\mathrm{Binom}", "\\mathrm{Binomial}"), "binomial"),
    **dict.fromkeys(("\\mathrm{Ber}", "\\mathrm{Bern}", "\\mathrm{Bernoulli}"), "bernoulli"),
}
_Moment = tuple[ops.Operator | None, ops.Operator, Term]
"""Which one, or None for the variable itself, how it compares, and with what."""


def moments_stated(
    sentence: Clause, terms: Mapping[int, Term], at: int, table: PlacedTable
) -> Iterator[Term]:
    """Of the variables that the formula at this place lists. `terms` are the formulas of the sentence."""
    first, *others = parts_of(term := terms[at])
    named = first.args[0] if first.op in (ops.FOLLOWS, ops.MEMBER) and not others else term
    if first.op is ops.FOLLOWS and not others:
        moments = [*_of_a_named_law(first.args[1])]
    else:
        moments = [*_in_words(sentence, terms, _after_its_complement(sentence, terms, at))]
    if not (moments and _is_laid_down(sentence, at)):
        return
    # With a random parameter, as in Z ∼ N(Y, 1), they are only the conditional moments.
    parameters = names_in(*(value for _, _, value in moments))
    if any(Property.RANDOM in table.symbol(Key(name)).properties for name in parameters):
        return
    is_a_list = any(part.op in (ops.SEQUENCE, ops.FOR_ALL) for part in walk(term))
    for subject in filter(key_of, named_in(named)):
        for op, sign, value in moments:
            # An index of the value alone would be taken for one that may have any value.
            is_own = indices_in(value) <= (frozenset() if is_a_list else indices_in(subject))
            is_empirical = any(mark in to_latex(value) for mark in ("\\bar", "\\hat", "\\overline"))
            if is_own and not is_empirical and value.type.kind is not Kind.PROPOSITION:
                about = Apply(op, Apply(ops.DRAW), Binder(Variable(""), subject)) if op else subject
                yield Apply(sign, about, value)
        if first.op is ops.FOLLOWS and (deviation := _deviation_of_a_normal(first.args[1], moments)):
            yield Apply(ops.OTHER, subject, deviation, label=wordings.SUB_GAUSSIAN)


def _deviation_of_a_normal(law: Term, moments: Sequence[_Moment]) -> Term | None:
    variance, function = moments[-1][2], callee(law)
    is_normal = function is not None and _FAMILIES.get(to_latex(function)) == "normal"
    if not is_normal or indices_in(variance):
        return None
    return variance if variance == ONE else variance.args[0] if variance.op is ops.POWER else None


def _is_laid_down(sentence: Clause, at: int) -> bool:
    """What a theorem concludes is no premise of its proof, and what a proof supposes may end unseen."""
    if sentence.words & (_UNDER_ANOTHER_LAW | words.CONDITIONALS | words.HEDGES) or is_an_object(
        sentence, at
    ):
        return False
    stance, genre = stances(sentence)[at], sentence.place.genre
    if genre is Genre.CLAIM:
        return stance.is_hypothesis
    return stance.mood in (Mood.ASSERTED, Mood.SET) or (
        stance.mood is Mood.SUPPOSED and genre is not Genre.PROOF
    )


def is_an_object(sentence: Clause, at: int) -> bool:
    """As Y is in "the sum of X and Y" and in "the square of the variable Y"."""
    for item in reversed(sentence.items[:at]):
        if isinstance(item, Math):
            if item.shown or has_relation(item.atoms):
                break
        elif item in words.PREPOSITIONS | {"times", "plus", "minus"}:
            return True
        elif item in words.VERBS | words.LINKS - {"and"} or (item == "," and sentence.word(at - 1) != ","):
            break
    return False


def _after_its_complement(sentence: Clause, terms: Mapping[int, Term], at: int) -> int:
    """The place of the verb in "the loss ℓ_i of the point i has", or else that after the formula."""
    if sentence.word(at + 1) not in ("of", "on", "at"):
        return at + 1
    for place in range(at + 1, len(sentence.items)):
        word = sentence.word(place)
        if word in ("is", "has", "lies", "takes"):
            return place
        is_an_index = place in terms and to_latex(terms[place]) in indices_in(terms[at])
        if not (is_an_index or is_open_word(word) or word in ("of", "on", "at", "the")):
            break
    return at + 1


def _in_words(sentence: Clause, terms: Mapping[int, Term], place: int) -> Iterator[_Moment]:
    """Up to the first word that may turn to another subject."""
    if sentence.word(place) in (",", "and"):
        return
    while word := sentence.word(place):
        following = sentence.word(place + 1)
        if word in _COMPOUNDS:
            yield _COMPOUNDS[word][0], ops.EQUAL, _COMPOUNDS[word][1]
        elif word in ("zero", "unit") and following in _MOMENTS:
            yield _MOMENTS[following], ops.EQUAL, _NUMERALS[word]
            place += 1
        elif word in _MOMENTS or (word in _PLACING and following == "in"):
            is_a_bound = (following, sentence.word(place + 2)) == ("at", "most")
            place += 3 if is_a_bound else 2 if word in _PLACING else 1
            value = _NUMERALS.get(sentence.word(place), terms.get(place))
            if value is None or sentence.word(place + 1) not in _AFTER_A_VALUE:
                return
            is_listed = place + 2 in terms and terms[place + 2].type.kind is not Kind.PROPOSITION
            if is_listed and sentence.word(place + 1) != "." and sentence.word(place + 3) in _AFTER_A_VALUE:
                # As in "X and Y have means 0 and 1".
                return
            if word in _MOMENTS:
                has_a_range = value.op in (*ops.ORDERS, ops.MEMBER) and not value.args[1].free
                value = value.args[0] if has_a_range else value
                yield _MOMENTS[word], ops.AT_MOST if is_a_bound else ops.EQUAL, value
            elif value.op is ops.OTHER and label_of(value) == "[#,#]":
                yield None, ops.MEMBER, Apply(ops.INTERVAL, *value.args, label="[]")
        elif word in _PARAMETERS:
            wanted = ("with", *_PARAMETERS[word])
            places = range(place + 1, place + 1 + len(wanted))
            if tuple(map(sentence.word, places)) == wanted and sentence.word(places.stop) in _AFTER_A_VALUE:
                yield from _of_a_family(word, [terms[each] for each in places if each in terms])
            return
        elif word not in _BETWEEN or (word in ("and", ",") and following in words.DETERMINERS):
            return
        place += 1


def _of_a_named_law(law: Term) -> Iterator[_Moment]:
    if (function := callee(law)) and "|" not in (written := to_latex(law)) and ";" not in written:
        yield from _of_a_family(_FAMILIES.get(to_latex(function), ""), [*law.args[2:]])


def _of_a_family(family: str, parameters: list[Term]) -> Iterator[_Moment]:
    if any(each.type.kind is Kind.PROPOSITION for each in parameters):
        return
    match family, parameters:
        # Without a square, the second parameter may be the standard deviation.
        case "normal", [mean, variance] if variance == ONE or _shows_a_square(variance):
            pass
        case "binomial", [count, chance]:
            mean, variance = count * chance, count * chance * (ONE - chance)
        case "bernoulli", [mean]:
            variance = mean * (ONE - mean)
        case _:
            return
    yield from ((ops.MEAN, ops.EQUAL, mean), (ops.VARIANCE, ops.EQUAL, variance))


def _shows_a_square(variance: Term) -> bool:
    square = variance.args[0] if variance.op is ops.DIVIDE else variance
    return square.op is ops.POWER and square.args[1] == TWO
