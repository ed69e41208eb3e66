"""What SymPy symbols assume about themselves, as assumptions of a claim."""

from collections.abc import Iterable, Mapping

import sympy

from symbound.errors import InputError
from symbound.formula.nodes import ZERO, Relation, Sign, Variable
from symbound.formula.sympy_bridge import name_of

# The strongest first.
_SIGNS: Mapping[str, Sign] = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def symbol_facts(sources: Iterable[object]) -> tuple[tuple[Relation, ...], set[str]]:
    """The signs that the symbols declare, and which are integers. Any other declaration is refused."""
    symbols = {symbol for source in sources for symbol in getattr(source, "free_symbols", ())}
    facts, integers = [], set()
    for symbol in sorted(symbols, key=str):
        if sum(name_of(other) == name_of(symbol) for other in symbols) > 1:
            raise InputError(f"Two different SymPy symbols are both named {symbol.name}.")
        declared = symbol.assumptions0
        sign = next((name for name in _SIGNS if declared.get(name)), None)
        honoured = dict.fromkeys(filter(None, ("real", sign, declared.get("integer") and "integer")), True)
        implied = sympy.Symbol(symbol.name, **honoured).assumptions0
        if not declared.get("real"):
            implied = {**implied, "complex": None}  # Being real implies it, but it asks for more values.
        if lost := sorted(f"{key}={value}" for key, value in declared.items() if implied.get(key) != value):
            raise InputError(
                f"The SymPy symbol {symbol.name} has {', '.join(lost[:4])}. Only real, integer and signs "
                "are understood; state anything else as an assumption."
            )
        if sign:
            facts.append(Relation(Variable(name_of(symbol)), _SIGNS[sign], ZERO))
        if declared.get("integer"):
            integers.add(name_of(symbol))
    return tuple(facts), integers
