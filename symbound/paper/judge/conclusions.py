"""A conclusion, beside the bound that the displays reach: it follows, or it claims another constant or rate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import mul

from symbound.elaborate import spelling
from symbound.paper.context import vocabulary as words
from symbound.paper.context.hedges import QUALIFIED
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood
from symbound.paper.context.premises import Known, Tenure, single
from symbound.paper.context.quantifiers import subject_names
from symbound.paper.context.sites import Site
from symbound.paper.judge.chains import DIRECTIONS, Span, continued, resting_on, spans
from symbound.paper.judge.failures import Decide
from symbound.paper.judge.findings import CONFIRMED, Finding
from symbound.paper.judge.slips import always_holds, counterexample
from symbound.paper.report.step import Origin
from symbound.reason.conditions import Budget
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import COMPLEMENT_MARKS
from symbound.typed.symbols import head, symbols_in
from symbound.typed.terms import ONE, TWO, Apply, Term, binder_of, replaced, walk

_MOST_SUBSTITUTIONS = 3
_COMPLEMENTS = (
    *(form for mark in COMPLEMENT_MARKS for form in (f"#^{mark}", f"#^{{{mark}}}")),
    "\\bar{#}",
    "\\overline{#}",
    "\\neg(#)",
)
_SMALL = ("\\epsilon", "\\varepsilon", "\\delta", "\\gamma")
_INCREASING_IN: dict[ops.Operator | None, int | None] = {
    **dict.fromkeys((ops.ADD, ops.MULTIPLY, ops.SQRT)),
    **dict.fromkeys((ops.DIVIDE, ops.SUBTRACT), 1),
}
"""How many of its first arguments each operator grows with. None is all."""


def reached(
    site: Site, step: Term, knowns: Sequence[Known], earlier: Mapping[Link, Finding], decide: Decide
) -> Finding | None:
    """For a statement whose left side opens a display of its proof."""
    if not site.is_concluded or step.op not in (ops.AT_MOST, ops.AT_LEAST, ops.EQUAL):
        return None
    (subject, claimed), directions = step.args, (0, DIRECTIONS[step.op])
    span = next(
        (each for each in spans(knowns, subject) if each.start == subject and each.direction in directions),
        None,
    )
    if span is None:
        return None
    span = continued(span, [*spans(knowns)], directions, claimed)
    rest = [] if span.end == claimed else [decide(Apply(step.op, span.end, claimed))]
    if not all(each and each.status in CONFIRMED for each in rest):
        return None
    return resting_on([*filter(None, rest)], span.links, earlier, f"Its proof reaches it at {span.position}.")


def overstated(site: Site, step: Term, knowns: Sequence[Known], budget: Budget) -> Finding | None:
    """The claim must be the stronger one on every instance, since an unread condition may settle any other case."""
    direction = DIRECTIONS.get(step.op) if step.op else None
    # What a statement supposes in words, its proof supposes too.
    is_shared = site.is_concluded and site.table.spot.clause.words.isdisjoint(words.HEDGES)
    is_claimed = site.stance.mood is Mood.ASSERTED and site.link.is_alone
    is_claimed &= site.hedge != QUALIFIED or is_shared
    if not (direction and is_claimed and (site.is_concluded or site.chance)):
        return None
    subject, claimed = step.args
    offset = site.link.shown.formula.offset
    usable = [
        each for each in spans(knowns, subject) if each.links[0].offset > offset or not site.is_concluded
    ]
    bounds = _bounds(subject, direction, usable, knowns)
    found = max(bounds, key=lambda each: each[1].links[-1].offset, default=None)
    if found is None:
        return None
    bound, span = found
    if site.is_concluded and _is_not_the_last_word(step, span, knowns, offset):
        return None
    for _ in range(_MOST_SUBSTITUTIONS):
        bound = _substituted(bound, claimed, direction, usable)
    extra = {each.name for each in bound.free} ^ {each.name for each in claimed.free}
    if not claimed.free <= bound.free or not all(map(spelling.usually_counts, extra)):
        return None
    # The proof may let such a letter grow, as the n of B + 1/n.
    divisors = {each.name for part in walk(bound) if part.op is ops.DIVIDE for each in part.args[1].free}
    if extra & divisors:
        return None
    supposed = [known for known in knowns if not known.link and known.offset < offset + 1]
    needed, stronger = (bound <= claimed, claimed <= bound)[::direction]
    small = _with_small_parameters(needed, supposed)
    for given in (supposed, small)[: 1 + bool(small)]:
        flag = counterexample(site, needed, given, budget)
        if flag and always_holds(site, stronger, given, budget):
            break
    else:
        return None
    lead = f"The argument reaches ${to_latex(bound)}$ at {span.position}, and this claims more."
    reason = f"{lead} It needs ${to_latex(needed)}$. {flag.reason}"
    return replace(flag, reason=reason, mends=(f"Likely, the right side should be ${to_latex(bound)}$.",))


def _is_not_the_last_word(step: Term, span: Span, knowns: Sequence[Known], start: float) -> bool:
    """Whether the proof supposes the opposite, for a contradiction, or goes on to say more of the subject."""
    subject, opposite = (
        step.args[0],
        {ops.AT_MOST: ops.GREATER, ops.AT_LEAST: ops.LESS}.get(step.op or ops.EQUAL),
    )
    about = [known for known in knowns if known.offset > start and subject in walk(known.term)]
    own = span.links[-1].link
    later = (each for each in about if each.link and own and each.link.shown is not own.shown)
    return any((known.term.op, known.term.args) == (opposite, step.args) for known in about) or any(
        known.offset > span.links[-1].offset and subject in walk(known.term.args[0]) for known in later
    )


def _with_small_parameters(comparison: Term, supposed: Sequence[Known]) -> list[Known]:
    """A bound in 1/γ claims more than one in 1/γ² where it matters, which is for γ below 1."""
    symbols = dict.fromkeys(each for each in symbols_in(comparison) if not each.loose)
    small = [each for each in symbols if spelling.bare(head(each).name) in _SMALL]
    ranges = (
        Known(single(each <= ONE), Origin.INLINE, None, Tenure.SETTING, subjects=subject_names(each))
        for each in small
    )
    plain = (known for known in supposed if comparison.has_binder or not known.term.has_binder)
    return [*ranges, *plain] if small else []


def _bounds(
    subject: Term, direction: int, usable: Sequence[Span], knowns: Sequence[Known]
) -> Iterator[tuple[Term, Span]]:
    defining = (k.term for k in knowns if k.tenure is Tenure.DEFINITION and k.term.op is ops.EQUAL)
    values = {each.args[0]: each.args[1] for each in defining}
    forms = {subject, replaced(subject, values)}
    is_indirect = all(span.start != subject or subject in walk(span.end) for span in usable)
    for span in usable:
        if span.direction == direction and forms & {span.start, replaced(span.start, values)}:
            yield span.end, span
        elif span.direction == -direction and _are_complements(subject, span.start):
            yield ONE - span.end, span
        elif (
            span.direction == direction and is_indirect and (bound := _solved(subject, span.start, span.end))
        ):
            yield bound, span


def _solved(subject: Term, start: Term, end: Term) -> Term | None:
    """The bound on the subject, where one is given for its multiple, its square or its sum with other terms."""
    if start == subject:
        return None if subject in walk(end) else end
    places = [at for at, part in enumerate(start.args) if subject in walk(part)]
    if len(places) != 1:
        return None
    inside, others = start.args[places[0]], [part for at, part in enumerate(start.args) if at != places[0]]
    if start.op in (ops.MULTIPLY, ops.DIVIDE) and any(part.op in (ops.LOG, ops.NEGATE) for part in others):
        # Such a factor may be negative.
        return None
    match start.op, places[0]:
        case ops.ADD, _:
            return _solved(subject, inside, end - others[0])
        case ops.SUBTRACT, 0:
            return _solved(subject, inside, end + others[0])
        case ops.DIVIDE, 0:
            return _solved(subject, inside, others[0] * end)
        case ops.MULTIPLY, _ if not any(each.type.is_array for each in others):
            return _solved(subject, inside, end / reduce(mul, others))
        case ops.POWER, 0 if others == [TWO] and inside.op in (ops.NORM, ops.ABS):
            return _solved(subject, inside, Apply(ops.SQRT, end))
    return None


def _are_complements(one: Term, other: Term) -> bool:
    if not (one.op is other.op is ops.PROBABILITY and one.args[0] == other.args[0]):
        return False
    shorter, longer = sorted((to_latex(binder_of(each).body) for each in (one, other)), key=len)
    return longer in (pattern.replace("#", shorter) for pattern in _COMPLEMENTS)


def _increasing_parts(term: Term) -> Iterator[Term]:
    """Those that it grows with, if its letters are positive."""
    yield term
    for part in term.args[: _INCREASING_IN.get(term.op, 0)]:
        yield from _increasing_parts(part)


def _substituted(bound: Term, claimed: Term, direction: int, usable: Sequence[Span]) -> Term:
    """With one part that the claim does not have replaced by its own bound."""
    parts = {*_increasing_parts(bound)} - {*walk(claimed)}
    span = next((each for each in usable if each.start in parts and each.direction in (0, direction)), None)
    return replaced(bound, {span.start: span.end}) if span else bound
