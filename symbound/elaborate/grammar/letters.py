"""Letters: whether a bracket after one multiplies it or holds its arguments."""

from symbound.elaborate.grammar.cursor import BRACKETS, GIVEN, SIGNS, Cursor, Trait, other, starts_factor
from symbound.elaborate.grammar.joining import items
from symbound.elaborate.grammar.names import Name, inner, is_transpose, name_and_powers, script_name
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, bare_letter, bases, has_relation, is_comma, spell, split
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import called, stem
from symbound.typed.terms import PI, Apply, Binder, E, Term, binder_of

CONSTANTS = {"e": E, "\\pi": PI}
_SEPARATORS = (",", ";", "\\|", *GIVEN)
_ORDERS = frozenset({"O", "o", "\\Omega", "\\Theta"})
_POINTS = (("f",), ("h",), ("\\omega",))
# What convention says of a letter before a bracket that holds a sum.
_FACTOR_LETTERS = frozenset("abcdijklmnrstxyzBCKMN") | known.commands(
    "alpha beta gamma delta epsilon varepsilon eta lambda kappa tau"
)
_EITHER_LETTERS = frozenset("pquvwADGLRTUVW") | known.commands("mu nu rho sigma theta Delta zeta xi omega")
_LAWS = ("\\mathcal{D}", "\\mathcal{P}", "D", "P")
_FUNCTION_NAMES = ("\\Gamma", "W_{#}")
_FUNCTION_FONTS = ("\\mathcal", "\\mathfrak", "\\mathscr", "\\mathsf", "\\mathrm", "\\mathbb")


def has_several_arguments(atoms: Atoms) -> bool:
    is_separated = any(atom.is_sign(*_SEPARATORS, ":") and atom.size != "braced" for atom in atoms)
    return is_separated or has_relation(atoms)


def is_lone(atoms: Atoms) -> bool:
    """One symbol, number or call: brackets around it would be needless in a product."""
    units = bases(atoms)
    if all(atom.shape is Shape.DIGIT or atom.is_sign(".", "\\cdot", "\\infty") for atom in units):
        return True
    is_name = units[0].shape in (Shape.LETTER, Shape.WORD)
    return is_name and (
        len(units) == 1 or (len(units) == 2 and units[1].is_bracket("(") and is_lone(units[1].inside))
    )


def applied(cursor: Cursor, function: Term, bracket: Atom) -> Term:
    """The function at the arguments in the bracket."""
    runs, separators = split(
        bracket.inside, lambda atom: atom.is_sign(*_SEPARATORS) and atom.size != "braced"
    )
    marks = ["|" if mark.text in GIVEN else mark.text for mark in separators]
    if marks == ["|", "|"] and not runs[1]:
        runs, marks = [runs[0], runs[2]], ["\\|"]
    arguments = [inner(cursor, run) for run in runs]
    if (shorter := items(cursor.reading, arguments)) != arguments and marks[: -1 or None].count(";") == 0:
        arguments, marks = shorter, marks[len(marks) - len(shorter) + 1 :]
    if bracket.text == "[":
        # f[x, y] may be a divided difference, and f[A] an image.
        cursor.reading.guesses["square brackets after a function hold its arguments"] = None
    opening, closing = "()" if bracket.text != "\\{" else (bracket.text, bracket.closing)
    return called(function, *arguments, pattern=f"#{opening}#{''.join(f'{m}#' for m in marks)}{closing}")


def with_more_arguments(cursor: Cursor, term: Term) -> Term:
    while (bracket := cursor.bracket("(")) and (
        is_lone(bracket.inside) or has_several_arguments(bracket.inside)
    ):
        term = applied(cursor, term, cursor.take())
    return term


