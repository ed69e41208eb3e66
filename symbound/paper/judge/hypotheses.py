"""Which hypotheses of a fact the paper supplies, which may be taken for granted, and which it contradicts."""

import re
from collections.abc import Iterator, Sequence, Set
from enum import Enum, auto
from fractions import Fraction

from symbound.elaborate import spelling
from symbound.elaborate.table import Entry, Key, Property, Standing
from symbound.elaborate.typing import Typing
from symbound.facts import wordings
from symbound.paper.context.generality import names_in
from symbound.paper.judge.permits import ORIGINS, STARS, Permits, is_a_filtration
from symbound.paper.judge.usages import IID, is_learnt
from symbound.paper.report.step import Origin, Premise
from symbound.reason.conditions import Condition, Need
from symbound.reason.draws import without_its_condition
from symbound.reason.following.parts import factors
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import callee, head, is_symbol, shown, stem, symbols_in
from symbound.typed.terms import ZERO, Apply, Term, Variable, binder_of, label_of, value_of, walk
from symbound.typed.types import Kind

_PROPERTIES = {
    wordings.INDEPENDENT: (Property.INDEPENDENT, Property.SIGN),
    wordings.IDENTICAL: (Property.IDENTICAL,),
    wordings.SIGNS: (Property.SIGN,),
    wordings.SIGN: (Property.SIGN,),
    wordings.CONVEX: (Property.CONVEX,),
    wordings.CONCAVE: (Property.CONCAVE,),
    wordings.SEMIDEFINITE: (Property.SEMIDEFINITE, Property.DEFINITE),
    wordings.INVERTIBLE: (Property.INVERTIBLE,),
}
_CONTRARIES = {wordings.CONVEX: Property.CONCAVE, wordings.CONCAVE: Property.CONVEX}
_UNSIGNED = {Property.SIGN, Property.CENTRED, Property.GAUSSIAN}
_SAMPLE_LETTERS = frozenset("SDZ")
_BENDS = {
    wordings.CONVEX: re.compile(r"(?<![\w-])convex(?:ity| function)"),
    wordings.CONCAVE: re.compile(r"(?<![\w-])concav(?:ity|e function)"),
}
_DEPENDENT = re.compile(r"\b(?:dependent|correlated|pairwise|exchangeable|without replacement)\b")
_OF_WEIGHTS = (Need.WEIGHTS, Need.DISTRIBUTION, Need.EACH_ROW)
_ADDING_UP = re.compile(r"\b(?:sums?|adds?)(?: up)? to one\b")
_SAMPLES = (wordings.INDEPENDENT, wordings.IDENTICAL)


class Answer(Enum):
    GRANTED = auto()
    UNSAID = auto()
    SAME_SAMPLE = auto()
    """It is contradicted, since something in it was chosen from the sample that it is about."""


