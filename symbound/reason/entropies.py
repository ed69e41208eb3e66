"""Entropies and mutual informations, each as a combination of joint entropies, and Shannon's inequalities."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from symbound.elaborate.spelling import bare, is_capital, is_script
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import callee, head, is_symbol, separators
from symbound.typed.terms import ZERO, Apply, Term, equal
from symbound.typed.types import Kind

_ENTROPIES, _INFORMATIONS = ("H", "\\mathrm{H}"), ("I", "\\mathrm{I}")
_MOST_GROUPS = 8
Group = frozenset[Term]


def entropy_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    """H(X) alone may be any function, so one of the terms must show a bar or a semicolon."""
    parsed = {term: parts for term in terms if (parts := _parts(term))}
    is_telling = any({*separators(term)} & {"|", ";"} for term in parsed)
    if not is_telling or not algebra.assumes(Condition(Need.ENTROPY)):
        return
    groups: dict[Group, None] = {}
    for term, (first, second, given) in parsed.items():
        if second:
            value = _joint(first | given) + _joint(second | given) - _joint(first | second | given)
        else:
            value = _joint(first | given)
        yield equal(term, value - _joint(given))
        groups |= dict.fromkeys((first | given, second | given, first | second | given, given))
    known = [group for group in groups if group][:_MOST_GROUPS]
    for one, other in combinations(known, 2):
        if not (one <= other or other <= one):
            yield _joint(one | other) + _joint(one & other) <= _joint(one) + _joint(other)
    has_entropies = any(not second for _, second, _ in parsed.values())
    if has_entropies and algebra.assumes(Condition(Need.DISCRETE)):
        yield from (_joint(a) <= _joint(b) for a, b in permutations([frozenset(), *known], 2) if a < b)


def _is_a_variable(given: Term) -> bool:
    """At one value y or on one event E, the entropy may exceed H(X)."""
    name = head(given).name
    is_an_event = given.type.kind in (Kind.SET, Kind.PROPOSITION) or is_script(name) or bare(name) == "E"
    return is_capital(name) and not is_an_event


def _joint(group: Group) -> Term:
    members = sorted(group, key=lambda each: each.key)
    return Apply(ops.VALUE, Apply(ops.TUPLE, *members), label="entropy") if members else ZERO


def _parts(term: Term) -> tuple[Group, Group, Group] | None:
    """The A, B and C of I(A; B | C). An entropy has no B."""
    function = callee(term)
    if function is None or function.args or not term.type.is_number:
        return None
    marks, groups = separators(term), [set[Term](), set[Term](), set[Term]()]
    wanted = (
        [";"] if to_latex(function) in _INFORMATIONS else [] if to_latex(function) in _ENTROPIES else None
    )
    if wanted is None or [mark for mark in marks if mark != ","] not in (wanted, [*wanted, "|"]):
        return None
    place = 0
    for mark, argument in zip((",", *marks), term.args[2:], strict=True):
        place = {";": 1, "|": 2}.get(mark, place)
        groups[place].update(argument.args if argument.op is ops.TUPLE else [argument])
    if not all(is_symbol(each) for group in groups for each in group):
        return None
    if not all(map(_is_a_variable, groups[2])):
        return None
    first, second, given = map(frozenset, groups)
    return first, second, given
