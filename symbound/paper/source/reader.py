"""From a file to a `Document`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symbound.files import MARKDOWN_SUFFIXES
from symbound.paper.source.document import Document
from symbound.paper.source.latex import LatexReader
from symbound.paper.source.markdown import MarkdownReader
from symbound.paper.source.sources import Sources


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Tokens form no cycles, and searching them for some would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def read_document(path: Path, *, encoding: str = "utf-8", root: Path | None = None) -> Document:
    """Read a LaTeX or Markdown paper, or a notebook. Other files are read only under its folder, or under `root`."""
    sources = Sources(path, root, encoding)
    if path.suffix.lower() in MARKDOWN_SUFFIXES:
        outline = MarkdownReader(sources).read(path)
    else:
        outline = LatexReader(sources).read(path)
    return outline.document(str(path), sources.texts)
