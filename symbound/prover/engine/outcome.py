"""What a proof search is given beside the claim, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from symbound.formula.nodes import Expr, Relation
from symbound.prover.claim import Claim

StepKind: TypeAlias = Literal[
    "defined", "substitute", "rewrite", "signs", "polynomial", "cases", "calculus", "interval", "lemma"
]


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a proof: a sentence, the formulas that it speaks of, and the steps it rests on.

    The sentence is plain words with one `{}` for each formula, in order.
    """

    kind: StepKind
    sentence: str
    formulas: tuple[Expr | Relation, ...] = ()
    substeps: tuple[Step, ...] = ()

    def __str__(self) -> str:
        return self.sentence.format(*self.formulas)


@dataclass(frozen=True, slots=True)
class Lemma:
    """A claim that has been proved. The search trusts it, for any values of its variables."""

    name: str
    claim: Claim


@dataclass(frozen=True, slots=True)
class Split:
    """A hint: prove the claim where the relation holds, and where it fails."""

    relation: Relation


@dataclass(frozen=True, slots=True)
class Substitution:
    """A hint: use `name`, which stands for `value`, as a variable in place of one that is in `value`."""

    name: str
    value: Expr


Hint: TypeAlias = Split | Substitution


@dataclass(frozen=True, slots=True)
class Proved:
    """The claim is defined and holds. If `vacuous`, that is because the assumptions contradict each other."""

    method: str
    steps: tuple[Step, ...]
    vacuous: bool = False


@dataclass(frozen=True, slots=True)
class Open:
    """No proof so far.

    `undefined` is a condition for the claim to be defined that was not proved. `candidates` are
    unconfirmed points, from the solver's models, at which the claim may fail.
    """

    tried: tuple[str, ...]
    undefined: Relation | None = None
    candidates: tuple[Mapping[str, Fraction], ...] = ()


Outcome: TypeAlias = Proved | Open
