"""The status of a confirmed step, with every premise and guess that it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.elaborate.table import Property, Symbol
from symbound.paper.context.caveats import in_one
from symbound.paper.context.generality import names_in
from symbound.paper.context.redefinitions import signs_in
from symbound.paper.context.sites import Site
from symbound.paper.judge.case import Case, Ground
from symbound.paper.judge.findings import (
    CONFIRMED,
    Finding,
    comments,
    general_form,
    type_premises,
    unsettled,
    unsteady,
)
from symbound.paper.judge.history import History
from symbound.paper.judge.meanings import for_every_outcome, taken_for_granted
from symbound.paper.judge.permits import Permits
from symbound.paper.judge.ranges import doubted
from symbound.paper.report.step import Origin, Premise, Status
from symbound.reason.conditions import Condition, Need
from symbound.reason.confirm import Support
from symbound.reason.standing import may_be_infinite
from symbound.typed.latex import to_latex
from symbound.typed.symbols import head, is_symbol, letter, symbols_in
from symbound.typed.terms import Term


def _as_it_stands(premise: Premise, condition: Condition, case: Case) -> Premise:
    """A declared property is a guess once the text has opened its letter anew, as by "let A be any matrix"."""
    names = names_in(*filter(None, [condition.subject])) if condition.need is not Need.NOT_RANDOM else set()
    is_opened = any(premise.position in each.after and each.names & names for each in case.site.openings)
    is_doubted = premise.origin is Origin.DECLARED and is_opened
    return (
        Premise(f"it is claimed only where {premise.text}", Origin.GUESSED, prose=True)
        if is_doubted
        else premise
    )


def _bounding(case: Case) -> Iterator[Symbol]:
    """The symbols of the declarations that must be finite. A letter must be if it bounds a mean or the like."""
    for ground in case.declared:
        is_a_bound = may_be_infinite(ground.statement, ())
        symbols = ground.elaborated.symbols if ground.elaborated else ()
        yield from (symbol for symbol in symbols if is_a_bound or symbol.key.is_called)


def with_wording(site: Site, step: Term, finding: Finding) -> Finding:
    """For a step that was confirmed from other findings, or by its rates."""
    if finding.status not in CONFIRMED:
        return finding
    own = [each for each in finding.premises if each.origin is Origin.GUESSED and each.prose]
    guesses = in_one([*(each.text for each in own), *site.caveats.guesses(step, frozenset())])
    premises = [each for each in finding.premises if each not in own]
    premises += [Premise(guess, Origin.GUESSED, prose=True) for guess in guesses]
    return replace(finding, status=Status.CONDITIONAL, premises=tuple(premises)) if guesses else finding


def confirmation(
    history: History, case: Case, permits: Permits, support: Support, used: Sequence[Ground]
) -> Finding:
    read = [case.elaborated, *(ground.elaborated for ground in used if ground.elaborated)]
    symbols = [symbol for each in read for symbol in each.symbols]
    guesses = [
        *case.reading.guesses,
        *(guess for each in read for guess in each.guesses),
        *(guess for ground in (*used, *case.declared) for guess in ground.guesses),
    ]
    guesses += [
        f"${s.key.latex}$ is the same throughout the step"
        for s in symbols
        if Property.GENERIC in s.properties
    ]
    narrowing = doubted(case, used)
    guesses += [f"it is claimed only where ${to_latex(each)}$" for each in narrowing]
    guesses += taken_for_granted(case, used, support.conditions)
    if case.site.link.chain.is_guessed:
        guesses.append("what follows a line break or a wide space is one more factor")
    if steady := unsteady(case.goal, case.typing):
        names = ", ".join(dict.fromkeys(f"${to_latex(symbol)}$" for symbol in steady))
        guesses.append(
            f"{names} {'depend' if ', ' in names else 'depends'} on no bound letter that is not shown"
        )
    caveats = case.site.caveats
    doubts = dict.fromkeys(doubt for each in read for doubt in each.reservations)
    worded = [guess for guess in (*guesses, *doubts) if caveats.is_about_wording(guess)]
    if caveats.is_literal:
        guesses = [guess for guess in guesses if guess not in worded]
        doubts, worded = {doubt: None for doubt in doubts if doubt not in worded}, []
    ranged = {
        letter(head(s).name) for ground in case.declared for s in symbols_in(ground.statement) if is_symbol(s)
    }
    worded += caveats.guesses(case.goal, ranged)
    worded += caveats.redefined(signs_in(case.goal, *(each.statement for each in (*used, *case.declared))))
    endless = [general_form(symbol) for symbol in caveats.may_be_infinite([*symbols, *_bounding(case)])]
    # The premise that a letter is a real number says that it is finite.
    finite = [f"${name}$" for name in endless if name not in map(general_form, unsettled(symbols))]
    guesses += [*doubts, *worded]
    guesses += [f"{', '.join(finite)} {'are' if finite[1:] else 'is'} finite"] * bool(finite)
    if gap := case.site.link.shown.formula.gap:
        guesses.append(f"what is left out at {gap} changes no macro")
    conditions = [*support.conditions, *for_every_outcome(case, used, support.conditions)]
    premises = [replace(ground.premise, unchecked=history.is_unchecked(ground)) for ground in used]
    premises += [_as_it_stands(permits.premise(condition), condition, case) for condition in conditions]
    premises += [
        *type_premises(symbols),
        *(Premise(guess, Origin.GUESSED, prose=True) for guess in in_one(guesses)),
    ]
    needed = tuple(dict.fromkeys(premise for premise in premises if premise.origin is not Origin.DECLARED))
    if not needed:
        return Finding(Status.PROVED)
    declarable = [ground for ground in used if not ground.is_general]
    ranges = [ground.statement for ground in declarable if ground.premise.origin is not Origin.DISPLAY]
    ranges += narrowing
    ranges += [each.subject for each in support.conditions if each.need is Need.HOLDS and each.subject]
    fixed = [
        each.subject
        for each in support.conditions
        if each.need is Need.NOT_RANDOM and each.subject and not each.is_named_draw
    ]
    reason = (
        "It rests on a display that is itself unchecked."
        if any(premise.unchecked for premise in needed)
        else ""
    )
    return Finding(
        Status.CONDITIONAL,
        None,
        reason,
        needed,
        comment=comments(
            symbols,
            ranges,
            [s for s in (*fixed, *steady) if not s.loose and s.type.is_number],
            finite=endless,
            is_literal=bool(worded),
        ),
    )
