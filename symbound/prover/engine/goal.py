"""What a proof has yet to show."""

from typing import NamedTuple

from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import GT, Fact
from symbound.prover.engine.algebra.terms import ZERO

FALSE = Fact(ZERO, GT)


class Goal(NamedTuple):
    """A fact to be shown throughout a context. A counterexample to a goal is one to a premise of its rule."""

    context: Context
    claim: Fact
