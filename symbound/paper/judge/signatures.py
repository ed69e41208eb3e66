"""What a paper says of all the values of a function, as in ℓ: H × Z → [0, 1] and "|f(z)| ≤ B for all z"."""

from collections.abc import Iterator, Sequence

from symbound.paper.context.premises import Known
from symbound.typed import operators as ops
from symbound.typed.relations import conjuncts
from symbound.typed.symbols import called, head, is_symbol, opened
from symbound.typed.terms import Apply, Term, Variable, replaced, walk
from symbound.typed.types import REAL


def called_in(*terms: Term) -> frozenset[str]:
    """The names of the functions that they apply, bound ones too."""
    calls = (part for part in walk(*map(opened, terms)) if part.op is ops.CALL and is_symbol(part.args[1]))
    return frozenset(head(call.args[1]).name for call in calls)


def signatures_of(names: frozenset[str], knowns: Sequence[Known]) -> list[Known]:
    """The latest that is said of each function, if that bounds its values. `knowns` has the most recent first."""
    latest: dict[str, Known] = {}
    for known in knowns:
        for name in names.intersection(known.names):
            if name in {head(part.args[0]).name for part in _mappings(known.term)}:
                latest.setdefault(name, known)
    return [known for known in dict.fromkeys(latest.values()) if any(values_in(known.term))]


def _mappings(statement: Term) -> Iterator[Term]:
    return (part for part in conjuncts(statement) if part.op is ops.MAPS and is_symbol(part.args[0]))


def values_in(statement: Term) -> Iterator[tuple[Term, Term]]:
    """Each comparison that a signature makes of a value, with that value: a call without arguments."""
    for mapping in _mappings(statement):
        function, target = mapping.args[0], mapping.args[1].args[1]
        value = called(function, value=REAL)
        if target.op in (ops.INTERVAL, ops.LISTED):
            parts = conjuncts(Apply(ops.MEMBER, value, target))
            yield from ((part, value) for part in parts if part.op in ops.ORDERS)


def general_call(comparison: Term, quantified: frozenset[str]) -> Term | None:
    """The one call in it, if each argument is a letter for all values of which it is claimed."""
    calls = {part for part in walk(comparison) if part.op is ops.CALL}
    if comparison.op not in ops.ORDERS or len(calls) != 1 or comparison.has_binder:
        return None
    (call,) = calls
    letters = [each for arg in call.args[2:] for each in (arg.args if arg.op is ops.TUPLE else [arg])]
    are_general = all(isinstance(each, Variable) and each.name in quantified for each in letters)
    elsewhere = replaced(comparison, {call: Variable("")}).free
    is_plain = is_symbol(call.args[1]) and len({*letters}) == len(letters) and elsewhere.isdisjoint(letters)
    return call if are_general and is_plain and not any(each.hidden for each in elsewhere) else None
