"""What holds for every command: no option is dropped, and output that cannot be written is an error."""

import inspect
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption

from symbound.cli.examples import EXAMPLES, OVERVIEW, lines
from symbound.errors import InputError

# What a shell reports for a program whose reader has gone, as `head` does.
_BROKEN_PIPE = 141
_PLAIN_ARGUMENTS = "symbound.arguments"
_TAKE_A_LONE_FORMULA = ("read", "latex")
"""For these, -h is minus h."""


def _plain_arguments(command: Any, args: list[str]) -> dict[str, object] | None:
    """Those of the command's function, if only targets, flags and a folder for --root are given."""
    root: dict[str, object] = {}
    if "--root" in args[:-1] and os.access(args[(at := args.index("--root")) + 1], os.R_OK):
        root, args = {"root": Path(args[at + 1])}, [*args[:at], *args[at + 2 :]]
    flags = {
        spelling: (option.name or "", spelling in option.opts)
        for option in command.params
        if isinstance(option, TyperOption) and option.is_flag
        for spelling in (*option.opts, *option.secondary_opts)
    }
    targets = [arg for arg in args if arg not in flags]
    if any(target.startswith("-") for target in targets):
        return None
    return {"targets": targets, **root, **dict(flags[arg] for arg in args if arg in flags)}


class Program(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args[:1] == ["check"] and (plain := _plain_arguments(self.commands["check"], args[1:])):
            # To convert any option, even an absent --help, Typer loads pydantic, which takes a tenth of a second.
            ctx.meta[_PLAIN_ARGUMENTS], ctx.help_option_names = plain, []
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(lines(OVERVIEW))


class Command(TyperCommand):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        super().format_epilog(ctx, formatter)
        formatter.write(lines(EXAMPLES.get(self.name or "", ())))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args == ["-h"] and self.name not in _TAKE_A_LONE_FORMULA:
            args = ["--help"]
        if _PLAIN_ARGUMENTS in ctx.meta:
            return []
        _, _, occurrences = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(occurrences).items():
            if count > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                raise InputError(f"{max(option.opts, key=len)} is given {count} times. Give it once.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        # Typer would turn a broken pipe into exit code 1, which is for a refutation.
        with delivering_output():
            if self.callback and _PLAIN_ARGUMENTS in ctx.meta:
                return inspect.unwrap(self.callback)(**ctx.meta[_PLAIN_ARGUMENTS])
            return super().invoke(ctx)


@contextmanager
def delivering_output() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.filename is not None:
            raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from error
        discard_unwritten(1)
        if isinstance(error, BrokenPipeError):
            sys.exit(_BROKEN_PIPE)
        raise InputError(f"Cannot write the output: {error.strerror}.") from error


def discard_unwritten(descriptor: int) -> None:
    """Python flushes a standard stream again as it exits, and would report a second failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
