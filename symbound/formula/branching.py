"""Stops a user's code from branching on a term, whose value Python does not know.

Inside symbound, `==` compares the form of two terms and every term is true. In a user's loss, either
would silently choose one branch for all examples. So the answer depends on whose code is asking.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symbound.errors import InputError

USE_AN_INDICATOR = (
    "To choose between values, write an indicator, such as indicator(label(z)*prediction(h, z) <= 0) or "
    "1 - indicator(equal(prediction(h, z), label(z))), or use maximum and minimum."
)
_LIBRARIES = frozenset({"symbound", *sys.stdlib_module_names})
_in_users_function: ContextVar[bool] = ContextVar("in_users_function", default=False)


@contextmanager
def users_function() -> Iterator[None]:
    """Meanwhile a user's function builds one formula for all its arguments, and may branch on no term."""
    token = _in_users_function.set(True)
    try:
        yield
    finally:
        _in_users_function.reset(token)


def refuse_users_branch(*terms: object) -> None:
    """Called directly by `__bool__` with its term, and by `__eq__` with two that differ in form."""
    if sys._getframe(2).f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        return
    if any(term is None for term in terms):
        return
    if _in_users_function.get() or any(getattr(term, "varies_by_example", False) for term in terms):
        question = " equals ".join(map(str, terms)) + " is not 0" * (len(terms) == 1)
        raise InputError(
            f"Python cannot tell whether {question}, since a term stands for many values. {USE_AN_INDICATOR}"
        )


def refuse_users_lookup(term: object) -> None:
    """Called directly by `__hash__`. A set or a dictionary would say that it lacks the term, and call no `__eq__`."""
    if sys._getframe(2).f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES:
        raise InputError(
            f"Python cannot tell whether {term} is in a set or a dictionary, since a term stands for many values. "
            f"{USE_AN_INDICATOR} To assume that y is 0 or 1, write equal(y*(1 - y), 0)."
        )
