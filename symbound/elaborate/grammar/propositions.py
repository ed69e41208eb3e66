"""Propositions as people state them: chains, ``a, b > 0``, ``x \\in (0, 1]``, connectives and quantifiers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from symbound.elaborate.grammar.cursor import Cursor, unexpected
from symbound.elaborate.grammar.domains import closed, header_of, is_subject
from symbound.elaborate.grammar.joining import items
from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Gap,
    Shape,
    TexError,
    bases,
    has_relation,
    is_comma,
    spell,
    split,
    split_at,
    without_breaks,
    without_punctuation,
)
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.terms import DOTS, Apply, Binder, Term

RELATIONS = {
    **{"<": ops.LESS, "\\le": ops.AT_MOST, ">": ops.GREATER, "\\ge": ops.AT_LEAST, "\\ne": ops.UNEQUAL},
    **{"=": ops.EQUAL, ":=": ops.EQUAL, "\\in": ops.MEMBER, "\\sim": ops.FOLLOWS},
    **{"\\subset": ops.SUBSET, "\\subseteq": ops.SUBSET},
}
DEFINING = ":="
"""The label of an equation that defines."""
_QUANTIFIERS = {"\\forall": ops.FOR_ALL, "\\exists": ops.EXISTS}
_IN_WORDS = {"for some": "\\exists", **dict.fromkeys(("for all", "for every", "for each"), "\\forall")}
_SUCH_THAT = re.compile(r"\W*(s\.?\s?t\.?|such that|with|we have)\W*")


def related(left: Term, sign: Atom, right: Term) -> Term:
    if sign.text == "\\notin":
        return Apply(ops.NOT, Apply(ops.MEMBER, left, right))
    if sign.text not in RELATIONS:
        return Apply(ops.RELATED, left, right, label=sign.text)
    return Apply(RELATIONS[sign.text], left, right, label=DEFINING if sign.text == ":=" else "")


def side(cursor: Cursor, atoms: Atoms, sign: Atom, *, is_right: bool) -> Term:
    if not atoms:
        raise TexError(f"A side of {sign.text} is missing.", sign)
    is_set = sign.is_sign("\\subset", "\\subseteq") or (is_right and sign.is_sign("\\in", "\\notin"))
    return cursor.collection(atoms) if is_set else cursor.expression(atoms, sign)


def bounded_together(cursor: Cursor, atoms: Atoms, sign: Atom) -> Term | None:
    """The side that ‖A‖, ‖B‖ < M has on its left: the largest of them, or the least if they are bounded below."""
    runs = split_at(atoms, ",")
    is_alike = all([atom.text for atom in bases(run)] in (["|"], ["\\|"]) for run in runs)
    if len(runs) < 2 or not is_alike or RELATIONS.get(sign.text) not in ops.ORDERS:
        return None
    return Apply(ops.MAX if sign.is_sign("<", "\\le") else ops.MIN, *map(cursor.expression, runs))


def _joined(op: Operator, parts: Sequence[Term]) -> Term:
    return Apply(op, *parts) if len(parts) > 1 else parts[0]


def _is_connective(word: str, signs: Sequence[str], atom: Atom) -> bool:
    return _is_word(atom, word) or atom.is_sign(*signs)


def _is_word(atom: Atom, word: str) -> bool:
    return atom.shape is Shape.WORD and atom.text.strip(" ,") == word


def _is_statement(atoms: Atoms) -> bool:
    if len(atoms) == 1 and atoms[0].is_bracket("(", "[", "\\{"):
        return _is_statement(atoms[0].inside) and not any(atom.is_sign(":") for atom in atoms[0].inside[1:2])
    return has_relation(atoms) or (bool(atoms) and atoms[0].is_sign(*_QUANTIFIERS, "\\neg"))


def statement(cursor: Cursor, atoms: Atoms) -> Term:
    atoms = without_breaks(without_punctuation(atoms))
    if not atoms:
        raise TexError("The formula is empty.")
    if atoms[0].is_sign(*_QUANTIFIERS):
        return _quantified(cursor, atoms)
    if (at := next((at for at, atom in enumerate(atoms) if atom.is_sign("\\forall")), None)) is not None:
        return _bound(cursor, atoms[at], atoms[at + 1 :], atoms[:at])
    for at, atom in enumerate(atoms[1:-1], 1):
        if atom.shape is Shape.WORD and (sign := _IN_WORDS.get(" ".join(atom.text.strip(" ,").split()))):
            return _bound(cursor, replace(atom, text=sign), atoms[at + 1 :], atoms[:at])
    if len(atoms) == 1 and atoms[0].shape is Shape.BRACKET and _is_statement(atoms):
        return statement(cursor, atoms[0].inside)
    found: list[Term] = []
    for op, word, signs in ((ops.OR, "or", ("\\vee", "\\cup")), (ops.AND, "and", ("\\wedge", "\\cap"))):
        runs = split(atoms, partial(_is_connective, word, signs))[0]
        if any(run and run[0].is_sign("\\dots") for run in runs[1:]) and sum(map(_is_statement, runs)) > 1:
            raise TexError("Dots stand among statements.", atoms[0])
        if len(runs) > 1 and all(map(_is_statement, runs)):
            found.append(_joined(op, [statement(cursor, run) for run in runs]))
    if found:
        if found[0].op is ops.OR and any(map(is_comma, atoms)):
            raise TexError('Brackets are needed where "and" and "or" meet.', atoms[0])
        return found[0]
    if atoms[0].is_sign("\\neg"):
        return Apply(
            ops.NOT,
            statement(cursor, atoms[1:]) if _is_statement(atoms[1:]) else cursor.expression(atoms[1:]),
        )
    if len(around := split_at(atoms, ":")) == 2 and len(arrow := split_at(around[1], "\\to")) == 2:
        space = Apply(ops.ARROW, *map(cursor.collection, arrow))
        return _joined(
            ops.AND, [Apply(ops.MAPS, cursor.expression(run), space) for run in split_at(around[0], ",")]
        )
    return _joined(ops.AND, _clauses(cursor, atoms))


def _quantified(cursor: Cursor, atoms: list[Atom]) -> Term:
    """The scripts end at a colon, at "such that", or at the first comma or wide space after the variables."""
    ends = [at for at, atom in enumerate(atoms) if atom.is_sign(":") or _says_such_that(atom)]
    ends += [
        at
        for at, atom in enumerate(atoms[2:], 2)
        if (is_comma(atom) or atom.gap is Gap.WIDE or atom.is_sign(*_QUANTIFIERS))
        and not _lists_a_variable(atoms, at)
    ]
    if not ends:
        raise TexError("It is not clear where the variables of a quantifier end.", atoms[0])
    end = min(ends)
    is_separator = atoms[end].is_sign(":") or is_comma(atoms[end]) or _says_such_that(atoms[end])
    claim = atoms[end + is_separator :]
    return _bound(cursor, atoms[0], atoms[1:end], claim[1:] if claim and _says_such_that(claim[0]) else claim)


def _lists_a_variable(atoms: list[Atom], at: int) -> bool:
    """Whether a comma there leads to another variable. In ∀x, y ∈ A it leads to the claim, as no other follows."""
    if not is_comma(atoms[at]) or has_relation(atoms[:at]):
        return False
    (item, *_), ends = split(atoms[at + 1 :], _ends_a_subject)
    has_claim = sum(atom.is_among(known.RELATIONS) for atom in atoms) > 1
    is_closed = any(end.is_sign(":") or _says_such_that(end) for end in ends)
    return is_subject(item) and (has_claim or is_closed)


def _ends_a_subject(atom: Atom) -> bool:
    return atom.is_sign("\\in", ",", ":") or _says_such_that(atom)


def _says_such_that(atom: Atom) -> bool:
    return atom.shape is Shape.WORD and _SUCH_THAT.fullmatch(atom.text) is not None


def _bound(cursor: Cursor, quantifier: Atom, scripts: Atoms, claim: Atoms) -> Term:
    op = _QUANTIFIERS[quantifier.text]
    header = header_of(cursor, scripts, (), op)
    with cursor.reading.binding(header.names):
        body = statement(cursor, claim)
    return closed(cursor, op, header, body)


def _clauses(cursor: Cursor, atoms: Atoms) -> list[Term]:
    found: list[Term] = []
    waiting: list[Atoms] = []
    last: tuple[Atoms, Atoms] | None = None
    clauses = [clause for clause in split(atoms, is_comma)[0] if clause]
    if listed_relations := _for_each_of_a_list(cursor, clauses):
        return listed_relations
    while clauses:
        clause = clauses.pop(0)
        sides, signs = split(clause, lambda atom: atom.is_among(known.RELATIONS))
        if not signs and _is_statement(clause) and len(clauses) + len(found):
            found.append(statement(cursor, clause))
        elif not signs:
            waiting.append(clause)
        elif len(signs) == 1 and signs[0].is_sign("=") and clauses and not any(map(has_relation, clauses)):
            # As in i = 1, …, n.
            listed = Atom(Shape.BRACKET, "\\{", 0, 0, (list(atoms[list(atoms).index(signs[0]) + 1 :]),))
            members = cursor.collection([listed])
            if members.op is not ops.RANGE and not any(
                atom.gap or atom.is_sign("\\dots") for atom in listed.inside
            ):
                raise unexpected(atoms[list(atoms).index(clauses[0][0]) - 1])
            subjects = _subjects(cursor, [*waiting, sides[0]])
            return found + [Apply(ops.MEMBER, subject, members) for subject in subjects]
        else:
            if (
                last
                and all(atom.shape is Shape.DIGIT for atom in last[0])
                and _is_range_end(sides, signs, last[1])
            ):
                # 0 < a, b < 1 bounds both letters on both sides, and 0 < a, 1 < b does not.
                raise TexError(
                    "It is not clear which letters each bound applies to. State them apart.", clause[0]
                )
            values = [side(cursor, sides[0], signs[0], is_right=False)]
            values += [
                side(cursor, run, sign, is_right=True) for run, sign in zip(sides[1:], signs, strict=True)
            ]
            for subject in _subjects(cursor, [*waiting, sides[0]]) if waiting else values[:1]:
                found.append(_of_each(subject, signs[0], values[1]))
            found += [
                related(a, sign, b) for (a, b), sign in zip(pairwise(values[1:]), signs[1:], strict=True)
            ]
            waiting = []
            last = (sides[0], sides[1]) if len(signs) == 1 and signs[0].is_sign("<", "\\le") else None
    if waiting:
        raise TexError("Expected a relation such as a \\le b.", waiting[0][0])
    return found


def _for_each_of_a_list(cursor: Cursor, clauses: Sequence[Atoms]) -> list[Term]:
    """x_1 > 0, …, x_n > 0 is about each x_i. It is empty unless dots stand among relations."""
    dots = [clause for clause in clauses if len(clause) == 1 and clause[0].is_sign("\\dots")]
    if not dots or len(clauses) < 3 or not all(has_relation(each) for each in clauses if each not in dots):
        return []
    listed = items(cursor.reading, [DOTS if each in dots else statement(cursor, each) for each in clauses])
    if DOTS in listed:
        raise TexError("It is not clear what these dots leave out.", dots[0][0])
    return [Apply(ops.FOR_ALL, *each.args) if each.op is ops.SEQUENCE else each for each in listed]


def _subjects(cursor: Cursor, runs: Sequence[Atoms]) -> list[Term]:
    listed = items(cursor.reading, [cursor.expression(run) for run in runs])
    if DOTS in listed:
        cursor.reading.guesses["what the dots of a list leave out does not matter"] = None
    return [subject for subject in listed if subject != DOTS]


def _of_each(subject: Term, sign: Atom, right: Term) -> Term:
    """x_1, …, x_n > 0 is about each x_i."""
    if subject.op is not ops.SEQUENCE:
        return related(subject, sign, right)
    domain, general = subject.args
    assert isinstance(general, Binder)
    return Apply(ops.FOR_ALL, domain, Binder(general.variable, related(general.body, sign, right)))


def _is_range_end(sides: list[list[Atom]], signs: list[Atom], before: Atoms) -> bool:
    is_upper_bound = len(signs) == 1 and signs[0].is_sign("<", "\\le") and bool(sides[0])
    return is_upper_bound and sides[0][0].shape is Shape.LETTER and spell(sides[0]) != spell(before)
