"""What readers are told about a theorem. No axiom depends on any of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symbound.formula.nodes import Expr, Relation, Variable
from symbound.kernel.terms import Statement
from symbound.kernel.theorem import Theorem, _make, require_theorems


@dataclass(frozen=True, eq=False)
class Declared(Variable):
    """A parameter with its author's description. It equals any Variable of the same name."""

    ranges: tuple[Relation, ...] = ()
    meaning: str = ""
    tunable: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variable) and other.name == self.name

    def __hash__(self) -> int:
        return Variable.__hash__(self)

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Step:
    """One call of a rule in an author's proof."""

    rule: str
    premises: tuple[Theorem, ...]
    # The rule's other arguments, and what it worked out, by name.
    details: Mapping[str, object]
    # The conclusion as the rule computed it, before the author's own form.
    computed: Statement
    computed_failure: Expr | None
    reason: str | None
    file: str
    line: int


@dataclass(frozen=True)
class Heading:
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    note: str = ""


def label(theorem: Theorem, *, step: Step | None = None, heading: Heading | None = None) -> Theorem:
    """The same theorem, with a label."""
    require_theorems(theorem)
    return _make("label", theorem.statement, (theorem,), failure=theorem.failure, step=step, heading=heading)
