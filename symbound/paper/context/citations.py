"""The words in which a text gives its reasons for a step."""

from collections.abc import Sequence

from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause
from symbound.paper.context.links import Link

_LOOKING_BACK = words.listed("here where the in step inequality ( we this")


def clauses_beside(
    link: Link, sentence: Clause, previous: Clause | None, following: Clause | None
) -> list[Clause]:
    """Its sentence and its row, and a sentence without a display that leads to it or explains it."""
    clauses = [sentence, *link.shown.asides[link.chain]]
    for other in (previous, following):
        is_beside = other is not None and other.place.units == sentence.place.units
        if other and is_beside and not any(math.shown for math in other.maths):
            clauses += [other] * (other is previous or other.word(0) in _LOOKING_BACK)
    return clauses


def cited_beside(link: Link, clauses: Sequence[Clause]) -> str:
    said = [item for clause in clauses for item in clause.items if isinstance(item, str)]
    tokens = link.shown.formula.tokens
    tags = "".join(token.text for token in tokens) if any(token.text == "\\tag" for token in tokens) else ""
    return " ".join([*said, *(atom.text for atom in link.sign.note), tags]).lower()
