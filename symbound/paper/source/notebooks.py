"""The Markdown cells of a Jupyter notebook, placed in the notebook's own JSON text."""

import json
import re
from collections.abc import Iterator

from symbound.errors import InputError
from symbound.paper.source.excerpts import Excerpt
from symbound.tex.tokens import BAD_BYTE

_STRING = re.compile(r'"(?P<inside>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*+:)?')
_PIECE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")


def markdown_cells(notebook: Excerpt) -> list[Excerpt]:
    try:
        json.loads(notebook.text)
        # A JSON parser keeps no positions, so each string is first replaced by its own.
        placed = _STRING.sub(
            lambda found: found[0] if found["colon"] else f'"{found.start()}"', notebook.text
        )
        return [
            notebook.joined(piece for start in _as_list(cell["source"]) for piece in _pieces(notebook, start))
            for cell in json.loads(placed)["cells"]
            if "".join(text for text, _ in _pieces(notebook, cell["cell_type"])) == "markdown"
        ]
    except json.JSONDecodeError as error:
        raise InputError(
            f"{notebook.place(error.pos)}: The notebook is not valid JSON: {error.msg}."
        ) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError(
            f"{notebook.place(0).file} is not a notebook of format 4, which has a list of cells, "
            "each with a cell_type and a source. Open it in Jupyter and save it again."
        ) from None


def _as_list(source: str | list[str]) -> list[str]:
    return [source] if isinstance(source, str) else source


def _pieces(notebook: Excerpt, start: str) -> Iterator[tuple[str, int]]:
    """The decoded runs and escapes of the string that starts here, each with its index."""
    string = _STRING.match(notebook.text, int(start)) if isinstance(start, str) else None
    if string is None:
        raise TypeError(start)
    for piece in _PIECE.finditer(notebook.text, *string.span("inside")):
        yield _NO_CHARACTER.sub(BAD_BYTE, json.loads(f'"{piece[0]}"')).replace("\r", ""), piece.start()
