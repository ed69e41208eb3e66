"""Showing that a context has no point: ask Z3, and tell it more true facts until it has no model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.display import either, step
from symbound.prover.engine.algebra.facts import EQ, NE, Clause, Fact, variables_of
from symbound.prover.engine.algebra.isolating import unfolded
from symbound.prover.engine.algebra.terms import Monomial, Poly, powers_in
from symbound.prover.engine.budget import Budget
from symbound.prover.engine.outcome import Step
from symbound.prover.engine.polynomial import axioms
from symbound.prover.engine.polynomial.encoding import MOST_DEGREE, Encoding
from symbound.prover.engine.polynomial.refinement import Instance, Model, Refinement
from symbound.prover.engine.polynomial.solver import Answer, Solver
from symbound.prover.engine.rules import FALSE, Goal

_MOST_RETRIES = 2
_LONGEST_REFINED = 12_000
# Z3 counts the reading of a problem too.
_STEPS_PER_CHARACTER = 6


@dataclass(frozen=True, slots=True)
class Depth:
    """How often to ask Z3, how many stages of facts to draw on, and its limit for each variant.

    The first question has limits of its own: without an answer to it there is no model to refine.
    """

    rounds: int
    stages: int
    first_limits: tuple[int, ...]
    limits: tuple[int, ...]


class Result(NamedTuple):
    """A proof, or the values of the variables in the last model."""

    proof: Step | None
    candidate: dict[str, Fraction] | None = None


def is_exponential(monomial: Monomial) -> bool:
    return any(
        (atom.kind == "exp" or max(abs(power.numerator), power.denominator) > MOST_DEGREE) and atom.variables
        for atom, power in monomial
    )


def sides(poly: Poly) -> Iterator[Poly]:
    """Ways to read a Poly as this minus the rest, such that logarithms of both may be simpler."""
    groups: dict[Monomial, Poly] = {}
    for monomial, c in poly.terms.items():
        key = tuple(power for power in monomial if is_exponential((power,)))
        groups.setdefault(key, Poly({})).terms[monomial] = c
    if len(groups) == 2:
        yield from groups.values()
    elif len(groups) > 2:
        yield Poly({monomial: c for monomial, c in poly.terms.items() if c > 0})


def _in_logarithms(context: Context, known: Fact) -> Fact | None:
    readings = [known, Fact(-known.poly, known.signs)] if known.signs in (EQ, NE) else [known]
    found = (axioms.logarithm_of(context, each, left) for each in readings for left in sides(each.poly))
    return next(filter(None, found), None)


def connected(clauses: Sequence[Clause], focus: Poly) -> list[Clause]:
    """The clauses that share variables with a Poly, directly or through each other."""
    reached = focus.variables
    scopes = [variables_of([clause]) for clause in clauses]
    while reached:
        wider = reached.union(*(scope for scope in scopes if scope & reached))
        if wider == reached:
            return [c for c, scope in zip(clauses, scopes, strict=True) if scope <= reached]
        reached = wider
    return list(clauses)


def by_abstraction(
    goal: Goal, depth: Depth, solver: Solver, budget: Budget, lemmas: Mapping[Clause, str]
) -> Result:
    """`lemmas` are further clauses that hold throughout the goal's context, with their names."""
    context, focus = goal.context.given(*unfolded(goal.context, goal.claim.negated())), goal.claim.poly
    if context.empty:
        return Result(step("signs", "{}, because the ranges exclude the opposite.", goal.claim))
    clauses: list[Clause] = []
    spare: list[Clause] = []
    for clause in connected(context.all_clauses(), focus):
        logarithmic = _in_logarithms(context, clause[0]) if len(clause) == 1 else None
        if logarithmic and not powers_in([logarithmic.poly]).keys() & _exponential_atoms(clause[0]):
            clauses.append((logarithmic,))
            spare.append(clause)
        else:
            clauses.append(clause)
            spare += [(logarithmic,)] if logarithmic else []
    encoding = Encoding(context, clauses)
    refinement = Refinement(context, encoding, [*lemmas, *spare])
    used: list[Instance] = []
    offered: list[Instance] = []
    retries: list[Instance] = []
    last: tuple[Encoding, Model] | None = None
    for rounds_left in reversed(range(depth.rounds)):
        limits = depth.limits if last else depth.first_limits
        answer = _ask(encoding, limits, solver, budget, model=rounds_left > 0)
        if answer.satisfiable is False:
            return Result(_proof(goal.claim, clauses, [*used, *offered], lemmas))
        if answer.model is not None:
            used += offered
            last, retries = (encoding, Model(encoding, answer.model)), []
        elif len(offered) > 1:
            # Together these were too much for Z3. It may manage the likeliest ones singly.
            retries = offered[:_MOST_RETRIES]
        if last is None or not rounds_left or answer.runaway or len(encoding.text) > _LONGEST_REFINED:
            break
        offered = [retries.pop(0)] if retries else refinement.against(*last, depth.stages)
        if not offered:
            break
        encoding = Encoding(context, [*clauses, *(c for instance in (*used, *offered) for c in instance)])
    return Result(None, last[1].variables if last else None)


def _exponential_atoms(known: Fact) -> set[int]:
    return {atom for atom, _ in known.poly.powers() if atom.kind == "exp" and atom.variables}


def _ask(encoding: Encoding, limits: Sequence[int], solver: Solver, budget: Budget, *, model: bool) -> Answer:
    for variant, limit in enumerate(limits):
        answer = solver.check(
            encoding.text, limit + _STEPS_PER_CHARACTER * len(encoding.text), variant=variant, model=model
        )
        if answer.satisfiable is not False:
            budget.spend_on_solver(answer.work, len(encoding.text))
        if answer.satisfiable is not None or answer.runaway:
            break
    return answer


def _proof(
    claim: Fact, clauses: Sequence[Clause], used: Sequence[Instance], names: Mapping[Clause, str]
) -> Step:
    substeps = [step("polynomial", f"Given: {either(clause)}.", *clause) for clause in clauses]
    for clause in (clause for instance in used for clause in instance):
        source = f"By {names[clause]}".replace("{", "{{").replace("}", "}}") if clause in names else "Always"
        substeps.append(step("lemma", f"{source}: {either(clause)}.", *clause))
    reason = "no real numbers satisfy all of these, with each function as an unknown in its range (Z3)."
    if claim == FALSE:
        return step("polynomial", f"There is no such point: {reason}", substeps=tuple(substeps))
    return step(
        "polynomial", f"{{}}, or else the opposite is given, and {reason}", claim, substeps=tuple(substeps)
    )
