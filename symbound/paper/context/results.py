"""What a paper has stated so far and may use again: its lemmas, definitions, assumptions and earlier displays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import compress, product, takewhile

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.elaborate.table import key_of
from symbound.facts import wordings
from symbound.paper.context import vocabulary as words
from symbound.paper.context.chances import chance_of
from symbound.paper.context.generality import Generality, Role, Supposition, indices_in, is_a_range, names_in
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known, Premises, Tenure, single
from symbound.paper.context.properties import drawn_anew, event_defined, events_assumed, stated_in_words
from symbound.paper.context.quantifiers import Quantifiers, subject_names
from symbound.paper.context.references import Target
from symbound.paper.context.statements import unfolded
from symbound.paper.context.survey import Survey
from symbound.paper.report.step import Origin
from symbound.paper.source.document import Genre, Place, Scope
from symbound.reason.draws import without_its_condition
from symbound.typed import operators as ops
from symbound.typed.memory import by_identity
from symbound.typed.relations import ascending
from symbound.typed.symbols import PRIME
from symbound.typed.terms import (
    REALS,
    Apply,
    Binder,
    Term,
    bind,
    binder_of,
    label_of,
    walk,
)

_MOST = {Role.THEOREM: 5, Role.DEFINITION: 10, Role.ASSUMPTION: 8, Role.CLAIM: 7}
_LAST_THEOREMS = 2
_MOST_REFERENCED = 6
_MATRIX_ORDERS = ("\\prec", "\\succ")
_RECENT = 12
_DEFINITION_ROUNDS = 3
_MOST_LOOKED_AT = 150
_ARBITRARY = words.listed("fix let given for consider arbitrary take")
_PICKING = words.listed("pick choose exists exist such")
_NAMING = words.listed("define let set write denote put")
_CHOOSING = _PICKING | words.listed("choosing some small large enough sufficiently")
_INTRODUCING = words.COPULAS | words.listed("by as where with let define function loss kernel map and so")
_SINGLING_OUT = words.listed(
    "satisfies satisfy solve solves solution optimum point condition equation if when at there"
)
_PROVISOS = words.CONDITIONALS | words.listed("long unless assuming")
_COMPARING = words.listed("exceed exceeds smaller larger below above")
_SECTIONS_REMEMBERED = 4
"""For so long a letter keeps its definition. A function keeps it to the end."""
_PASSING = (Tenure.CASE, Tenure.SENTENCE)


@dataclass(frozen=True, eq=False)
class Result:
    """A statement that holds for all values of its `letters` that meet its hypotheses."""

    known: Known
    role: Role
    title: str
    """Such as "lemma", for what a theorem concludes."""
    letters: frozenset[str]
    unseen: frozenset[str]
    """Letters for which it may be used only under an operator that binds the same letter."""
    hypotheses: tuple[Term, ...]
    is_sure: bool
    failure: Term | None
    event: str
    """It holds on the event with this letter."""
    uniform: frozenset[str]
    """The letters for all values of which it holds on one event."""
    is_referenced: bool = False
    """The text beside the step refers to its label."""


@dataclass(eq=False)
class _Entry:
    owner: "Results"
    known: Known
    role: Role
    sentence: Clause
    math: Math
    active: Sequence[Known]
    """What was in force when it was stated."""
    anchor: Readings
    """It is in force as long as the premise with these readings is."""
    is_lasting: bool
    conditions: Sequence[Known]
    event: str = ""
    """The letter of the event that it defines, if it does."""

    @property
    def place(self) -> Place:
        return self.sentence.place

    @cached_property
    def is_a_choice(self) -> bool:
        is_passing = self.place.genre is Genre.PROOF and self.known.tenure is not Tenure.DEFINITION
        return is_passing and not self.universal and bool(self.sentence.words & _PICKING)

    @cached_property
    def is_a_range(self) -> bool:
        return is_a_range(self.known.term) and not any("#" in name for name in self.known.names)

    @cached_property
    def may_help(self) -> bool:
        """A type is in the table of symbols already."""
        term = self.known.term
        values = term.args[1] if term.op is ops.MEMBER else term
        is_a_type = values == REALS or (values.op is ops.SPACE and values.args[0].op is not ops.INTERVAL)
        return (
            not is_a_type
            and term.op not in (ops.MAPS, ops.FOLLOWS, ops.SUBSET)
            and (term.op is not ops.RELATED or label_of(term).startswith(_MATRIX_ORDERS))
        )

    @cached_property
    def topics(self) -> frozenset[str]:
        return self.known.names - indices_in(self.known.term)

    @cached_property
    def universal(self) -> frozenset[str]:
        return Quantifiers(self.owner.survey, self.sentence, self.math).universal()

    @cached_property
    def ranging(self) -> frozenset[str]:
        return Quantifiers(self.owner.survey, self.sentence, self.math).ranging()

    @cached_property
    def claim(self) -> Term:
        return ascending(self.known.term)

    @cached_property
    def as_supposed(self) -> tuple[bool, bool]:
        """Whether it introduces its subject as any value of a range, and whether its sentence starts with that."""
        said = self.sentence.words
        is_arbitrary = bool(said & _ARBITRARY and not said & _CHOOSING) and is_a_range(self.known.term)
        return is_arbitrary, is_arbitrary and self.sentence.word(0) in _ARBITRARY

    def is_written_out_in(self, names: frozenset[str]) -> bool:
        """Whether it defines a function, and a step with these names has all that the value adds to the arguments."""
        subject, value = self.known.term.args
        return subject.op is ops.CALL and frozenset() < names_in(value) - names_in(subject) <= names

    def _suppositions(self) -> list[Supposition]:
        found, statement = (
            dict[Term, Supposition](),
            self.place.units[-1:] if self.role is Role.THEOREM else None,
        )
        for condition in Quantifiers(self.owner.survey, self.sentence, self.math).conditions():
            known = Known(
                single(condition), Origin.INLINE, None, Tenure.SENTENCE, subjects=subject_names(condition)
            )
            found[condition] = Supposition(known, is_own=True, is_arbitrary=True)
        for known in self.conditions:
            found[known.term] = Supposition(known, is_own=True, is_arbitrary=is_a_range(known.term))
        for known in self.active:
            entry = self.owner.entries.get(id(known.readings))
            if entry is None or entry is self or known.term in found or known.term.op is ops.OTHER:
                continue
            is_arbitrary, is_introduced = entry.as_supposed
            if known.tenure is not Tenure.CLAIM or is_introduced:
                is_own = entry.place.units[-1:] == statement or known.tenure is Tenure.SENTENCE
                found[known.term] = Supposition(
                    known, is_own, is_arbitrary, entry.universal, entry.is_a_choice
                )
        return list(found.values())

    @cached_property
    def versions(self) -> list[tuple[Result, list[Known | None]]]:
        """As stated, and with its theorem's own definitions written out. Each hypothesis comes with its source."""
        known, written, suppositions = self.known, self.known.term, self._suppositions()
        for each in suppositions if self.role is Role.THEOREM and len(known.readings.each) == 1 else ():
            written = unfolded(written, each.known.term) if each.is_own and each.known.is_general else written
        others = [replace(known, readings=single(written))] if written != known.term else []
        return [found for each in (known, *others) if (found := self._result(each, suppositions))]

    def _result(
        self, known: Known, suppositions: Sequence[Supposition]
    ) -> tuple[Result, list[Known | None]] | None:
        survey, sentence, term = self.owner.survey, self.sentence, known.term
        chance = chance_of(survey, sentence, self.math, ()) if self.role is Role.THEOREM else None
        is_standing = self.place.genre is not Genre.PROOF and not sentence.words & words.CHANCY
        # A conditional mean is itself random, so what is said of it may hold only with some probability.
        is_random = bool(sentence.words & words.CHANCY) and any(map(without_its_condition, term.args))
        is_fixed = _is_about_means(term) and not is_random
        is_sure = not self.event and (
            known.is_sure or is_standing or self.role is Role.DEFINITION or is_fixed
        )
        if self.role is Role.THEOREM and (not (is_sure or chance) or _has_a_bound_in_words(sentence)):
            return None
        failure = chance.failure if chance else None
        own = self.ranging if self.role is Role.ASSUMPTION else self.universal
        universal = own.union(*(each.universal for each in suppositions if each.is_own))
        remarks = (each.subjects for each in self.active if each.tenure is Tenure.CLAIM and not each.link)
        table = survey.table(sentence, self.math)
        general = Generality(
            term,
            self.role,
            universal,
            suppositions,
            table,
            failure,
            frozenset().union(*remarks),
            self._introduces(),
        )
        letters, unseen = general.letters()
        quantifiers = Quantifiers(survey, sentence, self.math)
        is_supposed = self.role in (Role.ASSUMPTION, Role.DEFINITION) and sentence.words.isdisjoint(_NAMING)
        limited = quantifiers.limited().union(quantifiers.taken() if is_supposed else ())
        letters, unseen = letters - limited, unseen - limited
        if self.is_a_choice and self.role is Role.ASSUMPTION:
            letters = unseen = frozenset()
        elif not (is_sure or chance):
            letters, unseen = letters & self._uniform(), frozenset()
        names, general_names = names_in(term), letters | unseen
        needed = [each for each in suppositions if self._is_needed(each, names, general_names)]
        hypotheses = tuple(_closed(each, term) for each in needed)
        title = self.place.units[-1].title.lower() or "result" if self.role is Role.THEOREM else ""
        uniform = chance.uniform if chance else frozenset()
        result = Result(
            known, self.role, title, letters, unseen, hypotheses, is_sure, failure, self.event, uniform
        )
        return result, [None if each.known.names & general_names else each.known for each in needed]

    def _introduces(self) -> bool:
        at = next((at for at, item in enumerate(self.sentence.items) if item is self.math), 0)
        before = self.sentence.word(at - 1 - (self.sentence.word(at - 1) == ","))
        is_led_to = before in _INTRODUCING or (self.sentence.word(at - 1) == "," and not self.place.units)
        return is_led_to and self.sentence.words.isdisjoint(_SINGLING_OUT)

    def _uniform(self) -> frozenset[str]:
        """The letters for all values of which it holds on one event."""
        if self.event:
            return self.universal
        chance = chance_of(self.owner.survey, self.sentence, self.math, ())
        return chance.uniform if chance else frozenset()

    def _is_needed(self, supposition: Supposition, names: frozenset[str], letters: frozenset[str]) -> bool:
        known = supposition.known
        if (self.role is Role.DEFINITION and not supposition.is_own) or _is_no_hypothesis(known.term):
            return False
        if known.tenure is Tenure.DEFINITION and (known.is_general or not supposition.is_own):
            return False
        if is_a_range(known.term) and known.term.op is not ops.FOR_ALL and known.subjects:
            return bool(known.subjects & (names if supposition.is_own else letters))
        if supposition.is_own:
            return True
        is_derived = self.role in (Role.CLAIM, Role.THEOREM)
        is_local = known.tenure in _PASSING and bool(self.owner.entries[id(known.readings)].place.units)
        return is_derived and bool(
            (known.names - supposition.universal) & (names if is_local else letters - indices_in(known.term))
        )


