"""The rules that proofs are written with. They make theorems only by calling the kernel."""

from symbound.rules.basics import assume, cite, combine, derive, lemma, relax, sqrt_subadditive
from symbound.rules.complexity import contract, duality, lipschitz_transfer, sauer
from symbound.rules.concentration import (
    bounded_differences,
    hoeffding,
    independence,
    markov,
    mcdiarmid,
    moment_bound,
    variance_tail,
)
from symbound.rules.convexity import change_of_measure, jensen, kl_jensen, kl_moment
from symbound.rules.events import invert, union_bound
from symbound.rules.instances import generalize, instantiate, specialize
from symbound.rules.operators import (
    exchange,
    linearity,
    soft_maximum,
    take_expectation,
    take_mean,
    take_sum,
    take_supremum,
    termwise,
    upper_bound,
)
from symbound.rules.publishing import publish
from symbound.rules.ranges import in_range
from symbound.rules.symmetrization import ghost_sample, separate_samples, swap_signs
from symbound.rules.tuning import minimize

__all__ = [
    "assume",
    "bounded_differences",
    "change_of_measure",
    "cite",
    "combine",
    "contract",
    "derive",
    "duality",
    "exchange",
    "generalize",
    "ghost_sample",
    "hoeffding",
    "in_range",
    "independence",
    "instantiate",
    "invert",
    "jensen",
    "kl_jensen",
    "kl_moment",
    "lemma",
    "linearity",
    "lipschitz_transfer",
    "markov",
    "mcdiarmid",
    "minimize",
    "moment_bound",
    "publish",
    "relax",
    "sauer",
    "separate_samples",
    "soft_maximum",
    "specialize",
    "sqrt_subadditive",
    "swap_signs",
    "take_expectation",
    "take_mean",
    "take_sum",
    "take_supremum",
    "termwise",
    "union_bound",
    "upper_bound",
    "variance_tail",
]
