"""Finding values for a lemma's variables that make its functions those of a problem. It is not trusted."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from symbound.formula.nodes import FUNCTIONS, variables
from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import EQ, Clause, Fact
from symbound.prover.engine.algebra.isolating import isolated
from symbound.prover.engine.algebra.terms import Atom, Poly, Stuck, powers_in, single
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.lemmas.instance import instance
from symbound.prover.engine.lowering import Lowering
from symbound.prover.engine.ordering import Node, Ordered, ordered
from symbound.prover.engine.outcome import Lemma

_MOST_MATCHES = 60
_LARGEST_INSTANCE = 80
_COST_PER_MATCH = 700
_COST_PER_FIT = 200


class _Slot(NamedTuple):
    """An argument of a function in a lemma."""

    function: str
    position: int
    argument: Node
    variables: frozenset[str]
    application: Node
    needs: frozenset[str]


def _names(node: Node) -> frozenset[str]:
    return frozenset(variables(node.written))


@lru_cache(maxsize=64)
def _pattern(lemma: Lemma) -> tuple[Ordered, list[_Slot]]:
    order = ordered(lemma.claim, variables(*lemma.claim.relations, *lemma.claim.assumptions))
    slots = []
    pending = [*order.assumptions, *order.relations]
    while pending:
        node = pending.pop()
        pending += node.children
        if node.op in FUNCTIONS or (node.op == "**" and variables(node.children[1].written)):
            for position, child in enumerate(node.children):
                slots.append(_Slot(node.op, position, child, _names(child), node, _names(node)))
    return order, sorted(slots, key=lambda slot: (len(slot.variables), slot.argument.size))


class _Matcher:
    def __init__(self, context: Context, focus: Poly, budget: Budget) -> None:
        self._context, self._budget = context, budget
        self._fitting: dict[Hashable, bool] = {}
        self.atoms = powers_in([focus, *context.polys()])
        self._variables = focus.variables.union(*(atom.variables for atom in self.atoms))

    def bindings(
        self, names: Sequence[str], slots: Sequence[_Slot], bound: Mapping[str, Poly]
    ) -> Iterator[Mapping[str, Poly]]:
        unbound = [name for name in names if name not in bound]
        if not unbound:
            yield bound
            return
        slot = next((slot for slot in slots if len(slot.variables - bound.keys()) == 1), None)
        if slot is None:
            name = next((name for slot in slots for name in unbound if name in slot.variables), unbound[0])
            values = self._anything(slots, name)
        else:
            [name] = slot.variables - bound.keys()
            values = list(self._solutions(slot, name, bound))
        for value in dict.fromkeys(values):
            wider = {**bound, name: value}
            if all(self._fits(s, wider) for s in slots if name in s.needs and s.needs <= wider.keys()):
                yield from self.bindings(names, slots, wider)

    def _fits(self, slot: _Slot, bound: Mapping[str, Poly]) -> bool:
        """Whether a function of the lemma, at these values, is made of the problem's own."""
        key = slot.application, *(bound[name] for name in sorted(slot.needs))
        if key not in self._fitting:
            self._budget.spend(_COST_PER_FIT)
            self._fitting[key] = False
            with suppress(Stuck):
                value = Lowering(self._context, bound, record=False).formula(slot.application)
                self._fitting[key] = all(atom in self.atoms for atom in _functions(value))
        return self._fitting[key]

    def _anything(self, slots: Sequence[_Slot], name: str) -> list[Poly]:
        """A variable that no one argument determines may be an argument of a like function, or a variable."""
        like = [t for slot in slots if name in slot.variables for t in self._targets(slot) if not t.atom]
        own = [atom.args[0] for atom in self.atoms if atom.kind == "log" and atom.variables]
        if own and any(slot.function == "log" and name in slot.variables for slot in slots):
            return own
        return [*map(single, sorted(self._variables)), *like]

    def _targets(self, slot: _Slot) -> list[Poly]:
        written = [args for function, args in self._context.space.written if function == slot.function]
        present = [atom.args for atom in self.atoms if atom.kind == slot.function]
        found = (args[slot.position] for args in (*written, *present) if slot.position < len(args))
        return [target for target in dict.fromkeys(found) if target.variables <= self._variables]

    def _solutions(self, slot: _Slot, name: str, bound: Mapping[str, Poly]) -> Iterator[Poly]:
        unknown = self._context.space.atoms.variable("?")
        lowering = Lowering(self._context, {**bound, name: single(unknown)}, record=False)
        with suppress(Stuck):
            argument = lowering.formula(slot.argument)
            for target in self._targets(slot):
                if solution := isolated(lowering.context, Fact(argument - target, EQ), unknown):
                    yield solution.value


def instances(context: Context, focus: Poly, lemmas: Sequence[Lemma], budget: Budget) -> dict[Clause, str]:
    """The instances that speak only of the problem's own functions, each with the name of its lemma."""
    matcher = _Matcher(context, focus, budget)
    found: dict[Clause, str] = {}
    for lemma in lemmas:
        order, slots = _pattern(lemma)
        for values in islice(matcher.bindings(order.variables, slots, {}), _MOST_MATCHES):
            budget.spend(_COST_PER_MATCH)
            with suppress(Stuck):
                for clause in instance(context, order, lemma.claim.integers, values):
                    own = _functions(clause[0].poly)
                    small = clause[0].poly.size() <= _LARGEST_INSTANCE
                    if small and all(atom in matcher.atoms for atom in own) and clause[0].poly.variables:
                        found.setdefault(clause, lemma.name)
    # An instance that accounts for more of the problem's functions is likelier to be the one that is meant.
    likeliest = sorted(found, key=lambda clause: (-len(_functions(clause[0].poly)), clause[0].poly.size()))
    return {clause: found[clause] for clause in likeliest}


def _functions(poly: Poly) -> list[Atom]:
    return [atom for atom in powers_in([poly]) if atom.variables and atom.kind != "base"]
