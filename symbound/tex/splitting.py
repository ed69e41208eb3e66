"""Splits a display into chains of relations, and sets aside its side conditions and remarks."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Gap,
    Shape,
    bases,
    has_relation,
    is_prose,
    split,
    split_at,
    without_breaks,
    without_punctuation,
)
from symbound.tex.brackets import ends_operand

_JOINS = ("+", "-", *known.TIMES, "/", "\\pm", "\\wedge", "\\vee")
_LOGIC = re.compile(r"\b(or|otherwise|else|implies|iff|then|s\.t|subject|such|not|never|unless)\b")
_CONSTRAINTS = re.compile(r"\W*(s\.\s?t|subject to)\b")
_REASON = re.compile(
    r"\s*(def\w*\.?|choice|propert\w+|linearity|con(vex|cav)ity|independence) of\b", re.IGNORECASE
)
_PREDICATE = re.compile(r"\s*(is|are)\b")
_TAG = re.compile(r"[0-9.]+|[a-z]|[ivx]+|\*+|(?:\\star|\\dagger|\\ddagger)+")


class Role(Enum):
    CLAIM = auto()
    CONDITION = auto()


@dataclass(eq=False)
class Chain:
    atoms: list[Atom] = field(default_factory=list)
    role: Role = Role.CLAIM
    is_guessed: bool = False
    """A row without a sign was taken to continue a product."""
    lacks_start: bool = False
    lacks_end: bool = False
    """Mathematics that belongs to no relation stands before or after it, and may be part of a side."""
    stage: int = 0
    """It is said to follow from the chains whose stage is one less."""
    is_equivalent: bool = False
    """And those are said to follow from it."""
    asides: list[list[Atom]] = field(default_factory=list)
    """The words, quantifiers and side conditions of its rows, and the notes on its signs."""

    @property
    def has_relation(self) -> bool:
        return has_relation(self.atoms)

    @property
    def is_complete(self) -> bool:
        return self.has_relation and ends_operand(self._last_base)

    @property
    def awaits_an_event(self) -> bool:
        return bool(self.atoms) and self._last_base.text in known.TAKE_EVENTS

    @property
    def _last_base(self) -> Atom:
        return next((atom for atom in reversed(self.atoms) if atom.shape is not Shape.SCRIPT), self.atoms[0])

    def sides_and_signs(self) -> tuple[list[list[Atom]], list[Atom]]:
        sides, signs = split(self.atoms, lambda atom: atom.is_among(known.RELATIONS))
        return [without_punctuation(side) for side in sides], signs


@dataclass
class Parts:
    chains: list[Chain] = field(default_factory=list)
    has_logic: bool = False
    """An implication, an alternative or an "exists": its relations are not asserted."""
    has_other_logic: bool = False
    """More than plain implications, so that what one relation is to follow from is not clear."""


def split_display(atoms: Atoms, *, is_one_formula: bool = False) -> Parts:
    """With `is_one_formula`, as in multline, a row goes on from the one before unless a comma ends that."""
    splitter = _Splitter(is_one_formula)
    for row in split_at(atoms, "\\\\"):
        splitter.add_row(row)
    parts = splitter.parts
    claims = [chain for chain in splitter.chains if chain.role is Role.CLAIM and chain.atoms]
    parts.chains = [chain for chain in claims if chain.has_relation]
    for before, chain, after in zip([None, *claims], claims, [*claims[1:], None], strict=False):
        chain.asides += [list(atom.note) for atom in chain.atoms if atom.note]
        if not chain.has_relation:
            for neighbour in filter(None, (before, after)):
                neighbour.asides += chain.asides
            if before and before.stage == chain.stage:
                before.lacks_end = True
            if after and after.stage == chain.stage:
                after.lacks_start = True
    return parts


def _is_remark(atom: Atom, *, is_apart: bool) -> bool:
    """Words, or a bracket that holds words. Set apart, also a name, a tag such as (a) or a condition in brackets."""
    if atom.shape is Shape.WORD:
        return is_prose(atom)
    if not atom.is_bracket("(", "[") or not atom.inside:
        return False
    is_tag = _TAG.fullmatch("".join(part.text for part in atom.inside))
    is_aside = is_tag or has_relation(atom.inside) or atom.inside[0].shape is Shape.WORD
    return any(map(is_prose, atom.inside)) or bool(is_apart and is_aside)


def _is_range(chain: Chain) -> bool:
    """Such as x > 0 or i = 1, ..., n: symbols and numerals, and no arithmetic."""
    sides, signs = chain.sides_and_signs()
    return any(sign.is_sign("\\in") for sign in signs) or all(map(_is_simple, sides))


def _counts(chain: Chain) -> bool:
    """Whether it is i = 1, ..., n."""
    sides, signs = chain.sides_and_signs()
    is_listed = len(signs) == 1 and signs[0].is_sign("=") and len(split_at(sides[1], ",")) > 1
    return is_listed and len(sides[0]) == 1 and all(map(_is_simple, sides))


def _is_simple(side: Atoms) -> bool:
    items = split_at(side, ",")
    plain = ("-", ".", "/", "_")
    return all(sum(a.shape is not Shape.DIGIT and a.text not in plain for a in item) <= 1 for item in items)


def _is_comma(row: list[Atom], place: int) -> bool:
    """Not one between digits, as in 1,000 or 0,5 or i = 1, 2."""
    if not row[place].is_sign(",", ";") or row[place].size == "braced":
        return False
    rest = row[place + 1 :]
    if not (place and rest and row[place - 1].shape is rest[0].shape is Shape.DIGIT):
        return True
    return (bool(rest[0].gap) or rest[0].start > row[place].stop) and has_relation(rest)


def _is_full_stop(row: list[Atom], place: int) -> bool:
    return row[place].is_sign(".") and not (place + 1 < len(row) and row[place + 1].shape is Shape.DIGIT)


def _is_break(chain: Chain, atom: Atom, columns: int) -> bool:
    if atom.is_among(known.RELATIONS):
        return columns > 1 and chain.has_relation
    apart = columns > 0 or atom.gap is Gap.WIDE
    joins = atom.is_sign(*_JOINS) or atom.shape is Shape.SCRIPT
    return apart and chain.is_complete and not (joins and columns < 2 - atom.is_sign("-"))


def _starts_a_claim(quantified: Chain, rest: Atoms) -> bool:
    """Whether what follows the comma in "∀x, ..." is no other variable, nor a condition on x that a claim follows."""
    sides, signs = quantified.sides_and_signs()
    if not (_is_simple(sides[0]) and all(sign.is_sign("\\in") for sign in signs)):
        return False
    subject = split(rest, lambda atom: atom.is_among(known.RELATIONS))[0][0]
    units = without_breaks(without_punctuation(bases(subject)))
    is_one_clause = not any(
        atom.is_sign(",", ";", ":", "\\in") or is_prose(atom) for atom in (*units, *rest[len(subject) :])
    )
    is_formula = len(units) > 1 or any(atom.is_bracket("|", "\\|") for atom in units)
    return is_one_clause and is_formula and not (signs and quantified.atoms[-1].is_sign("\\dots"))


def _is_typing(chain: Chain, rest: Atoms) -> bool:
    """Whether a colon is that of f : X → Y."""
    return bool(chain.atoms) and not chain.has_relation and any(atom.is_sign("\\to") for atom in rest)


def _is_an_objective(chains: list[Chain]) -> bool:
    first = next((chain.atoms[0] for chain in chains if chain.atoms), None)
    is_extremum = first is not None and first.text.strip().lstrip("\\").lower().startswith(
        ("min", "max", "sup", "inf")
    )
    return is_extremum and not any(chain.has_relation for chain in chains)


class _Splitter:
    def __init__(self, is_one_formula: bool) -> None:
        self.is_one_formula = is_one_formula
        self.parts = Parts()
        self.chains: list[Chain] = []
        self.main: Chain | None = None
        """The chain that a row which starts with a sign continues."""
        self.was_closed = False
        self.stage = 0
        self.is_equivalent = False
        self.lists_constraints = False
        """The rest of the display is what an objective is subject to."""
        self.waiting: list[list[Atom]] = []
        """Asides of rows that hold no claim yet."""

    def start(self, role: Role = Role.CLAIM) -> Chain:
        role = Role.CONDITION if self.lists_constraints else role
        self.chains.append(Chain(role=role, stage=self.stage, is_equivalent=self.is_equivalent))
        return self.chains[-1]

    def continued(self, row: list[Atom]) -> Chain | None:
        main, visible = self.main, [atom for atom in row if not atom.is_sign("&")]
        first = visible[0]
        if main is None or not main.atoms or _is_remark(first, is_apart=False):
            return None
        if first.is_among(known.RELATIONS) or not (self.was_closed or ends_operand(main.atoms[-1])):
            return main
        indented = row[0].is_sign("&") or first.gap is Gap.WIDE or self.is_one_formula
        if first.is_sign("-") and main.has_relation and has_relation(visible):
            main.is_guessed |= indented and not (self.was_closed or self.is_one_formula)
            return main if indented and not self.was_closed else None
        if first.is_sign(*_JOINS):
            return None if self.was_closed and first.is_sign("-") else main
        is_logic = first.is_sign("\\forall", "\\exists", *known.IMPLICATIONS)
        may_go_on = self.is_one_formula or (indented and main.has_relation and not has_relation(visible))
        if may_go_on and not (self.was_closed or is_logic or _is_remark(first, is_apart=True)):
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
            rest = row[place + 1 :]
            ends_cell = not without_punctuation(rest) or rest[0].is_sign("&") or rest[0].gap is Gap.WIDE
            was_complete = chain.is_complete or (not chain.atoms and any(c.has_relation for c in claims))
            is_apart = was_complete and ends_cell and (columns > 0 or atom.gap is Gap.WIDE or not chain.atoms)
            is_name = is_apart and atom.shape is Shape.WORD
            is_event = atom.shape is Shape.BRACKET and chain.awaits_an_event
            is_colon = atom.is_sign(":") and not _is_typing(chain, rest)
            is_words = atom.shape is Shape.WORD
            if is_words and was_complete and (columns or atom.gap is Gap.WIDE) and _REASON.match(atom.text):
                chain = self.start(Role.CONDITION)
            elif is_name or is_colon or (_is_remark(atom, is_apart=is_apart) and not is_event):
                if (
                    is_words
                    and _PREDICATE.match(atom.text)
                    and not chain.has_relation
                    and chain not in claims
                ):
                    # What the words are about, as in "a ≤ b, X is bounded".
                    chain.role = Role.CONDITION
                chain = self.after_words(chain, atom)
            elif atom.is_sign("\\forall", "\\exists", *known.IMPLICATIONS):
                chain = self.after_logic(chain, atom)
            elif _is_comma(row, place) or _is_full_stop(row, place):
                closed = True
                chain = self.after_comma(chain, atom, rest)
            else:
                if not fresh and chain.atoms and _is_break(chain, atom, columns):
                    if not (columns or has_relation(row[place:])):
                        chain.is_guessed = True
                    else:
                        chain = self.start(chain.role if chain.is_complete else Role.CLAIM)
                chain.atoms.append(atom)
                closed = closed and chain not in claims[:1]
            if columns == 1 and atom.is_among(known.RELATIONS) and chain.role is Role.CLAIM:
                claims.append(chain)
            fresh, columns = False, 0
        self.settle(row, claims, closed)

    def settle(self, row: list[Atom], claims: list[Chain], closed: bool) -> None:
        later = self.chains[self.chains.index(claims[0]) :]
        stated = [chain for chain in later if chain.role is Role.CLAIM and chain.atoms]
        for chain in [] if self.parts.has_logic else stated[1:]:
            if (
                chain not in claims
                and _is_range(chain)
                and stated[0].has_relation
                and not _is_range(stated[0])
            ):
                chain.role = Role.CONDITION if chain.has_relation else chain.role
        for chain in stated[1:]:
            if chain.stage == stated[0].stage and _counts(chain):
                chain.role = Role.CONDITION
        stated = [chain for chain in stated if chain.role is Role.CLAIM]
        self.set_aside(row, stated)
        related = [chain for chain in stated if chain.has_relation]
        if len(claims) > 1:
            self.main = claims[1]
        elif stated:
            self.main = None if len(related) > 1 else (related or stated)[-1]
        self.was_closed = closed

    def set_aside(self, row: list[Atom], stated: list[Chain]) -> None:
        """All of the row that is in no claim goes with the row's claims, or else with those around it."""
        used = {id(atom) for chain in stated for atom in chain.atoms}
        aside = [atom for atom in row if id(atom) not in used and not atom.is_sign("&", *known.IMPLICATIONS)]
        while aside and aside[0].is_sign(",", ";", "."):
            aside.pop(0)
        asides = [aside] if without_punctuation(aside) else []
        for chain in stated or [chain for chain in self.chains if chain.role is Role.CLAIM and chain.atoms]:
            chain.asides += [*(self.waiting if stated else ()), *asides]
        self.waiting = [] if stated else self.waiting + asides

    def after_comma(self, chain: Chain, comma: Atom, rest: list[Atom]) -> Chain:
        following = next((atom for atom in rest if not atom.is_sign("&")), None)
        if following is None or (following.is_among(known.RELATIONS) and not rest[0].is_sign("&")):
            return chain
        is_list = not chain.has_relation or following.is_sign("\\dots") or chain.atoms[-1].is_sign("\\dots")
        is_list |= not has_relation(rest) and not is_prose(following) and following.gap is not Gap.WIDE
        is_first = not any(other.role is Role.CLAIM and other.atoms for other in self.chains)
        if is_first and chain.role is Role.CONDITION and _starts_a_claim(chain, rest):
            is_list = False
        if chain.atoms and is_list and comma.is_sign(",") and not following.is_sign("\\forall"):
            chain.atoms.append(comma)
            return chain
        stated = any(other.role is Role.CLAIM and other.has_relation for other in self.chains[-4:])
        return self.start(chain.role if stated and chain.role is Role.CONDITION else Role.CLAIM)

    def after_logic(self, chain: Chain, sign: Atom) -> Chain:
        if sign.is_among(known.IMPLICATIONS):
            self.stage += -1 if sign.is_sign("\\impliedby") else 1
            self.is_equivalent = sign.is_sign("\\iff")
        self.parts.has_logic |= not sign.is_sign("\\forall")
        is_negated = bool(chain.atoms) and chain.atoms[-1].is_sign("\\not")
        self.parts.has_other_logic |= sign.is_sign("\\exists") or is_negated
        return self.start(Role.CLAIM if sign.is_among(known.IMPLICATIONS) else Role.CONDITION)

    def after_words(self, chain: Chain, atom: Atom) -> Chain:
        if atom.shape is not Shape.WORD:
            return self.start(Role.CLAIM if atom.is_sign(":") or not chain.atoms else Role.CONDITION)
        text = atom.text.lower()
        if _CONSTRAINTS.match(text) and _is_an_objective(self.chains):
            self.lists_constraints = True
        if _LOGIC.search(text):
            self.parts.has_logic = self.parts.has_other_logic = True
        if known.CONDITION_WORDS & {*re.findall(r"[a-z.]+", text)} or text.strip().startswith(("(", "[")):
            return self.start(Role.CONDITION)
        return self.start(chain.role if "and" in text and chain.role is Role.CONDITION else Role.CLAIM)
