"""What the scripts of an operator say: which letters it binds, and what they run over."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from symbound.elaborate import spelling
from symbound.elaborate.grammar.cursor import GIVEN, Cursor, written
from symbound.elaborate.grammar.names import inner, name_and_powers, spelled
from symbound.tex import vocabulary as known
from symbound.tex.atoms import (
    Atom,
    Atoms,
    Shape,
    TexError,
    bare_letter,
    bases,
    has_relation,
    is_comma,
    is_prose,
    letters_in,
    spell,
    split,
    split_at,
)
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.symbols import depending, head, is_symbol, shown, stem, stems_in, symbols_in
from symbound.typed.terms import ONE, Apply, Binder, Term, Variable, bind, label_of, replaced, value_of, walk

_A_TIME = re.compile(r"[kt][-+]1")
_USUAL_INDICES = frozenset("ijklst")
_MEMBER_INDICES = frozenset("ijk")
_OVER_MEMBERS = (ops.SUPREMUM, ops.INFIMUM, ops.SUM, ops.PRODUCT)
_USUAL_BOUNDS = frozenset("nmd") | known.commands("epsilon varepsilon delta")


@dataclass
class Ranging:
    """One variable of an operator."""

    variable: Variable
    domain: Term | None = None
    """None where the author leaves it unsaid."""
    symbol: Term | None = None
    """How the body writes the variable, if that is with indices, as in x_t."""
    members: frozenset[str] = frozenset()
    """The stems of the symbols that vary with it, as x and y do with (x, y)."""
    indices: tuple[Term, ...] = ()
    """What the subject itself depends on, as x_t does on t."""
    is_doubtful: bool = False
    """It may be free after all, as j is in a sum over i < j."""


@dataclass
class Header:
    rangings: list[Ranging] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)

    @property
    def names(self) -> frozenset[str]:
        return frozenset(name for one in self.rangings for name in (one.variable.name, *one.members))

    @property
    def index(self) -> str:
        """The one letter that it binds beyond doubt, if there is one."""
        is_plain = len(self.names) == 1 and not self.rangings[0].is_doubtful
        return self.rangings[0].variable.name if is_plain else ""


def is_subject(atoms: Atoms) -> bool:
    units = bases(atoms)
    if len(units) == 1 and units[0].is_bracket("("):
        return all(is_subject(item) or _is_dots(item) for item in split_at(units[0].inside, ","))
    return len(units) == 1 and atoms[0] is units[0] and units[0].shape in (Shape.LETTER, Shape.WORD)


def _is_dots(atoms: Atoms) -> bool:
    return len(atoms) == 1 and atoms[0].is_sign("\\dots")


def ranging(cursor: Cursor, subjects: Sequence[Atoms]) -> Ranging:
    """The variable for one subject, or for several that vary together."""
    if len(subjects) == 1 and subjects[0][0].shape is not Shape.BRACKET:
        within = cursor.within(subjects[0])
        name, powers = name_and_powers(within, within.take())
        if not (name.indices or powers):
            return Ranging(Variable(name.pattern), members=frozenset({name.pattern}))
        if not powers:
            variable, root = Variable(to_latex(name.symbol)), stem(name.pattern)
            return Ranging(variable, symbol=name.symbol, members=frozenset({root}), indices=name.indices)
    parts = [ranging(cursor, [item]) for subject in subjects for item in _items(subject)]
    members = frozenset(member for part in parts for member in part.members)
    if len(subjects) == 1 and not parts:
        members = frozenset({subjects[0][0].text})
    indices = tuple(index for part in parts for index in part.indices if value_of(index) is None)
    return Ranging(Variable(",".join(map(written, subjects))), members=members, indices=indices)


def _items(subject: Atoms) -> list[Atoms]:
    if subject[0].shape is Shape.BRACKET:
        return [item for item in split_at(subject[0].inside, ",") if not _is_dots(item)]
    return [] if _is_dots(subject) else [[subject[0], *(a for a in subject[1:] if not _is_power(a))]]


def _is_power(script: Atom) -> bool:
    return script.text == "^" and script.size != "prime"


def _each(cursor: Cursor, subjects: list[Atoms], domain: Callable[[Ranging], Term | None]) -> list[Ranging]:
    groups = [subjects] if any(map(_is_dots, subjects)) else [[subject] for subject in subjects]
    found = [ranging(cursor, group) for group in groups]
    for one in found:
        one.domain = domain(one)
    return found


def header_of(cursor: Cursor, below: Atoms, above: Atoms, op: Operator) -> Header:
    try:
        return _header(cursor, below, above, op)
    except TexError:
        if op in ops.AVERAGES and not above and _A_TIME.fullmatch(name := "".join(spell(below))):
            return Header([Ranging(Variable(name), indices=(cursor.expression(below),))])
        scripts = [spelled(script) for script in (below, above) if script]
        members = stems_in(scripts[0]) - cursor.reading.bound
        return Header([Ranging(Variable(written(below)), None, None, members, tuple(scripts))])


def _as_a_list(below: Atoms) -> Atoms:
    """The draws {z_i}_{i=1}^n ~ P as z_i ~ P, and z_1, … z_n with the comma that it lacks."""
    if below and below[0].is_bracket("\\{") and not has_relation(below[0].inside):
        below = [*below[0].inside, *dropwhile(lambda atom: atom.shape is Shape.SCRIPT, below[1:])]
    comma = next(filter(is_comma, below), None)
    listed: list[Atom] = []
    for atom in below:
        is_run_on = listed and listed[-1].is_sign("\\dots") and atom.shape is Shape.LETTER
        listed += [comma, atom] if comma and is_run_on else [atom]
    return listed


def _header(cursor: Cursor, below: Atoms, above: Atoms, op: Operator) -> Header:
    header = Header()
    if op in ops.AVERAGES:
        below = _as_a_list(below)
    elif len(below) == 1 and below[0].is_bracket("\\{") and _builds_a_set(below[0].inside):
        below = below[0].inside
    runs, _ = split(below, lambda atom: atom.is_sign(":", *GIVEN) or (is_prose(atom) and not is_comma(atom)))
    if len(runs) == 2 and len(split_at(runs[0], "=")) == 2 and runs[1] and not has_relation(runs[1]):
        runs, above = runs[:1], runs[1]
    if any(atom.parts or "not" in atom.text for atom in below if is_prose(atom)):
        raise TexError("Words are in the way.")
    clauses = [clause for clause in split(runs[0], is_comma)[0] if clause]
    waiting: list[Atoms] = []
    conditions: list[Atoms] = []
    while clauses:
        clause = clauses.pop(0)
        if is_subject(clause) or _is_dots(clause):
            waiting.append(clause)
            continue
        sides, signs = split(clause, lambda atom: atom.is_among(known.RELATIONS))
        is_new = len(signs) == 1 and is_subject(sides[0]) and written(sides[0]) not in header.names
        if is_new and signs[0].is_sign("=") and any(map(_is_dots, clauses)):
            listed = Atom(Shape.BRACKET, "\\{", 0, 0, (list(runs[0][runs[0].index(signs[0]) + 1 :]),))
            domain = cursor.collection([listed])
            header.rangings += _each(cursor, [*waiting, sides[0]], _always(domain))
            clauses = []
        elif is_new and (made := _domain(cursor, signs[0], sides[1], above, op)):
            header.rangings += _each(cursor, [*waiting, sides[0]], made)
            above = [] if signs[0].is_sign("=") else above
        elif ranged := _between(cursor, sides, signs, op):
            header.rangings += _each(cursor, waiting, lambda _: None) + ranged
        elif signs and waiting and is_subject(sides[0]) and not header.rangings:
            header.rangings += _each(cursor, [*waiting, sides[0]], lambda _: None)
            conditions += [[*subject, *clause[len(sides[0]) :]] for subject in (*waiting, sides[0])]
        else:
            header.rangings += _each(cursor, waiting, lambda _: None)
            conditions.append(clause)
        waiting = []
    header.rangings += _each(cursor, waiting, lambda _: None)
    is_introduced = bool(header.rangings)
    with cursor.reading.binding(header.names):
        header.conditions = [cursor.statement(atoms) for atoms in (*conditions, *runs[1:]) if atoms]
    if not is_introduced:
        header.rangings = _constrained(cursor, header.conditions, op)
    if above:
        if not header.rangings or header.rangings[-1].domain is not None:
            raise TexError("The upper limit belongs to no index.")
        header.rangings[-1].indices += (inner(cursor, above),)
    return header


def _builds_a_set(atoms: Atoms) -> bool:
    subject, *conditions = split_at(atoms, ":", *GIVEN)
    return len(conditions) == 1 and names_its_members(subject, conditions[0])


def names_its_members(subject: Atoms, condition: Atoms) -> bool:
    """Whether a set has a variable before its colon. In {a_i : i ∈ I} it has the values of a family."""
    name, *ranges = split_at(subject, "\\in")
    if not is_subject(name):
        return False
    if ranges or len(name) == 1 or name[0].shape is Shape.BRACKET:
        return True
    said = spell(condition)
    return name[0].text in said or not letters_in(spell(name[1:])) & letters_in(said)


def _domain(
    cursor: Cursor, sign: Atom, right: Atoms, above: Atoms, op: Operator
) -> Callable[[Ranging], Term] | None:
    """How to make the domain of a variable that stands to the left of the sign, if the sign introduces one."""
    if sign.is_sign("\\sim", "\\gets") and op in ops.AVERAGES:
        law = inner(cursor, right)
        return lambda one: Apply(ops.FROM, law, *one.indices, label=one.variable.name)
    if sign.is_sign("=") and above:
        domain: Term = Apply(ops.RANGE, cursor.expression(right, sign), cursor.expression(above, sign))
    elif sign.is_sign("\\in"):
        domain = cursor.collection(right)
    elif sign.is_sign("\\to"):
        domain = Apply(ops.TENDING, inner(cursor, right))
    else:
        return None
    if op in ops.AVERAGES:
        return lambda one: Apply(ops.FROM, domain, *one.indices, label=one.variable.name)
    return lambda _: domain


def _between(cursor: Cursor, sides: list[list[Atom]], signs: list[Atom], op: Operator) -> list[Ranging]:
    """The indices of a sum over 1 ≤ i ≤ n, or over 1 ≤ i < j ≤ n."""
    is_chain = len(signs) > 1 and all(sign.is_sign("<", "\\le") for sign in signs)
    if not (is_chain and op in (ops.SUM, ops.PRODUCT) and all(map(is_subject, sides[1:-1]))):
        return []
    if is_subject(sides[0]) and written(sides[0]) in _USUAL_INDICES - cursor.reading.bound:
        return []
    found = []
    high = cursor.expression(sides[-1])
    for below, sign, subject in zip(sides, signs, sides[1:-1], strict=False):
        low, one = cursor.expression(below), ranging(cursor, [subject])
        one.domain = Apply(
            ops.RANGE,
            Apply(ops.SCALAR["floor"], low) + 1 if sign.text == "<" else low,
            Apply(ops.SCALAR["ceil"], high) - 1 if signs[-1].text == "<" else high,
        )
        found.append(one)
    return found


def _constrained(cursor: Cursor, conditions: Sequence[Term], op: Operator) -> list[Ranging]:
    """The variables of scripts that only state conditions. The first letter is bound, and the others may be."""
    comparisons = [part for condition in conditions for part in links(condition)]
    middles = [one.args[1] for one, following in pairwise(comparisons) if one.args[1:2] == following.args[:1]]
    names = list(dict.fromkeys(stem(head(symbol).name) for symbol in symbols_in(*middles[:1], *comparisons)))
    # In a sum over j ≠ i inside one over i, only j is new. A constraint such as ‖w‖ ≤ B binds its w afresh.
    is_between_letters = all(is_symbol(side) for each in comparisons[:1] for side in each.args)
    # So does an extremum over A ⊆ S or k ≤ n, whose second letter is a limit.
    has_a_limit = any(each.op is not ops.UNEQUAL for each in comparisons[:1]) and not any(
        _may_be_bound(name, comparisons) for name in names[1:]
    )
    is_afresh = (has_a_limit and op not in (ops.SUM, ops.PRODUCT)) or not is_between_letters
    free = [
        name for at, name in enumerate(names) if name not in cursor.reading.bound or (is_afresh and not at)
    ]
    return [
        Ranging(Variable(name), members=frozenset({name}), is_doubtful=bool(place))
        for place, name in enumerate(free)
        if not place or _may_be_bound(name, comparisons)
    ]


def links(condition: Term) -> tuple[Term, ...]:
    return condition.args if condition.op is ops.AND else (condition,)


def _may_be_bound(name: str, comparisons: Sequence[Term]) -> bool:
    """The B of ‖w‖ ≤ B is not, nor the n of k ≤ n. The j of 1 ≤ j ≤ n may be."""
    is_limit = any(
        each.op in ops.ORDERS
        and name in stems_in(each.args[1])
        and not is_symbol(each.args[0])
        and value_of(each.args[0]) is None
        for each in comparisons
    )
    bare = bare_letter(name) or ""
    return bare.lstrip("\\").islower() and bare not in _USUAL_BOUNDS and not is_limit


def mentions(term: Term, names: frozenset[str]) -> bool:
    """Whether one of the letters is used in it, and not only under an operator that binds it again."""
    if term.op in (ops.DRAW, ops.UNSTATED):
        return False
    if is_symbol(term) and not names.intersection(head(term).hidden) and stem(head(term).name) in names:
        return True
    return any(mentions(arg, names) for arg in (shown(term) if is_symbol(term) else term.args))


def closed_over(
    cursor: Cursor, one: Ranging, body: Term, *, is_draw: bool = False, limits: Sequence[Term] = ()
) -> Binder:
    """The body as a function of the variable. A symbol that may vary with it, as x_i does with x, is made to.

    One that is among the `limits` stands outside the operator too, and so does not.
    """
    variable = one.variable
    # The letters of a tuple such as (x, y) are bound afresh.
    outer = cursor.reading.bound - {*variable.name.strip("()").split(",")}.difference({variable.name})
    if one.symbol:
        body = replaced(body, {one.symbol: variable})

    def varies(symbol: Term) -> bool:
        if stem(head(symbol).name) not in one.members or to_latex(symbol) in outer or symbol in limits:
            return False
        indices = (*shown(symbol), *one.indices)
        return not (one.symbol and shown(symbol) and all(value_of(index) is not None for index in indices))

    def is_same_draw(term: Term) -> bool:
        return is_draw and term.op is ops.DRAW and label_of(term) == variable.name

    return bind(variable, depending(body, variable, varies), is_same_draw)


def everything_depending(cursor: Cursor, variable: Variable, body: Term) -> Term:
    outer = cursor.reading.bound - {variable.name}
    counts = _counts_in(body) - outer
    if counts:
        listed = ", ".join(f"${name}$" for name in sorted(counts))
        cursor.reading.guesses[f"no operator changes {listed}"] = None
    return depending(body, variable, lambda symbol: to_latex(symbol) not in outer | counts)


def _counts_in(body: Term) -> set[str]:
    """The n of a sum up to n or of a factor 1/n, and the T of a transpose, where there is more to vary."""
    places = (part.args[-1] for part in walk(body) if part.op in (ops.RANGE, ops.DIVIDE, ops.POWER))
    counts = {each for each in places if isinstance(each, Variable) and spelling.usually_counts(each.name)}
    return {each.name for each in counts} if any("#" in each.name for each in body.free) else set()


def closed(cursor: Cursor, op: Operator, header: Header, body: Term, label: str = "") -> Term:
    """The operator, once for each variable of the header."""
    rangings = [one for one in header.rangings if not one.is_doubtful or mentions(body, one.members)]
    if not rangings:
        rangings = [_unnamed(cursor, op, body)]
    last = rangings[-1]
    is_used = mentions(body, header.names | last.members)
    names_a_set = last.domain is None and not last.variable.name.lstrip("\\")[:1].islower()
    if not is_used and (names_a_set or op not in (ops.SUM, ops.PRODUCT)):
        # No one takes the supremum of a constant: its letters depend on the variable without showing it.
        body = everything_depending(cursor, last.variable, body)
    if op in (ops.ARGMIN, ops.ARGMAX, ops.LIMIT) and len(rangings) > 1:
        label = f"{label or op.pattern}^{{{len(rangings)}}}"
    if op in _OVER_MEMBERS and (limit := _upper_limit(header, rangings, body)):
        cursor.reading.guesses["an index with an upper limit alone starts at 1"] = None
        return Apply(op, Apply(ops.RANGE, ONE, limit), closed_over(cursor, last, body))
    for one in reversed(rangings):
        doubts = (one.variable,) if one.is_doubtful else ()
        domain = one.domain or Apply(ops.UNSTATED, *one.indices, *doubts, label=one.variable.name)
        if one is last and header.conditions:
            condition = Apply(ops.AND, *header.conditions) if header.conditions[1:] else header.conditions[0]
            domain = Apply(ops.WHERE, domain, closed_over(cursor, one, condition))
        body = Apply(op, domain, closed_over(cursor, one, body), label=label)
    return body


def _upper_limit(header: Header, rangings: Sequence[Ranging], body: Term) -> Term | None:
    """The n of max_{j ≤ n} Y_j, where the index only names members of families."""
    if len(rangings) != 1 or rangings[0].domain or [each.op for each in header.conditions] != [ops.AT_MOST]:
        return None
    index, limit = header.conditions[0].args
    uses = [part for part in walk(body) if index in part.args]
    is_an_index = index == rangings[0].variable and to_latex(index) in _MEMBER_INDICES and bool(uses)
    is_a_count = isinstance(limit, Variable) and limit != index
    return limit if is_an_index and is_a_count and all(part.op is ops.AT for part in uses) else None


def _unnamed(cursor: Cursor, op: Operator, body: Term) -> Ranging:
    """The variable of an operator with no scripts."""
    indices = {
        index.name
        for symbol in symbols_in(body)
        for index in shown(symbol)
        if isinstance(index, Variable) and index.name not in cursor.reading.bound
    }
    if len(indices) != 1 or not indices <= _USUAL_INDICES:
        return Ranging(Variable(""))
    (name,) = indices
    cursor.reading.guesses[f"the ${op.pattern}$ with no subscript is over ${name}$"] = None
    return Ranging(Variable(name), members=frozenset({name}))


def _always(domain: Term) -> Callable[[object], Term]:
    return lambda _: domain
