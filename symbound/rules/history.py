"""The steps that led to a theorem, and what the kernel and the prover did in each."""

from collections.abc import Iterator

from symbound.kernel.scalar import SideCondition
from symbound.kernel.theorem import Theorem


def steps_to(*theorems: Theorem) -> tuple[Theorem, ...]:
    """The theorems and what they were derived from, in the author's order. Published results are not opened."""
    return _in_order(theorems, opened=theorems)


def steps_before(*premises: Theorem) -> tuple[Theorem, ...]:
    """The same for the premises of a step that failed."""
    return _in_order(premises, opened=())


def _in_order(last: tuple[Theorem, ...], opened: tuple[Theorem, ...]) -> tuple[Theorem, ...]:
    needs: dict[Theorem, tuple[Theorem, ...]] = {}
    pending = list(last)
    while pending:
        theorem = pending.pop()
        if theorem not in needs:
            is_open = theorem.step is not None and (theorem.heading is None or theorem in opened)
            needs[theorem] = theorem.step.premises if theorem.step and is_open else ()
            pending += needs[theorem]
    ordered: dict[Theorem, None] = {}

    def place(theorem: Theorem) -> int:
        return 0 if theorem.step is None or (theorem.heading and theorem not in opened) else theorem.step.line

    while ready := [t for t, own in needs.items() if t not in ordered and all(p in ordered for p in own)]:
        ordered[min(reversed(ready), key=place)] = None
    return tuple(ordered)


def inferences(theorem: Theorem) -> Iterator[tuple[Theorem, bool]]:
    """The kernel's inferences in the step that ends here, and whether each only serves a side condition."""
    seen = set(theorem.step.premises if theorem.step else ())

    def visit(node: Theorem, is_side: bool) -> Iterator[tuple[Theorem, bool]]:
        if node not in seen:
            seen.add(node)
            for index, premise in enumerate(node.premises):
                yield from visit(premise, is_side or (node.rule == "discharge" and index > 0))
            yield node, is_side

    return visit(theorem, False)


def conditions_of(theorem: Theorem) -> Iterator[tuple[SideCondition, bool]]:
    """What the prover showed in the step that ends here, and whether each is only a side condition."""
    found: dict[object, tuple[SideCondition, bool]] = {}
    for node, is_side in inferences(theorem):
        if node.side_condition:
            found.setdefault(node.side_condition.goals, (node.side_condition, is_side))
    return iter(found.values())
