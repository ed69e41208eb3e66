"""Draws points: plain numbers, edges, landmarks, and distances on a logarithmic scale."""

from fractions import Fraction
from math import log
from random import Random
from typing import NamedTuple

from flint import arb

from symbound.formula.nodes import ONE, Expr, number
from symbound.prover.refuter.layout import Axis, Choice
from symbound.prover.refuter.terrain import Terrain

# In the order in which a reader would like them.
PLAIN_NUMBERS = tuple(
    number(Fraction(text))
    for text in "1 2 0 1/2 3 -1 4 1/4 1/10 5 10 -2 1/3 3/4 3/2 -1/2 8 1/20 9/10 100 1/100".split()  # noqa: SIM905
)
_FAVOURITES = PLAIN_NUMBERS[:4] * 3 + PLAIN_NUMBERS


class Style(NamedTuple):
    plainness: tuple[float, ...]  # in one point, the share of variables that sit on a plain number or an edge
    spreads: tuple[float, ...]  # of a distance's logarithm
    landmarks: bool  # they take time to work out


PLAIN = Style((1, 1, 1, 0), (2,), landmarks=False)
MODERATE = Style((1, 0.5, 0), (1.5, 3), landmarks=False)
VARIED = Style((1, 0.8, 0.5, 0.2, 0), (1.5, 1.5, 3, 3, 8, 25, 80), landmarks=True)
# A power may overtake a logarithm only at 1e500, behind a hump that no descent crosses.
REMOTE = Style((0.5, 0), (300, 3000, 30_000), landmarks=False)


class Sampler:
    def __init__(self, terrain: Terrain, random: Random, style: Style) -> None:
        self._axes, self._random, self._style = terrain.layout.axes, random, style
        self._landmarks = terrain.layout.landmarks if style.landmarks else {}
        literals = terrain.literals if style.landmarks else ()
        self._literals = [number(sign * value) for value in literals for sign in (1, -1)]
        self._opening = [] if style.landmarks else [[Choice(ONE) for _ in self._axes]]

    def draw(self) -> list[Choice]:
        if self._opening:
            return self._opening.pop()
        plainness, spread = map(self._random.choice, (self._style.plainness, self._style.spreads))
        return [self._choice(axis, plainness, spread) for axis in self._axes]

    def _choice(self, axis: Axis, plainness: float, spread: float) -> Choice:
        random = self._random
        side, piece = 1 if random.random() < 0.6 else -1, random.randrange(12)
        if random.random() < plainness:
            return Choice(self._anchor(axis, _FAVOURITES, 0.25), side, None, piece)
        if axis.integer and random.random() < 0.3:
            reach = log(random.uniform(0.5, 40))
        else:
            reach = random.gauss(0, spread if random.random() < 0.7 else 2)
        return Choice(self._anchor(axis, PLAIN_NUMBERS[:4], 0.65), side, arb(reach), piece)

    def _anchor(self, axis: Axis, numbers: tuple[Expr, ...], share_of_ends: float) -> Expr | None:
        random = self._random
        if random.random() < share_of_ends:
            return None
        landmarks, roll = self._landmarks.get(axis.name), random.random()
        if landmarks and roll < 0.45:
            return random.choice(landmarks)
        return random.choice(self._literals if self._literals and roll > 0.9 else numbers)
