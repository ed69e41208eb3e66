"""LaTeX as it is typed: tokens, macros, and untyped syntax with places."""
