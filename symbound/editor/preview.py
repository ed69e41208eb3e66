"""A first verdict on the steps that were just edited, in the context that they had before the edit.

To follow a whole paper again takes far longer than to judge one step. The full check follows, and has the last word.
"""

from collections.abc import Iterator
from dataclasses import replace
from threading import Event

from symbound.editor.results import Results, Verdict
from symbound.paper.context.items import clause_of
from symbound.paper.context.links import Link, links_of
from symbound.paper.context.reading import Formulas
from symbound.paper.context.sites import Site
from symbound.paper.judge.allowance import Glance
from symbound.paper.judge.checker import paper_step
from symbound.paper.judge.step import judge
from symbound.paper.report.step import Status
from symbound.paper.source.document import Document, Formula
from symbound.tex.macros.stream import texts_of

_MOST_DISPLAYS = 2


def previewed(before: Results, document: Document, seconds: float, cancel: Event) -> Iterator[Verdict]:
    old_displays, displays = before.document.displays, document.displays
    if len(old_displays) != len(displays):
        return
    pairs = zip(old_displays, displays, strict=True)
    edited = [(old, new) for old, new in pairs if texts_of(old.tokens) != texts_of(new.tokens)]
    findings = {verdict.site.link: verdict.finding for verdict in before.verdicts}
    for old, new in edited if len(edited) <= _MOST_DISPLAYS else ():
        for site in _sites([site for site in before.sites if site.link.shown.formula is old], new, document):
            findings[site.link] = finding = judge(site, findings, Glance(seconds, cancel))
            if finding.status is not Status.UNCHECKED:
                yield Verdict(site, paper_step(site.link, finding, document.sources), finding)


def _sites(old_sites: list[Site], formula: Formula, document: Document) -> Iterator[Site]:
    """None if the display has gained or lost a step or a remark, since the old contexts may then not fit."""
    sentence = next(each for each in document.sentences if formula in each.items)
    shown = next(
        (m.shown for m in clause_of(sentence, []).maths if m.shown and m.shown.formula is formula), None
    )
    if not (shown and old_sites):
        return
    old_chains, chains = old_sites[0].link.shown.parts.chains, shown.parts.chains
    if [len(chain.asides) for chain in old_chains] != [len(chain.asides) for chain in chains]:
        return
    for old_chain, chain in zip(old_chains, chains, strict=True):
        chain.lacks_start |= old_chain.lacks_start
        chain.lacks_end |= old_chain.lacks_end
    links = sorted(links_of(shown, old_sites[0].table, Formulas()), key=lambda link: link.sign.start)
    steps = [link for link in links if link.is_step]
    if len(steps) != len(old_sites):
        return
    twins = {site.link: link for site, link in zip(old_sites, steps, strict=True)}
    for site in old_sites:
        if _text(link := twins[site.link]) != _text(site.link):
            partners, antecedents = (
                [twins.get(each, each) for each in group] for group in (site.partners, site.antecedents)
            )
            yield replace(site, link=link, partners=partners, antecedents=antecedents)


def _text(link: Link) -> tuple[str, ...]:
    return texts_of(link.source([*link.left, link.sign, *link.right]))
