"""Python objects as the files that would hold them, so that one reader checks both."""

import sys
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
    return value if len(repeated) == len(levels) else value.reset_index(allow_duplicates=True)


def csv_file(frame: "pd.DataFrame", name: str) -> MemoryFile:
    """Arrays in cells are written whole, where NumPy would cut them short."""
    listed = frame.copy(deep=False)
    for column, dtype in enumerate(frame.dtypes):
        if dtype.name == "object":
            listed.isetitem(column, frame.iloc[:, column].map(_plain))
    return text_file(listed.to_csv(index=False, lineterminator="\n"), name)


def text_file(text: str, name: str) -> MemoryFile:
    return MemoryFile(name, text.encode(errors="replace"))


def _plain(cell: object) -> object:
    if isinstance(cell, list | tuple):
        return [_plain(item) for item in cell]
    return cell.tolist() if hasattr(cell, "tolist") else cell
