"""Writes formulas as a plain Python function."""

import ast
import keyword
import re
import textwrap
from collections.abc import Mapping, Sequence

from symbound.errors import InputError
from symbound.formula.nodes import Apply, Expr, Number, Variable, walk

_OPERATORS: Mapping[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.Div(),
    "**": ast.Pow(),
}
# Whatever is not here has the same name in the math module.
_CALLS = {
    **{name: name + "({})" for name in ("abs", "min", "max", "kl")},
    "Gamma": "math.gamma({})",
    "binomial": "math.comb({})",
    "LambertW": "float(mpmath.lambertw({}))",
    "LambertWm1": "float(mpmath.lambertw({}, -1).real)",
    "e": "math.e",
    "pi": "math.pi",
}
_RESERVED = {"math", "mpmath", "float", "abs", "min", "max", "kl"}
_KL = '''def kl(q, p):
    """The relative entropy between two coins."""
    return sum(a * math.log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a > 0)'''


def python_module(
    name: str, parameters: Sequence[str], result: Expr, doc: str, steps: Mapping[str, Expr] | None = None
) -> str:
    """The source of a module with one function, which works out `steps` and returns `result`."""
    steps = steps or {}
    names = {plain: python_name(plain) for plain in (*parameters, *steps)}
    if len(set(names.values())) < len(names):
        raise InputError(f"Two of the names {', '.join(names)} would be the same in Python.")
    body = [f"{names[step]} = {_code(value)}" for step, value in steps.items()] + [f"return {_code(result)}"]
    wrapped = "\n\n".join(
        textwrap.fill(part, 88) for part in doc.replace("\\", "\\\\").replace('"', "'").split("\n")
    )
    signature = f"def {python_name(name)}({', '.join(names[parameter] for parameter in parameters)}):"
    inside = "\n".join([f'"""{wrapped}\n"""' if "\n" in wrapped else f'"""{wrapped}"""', *body])
    parts = [f"{signature}\n{textwrap.indent(inside, '    ')}"]
    used = {node.op for value in (*steps.values(), result) for node in walk(value) if isinstance(node, Apply)}
    if "kl" in used:
        parts.insert(0, _KL)
    code = "\n".join([*body, *parts[:-1]])
    imports = "\n\n".join(
        f"import {module}" for module in ("math", "mpmath") if re.search(rf"\b{module}\.", code)
    )
    return "\n\n\n".join(filter(None, [imports, *parts])) + "\n"


def python_name(name: str) -> str:
    word = re.sub(r"\W", "_", name)
    word = word if word.isidentifier() else f"_{word}"
    return f"{word}_" if keyword.iskeyword(word) or word in _RESERVED else word


def _code(expr: Expr) -> str:
    return ast.unparse(_tree(expr))


def _tree(expr: Expr) -> ast.expr:
    match expr:
        case Number(value):
            if value.denominator > 1 and not 1e-300 < value < 1e300:
                raise InputError(f"{expr} is outside the range of Python's floats.")
            return ast.Constant(int(value) if value.denominator == 1 else float(value))
        case Variable(name):
            return ast.Name(python_name(name))
        case Apply("neg", (inner,)):
            return ast.UnaryOp(ast.USub(), _tree(inner))
        case Apply(op, (left, right)) if op in _OPERATORS:
            return ast.BinOp(_tree(left), _OPERATORS[op], _tree(right))
        case Apply(function, args):
            template = _CALLS.get(function, f"math.{function}({{}})")
            return ast.parse(template.format(", ".join(map(_code, args))), mode="eval").body
    raise InputError(f"{expr} is not a scalar formula.")
