"""The program's entry. The prover takes longer to load than all the rest, so it is started first."""

import gc
import sys
from importlib import import_module

from symbound.collector import collecting_seldom
from symbound.files import PAPER_SUFFIXES

_NEED_THE_PROVER = ("check", "prove", "show")


def main() -> None:
    with collecting_seldom():
        if sys.argv[1:2] and sys.argv[1] in _NEED_THE_PROVER:
            from symbound.prover.pool import start_workers

            start_workers()
        from symbound.cli import app

        if sys.argv[1:2] == ["check"] and any(arg.lower().endswith(PAPER_SUFFIXES) for arg in sys.argv):
            import_module("symbound.api.paper")
        # The modules live for ever, so no search for cycles need look at them.
        gc.freeze()
    app.main()
