"""Slips that show beside the other lines of a chain, even where no instance can follow the step."""

from collections.abc import Callable
from dataclasses import replace

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.instances.copies import miscopied
from symbound.instances.edits import reversal
from symbound.instances.setting import INDEX_LETTERS
from symbound.instances.wording import edit_sentence
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood
from symbound.paper.context.sites import Site
from symbound.paper.judge.chains import DIRECTIONS
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Status
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import opened, shown
from symbound.typed.terms import Term, Variable, binder_of, walk


def out_of_line(site: Site, reading: Reading, holds: Callable[[Term], bool]) -> Finding | None:
    """For a step that was neither confirmed nor seen to hold. `holds` says whether another one can be derived."""
    link = site.link
    chain = [each for each in site.partners if each.chain is link.chain]
    has_cases = any(aside.maths for aside in link.shown.asides[link.chain]) and len(chain) == 2
    terms = {each: term for each in chain if (term := _term(each, reading))}
    if link.chain.is_guessed or terms.get(link) != reading.term:
        return None
    if stray := _stray_index(site, reading.term, [*terms.values()]):
        return stray
    if site.stance.mood is not Mood.ASSERTED or has_cases:
        return None
    following = next((terms.get(each) for each in chain[chain.index(link) + 1 :]), None)
    flag = _against_the_rest(link, terms, holds)
    if flag is None and following and (edit := miscopied(opened(reading.term), opened(following.args[1]))):
        flag = Finding(
            Status.SUSPECT, reason="It changes a part that the lines before and after it agree on.", edit=edit
        )
    return replace(flag, mends=(edit_sentence(flag.edit),)) if flag and flag.edit else None


def _term(link: Link, reading: Reading) -> Term | None:
    if not isinstance(link.readings, Readings) or link.may_be_cut_short:
        return None
    term = (link.readings.given(reading.choices) or link.readings.each[0]).term
    return term if term.op in DIRECTIONS else None


def _runs_idle(term: Term) -> bool:
    """Whether it is a sum or a product of terms that do not show its index."""
    return term.op in (ops.SUM, ops.PRODUCT) and term.args[0].op is ops.RANGE and binder_of(term).is_vacuous


def _names_outside_idle_sums(term: Term) -> set[str]:
    if isinstance(term, Variable):
        return {term.name}
    return set().union(*map(_names_outside_idle_sums, term.args[:1] if _runs_idle(term) else term.args))


def _stray_index(site: Site, step: Term, chain: list[Term]) -> Finding | None:
    """A sum runs over i, and its terms have a j that nothing else in the chain or in the text gives a value."""
    fixed = (
        known.subjects for known in site.known if not (known.link or known.is_general or known.quantified)
    )
    placed = set().union(*map(_names_outside_idle_sums, chain), *fixed)
    sides = step.args if step == chain[0] else step.args[1:]
    parts = zip(walk(*sides), walk(*map(opened, sides)), strict=True)
    for total, written in (pair for pair in parts if _runs_idle(pair[0])):
        indices = (index for part in walk(total) if part.op is ops.AT for index in shown(part))
        strays = sorted(
            {each.name for each in indices if isinstance(each, Variable)} & INDEX_LETTERS - placed
        )
        if strays:
            own = binder_of(total).variable.name
            reason = f"In ${to_latex(written)}$, no term depends on ${own}$, and nothing says what ${strays[0]}$ is."
            return Finding(
                Status.SUSPECT, reason=reason, mends=(f"Likely, it should run over ${strays[0]}$.",)
            )
    return None


def _against_the_rest(link: Link, terms: dict[Link, Term], holds: Callable[[Term], bool]) -> Finding | None:
    """Of two signs that point different ways, the later is blamed unless it or the other's reverse can be derived."""
    ways = {each: DIRECTIONS[term.op] for each, term in terms.items() if term.op}
    against = [each for each in ways if ways[each] == -ways[link] != 0]
    if not against or [*ways.values()].count(ways[link]) > 1:
        return None
    other = against[0]
    if len(against) == 1:
        is_first = link.sign.start < other.sign.start
        is_turned = holds(reversal(terms[link if is_first else other]).relation)
        if (is_turned or (is_first and holds(terms[other]))) != is_first:
            return None
    reason = f"It points the other way than the sign at {other.position}, so the chain bounds nothing."
    return Finding(Status.SUSPECT, reason=reason, edit=reversal(opened(terms[link])))
