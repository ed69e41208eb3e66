"""Steps that follow from the kernel's theorems, and their false neighbours."""

from pathlib import Path

import pytest

from tests.paper.test_following import RISKS, STATUSES

LINES = (Path(__file__).parents[1] / "data" / "cited-theorems.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", range(2, len(LINES) + 1))
def test_a_theorem_confirms_a_step_and_not_its_false_neighbours(whole, line):
    expected, text = LINES[line - 1].split(maxsplit=1)
    step = whole(text.replace("RISKS", RISKS)).steps[-1]
    assert step.status in STATUSES[expected], text
    assert ("the theorem “" in step.reason) == (expected == "confirmed")
