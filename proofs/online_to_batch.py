"""Given the past, the expected loss of the next prediction is its risk."""

from symbound.rules import azuma, derive, publish
from symbound.terms import F, R, S, algorithm, delta, entry, l, log, loss, n, parameter, past, sqrt, total

t = parameter("t", "1 <= t <= n", integer=True)
h = algorithm("h", F)(past(S, t))
risks, losses = total(t, R(h), up_to=n), total(t, loss(h, entry(S, t)), up_to=n)

summed = azuma(losses, delta, side="below")

online_to_batch = publish(
    derive(risks / n <= losses / n + l * sqrt(log(1 / delta) / (2 * n)), summed, reason="averaging"),
    "online-to-batch",
    title="Online-to-batch conversion",
    note="An online learner: its average loss bounds the average risk of its hypotheses.",
    assumes="a loss in [0, {l}], and hypotheses that each depend only on the earlier points",
)
