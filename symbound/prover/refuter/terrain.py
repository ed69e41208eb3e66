"""The slack of some relations, as a function of a layout's coordinates."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

from flint import arb, ctx

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Relation, substitute, walk
from symbound.numeric.point import exact_value
from symbound.numeric.program import NoValue
from symbound.numeric.reals import Real
from symbound.prover.claim import Claim
from symbound.prover.refuter import balls
from symbound.prover.refuter.confirm import Witness
from symbound.prover.refuter.layout import Choice, Layout, Placed
from symbound.prover.refuter.readable import readable, rounded
from symbound.prover.refuter.structure import operands

_LEAST_BITS = 160
# Where two sides touch to fourth order, a distance of exp(-reach) costs this many bits for each unit.
_BITS_PER_REACH = 6
_LONGEST_RATIONAL = 1500


class Probe(NamedTuple):
    choices: Sequence[Choice]
    placed: Placed
    slacks: list[Real]
    scales: list[Real]
    bits: int


class Terrain:
    """`probe` sets Arb's working precision to suit the point, so use it inside `reals.precision`."""

    def __init__(self, claim: Claim, layout: Layout, targets: Sequence[Relation]) -> None:
        self.layout = layout
        self.strict = [balls.is_strict(target) for target in targets]
        self._program = balls.program([*map(balls.slack, targets), *map(_scale, targets)])
        nodes = [node for relation in (*claim.relations, *claim.assumptions) for node in walk(relation)]
        self.size = len(nodes)
        self.literals = sorted({node.value for node in nodes if isinstance(node, Number)})
        longest = max((max(n.numerator, n.denominator).bit_length() for n in self.literals), default=0)
        self.bits = _LEAST_BITS + 4 * longest

    def probe(self, choices: Sequence[Choice]) -> Probe:
        farthest = max((abs(float(c.reach)) for c in choices if c.reach is not None), default=0)
        ctx.prec = min(self.bits + int(_BITS_PER_REACH * farthest), balls.MOST_BITS)
        placed = self.layout.place(choices)
        results = self._program(placed.values) if placed.allowed else []
        return Probe(choices, placed, results[: len(self.strict)], results[len(self.strict) :], ctx.prec)

    def exact(self, placed: Placed, digits: int = 60) -> Witness | None:
        """The point in exact terms, with each distance from a formula rounded to so many digits."""
        point: dict[str, Expr] = {}
        for axis, mark in zip(self.layout.axes, placed.marks, strict=True):
            value = substitute(mark.formula, point)
            if mark.offset is not None:
                whole = axis.integer and abs(mark.offset) < arb(2) ** _LONGEST_RATIONAL
                distance = rounded(abs(mark.offset), _LONGEST_RATIONAL // 3 if whole else digits)[0]
                value = shifted(value, distance, -1 if mark.offset < 0 else 1)
            try:
                point[axis.name] = _collapsed(value)
            except NoValue:
                return None
        return point


def shifted(start: Expr, distance: Expr, side: int) -> Expr:
    if start == ZERO:
        return distance if side > 0 else -distance
    return start + distance if side > 0 else start - distance


def _collapsed(value: Expr) -> Expr:
    """The value as one number, unless that is much longer."""
    if isinstance(value, Number) and not value.spelling:
        return readable(value.value) if value.value.numerator.bit_length() < _LONGEST_RATIONAL else value
    rational = exact_value(value)
    if rational is not None and not max(abs(rational.numerator), rational.denominator) >> _LONGEST_RATIONAL:
        plain = readable(rational)
        if len(str(plain)) <= len(str(value)) + 4:
            return plain
    if not isinstance(value, Apply):
        return value
    return _without_opposites(_without_neutrals(Apply(value.op, tuple(map(_collapsed, value.args)))))


def _without_opposites(value: Expr) -> Expr:
    """1 + sqrt(2) - 1 as sqrt(2)."""
    *earlier, (added, last) = operands(value, "+")
    if (not added, last) not in earlier:
        return value
    earlier.remove((not added, last))
    total: Expr = ZERO
    for added, term in earlier:
        total = shifted(total, term, 1 if added else -1)
    return total


def _without_neutrals(value: Apply) -> Expr:
    neutral = ZERO if value.op in ("+", "-") else ONE
    if value.op in ("+", "-", "*", "/", "**") and value.args[1] == neutral:
        return value.args[0]
    return value.args[1] if value.op in ("+", "*") and value.args[0] == neutral else value


def _scale(relation: Relation) -> Expr:
    """The size of what cancels in the slack."""
    terms = [abs(term) for _, term in operands(relation.left - relation.right, "+") if term != ZERO]
    return reduce(add, terms) if terms else ZERO
