"""Follows a step that the premises alone do not confirm, from the library's facts and the paper's own results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.facts.files import NamedFact
from symbound.facts.law import Law, Provenance
from symbound.paper.context.generality import Role, names_in
from symbound.paper.context.hedges import QUALIFIED
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.sites import Site
from symbound.paper.judge.abbreviations import written_out
from symbound.paper.judge.case import Case, Ground
from symbound.paper.judge.chains import from_end_to_end
from symbound.paper.judge.consequences import by_markov
from symbound.paper.judge.findings import Finding
from symbound.paper.judge.guesses import guessed_ranges
from symbound.paper.judge.hypotheses import Hypotheses
from symbound.paper.judge.inversions import solution_in
from symbound.paper.judge.laws import (
    Source,
    derivative_laws,
    ground_law,
    library_laws,
    paper_laws,
    terms_of,
    value_laws,
)
from symbound.paper.judge.misuses import misuse
from symbound.paper.report.step import Origin, Premise
from symbound.prover.decide import Verdict
from symbound.reason.algebra import Variables
from symbound.reason.argument import Reasoner
from symbound.reason.conditions import Budget, Condition, Fact, Need, OutOfTime
from symbound.reason.confirm import Support
from symbound.reason.following.checker import Basis
from symbound.reason.following.recurrences import unrolled
from symbound.reason.following.scope import Grounds
from symbound.reason.following.search import Follower
from symbound.reason.following.substitution import Drawn
from symbound.reason.following.tidy import tidied
from symbound.reason.following.times import PAST
from symbound.reason.normal import Normaliser
from symbound.reason.standing import is_partial
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import ascending, compares_numbers, conjuncts
from symbound.typed.scalar import atoms
from symbound.typed.symbols import symbols_in
from symbound.typed.terms import IllTyped, Term, TooLarge, binder_of, walk

_CITING = ("\\ref", "lemma", "theorem", "proposition", "corollary", "fact", "claim")
_UNROLLING = ("induct", "unroll", "recurs", "iterating", "repeated")


@dataclass(frozen=True)
class Followed:
    case: Case
    permits: Hypotheses
    support: Support
    used: Sequence[Ground]
    reason: str


class _Optional:
    """The premises without slots, and the ranges that have been guessed so far."""

    def __init__(self, case: Case, goal: Term, permits: Hypotheses) -> None:
        self._case, self._goal, self._permits = case, goal, permits
        self.grounds = {
            replace(ground.fact, statement=tidied(ground.statement)): ground
            for ground in reversed(case.picked)
        }

    @cached_property
    def _for_the_goal(self) -> list[Term]:
        return guessed_ranges(self._goal, self._case.ranged, self._case.typing)

    def guesses(self, claim: Term) -> list[Fact]:
        # A move may have put a random letter where a parameter usually stands.
        ranges = self._for_the_goal + [
            each
            for each in guessed_ranges(claim, self._case.ranged, self._case.typing)
            if each != claim and not any(map(self._permits.may_be_random, symbols_in(each)))
        ]
        facts = [Fact(each) for each in dict.fromkeys(ranges)]
        for fact in filterfalse(self.grounds.__contains__, facts):
            self.grounds[fact] = Ground(fact, Premise(to_latex(fact.statement), Origin.GUESSED))
        return facts

    def cost(self, fact: Fact) -> int:
        ground = self.grounds[fact]
        return 2 if ground.known is None else 1 if ground.is_range else 3


class Following:
    def __init__(
        self,
        site: Site,
        reading: Reading,
        knowns: Sequence[Known],
        declared: Sequence[Ground],
        is_usable: Callable[[Known], bool],
        budget: Budget,
    ) -> None:
        """`declared` are the declarations that are in force."""
        self.site, self.budget, self.variables = site, budget, Variables()
        self.results = [result for result in site.results if is_usable(result.known)]
        self.results += written_out(self.results, reading.term)
        more = [term for result in self.results for term in terms_of(result, reading)]
        if site.is_concluded:
            knowns = [*from_end_to_end(knowns), *knowns]
        knowns = [*_threshold(site, reading.term), *knowns]
        self.case = case = Case(site, reading, knowns, [*more, *filter(None, [site.failure])])
        kept = {ground.premise: ground.is_doubted for ground in declared}
        case.declared = [replace(g, is_doubted=kept[g.premise]) for g in case.declared if g.premise in kept]
        self.goal = tidied(case.goal)
        self.laws = list(self._paper_laws(reading))
        written = [self.goal, *(law.conclusion for law in self.laws)]
        self.laws += [
            law for ground in case.picked if ground.is_general for law in value_laws(ground, written)
        ]
        self.permits = Hypotheses(case.goal, case.typing, [law.conclusion for law in self.laws], site.said)
        self._optional = _Optional(case, self.goal, self.permits)
        self.follower: Follower | None = None

    def _paper_laws(self, reading: Reading) -> Iterator[Law]:
        is_cited = any(word in self.site.said for word in _CITING)
        plain = Normaliser([], lambda _: False, self.budget, self.variables, lambda _: None)
        for result in self.results:
            with suppress(IllTyped, TooLarge):
                for law in paper_laws(result, reading, self.case.typing, is_cited=is_cited):
                    if result.role is Role.THEOREM and self._is_false(law):
                        continue
                    yield from (law, *derivative_laws(law, self.goal))
                    for each in unrolled(law, plain) if result.role is not Role.THEOREM else ():
                        yield replace(each, is_cited=any(word in self.site.said for word in _UNROLLING))
        stated = {id(result.known.readings) for result in self.results}
        for ground in (*self.case.declared, *self.case.picked):
            if ground.known and id(ground.known.readings) not in stated:
                yield from filter(None, [ground_law(ground)])

    def _is_false(self, law: Law) -> bool:
        """A lemma in inline maths is no step, so nothing else tries it. One about a single number can be tried."""
        if not compares_numbers(law.conclusion) or [term.args for term in atoms(law.conclusion)] != [()]:
            return False
        facts = [
            *(ground.fact for ground in self.case.declared),
            *(Fact(p) for h in law.hypotheses for p in conjuncts(h)),
        ]
        attempt = Reasoner(self.budget, lambda _: False, self.variables).attempt(law.conclusion, facts)
        return attempt.decision.verdict is Verdict.REFUTED

    def _follower(self, *, is_sure: bool) -> Follower:
        case, site = self.case, self.site
        failure = case.typing.elaborate(site.failure).term if site.failure and not is_sure else None
        laws = [law for law in self.laws if law.is_sure or not is_sure]
        if failure and "markov" in site.said:
            laws += [each for law in laws for each in by_markov(law, failure)]
        laws += library_laws(site.facts, [self.goal, *(law.conclusion for law in laws)], site.said)
        optional = [fact for fact, ground in reversed(self._optional.grounds.items()) if ground.known]
        grounds = Grounds(
            self.budget,
            self.permits,
            [ground.fact for ground in case.declared],
            [fact for fact in optional if fact.is_sure or not is_sure],
            self._optional.cost,
            self._optional.guesses,
            failure,
            self.variables,
            Drawn(self.goal, self.variables),
            site.chance.uniform if site.chance else frozenset(),
        )
        return Follower(grounds, laws, self.permits.is_worth_trying)

    def confirmed(self) -> Followed | None:
        if self.goal.op not in (ops.EQUAL, *ops.ORDERS):
            return None
        with suppress(OutOfTime):
            self.follower = self._follower(is_sure=False)
            if basis := self.follower.follow(self.goal, is_new=self.goal != self.case.goal):
                return self._followed(basis)
            general = self._for_an_arbitrary_point()
            if general and (basis := self._follower(is_sure=True).follow(general[0], is_new=True)):
                basis.conditions.append(Condition(Need.ARBITRARY, general[1]))
                return self._followed(basis)
        return None

    def flag(self) -> Finding | None:
        with suppress(OutOfTime):
            if self.follower:
                site = self.site
                is_outright = not (site.link.is_inline or site.is_absurd or site.hedge == QUALIFIED)
                return misuse(self.goal, self.follower, self.permits, is_outright=is_outright)
        return None

    def _for_an_arbitrary_point(self) -> tuple[Term, Term] | None:
        """After "let f be any member of F", a bound at f that does not speak of f bounds the supremum over F."""
        low, high = ascending(self.goal).args
        if ascending(self.goal).op is not ops.AT_MOST or low.op is not ops.SUPREMUM or self.site.failure:
            return None
        point, knowns = binder_of(low).variable, self.site.known
        placed = f"{to_latex(point)} \\in {to_latex(low.args[0])}"
        start = next((known for known in knowns if to_latex(known.term) == placed), None)
        if start is None or point.name in names_in(self.goal) or point.name in start.quantified:
            return None
        later = {
            name
            for known in knowns
            if known.offset > start.offset and not known.link
            for name in known.subjects
        }
        hidden = {
            name
            for symbol in self.case.elaborated.symbols
            for name in self.case.typing.dependence(symbol.key)
        }
        return (
            None
            if later & names_in(self.goal) or point.name in hidden
            else (binder_of(low).at(point) <= high, point)
        )

    @property
    def _shares_its_probability(self) -> bool:
        """Whether an earlier relation of its display, or a range beside it, may claim a part of that probability."""
        link = self.site.link
        has_a_range = any(aside.maths for aside in link.shown.asides[link.chain])
        signs = [sign for chain in link.shown.parts.chains for sign in chain.sides_and_signs()[1]]
        is_later = any(sign.start < link.sign.start for sign in signs)
        return is_later or has_a_range

    def _followed(self, basis: Basis) -> Followed:
        case, used = self.case, [self._optional.grounds[fact] for fact in dict.fromkeys(basis.facts)]
        laws = list(dict.fromkeys(use.law for use in basis.uses if use.law.source))
        for law in laws:
            used += _grounds_of(law)
        reasoner, given = Reasoner(self.budget, self.permits, self.variables), [g.fact for g in case.declared]
        conditions = [*basis.conditions, *reasoner.standing(self.goal, given)]
        conditions += [Condition(Need.FINITE)] * bool(
            reasoner.with_infinite_terms([*given, *basis.facts], given)
        )
        conditions += [Condition(Need.SIDES_DEFINED)] * any(map(is_partial, walk(self.goal)))
        if Condition(Need.SIDES_DEFINED) in conditions:
            conditions = [each for each in conditions if each.need is not Need.DEFINED]
        if any(law.failure is not None for law in laws) and self._shares_its_probability:
            conditions.append(Condition(Need.TOGETHER))
        if any(PAST in each.free for each in (self.goal, *(ground.statement for ground in used))):
            conditions.append(Condition(Need.PAST))
        titles = list(dict.fromkeys(law.title for law in basis.moved if law.source))
        reason = f"By {', then '.join(titles)}." if titles else ""
        return Followed(case, self.permits, Support((), tuple(dict.fromkeys(conditions))), used, reason)


def _threshold(site: Site, step: Term) -> Iterator[Known]:
    """The value at which a tail bound was said to equal δ, for a step that holds but for that probability."""
    link = site.solved
    if link and site.chance and (solution := solution_in(link)) and solution[0] not in step.free:
        assert isinstance(link.readings, Readings)
        yield Known(
            link.readings, Origin.DISPLAY, link.position, Tenure.SENTENCE, subjects=names_in(solution[0])
        )


def _grounds_of(law: Law) -> Iterator[Ground]:
    fact, source = Fact(law.conclusion), law.source
    if isinstance(source, NamedFact):
        yield Ground(
            fact, Premise(f"{source.title} ({source.name})", Origin.FACT, prose=True), is_general=True
        )
        return
    assert isinstance(source, Source) and law.provenance is not Provenance.LIBRARY
    elaborated, reading = source.read[0] if source.read else (None, None)
    known = source.known
    for premise in source.premises:
        if law.is_unrolled:
            text = f"${to_latex(known.term)}$ at every step of the induction" if known else premise.text
            premise = replace(premise, text=text, prose=True)
        yield Ground(fact, premise, elaborated, reading.guesses if reading else (), known, is_general=True)
