"""What small instances show of a step that was not confirmed: a flag, or that it held on all of them."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse

from symbound.elaborate.grammar.readings import Reading
from symbound.elaborate.table import Property, Standing, key_of
from symbound.instances.belief import Circumstances
from symbound.instances.edits import Edit
from symbound.instances.premises import keys_in
from symbound.instances.search import Held, Slip, failure, holds, search, slip_in_rearranging
from symbound.instances.wording import edit_sentence, failure_sentence, held_sentence
from symbound.instances.work import Work
from symbound.paper.context import vocabulary as words
from symbound.paper.context.generality import Role
from symbound.paper.context.hedges import QUALIFIED, REASONED
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.quantifiers import subject_names
from symbound.paper.context.sites import Site
from symbound.paper.judge.chains import without_idle_links
from symbound.paper.judge.findings import CONFIRMED, Finding, unchecked
from symbound.paper.judge.history import History
from symbound.paper.judge.misapplied import misapplied, not_added
from symbound.paper.judge.neighbours import out_of_line
from symbound.paper.judge.shortfalls import DIFFERENTIAL
from symbound.paper.judge.staging import Stage, as_read, stages
from symbound.paper.report.step import Category, Status
from symbound.paper.report.summary import FLAGGED
from symbound.reason.conditions import Budget, OutOfTime
from symbound.typed import operators as ops
from symbound.typed.terms import Term, walk

ENDED_SUPPOSITION = "It holds under a supposition that seems to have ended."
Derived = Callable[[Term], Finding]
"""What the premises and the facts make of another comparison in the step's place."""


def on_instances(
    history: History,
    reading: Reading,
    knowns: Sequence[Known],
    finding: Finding,
    derived: Derived,
    budget: Budget,
) -> Finding:
    """A flag of the prover's stands. Its mends are proved, so only an equation gains the likely edit."""
    if finding.category in (Category.AMBIGUOUS, Category.ASYMPTOTIC):
        return finding
    derived = cache(derived)
    lapsed = [*filterfalse(history.is_of_the_proof, history.lapsed)]
    knowns = without_idle_links([*filterfalse(history.is_of_the_proof, knowns)], reading.term)
    knowns += _earlier_definitions(history, reading.term, knowns)
    knowns += _cited_results(history, reading.term, knowns)
    implied = {link for link, each in history.cited.items() if each.is_implied or each.status in CONFIRMED}
    try:
        found = _tried(history.site, reading, knowns, lapsed, implied, derived, budget)
        if found is None and (shallow := _without_deep_definitions(reading.term, knowns)) != knowns:
            found = _tried(history.site, reading, shallow, lapsed, implied, derived, budget)
            found = found if found and found.edit and _is_derived(found.edit, derived) else None
        if found is None and finding.status not in FLAGGED:
            found = out_of_line(history.site, reading, lambda term: derived(term).status in CONFIRMED)
    except OutOfTime:
        return finding
    if finding.status not in FLAGGED:
        return found or finding
    if found and found.edit and reading.term.op is ops.EQUAL:
        return replace(finding, mends=(*found.mends, *finding.mends), edit=found.edit)
    return finding


def _cited_results(history: History, step: Term, knowns: Sequence[Known]) -> list[Known]:
    """Those that the text refers to, if they are about the step's own symbols as they stand."""
    own, given = keys_in(step), {known.term for known in knowns}
    cited = (each for each in history.site.results if each.is_referenced and each.role is Role.THEOREM)
    return [
        replace(known, link=None, steps=())
        for known in dict.fromkeys(each.known for each in cited if each.failure is None)
        if known.term.op in ops.ORDERS and known.term not in given and history.may_be_cited(known)
        if keys_in(known.term.args[0]) <= own
    ]


