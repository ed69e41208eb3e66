"""Reading LaTeX: tokens, macros and formulas."""
