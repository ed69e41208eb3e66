"""The rules of calculus. Each is sound for any arguments, or raises Stuck.

They move one variable along a segment from the point in question, and keep the others fixed. The whole
open segment is in the premise's context, and smoothness on it is a premise. At its ends the function is
continuous, because it is defined there, or else a limit is taken.
"""

from typing import NamedTuple

from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, GE, GT, NE, Clause, Fact, Signs
from symbound.prover.engine.algebra.rewriting import Rewriter
from symbound.prover.engine.algebra.terms import Atom, Poly, Stuck, single
from symbound.prover.engine.calculus.axis import ABOVE, BELOW, Axis
from symbound.prover.engine.calculus.derivative import derivative, smoothness
from symbound.prover.engine.calculus.limits import limit
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.rules import Inference, of_clause


class _Premises(list[Goal]):
    def need(self, context: Context, clause: Clause) -> None:
        if all(context.holds(option.negated()) for option in clause):
            raise Stuck
        self.append(of_clause(context, clause))

    def smooth(self, segment: Context, poly: Poly, x: Atom) -> Context:
        for known in smoothness(segment, poly, x):
            if not segment.holds(known):
                self.need(segment, (known,))
                segment = segment.given(known)
        return segment


class _End(NamedTuple):
    """What shows that the claim holds at an end or in the limit there, and how to say where that is."""

    premises: list[Goal]
    words: str
    parts: tuple[Poly, ...]


def _at_value(axis: Axis, claim: Fact, value: Poly) -> _End:
    premises = _Premises()
    rewrite = Rewriter(axis.outside, {axis.x: value}, premises.need)
    there = rewrite(claim.poly)
    return _End([*premises, Goal(rewrite.context, Fact(there, claim.signs))], "at {}", (value,))


def _at_end(axis: Axis, claim: Fact, end: Poly | None, side: int) -> _End:
    """An end is one of the axis's own, or None for infinity."""
    if end is not None:
        try:
            return _at_value(axis, claim, end)
        except Stuck:
            pass
    value = limit(axis.outside, claim.poly, axis.x, end, side)
    if isinstance(value, Signs) and value is not GT:
        raise Stuck
    premises = [] if isinstance(value, Signs) else [Goal(axis.outside, Fact(value, claim.signs))]
    if end is None:
        return _End(premises, f"in the limit at {'plus' if side == ABOVE else 'minus'} infinity", ())
    return _End([Goal(axis.context, axis.inside(end, side)), *premises], "in the limit at {}", (end,))


def _rising(axis: Axis, claim: Fact, start: Poly | None, side: int) -> list[Goal]:
    """That the function grows on the way from `start` to every point that lies on this side of it."""
    walls = [axis.inside(end, side) for end in axis.ends[side]]
    segment = axis.outside.given(*([] if start is None else [axis.inside(start, -side)]), *walls)
    if segment.empty:
        return []
    premises = _Premises()
    segment = premises.smooth(segment, claim.poly, axis.x)
    return [*premises, Goal(segment, Fact(derivative(segment, claim.poly, axis.x).scaled(side), claim.signs))]


def _shares(axis: Axis, claim: Fact, start: Poly | None, strict_slope: bool) -> tuple[Fact, Fact, list[Goal]]:
    """A strict claim needs a strict start, or else a strict slope and a point that is not the start."""
    if claim.signs not in (GE, GT):
        raise Stuck
    weak = Fact(claim.poly, GE)
    if claim.signs is GE or not strict_slope:
        return claim, weak, []
    return weak, claim, [] if start is None else [Goal(axis.context, Fact(single(axis.x) - start, NE))]


def monotone(axis: Axis, claim: Fact, end: Poly | None, side: int, *, strict_slope: bool) -> Inference:
    """The function grows away from one end of the axis, and the claim holds there."""
    if end is not None and end not in axis.ends[side]:
        raise Stuck
    at_end, slope, apart = _shares(axis, claim, end, strict_slope)
    premises, words, parts = _at_end(axis, at_end, end, side)
    direction = "rises" if side == BELOW else "falls"
    sentence = (
        f"For {{}}: the difference {direction} with {{}}, so it is least {words}. Check there, and the slope:"
    )
    premises = [*apart, *premises, *_rising(axis, slope, end, -side)]
    return Inference(premises, "calculus", sentence, (claim, single(axis.x), *parts))


def valley(axis: Axis, claim: Fact, bottom: Poly, *, strict_slope: bool) -> Inference:
    """The function grows away from `bottom` on both sides, and the claim holds there."""
    if axis.x in bottom.variables:
        raise Stuck
    defined = _Premises()
    bottom = Rewriter(axis.outside, {}, defined.need)(bottom)
    at_bottom, slope, apart = _shares(axis, claim, bottom, strict_slope)
    premises = [*defined, *apart, *_at_value(axis, at_bottom, bottom).premises]
    for side in (BELOW, ABOVE):
        if not axis.context.holds(axis.inside(bottom, -side).negated()):
            premises += _rising(axis, slope, bottom, side)
    sentence = "For {}: in {}, the difference falls up to {} and then rises. Check there, and the slope:"
    return Inference(premises, "calculus", sentence, (claim, single(axis.x), bottom))


def extremes(axis: Axis, claim: Fact, low: Poly | None, high: Poly | None, *, concave: bool) -> Inference:
    """The claim holds at both ends, and the function is concave or the claim holds at its local minima."""
    if claim.signs not in (GE, GT):
        raise Stuck
    premises = _Premises()
    walls: list[Fact] = []
    places: list[str] = []
    parts: list[Poly] = []
    for end, side in ((low, BELOW), (high, ABOVE)):
        if end is not None and end not in axis.ends[side]:
            raise Stuck
        walls += [] if end is None else [axis.inside(end, side)]
        # An end that no point reaches needs no strictness: a point inside that is no higher is a minimum.
        reached = end is not None and not axis.context.holds(walls[-1])
        found = _at_end(axis, claim if reached or concave else Fact(claim.poly, GE), end, side)
        premises += found.premises
        places.append(found.words)
        parts += found.parts
    between = premises.smooth(axis.outside.given(*walls), claim.poly, axis.x)
    slope = derivative(between, claim.poly, axis.x)
    curvature = derivative(between, slope, axis.x)
    if concave:
        premises.append(Goal(between, Fact(-curvature, GE)))
        sentence = "For {}: the difference is concave in {}, so it is least " + " or ".join(places)
    else:
        premises.append(Goal(between.given(Fact(slope, EQ), Fact(curvature, GE)), claim))
        sentence = "For {}: the difference is least in {} at a stationary point, " + " or ".join(places)
    return Inference(premises, "calculus", sentence + ".", (claim, single(axis.x), *parts))
