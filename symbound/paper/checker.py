"""Gives each step of each display a status."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import pairwise
from threading import Event, Lock
from time import monotonic
from typing import cast

from symbound.formula.nodes import Number, Relation, Sign
from symbound.formula.tex import vocabulary as known
from symbound.formula.tex.arrays import Arrays, family
from symbound.formula.tex.atoms import Atom, Atoms, TexError
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.layout import lay_out
from symbound.formula.tex.readings import Readings, TooAmbiguous, observe, read_together
from symbound.formula.tex.terms import Kind, Term, descend, free_letters, outer_terms
from symbound.formula.tex.tokens import Tokens
from symbound.paper.argument import Arguer
from symbound.paper.context import Context, Contexts
from symbound.paper.document import Display, Document, Problem
from symbound.paper.facts import Fact, as_tex, stated_facts
from symbound.paper.splitting import Chain, Parts, split_display
from symbound.paper.step import Category, CheckedSteps, Origin, PaperStep, Premise, Status
from symbound.paper.verdicts import Finding, Judge, unchecked
from symbound.prover.decide import cores, start_workers

_MOST_EARLIER = 40
_MOST_READINGS = 8
_FLAGS = (Status.REFUTED, Status.SUSPECT)
_INTRODUCES_A_CONDITION = re.compile(
    r"\b(if|iff|when|whenever|provided|suppose|assume|assuming|such that|so that|satisfying|as long as|as soon as"
    r"|condition|requires?|need|want|solve|solving|equivalent(ly)?)( to| that)?[\s,:]*$",
    re.IGNORECASE,
)


@dataclass
class _Link:
    """A step before it is judged."""

    left: Atoms
    sign: Atom
    right: Atoms
    chain: Chain
    in_chain: bool
    readings: Readings | None = None
    settled: Finding | None = None


@dataclass
class _Prepared:
    display: Display
    context: Context
    parts: Parts
    links: list[_Link] = field(default_factory=list)


def check_steps(
    document: Document, *, timeout: float = 10.0, progress: Callable[[int, int], object] | None = None
) -> CheckedSteps:
    """`progress` is told how many steps are done, and how many there are."""
    start_workers(min(cores(), len(document.displays), 8))
    contexts, problems = Contexts(), []
    proofs: dict[object, list[_Prepared]] = {}
    for display in document.displays:
        try:
            prepared = _prepare(display, contexts.at(display))
        except TexError as error:
            problems.append(Problem(display.position, f"This display was not read. {error.reason}"))
        else:
            proofs.setdefault(_argument_of(display), []).append(prepared)
    total = sum(len(prepared.links) for proof in proofs.values() for prepared in proof)
    steps: dict[Display, list[PaperStep]] = {display: [] for display in document.displays}
    done, lock, stop = 0, Lock(), Event()

    def check(proof: list[_Prepared]) -> None:
        nonlocal done
        for display, step in _check_proof(proof, timeout):
            if stop.is_set():
                return
            with lock:
                steps[display].append(step)
                done += 1
                if progress:
                    progress(done, total)

    with ThreadPoolExecutor(min(cores(), 8)) as threads:
        try:
            list(threads.map(check, proofs.values()))
        finally:
            stop.set()
    found = tuple(step for display in document.displays for step in steps[display])
    return CheckedSteps(found, (*contexts.problems.values(), *problems))


def _argument_of(display: Display) -> object:
    """Notes often argue in running text, and then the section stands for the proof."""
    is_running_text = display.theorem is None and not display.declarations
    return display.proof or (display.section if is_running_text else display)


def _prepare(display: Display, context: Context) -> _Prepared:
    prepared = _Prepared(display, context, split_display(lay_out(display.tokens)))
    for chain in prepared.parts.chains:
        sides, signs = chain.sides_and_signs()
        notation = observe(sides, Notation(context.functions))
        for (left, right), sign in zip(pairwise(sides), signs, strict=True):
            if sign.is_among(known.STEP_RELATIONS):
                link = _Link(left, sign, right, chain, len(signs) > 1)
                link.settled = _read(link, notation)
                if display.skipped:
                    link.settled, link.readings = unchecked(Category.SKIPPED, "The author skipped it."), None
                prepared.links.append(link)
    prepared.links.sort(key=lambda link: link.sign.start)
    return prepared


def _read(link: _Link, notation: Notation) -> Finding | None:
    """Reads both sides, and gives the finding if no reasoning is needed for it."""
    if not (link.left and link.right):
        return unchecked(Category.NOT_READ, "A side of the relation is missing.")
    try:
        readings = read_together((link.left, link.right), notation)
    except TooAmbiguous as error:
        return unchecked(Category.AMBIGUOUS, error.reason)
    except TexError as error:
        return unchecked(Category.NOT_READ, error.reason)
    kinds = {node.kind for node in descend(*readings.readings[0]) if isinstance(node, Term)}
    if link.sign.is_among(known.ASYMPTOTIC_RELATIONS) or Kind.ASYMPTOTIC in kinds:
        return unchecked(Category.ASYMPTOTIC, "It is asymptotic or approximate.")
    if link.sign.is_among(known.MATRIX_ORDERS):
        return unchecked(Category.NEEDS_FACT, "It compares matrices.")
    if any(term.kind is Kind.INFINITY for term in outer_terms(*readings.readings[0])):
        return unchecked(Category.NEEDS_FACT, "It compares with infinity.")
    if len(readings.readings) > _MOST_READINGS:
        return unchecked(Category.AMBIGUOUS, " ".join(readings.doubts))
    link.readings = readings
    return unchecked(Category.DEFINITION, "It is a definition.") if link.sign.is_sign(":=") else None


def _goals(link: _Link) -> list[Relation]:
    sign = cast(Sign, known.COMPARISONS.get(link.sign.text, "=="))
    return [Relation(left, sign, right) for left, right in (link.readings.readings if link.readings else ())]


def _side_conditions(prepared: _Prepared) -> tuple[list[Fact], bool]:
    """Those that could be read, and whether that is all of them."""
    facts, is_all = [], True
    for atoms in prepared.parts.conditions:
        if any(atom.is_among(known.RELATIONS) for atom in atoms):
            position = prepared.display.tokens[atoms[0].start].position
            try:
                facts += stated_facts(atoms, prepared.context.functions, Origin.SIDE_CONDITION, position)
            except TexError:
                is_all = False
    return facts, is_all


def _excuse(prepared: _Prepared, link: _Link, conditions_are_read: bool) -> Finding | None:
    """Why a counterexample would not show a mistake."""
    if link.sign.text == "=" and not link.in_chain:
        return unchecked(
            Category.DEFINITION, "An equation outside a chain may be a definition or a condition."
        )
    declares_ranges = bool(prepared.context.declared)
    introduced = _INTRODUCES_A_CONDITION.search(prepared.display.before) and not declares_ranges
    if prepared.parts.has_logic or introduced or link.sign.text == "\\ne":
        return unchecked(Category.DEFINITION, "It may be a condition.")
    if link.chain.is_guessed or any(atom.is_sign("\\pm", "\\mp") for atom in link.chain.atoms):
        return unchecked(Category.AMBIGUOUS, "It is not clear how its rows or signs are to be read.")
    if prepared.context.is_incomplete or not conditions_are_read:
        return unchecked(Category.UNDECIDED, "One of its conditions was not read.")
    return None


def _check_proof(proof: list[_Prepared], timeout: float) -> Iterator[tuple[Display, PaperStep]]:
    formulas = [
        side
        for prepared in proof
        for link in prepared.links
        for goal in _goals(link)
        for side in (goal.left, goal.right)
    ]
    earlier: list[Fact] = []
    seen: dict[tuple[object, ...], Arrays] = {}
    for prepared in proof:
        display, context, parts = prepared.display, prepared.context, prepared.parts
        conditions, are_read = _side_conditions(prepared)
        bounded = [
            fact.relation
            for fact in (*context.declared, *context.inline)
            if fact.relation.sign not in ("==", "!=")
        ]
        scalars = frozenset(
            family(a)
            for r in bounded
            for a, b in ((r.left, r.right), (r.right, r.left))
            if isinstance(a, Term) and a.is_variable and isinstance(b, Number)
        )
        key = (context.arrays, scalars)
        if key not in seen:
            seen[key] = Arrays(context.arrays, scalars, wary=True).seeing(formulas)
        arrays = seen[key]
        declared = _applicable(context.declared, arrays, parts.quantified)
        inline = _applicable(context.inline, arrays, parts.quantified)
        ranged = frozenset(term for term in context.ranged if not free_letters(term) & parts.quantified)
        for link in prepared.links:
            goals = _goals(link)
            finding = link.settled
            if finding is None:
                arguer = Arguer(arrays, context.constants, ranged, monotonic() + timeout)
                picked = [
                    *_applicable(conditions, arrays),
                    *_applicable(earlier[: -_MOST_EARLIER - 1 : -1], arrays, parts.quantified),
                    *inline,
                ]
                picked = _newest_first(picked, display)
                judges = (
                    Judge(arguer, g.map(arrays.protect), declared, picked, _excuse(prepared, link, are_read))
                    for g in goals
                )
                finding = _under_every_reading(judges, link)
            step = _step(display.tokens, link, finding)
            is_asserted = not (parts.has_logic or parts.conditions or link.chain.is_guessed)
            follows_anyway = finding.status is Status.PROVED
            if len(goals) == 1 and is_asserted and finding.status not in _FLAGS and not follows_anyway:
                earlier.append(Fact(goals[0], Premise(as_tex(goals[0]), Origin.DISPLAY, step.position)))
            yield display, step


def _newest_first(facts: list[Fact], display: Display) -> list[Fact]:
    def age(fact: Fact) -> tuple[bool, int]:
        position = fact.premise.position
        line = position.line if position and position.file == display.position.file else 0
        return fact.premise.origin is not Origin.SIDE_CONDITION, -line

    unique: dict[tuple[Relation, bool], Fact] = {}
    for fact in sorted(facts, key=age):
        unique.setdefault((fact.relation, fact.is_whole), fact)
    return list(unique.values())


def _applicable(facts: Sequence[Fact], arrays: Arrays, bound: frozenset[str] = frozenset()) -> list[Fact]:
    return [
        replace(fact, relation=fact.relation.map(arrays.protect))
        for fact in facts
        if not (bound and bound & free_letters(fact.relation.left - fact.relation.right))
    ]


def _under_every_reading(judges: Iterator[Judge], link: _Link) -> Finding:
    findings: list[Finding] = []
    for judge in judges:
        findings.append(judge.finding())
        statuses = {finding.status for finding in findings}
        if not (statuses <= {Status.PROVED, Status.CONDITIONAL} or statuses <= {*_FLAGS}):
            if len(findings) == 1:
                return findings[0]
            return unchecked(Category.AMBIGUOUS, " ".join(link.readings.doubts if link.readings else ()))
    weakest = next((f for f in findings if f.status in (Status.CONDITIONAL, Status.SUSPECT)), findings[0])
    return replace(
        weakest, premises=tuple(dict.fromkeys(p for finding in findings for p in finding.premises))
    )


def _step(tokens: Tokens, link: _Link, finding: Finding) -> PaperStep:
    def source(atoms: Atoms) -> Tokens:
        return tokens[atoms[0].start : atoms[-1].stop] if atoms else ()

    position = tokens[link.sign.start].position
    return PaperStep(position, source(link.left), source([link.sign]), source(link.right), **vars(finding))
