"""Which declared ranges still hold at a step."""

import re
from time import monotonic

from symbound.elaborate.table import Key, Source
from symbound.paper.context.generality import names_in
from symbound.paper.context.premises import Known
from symbound.paper.judge.case import Case, Ground
from symbound.prover.decide import Effort, Verdict
from symbound.reason.argument import Reasoner
from symbound.reason.conditions import Budget
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers, conjuncts, says_whole
from symbound.typed.scalar import atoms
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import INTEGERS, REALS, Apply, Term, label_of
from symbound.typed.types import REAL, Type

_SECONDS = 5
_FRACTIONAL = re.compile(r"\\mathbb\{[RQC]\}|[\[(].*,")
_EVERY_NUMBER = re.compile(r"\b(?:every|all|any|each|arbitrary) (?:[\w-]+ )?(?:real|integer|rational|number)")


def in_force(case: Case, reasoner: Reasoner) -> tuple[list[Ground], list[Ground]]:
    """The declared facts, and apart from them the ranges that the text has since replaced by wider ones."""
    kept, replaced = list[Ground](), list[Ground]()
    for ground in case.declared:
        assert ground.known
        terms = atoms(ground.statement) if compares_numbers(ground.statement) else ()
        name = head(terms[0]).name if len(terms) == 1 and is_symbol(terms[0]) else None
        later = [
            known
            for known in case.site.ranging
            if name in known.subjects
            and known.offset > ground.known.offset
            and known.term.op is not ops.EQUAL
        ]
        facts = [
            each.fact
            for each in case.grounds
            if each.known in later and (each.is_range or compares_numbers(each.statement))
        ]
        others = [each.fact for each in case.declared if not compares_numbers(each.statement)]
        is_wider = any(
            compares_numbers(fact.statement) and len(atoms(fact.statement)) == 1 for fact in facts
        ) and not (reasoner.attempt(ground.statement, [*facts, *others]).decision.proved)
        is_narrower = is_wider and all(
            reasoner.attempt(fact.statement, [each.fact for each in case.declared]).decision.verdict
            is not Verdict.PROVED
            for fact in facts
        )
        is_replaced = (is_wider and not is_narrower) or _is_overruled(ground, case, is_alone=name is not None)
        (replaced if is_replaced else kept).append(ground)
    return kept, replaced


def _is_overruled(ground: Ground, case: Case, *, is_alone: bool) -> bool:
    """Whether the text claims the step for all values of one of its letters, or for an interval of those of a tie."""
    if not compares_numbers(ground.statement):
        return False
    names = {head(term).name for term in atoms(ground.statement) if is_symbol(term)}
    sets = _claimed_sets(ground, case)
    return not names.isdisjoint(case.site.unranged) or any(
        _is_all(each) or (each.op is ops.INTERVAL and not is_alone) for each in sets
    )


def doubted(case: Case) -> list[str]:
    """The declarations that are still in force, though the text may claim the step beyond them."""
    return [
        to_latex(ground.statement)
        for ground in case.declared
        if ground.statement.free & case.goal.free
        and (
            _may_be_no_integer(ground, case)
            if says_whole(ground.statement)
            else compares_numbers(ground.statement) and _may_be_exceeded(ground, case)
        )
    ]


def _may_be_no_integer(ground: Ground, case: Case) -> bool:
    def is_whole(collection: Term) -> bool:
        return any(
            says_whole(each) for each in conjuncts(Apply(ops.MEMBER, ground.statement.args[0], collection))
        )

    sets = (each for each in _claimed_sets(ground, case) if not is_whole(each))
    return (
        not names_in(ground.statement).isdisjoint(case.site.unranged)
        or any(each.op is ops.INTERVAL or _FRACTIONAL.search(to_latex(each)) for each in sets)
        or REAL in _claimed_types(ground, case)
    )


def _may_be_exceeded(ground: Ground, case: Case) -> bool:
    """Whether the text gives one of its letters a range that is not shown to lie within it."""
    later = _later_ranges(ground, case)
    if not (any(known.term.op is not ops.EQUAL for known in later) or _claimed_types(ground, case)):
        return False
    facts = [each.fact for each in case.grounds if each.known in later or says_whole(each.statement)]
    reasoner = Reasoner(Budget(monotonic() + _SECONDS), lambda _: False)
    return not reasoner.attempt(ground.statement, facts, effort=Effort.QUICK).decision.proved


def _claimed_types(ground: Ground, case: Case) -> set[Type]:
    """Those that the step's own sentence, or a "for every real x" beside it, gives to a letter of the declaration."""
    own = {math.position for math in case.site.table.spot.clause.maths}
    is_quantified = _EVERY_NUMBER.search(case.site.said)
    said = (each for name in names_in(ground.statement) for each in case.site.table.said(Key(name)).near)
    stated = (each for each in said if each.source is Source.STATED)
    return {each.type for each in stated if each.type and (is_quantified or each.position in own)}


def _later_ranges(ground: Ground, case: Case) -> list[Known]:
    assert ground.known
    names, offset = names_in(ground.statement), ground.known.offset
    return [known for known in case.site.ranging if known.offset > offset and known.subjects & names]


def _claimed_sets(ground: Ground, case: Case) -> list[Term]:
    """Those over which the text has a letter of the declaration range, since it was made."""
    return [known.term.args[1] for known in _later_ranges(ground, case) if known.term.op is ops.MEMBER]


def _is_all(collection: Term) -> bool:
    if collection.op is ops.SPACE or label_of(collection) == "#:":
        return _is_all(collection.args[0])
    return to_latex(collection) in (to_latex(REALS), to_latex(INTEGERS))
