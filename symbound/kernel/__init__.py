"""Terms, judgements and axioms. The only code that can make a Theorem."""