def _without_deep_definitions(step: Term, knowns: list[Known]) -> list[Known]:
    """A letter that names a sum takes few values on small instances. Algebra in it is then tried at any value."""
    own = keys_in(step)

    def is_deep(term: Term) -> bool:
        return term.op is ops.EQUAL and key_of(term.args[0]) in own and term.args[1].has_binder

    is_algebra = step.op is ops.EQUAL and keys_in(step.args[0]) == keys_in(step.args[1])
    if is_algebra and any(
        known.term.op is ops.EQUAL and key_of(known.term.args[0]) in own for known in knowns
    ):
        return [known for known in knowns if known.term.op is not ops.EQUAL and not known.term.has_binder]
    is_worth_it = not step.has_binder and any(is_deep(known.term) for known in knowns)
    return [known for known in knowns if not known.term.has_binder] if is_worth_it else knowns


def _is_derived(edit: Edit, derived: Derived) -> bool:
    return derived(as_read(edit.relation)).status in CONFIRMED


def _earlier_definitions(history: History, step: Term, knowns: Sequence[Known]) -> list[Known]:
    """Those of the paper's results that define a symbol which stands on one side only, and has no value yet.

    The other definitions are seldom needed, and may be such as no instance can compute.
    """
    given = {key_of(known.term.args[0]) for known in knowns if known.term.op is ops.EQUAL}
    lone = (keys_in(step.args[0]) ^ keys_in(*step.args[1:])) - given
    defining = (
        each.known for each in history.site.results if each.role is Role.DEFINITION and not each.hypotheses
    )
    return [
        replace(known, tenure=Tenure.DEFINITION, link=None, subjects=subject_names(known.term))
        for known in defining
        if known.term.op is ops.EQUAL and key_of(known.term.args[0]) in lone and history.may_be_cited(known)
    ]


def _tried(
    site: Site,
    reading: Reading,
    knowns: Sequence[Known],
    lapsed: Sequence[Known],
    implied: Container[Link],
    derived: Derived,
    budget: Budget,
) -> Finding | None:
    """None if the instances showed nothing. `implied` are the earlier steps that follow from the other premises."""
    if reading.term.op not in (ops.EQUAL, *ops.ORDERS):
        return None
    flag, held, lasting = None, None, list(filter(_may_be_meant_to_last, lapsed))
    for stage in stages(site, reading, [*knowns, *lasting], implied):
        given = replace(
            _circumstances(site, stage), follows=lambda term: derived(as_read(term)).status in CONFIRMED
        )
        found = search(stage.setting, given, Work(budget.check))
        if isinstance(found, Held):
            held = Finding(
                Status.UNCHECKED, Category.TESTED, held_sentence(found.count), is_implied=found.is_free
            )
            break
        if found and not flag:
            flag = _flag(found, is_read=not (site.has_remark or stage.elaborated.guesses or reading.guesses))
    may_be_misapplied = not (given.is_excused or given.is_in_passing)
    if may_be_misapplied and (held or not flag):
        flag = not_added(stage.setting, lambda term: derived(as_read(term)))
    if held and not (flag and may_be_misapplied):
        return held
    if may_be_misapplied and not flag:
        flag = misapplied(site, stage.setting, lambda term: derived(as_read(term)), Work(budget.check))
    if flag and len(lasting) < len(lapsed):
        stage = next(stages(site, reading, [*knowns, *lapsed], implied))
        if holds(stage.setting, Work(budget.check)):
            return unchecked(Category.UNDECIDED, ENDED_SUPPOSITION)
    return flag


def unreached(site: Site, reading: Reading, knowns: Sequence[Known], budget: Budget) -> Finding | None:
    """A flag for a statement that its proof's last displays give only after an edit."""
    if reading.term.op not in ops.ORDERS:
        return None
    stage = next(stages(site, reading, knowns, ()))
    # The end of the proof is what it should follow from, so a tight edit needs no other derivation.
    given = replace(_circumstances(site, stage), follows=lambda _: True)
    slip = slip_in_rearranging(stage.setting, given, Work(budget.check))
    flag = _flag(replace(slip, is_certain=False), is_read=False) if slip else None
    return flag and replace(flag, reason=f"It does not follow from the end of its proof. {flag.reason}")


