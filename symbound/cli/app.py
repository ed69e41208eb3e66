"""The `symbound` program: gathers the commands and turns errors into exit codes."""

import io
import pkgutil
import sys
import traceback
from importlib import import_module
from typing import Annotated

import typer

from symbound import __version__
from symbound.cli import commands
from symbound.cli.command import Command, Program, delivering_output, discard_unwritten
from symbound.errors import InternalError, SymboundError

app = typer.Typer(
    cls=Program,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}").register(app)
for command in app.registered_commands:
    command.cls = Command


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"symbound {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Derive and verify generalization bounds.

    Exit codes: 0 done, 1 the mathematics says no, 2 bad input or an internal error, 3 undecided.
    """


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with delivering_output():
            app(args=arguments, prog_name="symbound")
    except SymboundError as error:
        try:
            print(f"error: {error}" if error.exit_code == 2 else error, file=sys.stderr)
        except OSError:
            discard_unwritten(2)
        sys.exit(error.exit_code)
    except Exception:
        # Python would exit with 1, which says that the mathematics is wrong.
        traceback.print_exc()
        print("error: This is a bug in symbound. Please report it, with the lines above.", file=sys.stderr)
        sys.exit(InternalError.exit_code)
