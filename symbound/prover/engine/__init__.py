"""Proof search: everything that can say "proved" or "vacuous". `search.Search` is the way in."""
