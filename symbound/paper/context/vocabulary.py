"""The words that are understood. A symbol that is described in any others has no known type."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from symbound.elaborate.table import Property
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.types import FUNCTION, INTEGER, MATRIX, REAL, SET, VECTOR, Type


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Span(Enum):
    """A range that a word implies."""

    POSITIVE = auto()
    NOT_NEGATIVE = auto()
    NEGATIVE = auto()
    NOT_POSITIVE = auto()
    NOT_ZERO = auto()
    UNIT_INTERVAL = auto()


@dataclass(frozen=True)
class Meaning:
    type: Type | None = None
    value: Type | None = None
    """The type of its values, if it is applied to something."""
    properties: frozenset[Property] = frozenset()
    span: Span | None = None
    is_exact: bool = False
    """It names the type and nothing else, so that a step may be `proved` on it."""
    is_generic: bool = False
    """A word before it can make it anything, as "Grassmann" does to "number"."""
    is_foreign: bool = False


def _each(names: str, *properties: Property, **fields: Any) -> dict[str, Meaning]:
    return dict.fromkeys(names.split(), Meaning(properties=frozenset(properties), **fields))


P = Property
NOUNS: dict[str, Meaning] = {
    **_each("real scalar", type=REAL, is_exact=True, is_generic=True),
    **_each("number", type=REAL, is_generic=True),
    **_each("integer", type=INTEGER, is_exact=True, is_generic=True),
    **_each("index round iteration step epoch count degree", type=INTEGER),
    **_each("constant", P.FIXED, type=REAL),
    **_each("size dimension horizon depth width stepsize step-size", type=REAL, span=Span.NOT_NEGATIVE),
    **_each(
        "rate radius threshold tolerance accuracy precision level confidence temperature time scale",
        type=REAL,
    ),
    **_each("exponent penalty budget bandwidth margin hyperparameter hyper-parameter", type=REAL),
    **_each("probability fraction proportion", P.RESTRICTED, type=REAL, value=REAL, span=Span.UNIT_INTERVAL),
    **_each(
        "risk error loss regret cost reward gap complexity entropy divergence distance norm length diameter "
        "deviation variance bound likelihood log-likelihood objective score utility disagreement cardinality "
        "rank volume area mass energy supremum infimum maximum minimum ratio price payoff information centrality "
        "logarithm log",
        P.RESTRICTED,
        type=REAL,
        value=REAL,
    ),
    **_each("function functional kernel hypothesis predictor classifier activation", type=FUNCTION),
    **_each("distribution measure density law prior posterior", P.MEASURE, type=FUNCTION, value=REAL),
    **_each("vector gradient eigenvector subgradient direction", type=VECTOR, value=VECTOR, is_exact=True),
    **_each("column", type=VECTOR),
    **_each("coordinate", type=REAL),
    **_each("matrix hessian jacobian laplacian gramian", type=MATRIX, value=MATRIX, is_exact=True),
    **_each("projector", P.PROJECTION, type=MATRIX),
    **_each(
        "set subset class family space subspace event collection ball cover net interval domain", type=SET
    ),
    **_each("variable", is_generic=True),
    **_each(
        "parameter coefficient value quantity sequence term factor average mean expectation estimate "
        "estimator sum label",
        is_generic=True,
    ),
    **_each("martingale", P.RANDOM),
    **_each(
        "quaternion octonion ordinal cardinal string word permutation polynomial motion", is_foreign=True
    ),
}
PLURALS = {
    **{"matrices": "matrix", "indices": "index", "hypotheses": "hypothesis", "radii": "radius"},
    **{"suprema": "supremum", "maxima": "maximum", "minima": "minimum", "classes": "class", "losses": "loss"},
}
ADJECTIVES: dict[str, Meaning] = {
    **_each(
        "arbitrary given some any two three four several different distinct other same new usual standard "
        "corresponding following above general single certain suitable appropriate finite tuning free unknown known "
        "square column non-empty nonempty measurable differentiable continuous integrable bounded total true "
        "expected empirical first second last next initial final current generic underlying auxiliary "
        "regularization regularisation confidence scaling trade-off precision accuracy smoothness"
    ),
    **_each(
        "small large big tiny sufficiently very enough optimal best largest smallest odd even prime",
        P.RESTRICTED,
    ),
    **_each("fixed deterministic constant non-random nonrandom absolute universal numerical", P.FIXED),
    **_each("real", type=REAL, is_exact=True),
    **_each("real-valued scalar", type=REAL, value=REAL),
    **_each("integer whole", type=INTEGER, is_exact=True),
    **_each("natural", type=INTEGER, span=Span.NOT_NEGATIVE, is_exact=True),
    **_each("strictly"),
    **_each("positive", span=Span.POSITIVE),
    **_each("nonnegative non-negative", span=Span.NOT_NEGATIVE),
    **_each("negative", span=Span.NEGATIVE),
    **_each("nonpositive non-positive", span=Span.NOT_POSITIVE),
    **_each("nonzero non-zero", span=Span.NOT_ZERO),
    **_each("random", P.RANDOM),
    **_each(
        "sub-gaussian subgaussian sub-exponential bernoulli binomial poisson drawn sampled distributed",
        P.RANDOM,
        P.RESTRICTED,
    ),
    **_each("gaussian normal", P.RANDOM, P.RESTRICTED, P.GAUSSIAN),
    **_each("rademacher", P.RANDOM, P.RESTRICTED, P.SIGN),
    **_each("centred centered zero-mean mean-zero", P.RANDOM, P.RESTRICTED, P.CENTRED),
    **_each("unit", P.RESTRICTED, P.UNIT),
    **_each("strongly", P.RESTRICTED),
    **_each("independent", P.INDEPENDENT),
    **_each("i.i.d iid", P.RANDOM, P.INDEPENDENT, P.IDENTICAL),
    **_each("identically", P.IDENTICAL),
    **_each("symmetric", P.SYMMETRIC),
    **_each("definite positive-definite", P.SYMMETRIC, P.DEFINITE, P.INVERTIBLE, type=MATRIX),
    **_each(
        "semidefinite semi-definite positive-semidefinite psd p.s.d", P.SYMMETRIC, P.SEMIDEFINITE, type=MATRIX
    ),
    **_each("invertible nonsingular non-singular", P.INVERTIBLE, type=MATRIX),
    **_each("diagonal", P.SYMMETRIC, P.DIAGONAL, P.RESTRICTED, type=MATRIX),
    **_each("identity", P.IDENTITY, P.SYMMETRIC),
    **_each("orthogonal", P.ORTHOGONAL),
    **_each("projection", P.PROJECTION),
    **_each("convex", P.CONVEX),
    **_each("concave", P.CONCAVE),
    **_each("lipschitz", P.LIPSCHITZ),
    **_each("smooth", P.SMOOTH),
    **_each("increasing nondecreasing non-decreasing", P.INCREASING),
    **_each("decreasing nonincreasing non-increasing", P.DECREASING),
    **_each("vector-valued", value=VECTOR, type=VECTOR),
    **_each("matrix-valued", value=MATRIX, type=MATRIX),
    **_each(
        "complex complex-valued imaginary hermitian unitary extended infinite transfinite floating-point "
        "p-adic modular boolean noncommuting non-commuting anticommuting noncommutative",
        is_foreign=True,
    ),
}
SPACES: dict[str, Type] = {
    "reals": REAL,
    "line": REAL,
    "interval": REAL,
    "integers": INTEGER,
} | dict.fromkeys(("simplex", "sphere", "ball", "plane"), VECTOR)
"""The type of the members, where a symbol is said to lie in one of these."""

# The small words that hold a sentence together.
DETERMINERS = listed(
    "a an the its their our this that these those any all every each some another both two three no"
)
PREPOSITIONS = listed(
    "of in on at for with from to by over under between among into onto about as than via within without "
    "through across after before against along up above below per upon w.r.t wrt like"
)
LINKS = listed(
    "and or but nor if then else when whenever while where whereas which who whose such so since because thus "
    "hence therefore also now here there not only just again still let we it they one i.e e.g s.t resp "
    "respectively however moreover furthermore finally similarly otherwise unless provided given whether either "
    "neither how what both \\ref simply clearly always never almost most least more less"
)
COPULAS = listed("be is are being was were remains remain becomes")
NAMING_VERBS = listed(
    "denote denotes denoting represent represents stand stands means mean designates indicates"
)
VERBS = (
    COPULAS
    | NAMING_VERBS
    | listed(
        "have has had having get gets obtain obtains give gives giving yield yields imply implies show shows "
        "prove proves use uses using take takes taking set sets setting choose chooses choosing pick picks picking "
        "fix fixing put define defines defining write writes writing consider considering assume assumes assuming "
        "suppose recall note observe see say call satisfy satisfies satisfying hold holds follow follows find finds "
        "make makes need needs want require requires contain contains equal equals exceed exceeds depend depends "
        "minimize minimizes minimise minimises maximize maximizes maximise maximises bounds bounding ensure ensures "
        "compute computes apply applying replace replacing substitute substituting plug plugging return returns "
        "output outputs draw draws play plays can may must will would should does do exist exists letting denoted"
    )
)
CLOSED = DETERMINERS | PREPOSITIONS | LINKS | VERBS
ADVERBS = listed(
    "also now still then always all both again simply just here respectively will must each clearly thus instead"
)
NEGATIONS = listed(
    "not no never neither nor unless cannot false fails fail wrong incorrect isn't doesn't don't except"
)
IDIOMS = (
    "other words",
    "words",
    "particular",
    "general",
    "fact",
    "addition",
    "turn",
    "short",
    "total",
    "symbols",
)
"""After "in", these describe nothing."""
STATEMENT_NOUNS = listed(
    "inequality equality equation identity condition constraint assumption fact case event bound relation formula "
    "property hypothesis claim statement choice definition estimate substitution update rule model recursion limit "
    "regime setting range region"
)
"""Before a relation, these name the relation and not its left side."""

# What a clause does with the formulas in it.
INTRODUCERS = listed(
    "let letting fix fixing take taking choose choosing pick picking consider considering given"
)
DEFINERS = listed(
    "define defines defined defining set setting put putting write writing denote denoting where with recall "
    "abbreviate"
)
QUANTIFIERS = listed("all every each any arbitrary")
SUPPOSERS = listed("suppose supposing assume assuming assumed case")
CONDITIONALS = listed("if when whenever provided once")
CONCLUDERS = listed(
    "then hence thus therefore so we it gives yields shows implies holds follows leads proves obtains because since"
)
GOALS = listed(
    "show prove verify check claim want need suffices remains whether goal aim wish hope establish conjecture"
)
REASONS = listed("since because where using used as provided owing thanks due recalling")
PASSING = listed("first case example instance e.g temporarily moment special particular begin start warm-up")
"""A "let" in a sentence with one of these holds only for a while."""
TURNS = listed(
    "otherwise case conversely else finally next second secondly general generally remaining instead hand now"
)
"""A sentence that opens with one of these ends the suppositions before it."""
_ORDERED = listed(
    "term terms arm moment moments derivative factor sum summand coordinate argument line sample player layer block"
)
FIXED_PHRASES = frozenset(
    (
        *((ordinal, noun) for ordinal in ("first", "second") for noun in _ORDERED),
        *(("moment", word) for word in ("generating", "bound", "condition", "assumption")),
        *((word, "moment") for word in ("exponential", "third", "fourth")),
    )
)
"""In one of these pairs, a word such as "second" or "moment" says nothing of the course of the argument."""
CONSEQUENCES = listed("so hence thus therefore then implies gives yields i.e which whereas while but")
PREDICATES = listed("is are satisfies has")
ABSURDITIES = listed("contradiction contradicts absurd impossible false")
LIFTS = listed("lift lifted relax relaxed remove removing dispense inductive induction abuse")
"""So does a sentence with one of these anywhere."""
ASIDES = listed(
    "think imagine e.g say initially earlier previous prior previously classically typically often usually"
)
"""A formula after one of these is an example or someone else's assumption, and is no premise."""
WEAKENINGS = listed(
    "distribution law expectation probability approximately asymptotically average limit roughly"
)
"""After an equation, "in distribution" and the like make it another relation."""
ENDINGS = listed(
    "contradiction contradicts contradicting absurd impossible proves establishes completes settles concludes done"
)
HEDGES = listed(
    "enough sufficiently large small eventually asymptotically approximately roughly heuristically informally "
    "contradiction contradicts absurd impossible even odd some naively tempting erroneously"
)
"""A display in a sentence with one of these may be meant to hold only sometimes, or never."""
EVERYWHERE = listed("throughout henceforth hereafter sequel convention conventions")
OCCURRENCES = listed("occurrence occurrences appearance appearances occurs appears written mention")
PLACES = listed("line lines place places step steps use display displays equation formula side sides")
CHANGES = ("chang", "vary", "varies", "differ", "fresh", "new", "anew", "redrawn", "resampl")
"""With a word for a place in the text, a word that starts so says that a symbol has no one value."""
REASSIGNMENTS = ("overwrit", "updat", "reassign", "rescal", "renormali", "redefin", "increment", "decrement")
"""A letter that is named beside one of these starts afresh."""
PLACINGS = listed("in inside within between under of out outside error above below")
CLAUSE_OPENERS = listed(", ; : ( and but that here where all every any our throughout so because since as")
LOOSENINGS = listed("sense read mean denote constant constants factors entrywise elementwise componentwise")
CHANCY = listed("probability event w.p w.h.p")

