from random import Random

import pytest

from symbound.formula.nodes import Relation, Variable, call, number
from symbound.prover.claim import Claim
from symbound.prover.refuter.confirm import false_relation
from symbound.prover.refuter.rationals import refuted_at_rationals

a, b, c, n = map(Variable, "abcn")


IDENTITY = Relation(call("log", 3 * c), "==", call("log", c) + call("log", number(3)))


@pytest.mark.parametrize(
    ("goal", "assumptions", "verdict", "has_witness"),
    [
        (a <= b, (Relation(a + c, "==", 7 * b), c > 100, b >= 1), "refuted", True),
        (call("log", n) >= 1, (n >= 1,), "refuted", True),
        (c <= 1, (IDENTITY,), "refuted", False),
        (call("sqrt", a) >= 0, (), "undefined", False),
        (call("sqrt", a) >= 0, (a >= 0,), None, False),
        (a**n * a**n >= 0, (n >= 1,), None, False),
        (n * n >= n, (), None, False),
        (Relation(call("exp", a) * call("exp", b), "==", call("exp", a + b)), (), None, False),
        (a < 0, (a > 1, a < 1), None, False),
        (a < 0, (a <= call("exp", b), a >= call("exp", b) + call("exp", number(-200))), None, False),
    ],
)
def test_a_point_is_found_only_where_the_claim_is_false_or_undefined(goal, assumptions, verdict, has_witness):
    decision = refuted_at_rationals(Claim((goal,), assumptions, frozenset("n")))
    found = (None, False) if decision is None else (decision.verdict, decision.witness is not None)
    assert found == (verdict, has_witness)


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
