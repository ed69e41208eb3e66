"""Puts relations and statements into words and displays, for one result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from symbound.display.implied import says_finite
from symbound.display.recognition import integer_range
from symbound.export.layout import Link, Row, lay_out
from symbound.export.markup import Markup
from symbound.export.measure import width
from symbound.export.printer import SIGNS, Style
from symbound.export.terms import TermPrinter
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Relation, Variable, walk
from symbound.kernel.finiteness import is_nonnegative, whole
from symbound.kernel.terms import Clause, Divergence, Member, Posterior, Sensitivity, Statement, Total, unfold

_NUMBER_WIDTH = 32.0  # Room for an equation's number, in points.
_WIDEST_INLINE = 135.0
_TALL = (r"\sum", r"\int", r"\sup", r"\inf_")


def listed(items: Iterable[str], word: str = "and") -> str:
    """a; a and b; a, b and c. Items that hold commas of their own get one before the last too."""
    *others, last = list(items) or [""]
    has_commas = any(", " in part or " and " in part for item in others for part in item.split("$")[::2])
    return f"{', '.join(others)}{',' * has_commas} {word} {last}" if others else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def chains(relations: Sequence[Relation]) -> list[list[Relation]]:
    """0 ≤ a and a ≤ 1 are one chain."""
    found: list[list[Relation]] = []
    for relation in relations:
        if (
            found
            and found[-1][-1].right == relation.left
            and found[-1][-1].sign[0] == relation.sign[0] in "<>"
            and not any(map(says_finite, (found[-1][-1], relation)))
        ):
            found[-1].append(relation)
        else:
            found.append([relation])
    return found


@dataclass
class Writer:
    markup: Markup
    printer: TermPrinter

    def math(self, formula: Expr | Relation) -> str:
        return self.markup.math(self.printer.latex(formula, Style.INLINE))

    def name(self, symbol: Any) -> str:
        return self.markup.math(self.printer.name(symbol))

    def chain(self, chain: Sequence[Relation], style: Style) -> str:
        match chain:
            case [Relation(Apply("*", (value, other)), "==", zero)] if (other, zero) == (1 - value, ZERO):
                return rf"{self.printer.latex(value, style)} \in \{{0, 1\}}"
            case [Relation(Apply("abs", (value,)), "==", one)] if one == ONE:
                return rf"{self.printer.latex(value, style)} \in \{{-1, 1\}}"
        rest = (f" {SIGNS[r.sign]} {self.printer.latex(r.right, style)}" for r in chain[1:])
        return self.printer.latex(chain[0], style) + "".join(rest)

    def in_words(self, relation: Relation) -> str | None:
        """The relations that the kernel uses for "is an integer" and "is finite"."""
        left = relation.left
        if relation == whole(left):
            return f"{self.math(left)} is an integer"
        if relation.sign == "==" and left == relation.right:
            return f"{self.math(left)} is {'defined' if isinstance(left, Apply | Variable) else 'finite'}"
        if isinstance(left, Total) and says_finite(relation):
            return f"{self.name(left.sort.of)} is finite"
        return None

    def as_a_change(self, relation: Relation) -> str | None:
        """A bound on a sensitivity, in words."""
        if not (isinstance(relation.left, Sensitivity) and relation.sign == "<="):
            return None
        sample, term = relation.left.open(self.printer.reserved, relation.right)
        size = f" (of size {self.math(sample.size)})" * self.printer.needs_its_size(sample)
        change = f"changes {self.math(term)} by at most {self.math(relation.right)}"
        # A hypothesis that seemed to be about one sample would seem weaker than it is.
        every = "any sample " * self.printer.is_literal
        return f"replacing one point of {every}{self.name(sample)}{size} {change}"

    def relations(self, relations: Sequence[Relation]) -> str:
        parts = (
            (len(chain) == 1 and (self.in_words(chain[0]) or self.as_a_change(chain[0])))
            or self.markup.math(self.chain(chain, Style.INLINE))
            for chain in chains(relations)
        )
        return listed(parts)

    def is_short(self, relations: Sequence[Relation]) -> bool:
        """Whether the relations read well in running text."""
        relations = [own for own in relations if not self.as_a_change(own)]
        texts = [self.chain(chain, Style.INLINE) for chain in chains(relations)]
        is_flat = not any(tall in text for text in texts for tall in _TALL)
        slashes = max((text.count("/") for text in texts), default=0)
        return is_flat and slashes < 2 and all(width(text) <= _WIDEST_INLINE for text in texts)

    def variables(self, variables: Sequence[Any], every: str = "all") -> str:
        """ "all f, g ∈ F and all z"."""
        groups: dict[object, list[Any]] = {}
        for variable in variables:
            kind = variable.of if isinstance(variable, Member) else getattr(variable, "prior", type(variable))
            groups.setdefault(kind, []).append(variable)
        parts = []
        for *others, last in groups.values():
            names = self.markup.math(", ".join([*map(self.printer.name, others), self.printer.ranging(last)]))
            if isinstance(last, Posterior):
                noun = "distributions" if every == "all" else "distribution"
                names = f"{noun} {names} on {self.name(last.of)} with {self.finite_divergence(last)}"
            parts.append(f"{every} {'real ' * isinstance(last, Variable)}{names}")
        return listed(parts)

    def unfold(self, statement: Statement) -> tuple[tuple[Any, ...], Clause]:
        """The quantified variables under the names that they print with, and the clause about them."""
        return unfold(statement, self.printer.reserved)

    def scope(self, statement: Statement) -> tuple[str, Clause]:
        """ "for all f ∈ F with R̂(f) ≤ 0", or nothing, and the clause that it governs."""
        variables, clause = self.unfold(statement)
        rest, parts, others = list(clause.given), list[str](), list[Any]()
        for at, variable in enumerate(variables):
            if found := integer_range(variable, rest, [*others, *variables[at:]]):
                last, rest = found
                parts.append(self.integers(variable, last, "all"))
            else:
                others.append(variable)
        with self.printer.literally():
            given = self.relations(rest)
        if variables:
            link = "and" if isinstance(variables[-1], Posterior) else "with"
            link = "such that" if link == "with" and any(map(self.in_words, rest)) else link
            parts += [self.variables(others)] * bool(others)
            return f"for {listed(parts)}" + (f" {link} {given}" if given else ""), clause
        return f"if {given}" if given else "", clause

    def integers(self, variable: Variable, last: Expr | None, every: str) -> str:
        if last is None:
            return f"{every} integer{'s' * (every == 'all')} {self.math(variable >= ONE)}"
        values = rf"\{{1, \dots, {self.printer.name(last)}\}}"
        return f"{every} " + self.markup.math(rf"{self.printer.name(variable)} \in {values}")

    def inline(self, statement: Statement) -> str:
        scope, clause = self.scope(statement)
        return f"{self.relations(clause.relations)} {scope}".strip()

    def finite_divergence(self, law: Posterior) -> str:
        return self.markup.math(rf"{self.printer.latex(Divergence(law))} < \infty")

    def probability(self, failure: Expr) -> str:
        if isinstance(failure, Number) and re.fullmatch(r"0\.\d{1,6}", str(failure)):
            return f"with probability at least {self.markup.math(str(1 - Decimal(str(failure))))}"
        return f"with probability at least {self.math(1 - failure)}"

    def tail(self, statement: Statement, failure: Expr | None) -> tuple[str, list[Link]] | None:
        """P(X > t) ≤ p, for a bound whose probability of failure is more than a share of δ."""
        is_tail = failure is not None and any(
            isinstance(n, Apply)
            and (n.op == "exp" or (n.op == "**" and Variable("delta") not in walk(failure)))
            for n in walk(failure)
        )
        if failure is None or not is_tail or not isinstance(statement, Clause) or statement.given:
            return None
        if len(statement.relations) > 1:
            return None
        event = self.printer.fenced(
            "(", self.printer.latex(statement.relations[0].negated()), ")", Style.DISPLAY
        )
        return self.printer.symbols.operator("Pr") + event, [Link(r"\le", self.printer.latex(failure))]

    def links(self, chain: Sequence[Relation]) -> list[Link]:
        return [Link(SIGNS[relation.sign], self.printer.latex(relation.right)) for relation in chain]

    def claim_links(self, chain: Sequence[Relation]) -> list[Link]:
        """For a chain that stands alone. What `in_words` says in a sentence, this says in a display."""
        left = chain[0].left
        if len(chain) > 1 or not self.in_words(chain[0]):
            return self.links(chain)
        if chain[0] == whole(left):
            return [Link(r"\in", r"\mathbb{Z}")]
        is_finite = is_nonnegative(left) and not isinstance(left, Apply | Number)
        return [Link("<", r"\infty") if is_finite else Link(r"\in", r"\mathbb{R}")]

    def display(
        self,
        formulas: Sequence[tuple[str, Sequence[Link]]],
        end: str,
        *,
        label: str = "",
        ends_proof: bool = False,
        side_by_side: bool = False,
    ) -> list[str]:
        """Blocks for one display of chains, then for the reasons that did not fit beside them."""
        room = self.markup.width - (_NUMBER_WIDTH if label or ends_proof else 8.0)
        if side_by_side:
            line = r", \qquad ".join(f"{left} {link.sign} {link.right}" for left, (link,) in formulas) + end
            if width(line) <= room:
                return [self.markup.display([Row("", line)])]
        layouts = [
            lay_out(left, links, room, side_reasons=self.markup.side_reasons) for left, links in formulas
        ]
        if len(layouts) > 1 and _aligned_width([row for layout in layouts for row in layout.rows]) > room:
            layouts = [lay_out(left, links, room, side_reasons=False, flush=True) for left, links in formulas]
        notes = [
            f"({letter}) follows {_after_follows(reason)}"
            for layout in layouts
            for letter, reason in layout.notes
        ]
        rows: list[Row] = []
        for layout in layouts:
            mark = end if layout is layouts[-1] and not notes else ","
            *others, last = layout.rows
            rows += [
                *others,
                Row(last.left, last.right, last.reason + mark)
                if last.reason
                else Row(last.left, last.right + mark),
            ]
        shown = self.markup.display(rows, label=label, ends_proof=ends_proof and not notes)
        return [shown, f"where {listed(notes)}{end}"] if notes else [shown]

    def display_relations(self, relations: Sequence[Relation], end: str, **options: Any) -> list[str]:
        formulas = [
            (self.printer.latex(chain[0].left), self.claim_links(chain)) for chain in chains(relations)
        ]
        return self.display(formulas, end, **options)


def _after_follows(reason: str) -> str:
    rest = reason.removeprefix("by ")
    return f"by {rest}" if rest.partition(" ")[0].endswith("ing") else f"from {rest}"


def _aligned_width(rows: Sequence[Row]) -> float:
    return max(width(row.left) for row in rows) + max(width(row.right) for row in rows)
