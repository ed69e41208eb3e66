"""The bundled results, read from their files without running them."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the proofs inside the package, and a checkout holds them beside it.
PROOFS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"


@dataclass(frozen=True)
class Listing:
    """A bundled result. `note` says when to use it, and `file` is its proof."""

    name: str
    title: str
    aliases: tuple[str, ...]
    note: str
    file: Path


@cache
def results() -> tuple[Listing, ...]:
    """The bundled results: those with a numbered alias first, in its order, then the rest by name."""
    listings = [listing for path in sorted(PROOFS.glob("*.py")) for listing in _published_in(path)]
    return tuple(sorted(listings, key=lambda listing: (not listing.aliases, _number(listing), listing.name)))


def _number(listing: Listing) -> int:
    return int(listing.aliases[0].rpartition("-")[2]) if listing.aliases else 0


def _published_in(path: Path) -> list[Listing]:
    listings = []
    for statement in ast.parse(path.read_bytes()).body:
        match statement:
            case ast.Assign(value=ast.Call(func=ast.Name("publish"), args=[_, name], keywords=keywords)):
                given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords}
                aliases = tuple(given.get("aliases", ()))
                listings.append(Listing(ast.literal_eval(name), given["title"], aliases, given["note"], path))
    return listings


def listings_by_name() -> dict[str, Listing]:
    return {name: listing for listing in results() for name in (listing.name, *listing.aliases)}


def listing_named(name: str) -> Listing | None:
    return listings_by_name().get(name.strip().lower().replace("_", "-"))
