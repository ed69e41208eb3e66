"""What was found of the earlier steps, and so which of them a step may rest on."""

from collections.abc import Mapping
from dataclasses import dataclass

from symbound.paper.context.links import Link
from symbound.paper.context.premises import Known
from symbound.paper.context.sites import Site
from symbound.paper.judge.case import Ground
from symbound.paper.judge.findings import (
    Finding,
)
from symbound.paper.report.step import Category, Status
from symbound.paper.report.summary import FLAGGED
from symbound.typed import operators as ops
from symbound.typed.scalar import atoms
from symbound.typed.symbols import is_symbol

Findings = Mapping[Link, Finding]


@dataclass(frozen=True)
class History:
    site: Site
    earlier: Findings

    def may_be_used(self, known: Known) -> bool:
        """A flagged step is no premise, and a proved one adds nothing. A rounded one is not exact."""
        finding = self.earlier.get(known.link) if known.link else None
        if any(link in self.earlier and self.earlier[link].status in FLAGGED for link in known.steps):
            return False
        is_inexact = finding is not None and (
            finding.category is Category.ASYMPTOTIC or finding.edit is not None
        )
        return not (is_inexact or (finding and finding.status in (Status.PROVED, *FLAGGED)))

    def may_be_cited(self, known: Known) -> bool:
        """A proved step may be, since it is used at other values."""
        findings = [
            self.earlier[link] for link in (known.link, *known.steps) if link and link in self.earlier
        ]
        return all(finding.may_be_cited for finding in findings)

    def only_leads_up(self, known: Known) -> bool:
        """Whether it is an earlier inequality of the same chain, and no plain range. Such a one seldom helps."""
        is_alike = known.link is not None and known.link.chain is self.site.link.chain
        is_a_bound = known.term.op in ops.ORDERS and all(side.free for side in known.term.args)
        return is_alike and is_a_bound and not all(map(is_symbol, atoms(known.term)))

    def is_of_the_proof(self, known: Known) -> bool:
        """Whether it comes after the statement that is being judged."""
        return self.site.is_concluded and known.offset > self.site.link.shown.formula.offset + 1

    def is_unchecked(self, ground: Ground) -> bool:
        known = ground.known
        return bool(known and known.link and any(map(self._is_unchecked, (known.link, *known.steps))))

    def _is_unchecked(self, link: Link) -> bool:
        finding = self.earlier.get(link)
        if finding is None or (finding.category is Category.DEFINITION and not link.is_step):
            return False
        return finding.status is Status.UNCHECKED or any(premise.unchecked for premise in finding.premises)

    @property
    def cited(self) -> Findings:
        links = (known.link for known in self.site.known if known.link)
        return {link: self.earlier[link] for link in links if link in self.earlier}

    @property
    def lapsed(self) -> list[Known]:
        return list(filter(self.may_be_used, self.site.lapsed))
