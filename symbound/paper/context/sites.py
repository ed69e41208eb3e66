"""The second pass over a paper: each step, with the table and the premises in force there.

sites, problems = read_sites(read_document(Path("paper.tex")))
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from symbound.elaborate.grammar.readings import Readings
from symbound.elaborate.table import key_of
from symbound.facts.files import NamedFact
from symbound.paper.context import vocabulary as words
from symbound.paper.context.argument import Argument
from symbound.paper.context.caveats import Caveats
from symbound.paper.context.chances import Chance, chance_of
from symbound.paper.context.citations import cited_beside, clauses_beside
from symbound.paper.context.conclusions import Proof, theorem_proved_in
from symbound.paper.context.generality import Role
from symbound.paper.context.hedges import Surroundings
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.links import Link, links_of
from symbound.paper.context.moods import Mood, Stance, stances
from symbound.paper.context.openings import Opening
from symbound.paper.context.premises import Known, Premises, Tenure, single
from symbound.paper.context.purposes import Aim, Purpose, aim_of, equation_solved, solved_for
from symbound.paper.context.quantifiers import Quantifiers
from symbound.paper.context.record import PlacedTable
from symbound.paper.context.references import References
from symbound.paper.context.results import Result
from symbound.paper.context.survey import Survey
from symbound.paper.report.step import Origin
from symbound.paper.source.document import Document, Genre, Place, Problem, Scope
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.terms import Term

_MOST_PREMISES = 80
_RECENT_PARAGRAPHS = 1
_BORROWING = words.listed(
    "under same assumption assumptions hypothesis hypotheses conditions setting setup situation"
)


@dataclass(frozen=True)
class Site:
    """A step, and all that may be used to judge it."""

    link: Link
    table: PlacedTable
    stance: Stance
    declared: Sequence[Known]
    known: Sequence[Known]
    """The most recent first."""
    lapsed: Sequence[Known]
    antecedents: Sequence[Link]
    """The relations that a sign of implication leads from."""
    partners: Sequence[Link]
    """Those that it leads to, this one among them."""
    ranging: Sequence[Known]
    """The ranges over which the text claims it, which replace those that were declared earlier."""
    openings: Sequence[Opening]
    """Those of its declared letters."""
    unranged: frozenset[str]
    """The letters for all values of which the display claims it."""
    hedge: str
    """Why a counterexample may be no mistake, if the text gives a reason."""
    is_absurd: bool
    """It may be part of a proof by contradiction."""
    has_remark: bool
    """Words about it were not read."""
    caveats: Caveats
    argument: object
    """The steps of one argument are judged in order."""
    chance: Chance | None
    """It is claimed only with some probability."""
    aim: Aim | None
    solved: Link | None
    """The last step of its argument that gave the value at which a bound equals something."""
    chancy: Sequence[tuple[Known, Chance]]
    """The premises that are no steps, and that hold only with some probability."""
    results: Sequence[Result]
    """The paper's lemmas, definitions, assumptions and displays that bear on it, with their quantifiers."""
    said: str
    """The words beside it that may cite a fact, in lower case."""
    purpose: Purpose | None = None
    """What the step is solved for."""
    equation: Term | None = None
    """The one that the text says the step solves."""
    facts: Sequence[NamedFact] = ()
    """A user's own."""
    is_concluded: bool = False
    """It is a theorem's statement, and what the proof reaches is among its premises."""

    @property
    def failure(self) -> Term | None:
        return self.chance.failure if self.chance else None


def read_sites(
    document: Document, check: Callable[[], None] = lambda: None
) -> tuple[list[Site], tuple[Problem, ...]]:
    """In the order in which they are to be judged, with each statement after its proof."""
    survey = Survey(document, check)
    walker = _Walker(survey, References(document, survey.clauses))
    sites = [site for clause in survey.clauses for site in walker.through(clause)]
    with_referenced = walker.argument.results.with_referenced
    sites = [
        replace(site, facts=document.facts, results=with_referenced(site.link, site.results))
        for site in sites
    ]
    last = {theorem_proved_in(site.table.spot.clause): site for site in sites}
    sites = [walker.concluded(site, last) for site in sites]
    sites.sort(key=walker.turn)
    walker.argument.results.forget()
    return sites, (*survey.refused.values(), *survey.problems)


