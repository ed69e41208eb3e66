"""What each \\ref, \\eqref and \\cref of a paper points to: a statement, or a display."""

import re
from collections.abc import Iterator, Sequence

from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math
from symbound.paper.source.document import Document, Genre, Mark, Place, Scope
from symbound.tex.tokens import Tokens

Target = Scope | Math
_WORD = "\\ref"
_IN_A_DISPLAY = re.compile(r"\\(label|(?:eq|c|C|auto)?ref)\{([^{}]*)\}")
_PROVING = words.listed("proof proofs prove proves proving proved establish establishes restate")


class References:
    def __init__(self, document: Document, clauses: Sequence[Clause]) -> None:
        """There is one clause for each sentence."""
        self._targets: dict[str, Target] = {}
        marks: dict[int, str] = {}
        place = Place()
        for offset, event in document.typescript.events:
            if isinstance(event, Place):
                place = event
            elif event.command == "\\label":
                self._name_a_statement(event, place)
            elif event.command.endswith("ref") and event.arguments:
                marks[offset] = event.arguments[0]
        # The word has a space before it, where its mark stands.
        labels = (
            marks.get(offset + found.start() - 1, "")
            for offset, piece in document.typescript.pieces
            if isinstance(piece, str)
            for found in re.finditer(re.escape(_WORD), piece)
        )
        self._cited: dict[Clause | Math, list[str]] = {}
        for sentence, clause in zip(document.sentences, clauses, strict=True):
            self._cited[clause] = [next(labels, "") for item in sentence.items if item == _WORD]
            for math in clause.maths:
                self._read_display(math)

    def _name_a_statement(self, mark: Mark, place: Place) -> None:
        if place.genre in (Genre.CLAIM, Genre.SETTING) and mark.arguments:
            scope = next(each for each in place.scopes[::-1] if each.genre is place.genre)
            self._targets[mark.arguments[0].strip()] = scope

    def _read_display(self, math: Math) -> None:
        for command, label in _commands(math.shown.formula.tokens) if math.shown else ():
            if command == "label":
                self._targets[label.strip()] = math
            else:
                self._cited.setdefault(math, []).append(label)

    def cited_in(self, clauses: Sequence[Clause], display: Math) -> list[Target]:
        """What a sentence says is being proved is no reason for a step of that proof."""
        places: list[Clause | Math] = [
            display,
            *(clause for clause in clauses if clause.words.isdisjoint(_PROVING)),
        ]
        labels = (one.strip() for at in places for each in self._cited.get(at, ()) for one in each.split(","))
        found = (self._targets[label] for label in labels if label in self._targets)
        return [target for target in dict.fromkeys(found) if target is not display]


def _commands(tokens: Tokens) -> Iterator[tuple[str, str]]:
    for found in _IN_A_DISPLAY.finditer("".join(token.text for token in tokens)):
        yield found[1], found[2]
