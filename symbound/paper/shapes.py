"""Which letters the text near a display says are not real numbers. In doubt, a letter is said to be an array."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symbound.formula.tex import vocabulary as known
from symbound.formula.tex.arrays import Family
from symbound.formula.tex.atoms import Atom, Atoms, Shape, letters_in, spell, split, split_at
from symbound.formula.tex.statements import is_comma, without_punctuation
from symbound.paper.document import Inline

_REALS = ("\\mathbb{R}", "\\mathbf{R}", "\\Re")
_NO_DIMENSION = re.compile(r"[-+*']+|\\star|[<>]0|\\[lg]e0")
_MATRIX_SETS = re.compile(
    r".*\^\{.*(\\times|\\cdot)"
    r"|\\mathb[bf]\{S\}\^\{\w\}|(\\math\w+\{S\}|S)(\^\{\w\})?_\{\++\}"
    # With any other argument, M is a set of measures.
    r"|(\\math\w+\{M\}|M)_.*\(\\mathb[bf]\{[RC]\}\)"
    r"|(\\math\w+\{)?(GL|SL|S?O|S?U)\}?(\(\w\)|_\{\w\})|\\math\w+\{(Mat|GL|SL|Sym|PSD)\}"
)
_OTHER_FORMULAS = r"(?:[ ,]*(?:and )?\$)*"
_ADJECTIVES = r"(?:(?!(?:of|in|for|with|by|from|to|on|if|that|where)\b)[-\w$]+,? ){0,7}?"


def _named_by(noun: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For the words before a formula, as in "the matrices $A$ and $B$", and after, as in "$A$ be a matrix"."""
    return (
        re.compile(rf"\b(?:{noun}){_OTHER_FORMULAS}(?:,? and|,)?$", re.IGNORECASE),
        re.compile(rf"{_OTHER_FORMULAS}[ ,]*(?:be|is|are|denotes?|an?) {_ADJECTIVES}(?:{noun})\b"),
    )


_MATRIX = _named_by(r"matri(?:x|ces)|(?:semi-?)?definite|PSD|Hermitian")
_VECTOR = _named_by(r"vectors?")
_COMPLEX = _named_by(r"complex[- ](?:valued|numbers?|scalars?|vectors?|matri(?:x|ces))")


@dataclass(frozen=True)
class Shapes:
    arrays: frozenset[Family] = frozenset()
    matrices: frozenset[Family] = frozenset()
    confined: frozenset[Family] = frozenset()
    """Arrays that lie in a part of their space, such as the positive orthant."""
    complex: frozenset[str] = frozenset()

    def __or__(self, other: "Shapes") -> "Shapes":
        if not (other.arrays or other.complex):
            return self
        return Shapes(
            self.arrays | other.arrays,
            self.matrices | other.matrices,
            self.confined | other.confined,
            self.complex | other.complex,
        )


def shapes_in(inline: Inline, atoms: Atoms) -> Shapes:
    found = Shapes()
    subjects: list[Atoms] = []
    waiting: list[Atoms] = []
    for clause in split(without_punctuation(atoms), is_comma)[0]:
        sides, signs = split(clause, _is_relation)
        if not signs:
            waiting.append(clause)
            continue
        for at, sign in enumerate(signs):
            found |= _stated(
                sign, [*waiting, *sides[: at + 1]], sides[at + 1], signs[0].is_sign(":", "\\colon")
            )
        values = (
            side for sign, side in zip(signs, sides[1:], strict=True) if sign.is_among(known.STEP_RELATIONS)
        )
        subjects += [*waiting, sides[0], *values]
        waiting = []
    named = _families([*subjects, *waiting])
    if named and _is_called(inline, _COMPLEX):
        found |= Shapes(complex=letters_in(name for name, _ in named))
    if named and _is_called(inline, _MATRIX):
        return found | Shapes(named, named)
    return found | Shapes(named) if named and _is_called(inline, _VECTOR) else found


def _is_relation(atom: Atom) -> bool:
    return atom.is_among(known.RELATIONS) or atom.is_sign(":", "\\colon")


def _is_called(inline: Inline, words: tuple[re.Pattern[str], re.Pattern[str]]) -> bool:
    return bool(words[0].search(inline.before) or words[1].match(inline.after))


def _stated(sign: Atom, subjects: list[Atoms], right: Atoms, names_a_map: bool) -> Shapes:
    if sign.is_among(known.MATRIX_ORDERS):
        named = _families([part for side in (*subjects, right) for part in split_at(side, "+", "-")])
        return Shapes(named, named)
    if sign.is_sign("\\in"):
        return _members(_families(subjects), right)
    if sign.is_sign("\\to", "\\mapsto") and names_a_map:
        return _members(frozenset((name, True) for name, _ in _families(subjects[:-1])), right)
    return Shapes()


def _members(named: frozenset[Family], space: Atoms) -> Shapes:
    spelling = spell(space)
    found = Shapes(complex=letters_in(name for name, _ in named)) if "\\mathbb{C}" in spelling else Shapes()
    if _MATRIX_SETS.match("".join(spelling)):
        return found | Shapes(named, named)
    powers = (
        "".join(spell(atom.inside)) for atom in space if atom.shape is Shape.SCRIPT and atom.text == "^"
    )
    if all(map(_NO_DIMENSION.fullmatch, powers)):
        return found
    is_whole_space = len(space) == 2 and space[0].text in _REALS
    return found | Shapes(named, confined=frozenset() if is_whole_space else named)


def _families(sides: list[Atoms]) -> frozenset[Family]:
    return frozenset(family for side in sides for family in _family_of(side))


def _family_of(side: Atoms) -> Iterator[Family]:
    """Of a side that is one name, with any scripts and arguments."""
    name = [atom for atom in side if not atom.is_sign("\\forall", "\\exists")]
    is_one = all(later.shape is Shape.SCRIPT or later.is_bracket("(") for later in name[1:])
    if name and is_one and name[0].shape in (Shape.LETTER, Shape.WORD):
        yield spell(name[:1])[0], any(atom.text in ("_", "(") for atom in name[1:])