class _Walker:
    def __init__(self, survey: Survey, references: References) -> None:
        self.survey, self.references, self.argument = survey, references, Argument(survey)
        self.previous: Clause | None = None
        self.proofs: dict[Scope, Proof] = {}
        self.chances: dict[float, Chance] = {}
        self.solved: dict[object, Link] = {}

    def _proof_of(self, site: Site) -> Proof | None:
        place = site.table.spot.clause.place
        is_stated = place.genre is Genre.CLAIM and site.stance.mood is Mood.ASSERTED
        return self.proofs.get(place.units[-1]) if is_stated else None

    def concluded(self, site: Site, last: Mapping[Scope | None, Site]) -> Site:
        """`last` has the last step of each proof. The earlier theorems that it cites may finish the proof."""
        proof = self._proof_of(site)
        if proof is None:
            return site
        universal = Quantifiers(self.survey, site.table.spot.clause, None).universal()
        reached = proof.reached(site.link, site.known, universal)[:_MOST_PREMISES]
        ending = [known for known in proof.last[:_MOST_PREMISES] if known not in reached]
        known = [*reached, *site.known]
        end = last.get(site.table.spot.clause.place.units[-1])
        cited = [
            result
            for result in (end.results if end else ())
            if result.role is Role.THEOREM
            and result.is_referenced
            and result.known.offset < site.table.spot.clause.offset
            and all(result.known is not each.known for each in site.results)
        ]
        return replace(
            site,
            known=known,
            lapsed=[*ending, *site.lapsed],
            chancy=self._chancy(known),
            results=(*cited, *self.argument.results.shown_with(reached), *site.results),
            is_concluded=True,
        )

    def _chancy(self, knowns: Sequence[Known]) -> list[tuple[Known, Chance]]:
        doubtful = (known for known in knowns if not (known.link or known.is_sure))
        return [(known, self.chances[known.offset]) for known in doubtful if known.offset in self.chances]

    def turn(self, site: Site) -> float:
        proof = self._proof_of(site)
        return proof.end if proof else site.link.shown.formula.offset

    def through(self, sentence: Clause) -> Iterator[Site]:
        self.survey.check()
        frame, found = self.argument.begin(sentence), stances(sentence) if sentence.maths else []
        maths = [(at, item) for at, item in enumerate(sentence.items) if isinstance(item, Math)]
        last = max((at for at, math in maths if math.shown), default=len(sentence.items))
        # A condition or a reason after the last display holds for it.
        early = [
            pair for pair in maths if pair[0] > last and _bears_on_display(sentence, last, pair[0], found)
        ]
        before = [pair for pair in maths if pair[0] < last]
        inline = before if last == len(sentence.items) else early
        inline.sort(key=lambda pair: not _is_a_late_range(sentence, pair[0], found))
        order = before + early
        order += [pair for pair in maths if pair not in order]
        unused: list[Math] = []
        shown_at: int | None = None
        for at, math in order:
            is_new_case = found[at].mood is Mood.CONDITIONAL or "otherwise" in sentence.items[shown_at:at]
            if shown_at is not None and at <= last and is_new_case:
                frame.end_all(Tenure.SENTENCE)
                shown_at = None
            is_assumed = sentence.place.genre is Genre.SETTING and not found[at].quantifies
            is_claimed = has_relation(math.atoms) and (is_assumed or found[at].mood is Mood.ASSERTED)
            if is_claimed and (chance := chance_of(self.survey, sentence, math, ())):
                self.chances[math.offset] = chance
            if math.shown:
                yield from self._display(frame, sentence, math, found[at], unused)
                shown_at = at
                continue
            is_asserted = math.inline and found[at].mood is Mood.ASSERTED
            sites = (
                [*filter(_says_more_than_a_range, self._display(frame, sentence, math, found[at], unused))]
                if is_asserted
                else []
            )
            yield from sites
            if not self.argument.take(frame, sentence, sentence, math, found[at]):
                unused.append(math)
            if sites and frame.active and frame.active[-1].offset == math.offset:
                frame.active[-1].steps = [site.link for site in sites]
        self.argument.end(frame, sentence)
        if theorem := theorem_proved_in(sentence):
            chosen = Quantifiers(self.survey, sentence, None).particular()
            self.proofs.setdefault(theorem, Proof(sentence.offset)).note(sentence, frame, chosen)
        self.previous = sentence

    def _declared(self, math: Math, table: PlacedTable) -> list[Known]:
        return [
            Known(single(statement), Origin.DECLARED, each.position, Tenure.SETTING, each.offset - 0.5)
            for each in math.declarations
            for statement in self.survey.declared(each, table).statements
        ]

    def _borrowed(self, sentence: Clause, math: Math) -> set[Scope]:
        """The statements whose hypotheses words such as "under the same assumptions" may take over."""
        units, in_unit = sentence.place.units, self.survey.in_unit
        beside = (sentence, *(in_unit.get(units[0], ()) if units and units[0].genre is Genre.CLAIM else ()))
        clauses = [clause for clause in beside if clause.words & _BORROWING]
        alike = [clause for clause in beside if ("as", "in") in pairwise(clause.items)]
        if not (clauses := [*clauses, *alike]):
            return set()
        cited = {each for each in self.references.cited_in(clauses, math) if isinstance(each, Scope)}
        start = min(clause.offset for clause in beside)
        earlier = [
            unit for unit, said in in_unit.items() if unit.genre is Genre.CLAIM and said[0].offset < start
        ]
        return cited or {*earlier[-1:], *self._assumptions}

    @cached_property
    def _assumptions(self) -> set[Scope]:
        return {
            each
            for clause in self.survey.clauses
            for each in clause.place.scopes
            if each.genre is Genre.SETTING
        }

    def _display(
        self, frame: Premises, sentence: Clause, math: Math, stance: Stance, unused: Sequence[Math]
    ) -> Iterator[Site]:
        shown, survey, place = math.shown or math.inline, self.survey, sentence.place
        assert shown
        table = survey.table(sentence, math)
        declared, unranged = self._declared(math, table), Quantifiers(survey, sentence, math).unranged()
        named = (e.key.name for each in math.declarations for e in survey.declared(each, table).entries)
        names = {*named}.union(*(known.names for known in declared))
        borrowed = self._borrowed(sentence, math) if names else set()
        openings = [
            *survey.openings.at(sentence, math, names, survey.record.following.get(sentence), borrowed)
        ]
        is_incomplete = any(declaration in survey.refused for declaration in math.declarations)
        links = sorted(links_of(shown, table, survey.formulas), key=lambda link: link.sign.start)
        argument = next(iter(place.units), place.section)
        aim = aim_of(survey, sentence, math) if len(links) == 1 else None
        purpose = solved_for(survey, sentence, math) if len(links) == 1 and math.shown else None
        equation = equation_solved(survey, sentence, math) if len(links) == 1 and math.shown else None
        statement = (
            survey.in_unit.get(place.theorem.units[-1], []) if place.theorem and place.theorem.units else []
        )
        # After "with λ as in (3)", that display holds through the proof.
        supposed = [each for each in self.references.cited_in(statement, math) if isinstance(each, Math)]
        for link in links:
            own, asides, stage = (
                Premises([*frame.active], [*frame.lapsed]),
                _asides_of(link),
                link.chain.stage,
            )
            unread = [
                item
                for aside in asides
                for item, each in zip(aside.items, stances(aside, is_aside=True), strict=True)
                if isinstance(item, Math) and not self.argument.take(own, sentence, aside, item, each)
            ]
            conditions = [known for known in own.active if known.offset == math.offset + 0.5]
            following = survey.record.following.get(sentence)
            around = Surroundings(link, sentence, asides, self.previous, following, [*unused, *unread])
            if link.is_step:
                beside = clauses_beside(link, sentence, self.previous, following)
                is_plain = not shown.parts.has_other_logic
                yield Site(
                    link=link,
                    table=table,
                    stance=stance,
                    declared=declared,
                    known=_recent(own.active, place),
                    lapsed=_recent(own.lapsed, place),
                    antecedents=[other for other in links if is_plain and other.chain.stage == stage - 1],
                    partners=[other for other in links if other.chain.stage == stage],
                    ranging=[
                        known for known in own.active if known in conditions or self._is_ranging(known, place)
                    ],
                    openings=openings,
                    unranged=unranged,
                    hedge="A declaration was not read." if is_incomplete else around.hedge(frame),
                    is_absurd=around.is_absurd(frame),
                    has_remark=around.has_remark,
                    caveats=Caveats(survey, sentence, math, link, asides),
                    argument=argument,
                    chance=chance_of(survey, sentence, math, asides),
                    aim=aim,
                    purpose=purpose,
                    equation=equation,
                    solved=self.solved.get(argument),
                    chancy=self._chancy(own.active),
                    results=self.argument.results.bearing_on(
                        link, sentence, own, [*self.references.cited_in(beside, math), *supposed]
                    ),
                    said=cited_beside(link, beside),
                )
                if aim and aim.target:
                    self.solved[argument] = link
            if math.shown:
                self.argument.claim(frame, sentence, math, stance, link, conditions)

    def _is_ranging(self, known: Known, place: Place) -> bool:
        is_recent = known.paragraph >= place.paragraph - _RECENT_PARAGRAPHS
        return (
            known.tenure in (Tenure.SETTING, Tenure.CASE)
            and known.offset in self.survey.ranging
            and is_recent
        )


