"""Equates terms whose indices, limits or arguments are equal, as in w(k + 1 - 1). The prover does not see those."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from symbound.formula.nodes import Apply, Expr, Relation, Variable, replace
from symbound.kernel import logic
from symbound.kernel.nodes import Node, Symbol, children, fresh, reach, rewrite
from symbound.kernel.scalar import opaque_terms
from symbound.kernel.terms import Draws, Excerpt, Integral, Sum, Value
from symbound.kernel.theorem import Theorem
from symbound.rules.workspace import attempt, current, deduce, knowing, neat, relations_of, settle


def tidied(expr: Expr) -> tuple[Expr, list[Theorem]]:
    """The formula with tidy arguments in its terms, and the equations that show it."""
    equations: list[Theorem] = []
    for term in opaque_terms([expr]):
        own = _rewritten(term, [(old, neat(old)) for old in _arguments(term) if isinstance(old, Apply)])
        expr = replace(expr, {term: logic.relation_of(own[-1], "==").right} if own else {})
        equations += own
    return expr, equations


def equated(relations: Iterable[Relation]) -> list[Theorem]:
    """Equations between those terms of the relations that differ only in arguments that are equal."""
    equations = []
    for a, b in combinations(opaque_terms(relations), 2):
        if _skeleton(a) == _skeleton(b):
            pairs = list(zip(_arguments(a), _arguments(b), strict=True))
            # The longer form goes, since a short one such as n may also stand elsewhere in the term.
            equations += _rewritten(a, [(x, y) for x, y in pairs if len(str(x)) >= len(str(y))])
            equations += _rewritten(b, [(y, x) for x, y in pairs if len(str(x)) < len(str(y))])
    return equations


def _rewritten(term: Expr, changes: list[tuple[Expr, Expr]]) -> list[Theorem]:
    equations = []
    for old, new in sorted(dict.fromkeys(changes), key=lambda change: -len(str(change[0]))):
        if old != new and (same := attempt(Relation(old, "==", new))):
            hole = fresh(Variable("x"), term)
            context = _with(term, {old: hole})
            equation = logic.congruence(same, hole, context)
            (stated,) = relations_of(equation)
            if _is_known(stated.right) and not _is_known(term):
                # The kernel asks that the term which it starts from be finite.
                back = logic.congruence(settle(deduce(Relation(new, "==", old), same)), hole, context)
                with knowing(back):
                    equation = settle(deduce(stated, back))
            equations.append(equation)
            term = stated.right
    return equations


def _is_known(term: Expr) -> bool:
    return any(term in opaque_terms(relations_of(fact)) for fact in current.get().facts)


def _with(term: Expr, values: dict[Expr, Expr]) -> Expr:
    return rewrite(term, lambda part, _: part if isinstance(part, Draws) else values.get(part))


def _skeleton(part: object) -> object:
    own = list(_own_arguments(part))
    if not isinstance(part, Node | Apply | Relation | tuple) or isinstance(part, Draws):
        return part
    inner = (c for child in children(part) for c in (child if isinstance(child, tuple) else (child,)))
    label = type(part), getattr(part, "op", None), getattr(part, "sign", None)
    return label, *(None if child in own else _skeleton(child) for child in inner)


def _arguments(part: object) -> list[Expr]:
    inner = () if isinstance(part, Draws) else children(part)
    return [*_own_arguments(part), *(arg for child in inner for arg in _arguments(child))]


def _own_arguments(part: object) -> Iterator[Expr]:
    own = getattr(part, "args", ()) if isinstance(part, Value | Symbol) else ()
    if isinstance(part, Excerpt | Sum | Integral):
        own = part.parts[1 if isinstance(part, Excerpt) else 2 :]
    return (arg for arg in own if isinstance(arg, Expr) and not reach(arg) and not opaque_terms([arg]))
