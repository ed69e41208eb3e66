"""Every inference in every bundled proof is true in small models."""

import pytest

import symbound
from tests.models.judging import put_to_test

EXAMPLES = 15


def inferences(result):
    """The result first, then each different judgement behind it. Other results have their own turn."""
    found, seen, pending = {}, set(), [result]
    while pending:
        theorem = pending.pop()
        if theorem not in seen:
            seen.add(theorem)
            found.setdefault((theorem.statement, theorem.failure, frozenset(theorem.hypotheses)), theorem)
            pending += theorem.premises if theorem is result or theorem.heading is None else ()
    return list(found.values())


@pytest.mark.parametrize("name", [listing.name for listing in symbound.results()])
def test_every_step_holds_in_small_models(name):
    steps = inferences(symbound.theorem(name))
    seen = put_to_test([steps], EXAMPLES)
    assert [(step, step.hypotheses, seen[step]) for step in steps if seen[step]["applied"] < 3] == []
    tails = [step for step in steps if step.rule in ("markov", "variance-tail")]
    assert [step for step in tails if not seen[step]["failed"]] == [], (
        "No model has a sample where this fails."
    )
