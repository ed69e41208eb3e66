"""One reading of one step, typed together with the premises that bear on it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from symbound.elaborate import spelling
from symbound.elaborate.grammar.readings import Reading
from symbound.elaborate.table import Key, Property, Source, Standing, Symbol, key_of
from symbound.elaborate.typing import Elaborated, Typing
from symbound.facts import wordings
from symbound.paper.context.generality import names_in
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.sites import Site
from symbound.paper.context.statements import parameters_of
from symbound.paper.judge.signatures import called_in, general_call, signatures_of, values_in
from symbound.paper.report.step import Origin, Premise
from symbound.reason.conditions import Fact
from symbound.reason.forms import ANY_VECTOR, at_a_vector
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers, conjuncts, says_whole
from symbound.typed.scalar import atoms
from symbound.typed.symbols import called, head, is_symbol, shown, stem, symbols_in
from symbound.typed.terms import (
    REALS,
    Apply,
    Binder,
    Term,
    Variable,
    bind,
    binder_of,
    occurs,
    replaced,
    value_of,
    walk,
)
from symbound.typed.types import REAL, Kind

_MOST_PICKED = 24
_MOST_FACTS = 18
_MOST_RANGES = 2
_UNUSABLE = (ops.ORDER_OF,)


@dataclass(frozen=True)
class Ground:
    """A fact for the reasoner, with where it comes from and what its reading takes for granted."""

    fact: Fact
    premise: Premise
    elaborated: Elaborated | None = None
    guesses: tuple[str, ...] = ()
    known: Known | None = None
    is_general: bool = False
    """It stands for a law with slots, so no comment can declare it."""
    is_doubted: bool = False
    """It is declared, and the text may since have claimed the step beyond it."""

    @property
    def statement(self) -> Term:
        return self.fact.statement

    @property
    def is_range(self) -> bool:
        """Whether it sets one term against a number, or says what kind of number it is."""
        statement = self.statement
        if self.fact.call:
            return False
        return says_whole(statement) or (compares_numbers(statement) and len(atoms(statement)) == 1)


def _bearing(goal: Term, knowns: Sequence[Known]) -> list[Known]:
    """Those that share a symbol with the goal, and then those that share one with them. A definition must be used."""
    reached, kept = names_in(goal), dict[Known, None]()
    for _ in range(2):
        found = [
            known
            for known in knowns
            if known not in kept and reached & (known.subjects if known.is_general else known.names)
        ]
        found.sort(
            key=lambda known: (
                -round(3 * len(known.names & reached) / max(len(known.names), 1)) - 3 * known.is_general
            )
        )
        kept.update(dict.fromkeys(found[: _MOST_PICKED - len(kept)]))
        reached = reached.union(*(known.names for known in kept))
    return [known for known in knowns if known in kept]


def _settings(terms: Sequence[Term], knowns: Sequence[Known]) -> list[Known]:
    """Those that give a number to a letter of the terms. After "the lemma with B = 1", a step shows no B."""
    letters = {name for term in terms for name in names_in(term)}
    equations = (known for known in knowns if known.term.op is ops.EQUAL and not known.link)
    return [known for known in equations if known.names & letters and not known.term.args[1].free]


class Case:
    def __init__(
        self, site: Site, reading: Reading, knowns: Sequence[Known], more: Sequence[Term] = ()
    ) -> None:
        """`knowns` has the most recent first. The terms in `more` are typed together with them."""
        self.site, self.reading = site, reading
        picked = _bearing(reading.term, knowns)
        self._called = called_in(reading.term, *more)
        signatures = signatures_of(self._called, knowns)
        picked = [known for known in picked if known.term.op is not ops.MAPS or known in signatures]
        about_them = (k for k in knowns if k.quantified and not k.link and self._called & k.names)
        settings = _settings(more, knowns)
        picked = [*dict.fromkeys((*picked, *signatures, *islice(about_them, _MOST_RANGES), *settings))]
        self._signatures = signatures
        declared = _connected(reading.term, site.declared, picked)
        chosen = {
            known: each for known in (*declared, *picked) if (each := known.readings.given(reading.choices))
        }
        self.typing = Typing([reading.term, *(each.term for each in chosen.values()), *more], site.table)
        self.elaborated = self.typing.elaborate(reading.term)
        self.goal = at_a_vector(self.elaborated.term, is_wanted=True) or self.elaborated.term
        self.grounds = grounds = [
            ground for known, each in chosen.items() for ground in self._grounds(known, each)
        ]
        unique = list({ground.fact.statement: ground for ground in reversed(grounds)}.values())[::-1]
        order = {ground.statement: at for at, ground in reversed(list(enumerate(grounds)))}
        unique.sort(key=lambda ground: order[ground.statement])
        self.declared = [ground for ground in unique if ground.premise.origin is Origin.DECLARED]
        useful = [
            ground for ground in unique if ground not in self.declared and self._may_help(ground, unique)
        ]
        own = {*walk(self.goal)}
        closest = sorted(
            useful,
            key=lambda ground: (
                ground.statement.op is not ops.FOR_ALL
                and not (ground.fact.general or ground.fact.call)
                and not own & {*atoms(ground.statement)},
                not ground.is_range,
            ),
        )
        self.picked = [ground for ground in useful if ground in closest[:_MOST_FACTS]]
        self.is_crowded = len(useful) > _MOST_FACTS or len(picked) >= _MOST_PICKED
        """Some premises were left out."""

    def _grounds(self, known: Known, reading: Reading) -> Iterator[Ground]:
        if any(part.op in _UNUSABLE for part in walk(reading.term)):
            return
        elaborated = self.typing.elaborate(reading.term)
        is_generic = any(Property.GENERIC in symbol.properties for symbol in elaborated.symbols)
        for written in _simple_statements(elaborated.term, is_declared=known.origin is Origin.DECLARED):
            statement = (ANY_VECTOR in self.goal.free and at_a_vector(written)) or written
            is_usable = compares_numbers(statement) or says_whole(statement) or statement.op is ops.EQUAL
            is_usable |= (
                statement.op is ops.MEMBER and statement.args[1] == REALS and known.origin is Origin.DECLARED
            )
            is_usable |= statement.op is ops.SUBSET and known.origin is not Origin.DECLARED
            if is_usable and not (
                is_generic and len(atoms(statement)) > 1 and known.origin is not Origin.DECLARED
            ):
                premise = Premise(to_latex(written), known.origin, known.position)
                if general := self._general_letters(known, statement):
                    listed = ", ".join(f"${to_latex(Variable(name))}$" for name in sorted(general))
                    premise = Premise(
                        f"${premise.text}$ for every {listed} that an operator runs over",
                        known.origin,
                        known.position,
                        prose=True,
                    )
                call = (
                    None
                    if known.link or general or not known.is_sure
                    else self._general_call(known, statement)
                )
                fact = Fact(statement, known.is_sure, general, call)
                yield Ground(
                    fact, _at_every_call(fact, known) if call else premise, elaborated, reading.guesses, known
                )
        for statement, value in values_in(elaborated.term) if known in self._signatures else ():
            if compares_numbers(statement) and known.origin is not Origin.DECLARED:
                fact = Fact(statement, known.is_sure, call=value)
                yield Ground(fact, _at_every_call(fact, known), None, reading.guesses, known, is_general=True)
        if known.tenure is Tenure.DEFINITION:
            yield from self._general(known, reading)

    def _general_call(self, known: Known, statement: Term) -> Term | None:
        call = general_call(statement, known.quantified) if known.origin is not Origin.DECLARED else None
        return call if call and head(call.args[1]).name in self._called else None

    def _general_letters(self, known: Known, statement: Term) -> frozenset[str]:
        """The goal's bound letters for all values of which the text has the statement hold.

        An earlier step holds for every value of an index that nothing has singled out.
        """
        if not (self.goal.has_binder or self.reading.term.has_binder):
            return frozenset()
        bound = {part.variable.name for part in walk(self.goal) if isinstance(part, Binder)}
        indices = {index for symbol in symbols_in(statement) for index in shown(symbol)}
        placed = {
            variable.name
            for part in (*indices, *(p for p in walk(statement) if p.op is ops.CALL))
            for variable in part.free
        }
        general = set(known.quantified) | {
            part.variable.name
            for part in walk(known.term)
            if isinstance(part, Binder) and known.term.op is ops.FOR_ALL
        }
        for operator in (part for part in walk(self.reading.term) if part.op and part.op.binds):
            name, domain = binder_of(operator).variable.name, operator.args[0]
            if name in known.ranges and domain.op is ops.RANGE and _may_exceed(domain, known.ranges[name]):
                return frozenset()
        if known.link:
            general |= {name for name in placed if not self._is_singled_out(name)}
        bound |= known.quantified if len(bound) == 1 and not known.ranges else set()
        return frozenset(general & bound & placed) if known.origin is not Origin.DECLARED else frozenset()

    def _is_singled_out(self, name: str) -> bool:
        symbol = self.site.table.symbol(Key(name))
        return (
            bool(symbol.depends)
            or (
                symbol.is_near
                and not symbol.words.startswith("in $")
                and Property.RESTRICTED in symbol.properties
            )
            or any(
                name in known.subjects and known.term.op is not ops.MEMBER and not known.link
                for known in (*self.site.known, *self.site.lapsed)
            )
        )

    def _general(self, known: Known, reading: Reading) -> Iterator[Ground]:
        """A definition, for every value of its arguments and of the bound letters that it depends on."""
        subject, value = reading.term.args
        relatives = {stem(head(symbol).name) for symbol in symbols_in(value) if shown(symbol)}
        parameters = [
            each
            for each in (parameters_of(subject) if known.is_general else ())
            if isinstance(each, Variable) and each in value.free and each.name not in relatives
        ]
        key = key_of(subject)
        hidden = {
            head(symbol).hidden for symbol in symbols_in(self.goal) if key and head(symbol).name == key.name
        }
        for names in sorted({(), *hidden}):
            variables = list(dict.fromkeys((*map(Variable, names), *parameters)))
            statement = reading.term
            for variable in reversed(variables):
                statement = Apply(ops.FOR_ALL, Apply(ops.UNSTATED), bind(variable, statement))
            if variables:
                elaborated = self.typing.elaborate(statement)
                listed = ", ".join(f"${to_latex(variable)}$" for variable in variables)
                text = f"${to_latex(reading.term)}$ for every {listed}"
                premise = Premise(text, known.origin, known.position, prose=True)
                yield Ground(Fact(elaborated.term), premise, elaborated, reading.guesses, known)

    def _may_help(self, ground: Ground, grounds: Iterable[Ground]) -> bool:
        """A fact says nothing if one of its sides is a call that occurs nowhere else."""
        if ground.statement.op is ops.FOR_ALL or ground.fact.general or ground.fact.call:
            return True
        if self.site.is_concluded and ground.known and ground.known.link and ground.known.steps:
            # A definition may lead from the statement to the ends of a chain.
            return True
        others = [self.goal, *(other.statement for other in grounds if other is not ground)]
        for side in ground.statement.args:
            if side.op is ops.CALL and not any(
                occurs(side, other) or (other.op is ops.FOR_ALL and occurs(side.args[1], other))
                for other in others
            ):
                return False
        return True

    @property
    def possible_matrix(self) -> Symbol | None:
        """Among matrices, a word such as "variance" or "information" does not make a capital a number."""
        if not any(side.type.kind is Kind.MATRIX for side in self.goal.args):
            return None
        described = (s for s in self.elaborated.symbols if s.words and s.standing is Standing.LOOSE)
        numbers = (s for s in described if s.type.kind is Kind.REAL and Property.FIXED not in s.properties)
        return next((symbol for symbol in numbers if spelling.may_be_a_matrix(symbol.key.name)), None)

    @property
    def ranged(self) -> frozenset[Term]:
        """The terms whose range the author declared. One that is declared to be real has all reals for its range."""
        named = (
            atom
            for ground in self.declared
            for atom in atoms(
                *(ground.statement.args[:1] if ground.statement.op is ops.MEMBER else ground.statement.args)
            )
        )
        typed = (part for part in walk(self.goal) if is_symbol(part) and self._has_declared_type(part))
        return frozenset((*named, *typed))

    def _has_declared_type(self, symbol: Term) -> bool:
        entries = self.site.table.said(Key(head(symbol).name)).near
        return any(each.source is Source.DECLARED and each.type and not each.is_implied for each in entries)


def _at_every_call(fact: Fact, known: Known) -> Premise:
    assert fact.call
    function = fact.call.args[1]
    statement = replaced(fact.statement, {fact.call: called(function, wordings.HOLE, value=REAL)})
    text = f"${to_latex(statement)}$ wherever the step applies ${to_latex(function)}$"
    return Premise(text, known.origin, known.position, prose=True)


def _may_exceed(limits: Term, stated: Term) -> bool:
    """Whether an end differs from the stated one, and is not plainly inside it."""
    (low, high), (first, last) = limits.args, stated.args
    starts_inside = low == first or (value_of(low) or 0) >= (value_of(first) or 0) + 1
    ends_inside = high == last or (high.op is ops.SUBTRACT and high.args[0] == last and not high.args[1].free)
    return not (starts_inside and ends_inside)


def _simple_statements(statement: Term, *, is_declared: bool) -> Iterator[Term]:
    """A statement about all of x_1, …, x_n is one about x_i."""
    for part in conjuncts(statement):
        if part.op is ops.FOR_ALL and part.args[0].op is not ops.WHERE and not is_declared:
            yield from _simple_statements(binder_of(part).at(binder_of(part).variable), is_declared=False)
        else:
            yield part


def _connected(goal: Term, declared: Sequence[Known], picked: Sequence[Known]) -> list[Known]:
    reached = names_in(goal).union(*(known.names for known in picked), ("e", "\\pi"))
    kept: set[Known] = set()
    while more := {
        known for known in declared if known not in kept and (known.names & reached or not known.names)
    }:
        kept |= more
        reached = reached.union(*(known.names for known in more))
    return [known for known in declared if known in kept]
