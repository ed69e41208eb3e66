"""Proof search: everything that can say "proved" or "vacuous"."""

from symbound.prover.engine.outcome import Hint, Lemma, Open, Outcome, Proved, Split, Step, Substitution
from symbound.prover.engine.search import EFFORTS, Search

__all__ = ["EFFORTS", "Hint", "Lemma", "Open", "Outcome", "Proved", "Search", "Split", "Step", "Substitution"]