@by_identity
def _is_no_hypothesis(statement: Term) -> bool:
    return any(part.op in (ops.MAPS, ops.RELATED, ops.FOLLOWS, ops.SPELLED) for part in walk(statement))


def _has_a_bound_in_words(sentence: Clause) -> bool:
    """As in "as long as the step size does not exceed 1/L", which could not be checked."""
    return bool(sentence.words & _PROVISOS and sentence.words & _COMPARING)


def _is_about_means(term: Term) -> bool:
    return any(side.op in ops.AVERAGES for side in term.args)


def _closed(supposition: Supposition, conclusion: Term) -> Term:
    """A hypothesis holds for all values of an index or a quantified letter that the conclusion does not have."""
    term, bound = supposition.known.term, {p.variable.name for p in walk(conclusion) if isinstance(p, Binder)}
    general = (supposition.universal | indices_in(term)) & names_in(term) - names_in(conclusion) - bound
    for variable in sorted((each for each in term.free if each.name in general), key=lambda each: each.name):
        if "#" not in variable.name and not variable.hidden:
            term = Apply(ops.FOR_ALL, Apply(ops.UNSTATED), bind(variable, term))
    return term


def _from_end_to_end(first: Readings, second: Readings) -> Readings | None:
    """How the side between them is read makes no difference."""
    found: dict[Term, Reading] = {}
    for one, other in product(first.each, second.each):
        is_alike = len(dict(choices := one.choices | other.choices)) == len(choices)
        if is_alike and (joined := _joined(one.term, other.term)):
            found.setdefault(joined, Reading(joined, (*one.guesses, *other.guesses), choices))
    if any(len({each.choices for each in own.each}) < len(own.each) for own in (first, second)):
        return None
    if len(found) == 1:
        return Readings((replace(*found.values(), choices=frozenset()),))
    return replace(second, each=(*found.values(),)) if found else None


