"""What each word or sign means that a printed statement may have. Named symbols are described elsewhere."""

import re
from collections.abc import Iterable, Mapping

from symbound.formula.operators import MONOTONE

_COMPLEXITY = "E[sigma](sup[f in F]({})), with fair signs sigma"
_SIGNED = "mean[z in S](sigma*loss(f, z))"

# The word as it is printed; how it is used; and its meaning, which may use other words of this table.
GLOSSARY: Mapping[str, tuple[str, str]] = {
    "Phi": ("Phi", "the largest gap abs(R(f) - R_hat(f)) over the class"),
    "Phi_plus": ("Phi_plus", "the largest gap R(f) - R_hat(f) over the class"),
    "Phi_minus": ("Phi_minus", "the largest gap R_hat(f) - R(f) over the class"),
    "R": ("R(f)", "the true error, or risk, of f: its expected loss on a new example"),
    "R_hat": ("R_hat(f)", "the measured error, or empirical risk, of f: its mean loss on the sample"),
    "Var": ("Var(f)", "the variance of the loss of f"),
    "V_hat": ("V_hat(f)", "the variance of the loss of f on the sample, with the divisor n - 1"),
    "Rad": ("Rad", "the Rademacher complexity: the expectation of Rad_S over the sample"),
    "Rad_plain": ("Rad_plain", "the expectation of Rad_S_plain over the sample"),
    "Rad_S": ("Rad_S", "the empirical Rademacher complexity " + _COMPLEXITY.format(f"abs({_SIGNED})")),
    "Rad_S_plain": ("Rad_S_plain", "the complexity with no absolute value, " + _COMPLEXITY.format(_SIGNED)),
    "KL": ("KL(Q || P)", "the Kullback-Leibler divergence of Q from P"),
    "kl": ("kl(q, p)", "q*log(q/p) + (1 - q)*log((1 - q)/(1 - p)), the divergence between two coins"),
    "VC": (
        "VC(...)",
        "the VC dimension: the most points on which the functions take every pattern of 0 and 1",
    ),
    "patterns": ("patterns(..., S)", "a subclass with one member for each vector of values on the sample"),
    "sensitivity": (
        "sensitivity[S](x)",
        "the most that x moves, over all samples S, when one point is replaced",
    ),
    "E[": ("E[v](x)", "the expectation of x over a new v; in E[f ~ Q], f is drawn from Q"),
    "mean[": ("mean[z in S](x)", "the average of x over the points z of S"),
    "sup[": ("sup[f in F](x)", "the supremum of x over the members f of F"),
    "inf[": ("inf[f in F](x)", "the infimum of x over the members f of F"),
    "sum[": ("sum[...](x)", "the sum of x over the members of a class, or over a range of integers"),
    "integral[": ("integral[v = a..b](x)", "the integral of x as v runs from a to b"),
    "subsets": ("subsets(n, k)", "the sets of k positions out of n"),
    "S[": ("S[...]", "the points of S at those positions: S[t], S[1..t], or those in a set I or not in it"),
    "Z[": ("Z[1..n]", "the first n points of the endless sample Z"),
    "1[": ("1[...]", "1 where the relation holds, and 0 elsewhere"),
    "|": ("|F|", "the number of members of a class"),
    "z": ("z", "one example, such as an input with its label"),
    "log": ("log", "the natural logarithm"),
    **{name: (f"{name}({', '.join(row.letters)})", row.meaning) for name, row in MONOTONE.items()},
}
_WORD = re.compile(r"\w+\[?|\|(?=\w)")


def definitions(texts: Iterable[str], *, taken: Iterable[str] = (), deep: bool = True) -> dict[str, str]:
    """The meaning of each word in the texts, by its usage. `deep` adds the words that those meanings use."""
    spared = set(taken)
    words = [
        word for text in texts for word in _WORD.findall(text) if word in GLOSSARY and word not in spared
    ]
    for word in words if deep else ():
        words += [new for new in _WORD.findall(GLOSSARY[word][1]) if new in GLOSSARY and new not in words]
    return dict(GLOSSARY[word] for word in words)
