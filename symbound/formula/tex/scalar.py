"""LaTeX as a scalar formula: each symbol and opaque term becomes a variable with a plain name."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from symbound.formula.errors import MAX_LENGTH, FormulaError
from symbound.formula.nodes import Expr, Relation
from symbound.formula.opaque import OpaqueTerm
from symbound.formula.tex.arrays import Arrays
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.naming import Names, has_readable_name, plain_name
from symbound.formula.tex.readings import observe, read_together
from symbound.formula.tex.statements import Statement, statement, without_punctuation
from symbound.formula.tex.terms import Kind, Term, descend, free_letters, outer_terms, symbol
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, TexError, bare_letter, spell
from symbound.tex.layout import lay_out
from symbound.tex.macros import expand
from symbound.tex.tokens import Tokens, untokenize

_DELIMITERS = (("$$", "$$"), ("$", "$"), ("\\[", "\\]"), ("\\(", "\\)"))


@dataclass(frozen=True)
class ScalarReadings:
    """One formula for each reading, or the relations of each reading."""

    expressions: tuple[Expr, ...]
    relations: tuple[tuple[Relation, ...], ...]
    symbols: Mapping[str, str]
    doubts: tuple[str, ...]
    opaque: Mapping[str, str]
    """Those of the symbols that are not variables."""
    terms: Mapping[str, OpaqueTerm]
    """Those of the symbols whose plain names do not show what is in them."""

    @property
    def texts(self) -> tuple[str, ...]:
        return (*map(str, self.expressions), *(", ".join(map(str, reading)) for reading in self.relations))

    def require_one(self) -> None:
        if len(self.texts) > 1:
            listed = "".join(f"\n  {text}" for text in self.texts)
            raise FormulaError(f"{' '.join(self.doubts)} Add brackets or a \\cdot to choose among:{listed}")


def latex_expression(text: str) -> Expr:
    found = read_latex(text)
    if not found.expressions:
        raise FormulaError(f"Expected a formula without a relation, but found {found.texts[0]}.")
    found.require_one()
    return found.expressions[0]


def latex_relations(text: str) -> tuple[Relation, ...]:
    return latex_relations_together([text])[0].relations[0]


def latex_relations_together(texts: Sequence[str]) -> list[ScalarReadings]:
    """A claim and its assumptions: what one shows about a letter holds in all, and no two symbols share a name."""
    results = _read_all([_Source(text) for text in texts])
    for found in results:
        if found.expressions:
            raise FormulaError(f"Expected a relation such as a \\le b, but found {found.texts[0]}.")
        found.require_one()
    return results


def read_latex(text: str, preamble: str = "", preamble_name: str = "preamble") -> ScalarReadings:
    return _read_all([_Source(text, preamble, preamble_name)])[0]


class _Source:
    def __init__(self, text: str, preamble: str = "", preamble_name: str = "preamble") -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
        self.tokens: Tokens = expand(_without_delimiters(text), preamble, preamble_name=preamble_name)
        self.statement: Statement | None = None
        with self.pointing():
            atoms = without_punctuation(lay_out(self.tokens))
            if not atoms:
                raise TexError("The formula is empty.")
            if any(atom.is_among(known.RELATIONS) for atom in atoms):
                self.statement = statement(atoms)
                _refuse_integers(self.statement)
        self.formulas = self.statement.formulas if self.statement else [atoms]

    @contextmanager
    def pointing(self) -> Iterator[None]:
        try:
            yield
        except TexError as error:
            text = untokenize(self.tokens)
            position = len(text) - len(untokenize(self.tokens[error.index :]))
            raise FormulaError(error.reason, text, position) from None


def _without_delimiters(text: str) -> str:
    text = text.strip()
    for opening, closing in _DELIMITERS:
        if text.startswith(opening) and text.endswith(closing) and len(text) >= 2 * len(opening):
            text = text[len(opening) : -len(closing)]
            break
    if "%" in text.replace("\\%", "") and "\n" not in text:
        raise FormulaError("In LaTeX, % starts a comment. Write \\% for per cent.", text, text.index("%"))
    return text


def _refuse_integers(found: Statement) -> None:
    for member in found.integers:
        first: Atom = member[0]
        raise TexError(f"Declare whole numbers apart, as with --integer {''.join(spell(member))}.", first)


def _read_all(sources: list[_Source]) -> list[ScalarReadings]:
    notation = observe((formula for source in sources for formula in source.formulas), Notation())
    parsed = []
    for source in sources:
        with source.pointing():
            parsed.append(read_together(source.formulas, notation))
    arrays = Arrays().seeing(value for found in parsed for reading in found.readings for value in reading)
    protected = [[tuple(map(arrays.protect, reading)) for reading in found.readings] for found in parsed]
    terms = outer_terms(*(value for readings in protected for reading in readings for value in reading))
    for term in terms:
        if term.kind in (Kind.INFINITY, Kind.ASYMPTOTIC):
            raise FormulaError(f"{term} is not a real number.")
    names = Names(terms)
    results = []
    for source, found, readings in zip(sources, parsed, protected, strict=True):
        plain = [tuple(map(names.plain, reading)) for reading in readings]
        used = outer_terms(*(value for reading in readings for value in reading))
        symbols = {str(names.plain(term)): str(term) for term in used}
        opaque = {name: latex for name, latex in symbols.items() if not names.terms[name].is_variable}
        hiding = {
            name: OpaqueTerm(latex, _inside(names.terms[name], used))
            for name, latex in symbols.items()
            if not has_readable_name(names.terms[name])
        }
        expressions = () if source.statement else tuple(values[0] for values in plain)
        relations = tuple(map(source.statement.relations, plain)) if source.statement else ()
        results.append(ScalarReadings(expressions, relations, symbols, found.doubts, opaque, hiding))
    return results


def _inside(term: Term, around: Sequence[Term]) -> tuple[str, ...]:
    """The plain names in a term. Among the terms `around` it, x_1 counts as one of a sum over x_i."""
    free = free_letters(term)
    found: set[Term] = set()
    families: set[str] = set()
    for node in descend(term):
        if not isinstance(node, Term):
            continue
        pieces = node.head[1:] if node.kind is Kind.SYMBOL else node.head
        found.update(symbol(piece) for piece in pieces if bare_letter(piece) in free)
        if node.is_variable and free_letters(node) & free:
            found.add(node)
        if node.kind is not Kind.SYMBOL or not free_letters(node) <= free:
            families.update(piece for piece in node.head if bare_letter(piece) in free)
    found.update(other for other in around if other.kind is Kind.SYMBOL and other.head[0] in families)
    return tuple(sorted(map(plain_name, found - {term})))
