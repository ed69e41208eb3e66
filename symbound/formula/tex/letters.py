"""Letters: which scripts belong to a name, and whether a bracket after it multiplies or is an argument."""

import re

from symbound.formula.nodes import PI, E, Expr, call
from symbound.formula.tex import opaque, operators, parser
from symbound.formula.tex.cursor import Cursor
from symbound.formula.tex.terms import Kind, Term
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, Spelling, TexError, as_latex, bare_letter, spell

CONSTANTS = {"e": E, "\\pi": PI}
_MARKS = ("'", "*", "\\star", "\\dagger", "\\ddagger", "\\circ", "\\perp", "\\sharp", "\\#", "\\bullet")
_TRANSPOSES = frozenset({"\\top", "\\mathsf{T}", "\\mathrm{T}", "\\mathtt{T}", "\\mathbf{T}"})
_ITERATE = re.compile(r"\((?:[A-Za-z0-9]|\\[a-z]+)+\)|\((?:[ijklmrst]|\\ell|\\tau)[-+]\d\)")
_ROUND = re.compile(r"(?:[iknst]|\\tau)(?:[-+]\d)?")
_ASYMPTOTIC = frozenset({"O", "o", "\\Omega", "\\Theta"})
_FACTOR_LETTERS = frozenset("abcdijklmnrstxyzBCDKMNT") | known.commands(
    "alpha beta gamma delta epsilon varepsilon eta lambda kappa tau"
)
_EITHER_LETTERS = frozenset("pquvwAGLRUVW") | known.commands("mu nu rho sigma theta Delta zeta xi omega")
_SPECIAL_FUNCTIONS = {("\\Gamma",): "Gamma", ("W", "_", "{", "-", "1", "}"): "LambertWm1"}


def is_transpose(script: Atoms) -> bool:
    return len(script) == 1 and script[0].text in _TRANSPOSES


def is_label(script: Atoms) -> bool:
    """Whether a superscript is part of a name, and not a power."""
    if not script or script[0].is_sign(*_MARKS) or any(atom.is_sign(",", ":", "\\to") for atom in script):
        return bool(script)
    if len(script) == 1:
        (only,) = script
        is_word = only.shape is Shape.WORD or only.text.startswith(("\\mathrm{", "\\mathcal{", "\\mathsf{"))
        return is_word or only.is_sign("+", "-", "\\infty", "\\max", "\\min", "\\pm")
    return script[0].is_sign("\\otimes", "\\setminus", "\\backslash") or spell(script) == ("o", "p", "t")


def counts_rounds(script: Atoms) -> bool:
    return _ROUND.fullmatch("".join(spell(script))) is not None


def _names_an_iterate(cursor: Cursor, letter: Atom, script: Atom) -> bool:
    inside = script.inside
    if letter.text in cursor.reading.notation.iterated and counts_rounds(inside):
        return True
    if len(inside) != 1:
        return False
    if inside[0].text in ("\\pi", "0") or _ITERATE.fullmatch("".join(spell(inside))):
        return True
    doubt = f"The superscript of {letter.text} may be an index or a power."
    if inside[0].is_bracket("(") and not any(atom.is_sign("/") or atom.parts for atom in inside[0].inside):
        return cursor.reading.choose(script, doubt)
    return inside[0].text == "1" and cursor.reading.choose(script, doubt)


def _name_and_powers(cursor: Cursor, letter: Atom) -> tuple[Spelling, list[tuple[Atom, list[Atom]]]]:
    head, powers = list(spell([letter])), []
    for script in cursor.scripts():
        inside = script.inside
        marks = next((place for place, atom in enumerate(inside) if not atom.is_sign(*_MARKS)), len(inside))
        following = cursor.peek()
        if script.text == "_":
            is_bare = script.stop == script.start + 2 and inside and inside[0].shape is Shape.DIGIT
            if is_bare and following and following.shape is Shape.DIGIT and following.start == script.stop:
                raise TexError("A subscript without braces takes only one digit.", script)
            head += spell([script]) if inside else ()
        elif marks and not any(atom.is_sign(",") for atom in inside):
            for mark in inside[:marks]:
                head += ["^", "{", mark.text, "}"]
            powers += [(script, inside[marks:])] if inside[marks:] else []
        elif head == ["e"] and not is_label(inside):
            powers.append((script, inside))
        elif not is_transpose(inside) and (is_label(inside) or _names_an_iterate(cursor, letter, script)):
            head += spell([script])
        elif inside:
            powers.append((script, inside))
    return tuple(head), powers


def named(cursor: Cursor, letter: Atom) -> Expr:
    """What a letter or a name stands for, with its scripts and any arguments."""
    if letter.shape is Shape.WORD and is_prose(letter.text):
        raise parser.unexpected(letter)
    if special := operators.probabilistic(cursor, letter):
        return special
    start = cursor.place - 1
    head, powers = _name_and_powers(cursor, letter)
    bracket = cursor.bracket("(", "[", "\\{")
    is_variable = letter.text in cursor.reading.shadowed | cursor.reading.notation.variables
    constant = CONSTANTS.get(letter.text) if len(head) == 1 and not is_variable else None
    if bracket and not (constant and (powers or not is_lone(bracket.inside))):
        if _is_call(cursor, letter, head, bracket, powered=bool(powers)):
            return _call(cursor, letter, head, powers, start)
    elif _is_a_variance(letter) and parser.starts_factor(cursor.peek()):
        return operators.unbracketed_call(cursor, cursor.since(start))
    elif letter.shape is Shape.WORD and parser.starts_factor(cursor.peek()):
        if letter.size == "operator" or letter.text in known.OPERATOR_WORDS:
            return operators.unbracketed_call(cursor, cursor.since(start))
    elif not bracket:
        cursor.reading.alone.add(head)
    if constant and (head[0] in cursor.reading.notation.called or any(is_transpose(p) for _, p in powers)):
        constant = constant if powers and head == ("e",) and not is_transpose(powers[0][1]) else None
    value: Expr = constant or Term(Kind.SYMBOL, head)
    for script, exponent in powers:
        if not constant and _is_plain_transpose(cursor, letter, exponent):
            value = Term(Kind.TRANSPOSE, ("\\top",), (value,))
        else:
            value = parser.raised(cursor, value, exponent, script)
    return value


