"""Text to formula, formula to SymPy, formula to text. Keeps the form as written."""
