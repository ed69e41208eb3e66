"""What was worked out of a term lately. The premises of a proof come back at each of its steps."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from symbound.typed.terms import Term

Result = TypeVar("Result")
_MOST_TERMS = 512


def by_identity(function: Callable[[Term], Result]) -> Callable[[Term], Result]:
    """`lru_cache` would not do, since equal terms may be spelt differently."""
    results: dict[int, tuple[Term, Result]] = {}

    @wraps(function)
    def remembered(term: Term) -> Result:
        if (known := results.get(id(term))) is None:
            if len(results) >= _MOST_TERMS:
                results.clear()
            known = results[id(term)] = term, function(term)
        return known[1]

    return remembered
