"""Typesets a Python function through latexify.

latexify lays out statements, cases, sums and matrices. It misprints arithmetic (`log(n, 2)`, `1e-5`,
`2*(1/2)*n`) and knows only Python's names, so all arithmetic goes through our own printer.
"""

import ast
import copy
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from latexify import codegen, exceptions, transformers

from symbound.errors import InputError
from symbound.export.code.arithmetic import arithmetic
from symbound.export.code.source import Function, plain_name
from symbound.export.escape import latex_text
from symbound.export.notation import Symbols
from symbound.export.pieces import Level, Piece, fence
from symbound.export.printer import Printer, Style
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Variable

_LARGE_OPERATORS = ("sum", "fsum", "prod")
_REQUIRE = r"\State \textbf{require}"


def equations(function: Function, symbols: Symbols) -> list[tuple[str, str]] | None:
    """The two sides of the function's definition, then of each name that it defines on the way.

    None if it is no formula, because it loops or changes a variable.
    """
    body = _without_guards(function.body)
    steps = [statement for statement in body if isinstance(statement, ast.Assign)]
    targets = [target.id for step in steps for target in step.targets if isinstance(target, ast.Name)]
    result = _as_expression(body[len(steps) :])
    if (
        result is None
        or len(targets) != len(steps)
        or max(Counter(targets + function.parameters).values(), default=1) > 1
    ):
        return None
    expressions = _Expressions(function, symbols, Style.DISPLAY)
    signature = expressions.applied(function.name, [ast.Name(name) for name in function.parameters])
    named = [(expressions.visit(step.targets[0]), expressions.visit(step.value)) for step in steps]
    return [(signature, expressions.visit(result)), *named]


def pseudocode(function: Function, symbols: Symbols) -> str:
    """An `algorithmic` environment, for the algpseudocode package."""
    tree = transformers.AugAssignReplacer().visit(copy.deepcopy(function.tree))
    tree.args.args = [ast.arg(name) for name in function.parameters]
    tree.body = _without_guards(tree.body, keep_assertions=True) or [ast.Pass()]
    try:
        text = str(_Algorithm(_Expressions(function, symbols, Style.DISPLAY), function.name).visit(tree))
    except exceptions.LatexifyError as error:
        raise InputError(f"latexify cannot typeset {function.name}: {error}") from error
    text = re.sub(rf"({re.escape(_REQUIRE)} [^\n]{{,40}})\n *{re.escape(_REQUIRE)}", r"\1,", text)
    # The brackets are sized for stacked fractions at full size.
    return "\n".join(line.replace("$", r"$\displaystyle ", r"\frac" in line) for line in text.splitlines())


def _without_guards(body: Sequence[ast.stmt], *, keep_assertions: bool = False) -> list[ast.stmt]:
    """The statements that compute: no docstring, import, annotation, or check of the arguments."""
    kept: list[ast.stmt] = []
    for statement in body:
        match statement:
            case ast.Assert() if keep_assertions:
                kept.append(statement)
            case (
                ast.Expr(ast.Constant())
                | ast.Import()
                | ast.ImportFrom()
                | ast.Assert()
                | ast.If(_, [ast.Raise()], [])
            ):
                pass
            case ast.AnnAssign(target, value=ast.expr() as value):
                kept.append(ast.Assign([target], value))
            case _:
                kept.append(statement)
    return kept


def _as_expression(body: Sequence[ast.stmt]) -> ast.expr | None:
    """What the statements return, if they only choose among values."""
    match body:
        case [ast.Return(value), *_]:
            return value
        case [ast.If(test, [ast.Return(ast.expr() as value)], orelse), *rest]:
            otherwise = _as_expression([*orelse, *rest])
            return otherwise and ast.IfExp(test, value, otherwise)
    return None


def _before(stop: Expr) -> Expr:
    match stop:
        case Apply("+", (last, step)) if step == ONE:
            return last
    return stop - 1


@dataclass(frozen=True, slots=True)
class _Typeset(Expr):
    """A part that is not arithmetic, already in LaTeX."""

    piece: Piece


