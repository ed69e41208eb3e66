"""Sums, products, extrema and limits, and how far each one reaches when no bracket says."""

from collections.abc import Sequence
from itertools import takewhile

from symbound.elaborate import spelling
from symbound.elaborate.grammar.cursor import (
    BRACKETS,
    GIVEN,
    SIGNS,
    Cursor,
    Operand,
    is_operator,
    other,
    starts_factor,
)
from symbound.elaborate.grammar.domains import Header, closed, header_of, is_subject, mentions
from symbound.elaborate.grammar.joining import items, multiplied, summed
from symbound.elaborate.grammar.names import inner
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, has_relation, letters_in, spell, split_at
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.symbols import head, opened, shown, stem, stems_in, symbols_in
from symbound.typed.terms import DOTS, Apply, Binder, Term, Variable, bind, binder_of
from symbound.typed.types import PROPOSITION

OPERATORS = {
    **{"\\sum": ops.SUM, "\\prod": ops.PRODUCT, "\\bigcup": ops.UNION, "\\bigcap": ops.INTERSECTION},
    **dict.fromkeys(("\\sup", "\\max", "\\bigvee"), ops.SUPREMUM),
    **dict.fromkeys(("\\inf", "\\min", "\\bigwedge"), ops.INFIMUM),
    **dict.fromkeys(("\\bigotimes", "\\bigoplus", "\\bigodot", "\\bigsqcup"), ops.MAPPING),
    **dict.fromkeys(("\\lim", "\\limsup", "\\liminf", "esssup"), ops.LIMIT),
    **{"argmin": ops.ARGMIN, "argmax": ops.ARGMAX},
}
TYPED_AS_LETTERS = {"\\Sigma": "\\sum", "\\Pi": "\\prod"}
_OF_EVENTS = {
    "\\bigcup": ops.EXISTS,
    "\\bigvee": ops.EXISTS,
    "\\bigcap": ops.FOR_ALL,
    "\\bigwedge": ops.FOR_ALL,
}
_LATTICE = ("\\bigvee", "\\bigwedge")


def big_operator(cursor: Cursor, operator: Atom, name: str) -> Term:
    op = OPERATORS[name]
    bracket = cursor.bracket(*BRACKETS)
    is_extremum = op in (ops.SUPREMUM, ops.INFIMUM) and name not in _LATTICE
    if is_extremum and bracket and (listed := _of_a_list(cursor, op, bracket)):
        cursor.take()
        return listed
    scripts = {script.text: script.inside for script in cursor.scripts()}
    header = header_of(cursor, scripts.get("_", ()), scripts.get("^", ()), op)
    with cursor.reading.binding(header.names):
        body = with_summands(cursor, _factors_in_reach(cursor, op, header, operator), header, operator)
    if name in _OF_EVENTS and body.type == PROPOSITION:
        return closed(cursor, _OF_EVENTS[name], header, body)
    if name in _LATTICE:
        cursor.reading.guesses[f"${name}$ is ${op.pattern}$"] = None
    if is_extremum and body.op is ops.LISTED and _are_several_values(body.args):
        body = Apply(ops.MAX if op is ops.SUPREMUM else ops.MIN, *body.args)
    found = closed(cursor, op, header, body, name if op is ops.LIMIT and name != "\\lim" else "")
    return other(f"{name} #", found) if op is ops.MAPPING else found


def typed_as_a_letter(cursor: Cursor, letter: Atom) -> Term | None:
    """A Σ or a Π with limits such as i = 1 and n."""
    start, scripts = cursor.place, cursor.scripts()
    has_operand, cursor.place = starts_factor(cursor.peek()), start
    sides = split_at(scripts[0].inside, "=") if [script.text for script in scripts] == ["_", "^"] else []
    if not (has_operand and len(sides) == 2 and is_subject(sides[0])):
        return None
    name = TYPED_AS_LETTERS[letter.text]
    cursor.reading.guesses[f"a ${letter.text}$ with limits is ${name}$"] = None
    return big_operator(cursor, letter, name)


def _of_a_list(cursor: Cursor, op: Operator, bracket: Atom) -> Term | None:
    """The largest or the least of a list or of a set."""
    if has_relation(bracket.inside) or any(atom.is_sign(":", *GIVEN) for atom in bracket.inside):
        members = cursor.collection([bracket])
        if members.op is ops.IMAGE and not bracket.inside[0].is_bracket("\\{"):
            return _over_its_indices(op, members)
        member = binder_of(members).variable if members.op is ops.WHERE else Variable("x")
        return Apply(op, members, bind(member, member))
    runs = split_at(bracket.inside, ",", *[";"] * bracket.is_bracket("\\{"))
    if len(runs) == 1:
        return None
    values = items(
        cursor.reading,
        [inner(cursor, run) if _is_dots(run) else cursor.expression(run, bracket) for run in runs],
    )
    if DOTS in values:
        return other(f"{op.pattern}({','.join('#' * len(values))})", *values)
    values = [Apply(op, *value.args) if value.op is ops.SEQUENCE else value for value in values]
    return Apply(ops.MAX if op is ops.SUPREMUM else ops.MIN, *values) if values[1:] else values[0]


