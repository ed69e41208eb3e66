"""The commands that define other commands."""

from collections.abc import Callable
from functools import partial

from symbound.tex.macros.interpreter import Handler, Interpreter
from symbound.tex.macros.meanings import Macro, Meaning, Parameter, Unknown, parse_body
from symbound.tex.macros.stream import Malformed, Stream, text_of, texts_of
from symbound.tex.tokens import SPACE, Token

Signature = Callable[[Stream], tuple[Parameter, ...] | None]
_BRACKETS = ("[", "]")


def _command_name(expander: Interpreter) -> str:
    tokens = [token for token in expander.stream.argument() if token.text != SPACE]
    if not tokens or not (tokens[0].text[0] == "\\" or len(tokens) == 1):
        raise Malformed("must be followed by the name of a command")
    return text_of(tokens)


def _latex_signature(stream: Stream) -> tuple[Parameter, ...]:
    """[count][default], as \\newcommand takes them."""
    count = text_of(stream.optional() or []) or "0"
    if count not in tuple("0123456789"):
        raise Malformed("takes a number of arguments from 0 to 9")
    default = stream.optional()
    first = () if default is None else (Parameter("optional", _BRACKETS, texts_of(default)),)
    return first + (Parameter(),) * (int(count) - len(first))


def _xparse_signature(stream: Stream) -> tuple[Parameter, ...] | None:
    """{s O{1} m}, as \\NewDocumentCommand takes it. None if a kind of argument is unknown."""
    letters = Stream()
    letters.push(stream.argument())
    parameters: list[Parameter] = []
    while letters.peek():
        letter = letters.token().text
        if letter == "m":
            parameters.append(Parameter())
        elif letter == "b":
            parameters.append(Parameter("until"))
        elif letter in ("s", "t"):
            parameters.append(Parameter("flag", ("*" if letter == "s" else letters.token().text,)))
        elif letter in tuple("oOgGdDrR"):
            marks = {"o": _BRACKETS, "g": ("{", "}")}.get(letter.lower())
            marks = marks or (letters.token().text, letters.token().text)
            default = texts_of(letters.argument()) if letter.isupper() else Parameter.default
            parameters.append(Parameter("nested", marks, default))
        elif letter not in ("+", "!"):
            return None
    return tuple(parameters)


def _new_command(signature: Signature, replaces: bool, expander: Interpreter, _: Token) -> None:
    expander.stream.accept("*")
    name = _command_name(expander)
    parameters, text = signature(expander.stream), expander.stream.argument()
    meaning: Meaning = Unknown(texts_of(text), is_program=True)
    if parameters is not None and Parameter("until") not in parameters:
        meaning = Macro(parameters, parse_body(text, range(len(parameters))))
    expander.define(name, meaning, replaces=replaces)


def _end_of(environment: str) -> tuple[str, ...]:
    return ("\\end", "{", *environment, "}")


def _new_environment(signature: Signature, expander: Interpreter, _: Token) -> None:
    stream = expander.stream
    stream.accept("*")
    name, parameters = stream.name(), signature(stream)
    opening, closing = stream.argument(), stream.argument()
    if parameters is None:
        return
    arguments = range(len(parameters))
    if parameters[-1:] == (Parameter("until"),):
        whole = parse_body(opening + closing, arguments)
        _define_collecting(expander, name, Macro(parameters[:-1], whole))
    else:
        expander.define(f"\\{name}", Macro(parameters, parse_body(opening, arguments)))
        expander.define(f"\\end{name}", Macro((), parse_body(closing, range(0))))


def _define_collecting(expander: Interpreter, name: str, macro: Macro) -> None:
    """An environment whose body is one more argument."""
    parameters = (*macro.parameters, Parameter("until", _end_of(name)))
    expander.define(f"\\{name}", Macro(parameters, macro.body + _end_of(name)))
    expander.define(f"\\end{name}", Macro((), ()))


def _new_environ(expander: Interpreter, _: Token) -> None:
    name, parameters = expander.stream.name(), _latex_signature(expander.stream)
    body = parse_body(expander.stream.argument(), range(len(parameters)))
    body = tuple(len(parameters) if item == "\\BODY" else item for item in body)
    _define_collecting(expander, name, Macro(parameters, body))


