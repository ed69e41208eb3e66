"""Names with a usual meaning, such as π, Γ and tr. They have it unless the paper describes them otherwise."""

import re
from collections.abc import Callable

from symbound.elaborate.table import Key, Source, Standing, Table
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.memory import by_identity
from symbound.typed.operators import Operator
from symbound.typed.symbols import callee, head, is_symbol
from symbound.typed.terms import ONE, PI, Apply, Constant, E, Term, Variable, respelt, walk

_FUNCTIONS: dict[tuple[str, int], Operator] = {
    **{(f"\\mathrm{{{name}}}", 1): ops.TRACE for name in ("tr", "Tr", "trace", "Trace")},
    **{
        (name, 2): ops.DIVERGENCE
        for name in (r"\mathrm{KL}", r"D_{\mathrm{KL}}", r"D_{KL}", r"D_{\mathrm{kl}}")
    },
    (r"\sin", 1): ops.SCALAR["sin"],
    (r"\cos", 1): ops.SCALAR["cos"],
    (r"\mathrm{erf}", 1): ops.SCALAR["erf"],
    (r"\det", 1): ops.DETERMINANT,
    (r"\mathrm{kl}", 2): ops.BINARY_KL,
    (r"\Gamma", 1): ops.SCALAR["Gamma"],
    ("W_{-1}", 1): ops.SCALAR["LambertWm1"],
}
_SIN, _COS, _SINH, _COSH = (ops.SCALAR[name] for name in ("sin", "cos", "sinh", "cosh"))
_QUOTIENTS: dict[str, Callable[[Term], Term]] = {
    r"\tan": lambda x: Apply(_SIN, x) / Apply(_COS, x),
    r"\cot": lambda x: Apply(_COS, x) / Apply(_SIN, x),
    r"\sec": lambda x: ONE / Apply(_COS, x),
    r"\csc": lambda x: ONE / Apply(_SIN, x),
    r"\coth": lambda x: Apply(_COSH, x) / Apply(_SINH, x),
}
"""Written out, so that their poles show."""
_USUAL_NAMES = frozenset((*(name for name, _ in _FUNCTIONS), *_QUOTIENTS))
_PARTIAL = re.compile(
    r"""\\(?:mathrm\{)?(?:
        a(?:rc?)?(?:sin|cos|sec|csc|cosh|tanh|coth)(?![A-Za-z])
        | (?:sin|cos|cosh|tanh|sinh(?!\^\{-1\}))\^\{-
        | (?:tan(?!\^\{-1\})|cot|sec|csc|coth|csch)(?![A-Za-z])
    )""",
    re.VERBOSE,
)
_GUESSED_FUNCTIONS = {
    ops.SCALAR["Gamma"]: r"$\Gamma$ is the gamma function",
    ops.SCALAR["LambertWm1"]: "$W_{-1}$ is a branch of Lambert's function",
}
"""Those whose letters often mean something else."""
USUAL = "usual"
"""The words of an entry which says that a name or a sign has its usual meaning."""


def is_described(table: Table, key: Key) -> bool:
    near, far = table.said(key)
    entry = next(iter((*near, *far)), None)
    return entry is not None and entry.words != USUAL


def with_conventions(term: Term, table: Table) -> Term:
    """The same object as last time if it is equal, since what is worked out of a term is kept by its identity."""
    if not _has_a_usual_name(term):
        return term
    found, last = _with_conventions(term, table), _last_result(term)
    found = next((each for each in last if each == found), found)
    last[:] = [found]
    return found


@by_identity
def _has_a_usual_name(term: Term) -> bool:
    names = (to_latex(part.args[1]) for part in walk(term) if part.op is ops.CALL and is_symbol(part.args[1]))
    return E.key in term.key or PI.key in term.key or not _USUAL_NAMES.isdisjoint(names)


@by_identity
def _last_result(_: Term) -> list[Term]:
    return []


def _with_conventions(term: Term, table: Table) -> Term:
    if not term.args:
        if isinstance(term, Constant) and term.key in (E.key, PI.key) and is_described(table, Key(term.text)):
            return Variable(term.text)
        return term
    args = [_with_conventions(arg, table) for arg in term.args]
    if term.op is ops.POWER and args[0] == E:
        return Apply(ops.EXP, args[1])
    if term.op is ops.CALL and is_symbol(function := args[1]) and not head(function).hidden:
        op = _FUNCTIONS.get((name := to_latex(function), len(args) - 2))
        if op and not _is_redefined(table, op, head(function).name):
            return Apply(op, *args[2:], written=term.written if isinstance(term, Apply) else "")
        quotient = _QUOTIENTS.get(name) if len(args) == 3 else None
        if quotient and not _is_redefined(table, ops.DIVIDE, head(function).name):
            return quotient(args[2])
    return respelt(term, args)


def guessed_meaning(op: Operator | None, table: Table) -> str | None:
    """What is taken for granted in reading a name as this operator."""
    keys = [Key(r"\mathrm{kl}", is_called) for is_called in (False, True)] if op is ops.BINARY_KL else []
    if any(
        entry.standing is Standing.UNCLEAR for key in keys for group in table.said(key) for entry in group
    ):
        return r"$\mathrm{kl}$ is the divergence between two Bernoulli laws"
    return _GUESSED_FUNCTIONS.get(op) if op else None


def may_lack_a_value(term: Term) -> bool:
    """Whether it calls a standard function, such as arcsin, whose domain the prover does not know."""
    function = callee(term)
    return function is not None and _PARTIAL.match(to_latex(function)) is not None


def _is_redefined(table: Table, op: Operator, name: str) -> bool:
    """Any word on a letter such as Γ counts. A name such as tr must be declared, defined or called something else."""
    keys = (Key(name), Key(name, is_called=True))
    if op in _GUESSED_FUNCTIONS:
        said = (entry for key in keys for group in table.said(key) for entry in group)
        is_only_called = all(
            entry.source is Source.INFERRED and not (entry.words or entry.type) for entry in said
        )
        return not is_only_called and any(is_described(table, key) for key in keys)
    entries = [entry for key in keys for group in table.said(key) for entry in group]
    if any(entry.words == USUAL for entry in entries):
        return False
    if op in (ops.DIVERGENCE, ops.BINARY_KL):
        # Papers define these in many equivalent ways, and what is taken for granted of each is printed.
        return any(entry.source is Source.DECLARED for entry in entries)
    return any(entry.source is Source.DECLARED or entry.standing is Standing.UNCLEAR for entry in entries)
