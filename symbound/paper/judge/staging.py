"""A step as the search for slips takes it: with every premise that it can reach, and what is said of its symbols."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from symbound.elaborate.grammar.readings import Reading
from symbound.elaborate.table import Key, Property, Source, Standing, Symbol, key_of
from symbound.elaborate.typing import Elaborated, Typing
from symbound.instances.premises import Given, Role, applications, parameters
from symbound.instances.setting import Descriptions, Setting
from symbound.paper.context.generality import names_in
from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.sites import Site
from symbound.paper.report.step import Origin
from symbound.typed import operators as ops
from symbound.typed.symbols import PRIME, head, opened, stem
from symbound.typed.terms import Binder, Constant, Term, Variable, bind, respelt, walk
from symbound.typed.types import UNKNOWN, Kind, function_to

_MOST_CLAIMS = 12
_MOST_KNOWN = 40
_MOST_READINGS = 2
_UNREAD = {Property.RESTRICTED, Property.SPOKEN_OF}


@dataclass(frozen=True)
class Stage:
    setting: Setting
    elaborated: Elaborated
    symbols: dict[Key, Symbol]
    is_crowded: bool
    """Some premises that bear on the step were left out."""

    def is_described(self, key: Key) -> bool:
        """Whether the text gives the symbol a type or a range, and says nothing of it that was not read."""
        setting, symbol = self.setting, self.symbols.get(key)
        if symbol is None or (key.name in setting.counts | setting.indices and not self._is_unread(symbol)):
            return True
        is_stated = symbol.source in (Source.DECLARED, Source.STATED) and symbol.is_near
        is_placed = setting.bounds(key).is_ranged or key.name in setting.premises.laws
        if symbol.source is Source.DECLARED:
            return True
        return not self._is_unread(symbol) and (
            is_placed
            or (is_stated and (symbol.standing is Standing.FIRM or bool(setting.properties(key.name))))
        )

    @staticmethod
    def _is_unread(symbol: Symbol) -> bool:
        return bool(_UNREAD & symbol.properties.keys()) or symbol.standing is Standing.UNCLEAR

    def is_declared(self, key: Key) -> bool:
        symbol = self.symbols.get(key)
        if symbol is None:
            return True
        is_firm = symbol.source is Source.DECLARED and symbol.standing is Standing.FIRM
        return is_firm and not symbol.is_narrowed_in_words


def _stems(names: frozenset[str]) -> set[str]:
    return {stem(name).replace(PRIME, "") for name in names}


def _is_a_description(known: Known) -> bool:
    """Whether it defines or places its subject, and so matters only where that is used."""
    term = known.term
    return bool(known.subjects) and (
        term.op in (ops.MEMBER, ops.FOLLOWS)
        or (term.op is ops.EQUAL and key_of(term.args[0]) is not None)
        or len(known.names) == 1
    )


def _reachable(goal: Term, knowns: Sequence[Known]) -> tuple[list[Known], bool]:
    """All definitions of what the step uses, the claims that speak of that, and what describes their symbols."""
    reached, kept = _stems(names_in(goal)), dict[Known, None]()

    def describe() -> None:
        while more := [
            k for k in knowns if k not in kept and _is_a_description(k) and _stems(k.subjects) & reached
        ]:
            kept.update(dict.fromkeys(more))
            reached.update(*(_stems(known.names) for known in more))

    describe()
    claims = [known for known in knowns if known not in kept and _stems(known.names) & reached]
    claims = [k for k in claims if not (k.tenure is Tenure.DEFINITION and _is_a_description(k))]
    claims.sort(key=lambda known: (known.origin is not Origin.DECLARED, len(_stems(known.names) - reached)))
    kept.update(dict.fromkeys(claims[:_MOST_CLAIMS]))
    reached.update(*(_stems(known.names) for known in kept))
    describe()
    found = [known for known in knowns if known in kept]
    return found[:_MOST_KNOWN], len(claims) > _MOST_CLAIMS or len(found) > _MOST_KNOWN


def _general(known: Known, statement: Term, goal: Term) -> frozenset[str]:
    """The indices and arguments that the step leaves open. To take a premise for all of these can only spare a step."""
    slots = (slot for part in applications(opened(statement)) for slot in parameters(part))
    placed = {
        variable.name for slot in slots if slot.op in (None, ops.ADD, ops.SUBTRACT) for variable in slot.free
    } & names_in(statement)
    bound = {part.variable.name for part in walk(goal) if isinstance(part, Binder)}
    limits = {v.name for part in walk(statement, goal) if part.op is ops.RANGE for v in part.free}
    wide = {
        name
        for name in placed - limits
        if name in bound or (name not in names_in(goal) and (known.link is None or name in bound))
    }
    return frozenset(wide | (known.quantified & names_in(statement)))


def _options(known: Known, reading: Reading) -> Sequence[Reading]:
    """The readings of a premise to try. Only those of a definition of the step's own symbols are tried in turn."""
    if settled := known.readings.given(reading.choices):
        return [settled]
    return (
        known.readings.each
        if known.subjects & names_in(reading.term) and known.link is None
        else known.readings.each[:1]
    )


def as_read(term: Term) -> Term:
    """A term of a stage without its types, as the grammar gives it."""
    if term.op is ops.VALUE:
        return as_read(term.args[0])
    if isinstance(term, Variable):
        return Variable(term.name)
    args = [*map(as_read, term.args)]
    if term.op is ops.AT:
        args[0] = Variable(head(term).name, function_to(UNKNOWN), head(term).hidden)
    if term.op is ops.CALL and isinstance(args[0], Constant):
        args[0] = Constant(args[0].text, function_to(UNKNOWN))
    return bind(Variable(term.variable.name), args[0]) if isinstance(term, Binder) else respelt(term, args)


def stages(
    site: Site, reading: Reading, knowns: Sequence[Known], implied: Container[Link]
) -> Iterator[Stage]:
    """One for each way of reading the premises."""
    usable = [
        k for k in (*site.declared, *knowns) if not any(part.op is ops.ORDER_OF for part in walk(k.term))
    ]
    chosen, is_crowded = _reachable(reading.term, usable)
    options = [_options(known, reading) for known in chosen]
    for read in islice(product(*options), _MOST_READINGS):
        typing = Typing([reading.term, *(each.term for each in read)], site.table)
        elaborated = typing.elaborate(reading.term)
        givens = []
        for known, each in zip(chosen, read, strict=True):
            statement = typing.elaborate(each.term).term
            defines = known.tenure is Tenure.DEFINITION
            role = (
                Role.ASSUMED
                if known.link is None
                else Role.IMPLIED
                if known.link in implied
                else Role.DERIVED
            )
            givens.append(Given(statement, _general(known, statement, elaborated.term), defines, role))
        symbols = dict(typing.symbols)
        said: dict[str, frozenset[Property]] = {}
        for key, symbol in symbols.items():
            said[key.name] = said.get(key.name, frozenset()).union(
                symbol.properties, site.table.symbol(Key(key.name)).properties
            )
        any_real = frozenset(
            key.name
            for key, s in symbols.items()
            if s.standing is Standing.FIRM and s.type.kind is Kind.REAL and s.position
        )
        is_complete = all(symbol.source is Source.DECLARED for symbol in elaborated.symbols) and bool(
            elaborated.symbols
        )
        yield Stage(
            Setting(elaborated.term, givens, Descriptions(said, any_real, is_complete)),
            elaborated,
            symbols,
            is_crowded,
        )