class Hypotheses(Permits):
    def __init__(self, goal: Term, typing: Typing, statements: Sequence[Term], said: str) -> None:
        """`statements` show what the paper defines or chooses from what. `said` is the text beside the step."""
        self._beside = said
        self._partly_bent = names_in(*(each for each in statements if label_of(each) == wordings.PARTLY_BENT))
        self._with_tails = {each.args[0] for each in statements if label_of(each) == wordings.SUB_GAUSSIAN}
        super().__init__(goal, typing)
        means = (part for part in walk(goal) if part.op in ops.AVERAGES)
        self._draws_signs = any("\\sigma" in binder_of(mean).variable.name for mean in means)
        equations = [each for each in statements if each.op in (ops.EQUAL, ops.MEMBER)]
        self._means = {
            (binder_of(e.args[0]).body, e.args[1])
            for e in equations
            if e.args[0].op is ops.MEAN and e.op is ops.EQUAL and e.args[0].args[0] == Apply(ops.DRAW)
        }
        self._values: dict[str, list[Term]] = {}
        for subject, value in (
            each.args for each in equations if each.op is ops.EQUAL or _is_a_choice(each.args[1])
        ):
            if is_symbol(named := callee(subject) or subject):
                self._values.setdefault(head(named).name, []).append(value)

    def __call__(self, condition: Condition) -> bool:
        if condition.need in (Need.WORDED, Need.FIXED):
            return self.answer(condition) is Answer.GRANTED
        if (
            condition.need is Need.INDEPENDENT
            and condition.subject
            and self._is_said_beside(condition.subject)
        ):
            return True
        if condition.need in _OF_WEIGHTS and _ADDING_UP.search(self._beside):
            # The words do not say which letter they are of, and a w is seldom normalised.
            return spelling.bare(head(condition.others[0]).name) in ("p", "q") or super().__call__(condition)
        if condition.need is Need.SIGNED and condition.subject:
            return self._may_have_a_sign(condition.subject)
        if (
            condition.need in (Need.HOLDS, Need.THROUGHOUT)
            and condition.subject
            and ZERO in condition.subject.args
        ):
            symbols = list(filter(is_symbol, condition.subject.args))
            if condition.need is Need.THROUGHOUT:
                return all(map(self._may_have_a_sign, symbols))
            return not any(self._has_both_signs(side) for side in symbols)
        return super().__call__(condition)

    def is_worth_trying(self, condition: Condition) -> bool:
        return self.answer(condition) is not Answer.UNSAID

    def _may_have_a_sign(self, term: Term) -> bool:
        if not (is_symbol(term) or term.op is ops.CALL):
            return term.op in (ops.SUM, ops.MEAN, ops.BARS, ops.DIVERGENCE) and not any(
                part.op in (ops.SUBTRACT, ops.NEGATE, ops.LOG)
                or (is_symbol(part) and self._has_both_signs(part))
                for part in walk(term)
            )
        symbol = self.typing.symbol(term)
        is_any_real = (
            symbol and symbol.position and symbol.standing is Standing.FIRM and symbol.type.kind is Kind.REAL
        )
        return not (
            self._has_both_signs(term) or (is_any_real and not (symbol and symbol.words.startswith("in $")))
        )

    def _has_both_signs(self, term: Term) -> bool:
        """The σ of 𝔼_σ may be taken for random signs, so no guess may say that it is positive."""
        is_drawn = is_symbol(term) and stem(head(term).name) == "\\sigma" and self._draws_signs
        is_centred = (term, ZERO) in self._means or term in self._with_tails
        return is_drawn or is_centred or bool(self._has(term, *_UNSIGNED))

    def _has(self, term: Term, *properties: Property) -> Entry | None:
        """Where the paper says one of these of a symbol or of the function of a call."""
        named = callee(term) or term
        keys = [Key(head(named).name, is_called) for is_called in (False, True)] if is_symbol(named) else []
        said = (self.typing.table.symbol(key).properties for key in keys)
        return next((each[wanted] for each in said for wanted in properties if wanted in each), None)

    def _said(self, statement: Term) -> Entry | None:
        label = label_of(statement)
        if label not in _PROPERTIES:
            return None
        subject = statement.args[0]
        about = list(symbols_in(subject)) if label in _SAMPLES else [subject]
        # What is said of S = (Z_1, …, Z_n) is said of the Z_i.
        listing = (
            name for name, values in self._values.items() if _is_a_list_of(values[0], names_in(subject))
        )
        about += map(Variable, listing) if label in _SAMPLES else ()
        found = [self._has(each, *_PROPERTIES[label]) for each in about]
        # A phrase with a noun that is not known, as in "an i.i.d. sample", has its words and no properties.
        entries = (entry for each in about if label in _SAMPLES for entry in self._entries(head(each).name))
        return next(filter(None, found), None) or next((e for e in entries if IID.search(e.words)), None)

    def _entries(self, name: str) -> list[Entry]:
        return [entry for group in self.typing.table.said(Key(name)) for entry in group]

    def answer(self, condition: Condition) -> Answer:
        subject = condition.subject
        assert subject is not None
        if condition.need is Need.FIXED:
            return self._is_fixed(subject, condition.others[-1])
        if label_of(subject) in _SAMPLES and (
            objection := self._dependence(subject.args[0], condition.others)
        ):
            return objection
        return Answer.GRANTED if self._is_granted(subject, is_cited=condition.is_cited) else Answer.UNSAID

    def _is_granted(self, statement: Term, *, is_cited: bool) -> bool:
        label, terms = label_of(statement), statement.args
        match label:
            case wordings.MEAN:
                return self._may_be_its_mean(*terms)
            case wordings.MEAN_GIVEN_THE_PAST:
                known = () if terms[1].op is ops.MEAN else names_in(terms[1])
                new = {*names_in(*filter(shown, symbols_in(terms[0])))}.difference(known)
                return bool(new) and all(map(self._may_be_past, symbols_in(terms[1])))
            case wordings.DRAWS:
                return _draws(*terms)
            case wordings.COPY:
                return _outline(terms[0]) == _outline(terms[1]) and _primes(terms[0]) != _primes(terms[1])
            case wordings.DETERMINED:
                return _is_determined(terms[0], terms[1], self)
            case wordings.INFORMATION:
                return all(map(self._is_information, _given(terms[0])))
            case wordings.CONDITIONAL:
                found = without_its_condition(terms[0])
                return found is not None and all(map(self._is_information, _given(found[1])))
            case wordings.SAME_LAW:
                return spelling.bare(head(terms[0]).name) in _SAMPLE_LETTERS
            case wordings.IDENTITY:
                return super().__call__(Condition(Need.IDENTITY, terms[0]))
            case wordings.KNOWN:
                return self._is_known(*terms)
            case wordings.ROWS:
                symbol = self.typing.symbol(terms[0]) if is_symbol(terms[0]) else None
                return to_latex(terms[1]) == ((symbol and symbol.type.sizes) or ("d",))[0]
            case wordings.ALIKE_IN_LAW:
                return is_symbol(terms[0]) and not is_learnt(head(terms[0]).name)
            case wordings.PRIMED:
                keys = (Key(head(terms[0]).name, is_called) for is_called in (False, True))
                said = (each for key in keys for each in self.typing.table.said(key).near)
                return all("derivative" in each.words or not (each.words or each.introduces) for each in said)
            case wordings.FINITE | wordings.COUNTABLE:
                return _may_be_counted(terms[0], is_finite=label == wordings.FINITE)
            case wordings.EUCLIDEAN:
                return super().__call__(Condition(Need.EUCLIDEAN))
            case wordings.OPERATOR_NORM | wordings.UNWEIGHTED | wordings.INTERIOR:
                return True
            case wordings.INVERTIBLE | wordings.SQUARE:
                return self._may_be_square(terms[0])
            case wordings.PROJECTION:
                return (function := callee(terms[0])) is not None and _is_a_projection(head(function).name)
            case wordings.LEAST:
                return is_cited and self._may_be_least(terms[0], terms[2])
            case wordings.STOCHASTIC:
                is_usual = is_symbol(terms[0]) and spelling.bare(head(terms[0]).name) == "P"
                return is_cited and is_usual and "column" not in self._beside
            case wordings.SIGN | wordings.SIGNS:
                is_usual = is_symbol(terms[0]) and spelling.bare(head(terms[0]).name) == "\\sigma"
                return bool(self._said(statement)) or (
                    is_usual and not self._has(terms[0], Property.GAUSSIAN)
                )
        if label in wordings.CITED:
            return label not in wordings.NAMING or all(map(_is_a_name, terms[1:]))
        if label in wordings.WITH_A_CONSTANT or (
            label in _CONTRARIES and self._has(terms[0], _CONTRARIES[label])
        ):
            return False
        if label in _CONTRARIES:
            # That a text names Jensen's inequality does not say which way the function bends.
            named = {each: bool(pattern.search(self._beside)) for each, pattern in _BENDS.items()}
            is_named = bool(self._said(statement)) or (named[label] and not all(named.values()))
            return (
                is_named
                and len(terms[0].args) == 3
                and self._partly_bent.isdisjoint(names_in(terms[0].args[1]))
            )
        return bool(self._said(statement)) or is_cited

    def _is_said_beside(self, independence: Term) -> bool:
        """Whether the text names independence, and the two are plain variables that share no source."""
        if "independen" not in self._beside or _DEPENDENT.search(self._beside):
            return False
        if not all(map(is_symbol, independence.args)):
            return False
        one, other = (head(each).name for each in independence.args)
        return not any(self._values.get(name) for name in (one, other))

    def _is_known(self, factor: Term, mean: Term) -> bool:
        """Whether it is determined by the condition of the mean, and has nothing of what that averages."""
        if (found := without_its_condition(mean)) is None:
            return False
        body, given = found
        indices = {index for symbol in symbols_in(body, given) for index in symbols_in(*shown(symbol))}
        drawn = names_in(body) - names_in(given, *indices)
        return names_in(factor).isdisjoint(drawn) and _is_determined(factor, given, self)

    def _may_be_least(self, point: Term, other: Term) -> bool:
        """Whether the paper has it for an optimum. Of two rounds, the earlier one is that of the earlier function."""
        if not (is_symbol(point) and is_symbol(other)) or point == other:
            return False
        name = head(point).name
        is_chosen = any(map(_is_a_choice, self._values.get(name, ()))) or name.endswith(STARS)
        is_chosen |= any(each.words.startswith("minimi") for each in self._entries(name))
        return is_chosen and not any(_time(index)[1] > 0 for index in shown(point))

    def _may_be_square(self, matrix: Term) -> bool:
        """Of a product, that cannot be told from its factors."""
        named = matrix.args[0] if matrix.op is ops.TRANSPOSE else matrix
        symbol = self.typing.symbol(named) if is_symbol(named) else None
        return symbol is None or len({*symbol.type.sizes}) < 2 or bool(self._has(named, Property.INVERTIBLE))

    def _may_be_past(self, symbol: Term) -> bool:
        """h_t may be, but neither h_{t+1} nor one hypothesis that is learnt from all the points."""
        name = head(symbol).name
        if shown(symbol):
            return all(_time(index)[1] <= 0 for index in shown(symbol))
        return not (is_learnt(name) or any(map(_is_a_choice, self._values.get(name, ()))))

    def _sources(self, name: str) -> set[str]:
        """The letters that a symbol is computed from, outside any mean."""
        found, pending = set[str](), [name]
        while pending:
            for value in self._values.get(pending.pop(), ()):
                pending += (more := set(_outside_means(value)) - found)
                found |= more
        return found

    def _is_chosen_from(self, name: str, sample: Set[str]) -> bool:
        is_chosen = any(_is_a_choice(value) for value in self._values.get(name, ()))
        return is_chosen and bool(self._sources(name) & sample)

    def may_be_random(self, symbol: Term) -> bool:
        name = head(symbol).name
        return self._is_random(name) or (spelling.is_usually_random(name) and name not in self._outside)

    def _is_random(self, name: str) -> bool:
        return Property.RANDOM in self.typing.table.symbol(Key(name)).properties

    def _dependence(self, member: Term, bound: Sequence[Term]) -> Answer | None:
        """What speaks against the independence of the terms of a family."""
        indices = {each for each in bound if each in member.free}
        own = [symbol for symbol in symbols_in(member) if symbol.free & indices and symbol not in indices]
        if not own:
            return Answer.UNSAID
        sample, shared = names_in(*own) - names_in(*indices), {*_outside_means(member)} - names_in(*own)
        if any(self._is_chosen_from(name, sample) for name in shared):
            return Answer.SAME_SAMPLE
        if _DEPENDENT.search(
            " ".join((self._beside, *(e.words for name in sample for e in self._entries(name))))
        ):
            return Answer.UNSAID
        shifted = any(index.args and index.free & indices for symbol in own for index in shown(symbol))
        summed = any(
            part.op in (ops.SUM, ops.PRODUCT)
            or (part.op is ops.AT and any(index.args for index in shown(part)))
            or (is_symbol(part) and head(part).name == name)
            for name in sample
            for value in self._values.get(name, ())
            for part in walk(value)
        )
        is_shared = any(
            self._is_random(name) or self._sources(name) & sample or is_learnt(name) for name in shared
        )
        has_a_fixed_member = any(
            symbol.op is ops.AT and head(symbol).name in sample and not symbol.free & indices
            for symbol in _symbols_outside_means(member)
            if any(head(symbol) == head(each) for each in own)
        )
        return Answer.UNSAID if shifted or summed or is_shared or has_a_fixed_member else None

    def _is_fixed(self, value: Term, statement: Term) -> Answer:
        names = {*_outside_means(value)}
        families = {head(s).name for s in symbols_in(statement)} - names
        sample = {name for each in families for name in (each, *self._sources(each)) if self._is_random(name)}
        if any(self._is_chosen_from(name, sample) for name in names):
            return Answer.SAME_SAMPLE
        if any(part.op is ops.GIVEN for part in walk(value)):
            return Answer.UNSAID
        is_random = any(
            self._is_random(each) or is_learnt(each)
            for name in names
            for each in (name, *self._sources(name))
        )
        return Answer.UNSAID if is_random else Answer.GRANTED

    def _may_be_its_mean(self, variable: Term, mean: Term) -> bool:
        if (variable, mean) in self._means:
            return True
        if mean == ZERO:
            is_centred = variable.op is ops.SUBTRACT and self._may_be_its_mean(*variable.args)
            parts = (variable, *(variable.args if variable.op is ops.MULTIPLY else ()))
            parts += (binder_of(variable).body,) if variable.op is ops.SUM else ()
            is_centred |= variable in self._with_tails and all(variable != each for each, _ in self._means)
            return is_centred or any(self._has(part, Property.CENTRED, Property.SIGN) for part in parts)
        if mean.op is ops.MEAN:
            outline = [_outline(term) for term in (variable, binder_of(mean).body)]
            return mean.args[0].op is not ops.GIVEN and outline[0] == outline[1]
        if not (is_symbol(mean) or mean.op is ops.CALL) or mean.type.is_array:
            return False
        if not _is_an_observation(variable):
            return False
        name = head(callee(mean) or mean).name
        if values := self._values.get(name):
            return any(value.op is ops.MEAN and _calls(value) == _calls(variable) for value in values)
        is_usual = spelling.bare(name) in ("\\mu", "p", "m", "L", "R") or "mean" in self._symbol(name).words
        return is_usual and not (self._is_random(name) or is_learnt(name))

    def _is_information(self, term: Term) -> bool:
        """An event after the bar is none."""
        if term.op is ops.SEQUENCE or to_latex(term) == "\\dots":
            return True
        return is_symbol(term) and (is_a_filtration(term) or term.type.kind is not Kind.SET)

    def premise(self, condition: Condition) -> Premise:
        if condition.need is Need.WORDED and condition.subject and (entry := self._said(condition.subject)):
            return Premise(str(condition), ORIGINS[entry.source], entry.position, prose=True)
        if condition.need is Need.WORDED and label_of(condition.subject or ZERO) == wordings.EUCLIDEAN:
            return super().premise(Condition(Need.EUCLIDEAN))
        if condition.need in (Need.WORDED, Need.FIXED, Need.THROUGHOUT):
            return Premise(str(condition), Origin.GUESSED, prose=True)
        return super().premise(condition)


