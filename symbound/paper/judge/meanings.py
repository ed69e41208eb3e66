"""What a confirmed step takes for granted of its notation and of the outcomes, beyond the conditions of its rules."""

import re
from collections.abc import Iterator, Sequence

from symbound.elaborate import spelling
from symbound.elaborate.table import Key, Property, Source
from symbound.elaborate.typing import Typing
from symbound.facts import wordings
from symbound.paper.context.generality import names_in
from symbound.paper.context.premises import Tenure
from symbound.paper.judge.case import Case, Ground
from symbound.paper.report.step import Origin
from symbound.reason.conditions import Condition, Need
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import COMPLEMENT_MARKS, says_whole
from symbound.typed.symbols import called, callee, head, is_symbol, letter, opened, symbols_in
from symbound.typed.terms import DOTS, Binder, Term, Variable, binder_of, label_of, walk
from symbound.typed.types import Kind

_EVENT_LETTERS = frozenset(("A", "B", "C", "E", "F", "G", "H", "\\Omega", "\\xi"))
_DATA = frozenset("DSXYZ")
_EVENT_WORDS = re.compile(
    r"\b(err|fail|succe|good|bad|event|accept|reject|win|correct|clean|head|tail)", re.IGNORECASE
)
_OF_SETS = ("\\cap", "\\cup", "\\setminus", "\\neg", "\\wedge", "\\vee")


def taken_for_granted(case: Case, used: Sequence[Ground], conditions: Sequence[Condition]) -> Iterator[str]:
    terms = [case.goal, *(ground.statement for ground in used if not ground.is_general)]
    parts = [*walk(*map(opened, terms))]
    yield from _one_meaning(case, used)
    if DOTS in parts:
        yield "dots that are written alike leave out the same terms"
    probabilities = (part for part in parts if part.op is ops.PROBABILITY)
    if others := [f"${to_latex(binder_of(p).body)}$" for p in probabilities if _may_be_other(p, case.typing)]:
        listed = ", ".join(dict.fromkeys(others))
        yield f"the probability of {listed} is that of an event, and no density or mean"
    norms = (part for part in parts if part.op is ops.NORM and part.args[0].type.kind is Kind.MATRIX)
    is_induced = any(not norm.args[1:] or "op" in to_latex(norm.args[1]) for norm in norms)
    if is_induced and any(ground.premise.origin is Origin.FACT for ground in used):
        yield "an operator norm is the one for Euclidean lengths"
    for function in filter(None, map(_bent, conditions)):
        symbol = case.typing.table.symbol(Key(head(function).name))
        said = (symbol.properties.get(each) for each in (Property.CONVEX, Property.CONCAVE))
        if any(entry and Property.RESTRICTED in entry.properties for entry in said):
            yield wordings.ON_ITS_DOMAIN.replace("#", f"${to_latex(called(function, wordings.HOLE))}$")


def _one_meaning(case: Case, used: Sequence[Ground]) -> Iterator[str]:
    """A letter may have been given a new meaning between two premises, or between one and the step."""
    said = [
        (g.known, names_in(g.statement) - g.known.quantified)
        for g in used
        if g.known and g.known.origin is not Origin.DECLARED
    ]
    if not said:
        return
    meanings = {each for known, names in said for each in known.meanings if each.name in names}
    meanings |= case.site.caveats.meanings(names_in(case.goal))
    for name in sorted({each.name for each in meanings}):
        own = [each for each in meanings if each.name == name]
        places = sorted({each.position for each in own if each.position})
        # What was said of a function before its definition was said of something else.
        before = [
            known.position
            for known, names in said
            if name in names
            and known.position
            and any(each.is_a_function for each in own)
            and known.meanings.isdisjoint(own)
        ]
        if len(places := [*before[:1], *places]) > 1:
            yield f"${to_latex(Variable(name.replace('#', 'i')))}$ is the same at {' as at '.join(map(str, places))}"


def _bent(condition: Condition) -> Term | None:
    """The function that it asks to be convex or concave."""
    subject = condition.subject
    if subject and condition.need is Need.WORDED and label_of(subject) in (wordings.CONVEX, wordings.CONCAVE):
        return callee(subject.args[0])
    return (
        subject if subject and condition.need in (Need.CONVEX, Need.CONCAVE) and is_symbol(subject) else None
    )


def _may_be_other(probability: Term, typing: Typing) -> bool:
    """The ℙₙ of a letter is often its empirical mean."""
    body = binder_of(probability).body
    is_empirical = label_of(probability.args[0]) in ("n", "m", "N") and is_symbol(body)
    return (is_empirical and body.type.kind is not Kind.SET) or not _is_an_event(body, typing)


def _is_an_event(term: Term, typing: Typing) -> bool:
    is_a_list = term.op is ops.SPELLED and term.args and not label_of(term).strip("#,; ")
    if is_a_list or term.op in (ops.AND, ops.OR, ops.NOT, ops.TUPLE):
        return all(_is_an_event(arg, typing) for arg in term.args)
    if term.type.kind in (Kind.PROPOSITION, Kind.SET) or term.op in (
        ops.SPELLED,
        ops.UNION,
        ops.INTERSECTION,
    ):
        return True
    if term.op is ops.POWER and to_latex(term.args[1]) in COMPLEMENT_MARKS:
        return _is_an_event(term.args[0], typing)
    if term.op is ops.OTHER:
        return any(sign in label_of(term) for sign in _OF_SETS)
    if not is_symbol(named := callee(term) or term):
        return False
    name, symbol = head(named).name, typing.symbol(term)
    is_described = symbol is not None and symbol.source in (Source.DECLARED, Source.STATED)
    is_curly = "\\mathcal" in letter(name) and spelling.bare(name) not in _DATA
    is_usual = spelling.bare(name) in _EVENT_LETTERS or is_curly or bool(_EVENT_WORDS.search(name))
    is_usual |= symbol is not None and "event" in symbol.words
    return is_usual and not (is_described and term.type.is_linear)


def for_every_outcome(case: Case, used: Sequence[Ground], conditions: Sequence[Condition]) -> list[Condition]:
    """A statement about a letter bears on a mean of that letter only if it holds for every outcome."""
    said = [ground for ground in used if ground.known and not ground.is_general]
    terms = (case.goal, *(ground.statement for ground in said))
    means = [part for part in walk(*terms) if part.op in ops.AVERAGES]
    fixed = names_in(*(each.subject for each in conditions if each.need is Need.NOT_RANDOM and each.subject))
    averaged = names_in(*(mean.args[1] for mean in means)) - fixed
    return [Condition(Need.SURE)] * any(averaged & _may_vary(ground) for ground in said)


def _may_vary(ground: Ground) -> set[str]:
    """The letters of a premise, unless it defines something or gives the range of a parameter."""
    assert ground.known
    if ground.known.tenure is Tenure.DEFINITION or says_whole(ground.statement):
        return set()
    names = {head(symbol).name for symbol in _outside_means(ground.statement)}
    is_claimed = ground.known.tenure is Tenure.CLAIM
    return {name for name in names if is_claimed or not spelling.is_usually_a_parameter(name)}


def _outside_means(term: Term) -> Iterator[Term]:
    if is_symbol(term):
        yield from symbols_in(term)
    elif term.op not in ops.AVERAGES:
        for arg in [term.body] if isinstance(term, Binder) else term.args:
            yield from _outside_means(arg)
