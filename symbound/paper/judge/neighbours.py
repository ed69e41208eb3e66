"""Slips that show beside the other lines of a chain, even where no instance can follow the step."""

from collections.abc import Callable
from dataclasses import replace

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.instances.copies import miscopied
from symbound.instances.edits import reversal
from symbound.instances.wording import edit_sentence
from symbound.paper.context.links import Link
from symbound.paper.context.moods import Mood
from symbound.paper.context.sites import Site
from symbound.paper.judge.chains import DIRECTIONS
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Status
from symbound.typed.symbols import opened
from symbound.typed.terms import Term


def out_of_line(site: Site, reading: Reading, holds: Callable[[Term], bool]) -> Finding | None:
    """For a step that was neither confirmed nor seen to hold. `holds` says whether another one can be derived."""
    link = site.link
    chain = [each for each in site.partners if each.chain is link.chain]
    has_cases = any(aside.maths for aside in link.shown.asides[link.chain]) and len(chain) == 2
    if link.chain.is_guessed or site.stance.mood is not Mood.ASSERTED or has_cases:
        return None
    terms = {each: term for each in chain if (term := _term(each, reading))}
    if terms.get(link) != reading.term:
        return None
    following = next((terms.get(each) for each in chain[chain.index(link) + 1 :]), None)
    flag = _against_the_rest(link, terms, holds)
    if flag is None and following and (edit := miscopied(opened(reading.term), opened(following.args[1]))):
        flag = Finding(
            Status.SUSPECT, reason="It changes a part that the lines before and after it agree on.", edit=edit
        )
    return flag and flag.edit and replace(flag, mends=(edit_sentence(flag.edit),))


def _term(link: Link, reading: Reading) -> Term | None:
    if not isinstance(link.readings, Readings) or link.may_be_cut_short:
        return None
    term = (link.readings.given(reading.choices) or link.readings.each[0]).term
    return term if term.op in DIRECTIONS else None


def _against_the_rest(link: Link, terms: dict[Link, Term], holds: Callable[[Term], bool]) -> Finding | None:
    """Of two signs that point different ways, the later is blamed unless it can be derived."""
    ways = {each: DIRECTIONS[term.op] for each, term in terms.items() if term.op}
    against = [each for each in ways if ways[each] == -ways[link] != 0]
    if not against or [*ways.values()].count(ways[link]) > 1:
        return None
    other = against[0]
    if len(against) == 1 and other.sign.start > link.sign.start and not holds(terms[other]):
        return None
    reason = f"It points the other way than the sign at {other.position}, so the chain bounds nothing."
    return Finding(Status.SUSPECT, reason=reason, edit=reversal(opened(terms[link])))
