"""Writes the kernel's theorems into the library of facts. Run it after adding or changing a bundled result."""

import symbound
from symbound.facts.embedding.tables import library_text
from symbound.facts.files import LIBRARY


def text():
    return library_text(symbound.theorem(listing.name) for listing in symbound.results())


if __name__ == "__main__":
    (LIBRARY / "theorems.toml").write_text(text(), encoding="utf-8")
