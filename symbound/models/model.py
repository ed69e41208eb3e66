"""What a finite model has to say about the symbols of a theorem."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from symbound.kernel.terms import Class, Function, Member, Posterior, Prior
from symbound.models.arithmetic import Array
from symbound.models.draws import Samples


class Model(Protocol):
    """Points and members are indices. A class is a mask, and a law is weights, along the last axis.

    Arguments are arrays that broadcast, so that one call answers for many cases.
    """

    @property
    def probabilities(self) -> Array:
        """Of each point."""

    @property
    def parameters(self) -> Mapping[str, float]: ...

    @property
    def reals(self) -> Array:
        """What stands for the real line in a "for all"."""

    def function(self, symbol: Function, args: Sequence[Any]) -> Array: ...

    def members(self, symbol: Class, within: Array | None, args: Sequence[Samples]) -> Array: ...

    def output(self, symbol: Member, allowed: Array, args: Sequence[Any]) -> Array:
        """The member that an algorithm picks."""

    def law(self, symbol: Prior | Posterior, base: Array, args: Sequence[Samples]) -> Array:
        """Weights that are 0 where `base` is: the class of a prior, or the prior of a posterior."""

    def posteriors(self, prior: Array, samples: Sequence[Samples]) -> Sequence[Array]:
        """What stands for all posteriors in a "for all". They may be chosen from the samples."""
