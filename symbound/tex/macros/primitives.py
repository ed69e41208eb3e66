"""Groups, environments and the other built-in commands that the expander carries out."""

from symbound.tex.macros import standard
from symbound.tex.macros.conditionals import CONDITIONALS, branch, undecided
from symbound.tex.macros.definitions import DEFINITIONS, SWITCHES
from symbound.tex.macros.interpreter import Handler, Interpreter
from symbound.tex.macros.meanings import Macro
from symbound.tex.macros.options import OPTIONS
from symbound.tex.macros.stream import Malformed
from symbound.tex.macros.touching import look_at_arguments
from symbound.tex.tokens import Token

BEGIN, END = "\\begin{", "\\end{"


def unknown_conditional(expander: Interpreter, command: Token) -> Token | None:
    return branch(undecided, expander, command)


def _expand_after(expander: Interpreter, _: Token) -> None:
    first = expander.stream.token()
    expander.expand_once(expander.stream.token())
    expander.stream.push([first])


def _csname(expander: Interpreter, command: Token) -> None:
    expander.stream.push(command.spelt([expander.command_name()]))


def _open_brace(expander: Interpreter, brace: Token) -> Token:
    command = None
    if expander.argument_ahead and expander.argument_ahead[0] == brace:
        command, expander.argument_ahead = expander.argument_ahead[1], None
    expander.meanings.open("{", brace, command)
    return brace


def _close_brace(expander: Interpreter, brace: Token) -> Token:
    groups = expander.meanings.groups
    if groups and groups[-1].name == "{":
        if (group := expander.meanings.close()).is_argument and group.argument_of:
            look_at_arguments(expander, group.argument_of, after_braces=True)
    else:
        expander.report(brace.position, "This } closes nothing.")
    return brace


def _begin(expander: Interpreter, command: Token) -> Token | None:
    name = expander.name()
    expander.meanings.open(f"{{{name}}}", command)
    if expander.is_users_environment(name):
        expander.stream.push(command.spelt([f"\\{name}"]))
        if expander.stream.in_math:
            return None
    return command._replace(text=f"{BEGIN}{name}}}")


def _end(expander: Interpreter, command: Token) -> None:
    name = expander.name()
    closing = [f"\\end{name}"] if expander.is_users_environment(name) else []
    expander.stream.push(command.spelt([*closing, f"{END}{name}}}"]))


def leave_environment(expander: Interpreter, end: Token) -> Token | None:
    name = end.text[len(END) : -1]
    expander.close(f"{{{name}}}")
    return None if expander.stream.in_math and expander.is_users_environment(name) else end


def _ensure_math(expander: Interpreter, command: Token) -> None:
    inside = expander.stream.argument()
    opening, closing = command.spelt(["\\(", "\\)"])
    expander.stream.push(inside if expander.stream.in_math else [opening, *inside, closing])


def _brace_arguments(expander: Interpreter, command: Token) -> Token:
    """Keep `\\frac\\a\\b` meaning `\\frac{\\a}{\\b}` once the macros have become several tokens."""
    stream = expander.stream
    taken: list[Token] = []
    for still_to_come in reversed(range(standard.ARGUMENTS[command.text])):
        following = stream.peek()
        meaning = expander.meanings.of(following)
        is_macro = isinstance(meaning, Macro) and not meaning.parameters
        if not is_macro and (not still_to_come or following in ("", "[")):
            break
        first = stream.pending[-1]
        try:
            argument = stream.argument()
        except Malformed:
            break  # The formula's parser says what is missing.
        opening, closing = first.spelt("{}")
        taken += [opening, *argument, closing] if is_macro or following == "{" else argument
    stream.push(taken)
    return command


EXPANDABLE: dict[str, Handler] = {
    **CONDITIONALS,
    "\\expandafter": _expand_after,
    "\\csname": _csname,
    "\\noexpand": lambda expander, _: expander.stream.token(),
}

COMMANDS: dict[str, Handler] = {
    **DEFINITIONS,
    **SWITCHES,
    **OPTIONS,
    **dict.fromkeys(standard.ARGUMENTS, _brace_arguments),
    "{": _open_brace,
    "}": _close_brace,
    "\\begingroup": lambda expander, command: expander.meanings.open("\\begingroup", command),
    "\\endgroup": lambda expander, _: expander.close("\\begingroup"),
    "\\begin": _begin,
    "\\end": _end,
    "\\ensuremath": _ensure_math,
    "\\relax": lambda *_: None,
}
