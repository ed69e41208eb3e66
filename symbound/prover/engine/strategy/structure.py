"""The moves that take a goal apart: equations, edges of domains, absolute values, floors and Lambert W."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

from symbound.prover.engine import rules
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LT, NE, Fact
from symbound.prover.engine.algebra.terms import ONE, Atom, Poly, powers_in
from symbound.prover.engine.polynomial.abstraction import connected
from symbound.prover.engine.rules import Goal, Inference

Move: TypeAlias = Callable[[], Inference]


class Option(NamedTuple):
    """A move, and a guess at how hard its premises are."""

    cost: float
    move: Move


_ALGEBRAIC = ("variable", "base", "abs", "max", "min")


def atoms_of(goal: Goal) -> list[Atom]:
    """Those of the claim, then those of the facts that bear on it."""
    clauses = connected(goal.context.all_clauses(), goal.claim.poly)
    return list({**powers_in([goal.claim.poly]), **powers_in(k.poly for clause in clauses for k in clause)})


def transcendental(poly: Poly) -> list[Atom]:
    return [atom for atom in powers_in([poly]) if atom.variables and atom.kind not in _ALGEBRAIC]


def edges(goal: Goal) -> Iterator[Move]:
    """Cases in which a power, a kl or a binomial has a form in exp, log and Gamma."""
    for atom in atoms_of(goal):
        inside: list[Fact] = []
        if atom.kind == "power":
            inside = [Fact(atom.args[0], GT), Fact(-atom.args[0], GT), Fact(atom.args[1], GT)]
        elif atom.kind == "kl":
            inside = [Fact(atom.args[0], GT), Fact(ONE - atom.args[0], GT)]
        elif atom.kind == "binomial":
            inside = [Fact(atom.args[0] - atom.args[1], GE)]
        for known in inside:
            if not goal.context.holds(known) and not goal.context.holds(known.negated()):
                yield partial(rules.cases, goal, known)


def corners(goal: Goal) -> Iterator[Move]:
    for atom in atoms_of(goal):
        if atom.variables and atom.kind in ("abs", "max", "min"):
            gap = atom.args[0] if atom.kind == "abs" else atom.args[0] - atom.args[1]
            if goal.context.sign(gap) & NE is NE:
                yield partial(rules.cases, goal, Fact(gap, GE))


def names(goal: Goal, *kinds: str) -> Iterator[Move]:
    return (partial(rules.named, goal, a) for a in atoms_of(goal) if a.variables and a.kind in kinds)


def directions(goal: Goal) -> Iterator[Move]:
    if goal.claim.signs is EQ:
        yield partial(rules.both_directions, goal)
    elif goal.claim.signs is NE:
        yield from (partial(rules.strictly, goal, signs) for signs in (GT, LT))


def hinted(goal: Goal, hint: Fact | tuple[str, Poly]) -> Iterator[Move]:
    if isinstance(hint, Fact):
        yield partial(rules.cases, goal, hint)
    else:
        name, value = hint
        yield from (partial(rules.changed, goal, x, value, name) for x in sorted(value.variables))
