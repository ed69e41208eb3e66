"""Other forms of an inequality: in logarithms, squared, or without its factors of known sign."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbound.prover.engine import rules
from symbound.prover.engine.algebra.facts import GE, GT, LE
from symbound.prover.engine.algebra.terms import Monomial, Poly, Stuck, powers_in, single, total
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.polynomial.abstraction import is_exponential, sides
from symbound.prover.engine.strategy.structure import Move, transcendental


def rewritings(goal: Goal) -> Iterator[Move]:
    """The forms whose derivatives may be simpler."""
    context, poly = goal.context, goal.claim.poly
    yield partial(rules.without_signed_factors, goal)
    if _exponentials(poly):
        lefts = [_gains(goal), *sides(poly), *_lone_exponentials(goal)]
        yield from (partial(rules.logarithms, goal, left) for left in dict.fromkeys(lefts) if left)
    for atom in dict.fromkeys(
        a for a, k in poly.powers() if k.denominator == 2 and a.kind != "exp" and transcendental(single(a))
    ):
        roots = total(s for s in poly.summands() if dict(s.powers()).get(atom, 0).denominator == 2)
        left = roots if context.sign(roots) in GE else poly - roots
        yield partial(rules.squares, goal, left)


def simplifications(goal: Goal) -> Iterator[Move]:
    """Logarithms that leave no exponential, or squares that leave fewer roots."""
    context, poly = goal.context, goal.claim.poly
    roots = _roots(poly)
    if _exponentials(poly):
        moves = [partial(rules.logarithms, goal, left) for left in sides(poly) if context.sign(left) is GT]
    else:
        lefts = dict.fromkeys((_gains(goal), *(part for part in roots if context.sign(part) in GE)))
        moves = [partial(rules.squares, goal, left) for left in lefts if left and roots]
    for move in moves:
        with suppress(Stuck):
            after = move().premises[-1].claim.poly
            left_over = any(atom.kind == "exp" and atom.variables for atom in powers_in([after]))
            if not left_over if _exponentials(poly) else len(_roots(after)) < len(roots):
                yield move


def _gains(goal: Goal) -> Poly:
    return total(s for s in goal.claim.poly.summands() if goal.context.sign(s) not in LE)


def _exponentials(poly: Poly) -> bool:
    return any(atom.kind == "exp" and atom.variables for atom, _ in poly.powers())


def _lone_exponentials(goal: Goal) -> list[Poly]:
    """A positive term with an exponential of its own is a side, even among terms of unknown sign."""
    poly = goal.claim.poly
    counts = Counter(atom for atom, _ in poly.powers())
    terms = [s for s in poly.summands() if goal.context.sign(s) is GT and any(map(is_exponential, s.terms))]
    if len(terms) > 1:
        terms = [s for s in terms if any(atom.kind == "exp" and counts[atom] == 1 for atom, _ in s.powers())]
    return terms if len(terms) == 1 else []


def _roots(poly: Poly) -> list[Poly]:
    """The terms with the square root of a bracket or a function, summed by their roots."""
    groups: dict[Monomial, Poly] = {}
    for monomial, c in poly.terms.items():
        if key := tuple((a, 1) for a, k in monomial if k.denominator == 2 and a.variables and not a.name):
            groups.setdefault(key, Poly({})).terms[monomial] = c
    return list(groups.values())
