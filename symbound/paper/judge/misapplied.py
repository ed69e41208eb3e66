"""A fact gives the step with another sign or operator, though no instance could show that the step fails."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from symbound.facts.files import bundled
from symbound.instances.edits import Change, Edit, places_on, reversal
from symbound.instances.premises import nests
from symbound.instances.search import may_be_reversed
from symbound.instances.setting import Setting
from symbound.instances.wording import edit_sentence
from symbound.instances.work import Work
from symbound.paper.context.sites import Site
from symbound.paper.context.vocabulary import listed
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Origin, Status
from symbound.reason.conditions import Need
from symbound.typed import operators as ops
from symbound.typed.terms import Apply, Term, binder_of

_SHAPES = tuple(need.value.removeprefix("#") for need in (Need.CONVEX, Need.CONCAVE))
_TIGHT = listed("equality tight attained achieved exact exactly linear affine")
_UNION_BOUND = "the union bound"


def not_added(setting: Setting, derived: Callable[[Term], Finding]) -> Finding | None:
    """Small instances seldom have two rare events at once, so this is asked even of a step that held on them."""
    # Events that lie in one another are an exception, and a paper says so where they do.
    for edit in _with_chances_added(setting.goal) if not any(map(nests, setting.premises.unused)) else ():
        if _UNION_BOUND in derived(edit.relation).reason:
            return _flag(edit, "The union bound adds the probabilities up.")
    return None


def misapplied(
    site: Site, setting: Setting, derived: Callable[[Term], Finding], work: Work
) -> Finding | None:
    step = setting.goal
    facts = [fact for fact in (*site.facts, *bundled()) if fact.is_named_in(site.said)]
    cited = {fact.title for fact in facts if _is_an_inequality(fact.conclusion)}
    # Words such as "convex" stand beside many steps, and each derivation takes time.
    is_by_name = any(
        alias.istitle() and alias.lower() in site.said for fact in facts for alias in fact.aliases
    )
    is_an_equation, may_be_turned = step.op is ops.EQUAL, cache(lambda: may_be_reversed(setting, work))
    if not cited or (is_an_equation and not (is_by_name and _TIGHT.isdisjoint(site.said.split()))):
        return None
    for edit in _with_another_sign(step):
        if not (is_by_name or may_be_turned()):
            break
        other = derived(edit.relation)
        is_guessed = any(p.origin is Origin.GUESSED and p.text.endswith(_SHAPES) for p in other.premises)
        if not any(title in other.reason for title in cited):
            continue
        if is_an_equation:
            return _flag(edit, f"The fact that it cites gives only an inequality. {other.reason}")
        if not is_guessed or may_be_turned():
            return _flag(
                edit, f"The reverse holds, so it holds only where its sides are equal. {other.reason}"
            )
    return None


def _is_an_inequality(conclusion: str) -> bool:
    return bool(re.search(r"\\[lg]eq?(slant)?(?![a-z])", conclusion))


def _with_another_sign(step: Term) -> Iterator[Edit]:
    if step.op in ops.ORDERS:
        yield reversal(step)
    elif step.op is ops.EQUAL and all(side.type.is_number for side in step.args):
        weaker = (Apply(op, *step.args) for op in (ops.AT_MOST, ops.AT_LEAST))
        yield from (Edit(Change.DIRECTION, step, each, each, None) for each in weaker)


def _with_chances_added(step: Term) -> Iterator[Edit]:
    """A sum in the place of the largest or the product of some probabilities."""
    if step.op is ops.AT_MOST and step.args[0].op is ops.PROBABILITY:
        for term, around, put in places_on(step, 1):
            if term.op in (ops.SUPREMUM, ops.PRODUCT) and binder_of(term).body.op is ops.PROBABILITY:
                total = Apply(ops.SUM, *term.args)
                yield Edit(Change.OPERATOR, term, total, put(total), 1, around)


def _flag(edit: Edit, reason: str) -> Finding:
    return Finding(Status.SUSPECT, reason=reason, mends=(edit_sentence(edit),), edit=edit)