# Signs, and the words that give each its usual meaning.
USUAL_SIGNS = {
    ops.ABS: listed("absolute modulus cardinality size"),
    ops.NORM: listed("norm norms"),
    ops.INNER: listed("standard usual euclidean dot canonical"),
    ops.LOG: listed("natural neperian napierian"),
    ops.MIN: listed("minimum min smaller"),
    ops.MAX: listed("maximum max larger positive"),
    ops.SCALAR["floor"]: listed("floor largest greatest part"),
    ops.SCALAR["ceil"]: listed("ceiling smallest least"),
    ops.SCALAR["factorial"]: listed("factorial"),
    ops.TRANSPOSE: listed("transpose transposition"),
    ops.MEAN: listed("expectation expected mean"),
    ops.PROBABILITY: listed("probability"),
    ops.VARIANCE: listed("variance"),
    ops.INDICATOR: listed("indicator"),
}
OPERATIONS = listed(
    "operation operator product sum difference quotient division addition multiplication concatenation composition "
    "convolution order ordering relation symbol sign notation norm expectation union meet join"
)
"""With one of these, words beside a lone sign are about the sign."""
ARITHMETIC = {
    ops.ADD: listed("sum difference addition union concatenation"),
    ops.MULTIPLY: listed("product multiplication concatenation composition convolution"),
    ops.DIVIDE: listed("quotient division"),
    ops.AT_MOST: listed("order ordering relation inequality"),
}
"""With one of these, words about a formula such as uv are about its sign."""
_BARS, _DIVISION = ((ops.ABS, ""), (ops.NORM, "")), ((ops.DIVIDE, ""),)
MARKS_IN_WORDS: dict[str, tuple[tuple[Operator, str] | str, ...]] = {
    **dict.fromkeys(
        ("angle brackets", "angle bracket", "angular brackets", "angled brackets"), ((ops.INNER, ""),)
    ),
    **dict.fromkeys(("brackets", "square bracket"), ("[",)),
    **dict.fromkeys(("braces", "curly brackets"), ("\\{",)),
    **dict.fromkeys(("bars", "vertical lines"), _BARS),
    **dict.fromkeys(("slash", "slashes", "solidus", "fraction bar"), _DIVISION),
    **dict.fromkeys(("asterisk", "the star"), ((ops.MULTIPLY, "*"),)),
    **dict.fromkeys(("juxtaposition",), ((ops.MULTIPLY, " "),)),
    **dict.fromkeys(("the dot", "a dot"), ((ops.MULTIPLY, "·"),)),
    **dict.fromkeys(("superscripts", "superscript", "upper indices"), ((ops.POWER, ""),)),
    **dict.fromkeys(("plus sign", "minus sign"), ((ops.ADD, ""),)),
    **dict.fromkeys(("radical", "root sign"), ((ops.SQRT, ""),)),
    **dict.fromkeys(("exclamation mark", "exclamation point"), ((ops.SCALAR["factorial"], ""),)),
    **{
        f"{kind} trace{plural}": ((ops.TRACE, ""),)
        for kind in ("partial", "normalized", "normalised", "weighted", "graded", "let")
        for plural in ("", "s")
    },
    **dict.fromkeys(("summation convention", "repeated indices", "repeated index"), ((ops.MULTIPLY, " "),)),
}
"""The names of printed marks. A string is a bracket, which otherwise only groups."""
OPERATIONS_IN_WORDS: dict[str, tuple[Operator, ...]] = {
    **dict.fromkeys(("addition", "additions", "subtraction", "subtractions", "differences"), (ops.ADD,)),
    **dict.fromkeys(("multiplication", "multiplications", "products"), (ops.MULTIPLY,)),
    **dict.fromkeys(("division", "divisions", "quotients", "fractions", "ratios"), (ops.DIVIDE,)),
    **dict.fromkeys(("powers", "exponentiation", "exponents"), (ops.POWER,)),
    **dict.fromkeys(("comparisons", "inequalities"), (ops.AT_MOST,)),
    **dict.fromkeys(("equalities", "equality"), (ops.EQUAL,)),
    **dict.fromkeys(("operation", "operations", "arithmetic"), (ops.ADD, ops.MULTIPLY, ops.DIVIDE)),
    **{"sums": (ops.ADD, ops.SUM), "roots": (ops.SQRT,), "logarithms": (ops.LOG,), "norms": (ops.NORM,)},
    **{"coefficients": (ops.SCALAR["binomial"],), "factorials": (ops.SCALAR["factorial"],)},
    **{"expectations": (ops.MEAN,), "probabilities": (ops.PROBABILITY,), "exponentials": (ops.EXP,)},
}
"""As the subject of a sentence, one of these makes it a guess that the sign has its usual meaning."""
RULINGS = listed(
    "understood meant interpreted carried performed rounded truncated clipped saturated implicitly tacitly"
)
"""With one of these, that sign has no known meaning."""
ELISIONS = listed(
    "abbreviate abbreviated abbreviation suppress suppressed omit omitted drop dropped shorthand "
    "implicit implicitly depends depend dependence dependent"
)
"""In a sentence with one of these, a letter depends on each other letter that the sentence has."""
UNUSUAL = listed(
    "conjugate hermitian quasi quasi-norm pseudo pseudo-norm sublinear nonlinear non-linear upper lower outer "
    "double falling rising p-adic generalized generalised truncated weighted signed free"
)
"""With one of these, a sign has no usual meaning, whatever else is said."""
USUAL_NAMES = listed("gamma trace determinant kullback-leibler kl binary relative lambert")
"""Said of Γ, tr and the like, these leave them as they are."""
NAMES_OF_CONSTANTS = {
    "e": [*map(listed, ("euler's number", "euler number", "euler's constant", "base natural"))],
    "\\pi": [*map(listed, ("circle constant", "circumference diameter", "area unit circle"))],
}
SQUARES = listed("variance square squared power proxy moment")
"""What σ² may be called, when its 2 is no index."""
LOGARITHMS = listed("logarithm logarithms log logs")
OTHER_ARITHMETIC = listed(
    "modulo mod tropical max-plus min-plus floating-point semiring saturating gf characteristic-two "
    "cyclic cyclically wrap wraps ieee-754 round-off roundoff overflow overflows"
)
OTHER_ARITHMETIC_PAIRS = (
    *(("finite", "field"), ("binary", "field"), ("floating", "point"), ("boolean", "algebra")),
    *(
        ("wrap", "around"),
        ("wraps", "around"),
        ("integer", "division"),
        ("ieee", "754"),
        ("ieee", "arithmetic"),
        ("double", "precision"),
        ("single", "precision"),
        ("machine", "precision"),
        ("modular", "arithmetic"),
        ("characteristic", "two"),
        ("characteristic", "2"),
    ),
)
OTHER_THAN_NUMBERS = listed(
    "vectors matrices complex quaternion quaternions operators noncommutative non-commutative"
)
"""In the paragraph of a display, these say that its undescribed letters may be no real numbers."""
LETTER_NOUNS = listed("letter letters symbols capitals variables quantities")
