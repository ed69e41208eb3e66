"""A population as a model of one theorem: what each of its symbols stands for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.kernel.nodes import Binder, children
from symbound.kernel.terms import Class, Function, Member, Posterior, Prior, Value
from symbound.kernel.theorem import Theorem
from symbound.models.arithmetic import Array, require_room
from symbound.models.draws import Samples
from symbound.models.populations import Population

RADIUS = "eps"
_TILTS = 2.0 ** np.arange(11)


class Unsuitable(InputError):
    """The model lacks something that the theorem speaks of, or does not meet a hypothesis."""


class Cast:
    """Functions are told apart by their arguments. `roles` says in words what each symbol used became."""

    reals = np.linspace(-4, 4, 65)

    def __init__(self, theorem: Theorem, population: Population, parameters: dict[str, float]) -> None:
        self.population, self.probabilities, self.parameters = (
            population,
            population.probabilities,
            parameters,
        )
        self.losses = population.losses
        self.risks: Array = self.losses @ self.probabilities
        self.roles: dict[str, str] = {}
        everything = (theorem.statement, theorem.failure, theorem.hypotheses)
        parts = list(_opened_parts(everything))
        self.coordinates = {
            own.args[1].of
            for own in parts
            if isinstance(own, Value) and own.function.sorts == ("Member", "Member")
        }
        self.covers = {
            own.of.name
            for own in parts
            if isinstance(own, Member)
            and isinstance(own.of, Class)
            and [type(arg) for arg in own.args] == [Member]
        }

    def most_variable(self, allowed: Array) -> Array:
        """The member whose loss has the largest variance, for which a bound on one member is tightest."""
        variances = np.einsum("fz,fz,z->f", self.losses, self.losses, self.probabilities) - self.risks**2
        return np.asarray(np.where(allowed, variances, -np.inf).argmax(axis=-1))

    def function(self, symbol: Function, args: Sequence[Any]) -> Array:
        role, meaning = self._function(symbol)
        if meaning is None:
            raise Unsuitable(f"it has nothing for {symbol.name}, {role}")
        self.roles[symbol.name] = role
        require_room(*(arg.shape for arg in args))
        return np.asarray(meaning(*args) if callable(meaning) else meaning[tuple(args)])

    def _function(self, symbol: Function) -> tuple[str, Array | Callable[..., Any] | None]:
        match symbol.sorts:
            case ("Member", "Point") if symbol.name == "prediction":
                return "the prediction", self.population.predictions
            case ("Member", "Point"):
                return "the loss", self.losses
            case ("Member", "Member"):
                return "the weights of a linear predictor", self.population.weights
            case ("Point", "Member") if self.coordinates:
                return "the coordinates of an input", self.population.inputs
            case ("Point", "Member"):
                return "the loss", self.losses.T
            case ("Point",) if symbol.name == "label":
                return "the label", self.population.labels
            case ("Point",):
                member = self.most_variable(np.array(True))
                return "the most variable loss, less its mean", self.losses[member] - self.risks[member]
            case ("Member",):
                return "equal weights that sum to 1", np.full(len(self.losses), 1 / len(self.losses))
            case ("Expr",):
                return "clipping to [-1/2, 1/2]", lambda real: np.clip(real, -0.5, 0.5)
        return f"a function of ({', '.join(symbol.sorts).lower().replace('expr', 'real')})", None

    def members(self, symbol: Class, within: Array | None, args: Sequence[Samples]) -> Array:
        if symbol in self.coordinates:
            if self.population.inputs is None:
                raise Unsuitable(f"it has nothing for {symbol.name}, the coordinates of an input")
            members, role = np.ones(self.population.inputs.shape[1], bool), "coordinates"
        elif symbol.name in self.covers and RADIUS in self.parameters:
            members, role = (
                self._cover(self.parameters[RADIUS]),
                f"centres of a greedy cover at radius {RADIUS}",
            )
        else:
            members, role = np.ones(len(self.losses), bool) if within is None else within, "hypotheses"
        self.roles[symbol.name] = f"the {members.sum(axis=-1).max():,} {role}"
        return members

    def _distances(self, members: Array | int) -> Array:
        """In the sup norm, from these members to each."""
        table = self.losses if self.population.predictions is None else self.population.predictions
        require_room((*np.shape(members), *table.shape))
        return np.asarray(abs(table[members][..., None, :] - table).max(axis=-1))

    def _cover(self, radius: float) -> Array:
        centres, nearest = np.zeros(len(self.losses), bool), np.full(len(self.losses), np.inf)
        while (far := np.flatnonzero(nearest > max(radius, 0))).size:
            # The member farthest on that still covers the first one left.
            centre = int(far[self._distances(far[0])[far] <= max(radius, 0)][-1])
            centres[centre], nearest = True, np.minimum(nearest, self._distances(centre))
        return centres

    def output(self, symbol: Member, allowed: Array, args: Sequence[Any]) -> Array:
        if not args:
            self.roles[symbol.name] = "the hypothesis whose loss varies most"
            return self.most_variable(allowed)
        if all(isinstance(arg, Samples) for arg in args):
            self.roles[symbol.name], cost = "an empirical risk minimiser", self._seen(args)
        elif len(args) == 1 and getattr(symbol.of, "name", None) in self.covers:
            self.roles[symbol.name], cost = "the nearest centre", self._distances(args[0])
        else:
            raise Unsuitable(f"it has no algorithm for {symbol.name}")
        return np.asarray(np.where(allowed, cost, np.inf).argmin(axis=-1))

    def _seen(self, samples: Sequence[Samples]) -> Array:
        """The empirical risks on the samples together."""
        return np.asarray(
            sum(own.counts for own in samples) @ self.losses.T / sum(own.size for own in samples)
        )

    def law(self, symbol: Prior | Posterior, base: Array, args: Sequence[Samples]) -> Array:
        if not args:
            self.roles[symbol.name] = "uniform" if isinstance(symbol, Prior) else "its prior"
            return _tilted(base, np.array(0.0))
        self.roles[symbol.name] = "the Gibbs distribution at the root of the size of its sample"
        return _tilted(base, -np.sqrt(sum(own.size for own in args)) * self._seen(args))

    def posteriors(self, prior: Array, samples: Sequence[Samples]) -> Sequence[Array]:
        """For its divergence, a posterior tilted by the gap has the largest gap of all."""
        gaps = [self.risks - self._seen([own]) for own in samples] or [self.risks]
        return [prior, *(_tilted(prior, tilt * gap) for gap in gaps for tilt in (*_TILTS, *-_TILTS))]


def _tilted(base: Array, exponent: Array) -> Array:
    exponent = np.where(base > 0, exponent, -np.inf)
    weights = base * np.exp(exponent - exponent.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _opened_parts(part: object) -> Iterator[object]:
    """The part and everything in it, with names for bound variables, so that their sorts can be read."""
    yield part
    for child in (part.open()[1],) if isinstance(part, Binder) else children(part):
        yield from _opened_parts(child)
