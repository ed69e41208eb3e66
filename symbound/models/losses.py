"""Reading a user's loss matrix: one row an example, one column a hypothesis."""

import csv
import io
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from symbound.errors import InputError
from symbound.files import read_text
from symbound.models.arithmetic import Array

MOST_LOSSES = 50_000_000
MOST_BYTES = 500_000_000

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"}
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NAME_THEM = "name the columns in a first row, such as h1, h2"


@dataclass(frozen=True)
class LossMatrix:
    losses: Array
    has_header: bool = False


def read_losses(source: object, loss_range: float) -> LossMatrix:
    """From a CSV or .npy file, or an array. Each loss must lie in [0, loss_range]."""
    if not isinstance(source, str | os.PathLike):
        return _of_array(source, "the loss matrix", loss_range)
    path = Path(source)
    if path.suffix.lower() in (".npz", ".pkl", ".pickle", ".pt", ".xlsx", ".xls", ".ods", ".parquet"):
        raise InputError(f"Cannot read a {path.suffix} file. Save the losses as CSV, or with numpy.save.")
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} has more than {MOST_BYTES:,} bytes, the limit.")
    if path.suffix.lower() != ".npy":
        return _Sheet(str(path), read_text(path, advice="Save it as CSV UTF-8."), loss_range).read()
    try:
        # Mapping a file never unpickles, and gives its shape before it is read.
        stored = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except Exception as error:
        raise InputError(
            f"{path} is not a whole .npy file of numbers. Python objects are never loaded: "
            "save it with numpy.save(path, numpy.asarray(losses, float))."
        ) from error
    return _of_array(stored, str(path), loss_range)


def _of_array(source: object, name: str, loss_range: float) -> LossMatrix:
    try:
        array: Array = np.asanyarray(source)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"The entries of {name} must be real numbers, not {array.dtype.name}.")
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(
            f"Expected one row an example and one column a hypothesis, but {name} has shape {array.shape}."
        )
    _require_few(array.size, name)
    losses = np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan)).reshape(len(array), -1)
    _require_range(losses, loss_range, lambda row, column: f"In {name}, row {row + 1}, column {column + 1}")
    return LossMatrix(losses)


def _require_few(count: int, name: str) -> None:
    if count > MOST_LOSSES:
        raise InputError(f"There are more than {MOST_LOSSES:,} losses in {name}, the limit.")


def _require_range(losses: Array, loss_range: float, place: Callable[[int, int], str]) -> None:
    if not (losses.min() >= 0 and losses.max() <= loss_range):
        row, column = map(
            int, np.unravel_index(((losses >= 0) & (losses <= loss_range)).argmin(), losses.shape)
        )
        value = float(losses[row, column])
        if np.isnan(value):
            raise InputError(f"{place(row, column)}: the loss is missing.")
        raise InputError(f"{place(row, column)}: the loss {value!r} is outside [0, l] = [0, {loss_range:g}].")


def _number(cell: str) -> float | None:
    """NaN for a missing value, and None for text."""
    if cell.lower() in _MISSING:
        return np.nan
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def _counts(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(start + index) for index in range(len(cells))] for start in (0, 1))


