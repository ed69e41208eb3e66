"""Integrals, derivatives and gradients."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from symbound.elaborate.grammar.binders import with_summands
from symbound.elaborate.grammar.cursor import SIGNS, Cursor, other, starts_factor, with_spelling
from symbound.elaborate.grammar.domains import (
    Header,
    Ranging,
    closed_over,
    everything_depending,
    is_subject,
    mentions,
    ranging,
)
from symbound.elaborate.grammar.joining import multiplied
from symbound.elaborate.grammar.letters import applied, is_lone, with_more_arguments
from symbound.elaborate.grammar.names import inner, name_and_powers, spelled
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, has_relation, spell, split, split_at
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.symbols import called
from symbound.typed.terms import ONE, Apply, Binder, Constant, Term, Variable, bind, binder_of

DIFFERENTIALS = ("d", "\\mathrm{d}")


def _function_of(cursor: Cursor, one: Ranging, body: Term, limits: Sequence[Term] = ()) -> Binder:
    """Where no part of the body shows the variable, all of it is taken to depend on it."""
    if not mentions(body, one.members):
        body = everything_depending(cursor, one.variable, body)
    return closed_over(cursor, one, body, limits=limits)


def _differential(cursor: Cursor, place: int) -> bool:
    atoms = cursor.atoms[place : place + 2]
    return len(atoms) == 2 and atoms[0].text in DIFFERENTIALS and atoms[1].shape is Shape.LETTER


def _measured(atom: Atom) -> bool:
    """Whether it is the bracket of μ(dx)."""
    return (
        atom.is_bracket("(")
        and atom.inside[:1] != []
        and atom.inside[0].text in DIFFERENTIALS
        and (is_subject(atom.inside[1:]))
    )


def integral(cursor: Cursor, sign: Atom) -> Term:
    start = cursor.place - 1
    scripts = {script.text: script.inside for script in cursor.scripts()}
    first, unclosed = cursor.place, 1
    while unclosed and (atom := cursor.peek()):
        if unclosed == 1 and atom.text == "\\frac" and (parted := _differential_apart(cursor, atom)):
            cursor.atoms[cursor.place : cursor.place + 1] = parted
            cursor.seen.clear()
        unclosed += atom.is_sign("\\int") - (_differential(cursor, cursor.place) or _measured(atom))
        cursor.take()
    last = cursor.place - 1
    if unclosed or sign.text != "\\int":
        cursor.place = first
        return _undelimited(cursor, start, scripts)
    measure: Term | None
    if _measured(cursor.atoms[last]):
        subject = cursor.atoms[last].inside[1:]
        end = max(
            (at for at in range(first, last) if cursor.atoms[at].shape is not Shape.SCRIPT), default=first
        )
        one, measure = ranging(cursor, [subject]), inner(cursor, cursor.atoms[end:last])
    else:
        end, (one, measure) = last, _integrator(cursor)
    if end == first and starts_factor(cursor.peek()):
        return _after_its_differential(cursor, sign, scripts, one, measure)
    integrand = cursor.atoms[first:end]
    integrand = integrand[:-1] if integrand and integrand[-1].is_sign("\\cdot") else integrand
    with cursor.reading.binding(one.members):
        body = cursor.expression(integrand) if integrand else ONE
        region = _region(cursor, scripts, one)
    if measure is None and body.free and not mentions(body, one.members):
        # In ∫ f dμ the letter after the d is a measure, and not the variable.
        one, measure = (Ranging(Variable("")), one.variable) if _names_a_measure(one) else (one, None)
    domain = region if measure is None else Apply(ops.AGAINST, region, measure)
    if _differential(cursor, cursor.place):
        # One sign for several variables.
        while _differential(cursor, cursor.place):
            cursor.take()
            _integrator(cursor)
        return spelled(cursor.since(start))
    limits = region.args if region.op is ops.BETWEEN else ()
    return Apply(ops.INTEGRAL, domain, _function_of(cursor, one, body, limits))


def _differential_apart(cursor: Cursor, fraction: Atom) -> list[Atom]:
    """The fraction in ∫ f dx/g without its dx, and then the dx, if the integral has no other and ends there."""
    (above, below), rest = fraction.parts, cursor.atoms[cursor.place + 1 :]
    ends_there = not rest or rest[0].is_sign(*SIGNS, ",")
    own = takewhile(lambda atom: not atom.is_sign("\\int"), rest)
    if (
        not ends_there
        or len(above) < 2
        or not (above[-2].text in DIFFERENTIALS and above[-1].shape is Shape.LETTER)
        or any(atom.is_sign(*SIGNS) for atom in above)
        or any(piece in DIFFERENTIALS for piece in spell([*above[:-2], *below, *own]))
        or above[-1].text not in spell(below)
    ):
        return []
    numerator = above[:-2] or [replace(above[0], shape=Shape.DIGIT, text="1")]
    return [replace(fraction, parts=(numerator, below)), *above[-2:]]


def _after_its_differential(
    cursor: Cursor, sign: Atom, scripts: dict[str, list[Atom]], one: Ranging, measure: Term | None
) -> Term:
    """The integrand of ∫ dx f(x) reaches as far as that of a sum."""
    with cursor.reading.binding(one.members):
        operands = list(cursor.factors())
        body = with_summands(cursor, multiplied(cursor.reading, operands), Header([one]), sign)
        region = _region(cursor, scripts, one)
    is_several = any(atom.text in DIFFERENTIALS for atom in cursor.atoms[operands[0].place :][:1])
    if is_several or not mentions(operands[-1].value, one.members):
        raise TexError("It is not clear where the integrand after this differential ends.", sign)
    domain = region if measure is None else Apply(ops.AGAINST, region, measure)
    return Apply(ops.INTEGRAL, domain, closed_over(cursor, one, body))


def evaluated(cursor: Cursor, value: Term) -> Term:
    """A derivative at the point that a bar with a subscript such as x = a gives. Anything else is left."""
    script = cursor.peek(1)
    is_last = script is not None and script.text == "_" and cursor.peek(2) is None
    sides = split_at(script.inside, "=") if script and is_last else []
    if value.op not in ops.DERIVATIVES or len(sides) != 2 or not is_subject(sides[0]):
        return value
    function = binder_of(value)
    if not (value.args[0] == function.variable == cursor.expression(sides[0])):
        return value
    cursor.place += 2
    return with_spelling(Apply(value.op, cursor.expression(sides[1], script), function), cursor.atoms)


def _names_a_measure(one: Ranging) -> bool:
    return len(one.variable.name) > 1 or one.variable.name.isupper()


def _integrator(cursor: Cursor) -> tuple[Ranging, Term | None]:
    """What follows the d: a variable, a measure at a variable, or a process such as W_t."""
    start, letter = cursor.place, cursor.take()
    name, powers = name_and_powers(cursor, letter)
    if powers:
        raise TexError("A differential has a power.", letter)
    if (bracket := cursor.bracket("(")) and all(map(is_subject, items := split_at(bracket.inside, ","))):
        cursor.take()
        return ranging(cursor, items), name.symbol
    if (
        letter.text[-2:].strip("}").isupper()
        and len(name.indices) == 1
        and isinstance(name.indices[0], Variable)
    ):
        time = name.indices[0]
        return Ranging(time, members=frozenset({time.name})), other(name.pattern.replace("#", "\\cdot"))
    return ranging(cursor, [cursor.since(start)]), None


def _region(cursor: Cursor, scripts: dict[str, list[Atom]], one: Ranging) -> Term:
    below, above = scripts.get("_", []), scripts.get("^", [])
    everywhere = Apply(ops.UNSTATED, label=one.variable.name)
    if below and above:
        return Apply(ops.BETWEEN, cursor.expression(split_at(below, "=")[-1]), cursor.expression(above))
    if above:
        raise TexError("An integral has no lower limit.", above[0])
    if has_relation(below):
        return Apply(ops.WHERE, everywhere, closed_over(cursor, one, inner(cursor, below)))
    return cursor.collection(below) if below else everywhere


def _undelimited(cursor: Cursor, start: int, scripts: dict[str, list[Atom]]) -> Term:
    """An integral with no differential, or with several for one sign."""
    one = Ranging(Variable(""))
    body = multiplied(cursor.reading, cursor.factors())
    if cursor.atoms[start].text != "\\int":
        return spelled(cursor.since(start))
    return Apply(ops.INTEGRAL, _region(cursor, scripts, one), _function_of(cursor, one, body))


def _derivative(cursor: Cursor, op: Operator, subject: Atoms, body: Term) -> Term:
    one = ranging(cursor, [subject])
    return Apply(op, one.symbol or one.variable, _function_of(cursor, one, body))


def is_derivative(above: Atoms, below: Atoms) -> bool:
    if not above or len(below) < 2 or above[0].text != below[0].text:
        return False
    return above[0].text == "\\partial" or (above[0].text in DIFFERENTIALS and below[1].shape is Shape.LETTER)


def quotient_of_differentials(cursor: Cursor, fraction: Atom) -> Term:
    start, (above, below) = cursor.place - 1, fraction.parts
    order = spell(above[1].inside) if len(above) > 1 and above[1].shape is Shape.SCRIPT else ()
    operand = above[1 + bool(order) :]
    body = cursor.expression(operand) if operand else multiplied(cursor.reading, cursor.factors())
    subjects = split(below[1:], lambda atom: atom.text == below[0].text)[0]
    if order == ("2",) and len(subjects) == 1 and spell(subjects[0][-1:]) == ("^", "{", "2", "}"):
        subjects = [subjects[0][:-1]] * 2
    is_evaluated = operand and (bracket := cursor.bracket("(")) and is_lone(bracket.inside)
    if is_evaluated:
        cursor.take()
    if is_evaluated or order not in ((), ("2",)) or len(subjects) != 1 + bool(order):
        return spelled(cursor.since(start))
    for subject in subjects:
        if not is_subject(subject) or subject[0].shape is Shape.BRACKET:
            return spelled(cursor.since(start))
        body = _derivative(cursor, ops.DERIVATIVE, subject, body)
    return body


def gradient(cursor: Cursor, sign: Atom) -> Term:
    """∇ or ∂, with what it applies to."""
    start = cursor.place - 1
    scripts = {script.text: script.inside for script in cursor.scripts()}
    order, subject = spell(scripts.get("^", ())), scripts.get("_", [])
    operand = cursor.peek()
    if operand and operand.shape is Shape.LETTER and "E" not in operand.text:
        name, powers = name_and_powers(cursor, cursor.take())
        body = name.symbol
        if cursor.bracket("(") and not powers:
            body = with_more_arguments(cursor, applied(cursor, body, cursor.take()))
        elif powers:
            cursor.place += bool(cursor.bracket("("))
            return spelled(cursor.since(start))
    elif operand and operand.shape in (Shape.BRACKET, Shape.WORD):
        body = cursor.factor()
    else:
        body = multiplied(cursor.reading, cursor.factors())
    op = ops.SECOND_DERIVATIVE if order else ops.DERIVATIVE
    if order not in ((), ("2",)) or (subject and not is_subject(subject)):
        return spelled(cursor.since(start))
    if subject and subject[0].shape is not Shape.BRACKET:
        return _derivative(cursor, op, subject, body)
    if sign.is_sign("\\nabla") and not subject and body.op is ops.CALL and len(body.args) == 3:
        point = Variable("")
        return Apply(op, body.args[2], bind(point, called(body.args[1], point)))
    # The variable is not named, so nothing inside may be replaced by what it equals.
    unnamed = Ranging(Variable(""))
    return Apply(
        op, spelled(subject) if subject else Constant(sign.text), _function_of(cursor, unnamed, body)
    )
