"""The laws that one step may use: the library's, a user's own, and the paper's results in typed terms."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from symbound.elaborate import spelling
from symbound.elaborate.grammar.readings import Reading
from symbound.elaborate.table import Key, Property
from symbound.elaborate.typing import Elaborated, Typing
from symbound.facts import wordings
from symbound.facts.files import NamedFact, bundled
from symbound.facts.law import (
    APPLIED,
    SLOT,
    Law,
    Provenance,
    for_every_index,
    is_slot,
    letter_of,
    slots_in,
    with_slots,
)
from symbound.facts.reading import laws_of
from symbound.paper.context.generality import Role, names_in
from symbound.paper.context.premises import Known
from symbound.paper.context.results import Result
from symbound.paper.judge.case import Ground
from symbound.paper.judge.consequences import KNOWN_FACTOR, consequences, failure_in
from symbound.paper.report.step import Origin, Premise
from symbound.reason.following.tidy import tidied
from symbound.reason.forms import BY_FORMS, orders_matrices
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import contrary
from symbound.typed.symbols import PRIME, is_a_value_of, is_symbol
from symbound.typed.terms import (
    Apply,
    Term,
    Variable,
    bind,
    binder_of,
    equal,
    label_of,
    rebuilt,
    replaced,
    walk,
)
from symbound.typed.types import REAL, SET, UNKNOWN, function_to

_MOST_READINGS = 2
_LONGEST_QUOTE = 45
_MARKS = {
    **{
        "\\Pr": ops.PROBABILITY,
        "\\mathbb{E}": ops.MEAN,
        "\\mathrm{Var}": ops.VARIANCE,
        "\\int": ops.INTEGRAL,
    },
    **{
        "\\sum": ops.SUM,
        "\\prod": ops.PRODUCT,
        "\\sup": ops.SUPREMUM,
        "\\max": ops.SUPREMUM,
        "\\inf_": ops.INFIMUM,
    },
    **{"\\|": ops.NORM, "f(": ops.CALL, "\\mathrm{kl}": ops.BINARY_KL, "\\mathrm{tr}": ops.TRACE},
    **{"\\det": ops.DETERMINANT, "^{-1}": ops.INVERSE, "^\\top": ops.TRANSPOSE},
}
_FIRST_MARK = re.compile("|".join(map(re.escape, _MARKS)))
_RELATION = re.compile(r"(?<=[\]|)\w}]) (?:\\le|\\ge|=) ")


@dataclass(frozen=True, eq=False)
class Source:
    """Where a law of the paper comes from."""

    premises: tuple[Premise, ...]
    known: Known | None
    read: tuple[tuple[Elaborated, Reading], ...] = ()


@cache
def _first_operator(fact: NamedFact) -> ops.Operator | None:
    mark = _FIRST_MARK.search(_RELATION.split(fact.conclusion)[0])
    return _MARKS[mark[0]] if mark and not fact.file else None


def library_laws(own: Sequence[NamedFact], terms: Sequence[Term], said: str) -> Iterator[Law]:
    """A fact is read only once a step has the operator that it starts with. `said` is the text beside the step.

    A theorem of the kernel has aliases if it has a hypothesis that only citing it can supply. It never counts as
    quoted, since the books give such results with many constants.
    """
    operators = {None, *(part.op for part in walk(*terms))}
    for fact in (*own, *bundled()):
        if _first_operator(fact) in operators:
            is_cited = bool(fact.file) or fact.is_named_in(said)
            if not fact.is_proved:
                yield from _cited_laws(fact) if is_cited else laws_of(fact)
            elif is_cited or not fact.aliases:
                yield from laws_of(fact)


@cache
def _cited_laws(fact: NamedFact) -> tuple[Law, ...]:
    return tuple(replace(law, is_cited=True) for law in laws_of(fact))


def readings_of(result: Result, step: Reading) -> Sequence[Reading]:
    """The premise that is printed shows which one was used."""
    readings = result.known.readings
    settled = readings.given(step.choices)
    found = [settled] if settled else readings.each[:_MOST_READINGS]
    if len({each.choices for each in readings.each}) < len(readings.each):
        # With a ±, one of the readings holds, and it is not for the step to choose.
        return []
    return [
        each for each in found if not any(part.op in (ops.ORDER_OF, ops.SPELLED) for part in walk(each.term))
    ]


def terms_of(result: Result, step: Reading) -> Iterator[Term]:
    """Those that are typed together with the step."""
    if readings := readings_of(result, step):
        yield from (readings[0].term, *result.hypotheses, *filter(None, [result.failure]))


@lru_cache(maxsize=128)
def _closed(result: Result, reading: Reading) -> Term:
    """Under a binder for each letter, a symbol that depends on the letter comes to show it."""
    whole: Term = Apply(ops.TUPLE, reading.term, *result.hypotheses, *filter(None, [result.failure]))
    plain = {Variable(name) for name in result.letters | result.unseen if "#" not in name}
    for variable in sorted(whole.free & plain, key=str):
        whole = Apply(ops.FOR_ALL, Apply(ops.UNSTATED), bind(variable, whole))
    return whole


@lru_cache(maxsize=128)
def _with_slots(result: Result, typed: Term) -> Term:
    while typed.op is ops.FOR_ALL:
        variable = binder_of(typed).variable
        typed = binder_of(typed).at(Variable(SLOT + variable.name, variable.type))
    return with_slots(tidied(typed), [name for name in result.letters | result.unseen if "#" in name])


def paper_laws(result: Result, step: Reading, typing: Typing, *, is_cited: bool) -> Iterator[Law]:
    for number, reading in enumerate(readings_of(result, step)):
        letters = result.letters | result.unseen
        elaborated = typing.elaborate(_closed(result, reading))
        typed = elaborated.term
        # The types of its values count, and not those of the letters that they replace.
        elaborated = replace(
            elaborated, symbols=tuple(s for s in elaborated.symbols if s.key.name not in letters)
        )
        if any(Property.GENERIC in symbol.properties for symbol in elaborated.symbols):
            continue
        statement, *hypotheses = _with_slots(result, typed).args
        failure = hypotheses.pop() if result.failure else None
        guesses = (*reading.guesses, *[BY_FORMS] * any(map(orders_matrices, walk(statement))))
        read = ((elaborated, replace(reading, guesses=guesses)),)
        source = Source(_premises(result, reading, letters), result.known, read)
        for conclusion, more in consequences(statement, []):
            if not result.is_sure and wordings.CONDITIONAL in map(label_of, more):
                continue
            law = Law(
                _title(result, reading),
                Provenance.DEFINITION if result.role is Role.DEFINITION else Provenance.PAPER,
                conclusion,
                (*(for_every_index(each, conclusion) for each in hypotheses), *more),
                failure,
                unseen=frozenset(SLOT + name for name in result.unseen),
                is_sure=result.is_sure,
                is_cited=is_cited and result.role is Role.THEOREM,
                is_referenced=result.is_referenced,
                is_naming=_names_a_value(result, conclusion),
                source=source,
                origin=result.known,
                reading=number,
            )
            law = replace(law, random=frozenset(_random(law, result)))
            yield law
            yield from _on_its_event(law)
            if law.is_cited and (listed := _for_a_listed_class(law, typing)):
                yield listed
            if law.is_referenced and (general := _for_another_variable(law, typing)):
                yield general


def _names_a_value(result: Result, statement: Term) -> bool:
    """As "the learner observes g_t = ∇f(w_t)" does."""
    if result.role is not Role.ASSUMPTION or statement.op is not ops.EQUAL:
        return False
    name, value = statement.args
    return is_symbol(name) and not is_symbol(value) and bool(value.free)


def _on_its_event(law: Law) -> Iterator[Law]:
    """Pr[a ≤ b for all h] ≥ 1 - δ says that a ≤ b for all h, but for a probability of δ. So does Pr[a > b] ≤ δ."""
    if law.failure is not None or law.conclusion.op not in ops.ORDERS:
        return
    chance, bound = law.conclusion.args
    if chance.op is not ops.PROBABILITY or chance.args[0].op is ops.GIVEN:
        return
    event, failure = binder_of(chance), failure_in(law.conclusion)
    likely: Term | None = event.at(event.variable)
    if law.conclusion.op in (ops.AT_MOST, ops.LESS) and not bound.has_binder:
        likely, failure = contrary(event.at(event.variable)), bound
    if likely is None or failure is None or any(each.hidden for each in event.free):
        return
    is_bare = chance.args[0] == Apply(ops.DRAW)
    same = [] if is_bare else [Apply(ops.OTHER, Variable(event.variable.name), label=wordings.SAME_LAW)]
    for conclusion, more in consequences(likely, [*same]):
        uniform = {slot.name for slot in slots_in(conclusion)} - law.slots.keys()
        if conclusion.op in ops.ORDERS:
            yield replace(
                law,
                conclusion=conclusion,
                hypotheses=(*law.hypotheses, *more),
                failure=failure,
                random=law.random | uniform,
                is_sure=False,
            )


def _for_a_listed_class(law: Law, typing: Typing) -> Law | None:
    """A theorem on sup over F in terms of |F| is cited "for the class {f_1, …, f_m}" too."""
    left, right = law.conclusion.args
    if left.op is not ops.SUPREMUM or not isinstance(members := left.args[0], Variable):
        return None
    size, indices = Apply(ops.BARS, members), Variable(f"{SLOT}J", SET)
    index, family = Variable("j"), Variable(f"{SLOT}f_{{#}}{APPLIED}", function_to(UNKNOWN))
    bound, member = replaced(right, {size: Apply(ops.BARS, indices)}), Apply(ops.AT, family, index)
    others = {each.name for term in (bound, left.args[1], *law.hypotheses) for each in term.free}
    if bound == right or members.name in others.union(*(typing.dependence(Key(name)) for name in others)):
        return None
    largest = Apply(ops.SUPREMUM, indices, bind(index, binder_of(left).at(member)))
    words = Apply(ops.OTHER, member, members, label="the # are distinct members of #")
    hypotheses = (*law.hypotheses, Apply(ops.FOR_ALL, indices, bind(index, words)))
    return replace(law, conclusion=rebuilt(law.conclusion, [largest, bound]), hypotheses=hypotheses)


def _for_another_variable(law: Law, typing: Typing) -> Law | None:
    """A bound on the tail or a moment of X is cited for L_j too, if its right side does not speak of X."""
    left, *others = (*law.conclusion.args, *law.hypotheses)
    if law.conclusion.op not in ops.ORDERS or left.op not in ops.AVERAGES or left.args[0] != Apply(ops.DRAW):
        return None
    elsewhere = names_in(*others)
    own = [each for each in left.free if not (is_slot(each) or each.name in elsewhere)]
    if len(own) != 1 or not own[0].type.is_number or not spelling.is_capital(own[0].name):
        return None
    if any(own[0].name in typing.dependence(Key(name)) for name in elsewhere):
        return None
    slot = Variable(SLOT + own[0].name, own[0].type)
    return replace(
        law,
        conclusion=replaced(law.conclusion, {own[0]: slot}),
        hypotheses=(*law.hypotheses, Apply(ops.OTHER, slot, own[0], label=wordings.ALIKE_IN_LAW)),
        random=law.random | {slot.name},
    )


def derivative_laws(law: Law, step: Term) -> Iterator[Law]:
    """For the g' and g'' of a step, from a formula for g at every point."""
    if law.provenance is not Provenance.DEFINITION or law.conclusion.op is not ops.EQUAL:
        return
    left, value = law.conclusion.args
    if left.op is not ops.CALL or len(left.args) != 3 or not isinstance(function := left.args[1], Variable):
        return
    point, variable = left.args[2], Variable("\\#", REAL)
    if not (is_slot(point) and point.type == REAL and value.type.is_number) or function in value.free:
        return
    calls = {part.args[1]: part for part in walk(step) if part.op is ops.CALL and len(part.args) == 3}
    for order in (1, 2):
        value = Apply(ops.DERIVATIVE, point, bind(variable, replaced(value, {point: variable})))
        for primed, call in calls.items():
            if isinstance(primed, Variable) and primed.name == function.name + PRIME * order:
                yield replace(
                    law,
                    conclusion=equal(rebuilt(call, [*call.args[:2], point]), value),
                    hypotheses=(*law.hypotheses, Apply(ops.OTHER, primed, label=wordings.PRIMED)),
                )


