"""Derive and verify generalization bounds."""

from importlib import import_module

__version__ = "0.1.0"

# Names load on first use, so that `symbound --help` and the prover's workers start quickly.
_HOMES = {
    "symbound.api.catalogue": ("results",),
    "symbound.api.check": ("check", "show"),
    "symbound.api.find": ("theorem",),
    "symbound.api.latex": ("latex", "markdown"),
    "symbound.api.plot": ("plot",),
    "symbound.api.prove": ("prove", "prove_batch"),
    "symbound.api.read": ("read",),
    "symbound.api.simulate": ("simulate",),
    "symbound.api.solve": ("evaluate", "numpy_function", "optimize", "sample_size"),
    "symbound.errors": ("InputError", "Refused", "SymboundError", "Undecided"),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'symbound' has no attribute {name!r}")
