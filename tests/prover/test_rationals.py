from random import Random

import pytest

from symbound.formula.nodes import Relation, Variable, call, number
from symbound.prover.claim import Claim
from symbound.prover.refuter.confirm import false_relation
from symbound.prover.refuter.rationals import refuted_at_rationals

a, b, c, n = map(Variable, "abcn")


@pytest.mark.parametrize(
    ("goal", "assumptions", "is_false"),
    [
        (a <= b, (Relation(a + c, "==", 7 * b), c > 100, b >= 1), True),
        (call("log", n) >= 1, (n >= 1,), True),
        (n * n >= n, (), False),
        (call("sqrt", a) >= 0, (), False),
        (Relation(call("exp", a) * call("exp", b), "==", call("exp", a + b)), (), False),
        (a < 0, (a > 1, a < 1), False),
    ],
)
def test_a_point_is_found_only_where_the_claim_is_defined_and_false(goal, assumptions, is_false):
    assert (refuted_at_rationals(Claim((goal,), assumptions, frozenset("n"))) is not None) == is_false


def test_each_point_passes_the_check_that_refutations_rest_on():
    chance, found = Random(0), 0

    def formula(depth):
        if not depth:
            return chance.choice([a, b, c, n, number(chance.randint(-2, 3))])
        x, y = formula(depth - 1), formula(chance.randrange(depth))
        return chance.choice(
            [x + y, x - y, x * y, x / y, x**y, call("log", x), call("sqrt", x), call("max", x, y)]
        )

    for _ in range(300):
        goal, *given = (
            Relation(formula(2), chance.choice(["<", "<=", "==", "!="]), formula(1)) for _ in range(3)
        )
        claim = Claim((goal,), tuple(given), frozenset("n"))
        if (decision := refuted_at_rationals(claim)) is not None and decision.witness is not None:
            found += 1
            assert false_relation(claim, decision.witness) is goal, claim
    assert found > 50
