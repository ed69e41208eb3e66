"""Which declared ranges still hold at a step."""

from symbound.paper.judge.case import Case, Ground
from symbound.prover.decide import Verdict
from symbound.reason.argument import Reasoner
from symbound.typed import operators as ops
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms
from symbound.typed.symbols import head, is_symbol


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
        (replaced if (is_wider and not is_narrower) or (name in case.site.unranged) else kept).append(ground)
    return kept, replaced
