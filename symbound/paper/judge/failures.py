"""Adds up the probabilities with which the displays that a step rests on may fail."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace

from symbound.elaborate.grammar.readings import Readings
from symbound.paper.context import vocabulary as words
from symbound.paper.context.chances import Chance
from symbound.paper.context.generality import Role
from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.sites import Site
from symbound.paper.judge.findings import CONFIRMED, Event, Finding, unchecked
from symbound.paper.report.step import Category, Origin, Premise, Status
from symbound.tex.tokens import Position
from symbound.typed.latex import to_latex
from symbound.typed.terms import ONE, Binder, Term, Variable, as_term, walk

_PROBABLY = words.CHANCY - {"event"}
Decide = Callable[[Term], Finding | None]
"""Confirms or flags a comparison that the step stands or falls with."""


def _total(events: Iterable[Event]) -> Term:
    counts = Counter(event.failure for event in events)
    first, *others = (each if count == 1 else as_term(count) * each for each, count in counts.items())
    return sum(others, first)


def _event(position: Position, statement: Term, chance: Chance) -> Event:
    single = frozenset(variable.name for variable in statement.free) - chance.uniform
    return Event(position, chance.failure, single, chance.is_conditional, chance.is_new)


def _distinct(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple({event.position: event for event in sorted(events, key=lambda e: e.is_needed)}.values())


def _of_earlier_links(site: Site, earlier: Mapping[Link, Finding]) -> list[Event]:
    """The probability of a chain is claimed for all its links together."""
    chain = (earlier[link] for link in site.partners if link.chain is site.link.chain and link in earlier)
    events = (event for each in chain if each.status in CONFIRMED for event in each.events)
    return [event for event in events if event.position != site.link.shown.formula.position]


def _step(link: Link) -> Term | None:
    return link.readings.each[0].term if isinstance(link.readings, Readings) else None


def with_failures(site: Site, earlier: Mapping[Link, Finding], finding: Finding, decide: Decide) -> Finding:
    """The finding, with the events that it holds on. It is no longer confirmed if they may fail too often."""
    chance, step, is_confirmed = site.chance, _step(site.link), finding.status in CONFIRMED
    if step is None or finding.status is Status.PROVED:
        return finding
    used = {
        premise.position for premise in finding.premises if premise.origin in (Origin.DISPLAY, Origin.INLINE)
    }
    # A step that was not confirmed may rest on any display before it.
    sources = [k.link for k in (_among(site, used) if is_confirmed else site.known) if k.link in earlier]
    found = [event for link in sources if link for event in earlier[link].events]
    found += [
        _event(known.position, known.term, each)
        for known, each in site.chancy
        if known.position and (known.position in used or not is_confirmed)
    ]
    events = _distinct(found)
    if is_confirmed:
        guesses = (
            Premise(each, Origin.GUESSED, prose=True)
            for each in _taken_for_granted(site, used, events, earlier)
        )
        finding = replace(finding, premises=(*finding.premises, *guesses))
    if chance and not (events and is_confirmed):
        position = site.link.position if chance.is_for_each else site.link.shown.formula.position
        return replace(finding, events=(_event(position, step, chance),))
    if not is_confirmed:
        return replace(finding, events=tuple(replace(event, is_needed=False) for event in events))
    finding = replace(finding, events=events)
    if events and (letter := _taken_for_all(site, step, events)):
        reason = f"It rests on a display that holds with its probability for one ${letter}$ at a time."
        return replace(unchecked(Category.UNDECIDED, reason), events=events)
    if chance and not chance.is_conditional and any(event.is_conditional for event in events):
        return unchecked(Category.UNDECIDED, "It rests on a probability that is conditional.")
    if events and chance:
        shared = () if chance.is_for_each else _of_earlier_links(site, earlier)
        return _added_up(finding, _distinct([*shared, *events]), chance.failure, decide)
    if events and site.is_concluded and not site.table.spot.clause.words & words.CHANCY:
        return unchecked(Category.UNDECIDED, "Its proof reaches it only with some probability.")
    return finding


def _among(site: Site, used: Set[Position | None]) -> list[Known]:
    """A display that is no longer in force may still be used as a result."""
    shown = (each.known for each in site.results if each.role is Role.CLAIM)
    return [known for known in (*site.known, *shown) if known.position in used]


def _taken_for_granted(
    site: Site, used: Set[Position | None], events: Sequence[Event], earlier: Mapping[Link, Finding]
) -> Iterator[str]:
    chance = site.chance
    if chance and not chance.is_plain:
        others = ", ".join(
            f"${to_latex(Variable(name.replace('#', 'i')))}$" for name in sorted(chance.uniform)
        )
        yield (
            "the probability is under the law of its premises, given no further event, and for one fixed value "
            f"at a time of each letter{f' but {others}' if others else ''}"
        )
    counted = {known.position for known, _ in site.chancy}
    claims = [k for k in _among(site, used) if k.tenure is Tenure.CLAIM]
    is_uncounted = any(not (k.is_sure or k.position in counted or (k.link and events)) for k in claims)
    if chance:
        # A probability may have been given in another sentence, or by a word such as "similarly".
        is_uncounted |= any(k.position not in counted and not _is_counted(k, earlier) for k in claims)
    if (is_uncounted or (events and not chance)) and (chance or site.table.spot.clause.words & _PROBABLY):
        yield "its premises hold together with the probability that it claims"
    elif not chance and any(event.is_needed for event in events):
        yield "it is claimed only on the event on which its premises hold"


def _is_counted(known: Known, earlier: Mapping[Link, Finding]) -> bool:
    """Whether it is a step that is sure, or whose probability is known."""
    found = earlier.get(known.link) if known.link else None
    return found is not None and (found.status is Status.PROVED or any(e.is_needed for e in found.events))


def _taken_for_all(site: Site, step: Term, events: Iterable[Event]) -> str | None:
    bound = {part.variable.name for part in walk(step) if isinstance(part, Binder)}
    bound -= {variable.name for variable in step.free}
    needed = bound | (site.chance.uniform if site.chance else set())
    return min((name for event in events for name in needed & event.single), default=None)


def _added_up(finding: Finding, events: Sequence[Event], allowed: Term, decide: Decide) -> Finding:
    total, limit = _total(events), to_latex(allowed)
    if total == allowed:
        return finding
    verdict = decide(total <= allowed)
    if verdict and verdict.status in CONFIRMED:
        premises = tuple(dict.fromkeys((*finding.premises, *verdict.premises)))
        return replace(finding, premises=premises)
    needed = [event for event in events if event.is_needed]
    separate = [event for event in needed if event.is_new] if len(needed) > 1 else needed
    places = " and ".join(map(str, sorted(event.position for event in separate)))
    if separate and (verdict := decide(_total(separate) <= allowed)) and verdict.status not in CONFIRMED:
        least = to_latex(_total(separate))
        reason = f"It rests on {places}, which may fail with probability ${least}$, more than ${limit}$"
        mend = f"Likely, the probability should be at least ${to_latex(ONE - _total(separate))}$."
        return replace(verdict, reason=f"{reason}, unless a condition excludes it.", mends=(mend,))
    reason = f"It rests on displays that may fail with probability ${to_latex(total)}$, which may exceed ${limit}$."
    return replace(unchecked(Category.UNDECIDED, reason), events=finding.events)