def _is_a_choice(value: Term) -> bool:
    return value.op in (ops.ARGMIN, ops.ARGMAX)


def _is_a_name(term: Term) -> bool:
    """β, R(f) or σ², and not a formula in which a wrong constant could hide."""
    base = term.args[0] if term.op is ops.POWER and value_of(term.args[1]) == 2 else term
    return is_symbol(base) or base.op in (ops.CALL, ops.MEAN)


def _is_an_observation(term: Term) -> bool:
    """Whether it is a symbol or a call, or a sum or an average of such."""
    product = factors(term)
    above = [factor for factor, power in product.numbers if power > 0]
    if (
        term.op in (ops.MULTIPLY, ops.DIVIDE)
        and product.coefficient == 1
        and [each.op for each in above] == [ops.SUM]
    ):
        return _is_an_observation(above[0])
    if term.op is ops.SUM:
        return not binder_of(term).is_vacuous and _is_an_observation(binder_of(term).body)
    return is_symbol(term) or term.op in (ops.CALL, ops.INDICATOR)


def _is_a_list_of(value: Term, names: Set[str]) -> bool:
    return value.op in (ops.TUPLE, ops.LISTED, ops.SEQUENCE) and any(
        "#" in name for name in names_in(value) & names
    )


def _is_a_projection(name: str) -> bool:
    return spelling.bare(name) == "\\Pi" or "proj" in name.lower()


