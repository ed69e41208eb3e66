"""Proves that a Python function computes a bound, or finds an input where it does not."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from symbound.errors import InputError, did_you_mean
from symbound.export.code.execution import Conditions, execute
from symbound.export.code.source import Function, plain_name
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Relation, Variable, variables
from symbound.prover.decide import Claim, Decision, Verdict, decide
from symbound.solve.bound import Bound


@dataclass(frozen=True)
class Agreement:
    """Whether a function, read in real numbers, equals a bound for all parameters in the bound's ranges.

    If it is `refuted` or `undefined`, `witness` is an input where they differ or the function has no value.
    """

    function: str
    bound: str
    verdict: Literal["proved", "refuted", "undefined", "unknown"]
    message: str
    witness: Mapping[str, Expr] | None = None

    @property
    def exit_code(self) -> int:
        return Verdict(self.verdict).exit_code

    def __str__(self) -> str:
        return f"{self.verdict}: {self.message}"


def compare(function: Function, bound: Bound, timeout: float) -> Agreement:
    names = variables(bound.formula, *bound.conditions)
    integers = {
        value.name for name in bound.integers if isinstance(value := bound.fill(Variable(name)), Variable)
    }

    def ask(relation: Relation, given: Conditions) -> Decision:
        # Every parameter is named, so that a witness is a whole input.
        everything = tuple(
            Relation(Variable(name), "==", Variable(name))
            for name in names
            if name not in variables(relation, *bound.conditions)
        )
        claim = Claim((relation, *everything), (*bound.conditions, *given), frozenset(integers & set(names)))
        decision = decide(claim, timeout=timeout)
        if decision.verdict is Verdict.ERROR:
            raise InputError(decision.message)
        return decision

    questions = list(_questions(function, bound))
    domain = ask(Relation(bound.formula, "==", bound.formula), ())
    if domain.verdict in (Verdict.VACUOUS, Verdict.UNDEFINED):
        raise InputError(
            f"The bound itself has no value to compare with. {domain.message} Give its ranges with --assume."
        )
    undecided = None
    for relation, given, line in questions:
        decision = ask(relation, given)
        if decision.witness is not None:
            return _difference(function, bound, decision, line)
        if decision.verdict is Verdict.UNKNOWN:
            undecided = decision
    if undecided:
        message = (
            f"Cannot tell whether {function.name} computes the bound of {bound.name}. {undecided.message}"
        )
        return Agreement(function.name, bound.name, "unknown", message)
    ranges = f" wherever {', '.join(map(str, bound.conditions))}" if bound.conditions else ""
    return Agreement(
        function.name, bound.name, "proved", f"{function.name} computes the bound of {bound.name}{ranges}."
    )


def _questions(function: Function, bound: Bound) -> Iterator[tuple[Relation, Conditions, int | None]]:
    """What must hold, under which conditions, and the line if the question is whether it is ever reached."""
    behaviour = execute(function, _arguments(function, bound))
    for given, value in dict.fromkeys(behaviour.computes):
        if isinstance(value, Apply):
            yield Relation(value, "==", value), given, None
    for given, value in behaviour.returns:
        yield Relation(value, "==", bound.formula), given, None
    for given, line in behaviour.fails:
        yield ONE <= ZERO, given, line


def _arguments(function: Function, bound: Bound) -> dict[str, Expr]:
    known = [*bound.free, *bound.resolved]
    arguments = {
        name: bound.fill(Variable(plain_name(name)))
        for name in function.parameters
        if plain_name(name) in known
    }
    extra = [name for name in function.parameters if name not in arguments and name not in function.defaults]
    missing = [name for name in bound.free if name not in variables(*arguments.values())]
    if extra:
        guess = f"--set {missing[0]}={extra[0]}" if len(missing) == 1 else f"--set PARAMETER={extra[0]}"
        raise InputError(
            f"{function.name} takes {extra[0]}, which is not a parameter of {bound.name} ({', '.join(bound.free)})."
            f"{did_you_mean(extra[0], missing)} Say what it stands for, as in {guess}."
        )
    if missing:
        raise InputError(
            f"{function.name} does not take {', '.join(missing)}, which {bound.name} depends on. "
            f"Give its value, or the name that it has in the code, with --set {missing[0]}=VALUE."
        )
    return arguments


def _difference(function: Function, bound: Bound, decision: Decision, line: int | None) -> Agreement:
    witness = decision.witness or {}
    at = ", ".join(f"{name} = {value}" for name, value in witness.items()) or "every input"
    if line is not None:
        message = f"At {at}, which {bound.name} allows, {function.name} stops without a value at line {line}."
    elif decision.verdict is Verdict.UNDEFINED:
        message = f"At {at}, which {bound.name} allows, {function.name} has no real value: it needs {decision.missing}."
    else:
        assert decision.sides is not None
        theirs, ours = decision.sides
        message = f"At {at}, {function.name} gives {theirs} and the bound of {bound.name} is {ours}."
        return Agreement(function.name, bound.name, "refuted", message, witness)
    return Agreement(function.name, bound.name, "undefined", message, witness)
