"""Each theorem of a paper, with how far its statement and its proof were checked."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from symbound.paper.report.step import Category, Origin, PaperStep, Status
from symbound.paper.source.document import Document, Formula, Genre, Scope
from symbound.tex.tokens import Position

_OUTCOMES = ("confirmed", "tested", "flagged", "unchecked")


@dataclass(frozen=True)
class TheoremSummary:
    title: str
    """Its kind, such as Lemma."""
    position: Position
    confirmed: int
    tested: int
    flagged: int
    unchecked: int
    rests_on: tuple[tuple[str, Position], ...]
    """The other statements that its confirmed steps use."""
    is_circular: bool
    """It uses the conclusion of one that uses its own in turn, perhaps through others."""

    def __str__(self) -> str:
        counts = ", ".join(f"{getattr(self, outcome)} {outcome}" for outcome in _OUTCOMES)
        others = ", ".join(f"the {title.lower()} at {position}" for title, position in self.rests_on)
        basis = f"; it rests on {others}" * bool(others) + ", and so on itself" * self.is_circular
        return f"{self.position}: {self.title}: {counts}{basis}"


def _outcome(step: PaperStep) -> str:
    if step.status is Status.UNCHECKED:
        return "tested" if step.category is Category.TESTED else "unchecked"
    return "confirmed" if step.status in (Status.PROVED, Status.CONDITIONAL) else "flagged"


def _homes(document: Document) -> Iterator[tuple[Position, Scope]]:
    """The places of the formulas in each statement and in its proof."""
    for sentence in document.sentences:
        theorem = next((unit for unit in sentence.place.units if unit.genre is Genre.CLAIM), None)
        for item in sentence.items if theorem else ():
            if theorem and isinstance(item, Formula):
                yield from ((each, theorem) for each in (item.position, *(t.position for t in item.tokens)))


def _reached(theorem: Scope, uses: Mapping[Scope, Sequence[Scope]]) -> set[Scope]:
    found, pending = set[Scope](), [theorem]
    while pending:
        more = {*uses.get(pending.pop(), ())} - found
        found |= more
        pending += more
    return found


def theorem_summaries(document: Document, steps: Sequence[PaperStep]) -> tuple[TheoremSummary, ...]:
    homes = dict(_homes(document))
    owned: dict[Scope, list[PaperStep]] = {}
    for step in steps:
        if step.position in homes:
            owned.setdefault(homes[step.position], []).append(step)

    def sources(theorem: Scope, origins: Container[Origin]) -> list[Scope]:
        premises = (each for step in owned[theorem] for each in step.premises if each.origin in origins)
        found = (homes.get(each.position) for each in premises if each.position)
        return [each for each in found if each and each is not theorem]

    # A definition that a theorem makes may serve the lemma that proves it, so only conclusions make a circle.
    cited = {theorem: sources(theorem, {Origin.RESULT}) for theorem in owned}
    summaries = []
    for theorem, own in owned.items():
        counts = Counter(map(_outcome, own))
        others = tuple(dict.fromkeys((each.title, each.position) for each in sources(theorem, {*Origin})))
        is_circular = theorem in _reached(theorem, cited)
        confirmed, tested, flagged, unchecked = (counts[outcome] for outcome in _OUTCOMES)
        title = theorem.title[:1].upper() + theorem.title[1:]
        summaries.append(
            TheoremSummary(
                title, theorem.position, confirmed, tested, flagged, unchecked, others, is_circular
            )
        )
    return tuple(summaries)
