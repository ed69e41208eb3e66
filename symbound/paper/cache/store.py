"""The cache on disk: rows of JSON in one SQLite file. Whatever goes wrong with it costs time and nothing else."""

import json
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

MAX_BYTES = 100_000_000
_VARIANTS = 4
"""So many contexts of one step are tried, the newest first."""
_WAIT_SECONDS = 2
_LIBRARIES = ("flint", "numpy", "z3")
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cache_file() -> Path:
    folder = os.environ.get("SYMBOUND_CACHE_DIR") or platformdirs.user_cache_dir("symbound", appauthor=False)
    return Path(folder, "verdicts.sqlite")


@cache
def code_version() -> str:
    """Changes with any file of this package, and with the installation of a library that verdicts rest on."""
    digest = blake2b(sys.version.encode(), digest_size=16)
    for parent, folders, names in os.walk(Path(__file__).parents[2]):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            with suppress(OSError):  # An editor's lock file may be a link to nothing.
                digest.update(Path(parent, name).read_bytes())
    for library in _LIBRARIES:
        spec = find_spec(library)
        assert spec and spec.origin
        # The folder that holds a package names each version that is installed beside it.
        installed = Path(spec.origin).parents[1].glob(f"*{library}*.dist-info")
        digest.update(f"{sorted(each.name for each in installed) or spec.origin}".encode())
    return digest.hexdigest()


class Store:
    """It is used by one thread. Several processes may share its file."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._is_writable = True
        with suppress(OSError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def _tolerating(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self.close()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                with suppress(OSError):
                    self._file.unlink()
            elif getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                self._is_writable = False

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._file, _WAIT_SECONDS, isolation_level=None)
            self._connection.executescript(
                "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
                "CREATE TABLE IF NOT EXISTS verdicts (step, context, made, entry, UNIQUE (step, context))"
            )
        return self._connection

    def entries(self, step: str) -> Iterator[Any]:
        rows = []
        with self._tolerating():
            query = "SELECT entry FROM verdicts WHERE step = ? ORDER BY made DESC LIMIT ?"
            rows = self._connected().execute(query, (step, _VARIANTS)).fetchall()
        for (packed,) in rows:
            # The checksum of zlib covers the key too, so a damaged row is never taken for another.
            with suppress(zlib.error, TypeError, ValueError):
                key, entry = json.loads(zlib.decompress(packed))
                if key == step:
                    yield entry

    def add(self, step: str, context: str, entry: object) -> None:
        if not self._is_writable:
            return
        packed = zlib.compress(json.dumps([step, entry], separators=(",", ":")).encode(), 1)
        with self._tolerating():
            connection = self._connected()
            connection.execute(
                "REPLACE INTO verdicts VALUES (?, ?, ?, ?)", (step, context, time.time(), packed)
            )
            used = "(page_count - freelist_count) * page_size"
            pragmas = "pragma_page_count(), pragma_freelist_count(), pragma_page_size()"
            if connection.execute(f"SELECT {used} FROM {pragmas}").fetchone()[0] > MAX_BYTES:
                oldest = (
                    "SELECT rowid FROM verdicts ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM verdicts)"
                )
                connection.execute(f"DELETE FROM verdicts WHERE rowid IN ({oldest})")

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()
