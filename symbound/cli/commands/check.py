"""`symbound check`, `list` and `show`."""

import atexit
import gc
import os
import sys
import textwrap
from contextlib import AbstractContextManager, closing, nullcontext, redirect_stdout
from enum import StrEnum
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbound.cli.check_output import Format, Output
from symbound.cli.shared import Cache, Encoding, FactFiles, Json, PaperJobs, Root, Timeout, finish, print_json
from symbound.collector import collecting_seldom
from symbound.errors import InputError
from symbound.files import PAPER_SUFFIXES

if TYPE_CHECKING:
    from symbound.api.paper import PaperReport

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[NAME | FILE.py | FILE.tex | ARCHIVE | DIR]...", help="With none, every bundled result."
    ),
]


class FailOn(StrEnum):
    REFUTED = "refuted"
    SUSPECT = "suspect"


def check(
    targets: Targets = None,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Print only verdicts and what failed.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="List each claim that a step gave the prover.")
    ] = False,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Exit 3 unless every result, and every step of a paper, is proved."),
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a paper's report as one web page.")
    ] = None,
    encoding: Encoding = "utf-8",
    root: Root = None,
    facts: FactFiles = None,
    timeout: Timeout = 10.0,
    jobs: PaperJobs = None,
    cache: Cache = True,
    form: Annotated[
        Format | None, typer.Option("--format", help="Print for people, for programs, or for a CI service.")
    ] = None,
    fail_on: Annotated[
        FailOn, typer.Option(help="The mildest status of a step that exits 1.")
    ] = FailOn.REFUTED,
    as_json: Json = False,
) -> None:
    """Check derivations or a paper, step by step."""
    from symbound.prover.decide import checked_timeout, start_workers

    timeout = checked_timeout(timeout)
    if as_json and form not in (None, Format.JSON):
        raise InputError(f"--json and --format {form} ask for different output. Give one.")
    start_workers()
    atexit.register(
        gc.freeze
    )  # To search a paper's objects for cycles at the end takes a tenth of a warm run.
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html takes the name of the page to write, which ends in .html, not {html}.")
    output = Output(Format.JSON if as_json else form or Format.TEXT, quiet=quiet, explain=explain)
    codes: list[int] = []
    papers: list[PaperReport] = []

    def refuse(error: InputError) -> None:
        output.refusal(error)
        codes.append(error.exit_code)

    @collecting_seldom()
    def check_some_papers(paths: list[str]) -> None:
        from symbound.api.paper import check_papers
        from symbound.cli.paper_report import progress_bar

        reports = check_papers(
            paths,
            timeout=timeout,
            encoding=encoding,
            root=root,
            watch=progress_bar,
            jobs=jobs,
            cache=cache,
            facts=facts or (),
        )
        with closing(reports):
            for report in reports:
                if isinstance(report, InputError):
                    refuse(report)
                    continue
                output.paper(report)
                papers.extend([report] if html else [])
                codes.append(report.exit_code(strict))
                codes.append(int(any(step.status.value == fail_on.value for step in report.steps)))

    def check_a_proof(target: str) -> None:
        from symbound.api.check import derivations_in

        # Whatever a proof file prints must not mix with the report.
        with redirect_stdout(sys.stderr):
            derivations = list(derivations_in(target, timeout))
        for derivation in derivations:
            output.derivation(derivation)
            codes.append(3 if strict and derivation.status == "conditional" else derivation.exit_code)

    pending = list(targets or _bundled())
    with _checking_ahead(pending, timeout):
        while pending:
            target = pending.pop(0)
            try:
                if _is_a_paper(target):
                    # A proof file may write a paper, so none is read before the targets ahead of it are done.
                    others = [*takewhile(_is_a_paper, pending)]
                    del pending[: len(others)]
                    check_some_papers([target, *others])
                elif (members := _members(target)) == [target]:
                    check_a_proof(target)
                else:
                    pending[:0] = members
            except InputError as error:
                refuse(error)
    output.close()
    if html and 2 not in codes and not papers:
        raise InputError("--html reports on papers, and none was given.")
    if html and papers:
        from symbound.api.paper import paper_html
        from symbound.files import write_whole

        write_whole(html, paper_html(*papers))
    finish(codes)


def _is_a_paper(target: str) -> bool:
    return Path(target).suffix.lower() in PAPER_SUFFIXES and not os.path.isdir(target)


# These load the kernel and its rules, which the check of a paper does without.
def _bundled() -> list[str]:
    from symbound.api.catalogue import results

    return [listing.name for listing in results()]


def _members(target: str) -> list[str]:
    from symbound.api.check import members_of

    return list(map(str, members_of(target)))


def _checking_ahead(targets: list[str], timeout: float) -> AbstractContextManager[None]:
    if any(map(_is_a_paper, targets)):
        return nullcontext()
    from symbound.api.ahead import checking_ahead

    return checking_ahead(targets, timeout)


def list_results(as_json: Json = False) -> None:
    """List the bundled results, and what to pick each for."""
    from symbound.api.catalogue import NUMBERING, results

    width = max(len(listing.name) for listing in results())
    for listing in results():
        if as_json:
            shown = ("name", "title", "aliases", "note", "tighter", "needs")
            print_json({name: getattr(listing, name) for name in shown})
            continue
        aliases = f" ({', '.join(listing.aliases)})" if listing.aliases else ""
        is_unsaid = bool(listing.tighter) and f"`{listing.tighter}`" not in listing.note
        advice = listing.note + f" `{listing.tighter}` is tighter." * is_unsaid
        print(f"{listing.name:{width}}  {listing.title}{aliases}")
        print(textwrap.indent(textwrap.fill(advice, 108 - width, break_on_hyphens=False), " " * (width + 4)))
    if not as_json:
        print(f"\n{textwrap.fill(NUMBERING, 110)}")
        print(
            "`symbound show NAME` states a result. `symbound sample-size --target 1%` picks those that apply."
        )


def show(
    result: Annotated[str, typer.Argument(metavar="NAME", help="A bundled name or alias, or FILE.py:name.")],
    timeout: Timeout = 10.0,
    as_json: Json = False,
) -> None:
    """Show a result, its steps, and what it rests on."""
    from symbound.api import check
    from symbound.cli.derivation_report import derivation_fields, show_lines

    with redirect_stdout(sys.stderr):
        derivation = check.show(result, timeout=timeout)
    if as_json:
        print_json(derivation_fields(derivation))
    else:
        print(*show_lines(derivation), sep="\n")
    finish([derivation.exit_code])


def register(app: typer.Typer) -> None:
    app.command("check")(check)
    app.command("list")(list_results)
    app.command("show")(show)
