"""Python objects as the files that would hold them, so that one reader checks both."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

from typoscope.formats.storage import MemoryFile

if TYPE_CHECKING:
    import pandas as pd


def as_frame(value: object) -> "pd.DataFrame | None":
    """A table of pandas, Polars or Arrow. An index that holds more than row numbers is a column."""
    if hasattr(value, "to_pandas"):
        value = value.to_pandas()
    # Importing pandas takes 0.3 s, and whoever holds a data frame has done so.
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(value, pandas.DataFrame):
        return None
    levels = [value.index.get_level_values(level) for level in range(value.index.nlevels)]
    if len(levels) == 1 and levels[0].name is None and levels[0].dtype.kind in "iu":
        return value.reset_index(drop=True)
    repeated = [level.name for level in levels if level.name and level.name in value.columns]
    value = value.reset_index(repeated, drop=True) if repeated else value
    if len(repeated) == len(levels):
        return value
    headings = [name or "" for name in value.index.names]  # as in CSV
    return value.reset_index(names=headings, allow_duplicates=True)


def csv_file(frame: "pd.DataFrame", name: str) -> MemoryFile:
    return text_file(with_plain_cells(frame).to_csv(index=False, lineterminator="\n"), name)


def text_file(text: str, name: str) -> MemoryFile:
    return MemoryFile(name, text.encode(errors="replace"))


def with_plain_cells(frame: "pd.DataFrame") -> "pd.DataFrame":
    """With lists in place of arrays and tensors, which are cut short when they are printed."""
    plain = frame.copy(deep=False)
    for column, dtype in enumerate(frame.dtypes):
        if dtype.name == "object":
            plain.isetitem(column, frame.iloc[:, column].map(plain_value))
    return plain


def plain_value(value: object) -> object:
    """In Python's own types, whether it comes from NumPy, torch or pandas."""
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    if isinstance(value, Mapping):
        return {key: plain_value(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value
