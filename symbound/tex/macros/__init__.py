"""Expanding the author's macros. TeX is never run, and no file is read here."""

from symbound.errors import InputError
from symbound.tex.macros.expander import Expander
from symbound.tex.macros.options import option_list
from symbound.tex.tokens import Lexer, Position, Token, Tokens


def expand(formula: str, preamble: str = "", *, preamble_name: str = "preamble") -> Tokens:
    """The formula's tokens, with the macros that the preamble defines expanded."""

    def refuse(position: Position, message: str, *, error: bool = False) -> None:
        raise InputError(f"{position}: {message}" if position.file else message)

    def use_package(expander: Expander, _: Token) -> None:
        options = option_list(expander, expander.stream.optional() or [])
        for name in map(str.strip, expander.name().split(",")):
            expander.options.give(f"{name}.sty", options)
            expander.load_package(name)

    expander = Expander.for_latex(refuse)
    expander.handlers["\\usepackage"] = use_package
    lexer = Lexer(preamble.partition("\\begin{document}")[0], Position(preamble_name, 1, 1))
    lexer.at_is_letter = preamble_name.endswith((".sty", ".cls"))
    with expander.balanced():
        expander.run(lexer)
    return expander.formula(Lexer(formula))
