"""One reading of a step in its place: it may solve a bound, conclude a proof, or be half of an equivalence."""

from contextlib import suppress
from dataclasses import replace

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.paper.context.generality import Role, is_a_range
from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known, Tenure, single
from symbound.paper.context.sites import Site
from symbound.paper.judge.conclusions import overstated, reached
from symbound.paper.judge.confirmation import with_wording
from symbound.paper.judge.failures import with_failures
from symbound.paper.judge.findings import (
    CONFIRMED,
    Finding,
    together,
    unchecked,
)
from symbound.paper.judge.history import Findings, History
from symbound.paper.judge.inversions import inverted, root, solved, sufficient
from symbound.paper.judge.rates import by_rates, has_own_function
from symbound.paper.judge.restating import restated
from symbound.paper.judge.slips import counterexample, unreached
from symbound.paper.judge.stages import Stages
from symbound.paper.report.step import Category, Origin, Status
from symbound.paper.report.summary import FLAGGED
from symbound.reason.conditions import Budget, OutOfTime
from symbound.typed import operators as ops
from symbound.typed.terms import Term


def _as_known(link: Link) -> Known | None:
    if not isinstance(link.readings, Readings) or link.chain.is_guessed or link.may_be_cut_short:
        return None
    return Known(link.readings, Origin.DISPLAY, link.position, Tenure.SENTENCE, is_sure=False)


class Placed:
    def __init__(self, site: Site, earlier: Findings, budget: Budget) -> None:
        self.site, self.earlier, self.budget = site, earlier, budget
        self.history = History(site, earlier)
        self.knowns = list(filter(self.history.may_be_used, site.known))
        self.stages = Stages(self.history, self.knowns, budget)

    def in_its_place(self, reading: Reading) -> Finding:
        """As a part of the argument, which may solve a bound, conclude, or hold only with some probability."""
        site, earlier, step, decide = self.site, self.earlier, reading.term, self._decide
        found = (
            solved(site, earlier, decide)
            or root(site, earlier, decide)
            or sufficient(site, step, decide)
            or inverted(site, step, self.knowns, earlier, decide)
            or reached(site, step, self.knowns, earlier, decide)
        )
        found = found and with_wording(site, step, found)
        if found is None:
            ending = [*filter(self.history.is_of_the_proof, self.history.lapsed)]
            found = overstated(site, step, [*ending, *self.knowns], self.budget)
        if found is None or (found.status in FLAGGED and not (site.aim or site.equation or site.purpose)):
            own = self.finding(reading)
            found = own if found is None or own.status in CONFIRMED else found
        if found.status is Status.UNCHECKED and any(
            k.link and self.history.is_of_the_proof(k) for k in self.knowns
        ):
            with suppress(OutOfTime):
                found = unreached(site, reading, self.knowns, self.budget) or found
        return with_failures(site, earlier, found, decide)

    def by_rates(self, reading: Reading, otherwise: Finding) -> Finding:
        if has_own_function(self.site, reading.term):
            return otherwise
        found = by_rates(self.site, reading, self.knowns, self.earlier)
        if found is None and (plain := restated(reading)):
            return self.confirmed(plain) or otherwise
        found = found and with_wording(self.site, reading.term, found)
        return with_failures(self.site, self.earlier, found or otherwise, self._decide)

    def confirmed(self, reading: Reading) -> Finding | None:
        """With no search for a slip."""
        with suppress(OutOfTime):
            found = self.stages.one_way(reading, (), may_doubt=False, follows=True)
            if found.status in CONFIRMED:
                return with_failures(self.site, self.earlier, found, self._decide)
        return None

    def _decide(self, comparison: Term, *supposed: Term) -> Finding | None:
        """For a comparison that is not in the paper, and that the step stands or falls with."""
        place = self.site.link.position
        knowns = [Known(single(each), Origin.DISPLAY, place, Tenure.SENTENCE) for each in supposed]
        # A letter that is solved for may have been given its value already.
        solved_for = {each.args[0] for each in (comparison, *supposed) if supposed and each.args}
        others = (
            k
            for k in self.knowns
            if not (k.link or (k.term.op is ops.EQUAL and k.term.args[0] in solved_for))
        )
        ranges = (
            each.known
            for each in self.site.results
            if supposed
            and each.role is Role.ASSUMPTION
            and is_a_range(each.known.term)
            and not each.hypotheses
        )
        aside = Stages(self.history, [*dict.fromkeys((*knowns, *others, *ranges))], self.budget)
        found = aside.one_way(Reading(comparison), (), may_doubt=False)
        if found.status in CONFIRMED:
            return found
        return counterexample(self.site, comparison, aside.knowns, self.budget)

    def finding(self, reading: Reading) -> Finding:
        site, link = self.site, self.site.link
        before = list(filter(None, map(_as_known, site.antecedents)))
        forward = self.stages.one_way(reading, before)
        if not (link.chain.is_equivalent and site.antecedents) or forward.status not in CONFIRMED:
            return forward
        # An equivalence is also checked from right to left.
        own = list(filter(None, (_as_known(other) for other in site.partners)))
        findings = [forward]
        for other in site.antecedents:
            converse = other.readings.given(reading.choices) if isinstance(other.readings, Readings) else None
            if converse is None:
                return unchecked(
                    Category.AMBIGUOUS,
                    "The relation that it is said to be equivalent to was not read in one way.",
                )
            findings.append(back := self.stages.one_way(converse, own))
            if back.status in FLAGGED:
                return replace(
                    back,
                    reason=f"From right to left, the equivalence does not hold. {back.reason}",
                    mends=(),
                    comment="",
                )
            if back.status not in CONFIRMED:
                return unchecked(Category.UNDECIDED, "The equivalence was confirmed from left to right only.")
        both = together(findings)
        places = {other.position for other in site.partners}
        return replace(
            both,
            premises=tuple(premise for premise in both.premises if premise.position not in places),
        )
