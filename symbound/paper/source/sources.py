"""The files of a paper: finding them, and reading only those that may be read."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from symbound.errors import InputError
from symbound.files import MARKDOWN_SUFFIXES, NOTEBOOK_SUFFIX, PANDOC_SUFFIXES, is_archive, read_source
from symbound.paper.source.archives import archive_around, files_in
from symbound.tex.macros.standard import DISPLAYS

MAX_FILE_BYTES = 5_000_000
MAX_PAPER_BYTES = 20_000_000
MAX_READS = 2_000
MAX_DEPTH = 20


_CLASS = re.compile(
    rb"^[^%\n]{0,200}?\\documentclass\s*(?:\[[^\]]{0,2000}\])?\s*\{\s*([^}\s]*)", re.MULTILINE
)
_CLASSES_OF_PARTS = (b"subfiles", b"standalone")
_NOT_SOURCES = ("node_modules", "_build", "_book", "_site", "_freeze", "__MACOSX")
_HAS_MATHS = re.compile(
    rb"\$\$|(?:```|~~~|:::) *\{?(?:math|include)|\{\{< *include|^[ \t>\"]*\\+\[|\\begin\{(?:%s)"
    % "|".join(sorted(DISPLAYS)).encode(),
    re.MULTILINE,
)


class Sources:
    def __init__(
        self, main: Path, root: Path | None, encoding: str, unsaved: Mapping[Path, str] | None = None
    ) -> None:
        """`unsaved` has the text of files that are open in an editor."""
        if root is not None and not root.is_dir():
            raise InputError(f"--root must be a folder, and {root} is not one.")
        self._archive = archive_around(main)
        self._held: dict[Path, bytes | str] = {_real(path): text for path, text in (unsaved or {}).items()}
        if self._archive:
            self._held |= {
                _real(self._archive) / name: content
                for name, content in files_in(self._archive, _limit).items()
            }
        self.folder = main.parent
        self.root = self._archive or root or self.folder
        self.texts: dict[str, str] = {}
        self.open_files: list[Path] = []
        """Those being read, outermost first."""
        self._encoding = encoding
        self._looked_for: dict[tuple[Path, str], bool] = {}
        self._bytes = self._reads = 0

    def find(
        self, names: Iterable[str], folders: Sequence[Path] = (), *, nearest_first: bool = False
    ) -> Path | None:
        """The first name that is a file: beside the main file, in one of the folders, or in the root.

        TeX looks beside the main file first. With `nearest_first`, the folders come before it.
        """
        outside = None
        for name in names:
            for folder in (*(folders if nearest_first else ()), self.folder, *folders, self.root):
                path = Path(os.path.normpath(folder / name))
                if "\0" in name or not self._is_inside(path):
                    outside = outside or (path if folder == self.folder and "\0" not in name else None)
                elif self.is_file(path):
                    return path
        if outside:
            raise InputError(
                f"{outside} is not read, since it lies outside {os.path.abspath(self.root)}. "
                + ("Put it in the archive." if self._archive else "Name a folder that holds it with --root.")
            )
        return None

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path) or (
            bool(self._held) and "\0" not in str(path) and _real(path) in self._held
        )

    def holds(self, folder: Path, name: str) -> bool:
        """`is_file`, for a name that comes up again and again."""
        if (folder, name) not in self._looked_for:
            self._looked_for[folder, name] = self.is_file(folder / name)
        return self._looked_for[folder, name]

    def _is_inside(self, path: Path) -> bool:
        """Whether the path is in the root or beside the main file, once links are followed."""
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(os.path.realpath(folder)) for folder in (self.root, self.folder))

    @contextmanager
    def opened(self, path: Path) -> Iterator[None]:
        self.open_files.append(path)
        try:
            yield
        finally:
            self.open_files.pop()

    def take_in(self, path: Path) -> str:
        """The text of a file that the file being read asks for."""
        for index, outer in enumerate(self.open_files):
            if outer.samefile(path) if outer.exists() and path.exists() else _real(outer) == _real(path):
                circle = " → ".join(file.name for file in (*self.open_files[index:], path))
                raise InputError(f"These files take each other in, in a circle: {circle}.")
        if len(self.open_files) > MAX_DEPTH:
            raise InputError(f"Files take each other in more than {MAX_DEPTH} deep.")
        return self.read(path)

    def read(self, path: Path) -> str:
        if not self.is_file(path):
            state = "is not a regular file" if os.path.exists(path) else "does not exist"
            raise InputError(f"{path} {state}.")
        held = self._held.get(_real(path))
        size = path.stat().st_size if held is None else len(held)
        if size > (limit := _limit(path)):
            amount = f"{size:,}" if held is None else f"at least {size:,}"
            raise InputError(f"{path} has {amount} bytes, and the limit for one file is {limit:,}.")
        self._bytes += size
        self._reads += 1
        if self._bytes > MAX_PAPER_BYTES or self._reads > MAX_READS:
            raise InputError(
                f"{path} is not read: a paper may take in {MAX_READS:,} files and {MAX_PAPER_BYTES:,} bytes."
            )
        text = held if isinstance(held, str) else read_source(path, self._encoding, held)
        self.texts[str(path)] = text
        return text


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _limit(path: Path) -> int:
    """A notebook may be larger, since it holds its pictures."""
    return MAX_PAPER_BYTES if path.suffix.lower() == NOTEBOOK_SUFFIX else MAX_FILE_BYTES


def root_documents(folder: Path) -> list[Path]:
    """The LaTeX files that start a document, and the Markdown files with displays, in a folder or an archive."""
    if is_archive(folder):
        held = files_in(folder, _limit)
        kept = (path for path in held if all(map(_may_hold_sources, path.parts[:-1])))
        return sorted(
            folder / path for path in kept if _may_be_a_root(path) and starts_document(path, held[path])
        )
    found = []
    inside = os.path.realpath(folder)
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _may_hold_sources(name)]
        for path in (Path(parent, name) for name in names):
            if Path(os.path.realpath(path)).is_relative_to(inside) and is_root_document(path):
                found.append(path)
    return sorted(found)


def _may_hold_sources(folder: str) -> bool:
    return not folder.startswith(".") and folder not in _NOT_SOURCES


def _may_be_a_root(path: Path) -> bool:
    suffix = path.suffix.lower()
    # Quarto and bookdown name so the parts that another file takes in.
    is_a_part = suffix in PANDOC_SUFFIXES and path.name.startswith("_")
    return suffix in (".tex", *MARKDOWN_SUFFIXES) and not is_a_part


def is_root_document(path: Path) -> bool:
    if not (_may_be_a_root(path) and os.path.isfile(path)):
        return False
    try:
        with path.open("rb") as file:
            return starts_document(path, file.read(_limit(path)))
    except OSError:
        return True  # Checking it names the cause.


def starts_document(path: Path, content: bytes) -> bool:
    # Without its zero bytes UTF-16 is recognised too, so that it gets its message about --encoding.
    content = content.replace(b"\0", b"")
    if path.suffix.lower() in MARKDOWN_SUFFIXES:
        return _HAS_MATHS.search(content) is not None
    match = _CLASS.search(content)
    return match is not None and match[1] not in _CLASSES_OF_PARTS
