"""Derivatives, and the conditions under which they exist."""

from collections.abc import Iterator

from symbound.prover.engine.algebra import functions
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.domains import above_branch_point
from symbound.prover.engine.algebra.facts import GT, NE, Fact
from symbound.prover.engine.algebra.terms import (
    ONE,
    Atom,
    Poly,
    Stuck,
    powers_in,
    rational,
    single,
    term,
    total,
)

# Each of these is continuous on all of its domain, and smooth inside it.
SMOOTH_KINDS = ("variable", "base", "log", "exp", "LambertW", "LambertWm1")


def smoothness(context: Context, poly: Poly, x: Atom) -> Iterator[Fact]:
    """What makes a Poly smooth in x, if its parts that are free of x are defined.

    Each fact is defined wherever the ones before it hold.
    """
    for atom, exponents in powers_in([poly]).items():
        if x not in atom.variables:
            continue
        if atom.kind not in SMOOTH_KINDS:
            raise Stuck
        if atom.kind in ("log", "LambertWm1"):
            yield Fact(atom.args[0] if atom.kind == "log" else -atom.args[0], GT)
        if atom.kind.startswith("LambertW"):
            yield Fact(above_branch_point(context, atom.args[0]), GT)
        if any(power.denominator != 1 for power in exponents):
            yield Fact(single(atom), GT)
        elif min(exponents) < 0:
            yield Fact(single(atom), NE)


def derivative(context: Context, poly: Poly, x: Atom) -> Poly:
    """The Poly must be smooth in x throughout the context."""
    slopes: dict[Atom, Poly] = {}

    def of_poly(poly: Poly) -> Poly:
        return total(
            term(c * rational(power), {**dict(monomial), atom: power - 1}) * of_atom(atom)
            for monomial, c in poly.terms.items()
            for atom, power in monomial
            if x in atom.variables
        )

    def of_atom(atom: Atom) -> Poly:
        if atom not in slopes:
            slopes[atom] = ONE if atom == x else of_poly(atom.args[0]) * _outer(context, atom)
        return slopes[atom]

    return of_poly(poly)


def _outer(context: Context, atom: Atom) -> Poly:
    match atom.kind:
        case "base":
            return ONE
        case "log":
            return functions.raised(context, atom.args[0], -1)
        case "exp":
            return single(atom)
        case "LambertW" | "LambertWm1":
            return functions.divided(context, functions.exp(context, -single(atom)), single(atom) + 1)
    raise Stuck
