"""The data sets that typoscope can fetch, and which of them are at hand."""

from typoscope.core.results import Record, Result, Results
from typoscope.datasets.catalogue import CATALOGUE, data_folder, is_present
from typoscope.formats.storage import Address


class DataSetEntry(Result, Record):
    """A dict of `name`, `title`, `version`, `licence`, `source`, `folder` and `present`."""

    def records(self) -> list[Record]:
        return [dict(self)]

    def _summary(self) -> str:
        return f"{self['name']}: {self['title']}, {'present' if self['present'] else 'missing'}"


def list_data(*, data: "Address | None" = None) -> Results[DataSetEntry]:
    """Describe each public data set, and say whether it is present. Nothing is downloaded.

    Args:
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    return Results(
        DataSetEntry(
            {key: getattr(entry, key) for key in ("name", "title", "version", "licence", "source")},
            folder=str(data_folder(data) / name),
            present=is_present(name, data=data),
        )
        for name, entry in CATALOGUE.items()
    )
