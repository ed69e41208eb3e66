"""The moves that take a goal apart: equations, edges of domains, absolute values, floors and Lambert W."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

from symbound.prover.engine import rules
from symbound.prover.engine.algebra.facts import EQ, GE, GT, LT, NE, Clause, Fact, fact
from symbound.prover.engine.algebra.isolating import range_bounds
from symbound.prover.engine.algebra.terms import ONE, Atom, Poly, powers_in, single
from symbound.prover.engine.goal import Goal
from symbound.prover.engine.polynomial.abstraction import connected
from symbound.prover.engine.rules import Inference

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


def _is_hard(poly: Poly) -> bool:
    return any(atom.variables and not atom.name for atom, _ in poly.powers())


def is_domain(claim: Fact, known: Fact) -> bool:
    """Whether a fact only says that a part of the claim is defined."""
    inside = (atom.args[0] for atom in powers_in([claim.poly]) if atom.kind in ("log", "base"))
    return any(
        (len(arg) > 1 or _is_hard(arg)) and arg.terms.keys() == known.poly.terms.keys() for arg in inside
    )


def hard_clauses(goal: Goal) -> list[Clause]:
    return [
        clause
        for clause in connected(goal.context.all_clauses(), goal.claim.poly)
        if any(_is_hard(known.poly) and not is_domain(goal.claim, known) for known in clause)
    ]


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
                # The sign of one factor is a simpler fact than that of a product.
                factors = (f for f in goal.context.factors(gap).powers if goal.context.sign(f) & NE is NE)
                yield partial(rules.cases, goal, Fact(next(factors, gap), GE))


def outer_corners(goal: Goal) -> Iterator[Move]:
    """A name for a maximum of absolute values keeps its bounds, and saves many cases."""
    for atom in atoms_of(goal):
        if atom.kind in ("max", "min") and all(arg.atom and arg.atom.kind == "abs" for arg in atom.args):
            yield partial(rules.named, goal, atom)


def names(goal: Goal, *kinds: str) -> Iterator[Move]:
    return (partial(rules.named, goal, a) for a in atoms_of(goal) if a.variables and a.kind in kinds)


def closed_ends(goal: Goal) -> Iterator[Fact]:
    """For each end that the range of a real variable of the claim includes: that the variable is inside it."""
    for x in sorted(goal.claim.poly.variables - goal.context.integers):
        for value, signs in range_bounds(goal.context, x):
            if EQ in signs:
                yield fact(single(x) - value, signs & NE)


def ties_at_an_end(goal: Goal) -> bool:
    """Whether a strict claim says only that a variable is off a closed end, which samples never hit."""
    context, (poly, signs) = goal
    if EQ in signs or len(poly) > 2 or len(poly.variables) != 1 or _is_hard(poly):
        return False
    ends = (context.given(inside.negated()) for inside in closed_ends(goal))
    plain = all(k.signs is not NE and not _is_hard(k.poly) for k in context.facts) and not context.clauses
    return plain and any(not end.empty and end.sign(poly) is EQ for end in ends)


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
