"""Expectations, variances, probabilities and indicators."""

from itertools import compress

from symbound.elaborate.grammar.binders import with_summands
from symbound.elaborate.grammar.cursor import (
    BRACKETS,
    GIVEN,
    SIGNS,
    Cursor,
    Trait,
    is_operator,
    other,
    starts_factor,
)
from symbound.elaborate.grammar.domains import Header, Ranging, closed_over, header_of
from symbound.elaborate.grammar.functions import argument
from symbound.elaborate.grammar.joining import multiplied
from symbound.elaborate.grammar.letters import has_several_arguments
from symbound.elaborate.grammar.names import inner, spelled
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, bases, has_relation, spell, split, split_at
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.symbols import head, is_symbol, shown
from symbound.typed.symbols import letter as letter_of
from symbound.typed.terms import Apply, Term, Variable, rebuilt, walk

_EXPONENTS = frozenset("kmnpqr")
_OF_EVENTS = {"\\cap": ops.AND, "\\bigcap": ops.AND, "\\cup": ops.OR, "\\bigcup": ops.OR}
_UPRIGHT = ("\\mathrm{P}", "\\mathsf{P}", "Prob")
_EVENTS = frozenset((name,) for each in "ABCEFG" for name in (each, f"\\mathcal{{{each}}}"))
_INDICATOR_NAMES = frozenset(
    f"{name}_{{#}}" for name in ("\\mathbf{1}", "\\mathbb{1}", "\\mathbb{I}", "\\chi")
)
_VARIANCES = ("Var", "var", "\\mathbb{V}")


def probabilistic(cursor: Cursor, letter: Atom) -> Term | None:
    """The expectation, variance, probability or indicator that starts with this letter, if it is one."""
    name, start, notation = letter.text, cursor.place, cursor.reading.notation
    if name not in (*known.TAKE_EVENTS, *_VARIANCES, "E"):
        return None
    scripts = cursor.scripts()
    bracket, has_operand = cursor.bracket(*BRACKETS), starts_factor(cursor.peek())
    cursor.place = start
    inside = split_at(bracket.inside, *GIVEN)[0] if bracket else []
    is_event = _states_something(inside)
    if name in _VARIANCES:
        return _variance(cursor, letter) if has_operand else None
    if name in known.PROBABILITIES:
        # ℙ(f) is the mean of f in the notation of empirical processes.
        of_a_set = name == "\\mathbb{P}" and inside and not inside[0].text.lstrip("\\").islower()
        is_joined = name == "\\mathbb{P}" and _is_joined(inside)
        if name in _UPRIGHT and bracket and spell(inside[:1]) in _EVENTS and len(bases(inside)) == 1:
            cursor.reading.guesses[f"${name}$ is a probability"] = None
            return probability(cursor, letter)
        return probability(cursor, letter) if is_event or of_a_set or is_joined else None
    if name in known.INDICATORS:
        return _indicator(cursor, name, scripts, bracket)
    is_square = bracket and bracket.text == "[" and not notation.has(name, Trait.FACTOR | Trait.UNCLEAR)
    is_sure = name in known.EXPECTATIONS[:3] or (
        name == "\\mathbf{E}" and not notation.has(name, Trait.FACTOR)
    )
    return _expectation(cursor, letter) if (is_sure and has_operand) or is_square else None


def _states_something(atoms: Atoms) -> bool:
    return has_relation(atoms) or any(
        atom.is_sign("\\forall", "\\exists") or (atom.is_bracket("\\{") and has_relation(atom.inside))
        for atom in atoms
    )


def _is_a_bracketed_statement(atoms: Atoms) -> bool:
    """Or several, joined by signs such as ∨."""
    runs = split_at(atoms, "\\vee", "\\wedge", "\\cup", "\\cap")
    return all(len(run) == 1 and run[0].is_bracket("(", "[") and has_relation(run[0].inside) for run in runs)


def _is_joined(atoms: Atoms) -> bool:
    return bool(atoms) and atoms[0].is_sign("\\bigcup", "\\bigcap") and not has_relation(atoms)


def _joined_events(cursor: Cursor, atoms: Atoms) -> Term | None:
    """{X > 0} ∩ A, with one kind of sign between them."""
    runs, signs = split(atoms, lambda atom: atom.is_sign(*_OF_EVENTS))
    joins = {_OF_EVENTS[sign.text] for sign in signs}
    if (
        len(joins) != 1
        or has_relation(atoms)
        or not all(
            run and run[0].shape in (Shape.LETTER, Shape.BRACKET) and len(bases(run)) == 1 for run in runs
        )
    ):
        return None
    braced = [len(run) == 1 and run[0].is_bracket("\\{") and has_relation(run[0].inside) for run in runs]
    insides = [atom for run in compress(runs, braced) for atom in run[0].inside]
    if not insides or any(atom.is_sign(":", *GIVEN) for atom in insides):
        return None
    parts = (
        event(cursor, run[0].inside if is_braced else run)
        for run, is_braced in zip(runs, braced, strict=True)
    )
    return Apply(joins.pop(), *parts)


