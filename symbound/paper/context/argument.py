"""Follows the argument of a paper sentence by sentence, and keeps the premises of each proof up to date."""

from collections.abc import Sequence
from dataclasses import replace

from symbound.elaborate.grammar.readings import Readings
from symbound.elaborate.table import key_of
from symbound.paper.context import vocabulary as words
from symbound.paper.context.generality import is_a_range
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood, Stance, signposts, turns
from symbound.paper.context.phrases import phrase_before
from symbound.paper.context.premises import Known, Premises, Tenure, single
from symbound.paper.context.quantifiers import Quantifiers, subject_names
from symbound.paper.context.record import holds_everywhere
from symbound.paper.context.results import Results
from symbound.paper.context.statements import is_definition, parameters_of, parts_of
from symbound.paper.context.survey import Survey
from symbound.paper.report.step import Origin
from symbound.paper.source.document import Genre, Place, Scope
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.relations import NEGATED, conjuncts, negated
from symbound.typed.terms import Term, equal, occurs
from symbound.typed.types import Kind

_LAST_DISPLAYS, _LAST_INLINE = 6, 12
_SET = Stance(Mood.SET)


class Argument:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.results = Results(survey)
        self._running = Premises()
        self._everywhere: set[Known] = set()
        self._frames: dict[Scope, Premises] = {}
        self._place = Place()
        self._last_condition: list[Known] = []
        self._chained: Known | None = None

    def begin(self, sentence: Clause) -> Premises:
        """The premises in force as the sentence starts."""
        place, frame = sentence.place, self._frame(sentence.place)
        is_next_item = place.item != self._place.item and place.units == self._place.units
        if "case" in sentence.words and sentence.words & {"this", "that"} and not turns(sentence):
            frame.active += [
                replace(k, tenure=Tenure.CASE) for k in self._last_condition if k in frame.lapsed
            ]
        elif place.genre is not Genre.CLAIM and (turns(sentence) or is_next_item):
            frame.end_cases()
        self._place = place
        self.results.begin(sentence, self._running.lapsed)
        if sentence.word(0) in ("otherwise", "else") or (sentence.word(0), sentence.word(1)) == ("if", "not"):
            self._otherwise(frame, sentence)
        frame.is_absurd |= bool(
            sentence.words & {"contradiction", "contrary"} and sentence.words & words.SUPPOSERS
        )
        return frame

    def end(self, frame: Premises, sentence: Clause) -> None:
        self._last_condition = [known for known in frame.active if known.tenure is Tenure.SENTENCE]
        frame.end_all(Tenure.SENTENCE)
        is_closing = sentence.words & words.ENDINGS and not sentence.words & words.SUPPOSERS
        if is_closing and sentence.place.genre is not Genre.CLAIM:
            frame.end_cases()

    def _frame(self, place: Place) -> Premises:
        if place.section != self._place.section:
            self._running = self._running.inherited(
                lambda known: known.is_general or known in self._everywhere or known.term.op is ops.MAPS
            )
        frame, is_in_proof = self._running, False
        for unit in place.units:
            if unit not in self._frames:
                self._frames[unit] = self._opened(frame, unit, place, is_in_proof=is_in_proof)
            frame, is_in_proof = self._frames[unit], is_in_proof or unit.genre is Genre.PROOF
        return frame

    def _opened(self, outer: Premises, unit: Scope, place: Place, *, is_in_proof: bool) -> Premises:
        """What a statement concludes is no premise of its proof, and what it supposes holds through all of it."""
        if is_in_proof:
            return outer.inherited(lambda _: True)
        frame = outer.inherited(lambda known: known.tenure is not Tenure.CLAIM)
        # The last claims of the text may be meant to hold in it, as definitions and assumptions are.
        claims = [known for known in self._running.active if known.tenure is Tenure.CLAIM]
        frame.lapsed += [known for known in claims if known.link and known.link.is_alone][-_LAST_DISPLAYS:]
        frame.lapsed += [known for known in claims if not known.link][-_LAST_INLINE:]
        if outer is self._running:
            frame.end(
                k for k in frame.active if k.tenure is Tenure.CASE and k.paragraph < place.paragraph - 1
            )
        elif unit.genre is Genre.PROOF:
            frame.active = [
                replace(k, tenure=Tenure.SETTING) if k.tenure is Tenure.CASE else k for k in frame.active
            ]
        return frame

    @staticmethod
    def _otherwise(frame: Premises, sentence: Clause) -> None:
        cases = [part for known in frame.last_case for part in conjuncts(known.term)]
        if len(cases) == 1 and cases[0].op in NEGATED:
            contrary = single(negated(cases[0]))
            frame.active.append(
                replace(frame.last_case[0], readings=contrary, tenure=Tenure.CASE, offset=sentence.offset)
            )
        frame.lapsed = [known for known in frame.lapsed if known not in frame.last_case]

    def take(self, frame: Premises, sentence: Clause, clause: Clause, math: Math, stance: Stance) -> bool:
        """Puts an inline formula or a side condition in force. False if it says something that could not be used."""
        if stance.mood in (Mood.GOAL, Mood.DENIED):
            return not has_relation(math.atoms)
        readings, ranges = self.survey.readings(sentence, math), self.survey.ranges.get(math, [])
        term = readings.each[0].term if readings else None
        statement = term if term and term.type.kind is Kind.PROPOSITION else None
        if term:
            self._rebind(frame, sentence, math, stance, term)
        origin = Origin.INLINE if clause is sentence else Origin.SIDE_CONDITION
        for each in ranges:
            known = self._known(
                single(each), origin, math, sentence, stance if stance.is_hypothesis else _SET
            )
            self._add(frame, sentence, math, replace(known, is_in_words=True))
        if readings and statement:
            is_named = statement.op is ops.EQUAL and key_of(statement.args[0])
            if is_named and not stance.is_hypothesis and _is_a_subject(clause, math, statement):
                stance = replace(_SET, defines=True)
            is_conclusion = sentence.place.genre is Genre.CLAIM and not stance.is_hypothesis
            known = self._known(readings, origin, math, sentence, stance)
            if not is_conclusion or is_definition(statement, defines=False):
                self._add(frame, sentence, math, known)
            elif clause is sentence and not sentence.words & words.HEDGES:
                self.results.add(known, frame.active, sentence, math)
        return bool(statement or ranges) or (term is not None and not self._is_qualified(clause, math))

    def _rebind(self, frame: Premises, sentence: Clause, math: Math, stance: Stance, term: Term) -> None:
        is_statement = term.type.kind is Kind.PROPOSITION
        if restarted := self.survey.restarts.get(math):
            frame.restart(restarted)
            self.results.restart(sentence, math, restarted)
        elif (
            stance.introduces or stance.quantifies or (stance.mood is Mood.SUPPOSED and term.op is ops.EQUAL)
        ):
            frame.vary(subject_names(term), [*[term] * is_statement, *self.survey.ranges.get(math, [])])
        if not (is_statement or self.survey.is_plainly_described(math)):
            frame.forget_values(subject_names(term), sentence.offset)
        at = list(sentence.items).index(math) if math in sentence.items else 0
        is_renamed = term.op is ops.EQUAL and not term.args[0].args and term.args[0] not in term.args[1].free
        if (is_renamed or not is_statement) and sentence.word(at - 1).startswith(words.REASSIGNMENTS):
            frame.restart(subject_names(term))
            self.results.restart(sentence, math, subject_names(term))

    def _is_qualified(self, clause: Clause, math: Math) -> bool:
        """Whether words that were not read say something of a formula, as in "since $x$ is at most one"."""
        at = list(clause.items).index(math)
        is_in_a_reason = any(clause.word(place) in words.REASONS for place in range(at))
        is_followed = clause.word(at + 1) not in ("", ",", ".", ":", ")", "and", "we")
        return (is_in_a_reason or is_followed) and not self.survey.is_plainly_described(math)

    def claim(
        self,
        frame: Premises,
        sentence: Clause,
        math: Math,
        stance: Stance,
        link: Link,
        conditions: Sequence[Known],
    ) -> None:
        """Puts a step of a display in force, if the display asserts it outright."""
        readings = link.readings
        is_unasserted = stance.mood in (Mood.GOAL, Mood.DENIED) or link.shown.parts.has_logic
        if not isinstance(readings, Readings) or is_unasserted or link.may_be_cut_short:
            return
        is_first = link.left[:1] == link.chain.atoms[:1]
        defines = is_definition(readings.each[0].term, defines=stance.defines and is_first)
        is_supposed = stance.is_hypothesis and (is_first or not stance.defines)
        own = replace(stance if is_supposed else _SET if defines else Stance(), defines=defines)
        known = self._known(readings, Origin.DISPLAY, math, sentence, own)
        known.position, known.link = (
            link.position,
            link if known.tenure is Tenure.CLAIM and link.is_step else None,
        )
        tunings = [each for each in conditions if _tunes(each.term, known.term, link)]
        conditions = [each for each in conditions if each not in tunings]
        for each in tunings:
            self._add(frame, sentence, math, replace(each, tenure=Tenure.DEFINITION, is_general=True))
        is_conditional = any(part.op is not ops.MEMBER for each in conditions for part in parts_of(each.term))
        is_hedged = any(
            aside.words & (words.HEDGES | words.CONDITIONALS) for aside in link.shown.asides[link.chain]
        )
        is_hedged |= known.tenure is Tenure.CLAIM and bool(
            sentence.words & (words.HEDGES - {"some", "even", "small"})
        )
        if is_hedged or is_conditional or link.chain.is_guessed:
            frame.lapsed.append(known)
            if not (is_hedged or link.chain.is_guessed):
                self.results.add(known, frame.active, sentence, math, link, conditions)
            elif not (is_conditional or link.chain.is_guessed or sentence.words & words.ABSURDITIES):
                self.results.add_if_cited(known, frame.active, sentence, math)
        else:
            frame.active += conditions
            self._add(frame, sentence, math, known, link)
            self._continue_definition(frame, known, is_first=is_first)

    def _continue_definition(self, frame: Premises, known: Known, *, is_first: bool) -> None:
        """In g(x) := a(x) = b(x), the second equation holds for every x too."""
        chained, self._chained = self._chained, known if known.is_general else None
        if (
            chained
            and not is_first
            and known.term.op is ops.EQUAL
            and chained.term.args[1] == known.term.args[0]
        ):
            subject, reading = chained.term.args[0], known.readings.each[0]
            if len(known.readings.each) == len(chained.readings.each) == 1:
                readings = Readings((replace(reading, term=equal(subject, known.term.args[1])),))
                self._chained = replace(chained, readings=readings, position=known.position, link=known.link)
                frame.active.append(self._chained)

    def _tenure(self, sentence: Clause, stance: Stance, statement: Term) -> Tenure:
        genre = sentence.place.genre
        is_stated = genre in (Genre.CLAIM, Genre.SETTING)
        if stance.mood is Mood.CONDITIONAL:
            return Tenure.CASE if is_stated and self._is_only_condition(sentence) else Tenure.SENTENCE
        if stance.mood is Mood.SUPPOSED:
            return Tenure.SETTING if genre is Genre.SETTING or holds_everywhere(sentence) else Tenure.CASE
        is_a_value = statement.op is ops.EQUAL and not statement.args[1].free and genre is Genre.PROOF
        is_passing = sentence.words & words.PASSING and not words.PASSING.isdisjoint(signposts(sentence))
        if (is_a_value or is_passing) and stance.mood is Mood.SET and not is_stated:
            return Tenure.CASE
        if is_definition(statement, defines=stance.defines) and key_of(statement.args[0]):
            return Tenure.DEFINITION
        return Tenure.SETTING if stance.mood is Mood.SET else Tenure.CLAIM

    def _is_only_condition(self, sentence: Clause) -> bool:
        """The "if" of a theorem with one case is a hypothesis of its whole proof."""
        units = sentence.place.units
        said = [item for clause in self.survey.in_unit[units[-1]] for item in clause.items] if units else []
        return sum(item in words.CONDITIONALS | {"event"} for item in said) == 1 and "otherwise" not in said

    def _known(
        self, readings: Readings, origin: Origin, math: Math, sentence: Clause, stance: Stance
    ) -> Known:
        term, quantifiers = readings.each[0].term, Quantifiers(self.survey, sentence, math)
        tenure = self._tenure(sentence, stance, term)
        is_sure = tenure is Tenure.DEFINITION or not _may_be_chancy(sentence, math, stance, term)
        is_sure &= tenure not in (Tenure.CASE, Tenure.SENTENCE) or sentence.place.genre is Genre.CLAIM
        known = Known(readings, origin, math.position, tenure, math.offset, sentence.place.paragraph, is_sure)
        known.subjects, known.quantified = subject_names(term), quantifiers.quantified()
        known.ranges = quantifiers.ranges()
        known.meanings = self.survey.bindings.at(known.names, sentence, math)
        if tenure is Tenure.DEFINITION and (parameters := parameters_of(term.args[0])):
            known.is_general = quantifiers.confined().isdisjoint(
                v.name for each in parameters for v in each.free
            )
        return known

    def _add(
        self, frame: Premises, sentence: Clause, math: Math, known: Known, link: Link | None = None
    ) -> None:
        if math in sentence.items:
            self.results.add(known, frame.active, sentence, math, link)
        is_in_proof = any(unit.genre is Genre.PROOF for unit in sentence.place.units)
        # A function that a statement defines is used after its end.
        is_lasting = known.is_general and frame is not self._running and not is_in_proof
        for each in (frame, self._running)[: 1 + is_lasting]:
            if known.tenure is Tenure.DEFINITION:
                each.vary(known.subjects, [known.term])
            each.active.append(known)
        if known.tenure is Tenure.SETTING and known.term.op is not ops.EQUAL and holds_everywhere(sentence):
            self._everywhere.add(known)


