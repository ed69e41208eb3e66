"""Rigorous analysis of a formula in one variable, on stretches that may be open or unbounded."""
