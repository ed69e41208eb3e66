"""To the kernel, a relation also says that its terms are finite. A reader must be told, unless it is evident.

It is evident of a term that lies below something finite, and is not negative or lies above something finite too.
"""

from collections.abc import Iterable, Iterator, Sequence

from symbound.formula.nodes import ONE, ZERO, Expr, Relation
from symbound.kernel.finiteness import conditions, defined, is_nonnegative
from symbound.kernel.nodes import Binder, Node, subparts
from symbound.kernel.terms import (
    Clause,
    Dimension,
    Divergence,
    ForAll,
    Mean,
    Statement,
    Sum,
    Supremum,
    Total,
    fold,
    plain,
    unfold,
)


def also_finite(hypotheses: Sequence[Statement]) -> list[Statement]:
    """The hypotheses that a reader needs beside these."""
    found: list[Statement] = []
    for hypothesis in hypotheses:
        variables, clause = unfold(hypothesis)
        others = [*_at_hand(hypotheses, hypothesis), *_at_hand(found, hypothesis)]
        for said in _unseen(clause.relations, others, hypotheses):
            found.append(fold(variables, Clause((said,), clause.given)))
    return [own for own in dict.fromkeys(found) if own not in hypotheses]


def with_finite_conditions(statement: Statement, hypotheses: Sequence[Statement]) -> Statement:
    """The same for the conditions inside a conclusion."""
    variables, clause = unfold(statement)
    unseen = _unseen(clause.given, _at_hand(hypotheses, statement), hypotheses)
    return fold(variables, Clause(clause.relations, (*unseen, *clause.given))) if unseen else statement


def _at_hand(hypotheses: Iterable[Statement], beside: Statement) -> Iterator[Relation]:
    """Their relations, of those that hold wherever the statement speaks."""
    variables, clause = unfold(beside)
    for hypothesis in hypotheses:
        own, stated = unfold(hypothesis)
        is_as_wide = {*own} <= {*variables} and {*stated.given} <= {*clause.given}
        yield from stated.relations if is_as_wide else ()


def _unseen(
    relations: Sequence[Relation], others: Iterable[Relation], hypotheses: Sequence[Statement]
) -> list[Relation]:
    known, said = [*relations, *others], list[Relation]()
    while needed := _needed(tuple(relations), _evident([*known, *said], hypotheses)):
        # What lies below another term may become evident once that one is said.
        tops = [own.left for own in _both_ways(relations) if own.sign[0] == "<"]
        term = min(needed, key=lambda own: own in tops)
        said.append(term >= 1 if _is_a_size(term) else defined(term))
    return said


def _needed(part: object, finite: Sequence[Expr]) -> list[Expr]:
    """The terms in it that are finite only if that is supposed."""
    parts = plain(*map(defined, finite)).closed_parts
    return [
        need.left
        for need in conditions(part, parts.__contains__) or ()
        if need == defined(need.left) and isinstance(need.left, Node) and not _has_few_terms(need.left)
    ]


def _evident(relations: Sequence[Relation], hypotheses: Sequence[Statement]) -> list[Expr]:
    finite = [own.left for own in relations if own == defined(own.left)]
    finite += [own.left for own in relations if _is_a_size(own.left) and own == (own.left >= 1)]
    while True:
        bounds = [own for own in _both_ways(relations) if not _needed(own.right, finite)]
        above = [own.left for own in bounds if own.sign in ("<", "<=", "==") and isinstance(own.left, Node)]
        below = [own.left for own in bounds if own.sign in (">", ">=", "==")]
        more = [own for own in above if own not in finite and (own in below or _has_a_floor(own, hypotheses))]
        if not more:
            return finite
        finite += more


def _has_a_floor(term: Expr, hypotheses: Sequence[Statement]) -> bool:
    if isinstance(term, Sum | Total) and not is_nonnegative(term):
        stated = [own.body for own in hypotheses if isinstance(own, ForAll) and own.sort == term.sort]
        signs = (own for each in stated if isinstance(each, Clause) for own in _both_ways(each.relations))
        return any((own.left, own.sign[0], own.right) == (term.body, ">", ZERO) for own in signs)
    return is_nonnegative(term) or isinstance(term, Supremum)


def _both_ways(relations: Iterable[Relation]) -> list[Relation]:
    return [own for stated in relations for own in (stated, stated.mirrored())]


def _has_few_terms(term: Expr) -> bool:
    operators = [own for own in subparts(term) if isinstance(own, Binder | Dimension | Divergence)]
    return all(isinstance(own, Mean) or (isinstance(own, Sum) and own.last is not None) for own in operators)


def _is_a_size(term: Expr) -> bool:
    return isinstance(term, Total) and term.body == ONE
