"""The words of plain proof talk. Any other word may change what a formula means, so it stops a step being `proved`.

Leave out a word that could help to redefine notation, widen a range, continue a formula, or make a quantity
infinite or not real. Regular inflections need no entry.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symbound.paper.context import vocabulary as words
from symbound.paper.context.vocabulary import listed
from symbound.typed import operators as ops
from symbound.typed.operators import Operator

_SMALL = """
a an the its their our this that these those any all every each some another both such same it they them we us you
itself themselves of in on at for with from to by over under between among into onto about as than via within
through across after before against along above below per upon towards toward during around together and or but if
then when whenever while where whereas which who whose what why how so since because thus hence therefore also now
here there only just again still yet already indeed however moreover furthermore finally similarly likewise namely
respectively consequently accordingly next last first second third fourth later earlier former latter once almost
most least more less much many few several very quite rather well too further nothing something everything enough
be is are was were been being am have has had do does did done can could may might must shall should will would
let i.e e.g s.t resp cf eq eqn eqs fig sec thm lem al et i.i.d iid w.r.t a.s w.l.o.g wlog w.h.p w.p r.v p.s.d rhs lhs
qed ii iii iv vi th st nd rd always whence thereby although though provided whether iff due owing thanks according
altogether overall afterwards recall please it's let's we'll we've
"""
_VERBS = """
absorb achieve admit agree aim amount analyse analyze appeal apply approach argue arise arrange arrive ask assert
assume attain average balance become begin belong bound bring build calculate cancel check choose cite claim clear
collect combine come compare complete compute concentrate conclude condition confirm consider consist construct
contain contract contradict contribute control converge convert cover decay decompose decrease deduce defer
demonstrate depend derive describe desire determine develop differentiate discuss distribute dominate draw eliminate
employ end enjoy ensure entail equal establish estimate evaluate examine exceed exist expand expect explain exploit
express factor factorise factorize fall find finish fit fix focus follow gather generalise generalize get give go
group grow guarantee handle happen help hold illustrate imply improve incur increase induce infer insert inspect
integrate introduce invert invoke involve isolate iterate justify keep know lead learn lie look maintain make
manipulate match maximise maximize meet mention minimise minimize move need note notice observe obtain occur offer
optimise optimize outline pass pay perform pick play plug predict prefer present preserve proceed produce propose
prove provide pull put quantify reach rearrange receive recognise recognize record recover reduce refer regroup
relate rely remain remember repeat report require rest restate result return reveal review rewrite run sample
satisfy say see seek select separate serve set settle sharpen show shrink simplify sketch solve specialise specialize
specify split start state stay study substitute suffer suffice suggest summarise summarize suppose take telescope
tell tend test tighten train try tune turn unroll use vanish verify want wish work yield
became began begun brought built came chose chosen drew drawn fell found gave given went gone got grew grown held
kept knew known led learnt made met paid proven ran rewritten said saw seen shown took taken told
"""
_PROOFS = """
abstract acknowledgement acknowledgment algebraic analysis answer appendix application argument article assertion
assumption auxiliary background basic book bracketing calculation calculus case chain chapter choice classical
combination computation conclusion consequence contradiction corollary course definition derivation detail direct
discussion display easy elementary equality equation equivalent example exercise exact expansion explicit expression
fact familiar figure final form formula goal hand homework hypothesis idea identity immediate important induction
inductive inequality instance introduction intuition key lecture left lemma line literature main manipulation method
motivation necessary obvious overview page paper part particular piece preliminary previous principle problem
procedure proof property proposition purpose question reader rearrangement reason recurrence recursion reference
remark requirement right routine rule section setting setup short side simple simplification solution statement step
straightforward strategy subsection substitution sufficient summary table technical technique term theorem theory
thing tool trick trivial useful valid verification version way well-known observation calculation contribution
good better best bad worse worst big large small great high low long tight sharp loose weak strong strict crude
fast slow quick close near far early late easily precise careful brief correct true possible similar analogous
analogously crucial essential immediate appropriate suitable convenient convenience clarity completeness simplicity
usual standard common typical original respective relevant additional extra entire whole single unique certain
source text file code document draft author list item topic content plan fine slip mistake typo flaw
sound nice neat handy helpful famous celebrated mild modest lengthy tedious harmless hard difficult
way aid view light account regard respect spirit sake moment beginning finish remainder rest
top bottom middle upper lower inner inside outside half-way preceding foregoing subsequent previous elementary
"""
_MATHEMATICS = """
absolute additive additivity affine approximation area argument asymptotic ball binomial boundary boundedness
cardinality centre center class closed coefficient compact component concave concavity constant constraint continuity
continuous contraction convergence convex convexity coordinate corner cosine cube cubic curvature curve degree
denominator derivative determinant diameter difference differentiable dimension dimensional discriminant distance
domain dual duality eigenvalue element endpoint entry envelope epigraph exponent exponential exp factorial finite
floor ceiling fraction function gap geometric gradient graph grid half harmonic homogeneity homogeneous index indices
indicator infimum integer integral integration interior interval inverse length level limit linear linearity local
global log logarithm logarithmic magnitude map matrix maximal maximum max maximiser maximizer measure member minimal
minimum min minimiser minimizer monotone monotonic monotonicity multiplicative negative net nonnegativity
non-negativity norm number numerator numerical optimal optimality optimum optimisation optimization orthogonal pair
parabola partial partition peeling point positive positivity power product projection quadratic quantity quotient
radius range rank ratio real reciprocal region remainder root scalar scale segment sequence series shape simplex sine
size slope smooth smoothness space sphere square stationary subadditive subadditivity sub-additivity superadditivity
subset sum summand summation supremum symmetric symmetry tangent total trace transitivity transpose triangle uniform
union value variable vector vertex volume weight width add addition subtract subtraction multiply multiplication
divide division exponentiate raise double halve twice parallelogram polarization polarisation euclidean
zero one two three four five six seven eight nine ten am gm
"""
_LEARNING = """
accuracy action active adaptive adversarial adversary agent agnostic algorithm arm bandit batch bayesian benchmark
bias boosting budget capacity chaining classification classifier clustering comparator complexity compression
concentration concept confidence consistency consistent cost covariance covering data dataset decision density descent
design deviation discount distribution divergence efficient empirical entropy environment episode epoch erm error
estimation estimator event excess expectation experiment expert exploration failure feature feedback filtration
forecaster game generalisation generalization
ghost hinge horizon hypotheses independence information initial input instantaneous
iteration kernel kl label lasso layer learnable learner likelihood logistic loss margin marginal martingale mean
median minimax mirror mistake mixture model moment momentum mutual network neural noise objective offline online oracle
outcome output overfitting pac packing parameter penalty perceptron performance player policy population posterior
potential prediction predictor prior privacy probabilistic probability process progress random randomness rate
realizable realisable regression regret regulariser regularizer regularisation regularization relative residual reward
ridge risk robust round schedule score sensitivity sgd shatter sparse sparsity stability stable statistic statistical
stochastic sub subgradient suboptimality success supervised support sure surrogate symmetrisation symmetrization tail
target task threshold time tolerance trade-off tradeoff trial unbiased validation variance variation vc worst-case
conditional cumulative generating tower change growth width radius bonus query gain
"""
_PEOPLE = """
azuma banach bartlett bayes bennett bernoulli bernstein bessel bolzano boole borel boucheron bousquet bregman cantelli
catoni cauchy cesa-bianchi chebyshev chernoff chervonenkis cramer cramér donsker doob dudley efron euler fano fatou
fenchel fisher fourier freedman frobenius fubini gauss gibbs gronwall grönwall hadamard haussler hellinger hilbert
hoeffding holder hölder jensen khintchine kolmogorov kullback lagrange laplace lebesgue ledoux leibler leibniz lipschitz
littlestone lugosi lyapunov markov massart maurer mcallester mcdiarmid mendelson minkowski nesterov newton pascal
pinsker poincare poincaré polyak pythagoras pythagorean rademacher riemann rolle sauer schwarz schwartz seeger shannon
shelah slepian stein stirling sudakov talagrand taylor titu tonelli valiant vapnik varadhan wald weierstrass young
"""
NUMBERS = {
    word: str(value)
    for value, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
NOTATION = listed(
    "notation notational convention conventional symbol numeral digit decimal hexadecimal octal parenthesis "
    "parentheses parenthesised parenthesized bracket brace superscript subscript prime dot ellipsis comma dash slash "
    "stroke font glyph juxtaposition precedence abuse shorthand overload abbreviate abbreviation suppress omit "
    "implicit tacit understood interpret interpretation meant meaning arithmetic algebra ring field clock circle torus "
    "wrap modular modulo residue rounded truncated clipped clamped capped saturate radian unit percent percentage "
    "entrywise elementwise componentwise coordinatewise lexicographic formal sign signed letter operation operator "
    "typeset typeface print read written italic bold boldface colour color coloured colored mark redefine reinterpret "
    "cross throughout henceforth hereafter everywhere sequel"
)
"""A sentence with one of these speaks of notation at all, and may bear on any step."""
NAMING = listed("denote define write call name stand represent abbreviate")
"""These are plain only in a sentence that names a letter."""
_PHRASES = re.compile(
    r"\b(?:without loss of generality|on the other hand|in other words|the other (?:term|side|inequality)s?"
    r"|(?:this|which|that) means|(?:sum|add|set)\w* up|(?:simple|some|elementary|basic|little|routine|by) algebra"
    r"|(?:not|never) (?:negative|zero|depend|exceed|increase|decrease|vanish|hard|difficult)s?"
    r"|no (?:more|less|larger|smaller|greater|bigger) than|(?:cancel|work|point|turn|pull|factor|multipl|carr)\w* out"
    r"|(?:inequality|bound|this|claim|condition) (?:reads|can be written)|unit (?:ball|interval|sphere|vector)s?"
    r"|drop\w* (?:the|a) (?:\S+ )?terms?|(?:by|the) (?:very )?definition|as (?:defined|follows)|well[ -]defined"
    r"|arithmetic(?: and |\W+)(?:geometric|mean)s?|natural log(?:arithm)?s?"
    r"|base case|counting (?=the )|cross[ -]terms?|\w+['’]s (?=inequality|lemma))\b"
)
"""Each is plain as a whole, though it holds a word that is not."""
_UNDERSTOOD = {
    word for word, meaning in {**words.NOUNS, **words.ADJECTIVES}.items() if not meaning.is_foreign
} - listed("different other new free generic degree unit prime")
FOREIGN = frozenset(word for word, each in {**words.NOUNS, **words.ADJECTIVES}.items() if each.is_foreign)
_PLAIN = listed(_SMALL + _VERBS + _PROOFS + _MATHEMATICS + _LEARNING + _PEOPLE).union(
    _UNDERSTOOD, words.PLURALS
)
_ONLY_LOOK_PLAIN = listed(
    "means rounding primed normed counted counting lines places ranging ranges timed times"
)
_PUNCTUATION = frozenset(".,;:!?()[]'\"`‘’“”-–—*_#&§∎□■/") | {"\\ref"}
_ENDINGS = (
    *(("ies", "y"), ("ied", "y"), ("ily", "y"), ("ier", "y"), ("iest", "y"), ("ly", "le"), ("ally", "")),
    *((ending, "") for ending in ("s", "es", "ed", "ing", "ly", "er", "est")),
    *((ending, "e") for ending in ("ed", "ing", "er", "est")),
)

_ADDING = (ops.ADD, ops.SUBTRACT, ops.NEGATE, ops.SUM)
OPERATIONS: dict[str, tuple[Operator, ...]] = {
    name: operators
    for names, operators in {
        "sum summation summand add addition additive subtract subtraction difference plus minus negate negation "
        "increment offset successor total": _ADDING,
        "product multiply multiplication multiplicative times factor twice double": (
            ops.MULTIPLY,
            ops.PRODUCT,
            ops.INNER,
        ),
        "divide division quotient fraction ratio reciprocal half halve numerator denominator": (ops.DIVIDE,),
        "power exponent square cube exponentiation raise inverse invert": (ops.POWER, ops.INVERSE),
        "log logarithm exp exponential exponentiate": (ops.LOG, ops.EXP),
        "root radical": (ops.SQRT, ops.POWER),
        "magnitude modulus absolute bar length norm": (ops.ABS, ops.NORM, ops.BARS),
        "maximum minimum maxima minima max min": (ops.MAX, ops.MIN),
        "transpose transposition adjoint trace determinant": (ops.TRANSPOSE, ops.TRACE, ops.DETERMINANT),
        "indicator": (ops.INDICATOR,),
        "order comparison compare inequality": (*ops.ORDERS,),
        "equality equation equal identify": (ops.EQUAL, ops.UNEQUAL),
        "floor ceiling rounding": (ops.SCALAR["floor"], ops.SCALAR["ceil"]),
        "factorial binomial coefficient choose": (ops.SCALAR["factorial"], ops.SCALAR["binomial"]),
        "sine cosine angle degree trigonometric": (ops.SCALAR["sin"], ops.SCALAR["cos"]),
        "range limit index indices": (ops.RANGE,),
    }.items()
    for name in names.split()
}
"""The operators that a word speaks of, in any of its forms."""
KINDS = listed(
    "vector matrix matrices number index indices quantity variable angle count integer real scalar constant "
    "expression formula display value"
)
SHAPES = listed(
    "increasing decreasing monotone monotonic concave convex subadditive linear positive nonnegative non-negative"
)
LAWS = SHAPES | listed(
    "negative bounded most least than telescopes telescope cancel cancels vanish vanishes dominates simplifies "
    "gives give yields yield implies imply shows show follows follow holds hold becomes satisfies satisfy"
)
"""A sentence with one of these gives a reason, and no meaning."""
SETTINGS = listed(
    "work compute computation calculate calculation calculus adopt always all every setting framework"
)
"""With one of these, a word that is not understood may set the scene for the whole paper."""
RANGING = listed("small large tiny negative below near close end can may might case zero once")
"""Beside a letter, one of these may take it out of its declared range."""
UNBOUNDED = listed(
    "time divergence entropy information supremum suprema infimum infima limit series sum integral expectation "
    "expected mean moment variance ratio value optimum norm distance diameter number count risk loss cost regret "
    "likelihood log-likelihood logarithm log complexity dimension cardinality measure volume mass derivative slope "
    "area first last smallest largest least maximum minimum total length"
)
"""What is described with one of these may be infinite."""
SAFE_OPENERS = listed(
    "and so where since because by which as hence thus therefore then for if when whenever with using i.e that from "
    "provided holds hold follows follow is are was gives yields implies shows we this it but while whereas in due "
    "thanks completing proving giving yielding \\ref"
)
"""After a display, one of these starts a new clause. Any other word may go on with the formula."""
ARITHMETIC_LINKS = listed("plus minus times less divided multiplied over squared twice")
STATEMENTS = listed("theorem lemma proposition corollary conjecture result")


@lru_cache(maxsize=20_000)
def stems(word: str) -> frozenset[str]:
    """The word, and each that it may be a regular form of."""
    word = re.sub(r"['’]s?$", "", word) or word
    found = {word}
    for ending, restored in _ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) + len(restored) > 2:
            found |= {stem + restored, stem[:-1]} if stem[-1:] == stem[-2:-1] else {stem + restored}
    return frozenset(found)


@lru_cache(maxsize=20_000)
def is_notation(word: str) -> bool:
    return word not in _PLAIN and not stems(word).isdisjoint(NOTATION | FOREIGN)


@lru_cache(maxsize=20_000)
def is_plain(word: str) -> bool:
    if word in _PLAIN or word in _PUNCTUATION or re.fullmatch(r"[a-z]?|[\d.]+", word):
        return True
    if word in _ONLY_LOOK_PLAIN or is_notation(word):
        return False
    return not stems(word).isdisjoint(_PLAIN) or ("-" in word and all(map(is_plain, word.split("-"))))


def outside_phrases(said: Sequence[str]) -> Iterator[str]:
    """An empty word stands for a formula, and so does each plain phrase."""
    text = _PHRASES.sub("$ ", " ".join(word or "$" for word in said))
    return ("" if word == "$" else word for word in text.split())
