"""Decides generated claims, and has the oracle check each answer."""

from collections import Counter
from random import Random
from typing import NamedTuple

from symbound.api.prove import read_claim
from symbound.prover.decide import Effort, decide
from symbound.prover.engine.outcome import Proved
from symbound.prover.engine.search import Search
from tests.prover.oracle import objection

_TIMEOUT = 600


class Shares(NamedTuple):
    """The shares of the claims that get routine and full effort. The rest get quick effort."""

    routine: float = 0.1
    full: float = 0.01
    alone: float = 0.2  # of the false claims at quick effort; at more effort, all go to the search alone


def examine(cases, shares):
    """Counts by kind and outcome, and a line for each answer that is wrong or came from a breakdown."""
    counts, remarks = Counter(), []
    for kind, case in cases:
        random = Random(repr(case))
        roll = random.random()
        effort = Effort((roll < shares.full) + (roll < shares.full + shares.routine))
        claim = read_claim(*case[:3])
        decision = decide(claim, effort=effort, timeout=_TIMEOUT)
        counts[kind, decision.verdict.value] += 1
        witness = {name: str(value) for name, value in (decision.witness or {}).items()}
        problem = objection(case, decision.verdict, witness, random)
        if decision.witness is not None and not problem and (effort or random.random() < shares.alone):
            counts[kind, "search alone"] += 1
            if search_proves(claim, effort):
                problem = f"the proof search alone proves it, yet it fails at {witness}"
        if problem:
            counts[kind, "wrong"] += 1
            remarks.append(f"WRONG {decision.verdict}: {case[:3]}: {problem}")
        elif "broke down" in decision.message or "ended" in decision.message:
            remarks.append(f"trouble: {case[:3]}: {decision.message}")
    return counts, remarks


def search_proves(claim, effort):
    search = Search(claim)
    return any(isinstance(search.attempt(level), Proved) for level in range(effort + 1))
