"""The means, variances and ranges that a sentence gives, as "X has mean μ and variance σ²" and "X ∼ N(μ, σ²)" do."""

from collections.abc import Iterator, Mapping

from symbound.elaborate.table import Key, Property, key_of
from symbound.paper.context import vocabulary as words
from symbound.paper.context.distributions import (
    NORMAL,
    NORMAL_TAILS,
    Said,
    moment,
    said_by,
    second_moments,
    within,
)
from symbound.paper.context.generality import indices_in, names_in
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moods import is_laid_down
from symbound.paper.context.phrases import is_open_word
from symbound.paper.context.record import PlacedTable
from symbound.paper.context.statements import named_in, parts_of
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.families import Family, family_of
from symbound.typed.latex import to_latex
from symbound.typed.symbols import called
from symbound.typed.terms import ONE, ZERO, Apply, Term, Variable, bind, label_of, walk
from symbound.typed.types import Kind

_MOMENTS = {"mean": ops.MEAN, "expectation": ops.MEAN, "variance": ops.VARIANCE}
_NUMERALS = {"zero": ZERO, "unit": ONE, "one": ONE}
_COMPOUNDS = {
    "zero-mean": (ops.MEAN, ZERO),
    "mean-zero": (ops.MEAN, ZERO),
    "centred": (ops.MEAN, ZERO),
    "centered": (ops.MEAN, ZERO),
    "unit-variance": (ops.VARIANCE, ONE),
}
_PARAMETERS = {"binomial": 2, "bernoulli": 1}
_BEFORE_A_PARAMETER = words.listed(
    "random variable variables distributed trials , each with and common the same success probability "
    "parameter parameters"
)
SUB_GAUSSIAN = words.listed("sub-gaussian subgaussian")
_TO_A_PARAMETER = 5
_FUNCTIONS = ("f", "g", "h", "\\phi", "\\varphi", "\\psi")
_PLACING = words.listed("values lies lie supported")
_LENGTHS, _AT_MOST = words.listed("norm norms length"), (("at", "most"), ("bounded", "by"))
_OF_LENGTH_ONE = _LENGTHS | {"vector", "vectors"}
TELLING = frozenset(
    (*_LENGTHS, "unit", *_PLACING, *_MOMENTS, *_COMPOUNDS, *_PARAMETERS, "gaussian", "martingale")
)
_BETWEEN = words.listed(
    "be is are has have having with and , a an each all the same common finite independent i.i.d iid identically "
    "distributed random variable variables real real-valued gaussian normal normally bounded nonnegative "
    "non-negative positive observations mutually pairwise uncorrelated take takes taking its their "
    "vector vectors point points of euclidean"
)
_AFTER_A_VALUE = words.listed("and , . ; where for then so satisfies satisfy obeys") | {""}
_IN_A_PHRASE = (_BETWEEN | SUB_GAUSSIAN | {*_COMPOUNDS}) - _AFTER_A_VALUE - {"with"}
_UNDER_ANOTHER_LAW = words.listed(
    "conditional conditionally conditioned conditioning given under approximately asymptotically roughly limit "
    "respectively or either otherwise case posterior prior truncated clipped censored"
)


def moments_stated(
    sentence: Clause, terms: Mapping[int, Term], at: int, table: PlacedTable
) -> Iterator[Term]:
    """Of the variables that the formula at this place lists. `terms` are the formulas of the sentence."""
    first, *others = parts_of(term := terms[at])
    is_placed = all(part.op is ops.MEMBER for part in (first, *others)) or (
        first.op is ops.FOLLOWS and not others
    )
    is_defined = term.op is ops.EQUAL and sentence.word(at + 1) == "is"
    named = [part.args[0] for part in (first, *others)] if is_placed or is_defined else [term]
    if first.op is ops.FOLLOWS and not others:
        moments = [*said_by(*family_of(first.args[1]))]
    else:
        moments = [*_in_words(sentence, terms, _after_its_complement(sentence, terms, at))]
    if is_an_object(sentence, at):
        moments = []
    if sentence.word(at - 2) == "unit" and sentence.word(at - 1) in ("vector", "vectors"):
        moments.append(_length(ops.EQUAL, ONE))
    if not (moments and _is_laid_down(sentence, at)):
        return
    # With a random parameter, as in Z ∼ N(Y, 1), they are only the conditional moments.
    parameters = names_in(*(each.value for each in moments))
    if any(Property.RANDOM in table.symbol(Key(name)).properties for name in parameters):
        return
    is_a_list = any(part.op in (ops.SEQUENCE, ops.FOR_ALL) for part in walk(term))
    subjects = [*filter(key_of, (each for part in named for each in named_in(part)))]
    # A product such as uᵀAv may be called normal too.
    for subject in subjects or [term] * (term.op in (ops.MULTIPLY, ops.INNER) and NORMAL in moments):
        if first.op is ops.FOLLOWS and table.symbol(key_of(subject) or Key("")).type.kind is Kind.MATRIX:
            continue
        for about, value in moments:
            # An index of the value alone would be taken for one that may have any value.
            is_own = indices_in(value) <= (frozenset() if is_a_list else indices_in(subject))
            is_empirical = any(mark in to_latex(value) for mark in ("\\bar", "\\hat", "\\overline"))
            if is_own and not is_empirical and value.type.kind is not Kind.PROPOSITION:
                yield from _of_its_values(about(subject), table)


