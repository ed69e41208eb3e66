"""All that is known of some opaque terms without a look at what the step compares."""

from collections.abc import Sequence
from itertools import permutations

from symbound.reason.convexity import jensen_facts
from symbound.reason.draws import draw_facts
from symbound.reason.entries import entry_facts, total_facts
from symbound.reason.extrema import extremum_facts
from symbound.reason.identities import identities
from symbound.reason.integrals import substitution_facts
from symbound.reason.normal import Normaliser
from symbound.reason.norms import norm_facts
from symbound.reason.signs import flip_facts
from symbound.typed import operators as ops
from symbound.typed.scalar import atoms
from symbound.typed.terms import Term
from symbound.typed.types import Kind


def lemmas_on(parts: Sequence[Term], algebra: Normaliser, *, is_equation: bool) -> list[Term]:
    """`parts` are the atoms of a claim and of its premises, in normal form."""

    def computed() -> list[Term]:
        terms, letters = [part for part in parts if part.args], [part for part in parts if not part.args]
        found = [
            *jensen_facts(terms, algebra),
            *norm_facts(terms, letters, algebra, is_equation=is_equation),
            *extremum_facts(terms, algebra),
            *entry_facts(terms, algebra),
            *flip_facts(terms, algebra),
            *draw_facts(terms, algebra),
        ]
        sizes = [term for term in terms if term.op is ops.BARS and term.args[0].type.kind is Kind.SET]
        found += [a <= b for a, b in permutations(sizes, 2) if algebra.is_within(a.args[0], b.args[0])]
        found += identities(terms, algebra)
        found += [each for value in substitution_facts(terms, algebra) for each in (value.term, *value.given)]
        return [*found, *total_facts(atoms(*terms, *found), algebra)]

    return list(algebra.recalled((is_equation, *parts), computed))
