"""What is in force at a display: the author's declarations, and the inline mathematics near it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symbound.formula.nodes import Expr
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.letters import CONSTANTS
from symbound.formula.tex.readings import read_together
from symbound.formula.tex.statements import is_comma, without_punctuation
from symbound.formula.tex.terms import Term, outer_terms
from symbound.paper import hedges
from symbound.paper.definitions import Definition, as_definition
from symbound.paper.facts import Fact, membership, stated_facts
from symbound.paper.report.step import Origin
from symbound.paper.shapes import Shapes, shapes_in, shapes_in_text
from symbound.paper.source.document import Declaration, Display, Inline, Problem
from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    TexError,
    letters_in,
    spell,
    split,
    superscripts_last,
)
from symbound.tex.layout import lay_out
from symbound.tex.tokens import Tokens

_MOST_INLINES = 60


@dataclass
class Context:
    notation: Notation
    constants: frozenset[Term] = frozenset()
    declared: list[Fact] = field(default_factory=list)
    inline: list[Fact] = field(default_factory=list)
    """The most recent first."""
    definitions: list[Definition] = field(default_factory=list)
    """Those in inline maths, the most recent first."""
    shapes: Shapes = field(default_factory=Shapes)
    restricted: frozenset[str] = frozenset()
    """Letters on which inline maths may put a condition that is not among the facts."""
    is_incomplete: bool = False
    """An assumption in force could not be read, so no counterexample can be trusted."""

    @property
    def ranged(self) -> frozenset[Term]:
        relations = (fact.relation for fact in self.declared if not fact.is_whole)
        return frozenset(outer_terms(*relations))


@dataclass(frozen=True)
class _Said:
    """What one inline formula says."""

    facts: tuple[Fact, ...] = ()
    definition: Definition | None = None
    shapes: Shapes = field(default_factory=Shapes)
    unused: frozenset[str] = frozenset()
    """The letters of a relation that gave no fact."""
    lists_values: bool = False


class Contexts:
    """Reads each declaration and inline formula once, however many displays it reaches."""

    def __init__(self) -> None:
        self.problems: dict[Declaration, Problem] = {}
        self._declared: dict[tuple[Declaration, Notation], list[Fact]] = {}
        self._inline: dict[tuple[Inline, Notation], _Said] = {}
        self._variables: dict[Inline | Declaration, frozenset[str]] = {}
        self._shown: dict[object, Shapes] = defaultdict(Shapes)
        self._assumed: dict[Declaration, Shapes] = {}

    def at(self, display: Display, atoms: Atoms, notation: Notation) -> Context:
        """Call it for the displays in order: what one says of its letters lasts for the later ones."""
        nearby = display.nearby[-_MOST_INLINES:]
        variables = frozenset().union(
            *map(self._variables_of, display.declarations), *map(self._variables_of, nearby)
        )
        with suppress(TexError):
            self._shown[display.scope] |= shapes_in(atoms)
        context = Context(replace(notation, variables=variables), shapes=self._shown[display.scope])
        for declaration in sorted(
            display.declarations, key=lambda declaration: declaration.kind != "function"
        ):
            try:
                # An assumption about arrays may be refused, but its letters are no numbers for that.
                context.shapes |= self._shapes_of(declaration)
                self._declare(context, declaration)
            except TexError as error:
                message = f"This declaration was not read. {error.reason}"
                self.problems[declaration] = Problem(declaration.position, message, error=True)
                context.is_incomplete = True
        for inline in display.setting:
            context.shapes |= self._said(inline, context.notation).shapes
        for inline in reversed(nearby):
            said = self._said(inline, context.notation)
            context.inline += said.facts
            context.definitions += [said.definition] if said.definition else []
            context.shapes |= said.shapes
            if said.lists_values or (said.unused and hedges.share_a_sentence(inline, display)):
                context.restricted |= said.unused
        return context

    def _said(self, inline: Inline, notation: Notation) -> _Said:
        if (inline, notation) not in self._inline:
            self._inline[inline, notation] = _read_inline(inline, notation)
        return self._inline[inline, notation]

    def _shapes_of(self, declaration: Declaration) -> Shapes:
        if declaration not in self._assumed:
            atoms = lay_out(declaration.tokens) if declaration.kind == "assume" else ()
            self._assumed[declaration] = shapes_in(atoms)
        return self._assumed[declaration]

    def _variables_of(self, source: Inline | Declaration) -> frozenset[str]:
        if source not in self._variables:
            self._variables[source] = _given_a_range(source.tokens, isinstance(source, Declaration))
        return self._variables[source]

    def _declare(self, context: Context, declaration: Declaration) -> None:
        notation = context.notation
        if declaration.kind == "function":
            functions = notation.functions | {spell(superscripts_last(name)) for name in _listed(declaration)}
            context.notation = replace(notation, functions=functions)
        elif declaration.kind == "constant":
            context.constants |= {*_symbols(declaration, notation)}
        elif declaration.kind != "skip":
            key, position = (declaration, notation), declaration.position
            if key not in self._declared and declaration.kind == "integer":
                names = _symbols(declaration, notation)
                self._declared[key] = [
                    membership(name, Origin.DECLARED, position, whole=True) for name in names
                ]
            elif key not in self._declared:
                atoms = lay_out(declaration.tokens)
                self._declared[key] = stated_facts(atoms, notation, Origin.DECLARED, position)
            context.declared += self._declared[key]


def _given_a_range(tokens: Tokens, is_declared: bool) -> frozenset[str]:
    """Those of e and π that a statement treats as variables. In x > e, the e is still the constant."""
    found = set()
    if any(token.text in ("e", "\\pi", "π") for token in tokens):
        with suppress(TexError):
            for clause in split(without_punctuation(lay_out(tokens)), is_comma)[0]:
                sides, signs = split(clause, lambda atom: atom.is_among(known.RELATIONS))
                if signs and signs[0].is_sign("\\in", "\\sim"):
                    sides = sides[:1]
                elif not (is_declared and len(letters_in(spell(clause))) == 1):
                    continue
                found |= {side[0].text for side in sides if len(side) == 1}
    return frozenset(found & CONSTANTS.keys())


def _listed(declaration: Declaration) -> list[list[Atom]]:
    names = [name for name in split(without_punctuation(lay_out(declaration.tokens)), is_comma)[0] if name]
    if not names:
        raise TexError("It names nothing.")
    return names


def _symbols(declaration: Declaration, notation: Notation) -> Iterator[Term]:
    values: tuple[Expr, ...] = read_together(_listed(declaration), notation).readings[0]
    for value in values:
        if not isinstance(value, Term):
            raise TexError("Expected symbols with commas between them.")
        yield value


def _read_inline(inline: Inline, notation: Notation) -> _Said:
    try:
        atoms = lay_out(inline.tokens)
        shapes = shapes_in_text(inline, atoms)
        sides, signs = split(atoms, lambda atom: atom.is_among(known.RELATIONS))
        if not signs:
            return _Said(shapes=shapes)
        if hedges.is_asserted(inline):
            with suppress(TexError):
                facts = stated_facts(atoms, notation, Origin.INLINE, inline.position)
                defines = signs[0].is_sign(":=") or hedges.announces_a_definition(inline)
                return _Said(tuple(facts), as_definition(facts[0]) if facts and defines else None, shapes)
        is_member = signs[0].is_sign("\\in", "\\sim")
        lists_values = is_member and any(atom.is_bracket("\\{") for atom in sides[1])
        unused = letters_in(spell(sides[0] if is_member else atoms))
        return _Said(shapes=shapes, unused=unused, lists_values=lists_values)
    except TexError:
        return _Said()
