"""Functions that the author defines, such as L(h) := E[l(h, z)], and the unfolding of their uses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from symbound.formula.nodes import Expr, Relation
from symbound.formula.tex.terms import Kind, Term, descend, free_letters, hides_letters, map_terms
from symbound.paper.facts import Fact, as_tex
from symbound.paper.report.step import Origin, Premise
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Spelling, bare_letter, letters_in

_MOST_DEPTH = 2
_MOMENT = re.compile(r"\\mathbb\{V\}|\{(var|cov)\}", re.IGNORECASE)


Key = Spelling | Term
"""A name, or one whole call where what is defined has a particular argument, as R(MV_ρ) has."""


class _Clash(Exception):
    """Putting the arguments in would change what a letter means."""


@dataclass(frozen=True)
class Definition:
    call: Term
    body: Expr
    premise: Premise
    restated: "Definition | None" = None
    """By the next side of its chain of equations."""

    @property
    def key(self) -> Key:
        return self.call.head if all(map(_is_letter, self.call.args)) else self.call

    def conditions(self, args: tuple[Expr, ...]) -> list[Premise]:
        """An argument that goes under a mean must stay fixed there: g(a) := E(X - a)² does not make g(X) zero."""
        averaged = frozenset().union(*map(free_letters, filter(_is_a_mean, descend(self.body))))
        return [
            Premise(
                f"${as_tex(new)}$ does not depend on what the definition of ${self.call}$ averages over",
                Origin.GUESSED,
                prose=True,
            )
            for old, new in zip(self.call.args, args, strict=True)
            if new != old and free_letters(new) and free_letters(old) & averaged
        ]

    def applied_to(self, args: tuple[Expr, ...]) -> Expr:
        changes = {a: b for a, b in zip(self.call.args, args, strict=True) if a != b}
        incoming = frozenset().union(*map(free_letters, changes.values()))
        by_letter = {
            bare_letter(old.head[0]): (old, new) for old, new in changes.items() if isinstance(old, Term)
        }

        def respelt(head: Spelling) -> Spelling:
            pieces: list[str] = []
            for piece, following in zip(head, (*head[1:], ""), strict=False):
                if bare_letter(piece) not in by_letter:
                    pieces.append(piece)
                    continue
                old, new = by_letter[bare_letter(piece)]
                is_name = isinstance(new, Term) and new.kind is Kind.SYMBOL
                if not (
                    isinstance(new, Term) and is_name and (piece,) == old.head and following not in ("_", "^")
                ):
                    raise _Clash
                pieces += new.head
            return tuple(pieces)

        def substituted(term: Term) -> Expr:
            if term in changes:
                return changes[term]
            # What is known by its spelling alone, such as d/dx (ax), may bind any of its letters.
            spelt = letters_in(term.head if term.kind is Kind.VERBATIM else ())
            may_capture = spelt & by_letter.keys() and (spelt - by_letter.keys()) & incoming
            if may_capture or term.binds & {*incoming, *by_letter}:
                raise _Clash
            inside = tuple(map_terms(arg, substituted) for arg in term.args)
            return replace(term, head=respelt(term.head), args=inside, written="")

        return map_terms(self.body, substituted) if changes else self.body


Definitions = Mapping[Key, Definition]


def _is_a_mean(expr: Expr) -> bool:
    return isinstance(expr, Term) and (
        expr.kind in (Kind.EXPECTATION, Kind.PROBABILITY, Kind.INTEGRAL)
        or any(map(_MOMENT.search, expr.head))
    )


def _is_letter(expr: Expr) -> bool:
    return isinstance(expr, Term) and expr.is_variable and len(expr.head) == 1


def _is_named(arg: Term) -> bool:
    """A letter, or a word with scripts."""
    return _is_letter(arg) or (arg.kind is Kind.SYMBOL and arg.head[0].startswith("\\mathrm{"))


def as_definition(fact: Fact) -> Definition | None:
    """If the equation has the form of one: a name applied to distinct letters, which the other side uses."""
    call, body = fact.relation.left, fact.relation.right
    if not (fact.relation.sign == "==" and isinstance(call, Term) and call.kind in (Kind.CALL, Kind.SYMBOL)):
        return None
    names = [arg.head[0] for arg in call.args if isinstance(arg, Term) and _is_named(arg)]
    letters = letters_in(names)
    indices = letters_in(call.head[1:]) & free_letters(body)
    is_recursive = any(isinstance(node, Term) and node.head == call.head for node in descend(body))
    if len(letters) != len(call.args) or not (letters or indices) or not letters <= free_letters(body):
        return None
    if letters & letters_in(call.head[1:]):
        return None
    if is_recursive or hides_letters(body) or any(name.startswith(tuple(known.ACCENTS)) for name in names):
        return None
    every = ", ".join(
        [*names, *sorted(piece for piece in {*call.head[1:]} if bare_letter(piece) in indices - letters)]
    )
    text = f"${fact.premise.text}$ for every ${every}$"
    return Definition(call, body, replace(fact.premise, text=text, prose=True))


class Unfolder:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self.used: dict[Key, Definition] = {}
        self.conditions: list[Premise] = []

    def relation(self, relation: Relation) -> Relation:
        return relation.map(lambda side: self._unfolded(side, frozenset(), _MOST_DEPTH))

    def _unfolded(self, expr: Expr, bound: frozenset[str], depth: int) -> Expr:
        def unfolded(term: Term) -> Expr:
            # A definition holds for every outcome, so the letters of an expectation capture nothing.
            is_mean = term.kind in (Kind.EXPECTATION, Kind.PROBABILITY)
            inside = bound if is_mean else bound | term.binds
            term = term.with_args(*(self._unfolded(arg, inside, depth) for arg in term.args))
            definition = self._definitions.get(term) or self._definitions.get(term.head)
            if not (
                depth
                and definition
                and (term.kind, len(term.args)) == (definition.call.kind, len(definition.call.args))
            ):
                return term
            if bound & (free_letters(definition.body) - free_letters(definition.call)):
                return term
            try:
                body = definition.applied_to(term.args)
            except _Clash:
                return term
            self.used[definition.key] = definition
            self.conditions += definition.conditions(term.args)
            return self._unfolded(body, bound, depth - 1)

        return map_terms(expr, unfolded)
