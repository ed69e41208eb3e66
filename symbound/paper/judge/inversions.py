"""From a tail bound to a threshold: "the right side equals δ when t = …", and then "with probability 1 - δ, X ≤ …"."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from symbound.elaborate.grammar.readings import Readings
from symbound.elaborate.table import Key, key_of
from symbound.paper.context.generality import Role, is_a_range
from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known, Tenure
from symbound.paper.context.purposes import Pointer
from symbound.paper.context.sites import Site
from symbound.paper.judge.chains import resting_on, spans
from symbound.paper.judge.failures import Decide
from symbound.paper.judge.findings import CONFIRMED, Finding
from symbound.paper.report.step import Origin, Premise
from symbound.paper.report.summary import FLAGGED
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import ascending, conjuncts
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import (
    ONE,
    Term,
    Variable,
    binder_of,
    equal,
    occurs,
    rebuilt,
    replaced,
    value_of,
    walk,
)
from symbound.typed.types import INTEGER

DecideGiven = Callable[[Term, Term], Finding | None]
"""It takes a claim, and what is supposed for it."""


@dataclass(frozen=True)
class Tail:
    """An earlier display, from the probability of an event at its start to the bound at its end."""

    event: Term
    bound: Term
    links: Sequence[Known]


def _tails(knowns: Sequence[Known]) -> Iterator[Tail]:
    for span in spans(knowns):
        if (
            span.direction >= 0
            and span.start.op is ops.PROBABILITY
            and span.start.args[0].op is not ops.GIVEN
        ):
            binder = binder_of(span.start)
            yield Tail(binder.at(binder.variable), span.end, span.links)


def solution_in(link: Link, *, may_be_indexed: bool = False) -> tuple[Term, Term] | None:
    if not isinstance(link.readings, Readings) or len(link.readings.each) > 1:
        return None
    term = link.readings.each[0].term
    if term.op is not ops.EQUAL:
        return None
    letter, value = term.args
    is_a_letter = isinstance(letter, Variable) or (may_be_indexed and is_symbol(letter))
    return (letter, value) if is_a_letter and head(letter) not in value.free else None


def _follows_a_bound_inline(site: Site) -> bool:
    """Then "this bound" may be that one, and not the last display."""
    later = takewhile(lambda known: known.origin is not Origin.DISPLAY, site.known)
    claims = (known.term for known in later if known.tenure is Tenure.CLAIM)
    return any(
        term.op in ops.ORDERS and all(side.args and side.free for side in term.args) for term in claims
    )


def _bound_meant(site: Site, pointer: Pointer) -> Known | None:
    """The display or the statement whose right side the text speaks of."""
    stated = [each for each in site.results if each.role is Role.THEOREM and not is_a_range(each.known.term)]
    before = [known for known in site.known if known.origin is Origin.DISPLAY][:1]
    if pointer is Pointer.LAST and _follows_a_bound_inline(site):
        return None
    if pointer is Pointer.REFERENCED:
        referenced = [result for result in site.results if result.is_referenced]
        found = [each.known for each in [each for each in referenced if each in stated] or referenced]
    elif stated and (
        pointer is Pointer.STATED or all(k.offset < r.known.offset for k in before for r in stated[:1])
    ):
        last = max(stated, key=lambda result: result.known.offset)
        found = [result.known for result in stated if result.known.paragraph == last.known.paragraph]
    else:
        found = [known for known in before if known.link and pointer is Pointer.LAST]
    # A label may belong to any row, so all that is said there must end in one bound.
    if len({known.term.args[1:] for known in found}) != 1 or found[0].readings.each[1:]:
        return None
    return found[0] if found[0].term.op in (ops.AT_MOST, ops.LESS, ops.EQUAL) else None


def solved(site: Site, earlier: Mapping[Link, Finding], decide: Decide) -> Finding | None:
    """For a step that gives the value at which a bound equals something, or is least."""
    solution, aim = solution_in(site.link), site.aim
    if not (solution and aim) or (aim.pointer is Pointer.LAST and _follows_a_bound_inline(site)):
        return None
    if aim.target and not aim.target.free & solution[1].free:
        return None
    tail = next(_tails(site.known), None) if aim.target and aim.pointer is Pointer.LAST else None
    links = tail.links if tail else [*filter(None, [_bound_meant(site, aim.pointer)])]
    if not links or solution[0] not in (bound := links[-1].term.args[1]).free:
        return None
    if any(k.link and k.link in earlier and earlier[k.link].status in FLAGGED for k in links):
        return None
    if _depends_on(bound, solution[0], site):
        return None
    ranges = (replaced(each, dict([solution])) for each in _stated_ranges(solution[0], site.known))
    if any((found := decide(each)) and found.status in FLAGGED for each in ranges):
        return None
    if not aim.target and _is_whole(solution[0], site):
        return None
    value, subject = replaced(bound, dict([solution])), f"At this value the bound at {links[-1].position}"
    verdict = decide(equal(value, aim.target) if aim.target else value <= bound)
    if verdict and verdict.status in CONFIRMED:
        outcome = f"equals ${to_latex(aim.target)}$" if aim.target else "is least"
        found = resting_on([verdict], (), earlier, f"{subject} {outcome}.")
        alone = [Premise("no other value does so", Origin.GUESSED, prose=True)] * aim.is_unique
        return replace(found, premises=(*found.premises, *alone))
    if verdict and aim.is_outright and (aim.target or solution[1].free <= bound.free):
        outcome = f"does not equal ${to_latex(aim.target)}$" if aim.target else "is not least"
        return replace(verdict, reason=f"{subject} {outcome}. {verdict.reason}")
    return None


def _depends_on(bound: Term, letter: Term, site: Site) -> bool:
    """Whether another of its letters is defined from the one that is solved for, and so moves with it."""
    others = (each for each in bound.free if each != letter and "#" not in each.name)
    return isinstance(letter, Variable) and any(
        letter.name in site.table.dependence(Key(each.name)) for each in others
    )


def root(site: Site, earlier: Mapping[Link, Finding], decide: Decide) -> Finding | None:
    """For a step that gives the solution of an equation in its sentence."""
    solution, equation = solution_in(site.link, may_be_indexed=True), site.equation
    if not (solution and equation and occurs(solution[0], equation) and solution[1].free <= equation.free):
        return None
    verdict, quote = decide(replaced(equation, dict([solution]))), f"${to_latex(equation)}$"
    if verdict and verdict.status in CONFIRMED:
        return resting_on([verdict], (), earlier, f"This value solves {quote}.")
    return verdict and replace(verdict, reason=f"This value does not solve {quote}. {verdict.reason}")


def sufficient(site: Site, step: Term, decide: DecideGiven) -> Finding | None:
    """For an inequality that is solved for a letter."""
    if not site.purpose or step.op not in ops.ORDERS or site.link.chain.is_guessed:
        return None
    goal, is_equivalent = _wanted(site, step), site.purpose.is_equivalent
    if goal is None:
        return None
    reason = f"{'equivalent to' if is_equivalent else 'enough for'} ${to_latex(goal)}$"
    goal = _with_values(goal, step, site.known)
    claims = [(goal, step), *[(step, goal)] * is_equivalent]
    if not step.free <= goal.free or (
        site.purpose.target.op not in ops.ORDERS and _depends_on(goal, step.args[0], site)
    ):
        return None
    verdicts = []
    for claim, supposed in claims:
        if (verdict := decide(claim, supposed)) is None:
            return None
        if verdict.status in FLAGGED:
            if not (
                _is_closed(claim, supposed, step.args[0]) and _is_a_slip(goal, step, decide, is_equivalent)
            ):
                return None
            return replace(verdict, reason=f"It is not {reason}. {verdict.reason}", mends=(), edit=None)
        verdicts.append(verdict)
    found = resting_on(verdicts, (), {}, f"It is {reason}, which is all that the text claims of it.")
    premises = [each for each in found.premises if each.position != site.link.position]
    if site.purpose.is_strict and not is_equivalent:
        premises.append(Premise('"less than" allows equality', Origin.GUESSED, prose=True))
    return replace(found, premises=tuple(premises))


def _with_values(goal: Term, step: Term, knowns: Sequence[Known]) -> Term:
    """With the value of each quantity that the step does not have, as after "take α = 1/L"."""
    given = (
        k.term.args for k in knowns[::-1] if k.term.op is ops.EQUAL and not (k.link or k.readings.each[1:])
    )
    own = {*walk(step)}
    return replaced(goal, {name: value for name, value in given if name not in own and key_of(name)})


def _wanted(site: Site, step: Term) -> Term | None:
    """The relation that the step is solved for."""
    assert site.purpose
    target, letter = site.purpose.target, step.args[0]
    if target.op in ops.ORDERS:
        return target
    if (known := _bound_meant(site, site.purpose.pointer)) is None:
        return None
    link = known.link
    if site.purpose.is_about_the_left and not (link and link.left[:1] == link.chain.atoms[:1]):
        return None
    bound = known.term.args[1]
    is_solved = isinstance(letter, Variable) and letter in bound.free and target.free & step.free
    is_strict = site.purpose.is_strict and site.purpose.is_equivalent
    return (bound < target if is_strict else bound <= target) if is_solved else None


def _is_a_slip(goal: Term, step: Term, decide: DecideGiven, is_equivalent: bool) -> bool:
    """An unsaid sign may turn an inequality, but cannot move the point at which it starts to hold."""
    at_the_edge = decide(equal(*goal.args) if is_equivalent else goal, equal(*step.args))
    if at_the_edge and at_the_edge.status in FLAGGED:
        return True
    turned = decide(goal, rebuilt(step, [*step.args[::-1]]))
    return turned is not None and turned.status in CONFIRMED


def _is_closed(claim: Term, supposed: Term, letter: Term) -> bool:
    """Whether both are about the same numbers. None may have to be whole, or hide the letter that is solved for."""
    own, others = ({*_quantities(each)} for each in (claim, supposed))
    is_hidden = any(each != letter and letter.free & each.free for each in own)
    return own == others and not is_hidden and all(each.op not in ops.ROUNDINGS for each in own)


def _quantities(term: Term) -> Iterator[Term]:
    if term.op and term.op.plain and term.op not in ops.ROUNDINGS:
        yield from (each for arg in term.args for each in _quantities(arg))
    elif term.free:
        yield term


def inverted(
    site: Site, step: Term, knowns: Sequence[Known], earlier: Mapping[Link, Finding], decide: Decide
) -> Finding | None:
    """For X ≤ U with probability 1 - δ, after a bound on the probability that X exceeds a threshold."""
    if not site.chance or site.chance.is_conditional or step.op not in ops.ORDERS:
        return None
    step, failure = ascending(step), site.chance.failure
    tail = next((each for each in _tails(knowns) if _threshold(each.event, step)), None)
    if tail is None or site.chance.uniform & {variable.name for variable in tail.event.free}:
        return None
    threshold, upper, place = _threshold(tail.event, step), step.args[1], tail.links[-1].position
    assert threshold
    attempts, solution = [], site.solved and solution_in(site.solved)
    if site.solved and solution and (scale := _multiple(threshold, solution[0])):
        if site.solved in earlier and earlier[site.solved].status in FLAGGED:
            return None
        reached = replaced(threshold, dict([solution]))
        attempts.append((solution[1], [reached <= upper] * (reached != upper)))
        if scale != ONE and _is_free(solution[0], tail, step, knowns) and not _is_whole(solution[0], site):
            threshold, upper = solution[0], upper / scale
    is_free = _is_free(threshold, tail, step, knowns) and not _is_whole(threshold, site)
    attempts = [*attempts, (upper, [])] if is_free else [(threshold, [threshold <= upper])]
    verdict = None
    for value, more in attempts:
        ranges = _ranges(threshold, knowns) if is_free else []
        needed = [replaced(each, {threshold: value}) for each in (tail.bound <= failure, *ranges)]
        verdicts = [decide(each) for each in (*needed, *more)]
        if all(each and each.status in CONFIRMED for each in verdicts):
            reason = f"By inverting the tail bound at {place}."
            found = resting_on([*filter(None, verdicts)], tail.links, earlier, reason)
            text = f"the bound at {place} "
            text += f"holds for every real ${to_latex(threshold)}$ in its range, and " * is_free
            text += "is under the law that this step is claimed for"
            return replace(found, premises=(*found.premises, Premise(text, Origin.GUESSED, prose=True)))
        verdict = verdicts[0]
    later = knowns[: knowns.index(tail.links[-1])]
    is_only_source = is_free and not any(step.args[0] in walk(known.term) for known in later)
    if verdict and verdict.status in FLAGGED and is_only_source and failure.free & upper.free:
        lead = f"At this threshold the tail bound at {place} exceeds ${to_latex(failure)}$."
        return replace(verdict, reason=f"{lead} {verdict.reason}")
    return None


def _multiple(threshold: Term, letter: Term) -> Term | None:
    """The positive numeral c of a threshold ct."""
    if threshold == letter:
        return ONE
    scale, *others = threshold.args if threshold.op is ops.MULTIPLY else (threshold,)
    return scale if others == [letter] and (value_of(scale) or 0) > 0 else None


def _threshold(event: Term, step: Term) -> Term | None:
    """The t of X > t, if the step bounds that X and fails only where X passes its bound."""
    if event.op not in ops.ORDERS:
        return None
    event = ascending(event)
    is_covered = event.op is ops.AT_MOST or step.op is ops.AT_MOST
    return event.args[0] if event.args[1] == step.args[0] and is_covered else None


def _is_free(threshold: Term, tail: Tail, step: Term, knowns: Sequence[Known]) -> bool:
    """Whether the bound was given for every threshold in a range, and is not itself under a mean or a sum."""
    if not isinstance(threshold, Variable) or threshold in step.free:
        return False
    before = knowns[knowns.index(tail.links[0]) :]
    return not any(k.term.op is ops.EQUAL and threshold.name in k.subjects and not k.link for k in before)


def _is_whole(threshold: Term, site: Site) -> bool:
    key = key_of(threshold)
    return key is not None and (symbol := site.table.symbol(key)).is_near and symbol.type == INTEGER


def _ranges(threshold: Term, knowns: Sequence[Known]) -> list[Term]:
    """A threshold of which nothing is supposed is taken to be at least 0."""
    return _stated_ranges(threshold, knowns) or [threshold >= 0]


def _stated_ranges(letter: Term, knowns: Sequence[Known]) -> list[Term]:
    parts = (part for known in knowns if not known.link for part in conjuncts(known.term))
    return [part for part in parts if part.op in ops.ORDERS and letter in part.free]
