"""Gives a letter to the long parts of a derived statement, as an author would: "Set ε⋆ := ..."."""

from collections import Counter
from collections.abc import Iterator, Sequence

from symbound.export.layout import Link, break_line
from symbound.export.measure import width
from symbound.export.methods import is_chosen
from symbound.export.outline import substitution_of
from symbound.export.terms import UNNAMED_LETTERS
from symbound.export.writer import Writer
from symbound.formula.nodes import Apply, Expr, Relation, Variable, walk
from symbound.kernel.nodes import symbols
from symbound.kernel.terms import Clause, unfold
from symbound.kernel.theorem import Theorem
from symbound.rules.history import steps_to

_LETTERS = "AKUYZ"
_LEAST_WIDTH = 45.0  # In points. Anything narrower is as easy to read as a letter and its definition.


def abbreviate(writer: Writer, theorem: Theorem) -> None:
    """Name the long values that were put in for parameters, then parts of what still cannot fit a line."""
    printer = writer.printer
    relations = [*unfold(theorem.statement)[1].relations]
    relations += [r for h in theorem.hypotheses if isinstance(h, Clause) for r in h.relations]
    parts = Counter(node for relation in relations for node in walk(relation))
    steps = [step for step in steps_to(theorem) if step is theorem or not step.heading]
    taken = {symbol.name for symbol in theorem.symbols} | set(printer.symbols.notation.symbols.values())
    taken.update(UNNAMED_LETTERS)
    borrowed = {symbol.name for step in steps_to(theorem) if step not in steps for symbol in step.symbols}
    substituting = [step for step in steps if step.step and step.step.rule == "instantiate"]
    for index, step in enumerate(substituting):
        final = substitution_of(*substituting[index:])
        for old in (old for old in substitution_of(step) if isinstance(old, Variable)):
            # A letter that only the steps in between brought in keeps its name.
            starred = getattr(old, "tunable", False) or (step.step and is_chosen(step.step, old))
            name = f"{old.name}_star" if starred else old.name
            is_worth_it = _is_long(writer, final[old]) if starred else isinstance(final[old], Apply)
            is_in_statement = parts[final[old]] and symbols(final[old]) <= theorem.symbols
            if is_worth_it and name not in taken | borrowed and is_in_statement:
                printer.abbreviate(final[old], name)
                taken.add(name)
    taken |= {symbol.name for step in steps_to(theorem) for symbol in step.symbols}
    for letter in (letter for letter in _LETTERS if letter not in taken):
        part = _worst_part(writer, relations, theorem)
        if part is None:
            break
        printer.abbreviate(part, letter)


def _is_long(writer: Writer, expr: Expr) -> bool:
    return width(writer.printer.latex(expr)) > _LEAST_WIDTH


def _sides(writer: Writer, relations: Sequence[Relation]) -> list[Expr]:
    abbreviations = writer.printer.abbreviations
    inner = [arg for part in abbreviations if isinstance(part, Apply) for arg in part.args]
    return [*(side for relation in relations for side in (relation.left, relation.right)), *inner]


def _visible(writer: Writer, expr: Expr) -> Iterator[Apply]:
    if isinstance(expr, Apply) and expr not in writer.printer.abbreviations:
        yield expr
        for arg in expr.args:
            yield from _visible(writer, arg)


def _worst_part(writer: Writer, relations: Sequence[Relation], theorem: Theorem) -> Expr | None:
    """A long part that keeps coming back; or else the inside of a radical or fraction that is wider than a line."""
    room, latex = writer.markup.width - 70, writer.printer.latex
    sides = _sides(writer, relations)
    counts = Counter(
        part for side in sides for part in _visible(writer, side) if symbols(part) <= theorem.symbols
    )
    widths = {part: width(latex(part)) for part in counts}
    too_wide = [
        part
        for part in counts
        if widths[part] > room and max(map(width, break_line(latex(part), room))) > room
    ]
    repeated = [
        part
        for part, count in counts.items()
        if widths[part] * (count - 1) > 4 * _LEAST_WIDTH and widths[part] > _LEAST_WIDTH
    ]
    if repeated:
        return max(repeated, key=lambda part: widths[part] * (counts[part] - 1))
    if too_wide:
        narrowest = min(too_wide, key=widths.__getitem__)
        return max(
            (p for p in _visible(writer, narrowest) if p is not narrowest),
            key=lambda p: widths.get(p, 0),
            default=None,
        )
    return None


def definitions(writer: Writer) -> list[str]:
    """Blocks that define the letters, each before it is used."""
    printer = writer.printer
    formulas = []
    for part in sorted(printer.abbreviations, key=lambda part: len(list(walk(part)))):
        letter = printer.abbreviations.pop(part)
        formulas.append((printer.latex(letter), [Link(":=", printer.latex(part))]))
        printer.abbreviations[part] = letter
    return ["Set", *writer.display(formulas, ".", side_by_side=True)] if formulas else []
