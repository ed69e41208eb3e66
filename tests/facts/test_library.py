"""Every fact holds on small instances, and those instances are enough to catch a false neighbour of it."""

import random
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from symbound.facts import wordings
from symbound.facts.files import LIBRARY, bundled
from symbound.facts.reading import laws_of
from symbound.typed import operators as ops
from symbound.typed.terms import Apply, Constant, label_of, numeral, rebuilt, walk
from tests.facts.models import Instance

UNDEFINED = (ArithmeticError, ValueError, TypeError, np.linalg.LinAlgError)
TRIES, ENOUGH = 1500, 12
WRITTEN = [fact for fact in bundled() if not fact.is_proved]
# Every instance meets these.
UNTESTABLE = (wordings.FINITE, wordings.COUNTABLE, wordings.INFORMATION, wordings.DRAWS, wordings.EUCLIDEAN)


BEYOND_MODELS = ("finite", "σ-field", "no integrals", "square")
"""Every finite model meets a hypothesis with these words."""


def each(facts):
    return pytest.mark.parametrize("fact", facts, ids=lambda fact: fact.name)


def outcomes(law, most):
    """Whether the law holds, on each instance that meets its hypotheses. It fails where a side has no value."""
    rng, found = random.Random(0), 0
    for _ in range(TRIES):
        try:
            instance = Instance(law, rng)
            if not instance.meets_the_hypotheses():
                continue
        except UNDEFINED:
            continue
        try:
            yield instance.holds()
        except UNDEFINED:
            yield False
        if (found := found + 1) == most:
            return


def is_caught(law):
    return not all(outcomes(law, 150))


def with_one_numeral_changed(term):
    if isinstance(term, Constant) and term.value is not None:
        yield from (
            numeral(term.value * 2 or Fraction(1)),
            numeral(term.value // 2 if term.value else Fraction(2)),
        )
    for place, arg in enumerate(term.args):
        for changed in with_one_numeral_changed(arg):
            yield rebuilt(term, [*term.args[:place], changed, *term.args[place + 1 :]])


def with_a_tighter_bound(conclusion):
    left, right = conclusion.args
    if conclusion.op is ops.EQUAL:
        return Apply(ops.EQUAL, left, right * 2)
    margin = (abs(right) + Fraction(1, 8)) * Fraction(3, 4)
    return Apply(conclusion.op, left, right - margin if conclusion.op is ops.AT_MOST else right + margin)


@each(bundled())
def test_a_fact_holds_on_every_instance(fact):
    found = list(outcomes(laws_of(fact)[0], 2 * ENOUGH if not fact.is_proved else ENOUGH))
    assert len(found) >= ENOUGH and all(found)


@each(WRITTEN)
def test_a_changed_constant_is_caught(fact):
    law = laws_of(fact)[0]
    neighbours = (with_a_tighter_bound(law.conclusion), *with_one_numeral_changed(law.conclusion))
    assert any(is_caught(replace(law, conclusion=neighbour)) for neighbour in neighbours)


BEYOND = """chebyshev median-of-means sub-gaussian-class srm anytime-hoeffding azuma freedman online-to-batch
stability compression dudley catoni"""


@pytest.mark.parametrize("name", BEYOND.split())
def test_a_result_beyond_bounded_data_is_a_fact_that_the_instances_put_to_the_test(name):
    law = laws_of(next(fact for fact in bundled() if fact.name == f"theorem-{name}"))[0]
    left, right = law.conclusion.args
    # So few points cannot tell a constant of these. They must at least meet the event that is bounded.
    if law.conclusion.op is ops.AT_MOST:
        sharper = Apply(ops.AT_MOST, left, right * Fraction(1, 100))
    else:
        sharper = Apply(ops.AT_LEAST, left, right + (abs(left - right) + 1) * Fraction(3, 4))
    assert is_caught(replace(law, conclusion=sharper))


def droppable(law):
    return [h for h in law.hypotheses if not any(label_of(part) in UNTESTABLE for part in walk(h))]


@each(
    [fact for fact in WRITTEN if any(not any(words in h for words in BEYOND_MODELS) for h in fact.hypotheses)]
)
def test_a_weakened_hypothesis_is_caught(fact):
    law = laws_of(fact)[0]
    # The last ones are ranges, which a few instances tell from the rest.
    dropping = droppable(law)[::-1]
    fewer = (tuple(other for other in law.hypotheses if other is not dropped) for dropped in dropping)
    assert any(is_caught(replace(law, hypotheses=hypotheses)) for hypotheses in fewer)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hoeffding", r"\le 2 \exp", r"\le \exp"),
        ("hoeffding-upper", "2 n t^2", "4 n t^2"),
        ("hoeffding-lemma-centred", "{8}", "{16}"),
        ("markov", r"{t}", "{t^2}"),
        ("inverse-roots", "2 c", "c"),
        ("smooth", "{2}", "{4}"),
        ("azuma", "2 n c^2", "n c^2 / 4"),
        ("mcdiarmid-upper", "2 t^2", "4 t^2"),
        ("splitting", r"\le 2", r"\le 1"),
    ],
)
def test_a_usual_misquotation_is_caught(name, old, new):
    fact = next(fact for fact in bundled() if fact.name == name)
    assert old in fact.conclusion
    misquoted = laws_of(replace(fact, conclusion=fact.conclusion.replace(old, new)))[0]
    assert not all(outcomes(misquoted, 600))


def test_each_fact_has_a_name_of_its_own():
    assert len({fact.name for fact in bundled()}) == len(bundled())


def test_the_kernels_theorems_are_as_the_kernel_states_them():
    written = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "facts.py"))["text"]()
    assert written == (LIBRARY / "theorems.toml").read_text(encoding="utf-8"), "Run `python docs/facts.py`."
