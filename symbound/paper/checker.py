"""Gives each step of each display a status."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from threading import Event, Lock
from time import monotonic
from typing import NamedTuple

from symbound.formula.nodes import Expr, Number, Relation
from symbound.formula.tex.arrays import Arrays, Family, family
from symbound.formula.tex.cursor import Notation
from symbound.formula.tex.readings import Choice
from symbound.formula.tex.terms import Kind, Term, descend, free_letters
from symbound.paper.argument import Arguer
from symbound.paper.case import Case, under_every_reading
from symbound.paper.context import Context, Contexts
from symbound.paper.definitions import Definition, Definitions, Key
from symbound.paper.facts import Fact
from symbound.paper.links import Link, ReadDisplay, iterated_letters
from symbound.paper.report.step import Category, CheckedSteps, Origin, PaperStep, Status
from symbound.paper.report.summary import FLAGGED
from symbound.paper.source.document import Display, Document, Problem
from symbound.paper.splitting import Parts, split_display
from symbound.paper.verdicts import Finding, unchecked
from symbound.prover.decide import cores, start_workers
from symbound.tex.atoms import Atoms, TexError, letters_in
from symbound.tex.layout import lay_out
from symbound.tex.tokens import Tokens

_MOST_EARLIER = 40
_MOST_THREADS = 8


class _Turn(NamedTuple):
    """A display, with what was supposed outside its argument and the definitions in force."""

    read: ReadDisplay
    supposed: list[Fact]
    definitions: Definitions


Proof = list[_Turn]
_Stated = Callable[[frozenset[Choice]], Fact | None]
"""An earlier step, as a premise for a step that was read with these choices."""


def check_steps(
    document: Document, *, timeout: float = 10.0, progress: Callable[[int, int], object] | None = None
) -> CheckedSteps:
    """`progress` is told how many steps are done, and how many there are."""
    start_workers(min(cores(), len(document.displays), _MOST_THREADS))
    displays, problems = read_displays(document)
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


def read_displays(document: Document) -> tuple[list[ReadDisplay], tuple[Problem, ...]]:
    split: dict[Display, Parts] = {}
    atoms: dict[Display, Atoms] = {}
    problems = []
    for display in document.displays:
        try:
            atoms[display] = lay_out(display.tokens)
            split[display] = split_display(atoms[display])
        except TexError as error:
            problems.append(Problem(display.position, f"This display was not read. {error.reason}"))
    contexts, notation = Contexts(), Notation(iterated=iterated_letters(split.values()))
    displays = [
        ReadDisplay(display, contexts.at(display, atoms[display], notation), parts)
        for display, parts in split.items()
    ]
    return displays, (*contexts.problems.values(), *problems)


def _proofs(displays: list[ReadDisplay]) -> list[Proof]:
    """Notes often argue in running text, and then the section stands for the proof."""
    proofs: dict[object, Proof] = {}
    supposed: dict[object, list[Fact]] = {}
    functions: dict[Key, Definition] = {}
    local: dict[object, dict[Key, Definition]] = {}
    for read in displays:
        display = read.display
        is_running_text = display.theorem is None and not display.declarations
        argument = display.proof or (display.section if is_running_text else display)
        scope = display.scope
        given, own = supposed.setdefault(scope, []), local.setdefault(scope, {})
        inline = {definition.key: definition for definition in reversed(read.context.definitions)}
        proofs.setdefault(argument, []).append(
            _Turn(read, given[-_MOST_EARLIER:], ChainMap(inline, own, functions))
        )
        if argument is display:
            given += read.suppositions()
        for definition in read.definitions():
            local[scope] = {**local[scope], definition.key: definition}
            if definition.call.args and not display.proof:
                functions = {**functions, definition.key: definition}
    return list(proofs.values())


def _scalars(context: Context) -> frozenset[Family]:
    """The letters that are given a range, or that bound a norm."""
    relations = (fact.relation for fact in (*context.declared, *context.inline))
    return frozenset(
        family(letter)
        for relation in relations
        if relation.sign not in ("==", "!=")
        for letter, bound in ((relation.left, relation.right), (relation.right, relation.left))
        if isinstance(letter, Term) and letter.is_variable and _is_a_number(bound)
    )


def _is_a_number(expr: Expr) -> bool:
    return isinstance(expr, Number) or (isinstance(expr, Term) and expr.kind is Kind.NORM)


def _check_proof(proof: Proof, timeout: float) -> Iterator[tuple[Display, PaperStep]]:
    goals = [goal for turn in proof for link in turn.read.links for goal in link.goals]
    formulas = [side for goal in goals for side in (goal.left, goal.right)]
    earlier: list[_Stated] = []
    seen: dict[Arrays, Arrays] = {}
    for read, supposed, definitions in proof:
        context, quantified = read.context, read.parts.quantified
        shapes = context.shapes
        key = Arrays(
            shapes.arrays,
            _scalars(context),
            wary=True,
            matrices=shapes.matrices,
            confined=shapes.confined,
            has_matrices=shapes.has_matrices,
        )
        if key not in seen:
            seen[key] = key.seeing(formulas)
        declared = _free_of(context.declared, quantified)
        around = [*read.conditions, *_free_of([*context.inline, *supposed], quantified)]
        ranged = frozenset(term for term in context.ranged if not free_letters(term) & quantified)
        for link in read.links:
            finding = link.settled or _if_complex(link, shapes.complex)
            if finding is None:
                arguer = Arguer(seen[key], context.constants, ranged, monotonic() + timeout)
                cases, excuse = [], read.excuse(link)
                for goal, choices in zip(link.goals, link.choices, strict=True):
                    recent = _free_of(_recent(earlier, choices), quantified)
                    picked = _newest_first([*read.antecedents(link, choices), *recent, *around], read.display)
                    cases.append(Case(goal, arguer, declared, picked, definitions, excuse))
                finding = under_every_reading(cases, link.readings.doubts if link.readings else ())
            if finding.status not in (Status.PROVED, *FLAGGED):
                earlier.append(cache(partial(read.as_premise, link)))
            yield read.display, _step(read.display.tokens, link, finding)


def _if_complex(link: Link, letters: frozenset[str]) -> Finding | None:
    terms = (node for node in descend(*link.goals) if isinstance(node, Term))
    used = letters and letters & letters_in(piece for term in terms for piece in term.head)
    if not used:
        return None
    return unchecked(
        Category.UNDECIDED, f"${min(used)}$ is said to be complex, and only real numbers are checked."
    )


def _recent(earlier: Sequence[_Stated], choices: frozenset[Choice]) -> list[Fact]:
    return list(islice(filter(None, (stated(choices) for stated in reversed(earlier))), _MOST_EARLIER))


def _newest_first(facts: list[Fact], display: Display) -> list[Fact]:
    def age(fact: Fact) -> tuple[bool, int]:
        position = fact.premise.position
        line = position.line if position and position.file == display.position.file else 0
        return fact.premise.origin is not Origin.SIDE_CONDITION, -line

    unique: dict[tuple[Relation, bool], Fact] = {}
    for fact in sorted(facts, key=age):
        unique.setdefault((fact.relation, fact.is_whole), fact)
    return list(unique.values())


def _free_of(facts: Sequence[Fact], bound: frozenset[str]) -> list[Fact]:
    return [f for f in facts if not (bound and bound & free_letters(f.relation.left - f.relation.right))]


def _step(tokens: Tokens, link: Link, finding: Finding) -> PaperStep:
    def source(atoms: Atoms) -> Tokens:
        return tokens[atoms[0].start : atoms[-1].stop] if atoms else ()

    position = tokens[link.sign.start].position
    return PaperStep(position, source(link.left), source([link.sign]), source(link.right), **vars(finding))
