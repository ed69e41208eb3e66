"""The normal form as formulas for a reader."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import add, mul, sub

from symbound.formula import nodes
from symbound.formula.nodes import Apply, Expr, Relation, Sign, Variable, call, number
from symbound.prover.engine.algebra.factoring import Factors
from symbound.prover.engine.algebra.facts import EQ, GE, GT, NE, Clause, Fact
from symbound.prover.engine.algebra.terms import Atom, Exponent, Monomial, Poly, Rational, constant, total
from symbound.prover.engine.outcome import Step, StepKind

_SIGNS: dict[object, Sign] = {GT: ">", GE: ">=", EQ: "==", NE: "!="}


def shown(poly: Poly) -> Expr:
    gains = [_term(m, c) for m, c in poly.terms.items() if c > 0]
    losses = [_term(m, -c) for m, c in poly.terms.items() if c < 0]
    if gains:
        return reduce(sub, losses, reduce(add, gains))
    return reduce(sub, losses[1:], -losses[0]) if losses else nodes.ZERO


def shown_fact(known: Fact) -> Relation:
    gains = Poly({m: c for m, c in known.poly.terms.items() if c > 0})
    relation = Relation(shown(gains), _SIGNS[known.signs], shown(gains - known.poly))
    return relation.mirrored() if gains.value is not None else relation


def shown_factored(known: Fact, factors: Factors) -> Relation:
    def side(powers: Iterable[tuple[Poly, Exponent]]) -> list[Expr]:
        return [shown(factor) if k == 1 else shown(factor) ** number(k) for factor, k in powers if k > 0]

    top = side(factors.powers.items())
    top = top if top and factors.coefficient == 1 else [shown(constant(factors.coefficient)), *top]
    bottom = side((factor, -k) for factor, k in factors.powers.items())
    whole = reduce(mul, top) / reduce(mul, bottom) if bottom else reduce(mul, top)
    return Relation(whole, _SIGNS[known.signs], nodes.ZERO)


def step(
    kind: StepKind, sentence: str, *parts: Poly | Fact | Relation, substeps: tuple[Step, ...] = ()
) -> Step:
    formulas = (
        shown(p) if isinstance(p, Poly) else shown_fact(p) if isinstance(p, Fact) else p for p in parts
    )
    return Step(kind, sentence, tuple(formulas), substeps)


def either(clause: Clause) -> str:
    """The part of a sentence that holds a clause."""
    return " or ".join(["{}"] * len(clause))


def _term(monomial: Monomial, c: Rational) -> Expr:
    top = [_power(atom, power) for atom, power in monomial if power > 0 and atom.kind != "exp"]
    bottom = [_power(atom, -power) for atom, power in monomial if power < 0 and atom.kind != "exp"]
    if inside := total(atom.args[0].scaled(power) for atom, power in monomial if atom.kind == "exp"):
        top.append(nodes.E if inside.value == 1 else call("exp", shown(inside)))
    if c.p != 1 or not top:
        top.insert(0, number(int(c.p)))
    if c.q != 1:
        bottom.insert(0, number(int(c.q)))
    return reduce(mul, top) / reduce(mul, bottom) if bottom else reduce(mul, top)


def _power(atom: Atom, power: Exponent) -> Expr:
    args = tuple(map(shown, atom.args))
    base: Expr
    if atom.kind in ("variable", "base"):
        base = args[0] if args else Variable(atom.name)
    else:
        base = Apply("**" if atom.kind == "power" else atom.kind, args)
    return base if power == 1 else call("sqrt", base) if power == Fraction(1, 2) else base ** number(power)
