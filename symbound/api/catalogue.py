"""The bundled results, read from their files without running them."""

import ast
import math
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the proofs inside the package, and a checkout holds them beside it.
PROOFS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"
_IDLE_WORDS = frozenset({"bound", "inequality", "theorem", "lemma", "the", "for"})
NUMBERING = (
    "The numbers in aliases such as theorem-8 are symbound's own labels for its six main results. "
    "They are not references to a book or a paper."
)


@dataclass(frozen=True)
class Listing:
    """A bundled result. `note` says when to use it, and `file` is its proof. The rest is as in `publish`."""

    name: str
    title: str
    aliases: tuple[str, ...]
    note: str
    file: Path
    assumes: str = ""
    tighter: str = ""
    needs: tuple[str, ...] | None = None


@cache
def results() -> tuple[Listing, ...]:
    """The bundled results: those with a numbered alias first, in its order, then the rest by name."""
    listings = [listing for path in sorted(PROOFS.glob("*.py")) for listing in _published_in(path)]
    return tuple(sorted(listings, key=lambda listing: (_number(listing), listing.name)))


def _number(listing: Listing) -> float:
    endings = (alias.rpartition("-")[2] for alias in listing.aliases)
    return next((int(ending) for ending in endings if ending.isdigit()), math.inf)


def _published_in(path: Path) -> list[Listing]:
    listings = []
    source = path.read_text(encoding="utf-8")
    # Every command reads the list, and the steps before the first result are most of a file.
    start = source.rfind("\n", 0, source.find("= publish("))
    for statement in ast.parse(source[start:]).body:
        match statement:
            case ast.Assign(value=ast.Call(func=ast.Name("publish"), args=[_, name], keywords=keywords)):
                given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords}
                aliases = tuple(given.get("aliases", ()))
                needs = tuple(given["needs"]) if "needs" in given else None
                first = (ast.literal_eval(name), given["title"], aliases, given["note"], path)
                listings.append(Listing(*first, given.get("assumes", ""), given.get("tighter", ""), needs))
    return listings


def listings_by_name() -> dict[str, Listing]:
    return {name: listing for listing in results() for name in (listing.name, *listing.aliases)}


def nearest_results(name: str) -> list[Listing]:
    """The result whose name it misspells, or else those that its words occur in, the likeliest first."""
    by_name, wanted = listings_by_name(), set(re.findall(r"[^\W_]{3,}", name.lower())) - _IDLE_WORDS
    if close := get_close_matches(name.lower(), by_name, n=1, cutoff=0.8):
        return [by_name[close[0]]]

    def merit(listing: Listing) -> int:
        texts = (f"{listing.name} {listing.title}", listing.note, listing.file.read_text(encoding="utf-8"))
        places = [re.findall(r"[^\W_]+", text.lower()) for text in texts]
        found = sum(
            bool(get_close_matches(word, words, cutoff=0.85)) for word in wanted for words in places[:2]
        )
        found += sum(word in places[2] for word in wanted)
        # What can be compared with others is what most users are after.
        return found and 2 * found + 3 * (listing.needs is not None) - bool(listing.tighter)

    merits = {listing: merit(listing) for listing in results()}
    likeliest = [listing for listing in sorted(merits, key=lambda own: -merits[own]) if merits[listing]]
    return likeliest[:5] or [by_name[own] for own in get_close_matches(name.lower(), by_name, n=1)]


def listing_named(name: str) -> Listing | None:
    return listings_by_name().get(name.strip().lower().replace("_", "-"))
