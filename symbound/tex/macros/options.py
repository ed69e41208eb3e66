"""The options of classes and packages, carried out in the order that LaTeX's kernel uses."""

from collections.abc import Sequence

from symbound.tex.macros.interpreter import Handler, Interpreter
from symbound.tex.macros.meanings import UNDECIDED
from symbound.tex.macros.stream import text_of
from symbound.tex.tokens import Token, tokenize

_OTHERS = "*"


def option_list(expander: Interpreter, tokens: Sequence[Token]) -> list[str]:
    options = filter(None, text_of(expander.expanded(tokens)).replace(" ", "").split(","))
    known = [UNDECIDED if "\\" in option.partition("=")[0] else option for option in options]
    return [UNDECIDED] if expander.in_doubt else known


def _declare(expander: Interpreter, _: Token) -> None:
    name = _OTHERS if expander.stream.accept("*") else expander.name()
    expander.options.current.code[name] = expander.stream.argument()


def _carry_out(expander: Interpreter, command: Token, options: Sequence[str]) -> None:
    code = expander.options.current.code

    def run(option: str, tokens: list[Token]) -> list[Token]:
        name = (token.text for token in tokenize(option))
        expander.stream.charge(len(tokens))
        return [*command.spelt(["\\def", "\\CurrentOption", "{", *name, "}"]), *tokens]

    tokens: list[Token] = []
    for option in options:
        if option != UNDECIDED:
            tokens += run(option, code.get(option, code.get(_OTHERS, [])))
    if UNDECIDED in options:
        opening, closing = command.spelt(["\\ifundecided", "\\fi"])
        for option, own in code.items():
            tokens += [opening, *run(UNDECIDED if option == _OTHERS else option, own), closing]
    expander.stream.push(tokens)


def _execute(expander: Interpreter, command: Token) -> None:
    named = expander.name().replace(" ", "").split(",")
    _carry_out(expander, command, [option for option in named if option in expander.options.current.code])


def _process(expander: Interpreter, command: Token) -> None:
    options = expander.options
    declared = [*options.current.code, UNDECIDED]
    shared = [] if options.current.file.endswith(".cls") else options.of_document
    given = list(dict.fromkeys([option for option in shared if option in declared] + options.own))
    if not expander.stream.accept("*"):
        given.sort(key=lambda option: declared.index(option) if option in declared else len(declared))
    _carry_out(expander, command, given)


def _pass(expander: Interpreter, command: Token) -> None:
    options = option_list(expander, expander.stream.argument())
    for name in expander.name().split(","):
        expander.options.give(name.strip() + (".cls" if "Class" in command.text else ".sty"), options)


OPTIONS: dict[str, Handler] = {
    "\\DeclareOption": _declare,
    "\\ExecuteOptions": _execute,
    "\\ProcessOptions": _process,
    "\\PassOptionsToPackage": _pass,
    "\\PassOptionsToClass": _pass,
}
