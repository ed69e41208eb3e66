"""The normal form of formulas, and what is evident about it. Every verdict rests on this."""
