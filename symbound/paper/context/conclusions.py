"""A theorem's statement is a step, whose premises are what its proof has reached."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from math import inf

from symbound.elaborate.grammar.readings import Readings
from symbound.paper.context import vocabulary as words
from symbound.paper.context.generality import indices_in
from symbound.paper.context.items import Clause
from symbound.paper.context.links import Link
from symbound.paper.context.moods import signposts
from symbound.paper.context.premises import Known, Premises, Tenure
from symbound.paper.source.document import Genre, Scope
from symbound.typed import operators as ops
from symbound.typed.terms import Term

_LAST_DISPLAYS = 2
_SUPPOSING = words.SUPPOSERS | words.listed("wlog w.l.o.g generality contradiction")


@dataclass
class Proof:
    """What is in force after each sentence of one proof."""

    start: float
    end: float = 0
    moments: list[Sequence[Known]] = field(default_factory=list)
    last: Sequence[Known] = ()
    """All that is in force at its end, under any supposition, the latest first."""
    supposed_from: float = inf
    """Where it first supposes something in words alone, which nothing here can see the end of."""
    chosen: dict[str, float] = field(default_factory=dict)
    """Where words first give each letter a particular value."""

    def note(self, sentence: Clause, frame: Premises, chosen: Iterable[str]) -> None:
        self.chosen = dict.fromkeys(chosen, sentence.offset) | self.chosen
        self.end = max([sentence.offset, *(math.offset for math in sentence.maths)]) + 0.5
        own = [known for known in frame.active if known.offset >= self.start]
        is_worded = not any(known.offset >= sentence.offset and known.tenure is Tenure.CASE for known in own)
        if frame.is_absurd or (is_worded and not _SUPPOSING.isdisjoint(signposts(sentence))):
            self.supposed_from = min(self.supposed_from, sentence.offset)
        self.moments.append([known for known in own if known.offset < self.supposed_from])
        self.last = own[::-1]

    def reached(self, statement: Link, hypotheses: Sequence[Known], universal: Set[str]) -> list[Known]:
        """The latest first, as they stood when the proof last spoke of a side of the statement.

        What it says of one value of a `universal` letter is left out.
        """
        if not isinstance(statement.readings, Readings):
            return []
        claim = statement.readings.each[0].term
        names = {each.name for each in claim.free}.union(
            *(known.names for known in hypotheses if not known.link)
        )
        sides = [side for side in claim.args if side.free]
        granted = {known.term for known in hypotheses}
        moments = [_before_narrowing(each, names, granted) for each in reversed(self.moments)]
        about_it = (
            moment
            for side in sides
            for moment in moments
            if any(known.tenure is Tenure.CLAIM and _speaks_of(known, side) for known in moment)
        )
        moment = next(about_it, moments[0])
        places = sorted({known.offset for known in moment if known.link})
        speaking = [
            known.offset for known in moment if known.link and any(_speaks_of(known, side) for side in sides)
        ]
        first = min((*places[-_LAST_DISPLAYS:], *speaking[-1:]), default=self.end)
        return [
            known
            for known in reversed(moment)
            if not known.link or known.offset >= first
            if all(
                known.offset < self.chosen.get(name, inf)
                for name in (known.names & universal) - known.quantified
            )
        ]


def _speaks_of(known: Known, side: Term) -> bool:
    """Whether that is one of its sides, or is what something is taken from on its left."""
    left = known.term.args[:1]
    return side in known.term.args or any(each.op is ops.SUBTRACT and each.args[0] == side for each in left)


def _before_narrowing(knowns: Sequence[Known], names: set[str], granted: set[Term]) -> list[Known]:
    """What follows a supposition about the statement's own letters proves only a case of it."""
    kept = []
    for known in knowns:
        # With a new index, as in "pick f_j with ‖f - f_j‖ ≤ ε", it names a witness.
        about = known.subjects or (frozenset() if indices_in(known.term) - names else known.names)
        is_about_it = known.tenure is Tenure.CASE or bool(about & names)
        if known.tenure is not Tenure.CLAIM and known.term not in granted and is_about_it:
            break
        kept.append(known)
    return kept


def theorem_proved_in(sentence: Clause) -> Scope | None:
    """The statement in whose proof the sentence stands, outside any claim within that proof."""
    place = sentence.place
    is_direct = place.theorem and place.theorem.units and place.units[:-1] == place.theorem.units
    return place.units[-2] if is_direct and place.genre is Genre.PROOF else None
