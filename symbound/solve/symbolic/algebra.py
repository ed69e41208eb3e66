"""Carries a formula into SymPy and back, keeping the parts that do not matter to the search as written."""

from collections.abc import Iterator
from itertools import count
from typing import Any, TypeAlias

import sympy

from symbound.formula.nodes import Apply, E, Expr, Number, Relation, Variable, substitute, variables, walk
from symbound.formula.sympy_bridge import from_sympy, to_sympy
from symbound.formula.tidy import tidy
from symbound.numeric import point
from symbound.numeric.program import NoValue
from symbound.solve.bound import SIZE
from symbound.solve.symbolic.plans import Question, spelt_out

Sym: TypeAlias = Any  # a SymPy expression

_TRANSPARENT = frozenset({"*", "/", "neg", "sqrt", "e", "pi"})
_LONGEST_NUMBER = 10**12


class Algebra:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.samples = [dict(sample) for sample in question.samples]
        names = variables(
            question.formula, *question.limits, *filter(None, [question.target, question.rival])
        )
        self._symbols = {
            name: sympy.Symbol(name, positive=True)
            if name in question.positive
            else sympy.Symbol(name, real=True)
            for name in names
        }
        self.x = self._symbols[question.variable]
        self.size = self._symbols.get(SIZE)
        self._hidden: dict[str, Expr] = {}  # Stand-ins, which the reader never sees.
        self._meanings: dict[Sym, Sym] = {}
        self._sealed: dict[str, Expr] = {}
        self.where: dict[str, Expr] = {}

    def lower(self, formula: Expr) -> Sym:
        """With logarithms and powers of products split up."""
        expr = to_sympy(self._masked(formula), self._symbols)
        return sympy.expand_log(sympy.expand_power_base(expr, force=True), force=True)

    def _masked(self, node: Expr) -> Expr:
        if not {self.question.variable, SIZE} & set(variables(node)) and not _is_transparent(node):
            known = next((name for name, part in self._hidden.items() if part == node), None)
            return Variable(known or self._stand_in(node).name)
        if isinstance(node, Apply) and node.args:
            return Apply(node.op, tuple(map(self._masked, node.args)))
        return node

    def _stand_in(self, node: Expr) -> Sym:
        name = f"#{len(self._symbols)}"
        positive = all(self.sign(node, sample) == 1 for sample in self.samples)
        self._symbols[name] = sympy.Symbol(name, positive=True) if positive else sympy.Symbol(name, real=True)
        self._hidden[name] = node
        return self._symbols[name]

    def seal(self, expr: Sym, name: str | None = None) -> Sym:
        """A positive symbol for the expression, so that its form survives. With a name, readers see it."""
        if expr.is_Atom:
            return expr
        for symbol, meaning in self._meanings.items():
            if meaning == expr and (symbol.name in self.where) == (name is not None):
                return symbol
        written = self.written(expr)
        taken = {*self._symbols, *(name for sample in self.samples for name in sample)}
        label = next(c for c in _spellings(name or f"#{len(self._symbols)}") if c not in taken)
        (self.where if name else self._sealed)[label] = written
        self._symbols[label] = symbol = sympy.Symbol(label, positive=True)
        self._meanings[symbol] = expr
        return symbol

    def unsealed(self, expr: Sym) -> Sym:
        for symbol, meaning in reversed(self._meanings.items()):
            expr = expr.xreplace({symbol: meaning})
        return expr

    def written(self, expr: Sym) -> Expr:
        """As a person would write it. Raises FormulaError if it is not a real formula."""
        positive = [name for name, symbol in self._symbols.items() if symbol.is_positive]
        terms = [self._hidden[name] for name in positive if name in self._hidden]
        # Tidying again with the hidden parts in place lets their numbers and logarithms merge.
        formula = substitute(_polished(from_sympy(expr)), self._hidden)
        return _arranged(substitute(tidy(formula, positive=[*positive, *terms]), self._sealed))

    def is_positive(self, expr: Sym) -> Relation:
        """That the expression is positive, with what it subtracts on the other side."""
        terms = sympy.Add.make_args(expr)
        less = -sum((term for term in terms if term.could_extract_minus_sign()), sympy.S.Zero)
        return self.written(expr + less) > self.written(less)

    def sign(self, formula: Expr, sample: point.Point) -> int | None:
        try:
            return point.sign(spelt_out(formula, self.where), sample)
        except NoValue:
            return None

    def holds(self, relation: Relation, sample: point.Point) -> bool:
        return self.sign(relation.left - relation.right, sample) in point.SIGNS[relation.sign]


def _is_transparent(node: Expr) -> bool:
    """Whether SymPy may see this top operation of a constant part."""
    if isinstance(node, Number):
        return max(node.value.numerator, node.value.denominator) < _LONGEST_NUMBER
    if isinstance(node, Apply) and node.op == "**":
        exponent = node.args[1]
        return all(part.value < 100 for part in walk(exponent) if isinstance(part, Number))
    if isinstance(node, Apply) and node.op in ("+", "-"):
        return all(isinstance(arg, Number) for arg in node.args) or _is_short_sum(node)
    return not isinstance(node, Apply) or node.op in _TRANSPARENT


def _is_short_sum(node: Apply) -> bool:
    """Such as p + 2: often an exponent, where SymPy must be able to cancel it."""
    return node.op == "+" and all(isinstance(arg, Number | Variable) for arg in node.args)


def _polished(formula: Expr) -> Expr:
    """x**(-p) as 1/x**p, and exp(-1) as 1/e."""
    if not isinstance(formula, Apply) or not formula.args:
        return formula
    match formula.op, tuple(map(_polished, formula.args)):
        case "**", (base, exponent) if variables(exponent) and str(exponent).startswith("-"):
            return 1 / base ** tidy(-exponent)
        case "exp", (exponent,) if not variables(exponent) and point.exact_value(exponent) is not None:
            return E**exponent
        case op, args:
            return Apply(op, args)


def _arranged(formula: Expr) -> Expr:
    """(1/b)·a as a/b, and 2 + p as p + 2."""
    if not isinstance(formula, Apply) or not formula.args:
        return formula
    match formula.op, tuple(map(_arranged, formula.args)):
        case "*", (Apply("/", (Number(1), below)), above):
            return above / below
        case "+", (Number() as constant, Variable() as name):
            return name + constant
        case op, args:
            return Apply(op, args)


def _spellings(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}_{index}" for index in count(1))
