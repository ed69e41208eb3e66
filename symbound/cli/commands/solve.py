"""`symbound eval`, `symbound optimize` and `symbound sample-size`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from symbound.cli.shared import FORMULA_ARGUMENT, Json, Settings, Timeout, finish, pairs, print_json
from symbound.errors import InputError, SymboundError

if TYPE_CHECKING:
    from symbound.api.solve import ParameterRange, SampleSize

_BOUND = "A bundled name, FILE.py:name, or a formula."
OneBound = Annotated[str, typer.Argument(metavar="BOUND", help=_BOUND)]
Bounds = Annotated[list[str], typer.Argument(metavar="BOUND...", help=_BOUND)]
Assume = Annotated[
    list[str] | None, typer.Option("--assume", metavar="RELATION", help="Limit a parameter. Repeatable.")
]
Integers = Annotated[
    list[str] | None, typer.Option("--integer", metavar="NAME", help="This parameter is an integer.")
]
Tune = Annotated[
    str | None, typer.Option("--tune", metavar="NAME", help="Choose this parameter afresh at each point.")
]


Latex = Annotated[
    bool, typer.Option("--latex", help="Print the result in LaTeX; for a theorem, as a corollary.")
]


def register(app: typer.Typer) -> None:
    app.command("eval", context_settings=FORMULA_ARGUMENT)(evaluate)
    app.command("optimize", context_settings=FORMULA_ARGUMENT)(optimize)
    app.command("sample-size", context_settings=FORMULA_ARGUMENT)(sample_size)


def evaluate(
    bound: OneBound, settings: Settings = None, timeout: Timeout = 10.0, as_json: Json = False
) -> None:
    """The value of a bound, rounded up, with each term's share."""
    from symbound.api import solve

    refuse_options([bound])
    _show(solve.evaluate(bound, pairs(settings), timeout=timeout), as_json)


def optimize(
    bound: OneBound,
    over: Annotated[str, typer.Option("--over", metavar="NAME", help="The parameter to choose.")],
    settings: Settings = None,
    assume: Assume = None,
    integer: Integers = None,
    compare: Annotated[
        str | None, typer.Option("--compare", metavar="FORMULA", help="Show what this choice loses.")
    ] = None,
    closed_form: Annotated[
        bool, typer.Option("--closed-form/--no-closed-form", help="With numbers, look for a formula too.")
    ] = True,
    latex: Latex = False,
    timeout: Timeout = 10.0,
    as_json: Json = False,
) -> None:
    """The best value of one parameter, in closed form or in numbers."""
    from symbound.api import solve

    refuse_options([bound])
    result = solve.optimize(
        bound,
        over,
        pairs(settings),
        assume=assume or (),
        integers=integer or (),
        compare=compare,
        closed_form=closed_form,
        timeout=timeout,
    )
    _show(_in_latex(result, as_json, timeout) if latex else result, as_json)
    finish([0 if result.certified else 3])


