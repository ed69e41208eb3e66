"""All that is known of some opaque terms without a look at what the step compares."""

from collections.abc import Sequence
from itertools import permutations

from symbound.reason.algebra import is_finite_range
from symbound.reason.convexity import jensen_facts
from symbound.reason.divergences import divergence_facts
from symbound.reason.draws import draw_facts
from symbound.reason.entries import below_the_largest_entry, entry_facts, total_facts
from symbound.reason.entropies import entropy_facts
from symbound.reason.extrema import extremum_facts
from symbound.reason.identities import identities
from symbound.reason.integrals import substitution_facts
from symbound.reason.monotone import monotone_facts
from symbound.reason.normal import Normaliser
from symbound.reason.norms import norm_facts
from symbound.reason.ranges import below_the_largest
from symbound.reason.signs import flip_facts
from symbound.typed import operators as ops
from symbound.typed.scalar import atoms
from symbound.typed.terms import ZERO, Term, binder_of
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
            *below_the_largest_entry(terms, algebra),
            *flip_facts(terms, algebra),
            *draw_facts(terms, algebra),
            *divergence_facts(terms, letters, algebra),
            *entropy_facts(terms, algebra),
            *monotone_facts(terms, algebra),
            *(term > ZERO for term in terms if _is_a_positive_sum(term, algebra)),
        ]
        sizes = [term for term in terms if term.op is ops.BARS and term.args[0].type.kind is Kind.SET]
        found += [a <= b for a, b in permutations(sizes, 2) if algebra.is_within(a.args[0], b.args[0])]
        largest = [each for each in atoms(*found) if each.op is ops.SUPREMUM and each not in terms]
        found += below_the_largest([*largest, *(each for each in terms if each.op is ops.SUM)], algebra)
        found += identities(terms, algebra)
        found += [each for value in substitution_facts(terms, algebra) for each in (value.term, *value.given)]
        return [*found, *total_facts(atoms(*terms, *found), algebra)]

    return list(algebra.recalled((is_equation, *parts), computed))


def _is_a_positive_sum(term: Term, algebra: Normaliser) -> bool:
    if term.op is not ops.SUM or not (term.type.is_number and is_finite_range(domain := term.args[0])):
        return False
    is_positive = algebra.extent(binder_of(term).body).is_positive and algebra.is_whole(domain.args[0])
    return is_positive and bool(algebra.decides(domain.args[0] <= domain.args[1]))
