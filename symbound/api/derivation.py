"""A checked derivation, as `check` and `show` report it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from symbound.display.axioms import AXIOMS
from symbound.display.bounds import Parameter, bound_of
from symbound.display.glossary import definitions
from symbound.display.setting import describe_setting, require_clear_names
from symbound.display.text import describe_citation, describe_in_full
from symbound.errors import Undecided
from symbound.kernel.theorem import Theorem
from symbound.prover.decision import CrossCheck, Decision
from symbound.rules.history import conditions_of, inferences, steps_before, steps_to
from symbound.rules.step import StepError

Status = Literal["proved", "conditional", "failed", "unknown"]


@dataclass(frozen=True)
class DerivationStep:
    """One call of a rule, or the use of an earlier result, whose rule is "theorem".

    `premises` are numbers of earlier steps, from 1. `decisions` are the prover's answers for the step's
    algebra and `side_conditions` for the rest. `cross_check` sums up mpmath's second opinion on both.
    """

    rule: str
    statement: str
    premises: tuple[int, ...] = ()
    reason: str | None = None
    file: str | None = None
    line: int | None = None
    axioms: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = field(default=(), repr=False)
    side_conditions: tuple[Decision, ...] = field(default=(), repr=False)
    cross_check: CrossCheck | None = None


@dataclass(frozen=True)
class StepFailure:
    """The step at which a derivation stopped. `decision` has the counterexample and the mends, if any."""

    rule: str
    file: str
    line: int
    reason: str
    decision: Decision | None


@dataclass(frozen=True)
class Derivation:
    """A result and its steps. If one failed, `failure` says why, and there is no theorem."""

    name: str
    status: Status
    steps: tuple[DerivationStep, ...]
    title: str = ""
    statement: str | None = None
    bound: str | None = None
    setting: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    axioms: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    theorem: Theorem | None = field(default=None, repr=False)
    failure: StepFailure | None = None
    # What each word of the statement and the hypotheses means, by its usage.
    notation: Mapping[str, str] = field(default_factory=dict)

    @property
    def exit_code(self) -> int:
        return {"failed": 1, "unknown": 3}.get(self.status, 0)


def derivation_of(theorem: Theorem, name: str) -> Derivation:
    require_clear_names(theorem, name)
    bound = bound_of(theorem)
    statement, hypotheses = describe_in_full(theorem.statement, theorem.failure, theorem.hypotheses)
    return Derivation(
        name,
        "conditional" if theorem.citations else "proved",
        _reported(steps_to(theorem), last=theorem),
        title=theorem.heading.title if theorem.heading else name,
        statement=statement,
        bound=str(bound.formula),
        setting=describe_setting(theorem),
        hypotheses=hypotheses,
        parameters=bound.parameters,
        axioms=tuple(axiom for axiom in AXIOMS if axiom in theorem.axioms),
        cited=tuple(map(describe_citation, theorem.citations)),
        theorem=theorem,
        notation=definitions([statement, *hypotheses], taken=(symbol.name for symbol in theorem.symbols)),
    )


def stopped_derivation(error: StepError, name: str) -> Derivation:
    step = error.step
    decision = step.cause.condition.decision if step.cause else None
    return Derivation(
        name,
        "unknown" if isinstance(error, Undecided) else "failed",
        _reported(steps_before(*step.premises), last=None),
        failure=StepFailure(step.rule, step.file, step.line, step.reason, decision),
    )


def _reported(theorems: tuple[Theorem, ...], last: Theorem | None) -> tuple[DerivationStep, ...]:
    numbers = {theorem: number for number, theorem in enumerate(theorems, 1)}

    def reported(theorem: Theorem) -> DerivationStep:
        step = theorem.step
        if step is None or (theorem.heading and theorem is not last):
            return DerivationStep("theorem", str(theorem), reason=theorem.name)
        conditions = list(conditions_of(theorem))
        main, side = (
            tuple(c.decision for c, is_side in conditions if is_side == kind) for kind in (False, True)
        )
        rules = {node.rule for node, _ in inferences(theorem)}
        return DerivationStep(
            step.rule,
            str(theorem),
            tuple(numbers[premise] for premise in step.premises),
            step.reason or (str(step.details["name"]) if step.rule == "cite" else None),
            step.file,
            step.line,
            tuple(axiom for axiom in AXIOMS if axiom in rules),
            main,
            side,
            _summed(main, side),
        )

    return tuple(map(reported, theorems))


def _summed(main: tuple[Decision, ...], side: tuple[Decision, ...]) -> CrossCheck | None:
    """The slack is that of the step's own algebra: a side condition such as n != 0 says little."""
    checks = [decision.cross_check for decision in (*main, *side) if decision.cross_check]
    if not checks:
        return None
    slacks = [own.cross_check.least_slack for own in main or side if own.cross_check]
    least = min((slack for slack in slacks if slack is not None), key=Decimal, default=None)
    return CrossCheck(sum(check.points for check in checks), min(check.digits for check in checks), least)
