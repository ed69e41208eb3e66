"""Abstraction to polynomial real arithmetic, which Z3 decides."""
