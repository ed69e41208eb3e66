"""The symbols of a term as a reader sees them: a letter with any indices, as in x_t, and calls such as f_t(x)."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from symbound.typed import operators as ops
from symbound.typed.memory import by_identity
from symbound.typed.terms import (
    ZERO,
    Apply,
    Binder,
    Bound,
    Constant,
    Term,
    Variable,
    label_of,
    rebuilt,
    replaced,
    respelt,
)
from symbound.typed.types import UNKNOWN, Type, function_to

PRIME = "^{'}"
_LETTER = re.compile(r"(?:\\[A-Za-z]+\{)+[^{}]*\}+|\\[A-Za-z]+|.")
_MARKS = re.compile(r"\^\{[^{}#]*\}")

_INDICES = frozenset("ijkt")


def is_symbol(term: Term) -> bool:
    return isinstance(term, Variable) or term.op is ops.AT


def head(symbol: Term) -> Variable:
    found = symbol.args[0] if symbol.args else symbol
    assert isinstance(found, Variable)
    return found


def shown(symbol: Term) -> tuple[Term, ...]:
    """Its indices, without the letters that it depends on unseen."""
    return symbol.args[1 : len(symbol.args) - len(head(symbol).hidden)]


def called(function: Term, *arguments: Term, pattern: str = "", value: Type = UNKNOWN) -> Term:
    """`pattern` has the brackets and separators, as in `#(#|#)`."""
    signature = Constant(pattern or f"#({','.join('#' * len(arguments))})", function_to(value))
    return Apply(ops.CALL, signature, function, *arguments)


def separators(call: Term) -> list[str]:
    """What stands between the arguments of a call, such as a comma or a bar."""
    signature = call.args[0]
    assert isinstance(signature, Constant)
    return signature.text.split("#")[2:-1]


def callee(term: Term) -> Term | None:
    """The symbol that a call applies, however many brackets follow it."""
    if term.op is not ops.CALL:
        return None
    return term.args[1] if is_symbol(term.args[1]) else callee(term.args[1])


def is_a_value_of(call: Term, like: Term, statement: Term, letters: Mapping[Term, str]) -> bool:
    """Whether both apply one function. `letters` has the author's for bound variables.

    What the statement says of f_i it says of any f_j, unless it has that i elsewhere too.
    """
    function, other = call.args[1], like.args[1]
    if not is_symbol(function) or letters.get(function, head(function).name) != head(other).name:
        return False
    elsewhere = replaced(statement, {like: ZERO}).free
    are_general = all(
        isinstance(index, Variable) and index.name in _INDICES and index not in elsewhere
        for index in shown(other)
    )
    is_any_call = like.args[2:] == ()
    return (are_general or shown(function) == shown(other)) and (
        is_any_call or (len(call.args), separators(call)) == (len(like.args), separators(like))
    )


@lru_cache(maxsize=4096)
def letter(name: str) -> str:
    """The letter that a name starts with, with its font and accents."""
    match = _LETTER.match(name)
    return match[0] if match else ""


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """A name without its indices. Marks such as a prime or a star stay."""
    first = letter(name)
    return first + "".join(_MARKS.findall(name[len(first) :]))


def symbols_in(*terms: Term) -> Iterator[Term]:
    """Each symbol, and each symbol in its indices. Bound variables are none."""
    pending = list(terms[::-1])
    while pending:
        term = pending.pop()
        if type(term) is Variable:
            yield term
        elif term.op is ops.AT:
            yield term
            pending += shown(term)[::-1]
        elif term.free:
            pending += term.args[::-1]


def is_spelt_alike(first: Term, second: Term) -> bool:
    """Whether they are equal but for the types of their letters."""
    if isinstance(first, Variable) and isinstance(second, Variable):
        return (first.name, first.hidden) == (second.name, second.hidden)
    if isinstance(first, Constant) and isinstance(second, Constant):
        return first.text == second.text
    if not first.args or (first.op, label_of(first), len(first.args)) != (
        second.op,
        label_of(second),
        len(second.args),
    ):
        return first == second
    return all(map(is_spelt_alike, first.args, second.args))


def stems_in(*terms: Term) -> frozenset[str]:
    return frozenset(stem(variable.name) for term in terms for variable in term.free)


def opened(term: Term) -> Term:
    """The term with the author's name back in each binder's body. It is to look at, and not to reason on."""
    return _opened(term) if term.has_binder else term


def _with_names(term: Term, scope: tuple[Variable, ...] = ()) -> Term:
    if isinstance(term, Bound):
        return scope[term.index] if term.index < len(scope) else term
    if isinstance(term, Binder):
        return Binder(term.variable, _with_names(term.body, (term.variable, *scope)))
    return respelt(
        term, [_with_names(arg, scope) if arg.loose or arg.has_binder else arg for arg in term.args]
    )


_opened = by_identity(_with_names)


def depending(body: Term, variable: Variable, depends: Callable[[Term], bool]) -> Term:
    """The body, with each symbol that `depends` made a function of the variable.

    So η under a sum over t becomes η(t), and no rule can take it for a constant.
    """
    if not body.free:
        return body
    if not is_symbol(body):
        return respelt(body, [depending(arg, variable, depends) for arg in body.args])
    old, indices = head(body), [depending(index, variable, depends) for index in body.args[1:]]
    if body == variable or variable.name in old.hidden or not depends(body):
        return rebuilt(body, [old, *indices]) if indices else body
    new = Variable(old.name, function_to(body.type), (*old.hidden, variable.name))
    return Apply(ops.AT, new, *indices, variable)
