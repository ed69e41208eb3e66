"""The paper's laws at values that put their terms among those of a claim, once both are in normal form.

A move needs a part of the goal to look like a part of the law. ⟨g, v⟩ ≤ ⟨g, y⟩ bears on ⟨g, x - v⟩ all the same.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from symbound.facts.law import Law, Provenance, is_slot
from symbound.reason.following.checker import Use
from symbound.reason.following.matching import Matcher, as_an_inner_product, is_open
from symbound.reason.following.substitution import Values, substituted
from symbound.reason.norms import as_a_form
from symbound.typed import operators as ops
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import IllTyped, Term, TooLarge

_MOST_OF_ONE_LAW = 4
_MOST_TERMS = 12


class Instances:
    def __init__(self, laws: Sequence[Law], matcher: Matcher) -> None:
        self._matcher, self._algebra = matcher, matcher.algebra
        self._laws = [law for law in laws if _is_general(law)]

    def among(self, claim: Term) -> Iterator[Use]:
        """Each brings in one other term at most, and only if it has several."""
        found = self._opaque(claim) if self._laws and compares_numbers(claim) else []
        forms = (form for each in found if (form := as_a_form(each, self._algebra)))
        terms = [each for each in atoms(*found, *forms) if each.args]
        letters = {variable.name for term in terms for variable in term.free}
        for law in self._laws if len(terms) <= _MOST_TERMS else ():
            if any(_may_be_among(term, letters) for term in atoms(law.conclusion) if term.args):
                with suppress(IllTyped, TooLarge):
                    yield from islice(self._of(law, terms), _MOST_OF_ONE_LAW)

    def _of(self, law: Law, terms: Sequence[Term]) -> Iterator[Use]:
        wanted = map(as_an_inner_product, self._opaque(law.conclusion))
        patterns, seen = sorted(wanted, key=lambda pattern: -pattern.size), set[Term]()
        for values in self._matches(patterns, terms, {}, may_skip=len(patterns) > 1):
            if values.keys() >= law.slots.keys():
                instance = substituted(law.conclusion, values, self._algebra.variables)
                own = self._opaque(instance)
                if own and instance not in seen and sum(each not in terms for each in own) < min(len(own), 2):
                    seen.add(instance)
                    yield Use(law, values)

    def _opaque(self, comparison: Term) -> list[Term]:
        return [each for each in atoms(self._algebra.normal(comparison)) if each.args]

    def _matches(
        self, patterns: Sequence[Term], terms: Sequence[Term], values: Values, *, may_skip: bool
    ) -> Iterator[Values]:
        if not patterns:
            yield values
            return
        pattern, *rest = patterns
        if not is_open(pattern, values):
            yield from self._matches(rest, terms, values, may_skip=may_skip)
            return
        for term in (term for term in terms if as_an_inner_product(term).op is pattern.op):
            for found in self._matcher.matches(pattern, term, values):
                yield from self._matches(rest, terms, found, may_skip=may_skip)
        if may_skip:
            yield from self._matches(rest, terms, values, may_skip=False)


def _is_general(law: Law) -> bool:
    """One whose terms are all symbols is applied by moves as well."""
    if (
        law.provenance is not Provenance.PAPER
        or law.conclusion.op not in (ops.EQUAL, *ops.ORDERS)
        or law.is_unrolled
    ):
        return False
    is_compound = compares_numbers(law.conclusion) and not all(map(is_symbol, atoms(law.conclusion)))
    return bool(law.slots) and law.failure is None and is_compound


def _may_be_among(term: Term, letters: set[str]) -> bool:
    return all(each.name in letters or is_slot(each) for each in term.free)
