"""The lemmas that every search may use. The tests prove each of them with none of these."""

from collections.abc import Collection
from functools import cache

from symbound.formula.plain import plain_relations
from symbound.prover.claim import Claim
from symbound.prover.engine.outcome import Lemma

_KL = "q*(log(q) - log(p)) + (1 - q)*(log(1 - q) - log(1 - p))"
_KL_IS_DEFINED = "kl(q, p) == kl(q, p)"
_STATEMENTS = {
    "Pinsker's inequality": ("kl(q, p) >= 2*(p - q)**2", _KL_IS_DEFINED),
    "Pinsker's inequality, in logarithms": (f"{_KL} >= 2*(p - q)**2", "0 < p < 1", "0 < q < 1"),
    "the Chernoff bound on kl": (f"2*(2*p + q)*({_KL}) >= 3*(p - q)**2", "0 < p < 1", "0 < q < 1"),
    "the Bernstein bound on kl": (f"2*(3*p*(1 - p) + q - p)*({_KL}) >= 3*(p - q)**2", "0 < p <= q < 1"),
    "Bennett's function against Bernstein's": ("(1 + u)*log(1 + u) - u >= u**2/(2 + 2*u/3)", "u > -1"),
    "the quadratic bound on exp": ("exp(x) <= 1 + x + x**2", "x <= 7/4"),
    "the sub-Gaussian bound on cosh": ("cosh(x) <= exp(x**2/2)",),
    "Hoeffding's lemma": ("log(1 - p + p*exp(h)) <= p*h + h**2/8", "0 <= p <= 1"),
    "Bernoulli's inequality": ("x**k >= 1 + k*(x - 1)", "x > 0", "k >= 1"),
    "Bernoulli's inequality for roots": ("x**k <= 1 + k*(x - 1)", "x > 0", "0 <= k <= 1"),
}


# One of these in a claim all but names the lemmas that it needs, so they are tried early.
_TELLING_FUNCTIONS = ("kl", "cosh")


def telling(written: Collection[str]) -> list[Lemma]:
    """The lemmas about a rare function that is among these."""
    rare = [function for function in _TELLING_FUNCTIONS if function in written]
    return [
        lemma
        for lemma in (bundled() if rare else ())
        if any(f"{f}(" in _STATEMENTS[lemma.name][0] for f in rare)
    ]


@cache
def bundled() -> tuple[Lemma, ...]:
    return tuple(
        Lemma(name, Claim(plain_relations(claim), sum(map(plain_relations, assumptions), ())))
        for name, (claim, *assumptions) in _STATEMENTS.items()
    )