def _tunes(condition: Term, update: Term, link: Link) -> bool:
    """As η_t = 1/√t does beside an update, where it is a definition and no case."""
    if not (link.is_alone and len(link.shown.parts.chains) == 1 and condition.op is update.op is ops.EQUAL):
        return False
    name, value = condition.args
    is_worded = any(aside.words - {",", "where", "with", "and"} for aside in link.shown.asides[link.chain])
    is_a_schedule = name.op is ops.AT and bool(name.free & value.free) and occurs(name, update.args[1])
    return is_a_schedule and not is_worded and not any("#" in each.name for each in value.free)


def _is_a_subject(clause: Clause, math: Math, equation: Term) -> bool:
    """As in "then $Z = X + Y$ is normal" and "the bias $b = m - θ$", which name something."""
    at, (name, value) = list(clause.items).index(math), equation.args
    if clause.word(at + 1) in words.PREDICATES:
        return True
    if name.op is ops.CALL:
        return (clause.word(at - 2), clause.word(at - 1)) == ("the", "function")
    if clause.place.genre is not Genre.CLAIM or name.args or not value.free or name in value.free:
        return False
    phrase = phrase_before(clause, at)
    is_a_thing = bool(phrase.words) and phrase.words[-1].removesuffix("s") not in words.STATEMENT_NOUNS
    return is_a_thing and clause.word(at - len(phrase.head) - 1) == "the"


def _may_be_chancy(sentence: Clause, math: Math, stance: Stance, statement: Term) -> bool:
    """The range of a parameter is not, nor is a reason from which a probability then follows."""
    first = next((at for at, item in enumerate(sentence.items) if item in words.CHANCY), None)
    if first is None or ((stance.quantifies or stance.introduces) and is_a_range(statement)):
        return False
    at = sentence.items.index(math) if math in sentence.items else first
    return not any(sentence.word(place) in ("so", "hence", "thus", "therefore") for place in range(at, first))
