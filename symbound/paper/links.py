"""The steps of each display, read but not yet judged."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from symbound.formula.nodes import Relation, Sign
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.readings import Choice, Readings, TooAmbiguous, observe, read_together
from symbound.formula.tex.terms import Kind, Term, descend, free_letters, outer_terms
from symbound.paper import hedges
from symbound.paper.context import Context
from symbound.paper.definitions import Definition, as_definition
from symbound.paper.facts import Fact, as_tex, stated_facts
from symbound.paper.report.step import Category, Origin, Premise
from symbound.paper.source.document import Display
from symbound.paper.splitting import Chain, Parts
from symbound.paper.verdicts import Finding, unchecked
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, as_latex, letters_in, spell

_MOST_READINGS = 8
_NEXT_ROUND = [("^", "{", letter, "+", "1", "}") for letter in "tks"]
_RATES = frozenset("ceqr") | known.commands("alpha gamma eta lambda rho")


@dataclass
class Link:
    """A step before it is judged."""

    left: Atoms
    sign: Atom
    right: Atoms
    chain: Chain
    in_chain: bool
    readings: Readings | None = None
    settled: Finding | None = None

    @property
    def goals(self) -> list[Relation]:
        """One for each reading."""
        sign = cast(Sign, known.COMPARISONS.get(self.sign.text, "=="))
        readings = self.readings.readings if self.readings else ()
        return [Relation(left, sign, right) for left, right in readings]

    @property
    def choices(self) -> tuple[frozenset[Choice], ...]:
        return self.readings.choices if self.readings else ()

    def goal_given(self, choices: frozenset[Choice]) -> Relation | None:
        """Its reading, if only one agrees with how the same spellings were read in another step."""
        goals, ruled_out = self.goals, {(question, not answer) for question, answer in choices}
        if len(goals) > 1:
            goals = [goal for goal, own in zip(goals, self.choices, strict=True) if not own & ruled_out]
        return goals[0] if len(goals) == 1 else None


def iterated_letters(displays: Iterable[Parts]) -> frozenset[str]:
    """Those that have an update rule such as w^{t+1} = w^t - g, where the superscript is no power."""
    found = set()
    for chain in (chain for parts in displays for chain in parts.chains):
        (first, *others), signs = chain.sides_and_signs()
        is_lone = 1 < len(first) <= 3 and all(atom.shape is Shape.SCRIPT for atom in first[1:])
        if is_lone and signs and signs[0].is_sign("=", ":=", "\\gets"):
            powers = [script for script in first[1:] if all(atom.parts == () for atom in script.inside)]
            is_next = any(("^", "{", *(atom.text for atom in p.inside), "}") in _NEXT_ROUND for p in powers)
            if is_next and any(atom.is_sign("+", "-") for atom in others[0]):
                found.add(first[0].text)
    return frozenset(found - _RATES)


class ReadDisplay:
    def __init__(self, display: Display, context: Context, parts: Parts) -> None:
        self.display, self.context, self.parts = display, context, parts
        self.links = sorted(
            (link for chain in parts.chains for link in self._links(chain)), key=lambda link: link.sign.start
        )
        self.conditions: list[Fact] = []
        self._conditions_are_read = True
        for atoms in parts.conditions:
            if any(atom.is_among(known.RELATIONS) for atom in atoms):
                position = display.tokens[atoms[0].start].position
                try:
                    self.conditions += stated_facts(atoms, context.notation, Origin.SIDE_CONDITION, position)
                except TexError:
                    self._conditions_are_read = False

    def _links(self, chain: Chain) -> Iterable[Link]:
        sides, signs = chain.sides_and_signs()
        notation = observe(sides, self.context.notation)
        for (left, right), sign in zip(pairwise(sides), signs, strict=True):
            if sign.is_among(known.STEP_RELATIONS):
                link = Link(left, sign, right, chain, len(signs) > 1)
                if self.display.skipped:
                    link.settled = unchecked(Category.SKIPPED, "The author skipped it.")
                else:
                    link.settled = _read(link, notation)
                yield link

    def as_premise(self, link: Link, choices: frozenset[Choice] = frozenset()) -> Fact | None:
        """None unless the display asserts the step, in one reading and with no condition that is a formula."""
        if self.parts.has_logic or self.parts.is_qualified or link.chain.is_guessed:
            return None
        if hedges.is_a_goal(self.display) or any(not fact.is_membership for fact in self.conditions):
            return None
        return self._fact(link, choices)

    def antecedents(self, link: Link, choices: frozenset[Choice]) -> list[Fact]:
        """The steps that a sign of implication leads from, to this one."""
        if self.parts.has_other_logic:
            return []
        before = (other for other in self.links if other.chain.stage == link.chain.stage - 1)
        return [
            fact for other in before if not other.chain.is_guessed and (fact := self._fact(other, choices))
        ]

    def _fact(self, link: Link, choices: frozenset[Choice]) -> Fact | None:
        goal, position = link.goal_given(choices), self.display.tokens[link.sign.start].position
        if goal is None:
            return None
        text = as_tex(goal) if len(link.goals) == 1 else as_latex(spell([*link.left, link.sign, *link.right]))
        return Fact(goal, Premise(text, Origin.DISPLAY, position))

    def suppositions(self) -> list[Fact]:
        """The steps that are assumed or defined, and so hold beyond the display."""
        is_supposed, is_defined = hedges.is_supposed(self.display), hedges.is_defined(self.display)
        links = [
            link
            for link in self.links
            if is_supposed
            or link.sign.is_sign(":=")
            or (is_defined and link.sign.is_sign("=") and not link.in_chain)
        ]
        return [fact for link in links if (fact := self.as_premise(link))]

    def definitions(self) -> Iterator[Definition]:
        is_announced = hedges.announces_a_definition(self.display)
        for at, link in enumerate(self.links):
            defines = link.sign.is_sign(":=") or (is_announced and link.left[:1] == link.chain.atoms[:1])
            if defines and (fact := self.as_premise(link)) and (definition := as_definition(fact)):
                yield self._restated(definition, [o for o in self.links[at + 1 :] if o.chain is link.chain])

    def _restated(self, definition: Definition, later: list[Link]) -> Definition:
        fact = self.as_premise(later[0]) if later else None
        if not fact or (fact.relation.left, fact.relation.sign) != (definition.body, "=="):
            return definition
        # An equation of scalars needs no trust, and one under a declared range may fail elsewhere.
        ranged = frozenset().union(*map(free_letters, self.context.ranged))
        if all(t.is_variable for t in outer_terms(fact.relation)) or ranged & free_letters(definition.call):
            return definition
        relation = replace(fact.relation, left=definition.call)
        other = as_definition(Fact(relation, replace(fact.premise, text=as_tex(relation))))
        if not other or other.key != definition.key:
            return definition
        return replace(definition, restated=self._restated(other, later[1:]))

    def excuse(self, link: Link) -> Finding | None:
        """Why a counterexample would not show a mistake."""
        display, parts = self.display, self.parts
        if link.sign.text == "=" and not link.in_chain:
            reason = "An equation outside a chain may be a definition or a condition."
            return unchecked(Category.DEFINITION, reason)
        is_supposed = hedges.is_supposed(display) or (
            hedges.may_be_supposed(display) and not self.context.declared
        )
        if parts.has_logic or is_supposed or link.sign.text == "\\ne":
            return unchecked(Category.DEFINITION, "It may be a condition.")
        if link.chain.is_guessed or any(atom.is_sign("\\pm", "\\mp") for atom in link.chain.atoms):
            return unchecked(Category.AMBIGUOUS, "It is not clear how its rows or signs are to be read.")
        has_footnote = any(token.text == "\\footnote" for token in display.tokens)
        if parts.is_qualified or has_footnote or hedges.is_qualified(display):
            return unchecked(Category.UNDECIDED, "The text claims it only under a condition in words.")
        is_restricted = self.context.restricted & letters_in(spell([*link.left, *link.right]))
        if self.context.is_incomplete or is_restricted or not self._conditions_are_read:
            return unchecked(Category.UNDECIDED, "One of its conditions was not read.")
        return None


def _read(link: Link, notation: Notation) -> Finding | None:
    """Reads both sides, and gives the finding if no reasoning is needed for it."""
    if not (link.left and link.right):
        return unchecked(Category.NOT_READ, "A side of the relation is missing.")
    try:
        readings = read_together((link.left, link.right), notation)
    except TooAmbiguous as error:
        return unchecked(Category.AMBIGUOUS, error.reason)
    except TexError as error:
        return unchecked(Category.NOT_READ, error.reason)
    sides = [side for reading in readings.readings for side in reading]
    kinds = {node.kind for node in descend(*sides) if isinstance(node, Term)}
    if link.sign.is_among(known.ASYMPTOTIC_RELATIONS) or Kind.ASYMPTOTIC in kinds:
        return unchecked(Category.ASYMPTOTIC, "It is asymptotic or approximate.")
    if link.sign.is_among(known.MATRIX_ORDERS):
        return unchecked(Category.NEEDS_FACT, "It compares matrices.")
    if any(term.kind is Kind.INFINITY for term in outer_terms(*sides)):
        return unchecked(Category.NEEDS_FACT, "It compares with infinity.")
    if len(readings.readings) > _MOST_READINGS:
        return unchecked(Category.AMBIGUOUS, " ".join(readings.doubts))
    link.readings = readings
    return unchecked(Category.DEFINITION, "It is a definition.") if link.sign.is_sign(":=") else None
