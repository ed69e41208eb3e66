"""All that is known of some opaque terms without a look at what the step compares."""

from collections.abc import Sequence

from symbound.reason.convexity import jensen_facts
from symbound.reason.draws import draw_facts
from symbound.reason.entries import entry_facts, total_facts
from symbound.reason.extrema import extremum_facts
from symbound.reason.identities import identities
from symbound.reason.normal import Normaliser
from symbound.reason.norms import norm_facts
from symbound.reason.signs import flip_facts
from symbound.typed.scalar import atoms
from symbound.typed.terms import Term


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
        found += identities(terms, algebra)
        return [*found, *total_facts(atoms(*terms, *found), algebra)]

    return list(algebra.recalled((is_equation, *parts), computed))