def raised(cursor: Cursor, base: Term, exponent: list[Atom], script: Atom) -> Term:
    if is_transpose(exponent):
        return Apply(ops.TRANSPOSE, base)
    if len(exponent) == 2 and exponent[0].is_sign("-") and is_transpose(exponent[1:]):
        return Apply(ops.TRANSPOSE, Apply(ops.INVERSE, base))
    bare = script.stop - script.start == 2 and exponent[0].shape is Shape.DIGIT
    following = cursor.peek()
    if bare and following and following.shape is Shape.DIGIT and following.start == script.stop:
        doubt = "An exponent without braces takes only one digit."
        if not cursor.reading.choose(script, doubt):
            while cursor.at_shape(Shape.DIGIT):
                exponent = [*exponent, cursor.take()]
    return base ** cursor.expression(exponent, script)


def labelled(cursor: Cursor, base: Term, script: Atom) -> Term:
    """A term that is no letter, with a script that is no power."""
    name = script_name(cursor, script.inside)
    return other(f"#{script.text}{{{name.pattern}}}", base, *name.indices)


def named(cursor: Cursor, letter: Atom) -> Term:
    """What a letter or a name stands for, with its scripts and any arguments."""
    if _is_an_increment(cursor, letter):
        name, powers = name_and_powers(cursor, cursor.take())
        name = name._replace(pattern=f"\\Delta{{{name.pattern}}}")
    else:
        name, powers = name_and_powers(cursor, letter)
    reading, bracket = cursor.reading, cursor.bracket(*BRACKETS)
    constant = None if letter.text in reading.bound else CONSTANTS.get(name.pattern)
    if constant and reading.notation.has(name.pattern, Trait.FUNCTION | Trait.CALLED):
        constant = constant if constant == E and powers and not is_transpose(powers[0][1]) else None
    may_be_called = bracket and not any(is_transpose(exponent) for _, exponent in powers)
    if (
        constant
        and bracket
        and (powers or not (is_lone(bracket.inside) or has_several_arguments(bracket.inside)))
    ):
        may_be_called = False
    if bracket and may_be_called and _is_call(cursor, letter, name, bracket, powered=bool(powers)):
        return _call(cursor, letter, name, powers)
    if not bracket and (powers or not starts_factor(cursor.peek()) or _is_usually_a_factor(letter)):
        reading.factors.add(name.pattern)
    value = name.symbol if any(is_transpose(exponent) for _, exponent in powers) else constant or name.symbol
    for script, exponent in powers:
        value = raised(cursor, value, exponent, script)
    return value


def _is_an_increment(cursor: Cursor, letter: Atom) -> bool:
    """Whether Δx is one symbol."""
    if (
        letter.text != "\\Delta"
        or not cursor.at_shape(Shape.LETTER)
        or cursor.reading.notation.has(letter.text, Trait.FACTOR)
    ):
        return False
    return cursor.reading.choose(
        "increment", "A \\Delta before a letter may be a factor, or make an increment."
    )


def _is_usually_a_factor(letter: Atom) -> bool:
    """Other letters may be operators that need no brackets, as V is in VX."""
    return letter.text in _FACTOR_LETTERS or (bare_letter(letter.text) or "").lstrip("\\").islower()


