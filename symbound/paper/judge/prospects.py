"""Whether a claim is worth a search. A wrong guess costs a proof, and can never make one."""

from dataclasses import replace
from functools import lru_cache

from symbound.formula.nodes import Apply, Relation, variables, walk
from symbound.prover.decide import Claim
from symbound.prover.refuter.rationals import refuted_at_rationals

_ARITHMETIC = frozenset(("+", "-", "*", "/", "neg", "abs", "min", "max"))
_SMALL = 30
_FEW = 4


@lru_cache(maxsize=16)
def size_of(claim: Claim) -> int:
    return len({node for relation in (*claim.relations, *claim.assumptions) for node in walk(relation)})


def _is_algebraic(relation: Relation) -> bool:
    return all(
        node.op in _ARITHMETIC or not variables(node.args[1] if node.op == "**" else node)
        for node in walk(relation)
        if isinstance(node, Apply)
    )


def is_unpromising(claim: Claim) -> bool:
    """Whether it is large, and false but for many assumptions that put other variables under logarithms or roots.

    The earlier steps of a proof bring many such assumptions. They make each search slow, and seldom give the proof.
    """
    own = {*variables(*claim.relations)}
    near = tuple(each for each in claim.assumptions if own.issuperset(variables(each)) or _is_algebraic(each))
    return (
        bool(own)
        and len(claim.assumptions) - len(near) > _FEW
        and size_of(claim) > _SMALL
        and refuted_at_rationals(replace(claim, assumptions=near)) is not None
    )
