"""Which declared ranges still hold at a step."""

from symbound.paper.context.generality import names_in
from symbound.paper.judge.case import Case, Ground
from symbound.prover.decide import Verdict
from symbound.reason.argument import Reasoner
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers, says_whole
from symbound.typed.scalar import atoms
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import INTEGERS, REALS, Term, label_of, walk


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


def doubted_wholes(case: Case) -> list[str]:
    """The declared integers for which the text claims the step among reals too. Their type outlasts their range."""
    return [
        to_latex(ground.statement)
        for ground in case.declared
        if says_whole(ground.statement)
        and ground.statement.free & case.goal.free
        and (
            not names_in(ground.statement).isdisjoint(case.site.unranged)
            or any(each.op is ops.INTERVAL or REALS in walk(each) for each in _claimed_sets(ground, case))
        )
    ]


def _claimed_sets(ground: Ground, case: Case) -> list[Term]:
    """Those over which the text has a letter of the declaration range, since it was made."""
    assert ground.known
    names, offset = names_in(ground.statement), ground.known.offset
    later = (known for known in case.site.ranging if known.offset > offset and known.subjects & names)
    return [known.term.args[1] for known in later if known.term.op is ops.MEMBER]


def _is_all(collection: Term) -> bool:
    if collection.op is ops.SPACE or label_of(collection) == "#:":
        return _is_all(collection.args[0])
    return to_latex(collection) in (to_latex(REALS), to_latex(INTEGERS))
