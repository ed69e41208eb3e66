"""Which sections lie within which."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbound.paper.source.document import Document, Mark, Place

_LEVELS = ("\\part", "\\chapter", "\\section", "\\subsection", "\\subsubsection")


@dataclass(frozen=True)
class Heading:
    section: int
    level: int
    source: str
    offset: float
    parent: "Heading | None"


class Headings:
    def __init__(self, document: Document) -> None:
        self._of: dict[int, Heading] = {}
        last: Mark | None = None
        for offset, event in document.typescript.events:
            if isinstance(event, Mark):
                last = event
            elif last and event.section > len(self._of):
                is_markdown = last.command == "heading"
                level = int(last.arguments[1]) if is_markdown else _LEVELS.index(last.command)
                parent = next((each for each in self._from(event.section - 1) if each.level < level), None)
                self._of[event.section] = Heading(event.section, level, last.arguments[0], offset, parent)

    def _from(self, section: int) -> Iterator[Heading]:
        heading = self._of.get(section)
        while heading:
            yield heading
            heading = heading.parent

    def over(self, place: Place) -> list[Heading]:
        """Those of the sections that hold it, or the statement that it proves."""
        return [each for at in (place, place.theorem) if at for each in self._from(at.section)]
