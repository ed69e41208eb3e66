"""What a paper says of its signs. Words about a sign take away its usual meaning, unless they are known to keep it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from symbound.elaborate.conventions import USUAL
from symbound.elaborate.grammar.cursor import written
from symbound.elaborate.grammar.enclosures import FIRST_INTEGERS
from symbound.elaborate.grammar.joining import MARKS
from symbound.elaborate.table import Entry, Key, Property, Source, Standing, sign_key
from symbound.paper.context import vocabulary as words
from symbound.paper.context.descriptions import Mention, Read
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.phrases import is_open_word, noun
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atoms, Shape, TexError, bases, split_at
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.terms import Constant, Term, Variable, label_of
from symbound.typed.types import Kind

_LONE: dict[str, Operator] = {
    **{"+": ops.ADD, "-": ops.ADD, "/": ops.DIVIDE, "\\wedge": ops.MIN, "\\vee": ops.MAX, "=": ops.EQUAL},
    **dict.fromkeys(("<", "\\le", ">", "\\ge"), ops.AT_MOST),
    **{"\\log": ops.LOG, "\\exp": ops.EXP, "\\min": ops.MIN, "\\max": ops.MAX, "!": ops.SCALAR["factorial"]},
    **{"\\sum": ops.SUM, "\\prod": ops.PRODUCT, "\\int": ops.INTEGRAL, "\\sup": ops.SUPREMUM},
    **{
        "\\inf": ops.INFIMUM,
        "\\Pr": ops.PROBABILITY,
        "\\mathbb{P}": ops.PROBABILITY,
        "\\mathbb{E}": ops.MEAN,
    },
}
_ENCLOSING: dict[str, Operator] = {
    **{"|": ops.ABS, "\\|": ops.NORM, "\\langle": ops.INNER, "\\sqrt": ops.SQRT},
    **{"\\lfloor": ops.SCALAR["floor"], "\\lceil": ops.SCALAR["ceil"], "\\binom": ops.SCALAR["binomial"]},
}
_A_PART = re.compile(r"(integer|integral|fractional) part|(nearest|largest|greatest) integer|floor|ceiling")
_NAMERS = frozenset({"is", "be", "write", "use", "by", "denote"})
_FROM_ONE = re.compile(
    r"\\\{ ?1,(?: ?2,)?(?: ?3,)? ?\\dots,? ?\\?[A-Za-z]+ ?\\\}|positive integers|from 1 to"
)
_ORDERS = ("O", "o", "\\mathcal{O}", "\\Omega", "\\Theta")
_ASYMPTOTIC = words.listed(
    "asymptotic asymptotically notation order constant constants hides bounded big big-o landau"
)
_COUNTED = words.listed("index indices indexed subscripts group numbers integers residues positions")
_OF_A_MEAN = words.listed("mean means geometric progression average")
_DRAWING = words.listed("over respect under")
_ARITHMETIC = (ops.ADD, ops.MULTIPLY, ops.DIVIDE, ops.POWER, ops.AT_MOST, ops.EQUAL, ops.UNEQUAL)


def text_of(item: Item) -> str:
    try:
        return item if isinstance(item, str) else written(item.atoms)
    except TexError:
        return ""


def _blank_sign(atoms: Atoms) -> Key | None:
    """The sign that a formula such as ∗, |·| or log(·) stands for."""
    first = atoms[0]
    holes = [hole for part in atoms[-1].parts for hole in split_at(part, ",")]
    is_blank = bool(holes) and all(
        len(hole) == 1 and hole[0].is_sign("\\cdot", ".", "\\bullet") for hole in holes
    )
    if len(atoms) == 1 and first.text in known.TIMES:
        return sign_key(ops.MULTIPLY, MARKS[first.text])
    if first.text in _LONE and len(atoms) == 1 + is_blank:
        return sign_key(_LONE[first.text])
    if len(atoms) == 1 and is_blank:
        return sign_key(_ENCLOSING[first.text]) if first.text in _ENCLOSING else Key(first.text)
    return None


def _sign_of(term: Term | None) -> tuple[Operator, str] | None:
    """The sign of a formula such as a∗b or ‖x‖, in which the letters may stand for anything."""
    if term is None or not term.op or not all(isinstance(arg, Variable | Constant) for arg in term.args):
        return None
    is_subscripted = len(term.args) > {ops.NORM: 1, ops.INNER: 2}.get(term.op, len(term.args))
    is_sign = term.op.plain or term.op in (ops.NORM, ops.INNER, ops.TRANSPOSE)
    if not (is_sign and term.free) or is_subscripted or term.op in (ops.EQUAL, ops.UNEQUAL, ops.NEGATE):
        return None
    op = ops.ADD if term.op is ops.SUBTRACT else ops.AT_MOST if term.op in ops.ORDERS else term.op
    return op, label_of(term)[:1] if op is ops.MULTIPLY else ""


def _is_explained_by_words(mention: Mention, clause: Clause, math: Math) -> bool:
    """As in "|x| denotes", "|x| is the" and "|x| counts the", but not "|x| is a" or "|x| points"."""
    at = list(clause.items).index(math)
    verb, then = clause.word(at + 1), clause.word(at + 2)
    has_object = not then or then in words.DETERMINERS or then in ("to", "for", "how", "up", "down")
    is_verb = verb.endswith("s") and is_open_word(verb) and has_object
    is_equated = bool(mention.phrase and not mention.is_apposed) and "the" in (
        then,
        verb,
        clause.word(at + 3),
    )
    return mention.names or is_verb or is_equated or then in ("short", "shorthand", "its")


def _standing(mention: Mention, clause: Clause, math: Math, op: Operator, mark: str) -> Standing | None:
    """UNCLEAR if the words seem to define the sign, LOOSE if they might, and None if they are about a value."""
    said = {word.removesuffix("s") for word in (mention.phrase.words if mention.phrase else ())}
    is_general = not any(atom.shape is Shape.DIGIT for atom in math.atoms)
    is_explained = _is_explained_by_words(mention, clause, math)
    is_spoken_of = is_explained or bool(
        mention.phrase and mention.phrase.has_determiner and not mention.is_apposed
    )
    if mark in ("*", "×") and math.atoms[0].shape is Shape.LETTER and (mark == "*" or is_explained):
        return Standing.UNCLEAR
    if op is ops.AT_MOST:
        following = clause.word(list(clause.items).index(math) + 1)
        return Standing.UNCLEAR if mention.names and following not in (",", ")") and is_general else None
    if op not in (*_ARITHMETIC, ops.TRANSPOSE):
        return Standing.UNCLEAR if is_explained else Standing.LOOSE if is_spoken_of else None
    is_defined = said & words.ARITHMETIC.get(op, frozenset()) and len(
        said - {"sum", "difference", "product", "quotient"}
    )
    return Standing.UNCLEAR if is_defined and is_spoken_of else Standing.LOOSE if is_spoken_of else None


def formula_entries(mention: Mention, clause: Clause, read: Read) -> Iterator[Entry]:
    """For each sign that the formulas of a mention stand for."""
    phrase = mention.phrase
    for math in (math for math in mention.maths if math.atoms and not math.shown):
        at = list(clause.items).index(math)
        around = (*phrase.head, *phrase.tail) if phrase else clause.items[at + 1 : at + 10]
        said = set(map(text_of, around))
        blank = Entry(Key(""), Source.STATED, math.position, words=phrase.text if phrase else "")
        if phrase and phrase.words and (phrase.has_determiner or mention.is_apposed):
            yield from _superscripts(math, said, blank)
        if _is_an_own_function(mention, clause, math):
            yield replace(blank, key=sign_key(ops.ORDER_OF, math.atoms[0].text), standing=Standing.UNCLEAR)
        standing: Standing | None = None
        if key := _blank_sign(math.atoms):
            names_one = phrase is not None and any(
                word.removesuffix("s") in words.OPERATIONS for word in said
            )
            is_defined = names_one or _is_explained_by_words(mention, clause, math)
            is_defined = is_defined or bool(phrase and phrase.has_determiner and not mention.is_apposed)
            if key == sign_key(ops.NORM) and not (phrase or is_defined):
                # Some norm is meant, which need not be the Euclidean one.
                yield replace(blank, key=key, words=USUAL, properties=frozenset({Property.RESTRICTED}))
                continue
            standing = Standing.UNCLEAR if is_defined else Standing.LOOSE
        elif sign := _sign_of(read(math)):
            key, standing = sign_key(*sign), _standing(mention, clause, math, *sign)
        if key and standing and not (key == sign_key(ops.LOG) and _base_words(clause)):
            yield _entry(
                replace(blank, key=key, standing=standing), said | set(clause.words if not phrase else ())
            )


def _is_an_own_function(mention: Mention, clause: Clause, math: Math) -> bool:
    """As in "let Ω(w) = ‖w‖²" and "let Θ(x) be the step function", where the letter is no order of growth."""
    if math.atoms[0].text not in _ORDERS or not (mention.stance.is_hypothesis or mention.names):
        return False
    left, *others = split_at(math.atoms, "=", ":=")
    is_applied = len(left) == 2 and left[1].is_bracket("(") and len(bases(left[1].inside)) == 1
    is_described = bool(others or (mention.phrase and not mention.is_apposed))
    return is_applied and is_described and _ASYMPTOTIC.isdisjoint(clause.words)


def bracket_entries(clause: Clause) -> Iterator[Entry]:
    """Where a sentence explains [x] or {x} as a part of a number, or [n] as no set that starts at 1."""
    for each in clause.maths:
        is_lone = (
            len(each.atoms) == 1 and each.atoms[0].is_bracket("[", "\\{") and len(each.atoms[0].inside) == 1
        )
        if is_lone and _A_PART.search(" ".join(clause.text())):
            yield Entry(Key(each.atoms[0].text), Source.STATED, each.position, standing=Standing.UNCLEAR)
    for at, math in enumerate(clause.items):
        if not (isinstance(math, Math) and math.atoms and math.atoms[0].is_bracket("[", "\\llbracket")):
            continue
        is_alone, is_defined = len(math.atoms) == 1, any(a.is_sign("=", ":=") for a in math.atoms[1:2])
        is_named = {clause.word(at + 1), clause.word(at - 1)} & (words.NAMING_VERBS | _NAMERS)
        if len(split_at(math.atoms[0].inside, ",")) == 1 and (is_defined or (is_alone and is_named)):
            said = " ".join(map(text_of, clause.items[max(at - 8, 0) : at + 12]))
            if not _FROM_ONE.search(said):
                yield Entry(Key(FIRST_INTEGERS), Source.STATED, math.position, standing=Standing.UNCLEAR)


def _entry(entry: Entry, said: set[str]) -> Entry:
    op = next((op for op in words.USUAL_SIGNS if sign_key(op) == entry.key), None)
    is_usual = (
        bool(said & (words.USUAL_SIGNS[op] if op else {"ordinary", "usual"})) and not said & words.UNUSUAL
    )
    is_usual |= op is ops.INNER and entry.words == "inner product" and not said & words.PREPOSITIONS
    is_usual &= not (op is ops.NORM and said & {"0", "p", "\\ell_0", "\\ell_p"})
    is_euclidean = said & {"euclidean", "2", "\\ell_2", "\\ell^2", "l2"} and not said & {
        "operator",
        "dual",
        "or",
    }
    properties = (
        {Property.EUCLIDEAN} if is_euclidean else {Property.RESTRICTED} if " " in entry.words else set()
    )
    return replace(entry, words=USUAL if is_usual else entry.words, properties=frozenset(properties))


def _superscripts(math: Math, said: set[str], blank: Entry) -> Iterator[Entry]:
    """Where $x^2$ is "the second coordinate", the superscripts of x are no powers."""
    for item in split_at(split_at(math.atoms, "\\in", "=", ":=")[0], ","):
        is_raised = len(bases(item)) == 1 and item[0].shape is Shape.LETTER and item[-1].text == "^"
        above = item[-1].inside if is_raised else []
        if above and all(atom.shape in (Shape.LETTER, Shape.DIGIT) for atom in above):
            is_power = said & words.SQUARES or item[0].text in ("e", "\\sigma") or above[0].text == "T"
            meanings = filter(None, map(noun, said))
            is_quantity = any(meaning.type and meaning.type.kind is Kind.REAL for meaning in meanings)
            if not (is_power or (is_quantity and above[0].text in "23456789")):
                indexed = frozenset({Property.INDEXED_ABOVE})
                yield replace(blank, key=Key(item[0].text), properties=indexed, words="")


def _base_words(clause: Clause) -> bool:
    return (
        any(word.startswith("base") and word != "based" for word in clause.words)
        or bool(clause.words & {"binary", "bits", "decimal", "natural", "decibels"})
        or any(
            clause.word(at - 1) == "common" and clause.word(at) in words.LOGARITHMS
            for at in range(len(clause.items))
        )
    )


def sentence_entries(clause: Clause, position: Position | None) -> Iterator[Entry]:
    """For the signs that a sentence names in words."""
    texts = [text_of(item) for item in clause.items if not (isinstance(item, Math) and item.shown)]
    said, pairs = set(texts), set(pairwise(texts))
    blank = Entry(Key(""), Source.STATED, position, standing=Standing.UNCLEAR)
    has_logarithm = said & words.LOGARITHMS or said & {"\\log", "\\log(\\cdot)", "\\log x", "\\log(x)"}
    if (has_logarithm and _base_words(clause)) or ("in", "bits") in pairs:
        yield (logarithm := _logarithm(said, blank))
        if said & {"exp", "exps", "exponentials", "\\exp"}:
            yield replace(logarithm, key=sign_key(ops.EXP))
        return
    # A trace, or the order in which arms are pulled, is cyclic in ordinary arithmetic.
    is_of_signs = said.isdisjoint(("trace", "up")) and not said.isdisjoint(
        {*words.OPERATIONS_IN_WORDS, *_COUNTED}
    )
    others = words.OTHER_ARITHMETIC - (set() if is_of_signs else {"cyclic", "cyclically", "wrap", "wraps"})
    if said & others or pairs.intersection(words.OTHER_ARITHMETIC_PAIRS):
        yield from (replace(blank, key=sign_key(op), standing=Standing.FOREIGN) for op in _ARITHMETIC)
    is_rule = bool(said & words.RULINGS) or texts[:1] in (["all"], ["every"]) or ("up", "to") in pairs
    for at, word in enumerate(texts):
        if named := words.MARKS_IN_WORDS.get(f"{texts[at - 1]} {word}") or words.MARKS_IN_WORDS.get(word):
            keys = [Key(each) if isinstance(each, str) else sign_key(*each) for each in named]
            standing = Standing.UNCLEAR if _is_explained(texts, at) else None
        elif word in words.OPERATIONS_IN_WORDS and not _is_part_of_a_name(texts, at):
            keys = [sign_key(op) for op in words.OPERATIONS_IN_WORDS[word]]
            standing = _standing_of_operation(texts, at, is_rule=is_rule)
        elif word in ("trace", "traces") and at and is_open_word(texts[at - 1]):
            # Any adjective may name another map, as in "the conditional trace".
            keys, standing = [sign_key(ops.TRACE)], Standing.LOOSE
        else:
            continue
        entry = replace(blank, standing=standing or Standing.LOOSE, is_implied=standing is None)
        if standing or _is_generic_subject(texts, at):
            yield from (_entry(replace(entry, key=key), said) for key in keys)


def _is_part_of_a_name(texts: list[str], at: int) -> bool:
    """As in "the arithmetic and geometric means"."""
    return texts[at] == "arithmetic" and not _OF_A_MEAN.isdisjoint(texts[at + 1 : at + 3])


def _standing_of_operation(texts: list[str], at: int, *, is_rule: bool) -> Standing | None:
    following = takewhile(lambda word: word not in ("this", "we", "it"), texts[at + 1 : at + 4])
    has_verb = bool({*following} & (words.COPULAS | words.NAMING_VERBS))
    if texts[at].endswith(("quality", "qualities")):
        # Proofs often speak of their inequalities. Only a ruling changes what those mean.
        is_ruled = {*texts} & (words.RULINGS | words.LOOSENINGS) or ("up", "to") in pairwise(texts)
        return Standing.UNCLEAR if is_ruled and _is_generic_subject(texts, at) else None
    if not has_verb or texts[at - 1 : at] == ["in"]:
        return None
    is_of_a_draw = texts[at] in ("expectations", "probabilities") and not _DRAWING.isdisjoint(
        texts[at + 2 : at + 5]
    )
    if is_of_a_draw:
        # To say what is drawn leaves them expectations and probabilities.
        return None
    return Standing.UNCLEAR if is_rule else Standing.LOOSE


def _is_generic_subject(texts: list[str], at: int) -> bool:
    """ "Sums wrap around" speaks of the sign. "The sums cancel" and "taking sums" speak of some terms."""
    before = takewhile(lambda word: word not in words.CLAUSE_OPENERS, reversed(texts[:at]))
    return all(is_open_word(word) and not word.endswith("ing") for word in before)


def _is_explained(texts: list[str], at: int) -> bool:
    """Whether a mark is the subject of its clause, unlike in "the term in brackets"."""
    is_placed = bool({*texts[max(at - 3, 0) : at]} & words.PLACINGS)
    return not is_placed and texts[at + 1 : at + 2] not in (["product"], ["("], ["at"])


def _logarithm(said: set[str], blank: Entry) -> Entry:
    is_two = said & {"2", "two", "base-2", "base-two", "binary", "bits"}
    is_ten = said & {"10", "ten", "base-10", "decimal", "common"}
    is_natural = said & {"natural", "e", "base-e", "nats"}
    named = [base for base, is_said in ((Property.BASE_TWO, is_two), (Property.BASE_TEN, is_ten)) if is_said]
    is_clear = len(named) + bool(is_natural) == 1 and not said & (words.NEGATIONS - {"unless", "except"})
    properties = frozenset(named if is_clear else ())
    return replace(
        blank, key=sign_key(ops.LOG), words=USUAL if is_natural and is_clear else "", properties=properties
    )
