"""What is in force at a display: the author's declarations, and the inline mathematics near it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from symbound.formula.nodes import Expr
from symbound.formula.tex import vocabulary as known
from symbound.formula.tex.arrays import Family, family
from symbound.formula.tex.atoms import Atom, Shape, Spelling, TexError, spell, split
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.layout import lay_out
from symbound.formula.tex.readings import read_together
from symbound.formula.tex.statements import is_comma, without_punctuation
from symbound.formula.tex.terms import Term, outer_terms, symbol
from symbound.paper.document import Declaration, Display, Inline, Problem
from symbound.paper.facts import Fact, is_asserted, is_range, membership, stated_facts
from symbound.paper.step import Origin

_MOST_INLINES = 60


@dataclass
class Context:
    functions: frozenset[Spelling] = frozenset()
    constants: frozenset[Term] = frozenset()
    declared: list[Fact] = field(default_factory=list)
    inline: list[Fact] = field(default_factory=list)
    """The most recent first."""
    arrays: frozenset[Family] = frozenset()
    is_incomplete: bool = False
    """An assumption in force could not be read, so no counterexample can be trusted."""

    @property
    def ranged(self) -> frozenset[Term]:
        relations = (fact.relation for fact in self.declared if not fact.is_whole)
        return frozenset(outer_terms(*relations))


class Contexts:
    """Reads each declaration and inline formula once, however many displays it reaches."""

    def __init__(self) -> None:
        self.problems: dict[Declaration, Problem] = {}
        self._declared: dict[tuple[Declaration, frozenset[Spelling]], list[Fact]] = {}
        self._inline: dict[tuple[Inline, frozenset[Spelling]], tuple[list[Fact], set[Family]]] = {}

    def at(self, display: Display) -> Context:
        context = Context()
        for declaration in sorted(
            display.declarations, key=lambda declaration: declaration.kind != "function"
        ):
            try:
                self._declare(context, declaration)
            except TexError as error:
                message = f"This declaration was not read. {error.reason}"
                self.problems[declaration] = Problem(declaration.position, message, error=True)
                context.is_incomplete = True
        for inline in reversed(display.nearby[-_MOST_INLINES:]):
            key = (inline, context.functions)
            if key not in self._inline:
                self._inline[key] = _read_inline(*key)
            facts, arrays = self._inline[key]
            context.inline += facts
            context.arrays |= arrays
        return context

    def _declare(self, context: Context, declaration: Declaration) -> None:
        if declaration.kind == "function":
            context.functions |= {spell(name) for name in _listed(declaration)}
        elif declaration.kind == "constant":
            context.constants |= {*_symbols(declaration)}
        elif declaration.kind != "skip":
            key, position = (declaration, context.functions), declaration.position
            if key not in self._declared and declaration.kind == "integer":
                names = _symbols(declaration)
                self._declared[key] = [
                    membership(name, Origin.DECLARED, position, whole=True) for name in names
                ]
            elif key not in self._declared:
                self._declared[key] = stated_facts(
                    lay_out(declaration.tokens), key[1], Origin.DECLARED, position
                )
            context.declared += self._declared[key]


def _listed(declaration: Declaration) -> list[list[Atom]]:
    names = [name for name in split(without_punctuation(lay_out(declaration.tokens)), is_comma)[0] if name]
    if not names:
        raise TexError("It names nothing.")
    return names


def _symbols(declaration: Declaration) -> Iterator[Term]:
    values: tuple[Expr, ...] = read_together(_listed(declaration), Notation()).readings[0]
    for value in values:
        if not isinstance(value, Term):
            raise TexError("Expected symbols with commas between them.")
        yield value


def _read_inline(inline: Inline, functions: frozenset[Spelling]) -> tuple[list[Fact], set[Family]]:
    facts: list[Fact] = []
    arrays: set[Family] = set()
    with suppress(TexError):
        atoms = lay_out(inline.tokens)
        sides, signs = split(atoms, lambda atom: atom.is_among(known.RELATIONS))
        if len(signs) == 1 and _says_array(signs[0], sides[1]):
            names = [spell(name) for name in split(sides[0], is_comma)[0] if name]
            arrays = {family(symbol(*name)) for name in names}
        elif signs and is_asserted(inline):
            facts = list(filter(is_range, stated_facts(atoms, functions, Origin.INLINE, inline.position)))
    return facts, arrays


def _says_array(sign: Atom, right: list[Atom]) -> bool:
    if sign.is_among(known.MATRIX_ORDERS):
        return True
    is_space = len(right) == 2 and right[0].text.startswith("\\mathbb{") and right[1].shape is Shape.SCRIPT
    return (
        sign.is_sign("\\in")
        and is_space
        and right[1].text == "^"
        and spell(right[1].inside) not in (("+",), ("*",))
    )
