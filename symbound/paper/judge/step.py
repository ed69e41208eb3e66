"""The status of one step, under each of its readings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbound.elaborate.grammar.readings import Reading, Readings, TooAmbiguous
from symbound.errors import SymboundError
from symbound.instances.edits import closed
from symbound.paper.context.links import Link
from symbound.paper.context.sites import Site
from symbound.paper.judge.findings import (
    CONFIRMED,
    Finding,
    together,
    unchecked,
)
from symbound.paper.judge.history import Findings
from symbound.paper.judge.placed import Placed
from symbound.paper.judge.slips import always_holds
from symbound.paper.judge.stages import OUT_OF_TIME
from symbound.paper.judge.staging import as_read
from symbound.paper.report.step import Category, Origin, Premise, Status
from symbound.paper.report.summary import FLAGGED
from symbound.prover.decide import Cancelled
from symbound.reason.conditions import Budget, OutOfTime
from symbound.tex import vocabulary as known
from symbound.tex.atoms import TexError
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import is_infinite
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import Term, TooLarge, Variable, rebuilt, walk

BROKE_DOWN = "The reasoning broke down on this step"
_MOST_READINGS, _MOST_TRIED = 8, 4
_OF_MATRICES = unchecked(Category.NEEDS_FACT, "It compares matrices.")


def judge(site: Site, earlier: Findings, budget: Budget) -> Finding:
    link = site.link
    if (settled := _without_reasoning(link)) and not (
        settled.category is Category.ASYMPTOTIC or settled is _OF_MATRICES
    ):
        return settled
    try:
        return _under_each_reading(Placed(site, earlier, budget), settled)
    except (OutOfTime, TooLarge, RecursionError) as limit:
        return unchecked(
            Category.UNDECIDED, OUT_OF_TIME if isinstance(limit, OutOfTime) else "It is too large."
        )
    except (SymboundError, Cancelled):
        raise
    except Exception as error:
        # One step that defeats the reasoning must not cost the author the rest of the paper.
        return unchecked(Category.UNDECIDED, f"{BROKE_DOWN} ({type(error).__name__}). Please report it.")


def _under_each_reading(placed: Placed, settled: Finding | None) -> Finding:
    readings = placed.site.link.readings
    assert isinstance(readings, Readings)
    findings: list[Finding] = []
    for reading in readings.each:
        findings.append(placed.by_rates(reading, settled) if settled else placed.in_its_place(reading))
        statuses = {finding.status for finding in findings}
        if not (statuses <= {*CONFIRMED} or statuses <= {*FLAGGED}):
            meant = None if settled else _as_meant(placed, readings, findings)
            return meant or (
                unchecked(Category.AMBIGUOUS, " ".join(readings.doubts)) if findings[1:] else findings[0]
            )
    return _unless_reported(placed.site, placed.earlier, together(findings), placed.budget)


def _as_meant(placed: Placed, readings: Readings, findings: Sequence[Finding]) -> Finding | None:
    """An author means the reading in which the step holds. It is printed as a guess."""
    is_plus_or_minus = len({each.choices for each in readings.each}) < len(readings.each)
    if is_plus_or_minus or placed.site.antecedents:
        return None
    for at, reading in enumerate(readings.each[:_MOST_TRIED]):
        if not _is_plausible(reading, readings, placed.site):
            continue
        found = findings[at] if at < len(findings) else placed.confirmed(reading)
        if found and found.status in CONFIRMED:
            guess = Premise(f"the step reads ${to_latex(reading.term)}$", Origin.GUESSED, prose=True)
            return replace(found, status=Status.CONDITIONAL, premises=(guess, *found.premises), comment="")
    return _as_miswritten(placed, readings, findings)


def _as_miswritten(placed: Placed, readings: Readings, findings: Sequence[Finding]) -> Finding | None:
    """Where it holds in no reading, the author means the one in which it follows after a small edit."""
    if any(found.category is Category.TESTED for found in findings):
        return None
    for reading, found in zip(readings.each, findings, strict=False):
        if found.status in FLAGGED and found.edit and _is_plausible(reading, readings, placed.site):
            mended = replace(reading, term=as_read(closed(found.edit.relation)))
            if placed.confirmed(mended):
                reason = f"{found.reason} The step was read as ${to_latex(reading.term)}$."
                return replace(found, status=Status.SUSPECT, reason=reason)
    return None


def _is_plausible(reading: Reading, readings: Readings, site: Site) -> bool:
    """It may take a letter for a function, or for a factor if that also stands alone. It settles no other doubt."""
    alone = frozenset.intersection(*(_standing_alone(each.term) for each in readings.each))
    knowns = (*site.known, *(each.known for each in site.results))
    compared = (known.term.args[0] for known in knowns if known.term.op in (ops.EQUAL, *ops.ORDERS))
    alone |= {side.name for side in compared if isinstance(side, Variable)}
    alone |= {name for known in knowns if not known.readings.each[1:] for name in _factors(known.term)}
    for question, answer in reading.choices - frozenset.intersection(
        *(each.choices for each in readings.each)
    ):
        match question:
            case ("call", name) if answer or name in alone:
                continue
            case "increment" | ("reach", _):
                continue
        return False
    return True


def _factors(term: Term) -> Iterator[str]:
    """The families whose members it multiplies by."""
    products = (part for part in walk(term) if part.op is ops.MULTIPLY)
    return (head(factor).name for part in products for factor in part.args[:-1] if factor.op is ops.AT)


def _standing_alone(term: Term) -> frozenset[str]:
    """The names that it uses other than as functions."""
    if term.op is ops.CALL:
        return frozenset().union(*map(_standing_alone, term.args[2:]))
    return (
        frozenset({head(term).name})
        if is_symbol(term)
        else frozenset().union(*map(_standing_alone, term.args))
    )


def _unless_reported(site: Site, earlier: Findings, finding: Finding, budget: Budget) -> Finding:
    """A slip in the middle of a chain breaks the steps on both sides of it, and is reported at the first."""
    link = site.link
    before = next(
        (each for each in site.partners if each.chain is link.chain and each.right[-1:] == link.left[-1:]),
        None,
    )
    flag = earlier.get(before) if before else None
    if not (before and flag and flag.status in FLAGGED and finding.status in FLAGGED):
        return finding
    if edit := finding.edit or flag.edit:
        is_shared = finding.edit is not None and (
            edit.side == 0
            or (flag.edit is not None and flag.edit.side == 1 and flag.edit.change is edit.change)
        )
        if is_shared or _holds_across(site, before, budget):
            reason = f"It fails too, by the slip that is flagged at {before.position}."
            return Finding(Status.UNCHECKED, Category.UNDECIDED, reason, edit=edit)
    return finding


def _holds_across(site: Site, before: Link, budget: Budget) -> bool:
    """Whether the chain holds without what stands between this step and the one before it."""
    assert isinstance(before.readings, Readings) and isinstance(site.link.readings, Readings)
    first, second = before.readings.each[0].term, site.link.readings.each[0].term
    across = rebuilt(second if first.op is ops.EQUAL else first, [first.args[0], second.args[1]])
    with suppress(OutOfTime):
        return always_holds(site, across, [known for known in site.known if not known.link], budget)
    return False


def _without_reasoning(link: Link) -> Finding | None:
    readings = link.readings
    if link.shown.formula.skipped:
        return unchecked(Category.SKIPPED, "The author skipped it.")
    if isinstance(readings, TexError):
        return unchecked(
            Category.AMBIGUOUS if isinstance(readings, TooAmbiguous) else Category.NOT_READ, readings.reason
        )
    if link.may_be_cut_short:
        return unchecked(
            Category.NOT_READ, "Mathematics beside it belongs to no relation, and may be part of a side."
        )
    term = readings.each[0].term
    if link.sign.is_among(known.ASYMPTOTIC_RELATIONS) or any(part.op is ops.ORDER_OF for part in walk(term)):
        return unchecked(Category.ASYMPTOTIC, "It is asymptotic or approximate.")
    if link.sign.is_among(known.MATRIX_ORDERS):
        return _OF_MATRICES
    if any(map(is_infinite, term.args)):
        return unchecked(Category.NEEDS_FACT, "It compares with infinity.")
    if len(readings.each) > _MOST_READINGS:
        return unchecked(Category.AMBIGUOUS, " ".join(readings.doubts))
    return unchecked(Category.DEFINITION, "It is a definition.") if link.sign.is_sign(":=") else None
