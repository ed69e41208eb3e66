"""Terms: variables, constants, applications and binders. Building a term gives it its type.

    >>> i, n = Variable("i", INTEGER), Variable("n", INTEGER)
    >>> total = Apply(ops.SUM, Apply(ops.RANGE, ONE, n), bind(i, i * i))
    >>> str(total.type), total.free == {n}
    ('integer', True)

A bound variable is a de Bruijn index, so terms that differ only in its name are equal, and substitution cannot
capture.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from operator import is_
from typing import TypeAlias

from symbound.errors import InputError
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.types import INTEGER, PROPOSITION, REAL, UNKNOWN, Type, function_to, set_of

MAX_SIZE = 20_000
Operand: TypeAlias = "Term | int | Fraction"
_NOTHING: frozenset[Variable] = frozenset()
_MOST_SHARED = 5000
_singletons: dict[str, frozenset[Variable]] = {}
"""Equal variables share their `free`. One that held itself would be a cycle for the collector."""
_unions: dict[frozenset[Variable], frozenset[Variable]] = {}


class IllTyped(InputError):
    """An operator was given arguments that it cannot take."""


class TooLarge(InputError):
    """A term has more parts than `MAX_SIZE`."""


class Term:
    """`==` compares structure. The arithmetic signs build terms, and so do `<`, `<=`, `>=` and `>`."""

    __slots__ = ("args", "atoms", "free", "key", "loose", "op", "size", "type")
    op: Operator | None
    args: tuple[Term, ...]
    type: Type
    free: frozenset[Variable]
    loose: int
    """How many binders it must stand under for all its indices to be bound."""
    size: int
    atoms: tuple[Term, ...]
    """Set by `scalar.atoms` when it is first asked."""
    key: str
    """Equal for equal terms only. It orders the terms of a normal form. Marks from Latin-1 halve its size."""

    def _set(self, type: Type, key: str, loose: int = 0) -> None:
        self.type, self.key, self.free, self.loose, self.size = type, key, _NOTHING, loose, 1
        self.op, self.args = None, ()

    @property
    def has_binder(self) -> bool:
        """It may also be true of a term with the sign § in a name."""
        return "§" in self.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self.key == other.key)

    def __repr__(self) -> str:
        return self.key

    def __add__(self, other: Operand) -> Term:
        return Apply(ops.ADD, self, as_term(other))

    def __sub__(self, other: Operand) -> Term:
        return Apply(ops.SUBTRACT, self, as_term(other))

    def __mul__(self, other: Operand) -> Term:
        return Apply(ops.MULTIPLY, self, as_term(other))

    def __truediv__(self, other: Operand) -> Term:
        return Apply(ops.DIVIDE, self, as_term(other))

    def __pow__(self, other: Operand) -> Term:
        return Apply(ops.POWER, self, as_term(other))

    def __neg__(self) -> Term:
        return Apply(ops.NEGATE, self)

    def __abs__(self) -> Term:
        return Apply(ops.ABS, self)

    def __lt__(self, other: Operand) -> Term:
        return Apply(ops.LESS, self, as_term(other))

    def __le__(self, other: Operand) -> Term:
        return Apply(ops.AT_MOST, self, as_term(other))

    def __ge__(self, other: Operand) -> Term:
        return Apply(ops.AT_LEAST, self, as_term(other))

    def __gt__(self, other: Operand) -> Term:
        return Apply(ops.GREATER, self, as_term(other))


class Variable(Term):
    """A letter, or an indexed family.

    The name is LaTeX. That of a family has a `#` for each index, as in `x_{#}`. `hidden` names the bound letters that
    it depends on without showing them; those are passed after the indices that it shows.
    """

    __slots__ = ("hidden", "name")

    def __init__(self, name: str, type: Type = UNKNOWN, hidden: tuple[str, ...] = ()) -> None:
        self.name, self.hidden = name, hidden
        key = f"«{'@'.join((name, *hidden)) if hidden else name}:{type.text}»"
        self.type, self.key, self.loose, self.size, self.op, self.args = type, key, 0, 1, None, ()
        if (free := _singletons.get(key)) is None:
            if len(_singletons) >= _MOST_SHARED:
                _singletons.clear()
            free = _singletons[key] = frozenset({self})
        self.free = free


class Constant(Term):
    """A numeral, a named number or set, or a label."""

    __slots__ = ("text", "value")

    def __init__(self, text: str, type: Type = UNKNOWN, value: Fraction | None = None) -> None:
        self.text, self.value = text, value
        self._set(type, f"¢{text}:{type.text}¢" if value is None else str(value))


class Bound(Term):
    """The variable of the binder that lies `index` binders further out."""

    __slots__ = ("index",)

    def __init__(self, index: int, type: Type) -> None:
        self.index = index
        self._set(type, f"${index}:{type.text}", index + 1)


class Binder(Term):
    """A function of one variable. `variable` gives it a type, and a name to print."""

    __slots__ = ("body", "variable")

    def __init__(self, variable: Variable, body: Term) -> None:
        self.variable, self.body = variable, body
        self.type, self.key, self.free = function_to(body.type), f"§{body.key}", body.free
        self.loose, self.size, self.op, self.args = (
            body.loose and body.loose - 1,
            body.size + 1,
            None,
            (body,),
        )

    def at(self, value: Term) -> Term:
        """The body, with the value for the variable."""
        assert not (self.loose or value.loose)
        return _put(self.body, 0, value, value.key == self.variable.key) if self.body.loose else self.body

    @property
    def is_vacuous(self) -> bool:
        """Whether the body makes no use of the variable."""
        return not _uses(self.body, 0)


# These are no inner functions, since one that calls itself leaves a cycle for the collector at each use.
def _put(term: Term, depth: int, value: Term, is_spelt_alike: bool) -> Term:
    """For a term that holds the index `depth`."""
    if type(term) is Apply:
        args = []
        for arg in term.args:
            args.append(_put(arg, depth, value, is_spelt_alike) if arg.loose > depth else arg)
        return _applied(term.op, args, term.label, term.written if is_spelt_alike else "")
    if type(term) is Binder:
        return Binder(term.variable, _put(term.body, depth + 1, value, is_spelt_alike))
    return value


def _uses(term: Term, depth: int) -> bool:
    if isinstance(term, Bound):
        return term.index == depth
    inner = depth + isinstance(term, Binder)
    return term.loose > depth and any(_uses(arg, inner) for arg in term.args)


def _closed(term: Term, depth: int, variable: Variable, spared: Callable[[Term], bool] | None) -> Term:
    key = variable.key  # To search a key for it is far quicker than to search a set of terms.
    if spared and spared(term):
        return term
    if not term.args:
        return Bound(depth, variable.type) if term.key == key else term
    depth += type(term) is Binder
    args = []
    for arg in term.args:
        args.append(_closed(arg, depth, variable, spared) if key in arg.key else arg)
    return respelt(term, args)


class Apply(Term):
    """An operator applied. `written` is how the author wrote it, where that is known, and is never compared."""

    __slots__ = ("label", "written")
    op: Operator

    def __init__(self, op: Operator, *args: Term, label: str = "", written: str = "") -> None:
        self._build(op, args, label, written)

    def _build(self, op: Operator, args: tuple[Term, ...], label: str, written: str) -> None:
        if (op.arity != len(args) and op.arity is not None) or (op.binds and type(args[1]) is not Binder):
            raise IllTyped(f"These are not the arguments of {op.name}.")
        size, loose, free, is_new = 1, 0, _NOTHING, False
        types, keys = [], []
        for arg in args:
            size += arg.size
            if arg.loose > loose:
                loose = arg.loose
            if not free:
                free = arg.free
            elif not arg.free <= free:
                free = free | arg.free
                is_new = True
            types.append(arg.type)
            keys.append(arg.key)
        if size > MAX_SIZE:
            raise TooLarge(f"A term may have at most {MAX_SIZE:,} parts.")
        if is_new:
            if len(_unions) >= _MOST_SHARED:
                _unions.clear()
            free = _unions.setdefault(free, free)
        self.op, self.args, self.label, self.written = op, args, label, written
        self.type, self.free, self.loose, self.size = op.rule(types), free, loose, size
        self.key = f"{op.name}{label and f'¦{label}¦'}({','.join(keys)})"


def _applied(op: Operator, args: list[Term], label: str, written: str) -> Apply:
    """To call a class with keywords takes as long as to build the term."""
    term = object.__new__(Apply)
    term._build(op, tuple(args), label, written)
    return term


def numeral(value: int | Fraction, text: str = "") -> Constant:
    """A number that is not negative, with its digits as they were written."""
    return Constant(text or str(value), INTEGER if value.denominator == 1 else REAL, Fraction(value))


_whole = lru_cache(maxsize=256)(numeral)


def as_term(value: Operand) -> Term:
    if isinstance(value, Term):
        return value
    top: Term = _whole(abs(value.numerator))
    top = -top if value < 0 else top
    return top if value.denominator == 1 else top / _whole(value.denominator)


ZERO, ONE, TWO = numeral(0), numeral(1), numeral(2)
E, PI, INFINITY = Constant("e", REAL), Constant("\\pi", REAL), Constant("\\infty")
DOTS = Constant("\\dots")
"""It stands for other things at each place, so it is no value of its own."""
REALS, INTEGERS = Constant("\\mathbb{R}", set_of(REAL)), Constant("\\mathbb{Z}", set_of(INTEGER))
OTHERWISE = Constant("\\text{otherwise}", PROPOSITION)


def value_of(term: Term) -> Fraction | None:
    """The rational that a numeral, a negated one or a quotient of them stands for."""
    if isinstance(term, Constant):
        return term.value
    if term.op is ops.NEGATE or term.op is ops.DIVIDE:
        top, *bottom = map(value_of, term.args)
        if top is not None and all(bottom):
            return top / bottom[0] if bottom and bottom[0] else -top
    return None


def label_of(term: Term) -> str:
    return term.label if isinstance(term, Apply) else ""


def equal(left: Term, right: Term) -> Term:
    return Apply(ops.EQUAL, left, right)


def exp(exponent: Term) -> Term:
    return Apply(ops.EXP, exponent)


def averaged(body: Term, op: Operator = ops.MEAN) -> Term:
    """A mean, a variance or a probability that does not say what is drawn."""
    return Apply(op, Apply(ops.DRAW), Binder(Variable(""), body))


def has_dots(operand: Term) -> bool:
    """Whether it is an ellipsis, or one that has run into the next operand."""
    return operand == DOTS or (operand.op is ops.OTHER and DOTS in (*operand.args[:1], *operand.args[-1:]))


def rebuilt(term: Term, args: list[Term], written: str = "") -> Term:
    """The same application or binder, on other arguments."""
    if len(args) == len(term.args) and all(map(is_, args, term.args)):
        return term
    if type(term) is Apply:
        return _applied(term.op, args, term.label, written)
    assert isinstance(term, Binder)
    return Binder(term.variable, args[0])


def respelt(term: Term, args: list[Term]) -> Term:
    """`rebuilt`, for a change that leaves the author's spelling true."""
    return rebuilt(term, args, term.written if type(term) is Apply else "")


def bind(variable: Variable, body: Term, spared: Callable[[Term], bool] | None = None) -> Binder:
    """The body as a function of the variable. In a part that is `spared`, the variable stays free."""
    return Binder(variable, _closed(body, 0, variable, spared) if variable in body.free else body)


def binder_of(term: Term) -> Binder:
    """The binder of a sum, a mean or the like."""
    binder = term.args[1]
    assert isinstance(binder, Binder)
    return binder


def walk(*terms: Term) -> Iterator[Term]:
    """Every part, parents first, from left to right. A part under a binder may have loose indices."""
    pending = list(terms[::-1])
    while pending:
        term = pending.pop()
        yield term
        if term.args:
            pending += term.args[::-1]


def occurs(part: Term, term: Term) -> bool:
    return part.key in term.key and any(each.key == part.key for each in walk(term))


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts all at once, the outermost first."""
    if term in replacements:
        return replacements[term]
    return rebuilt(term, [replaced(arg, replacements) for arg in term.args])
