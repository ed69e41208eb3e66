"""One-sided limits, for each fixed value of the other variables.

Every limit becomes one as t falls to 0. The normal form then draws the powers of t out of logarithms
and brackets, and what is left is mostly continuous at 0. A limit that is not certain raises Stuck.
"""

from typing import TypeAlias

from flint import fmpq

from symbound.prover.engine.algebra import functions
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.domains import conditions
from symbound.prover.engine.algebra.facts import GT, LT, Fact, Signs
from symbound.prover.engine.algebra.rewriting import Rewriter
from symbound.prover.engine.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Monomial,
    Poly,
    Stuck,
    constant,
    single,
    total,
)
from symbound.prover.engine.calculus.derivative import SMOOTH_KINDS, derivative

# A finite value, or GT or LT for an infinite limit of that sign.
Limit: TypeAlias = Poly | Signs
_MOST_DEPTH = 6


def limit(context: Context, poly: Poly, x: Atom, end: Poly | None, side: int) -> Limit:
    """The limit at the lower (side = -1) or upper (side = 1) end of an interval where the Poly is smooth.

    An `end` of None is infinite. The context says nothing of x.
    """
    t = context.fresh("t", poly, single(x), end or ZERO)
    near = context.given(Fact(single(t), GT))
    place = (
        functions.raised(near, single(t), -1).scaled(side) if end is None else end - single(t).scaled(side)
    )
    return _AtZero(context, near, t).of_sum(Rewriter(near, {x: place})(poly), _MOST_DEPTH)


class _AtZero:
    def __init__(self, outside: Context, near: Context, t: Atom) -> None:
        self._outside, self._near, self._t = outside, near, t
        self._log_t = functions.log(near, single(t))

    def of_sum(self, poly: Poly, depth: int) -> Limit:
        if not depth:
            raise Stuck
        limits = self._of_terms(poly, depth)
        finite = [each for each in limits if isinstance(each, Poly)]
        infinite = {each for each in limits if not isinstance(each, Poly)}
        if not infinite:
            return total(finite)
        if infinite in ({GT}, {LT}):
            return GT if GT in infinite else LT
        for summand, each in zip(poly.summands(), limits, strict=True):
            if (
                isinstance(each, Signs)
                and (ratio := self._finite(self._over(poly, summand), depth)) is not None
            ):
                signs = self._outside.sign(ratio)
                if signs in (GT, LT):
                    return each.times(signs)
        return self._by_lhopital(poly, depth)

    def _over(self, top: Poly, bottom: Poly) -> Poly:
        return top * functions.raised(self._near, bottom, -1)

    def _of_terms(self, poly: Poly, depth: int) -> list[Limit | None]:
        limits: list[Limit | None] = []
        for monomial, c in poly.terms.items():
            try:
                limits.append(self._of_product(Poly({(): c}), monomial, depth))
            except Stuck:
                limits.append(None)
        return limits

    def _finite(self, poly: Poly, depth: int) -> Poly | None:
        limits = self._of_terms(poly, depth)
        finite = [each for each in limits if isinstance(each, Poly)]
        return total(finite) if len(finite) == len(limits) else None

    def _by_lhopital(self, poly: Poly, depth: int) -> Limit:
        order = -min((power for atom, power in poly.powers() if atom == self._t), default=0)
        bottom = functions.raised(self._near, single(self._t), order)
        if order <= 0 or self._finite(poly * bottom, depth) != ZERO:
            raise Stuck
        top, bottom = (derivative(self._near, each, self._t) for each in (poly * bottom, bottom))
        return self.of_sum(self._over(top, bottom), depth - 1)

    def _of_product(self, value: Poly, monomial: Monomial, depth: int) -> Limit:
        """`value` gathers the factors with finite limits. The others each vanish (-1) or explode (1)."""
        order: Exponent = 0
        exponent = ZERO
        trends: set[int] = set()
        logarithmic = True
        for atom, power in monomial:
            if self._t not in atom.variables:
                value *= Poly({((atom, power),): fmpq(1)})
            elif atom == self._t:
                order = power
            elif atom.kind == "exp":
                exponent += atom.args[0].scaled(power)
            elif isinstance(inner := self._of_atom(atom, depth), Poly):
                value *= self._evidently("**", inner, constant(power))
            else:
                value = value if inner.raised(power) is GT else -value
                trends.add(1 if power > 0 else -1)
                logarithmic &= self._is_logarithmic(atom)
        steady, trend, polynomial = self._of_exponential(exponent, order, depth)
        value *= steady
        # A power of t outweighs all powers of its logarithm.
        trends = {trend} if polynomial and logarithmic else trends | ({trend} - {0})
        if trends <= {-1}:
            return ZERO if trends else value
        if trends == {1} and (signs := self._outside.sign(value)) in (GT, LT):
            return signs
        raise Stuck

    def _of_exponential(self, exponent: Poly, order: Exponent, depth: int) -> tuple[Poly, int, bool]:
        """Of exp(exponent)·t^order: a finite factor, the trend, and whether a power of t is no faster."""
        inner = self.of_sum(exponent, depth - 1) if exponent else ZERO
        if isinstance(inner, Poly):
            return functions.exp(self._outside, inner), (order < 0) - (order > 0), order != 0
        rate = self.of_sum(self._over(exponent + self._log_t.scaled(order), -self._log_t), depth - 1)
        signs = self._outside.sign(rate) if isinstance(rate, Poly) else rate
        if signs not in (GT, LT):
            raise Stuck
        return ONE, 1 if signs is GT else -1, True

    def _of_atom(self, atom: Atom, depth: int) -> Limit:
        if atom.kind not in SMOOTH_KINDS:
            raise Stuck
        inner = self.of_sum(atom.args[0], depth - 1)
        if atom.kind == "base" or inner is GT:
            return inner
        if isinstance(inner, Signs):
            raise Stuck
        if not inner and atom.kind in ("log", "LambertWm1"):
            return LT
        return self._evidently(atom.kind, inner)

    def _evidently(self, function: str, *args: Poly) -> Poly:
        for clause, _ in conditions(self._outside, function, args):
            if not self._outside.meets(clause):
                raise Stuck
        return functions.FUNCTIONS[function](self._outside, *args)

    def _is_logarithmic(self, atom: Atom) -> bool:
        """Whether an atom that explodes does so no faster than a power of log t."""
        if single(atom) == self._log_t or self._t not in atom.variables:
            return True
        inside = [power for arg in atom.args for power in arg.powers()]
        plain = all(self._is_logarithmic(a) and (k > 0 or self._t not in a.variables) for a, k in inside)
        return plain and atom.kind == "base"
