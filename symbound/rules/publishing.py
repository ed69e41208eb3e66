"""Giving a theorem a name, and listing the steps that led to it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symbound.errors import InputError, Refused
from symbound.formula.nodes import ONE, ZERO, Variable, substitute, variables
from symbound.kernel.bounds import bound_of
from symbound.kernel.labels import Heading, label
from symbound.kernel.scalar import SideCondition
from symbound.kernel.theorem import Theorem, require_theorems
from symbound.prover.decide import Claim, Effort, Verdict, decide

_published: ContextVar[list[Theorem] | None] = ContextVar("published", default=None)


def publish(
    theorem: Theorem, name: str, *, title: str = "", aliases: Iterable[str] = (), note: str = ""
) -> Theorem:
    """Name a result, for `check`, `show`, `latex` and the solver. `note` says when to use it."""
    require_theorems(theorem)
    aliases = (aliases,) if isinstance(aliases, str) else tuple(aliases)
    for own in (name, *aliases):
        if not (isinstance(own, str) and re.fullmatch(r"[^\s:]+", own)):
            raise InputError(f"{own!r} cannot name a result. Use no spaces or colons, as in 'my-bound'.")
    spellings = Counter(str(symbol) for symbol in theorem.symbols)
    for spelling in sorted(spelling for spelling, count in spellings.items() if count > 1):
        raise InputError(f"In {name}, two different symbols are both named {spelling}. Rename one.")
    conditions = bound_of(theorem).conditions
    names = {name: Variable(name) for name in variables(*conditions)}
    plain = tuple(condition.map(lambda side: substitute(side, names)) for condition in conditions)
    if decide(Claim((ONE <= ZERO,), plain), effort=Effort.QUICK).verdict in (Verdict.VACUOUS, Verdict.PROVED):
        raise Refused(f"The hypotheses of {name} contradict each other: {', '.join(map(str, conditions))}.")
    named = label(theorem, step=theorem.step, heading=Heading(name, str(title) or name, aliases, str(note)))
    if (earlier := _published.get()) is not None:
        if any(other.name == name for other in earlier):
            raise InputError(f"This file already has a result named {name}.")
        earlier.append(named)
    return named


@contextmanager
def publications(into: list[Theorem]) -> Iterator[None]:
    """Collect what is published meanwhile, whether or not the author keeps it in a variable."""
    token = _published.set(into)
    try:
        yield
    finally:
        _published.reset(token)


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


def conditions_of(theorem: Theorem) -> Iterator[tuple[SideCondition, bool]]:
    """What the prover showed for the step that ends in this theorem, and whether each is just a side condition."""
    seen = {id(premise) for premise in theorem.step.premises} if theorem.step else set()
    found: dict[object, tuple[SideCondition, bool]] = {}

    def visit(node: Theorem, is_side: bool) -> None:
        if id(node) in seen:
            return
        seen.add(id(node))
        for index, premise in enumerate(node.premises):
            visit(premise, is_side or (node.rule == "discharge" and index > 0))
        if node.side_condition:
            found.setdefault(node.side_condition.goals, (node.side_condition, is_side))

    visit(theorem, False)
    return iter(found.values())
