"""A lemma at given values of its variables."""

from collections.abc import Mapping, Sequence

from symbound.prover.engine.algebra.context import Context
from symbound.prover.engine.algebra.facts import Clause
from symbound.prover.engine.algebra.rewriting import evidently_at
from symbound.prover.engine.algebra.terms import Poly, Stuck
from symbound.prover.engine.lowering import Lowering
from symbound.prover.engine.ordering import Ordered


def instance(
    context: Context, lemma: Ordered, integers: frozenset[str], values: Mapping[str, Poly]
) -> Sequence[Clause]:
    """For each conclusion: it holds, or a hypothesis fails. Raises Stuck unless all is evidently defined."""
    for name, value in values.items():
        if evidently_at(context, value, {}) is None or (name in integers and not context.is_integer(value)):
            raise Stuck
    lowering = Lowering(context, values, record=False)
    doubts = []
    for node in lemma.assumptions:
        hypothesis = lowering.relation(node)
        if lowering.obligations or context.holds(hypothesis.negated()):
            raise Stuck
        doubts += [] if context.holds(hypothesis) else [hypothesis.negated()]
    conclusions = [lowering.relation(node) for node in lemma.relations]
    # Where its hypotheses hold, a lemma also says that its conclusion is defined.
    if lowering.obligations and doubts:
        raise Stuck
    return [(conclusion, *doubts) for conclusion in conclusions]