def _outside_means(term: Term) -> Iterator[str]:
    return (head(symbol).name for symbol in _symbols_outside_means(term))


def _symbols_outside_means(term: Term) -> Iterator[Term]:
    if is_symbol(term):
        yield term
    if term.op not in ops.AVERAGES or term.args[0].args or label_of(term.args[0]):
        for arg in term.args if term.op not in ops.AVERAGES or term.args[0].op is not ops.FROM else ():
            yield from _symbols_outside_means(arg)


def _primes(term: Term) -> int:
    return max((variable.name.count("'") for variable in term.free if "#" in variable.name), default=0)


def _draws(outcome: Term, drawn: Term) -> bool:
    """Whether the letter under a mean is that of the variable, or names the sample that it is a part of."""
    assert isinstance(outcome, Variable)
    families = {spelling.bare(name) for name in names_in(drawn) if "#" in name}
    own = {spelling.bare(each) for each in re.findall(r"\\[A-Za-z]+(?:\{\w\})?|[A-Za-z]", outcome.name)}
    if not outcome.name or not families:
        return not outcome.name or outcome.name in names_in(drawn) or bool(own & _SAMPLE_LETTERS)
    is_a_sample = bool(own & _SAMPLE_LETTERS) and "\\sigma" not in families
    is_named = bool({each.lower() for each in own} & {each.lower() for each in families})
    return (is_a_sample or is_named) and outcome.name.count("'") == _primes(drawn)


