"""What an argument may rest on besides its premises, and the limits that it works under."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import Enum
from math import inf
from threading import Event
from time import monotonic

from symbound.facts.wordings import spelt
from symbound.prover.decide import Cancelled, Claim, Decision, Effort, decide
from symbound.typed.latex import to_latex
from symbound.typed.terms import Term

_LEAST_SECONDS = 0.01


class Need(Enum):
    """Each has the words for it, with `#` for its subject."""

    FINITE = "the expectations, extrema, integrals, series and other such terms, and their parts, exist and are finite"
    DEFINED = "every term under an operator is defined"
    POSITIVE_BASES = "the powers under the operators have positive bases"
    POSITIVE_FACTORS = "the factors of the products are positive"
    CONVERGES = "# converges"
    NOT_VANISHING = "no product of infinitely many factors tends to 0"
    INHABITED = "no union, intersection or quantifier is over an empty set"
    NUMBER = "# is a real number"
    HOLDS = "#"
    IN_DOMAIN = "# is among the points that the extremum is over"
    NOT_RANDOM = "# does not vary under the expectation"
    TOGETHER = "the probability is claimed for this relation alone, and for one value of each index at a time"
    INNER_MEAN = "an expectation inside another of the same kind is not random"
    INDEPENDENT_DRAWS = "the draws of the expectations that change places are independent"
    JOINTLY = "the sums, means and integrals that change places converge absolutely when taken together"
    POSITIVE_INTEGRALS = "the integrals are against positive measures, and not along a path or a process"
    ONE_RANGE = "indices whose range is not given run over one set"
    CONTINUOUS = "the extremum is over every real # within its stated bounds"
    MEASURE = "# is a positive measure"
    DENSITIES = (
        "the functions in the ratio are the densities of their laws, and are positive at the same points"
    )
    NO_EVENT = "the inner expectation is given random variables, and no event or fixed value"
    PAST = "a mean with a time below it is conditional on what is known by then"
    POSSIBLE = "each event that a mean is given has positive probability"
    INCREASING = "# does not decrease between the points at which it is used"
    DECREASING = "# does not increase between the points at which it is used"
    VARIATION = (
        "the total variation distance is the largest gap between the probabilities of an event, or half the 1-norm, "
        "and is of probability laws"
    )
    ENTROPY = "$H$ is the entropy, $I$ the mutual information, all are finite, and each argument is a random variable"
    DISCRETE = "the entropies are of discrete variables"
    NORMAL = "$N(m, v)$ is the normal law with mean $m$ and variance $v$"
    BERNOULLI = "a Bernoulli law is named by its mean"
    LAW = "# is a probability law"
    EVENT = "# is an event, and the functions of it are its probabilities"
    PRODUCT_LAW = "a law with # above it is that of so many independent draws"
    CONVEX = "# is convex"
    CONCAVE = "# is concave"
    DIVERGENCE = "a divergence is the mean of the logarithm of a ratio of densities"
    EUCLIDEAN = "the norm is the Euclidean one"
    NORM = "the subscript # makes a norm"
    BILINEAR = "the subscript # makes an inner product"
    SYMMETRIC = "# is symmetric"
    ROOTS = "# is positive semidefinite, and its roots are the symmetric ones"
    DEFINITE = "# is positive definite"
    SQUARE = "# is a square orthogonal matrix"
    INDUCED = "the norm of a matrix is its operator norm for Euclidean lengths"
    ONE_SIZE = "the identity matrices have one size"
    FITS = "the sizes of the vectors and matrices fit together"
    IDENTITY = "# is the identity matrix"
    SIDES_DEFINED = "every term of the step is defined"
    THROUGHOUT = "#, wherever it is used"
    SURE = "what is used under an expectation holds for every outcome"
    FIXED = "# is fixed before the draw"
    DIFFERENTIABLE = "each part of a differentiated term is differentiable there"
    UNMOVED = "# does not depend on the variable of the derivative"
    SIGNED = "# has one sign"
    ARBITRARY = "# is arbitrary, and the right side does not depend on it"
    LENGTH = "the integral is against Lebesgue measure"
    ORTHOGONAL = "the columns of # are orthonormal"
    EIGENVALUE = "# is that eigenvalue, and its matrix is symmetric"
    WEIGHTED = "# is positive definite, and a norm with it below is the root of its quadratic form"
    COMPLEMENT = "# is the complement of that event"
    CONVERGENT = "each part under a limit has a finite limit, at which the rest is defined and continuous"
    INDEPENDENT = "words on two independent variables, which are the label of its subject"
    WEIGHTS = "# is not negative"
    DISTRIBUTION = "# is a probability distribution, and each sum or integral of it is over all its points"
    EACH_ROW = "# adds up to 1 over its last index alone, whatever its other indices are"
    UNWEIGHTED = "the norms are plain sums or maxima over entries, and no integrals or averages"
    ENTRIES = "the indexed letters are the entries of #, and their index runs over all of them"
    ENTRY = "the values of # are its entries, and its ∞-norm is the largest of them in size"
    DIMENSION = "# is the dimension of the vectors"
    ORDER = "the identity matrix under the trace has # rows"
    DUAL = "the starred norm is the dual of the other"
    FROBENIUS = "the inner product of matrices is the Frobenius one"
    COVARIANCE = "# is the covariance"
    SIGNS = "the # are independent uniform random signs, all drawn by the mean, and nothing else in it depends on them"
    USUAL_RANGE = "an index whose range is not given runs over #"
    WIDEST = "a letter whose range is not given takes every value that it takes elsewhere in the step"
    SAME_DRAW = "the expectations with one body are over one draw, however their subscripts are written"
    ALIKE = "words on two variables with one law, which are the label of its subject"
    WORDED = "a hypothesis in words, which is the label of its subject"


@dataclass(frozen=True)
class Condition:
    need: Need
    subject: Term | None = None
    is_named_draw: bool = False
    """For NOT_RANDOM: the mean says what it draws, and from which law."""
    is_argument: bool = False
    """For NOT_RANDOM: the subject is put for a letter that a definition holds fixed."""
    is_cited: bool = field(default=False, compare=False)
    """For WORDED: the text names the fact that needs it."""
    others: tuple[Term, ...] = field(default=(), compare=False)
    """For FIXED: the draws, and last the statement that needs it. For WORDED: the bound variables.
    For a property of a family: one of its members."""

    def __str__(self) -> str:
        if self.need in (Need.WORDED, Need.ALIKE, Need.INDEPENDENT) and self.subject:
            return spelt(self.subject)
        return self.need.value.replace("#", f"${to_latex(self.subject)}$" if self.subject else "")


Permit = Callable[[Condition], bool]


@dataclass(frozen=True)
class Fact:
    statement: Term
    is_sure: bool = True
    """It holds for every outcome, so it may be used under an expectation."""
    general: frozenset[str] = frozenset()
    """The letters for every value of which it holds. It may be used under an operator that binds one of them."""
    call: Term | None = None
    """A value of a function in it, for which any other value of that function may be put."""


class OutOfTime(Exception):
    """The time for the step has run out."""


@dataclass
class Share:
    """The work that is left to one stage of a step, in the seconds that it takes on an ordinary machine."""

    reasoning: float = inf
    proving: float = inf
    has_run_out: bool = False
    reserve: float = 0
    """More reasoning, for a search that shows promise."""


@dataclass
class Budget:
    """The time for one step, and the prover's answers within it."""

    deadline: float
    cancel: Event = field(default_factory=Event)
    waiting: Callable[[], AbstractContextManager[object]] = nullcontext
    """Entered while the prover works, so that another step can be reasoned on."""
    _decided: dict[tuple[Claim, Effort], Decision] = field(default_factory=dict)

    def encourage(self) -> None:
        """The search at hand shows promise."""

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled
        if monotonic() > self.deadline - _LEAST_SECONDS:
            raise OutOfTime

    def limited(self, share: Share) -> AbstractContextManager[object]:
        """Work within it is charged to this share, and to no outer one. A budget that counts no work ignores it."""
        return nullcontext()

    def ask(self, claim: Claim, effort: Effort, *, mend: bool = False) -> Decision:
        """With `mend`, a counterexample is made small and comes with the changes that mend the claim."""
        if mend or (claim, effort) not in self._decided:
            self.check()
            seconds = max(self.deadline - monotonic(), _LEAST_SECONDS)
            with self.waiting():
                self._decided[claim, effort] = decide(
                    claim, timeout=seconds, effort=effort, mend=mend, wants_witness=mend, cancel=self.cancel
                )
                answered = monotonic()
            self.deadline += monotonic() - answered
        return self._decided[claim, effort]
