"""The status of a confirmed step, with every premise and guess that it rests on."""

from collections.abc import Sequence
from dataclasses import replace

from symbound.elaborate.table import Property
from symbound.paper.judge.case import Case, Ground
from symbound.paper.judge.findings import (
    Finding,
    comments,
    general_form,
    type_premises,
    unsteady,
)
from symbound.paper.judge.history import History
from symbound.paper.judge.permits import Permits
from symbound.paper.judge.ranges import doubted
from symbound.paper.report.step import Origin, Premise, Status
from symbound.reason.conditions import Need
from symbound.reason.confirm import Support
from symbound.typed.latex import to_latex
from symbound.typed.symbols import head, is_symbol, letter, symbols_in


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
    guesses += [f"it is claimed only where ${each}$" for each in doubted(case)]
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
    endless = [general_form(symbol) for symbol in caveats.may_be_infinite(symbols)]
    doubts |= dict.fromkeys((*worded, *(f"${name}$ is finite" for name in endless)))
    premises = [replace(ground.premise, unchecked=history.is_unchecked(ground)) for ground in used]
    premises += [permits.premise(condition) for condition in support.conditions]
    premises += [
        *type_premises(symbols),
        *(Premise(guess, Origin.GUESSED, prose=True) for guess in guesses),
    ]
    needed = tuple(dict.fromkeys(premise for premise in premises if premise.origin is not Origin.DECLARED))
    if gap := case.site.link.shown.formula.gap:
        doubts[f"what is left out at {gap} changes no macro"] = None
    needed = needed or tuple(Premise(doubt, Origin.GUESSED, prose=True) for doubt in doubts)
    if not needed:
        return Finding(Status.PROVED)
    declarable = [ground for ground in used if not ground.is_general]
    ranges = [ground.statement for ground in declarable if ground.premise.origin is not Origin.DISPLAY]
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
