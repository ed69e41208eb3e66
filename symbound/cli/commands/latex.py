"""`symbound latex`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbound.cli.shared import (
    FORMULA_ARGUMENT,
    Json,
    Settings,
    Timeout,
    finish,
    pairs,
    print_json,
    users_prints_aside,
)
from symbound.errors import InputError

if TYPE_CHECKING:
    from symbound.export.code.agreement import Agreement
    from symbound.export.saving import Language

# Each option, and those that make no sense beside it.
_CONFLICTS = {
    "--python": (
        "--proof",
        "--standalone",
        "--markdown",
        "--against",
        "--all",
        "--notation",
        "--symbol",
        "--width",
    ),
    "--markdown": ("--width",),
    "--algorithm": ("--proof", "--markdown", "--all", "--over"),
    "--against": ("--proof", "--all", "--over", "--target"),
    "--target": ("--all", "--over"),
    "--over": ("--all",),
}
_ONE_BOUND = ("--python", "--algorithm", "--against", "--target", "--over")


def register(app: typer.Typer) -> None:
    app.command(context_settings=FORMULA_ARGUMENT)(latex)


def latex(
    bounds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOUND...", help="Results by name or as FILE.py:name; or a formula; or FILE.py:function."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every bundled result.")] = False,
    proof: Annotated[
        bool, typer.Option("--proof", help="Add the proof, from the checked derivation.")
    ] = False,
    standalone: Annotated[
        bool, typer.Option("--standalone", help="A whole document, with what is trusted.")
    ] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Write Markdown. The default for -o FILE.md.")
    ] = False,
    settings: Settings = None,
    assume: Annotated[
        list[str] | None, typer.Option("--assume", metavar="RELATION", help="Assume this of the parameters.")
    ] = None,
    over: Annotated[
        str | None,
        typer.Option("--over", metavar="NAME", help="The bound at the best value of this parameter."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--target", metavar="T", help="The sample size that makes the bound at most T."),
    ] = None,
    notation: Annotated[
        Path | None, typer.Option("--notation", metavar="FILE", help="Your notation, as TOML.")
    ] = None,
    symbol: Annotated[
        list[str] | None,
        typer.Option("--symbol", metavar="NAME=LATEX", help="Print a symbol or operator so."),
    ] = None,
    width: Annotated[
        float | None, typer.Option("--width", metavar="POINTS", help="The width of a line. Default: 345.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option("--against", metavar="BOUND", help="Prove that the function computes this bound."),
    ] = None,
    python: Annotated[bool, typer.Option("--python", help="Write a plain Python function.")] = False,
    algorithm: Annotated[
        bool, typer.Option("--algorithm", help="Pseudo-code: of a function, or of a bound's sample size.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    timeout: Timeout = 10.0,
    as_json: Json = False,
) -> None:
    """Typeset a result with its proof, a formula, or a Python function."""
    from symbound.api import latex as api
    from symbound.api.catalogue import results

    markdown = markdown or (output is not None and output.suffix.lower() == ".md")
    _check_options(
        bounds or [],
        {
            **{"--all": everything, "--proof": proof, "--standalone": standalone, "--markdown": markdown},
            **{"--over": over, "--target": target, "--against": against, "--python": python},
            **{"--algorithm": algorithm, "--notation": notation, "--symbol": symbol, "--width": width},
        },
    )
    _protect_sources(output, [*(bounds or []), against or "", str(notation or "")])
    subject: object = results() if everything else bounds[0] if bounds and len(bounds) == 1 else bounds
    values, assumed = pairs(settings), assume or []
    agreement = None
    with users_prints_aside():
        if against is not None:
            with api.live_function(subject) as subject:
                agreement = api.check_function(subject, against, values, assume=assumed, timeout=timeout)
        elif over is not None:
            from symbound.api.solve import optimize

            subject = optimize(subject, over, values, assume=assumed, timeout=timeout)
        elif target is not None or (python and algorithm):
            subject = _sample_size(
                subject, target or "tau", values, assumed, timeout, symbolic=algorithm or python
            )
        if against or over or target or (python and algorithm):
            values, assumed = {}, []

        symbols = pairs(symbol, "--symbol")
        if python:
            text = api.python_source(subject, values, assume=assumed).rstrip("\n")
        elif markdown:
            text = api.markdown(
                subject,
                values,
                proof=proof,
                standalone=standalone,
                notation=notation,
                symbols=symbols,
                assume=assumed,
                timeout=timeout,
            )
        else:
            text = api.latex(
                subject,
                values,
                proof=proof,
                standalone=standalone,
                algorithm=algorithm,
                notation=notation,
                symbols=symbols,
                width=width,
                assume=assumed,
                timeout=timeout,
            )
    _deliver(
        text, agreement, output, "python" if python else "markdown" if markdown else "latex", as_json=as_json
    )


def _check_options(bounds: list[str], options: dict[str, object]) -> None:
    given = [name for name, value in options.items() if value]
    for unknown in (bound for bound in bounds if bound.startswith("--")):
        raise InputError(f"There is no option {unknown}. See `symbound latex --help`.")
    if bool(bounds) == ("--all" in given):
        raise InputError("Give a result, a formula or a function, or else --all.")
    for name in given:
        for other in (other for other in _CONFLICTS.get(name, ()) if other in given):
            raise InputError(f"{name} cannot go with {other}.")
        if name in _ONE_BOUND and len(bounds) > 1:
            raise InputError(f"{name} takes one bound, not {len(bounds)}.")


def _protect_sources(output: Path | None, references: list[str]) -> None:
    for reference in references if output is not None else ():
        if (
            output
            and output.resolve() in (Path(reference).resolve(), Path(reference.rpartition(":")[0]).resolve())
            and output.is_file()
        ):
            raise InputError(f"{output} is an input of this command. Write to another file.")


def _sample_size(
    subject: object,
    target: str,
    values: dict[str, str],
    assumed: list[str],
    timeout: float,
    *,
    symbolic: bool,
) -> object:
    """The least n if every parameter is set, and a formula if not."""
    from symbound.api.bounds import read_bounds, read_formula
    from symbound.api.solve import sample_size
    from symbound.formula.nodes import variables

    goal = read_formula(target, "The target")
    (bound,) = read_bounds([subject], values, assumed, also=[target])
    symbolic = symbolic or bool(bound.unset("n", *bound.tunable) or variables(bound.fill(goal)))
    return sample_size(subject, target, values, assume=assumed, symbolic=symbolic, timeout=timeout)


def _deliver(
    text: str, agreement: Agreement | None, output: Path | None, language: Language, *, as_json: bool
) -> None:
    """Code that differs from the bound is not typeset: the paper would then say something unchecked."""
    code = agreement.exit_code if agreement else 0
    if output is not None and not code:
        from symbound.export.saving import save

        save(output, text, language)
    if as_json:
        fields: dict[str, object] = {"text": text}
        if agreement:
            point = agreement.witness
            witness = None if point is None else {name: str(value) for name, value in point.items()}
            fields |= {"verdict": agreement.verdict, "witness": witness, "message": agreement.message}
        print_json(fields)
    else:
        if output is None and not code:
            print(text)
        if agreement:
            print(agreement, file=sys.stdout if code else sys.stderr)
    finish([code])