def _given(term: Term) -> Sequence[Term]:
    return term.args if term.op is ops.TUPLE else (term,)


def _outline(term: Term) -> object:
    """The same for ℓ(f, Z_i), ℓ(f, Z_1) and ℓ(f, z) with z drawn."""
    if (term.op is ops.AT and spelling.bare(head(term).name) not in "fgh") or (term.loose and not term.args):
        return "drawn"
    return (term.op, *map(_outline, term.args[term.op is ops.CALL :])) if term.args else to_latex(term)


def _calls(term: Term) -> set[str]:
    return {stem(head(function).name) for part in walk(term) if (function := callee(part))}


def _may_be_counted(collection: Term, *, is_finite: bool) -> bool:
    if collection.op is ops.WHERE:
        return _may_be_counted(collection.args[0], is_finite=is_finite)
    if collection.op is ops.RANGE:
        return not is_finite or collection.args[1].type.is_number
    return is_symbol(collection) or collection.op in (ops.LISTED, ops.UNSTATED, ops.CALL)


def _is_determined(term: Term, given: Term, hypotheses: Hypotheses) -> bool:
    """By 𝓕_t, if each symbol in it has an index that is at most t, or is not random."""
    known = _given(given)
    if term in known:
        return True
    if not is_symbol(term):
        return term.op not in ops.AVERAGES and all(
            _is_determined(arg, given, hypotheses) for arg in term.args
        )
    name = head(term).name
    if not shown(term):
        return not (hypotheses._is_random(name) or spelling.is_usually_random(name))
    if len(known) != 1 or not is_a_filtration(known[0]) or len(shown(term)) != 1:
        return False
    (base, ahead), (now, lead) = (_time(shown(each)[0]) for each in (term, known[0]))
    return base == now and ahead <= lead


def _time(index: Term) -> tuple[Term, Fraction]:
    shift = value_of(index.args[1]) if index.op in (ops.ADD, ops.SUBTRACT) else None
    return (
        (index, Fraction(0)) if shift is None else (index.args[0], shift if index.op is ops.ADD else -shift)
    )
