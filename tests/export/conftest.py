import pytest

import symbound

OWN_PROOFS = r"""
from symbound import theorem
from symbound.rules import assume, cite, derive, hoeffding, instantiate, invert, publish, union_bound
from symbound.terms import (
    F, Phi, R, R_hat, Rad, Rad_S, S, algorithm, delta, expectation, f, for_all, hypothesis_class, l, log, member,
    n, parameter, prior, sample, sqrt, t, variance,
)

c = parameter("c", "c > 0")
deviation = sqrt(2 * c * log(1 / delta) / n) + 4 * l * log(1 / delta) / (3 * n)
steady = assume(for_all(f, variance(f) <= c))
cited = cite(r"Smith & Co. 2002, Thm_2 (50%)", Phi <= 2 * expectation(S, Phi) + deviation, steady, failure=delta)
local = publish(
    derive(Phi <= 4 * Rad + deviation, cited, theorem("symmetrization"), reason=r"step #1 of {A_B} at $5 \ 10%"),
    "my_bound#1",
    title=r"Local_bound: 100% & {more} #2 $5 \o/",
)

tail = cite("Tail", R(f) - R_hat(f) <= t, failure="exp(-n*t**2)")
halved = publish(instantiate(tail, {"t": t / 2}), "halved")

T = sample("T", parameter("m", "m >= 1", integer=True))
G = hypothesis_class("G")
learnt, g = algorithm("h", hypothesis_class("H", within=G))(T), member("g", G)
on_s = invert(hoeffding(R(learnt) - R_hat(learnt), t), delta / 2)
on_t = invert(hoeffding(R_hat(g, T) - R(g), t), delta / 2)
two_samples = publish(union_bound(on_s, on_t, failure=delta), "two-samples")

learnt_prior = publish(instantiate(theorem("mcallester"), {"P": prior("P", F, built_from=[T])}), "learnt-prior")

simple = assume(Rad_S <= c)
claim = Phi <= 2 * c + 3 * l * sqrt(log(2 / delta) / (2 * n))
observed = publish(derive(claim, theorem("empirical-rademacher"), simple), "observed")
"""


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    """A user's theorems, by name."""
    path = tmp_path_factory.mktemp("own") / "mine.py"
    path.write_text(OWN_PROOFS, encoding="utf-8")
    derivations = symbound.check(path)
    assert [derivation.failure for derivation in derivations if derivation.failure] == []
    return {derivation.name: derivation.theorem for derivation in derivations}
