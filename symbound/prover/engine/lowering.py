"""From a formula as written to the normal form, with the conditions under which it is defined."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from symbound.formula import nodes
from symbound.formula.nodes import Apply, Expr, Number, Relation
from symbound.formula.operators import TABLE
from symbound.prover.engine.algebra import functions
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.domains import conditions
from symbound.prover.engine.algebra.facts import ANY, EQ, GE, GT, LE, LT, NE, Clause, Fact, Signs, fact
from symbound.prover.engine.algebra.terms import ONE, Poly, constant, exponent, product, total
from symbound.prover.engine.ordering import Node

_SIGNS = {"<": LT, "<=": LE, "==": EQ, "!=": NE}
_KEEP_SIGN = {"reciprocal", "sqrt", *(name for name, row in TABLE.items() if row.keeps_sign)}


class Obligation(NamedTuple):
    """A condition of definedness that is not evident, and the context in which it is needed."""

    context: Context
    clause: Clause
    written: Relation


class Lowering:
    """Lowers formulas, inner parts first. From then on `context` is narrowed to where they are defined.

    For an assumption that is its meaning. For anything else, each of `obligations` must be proved.
    """

    def __init__(self, context: Context, values: Mapping[str, Poly], *, record: bool = True) -> None:
        self.context = context
        self.obligations: list[Obligation] = []
        self._values = values
        self._written = context.space.written if record else {}
        self._lowered: dict[Node, Poly] = {}

    def relation(self, node: Node) -> Fact:
        left, right = map(self.formula, node.children)
        return fact(left - right, _SIGNS[node.op])

    def evident(self, node: Node) -> bool:
        """Whether a relation that was lowered holds by the signs of its sides as they are written."""
        left, right = map(self._sign, node.children)
        return _of_sum(left, right.mirrored) in _SIGNS[node.op]

    def formula(self, node: Node) -> Poly:
        poly = self._lowered[node] = self._lower(node)
        return poly

    def _lower(self, node: Node) -> Poly:
        if node.op == "variable":
            return self._values[str(node.written)]
        if isinstance(node.written, Number) and not node.children:
            return constant(node.written.value)
        args = [self.formula(child) for child in node.children]
        match node.op:
            case "sum":
                return total(args)
            case "product":
                return functions.tidy(self.context, product(args))
            case "reciprocal":
                return self._apply(node, "/", [ONE, *args])
        self._written[node.op, tuple(args)] = None
        return self._apply(node, node.op, args)

    def _apply(self, node: Node, function: str, args: list[Poly]) -> Poly:
        for clause, written in conditions(self.context, function, args):
            if self.context.meets(clause):
                continue
            if not self._evident_as_written(node, clause[0]):
                formulas = _written_arguments(node)
                self.obligations.append(Obligation(self.context, clause, written(*formulas)))
            self.context = self.context.assume(clause)
        return functions.FUNCTIONS[function](self.context, *args)

    def _evident_as_written(self, node: Node, needed: Fact) -> bool:
        return any(self._lowered[c] == needed.poly and self._sign(c) in needed.signs for c in node.children)

    def _sign(self, node: Node) -> Signs:
        """Multiplying out hides signs, such as that of a sum of squares, which the written form shows."""
        signs = self.context.sign(self._lowered[node])
        if signs in (LT, EQ, GT) or not node.children:
            return signs
        first, *others = node.children
        match node.op:
            case "sum":
                return signs & reduce(_of_sum, map(self._sign, node.children))
            case "product":
                return signs & reduce(Signs.times, map(self._sign, node.children))
            case "neg":
                return signs & self._sign(first).mirrored
            case op if op in _KEEP_SIGN:
                return signs & self._sign(first)
            case "log" | "log2":
                return signs & self.context.sign(self._lowered[first] - 1)
            case "**" if power := self._lowered[others[0]].value:
                return signs & self._sign(first).raised(exponent(power))
            case "kl":
                return signs & GE
        return signs


def _written_arguments(node: Node) -> tuple[Expr | Relation, ...]:
    if isinstance(node.written, Apply) and node.op != "reciprocal":
        return node.written.args
    return nodes.ONE, node.written


def _of_sum(a: Signs, b: Signs) -> Signs:
    if a is EQ or b is EQ:
        return b if a is EQ else a
    for weak in (GE, LE):
        if a in weak and b in weak:
            return weak if EQ in a & b else weak & NE
    return ANY
