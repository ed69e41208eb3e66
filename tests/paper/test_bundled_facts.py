"""Steps that follow from the kernel's theorems, and their false neighbours."""

from pathlib import Path

import pytest

from tests.paper.test_following import RISKS, STATUSES
from tests.paper.writing import FLAGGED

LINES = (Path(__file__).parents[1] / "data" / "cited-theorems.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", range(2, len(LINES) + 1))
def test_a_theorem_confirms_a_step_and_not_its_false_neighbours(whole, line):
    expected, text = LINES[line - 1].split(maxsplit=1)
    step = whole(text.replace("RISKS", RISKS)).steps[-1]
    assert step.status in STATUSES[expected], text
    # A flag may name the theorem too, to say what it would give.
    assert ("the theorem “" in step.reason and step.status not in FLAGGED) == (expected == "confirmed")
