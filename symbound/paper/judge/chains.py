"""Earlier displays from end to end: a ≤ b = c ≤ d bounds a by d."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known
from symbound.paper.judge.findings import CONFIRMED, Finding
from symbound.paper.report.step import Origin, Premise, Status
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol
from symbound.typed.terms import Apply, Term, walk

DIRECTIONS = {ops.AT_MOST: 1, ops.LESS: 1, ops.EQUAL: 0, ops.AT_LEAST: -1, ops.GREATER: -1}


@dataclass(frozen=True)
class Span:
    links: Sequence[Known]
    direction: int
    """1 if the end is an upper bound of the start, -1 if it is a lower one, and 0 if they are equal."""

    @property
    def start(self) -> Term:
        return self.links[0].term.args[0]

    @property
    def end(self) -> Term:
        return self.links[-1].term.args[1]

    @property
    def position(self) -> Position | None:
        return self.links[-1].position


def spans(knowns: Sequence[Known], subject: Term | None = None) -> Iterator[Span]:
    """The latest first, as the knowns are. An ambiguous start is read as the `subject`, if it can be."""
    chains: dict[object, list[Known]] = {}
    versions = Counter[Link]()
    for known in knowns:
        if known.link:
            # A display may be known twice, once with its abbreviations written out.
            versions[known.link] += 1
            chains.setdefault((known.link.chain, versions[known.link]), []).insert(0, known)
    for links in chains.values():
        readings = links[0].readings
        alike = tuple(each for each in readings.each if each.term.args[:1] == (subject,))
        if 0 < len(alike) < len(readings.each):
            links[0] = replace(links[0], readings=replace(readings, each=alike))
        starts, ends = _sides(links[0], 0), _sides(links[-1], 1)
        if all(known.term.op in DIRECTIONS for known in links) and len(starts) == len(ends) == 1:
            directions = {DIRECTIONS[known.term.op] for known in links if known.term.op} - {0}
            is_joined = all(_sides(one, 1) & _sides(two, 0) for one, two in pairwise(links))
            if is_joined and len(directions) <= 1:
                yield Span(links, sum(directions))


def _sides(known: Known, side: int) -> set[tuple[Term, ...]]:
    return {each.term.args[side : side + 1] for each in known.readings.each}


def continued(span: Span, others: Sequence[Span], directions: Sequence[int], goal: Term) -> Span:
    """With each later display that starts where it ends, until it comes to the goal."""
    for other in reversed(others):
        is_later = other.links[0].offset > span.links[-1].offset
        if span.end != goal and is_later and other.start == span.end and other.direction in directions:
            span = Span([*span.links, *other.links], span.direction or other.direction)
    return span


def from_end_to_end(knowns: Sequence[Known]) -> Iterator[Known]:
    """Each chain of several steps as one premise."""
    return (_as_one(span) for span in spans(knowns) if span.links[1:])


def without_idle_links(knowns: Sequence[Known], step: Term) -> list[Known]:
    """A chain through terms that the step does not have becomes one premise, which an instance can make tight."""
    own, found = {*walk(step)}, [*knowns]
    for span in (each for each in spans(knowns) if each.links[1:] and each.direction):
        between = (
            [each for each in atoms(link.term.args[0]) if not is_symbol(each)] for link in span.links[1:]
        )
        if all(terms and own.isdisjoint(terms) for terms in between):
            whole = _as_one(span)
            found = [whole if k is span.links[-1] else k for k in found if k not in span.links[:-1]]
    return found


def _as_one(span: Span) -> Known:
    last, sign = span.links[-1], (ops.EQUAL, ops.AT_MOST, ops.AT_LEAST)[span.direction]
    guesses = tuple(guess for known in span.links for guess in known.readings.each[0].guesses)
    return replace(
        last,
        readings=Readings((Reading(Apply(sign, span.start, span.end), guesses),)),
        steps=[known.link for known in span.links if known.link],
        is_sure=all(known.is_sure for known in span.links),
        quantified=frozenset(),
    )


def resting_on(
    found: Sequence[Finding], links: Sequence[Known], earlier: Mapping[Link, Finding], reason: str
) -> Finding:
    displays = [
        Premise(
            to_latex(known.term),
            Origin.DISPLAY,
            known.position,
            unchecked=known.link is None
            or known.link not in earlier
            or earlier[known.link].status not in CONFIRMED,
        )
        for known in links
    ]
    # A range that was guessed for one link narrows what the whole chain shows.
    behind = (p for k in links if k.link and k.link in earlier for p in earlier[k.link].premises)
    ranges = (premise for premise in behind if premise.origin is Origin.GUESSED and not premise.prose)
    premises = dict.fromkeys((*displays, *ranges, *(premise for each in found for premise in each.premises)))
    return Finding(Status.CONDITIONAL, None, reason, tuple(premises))
