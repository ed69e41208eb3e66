"""Named functions such as log and tr, and how far the argument reaches when no bracket says."""

from symbound.elaborate.grammar.cursor import BRACKETS, Cursor, Operand, is_operator, starts_factor
from symbound.elaborate.grammar.joining import multiplied
from symbound.elaborate.grammar.letters import applied, has_several_arguments
from symbound.elaborate.grammar.names import Name, script_name
from symbound.tex.atoms import Atom, Gap, Shape, spell
from symbound.typed import operators as ops
from symbound.typed.symbols import called
from symbound.typed.terms import TWO, ZERO, Apply, Term, numeral

UNSAID_BASE = "\\log"
"""The label of a logarithm whose base the paper may have set."""
_LOGARITHMS = ("\\log", "\\ln", "\\lg")


def scalar_function(cursor: Cursor, function: Atom) -> Term:
    start = cursor.place
    scripts = cursor.scripts()
    marks = {script.text: spell(script.inside) for script in scripts}
    upper, is_logarithm = marks.get("^") or ("",), function.text in _LOGARITHMS
    is_inverse = upper == ("-", "1") and not (
        is_logarithm and cursor.reading.choose(function, "A -1 may mean the inverse.")
    )
    if is_inverse or upper[0] in ("(", "*", "\\star", "'") or ("_" in marks and not is_logarithm):
        cursor.place = start
        return unbracketed_call(cursor, function)
    inside = argument(cursor, function)
    value: Term = Apply(ops.LOG if is_logarithm else ops.SCALAR[function.text[1:]], inside)
    if marks.get("_", ("+",)) == ("+",) and function.text == "\\log":
        value = Apply(ops.LOG, inside, label=UNSAID_BASE)
    elif marks.get("_", ("+",)) == ("+",) and function.text == "\\lg":
        is_binary = cursor.reading.choose("lg", "\\lg may have base 2 or 10.")
        value = value / Apply(ops.LOG, TWO if is_binary else numeral(10))
    for script in scripts:
        if spell(script.inside) == ("+",):
            value = Apply(ops.MAX, value, ZERO)
        elif script.text == "^":
            value = value ** cursor.expression(script.inside, script)
        elif spell(script.inside) == ("2",):
            value = Apply(ops.SCALAR["log2"], inside)
        else:
            value = value / Apply(ops.LOG, cursor.expression(script.inside, script))
    return value


def argument(cursor: Cursor, function: Atom) -> Term:
    doubt = f"It is not clear how far the argument of {function.text} reaches."
    if bracket := cursor.bracket(*BRACKETS):
        after = cursor.peek(1)
        has_power = after and after.shape is Shape.SCRIPT and function.text in _LOGARITHMS
        if (after and after.is_sign("!")) or (has_power and not cursor.reading.choose(bracket, doubt)):
            return cursor.factor()
        return cursor.expression(cursor.take().inside, bracket)
    if cursor.at_shape(Shape.GROUP):
        group = cursor.atoms[cursor.place]
        if not ((after := cursor.peek(1)) and after.shape is Shape.SCRIPT):
            return cursor.expression(cursor.take().inside, group)
    start = cursor.place
    taken = [Operand("", cursor.factor(), start)]
    while (atom := cursor.peek()) and not is_operator(cursor.atoms[start]):
        light = all(_is_light(earlier) for earlier in cursor.since(start))
        if atom.is_sign("/"):
            if not light or is_operator(cursor.peek(1)) or not cursor.reading.choose((function, atom), doubt):
                break
            taken.append(Operand("/", cursor.denominator(), start))
        elif not starts_factor(atom) or is_operator(atom):
            break
        elif (light and _is_light(atom) and atom.gap is Gap.NONE and not _is_called(cursor)) or (
            not cursor.reading.choose(function, doubt)
        ):
            taken.append(Operand("", cursor.factor(), start))
        else:
            break
    return multiplied(cursor.reading, taken)


def _is_light(atom: Atom) -> bool:
    """What authors run together after a logarithm, as in log 2n|F|."""
    is_subscript = atom.shape is Shape.SCRIPT and atom.text == "_"
    return (
        atom.shape in (Shape.DIGIT, Shape.LETTER) or is_subscript or atom.is_bracket("|") or atom.is_sign(".")
    )


def _is_called(cursor: Cursor) -> bool:
    rest = cursor.atoms[cursor.place + 1 :]
    following = next((atom for atom in rest if atom.shape is not Shape.SCRIPT), None)
    return following is not None and following.is_bracket("(", "[")


def unbracketed_call(cursor: Cursor, function: Atom) -> Term:
    """A named function that needs no brackets, such as sin or tr. A numeral above it is a power."""
    name, power = Name(spell([function])[0].replace("#", "")), None
    for script in cursor.scripts():
        if script.text == "^" and function.shape is Shape.SIGN and spell(script.inside) in (("2",), ("3",)):
            power = cursor.expression(script.inside, script)
        else:
            name = name.then(script.text, script_name(cursor, script.inside))
    bracket, is_of_a_matrix = cursor.bracket(*BRACKETS), function.text in ("tr", "Tr", "trace", "\\det")
    if bracket and (has_several_arguments(bracket.inside) or (bracket.text == "\\{" and not is_of_a_matrix)):
        value = applied(cursor, name.symbol, cursor.take())
    else:
        value = called(name.symbol, argument(cursor, function))
    return value**power if power else value
