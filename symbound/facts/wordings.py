"""The hypotheses in words that the checker can look for in a paper. Each `#` stands for a formula."""

from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.terms import Term, Variable, label_of, walk

HOLE = Variable("\\cdot")
"""The argument of a function that is spoken of."""

INDEPENDENT = "the # are independent"
IDENTICAL = "the # are independent and identically distributed"
SIGNS = "the # are independent uniform random signs"
SIGN = "# is a uniform random sign"
MEAN = "# has mean #"
DETERMINED = "# is determined by #"
INFORMATION = "# is a σ-field or a random variable"
CONVEX, CONCAVE = "# is convex", "# is concave"
PARTLY_BENT = "# is convex or concave on an interval"
FINITE, COUNTABLE = "# is finite", "# is finite or countable"
SEMIDEFINITE, INVERTIBLE = "# is positive semidefinite", "# is invertible"
PROJECTION = "# is the Euclidean projection onto a convex set that holds #"
LEAST = "# is where # is least on a convex set that holds #"
STOCHASTIC = "each row of # is a probability distribution"
EUCLIDEAN = "the norm is the Euclidean one"
OPERATOR_NORM = "the norm of a matrix is its operator norm"
UNWEIGHTED = "the norms of # are plain sums or maxima over entries, and no integrals or averages"
INTERIOR = "# is an optimum without constraints, of a function that is differentiable there"
CONDITIONAL = "# is conditional on random variables or a σ-field, and what is said of it holds almost surely"
SAME_LAW = "the probability of the step is over the sample #, with the law that the earlier result gives it"
ALIKE_IN_LAW = "# meets all that the cited result supposes of #"
PRIMED = "# is a derivative, with one order for each prime"
IDENTITY = "# is the identity matrix"
KNOWN = "# is determined by what # is given"
SQUARE, ROWS = "# is square", "# has # rows"
COPY = "the # are an independent copy of the #"
DRAWS = "the mean or the probability over # draws #"

# These fix a constant of the conclusion, so they are never assumed: the paper must say them.
SMOOTH, STRONGLY_CONVEX, LIPSCHITZ = "# is #-smooth", "# is #-strongly convex", "# is #-Lipschitz"
SUB_GAUSSIAN = "# is sub-Gaussian with parameter #"
BOUNDED_DIFFERENCES = "each of # independent observations moves # by at most #"
WITH_A_CONSTANT = (SMOOTH, STRONGLY_CONVEX, LIPSCHITZ, SUB_GAUSSIAN, BOUNDED_DIFFERENCES)
MEANINGS = {
    **dict.fromkeys(
        (SMOOTH, STRONGLY_CONVEX, LIPSCHITZ),
        "the constant of # is for the Euclidean norm, and holds between all points at which it is used",
    ),
    SUB_GAUSSIAN: r"a parameter $c$ of # bounds its centred moment generating function by $e^{s^2 c^2/2}$",
}
"""How the facts understand these words, which papers define in several ways."""
ON_ITS_DOMAIN = "# is used only on the set on which that is said of it"
OF_A_LAW = (INDEPENDENT, IDENTICAL, SIGNS, SIGN, COPY, MEAN, SUB_GAUSSIAN, BOUNDED_DIFFERENCES)
STATED = (*WITH_A_CONSTANT, CONVEX, CONCAVE, PARTLY_BENT)
"""Those that become statements of the paper, with its quantifiers."""

# No wording of a paper is read as one of these. A fact with one is tried only where the text names it.
MEAN_GIVEN_THE_PAST = "# has mean #, given the past"
LEARNT = (
    "# is the loss at a point of an i.i.d. sample of a hypothesis that is learnt from it, with the same range at "
    "every other point, and # is its risk"
)
REBUILT = (
    "# is the loss at a point of an i.i.d. sample of a hypothesis that is built from the points in its set, "
    "and # is its risk"
)
COVERS = "# gives the least size of a subclass that covers the # at a radius, in the root mean square over the sample"
# These fix a constant too, so they only say what a letter of the paper means.
SUBSETS = "# holds the sets of # among # positions"
MEDIAN = "# is a median of the means of # blocks of # i.i.d. values with mean #"
SPREAD = "the values behind # have variance at most #"
STABLE = "replacing one point of the sample moves the loss behind # by at most #, at every point"
NAMING = (SUBSETS, MEDIAN, SPREAD, STABLE)
CITED = (MEAN_GIVEN_THE_PAST, LEARNT, REBUILT, COVERS, *NAMING)


def is_worded(hypothesis: Term) -> bool:
    return any(part.op is ops.OTHER for part in walk(hypothesis))


def spelt(statement: Term) -> str:
    first, *pieces = label_of(statement).split("#")
    pairs = zip(statement.args, pieces, strict=True)
    return first + "".join(f"${to_latex(term)}${piece}" for term, piece in pairs)
