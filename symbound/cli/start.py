"""The program's entry. The prover takes longer to load than all the rest, so it is started first."""

import sys

from symbound.collector import collecting_seldom

_NEED_THE_PROVER = ("check", "prove", "show")


def main() -> None:
    with collecting_seldom():
        if sys.argv[1:2] and sys.argv[1] in _NEED_THE_PROVER:
            from symbound.prover.pool import start_workers

            start_workers()
        from symbound.cli import app
    app.main()
