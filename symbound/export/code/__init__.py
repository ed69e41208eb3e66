"""Python functions: reading them as formulas, typesetting them, comparing them with a bound, writing them."""
