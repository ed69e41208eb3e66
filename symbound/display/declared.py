"""A parameter as its author declared it. No axiom depends on the declaration."""

from dataclasses import dataclass

from symbound.formula.nodes import Relation, Variable


@dataclass(frozen=True, eq=False)
class Declared(Variable):
    """A parameter with its author's description. It equals any Variable of the same name."""

    ranges: tuple[Relation, ...] = ()
    meaning: str = ""
    tunable: bool = False

    def __repr__(self) -> str:
        return self.name
