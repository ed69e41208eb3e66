"""What a theorem's symbols are. A statement is true only as read with this, so no name may mislead."""

import re

from symbound.errors import InputError
from symbound.formula.nodes import Expr, Variable
from symbound.formula.plain import FUNCTION_SPELLINGS
from symbound.kernel.nodes import Binder, Symbol, reach, subparts
from symbound.kernel.terms import (
    Class,
    Draws,
    Function,
    Member,
    Point,
    Posterior,
    Prior,
    Sample,
    Signs,
    Stream,
    Subsets,
    samples,
)
from symbound.kernel.theorem import Theorem

# Terms print under these names: the first with no brackets, the second with them.
BARE_TERMS = ("Phi", "Phi_plus", "Phi_minus", "Rad", "Rad_S", "Rad_plain", "Rad_S_plain")
_APPLIED_TERMS = ("R", "R_hat", "Var", "V_hat", "KL", "VC", "patterns")
_NO_NAME = re.compile(r"[-+*/<>=,\s]|^[\d.]")

_ORDER = (Sample, Stream, Signs, Class, Prior, Posterior, Member, Point, Function)
_SORTS = {"Member": "a hypothesis", "Point": "a point", "Sample": "a sample", "Expr": "a real"}


def describe_setting(theorem: Theorem) -> tuple[str, ...]:
    """One line for each sample, class, member, distribution and function."""
    named = [symbol for symbol in _in_order(theorem) if isinstance(symbol, Symbol)]
    named.sort(key=lambda symbol: (_ORDER.index(type(symbol)), bool(getattr(symbol, "within", None))))
    lines = [f"{_spelling(symbol)} is {_kind(symbol)}" for symbol in named]
    # A term does not say that a sample which it binds has size n, so a free sample would seem to give the size.
    sizes = {symbol.name: symbol.size for symbol in named if isinstance(symbol, Draws)}
    parts = subparts((theorem.statement, theorem.failure, theorem.hypotheses))
    for part in (own for own in parts if isinstance(own, Binder) and isinstance(own.sort, Draws)):
        if not reach(part.sort) and sizes.get(part.note, part.sort.size) != part.sort.size:
            lines.append(f"the {part.note} in [{part.note}] is another, of size {part.sort.size}")
        elif part.note not in sizes and str(part.sort.size) == "n" and {*sizes.values()} - {part.sort.size}:
            lines.append(f"the {part.note} in [{part.note}] has size n")
    return tuple(dict.fromkeys(lines))


def require_clear_names(theorem: Theorem, name: str) -> None:
    kinds: dict[str, str] = {}
    for symbol in _in_order(theorem):
        spelling, kind = _spelling(symbol), _kind(symbol)
        if kinds.setdefault(spelling, kind) != kind:
            raise InputError(f"In {name}, two different symbols are both named {spelling}. Rename one.")
        # One name at different arguments is one algorithm, with one class for its outputs.
        if getattr(symbol, "args", ()) and kinds.setdefault(f"{symbol.name}()", _home(symbol)) != _home(
            symbol
        ):
            raise InputError(f"In {name}, two different symbols are both named {symbol.name}. Rename one.")
        if _NO_NAME.search(symbol.name):
            raise InputError(
                f"In {name}, the symbol named {symbol.name} would be read as a formula. Rename it."
            )
        is_applied = isinstance(symbol, Function) or spelling != symbol.name
        if symbol.name in BARE_TERMS or (
            is_applied and symbol.name in (*_APPLIED_TERMS, *FUNCTION_SPELLINGS)
        ):
            raise InputError(
                f"In {name}, {spelling} is {kind}, but it would be read as the built-in {symbol.name}. Rename it."
            )
    cited = tuple((own.statement, own.failure, own.hypotheses) for own in theorem.citations)
    for part in subparts((theorem.statement, theorem.failure, theorem.hypotheses, cited)):
        if isinstance(part, Binder) and part.note in BARE_TERMS:
            raise InputError(
                f"In {name}, {part.note} is a bound variable, but it would be read as the built-in {part.note}. "
                "Rename it."
            )


def _in_order(theorem: Theorem) -> list[Symbol | Variable]:
    free, everything = theorem.symbols, subparts((theorem.statement, theorem.failure, theorem.hypotheses))
    return list(dict.fromkeys(p for p in everything if isinstance(p, Symbol | Variable) and p in free))


def _home(symbol: object) -> str:
    home = getattr(symbol, "prior", None) or getattr(symbol, "of", None) or getattr(symbol, "within", None)
    return f"{type(symbol).__name__} {getattr(home, 'name', type(home).__name__)}"


def _spelling(part: object) -> str:
    """As it prints, with a dot for each variable that is bound further out."""
    if not reach(part):
        return str(part)
    args = ", ".join(map(_spelling, getattr(part, "args", ())))
    return (f"{part.name}({args})" if args else part.name) if isinstance(part, Symbol) else "."


def _kind(symbol: Symbol | Variable) -> str:
    args = getattr(symbol, "args", ())
    is_indexed = (
        all(isinstance(arg, Expr) for arg in args) and isinstance(symbol, Class) and not samples(args)
    )
    fixed = "" if args and not is_indexed else ", fixed in advance"
    match symbol:
        case Sample(size=size):
            return f"a sample of size {size}"
        case Stream():
            return "an endless sample"
        case Member(of=Subsets()):
            return f"{'any' if fixed else 'a'} set of positions in {_spelling(symbol.of)}{fixed}"
        case Signs(size=size):
            return f"a vector of {size} fair signs"
        case Class(within=within):
            return ("a class" if within is None else f"a subset of {_spelling(within)}") + fixed
        case Member(of=of):
            return f"{'any' if fixed else 'a'} member of {_spelling(of)}{fixed}"
        case Prior(of=of):
            return f"a distribution on {_spelling(of)}{fixed}"
        case Posterior(prior=prior):
            return f"a distribution with a finite divergence from {_spelling(prior)}{fixed}"
        case Function(sorts=sorts):
            takes = " and ".join(_SORTS[sort] for sort in sorts)
            return (
                f"a bounded function of {takes}"
                if symbol.is_bounded
                else f"a function of {takes}, perhaps unbounded"
            )
    return f"any point{fixed}" if isinstance(symbol, Point) else "a parameter"
