"""A moment that is at most 1 for every hypothesis, and a change of measure."""

from symbound.rules import (
    change_of_measure,
    derive,
    exchange,
    in_range,
    independence,
    integrable,
    jensen,
    lemma,
    linearity,
    markov,
    publish,
    relax,
    take_expectation,
)
from symbound.terms import (
    F,
    R,
    R_hat,
    S,
    delta,
    divergence,
    exp,
    expectation,
    f,
    for_all,
    log,
    n,
    parameter,
    posterior,
    prior,
    unit_loss,
    z,
)

C = parameter("C", "C > 0", meaning="the weight of the empirical risk, fixed in advance", tunable=True)
P = prior("P", F)
Q = posterior("Q", P)
risk, seen = R(f, loss=unit_loss), R_hat(f, loss=unit_loss)
coin = 1 - (1 - exp(-C)) * risk
exponent = -C * n * seen - n * log(coin)
mean_risk, mean_seen = expectation(f, risk, under=Q), expectation(f, seen, under=Q)

is_a_risk = in_range(risk)
chord = derive(exp(-C * unit_loss(f, z)) <= 1 - (1 - exp(-C)) * unit_loss(f, z), reason="convexity")
whole = relax(independence(exp(-C * n * seen)), coin**n, take_expectation(chord, over=z))
scaled = derive(exp(exponent) <= exp(-C * n * seen) / coin**n, is_a_risk)
one = relax(take_expectation(scaled, S, is_a_risk), 1, whole, is_a_risk)
under_prior = markov(exchange(take_expectation(one, over=f, under=P)), delta)

is_finite = integrable(expectation(f, log(coin), under=Q), is_a_risk, below=C)
under_posterior = change_of_measure(under_prior, Q, is_finite)
convex = jensen(expectation(f, -log(coin), under=Q), is_a_risk, in_range(mean_risk), is_finite, of=risk)
linear = [linearity(expectation(f, own, under=Q), is_finite) for own in (exponent, -log(coin))]
bound = (1 - exp(-C * mean_seen - (divergence(Q) + log(1 / delta)) / n)) / (1 - exp(-C))
solved = lemma("r <= (1 - exp(x))/k", given=["k > 0", "x <= log(1 - k*r)"])

catoni = publish(
    derive(for_all(Q, mean_risk <= bound), under_posterior, convex, *linear, solved),
    "catoni",
    title="Catoni's PAC-Bayes bound",
    note="A randomised hypothesis, when you fix the trade-off C in advance. It has no log n term.",
    assumes="a loss in [0, 1], and a posterior at divergence {KL} from a prior",
    needs=["KL"],
)
