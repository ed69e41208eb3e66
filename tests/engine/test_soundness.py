"""Nothing false or undefined is proved, even when the search is led astray."""

from contextlib import suppress
from itertools import product

import pytest

from symbound.prover.engine import rules
from symbound.prover.engine.algebra.terms import Stuck, constant, rational
from symbound.prover.engine.budget import Budget, Exhausted
from symbound.prover.engine.calculus import rules as calculus
from symbound.prover.engine.calculus.axis import ABOVE, BELOW, Axis
from symbound.prover.engine.calculus.intervals import cover
from symbound.prover.engine.outcome import Lemma, Open
from symbound.prover.engine.search import Search
from symbound.prover.engine.strategy.proving import Strategy
from tests.engine.running import Scene, cases, claim_of, outcome_of, proves


def test_no_false_claim_of_the_field_is_proved_by_abstraction():
    false = [(row["id"], claim) for row, claim in cases("claims.jsonl") if row["accept"] != ["proved"]]
    assert [name for name, claim in false if proves(claim, [0, 1])] == []


@pytest.mark.parametrize(
    ("claim", "condition"),
    [
        ("u/u <= 1 | u >= 0", "u != 0"),
        ("sqrt(x)**2 == x", "x >= 0"),
        ("exp(log(x)) == x | x >= 0", "x > 0"),
        ("0*log(x) == 0", "x > 0"),
        ("x**y >= 0 | x >= 0", "x != 0"),
        ("x**(1/3) == x**(1/3)", "x >= 0"),
        ("factorial(x) >= 0 | x >= 0", "x == floor(x)"),
        ("kl(q, p) >= 0 | 0 <= q <= 1; 0 <= p < 1", "p > 0"),
        ("LambertW(x) >= -1", "x >= -1/e"),
        ("LambertW(x, -1) <= -1 | -1/4 <= x <= 0", "x < 0"),
    ],
)
def test_a_domain_is_not_lost(claim, condition):
    assert str(outcome_of(claim, [0, 1]).undefined) == condition


@pytest.mark.parametrize(
    "claim",
    [
        "sqrt(x**2) == x",
        "sqrt(a*b) == sqrt(a)*sqrt(abs(b)) + b - abs(b) | a >= 0; a*b >= 0",
        "b >= 0 | a >= 0; sqrt(a*b) >= 0",
        "a > 0 | log(a*b) >= 0",
        "n**2 >= n",
        "x**k >= 0 | x < 0; k >= 0 | k",
        "x**y > 0 | x >= 0; y >= 0",
        "LambertW(x) > -1 | x >= -1/e",
        "LambertW(x*exp(x)) == x",
        "floor(x) > x - 1/2",
    ],
)
def test_an_edge_case_blocks_the_proof(claim):
    assert isinstance(outcome_of(claim, [0, 1]), Open)


def test_an_assumption_holds_only_where_it_is_defined():
    assert proves("x > 1 | log(x) > 0")
    assert proves("x != 0 | y/x == 1")


@pytest.mark.parametrize(
    "assumptions", ["x > 1; x < 1/2", "exp(x) < x", "x**2 < -1", "2*n == 1 | n", "log(x) > x/2"]
)
def test_contradictory_assumptions_are_found(assumptions):
    search = Search(claim_of(f"x + n <= 5 | {assumptions}"))
    assert not search.satisfiable
    assert search.contradiction(2).vacuous


def test_plain_bounds_are_seen_to_be_satisfiable():
    search = Search(claim_of("t >= 0 | 0 < d < 1; t >= 1 + d"))
    assert search.satisfiable
    assert search.contradiction(2) is None


def test_a_lemma_is_not_used_outside_its_hypotheses():
    lemmas = [
        Lemma("small", claim_of("exp(x) <= 1 + 2*x | 0 <= x <= 1")),
        Lemma("whole", claim_of("2**n >= n + 1 | n >= 0 | n")),
    ]
    assert not proves("exp(y) <= 1 + 2*y | 0 <= y <= 2", [1], lemmas=lemmas)
    assert not proves("2**y >= y + 1 | y >= 0", [1], lemmas=lemmas)


def _follows(inference):
    strategy = Strategy([])
    for premise in inference.premises:
        strategy.begin(1)
        with suppress(Stuck, Exhausted):
            if strategy.prove(premise):
                continue
        return False
    return True


def _calculus_proves(text):
    """Whether any rule of calculus in x, with any end or bottom, has premises that can all be proved."""
    scene = Scene(text)
    claim, axis = scene.goal.claim, Axis(scene.goal.context, scene.atoms["x"])
    ends = {side: [*axis.ends[side], None] for side in (BELOW, ABOVE)}
    moves = []
    for flag in (False, True):
        moves += [(calculus.monotone, (e, s), {"strict_slope": flag}) for s in ends for e in ends[s]]
        moves += [(calculus.valley, (constant(k),), {"strict_slope": flag}) for k in (-1, 0, 1, 2)]
        moves += [(calculus.extremes, pair, {"concave": flag}) for pair in product(*ends.values())]
    for rule, args, options in moves:
        with suppress(Stuck):
            if _follows(rule(axis, claim, *args, **options)):
                return True
    return False


@pytest.mark.parametrize(
    "claim",
    [
        "1 - 1/x >= 0 | x >= -1; x != 0",
        "-1/x >= 1 | x >= -1; x != 0",
        "log(x**2) >= 0 | x <= 2; x != 0",
        "x**3 - 3*x >= 0 | x**2 >= 3; x >= -2",
        "1/(1 - x) >= 1 | x >= 0; (x - 1)**2 >= 1/4",
        "x - floor(x) >= 1/2 | x >= 1/2",
        "1 - abs(x) >= 0 | -2 <= x <= 1",
        "exp(x) > 1 + x",
        "x*(1 - x) > 0 | 0 <= x <= 1",
        "x*log(x) >= 0 | 0 < x <= 1",
        "log(x) > 0 | x >= 1",
        "x*y >= y | x >= 1",
    ],
)
def test_no_rule_of_calculus_crosses_a_pole_a_gap_or_a_tie(claim):
    assert not _calculus_proves(claim)


@pytest.mark.parametrize("claim", ["exp(x) >= 1 + x", "log(x) > 0 | x > 1", "-x*log(x) >= 0 | 0 < x <= 1"])
def test_the_same_rules_prove_the_true_neighbours(claim):
    assert _calculus_proves(claim)


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("exp(x) >= 1 + x + x**2/3 | -1 <= x <= 1", True),
        ("exp(x) >= 1 + x + x**2/2 | -1 <= x <= 1", False),
        ("exp(x) > 1 + x | -1 <= x <= 1", False),
        ("exp(x) > 1 + x | 0 < x <= 1", True),
        ("exp(x) >= 1 + x + 1e-40 | -1 <= x <= 1", False),
        ("1/(x - 1/3)**3 >= -1000000 | 0 <= x <= 1", False),
        ("(x - 1/3)**2 >= 1e-30 | 0 <= x <= 1", False),
        ("2**x >= x**2 - 1 | 0 <= x <= 9 | x", True),
        ("2**x >= x**2 - 1 | 0 <= x <= 9", False),
    ],
)
def test_boxes_cover_exactly_the_true_claims(claim, true):
    assert bool(cover(Scene(claim).goal, [rational(0)], 400, Budget(1e9))) == true


def test_a_case_split_must_be_defined():
    scene = Scene("x**2 >= 0")
    with pytest.raises(Stuck):
        rules.cases(scene.goal, scene.goal.claim._replace(poly=scene.poly("log(x)")))
