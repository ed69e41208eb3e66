"""Turns the LaTeX of a fact into laws."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from symbound.elaborate.grammar.cursor import Notation, Trait
from symbound.elaborate.grammar.readings import read_formula
from symbound.elaborate.table import Entry, Key, Property, Said, Source, Standing, Table, key_of
from symbound.elaborate.typing import Typing
from symbound.errors import InputError, SymboundError
from symbound.facts import wordings
from symbound.facts.draws import Draws, without_unseen_draws
from symbound.facts.files import LIBRARY, NamedFact
from symbound.facts.law import (
    SLOT,
    Law,
    Provenance,
    for_every_index,
    is_slot,
    letter_of,
    slots_in,
    with_slots,
)
from symbound.tex.atoms import TexError, without_punctuation
from symbound.tex.layout import lay_out
from symbound.tex.macros import expand
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import called
from symbound.typed.terms import TWO, Apply, Binder, Term, Variable, bind, rebuilt, walk
from symbound.typed.types import FUNCTION, INTEGER, MATRIX, REAL, SET, UNKNOWN, VECTOR, Kind

_TYPES = {"real": REAL, "integer": INTEGER, "vector": VECTOR, "matrix": MATRIX, "set": SET, "any": UNKNOWN}


class _Letters(Table):
    def __init__(self, types: Mapping[Key, str], random: Sequence[Key]) -> None:
        self.entries = {
            key: Entry(
                key,
                Source.DECLARED,
                type=None if kind == "any" else _TYPES[kind],
                standing=Standing.UNCLEAR if kind == "any" else Standing.FIRM,
                properties=frozenset([Property.RANDOM] * (key in random)),
            )
            for key, kind in types.items()
        }
        self.functions = {key.name for key in types if key.is_called}
        for name in self.functions:
            self.entries[Key(name)] = Entry(Key(name), Source.DECLARED, type=FUNCTION, standing=Standing.FIRM)

    def said(self, key: Key) -> Said:
        return Said([self.entries[key]] if key in self.entries else [])

    def traits(self, name: str) -> Trait:
        return (
            Trait.FUNCTION
            if name in self.functions
            else Trait.FACTOR
            if Key(name) in self.entries
            else Trait(0)
        )


@cache
def laws_of(fact: NamedFact) -> tuple[Law, ...]:
    """One for each way that papers mark its norms."""
    try:
        return tuple(_spellings(_law(fact)))
    except SymboundError as error:
        raise InputError(f"{fact.file or LIBRARY}: in [{fact.name}], {error}") from error


def _read(text: str, notation: Notation) -> Term:
    try:
        readings = read_formula(without_punctuation(lay_out(expand(text))), notation)
    except TexError as error:
        raise InputError(f"`{text}` was not read. {error.reason}") from error
    if len(readings.each) > 1:
        raise InputError(f"`{text}` has several readings. {' '.join(readings.doubts)} Add brackets.")
    if any(part.op in (ops.SPELLED, ops.ORDER_OF) for part in walk(readings.each[0].term)):
        raise InputError(f"a part of `{text}` is outside the language.")
    return readings.each[0].term


@cache
def _key(letter: str) -> Key:
    key = key_of(_read(letter, Notation(lambda _: Trait.FUNCTION if "(" in letter else Trait(0))))
    if key is None:
        raise InputError(f"`{letter}` is no letter, such as x, a_i or f(x).")
    return key


def _hypothesis(text: str, table: _Letters) -> Term:
    """A function that words speak of gets a dot for its argument."""
    notation, pieces = Notation(table.traits), text.split("$")
    if len(pieces) % 2 == 0:
        raise InputError(f"`{text}` has an odd number of $ signs.")
    if len(pieces) == 1 or not "".join(pieces[::2]).strip():
        return _read("".join(pieces), notation)
    if "#" in text:
        raise InputError(f"`{text}` may not hold a #.")
    terms = [
        called(Variable(piece), wordings.HOLE) if piece in table.functions else _read(piece, notation)
        for piece in pieces[1::2]
    ]
    return Apply(ops.OTHER, *terms, label="#".join(pieces[::2]))


def _law(fact: NamedFact) -> Law:
    random = [_key(letter) for letter in fact.random]
    table = _Letters({_key(letter): kind for letter, kind in fact.letters}, random)
    read = [
        _read(text.strip("$ "), Notation(table.traits)) for text in (fact.conclusion, fact.failure or "0")
    ]
    read[0] = without_unseen_draws(read[0])
    every = [_read(text, Notation(table.traits)) for text in fact.every]
    ranged = [each for each in every if each.op is ops.MEMBER]
    read += [*ranged, *(_hypothesis(text, table) for text in fact.hypotheses)]
    typing, letters = Typing(read, table), {key.name for key in table.entries}
    conclusion, failure, *hypotheses = (
        with_slots(typing.elaborate(term).term, letters, table.functions) for term in read
    )
    ranges, hypotheses = hypotheses[: len(ranged)], hypotheses[len(ranged) :]
    quantified = [each.args[0] if each.op is ops.MEMBER else each for each in every]
    names = frozenset(SLOT + each.name for each in quantified if isinstance(each, Variable))
    if len(names & {slot.name for slot in conclusion.free}) < len(every):
        raise InputError("`every` takes letters of `then`, each alone or with its range, as in f \\in F.")
    ranges[:0] = [slot for slot in slots_in(conclusion) if Variable(letter_of(slot.name)) in every]
    if conclusion.op not in (ops.EQUAL, *ops.ORDERS):
        raise InputError("`then` must be one equation or inequality.")
    for text, hypothesis in zip(fact.hypotheses, hypotheses, strict=True):
        if hypothesis.type.kind is not Kind.PROPOSITION and "$" not in text:
            raise InputError(f"`{text}` states nothing. In words, put each formula between $ signs.")
    hypotheses = [_for_all(for_every_index(each, conclusion), ranges, conclusion) for each in hypotheses]
    hypotheses += [each for each in ranges if each.op is ops.MEMBER]
    for term in (conclusion, failure, *hypotheses):
        for variable in sorted(term.free, key=lambda each: each.name):
            if not is_slot(variable) and variable.name != wordings.HOLE.name:
                raise InputError(f"{to_latex(variable)} has no type. List it under a key such as `real`.")
    for slot in slots_in(*(each for each in hypotheses if not wordings.is_worded(each))):
        if slot not in conclusion.free | failure.free:
            letter = to_latex(Variable(letter_of(slot.name).replace("#", "i")))
            raise InputError(f"{letter} stands only in a hypothesis, so no step could give it a value.")
    draws = Draws(conclusion, {key.name for key in random})
    law = Law(
        fact.title,
        Provenance.LIBRARY,
        draws.explicit(conclusion),
        (*map(draws.for_every_outcome, hypotheses), *draws.hypotheses(hypotheses)),
        failure if fact.failure else None,
        is_two_way=False,
        source=fact,
    )
    return replace(law, random=names.union(filter(draws.may_be_random, law.slots)), every=names)


def _for_all(hypothesis: Term, ranges: Sequence[Term], conclusion: Term) -> Term:
    """It is about all values of the letters of `every`, and of any other that an operator of the conclusion binds."""
    bound = {part.variable.name for part in walk(conclusion) if isinstance(part, Binder)}
    others = sorted((each for each in hypothesis.free if each.name in bound), key=lambda each: each.name)
    for each in (*others, *reversed(ranges)):
        letter, domain = each.args if each.op is ops.MEMBER else (each, Apply(ops.UNSTATED))
        if isinstance(letter, Variable) and letter in hypothesis.free:
            binder = bind(letter, hypothesis)
            binder.variable = Variable(letter_of(letter.name), letter.type)
            hypothesis = Apply(ops.FOR_ALL, domain, binder)
    return hypothesis


def _spellings(law: Law) -> Iterator[Law]:
    """A paper may leave ‖x‖₂ unmarked, and write ‖A‖₂ or ‖A‖ for the operator norm."""

    def respelt(term: Term, vectors: tuple[Term, ...], matrices: tuple[Term, ...] | None) -> Term:
        args = [respelt(arg, vectors, matrices) for arg in term.args]
        if term.op is ops.NORM and args[0].type.kind is Kind.VECTOR and args[1:] == [TWO]:
            return Apply(ops.NORM, args[0], *vectors)
        if term.op is ops.NORM and matrices is not None and args[1:] and "op" in to_latex(args[1]):
            return Apply(ops.NORM, args[0], *matrices)
        return rebuilt(term, args)

    seen = set()
    for vectors, matrices in (((TWO,), None), ((TWO,), (TWO,)), ((), None), ((), ())):
        conclusion, *hypotheses = (
            respelt(term, vectors, matrices) for term in (law.conclusion, *law.hypotheses)
        )
        if conclusion not in seen:
            seen.add(conclusion)
            words = [wordings.EUCLIDEAN] * (conclusion != respelt(law.conclusion, (TWO,), matrices))
            words += [wordings.OPERATOR_NORM] * (matrices == ())
            hypotheses += [Apply(ops.OTHER, label=each) for each in words]
            yield replace(law, conclusion=conclusion, hypotheses=tuple(hypotheses))
