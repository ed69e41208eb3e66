"""The formula that one Python expression computes, in real numbers."""

import ast
import math
from collections.abc import Callable, Mapping

from symbound.errors import InputError
from symbound.export.code.source import LIBRARIES, Function
from symbound.formula.nodes import FUNCTIONS, PI, Apply, E, Expr, as_expr, call, number
from symbound.formula.operators import TABLE

_OPERATORS: Mapping[type[ast.operator], Callable[[Expr, Expr], Expr]] = {
    ast.Add: lambda a, b: a + b,
    ast.Sub: lambda a, b: a - b,
    ast.Mult: lambda a, b: a * b,
    ast.Div: lambda a, b: a / b,
    ast.Pow: lambda a, b: a**b,
    ast.FloorDiv: lambda a, b: call("floor", a / b),
}
_CONSTANTS = {"e": E, "E": E, "pi": PI}
_RENAMED = {
    **{
        theirs: name
        for name, row in TABLE.items()
        if name in FUNCTIONS
        for theirs in (row.math, row.numpy, row.sympy, row.mpmath)
        if theirs
    },
    **{"ln": "log", "absolute": "abs"},
}
# In NumPy and its kin, the second argument of log, min or max is an output array or an axis.
_TAKE_A_BASE = ("math", "mpmath", "sympy")


def arithmetic(node: ast.expr, function: Function, part: Callable[[ast.expr], Expr]) -> Expr | None:
    """The formula for an operation or a library call, whose operands `part` reads; None for anything else."""
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool) and value < math.inf:
            return number(int(value)) if value % 1 == 0 and value < 1e15 else as_expr(value)
        case ast.UnaryOp(ast.USub(), operand):
            return -part(operand)
        case ast.UnaryOp(ast.UAdd(), operand) | ast.Attribute(ast.Call() as operand, "real"):
            return part(operand)
        case ast.BinOp(op=ast.BitXor()):
            raise InputError(f"Line {node.lineno}: in Python, ^ is exclusive or. For a power write **.")
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](part(left), part(right))
        case ast.Name() | ast.Attribute() if isinstance(meaning := function.meaning(node), str):
            library, _, name = meaning.rpartition(".")
            return _CONSTANTS.get(name) if library in LIBRARIES else None
        case ast.Call(called, args, []) if isinstance(meaning := function.meaning(called), str):
            library, _, name = meaning.rpartition(".")
            if library in (*LIBRARIES, "builtins") and not any(map(_is_collection, args)):
                return _library_call(library, name, [part(arg) for arg in args])
    return None


def operands_of(node: ast.expr) -> list[ast.expr]:
    """The parts that `arithmetic` reads, in Python's order of evaluation."""
    match node:
        case ast.UnaryOp(_, operand) | ast.Attribute(ast.Call() as operand):
            return [operand]
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.Call(_, args):
            return args
    return []


def _is_collection(node: ast.expr) -> bool:
    return isinstance(node, ast.Starred | ast.GeneratorExp | ast.ListComp | ast.List | ast.Tuple)


def _library_call(library: str, name: str, args: list[Expr]) -> Expr | None:
    match library, name, args:
        case (_, "float", [x]) | ("builtins", "int", [Apply("floor" | "ceil") as x]):
            return x
        case "builtins", "min" | "max", [_, _, *_]:
            return call(name, *args)
        case _, "pow" | "power", [base, exponent]:
            return base**exponent
        case _, "square", [x]:
            return x**2
        case _, "log1p", [x]:
            return call("log", 1 + x)
        case _, "expm1", [x]:
            return call("exp", x) - 1
        case _, "log10", [x]:
            return call("log", x) / call("log", 10)
        case _, "log", [x, base] if library in _TAKE_A_BASE:
            return call("log2", x) if base == number(2) else call("log", x) / call("log", base)
        case _, "lambertw", [x, branch] if branch in (number(0), number(-1)):
            return call("LambertW" if branch == number(0) else "LambertWm1", x)
    ours = _RENAMED.get(name)
    return call(ours, *args) if ours and len(args) == (FUNCTIONS[ours] or 2) else None
