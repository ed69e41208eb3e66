"""What was found of a step, and the premises that a confirmed one prints."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbound.elaborate.table import Property, Source, Standing, Symbol
from symbound.elaborate.typing import Typing
from symbound.instances.edits import Edit
from symbound.paper.judge.permits import ORIGINS
from symbound.paper.report.step import Category, Origin, Premise, Status
from symbound.paper.report.summary import FLAGGED
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import mirrored, says_whole
from symbound.typed.symbols import head, is_symbol, symbols_in
from symbound.typed.terms import Term, Variable, binder_of, walk
from symbound.typed.types import Kind

CONFIRMED = (Status.PROVED, Status.CONDITIONAL)
_NOUNS = {
    Kind.REAL: ("a real number", "real numbers"),
    Kind.INTEGER: ("an integer", "integers"),
    Kind.VECTOR: ("a real vector", "real vectors"),
    Kind.MATRIX: ("a real matrix", "real matrices"),
}
_SPACES = {Kind.VECTOR: "\\mathbb{R}^d", Kind.MATRIX: "\\mathbb{R}^{d \\times d}"}
_HOLES = "ijkl"


@dataclass(frozen=True)
class Event:
    """One on which a display is said to hold."""

    position: Position
    failure: Term
    single: frozenset[str]
    """The letters for one value of which it holds at a time."""
    is_conditional: bool
    is_new: bool
    is_needed: bool = True
    """False if the step only may rest on it."""


@dataclass(frozen=True)
class Finding:
    status: Status
    category: Category | None = None
    reason: str = ""
    premises: tuple[Premise, ...] = ()
    witness: Mapping[str, str] = field(default_factory=dict)
    mends: tuple[str, ...] = ()
    comment: str = ""
    edit: Edit | None = None
    """What was likely meant, in a flagged step."""
    is_implied: bool = False
    """It held on every instance with no premise but definitions and ranges."""
    events: tuple[Event, ...] = ()

    @property
    def may_be_cited(self) -> bool:
        return not (self.status in FLAGGED or self.category is Category.ASYMPTOTIC or self.edit)


def unchecked(category: Category, reason: str) -> Finding:
    return Finding(Status.UNCHECKED, category, reason)


def together(findings: Sequence[Finding]) -> Finding:
    weakest = next(
        (each for each in findings if each.status in (Status.CONDITIONAL, Status.SUSPECT)), findings[0]
    )
    return replace(
        weakest, premises=tuple(dict.fromkeys(premise for each in findings for premise in each.premises))
    )


def general_form(symbol: Symbol) -> str:
    """The symbol as a declaration writes it, with a letter for each index and argument."""
    name = symbol.key.name
    for hole in _HOLES * name.count("#"):
        name = name.replace("#", hole, 1)
    return to_latex(Variable(name)) + "(x)" * symbol.key.is_called


def unsettled(symbols: Iterable[Symbol]) -> list[Symbol]:
    """Those with a type that is not firm enough for `proved`."""
    unique = {symbol.key: symbol for symbol in symbols}
    return [s for s in unique.values() if s.type.kind in _NOUNS and not _is_settled(s)]


def _is_settled(symbol: Symbol) -> bool:
    """To be an integer is a range. Like any other, it may hold only in a case, so only a comment settles it."""
    is_a_range = symbol.type.kind is Kind.INTEGER and symbol.source is Source.STATED
    return symbol.standing is Standing.FIRM and not is_a_range


def type_premises(symbols: Iterable[Symbol]) -> Iterator[Premise]:
    groups: dict[tuple[Kind, Source, object], list[Symbol]] = {}
    for symbol in unsettled(symbols):
        position = symbol.position if symbol.source is not Source.GUESSED else None
        groups.setdefault((symbol.type.kind, symbol.source, position), []).append(symbol)
    for (kind, source, _), group in groups.items():
        names = ", ".join(f"${general_form(symbol)}$" for symbol in group)
        text = f"{names} are {_NOUNS[kind][1]}" if group[1:] else f"{names} is {_NOUNS[kind][0]}"
        origin = Origin.GUESSED if source is Source.DECLARED else ORIGINS[source]
        yield Premise(text, origin, group[0].position if source is not Source.GUESSED else None, prose=True)


def unsteady(goal: Term, typing: Typing) -> list[Term]:
    """The symbols under an operator that do not show its variable, and that are not known to be free of it."""
    found: dict[Term, None] = {}
    for operator in (
        part for part in walk(goal) if part.op and part.op.binds and binder_of(part).variable.name
    ):
        if operator.op in (ops.WHERE, ops.GIVEN) or (
            operator.op in ops.AVERAGES and binder_of(operator).is_vacuous
        ):
            continue
        limits = {symbol for part in walk(goal) if part.op is ops.RANGE for symbol in symbols_in(part)}
        for symbol in _whole_symbols(binder_of(operator).body):
            known = typing.symbol(symbol)
            is_fixed = (
                known
                and Property.FIXED in known.properties
                and known.properties[Property.FIXED].source is Source.DECLARED
            )
            is_unmentioned = (
                known and known.standing is Standing.FIRM and not typing.table.is_spoken_of(known.key)
            )
            if not (symbol.loose or symbol in limits or is_fixed or is_unmentioned):
                found[symbol] = None
    return list(found)


def _whole_symbols(term: Term) -> Iterator[Term]:
    """Those that stand for a value, and not for a function or an index of something that shows the variable."""
    if term.op is ops.AT or isinstance(term, Variable):
        yield term
    elif not (term.op is ops.CALL and term.loose):
        for arg in term.args:
            yield from _whole_symbols(arg)


def comments(
    symbols: Iterable[Symbol],
    ranges: Sequence[Term],
    constants: Sequence[Term] = (),
    *,
    finite: Sequence[str] = (),
    is_literal: bool = False,
) -> str:
    """The lines that would declare these types, ranges and constants, and vouch for the prose."""
    wholes = [to_latex(each.args[0]) for each in ranges if says_whole(each)]
    comparisons = [each for each in ranges if each.op in ops.COMPARISONS]
    # With the symbol first, since "0 < a, b < 1" would be ambiguous.
    assumed = [to_latex(each if each.args[0].free else mirrored(each)) for each in comparisons]
    covered = {
        head(symbol).name
        for each in comparisons
        if each.op in ops.ORDERS
        for symbol in each.args
        if is_symbol(symbol) and not symbol.args
    }
    listed: dict[str, list[str]] = {
        "real": [name for name in finite if name not in wholes],
        "integer": wholes,
        "constant": [to_latex(each) for each in constants],
    }
    for symbol in unsettled(symbols):
        name = general_form(symbol)
        if symbol.type.is_array:
            sizes = " \\times ".join(symbol.type.sizes)
            assumed.insert(
                0, f"{name} \\in " + (f"\\mathbb{{R}}^{{{sizes}}}" if sizes else _SPACES[symbol.type.kind])
            )
        elif (symbol.key.is_called or symbol.key.name not in covered) and name not in wholes:
            listed["integer" if symbol.type.kind is Kind.INTEGER else "real"].append(name)
    lines = {**listed, "assume": assumed}
    said = [f"{kind} {', '.join(dict.fromkeys(names))}" for kind, names in lines.items() if names]
    return "\n".join(f"% symbound: {line}" for line in (*said, *["literal"] * is_literal))