def event(cursor: Cursor, atoms: Atoms) -> Term:
    try:
        is_stated = (_states_something(atoms) or _is_a_bracketed_statement(atoms)) and not _is_joined(atoms)
        found = cursor.statement(atoms) if is_stated else cursor.expression(atoms)
    except TexError:
        return _joined_events(cursor, atoms) or spelled(atoms)
    is_listed = found.op is ops.AND and any(atom.is_sign(",", ";") for atom in atoms)
    return spelled(atoms) if is_listed and _may_end_in_a_range(cursor, found) else found


def _may_end_in_a_range(cursor: Cursor, events: Term) -> bool:
    """In Pr[S_k > 0, k ≤ n] the second clause may say for which k the first is meant."""
    placed: set[Variable] = set()
    for clause in events.args:
        subjects = _values(clause.args[0]) if clause.args else set()
        if clause.op in ops.ORDERS and not subjects:
            subjects = _values(clause.args[1])
        if any(variable.name not in cursor.reading.bound for variable in subjects & placed):
            return True
        for part in walk(clause):
            inside = shown(part) if is_symbol(part) else part.args[2:] if part.op is ops.CALL else ()
            placed.update(variable for each in inside for variable in each.free)
    return False


def _values(term: Term) -> set[Variable]:
    if isinstance(term, Variable):
        return {term}
    return set() if term.op in (ops.AT, ops.CALL) else {found for arg in term.args for found in _values(arg)}


def numeral_indicator(cursor: Cursor) -> Term | None:
    """The indicator that is typed with a plain 1."""
    one, following = cursor.atoms[cursor.place], cursor.peek(1)
    if one.text != "1" or following is None:
        return None
    has_event = following.is_bracket(*BRACKETS) and has_relation(following.inside)
    if not (has_event or (following.shape is Shape.SCRIPT and following.text == "_")):
        return None
    cursor.take()
    start = cursor.place
    scripts, bracket = cursor.scripts(), cursor.bracket(*BRACKETS)
    cursor.place = start
    found = _indicator(cursor, "\\mathbb{1}", scripts, bracket)
    cursor.place -= found is None
    return found


def _indicator(cursor: Cursor, name: str, scripts: Atoms, bracket: Atom | None) -> Term | None:
    below = scripts[0].inside if scripts and scripts[0].text == "_" else []
    if not scripts and bracket and (_states_something(bracket.inside) or name == "\\mathbb{1}"):
        return Apply(ops.INDICATOR, event(cursor, cursor.take().inside))
    if _states_something(below) or _is_a_bracketed_statement(below):
        cursor.subscript()
        return Apply(ops.INDICATOR, event(cursor, below))
    # With one letter below it, a bold 1 or an I is a vector of ones or an identity matrix.
    names_a_set = bool(below) and (
        below[0].is_bracket(*BRACKETS) or (name == "\\mathbb{1}" and bool(bracket))
    )
    if not names_a_set:
        return None
    cursor.subscript()
    collection = cursor.collection(below)
    if cursor.bracket("("):
        return Apply(ops.INDICATOR, Apply(ops.MEMBER, inner(cursor, [cursor.take()]), collection))
    return Apply(ops.INDICATOR, collection)


def _header(cursor: Cursor, scripts: Atoms, op: Operator) -> Header:
    """A superscript names a measure, a policy or a starting point."""
    by_sign = {script.text: script.inside for script in scripts}
    header = header_of(cursor, by_sign.get("_", ()), (), op)
    if "^" in by_sign:
        header.rangings = header.rangings or [Ranging(Variable(""))]
        last = header.rangings[-1]
        last.indices += (inner(cursor, by_sign["^"]),)
        last.domain = last.domain and other("#^{#}", last.domain, last.indices[-1])
    return header


def _averaged(cursor: Cursor, op: Operator, header: Header, body: Term, given: list[Term]) -> Term:
    rangings, given = header.rangings or [Ranging(Variable(""))], [*header.conditions, *given]
    if len(rangings) > 1 and (given or op is ops.VARIANCE):
        # A variance, or a mean under a condition, is not that of one draw inside that of the other.
        name = ",".join(one.variable.name for one in rangings)
        laws = Apply(ops.TUPLE, *map(_draw, rangings))
        rangings = [Ranging(Variable(name), Apply(ops.FROM, laws, label=name), members=header.names)]
    for one in reversed(rangings):
        domain = _draw(one)
        if given:
            domain = Apply(
                ops.GIVEN, domain, closed_over(cursor, one, Apply(ops.TUPLE, *given), is_draw=True)
            )
        body = Apply(op, domain, closed_over(cursor, one, body, is_draw=True))
        op = ops.MEAN
    return body


def _draw(one: Ranging) -> Term:
    """A letter with no law may be what is drawn or a parameter of the draw, so it is both."""
    name = one.variable.name
    parameter = (one.variable,) if name in one.members else ()
    return one.domain or Apply(ops.DRAW, *parameter, *one.indices, label=name)


