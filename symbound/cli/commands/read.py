"""`symbound read`."""

from pathlib import Path
from typing import Annotated

import typer

from symbound.cli.shared import FORMULA_ARGUMENT, Json, print_json


def register(app: typer.Typer) -> None:
    app.command("read", context_settings=FORMULA_ARGUMENT)(command)


def command(
    formula: Annotated[str, typer.Argument(help="Plain text, or LaTeX with a backslash or between $ signs.")],
    preamble: Annotated[
        Path | None, typer.Option("--preamble", metavar="FILE", help="A LaTeX file that defines macros.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show how a formula is understood."""
    from symbound.api.read import read

    result = read(formula, preamble=preamble)
    if as_json:
        print_json({"readings": result.readings, "symbols": dict(result.symbols), "doubts": result.doubts})
        return
    if result.doubts:
        print(f"{len(result.readings)} readings. {' '.join(result.doubts)}")
    print(*result.readings, sep="\n")
    for name, latex in result.symbols.items():
        if latex.lstrip("\\") != name:
            print(f"  {name} is {latex}")
