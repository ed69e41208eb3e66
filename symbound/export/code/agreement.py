"""Proves that a Python function computes a bound, or finds an input where it does not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from symbound.errors import InputError, did_you_mean
from symbound.export.code import trial
from symbound.export.code.execution import Behaviour, Conditions, execute
from symbound.export.code.source import Function, plain_name
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Relation, Variable, substitute, variables
from symbound.numeric import point
from symbound.prover.decide import Claim, Decision, Verdict, decide
from symbound.solve.bound import Bound

_TRIALS = 6


@dataclass(frozen=True)
class Agreement:
    """Whether a function, read in real numbers, equals a bound for all parameters in the bound's ranges.

    If it is `refuted` or `undefined`, `witness` is an input where they differ or the function has no value.
    It is `proved` only if the function, when run at a few inputs, agrees too.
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
    if bound.empirical_risk is not None:
        raise InputError(
            f"With {bound.kl_from} set, {bound.name} is a kl inverse, which has no formula to compare code with. "
            "Leave it unset to check the bound on the kl."
        )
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

    arguments = _arguments(function, bound)
    behaviour = execute(function, arguments)
    domain = ask(Relation(bound.formula, "==", bound.formula), ())
    if domain.verdict in (Verdict.VACUOUS, Verdict.UNDEFINED):
        raise InputError(
            f"The bound itself has no value to compare with. {domain.message} Give its ranges with --assume."
        )
    undecided = None
    for relation, given, line in _questions(behaviour, bound):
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
    inputs = trial.random_inputs(names, integers, bound.conditions)
    formulas = [
        bound.formula,
        *arguments.values(),
        *(v for _, v in (*behaviour.computes, *behaviour.returns)),
    ]
    tried = list(islice((at for at in inputs if trial.fits_floats(formulas, at, behaviour)), _TRIALS))
    # Chance may miss a branch, or a range that is narrow. A counterexample to 1 <= 0 is a point inside it.
    for given, _ in behaviour.returns[:_TRIALS]:
        if not any(trial.holds(given, at) for at in tried):
            inside = ask(ONE <= ZERO, given).witness
            if inside is not None and trial.fits_floats(formulas, inside, behaviour):
                tried.append(inside)
    if disagreement := _when_run(function, bound, arguments, behaviour, tried):
        return disagreement
    ranges = f" wherever {', '.join(map(str, bound.conditions))}" if bound.conditions else ""
    return Agreement(
        function.name, bound.name, "proved", f"{function.name} computes the bound of {bound.name}{ranges}."
    )


def _when_run(
    function: Function,
    bound: Bound,
    arguments: Mapping[str, Expr],
    behaviour: Behaviour,
    inputs: Sequence[trial.Input],
) -> Agreement | None:
    """None if the real function gives the bound at each of the inputs."""
    if not inputs:
        message = (
            f"The source of {function.name} agrees with {bound.name}, but no allowed input was found "
            "at which to run it within the range of floats."
        )
        return Agreement(function.name, bound.name, "unknown", message)
    for at in inputs:
        outcome = trial.run(function, {name: substitute(v, at) for name, v in arguments.items()}, behaviour)
        expected = float(point.value(substitute(bound.formula, at)))
        if outcome.error:
            message = f"At {_listed(at)}, which {bound.name} allows, {function.name} fails ({outcome.error})."
            return Agreement(function.name, bound.name, "undefined", message, at)
        if not outcome.agrees_with(expected):
            message = (
                f"At {_listed(at)}, running {function.name} gives {outcome.value:.6g} "
                f"and the bound of {bound.name} is {expected:.6g}."
            )
            return Agreement(function.name, bound.name, "refuted", message, at)
    return None


def _listed(at: Mapping[str, Expr]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in at.items()) or "every input"


def _questions(behaviour: Behaviour, bound: Bound) -> Iterator[tuple[Relation, Conditions, int | None]]:
    """What must hold, under which conditions, and the line if the question is whether it is ever reached."""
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
    at = _listed(witness)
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
