"""The search for a proof of one claim."""

from collections.abc import Sequence

from symbound.prover.claim import Claim
from symbound.prover.engine.outcome import Hint, Lemma, Open, Outcome, Proved

EFFORTS = (0, 1, 2)


class Search:
    def __init__(self, claim: Claim, *, lemmas: Sequence[Lemma] = (), hints: Sequence[Hint] = ()) -> None:
        self.claim = claim

    def attempt(self, effort: int) -> Outcome:
        """Search at one of EFFORTS. Call them in rising order: each does only what is new."""
        return Open(())

    def contradiction(self, effort: int) -> Proved | None:
        """A proof that no point satisfies the assumptions."""
        return None
