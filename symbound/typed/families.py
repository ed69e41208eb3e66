"""The laws that papers call by name, as in N(μ, σ²) and Bin(n, p)."""

from collections.abc import Sequence
from enum import StrEnum

from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import callee
from symbound.typed.terms import ONE, TWO, Term


class Family(StrEnum):
    NORMAL = "normal"
    BINOMIAL = "binomial"
    BERNOULLI = "bernoulli"


_NAMES = {
    **dict.fromkeys(("N", "\\mathcal{N}", "\\mathrm{N}", "\\mathrm{Normal}"), Family.NORMAL),
    **dict.fromkeys(("\\mathrm{Bin}", "\\mathrm{Binom}", "\\mathrm{Binomial}"), Family.BINOMIAL),
    **dict.fromkeys(("\\mathrm{Ber}", "\\mathrm{Bern}", "\\mathrm{Bernoulli}"), Family.BERNOULLI),
}


def family_of(law: Term) -> tuple[Family | None, Sequence[Term]]:
    """With its parameters. N(x | μ, σ²) and N(x; μ, σ²) are densities, and have none."""
    function = callee(law)
    if function is None or "|" in (written := to_latex(law)) or ";" in written:
        return None, ()
    return _NAMES.get(to_latex(function)), law.args[2:]


def shows_a_square(variance: Term) -> bool:
    """Without a square, the second parameter of a normal law may be the standard deviation."""
    square = variance.args[0] if variance.op is ops.DIVIDE else variance
    return variance == ONE or (square.op is ops.POWER and square.args[1] == TWO)