class _Sheet:
    """Rows and columns are numbered as a spreadsheet shows them."""

    def __init__(self, name: str, text: str, loss_range: float) -> None:
        self.name, self.text, self.loss_range = name, text, loss_range
        # The last line holds numbers alone, so whatever else it has between them is the delimiter.
        last = text.rstrip().rpartition("\n")[2]
        self.delimiter = next((own for own in ";\t, " if own in last.strip(" ")), ",")
        self.header: list[str] = []
        self.skipped = self.header_row = self.counting_row = 0

    def place(self, row: int, column: int) -> str:
        column += self.skipped
        label = self.header[column] if column < len(self.header) else ""
        return f"In {self.name}, row {row}, column {column + 1}{f' ({label})' * bool(label)}"

    def read(self) -> LossMatrix:
        numbers: list[int] = []
        rows: list[Array] = []
        reader = csv.reader(io.StringIO(self.text), delimiter=self.delimiter, skipinitialspace=True)
        try:
            for number, raw in enumerate(reader, 1):
                cells = [cell.strip() for cell in raw]
                while cells and not cells[-1]:
                    cells.pop()
                if cells and (rows or self.header or not self.takes_header(number, cells)):
                    numbers.append(number)
                    rows.append(self.losses_in(number, cells))
                    _require_few(len(rows) * len(cells), self.name)
        except csv.Error as error:
            raise InputError(f"Cannot read line {reader.line_num} of {self.name}: {error}.") from error
        if not rows:
            raise InputError(f"There are no losses in {self.name}.")
        width = max(len(self.header) - self.skipped, *map(len, rows))
        _require_few(len(rows) * width, self.name)
        losses = np.full((len(rows), width), np.nan)
        for own, row in zip(losses, rows, strict=True):
            own[: len(row)] = row
        self.require_one_reading(losses, numbers)
        _require_range(losses, self.loss_range, lambda row, column: self.place(numbers[row], column))
        return LossMatrix(losses, bool(self.header))

    def takes_header(self, number: int, cells: list[str]) -> bool:
        """Whether the first row names the columns. Under an empty corner, the first column names the rows."""
        values = list(map(_number, cells))
        are_names = None in values and all(value is None or np.isnan(value) for value in values)
        if are_names or (not cells[0] and len(cells) > 3 and _counts(cells[1:])):
            # numpy.savetxt opens its header with "# ".
            self.header = cells[1:] if cells[0] == "#" and self.delimiter == " " else cells
            self.header_row, self.skipped = number, int(not cells[0])
        elif _counts(cells):
            self.counting_row = number
            if len(cells) > 2:
                raise self.header_or_losses(number)
        return bool(self.header)

    def losses_in(self, number: int, cells: list[str]) -> Array:
        if self.header and len(cells) > len(self.header):
            raise InputError(
                f"In {self.name}, row {number} has {len(cells)} cells, but the header has {len(self.header)}. "
                "Remove any title above the header. Decimal commas need semicolons between the columns."
            )
        cells = cells[self.skipped :]
        if self.loss_range >= 1000:
            self.require_no_grouping(number, cells)
        try:
            return np.array([float(cell.replace(",", ".")) for cell in cells])
        except ValueError:
            values = list(map(_number, cells))
        if None in values:
            column = values.index(None)
            raise InputError(
                f"{self.place(number, column)}: {cells[column][:40]!r} is not a number. The file may hold only "
                "losses, under at most one row of names, none of which is a number."
            )
        return np.array(values)

    def require_no_grouping(self, number: int, cells: list[str]) -> None:
        for column, cell in enumerate(cells):
            if _GROUPED.fullmatch(cell) and ("," in cell or self.delimiter == ";"):
                raise InputError(
                    f"{self.place(number, column)}: {cell} may be a decimal, or thousands. "
                    "Save the file with decimal points, commas between columns, and no thousands separators."
                )

    def require_one_reading(self, losses: Array, numbers: list[int]) -> None:
        """With one or two columns, some files can be read in two ways."""
        if (
            losses.shape[1] == 1
            and (gaps := np.flatnonzero(np.diff([self.header_row or numbers[0], *numbers]) > 1)).size
        ):
            raise InputError(
                f"{self.place(numbers[gaps[0]] - 1, 0)}: the loss is missing, or the row is blank. "
                "With one column these look alike, so fill it in or remove it."
            )
        if losses.shape[1] != 2 or self.header or np.isin(losses[~np.isnan(losses)], (0, 1)).all():
            return
        if self.delimiter == "," and "." not in self.text and '"' not in self.text:
            raise InputError(
                f"{self.name} may be one column with decimal commas, or two columns of whole numbers. "
                f"For one, use decimal points; for two, {_NAME_THEM}."
            )
        if self.counting_row:
            raise self.header_or_losses(self.counting_row)

    def header_or_losses(self, number: int) -> InputError:
        return InputError(
            f"In {self.name}, row {number} counts the columns, so it may be a header or losses. "
            f"To say which, {_NAME_THEM}."
        )
