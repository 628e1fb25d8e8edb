"""A file of vectors as columns of text, of numbers or of lists, whatever its format."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError
from typoscope.formats.tables import GAPS

MAX_BYTES, MAX_ROWS, MAX_DIMENSIONS = 2**29, 100_000, 50_000

_NO_NUMBER = GAPS | {"nan", "None", "null", "-", "--"}
# As Python, NumPy, torch, R and PostgreSQL print a vector, or bare.
_LIST = re.compile(
    r"(?s)(?:\w+\()?[\[({]{1,4}(.*?)[\])}]{1,4}(?:, *\w+=.*)?|([-+.\d][-+.\deE\s,;]*)"
)
_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+(\.\d+)?")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(|\)")


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    cells: Sequence[str]  # as the file spells them, if it is text
    # [rows] or [rows, dimensions], with NaN for a fault. Text has no axis.
    numbers: NDArray[np.float64] = field(default_factory=lambda: np.array(np.nan))

    @property
    def is_text(self) -> bool:
        return self.numbers.ndim == 0

    @property
    def is_list(self) -> bool:
        return self.numbers.ndim == 2

    @staticmethod
    def is_gap(cell: str) -> bool:
        return cell in _NO_NUMBER


@dataclass
class Columns:
    name: str
    lines: Sequence[int] = ()  # of the rows, if the file has lines
    columns: list[Column] = field(default_factory=list)

    def place(self, row: int) -> str:
        return f"{self.name}:{self.lines[row]}" if self.lines else f"{self.name}, row {row + 1}"

    def add(self, heading: str, cells: Sequence[Any] | NDArray[Any]) -> None:
        """Cells are texts, numbers, lists of numbers or None. A column of gaps is left out."""
        first = next((cell for cell in cells if cell is not None), None)
        if isinstance(first, str | bytes):
            texts = (c.decode(errors="replace") if isinstance(c, bytes) else c for c in cells)
            self.add_texts(heading, ["" if text is None else str(text).strip() for text in texts])
        elif isinstance(first, list | np.ndarray):
            if not (len(first) and isinstance(first[0], str)):
                self._add_lists(heading, cells)
        elif isinstance(first, int | float | np.number | np.bool_):
            self.columns.append(Column(heading, [], np.array(cells, np.float64)))

    def add_texts(self, heading: str, cells: Sequence[str]) -> None:
        try:
            numbers = np.array(cells, np.float64)
        except ValueError:
            numbers = np.array(list(map(number_in, cells)))
        counted = int(np.isfinite(numbers).sum())
        filled = [] if counted == len(cells) else [c for c in cells if c not in _NO_NUMBER]
        if counted and counted >= len(filled) / 2:
            self.columns.append(Column(heading, cells, numbers))
        elif filled and sum(map(is_list, filled[:20])) >= len(filled[:20]) / 2:
            self._add_lists(heading, [self._list_in(cell, row) for row, cell in enumerate(cells)])
        elif filled or (not self.columns and "nan" in cells):  # Min Nan
            self.columns.append(Column(heading, cells))

    def _list_in(self, cell: str, row: int) -> list[float]:
        if "..." in cell:
            raise TyposcopeError(
                f"{self.place(row)}: `...` stands for most of this vector, which was printed and "
                "not saved. Write it with .tolist(), or save the vectors as Parquet or .npz."
            )
        return list(map(number_in, _items(cell)))

    def _add_lists(self, heading: str, cells: Sequence[Any] | NDArray[Any]) -> None:
        vectors = [np.asarray([] if c is None else c, np.float64) for c in cells]
        for row, vector in enumerate(vectors):
            if vector.squeeze().ndim > 1 or vector.size != vectors[0].size:
                raise TyposcopeError(
                    f"{self.place(row)}: this vector has the shape {vector.shape}, and the first "
                    f"{vectors[0].shape}. Give each language one list of numbers, all equally long."
                )
        self.columns.append(Column(heading, [], np.stack([vector.ravel() for vector in vectors])))


def number_in(cell: str) -> float:
    """NaN if it is no number. It may have a decimal comma."""
    with suppress(ValueError):
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    return np.nan


def is_list(cell: str) -> bool:
    if _THOUSANDS.fullmatch(cell):
        return False
    numbers = np.isfinite(list(map(number_in, _items(cell))))
    return numbers.sum() > len(numbers) / 2 and (len(numbers) > 1 or cell.startswith("["))


def _items(cell: str) -> list[str]:
    found = _LIST.fullmatch(cell)
    inside = _NUMPY_SCALAR.sub("", found[1] or found[2] or "") if found else ""
    return re.findall(r"[^\s,;]+", inside)


def require_size(name: str, rows: int, dimensions: int) -> None:
    if not 0 < rows <= MAX_ROWS or not 0 < dimensions <= MAX_DIMENSIONS:
        raise TyposcopeError(
            f"{name}: expected up to {MAX_ROWS:,} rows, each a language and up to "
            f"{MAX_DIMENSIONS:,} numbers, but found {rows:,} rows of {dimensions:,}."
        )
