"""Every way to read a formula. Where notation leaves a choice, the parser is run once for each answer."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from symbound.elaborate.grammar.arithmetic import EITHER_SIGN, Parser
from symbound.elaborate.grammar.cursor import Cursor, Notation, Part, Pass, Trait
from symbound.elaborate.grammar.letters import has_several_arguments
from symbound.elaborate.grammar.propositions import bounded_together, related, side
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, bases, has_relation, is_comma, split
from symbound.typed.terms import IllTyped, Term, TooLarge

MAX_READINGS = 32
Choice = tuple[Hashable, bool]


class TooAmbiguous(TexError):
    pass


@dataclass(frozen=True)
class Reading:
    term: Term
    """Its letters have no types yet."""
    guesses: tuple[str, ...] = ()
    choices: frozenset[Choice] = frozenset()
    """The answers that it depends on. A ± is none, since the next one may differ."""


@dataclass(frozen=True)
class Readings:
    each: tuple[Reading, ...]
    doubts: tuple[str, ...] = ()
    """Why there is more than one."""

    def given(self, choices: frozenset[Choice]) -> Reading | None:
        """The one reading that agrees with how the same spellings were read elsewhere, if only one does."""
        ruled_out = {(question, not answer) for question, answer in choices}
        left = [reading for reading in self.each if len(self.each) == 1 or not reading.choices & ruled_out]
        return left[0] if len(left) == 1 else None


class _Recalling(Parser):
    """A side is read to observe its letters, for each of its two relations, and for each reading. Once is enough."""

    def expression(self, atoms: Atoms, owner: Atom | None = None) -> Term:
        reading, notation = self.reading, self.reading.notation
        part = notation.parts.get(key := (reading.bound, reading.depth, *atoms))
        if part and all(notation.has(name, traits) is answer for name, traits, answer in part.asked):
            reading.note(part.guesses, part.factors, part.called)
            return part.term
        doubts, asked = len(reading.doubts), len(notation.asked)
        outer = reading.guesses, reading.factors, reading.called
        reading.guesses, reading.factors, reading.called = {}, set(), set()
        try:
            term = super().expression(atoms, owner)
        finally:
            own = reading.guesses, reading.factors, reading.called
            reading.guesses, reading.factors, reading.called = outer
            reading.note(*own)
        if len(reading.doubts) == doubts:
            notation.parts[key] = Part(term, notation.asked[asked:], *own)
        return term


def observe(formulas: Sequence[Atoms], notation: Notation) -> Notation:
    """The notation, with what these formulas show about their letters."""
    first = Pass(notation)
    if not any(map(_has_a_doubtful_bracket, formulas)):
        return notation
    for atoms in formulas:
        for run in split(atoms, lambda atom: atom.is_among(known.RELATIONS) or is_comma(atom))[0]:
            with suppress(TexError, IllTyped, TooLarge):
                _Recalling((), first).expression(run)
    seen = dict.fromkeys(first.factors, Trait.FACTOR)
    seen |= {name: seen.get(name, Trait(0)) | Trait.CALLED for name in first.called}
    return replace(notation, seen=seen)


def _has_a_doubtful_bracket(atoms: Atoms) -> bool:
    """Whether a bracket that has no comma follows a name."""
    units = bases(atoms)
    return (
        any(atom.text == "\\Delta" for atom in units)
        or any(
            name.shape in (Shape.LETTER, Shape.WORD)
            and bracket.is_bracket("(", "[")
            and not has_several_arguments(bracket.inside)
            for name, bracket in pairwise(units)
        )
        or any(_has_a_doubtful_bracket(part) for atom in atoms for part in atom.parts)
    )


def read_formula(atoms: Atoms, notation: Notation) -> Readings:
    """A proposition if it has a relation sign, and else an expression."""
    is_statement = has_relation(atoms) or any(atom.is_sign("\\forall", "\\exists") for atom in atoms)
    return _all_readings(
        lambda parser: (parser.statement if is_statement else parser.expression)(atoms), notation
    )


def read_relation(left: Atoms, sign: Atom, right: Atoms, notation: Notation) -> Readings:
    def relation(parser: Cursor) -> Term:
        if right and right[0].shape is Shape.SCRIPT:
            raise TexError(f"A {sign.text} with a script is a relation whose meaning is not known.", right[0])
        subject = bounded_together(parser, left, sign) or side(parser, left, sign, is_right=False)
        return related(subject, sign, side(parser, right, sign, is_right=True))

    return _all_readings(relation, notation)


def _all_readings(parse: Callable[[Cursor], Term], notation: Notation) -> Readings:
    found: dict[Term, Reading] = {}
    doubts: list[str] = []
    errors: list[TexError] = []
    pending: list[dict[Hashable, bool]] = [{}]
    for _ in range(MAX_READINGS):
        given = pending.pop()
        reading = Pass(notation, dict(given))
        try:
            term = parse(_Recalling((), reading))
            chosen = frozenset(item for item in reading.choices.items() if item[0] != EITHER_SIGN)
            found[term] = Reading(
                term, (*reading.guesses,), found[term].choices & chosen if term in found else chosen
            )
        except TexError as error:
            errors.append(error)
        except (IllTyped, TooLarge) as error:
            errors.append(TexError(str(error)))
        doubts += reading.doubts
        answers = list(reading.choices.items())
        pending += [dict([*answers[:at], (answers[at][0], False)]) for at in range(len(given), len(answers))]
        if not pending:
            if not found:
                raise errors[0]
            return Readings(tuple(found.values()), tuple(dict.fromkeys(doubts)) if len(found) > 1 else ())
    raise TooAmbiguous(f"The formula has more than {MAX_READINGS} readings. {doubts[0]} Add brackets.")
