"""What `vectors` and `distances` return."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from typoscope.core.results import Record, Result
from typoscope.core.vectors import LanguageVectors
from typoscope.transfer.estimates import Dimension, Matrix, Status
from typoscope.transfer.languages import Identity

if TYPE_CHECKING:
    import pandas as pd

STATUSES = tuple(status.name.lower() for status in Status)


@dataclass(frozen=True, eq=False, repr=False)
class FeatureVectors(Result, LanguageVectors):
    """A vector for each language, named as it was asked for."""

    kinds: tuple[str, ...]
    lects: tuple[Identity, ...]
    dimensions: tuple[Dimension, ...]
    status: NDArray[np.int8]  # [languages, dimensions], as numbers; `status_frame()` has words

    def to_frame(self) -> "pd.DataFrame":
        """A row for each language, which is its index, and a column for each dimension."""
        return _frame(self.values, self.languages, self.columns)

    def status_frame(self) -> "pd.DataFrame":
        """In the same shape: `attested`, `measured`, `predicted` or `inapplicable`."""
        return _frame(np.array(STATUSES, object)[self.status], self.languages, self.columns)

    @property
    def columns(self) -> list[str]:
        """The names of the dimensions."""
        return [dimension.name for dimension in self.dimensions]

    def records(self) -> list[Record]:
        return _records(self.values, self.languages, self.columns)

    def _summary(self) -> str:
        return "of {:,} languages, {:,} dimensions: {}".format(
            *self.values.shape, "+".join(self.kinds)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Result):
    """Square tables, whose rows and columns are the languages as they were asked for."""

    languages: tuple[str, ...]
    kinds: tuple[str, ...]
    lects: tuple[Identity, ...]
    distances: Matrix  # from 0 to 1
    predicted: Matrix  # the share of each distance that rests on predicted values

    def to_frame(self) -> "pd.DataFrame":
        """The distances."""
        return _frame(self.distances, self.languages, self.languages)

    def predicted_frame(self) -> "pd.DataFrame":
        """The share of each distance that rests on predicted values."""
        return _frame(self.predicted, self.languages, self.languages)

    def records(self) -> list[Record]:
        return _records(self.distances, self.languages, self.languages)

    def _summary(self) -> str:
        return f"between {len(self.languages):,} languages: {'+'.join(self.kinds)}"


def _frame(cells: NDArray[Any], languages: Sequence[str], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(cells, pd.Index(languages, name="language"), list(columns), copy=True)


def _records(cells: Matrix, languages: Sequence[str], columns: Sequence[str]) -> list[Record]:
    rows = zip(languages, cells.tolist(), strict=True)
    return [{"language": key, **dict(zip(columns, row, strict=True))} for key, row in rows]
