"""How terms and theorems are shown. `symbound.display` registers each view, and no axiom reads one."""

from functools import singledispatch
from typing import Any


@singledispatch
def as_text(shown: object) -> str:
    return f"<{type(shown).__name__}>"


@singledispatch
def as_bound(theorem: object) -> Any:
    raise TypeError("Import symbound.display to read a theorem as a bound.")