def _is_call(cursor: Cursor, letter: Atom, name: Name, bracket: Atom, *, powered: bool) -> bool:
    reading, inside = cursor.reading, bracket.inside
    notation, root, bare = reading.notation, stem(name.pattern), bare_letter(letter.text)

    def either() -> bool:
        doubt = f"{to_latex(name.symbol)} before a bracket may be a function or a factor."
        return reading.choose(("call", name.pattern), doubt)

    if [atom.text for atom in bases(inside)] == ["1", "-", letter.text] and bool(name.indices) == bool(
        inside[3:]
    ):
        # In p_i(1 - p_i), even a distribution is not applied.
        return False
    if has_several_arguments(inside) or any(
        notation.has(each, Trait.FUNCTION) for each in (name.pattern, root)
    ):
        reading.called.add(root)
        return True
    if bracket.text == "\\{":
        return letter.size == "operator" or letter.text in known.OPERATOR_WORDS
    following = cursor.peek(1)
    has_power = following is not None and following.shape is Shape.SCRIPT
    if has_power and spell(inside[:1]) == (letter.text,) and is_lone(inside):
        # An outer product, as in x^{(i)} (x^{(i)})^T.
        return False
    is_factor = notation.has(name.pattern, Trait.FACTOR) or name.pattern == "\\ell_{\\infty}"
    if is_lone(inside):
        reading.called.add(root)
        return either() if is_factor else True
    if is_factor:
        return either() if notation.has(root, Trait.CALLED) else False
    is_word = letter.shape is Shape.WORD or (bare is None and "\\mathrm{" in letter.text)
    if is_word or letter.text.startswith(_FUNCTION_FONTS) or bare in _ORDERS:
        return True
    if name.pattern in _FUNCTION_NAMES and to_latex(name.symbol) in ("\\Gamma", "W_{-1}"):
        return True
    is_sum = any(atom.is_sign(*SIGNS) for atom in inside[1:])
    if notation.has(root, Trait.CALLED):
        return either() if bare in _FACTOR_LETTERS and (is_sum or has_power) else True
    if notation.has(root, Trait.UNCLEAR):
        return either()
    if letter.text in _FACTOR_LETTERS and (is_sum or has_power or powered):
        return False
    if bare in _EITHER_LETTERS and is_sum and (powered or inside[0].shape is Shape.DIGIT):
        return False
    return either()


def _is_an_order(cursor: Cursor, letter: Atom, name: Name) -> bool:
    """Θ(i, j) and Θ(h) are values of a function Θ, since nothing grows with a list or a hypothesis."""
    bare, inside = bare_letter(letter.text), cursor.atoms[cursor.place].inside
    is_a_point = any(map(is_comma, inside)) or (bare in ("\\Theta", "\\Omega") and spell(inside) in _POINTS)
    is_a_function = cursor.reading.notation.has(stem(name.pattern), Trait.FUNCTION)
    return bare in _ORDERS and not (is_a_function or is_a_point)


def _call(cursor: Cursor, letter: Atom, name: Name, powers: list[tuple[Atom, list[Atom]]]) -> Term:
    if _is_an_order(cursor, letter, name):
        return Apply(ops.ORDER_OF, inner(cursor, cursor.take().inside), label=f"{letter.text}(#)")
    for _, exponent in powers:
        # The superscript of f²(x) may make a square, an iterate or another function.
        name = name.then("^", script_name(cursor, exponent))
    call = with_more_arguments(cursor, applied(cursor, name.symbol, cursor.take()))
    return _as_a_probability(cursor, call) if letter.text in _LAWS else call


def _as_a_probability(cursor: Cursor, call: Term) -> Term:
    """D^m({S : L(h_S) > ε}) is the probability of that event when S is drawn from D^m."""
    law, *sets = call.args[1:]
    if len(sets) != 1 or sets[0].op is not ops.WHERE or sets[0].args[0].op is not ops.UNSTATED:
        return call
    cursor.reading.guesses[f"${to_latex(law)}$ of a set is the probability of drawing a member of it"] = None
    members = binder_of(sets[0])
    event = members.body.args[0] if len(members.body.args) == 1 else members.body
    draw = Apply(ops.FROM, law, label=members.variable.name)
    return Apply(ops.PROBABILITY, draw, Binder(members.variable, event))


def is_applied_bracket(cursor: Cursor, bracket: Atom) -> bool:
    """Whether the bracket holds a function that is applied next, as in (f - g)(x)."""
    argument = cursor.bracket("(")
    if argument is None or bracket.text not in ("(", "["):
        return False
    if not (is_lone(argument.inside) or has_several_arguments(argument.inside)):
        return False
    return any(atom.shape in (Shape.LETTER, Shape.WORD) for atom in bracket.inside) and any(
        atom.shape is Shape.LETTER for atom in argument.inside
    )
