"""Splits a display into chains of relations, and sets aside its side conditions and remarks."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from symbound.formula.tex.letters import is_prose
from symbound.formula.tex.operators import TAKE_EVENTS
from symbound.formula.tex.statements import without_punctuation
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Gap, Shape, letters_in, spell, split, split_at
from symbound.tex.brackets import ends_operand

_JOINS = ("+", "-", "\\cdot", "/", "*", "\\pm", "\\wedge", "\\vee")
_LOGIC = re.compile(r"\b(or|otherwise|else|implies|iff|then|s\.t|subject|such)\b")
_QUALIFIES = re.compile(r"\b(if|when|whenever|provided|unless|large|small|even|odd|some)\b")


class Role(Enum):
    CLAIM = auto()
    CONDITION = auto()
    REMARK = auto()


@dataclass(eq=False)
class Chain:
    atoms: list[Atom] = field(default_factory=list)
    role: Role = Role.CLAIM
    is_guessed: bool = False
    """A row without a sign was taken to continue a product."""
    stage: int = 0
    """It is said to follow from the chains whose stage is one less."""

    @property
    def has_relation(self) -> bool:
        return any(atom.is_among(known.RELATIONS) for atom in self.atoms)

    @property
    def is_complete(self) -> bool:
        return self.has_relation and ends_operand(self._last_base)

    @property
    def awaits_an_event(self) -> bool:
        return bool(self.atoms) and self._last_base.text in TAKE_EVENTS

    @property
    def _last_base(self) -> Atom:
        return next((atom for atom in reversed(self.atoms) if atom.shape is not Shape.SCRIPT), self.atoms[0])

    def sides_and_signs(self) -> tuple[list[list[Atom]], list[Atom]]:
        sides, signs = split(self.atoms, lambda atom: atom.is_among(known.RELATIONS))
        return [without_punctuation(side) for side in sides], signs


@dataclass
class Parts:
    chains: list[Chain] = field(default_factory=list)
    conditions: list[list[Atom]] = field(default_factory=list)
    quantified: frozenset[str] = frozenset()
    has_logic: bool = False
    """An implication, an alternative or an "exists": its relations are not asserted."""
    has_other_logic: bool = False
    """More than plain implications, so that what one relation is to follow from is not clear."""
    is_qualified: bool = False
    """It has a condition in words, such as "for large n"."""


def split_display(atoms: Atoms) -> Parts:
    splitter = _Splitter()
    for row in split_at(atoms, "\\\\"):
        splitter.add_row(row)
    parts = splitter.parts
    for chain in splitter.chains:
        if chain.role is Role.CLAIM:
            parts.chains.append(chain)
        elif chain.role is Role.CONDITION and chain.atoms:
            parts.conditions.append(without_punctuation(chain.atoms))
    return parts


def _is_remark(atom: Atom) -> bool:
    if atom.shape is Shape.WORD:
        return is_prose(atom.text)
    if not atom.is_bracket("(", "[") or not atom.inside:
        return False
    words = [part for part in atom.inside if part.shape is Shape.WORD]
    return any(is_prose(word.text) for word in words) or (atom.gap is Gap.WIDE and atom.inside[0] in words)


def _may_be_a_factor(rest: Atoms) -> bool:
    """What stands after a wide space and states nothing. A word or a bracket there is a remark."""
    is_remark = rest[0].shape is Shape.WORD or rest[0].is_bracket("(", "[")
    return not is_remark and not any(atom.is_among(known.RELATIONS) for atom in rest)


def _is_range(chain: Chain) -> bool:
    """Such as x > 0 or i = 1, ..., n: symbols and numerals, and no arithmetic."""
    sides, signs = chain.sides_and_signs()
    return any(sign.is_sign("\\in") for sign in signs) or all(map(_is_simple, sides))


def _is_simple(side: Atoms) -> bool:
    items = split_at(side, ",")
    plain = ("-", ".", "/", "_")
    return all(sum(a.shape is not Shape.DIGIT and a.text not in plain for a in item) <= 1 for item in items)


class _Splitter:
    def __init__(self) -> None:
        self.parts = Parts()
        self.chains: list[Chain] = []
        self.main: Chain | None = None
        """The chain that a row which starts with a sign continues."""
        self.was_closed = False
        self.stage = 0

    def start(self, role: Role = Role.CLAIM) -> Chain:
        self.chains.append(Chain(role=role, stage=self.stage))
        return self.chains[-1]

    def continued(self, row: list[Atom]) -> Chain | None:
        main, visible = self.main, [atom for atom in row if not atom.is_sign("&")]
        first = visible[0]
        if main is None or not main.atoms or _is_remark(first):
            return None
        if first.is_among(known.RELATIONS) or not (self.was_closed or ends_operand(main.atoms[-1])):
            return main
        indented = row[0].is_sign("&") or first.gap is Gap.WIDE
        has_relation = any(atom.is_among(known.RELATIONS) for atom in visible)
        if first.is_sign("-") and main.has_relation and has_relation:
            main.is_guessed |= indented and not self.was_closed
            return main if indented and not self.was_closed else None
        if first.is_sign(*_JOINS):
            return None if self.was_closed and first.is_sign("-") else main
        if not (self.was_closed or has_relation) and indented and main.has_relation:
            main.is_guessed = True
            return main
        return None

    def add_row(self, row: list[Atom]) -> None:
        if all(atom.is_sign("&", ",", ".", "\\dots") for atom in row):
            self.main = None if any(atom.is_sign("\\dots") for atom in row) else self.main
            return
        chain = self.continued(row) or self.start()
        first = next(atom for atom in row if not atom.is_sign("&"))
        if chain.atoms and first.is_among(known.RELATIONS) and chain.atoms[-1].is_sign(first.text):
            # The sign that ends a row may be repeated at the start of the next.
            chain.atoms.pop()
        claims, fresh, columns, closed = [chain], True, 0, False
        for place, atom in enumerate(row):
            if atom.is_sign("&"):
                columns += 1
                continue
            is_remark = _is_remark(atom) and not (atom.shape is Shape.BRACKET and chain.awaits_an_event)
            if is_remark or atom.is_sign("\\forall", "\\exists", ":", *known.IMPLICATIONS):
                chain = self.after_connective(chain, atom, row[place + 1 :])
            elif self.is_comma(row, place) or self.is_full_stop(row, place):
                closed = True
                chain = self.after_comma(chain, atom, row[place + 1 :])
            else:
                if not fresh and chain.atoms and self.is_break(chain, atom, columns):
                    if not columns and _may_be_a_factor(row[place:]):
                        chain.is_guessed = True
                    else:
                        chain = self.start(chain.role if chain.is_complete else Role.CLAIM)
                chain.atoms.append(atom)
                closed = closed and chain not in claims[:1]
            if columns and atom.is_among(known.RELATIONS) and chain.role is Role.CLAIM and columns == 1:
                claims.append(chain)
            fresh, columns = False, 0
        self.settle(claims, closed)

    def settle(self, claims: list[Chain], closed: bool) -> None:
        later = self.chains[
            next(at for at in range(len(self.chains) - 1, -1, -1) if self.chains[at] is claims[0]) :
        ]
        stated = [chain for chain in later if chain.role is Role.CLAIM and chain.atoms]
        for chain in [] if self.parts.has_logic else stated[1:]:
            aligned = any(chain is claim for claim in claims)
            if not aligned and _is_range(chain) and stated[0].has_relation and not _is_range(stated[0]):
                chain.role = Role.CONDITION
        stated = [chain for chain in stated if chain.role is Role.CLAIM]
        related = [chain for chain in stated if chain.has_relation]
        if stated:
            self.main = (
                claims[1]
                if len(claims) > 1
                else (related or stated)[-1 if not related or len(related) == 1 else 0]
            )
            if len(claims) == 1 and len(related) > 1:
                self.main = None
        self.was_closed = closed

    @staticmethod
    def is_comma(row: list[Atom], place: int) -> bool:
        """Not one between digits, as in 1,000 or 0,5 or i = 1, 2."""
        if not row[place].is_sign(",", ";") or row[place].size == "braced":
            return False
        rest = row[place + 1 :]
        if not (place and rest and row[place - 1].shape is rest[0].shape is Shape.DIGIT):
            return True
        is_spaced = bool(rest[0].gap) or rest[0].start > row[place].stop
        return is_spaced and any(atom.is_among(known.RELATIONS) for atom in rest)

    @staticmethod
    def is_full_stop(row: list[Atom], place: int) -> bool:
        return row[place].is_sign(".") and not (place + 1 < len(row) and row[place + 1].shape is Shape.DIGIT)

    @staticmethod
    def is_break(chain: Chain, atom: Atom, columns: int) -> bool:
        if atom.is_among(known.RELATIONS):
            return columns > 1 and chain.has_relation
        apart = columns > 0 or atom.gap is Gap.WIDE
        joins = atom.is_sign(*_JOINS) or atom.shape is Shape.SCRIPT
        return apart and chain.is_complete and not (joins and columns < 2 - atom.is_sign("-"))

    def after_comma(self, chain: Chain, comma: Atom, rest: list[Atom]) -> Chain:
        following = next((atom for atom in rest if not atom.is_sign("&")), None)
        if following is None or (following.is_among(known.RELATIONS) and not rest[0].is_sign("&")):
            return chain
        is_list = not chain.has_relation or following.is_sign("\\dots") or chain.atoms[-1].is_sign("\\dots")
        if chain.atoms and is_list and comma.is_sign(","):
            chain.atoms.append(comma)
            return chain
        stated = any(other.role is Role.CLAIM and other.has_relation for other in self.chains[-4:])
        return self.start(chain.role if stated and chain.role is Role.CONDITION else Role.CLAIM)

    def after_connective(self, chain: Chain, atom: Atom, rest: list[Atom]) -> Chain:
        if atom.is_sign("\\forall", "\\exists") or "for all" in atom.text or "for every" in atom.text:
            names = split(rest, lambda other: other.is_among(known.RELATIONS) or other.is_sign(":", ","))[0][
                0
            ]
            self.parts.quantified |= letters_in(spell([a for a in names[:1] if a.shape is Shape.LETTER]))
        if atom.shape is Shape.SIGN:
            self.parts.has_logic |= atom.is_sign("\\exists", *known.IMPLICATIONS)
            self.stage += atom.is_sign("\\implies", "\\iff") - atom.is_sign("\\impliedby")
            self.parts.has_other_logic |= atom.is_sign("\\exists") or (
                bool(chain.atoms) and chain.atoms[-1].is_sign("\\not")
            )
            return self.start(Role.CONDITION if atom.is_sign("\\forall", "\\exists") else Role.CLAIM)
        words_alone = " ".join(word.text for word in (atom.inside if atom.shape is Shape.BRACKET else [atom]))
        self.parts.is_qualified |= bool(_QUALIFIES.search(words_alone.lower()))
        if atom.shape is Shape.BRACKET:
            runs, words = split(atom.inside, lambda part: part.shape is Shape.WORD)
            formulas = [*runs, *(formula for word in words for formula in word.parts)]
            self.parts.conditions += [run for run in formulas if Chain(run).has_relation]
            return self.start(Role.REMARK)
        self.parts.conditions += [formula for formula in atom.parts if Chain(formula).has_relation]
        text = atom.text.lower()
        if _LOGIC.search(text):
            self.parts.has_logic = self.parts.has_other_logic = True
        if known.CONDITION_WORDS & {*re.findall(r"[a-z.]+", text)} or text.strip().startswith(("(", "[")):
            return self.start(Role.CONDITION)
        return self.start(chain.role if "and" in text and chain.role is Role.CONDITION else Role.CLAIM)
