"""Which statements are in force as an argument goes on. A case, an "if" and a "let" all end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.elaborate.table import key_of
from symbound.paper.context.bindings import Meaning
from symbound.paper.context.links import Link
from symbound.paper.report.step import Origin
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.terms import Term


class Tenure(Enum):
    """How long a statement stays in force."""

    CLAIM = auto()
    """Until a supposition that came before it ends, since it may rest on that."""
    SETTING = auto()
    """Until its letter starts afresh."""
    CASE = auto()
    """Until the argument turns."""
    SENTENCE = auto()
    DEFINITION = auto()
    """Until its symbol is defined again. That of a function outlasts its section."""


@dataclass(eq=False)
class Known:
    readings: Readings
    origin: Origin
    position: Position | None
    tenure: Tenure
    offset: float = 0
    paragraph: int = 0
    is_sure: bool = True
    """False if it is said to hold with some probability, or on an event."""
    link: Link | None = None
    """The step that claims it."""
    steps: Sequence[Link] = ()
    """Those that it is made of, if it is inline maths."""
    subjects: frozenset[str] = frozenset()
    """The letters that it is about."""
    is_general: bool = False
    """It defines its left side for all values of the arguments."""
    quantified: frozenset[str] = frozenset()
    """The letters for every value of which its sentence claims it."""
    ranges: Mapping[str, Term] = field(default_factory=dict)
    is_in_words: bool = False
    """It is the range that a word such as "positive" or "size" gives."""
    meanings: frozenset[Meaning] = frozenset()
    """Those that its letters have where it stands."""
    names: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.names = frozenset(variable.name for each in self.readings.each for variable in each.term.free)

    @property
    def term(self) -> Term:
        return self.readings.each[0].term


def single(statement: Term) -> Readings:
    return Readings((Reading(statement),))


@dataclass
class Premises:
    """Those of one proof, one statement or one section."""

    active: list[Known] = field(default_factory=list)
    lapsed: list[Known] = field(default_factory=list)
    """No step may rest on these. But the author may still mean them, so a step that they confirm is not flagged."""
    last_case: Sequence[Known] = ()
    is_absurd: bool = False
    """Something is supposed for a contradiction."""

    def inherited(self, keeps: Callable[[Known], bool]) -> "Premises":
        return Premises([known for known in self.active if keeps(known)], [*filter(keeps, self.lapsed)])

    def end(self, ended: Iterable[Known]) -> None:
        """Each claim that came after one of these may rest on it, and so ends with it."""
        ended, kept, is_after = set(ended), list[Known](), False
        for known in self.active:
            is_after |= known in ended
            is_over = known in ended or (is_after and known.tenure is Tenure.CLAIM)
            (self.lapsed if is_over else kept).append(known)
        self.active = kept

    def end_all(self, tenure: Tenure) -> None:
        if ended := [known for known in self.active if known.tenure is tenure]:
            self.last_case = ended
            self.end(ended)

    def end_cases(self) -> None:
        self.end_all(Tenure.CASE)
        self.is_absurd = False

    def restart(self, names: frozenset[str]) -> None:
        """The letters mean something new, as after "let t be arbitrary"."""
        about = [
            known
            for known in self.active
            if known.names & names and not (known.is_general and not known.subjects & names)
        ]
        self.end(known for known in about if known.tenure is not Tenure.CLAIM and known.subjects & names)
        self.active = [known for known in self.active if known not in about]
        self.lapsed = [known for known in self.lapsed if not known.names & names]

    def forget_values(self, names: frozenset[str], before: float) -> None:
        """After "take r = 4", words about r that were not understood may well have changed it."""
        self.end(
            known
            for known in self.active
            if known.subjects & names
            and known.offset < before
            and known.term.op is ops.EQUAL
            and not known.term.args[1].free
        )

    def vary(self, names: frozenset[str], ranges: Sequence[Term]) -> None:
        """The letters take a new value or range, as after "take t = 1" or "for all t > 0"."""

        def is_replaced(known: Known) -> bool:
            if known.tenure is Tenure.CLAIM or not known.subjects & names or known.term in ranges:
                return False
            if known.term.op is ops.EQUAL:
                return not known.is_general or any(
                    key_of(r.args[0]) == key_of(known.term.args[0]) for r in ranges if r.args
                )
            return any(each.op is not ops.EQUAL for each in ranges) and known.names <= names

        self.end(list(filter(is_replaced, self.active)))