def counterexample(site: Site, comparison: Term, knowns: Sequence[Known], budget: Budget) -> Finding | None:
    """A flag for a comparison that the paper surely needs, so that no edit has to show it to be a slip."""
    stage = next(stages(site, Reading(comparison), knowns, ()))
    if site.is_absurd or any(Property.GENERIC in symbol.properties for symbol in stage.elaborated.symbols):
        return None
    witness = failure(stage.setting, Work(budget.check))
    return _flag(Slip(witness, None, is_certain=False), is_read=False) if witness else None


def always_holds(site: Site, comparison: Term, knowns: Sequence[Known], budget: Budget) -> bool:
    return holds(next(stages(site, Reading(comparison), knowns, ())).setting, Work(budget.check))


def _may_be_meant_to_last(known: Known) -> bool:
    """An assumption that ties symbols together may be, unlike a case such as x = 0."""
    is_an_equation = known.term.op is ops.EQUAL and known.tenure is not Tenure.CASE
    is_a_definition = is_an_equation and (bool(known.term.args[1].free) or known.term.args[0].op is ops.AT)
    return (
        len(known.names) > 1
        or is_a_definition
        or (known.tenure is Tenure.CLAIM and known.term.op is not ops.EQUAL)
    )


def _circumstances(site: Site, stage: Stage) -> Circumstances:
    link, parts = site.link, site.link.shown.parts
    is_chancy = bool(site.table.spot.clause.words & words.CHANCY)
    is_doubtful = (
        link.chain.is_guessed
        or any(atom.is_sign("\\pm", "\\mp") for atom in link.chain.atoms)
        or any(atom.is_sign("?", "!") for atom in link.sign.note)
    )
    is_loose = any(
        Property.GENERIC in symbol.properties
        or symbol.standing is Standing.FOREIGN
        or symbol.key.name == DIFFERENTIAL
        for symbol in stage.elaborated.symbols
    )
    # In dy/dx = y/x, an instance would give y one value under the derivative and another outside.
    moving = {
        each.name
        for part in walk(stage.setting.goal)
        if part.op in ops.DERIVATIVES
        for each in part.free
        if each.hidden
    }
    is_loose |= any(each.name in moving and not each.hidden for each in stage.setting.goal.free)
    mood, is_an_equation = site.stance.mood, stage.setting.goal.op is ops.EQUAL
    is_a_condition = link.is_alone and (
        mood is Mood.DENIED or not (is_an_equation or (mood is Mood.ASSERTED and not parts.has_logic))
    )
    is_a_definition = link.is_alone and site.stance.defines and key_of(stage.setting.goal.args[0]) is not None
    is_denied = site.is_absurd or is_a_definition or is_a_condition or parts.has_other_logic
    is_qualified = site.hedge == QUALIFIED and not is_an_equation
    is_claimed = mood is Mood.ASSERTED and not (is_chancy or parts.has_logic or stage.is_crowded)
    return Circumstances(
        stage.is_described,
        lambda key: stage.is_declared(key) and not site.caveats.guesses(stage.setting.goal, frozenset()),
        is_outright=is_claimed and not site.hedge,
        is_chancy=is_chancy,
        is_unconditional=is_claimed and site.hedge in ("", REASONED),
        may_be_a_condition=stage.setting.goal.op is ops.EQUAL and link.is_alone,
        is_excused=is_doubtful or is_loose or is_denied or is_qualified,
        is_unexplained=not (site.has_remark or link.is_inline or "so" in site.table.spot.clause.words),
        is_in_passing=link.is_inline,
    )


def _flag(slip: Slip, *, is_read: bool) -> Finding:
    is_sure = slip.is_certain and is_read
    return Finding(
        Status.REFUTED if is_sure else Status.SUSPECT,
        reason=failure_sentence(slip.witness) + ("." if is_sure else ", unless a condition excludes it."),
        witness=slip.witness.values,
        mends=(edit_sentence(slip.edit),) if slip.edit else (),
        edit=slip.edit,
    )