class _Printer(Printer):
    def term(self, expr: Expr, style: Style) -> Piece:
        return expr.piece if isinstance(expr, _Typeset) else super().term(expr, style)


class _Expressions(codegen.ExpressionCodegen):  # type: ignore[misc]
    def __init__(self, function: Function, symbols: Symbols, style: Style) -> None:
        super().__init__()
        self.function, self.printer, self.style = function, _Printer(symbols), style

    def visit(self, node: ast.expr) -> str:
        return self.printer.latex(self.formula(node), self.style)

    def formula(self, node: ast.expr) -> Expr:
        known = arithmetic(node, self.function, self.formula)
        if known is None and isinstance(node, ast.Name):
            return Variable(plain_name(node.id))
        return _Typeset(self.other(node)) if known is None else known

    def applied(self, name: str, args: Sequence[ast.expr]) -> str:
        is_word = "_" in name.strip("_") and len(name) > 6
        head = self.printer.symbols.symbol(
            plain_name(name), rf"\mathrm{{{latex_text(name)}}}" if is_word else None
        )
        return head + fence("(", ", ".join(map(self.visit, args)), ")")

    def other(self, node: ast.expr) -> Piece:
        match node:
            case ast.Constant(str() as text):
                return Piece(rf"\text{{``{latex_text(text)}''}}")
            case ast.Constant(float()):
                return Piece(r"\infty")
            case ast.Call(keywords=[first, *_]):
                raise InputError(
                    f"Line {node.lineno}: the keyword argument {first.arg} has no place in a formula."
                )
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args):
                if name in _LARGE_OPERATORS and len(args) == 1 and isinstance(args[0], ast.GeneratorExp):
                    text = self.by_latexify(node)
                    return Piece(text, Level.PRODUCT, fence("(", text, ")"))
                if name == "range" and len(args) in (1, 2):
                    start, stop = [ZERO, *map(self.formula, args)][-2:]
                    ends = (self.printer.latex(end, Style.INLINE) for end in (start, _before(stop)))
                    return Piece(r"\{{{}, \dots, {}\}}".format(*ends))
                if name == "array" and len(args) == 1:
                    return Piece(self.by_latexify(node), Level.FACTOR)
                return Piece(self.applied(name, args), Level.FACTOR)
            case ast.IfExp():
                return Piece(self.cases(node), Level.SUM)
        is_atom = isinstance(
            node, ast.Subscript | ast.Attribute | ast.Tuple | ast.List | ast.Set | ast.Constant
        )
        return Piece(self.by_latexify(node), Level.ATOM if is_atom else Level.SUM)

    def cases(self, node: ast.expr) -> str:
        rows = []
        while isinstance(node, ast.IfExp):
            rows.append(rf"\displaystyle {self.visit(node.body)} & \text{{if }} {self.visit(node.test)}")
            node = node.orelse
        rows.append(rf"\displaystyle {self.visit(node)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\[1ex] ".join(rows) + r" \end{cases}"

    def by_latexify(self, node: ast.expr) -> str:
        try:
            text = str(super().visit(node))
        except exceptions.LatexifyError as error:
            raise InputError(f"latexify cannot typeset `{ast.unparse(node)}`: {error}") from error
        return (
            text.replace(r"\mathopen{}", "").replace(r"\mathclose{}", "").replace(r"\mathbin{\%}", r"\bmod")
        )


class _Algorithm(codegen.AlgorithmicCodegen):  # type: ignore[misc]
    def __init__(self, expressions: _Expressions, name: str) -> None:
        super().__init__()
        # latexify has no public way to choose how expressions and names are printed.
        self._expression_codegen = expressions
        self._identifier_converter = self
        self.expressions, self.name = expressions, name

    def visit_Assert(self, node: ast.Assert) -> str:
        return str(self._add_indent(f"{_REQUIRE} ${self.expressions.visit(node.test)}$"))

    def convert(self, name: str) -> tuple[str, bool]:
        if name == self.name:
            return latex_text("".join(word[:1].upper() + word[1:] for word in name.split("_"))), False
        return self.expressions.visit(ast.Name(name)), True
