"""Which declarations still hold at a step.

One is used silently only if all that the text has since said of its letters implies it, or leaves it alone.
It is set aside if the text contradicts it or claims the step for a wider range. Otherwise it is printed.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from symbound.paper.context.generality import names_in
from symbound.paper.context.openings import Opening
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.quantifiers import subject_names
from symbound.paper.judge.case import Case, Ground
from symbound.paper.report.step import Origin
from symbound.prover.decide import Effort, Verdict
from symbound.reason.argument import Reasoner
from symbound.reason.conditions import Fact
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers, conjuncts, says_whole
from symbound.typed.symbols import callee, stem
from symbound.typed.terms import INTEGERS, ONE, REALS, ZERO, Apply, Term, label_of, value_of, walk
from symbound.typed.types import Kind

_FRACTIONAL = re.compile(r"\\mathbb\{[RQC]\}|[\[(].*,")
_PLAIN = (
    *ops.COMPARISONS,
    ops.ADD,
    ops.SUBTRACT,
    ops.NEGATE,
    ops.MULTIPLY,
    ops.DIVIDE,
    ops.POWER,
    ops.SQRT,
    ops.LOG,
    ops.EXP,
    ops.ABS,
    ops.MIN,
    ops.MAX,
    ops.AT,
)


def in_force(case: Case, reasoner: Reasoner) -> tuple[list[Ground], list[Ground]]:
    """The declared facts, with those marked that are to be printed, and apart from them those that are set aside."""
    kept, replaced = list[Ground](), list[Ground]()
    for ground in case.declared:
        since = _Since(ground, case, reasoner)
        if since.is_settled():
            kept.append(ground)
        elif compares_numbers(ground.statement) and (since.contradicts() or since.widens()):
            replaced.append(ground)
        else:
            kept.append(replace(ground, is_doubted=True))
    return kept, replaced


def doubted(case: Case, used: Iterable[Ground]) -> list[Term]:
    """The marked declarations that the step, or a premise of it, is tied to."""
    reached = names_in(case.goal, *(ground.statement for ground in used))
    while (
        more := names_in(*(g.statement for g in case.declared if names_in(g.statement) & reached)) - reached
    ):
        reached |= more
    return [g.statement for g in case.declared if g.is_doubted and names_in(g.statement) & reached]


class _Since:
    """What the text has said of the letters of one declaration since it was made."""

    def __init__(self, ground: Ground, case: Case, reasoner: Reasoner) -> None:
        self.statement, self.case, self.reasoner = ground.statement, case, reasoner
        self.names = names = names_in(ground.statement)
        self.stems = names | {*map(stem, names)}
        alike = (g for g in case.grounds if g.statement == ground.statement)
        copies = (g.known for g in alike if g.known and g.known.origin is Origin.DECLARED)
        site, made = case.site, max(copies, key=attrgetter("offset"))
        antecedents = (g.known for g in case.grounds if g.known and g.known.tenure is Tenure.SENTENCE)
        self.later = {known: None for known in site.known if known.offset > made.offset and not known.link}
        self.later.update((known, None) for known in antecedents if known not in site.known)
        supposed = (known for known in self.later if known.tenure is not Tenure.CLAIM)
        # Words that open a letter are among the openings. "The step size" only suggests a range.
        self.ranges = [k for k in supposed if self._is_about(k) and (k in site.ranging or not k.is_in_words)]
        openings = (each for each in site.openings if made.position in each.after and not each.is_a_premise)
        self.openings = [each for each in openings if each.names & self.stems and not self._is_implied(each)]
        # Neither an opening nor a range with no subject, such as |x| ≤ 1, has ended the ranges that it replaces.
        starts = (k.offset for k in self.ranges if k.tenure is Tenure.SETTING and not k.subjects)
        self.start = max((0, *starts, *(each.offset for each in self.openings)))

    def _is_implied(self, opening: Opening) -> bool:
        """Whether a supposition that is no premise here leaves the declaration true."""
        if opening.statement is None:
            return False
        if not opening.names & self.names:
            return opening.statement.op is not ops.MEMBER
        parts = [*conjuncts(self.case.typing.elaborate(opening.statement).term)]
        if not says_whole(self.statement):
            return self._follows(self.statement, [*map(Fact, parts)])
        if opening.statement.op is ops.EQUAL:
            return self._is_whole(
                parts[0], [g.fact for g in self.case.declared if g.statement != self.statement]
            )
        if opening.statement.op is ops.MEMBER:
            return any(map(says_whole, parts)) or not _may_hold_fractions(opening.statement.args[1])
        return not self._is_absurd([*map(Fact, parts), Fact(self.statement)])

    def _is_about(self, known: Known) -> bool:
        """A relation with no lone subject, such as |x| ≤ 1, is about all its letters. A vector has its entries."""
        is_of_sets = known.term.op is ops.EQUAL and known.term.args[1].type.kind is Kind.SET
        subjects = known.subjects or subject_names(known.term) or (frozenset() if is_of_sets else known.names)
        return bool(subjects & (self.names if known.term.op in ops.ORDERS else self.stems))

    def _facts(self, knowns: Iterable[Known]) -> list[Fact]:
        wanted = {*knowns}
        return [ground.fact for ground in self.case.grounds if ground.known in wanted]

    def _follows(self, claim: Term, facts: Sequence[Fact]) -> bool:
        if any(claim == fact.statement for fact in facts):
            return True
        return self.reasoner.attempt(claim, facts, effort=Effort.QUICK).decision.proved

    def is_settled(self) -> bool:
        if self.statement.op is ops.MEMBER and not says_whole(self.statement):
            return True
        if says_whole(self.statement):
            return self._stays_whole() and not self._is_absurd_as_declared()
        if not (self.ranges or self.openings):
            return not self.contradicts()
        opened = self.names.union(*(known.subjects for known in self.ranges))
        others = (
            g for g in self.case.declared if says_whole(g.statement) or not opened & names_in(g.statement)
        )
        supposed = (k for k in self.later if k.tenure is not Tenure.CLAIM and k.offset >= self.start)
        return self._follows(self.statement, [*self._facts(supposed), *(g.fact for g in others)])

    def _stays_whole(self) -> bool:
        """A comparison leaves a letter whole. A value, a set or a type must be one of whole numbers."""
        subject = self.statement.args[0]
        others = [g.fact for g in self.case.declared if g.statement != self.statement]
        values = (f.statement for f in self._facts(self.ranges) if f.statement.op is ops.EQUAL)
        sets = (
            each
            for each in self._sets(self.ranges)
            if not any(map(says_whole, conjuncts(Apply(ops.MEMBER, subject, each))))
        )
        return not (
            any(each.may_be_fractional or each.statement for each in self.openings)
            or self.names & self.case.site.unranged
            or any(k.names & self.names and _may_rule_out_integers(k, self.names) for k in self.later)
            or any(_may_hold_fractions(each) for each in sets)
            or not all(self._is_whole(each, others) for each in values)
        )

    def _is_whole(self, equation: Term, facts: Sequence[Fact]) -> bool:
        subject, value = equation.args
        return subject == self.statement.args[0] and self.reasoner.normaliser(facts).is_whole(value)

    @staticmethod
    def _sets(knowns: Iterable[Known]) -> list[Term]:
        return [known.term.args[1] for known in knowns if known.term.op is ops.MEMBER]

    def contradicts(self) -> bool:
        return self._is_absurd_as_declared() and not self._is_absurd(self._facts(self.later))

    def _is_absurd_as_declared(self) -> bool:
        """A letter that is declared whole has that type in the text too, so 0 < k < 1 is absurd even alone."""
        said = self._facts(known for known in self.later if known.names & self.names)
        declared = (ground.fact for ground in self.case.declared)
        return bool(said) and self._is_absurd([*self._facts(self.later), *declared])

    def _is_absurd(self, facts: Sequence[Fact]) -> bool:
        return (
            self.reasoner.attempt(ONE <= ZERO, facts, effort=Effort.QUICK).decision.verdict is Verdict.VACUOUS
        )

    def widens(self) -> bool:
        """Whether a "for all" gives one of its letters every value, or a range that holds the declared one."""
        site, declared = self.case.site, [ground.fact for ground in self.case.declared]
        claimed = [
            k for k in self.ranges if k in site.ranging and k.subjects & self.names and k.offset >= self.start
        ]
        return (
            bool(self.names & site.unranged)
            or any(map(_is_all, self._sets(claimed)))
            or any(
                self._follows(fact.statement, declared)
                for fact in self._facts(claimed)
                if fact.statement.op in ops.ORDERS and len(self.names) == 1
            )
        )


def _may_rule_out_integers(known: Known, names: frozenset[str]) -> bool:
    """As a supposition about the letter alone may, if it is more than a comparison in plain arithmetic."""
    functions = names_in(*filter(None, map(callee, walk(known.term))))
    if known.tenure in (Tenure.CLAIM, Tenure.DEFINITION) or known.names - names - functions:
        return False
    said = (each for each in conjuncts(known.term) if each.op is not ops.EQUAL)
    parts = (each.args[0] if each.op is ops.MEMBER else each for each in said)
    return any(part.op and part.op not in _PLAIN for part in walk(*parts))


def _may_hold_fractions(collection: Term) -> bool:
    if collection.op is ops.LISTED:
        return any((value := value_of(each)) is None or value.denominator != 1 for each in collection.args)
    return collection.op is ops.INTERVAL or bool(_FRACTIONAL.search(to_latex(collection)))


def _is_all(collection: Term) -> bool:
    if collection.op is ops.SPACE or label_of(collection) == "#:":
        return _is_all(collection.args[0])
    return to_latex(collection) in (to_latex(REALS), to_latex(INTEGERS))
