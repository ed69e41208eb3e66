"""Which letters a paper says are not real numbers. In doubt, a letter is said to be an array."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbound.formula.tex.arrays import Family
from symbound.formula.tex.letters import is_prose
from symbound.formula.tex.statements import is_comma
from symbound.paper.source.document import Inline
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Gap, Shape, letters_in, spell, split, split_at

_REALS = ("\\mathbb{R}", "\\mathbf{R}", "\\Re")
_COMPLEX_NUMBERS = frozenset({"\\mathbb{C}", "\\mathbf{C}"})
_NO_DIMENSION = re.compile(r"[-+*']+|\\star|[<>]0|\\[lg]e0")
_MATRIX_SETS = re.compile(
    r".*\^\{([^{}]|\{[^{}]*\})*(\\times|\\cdot)"
    r"|\\mathb[bf]\{S\}\^\{\w\}|(\\math\w+\{S\}|S)(\^\{\w\})?_\{\++\}"
    # With any other argument, M is a set of measures.
    r"|(\\math\w+\{M\}|M)_.*\(\\mathb[bf]\{[RC]\}\)"
    r"|(\\math\w+\{)?(GL|SL|S?O|S?U)\}?(\(\w\)|_\{\w\})|\\math\w+\{(Mat|GL|SL|Sym|PSD)\}"
)
_LONGEST_CHAIN, _LONGEST_LIST = 4, 26
_OTHER_FORMULAS = r"(?:[ ,]*(?:and )?\$)*"
_ADJECTIVES = r"(?:(?!(?:of|in|for|with|by|from|to|on|if|that|where)\b)[-\w$.()]+,? ){0,7}?"


def _named_by(noun: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For the words before a formula, as in "the matrices $A$ and $B$", and after, as in "$A$ be a matrix"."""
    return (
        re.compile(rf"\b(?:{noun}){_OTHER_FORMULAS}(?:,? and|,)?$", re.IGNORECASE),
        re.compile(rf"{_OTHER_FORMULAS}[ ,]*(?:be|is|are|denotes?|an?) {_ADJECTIVES}(?:{noun})\b"),
    )


_MATRIX_WORDS = re.compile(
    r"\b(?:matri(?:x|ces)|(?:semi-?)?definite|PSD|Hermitian|linear (?:operator|map)s?)\b"
)
_MATRIX = _named_by(_MATRIX_WORDS.pattern)
_VECTOR = _named_by(r"vectors?|iterates?")
_COMPLEX = _named_by(
    r"(?<!more )(?<!less )(?<!too )complex(?=$|[,.;]| and\b)"
    r"|complex[- ](?:valued|numbers?|scalars?|vectors?|matri(?:x|ces)|random|Gaussians?)"
)


@dataclass(frozen=True)
class Shapes:
    arrays: frozenset[Family] = frozenset()
    matrices: frozenset[Family] = frozenset()
    confined: frozenset[Family] = frozenset()
    """Arrays that lie in a part of their space, such as the positive orthant."""
    complex: frozenset[str] = frozenset()
    has_matrices: bool = False
    """There are some, even if it is not clear which letters they are."""

    def __or__(self, other: "Shapes") -> "Shapes":
        if not (other.arrays or other.complex or other.has_matrices):
            return self
        return Shapes(
            self.arrays | other.arrays,
            self.matrices | other.matrices,
            self.confined | other.confined,
            self.complex | other.complex,
            self.has_matrices or other.has_matrices,
        )


def shapes_in_text(inline: Inline, atoms: Atoms) -> Shapes:
    """What an inline formula says, with the words around it."""
    found, sides = shapes_in(atoms), []
    for clause in _clauses(atoms):
        (first, *others), signs = split(clause, _is_relation)
        sides += [
            first,
            *(side for sign, side in zip(signs, others, strict=True) if sign.is_among(known.STEP_RELATIONS)),
        ]
    if _MATRIX_WORDS.search(f"{inline.before} {inline.after}") or (
        atoms and atoms[0].text in _REALS and _MATRIX_SETS.match("".join(spell(atoms)))
    ):
        found |= _matrices(frozenset())
    named = _families(sides)
    if named and _is_called(inline, _COMPLEX):
        found |= Shapes(complex=letters_in(name for name, _ in named))
    if named and _is_called(inline, _MATRIX):
        return found | _matrices(named)
    return found | Shapes(named) if named and _is_called(inline, _VECTOR) else found


