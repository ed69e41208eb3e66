"""Recognises the settings and the hypotheses that a paper puts in words. Each is built anew and compared whole."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from symbound.formula import nodes
from symbound.kernel import terms as kernel
from symbound.kernel.definitions import median_conditions, variance
from symbound.kernel.nodes import rewrite, subparts, symbols
from symbound.kernel.sequences import step_of
from symbound.kernel.substitution import substituted

Statements = Sequence[kernel.Statement]


class Inexpressible(Exception):
    """The theorem has a term that no fact can hold."""


class Setting(Enum):
    """What the loss of a result is the loss of."""

    SAMPLE = auto()
    """Hypotheses that are fixed in advance."""
    STEPS = auto()
    """One that has seen the earlier points."""
    LEARNT = auto()
    """One that has seen the whole sample."""
    REBUILT = auto()
    """One that has seen the points at a set of positions."""
    MEDIAN = auto()
    """A fixed one, of which only the median of the means on blocks is seen."""


def setting_of(statement: kernel.Statement, hypotheses: Statements) -> tuple[Setting, Any]:
    """The setting, and the one hypothesis that the result is about, if it is not about a class."""
    clause = kernel.unfold(statement)[1]
    parts = list(subparts(clause))
    sources = {part for part in parts if isinstance(part, kernel.Sample | kernel.Stream) and part.name}
    learnt = {own.name: own for own in parts if isinstance(own, kernel.Member) and not own.is_variable}
    fixed = {part for part in statement.symbols if isinstance(part, kernel.Member) and part.is_variable}
    ranges = any(isinstance(part, kernel.Supremum | kernel.Total) for part in parts)
    if len(sources) > 1 or len(learnt) + len(fixed) + ranges > 1:
        raise Inexpressible
    subject = next(iter((*learnt.values(), *fixed)), None)
    if median := median_of(hypotheses, hypotheses):
        return Setting.MEDIAN, median
    if any(isinstance(part, kernel.Entry) for part in parts):
        return Setting.STEPS, subject
    match [own.args for own in learnt.values()]:
        case []:
            return Setting.SAMPLE, subject
        case [(kernel.Sample(),)]:
            return Setting.LEARNT, subject
        case [(kernel.Selection(is_rest=False),)]:
            return Setting.REBUILT, subject
    raise Inexpressible


def with_constant_ends(statement: kernel.Statement, hypotheses: Statements) -> tuple[Any, Any]:
    """No step could give a value to the low end a(past) of a range of width c. So the range is [a, b]."""
    a, b, hypotheses = nodes.Variable("a"), nodes.Variable("b"), tuple(hypotheses)
    for part in subparts(hypotheses):
        match part:
            case nodes.Apply("+", (kernel.Value(low, _), nodes.Variable() as width)) if (
                low.sorts == ("Sample",) and low not in statement.symbols
            ):
                if {a, b} & symbols((statement, hypotheses)):
                    raise Inexpressible
                values = {low: kernel.Definition.over(kernel.Sample("P", nodes.ONE), a), width: b - a}
                special = substituted((statement, hypotheses), values)
                return rewrite(special, lambda own, _: b if own == a + (b - a) else None)
    return statement, hypotheses


def lipschitz_of(statement: kernel.Statement) -> tuple[Any, nodes.Expr] | None:
    """The φ and G of "|φ(u) − φ(v)| ≤ G|u − v| for all u and v"."""
    match kernel.unfold(statement):
        case (nodes.Variable() as u, nodes.Variable() as v), kernel.Clause((relation,), ()):
            function = next(
                (own.function for own in subparts(relation) if isinstance(own, kernel.Value)), None
            )
            constant = relation.right.args[0] if isinstance(relation.right, nodes.Apply) else nodes.ONE
            if function and function.sorts == ("Expr",):
                wanted = abs(function(u) - function(v)) <= constant * abs(u - v)
                return (function, constant) if relation == wanted else None
    return None


def sub_gaussian_of(statement: kernel.Statement) -> tuple[Any, nodes.Expr] | None:
    """The X and σ of "E exp(λ(X − E X)) ≤ exp(λ²σ²/2) for all λ"."""
    match kernel.unfold(statement):
        case (*_, nodes.Variable() as tilt), kernel.Clause((relation,), ()) if is_over_a_point(relation.left):
            point, body = relation.left.open()  # type: ignore[attr-defined]
            for value in (own for own in subparts(body) if isinstance(own, kernel.Value) and not own.reach):
                centred = value - kernel.expectation(point, value)
                moment = kernel.expectation(point, nodes.call("exp", tilt * centred))
                for scale in symbols(relation.right) - {tilt}:
                    if relation == (moment <= nodes.call("exp", tilt**2 * scale**2 / 2)):  # type: ignore[operator]
                        return value, scale  # type: ignore[return-value]
    return None


def variance_of(term: Any) -> nodes.Expr | None:
    if is_over_a_point(term):
        point, body = term.open()
        return next((own for own in nodes.walk(body) if term == variance(point, own)), None)
    return None


def cover_of(statement: kernel.Statement, hypotheses: Statements) -> tuple[Any, nodes.Expr] | None:
    """The covers and the function, if the statement says that each member is near its centre or that N falls.

    The least covers meet both.
    """
    for each in hypotheses:
        match kernel.unfold(each):
            case (nodes.Variable() as radius, kernel.Member() as f), kernel.Clause((near,), _):
                centres = [
                    own for own in subparts(near) if isinstance(own, kernel.Member) and own.args[:1] == (f,)
                ]
                if centres and isinstance(near.left, kernel.Mean):
                    (point, square), cover = near.left.open(), centres[0].of
                    value = next(own for own in nodes.walk(square) if isinstance(own, kernel.Value))
                    apart = value - value.function(centres[0], point)
                    wanted = kernel.mean(point, apart**2, near.left.sample) <= radius**2
                    if near == wanted and (statement == each or _shrinks(statement, cover, radius)):
                        return cover, value
    return None


def _shrinks(statement: kernel.Statement, cover: kernel.Class, radius: nodes.Variable) -> bool:
    match kernel.unfold(statement):
        case (nodes.Variable() as small, nodes.Variable() as large), kernel.Clause((relation,), given):
            sizes = [substituted(kernel.size(cover), {radius: own}) for own in (large, small)]
            return relation == (sizes[0] <= sizes[1]) and (small <= large) in given
    return False


def median_of(asked: Statements, hypotheses: Statements) -> tuple[Any, ...] | None:
    """The median, the function, and the number and size of the blocks, if one of those asked about defines it."""
    relations = kernel.plain_relations(hypotheses)
    counts: list[Any] = [
        own.right for own in kernel.plain_relations(asked) if isinstance(own.right, kernel.Sum)
    ]
    for count in counts:
        match count.open():
            case index, kernel.Indicator(nodes.Relation(kernel.Mean() as block, _, kernel.Value() as middle)):
                size = block.sample.size
                is_a_block = block.sample == step_of(middle.args[0], index, kernel.Sample("", size))[1]
                if is_a_block and {*median_conditions(index, middle, block, count.last)} <= {*relations}:
                    return middle, block.open()[1], count.last, size
    return None


def is_a_size(part: object) -> bool:
    return isinstance(part, kernel.Total) and part.body == nodes.ONE


def is_over_a_point(part: object) -> bool:
    return isinstance(part, kernel.Expectation) and type(part.sort) is kernel.Point
