"""Putting values for atoms, and bringing a Poly to the normal form of a context that knows more."""

from collections.abc import Callable, Mapping

from symbound.prover.engine.algebra import functions
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.domains import conditions
from symbound.prover.engine.algebra.facts import GT, NE, Clause, Fact, variables_of
from symbound.prover.engine.algebra.isolating import reduced, unfolded
from symbound.prover.engine.algebra.terms import Atom, Poly, Stuck, constant, product, single, total


class Rewriter:
    """Rebuilds Polys in a context, with `values` for some atoms.

    Without `require`, the values equal their atoms throughout the context, so results are defined.
    With it, every condition for that is handed to it, inner ones first, before it is relied on.
    If there are values, the parts that are free of them must be defined already.
    """

    def __init__(
        self,
        context: Context,
        values: Mapping[Atom, Poly],
        require: Callable[[Context, Clause], None] | None = None,
    ) -> None:
        self.context = context
        self._values = dict(values)
        self._require = require
        self._moved = frozenset(values)

    def __call__(self, poly: Poly) -> Poly:
        return total(
            product(self._apply(atom, "**", self._atom(atom), constant(k)) for atom, k in m).scaled(c)
            for m, c in poly.terms.items()
        )

    def clause(self, clause: Clause) -> Clause:
        return tuple(Fact(self(poly), signs) for poly, signs in clause)

    def _atom(self, atom: Atom) -> Poly:
        if atom not in self._values:
            args = [self(arg) for arg in atom.args]
            if atom.kind in ("variable", "base"):
                self._values[atom] = args[0] if args else single(atom)
            else:
                self._values[atom] = self._apply(atom, "**" if atom.kind == "power" else atom.kind, *args)
        return self._values[atom]

    def _apply(self, atom: Atom, function: str, *args: Poly) -> Poly:
        if self._require and (not self._moved or self._moved & atom.variables):
            for clause, _ in conditions(self.context, function, args):
                if not self.context.meets(clause):
                    self._require(self.context, clause)
                    self.context = self.context.assume(clause)
        return functions.FUNCTIONS[function](self.context, *args)


def _refuse(context: Context, clause: Clause) -> None:
    raise Stuck


def evidently_at(context: Context, poly: Poly, values: Mapping[Atom, Poly]) -> Poly | None:
    """The Poly at these values, if it is evidently defined there."""
    try:
        return Rewriter(context, values, _refuse)(poly)
    except Stuck:
        return None


def rewritten(context: Context, values: Mapping[Atom, Poly]) -> Context:
    """The same points, described without these atoms, which equal their values at all of them."""
    rewrite = Rewriter(context, values)
    clauses = []
    for clause in context.all_clauses():
        plain = all(atom.name and atom not in values for known in clause for atom, _ in known.poly.powers())
        clauses.append(clause if plain else rewrite.clause(clause))
        if clauses[-1] != clause:
            rewrite.context = rewrite.context.assume(clauses[-1])
        if rewrite.context.empty:
            return rewrite.context
    result = Context(context.space, context.integers)
    for clause in sorted(clauses, key=lambda clause: (len(clause), len(variables_of([clause])))):
        known = clause[0]
        if known.signs is NE and result.holds(known):
            continue
        if len(clause) == 1 and len(known.poly.variables) > 1:
            shorter = reduced(result, known)
            whole = known.signs is GT and result.has_integer_monomials(shorter.poly)
            clause = (shorter,) if whole or shorter.poly.variables < known.poly.variables else clause
        result = result.given(*unfolded(result, clause[0])) if len(clause) == 1 else result.assume(clause)
    return result
