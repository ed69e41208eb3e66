"""Options and output that several commands have in common."""

import json
import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from symbound.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", help="The time limit for one claim or step.")
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The encoding of a paper.")]
Root = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that a paper may read from.")]
PaperJobs = Annotated[
    int | None,
    typer.Option(metavar="N", help="Judge papers in so many processes. One a core, if not given."),
]
FactFiles = Annotated[
    list[Path] | None,
    typer.Option("--facts", metavar="FILE.toml", help="Add the facts of a file of your own."),
]
Cache = Annotated[bool, typer.Option(help="Use the verdicts of earlier runs, and keep the new ones.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Give a parameter a value, which may be a formula."),
]
Confidence = Annotated[
    str | None,
    typer.Option("--confidence", metavar="LEVEL", help="As in 95%. It sets delta to 1 minus this."),
]

# For commands whose argument is a formula, so that "-x^2 <= 0" is not taken for an option.
FORMULA_ARGUMENT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def pairs(items: Iterable[str] | None, option: str = "--set") -> dict[str, str]:
    """The NAME=VALUE items of a repeated option."""
    found: dict[str, str] = {}
    for item in items or ():
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals and value):
            raise InputError(f"{option} takes NAME=VALUE, not {item!r}.")
        if found.setdefault(name, value) != value:
            raise InputError(f"{option} gives {name} two values: {found[name]} and {value}.")
    return found


def users_prints_aside() -> AbstractContextManager[object]:
    """Whatever a proof file prints must not mix with the answer."""
    return redirect_stdout(sys.stderr)


def print_json(fields: Mapping[str, object]) -> None:
    print(json.dumps(fields), flush=True)


def finish(exit_codes: Iterable[int]) -> NoReturn:
    """Exit with the gravest code: bad input, then a refusal, then undecided."""
    codes = set(exit_codes)
    raise typer.Exit(next((code for code in (2, 1, 3) if code in codes), 0))