def _joined(first: Term, second: Term) -> Term | None:
    """a ≤ c, from a ≤ b and b = c."""
    signs = {first.op, second.op} - {ops.EQUAL}
    if first.args[1:] != second.args[:1] or not signs <= {*ops.ORDERS}:
        return None
    rising = {sign in (ops.LESS, ops.AT_MOST) for sign in signs}
    sign = ops.EQUAL if not rising else ops.AT_MOST if True in rising else ops.AT_LEAST
    return Apply(sign, first.args[0], second.args[1]) if len(rising) < 2 else None


@dataclass(eq=False)
class Results:
    survey: Survey
    entries: dict[int, _Entry] = field(default_factory=dict)
    """By the identity of their readings, which a premise keeps when it is copied."""
    ended: Sequence[Known] = ()
    events: dict[str, _Entry] = field(default_factory=dict)
    assumed: dict[Scope, set[str]] = field(default_factory=dict)
    """The events on which each proof has said that it argues."""
    _passage: list[_Entry] = field(default_factory=list)
    """Those of the section, its statements and its proofs."""
    _definitions: dict[str, list[_Entry]] = field(default_factory=lambda: defaultdict(list))
    _theorems: list[_Entry] = field(default_factory=list)
    _restarts: dict[str, list[tuple[float, Place]]] = field(default_factory=lambda: defaultdict(list))
    _labelled: dict[Target, list[_Entry]] = field(default_factory=lambda: defaultdict(list))
    _referring: dict[Link, tuple["_View", Sequence[Target]]] = field(default_factory=dict)
    _chain: tuple[Link, _Entry] | None = None

    def restart(self, sentence: Clause, math: Math, names: frozenset[str]) -> None:
        for name in names:
            self._restarts[name].append((math.offset, sentence.place))

    def begin(self, sentence: Clause, ended: Sequence[Known]) -> None:
        """`ended` is what has lapsed in the running text."""
        self.ended = ended
        if sentence.place.units:
            self.assumed.setdefault(sentence.place.units[-1], set()).update(
                events_assumed(self.survey, sentence)
            )
        if defined := event_defined(self.survey, sentence):
            name, math, readings = defined
            known = Known(readings, Origin.INLINE, math.position, Tenure.SETTING, math.offset, is_sure=False)
            self.events[name] = _Entry(
                self, known, Role.ASSUMPTION, sentence, math, (), readings, True, (), name
            )
        stated = [*stated_in_words(self.survey, sentence)]
        self._replace_laws({*drawn_anew(self.survey, sentence)}, [reading.term for _, reading in stated])
        for math, reading in stated:
            known = Known(Readings((reading,)), Origin.STATED, math.position, Tenure.SETTING, math.offset)
            self.add(known, (), sentence, math)

    def _replace_laws(self, drawn: set[str], stated: Sequence[Term]) -> None:
        """A new law, or a new value for a moment, ends the moments that words gave before."""
        moments = {each.args[0] for each in stated if each.op is ops.EQUAL}

        def is_replaced(term: Term) -> bool:
            term = binder_of(term).body if term.op is ops.FOR_ALL else term
            if not (_is_about_means(term) or label_of(term) == wordings.SUB_GAUSSIAN):
                return False
            return term.args[0] in moments or not drawn.isdisjoint(names_in(term.args[0]))

        if drawn or moments:
            self._passage = [
                entry
                for entry in self._passage
                if entry.known.origin is not Origin.STATED or not is_replaced(entry.known.term)
            ]

    def add(
        self,
        known: Known,
        active: Sequence[Known],
        sentence: Clause,
        math: Math,
        link: Link | None = None,
        conditions: Sequence[Known] = (),
    ) -> None:
        """`conditions` are those that a display puts on itself."""
        place, term = sentence.place, known.term
        is_in_proof = any(unit.genre is Genre.PROOF for unit in place.units)
        is_named = term.op is ops.EQUAL and key_of(term.args[0]) is not None
        is_first = link is None or link.left[:1] == link.chain.atoms[:1]
        if known.tenure is Tenure.CLAIM and place.genre is Genre.CLAIM and not (is_named and not link):
            role = Role.THEOREM
        elif is_named and (known.tenure is Tenure.DEFINITION or (link and link.is_alone and not place.units)):
            role = Role.DEFINITION
        else:
            role = Role.CLAIM if known.tenure is Tenure.CLAIM and (link or is_in_proof) else Role.ASSUMPTION
        is_a_condition = known.tenure is Tenure.SENTENCE or (
            is_a_range(term) and term in Quantifiers(self.survey, sentence, None).conditions()
        )
        entry = _Entry(
            self, known, role, sentence, math, tuple(active), known.readings, not is_a_condition, conditions
        )
        self.entries[id(known.readings)] = entry
        self._file(entry)
        if link:
            self._extend_chain(entry, link, is_first=is_first)

    def add_if_cited(self, known: Known, active: Sequence[Known], sentence: Clause, math: Math) -> None:
        """For a display that is claimed only under a condition in words. Who cites it vouches for that."""
        entry = _Entry(self, known, Role.CLAIM, sentence, math, tuple(active), known.readings, False, ())
        if entry.may_help and sentence.place.genre is not Genre.CLAIM:
            self._labelled[math].append(entry)

    def _file(self, entry: _Entry) -> None:
        if entry.may_help and entry.is_lasting:
            self._labelled[entry.math].append(entry)
            place = entry.place
            is_stated = place.genre is Genre.CLAIM and entry.role in (Role.THEOREM, Role.DEFINITION)
            if is_stated or (place.genre is Genre.SETTING and not entry.is_a_range):
                self._labelled[next(s for s in place.scopes[::-1] if s.genre is place.genre)].append(entry)
        if entry.role is Role.THEOREM:
            self._theorems.append(entry)
        elif entry.role is Role.DEFINITION:
            subject, value = entry.known.term.args
            # What is said of a sample S = (Z_1, …, Z_n) bears on the Z_i.
            listed = names_in(value) if value.op in (ops.TUPLE, ops.LISTED, ops.SEQUENCE) else ()
            for name in {*subject_names(subject), *(name for name in listed if "#" in name)}:
                self._definitions[name].append(entry)
        else:
            self._passage.append(entry)

    def _extend_chain(self, entry: _Entry, link: Link, *, is_first: bool) -> None:
        """A chain is used from its first side to its last."""
        chain, self._chain = self._chain, (link, entry)
        if is_first or chain is None or chain[0].chain is not link.chain:
            return
        before, known = chain[1], entry.known
        if readings := _from_end_to_end(before.known.readings, known.readings):
            joined = readings.each[0].term
            steps = (*(before.known.steps or chain[:1]), link)
            whole = replace(known, readings=readings, steps=steps, subjects=subject_names(joined))
            is_a_definition = before.role is Role.DEFINITION and joined.op is ops.EQUAL
            role = Role.DEFINITION if is_a_definition else entry.role
            if before.known.steps and before in self._passage[-2:]:
                self._passage.remove(before)
            self._chain = link, replace(entry, known=whole, role=role)
            self._file(self._chain[1])

    def shown_with(self, knowns: Sequence[Known]) -> list[Result]:
        """The displays among these, each from end to end, for all the values that they were shown for."""
        shown = (self.entries.get(id(known.readings)) for known in knowns if known.link)
        maths = dict.fromkeys(entry.math for entry in shown if entry)
        wholes = (entry for math in maths for entry in self._labelled[math][-1:] if entry.role is Role.CLAIM)
        return [result for entry in wholes for result, _ in entry.versions if result.letters]

    def forget(self) -> None:
        """Its entries point back to it, so their memory would otherwise wait for a full collection."""
        vars(self).clear()

    def with_referenced(self, link: Link, others: Sequence[Result]) -> Sequence[Result]:
        """Those whose labels the step refers to come first. A lemma may be stated later, so this is asked last."""
        if link not in self._referring:
            return others
        view, targets = self._referring[link]
        assert isinstance(link.readings, Readings)
        own = names_in(*(each.term for each in link.readings.each))
        entries = [
            entry for target in targets for entry in self._labelled[target] if view.may_refer_to(entry)
        ]
        # The last entry of a display is its whole chain.
        wholes = [each for target in targets for each in self._labelled[target][-1:]]
        entries.sort(key=lambda e: (e not in wholes, -len(e.topics & own) / (len(e.topics) + 1)))
        found = [replace(r, is_referenced=True) for e in entries[:_MOST_REFERENCED] for r in view.results(e)]
        return (
            *found,
            *(result for result in others if all(result.known is not each.known for each in found)),
        )

    def bearing_on(
        self, link: Link, sentence: Clause, frame: Premises, cited: Sequence[Target]
    ) -> tuple[Result, ...]:
        """Those that speak of the step's symbols, and the definitions of the symbols in them."""
        if not isinstance(link.readings, Readings):
            return ()
        view = _View(self, link, sentence.place, frame)
        if cited:
            self._referring[link] = view, cited
        own = names_in(*(each.term for each in link.readings.each))
        called = (key for each in link.readings.each for part in walk(each.term) if (key := key_of(part)))
        definitions = view.definitions(own | {key.name.replace(PRIME, "") for key in called if key.is_called})
        for last in (entry.known for entry in self._passage[-1:] if entry.role is Role.CLAIM):
            before = (each for each in view.definitions(last.names - own) if each.known.offset < last.offset)
            definitions += [
                each for each in before if each not in definitions and each.is_written_out_in(own)
            ]
        reached = own.union(*(entry.known.names for entry in definitions))
        stated = [
            entry
            for entry in self._passage[: -_MOST_LOOKED_AT - 1 : -1]
            if entry.topics & reached and entry.may_help
        ]
        theorems = [entry for entry in self._theorems[: -_MOST_LOOKED_AT - 1 : -1] if view.may_cite(entry)]

        def remoteness(entry: _Entry) -> float:
            is_whole_chain = len(entry.known.steps) > 1
            return -(len(entry.topics & own) + len(entry.topics & reached) + is_whole_chain) / (
                len(entry.topics) + 1
            )

        found = theorems[:_LAST_THEOREMS]
        found += sorted((e for e in theorems[_LAST_THEOREMS:] if remoteness(e) <= -1), key=remoteness)
        found = found[: _MOST[Role.THEOREM]]
        for role, are_ranges in ((Role.ASSUMPTION, False), (Role.ASSUMPTION, True), (Role.CLAIM, False)):
            alike = (
                e for e in stated if e.role is role and (role is Role.CLAIM or e.is_a_range == are_ranges)
            )
            ranked = sorted(alike, key=remoteness)
            found += [entry for entry in ranked[: 3 * _MOST[role]] if view.holds(entry)][: _MOST[role]]
        # A general inequality such as e^{-x} ≤ 1 - x + x² shares no letter with the step that uses it.
        found += [
            e for e in self._passage[:-_RECENT:-1] if e.topics and e.topics <= e.ranging and view.holds(e)
        ]
        assumed = sorted(name for unit in sentence.place.units for name in self.assumed.get(unit, ()))
        found += [self.events[name] for name in assumed if name in self.events]
        unique = {entry.known.term: entry for entry in reversed((*definitions, *found))}
        return tuple(result for entry in reversed(unique.values()) for result in view.results(entry))