def _is_a_variance(letter: Atom) -> bool:
    """With any accent, as an estimate has."""
    return any(name in letter.text for name in known.VARIANCES)


def is_prose(words: str) -> bool:
    """Whether upright text speaks about the formula, unlike a name such as "training error"."""
    text = words.strip()
    return bool(re.search(r"[(),;:$\[\]]|\.(?!\d)", text)) or text.lower().split()[0] in known.CONNECTIVES


def _is_plain_transpose(cursor: Cursor, letter: Atom, exponent: Atoms) -> bool:
    """In w^T x the T is a transpose, and in γ^T r it is a power."""
    following = cursor.peek()
    before_letter = following is not None and following.shape in (Shape.LETTER, Shape.BRACKET)
    greek_scalar = letter.text in _FACTOR_LETTERS and letter.text not in ("\\alpha", "\\beta")
    return spell(exponent) == ("T",) and before_letter and not (greek_scalar and len(letter.text) > 1)


def is_lone(atoms: Atoms) -> bool:
    """One symbol, number or call: brackets around it would be needless in a product."""
    bases = [atom for atom in atoms if atom.shape is not Shape.SCRIPT]
    if all(atom.shape is Shape.DIGIT or atom.is_sign(".", "\\cdot", "\\infty") for atom in bases):
        return True
    is_name = bases[0].shape in (Shape.LETTER, Shape.WORD)
    return is_name and (
        len(bases) == 1 or (len(bases) == 2 and bases[1].is_bracket("(") and is_lone(bases[1].inside))
    )


def _is_call(cursor: Cursor, letter: Atom, head: Spelling, bracket: Atom, *, powered: bool) -> bool:
    reading, inside = cursor.reading, bracket.inside
    notation, name = reading.notation, letter.text

    def either() -> bool:
        doubt = f"{as_latex(head)} before a bracket may be a function or a factor."
        return reading.choose(("call", head), doubt)

    if head in notation.functions or (name,) in notation.functions or opaque.has_several_arguments(inside):
        reading.called.add(name)
        return True
    if _is_a_variance(letter):
        return True
    if bracket.text == "\\{":
        return letter.size == "operator" or name in known.OPERATOR_WORDS
    following = cursor.peek(1)
    has_power = following is not None and following.shape is Shape.SCRIPT
    if has_power and spell(inside) == head:
        # An outer product, as in x^{(i)} (x^{(i)})^T.
        return False
    if is_lone(inside):
        reading.called.add(name)
        return either() if head in notation.alone else True
    if head in notation.alone or head == ("\\ell", "_", "{", "\\infty", "}"):
        return False
    decorated = letter.shape is Shape.WORD or name.startswith(("\\mathc", "\\mathf", "\\maths", "\\mathr"))
    if decorated or head in _SPECIAL_FUNCTIONS or bare_letter(name) in _ASYMPTOTIC:
        return True
    bare = bare_letter(name)
    is_sum = any(atom.is_sign(*parser.SIGNS) for atom in inside[1:])
    if name in notation.called:
        return either() if bare in _FACTOR_LETTERS and (is_sum or has_power) else True
    if bare in _FACTOR_LETTERS and (is_sum or has_power or powered):
        return False
    if bare in _EITHER_LETTERS and is_sum and (powered or inside[0].shape is Shape.DIGIT):
        return False
    return either()


def _call(
    cursor: Cursor, letter: Atom, head: Spelling, powers: list[tuple[Atom, list[Atom]]], start: int
) -> Expr:
    if bare_letter(letter.text) in _ASYMPTOTIC and head not in cursor.reading.notation.functions:
        cursor.take()
        return Term(Kind.ASYMPTOTIC, spell(cursor.since(start)))
    for script, exponent in powers:
        head += (script.text, "{", *spell(exponent), "}")
    term = opaque.applied_to(cursor, Kind.CALL, head, cursor.take())
    if head not in cursor.reading.notation.functions:
        if head in _SPECIAL_FUNCTIONS and len(term.args) == 1:
            return call(_SPECIAL_FUNCTIONS[head], *term.args)
        if head == ("\\mathrm{kl}",) and len(term.args) == 2:
            return call("kl", *term.args)
    while (bracket := cursor.bracket("(")) and is_lone(bracket.inside):
        more = opaque.applied_to(cursor, Kind.CALL, term.head, cursor.take())
        term = Term(Kind.CALL, more.head, term.args + more.args)
    return opaque.as_written(term, cursor.since(start))


def is_applied_bracket(cursor: Cursor, bracket: Atom) -> bool:
    """Whether the bracket holds a function that is applied next, as in (f - g)(x)."""
    argument = cursor.bracket("(")
    if argument is None or bracket.text not in ("(", "["):
        return False
    if not (is_lone(argument.inside) or opaque.has_several_arguments(argument.inside)):
        return False
    return any(atom.shape in (Shape.LETTER, Shape.WORD) for atom in bracket.inside) and any(
        atom.shape is Shape.LETTER for atom in argument.inside
    )