def shapes_in(atoms: Atoms) -> Shapes:
    """What a formula says, in its side conditions and the subscripts of its operators too."""
    found = Shapes()
    waiting: list[Atoms] = []
    for clause in _clauses(atoms):
        sides, signs = split(clause, _is_relation)
        for at, sign in enumerate(signs):
            subjects = [*waiting[-_LONGEST_LIST:], *sides[max(0, at - _LONGEST_CHAIN) : at + 1]]
            found |= _stated(sign, subjects, sides[at + 1], signs[0].is_sign(":", "\\colon"))
        waiting = [] if signs else [*waiting[-_LONGEST_LIST:], clause]
    for atom in atoms:
        if atom.shape is Shape.TABLE and "matrix" in atom.text:
            found |= _matrices(frozenset())
        elif atom.shape in (Shape.SCRIPT, Shape.WORD, Shape.BRACKET):
            for part in atom.parts:
                if len(part) > 2:
                    found |= shapes_in(part)
    return found


def _clauses(atoms: Atoms) -> Iterator[list[Atom]]:
    clause: list[Atom] = []
    for atom in atoms:
        is_words = atom.shape is Shape.WORD and bool(atom.text.strip()) and is_prose(atom.text)
        ends = is_comma(atom) or is_words or atom.is_sign("\\\\", "\\forall", "\\exists")
        if clause and (ends or (atom.gap is Gap.WIDE and not any(map(_is_relation, (clause[-1], atom))))):
            yield clause
            clause = []
        if not (ends or atom.is_sign("&", ".")):
            clause.append(atom)
    if clause:
        yield clause


def _is_relation(atom: Atom) -> bool:
    return atom.is_among(known.RELATIONS) or atom.is_sign(":", "\\colon")


def _is_called(inline: Inline, words: tuple[re.Pattern[str], re.Pattern[str]]) -> bool:
    return bool(words[0].search(inline.before) or words[1].match(inline.after))


def _matrices(named: frozenset[Family]) -> Shapes:
    return Shapes(named, named, has_matrices=True)


def _stated(sign: Atom, subjects: list[Atoms], right: Atoms, names_a_map: bool) -> Shapes:
    if sign.is_among(known.MATRIX_ORDERS):
        return _matrices(
            _families([part for side in (*subjects, right) for part in split_at(side, "+", "-")])
        )
    if sign.is_sign("\\in", "\\subset", "\\subseteq"):
        listed = [side[0].inside for side in subjects if side and side[0].is_bracket("(", "\\{")]
        names = [name for items in listed for name in split_at(items, ",")]
        members = _members(_families([*names, *(subjects if sign.is_sign("\\in") else ())]), right)
        # In (x, y) ∈ ℝ² the parts are numbers.
        return members if members.has_matrices or not names else Shapes(complex=members.complex)
    if sign.is_sign("\\to", "\\mapsto") and names_a_map:
        maps = frozenset((name, True) for name, _ in _families(subjects[:-1]))
        # The gradient of a function of a matrix is no vector, like that of an array.
        is_of_a_matrix = _members(maps, subjects[-1]).has_matrices
        return _members(maps, right) | Shapes(
            maps if is_of_a_matrix else frozenset(), has_matrices=is_of_a_matrix
        )
    is_outer_product = len(right) > 2 and right[-1].text == "^" and spell(right[-1].inside) == ("\\top",)
    return (
        _matrices(_families(subjects[-1:]))
        if is_outer_product and right[-2].shape is Shape.LETTER
        else Shapes()
    )


def _members(named: frozenset[Family], space: Atoms) -> Shapes:
    spelling = spell(space)
    is_complex = not _COMPLEX_NUMBERS.isdisjoint(spelling)
    found = Shapes(complex=letters_in(name for name, _ in named if is_complex))
    if _MATRIX_SETS.match("".join(spelling)):
        return found | _matrices(named)
    powers = (
        "".join(spell(atom.inside)) for atom in space if atom.shape is Shape.SCRIPT and atom.text == "^"
    )
    if all(map(_NO_DIMENSION.fullmatch, powers)):
        return found
    is_whole_space = len(space) == 2 and space[0].text in _REALS
    return found | Shapes(named, confined=frozenset() if is_whole_space else named)


def _families(sides: Sequence[Atoms]) -> frozenset[Family]:
    """Of the sides that are one name, with any scripts and arguments."""
    return frozenset(
        (spell(side[:1])[0], any(atom.text in ("_", "(") for atom in side[1:]))
        for side in sides
        if side
        and side[0].shape in (Shape.LETTER, Shape.WORD)
        and all(later.shape is Shape.SCRIPT or later.is_bracket("(") for later in side[1:])
    )
