"""mpmath's check of a proved claim, at seeded points and on edges that satisfy the assumptions."""

from collections.abc import Iterator, Sequence
from random import Random

from symbound.errors import InternalError
from symbound.formula.nodes import Relation
from symbound.numeric.point import SIGNS
from symbound.numeric.program import NoValue, Program
from symbound.numeric.reals import precision
from symbound.numeric.reference import Float, reference
from symbound.prover.claim import Claim
from symbound.prover.decision import CrossCheck
from symbound.prover.refuter.confirm import false_relation, undefined_part
from symbound.prover.refuter.layout import Layout, Placed, first_layout
from symbound.prover.refuter.readable import decimal_text
from symbound.prover.refuter.sampling import MODERATE, Sampler
from symbound.prover.refuter.terrain import Probe, Terrain

DIGITS = 60
_POINTS = 12
_DRAWS = 100
_BITS = 320
# With this many digits, rounding cannot undo what Arb settles with a quarter of the precision.
_SURE_DIGITS = 600
_SURE_BITS = 4 * _SURE_DIGITS


def cross_check(claim: Claim) -> CrossCheck:
    """Raises InternalError if the claim fails at a point."""
    opinion = _Opinion(claim, DIGITS)
    slacks: list[Float] = []
    unsettled = 0
    with precision(_BITS):
        for terrain, probe in _allowed_points(claim):
            gaps = opinion.gaps(probe.placed)
            if gaps is None or not all(map(opinion.agrees, claim.relations, gaps)):
                if not opinion.allows(probe.placed):
                    continue
                gaps = _examined(claim, terrain, probe)
            if gaps is None:
                unsettled += 1
            else:
                slacks.append(min(map(abs, gaps), default=0))
            if _POINTS in (len(slacks), unsettled):
                break
    least = (
        reference(DIGITS).mp.nstr(min(slacks), 3).replace(".0e", "e").removesuffix(".0") if slacks else None
    )
    return CrossCheck(len(slacks), DIGITS, least)


class _Opinion:
    def __init__(self, claim: Claim, digits: int) -> None:
        self._assumptions, self._reference = claim.assumptions, reference(digits)
        self._claimed = self._program(claim.relations)

    def gaps(self, placed: Placed) -> list[Float] | None:
        """Left minus right for each relation, if mpmath has values for them."""
        return self._values(self._claimed, placed)

    def allows(self, placed: Placed) -> bool:
        gaps = self._values(self._program(self._assumptions), placed)
        return gaps is not None and all(map(self.agrees, self._assumptions, gaps))

    def agrees(self, relation: Relation, gap: Float) -> bool:
        return int(self._reference.mp.sign(gap)) in SIGNS[relation.sign]

    def _program(self, relations: Sequence[Relation]) -> Program[Float]:
        return Program([relation.left - relation.right for relation in relations], self._reference.operations)

    def _values(self, program: Program[Float], placed: Placed) -> list[Float] | None:
        mpf = self._reference.mp.mpf
        try:
            return program({name: mpf((*map(int, x.mid().man_exp()),)) for name, x in placed.values.items()})
        except NoValue:
            return None


def _allowed_points(claim: Claim) -> Iterator[tuple[Terrain, Probe]]:
    random = Random(0)
    seen: set[tuple[object, ...]] = set()
    for shuffled in (False, True):
        terrain = Terrain(claim, Layout(claim, random) if shuffled else first_layout(claim), claim.relations)
        terrain.bits = max(terrain.bits, _BITS)
        sampler = Sampler(terrain, random, MODERATE)
        for _ in range(_DRAWS if terrain.layout.axes else 1):
            probe = terrain.probe(sampler.draw())
            key = tuple(sorted((name, float(value)) for name, value in probe.placed.values.items()))
            if probe.placed.allowed and key not in seen:
                seen.add(key)
                yield terrain, probe


def _examined(claim: Claim, terrain: Terrain, probe: Probe) -> list[Float] | None:
    """mpmath objects. That stands if exact arithmetic agrees, or if rounding cannot explain it.

    Returns the gaps if the objection goes away with more digits, and None if nothing is settled.
    """
    point = terrain.exact(probe.placed)
    if point is not None and (false_relation(claim, point), undefined_part(claim, point)) != (None, None):
        raise _disagreement(claim, probe)
    with precision(_SURE_BITS):
        placed = terrain.layout.place(probe.choices)
    if not placed.allowed or not all(x.overlaps(probe.placed.values[k]) for k, x in placed.values.items()):
        return None
    opinion = _Opinion(claim, _SURE_DIGITS)
    gaps = opinion.gaps(placed) if opinion.allows(placed) else None
    if gaps is None or all(map(opinion.agrees, claim.relations, gaps)):
        return gaps
    # A ball that says "false" was for exact arithmetic to confirm, unless the point has no exact form.
    inexact = any(axis.approximate for axis in terrain.layout.axes)
    for relation, gap, slack in zip(claim.relations, gaps, probe.slacks, strict=True):
        settled = probe.bits <= _SURE_BITS // 4 and (slack > 0 or (inexact and slack < 0))
        if settled and gap and not opinion.agrees(relation, gap):
            raise _disagreement(claim, probe)
    return None


def _disagreement(claim: Claim, probe: Probe) -> InternalError:
    where = ", ".join(f"{name} = {decimal_text(value, 20)}" for name, value in probe.placed.values.items())
    return InternalError(
        f"The prover proved {_joined(claim.relations)}, given {_joined(claim.assumptions) or 'nothing'}, "
        f"but mpmath finds that it fails{where and ' at '}{where}. This is a bug in symbound."
    )


def _joined(relations: Sequence[Relation]) -> str:
    return " and ".join(map(str, relations))