def sample_size(
    bounds: Bounds,
    target: Annotated[str, typer.Option("--target", metavar="VALUE", help="The most that the bound may be.")],
    settings: Settings = None,
    solve_for: Annotated[
        str | None, typer.Option("--for", metavar="NAME", help="Solve for this parameter, not for n.")
    ] = None,
    tune: Tune = None,
    assume: Assume = None,
    integer: Integers = None,
    symbolic: Annotated[bool, typer.Option("--symbolic", help="Give a formula for n.")] = False,
    slack: Annotated[bool, typer.Option("--slack", help="Show what each weakening step costs.")] = False,
    latex: Latex = False,
    timeout: Timeout = 10.0,
    as_json: Json = False,
) -> None:
    """The least n from which on a bound meets a target. Several bounds give a table."""
    from symbound.api import solve
    from symbound.api.bounds import read_bounds, read_formula
    from symbound.solve.comparing import common_quantity

    refuse_options(bounds)
    if latex and (len(bounds) > 1 or slack or solve_for not in (None, "n")):
        raise InputError("--latex prints the sample size of one bound, without --slack or --for.")
    goal = read_formula(target, "The target")
    ready = read_bounds(bounds, pairs(settings), assume or (), integer or (), [target])
    outcomes: list[tuple[str, SampleSize | ParameterRange | SymboundError]] = []
    for bound in ready:
        try:
            found = solve.sample_size(
                bound, goal, solve_for=solve_for, tune=tune, symbolic=symbolic, slack=slack, timeout=timeout
            )
            if latex:
                print(_in_latex(found, as_json, timeout))
                finish([0 if found.certified else 3])
            outcomes.append((bound.name, found))
        except SymboundError as error:
            if len(ready) == 1:
                raise
            outcomes.append((bound.name, error))
    if len(ready) > 1 and not as_json and (quantity := common_quantity(ready)):
        print(f"The target {goal} is for {quantity}.")
    if as_json or len(ready) == 1:
        for name, outcome in outcomes:
            failed = isinstance(outcome, SymboundError)
            _show(
                {"name": name, "n": None, "certified": False, "error": str(outcome)} if failed else outcome,
                as_json,
            )
    elif symbolic or slack:
        print("\n\n".join(f"{name}\n{outcome}" for name, outcome in outcomes))
    else:
        _print_table(outcomes)
    finish(o.exit_code if isinstance(o, SymboundError) else 0 if o.certified else 3 for _, o in outcomes)


def _in_latex(result: object, as_json: bool, timeout: float) -> str:
    from symbound.api.latex import latex

    if as_json:
        raise InputError("Choose one of --latex and --json.")
    return latex(result, timeout=timeout).rstrip()


def refuse_options(bounds: list[str]) -> None:
    """A formula may begin with a minus, so a misspelt option arrives as a bound."""
    for bound in bounds:
        if bound.startswith("--"):
            raise InputError(f"There is no option {bound.partition('=')[0]}. See --help.")


def _print_table(outcomes: list[tuple[str, SampleSize | ParameterRange | SymboundError]]) -> None:
    from symbound.api.solve import SampleSize
    from symbound.solve.guarantee import remarks

    sizes = [outcome.n for _, outcome in outcomes if isinstance(outcome, SampleSize) and outcome.n]
    name_width = max(len("bound"), *(len(name) for name, _ in outcomes))
    width = len(str(max(sizes, default=0)))
    if sizes:
        print(f"{'bound':<{name_width}}  {'n':>{width}}")
    for name, outcome in outcomes:
        if isinstance(outcome, SampleSize):
            notes = ["certified" if outcome.certified else "enough, but not proved the least"]
            notes += [f"{parameter} = {choice}" for parameter, choice in outcome.tuned.items()]
            print(f"{name:<{name_width}}  {outcome.n:>{width}}  {', '.join(notes)}")
        else:
            print(f"{name:<{name_width}}  {f'{chr(45):>{width}}  ' if sizes else ''}{outcome}")
    for name, outcome in outcomes:
        for line in remarks(outcome.guarantee, outcome.notes) if isinstance(outcome, SampleSize) else ():
            print(f"{name}: {line}")


def _show(result: object, as_json: bool) -> None:
    if not as_json:
        print(result)
    elif isinstance(row := as_json_value(result), Mapping):
        print_json(row)


def as_json_value(value: object) -> object:
    """A result's public fields as JSON. Formulas and decimals are strings."""
    from symbound.formula.nodes import Expr, Relation

    if is_dataclass(value) and not isinstance(value, Expr | Relation):
        return {
            f.name: as_json_value(getattr(value, f.name)) for f in fields(value) if not f.name.startswith("_")
        }
    if isinstance(value, Mapping):
        return {key: as_json_value(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(as_json_value, value))
    return value if value is None or isinstance(value, int | float) else str(value)
