"""The symbols and opaque terms of a LaTeX formula, which keep their insides and their bound letters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache

from symbound.formula.nodes import Apply, Expr, Relation
from symbound.tex.atoms import (
    Atoms,
    Spelling,
    as_latex,
    bare_letter,
    has_unknown_command,
    letters_in,
    spell,
)


class Kind(Enum):
    SYMBOL = auto()
    CARDINALITY = auto()
    CALL = auto()
    VERBATIM = auto()
    """A set, a tuple, a sum with dots: known by its spelling alone."""
    EVENT = auto()
    PROBABILITY = auto()
    INDICATOR = auto()
    NORM = auto()
    INNER_PRODUCT = auto()
    TRANSPOSE = auto()
    ORDERED_PRODUCT = auto()
    """Of vectors or matrices."""
    ASYMPTOTIC = auto()
    INFINITY = auto()
    EXPECTATION = auto()
    SUM = auto()
    PRODUCT = auto()
    INTEGRAL = auto()
    SUPREMUM = auto()
    INFIMUM = auto()
    LIMIT = auto()
    """Or any other operator that binds a letter, such as arg min."""


@dataclass(frozen=True)
class Term(Expr):
    """`head` spells all that is not in `args`. The first argument of a big operator is its body."""

    kind: Kind
    head: Spelling
    args: tuple[Expr, ...] = ()
    """A sum or product over a range of whole numbers has its two limits after its body."""
    binds: frozenset[str] = frozenset()
    """Every bare letter that may vary inside."""
    index: str = ""
    """The one letter that is certainly bound, so that its name does not matter."""
    written: str = field(default="", compare=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.kind.value, self.head, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        inside = f"({', '.join(map(str, self.args))})" if self.args else ""
        return self.written or as_latex(self.head) + inside

    @property
    def is_variable(self) -> bool:
        """Whether it can be given any value, unlike an opaque term."""
        return self.kind in (Kind.SYMBOL, Kind.CARDINALITY)

    def with_args(self, *args: Expr) -> "Term":
        return self if args == self.args else replace(self, args=args, written="")


def symbol(*head: str) -> Term:
    return Term(Kind.SYMBOL, head)


def differs(index: str, letter: str) -> Term:
    """The indicator of j ≠ i, by which a sum skips a term."""
    event = Term(Kind.EVENT, ("\\ne",), (symbol(index), symbol(letter)))
    return Term(Kind.INDICATOR, ("1", "(", ")"), (event,))


def verbatim(atoms: Atoms) -> Term:
    return Term(Kind.VERBATIM, spell(atoms))


def children(expr: Expr) -> tuple[Expr, ...]:
    return expr.args if isinstance(expr, Apply | Term) else ()


def descend(*formulas: Expr | Relation) -> Iterator[Expr]:
    """Every subformula, those inside opaque terms too."""
    for formula in formulas:
        pending = [formula.right, formula.left] if isinstance(formula, Relation) else [formula]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(children(node)))


def outer_terms(*formulas: Expr | Relation) -> tuple[Term, ...]:
    """The symbols and opaque terms that are inside no other, in order of first appearance."""
    found: dict[Term, None] = {}
    for formula in formulas:
        pending = [formula.right, formula.left] if isinstance(formula, Relation) else [formula]
        while pending:
            node = pending.pop()
            if isinstance(node, Term):
                found[node] = None
            else:
                pending.extend(reversed(children(node)))
    return tuple(found)


def map_terms(expr: Expr, change: Callable[[Term], Expr]) -> Expr:
    """Replace the outer terms."""
    if isinstance(expr, Term):
        return change(expr)
    if isinstance(expr, Apply) and expr.args:
        return Apply(expr.op, tuple(map_terms(arg, change) for arg in expr.args))
    return expr


@lru_cache(maxsize=20_000)
def free_letters(expr: Expr) -> frozenset[str]:
    """Every bare letter that the value may depend on, those in subscripts too."""
    found = [free_letters(child) for child in children(expr)]
    if isinstance(expr, Term):
        if expr.index:
            found[0] -= {expr.index}
        own = list(expr.head)
        if expr.index in own:
            own.remove(expr.index)
        found.append(letters_in(own))
        return frozenset().union(*found) - _drawn(expr)
    return frozenset().union(*found)


def _drawn(term: Term) -> frozenset[str]:
    """The letters that E_{x ~ D} or Pr_{(x, y) ~ D} integrates out: not if x' or x_i is about too."""
    if term.kind not in (Kind.EXPECTATION, Kind.PROBABILITY) or term.head.count("\\sim") != 1:
        return frozenset()
    at = term.head.index("\\sim")
    names = {*term.head[3:at]} - {"(", ",", ")"}
    if not all(map(bare_letter, names)):
        return frozenset()
    drawn = letters_in(names) - letters_in(term.head[at:])
    for node in descend(*term.args):
        if isinstance(node, Term):
            for piece, following in zip(node.head, (*node.head[1:], ""), strict=False):
                if piece not in names or following in ("_", "^"):
                    drawn -= {bare_letter(piece)}
    return drawn


@lru_cache(maxsize=20_000)
def hides_letters(expr: Expr) -> bool:
    """Whether it may depend on more than its free letters."""
    is_unknown = isinstance(expr, Term) and has_unknown_command(expr.head)
    return is_unknown or any(map(hides_letters, children(expr)))


def can_rename(term: Term, new: str) -> bool:
    """Whether the index is only ever an index: with ``\\hat f`` or ``f_i`` about, f keeps its name."""
    old = term.index
    if hides_letters(term.args[0]):
        return False
    if (
        term.head[1:] == ("_", "{", old, "}")
        and term.kind is Kind.SUM
        and old not in free_letters(term.args[0])
    ):
        # In Σ_i 1 the letter alone tells what is counted.
        return False
    for node in descend(term):
        if isinstance(node, Term):
            if new in node.head or new in node.binds or (node is not term and old in node.binds):
                return False
            for piece, following in zip(node.head, (*node.head[1:], ""), strict=False):
                if bare_letter(piece) == old and (piece != old or following in ("_", "^")):
                    return False
    return term.head.count(old) <= 1 and not any(old in free_letters(limit) for limit in term.args[1:])


def renamed(expr: Expr, old: str, new: str) -> Expr:
    def rename(term: Term) -> Term:
        return Term(
            term.kind,
            tuple(new if piece == old else piece for piece in term.head),
            tuple(map_terms(arg, rename) for arg in term.args),
            frozenset(new if letter == old else letter for letter in term.binds),
            new if term.index == old else term.index,
        )

    return map_terms(expr, rename)