def _says_more_than_a_range(site: Site) -> bool:
    """Inline maths such as x > 0 or s = n - 1 gives a range or a name, and is no step."""
    if not isinstance(readings := site.link.readings, Readings):
        return False
    term = readings.each[0].term
    if not site.link.is_alone and (site.link.left[:1] != site.link.chain.atoms[:1] and term.op is ops.EQUAL):
        return True
    is_named = [key_of(side) is not None or not side.args for side in term.args]
    return not (
        all(is_named) or (is_named[0] and term.op is ops.EQUAL) or (any(is_named) and len(term.free) == 1)
    )


def _bears_on_display(sentence: Clause, display: int, at: int, found: Sequence[Stance]) -> bool:
    """A reason or a condition does, and a consequence does not."""
    between = {sentence.word(place) for place in range(display, at)}
    is_reason = bool(between & (words.REASONS | {"by", "from"}))
    return not between & words.CONSEQUENCES and (found[at].is_hypothesis or is_reason)


def _is_a_late_range(sentence: Clause, at: int, found: Sequence[Stance]) -> bool:
    """Whether it is the range in "$f(x) \\le x$ for $x > 0$", which ends its sentence."""
    is_last = all(isinstance(item, str) for item in sentence.items[at + 1 :])
    is_only_condition = not any(stance.mood is Mood.CONDITIONAL for stance in found)
    return found[at].quantifies and is_last and is_only_condition


def _asides_of(link: Link) -> list[Clause]:
    """A condition on one row of a display holds for the rows that have none."""
    own = link.shown.asides[link.chain]
    every = dict.fromkeys(aside for asides in link.shown.asides.values() for aside in asides)
    conditions = [aside for aside in every if any(has_relation(math.atoms) for math in aside.maths)]
    return [*own, *conditions] if len(conditions) == 1 and conditions[0] not in own else own


def _recent(knowns: Sequence[Known], place: Place) -> list[Known]:
    """In running text, what was merely asserted inline is forgotten after a paragraph."""
    kept = (
        known
        for known in reversed(knowns)
        if place.units
        or known.link
        or known.tenure is not Tenure.CLAIM
        or known.paragraph >= place.paragraph - _RECENT_PARAGRAPHS
    )
    return [
        known for at, known in enumerate(kept) if at < _MOST_PREMISES or known.tenure is Tenure.DEFINITION
    ]
