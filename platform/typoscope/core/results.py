"""What the public functions return: a result with a table, and a list of such results."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, SupportsIndex, TypeVar, overload

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, str | int | float | bool | None]

_MOST_SHOWN = 5


class Result(ABC):
    """A dataclass that derives from this needs `repr=False`, to keep the short repr."""

    @abstractmethod
    def records(self) -> list[Record]:
        """The rows of `to_frame()`, each by column."""

    @abstractmethod
    def _summary(self) -> str:
        """Part of a line that says what the result is of, and how large."""

    def to_frame(self) -> "pd.DataFrame":
        """The result as a pandas data frame."""
        return _frame([self])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._summary()}>"


R = TypeVar("R", bound=Result)


class Results(list[R]):
    """A list with one result for each corpus or language, in the order in which they were given."""

    def records(self) -> list[Record]:
        """The rows of `to_frame()`, each by column."""
        return [record for result in self for record in result.records()]

    def to_frame(self) -> "pd.DataFrame":
        """The rows of all the results, in one pandas data frame."""
        return _frame(self)

    @overload
    def __getitem__(self, index: SupportsIndex) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> "Results[R]": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "R | Results[R]":
        if isinstance(index, slice):
            return Results(super().__getitem__(index))
        return super().__getitem__(index)

    def __repr__(self) -> str:
        lines = [repr(result) for result in self[:_MOST_SHOWN]]
        if len(self) > _MOST_SHOWN:
            lines.append(f"... and {len(self) - _MOST_SHOWN:,} more")
        return "[" + ",\n ".join(lines) + "]"


def _frame(results: Iterable[Result]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame([record for result in results for record in result.records()])
