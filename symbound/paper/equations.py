"""An equation among the premises, put to use inside opaque terms, where the prover cannot see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbound.formula.nodes import Expr, Relation
from symbound.formula.tex.terms import (
    Kind,
    Term,
    descend,
    free_letters,
    hides_letters,
    map_terms,
    outer_terms,
)
from symbound.paper.facts import Fact
from symbound.paper.report.step import Origin


@dataclass(frozen=True)
class Replacement:
    old: Term
    new: Expr
    fact: Fact

    def __call__(self, expr: Expr) -> Expr:
        def replaced(term: Term) -> Expr:
            if term == self.old:
                return self.new
            # A premise never applies to a bound variable.
            if term.binds & free_letters(self.old - self.new):
                return term
            # A letter that the author puts in a limit is a count, and no other letter may become one.
            count = 1 if term.kind in (Kind.SUM, Kind.PRODUCT) else len(term.args)
            return term.with_args(*map(self, term.args[:count]), *term.args[count:])

        return map_terms(expr, replaced)


def replacements(goal: Relation, facts: Sequence[Fact]) -> Iterator[Replacement]:
    """Those that change the inside of one of the goal's terms."""
    inside = {*descend(*(arg for term in outer_terms(goal) for arg in term.args))}
    for fact in facts:
        left, right = fact.relation.left, fact.relation.right
        if fact.relation.sign != "==" or hides_letters(left - right):
            continue
        # In running text, "x = 0" is more often one case than a fact.
        if fact.premise.origin is Origin.INLINE and not (outer_terms(left) and outer_terms(right)):
            continue
        for old, new in ((left, right), (right, left)):
            if isinstance(old, Term) and old in inside and old not in descend(new):
                found = Replacement(old, new, fact)
                if goal.map(found) != goal:
                    yield found
                    break
