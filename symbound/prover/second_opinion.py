"""mpmath's check of a proved claim, at seeded points and on edges that satisfy the assumptions."""

from collections.abc import Iterator, Sequence
from random import Random

from symbound.errors import InternalError
from symbound.formula.nodes import Relation
from symbound.numeric.point import SIGNS
from symbound.numeric.program import Program, Undefined, Unsure
from symbound.numeric.reals import precision
from symbound.numeric.reference import Float, reference
from symbound.prover.claim import Claim
from symbound.prover.decision import CrossCheck
from symbound.prover.refuter.confirm import false_relation, undefined_part
from symbound.prover.refuter.layout import Layout, Placed
from symbound.prover.refuter.readable import decimal_text
from symbound.prover.refuter.sampling import MODERATE, Sampler
from symbound.prover.refuter.terrain import Probe, Terrain

DIGITS = 60
_POINTS = 12
_DRAWS = 240
_BITS = 320
# With this many digits, rounding cannot undo what Arb settles with a quarter of the precision.
_SURE_DIGITS = 600
_SURE_BITS = 4 * _SURE_DIGITS


class _Opinion:
    def __init__(self, claim: Claim, digits: int) -> None:
        self._claim, self._mp = claim, reference(digits).mp
        self._assumed, self._claimed = (
            Program([relation.left - relation.right for relation in group], reference(digits).operations)
            for group in (claim.assumptions, claim.relations)
        )

    def gaps(self, placed: Placed) -> list[Float] | None:
        """Left minus right for each relation; None if mpmath does not take the point as allowed."""
        point = {
            name: self._mp.mpf(tuple(map(int, value.mid().man_exp())))
            for name, value in placed.values.items()
        }
        try:
            allowed = all(map(self.agrees, self._claim.assumptions, self._assumed(point)))
        except Undefined:
            return None
        return self._claimed(point) if allowed else None

    def agrees(self, relation: Relation, gap: Float) -> bool:
        return int(self._mp.sign(gap)) in SIGNS[relation.sign]


def cross_check(claim: Claim, points: int = _POINTS) -> CrossCheck:
    """Raises InternalError if the claim fails at a point."""
    opinion = _Opinion(claim, DIGITS)
    slacks: list[Float] = []
    with precision(_BITS):
        for terrain, probe in _allowed_points(claim, points * _DRAWS // _POINTS):
            try:
                gaps = opinion.gaps(probe.placed)
            except Unsure:
                continue
            except Undefined:
                _examine(claim, terrain, probe)
                continue
            if gaps is not None and all(map(opinion.agrees, claim.relations, gaps)):
                slacks.append(min(map(abs, gaps), default=0))
            elif gaps is not None:
                _examine(claim, terrain, probe)
            if len(slacks) == points:
                break
    return CrossCheck(len(slacks), DIGITS, reference(DIGITS).mp.nstr(min(slacks), 3) if slacks else None)


def _allowed_points(claim: Claim, draws: int) -> Iterator[tuple[Terrain, Probe]]:
    random = Random(0)
    seen: set[tuple[object, ...]] = set()
    for shuffle in (None, random):
        terrain = Terrain(claim, Layout(claim, shuffle), claim.relations)
        terrain.bits = max(terrain.bits, _BITS)
        sampler = Sampler(terrain, random, MODERATE)
        for _ in range(draws // 2 if terrain.layout.axes else 1):
            probe = terrain.probe(sampler.draw())
            key = tuple(sorted((name, float(value)) for name, value in probe.placed.values.items()))
            if probe.placed.allowed and key not in seen:
                seen.add(key)
                yield terrain, probe


def _examine(claim: Claim, terrain: Terrain, probe: Probe) -> None:
    """mpmath objects. That stands if exact arithmetic agrees, or if rounding cannot explain it."""
    point = terrain.exact(probe.placed)
    confirmed = point is not None and (
        false_relation(claim, point) is not None or undefined_part(claim, point) is not None
    )
    if confirmed or _persists(claim, terrain, probe):
        where = ", ".join(
            f"{name} = {decimal_text(value, 20)}" for name, value in probe.placed.values.items()
        )
        raise InternalError(
            f"The prover proved {_joined(claim.relations)}, given {_joined(claim.assumptions) or 'nothing'}, "
            f"but mpmath finds that it fails{where and ' at '}{where}. This is a bug in symbound."
        )


def _persists(claim: Claim, terrain: Terrain, probe: Probe) -> bool:
    approximate = any(axis.approximate for axis in terrain.layout.axes)
    # A ball that says "false" was for exact arithmetic to confirm, unless the point has no exact form.
    settled = [slack > 0 or (approximate and slack < 0) for slack in probe.slacks]
    if terrain.bits > _SURE_BITS // 4:
        return False
    with precision(_SURE_BITS):
        placed = terrain.layout.place(probe.choices)
    if not placed.allowed or any(not v.overlaps(probe.placed.values[k]) for k, v in placed.values.items()):
        return False
    opinion = _Opinion(claim, _SURE_DIGITS)
    try:
        gaps = opinion.gaps(placed) or []
    except (Undefined, Unsure):
        return False
    objections = zip(claim.relations, gaps, settled, strict=False)
    return any(sure and gap and not opinion.agrees(relation, gap) for relation, gap, sure in objections)


def _joined(relations: Sequence[Relation]) -> str:
    return " and ".join(map(str, relations))