def _of_its_values(statement: Term, table: PlacedTable) -> Iterator[Term]:
    """It is the values of a function that lie in the set. A loss has two arguments."""
    subject = statement.args[0]
    is_a_function = isinstance(subject, Variable) and (
        subject.name in _FUNCTIONS or any(table.said(Key(subject.name, is_called=True)))
    )
    if statement.op is not ops.MEMBER or not is_a_function:
        yield statement
        return
    for points in ([Variable("\\cdot")], [Variable("\\cdot"), Variable("\\circ")]):
        value: Term = Apply(ops.MEMBER, called(subject, *points), statement.args[1])
        for point in points:
            value = Apply(ops.FOR_ALL, Apply(ops.UNSTATED), bind(point, value))
        yield value


def _is_laid_down(sentence: Clause, at: int) -> bool:
    is_plain = sentence.words.isdisjoint(_UNDER_ANOTHER_LAW | words.CONDITIONALS | words.HEDGES)
    return is_plain and is_laid_down(sentence, at)


def is_an_object(sentence: Clause, at: int) -> bool:
    """As Y is in "the sum of X and Y" and in "the square of the variable Y"."""
    # A sentence that opens with "As" gives a reason.
    for item in reversed(sentence.items[sentence.word(0) == "as" : at]):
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


def _in_words(sentence: Clause, terms: Mapping[int, Term], place: int) -> Iterator[Said]:
    """Up to the first word that may turn to another subject."""
    if sentence.word(place) in (",", "and"):
        return
    while word := sentence.word(place):
        following = sentence.word(place + 1)
        if word in _COMPOUNDS and _ends_plainly(sentence, place + 1):
            yield moment(_COMPOUNDS[word][0], ops.EQUAL, _COMPOUNDS[word][1])
        elif word in ("zero", "unit") and following in _MOMENTS and _ends_plainly(sentence, place + 2):
            yield moment(_MOMENTS[following], ops.EQUAL, _NUMERALS[word])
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
                yield moment(_MOMENTS[word], ops.AT_MOST if is_a_bound else ops.EQUAL, _unranged(value))
            elif value.op is ops.OTHER and label_of(value) == "[#,#]":
                yield within(Apply(ops.INTERVAL, *value.args, label="[]"))
        elif word in ("gaussian", "normal") and _ends_a_noun(sentence, place + 1):
            yield from (NORMAL, NORMAL_TAILS)
        elif word in _LENGTHS and (following, sentence.word(place + 2)) in _AT_MOST:
            is_whole = place + 3 in terms and sentence.word(place + 4) in _AFTER_A_VALUE
            yield from [_length(ops.AT_MOST, _unranged(terms[place + 3]))] if is_whole else ()
            return
        elif word == "unit" and following in _OF_LENGTH_ONE:
            yield from [_length(ops.EQUAL, ONE)] * (sentence.word(place + 2) in _AFTER_A_VALUE | {"in"})
            return
        elif word in SUB_GAUSSIAN:
            place = next((at for at in range(place, place + _TO_A_PARAMETER) if at in terms), place)
        elif word in _PARAMETERS:
            yield from said_by(Family(word), _parameters(sentence, terms, place))
            return
        elif word == "martingale":
            is_had = sentence.word(place - 1) in ("has", "have", "with")
            yield from [moment(ops.MEAN, ops.EQUAL, ZERO)] * (
                following.startswith("difference") and not is_had
            )
            return
        elif word == "covariance" and _says_mean_zero(sentence, place):
            place += 1 + (following == "matrix")
            if place in terms and sentence.word(place + 1) in _AFTER_A_VALUE:
                yield second_moments(terms[place])
            return
        elif word not in _BETWEEN or (word in ("and", ",") and following in words.DETERMINERS):
            return
        place += 1


def _unranged(value: Term) -> Term:
    """The σ of σ > 0."""
    return value.args[0] if value.op in (*ops.ORDERS, ops.MEMBER) and not value.args[1].free else value


def _length(sign: ops.Operator, value: Term) -> Said:
    return Said(lambda vector: Apply(sign, Apply(ops.NORM, vector), value), value)


def _ends_plainly(sentence: Clause, at: int) -> bool:
    """Whether an adjective before this place is about the subject, unlike in "has zero-mean noise"."""
    while sentence.word(at) in _IN_A_PHRASE:
        at += 1
    return sentence.word(at) in _AFTER_A_VALUE | {"with", "such", "that", "values"}


def _ends_a_noun(sentence: Clause, at: int) -> bool:
    """As "random variable" does, unlike "mixture" or "vector"."""
    at += sentence.word(at) == "random"
    at += sentence.word(at) in ("variable", "variables")
    return sentence.word(at) in ("with", ".", ",")


def _parameters(sentence: Clause, terms: Mapping[int, Term], start: int) -> list[Term]:
    """Those of the law that is named at this place, if nothing else is said of them."""
    law, found = sentence.word(start), list[Term]()
    fillers = _BEFORE_A_PARAMETER | ({"mean"} if law == "bernoulli" else set())
    for place in range(start + 1, len(sentence.items)):
        if (term := terms.get(place)) and "with" in sentence.items[start:place]:
            found.append(term.args[0] if term.type.kind is Kind.PROPOSITION and term.args else term)
        elif sentence.word(place) not in fillers:
            break
        if len(found) == _PARAMETERS[law]:
            return found if sentence.word(place + 1) in _AFTER_A_VALUE else []
    return []


def _says_mean_zero(sentence: Clause, stop: int) -> bool:
    said = [*map(sentence.word, range(max(stop - 4, 0), stop))]
    return {"mean", "zero"} <= {*said} or any(_COMPOUNDS.get(word) == (ops.MEAN, ZERO) for word in said)
