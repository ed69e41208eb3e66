"""A theorem's bound as a formula in plain names, with the range of each name."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from symbound.formula.nodes import ONE, Expr, Relation, Variable, replace, variables, walk
from symbound.kernel.definitions import recognise
from symbound.kernel.finiteness import is_nonnegative, whole
from symbound.kernel.labels import Declared
from symbound.kernel.nodes import Node, subparts, symbols
from symbound.kernel.terms import (
    Dimension,
    Divergence,
    Expectation,
    Mean,
    Total,
    Value,
    plain_relations,
    samples,
    unfold,
)
from symbound.kernel.theorem import Theorem

_MEANINGS = {
    "card": "the number of members of the class",
    "KL": "the divergence of the posterior from the prior",
    "VC": "the VC dimension",
    "R": "the population risk",
    "R_hat": "the empirical risk",
    "Var": "the variance",
    "V_hat": "the sample variance, over n - 1",
    "Phi": "the largest gap |R - R_hat| over the class",
    "Phi_plus": "the largest gap R - R_hat over the class",
    "Phi_minus": "the largest gap R_hat - R over the class",
    "Rad": "the Rademacher complexity, with the absolute value",
    "Rad_S": "the empirical Rademacher complexity, with the absolute value",
    "Rad_plain": "the Rademacher complexity, without the absolute value",
    "Rad_S_plain": "the empirical Rademacher complexity, without the absolute value",
}


@dataclass(frozen=True)
class Parameter:
    """A name in a bound. `term` is the parameter itself, or the structured term that the name stands for."""

    name: str
    meaning: str
    ranges: tuple[Relation, ...]
    integer: bool
    tunable: bool
    depends_on_sample: bool
    term: Expr


@dataclass(frozen=True)
class TheoremBound:
    """`subject` is at most `formula`. The conditions are the hypotheses that speak of plain names alone."""

    subject: Expr
    formula: Expr
    parameters: tuple[Parameter, ...]
    conditions: tuple[Relation, ...]

    def to_sympy(self) -> Any:
        from symbound.formula.sympy_bridge import to_sympy

        return to_sympy(self.formula)


def plain_name(term: Expr) -> str:
    """What a formula or `--set` calls a structured term."""
    match term:
        case Total() if term.body == ONE:
            return "card"
        case Divergence():
            return "KL"
        case Dimension():
            return "VC"
        case Value():
            return term.function.name
    defined = recognise(term)
    if defined is None and isinstance(term, Expectation) and term.law:
        return plain_name(term.open()[1])
    return defined.name if defined else "term"


def named_terms(formulas: Iterable[Expr | Relation], taken: Iterable[str]) -> dict[str, Expr]:
    """The structured terms of the formulas by their plain names. A second R_hat is R_hat_2."""
    used = set(taken)
    names: dict[str, Expr] = {}
    for term in dict.fromkeys(
        node for formula in formulas for node in walk(formula) if isinstance(node, Node)
    ):
        name = stem = plain_name(term)
        count = 1
        while name in used:
            count += 1
            name = f"{stem}_{count}"
        used.add(name)
        names[name] = term
    return names


def bound_of(theorem: Theorem) -> TheoremBound:
    relation = unfold(theorem.statement)[1].relations[-1]
    relation = relation.mirrored() if relation.sign in (">", ">=") else relation
    sides = [relation.right] if theorem.failure is None else [relation.right, theorem.failure]
    terms = named_terms(sides, [symbol.name for symbol in theorem.symbols if isinstance(symbol, Variable)])
    as_names: Mapping[Expr, Expr] = {term: Variable(name) for name, term in terms.items()}
    facts = plain_relations(theorem.hypotheses)
    facts += [fact for term in terms.values() for fact in _ranges_of(term, theorem)]
    named = dict.fromkeys(fact.map(lambda side: replace(side, as_names)) for fact in facts)
    scalar = [fact for fact in named if not any(isinstance(node, Node) for node in walk(fact))]
    conditions = tuple(
        fact for fact in scalar if fact != whole(fact.left) or not isinstance(fact.left, Variable)
    )
    everything = subparts((theorem.statement, theorem.failure, theorem.hypotheses))
    declared = {part.name: part for part in everything if isinstance(part, Declared)}

    def parameter(name: str) -> Parameter:
        term, declaration = terms.get(name, Variable(name)), declared.get(name)
        meaning = _MEANINGS.get(plain_name(term), str(term)) if name in terms else ""
        return Parameter(
            name,
            meaning=declaration.meaning if declaration else meaning,
            ranges=tuple(fact for fact in conditions if name in variables(fact)),
            integer=whole(Variable(name)) in scalar,
            tunable=bool(declaration and declaration.tunable),
            depends_on_sample=bool(samples(term)),
            term=term,
        )

    formulas = [replace(side, as_names) for side in sides]
    return TheoremBound(relation.left, formulas[0], tuple(map(parameter, variables(*formulas))), conditions)


def _ranges_of(term: Expr, theorem: Theorem) -> Iterator[Relation]:
    """The values that make sense for a term. They limit what a user may set, and prove nothing."""
    if isinstance(term, Total) and term.body == ONE:
        yield from (term >= 1, whole(term))
    elif is_nonnegative(term) or plain_name(term).startswith(("Rad", "V_hat")):
        yield term >= 0
    inner: Any = term
    while isinstance(inner, Expectation) or (isinstance(inner, Mean) and not inner.signs):
        inner = inner.body
    if not isinstance(inner, Value):
        return
    for hypothesis in theorem.hypotheses:
        for fact in unfold(hypothesis)[1].relations:
            for own in (fact, fact.mirrored()):
                value = own.left.body if isinstance(own.left, Total) and own.sign == "<=" else own.left
                is_fixed = all(isinstance(symbol, Variable) for symbol in symbols(own.right))
                if isinstance(value, Value) and value.function == inner.function and is_fixed:
                    yield Relation(term, own.sign, own.right)
