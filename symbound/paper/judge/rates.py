"""Steps with O, Õ, o, Ω, Θ, ≲, ≳ or ≍ between explicit expressions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symbound.elaborate import spelling
from symbound.elaborate.grammar.readings import Reading
from symbound.elaborate.table import Property
from symbound.elaborate.typing import Typing
from symbound.paper.context.generality import names_in
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood
from symbound.paper.context.premises import Known
from symbound.paper.context.sites import Site
from symbound.paper.judge.chains import Span, resting_on, spans
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Origin, Premise, Status
from symbound.reason.orders import Growth, Letter, NotExplicit, Order, Trend, rate_as_term
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import ascending, conjuncts
from symbound.typed.terms import INFINITY, ZERO, Term, Variable, label_of, rebuilt, replaced, walk

_RELATIONS = {"\\lesssim": "O", "\\gtrsim": "\\Omega", "\\asymp": "\\Theta"}
_SIGNS = {
    "O": (ops.EQUAL, ops.AT_MOST, ops.LESS),
    "o": (ops.EQUAL, ops.AT_MOST, ops.LESS),
    "\\Omega": (ops.EQUAL, ops.AT_LEAST, ops.GREATER),
    "\\Theta": (ops.EQUAL,),
}
_SMALL = frozenset({"\\epsilon", "\\varepsilon", "\\delta"})
_SAMPLE_SIZES = frozenset("nT")
_MOST_DEFINITIONS = 6


@dataclass(frozen=True)
class Comparison:
    left: Term
    kind: str
    right: Term
    up_to_logs: bool = False

    def holds(self, left: Order, right: Order) -> bool:
        if self.kind == "o":
            return left.is_negligible_beside(right)
        pairs = [(left, right)] * (self.kind != "\\Omega") + [(right, left)] * (self.kind != "O")
        return right.is_exact and all(a.is_at_most(b, up_to_logs=self.up_to_logs) for a, b in pairs)

    def fails(self, left: Order, right: Order, letter: Letter, *, up_to_logs: bool) -> bool:
        one, other = (side.rate(letter)[: 1 if up_to_logs else None] for side in (left, right))
        is_wrong = (one > other and self.kind != "\\Omega") or (one < other and self.kind not in "Oo")
        return left.is_exact and right.is_exact and is_wrong


def _kind(order: Term) -> tuple[str, bool]:
    name = label_of(order).removesuffix("(#)")
    return spelling.bare(name), "tilde" in name


def _summands(term: Term) -> Iterator[Term]:
    for part in term.args if term.op is ops.ADD else ():
        yield from _summands(part)
    if term.op is not ops.ADD:
        yield term


def _orders_in(term: Term) -> list[Term]:
    return [part for part in walk(term) if part.op is ops.ORDER_OF]


def _notation(step: Term) -> list[str]:
    return sorted({label_of(each).removesuffix("(#)") for each in _orders_in(step)})


def has_own_function(site: Site, step: Term) -> bool:
    """Whether the paper gives a meaning of its own to an Ω or the like of the step."""
    return any(site.table.meaning(ops.ORDER_OF, each) for each in _notation(step))


def _only_scales(term: Term) -> bool:
    """Whether each O in it is only added to, multiplied or divided, so that it bounds the whole."""
    if term.op is ops.ORDER_OF:
        return not _orders_in(term.args[0])
    if term.op is ops.DIVIDE:
        return _only_scales(term.args[0]) and not _orders_in(term.args[1])
    return all(map(_only_scales, term.args)) if term.op in (ops.ADD, ops.MULTIPLY) else not _orders_in(term)


def _comparison(step: Term) -> Comparison | None:
    left, right = step.args
    if step.op is ops.RELATED:
        kind = _RELATIONS.get(label_of(step))
        return Comparison(left, kind, right) if kind and not _orders_in(step) else None
    own, other = list(_summands(left)), list(_summands(right))
    for shared in [each for each in own if not _orders_in(each)]:
        if shared in other and len(own) > 1 < len(other):
            own.remove(shared)
            other.remove(shared)
    orders = _orders_in(other[0])
    if (
        len(other) != 1
        or len(orders) != 1
        or any(part.op is ops.ADD and orders[0] in walk(part) for part in walk(other[0]))
    ):
        return None
    kind, up_to_logs = _kind(orders[0])
    allowed = {(each, tilde) for each in (kind, "\\Theta") for tilde in (False, up_to_logs)}
    left = sum(own[1:], own[0])
    is_plain = _only_scales(left) and _only_scales(other[0]) and {*map(_kind, _orders_in(left))} <= allowed
    return (
        Comparison(left, kind, other[0], up_to_logs) if is_plain and step.op in _SIGNS.get(kind, ()) else None
    )


def _stated_trends(knowns: Sequence[Known]) -> dict[str, Trend]:
    ends: dict[Term, Trend] = {INFINITY: Trend.GROWS, ZERO: Trend.SHRINKS}
    return {
        known.term.args[0].name: ends[known.term.args[1]]
        for known in reversed(knowns)
        if known.term.op is ops.RELATED
        and label_of(known.term) == "\\to"
        and isinstance(known.term.args[0], Variable)
        and known.term.args[1] in ends
    }


def _is_negative(statement: Term, names: frozenset[str]) -> bool:
    """Whether it puts one of the letters below 0, where orders of growth say nothing."""
    pairs = (ascending(part).args for part in conjuncts(statement) if part.op in ops.ORDERS)
    return any(isinstance(low, Variable) and low.name in names and high == ZERO for low, high in pairs)


def _usual_trend(name: str) -> Trend:
    return Trend.GROWS if spelling.usually_counts(name) else Trend.SHRINKS if name in _SMALL else Trend.ANY


def _expanded(step: Term, knowns: Sequence[Known]) -> tuple[Term, list[Known]]:
    """With each letter that a formula in other letters defines replaced by it."""
    used: list[Known] = []
    for _ in range(_MOST_DEFINITIONS):
        defining = (
            known
            for known in knowns
            if known.term.op is ops.EQUAL
            and len(known.readings.each) == 1
            and not known.link
            and known.term.args[0] in step.free - known.term.args[1].free
            and not _orders_in(known.term)
        )
        if (known := next(defining, None)) is None or known in used:
            break
        used.append(known)
        step = replaced(step, {known.term.args[0]: known.term.args[1]})
    return step, used


def _reached(site: Site, step: Term, knowns: Sequence[Known]) -> Span | None:
    """The display in which the proof of a statement such as R = O(n) bounds its left side."""
    kinds = (
        [_RELATIONS.get(label_of(step))]
        if step.op is ops.RELATED
        else [_kind(each)[0] for each in _orders_in(step.args[1])]
    )
    bounds = (span for span in spans(knowns) if span.start == step.args[0] and span.direction >= 0)
    return next(bounds, None) if site.is_concluded and kinds == ["O"] else None


def by_rates(
    site: Site, reading: Reading, knowns: Sequence[Known], earlier: Mapping[Link, Finding]
) -> Finding | None:
    """None if the expressions are not explicit, or if their orders settle nothing."""
    span = _reached(site, reading.term, knowns)
    step = rebuilt(reading.term, [span.end, reading.term.args[1]]) if span else reading.term
    step, definitions = _expanded(step, knowns)
    try:
        found = _Rates(site, step, knowns, definitions).finding(reading.guesses)
    except NotExplicit:
        return None
    if not (span and found):
        return found
    lead = f"Its proof reaches ${to_latex(span.end)}$ at {span.position}."
    if found.status is Status.CONDITIONAL:
        one_sided = Premise("the $O$ bounds the left side from above only", Origin.GUESSED, prose=True)
        found = replace(found, premises=(*found.premises, *[one_sided] * bool(span.direction)))
        return resting_on([found], span.links, earlier, lead)
    return replace(found, reason=f"{lead} {found.reason}")


class _Rates:
    def __init__(self, site: Site, step: Term, knowns: Sequence[Known], definitions: Sequence[Known]) -> None:
        self.site, self.knowns, self.definitions = site, knowns, definitions
        self.elaborated = Typing([step], site.table).elaborate(step)
        comparison = _comparison(self.elaborated.term)
        is_unclear = any(
            symbol.depends or not symbol.type.is_number or Property.RANDOM in symbol.properties
            for symbol in self.elaborated.symbols
        )
        if comparison is None or is_unclear or isinstance(comparison.left, Variable):
            raise NotExplicit
        self.comparison, self.names = comparison, names_in(comparison.left, comparison.right)
        self.notation = _notation(step)
        if any(_is_negative(known.term, self.names) for known in (*knowns, *site.declared)):
            raise NotExplicit
        self.stated = {name: trend for name, trend in _stated_trends(knowns).items() if name in self.names}
        shown = names_in(comparison.right)
        moving = shown | (self.names & _SAMPLE_SIZES) if shown else self.names
        self.trends = self.stated or {name: _usual_trend(name) for name in sorted(moving)}

    def finding(self, guesses: Sequence[str]) -> Finding | None:
        comparison, growth = self.comparison, Growth(self.trends)
        left, right = growth.of(comparison.left), growth.of(comparison.right)
        if self.trends and comparison.holds(left, right):
            premises = [Premise(to_latex(each.term), each.origin, each.position) for each in self.definitions]
            others = (
                f"${each}$ is asymptotic notation" for each in self.notation if spelling.bare(each) != "O"
            )
            said = ("; ".join((self._trends_in_words(), *others)), *guesses, *self.elaborated.guesses)
            premises += [Premise(each, Origin.GUESSED, prose=True) for each in said]
            return Finding(
                Status.CONDITIONAL, None, "By the orders of growth of the two sides.", tuple(premises)
            )
        letter = self._leading_letter()
        up_to_logs = comparison.up_to_logs or not self.stated
        if letter and self._is_outright() and comparison.fails(left, right, letter, up_to_logs=up_to_logs):
            one, other = (to_latex(rate_as_term(letter, side.rate(letter))) for side in (left, right))
            moves = "grows" if letter.trend is Trend.GROWS else "tends to 0"
            reason = f"As ${letter.name}$ {moves}, the left side has order ${one}$ and the right ${other}$"
            end = "\\infty" if letter.trend is Trend.GROWS else "0"
            return Finding(
                Status.SUSPECT, None, f"{reason}, unless a condition excludes it.", (), {letter.name: end}
            )
        return None

    def _trends_in_words(self) -> str:
        phrases = {
            Trend.GROWS: ("grows", "grow"),
            Trend.SHRINKS: ("tends to 0 from above", "tend to 0 from above"),
            Trend.ANY: ("is any positive number", "are any positive numbers"),
            None: ("is fixed and positive", "are fixed and positive"),
        }
        groups = {trend: sorted(n for n in self.names if self.trends.get(n) is trend) for trend in phrases}
        return "; ".join(
            f"{', '.join(f'${name}$' for name in names)} {phrases[trend][len(names) > 1]}"
            for trend, names in groups.items()
            if names
        )

    def _leading_letter(self) -> Letter | None:
        """The one that surely may move alone. A dimension, say, is often meant to stay below the sample size."""
        names = [*self.trends] if len(self.trends) == 1 else [*self.trends.keys() & _SAMPLE_SIZES]
        is_clear = len(names) == 1 and self.trends[names[0]] is not Trend.ANY
        return Letter(names[0], self.trends[names[0]]) if is_clear else None

    def _is_outright(self) -> bool:
        """Whether it is asserted, and is no condition that ties its letters together."""
        site, comparison = self.site, self.comparison
        is_tied = any(
            len(known.names & self.names) > 1 or (known.names & self.names and _orders_in(known.term))
            for known in (*self.knowns, *site.lapsed, *site.declared)
            if not (known.link or known in self.definitions)
        )
        is_claimed = site.stance.mood is Mood.ASSERTED and not (
            site.is_absurd or site.link.shown.parts.has_logic
        )
        is_balanced = names_in(comparison.left) == names_in(comparison.right) or len(self.names) == 1
        return is_claimed and is_balanced and not is_tied and (len(self.names) == 1 or not site.hedge)
