"""Gives each step of each display a status."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event, Lock
from time import monotonic

from symbound.errors import SymboundError
from symbound.formula.nodes import Number, Relation
from symbound.formula.tex.arrays import Arrays, Family, family
from symbound.formula.tex.atoms import Atoms, TexError
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.layout import lay_out
from symbound.formula.tex.terms import Term, free_letters
from symbound.formula.tex.tokens import Tokens
from symbound.paper.argument import Arguer
from symbound.paper.context import Context, Contexts
from symbound.paper.document import Display, Document, Problem
from symbound.paper.facts import Fact
from symbound.paper.links import Link, ReadDisplay, iterated_letters
from symbound.paper.splitting import Parts, split_display
from symbound.paper.step import Category, CheckedSteps, Origin, PaperStep, Status
from symbound.paper.verdicts import Finding, Judge, unchecked
from symbound.prover.decide import cores, start_workers

BROKE_DOWN = "The reasoning broke down on this step"
_MOST_EARLIER = 40
_MOST_THREADS = 8
_FLAGS = (Status.REFUTED, Status.SUSPECT)

Proof = list[tuple[ReadDisplay, list[Fact]]]
"""The displays of one argument, each with what was supposed before the argument began."""


def check_steps(
    document: Document, *, timeout: float = 10.0, progress: Callable[[int, int], object] | None = None
) -> CheckedSteps:
    """`progress` is told how many steps are done, and how many there are."""
    start_workers(min(cores(), len(document.displays), _MOST_THREADS))
    displays, problems = _read_displays(document)
    total = sum(len(display.links) for display in displays)
    steps: dict[Display, list[PaperStep]] = {display: [] for display in document.displays}
    done, lock, stop = 0, Lock(), Event()

    def check(proof: Proof) -> None:
        nonlocal done
        for display, step in _check_proof(proof, timeout):
            if stop.is_set():
                return
            with lock:
                steps[display].append(step)
                done += 1
                if progress:
                    progress(done, total)

    with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as threads:
        try:
            list(threads.map(check, _proofs(displays)))
        finally:
            stop.set()
    return CheckedSteps(tuple(step for display in document.displays for step in steps[display]), problems)


def _read_displays(document: Document) -> tuple[list[ReadDisplay], tuple[Problem, ...]]:
    split: dict[Display, Parts] = {}
    problems = []
    for display in document.displays:
        try:
            split[display] = split_display(lay_out(display.tokens))
        except TexError as error:
            problems.append(Problem(display.position, f"This display was not read. {error.reason}"))
    contexts, notation = Contexts(), Notation(iterated=iterated_letters(split.values()))
    displays = [
        ReadDisplay(display, contexts.at(display, notation), parts) for display, parts in split.items()
    ]
    return displays, (*contexts.problems.values(), *problems)


def _proofs(displays: list[ReadDisplay]) -> list[Proof]:
    """Notes often argue in running text, and then the section stands for the proof."""
    proofs: dict[object, Proof] = {}
    supposed: dict[object, list[Fact]] = {}
    for read in displays:
        display = read.display
        is_running_text = display.theorem is None and not display.declarations
        argument = display.proof or (display.section if is_running_text else display)
        given = supposed.setdefault(display.theorem or display.proof or display.section, [])
        proofs.setdefault(argument, []).append((read, given[-_MOST_EARLIER:]))
        if argument is display:
            given += read.suppositions()
    return list(proofs.values())


def _scalars(context: Context) -> frozenset[Family]:
    """The letters that are given a range."""
    relations = (fact.relation for fact in (*context.declared, *context.inline))
    return frozenset(
        family(letter)
        for relation in relations
        if relation.sign not in ("==", "!=")
        for letter, bound in ((relation.left, relation.right), (relation.right, relation.left))
        if isinstance(letter, Term) and letter.is_variable and isinstance(bound, Number)
    )


def _check_proof(proof: Proof, timeout: float) -> Iterator[tuple[Display, PaperStep]]:
    goals = [goal for read, _ in proof for link in read.links for goal in link.goals]
    formulas = [side for goal in goals for side in (goal.left, goal.right)]
    earlier: list[Fact] = []
    seen: dict[tuple[frozenset[Family], frozenset[Family]], Arrays] = {}
    for read, supposed in proof:
        context, quantified = read.context, read.parts.quantified
        key = (context.arrays, _scalars(context))
        if key not in seen:
            seen[key] = Arrays(*key, wary=True).seeing(formulas)
        arrays = seen[key]
        declared = _applicable(context.declared, arrays, quantified)
        around = _applicable(read.conditions, arrays)
        around += _applicable([*context.inline, *supposed], arrays, quantified)
        ranged = frozenset(term for term in context.ranged if not free_letters(term) & quantified)
        for link in read.links:
            finding = link.settled
            if finding is None:
                arguer = Arguer(arrays, context.constants, ranged, monotonic() + timeout)
                recent = _applicable(earlier[: -_MOST_EARLIER - 1 : -1], arrays, quantified)
                picked, excuse = _newest_first([*recent, *around], read.display), read.excuse(link)
                judges = (
                    Judge(arguer, goal.map(arrays.protect), declared, picked, excuse) for goal in link.goals
                )
                finding = _under_every_reading(judges, link)
            if finding.status not in (Status.PROVED, *_FLAGS) and (fact := read.as_premise(link)):
                earlier.append(fact)
            yield read.display, _step(read.display.tokens, link, finding)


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


def _under_every_reading(judges: Iterator[Judge], link: Link) -> Finding:
    findings: list[Finding] = []
    for judge in judges:
        try:
            findings.append(judge.finding())
        except SymboundError:
            raise
        except Exception as error:
            # One step that defeats the reasoning must not cost the author the rest of the paper.
            return unchecked(Category.UNDECIDED, f"{BROKE_DOWN} ({type(error).__name__}). Please report it.")
        statuses = {finding.status for finding in findings}
        if not (statuses <= {Status.PROVED, Status.CONDITIONAL} or statuses <= {*_FLAGS}):
            if len(findings) == 1:
                return findings[0]
            return unchecked(Category.AMBIGUOUS, " ".join(link.readings.doubts if link.readings else ()))
    weakest = next((f for f in findings if f.status in (Status.CONDITIONAL, Status.SUSPECT)), findings[0])
    return replace(
        weakest, premises=tuple(dict.fromkeys(p for finding in findings for p in finding.premises))
    )


def _step(tokens: Tokens, link: Link, finding: Finding) -> PaperStep:
    def source(atoms: Atoms) -> Tokens:
        return tokens[atoms[0].start : atoms[-1].stop] if atoms else ()

    position = tokens[link.sign.start].position
    return PaperStep(position, source(link.left), source([link.sign]), source(link.right), **vars(finding))
