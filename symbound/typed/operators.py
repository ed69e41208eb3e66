"""The operators of the typed language, one row each.

An operator that binds a variable takes a domain and a binder, as in SUM(RANGE(1, n), λi. a_i).
In a pattern, `#1` and `#2` stand for the arguments, and `#*` for all of them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from symbound.formula.nodes import FUNCTIONS
from symbound.formula.operators import MONOTONE
from symbound.typed import types
from symbound.typed.types import (
    INTEGER,
    MATRIX,
    PROPOSITION,
    REAL,
    SET,
    UNKNOWN,
    Kind,
    Type,
    Types,
    content,
    set_of,
)


class Tightness(IntEnum):
    """How firmly an operator holds its arguments when it is printed."""

    LOGIC = 0
    RELATION = 1
    SUM = 2
    PREFIX = 3
    PRODUCT = 4
    POWER = 5
    CLOSED = 6


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    arity: int | None
    """None is any number."""
    rule: Callable[[Types], Type]
    """The type of an application, from the types of its arguments."""
    pattern: str = ""
    tightness: Tightness = Tightness.CLOSED
    plain: str = ""
    """Its name in a scalar formula, if it has one."""
    binds: bool = False
    """Its second argument is a binder."""
    may_diverge: bool = False
    """It may be infinite, or have no value, though its arguments have one."""

    def __repr__(self) -> str:
        return self.name


def _always(result: Type) -> Callable[[Types], Type]:
    return lambda _: result


def _if_array(result: Type) -> Callable[[Types], Type]:
    return lambda given: result if given[0].is_linear else UNKNOWN


def _of_body(rule: Callable[[Types], Type]) -> Callable[[Types], Type]:
    return lambda given: rule([content(given[1])])


def _averaged(given: Types) -> Type:
    return types.averaged(given[0])


def _relation(name: str, sign: str, plain: str = "") -> Operator:
    return Operator(name, 2, _always(PROPOSITION), f"#1 {sign} #2", Tightness.RELATION, plain)


def _binder(name: str, rule: Callable[[Types], Type], sign: str, *, may_diverge: bool = True) -> Operator:
    return Operator(name, 2, rule, sign, Tightness.PREFIX, binds=True, may_diverge=may_diverge)


def _slope(given: Types) -> Type:
    """The type of a derivative, from the point where it is taken and the function."""
    point, value = given[0], content(given[1])
    return types.averaged(value if point.is_number else point if value.is_number else UNKNOWN)


def _curvature(given: Types) -> Type:
    slope = _slope(given)
    if slope.kind is Kind.VECTOR and not given[0].is_number:
        return Type(Kind.MATRIX, slope.sizes * 2)
    return slope if given[0].is_number else UNKNOWN


# Arithmetic, on numbers and on arrays.
ADD = Operator("add", 2, types.common, "#1 + #2", Tightness.SUM, "+")
SUBTRACT = Operator("subtract", 2, types.common, "#1 - #2", Tightness.SUM, "-")
NEGATE = Operator("negate", 1, types.common, "-#1", Tightness.SUM, "neg")
MULTIPLY = Operator("multiply", None, types.product, "", Tightness.PRODUCT, "*")
DIVIDE = Operator("divide", 2, types.quotient, r"\frac{#1}{#2}", Tightness.POWER, "/")
POWER = Operator("power", 2, types.power, "#1^{#2}", Tightness.POWER, "**")

_SCALAR_PATTERNS = {
    **{name: f"{row.latex}(#*)" for name, row in MONOTONE.items()},
    "sqrt": r"\sqrt{#1}",
    "abs": "|#1|",
    "floor": r"\lfloor #1\rfloor",
    "ceil": r"\lceil #1\rceil",
    "log2": r"\log_2(#1)",
    "factorial": "(#1)!",
    "binomial": r"\binom{#1}{#2}",
    "kl": r"\mathrm{kl}(#1\|#2)",
    "erf": r"\operatorname{erf}(#1)",
    "LambertW": "W_0(#1)",
    "LambertWm1": "W_{-1}(#1)",
}
_SCALAR_RULES = {
    **dict.fromkeys(("floor", "ceil", "factorial", "binomial"), types.whole_if_numbers),
    **dict.fromkeys(
        ("min", "max", "abs"), lambda given: types.common(given) if given[0].is_number else UNKNOWN
    ),
}
SCALAR: Mapping[str, Operator] = {
    name: Operator(
        name,
        arity,
        _SCALAR_RULES.get(name, types.real_if_numbers),
        _SCALAR_PATTERNS.get(name, f"\\{name}(#*)"),
        plain=name,
    )
    for name, arity in FUNCTIONS.items()
}
"""The functions of scalar formulas, by their plain names."""
ABS, EXP, LOG, SQRT = SCALAR["abs"], SCALAR["exp"], SCALAR["log"], SCALAR["sqrt"]
MIN, MAX, BINARY_KL = SCALAR["min"], SCALAR["max"], SCALAR["kl"]

# A member of an indexed family: the family's variable, then the indices.
AT = Operator("at", None, lambda given: content(given[0]))
# It takes a constant with the pattern of the brackets and the type of the value, the function, and its arguments.
CALL = Operator("call", None, lambda given: content(given[0]))
# Notation that the language has no row for. The label is its pattern, and the arguments fill it.
OTHER = Operator("other", None, _always(UNKNOWN), "", Tightness.SUM)
# The same, where only the letters could be told apart. One of them may be bound by the notation.
SPELLED = Operator("spelled", None, _always(UNKNOWN), "", Tightness.SUM)
# A term that is taken for a real number, though nothing is known of its parts.
VALUE = Operator("value", 1, _always(REAL), "#1", Tightness.SUM, may_diverge=True)
ORDER_OF = Operator("order of", 1, _always(UNKNOWN))
TUPLE = Operator("tuple", None, _always(UNKNOWN), "(#*)")
CASES = Operator("cases", None, lambda given: types.common(given[::2]))
"""A value and its condition, for each case."""

# Vectors and matrices. A second argument of a norm, or a third of an inner product, is its subscript.
TRANSPOSE = Operator("transpose", 1, lambda given: types.transposed(given[0]), r"#1^\top", Tightness.POWER)
INVERSE = Operator("inverse", 1, _averaged, "#1^{-1}", Tightness.POWER, may_diverge=True)
TRACE = Operator("trace", 1, _if_array(REAL), r"\operatorname{tr}(#1)")
DETERMINANT = Operator("determinant", 1, _if_array(REAL), r"\det(#1)")
NORM = Operator("norm", None, _always(REAL), r"\|#1\|")
INNER = Operator(
    "inner product",
    None,
    lambda given: REAL if given[0].is_array and given[1].is_array else UNKNOWN,
    r"\langle #1, #2\rangle",
)
BARS = Operator("bars", 1, _always(REAL), "|#1|", may_diverge=True)
"""Bars around what is not a number: a size, a length or a determinant."""
ARRAY = Operator("array", None, lambda given: MATRIX if all(each.is_number for each in given) else UNKNOWN)
"""The entries row by row. The label is the number of columns."""
COLUMN = Operator(
    "column",
    None,
    lambda given: Type(Kind.VECTOR, (str(len(given)),)) if all(each.is_number for each in given) else UNKNOWN,
)

# Propositions.
EQUAL, UNEQUAL = _relation("equal", "=", "=="), _relation("unequal", r"\ne", "!=")
LESS, AT_MOST = _relation("less", "<", "<"), _relation("at most", r"\le", "<=")
GREATER, AT_LEAST = _relation("greater", ">", ">"), _relation("at least", r"\ge", ">=")
MEMBER, SUBSET, FOLLOWS = (
    _relation("in", r"\in"),
    _relation("subset", r"\subseteq"),
    _relation("law", r"\sim"),
)
MAPS = _relation("maps", ":")
"""f : X → Y. The second argument is an ARROW."""
RELATED = Operator("related", 2, _always(PROPOSITION), "", Tightness.RELATION)
"""Any other relation, such as ⪯ or ≲. The label is its sign."""
AND = Operator("and", None, _always(PROPOSITION), r" \text{ and } ", Tightness.LOGIC)
OR = Operator("or", None, _always(PROPOSITION), r" \text{ or } ", Tightness.LOGIC)
NOT = Operator("not", 1, _always(PROPOSITION), r"\neg(#1)")
FOR_ALL = _binder("for all", _always(PROPOSITION), r"\forall")
EXISTS = _binder("exists", _always(PROPOSITION), r"\exists")
ORDERS = (LESS, AT_MOST, GREATER, AT_LEAST)
COMPARISONS = (EQUAL, UNEQUAL, *ORDERS)

# Sets, and the domains of binders.
RANGE = Operator("range", 2, _always(set_of(INTEGER)), r"\{#1, \dots, #2\}")
INTERVAL = Operator("interval", 2, _always(set_of(REAL)))
"""The label is its two brackets."""
BETWEEN = Operator("between", 2, _always(set_of(REAL)), "[#1, #2]")
"""The limits of an integral, which may be in either order."""
LISTED = Operator("listed", None, lambda given: set_of(types.common(given)), r"\{#*\}")
SPACE = Operator("space", None, _always(SET))
"""A power of a set: the set, then one size or two."""
ARROW = Operator("arrow", 2, _always(SET), r"#1 \to #2", Tightness.SUM)
UNSTATED = Operator("unstated", None, _always(SET))
"""The domain that the author leaves unsaid for the letter in the label. It may depend on the arguments."""
WHERE = _binder("where", lambda given: given[0] if given[0].kind is Kind.SET else SET, "", may_diverge=False)
"""The members of a domain that meet a condition."""
AGAINST = Operator("against", 2, _always(SET))
"""A region, and the measure or other integrator on it."""
TENDING = Operator("tending", 1, _always(SET))
DRAW = Operator("draw", None, _always(SET))
"""What a mean averages over. The label is the letter, and with no label it is everything that is random."""
FROM = Operator("from", None, _always(SET))
"""A draw of the letter in the label from the law in the first argument."""
GIVEN = _binder("given", _always(SET), "", may_diverge=False)
"""A draw, and what it is conditioned on."""

# Operators that bind a variable.
SUM = _binder("sum", _of_body(types.common), r"\sum")
PRODUCT = _binder("product", _of_body(types.real_if_numbers), r"\prod")
SUPREMUM = _binder("supremum", _of_body(types.real_if_numbers), r"\sup")
INFIMUM = _binder("infimum", _of_body(types.real_if_numbers), r"\inf")
ARGMIN = _binder("arg min", _always(UNKNOWN), r"\arg\min")
ARGMAX = _binder("arg max", _always(UNKNOWN), r"\arg\max")
LIMIT = _binder("limit", _of_body(_averaged), r"\lim")
"""The label tells \\limsup and \\liminf from a limit."""
UNION = _binder("union", _always(SET), r"\bigcup", may_diverge=False)
INTERSECTION = _binder("intersection", _always(SET), r"\bigcap", may_diverge=False)
IMAGE = _binder("image", _always(SET), r"\mathrm{set}", may_diverge=False)
MAPPING = _binder("mapping", lambda given: given[1], r"\mathrm{map}", may_diverge=False)
SEQUENCE = _binder("sequence", _always(UNKNOWN), "", may_diverge=False)
DESCENDING = "descending"
"""The label of a sequence that runs through its range from the end, as x_n, …, x_1 does."""
INTEGRAL = _binder("integral", _of_body(_averaged), r"\int")
MEAN = _binder("mean", _of_body(_averaged), r"\mathbb{E}")
VARIANCE = _binder("variance", _of_body(types.real_if_numbers), r"\mathrm{Var}")
PROBABILITY = _binder("probability", _always(REAL), r"\Pr", may_diverge=False)
# For these the first argument is the point.
DERIVATIVE = _binder("derivative", _slope, r"\nabla")
SECOND_DERIVATIVE = _binder("second derivative", _curvature, r"\nabla^2")

INDICATOR = Operator("indicator", 1, _always(INTEGER), r"\mathbb{1}[#1]")
DIVERGENCE = Operator("divergence", 2, _always(REAL), r"\mathrm{KL}(#1\|#2)", may_diverge=True)

LINEAR = (SUM, MEAN, INTEGRAL)
ROUNDINGS = (SCALAR["floor"], SCALAR["ceil"])
AVERAGES = (MEAN, VARIANCE, PROBABILITY)
DERIVATIVES = (DERIVATIVE, SECOND_DERIVATIVE)
