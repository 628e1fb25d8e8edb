"""The files of the SIGTYP 2020 shared task on predicting WALS features."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from typoscope.core.errors import TyposcopeError
from typoscope.core.typology import Feature, Lect, Typology
from typoscope.formats.cldf import MAX_TABLE_BYTES, coordinate, descent
from typoscope.formats.storage import Location

BLANK = "?"
_HEADER = "wals_code name latitude longitude genus family countrycodes features"


@dataclass(frozen=True)
class Entry:
    columns: tuple[str, ...]  # those before the features
    values: dict[str, str]  # by feature, such as `2 Average (5-6)` or BLANK

    @property
    def lect(self) -> Lect:
        key, name, latitude, longitude, genus, family, _ = self.columns
        family, place = descent(family, genus), (coordinate(latitude), coordinate(longitude))
        return Lect(key, name, "", "", family, "", genus, "", *place)


def read_entries(file: Location, *, width: int = 7) -> dict[str, Entry]:
    """By WALS code. Another system's submission may have fewer columns before its features."""
    entries = {}
    for number, line in islice(file.read_lines(limit=MAX_TABLE_BYTES), 1, None):
        *columns, features = line.split("\t", width)
        if len(columns) != width or "=" not in features:
            raise TyposcopeError(
                f"{file}:{number}: expected {width} columns and then the features, separated by "
                "tabs. Give the shared task's own file."
            )
        # A stray tab stands for | in some rows, and cuts a label in others.
        pieces = (piece.partition("=") for piece in features.replace("\t", "|").split("|"))
        values = {name: value.strip() for name, equals, value in pieces if equals}
        entries[columns[0]] = Entry(tuple(columns), values)
    return entries


def value_number(value: str) -> int | None:
    number = value.partition(" ")[0]
    return int(number) if number.isdecimal() and len(number) <= 3 else None


def as_typology(entries: Mapping[str, Entry]) -> Typology:
    labels, cells = dict[str, dict[int, str]](), []
    for key, entry in entries.items():
        for feature, value in entry.values.items():
            if (number := value_number(value)) is not None:
                labels.setdefault(feature, {})[number] = value.partition(" ")[2]
                cells.append((key, feature, number))
    features = [Feature(f, f, "", tuple(sorted(labels[f].items()))) for f in sorted(labels)]
    return Typology.of([entry.lect for entry in entries.values()], features, cells)


def submission_text(entries: Mapping[str, Entry]) -> str:
    rows = [
        (*entry.columns, "|".join(f"{name}={value}" for name, value in entry.values.items()))
        for entry in entries.values()
    ]
    return "".join("\t".join(row) + "\n" for row in (_HEADER.split(), *rows))
