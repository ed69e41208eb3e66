"""Writes a checked derivation as connected prose and chains."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from symbound.display.recognition import integer_range, medians
from symbound.export.hypotheses import in_order, take_range
from symbound.export.layout import Link
from symbound.export.measure import width
from symbound.export.methods import THIS_TAIL, instance, is_action, method
from symbound.export.outline import NAMED_ONLY, Move, Outline, Passage, substitution_of
from symbound.export.printer import SIGNS
from symbound.export.writer import Writer, capitalised, listed
from symbound.formula.nodes import Apply, Expr, Number, Relation, Variable, walk
from symbound.formula.tidy import tidy
from symbound.kernel.nodes import symbols
from symbound.kernel.terms import (
    Clause,
    Member,
    Point,
    Posterior,
    Sample,
    Sensitivity,
    Statement,
    conjuncts,
    is_plain,
    plain,
    plain_relations,
    unfold,
)
from symbound.kernel.theorem import Theorem

# These rules put values into a formula, and leave it as that makes it.
_SUBSTITUTING = ("instantiate", "specialize", "moment_bound", "take_sum")
# The conclusion of these holds wherever their premises do.
_POINTWISE = ("derive", "relax", "combine", "take_supremum", "specialize", "change_of_measure", "kl_jensen")
_PASSAGES_IN_A_PARAGRAPH = 3
_MUCH_SHORTER = 0.9
_ASSUMPTION = "the assumption"


@dataclass
class Narrator:
    """`cite` gives the reference to a published result or a cited fact, and `labels` those of hypotheses."""

    writer: Writer
    outline: Outline
    prefix: str
    cite: Callable[[Theorem], str | None]
    labels: Mapping[Statement, str]
    numbers: dict[Theorem, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.theorem = self.outline.theorem
        self._last_lead = ""
        self._hence = cycle(["Hence", "It follows that", "Therefore"])
        self._gives = cycle(["gives", "yields"])

    def paragraphs(self) -> list[list[str]]:
        passages = self.outline.passages
        if not passages:
            return [[f"This is {self.cite(self.theorem) or 'one of the hypotheses'}."]]
        for before, passage in zip([None, *passages], passages, strict=False):
            for move in passage.moves:
                for premise in move.premises:
                    is_just_before = before and premise is before.theorem and move is passage.moves[0]
                    if self.outline.is_shown(premise) and (not is_just_before or passage.source):
                        self.numbers[premise] = ""
        for passage in passages:
            if self._is_plain_union(passage):
                self.numbers.pop(passage.theorem, None)
                self.numbers.update(
                    dict.fromkeys(filter(self.outline.is_shown, passage.moves[0].premises), "")
                )
        numbered = [passage.theorem for passage in passages if passage.theorem in self.numbers]
        self.numbers = {theorem: f"{self.prefix}:{index}" for index, theorem in enumerate(numbered, 1)}

        paragraphs: list[list[str]] = [[]]
        count = 0
        for before, passage in zip([None, *passages], passages, strict=False):
            previous = before.theorem if before and before.theorem in passage.moves[0].premises else None
            if previous is None and count >= _PASSAGES_IN_A_PARAGRAPH:
                paragraphs.append([])
                count = 0
            paragraphs[-1] += self._passage(passage, previous, is_first=not count)
            count += 1
        return paragraphs

    def _is_plain_union(self, passage: Passage) -> bool:
        """A union bound that only joins events, and is used at once: it needs no formula."""
        move, passages = passage.moves[-1], self.outline.passages
        users = [p for p in passages for own in p.moves if passage.theorem in own.premises]
        is_used_at_once = len(users) == 1 and passages.index(users[0]) == passages.index(passage) + 1
        is_join = move.step.rule == "union_bound" and move.step.details.get("over") is None
        is_as_stated = move.step.computed == move.theorem.statement and len(move.premises) > 1
        return (
            is_join and is_as_stated and is_used_at_once and all(p.failure is not None for p in move.premises)
        )

    def _passage(self, passage: Passage, previous: Theorem | None, *, is_first: bool) -> list[str]:
        first, theorem = passage.moves[0], passage.theorem
        if self._is_plain_union(passage):
            assert theorem.failure is not None
            events = listed(self._references(first.premises))
            return [f"By a union bound, {events} hold together {self.writer.probability(theorem.failure)}."]
        if passage.source:
            return self._from_source(passage, previous)
        if theorem is self.theorem and len(passage.moves) == 1 and (ending := self._ending(first, previous)):
            return [ending]
        lead, last_lead = self._lead(first, previous, is_first=is_first), self._last_lead
        self._last_lead = lead
        if lead == last_lead and lead.startswith("By "):
            lead = "Likewise,"
        if len(passage.moves) == 1 and theorem not in self.numbers and (words := self._in_words(theorem)):
            return [f"{lead or 'Note that'} {words}{self._after(self._qualifiers(passage))}."]
        return self._claim(lead, passage, previous)

    def _ending(self, move: Move, previous: Theorem | None) -> str | None:
        """The last sentence, if its formula would show the reader nothing new."""
        how = self._how(move)
        if move.step.rule == "instantiate" and len(self.outline.passages) == 1:
            values = f" with {how.removeprefix('taking ')}" if how else ""
            return f"Apply {self._reference(move.premises[0])}{values}."
        shown = {
            r for p in move.premises if self.outline.is_shown(p) for r in unfold(p.statement)[1].relations
        }
        if previous is None or not shown.issuperset(unfold(move.theorem.statement)[1].relations):
            return None
        sources = self._references([premise for premise in move.premises if premise is not previous])
        subject = capitalised(how) or "This"
        return f"{subject}{f', together with {listed(sources)},' if sources else ''} completes the proof."

    def _lead(self, move: Move, previous: Theorem | None, *, is_first: bool) -> str:
        """The start of a sentence. It ends in a comma, or in a word that a formula can follow."""
        if move.is_repeat:
            return "In the same way,"
        others = [premise for premise in move.premises if premise is not previous]
        rule, how = move.step.rule, self._how(move)
        is_application = rule == "instantiate" or (rule == "specialize" and not move.step.reason)
        if is_application and move.premises[0] is not previous:
            source, facts = self._reference(others[0]), self._references(others[1:])
            applied = f"{source} with {how.removeprefix('taking ')}" if how else source
            if facts:
                return f"By {listed(facts)}, we may apply {applied}. This {next(self._gives)}"
            return f"Applying {applied} {next(self._gives)}"
        if rule == "swap_signs" and previous and not move.step.reason:
            return "Exchanging each point with its copy at random keeps their joint law, so"
        if rule == "invert" and move.premises[0] is not previous:
            how = how.replace(THIS_TAIL, f"{THIS_TAIL} of {self._reference(others.pop(0))}")
        elif is_action(how) and previous is None and others and rule not in ("derive", "relax", "termwise"):
            how = " in ".join(filter(None, [how, self._reference(others.pop(0))]))
        sources = self._references(others)
        if rule in _POINTWISE and sum(premise.failure is not None for premise in move.premises) > 1:
            sources.append("a union bound")
        if is_action(how):
            if sources:
                return f"{capitalised(how)} and using {listed(sources)}, we obtain"
            return f"{capitalised(how)} {next(self._gives)}"
        if previous is None:
            if how or sources:
                return f"By {listed(filter(None, [how, *sources]))},"
            return "" if is_first else "Also,"
        if how:
            return f"{capitalised(listed([how, *sources]))} then {'give' if sources else 'gives'}"
        if sources and all(premise.step and premise.step.rule in NAMED_ONLY for premise in others):
            return f"Hence, by {listed(sources)},"
        return f"Together with {listed(sources)}, this {next(self._gives)}" if sources else next(self._hence)

    def _how(self, move: Move) -> str:
        if move.step.rule == "instantiate":
            return instance(self.writer, [*move.folded, move.theorem])
        *before, last = (method(self.writer, theorem) for theorem in (*move.folded, move.theorem))
        if before and before[-1].startswith("taking ") and last.startswith("taking "):
            last = last.removeprefix("taking ")
        return f"{', '.join(before)} and then {last}" if before else last

    def _references(self, premises: Sequence[Theorem]) -> list[str]:
        """Named facts, then equations in the order of their numbers, then assumptions."""
        numbered = [*self.labels, *self.numbers]

        def place(premise: Theorem) -> int:
            own = (numbered.index(key) for key in (premise, *conjuncts(premise.statement)) if key in numbered)
            return next(own, -1)

        found = list(dict.fromkeys(filter(None, map(self._reference, sorted(premises, key=place)))))
        assumed = [text.removeprefix(f"{_ASSUMPTION} ") for text in found if text.startswith(_ASSUMPTION)]
        found = [text for text in found if not text.startswith(_ASSUMPTION)]
        return found + [f"{_ASSUMPTION}{'s' * bool(assumed[1:])} {listed(assumed)}"] * bool(assumed)

    def _reference(self, premise: Theorem) -> str:
        markup, step = self.writer.markup, premise.step
        if premise in self.numbers:
            return markup.equation_reference(self.numbers[premise])
        if cited := self.cite(premise):
            return cited
        if step is not None and step.rule != "assume":
            return method(self.writer, premise)
        labels = [self.labels[part] for part in conjuncts(premise.statement) if part in self.labels]
        if labels:
            return listed(map(markup.equation_reference, labels))
        relations = self.writer.unfold(premise.statement)[1].relations
        if self.outline.cases.intersection(conjuncts(premise.statement)):
            return ""  # The sentence says "provided that".
        if all(self.writer.in_words(relation) or _is_range(relation) for relation in relations):
            return ""
        if any(medians(conjuncts(premise.statement))):
            return "the definition of a median"
        if any(isinstance(relation.left, Sensitivity) for relation in relations):
            return "the assumed stability"
        return f"{_ASSUMPTION} {self.writer.relations(relations)}"

    def _in_words(self, theorem: Theorem) -> str | None:
        match theorem.statement:
            case Clause((relation,), ()) if theorem.failure is None:
                return self.writer.as_a_change(relation)
        return None

    def _qualifiers(self, passage: Passage) -> list[str]:
        """What the passage is about that neither the statement nor its premises have introduced."""
        theorem, writer = passage.theorem, self.writer
        shown = [p for move in passage.moves for p in move.premises if self.outline.is_shown(p)]
        known = self.theorem.symbols.union(*(premise.symbols for premise in shown))
        granted = {h for own in (self.theorem, *shown) for h in own.hypotheses}
        pending = [hypothesis for hypothesis in theorem.hypotheses if hypothesis not in granted]
        own = in_order(
            (theorem.statement, theorem.failure, *(move.theorem.statement for move in passage.moves))
        )
        new = [
            s
            for s in own
            if s not in known
            and (isinstance(s, Variable) or (isinstance(s, Member | Point | Posterior) and s.is_variable))
        ]
        ranges: dict[Any, str] = {
            s: text for s in new if isinstance(s, Variable) and (text := self._range(s, pending))
        }
        ranges |= {
            s: f"sample {writer.name(s)} of size {writer.math(s.size)}"
            for s in own
            if s not in known and isinstance(s, Sample)
        }
        every = "any fixed" if theorem.failure is not None else "any"
        others = [symbol for symbol in new if symbol not in ranges]
        parts = [writer.variables(others, every)] * bool(others)
        # A probability is over the samples, so it holds for none of them in particular.
        drawn = [s for s in ranges if isinstance(s, Sample) and theorem.failure is not None]
        parts += [f"{'a random' if s in drawn else 'any'} {text}" for s, text in ranges.items()]
        found = [f"for {listed(parts)}"] * bool(parts)
        if pending and not passage.moves[0].is_repeat:
            # What the sentence cites as an assumption is not said twice, and a ≤ b ≤ c is one chain.
            cited = {
                part
                for p in passage.moves[0].premises
                if self._reference(p).startswith(_ASSUMPTION)
                for part in conjuncts(p.statement)
            }
            scalars = [own for own in plain_relations(pending) if plain(own) not in cited]
            scalars.sort(key=lambda own: not any(own.right == other.left for other in scalars))
            provisos = [writer.relations(scalars)] * bool(scalars) + [
                writer.inline(h) for h in pending if not is_plain(h)
            ]
            found += [f"provided that {listed(provisos)}"] * bool(provisos)
        return found

    def _range(self, variable: Variable, pending: list[Statement]) -> str | None:
        """Its range in words. The hypotheses that these say leave `pending`."""
        if found := integer_range(variable, plain_relations(pending)):
            pending[:] = [h for h in pending if not is_plain(h) or plain_relations([h])[0] in found[1]]
            return self.writer.integers(variable, found[0], "").strip()
        return take_range(self.writer, variable, pending)

    def _after(self, qualifiers: Sequence[str]) -> str:
        return "".join(f"{', ' if i else ' '}{qualifier}" for i, qualifier in enumerate(qualifiers))

    def _claim(self, lead: str, passage: Passage, previous: Theorem | None) -> list[str]:
        writer, theorem = self.writer, passage.theorem
        scope, clause = writer.scope(theorem.statement)
        relations = self._relations(passage.moves[0], clause if len(passage.moves) == 1 else None)
        qualifiers = self._qualifiers(passage)
        tail = writer.tail(theorem.statement, theorem.failure) if len(passage.moves) == 1 else None
        if theorem.failure is not None and tail is None:
            is_same = previous and self._is_on_event_of(previous, passage)
            qualifiers.append("on the same event" if is_same else writer.probability(theorem.failure))
        qualifiers += [scope] * bool(scope)
        options: dict[str, Any] = {
            "label": self.numbers.get(theorem, ""),
            "ends_proof": theorem is self.theorem,
        }
        is_minor = theorem.failure is None and len(passage.moves) == 1 and not any(options.values())
        if is_minor and writer.is_short(relations):
            # Two formulas side by side would read as one.
            lead += " we have" * lead.endswith(("$,", "},", "),"))
            return [f"{lead or 'We have'} {writer.relations(relations)}{self._after(qualifiers)}."]
        if tail:
            shown = writer.display([tail], ".", **options)
        elif len(passage.moves) == 1:
            shown = writer.display_relations(relations, ".", **options)
        else:
            links = [
                *writer.links(relations),
                *(link for move in passage.moves[1:] for link in self._links(move)),
            ]
            shown = writer.display([(writer.printer.latex(relations[0].left), links)], ".", **options)
        return [_opening(lead, qualifiers), *shown]

    def _is_on_event_of(self, previous: Theorem, passage: Passage) -> bool:
        chancy = {
            premise for move in passage.moves for premise in move.premises if premise.failure is not None
        }
        is_pointwise = all(move.step.rule in _POINTWISE for move in passage.moves)
        is_an_event = self.writer.tail(previous.statement, previous.failure) is None
        return (
            is_pointwise
            and is_an_event
            and chancy == {previous}
            and previous.failure == passage.theorem.failure
        )

    def _relations(self, move: Move, clause: Clause | None = None) -> Sequence[Relation]:
        relations = (clause or self.writer.unfold(move.theorem.statement)[1]).relations
        if (
            move.step.rule not in _SUBSTITUTING
            or move.step.computed != move.theorem.statement
            or move.theorem is self.theorem
        ):
            return relations
        positive = [
            r.left
            for h in move.theorem.hypotheses
            if isinstance(h, Clause) and not h.given
            for r in h.relations
            if r in (r.left > 0, r.left >= 1)
        ]

        def shorter(side: Expr) -> Expr:
            # Tidying would turn 0.00278 into 139/50000.
            if any(isinstance(part, Number) and part.value.denominator > 100 for part in walk(side)):
                return side
            return min(tidy(side, positive=positive), side, key=lambda e: width(self.writer.printer.latex(e)))

        def as_quoted(side: Expr) -> Expr:
            """A quoted theorem keeps the form of each term that tidying would not make much shorter."""
            if isinstance(side, Apply) and side.op in ("+", "-"):
                return Apply(side.op, tuple(map(as_quoted, side.args)))
            latex, is_changed = self.writer.printer.latex, any(part in values for part in walk(side))
            return (
                shorter(side)
                if is_changed and width(latex(shorter(side))) < _MUCH_SHORTER * width(latex(side))
                else side
            )

        values = list(substitution_of(*move.folded, move.theorem).values())
        form = as_quoted if move.step.rule == "instantiate" and move.premises[0].heading else shorter
        return [Relation(r.left, r.sign, form(r.right)) for r in relations]

    def _links(self, move: Move) -> Iterator[Link]:
        assert move.sign is not None
        latex, right = self.writer.printer.latex, self._relations(move)[0].right
        reasons = listed(filter(None, [self._how(move), *self._references(move.premises)]))
        yield Link(SIGNS[move.sign], latex(right), reasons and f"by {reasons}")

    def _from_source(self, passage: Passage, previous: Theorem | None) -> list[str]:
        """A chain that starts from an earlier bound and puts the other premises into it."""
        assert passage.source is not None
        (source, relation), first, writer = passage.source, passage.moves[0], self.writer
        joined = next(
            (
                p.moves[0].premises
                for p in self.outline.passages
                if p.theorem is source and self._is_plain_union(p)
            ),
            None,
        )
        origin, *others = [*(joined or [source]), *first.premises[1:]]
        reason = self._reference(origin)
        links = [Link(SIGNS[relation.sign], writer.printer.latex(relation.right), reason and f"by {reason}")]
        links += self._links(Move(first.theorem, others, sign=first.sign))
        links += [link for move in passage.moves[1:] for link in self._links(move)]
        failure = passage.theorem.failure
        if joined and failure == source.failure:
            opening = "On that event,"
        else:
            chance = [] if failure is None else [writer.probability(failure)]
            opening = _opening("Altogether," if previous else "Now,", [*self._qualifiers(passage), *chance])
        options: dict[str, Any] = {
            "label": self.numbers.get(passage.theorem, ""),
            "ends_proof": passage.theorem is self.theorem,
        }
        return [opening, *writer.display([(writer.printer.latex(relation.left), links)], ".", **options)]


def _opening(lead: str, qualifiers: Sequence[str]) -> str:
    if not qualifiers:
        return lead or "We have"
    text = ", ".join(qualifiers) + ","
    return f"{lead.removesuffix(',')}, {text}" if lead else capitalised(text)


def _is_range(relation: Relation) -> bool:
    """A parameter against a number: a reader does not need to be reminded of it."""
    sides: tuple[Expr, Expr] = relation.left, relation.right
    return any(isinstance(a, Variable) and not symbols(b) for a, b in (sides, sides[::-1]))