def _over_its_indices(op: Operator, image: Term) -> Term:
    """The largest member of {a_i : i ∈ I} is the largest a_i."""
    if image.op is not ops.IMAGE:
        return image
    members = binder_of(image)
    return Apply(op, image.args[0], Binder(members.variable, _over_its_indices(op, members.body)))


def _are_several_values(values: Sequence[Term]) -> bool:
    return len(values) > 1 and not any(value == DOTS or value.op is ops.SEQUENCE for value in values)


def _is_dots(atoms: Atoms) -> bool:
    return len(atoms) == 1 and atoms[0].is_sign("\\dots")


def _doubt(operator: Atom) -> str:
    return f"It is not clear how far {operator.text} reaches."


def _factors_in_reach(cursor: Cursor, op: Operator, header: Header, operator: Atom) -> Term:
    operands = list(cursor.factors())
    reach = len(operands) if op is ops.SUM else _last_use(operands, header) or _first_to_vary(operands)
    if _ends_in_a_row(operands[reach - 1].value):
        # A row goes on to the vector that closes it.
        reach += len(list(takewhile(lambda operand: not operand.sign, operands[reach:])))
    if reach < len(operands):
        place = operands[reach].place
        is_apart = cursor.atoms[place].is_sign(*known.TIMES) or is_operator(cursor.atoms[place])
        if (is_apart and header.index) or cursor.reading.choose(operator, _doubt(operator)):
            cursor.place = place
            del operands[reach:]
    return multiplied(cursor.reading, operands)


def _ends_in_a_row(factor: Term) -> bool:
    return factor.op is ops.TRANSPOSE or (factor.op is ops.POWER and factor.args[1] == Variable("T"))


def _last_use(operands: list[Operand], header: Header) -> int:
    """How many operands it takes to hold every use of a bound letter."""
    uses = [count for count, operand in enumerate(operands, 1) if mentions(operand.value, header.names)]
    return max(uses, default=0)


def _first_to_vary(operands: list[Operand]) -> int:
    """How many operands it takes to get past a factor such as 1/n, of which no one takes the supremum."""
    varying = (
        count
        for count, operand in enumerate(operands, 1)
        if not all(map(spelling.usually_counts, stems_in(operand.value)))
    )
    return next(varying, 1)


def with_summands(cursor: Cursor, body: Term, header: Header, operator: Atom) -> Term:
    """An operator stops at + or -, unless what follows still uses its index."""
    end = cursor.place
    if not header.names or not cursor.at_sign(*SIGNS):
        return body
    summands = list(cursor.more_summands())
    reach = _last_use(summands, header)
    if reach and _only_iterates_follow(cursor, operator, header.index, body, summands):
        reach = 0
    used_before = header.index in letters_in(spell(_before_operators(cursor)))
    is_sure = header.index and not used_before and all(summand.value != body for summand in summands)
    if not reach or not (is_sure or cursor.reading.choose((operator, "+"), _doubt(operator))):
        cursor.place = end
        return body
    if reach < len(summands) and (
        operator.text not in ("\\sum", "\\prod", *TYPED_AS_LETTERS)
        or cursor.atoms[summands[reach].place + 1].text == operator.text
        or cursor.reading.choose((operator, "rest"), _doubt(operator))
    ):
        cursor.place = summands[reach].place
        del summands[reach:]
    return summed(cursor.reading, [Operand("+", body, end), *summands])


def _only_iterates_follow(
    cursor: Cursor, operator: Atom, index: str, body: Term, summands: list[Operand]
) -> bool:
    """In f(w_t) - min_w f(w) + g(w_t), the w_t was there before w was bound, so it is no part of w."""

    def indices(*terms: Term) -> set[frozenset[Variable]]:
        return {
            frozenset(variable for part in shown(symbol) for variable in part.free)
            for symbol in symbols_in(*terms)
            if stem(head(symbol).name) == index
        }

    before = list(takewhile(lambda atom: atom is not operator, cursor.atoms))
    after = indices(*(opened(summand.value) for summand in summands))
    if not all(after) or indices(opened(body)) != {frozenset()}:
        return False
    pieces = spell(before)
    subscripts = {pieces[at + 3] for at in range(len(pieces) - 3) if pieces[at : at + 2] == (index, "_")}
    return {variable.name for each in after for variable in each} <= subscripts


def _before_operators(cursor: Cursor) -> list[Atom]:
    plain = []
    for atom in cursor.atoms:
        if atom.is_among(known.BIG_OPERATORS) or atom.text.lower() in ("argmin", "argmax"):
            break
        plain += [atom] if atom.shape in (Shape.LETTER, Shape.SCRIPT) else []
    return plain