def _random(law: Law, result: Result) -> Iterator[str]:
    """A lemma that supposes something of the mean of a letter is about any random variable."""
    averaged = {
        v.name for each in law.hypotheses for p in walk(each) if p.op in ops.AVERAGES for v in p.args[1].free
    }
    indices = {
        v.name
        for part in walk(*law.terms)
        if part.op is ops.AT
        for index in part.args[1:]
        for v in index.free
    }
    for name in law.slots:
        is_averaged = name == KNOWN_FACTOR or (result.role is Role.THEOREM and name in averaged - indices)
        if is_averaged or letter_of(name) in result.uniform:
            yield name


def _title(result: Result, reading: Reading) -> str:
    term = reading.term
    if result.role is Role.THEOREM:
        return f"the {result.title} at {result.known.position}"
    if result.role is Role.DEFINITION or (
        term.op is ops.MEMBER and term.args[1].op in (ops.ARGMIN, ops.ARGMAX)
    ):
        return f"the definition of ${to_latex(term.args[0])}$"
    return _quoted(term, result.known)


def _quoted(term: Term, known: Known) -> str:
    text = to_latex(term)
    return f"${text}$" if len(text) < _LONGEST_QUOTE else f"the formula at {known.position}"


def _premises(result: Result, reading: Reading, letters: Collection[str]) -> tuple[Premise, ...]:
    known, term = result.known, reading.term
    origin = Origin.RESULT if result.role is Role.THEOREM else known.origin
    text = wordings.spelt(term) if term.op is ops.OTHER else f"${to_latex(term)}$"
    text += f" with probability at least $1 - {to_latex(result.failure)}$" if result.failure else ""
    text += f" on the event ${result.event}$, which is taken to occur" if result.event else ""
    used = sorted({variable.name for variable in term.free} & {*letters})
    if used:
        listed = ", ".join(f"${to_latex(Variable(name.replace('#', 'i')))}$" for name in used)
        text += f", for every {listed} that it is used at"
    if result.role is Role.THEOREM:
        text += f", and so what that {result.title} supposes in words"
    is_a_formula = text == f"${to_latex(term)}$"
    return (
        Premise(text.strip("$") if is_a_formula else text, origin, known.position, prose=not is_a_formula),
    )


