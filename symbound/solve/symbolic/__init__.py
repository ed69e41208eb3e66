"""Closed forms. SymPy proposes them, in a process of its own; only the prover's word makes them certified."""
