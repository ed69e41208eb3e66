"""`symbound facts`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from symbound.cli.shared import FactFiles, Json, print_json
from symbound.errors import InputError

if TYPE_CHECKING:
    from symbound.api.facts import NamedFact


def register(app: typer.Typer) -> None:
    app.command("facts")(command)


def command(
    word: Annotated[str, typer.Argument(metavar="[WORD]", help="Show in full the facts that it names.")] = "",
    files: FactFiles = None,
    as_json: Json = False,
) -> None:
    """List the facts that a paper's steps may be confirmed from."""
    from symbound.api.facts import list_facts

    found = list_facts(word, files=files or ())
    if not found:
        raise InputError(
            f"No fact has {word!r} in its name, title or aliases. `symbound facts` lists them all."
        )
    width = max(len(fact.name) for fact in found)
    for fact in found:
        if as_json:
            fields = (
                "name",
                "title",
                "aliases",
                "source",
                "trust",
                "random",
                "hypotheses",
                "every",
                "conclusion",
                "failure",
            )
            print_json({**{name: getattr(fact, name) for name in fields}, "letters": dict(fact.letters)})
        else:
            print(*_in_full(fact) if word else [f"{fact.name:{width}}  {fact.title}"], sep="\n")


def _in_full(fact: "NamedFact") -> Iterator[str]:
    yield f"{fact.name}: {fact.title}"
    yield from (f"    if {hypothesis}" for hypothesis in fact.hypotheses)
    chance = f", with probability at least 1 - {fact.failure}," if fact.failure else ""
    every = f" for every {' and '.join(fact.every)}," if fact.every else ""
    yield f"    then{chance}{every} {fact.conclusion}"
    yield f"    source: {fact.source}; {fact.trust}"