def _def(expander: Interpreter, command: Token) -> None:
    stream = expander.stream
    name = stream.token().text
    delimiters: list[list[str]] = [[]]
    while (token := stream.next()) and token.text not in ("{", "}"):
        if token.text != "#":
            delimiters[-1].append(token.text)
        elif stream.peek() != "{":
            stream.token()
            delimiters.append([])
    if token:
        stream.push([token])
    text = stream.argument()
    if command.text in ("\\edef", "\\xdef"):
        text = expander.expanded(text)
    prefix, *ends = (tuple(delimiter) for delimiter in delimiters)
    parameters = [Parameter("literal", prefix)] if prefix else []
    parameters += [Parameter("until", end) if end else Parameter() for end in ends]
    macro = Macro(tuple(parameters), parse_body(text, range(bool(prefix), len(parameters))))
    expander.define(name, macro, everywhere=command.text in ("\\gdef", "\\xdef"))


def _let(expander: Interpreter, _: Token) -> None:
    name = expander.stream.token().text
    expander.stream.accept("=")
    expander.define(name, expander.meanings.of(expander.stream.token().text))


def _global(expander: Interpreter, _: Token) -> None:
    expander.next_is_global = True


def _math_operator(expander: Interpreter, _: Token) -> None:
    star = ("*",) if expander.stream.accept("*") else ()
    name, text = _command_name(expander), texts_of(expander.stream.argument())
    expander.define(name, Macro((), ("\\operatorname", *star, "{", *text, "}")))


def _paired_delimiter(expander: Interpreter, command: Token) -> None:
    stream = expander.stream
    name = _command_name(expander)
    has_body, has_ends = "DelimiterX" in command.text, command.text.endswith("XPP")
    own = _latex_signature(stream) if has_body else (Parameter(),)
    parameters = (Parameter("flag", ("*",)), Parameter("optional", _BRACKETS), *own)
    arguments = range(2, len(parameters))
    before = parse_body(stream.argument(), arguments) if has_ends else ()
    left, right = (texts_of(stream.argument()) or (".",) for _ in range(2))
    after = parse_body(stream.argument(), arguments) if has_ends else ()
    inside = parse_body(stream.argument(), arguments) if has_body else (2,)
    expander.define("\\delimsize", "\\middle")
    expander.define(name, Macro(parameters, (*before, "\\left", *left, *inside, "\\right", *right, *after)))


def _new_if(expander: Interpreter, _: Token) -> None:
    name = expander.stream.token().text
    expander.define(name, "\\iffalse")
    for value in ("true", "false"):
        expander.define(f"\\{name[3:]}{value}", Macro((), ("\\let", name, f"\\if{value}")))


def _at_sign(expander: Interpreter, command: Token) -> None:
    expander.stream.lexer.at_is_letter = command.text == "\\makeatletter"


def _expl3(expander: Interpreter, command: Token) -> None:
    expander.stream.lexer.in_expl3 = command.text != "\\ExplSyntaxOff"


def _named(names: str, handler: Handler) -> dict[str, Handler]:
    return {f"\\{name}": handler for name in names.split()}


DEFINITIONS: dict[str, Handler] = {
    **_named("newcommand providecommand", partial(_new_command, _latex_signature, False)),
    **_named(
        "renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd",
        partial(_new_command, _latex_signature, True),
    ),
    **_named(
        "NewDocumentCommand ProvideDocumentCommand NewExpandableDocumentCommand",
        partial(_new_command, _xparse_signature, False),
    ),
    **_named("RenewDocumentCommand DeclareDocumentCommand", partial(_new_command, _xparse_signature, True)),
    **_named("newenvironment renewenvironment", partial(_new_environment, _latex_signature)),
    **_named(
        "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment",
        partial(_new_environment, _xparse_signature),
    ),
    **_named("NewEnviron RenewEnviron", _new_environ),
    **_named("def gdef edef xdef", _def),
    **_named("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired_delimiter),
    "\\let": _let,
    "\\DeclareMathOperator": _math_operator,
    "\\newif": _new_if,
}

SWITCHES: dict[str, Handler] = {
    **_named("makeatletter makeatother", _at_sign),
    **_named("ExplSyntaxOn ExplSyntaxOff ProvidesExplPackage ProvidesExplClass", _expl3),
    "\\global": _global,
}
