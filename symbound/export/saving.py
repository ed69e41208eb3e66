"""Writes an export to a file, and replaces only an earlier export that nobody has edited."""

import codecs
import zlib
from pathlib import Path
from typing import Literal

from symbound.errors import InputError
from symbound.files import write_whole

Language = Literal["latex", "markdown", "python"]
_COMMENTS = {"latex": "% {}", "markdown": "\n<!-- {} -->", "python": "# {}"}


def save(path: Path, text: str, language: Language) -> None:
    new = text.encode()
    old = path.read_bytes().replace(b"\r\n", b"\n").rstrip() if path.is_file() else b""
    if old not in (b"", new) and not _is_unedited(old):
        raise InputError(
            f"{path} holds text that symbound did not write, and this would replace it. "
            "Write to another file, or delete that one first."
        )
    write_whole(path, _stamped(new, language) + b"\n")


def save_csv(path: Path, text: str) -> None:
    """CSV has no comment to hold a checksum, so an earlier table is known by its header."""
    old = path.read_bytes().removeprefix(codecs.BOM_UTF8).strip() if path.is_file() else b""
    if old and old.splitlines()[0] != text.encode().splitlines()[0]:
        raise InputError(
            f"{path} holds other columns than this table, and this would replace it. "
            "Write to another file, or delete that one first."
        )
    write_whole(path, text + "\n")


def _stamped(text: bytes, language: str) -> bytes:
    stamp = _COMMENTS[language].format(f"Written by symbound, checksum {zlib.crc32(text):08x}")
    return text + b"\n" + stamp.encode()


def _is_unedited(content: bytes) -> bool:
    return any(
        content == _stamped(content.rsplit(b"\n", 1 + comment.count("\n"))[0], language)
        for language, comment in _COMMENTS.items()
    )
