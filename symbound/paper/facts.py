"""Premises: what the author declared, what is picked up near a display, and what is guessed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Relation, walk
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.readings import observe, read_together
from symbound.formula.tex.statements import statement
from symbound.formula.tex.terms import Kind, Term, descend, outer_terms
from symbound.paper.report.step import Origin, Premise
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atoms, TexError, bare_letter
from symbound.tex.tokens import Position

COUNTS = frozenset("nmdkKNT")
_PARAMETERS = frozenset("nmNT") | known.commands("lambda eta delta epsilon varepsilon gamma")
_LEVELS = frozenset("ktu") | known.commands("tau")
_NEED_A_DOT = (*"0123456789([", "\\{", "\\frac")
_SIGNS = {"<": "<", "<=": "\\le", "==": "=", "!=": "\\ne", ">=": "\\ge", ">": ">"}


@dataclass(frozen=True)
class Fact:
    relation: Relation
    premise: Premise
    is_whole: bool = False
    """It says that the left side is an integer. Such a fact, like "x is real", has the relation x = x."""

    @property
    def is_membership(self) -> bool:
        return self.relation.sign == "==" and self.relation.left == self.relation.right


def as_tex(formula: Expr | Relation) -> str:
    """Plain LaTeX that reads back as the same formula."""
    if isinstance(formula, Relation):
        return f"{as_tex(formula.left)} {_SIGNS[formula.sign]} {as_tex(formula.right)}"
    if isinstance(formula, Term) and formula.kind is Kind.TRANSPOSE:
        (base,) = formula.args
        return f"{{{base}}}^\\top" if _is_symbol(base) else f"({as_tex(base)})^\\top"
    if not isinstance(formula, Apply):
        return str(formula)
    texts = [as_tex(arg) for arg in formula.args]
    loose = ("+", "-", "neg", *(("*", "/", "**", "exp") if formula.op in ("**", "factorial") else ()))
    tight = [
        f"({t})" if isinstance(a, Apply) and a.op in loose else t
        for a, t in zip(formula.args, texts, strict=True)
    ]
    patterns = {
        **{
            "+": "{0} + {1}",
            "-": "{0} - {3}",
            "neg": "-{1}",
            "*": "{2} \\cdot {3}",
            "/": "\\frac{{{0}}}{{{1}}}",
        },
        **{"**": "{2}^{{{1}}}", "sqrt": "\\sqrt{{{0}}}", "abs": "\\left|{0}\\right|", "e": "e", "pi": "\\pi"},
        **{"floor": "\\lfloor {0}\\rfloor", "ceil": "\\lceil {0}\\rceil", "log2": "\\log_2({0})"},
        **{"factorial": "{1}!", "binomial": "\\binom{{{0}}}{{{1}}}", "kl": "\\mathrm{{kl}}({0}, {1})"},
    }
    if formula.op == "+" and texts[1].startswith("-"):
        return f"{texts[0]} - {texts[1][1:]}"
    if formula.op == "*" and _ends_plainly(formula.args[0]) and not tight[1].startswith(_NEED_A_DOT):
        return f"{tight[0]} {tight[1]}"
    pattern = patterns.get(formula.op)
    return pattern.format(*texts, *tight) if pattern else f"\\{formula.op}({', '.join(texts)})"


def _ends_plainly(factor: Expr) -> bool:
    if isinstance(factor, Apply):
        return factor.op == "*" and _ends_plainly(factor.args[1])
    return isinstance(factor, Number) or (_is_symbol(factor) and str(factor) != "d")


def as_range(fact: Fact) -> str:
    """With the symbol first, since "0 < a, b < 1" would be ambiguous."""
    is_reversed = isinstance(fact.relation.left, Number)
    return as_tex(fact.relation.mirrored()) if is_reversed else fact.premise.text


def stated_facts(atoms: Atoms, notation: Notation, origin: Origin, position: Position) -> list[Fact]:
    """The facts that a statement gives. One that is ambiguous gives none, and raises."""
    found = statement(atoms)
    readings = read_together(found.formulas, observe(found.formulas, notation))
    if readings.doubts:
        raise TexError(" ".join(readings.doubts))
    (values,) = readings.readings
    if any(
        isinstance(node, Term) and node.kind in (Kind.ASYMPTOTIC, Kind.INFINITY) for node in descend(*values)
    ):
        raise TexError("It is not about real numbers.")
    facts = [
        Fact(relation, Premise(as_tex(relation), origin, position)) for relation in found.relations(values)
    ]
    for count, member in enumerate(values[2 * len(found.links) :]):
        facts.append(membership(member, origin, position, whole=count < len(found.integers)))
    return facts


def membership(member: Expr, origin: Origin, position: Position | None, *, whole: bool) -> Fact:
    text = f"{as_tex(member)} \\in \\mathbb{{{'Z' if whole else 'R'}}}"
    return Fact(Relation(member, "==", member), Premise(text, origin, position), whole)


def is_range(fact: Fact) -> bool:
    """Whether it sets one symbol or term against a number, or says what kind of number it is."""
    left, right = fact.relation.left, fact.relation.right
    return len(outer_terms(fact.relation)) == 1 and (isinstance(left, Term) or isinstance(right, Term))


def is_parameter(term: Term) -> bool:
    """Whether convention makes the letter a positive number that is fixed in advance."""
    return term.kind is Kind.CARDINALITY or (len(term.head) == 1 and term.head[0] in _PARAMETERS)


def thresholds(goal: Relation) -> Iterator[Expr]:
    """The t and k of the events |X| ≥ t and |X|^k ≥ t^k."""
    for event in descend(goal):
        if isinstance(event, Term) and event.kind is Kind.EVENT and event.head in (("\\ge",), (">",)):
            level = event.args[1]
            parts = level.args if isinstance(level, Apply) and level.op == "**" else (level,)
            yield from (part for part in parts if _is_symbol(part) and str(part) in _LEVELS)


def domain(formula: Expr | Relation) -> Iterator[Relation]:
    """What it takes for the formula to be defined, outside its opaque terms."""
    for node in walk(formula):
        if not (isinstance(node, Apply) and node.args):
            continue
        first, last = node.args[0], node.args[-1]
        is_negative_power = node.op == "**" and isinstance(last, Apply) and last.op == "neg"
        power = last.args[0] if is_negative_power and isinstance(last, Apply) else last
        is_whole_power = isinstance(power, Number) and power.value.denominator == 1
        needed = None
        if node.op == "/":
            needed = Relation(last, "!=", ZERO)
        elif node.op == "**" and is_whole_power:
            needed = Relation(first, "!=", ZERO) if is_negative_power else None
        elif node.op in ("log", "log2", "**"):
            needed = first > ZERO
        elif node.op == "sqrt":
            needed = first >= ZERO
        elif node.op == "kl":
            yield from filter(outer_terms, (first >= ZERO, first <= ONE, last > ZERO, last < ONE))
        if needed is not None and outer_terms(needed):
            yield needed


def needs_positive_bases(relation: Relation) -> bool:
    """Whether `domain` asks for more than definedness, since a negative base has whole powers."""
    bases = {node.args[0] for node in walk(relation) if isinstance(node, Apply) and node.op == "**"}
    return any(needed.sign == ">" and needed.left in bases for needed in domain(relation))


def guesses(goal: Relation, declared: frozenset[Term], is_scalar: Iterable[Term]) -> list[Fact]:
    """The ranges that authors leave unsaid, the likeliest first. Nothing is guessed of what was declared."""
    unsigned = {
        t for node in descend(goal) if isinstance(node, Apply) and node.op == "abs" for t in outer_terms(node)
    }
    relations: list[Relation] = []
    whole: list[Fact] = []
    for term in is_scalar:
        if term in declared or (term in unsigned and not COUNTS.intersection(term.head[:1])):
            continue
        letter = bare_letter(term.head[0]) if term.head else None
        if term.kind is Kind.CARDINALITY or (term.kind is Kind.SYMBOL and letter in COUNTS):
            relations.append(term >= ONE)
            whole.append(membership(term, Origin.GUESSED, None, whole=True))
        elif term.kind is Kind.SYMBOL:
            relations += [term > ZERO, *([term < ONE] if letter == "\\delta" else [])]
        elif term.head[:1] in (("\\mathrm{KL}",), ("\\mathrm{Var}",)):
            relations.append(term >= ZERO)
    for needed in domain(goal):
        is_open = needed.sign == "!=" and not {*outer_terms(needed)} <= declared
        if "<" in needed.sign or not _is_plainly_positive(
            needed.left, {r.left for r in relations if r.sign != "<" and _is_symbol(r.left)}
        ):
            relations.append(needed.left > ZERO if is_open else needed)
    return [*(Fact(r, Premise(as_tex(r), Origin.GUESSED)) for r in dict.fromkeys(relations)), *whole]


def _is_symbol(expr: Expr) -> bool:
    return isinstance(expr, Term) and expr.is_variable


def _is_plainly_positive(expr: Expr, positive: set[Expr]) -> bool:
    if isinstance(expr, Apply) and expr.op in ("+", "*", "/", "sqrt", "**", "e", "pi"):
        return all(_is_plainly_positive(arg, positive) for arg in expr.args[: 1 if expr.op == "**" else 2])
    if isinstance(expr, Number):
        return expr.value > 0
    return expr in positive or (isinstance(expr, Apply) and expr.op == "exp")
