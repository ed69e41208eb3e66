"""The events inside probabilities and indicators."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from symbound.formula.nodes import ONE, Expr, Relation
from symbound.formula.tex.terms import Kind, Term, descend, free_letters
from symbound.paper.normal import Normaliser
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Spelling, letters_in

_OF_EVENTS = (Kind.PROBABILITY, Kind.INDICATOR)
_BOUNDS = frozenset("BDKMNRT")


def _inequality(event: Expr) -> Relation | None:
    if not (isinstance(event, Term) and event.kind is Kind.EVENT and event.head in (("<",), ("\\le",))):
        return None
    return Relation(event.args[0], "<" if event.head == ("<",) else "<=", event.args[1])


def _is_one_event(event: Expr) -> bool:
    if not (isinstance(event, Term) and event.kind in (Kind.EVENT, Kind.VERBATIM)):
        return False
    return bool(known.RELATIONS & {*event.head}) and not {"\\vee", "\\cup", *known.IMPLICATIONS} & {
        *event.head
    }


def _may_be_a_range(event: Expr, others: Sequence[Expr]) -> bool:
    """In Pr[S_k > 0, k ≤ n] the second clause says for which k the first holds."""
    assert isinstance(event, Term)
    parts = [node for node in descend(*event.args) if isinstance(node, Term)]
    names = letters_in([part.head[0] for part in parts if part.is_variable] or event.head[:1])
    small = {name for name in names if name.lstrip("\\").islower()}
    is_plain = names - small <= _BOUNDS and all(part.kind is not Kind.CALL for part in parts)
    is_index = any(small & letters_in(part.head[1:]) for part in descend(*others) if isinstance(part, Term))
    return is_index or (is_plain and any(small & free_letters(other) for other in others))


def _conjuncts(term: Term) -> tuple[Spelling, tuple[Expr, ...], tuple[Expr, ...]] | None:
    """The operator with any quantifiers, the events that all hold, and those that are given."""
    if term.kind not in _OF_EVENTS or not term.args or term.head[-1] != ")":
        return None
    opening = len(term.head) - len(term.args) - 1
    marks = term.head[opening + 1 : -1]
    count = marks.index("|") + 1 if "|" in marks else len(term.args)
    events = term.args[:count]
    is_list = {*marks[: count - 1]} <= {","} and all(map(_is_one_event, events))
    if not is_list or any(_may_be_a_range(one, [e for e in events if e != one]) for one in events):
        return None
    return term.head[:opening] + marks[count - 1 :], events, term.args[count:]


def differing_inequalities(first: Term, second: Term) -> tuple[Relation, Relation] | None:
    """If the two are alike but for one inequality, which one has in place of the other's."""
    a, b = _conjuncts(first), _conjuncts(second)
    if a is None or b is None or (a[0], a[2]) != (b[0], b[2]):
        return None
    own, other = ([_inequality(event) for event in x[1] if event not in y[1]] for x, y in ((a, b), (b, a)))
    if not len(own) == len(other) == 1 or own[0] is None or other[0] is None:
        return None
    return own[0], other[0]


def event_facts(terms: Sequence[Term], normaliser: Normaliser) -> Iterator[Relation]:
    """A longer list of events is less likely, and an event and its negation share all the probability."""
    for first, second in permutations([term for term in terms if term.kind in _OF_EVENTS], 2):
        a, b = _conjuncts(first), _conjuncts(second)
        if a is None or b is None or (a[0], a[2]) != (b[0], b[2]):
            continue
        if {*a[1]} >= {*b[1]}:
            yield first <= second
        elif not {"\\forall", "\\exists"} & {*a[0]} and _are_opposite(a[1], b[1], normaliser):
            yield Relation(first + second, "==", ONE)


def _are_opposite(first: Sequence[Expr], second: Sequence[Expr], normaliser: Normaliser) -> bool:
    a, b = first[0], second[0]
    if not (len(first) == len(second) == 1 and isinstance(a, Term) and isinstance(b, Term)):
        return False
    if (a.head, b.head) == (("=",), ("\\ne",)):
        return not normaliser.expand(abs(a.args[1] - a.args[0]) - abs(b.args[1] - b.args[0]))
    # A vector may be neither below another nor above it.
    is_pair = (a.head, b.head) == (("<",), ("\\le",)) and not any(map(normaliser.arrays.holds, a.args))
    return is_pair and not normaliser.expand(a.args[1] - a.args[0] + b.args[1] - b.args[0])