def ground_law(ground: Ground) -> Law | None:
    """A premise as it stands, to be put to use inside the terms of the step."""
    statement, known = ground.statement, ground.known
    is_general = ground.fact.general or ground.fact.call
    if ground.is_range or known is None or is_general or statement.op not in ops.COMPARISONS:
        return None
    read = ((ground.elaborated, Reading(statement, ground.guesses)),) if ground.elaborated else ()
    source = Source((ground.premise,), known, read)
    title = _quoted(statement, known)
    return Law(
        title, Provenance.PAPER, tidied(statement), is_sure=ground.fact.is_sure, source=source, origin=known
    )


def value_laws(ground: Ground, terms: Sequence[Term]) -> Iterator[Law]:
    """A bound on all values of a function, for each way in which the terms write a call of it."""
    like, known = ground.fact.call, ground.known
    if like is None or known is None:
        return
    calls = (part for part in walk(*terms) if part.op is ops.CALL and part.type.is_number)
    source, statement = Source((ground.premise,), known), ground.statement
    for signature, function, count in dict.fromkeys(
        (call.args[0], call.args[1], len(call.args) - 2)
        for call in calls
        if is_a_value_of(call, like, statement, {})
    ):
        if not (function.loose or any(map(is_slot, function.free))):
            slots = (Variable(f"{SLOT}\\cdot_{place}") for place in range(count))
            conclusion = replaced(statement, {like: Apply(ops.CALL, signature, function, *slots)})
            title = f"the range of ${to_latex(function)}$"
            yield Law(title, Provenance.PAPER, conclusion, is_sure=known.is_sure, source=source, origin=known)
