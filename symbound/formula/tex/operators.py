"""Operators that stand before their operand, and how far each one reaches when no bracket says."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile

from symbound.formula.nodes import ZERO, Expr, call
from symbound.formula.tex import letters, opaque, parser
from symbound.formula.tex.arrays import is_vector
from symbound.formula.tex.binders import Binder, binder_of
from symbound.formula.tex.cursor import Cursor
from symbound.formula.tex.terms import Kind, Term, descend, differs, free_letters, outer_terms, verbatim
from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Gap,
    Shape,
    Spelling,
    TexError,
    bare_letter,
    letters_in,
    spell,
    split,
    split_at,
)

_KINDS = {"\\sum": Kind.SUM, "\\prod": Kind.PRODUCT} | {
    **dict.fromkeys(("\\sup", "\\max"), Kind.SUPREMUM),
    **dict.fromkeys(("\\inf", "\\min"), Kind.INFIMUM),
}
_EXPECTATIONS = ("\\mathbb{E}", "\\mathrm{E}", "\\mathsf{E}", "\\mathbf{E}")
_PROBABILITIES = ("P", "\\mathrm{P}", "\\mathsf{P}", "\\mathbf{P}", "Prob", "\\mathbb{P}")
_INDICATORS = (
    "\\mathbb{1}",
    "\\mathbf{1}",
    "\\boldsymbol{1}",
    "\\mathbb{I}",
    "\\mathbf{I}",
    "I",
    "\\mathrm{I}",
)
TAKE_EVENTS = frozenset({"\\Pr", *_EXPECTATIONS, *_PROBABILITIES, *_INDICATORS})
_EXPONENTS = frozenset("kmnpqr")
_ANY_BRACKET = ("(", "[", "\\{")


def applied(cursor: Cursor, operator: Atom) -> Expr:
    start = cursor.place - 1
    name = operator.text
    if name in known.SCALAR_FUNCTIONS:
        return _scalar_function(cursor, operator)
    if name == "\\Pr":
        return _probability(cursor, start)
    if name in ("\\nabla", "\\partial"):
        cursor.scripts()
        operand = cursor.peek()
        simple = operand and operand.shape in (Shape.LETTER, Shape.WORD, Shape.BRACKET)
        return _differentiated(cursor, start, single=bool(simple))
    if name in known.OPAQUE_FUNCTIONS:
        cursor.scripts()
        return unbracketed_call(cursor, cursor.since(start))
    if name == "\\arg" and cursor.at_sign("\\min", "\\max"):
        cursor.take()
    listed = cursor.bracket(*_ANY_BRACKET)
    if name in ("\\min", "\\max") and listed and _is_list(listed.inside):
        return call(
            name[1:], *(parser.expression(cursor, run, listed) for run in split_at(cursor.take().inside, ","))
        )
    if name.endswith("int"):
        return _integral(cursor, start)
    return _big_operator(cursor, _KINDS.get(name, Kind.LIMIT), start)


def _is_list(atoms: Atoms) -> bool:
    is_plain = not opaque.has_relation(atoms) and not any(a.is_sign("\\dots", *opaque.GIVEN) for a in atoms)
    return is_plain and len(split_at(atoms, ",")) > 1


def _differentiated(cursor: Cursor, start: int, *, single: bool) -> Term:
    head = spell(cursor.since(start))
    if not single:
        parser.product(cursor)
        return verbatim(cursor.since(start))
    operand = cursor.take()
    if operand.text in _EXPECTATIONS:
        cursor.place -= 1
        return _differentiated(cursor, start, single=False)
    if operand.shape is not Shape.BRACKET:
        head += spell([operand, *cursor.scripts()])
        if cursor.bracket("("):
            return opaque.as_written(
                opaque.applied_to(cursor, Kind.CALL, head, cursor.take()), cursor.since(start)
            )
    elif (power := cursor.peek()) and power.shape is Shape.SCRIPT:
        cursor.scripts()
    opaque.take_arguments(cursor)
    return verbatim(cursor.since(start))


def _is_operator(atom: Atom | None) -> bool:
    if atom is None:
        return False
    named = atom.size == "operator" or atom.text in (*_EXPECTATIONS, "\\mathbb{P}", *known.OPERATOR_WORDS)
    return named or atom.is_among(known.NAMED_OPERATORS)


def _scalar_function(cursor: Cursor, function: Atom) -> Expr:
    start = cursor.place - 1
    scripts = cursor.scripts()
    name, marks = function.text[1:], {script.text: spell(script.inside) for script in scripts}
    upper = marks.get("^", ("",)) or ("",)
    if upper[0] in ("(", "*", "\\star", "'") or ("_" in marks and name not in ("log", "lg")):
        return unbracketed_call(cursor, cursor.since(start))
    if upper == ("-", "1") and (
        name != "log" or not cursor.reading.choose(function, "A -1 may mean the inverse.")
    ):
        return unbracketed_call(cursor, cursor.since(start))
    argument = _argument(cursor, function)
    value = call("log" if name == "lg" else name, argument)
    if name == "lg":
        value = value / call("log", 2 if cursor.reading.choose("lg", "\\lg may have base 2 or 10.") else 10)
    for script in scripts:
        if spell(script.inside) == ("+",):
            value = call("max", value, ZERO)
        elif script.text == "^":
            value = value ** parser.expression(cursor, script.inside, script)
        elif spell(script.inside) == ("2",):
            value = call("log2", argument)
        else:
            value = value / call("log", parser.expression(cursor, script.inside, script))
    return value


def _argument(cursor: Cursor, function: Atom) -> Expr:
    doubt = f"It is not clear how far the argument of {function.text} reaches."
    if bracket := cursor.bracket(*_ANY_BRACKET):
        after = cursor.peek(1)
        has_power = after and after.shape is Shape.SCRIPT and function.text in ("\\log", "\\lg")
        if (after and after.is_sign("!")) or (has_power and not cursor.reading.choose(bracket, doubt)):
            return parser.factor(cursor)
        return parser.bracketed(cursor, cursor.take())
    if cursor.at_shape(Shape.GROUP):
        group = cursor.atoms[cursor.place]
        if not ((after := cursor.peek(1)) and after.shape is Shape.SCRIPT):
            return parser.expression(cursor, cursor.take().inside, group)
    start = cursor.place
    taken = [parser.Operand("*", parser.factor(cursor), start)]
    while (atom := cursor.peek()) and not _is_operator(cursor.atoms[start]):
        light = all(_is_light(earlier) for earlier in cursor.since(start))
        if atom.is_sign("/"):
            if (
                not light
                or _is_operator(cursor.peek(1))
                or not cursor.reading.choose((function, atom), doubt)
            ):
                break
            taken.append(parser.Operand("/", parser.denominator(cursor, cursor.take()), start))
        elif not parser.starts_factor(atom) or _is_operator(atom):
            break
        elif (light and _is_light(atom) and atom.gap is Gap.NONE and not _is_called(cursor)) or (
            not cursor.reading.choose(function, doubt)
        ):
            taken.append(parser.Operand("*", parser.factor(cursor), start))
        else:
            break
    return parser.joined(taken)


def _is_light(atom: Atom) -> bool:
    """What authors run together after a logarithm, as in log 2n|F|."""
    is_subscript = atom.shape is Shape.SCRIPT and atom.text == "_"
    return (
        atom.shape in (Shape.DIGIT, Shape.LETTER) or is_subscript or atom.is_bracket("|") or atom.is_sign(".")
    )


def _is_called(cursor: Cursor) -> bool:
    following = next(
        (atom for atom in cursor.atoms[cursor.place + 1 :] if atom.shape is not Shape.SCRIPT), None
    )
    return following is not None and following.is_bracket("(", "[")


def unbracketed_call(cursor: Cursor, name: Atoms) -> Term:
    """A named function that needs no brackets, such as sin or tr."""
    start = cursor.place - len(name)
    if (word := name[0].text.replace(" ", "").lower()) in ("argmin", "argmax", "esssup"):
        cursor.place = start + 1
        term = _big_operator(cursor, Kind.LIMIT, start)
        return replace(term, head=("\\arg", f"\\{word[3:]}", *term.head[1:])) if word != "esssup" else term
    if cursor.bracket(*_ANY_BRACKET):
        term = opaque.applied_to(cursor, Kind.CALL, spell(name), cursor.take())
    else:
        term = Term(
            Kind.CALL, (*spell(name), "(", ")"), (_argument(cursor, name[0]),), opaque.varied_by(spell(name))
        )
    return opaque.as_written(term, cursor.since(start))


def probabilistic(cursor: Cursor, letter: Atom) -> Expr | None:
    """The expectation, probability or indicator that starts with this letter, if it is one."""
    name, start = letter.text, cursor.place - 1
    if name not in (*_EXPECTATIONS, *_PROBABILITIES, *_INDICATORS, "E"):
        return None
    scripts = cursor.scripts()
    bracket = cursor.bracket(*_ANY_BRACKET)
    operand_follows = parser.starts_factor(cursor.peek())
    cursor.place = start + 1
    inside = split_at(bracket.inside, *opaque.GIVEN)[0] if bracket else []
    is_event = opaque.has_relation(inside)
    if name in _PROBABILITIES:
        # ℙ(f) is the mean of f in the notation of empirical processes.
        of_a_set = name == "\\mathbb{P}" and inside and not inside[0].text.lstrip("\\").islower()
        return _probability(cursor, start) if is_event or of_a_set else None
    if name in _INDICATORS:
        below = scripts[0].inside if scripts else []
        named_set = below and (opaque.has_relation(below) or below[0].is_bracket("\\{", "[", "("))
        if not (is_event or named_set or (name == "\\mathbb{1}" and bracket)):
            return None
        head = ("1", *spell(cursor.scripts()))
        if is_event or not named_set:
            return opaque.as_written(
                opaque.applied_to(cursor, Kind.INDICATOR, head, cursor.take()), cursor.since(start)
            )
        return Term(Kind.INDICATOR, head + spell(opaque.take_arguments(cursor)))
    sure = name in _EXPECTATIONS[:3] and operand_follows
    square = bracket and bracket.text == "[" and (name,) not in cursor.reading.notation.alone
    return _expectation(cursor, start) if sure or square else None


def _probability(cursor: Cursor, start: int) -> Term:
    scripts = cursor.scripts()
    head = ("\\Pr", *spell(scripts))
    if not cursor.bracket(*_ANY_BRACKET):
        raise TexError("The event of a probability needs brackets.", cursor.atoms[start])
    term = opaque.applied_to(cursor, Kind.PROBABILITY, head, cursor.take())
    binds = term.binds | binder_of(cursor, scripts, Kind.PROBABILITY).binds
    return opaque.as_written(replace(term, binds=binds), cursor.since(start))


@contextmanager
def _binding(cursor: Cursor, binds: frozenset[str]) -> Iterator[None]:
    before = cursor.reading.shadowed
    cursor.reading.shadowed = before | (binds & letters.CONSTANTS.keys())
    try:
        yield
    finally:
        cursor.reading.shadowed = before


def _is_power_of_a_mean(cursor: Cursor, script: Atom) -> bool:
    """A superscript may also name a measure, a policy or a starting point."""
    if script.text != "^" or not script.inside:
        return False
    first = script.inside[0]
    if first.shape is Shape.DIGIT or first.is_sign("-") or first.text == "\\frac":
        return True
    doubt = "The superscript of an expectation may be a label or a power."
    return first.text in _EXPONENTS and cursor.reading.choose(script, doubt)


def _expectation(cursor: Cursor, start: int) -> Expr:
    operator, scripts = cursor.atoms[start], cursor.scripts()
    power = scripts.pop() if scripts and _is_power_of_a_mean(cursor, scripts[-1]) else None
    binds = binder_of(cursor, scripts, Kind.EXPECTATION).binds
    head = ("\\mathbb{E}", *spell(scripts))
    doubt = "It is not clear how far an expectation reaches."
    with _binding(cursor, binds):
        bracket, after = cursor.bracket(*_ANY_BRACKET), cursor.peek(1)
        closed = bracket is not None
        if bracket and after and len(split_at(bracket.inside, *opaque.GIVEN)) == 1:
            has_power = after.shape is Shape.SCRIPT
            is_sum = any(atom.is_sign(*parser.SIGNS) for atom in bracket.inside)
            goes_on = has_power or (parser.starts_factor(after) and not _is_operator(after))
            if goes_on and (bracket.text == "(" or (has_power and is_sum)):
                closed = cursor.reading.choose(("reach", head, spell([bracket, after])), doubt)
        if closed:
            (body, *_), given = split(cursor.take().inside, lambda atom: atom.is_sign(*opaque.GIVEN))
            if bracket and given:
                head += ("|", *spell(bracket.inside[len(body) + 1 :]))
            value = opaque.inner(cursor, body)
        else:
            value = _until_next_expectation(cursor)
            value = _with_summands(cursor, value, Binder(spell(scripts), binds), operator)
    mean = Term(Kind.EXPECTATION, head, (value,), binds)
    if power:
        return mean ** parser.expression(cursor, power.inside, power)
    return opaque.as_written(mean, cursor.since(start))


def _until_next_expectation(cursor: Cursor) -> Expr:
    taken = []
    for operand in parser.factors(cursor):
        taken.append(operand)
        following = cursor.peek(cursor.at_sign("\\cdot", "/"))
        if following and following.text in (*_EXPECTATIONS, "\\Pr", "\\mathbb{P}"):
            break
    return parser.joined(taken)


def _big_operator(cursor: Cursor, kind: Kind, start: int) -> Term:
    operator, name = cursor.atoms[start], spell(cursor.since(start))
    binder = binder_of(cursor, cursor.scripts(), kind)
    with _binding(cursor, binder.binds):
        body = _with_summands(cursor, _factors_in_reach(cursor, kind, binder, operator), binder, operator)
    if binder.skipped:
        body = differs(binder.index, binder.skipped) * body
    # No one takes the supremum of a constant: its letters depend on the index without saying so.
    is_implicit = kind not in (Kind.SUM, Kind.PRODUCT) and not binder.binds & free_letters(body)
    binds = binder.binds | (free_letters(body) if binder.is_vague or is_implicit else frozenset())
    term = Term(kind, name + binder.head, (body, *binder.limits), binds, binder.index)
    return opaque.as_written(term, cursor.since(start))


def _factors_in_reach(cursor: Cursor, kind: Kind, binder: Binder, operator: Atom) -> Expr:
    operands = list(parser.factors(cursor))
    if kind is Kind.SUM:
        return parser.joined(operands)
    reach = _last_use(operands, binder) or 1
    if isinstance(last := operands[reach - 1].value, Term) and last.kind is Kind.TRANSPOSE:
        # A row goes on to the vector that closes it.
        reach = next(
            (at + 1 for at in range(reach, len(operands)) if _has_a_vector(operands[at].value)), reach
        )
    if reach < len(operands):
        place = operands[reach].place
        apart = cursor.atoms[place].is_sign("\\cdot") or _is_operator(cursor.atoms[place])
        if (apart and not binder.is_vague) or cursor.reading.choose(operator, _doubt(operator)):
            cursor.place = place
            del operands[reach:]
    return parser.joined(operands)


def _has_a_vector(value: Expr) -> bool:
    return any(map(is_vector, outer_terms(value)))


def _doubt(operator: Atom) -> str:
    return f"It is not clear how far {operator.text} reaches."


def _last_use(operands: "list[parser.Operand]", binder: Binder) -> int:
    """How many operands it takes to hold every use of a bound letter."""
    uses = [count for count, operand in enumerate(operands, 1) if _uses(operand.value, binder)]
    return max(uses, default=0)


def _uses(value: Expr, binder: Binder) -> bool:
    """Not under an operator with the same scripts, which binds the letter again."""
    return any(
        free_letters(term) & binder.binds
        and not (binder.head and term.binds and term.head[1:] == binder.head)
        for term in outer_terms(value)
    )


def _with_summands(cursor: Cursor, body: Expr, binder: Binder, operator: Atom) -> Expr:
    """An operator stops at + or -, unless what follows still uses its index."""
    end = cursor.place
    if not binder.binds or not cursor.at_sign(*parser.SIGNS):
        return body
    summands = list(parser.more_summands(cursor))
    reach = _last_use(summands, binder)
    if reach and _only_iterates_follow(cursor, operator, binder.index, body, summands):
        reach = 0
    used_before = binder.index in letters_in(spell(_before_operators(cursor)))
    is_sure = binder.index and not used_before and all(summand.value != body for summand in summands)
    if not reach or not (is_sure or cursor.reading.choose((operator, "+"), _doubt(operator))):
        cursor.place = end
        return body
    if reach < len(summands) and (
        operator.text not in ("\\sum", "\\prod")
        or cursor.atoms[summands[reach].place + 1].text == operator.text
        or cursor.reading.choose((operator, "rest"), _doubt(operator))
    ):
        cursor.place = summands[reach].place
        del summands[reach:]
    return parser.joined([parser.Operand("+", body, end), *summands])


def _only_iterates_follow(
    cursor: Cursor, operator: Atom, index: str, body: Expr, summands: "list[parser.Operand]"
) -> bool:
    """In f(w_t) - min_w f(w) + g(w_t), the w_t was there before w was bound, so it is no part of w."""

    def subscripts(*spellings: Spelling) -> set[str]:
        """The first piece of each subscript that the letter has, and "" where it has none."""
        return {
            "".join(spelling[at + 3 : at + 4]) if spelling[at + 1 : at + 2] == ("_",) else ""
            for spelling in spellings
            for at, piece in enumerate(spelling)
            if bare_letter(piece) == index
        }

    def heads(*formulas: Expr) -> list[Spelling]:
        return [node.head for node in descend(*formulas) if isinstance(node, Term)]

    before = spell(list(takewhile(lambda atom: atom is not operator, cursor.atoms)))
    after = subscripts(*heads(*(summand.value for summand in summands)))
    return "" not in after and after == subscripts(before) and subscripts(*heads(body)) == {""}


def _before_operators(cursor: Cursor) -> list[Atom]:
    plain = []
    for atom in cursor.atoms:
        if atom.is_among(known.BIG_OPERATORS) or atom.text.lower() in ("argmin", "argmax"):
            break
        plain += [atom] if atom.shape in (Shape.LETTER, Shape.SCRIPT) else []
    return plain


def _integral(cursor: Cursor, start: int) -> Term:
    cursor.scripts()
    head, first, unclosed = spell(cursor.since(start)), cursor.place, 1
    while unclosed and (atom := cursor.peek()):
        cursor.take()
        variable = cursor.peek()
        unclosed += atom.is_sign("\\int")
        if atom.text in opaque.DIFFERENTIALS and variable and variable.shape is Shape.LETTER:
            unclosed -= 1
    last = cursor.place - 1
    if unclosed or last == first:
        cursor.place = first
        parser.product(cursor)
        return verbatim(cursor.since(start))
    while True:
        cursor.take()
        cursor.scripts()
        opaque.take_arguments(cursor)
        atom, variable = cursor.peek(), cursor.peek(1)
        if not (atom and atom.text in opaque.DIFFERENTIALS and variable and variable.shape is Shape.LETTER):
            break
        cursor.take()
    measure = spell(cursor.atoms[last + 1 : cursor.place])
    body = opaque.inner(cursor, cursor.atoms[first:last])
    is_implicit = not letters_in(measure) & free_letters(body)
    binds = letters_in(measure) | (free_letters(body) if is_implicit else frozenset())
    return opaque.as_written(
        Term(Kind.INTEGRAL, (*head, "\\,", *measure), (body,), binds), cursor.since(start)
    )