def _conditioned(cursor: Cursor, bracket: Atom) -> tuple[list[Atom], list[Term]]:
    """What stands before the bar, and what is given after it."""
    (body, *rest), bars = split(bracket.inside, lambda atom: atom.is_sign(*GIVEN, "\\|"))
    if len(bars) > 1:
        raise TexError("It is not clear which bar starts the condition.", bars[1])
    runs = split_at(rest[0], ",", ";") if rest else []
    return body, [inner(cursor, run) for run in runs]


def probability(cursor: Cursor, operator: Atom) -> Term:
    header = _header(cursor, cursor.scripts(), ops.PROBABILITY)
    if not cursor.bracket(*BRACKETS):
        raise TexError("The event of a probability needs brackets.", operator)
    with cursor.reading.binding(header.names):
        body, given = _conditioned(cursor, cursor.take())
        happens = event(cursor, body)
    return _averaged(cursor, ops.PROBABILITY, header, happens, given)


def _variance(cursor: Cursor, operator: Atom) -> Term:
    header = _header(cursor, cursor.scripts(), ops.VARIANCE)
    with cursor.reading.binding(header.names):
        if (bracket := cursor.bracket(*BRACKETS)) and has_several_arguments(bracket.inside):
            atoms, given = _conditioned(cursor, cursor.take())
            body = inner(cursor, atoms)
        else:
            body, given = argument(cursor, operator), []
    return _averaged(cursor, ops.VARIANCE, header, body, given)


def _is_power_of_a_mean(cursor: Cursor, script: Atom) -> bool:
    if script.text != "^" or not script.inside:
        return False
    first = script.inside[0]
    if first.shape is Shape.DIGIT or first.is_sign("-") or first.text == "\\frac":
        return True
    doubt = "The superscript of an expectation may be a label or a power."
    return first.text in _EXPONENTS and cursor.reading.choose(script, doubt)


def _expectation(cursor: Cursor, operator: Atom) -> Term:
    scripts = cursor.scripts()
    power = scripts.pop() if scripts and _is_power_of_a_mean(cursor, scripts[-1]) else None
    header = _header(cursor, scripts, ops.MEAN)
    with cursor.reading.binding(header.names):
        bracket, after = cursor.bracket(*BRACKETS), cursor.peek(1)
        is_closed = bracket is not None
        if bracket and after and len(split_at(bracket.inside, *GIVEN)) == 1:
            has_power = after.shape is Shape.SCRIPT
            is_sum = any(atom.is_sign(*SIGNS) for atom in bracket.inside)
            goes_on = has_power or (starts_factor(after) and not is_operator(after))
            if goes_on and (bracket.text == "(" or (has_power and is_sum)):
                doubt = "It is not clear how far an expectation reaches."
                is_closed = cursor.reading.choose(("reach", spell([*scripts, bracket, after])), doubt)
        if is_closed:
            atoms, given = _conditioned(cursor, cursor.take())
            body = _on_an_event(cursor, atoms) or inner(cursor, atoms)
        else:
            body, given = with_summands(cursor, _until_next_mean(cursor), header, operator), []
    mean = _averaged(cursor, ops.MEAN, header, _with_indicators(cursor, body), given)
    return mean ** cursor.expression(power.inside, power) if power else mean


def _with_indicators(cursor: Cursor, body: Term) -> Term:
    """Elsewhere, a bold 1 with a letter below it is a vector of ones."""
    if body.op in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY):
        return rebuilt(body, [_with_indicators(cursor, arg) for arg in body.args])
    if body.op is not ops.AT or head(body).name not in _INDICATOR_NAMES:
        return body
    named = body.args[1].args[0] if body.args[1].op is ops.POWER else body.args[1]
    if not (is_symbol(named) and (letter_of(head(named).name),) in _EVENTS):
        return body
    cursor.reading.guesses[f"${to_latex(body)}$ is the indicator of an event"] = None
    return Apply(ops.INDICATOR, body.args[1])


def _on_an_event(cursor: Cursor, atoms: Atoms) -> Term | None:
    """What E[X; X > t] is the mean of. After the semicolon, θ = 0 may give a parameter instead."""
    value, *rest = split_at(atoms, ";")
    if len(rest) != 1 or has_relation(value) or not has_relation(rest[0]):
        return None
    if not any(atom.is_sign("<", ">", "\\le", "\\ge", "\\in", "\\notin") for atom in rest[0]):
        return spelled(atoms)
    cursor.reading.guesses["a mean with a semicolon is taken on the event after it"] = None
    return Apply(ops.MULTIPLY, inner(cursor, value), Apply(ops.INDICATOR, event(cursor, rest[0])), label=" ")


def _until_next_mean(cursor: Cursor) -> Term:
    taken = []
    for operand in cursor.factors():
        taken.append(operand)
        following = cursor.peek(cursor.at_sign(*known.TIMES, "/"))
        if following and following.text in (*known.EXPECTATIONS, "\\Pr", "\\mathbb{P}"):
            break
    return multiplied(cursor.reading, taken)
