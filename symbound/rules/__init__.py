"""The rules that proofs are written with. They make theorems only by calling the kernel."""

from symbound.rules.basics import assume, cases, cite, combine, derive, lemma, relax, sqrt_subadditive
from symbound.rules.chaining import approximate, doubling, rectangle
from symbound.rules.complexity import contract, duality, lipschitz_transfer, sauer
from symbound.rules.concentration import (
    bounded_differences,
    hoeffding,
    independence,
    markov,
    mcdiarmid,
    moment_bound,
    replace_one,
    variance_tail,
)
from symbound.rules.convexity import change_of_measure, jensen, kl_jensen, kl_moment
from symbound.rules.counts import binomial_tail
from symbound.rules.events import invert, union_bound
from symbound.rules.instances import generalize, instantiate, specialize
from symbound.rules.martingales import azuma, hoeffding_lemma, ville
from symbound.rules.operators import (
    exchange,
    integrable,
    linearity,
    soft_maximum,
    split_integral,
    take_expectation,
    take_integral,
    take_mean,
    take_sum,
    take_supremum,
    termwise,
    upper_bound,
)
from symbound.rules.publishing import publish
from symbound.rules.ranges import in_range
from symbound.rules.sums import chain, telescope
from symbound.rules.symmetrization import ghost_sample, separate_samples, swap_signs
from symbound.rules.tuning import minimize

__all__ = [
    "approximate",
    "assume",
    "azuma",
    "binomial_tail",
    "bounded_differences",
    "cases",
    "chain",
    "change_of_measure",
    "cite",
    "combine",
    "contract",
    "derive",
    "doubling",
    "duality",
    "exchange",
    "generalize",
    "ghost_sample",
    "hoeffding",
    "hoeffding_lemma",
    "in_range",
    "independence",
    "instantiate",
    "integrable",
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
    "rectangle",
    "relax",
    "replace_one",
    "sauer",
    "separate_samples",
    "soft_maximum",
    "specialize",
    "split_integral",
    "sqrt_subadditive",
    "swap_signs",
    "take_expectation",
    "take_integral",
    "take_mean",
    "take_sum",
    "take_supremum",
    "telescope",
    "termwise",
    "union_bound",
    "upper_bound",
    "variance_tail",
    "ville",
]
