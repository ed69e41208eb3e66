"""What the prover is asked."""

from dataclasses import dataclass

from symbound.formula.nodes import Relation


@dataclass(frozen=True, slots=True)
class Claim:
    """Every relation is defined and holds, at each real point where all the assumptions are and do."""

    relations: tuple[Relation, ...]
    assumptions: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    opaque: tuple[str, ...] = ()
    """The terms, as written, that some variables stand for. They may be unable to take every value."""
