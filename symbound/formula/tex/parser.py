"""The grammar of arithmetic: sums, products, powers, numbers and brackets."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from symbound.formula.errors import MAX_DIGITS, MAX_NESTING
from symbound.formula.nodes import ONE, ZERO, Apply, E, Expr, Number, call
from symbound.formula.tex import letters, opaque, operators
from symbound.formula.tex.cursor import Cursor
from symbound.formula.tex.terms import Kind, Term, verbatim
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Gap, Shape, TexError, as_latex, spell, split, split_at

SIGNS = ("+", "-", "\\pm", "\\mp")
EITHER_SIGN = "±"
_TIMES = ("\\cdot", "*")
_LATTICE = {"\\wedge": "min", "\\vee": "max"}
_PREFIXES = known.NAMED_OPERATORS | {"\\nabla", "\\partial", "\\infty", "\\surd", "\\#"}
_ROUNDING = {"\\lfloor": "floor", "\\lceil": "ceil"}
_MOST_OPERANDS = 100


class Operand(NamedTuple):
    """A summand or a factor, the operation that joins it to those before, and the place of that sign."""

    operation: str
    value: Expr
    place: int


def joined(operands: Iterable[Operand]) -> Expr:
    first, *others = operands
    if len(others) >= _MOST_OPERANDS:
        raise TexError(f"A sum or a product may have at most {_MOST_OPERANDS} terms.")
    return reduce(lambda left, right: Apply(right.operation, (left, right.value)), others, first.value)


def expression(outer: Cursor, atoms: Atoms, owner: Atom | None = None) -> Expr:
    """All of the atoms, as one formula."""
    cursor = outer.within(atoms, owner)
    atoms = cursor.atoms
    if len(atoms) > 1 and any(atom.is_among(known.OPAQUE_OPERATORS) for atom in atoms):
        return verbatim(atoms)
    runs, lattice = split(atoms, lambda atom: atom.is_sign(*_LATTICE))
    if lattice and any(atom.is_sign(*SIGNS) for atom in atoms):
        doubt = f"It is not clear whether {lattice[0].text} binds more tightly than + and -."
        if not cursor.reading.choose(lattice[0], doubt):
            return _lattice([expression(cursor, run, lattice[0]) for run in runs], lattice)
    value = joined([Operand("+", signed_summand(cursor), 0), *more_summands(cursor)])
    if leftover := cursor.peek():
        raise unexpected(leftover)
    return value


def unexpected(atom: Atom) -> TexError:
    if atom.shape is Shape.FAULT:
        return TexError(atom.text, atom)
    if atom.shape is Shape.WORD:
        return TexError(f"The words '{atom.text.strip()}' are not a formula.", atom)
    if atom.is_sign("(", ")", "[", "]", "\\{", "\\}", "|", "\\|", "\\lfloor", "\\lceil", "\\langle"):
        return TexError(f"This {atom.text} has no partner.", atom)
    if atom.is_among(known.RELATIONS):
        return TexError(f"Expected a formula without a relation, but found {atom.text}.", atom)
    if atom.text[1:].isalpha() and atom.text not in {*_TIMES, *_LATTICE, *known.OPAQUE_OPERATORS}:
        return TexError(f"The command {atom.text} has no known meaning here.", atom)
    return TexError(f"Did not expect {atom.text} here.", atom)


def _lattice(values: list[Expr], signs: list[Atom]) -> Expr:
    if len({sign.text for sign in signs}) > 1:
        raise TexError("Brackets are needed where \\wedge and \\vee meet.", signs[-1])
    return call(_LATTICE[signs[0].text], *values) if signs else values[0]


def _is_minus(cursor: Cursor) -> bool:
    sign = cursor.take().text
    if sign in ("+", "-"):
        return sign == "-"
    return cursor.reading.choose(EITHER_SIGN, f"{sign} stands for two formulas.") == (sign == "\\mp")


def signed_summand(cursor: Cursor) -> Expr:
    values, signs = [product(cursor)], []
    while cursor.at_sign(*_LATTICE):
        signs.append(cursor.take())
        values.append(product(cursor))
    return _lattice(values, signs)


def more_summands(cursor: Cursor) -> Iterator[Operand]:
    while cursor.at_sign(*SIGNS):
        place = cursor.place
        operation = "-" if _is_minus(cursor) else "+"
        if operation == "+" and cursor.at_sign("+"):
            # A sum that is broken over two rows may repeat its sign.
            cursor.take()
        yield Operand(operation, signed_summand(cursor), place)


def starts_factor(atom: Atom | None) -> bool:
    if atom is None or atom.shape in (Shape.SCRIPT, Shape.FAULT):
        return False
    return atom.shape is not Shape.SIGN or atom.text in _PREFIXES


def product(cursor: Cursor) -> Expr:
    return joined(factors(cursor))


def factors(cursor: Cursor) -> Iterator[Operand]:
    place = cursor.place
    yield Operand("*", _signed_factor(cursor), place)
    while True:
        place = cursor.place
        if cursor.at_sign(*_TIMES):
            cursor.take()
            yield Operand("*", _signed_factor(cursor), place)
        elif cursor.at_sign("/"):
            yield Operand("/", denominator(cursor, cursor.take()), place)
        elif starts_factor(cursor.peek()):
            yield Operand("*", factor(cursor), place)
        else:
            return


def denominator(cursor: Cursor, slash: Atom) -> Expr:
    below = [Operand("*", _signed_factor(cursor), 0)]
    if starts_factor(cursor.peek()) and cursor.reading.choose(slash, "It is not clear how far a / reaches."):
        while starts_factor(cursor.peek()):
            below.append(Operand("*", factor(cursor), 0))
    return joined(below)


def _signed_factor(cursor: Cursor) -> Expr:
    if cursor.at_sign(*SIGNS) and _is_minus(cursor):
        return -factor(cursor)
    return factor(cursor)


def factor(cursor: Cursor) -> Expr:
    reading = cursor.reading
    key = (cursor.place, reading.shadowed)
    if key not in cursor.factors:
        if reading.depth >= MAX_NESTING:
            raise TexError(f"The formula is nested more than {MAX_NESTING} deep, which is the limit.")
        reading.depth += 1
        try:
            cursor.factors[key] = (_with_postfixes(cursor, _primary(cursor), key[0]), cursor.place)
        finally:
            reading.depth -= 1
    value, cursor.place = cursor.factors[key]
    return value


def _with_postfixes(cursor: Cursor, value: Expr, start: int) -> Expr:
    for _ in range(MAX_NESTING):
        if cursor.at_sign("!"):
            mark = cursor.take()
            if cursor.at_sign("!"):
                raise TexError("The double factorial is not supported.", mark)
            value = call("factorial", value)
        elif cursor.at_sign("\\%"):
            cursor.take()
            value = value / 100
        elif cursor.at_shape(Shape.SCRIPT):
            base = cursor.since(start)
            for script in cursor.scripts():
                value = _scripted(cursor, value, base, script)
                base = [*base, script]
        else:
            return value
    raise TexError(f"A term may have at most {MAX_NESTING} scripts.", cursor.peek())


def _scripted(cursor: Cursor, value: Expr, base: list[Atom], script: Atom) -> Expr:
    mark = spell(script.inside)
    if mark == ("+",) and base[-1].is_bracket("(", "[", "\\{", "|") and base[-1] is base[0]:
        inside = value.args[0] if base[0].text == "|" and isinstance(value, Apply) else value
        return call("max", inside, ZERO)
    if script.text == "_" or (letters.is_label(script.inside) and not letters.is_transpose(script.inside)):
        if base[0].shape is Shape.DIGIT and script.text == "_":
            raise TexError("A number cannot have a subscript.", script)
        return verbatim([*base, script])
    return raised(cursor, value, script.inside, script)


def raised(cursor: Cursor, base: Expr, exponent: list[Atom], script: Atom) -> Expr:
    if letters.is_transpose(exponent):
        return Term(Kind.TRANSPOSE, ("\\top",), (base,))
    bare = script.stop - script.start == 2 and exponent[0].shape is Shape.DIGIT
    following = cursor.peek()
    if bare and following and following.shape is Shape.DIGIT and following.start == script.stop:
        doubt = "An exponent without braces takes only one digit."
        if not cursor.reading.choose(script, doubt):
            while cursor.at_shape(Shape.DIGIT):
                exponent = [*exponent, cursor.take()]
    power = expression(cursor, exponent, script)
    return call("exp", power) if base == E else base**power


def _primary(cursor: Cursor) -> Expr:
    following = cursor.peek(1)
    if cursor.at_shape(Shape.DIGIT) or (cursor.at_sign(".") and following and following.shape is Shape.DIGIT):
        return opaque.numeral_indicator(cursor) or _numeral(cursor)
    atom = cursor.take()
    match atom.shape:
        case Shape.LETTER | Shape.WORD:
            return letters.named(cursor, atom)
        case Shape.COMMAND:
            return _command(cursor, atom)
        case Shape.BRACKET if letters.is_applied_bracket(cursor, atom):
            return verbatim([atom, *opaque.take_arguments(cursor)])
        case Shape.BRACKET if _is_needless(atom) and not cursor.at_shape(Shape.SCRIPT):
            return verbatim([atom])
        case Shape.BRACKET:
            return bracketed(cursor, atom)
        case Shape.GROUP:
            return _group(cursor, atom)
        case Shape.TABLE:
            return verbatim([atom])
    if atom.is_sign("\\infty"):
        return Term(Kind.INFINITY, ("\\infty",))
    if atom.is_sign("\\surd"):
        return call("sqrt", factor(cursor))
    if atom.is_sign("\\#"):
        start = cursor.place
        factor(cursor)
        return Term(Kind.CARDINALITY, ("|", *spell(cursor.since(start)), "|"))
    if atom.is_among(_PREFIXES):
        return operators.applied(cursor, atom)
    raise unexpected(atom)


def _is_needless(bracket: Atom) -> bool:
    """[n] and {x} are a set, an integer part or a fractional part. Sized brackets may come from a macro."""
    is_one_letter = [atom.shape for atom in bracket.inside] == [Shape.LETTER]
    return is_one_letter and bracket.text in ("[", "\\{") and not bracket.size


def _digits(cursor: Cursor) -> str:
    digits = ""
    while (atom := cursor.peek()) and atom.shape is Shape.DIGIT and not (digits and atom.gap):
        digits += cursor.take().text
    return digits


def _numeral(cursor: Cursor) -> Expr:
    first = cursor.atoms[cursor.place]
    text = _digits(cursor)
    while atom := cursor.peek():
        place = cursor.place
        comma = atom.is_sign(",") and atom.size == "braced"
        if not (comma or atom.is_sign(".") or (atom.shape is Shape.DIGIT and atom.gap is Gap.THIN)):
            break
        cursor.place += atom.shape is Shape.SIGN
        digits = _digits(cursor)
        thousands = len(digits) == 3 and atom.text != "." and not (comma and text == "0")
        if thousands and not cursor.at_shape(Shape.SCRIPT):
            text += digits
        elif digits and atom.shape is Shape.SIGN and "." not in text:
            text += f".{digits}"
        else:
            cursor.place = place
            break
    if len(text) > MAX_DIGITS:
        raise TexError(f"A number may have at most {MAX_DIGITS:,} digits.", first)
    return _with_tail(cursor, Number(Fraction(text), text.lstrip("0") if text.isdigit() else text))


def _with_tail(cursor: Cursor, number: Number) -> Expr:
    """A mixed number or scientific notation, each of which prints just like a product."""
    atom, ahead = cursor.peek(), [cursor.peek(1), cursor.peek(2)]
    if atom and atom.shape is Shape.COMMAND and atom.text == "\\frac" and number.value.denominator == 1:
        numerals = all(part and all(a.shape is Shape.DIGIT for a in part) for part in atom.parts)
        if numerals and not cursor.reading.choose(atom, "A numeral before a fraction may be a mixed number."):
            return number + factor(cursor)
    if atom and atom.shape is Shape.LETTER and atom.text in ("e", "E") and ahead[0]:
        negative = ahead[0].is_sign("-")
        digit = ahead[negative]
        unspaced = digit and digit.shape is Shape.DIGIT and digit.start == atom.stop + negative
        if unspaced and not cursor.reading.choose(atom, "An e between numerals may be a power of ten."):
            cursor.place += 1 + negative
            power = _numeral(cursor)
            return number * Number(Fraction(10)) ** (-power if negative else power)
    return number


def _command(cursor: Cursor, atom: Atom) -> Expr:
    if atom.text in known.ACCENTS:
        return verbatim([atom, *opaque.take_arguments(cursor)])
    if atom.text == "\\frac" and opaque.is_derivative(*atom.parts):
        return opaque.derivative(cursor, atom)
    first, *second = (expression(cursor, part, atom) for part in atom.parts)
    if atom.text == "\\sqrt":
        return first ** (ONE / second[0]) if second else call("sqrt", first)
    return first / second[0] if atom.text == "\\frac" else call("binomial", first, second[0])


def _group(cursor: Cursor, atom: Atom) -> Expr:
    value = expression(cursor, atom.inside, atom)
    compound = isinstance(value, Apply) and value.op in ("+", "-", "*", "/", "neg")
    if compound and sum(part.shape is not Shape.SCRIPT for part in atom.inside) > 1:
        doubt = f"It is not clear whether {as_latex(spell(atom.inside))} is meant to be in brackets."
        if not cursor.reading.choose(atom, doubt):
            cursor.unwrap(atom)
            return _signed_factor(cursor)
    return value


def bracketed(cursor: Cursor, atom: Atom) -> Expr:
    if atom.text in _ROUNDING:
        return call(_ROUNDING[atom.text], expression(cursor, atom.inside, atom))
    if atom.text in ("|", "\\|"):
        return opaque.between_bars(cursor, atom)
    if atom.text == "\\langle":
        return opaque.inner_product(cursor, atom)
    is_set = any(part.is_among(known.RELATIONS) or part.is_sign(":", ";", "\\mid") for part in atom.inside)
    if is_set or len(split_at(atom.inside, ",", "|")) > 1 + sum(
        part.size == "braced" for part in atom.inside
    ):
        return verbatim([atom])
    if {atom.text, atom.closing} in ({"(", "]"}, {"[", ")"}):
        raise TexError(f"This {atom.text} is closed by {atom.closing}.", atom)
    return verbatim([atom]) if atom.text == "\\llbracket" else expression(cursor, atom.inside, atom)
