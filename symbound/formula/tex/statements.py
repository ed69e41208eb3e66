"""Relations as people state them: chains, ``a, b > 0`` and ``x \\in (0, 1]``."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import cast

from symbound.formula.nodes import Expr, Relation, Sign
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, spell, split, split_at, without_breaks

_ZERO = [Atom(Shape.DIGIT, "0", 0, 0)]
_ONE = [Atom(Shape.DIGIT, "1", 0, 0)]
_WHOLE = ("\\mathbb{N}", "\\mathbb{Z}", "\\mathbf{N}", "\\mathbf{Z}")
_REAL = ("\\mathbb{R}", "\\mathbf{R}")


@dataclass
class Statement:
    """Comparisons between runs of atoms, and what is said of single symbols."""

    links: list[tuple[Atoms, Sign, Atoms]] = field(default_factory=list)
    integers: list[Atoms] = field(default_factory=list)
    reals: list[Atoms] = field(default_factory=list)

    @property
    def formulas(self) -> list[Atoms]:
        return [
            *(side for left, _, right in self.links for side in (left, right)),
            *self.integers,
            *self.reals,
        ]

    def relations(self, values: Sequence[Expr]) -> tuple[Relation, ...]:
        """The comparisons, given a reading of `formulas`."""
        return tuple(
            Relation(values[2 * at], link[1], values[2 * at + 1]) for at, link in enumerate(self.links)
        )


def without_punctuation(atoms: Atoms) -> list[Atom]:
    kept = list(atoms)
    while kept and kept[-1].is_sign(",", ".", ";", "&", "\\\\"):
        kept.pop()
    return kept


def is_comma(atom: Atom) -> bool:
    if atom.shape is Shape.WORD:
        return atom.text.strip(" ,") == "and"
    return atom.is_sign(",", ";") and atom.size != "braced"


def statement(atoms: Atoms) -> Statement:
    found = Statement()
    waiting: list[Atoms] = []
    last: tuple[Atoms, Atoms] | None = None
    for clause in filter(None, split(without_breaks(without_punctuation(atoms)), is_comma)[0]):
        sides, signs = split(clause, lambda atom: atom.is_among(known.RELATIONS))
        if not signs:
            waiting.append(clause)
            continue
        if (
            last
            and len(last[0])
            and all(atom.shape is Shape.DIGIT for atom in last[0])
            and _is_range_end(sides, signs, last[1])
        ):
            # 0 < a, b < 1 bounds both letters on both sides, and 0 < a, 1 < b does not.
            raise TexError(
                "It is not clear which letters each bound applies to. State them apart.", clause[0]
            )
        for subject in waiting:
            _relate(found, subject, signs[0], sides[1])
        for (left, right), sign in zip(pairwise(sides), signs, strict=True):
            _relate(found, left, sign, right)
        waiting = []
        last = (sides[0], sides[1]) if len(signs) == 1 and signs[0].is_sign("<", "\\le") else None
    if waiting:
        raise TexError("Expected a relation such as a \\le b.", waiting[0][0])
    if not found.formulas:
        raise TexError("The formula is empty.")
    return found


def _is_range_end(sides: list[list[Atom]], signs: list[Atom], before: Atoms) -> bool:
    is_upper_bound = len(signs) == 1 and signs[0].is_sign("<", "\\le") and bool(sides[0])
    return is_upper_bound and sides[0][0].shape is Shape.LETTER and spell(sides[0]) != spell(before)


def _relate(found: Statement, left: Atoms, sign: Atom, right: Atoms) -> None:
    if not left or not right:
        raise TexError(f"A side of {sign.text} is missing.", sign)
    if sign.text == "\\in":
        _membership(found, left, right)
    elif sign.text in (*known.COMPARISONS, ":="):
        if not (_is_infinite(right) and sign.text in ("<", "\\le")) and not _is_infinite(left):
            found.links.append((left, cast(Sign, known.COMPARISONS.get(sign.text, "==")), right))
        else:
            found.reals.append(right if _is_infinite(left) else left)
            if _is_infinite(left) and not (left[0].is_sign("-") and sign.text in ("<", "\\le")):
                raise TexError("Infinity is not a real number.", left[0])
    else:
        raise TexError(f"{sign.text} is not a comparison between real numbers.", sign)


def _is_infinite(atoms: Atoms) -> bool:
    return spell(atoms) in (("\\infty",), ("+", "\\infty"), ("-", "\\infty"))


def _membership(found: Statement, member: Atoms, collection: Atoms) -> None:
    first = collection[0]
    ends = split_at(first.inside, ",", ";") if first.shape is Shape.BRACKET and len(collection) == 1 else []
    mark = "".join(piece for piece in spell(collection[1:]) if piece not in "{}_^")
    if first.is_bracket("(", "[") and len(ends) == 2 and all(ends):
        found.reals.append(member)
        if spell(ends[0]) != ("-", "\\infty"):
            found.links.append((ends[0], "<" if first.text == "(" else "<=", member))
        if spell(ends[1]) not in (("\\infty",), ("+", "\\infty")):
            found.links.append((member, "<" if first.closing == ")" else "<=", ends[1]))
    elif (first.is_bracket("[") and len(ends) == 1 and ends[0]) or (
        first.is_bracket("\\{") and _counts(ends)
    ):
        found.integers.append(member)
        found.links += [(ends[0] if len(ends) > 1 else _ONE, "<=", member), (member, "<=", ends[-1])]
    elif first.text in _WHOLE + _REAL and mark in ("", "+", "*", "++", "+*", ">0", "\\ge0"):
        (found.integers if first.text in _WHOLE else found.reals).append(member)
        natural = first.text.endswith("{N}")
        if mark in ("++", "+*", ">0") or (natural and mark in ("+", "*")):
            found.links.append((member, ">", _ZERO))
        elif natural or mark in ("+", "\\ge0"):
            found.links.append((member, ">=", _ZERO))
    else:
        raise TexError("Only intervals and the usual sets of numbers can follow \\in.", first)


def _counts(items: list[list[Atom]]) -> bool:
    """Whether a list is 0, ..., n or 1, 2, ..., n."""
    start = ["".join(spell(item)) for item in items[:-1]]
    return (
        bool(items[-1:] and items[-1])
        and not items[-1][0].is_sign("\\dots")
        and start in (["0", "\\dots"], ["1", "\\dots"], ["0", "1", "\\dots"], ["1", "2", "\\dots"], ["0"])
        and (start != ["0"] or spell(items[-1]) == ("1",))
    )
