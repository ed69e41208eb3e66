"""A theorem's statement is a step, whose premises are what its proof has reached."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from math import inf

from symbound.elaborate.grammar.readings import Readings
from symbound.paper.context import vocabulary as words
from symbound.paper.context.generality import indices_in, names_in
from symbound.paper.context.items import Clause
from symbound.paper.context.links import Link
from symbound.paper.context.moods import signposts
from symbound.paper.context.premises import Known, Premises, Tenure
from symbound.paper.context.statements import unfolded
from symbound.paper.source.document import Genre, Scope
from symbound.typed import operators as ops
from symbound.typed.symbols import callee, head, is_symbol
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
        names = _tied_to(claim, hypotheses)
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
        kept = [
            known
            for known in reversed(moment)
            if not known.link or known.offset >= first
            if all(
                known.offset < self.chosen.get(name, inf)
                for name in (known.names & universal) - known.quantified
            )
        ]
        return _without_abbreviations(kept, names, [*_in_its_terms(hypotheses, claim)])


def _tied_to(claim: Term, hypotheses: Sequence[Known]) -> set[str]:
    """Its letters, and those that the hypotheses tie to them."""
    names, ties = {*names_in(claim)}, [each.names - each.quantified for each in hypotheses if not each.link]
    while more := [each for each in ties if each & names and not each <= names]:
        names.update(*more)
    return names


def _in_its_terms(knowns: Sequence[Known], claim: Term) -> Iterator[Known]:
    """The general definitions of a symbol that the claim does not have, by those that it has."""
    names = names_in(claim)
    for known in (each for each in knowns if each.is_general and each.subjects.isdisjoint(names)):
        subject, value = known.term.args
        if names_in(value) - names_in(subject) <= names:
            yield known


def _without_abbreviations(knowns: Sequence[Known], names: Set[str], earlier: Sequence[Known]) -> list[Known]:
    """The displays, with each symbol that the proof defines written out, and each of the `earlier` ones."""
    found = [*knowns]
    own = (each for each in knowns if each.tenure is Tenure.DEFINITION and each.subjects.isdisjoint(names))
    for short in (each for each in (*own, *earlier) if not each.readings.each[1:]):
        subject = short.term.args[0]
        is_whole = is_symbol(callee(subject) or subject) and (short.is_general or not subject.args)
        if not (is_whole and short.subjects.isdisjoint(names_in(short.term.args[1]))):
            continue
        if any(_varies_unseen(short.term, each) for each in (*knowns, *earlier) if each is not short):
            continue
        for at, known in enumerate(found):
            if known.link and known.offset > short.offset and known.names & short.subjects:
                each = (replace(r, term=unfolded(r.term, short.term)) for r in known.readings.each)
                found[at] = replace(known, readings=replace(known.readings, each=(*each,)))
    return found


def _varies_unseen(definition: Term, other: Known) -> bool:
    """As the u of Q(x) = x + u does, where u = x²."""
    subject, value = definition.args
    if other.tenure is not Tenure.DEFINITION or other.subjects.isdisjoint(names_in(value)):
        return False
    arguments = names_in(subject) - {head(callee(subject) or subject).name}
    return not arguments.isdisjoint(other.names - names_in(other.term.args[0]))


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
