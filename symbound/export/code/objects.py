"""Reads a Python function that exists in this process. Each name means the object that it is bound to now."""

import ast
import builtins
import inspect
import math
import pkgutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from numbers import Real
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.export.code.source import LIBRARIES, Function, Live, Meaning, bindings

# The packages whose wrappers pass values through, and where each keeps the function that it wraps.
_WRAPPERS = {
    **dict.fromkeys(("functools", "jax", "jaxlib"), "__wrapped__"),
    **{"numpy": "pyfunc", "numba": "py_func", "latexify": "_fn"},
}


def function_from_object(called: Callable[..., object]) -> Function:
    inner, wrapper = _unwrapped(called)
    if not isinstance(inner, FunctionType) or inner.__code__.co_name == "<lambda>":
        raise InputError("Expected a function defined with def, not a lambda or a class.")
    module, tree = _source(inner)
    enclosed = inspect.getclosurevars(inner).nonlocals
    names = {**vars(builtins), **inner.__globals__, **enclosed}
    assigned = bindings(module)

    @cache
    def lookup(name: str) -> Meaning:
        if name not in names:
            return None
        written = assigned[name][0] if name not in enclosed and len(assigned[name]) == 1 else None
        if isinstance(written, ast.expr) and _gives(written, names[name], names):
            return written
        return _of_object(names[name])

    signature, stated = inspect.signature(inner), Function(tree, lookup).defaults
    # A default was worked out when the function was defined, from what its names meant then.
    defaults = {
        name: _default(stated.get(name), parameter.default, names, tree)
        for name, parameter in signature.parameters.items()
        if parameter.default is not parameter.empty
    }
    return Function(tree, lookup, _imported, Live(called, signature, defaults, wrapper))


def _unwrapped(function: Any) -> tuple[object, str | None]:
    """The innermost function, and a wrapper on the way to it that may change its values."""
    wrapper = None
    for _ in range(sys.getrecursionlimit()):
        package = type(function).__module__.partition(".")[0]
        inner = getattr(function, _WRAPPERS.get(package, "__wrapped__"), None)
        if inner is None:
            break
        if package not in _WRAPPERS or isinstance(function, partial):
            is_plain = isinstance(function, FunctionType)
            wrapper = function.__code__.co_qualname if is_plain else type(function).__name__
        elif package == "numpy" and any(np.dtype(own).char not in "dgO" for own in function.otypes or ()):
            wrapper = "numpy.vectorize with otypes other than float"
        function = inner
    return function, wrapper


def _source(function: FunctionType) -> tuple[ast.Module, ast.FunctionDef]:
    """The file or cell that holds the function, and its definition there."""
    code = function.__code__
    with suppress(OSError, SyntaxError):
        module = ast.parse("".join(inspect.findsource(code)[0]))
        for node in ast.walk(module):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = node.decorator_list[0] if node.decorator_list else node
                if first.lineno == code.co_firstlineno:
                    return module, node
    raise InputError(
        f"The source of {function.__name__} is not available. Define it with def, in a file or a notebook."
    )


def _gives(written: ast.expr, value: object, names: Mapping[str, object]) -> bool:
    """Whether this arithmetic gives the float now. It then says what the float stands for: 1/3, or log(2)."""
    if not isinstance(value, float):
        return False
    for node in ast.walk(written):
        if isinstance(node, ast.Call):
            # Only a library's mathematics is run again, never the user's own code.
            is_named = not any(isinstance(part, ast.Call) for part in ast.walk(node.func))
            called = _of_object(_value_of(node.func, names)) if is_named else None
            if not (isinstance(called, str) and called.rpartition(".")[0] in LIBRARIES and not node.keywords):
                return False
        elif isinstance(node, ast.expr) and not isinstance(
            node, ast.Constant | ast.BinOp | ast.UnaryOp | ast.Name | ast.Attribute
        ):
            return False
    again = _value_of(written, names)
    return isinstance(again, float) and again == value


def _value_of(node: ast.expr, names: Mapping[str, object]) -> object:
    with suppress(Exception):
        return eval(compile(ast.Expression(node), "<constant>", "eval"), dict(names))
    return None


def _default(written: ast.expr | None, value: object, names: Mapping[str, object], at: ast.AST) -> ast.expr:
    if written is not None and _gives(written, value, names):
        return written
    if _is_finite_number(value):
        return _number(value)
    return ast.copy_location(ast.Constant(repr(value)), written or at)


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, Real) and value not in (math.inf, -math.inf) and value == value


def _number(value: object) -> ast.expr:
    return ast.parse(str(value), mode="eval").body


def _imported(dotted: str) -> Meaning:
    with suppress(ImportError, AttributeError, ValueError):
        return _of_object(pkgutil.resolve_name(dotted))
    return None


def _of_object(value: Any) -> Meaning:
    if isinstance(value, ModuleType):
        return value.__name__
    if _is_finite_number(value):
        constant = next((f"math.{name}" for name in ("e", "pi") if value == getattr(math, name)), None)
        return constant or _number(value)
    # By identity, since a user's function may have a library's name, or be put into the library under one.
    homes = [
        (library, name)
        for library in ("builtins", *LIBRARIES)
        for name, member in list(getattr(sys.modules.get(library), "__dict__", {}).items())
        if member is value
    ]
    if callable(value) and isinstance(inner := _unwrapped(value)[0], FunctionType):
        package = str(inner.__globals__.get("__name__")).partition(".")[0]
        if not any(library.partition(".")[0] == package for library, _ in homes):
            return function_from_object(value)
    own = [home for home in homes if home[1] == getattr(value, "__name__", None)]
    return next((f"{library}.{name}" for library, name in own or homes), None)
