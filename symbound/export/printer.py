"""Prints a formula as LaTeX, in the author's form and order, so that it has only one reading."""

from collections.abc import Iterator
from enum import Enum

from symbound.errors import InputError
from symbound.export.names import script
from symbound.export.notation import Symbols
from symbound.export.pieces import Level, Piece, beside, fence, glue, level_of
from symbound.formula.nodes import Apply, Expr, Number, Relation, Variable, walk

SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}


class Style(Enum):
    DISPLAY = "stacked fractions"
    NESTED = "inside a stacked fraction: slashes, except straight after a logarithm"
    INLINE = "in running text or an exponent: slashes"


def to_latex(formula: Expr | Relation, *, inline: bool = False) -> str:
    """The formula, with every name set by the general rules."""
    return Printer(Symbols()).latex(formula, Style.INLINE if inline else Style.DISPLAY)


class Printer:
    """A subclass prints the terms of higher layers by overriding `term`."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols

    def latex(self, formula: Expr | Relation, style: Style = Style.DISPLAY) -> str:
        if isinstance(formula, Relation):
            left, right = self.latex(formula.left, style), self.latex(formula.right, style)
            return f"{left} {SIGNS[formula.sign]} {right}"
        return self.piece(formula, style).text

    def term(self, expr: Expr, style: Style) -> Piece:
        raise InputError(f"{expr} is not a scalar formula.")

    def piece(self, expr: Expr, style: Style) -> Piece:
        match expr:
            case Number():
                return self._number(expr, style)
            case Variable(name):
                return self.named(self.symbols.symbol(name))
            case Apply("+" | "-" as sign, (left, right)):
                return self._sum(left, sign, right, style)
            case Apply("neg", (inner,)):
                return self._negative(inner, style)
            case Apply("*" | "/") if (unsigned := _without_sign(expr)) is not None:
                return self._negative(unsigned, style)
            case Apply("*"):
                return self._product(expr, style)
            case Apply("/", (top, bottom)):
                return self._quotient(top, bottom, style)
            case Apply("**", (base, exponent)):
                raised = script("^", self.latex(exponent, Style.INLINE))
                return Piece(self.at_least(Level.ATOM, base, style).shut().text + raised, Level.FACTOR)
            case Apply(function, args):
                return self._function(function, args, style)
        return self.term(expr, style)

    def named(self, latex: str) -> Piece:
        return Piece(latex, level_of(self.symbols.notation.expand(latex)))

    def at_least(self, level: Level, expr: Expr, style: Style) -> Piece:
        """The piece, in brackets if it holds together less tightly than `level`."""
        piece = self.piece(expr, style)
        return piece if piece.level >= level else Piece(self.fenced("(", piece.text, ")", style))

    def fenced(self, opening: str, text: str, closing: str, style: Style) -> str:
        return fence(opening, text, closing, inline=style is not Style.DISPLAY)

    def _number(self, expr: Number, style: Style) -> Piece:
        if "/" in str(expr):
            return self.piece(Number(expr.value * expr.value.denominator) / expr.value.denominator, style)
        digits, _, exponent = str(expr).lower().partition("e")
        digits = ("0" + digits if digits[0] == "." else digits).removesuffix(".")
        if not exponent:
            return Piece(digits)
        power = "10" + script("^", str(int(exponent)))
        return (
            Piece(power, Level.FACTOR) if digits == "1" else Piece(rf"{digits} \cdot {power}", Level.PRODUCT)
        )

    def _sum(self, left: Expr, sign: str, right: Expr, style: Style) -> Piece:
        # A sum of differences keeps its brackets: they show what was added and subtracted.
        grouped = sign == "+" and _is_difference(right)
        first = self.at_least(
            Level.SLASH if grouped and _is_difference(left) else Level.SUM, left, style
        ).text
        second = self.at_least(Level.SUM if sign == "+" and not grouped else Level.SLASH, right, style).text
        if second.startswith("-"):
            sign, second = "-", second[1:]
        return Piece(f"{first} {sign} {second}", Level.SUM)

    def _negative(self, inner: Expr, style: Style) -> Piece:
        return Piece("-" + self.at_least(Level.SLASH, inner, style).text, Level.SIGNED)

    def _product(self, expr: Expr, style: Style) -> Piece:
        factors = list(self.factors(expr))
        pieces = [self.at_least(Level.PRODUCT, factor, style) for factor in factors]
        text = closed = pieces[0].shut().text
        for before, factor, piece in zip(factors, factors[1:], pieces[1:], strict=False):
            # A letter that also stands inside the bracket is plainly a factor: p(1 - p).
            may_be_call = not (
                _is_sized_factor(before) or (isinstance(before, Variable) and before in walk(factor))
            )
            text = beside(closed, piece.text, may_be_call=may_be_call)
            closed = beside(closed, piece.shut().text, may_be_call=may_be_call)
        return Piece(text, Level.PRODUCT, None if closed == text else closed)

    def factors(self, expr: Expr) -> Iterator[Expr]:
        return factors_of(expr)

    def _quotient(self, top: Expr, bottom: Expr, style: Style) -> Piece:
        if style is Style.DISPLAY:
            above, below = self.latex(top, Style.NESTED), self.latex(bottom, Style.NESTED)
            return Piece(rf"\frac{{{above}}}{{{below}}}", Level.FACTOR)
        above = self.at_least(Level.PRODUCT, top, Style.INLINE).shut().text
        below = self.at_least(Level.FACTOR, bottom, Style.INLINE).shut().text
        return Piece(f"{above}/{below}", Level.SLASH)

    def _function(self, function: str, args: tuple[Expr, ...], style: Style) -> Piece:
        if function in _FENCES:
            opening, closing = _FENCES[function]
            return Piece(self.fenced(opening, self.latex(args[0], style), closing, style))
        match function:
            case "sqrt":
                return Piece(rf"\sqrt{{{self.latex(args[0], style)}}}", Level.FACTOR)
            case "factorial":
                return Piece(self.at_least(Level.ATOM, args[0], style).text + "!", Level.FACTOR)
            case "binomial":
                above, below = (self.latex(arg, Style.INLINE) for arg in args)
                return Piece(rf"\binom{{{above}}}{{{below}}}")
            case "log" | "log2":
                return self._logarithm(self.symbols.operator(function), args[0], style)
        name = self.symbols.operator(function)
        if not args:
            return self.named(name)
        inside = (r" \,\|\, " if function == "kl" else ", ").join(self.latex(arg, style) for arg in args)
        opening, closing = (r"\{", r"\}") if function in ("min", "max") else "()"
        return Piece(name + self.fenced(opening, inside, closing, style), Level.FACTOR)

    def _logarithm(self, name: str, argument: Expr, style: Style) -> Piece:
        is_quotient = isinstance(argument, Apply) and argument.op == "/" and _without_sign(argument) is None
        if is_quotient and style is not Style.INLINE and not any(map(_is_quotient, list(walk(argument))[1:])):
            closed = f"{name}({self.latex(argument, Style.INLINE)})"
            return Piece(name + self.latex(argument, Style.DISPLAY), Level.FACTOR, closed)
        inside = self.piece(argument, style)
        closed = name + self.fenced("(", inside.text, ")", style)
        is_a_letter = (
            not isinstance(argument, Apply) and inside.level is Level.ATOM and "(" not in inside.text
        )
        if is_a_letter or getattr(argument, "op", None) == "binomial":
            bare = f"{name} {inside.text}" if name[-1].isdigit() else glue(name, inside.text)
            return Piece(bare, Level.FACTOR, closed)
        return Piece(closed, Level.FACTOR)


def factors_of(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Apply) and expr.op == "*":
        for factor in expr.args:
            yield from factors_of(factor)
    else:
        yield expr


def _without_sign(expr: Expr) -> Expr | None:
    """The product or quotient without the minus sign on its first factor; None if it has none."""
    match expr:
        case Apply("neg", (inner,)):
            return inner
        case Apply("*" | "/" as op, (first, second)) if (unsigned := _without_sign(first)) is not None:
            return Apply(op, (unsigned, second))
    return None


def _is_difference(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.op == "-"


def _is_quotient(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.op == "/"


def _is_sized_factor(expr: Expr) -> bool:
    """A fraction or a radical, which nobody takes for the name of a function."""
    return isinstance(expr, Apply) and expr.op in ("/", "sqrt")
