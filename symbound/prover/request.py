"""One piece of work for the prover's worker."""

from dataclasses import dataclass
from enum import IntEnum

from symbound.prover.claim import Claim
from symbound.prover.engine.outcome import Hint, Lemma


class Effort(IntEnum):
    """How far the search goes. Each level is a budget of operations, so load does not change its answer."""

    QUICK = 0  # signs, small polynomial problems, sampled points: milliseconds
    ROUTINE = 1  # every stage of abstraction, and local search: tenths of a second
    FULL = 2  # calculus, intervals, and a long hunt: seconds


@dataclass(frozen=True, slots=True)
class Request:
    claim: Claim
    timeout: float
    effort: Effort = Effort.FULL
    lemmas: tuple[Lemma, ...] = ()
    hints: tuple[Hint, ...] = ()
    mend: bool = False
    cross_check: bool = False
    wants_witness: bool = True
    """Whether a counterexample is certified, and made small enough for a person to check. If not, a point that fails
    in ball arithmetic ends the search, and the verdict `refuted` then says only that no proof is to be expected.
    Nor does a proof then come with its steps."""
