"""For which values of its letters a paper's statement may be used again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain

from symbound.elaborate import spelling
from symbound.elaborate.table import Key, Property, Table, key_of
from symbound.facts.wordings import HOLE
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.statements import parameters_of, parts_of
from symbound.reason.draws import is_at_a_time
from symbound.typed import operators as ops
from symbound.typed.memory import by_identity
from symbound.typed.symbols import head, opened, shown, stem, symbols_in
from symbound.typed.terms import Term, Variable, walk

_PLAIN_LETTER = re.compile(
    r"(?:\\(?:mathbf|boldsymbol)\{(?:\w|\\[a-z]+)\}|\\[A-Za-z]+|[A-Za-z])(?:\^\{'+\})?"
)
_ANY_LETTER = re.compile(rf"\\math(?:cal|bb)\{{[^RZN]\}}|{_PLAIN_LETTER.pattern}")


class Role(Enum):
    THEOREM = auto()
    """What a theorem or a lemma concludes."""
    DEFINITION = auto()
    ASSUMPTION = auto()
    CLAIM = auto()


@dataclass(frozen=True, eq=False)
class Supposition:
    known: Known
    is_own: bool
    """It stands in the same sentence, or in the statement of the same theorem."""
    is_arbitrary: bool
    """It introduces its subject as any value of a range, as "fix ε > 0" does."""
    universal: frozenset[str] = frozenset()
    is_a_choice: bool = False
    """It picks a value with some property, so its indices are not arbitrary."""


def names_in(*terms: Term) -> frozenset[str]:
    return frozenset(variable.name for term in terms for variable in term.free)


@by_identity
def is_a_range(statement: Term) -> bool:
    """Whether it only says where its letters lie."""
    return all(
        part.op in (ops.MEMBER, ops.SUBSET, ops.MAPS) or (part.op in ops.ORDERS and len(part.free) == 1)
        for part in parts_of(statement)
    )


def _in_places(places: Iterator[Term]) -> frozenset[str]:
    """The letters that stand there alone, or with a number added."""
    alone = (p.args[0] if p.op in (ops.ADD, ops.SUBTRACT) and not p.args[1].free else p for p in places)
    return frozenset(
        each.name for each in alone if isinstance(each, Variable) and _PLAIN_LETTER.fullmatch(each.name)
    )


def _is_a_letter(term: Term) -> bool:
    return isinstance(term, Variable) and bool(_ANY_LETTER.fullmatch(term.name))


@by_identity
def indices_in(term: Term) -> frozenset[str]:
    """That of an identity matrix is a size."""
    families = (
        part for part in walk(term) if part.op is ops.AT and not spelling.is_spelt_as_an_identity(part)
    )
    times = (part.args[0] for part in walk(term) if is_at_a_time(part))
    return _in_places(chain(times, (index for family in families for index in shown(family))))


def arguments_in(term: Term) -> frozenset[str]:
    return _in_places(
        argument for part in walk(term) if part.op is ops.CALL for argument in part.args[2:]
    ) - {HOLE.name}


@dataclass
class Generality:
    term: Term
    role: Role
    universal: frozenset[str]
    """The letters of a "for all" in its sentence, or in its theorem."""
    suppositions: Sequence[Supposition]
    table: Table
    failure: Term | None = None
    remarked: frozenset[str] = frozenset()
    """The letters of which the proof has asserted something in passing, as in "it was pulled r ≥ 1 times"."""
    is_introduced: bool = False
    """Its sentence names something by it, as "the score is f(x) = …" does, and sets no condition."""

    def letters(self) -> tuple[frozenset[str], frozenset[str]]:
        """Those that may take any value, and those that may only be bound by an operator over the same letter."""
        free, unseen = self._letters()
        # In g(x) = x_1, the x_1 is a part of x.
        parts = {stem(name) for name in names_in(self.term) if "#" in name} - indices_in(self.term)
        return free - parts, unseen | (free & parts)

    def _letters(self) -> tuple[frozenset[str], frozenset[str]]:
        term, names = self.term, names_in(self.term, *filter(None, [self.failure]))
        indices, arguments = indices_in(term), arguments_in(term)
        if self.role is Role.DEFINITION:
            subject, value = term.args
            # A class or a part of a pair may be an argument too.
            given = [
                each
                for part in parameters_of(subject)
                for each in (part.args if part.op is ops.TUPLE else [part])
            ]
            own = indices_in(subject) | arguments_in(subject) | names_in(*filter(_is_a_letter, given))
            free = own & (names_in(value) if value.free else own) - self._hidden(names_in(value))
            return free, own - free
        picked = frozenset().union(
            *(indices_in(each.known.term) for each in self.suppositions if each.is_a_choice)
        )
        indices -= picked
        placed = (indices | arguments) - (self._defined if self.role is Role.CLAIM else frozenset())
        if self.role is Role.ASSUMPTION:
            placed -= {key.name for part in parts_of(term) if part.args and (key := key_of(part.args[0]))}
            general = (
                placed if term.op in (ops.OTHER, ops.MEMBER) else placed & (indices | self._parameters())
            )
            # The S of L_S is one sample, and no index that may take other values.
            general -= {name for name in indices if spelling.is_capital(name)}
            free = general - self._defined - self._hidden(names) | (
                self.universal & names & self._plain(names)
            )
            free -= self._limits() - self.universal
            return free, placed - free
        arbitrary = frozenset().union(
            *(each.known.subjects for each in self.suppositions if each.is_arbitrary)
        )
        special = frozenset().union(
            *(each.known.subjects for each in self.suppositions if not each.is_arbitrary and not each.is_own)
        )
        chosen = self._plain(arbitrary) | (self._supposed() if self.role is Role.THEOREM else frozenset())
        free = (
            self._plain(self.universal) | (arbitrary & placed) | frozenset(filter(self._is_anchored, chosen))
        )
        if self.role is Role.THEOREM:
            free |= {name for name in self.universal if "#" in name}
            free |= {
                name
                for name in self.universal
                if _ANY_LETTER.fullmatch(name) and self._is_on_both_sides(name)
            }
        free |= {name for name in indices - special - self.remarked if not self._is_described(name)}
        free = (free & names) - self._defined - self._hidden(names) - self._assumed_of()
        return free, placed - free

    def _parameters(self) -> frozenset[str]:
        """The x of "the score is f(x) = …", where nothing else is said of x."""
        subject, value = self.term.args if self.term.op is ops.EQUAL else (self.term, self.term)
        if not self.is_introduced or subject.op is not ops.CALL or subject.args[1] in value.free:
            return frozenset()
        spoken_of = frozenset().union(
            *(each.known.subjects for each in self.suppositions if not each.is_arbitrary)
        )
        names = arguments_in(subject) & names_in(value) - spoken_of - self.remarked
        return frozenset(name for name in names if not self._is_described(name))

    @property
    def _defined(self) -> frozenset[str]:
        equations = (each.known for each in self.suppositions if each.known.term.op is ops.EQUAL)
        return frozenset(key.name for known in equations if (key := key_of(known.term.args[0])))

    @staticmethod
    def _plain(names: frozenset[str]) -> frozenset[str]:
        return frozenset(filter(_PLAIN_LETTER.fullmatch, names))

    def _limits(self) -> frozenset[str]:
        return names_in(*(part for part in walk(self.term) if part.op is ops.RANGE))

    def _hidden(self, names: frozenset[str]) -> frozenset[str]:
        """The letters on which a symbol depends by its definition, without showing them."""
        symbols = [(head(each).name, names_in(*shown(each))) for each in symbols_in(opened(self.term))]

        def unshown(name: str) -> frozenset[str]:
            uses = [letters for other, letters in symbols if other == name] or [frozenset()]
            return self.table.dependence(Key(name)) - frozenset.intersection(*uses)

        return frozenset().union(*map(unshown, names))

    def _is_described(self, name: str) -> bool:
        symbol = self.table.symbol(Key(name))
        is_restricted = Property.RESTRICTED in symbol.properties and not symbol.words.startswith("in $")
        return bool(symbol.depends) or (symbol.is_near and is_restricted)

    def _supposed(self) -> frozenset[str]:
        """The letters and families that a theorem's own hypotheses are about. Functions and sets stay as they are."""
        own = [
            each.known.term
            for each in self.suppositions
            if each.is_own and each.known.tenure is not Tenure.DEFINITION
        ]
        parts = [*walk(self.term, *own)]
        kept = names_in(*(part.args[1] for part in parts if part.op in (ops.CALL, ops.MEMBER, ops.GIVEN)))
        kept |= names_in(*(part.args[0] for part in parts if part.op and part.op.binds))
        return frozenset(
            name for name in names_in(*own) - kept if "#" in name or _PLAIN_LETTER.fullmatch(name)
        )

    def _assumed_of(self) -> frozenset[str]:
        """The letters that an assumption elsewhere ties down, as ‖g_t‖ ≤ G does G."""
        ties = [each for each in self.suppositions if not (each.is_own or each.is_arbitrary)]
        ties = [
            each for each in ties if each.known.tenure is not Tenure.DEFINITION and len(each.known.names) > 1
        ]
        tied = frozenset().union(*(each.known.names - each.universal for each in ties))
        return tied - indices_in(self.term) - arguments_in(self.term) - self.universal

    def _is_on_both_sides(self, name: str) -> bool:
        return all(name in names_in(side) for side in self.term.args)

    def _is_anchored(self, name: str) -> bool:
        """A letter on the right side alone could be given any value that makes a misquotation fit."""
        left = self.term.args[0]
        is_averaged = name in names_in(*(part for part in walk(left) if part.op in ops.AVERAGES))
        is_random = is_averaged and Property.RANDOM in self.table.symbol(Key(name)).properties
        if self._is_on_both_sides(name) or (name in names_in(left) and left.args and not is_random):
            return True
        ties = [
            each.known.term for each in self.suppositions if each.is_own and not is_a_range(each.known.term)
        ]
        return name in names_in(*ties, *filter(None, [self.failure]))
