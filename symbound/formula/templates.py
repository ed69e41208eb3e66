"""The formulas that the table of operators holds as text, such as a derivative in x and y."""

from functools import cache

from symbound.formula.nodes import Expr, substitute
from symbound.formula.plain import plain_expression


@cache
def template(text: str) -> Expr:
    return plain_expression(text)


def filled(text: str, **values: Expr) -> Expr:
    return substitute(template(text), values)
