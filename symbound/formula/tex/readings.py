"""Every way to read a formula. Where notation leaves a choice, the parser is run once for each answer."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbound.formula.nodes import Expr
from symbound.formula.tex import parser
from symbound.formula.tex.cursor import Cursor, Notation, Pass
from symbound.tex.atoms import Atoms, TexError

MAX_READINGS = 32
Choice = tuple[Hashable, bool]


class TooAmbiguous(TexError):
    pass


@dataclass(frozen=True)
class Readings:
    """Each reading has a formula for each run of atoms that was read."""

    readings: tuple[tuple[Expr, ...], ...]
    doubts: tuple[str, ...]
    """Why there is more than one."""
    choices: tuple[frozenset[Choice], ...] = ()
    """For each reading, the answers that it depends on. A ± is none: the next one may differ."""


def observe(formulas: Iterable[Atoms], notation: Notation) -> Notation:
    """The notation, with what these formulas show about their letters."""
    first = Pass(replace(notation, alone=frozenset(), called=frozenset()))
    for atoms in formulas:
        with suppress(TexError):
            parser.expression(Cursor((), first), atoms)
    return replace(notation, alone=notation.alone | first.alone, called=notation.called | first.called)


def read_together(formulas: Sequence[Atoms], notation: Notation) -> Readings:
    """The formulas share their choices: a letter is a function in all of them or in none."""
    found: dict[tuple[Expr, ...], frozenset[Choice]] = {}
    doubts: list[str] = []
    errors: list[TexError] = []
    pending: list[dict[Hashable, bool]] = [{}]
    for _ in range(MAX_READINGS):
        given = pending.pop()
        reading = Pass(notation, dict(given))
        try:
            values = tuple(parser.expression(Cursor((), reading), atoms) for atoms in formulas)
            chosen = frozenset(item for item in reading.choices.items() if item[0] != parser.EITHER_SIGN)
            found[values] = found.get(values, chosen) & chosen
        except TexError as error:
            errors.append(error)
        doubts += reading.doubts
        answers = list(reading.choices.items())
        pending += [dict([*answers[:at], (answers[at][0], False)]) for at in range(len(given), len(answers))]
        if not pending:
            if not found:
                raise errors[0]
            reasons = tuple(dict.fromkeys(doubts)) if len(found) > 1 else ()
            return Readings(tuple(found), reasons, tuple(found.values()))
    raise TooAmbiguous(f"The formula has more than {MAX_READINGS} readings. {doubts[0]} Add brackets.")
