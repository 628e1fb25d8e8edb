"""The works that a CLDF data set cites for its values."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from typoscope.formats.cldf_tables import CldfDataSet
from typoscope.formats.storage import Location

BIBLIOGRAPHY = "sources.bib"

Citations = dict[tuple[str, str], str]  # by lect and feature, as in `Dryer-1992[81];Foley-1991`

# WALS's keys are authors and a year.
_KEY = re.compile(r"([^\d\[]+)-(\d{4}[\w-]*|nd)(?:\[(.*)\])?")


def read_citations(place: Location, lects: Collection[str]) -> Citations:
    table = CldfDataSet(place).table("values")
    of, features, sources = table.read("Language_ID", "Parameter_ID", optional=("Source",))
    wanted = np.array([key in lects for key in of.texts], bool)[of.indices]
    rows = np.flatnonzero(wanted & np.array([*map(bool, sources.texts)])[sources.indices])
    columns = (cells._replace(indices=cells.indices[rows]) for cells in (of, features, sources))
    lect, feature, source = (cells.tolist() for cells in columns)
    return dict(zip(zip(lect, feature, strict=True), source, strict=True))


def read_bibliography(place: Location) -> bytes:
    file = CldfDataSet(place).folder / BIBLIOGRAPHY
    return file.read() if file.exists() else b""


def stub_bibliography(cells: Iterable[str]) -> bytes:
    """An entry for each key, which CLDF requires, where a data set came without its own."""
    keys = {key.partition("[")[0] for cited in cells for key in _split(cited)}
    entry = "@misc{{{},\n    note = {{The completed data set cites this key.}}\n}}\n"
    return "\n".join(map(entry.format, sorted(keys))).encode()


def _split(cited: str) -> list[str]:
    return [key.strip() for key in re.findall(r"(?:[^;\[]|\[[^\]]*\]?)+", cited) if key.strip()]


def references(cited: str) -> list[str]:
    """As a linguist writes them, such as `Dryer 1992: 81`. Any other key stays as it is."""
    found = []
    for key in _split(cited):
        if match := _KEY.fullmatch(key):
            authors, year, pages = match.groups()
            authors = re.sub(r"-(and|et)-(al\b)?", r" \1 \2", authors).replace(" et al", " et al.")
            key = f"{authors} {year}" + (f": {pages}" if pages else "")
        found.append(key)
    return found