class _View:
    """The results as one step sees them."""

    def __init__(self, results: Results, link: Link, place: Place, frame: Premises) -> None:
        self.owner, self.link, self.place = results, link, place
        self.active = {id(known.readings) for known in frame.active}
        self.lapsed = {id(known.readings) for known in frame.lapsed}
        self.ended = {id(known.readings) for known in results.ended}
        self.sections = {place.section, *([place.theorem.section] if place.theorem else [])}
        proved = (entry for entry in results._theorems[::-1] if entry.place.units[-1] in place.units)
        self.being_proved = {entry.claim for entry in proved} if place.units else set()
        if place.genre is Genre.CLAIM and isinstance(link.readings, Readings):
            self.being_proved.add(ascending(link.readings.each[0].term))

    def definitions(self, names: frozenset[str]) -> list[_Entry]:
        found: dict[Term, _Entry] = {}
        for _ in range(_DEFINITION_ROUNDS):
            for name in sorted(names):
                latest = [
                    entry for entry in self.owner._definitions.get(name, ())[:-7:-1] if self.holds(entry)
                ]
                for entry in [each for each in latest[:3] if each not in found.values()]:
                    # A chain gives a symbol two forms, and a function may be restated. Else the last one counts.
                    left = entry.known.term.args[0]
                    is_another_form = left in found and (
                        found[left].math is entry.math or left.op is ops.CALL
                    )
                    found.setdefault(entry.known.term if is_another_form else left, entry)
            names = names_in(*(entry.known.term.args[1] for entry in found.values()))
        return list(found.values())[: _MOST[Role.DEFINITION]]

    def may_cite(self, entry: _Entry, *, is_named: bool = False) -> bool:
        """A theorem is no premise of its own proof, under any name, and neither is its corollary."""
        units, theorem = entry.place.units, self.place.theorem
        if units[-1] in self.place.units or entry.claim in self.being_proved:
            return False
        if self.place.genre is Genre.CLAIM and self.place.units[-1].title.lower() != "corollary":
            # The proof of that result may rest on this one.
            return False
        if is_named:
            return True
        is_later = theorem is not None and entry.place.paragraph > theorem.paragraph and len(units) == 1
        return units[:-1] == self.place.units[: len(units) - 1] and not (
            is_later and units[-1].title.lower() != "lemma"
        )

    def may_refer_to(self, entry: _Entry) -> bool:
        """A display must come earlier. What is being proved is no premise, wherever else it is written."""
        assert isinstance(self.link.readings, Readings)
        claim = entry.claim
        is_restated = claim == ascending(self.link.readings.each[0].term)
        may_be_its_proof = "proof" in self.place.heading.lower() and self.place.theorem is None
        if claim in self.being_proved or (is_restated and may_be_its_proof):
            return False
        if entry.role is Role.THEOREM:
            return self.may_cite(entry, is_named=True)
        is_left = entry.known.tenure in _PASSING and id(entry.anchor) not in self.active
        is_earlier = entry.math.offset < self.link.shown.formula.offset or entry.place.genre is Genre.SETTING
        return is_earlier and entry.math.shown is not self.link.shown and not is_left

    def holds(self, entry: _Entry) -> bool:
        if id(entry.anchor) in self.active:
            return True
        units, tenure = entry.place.units, entry.known.tenure
        if not entry.is_lasting or units != self.place.units[: len(units)]:
            return False
        is_near = self.place.section - entry.place.section <= _SECTIONS_REMEMBERED
        is_anywhere = entry.role is Role.DEFINITION and (is_near or entry.known.term.args[0].op is ops.CALL)
        is_anywhere |= entry.place.genre is Genre.SETTING
        if entry.place.section not in self.sections and not is_anywhere:
            return False
        if units and (id(entry.anchor) in self.lapsed or tenure in _PASSING):
            return False
        is_a_first_value = entry.known.term.op is ops.EQUAL and entry.known.term.args[0].op is ops.AT
        is_replaceable = tenure in _PASSING or not (tenure is Tenure.CLAIM or is_a_first_value)
        if is_replaceable and id(entry.anchor) in self.ended:
            return False
        if (
            entry.role is Role.DEFINITION
            and not entry.known.term.args[1].free
            and not entry.known.term.args[0].args
        ):
            return False
        return not self._is_stale(entry)

    def _is_stale(self, entry: _Entry) -> bool:
        """Whether one of its letters has since been given another meaning."""
        since = {name for name in entry.known.names if self._is_restarted(name, entry.math.offset + 1)}
        if not since:
            return False
        if entry.role is Role.DEFINITION:
            return bool(since & subject_names(entry.known.term.args[0]))
        return any(since & (result.known.names - result.letters) for result, _ in entry.versions)

    def _is_restarted(self, name: str, since: float) -> bool:
        later = takewhile(lambda each: each[0] > since, reversed(self.owner._restarts.get(name, ())))
        return any(place.units == self.place.units[: len(place.units)] for _, place in later)

    def results(self, entry: _Entry) -> Iterator[Result]:
        """A hypothesis without letters is left out where it is still in force."""
        for result, sources in entry.versions:
            is_left = tuple(source is None or id(source.readings) not in self.active for source in sources)
            yield result if all(is_left) else _with_hypotheses(result, is_left)


@lru_cache(maxsize=256)
def _with_hypotheses(result: Result, is_left: tuple[bool, ...]) -> Result:
    """The steps of a proof share it, and with it all that is worked out of it."""
    return replace(result, hypotheses=tuple(compress(result.hypotheses, is_left)))
