"""Find a CLDF data set's tables and columns through its metadata, and read every cell as text.

pycldf takes seconds to read WALS, and fetches the addresses that metadata names.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.storage import Location

MAX_TABLE_BYTES, MAX_METADATA_BYTES = 2**30, 2**24

# The tables and columns that are asked for by their usual names, and their terms in CLDF.
_COMPONENTS = {
    "values": "ValueTable", "languages": "LanguageTable", "parameters": "ParameterTable",
    "codes": "CodeTable", "forms": "FormTable", "examples": "ExampleTable",
}  # fmt: skip
_PROPERTIES = {
    "ID": "id", "Name": "name", "Value": "value", "Form": "form", "Code_ID": "codeReference",
    "Language_ID": "languageReference", "Parameter_ID": "parameterReference",
    "ISO639P3code": "iso639P3code", "Glottocode": "glottocode", "Macroarea": "macroarea",
    "Latitude": "latitude", "Longitude": "longitude", "Primary_Text": "primaryText",
    "Analyzed_Word": "analyzedWord", "Gloss": "gloss", "Translated_Text": "translatedText",
}  # fmt: skip
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


@dataclass(frozen=True)
class Column:
    headings: tuple[str, ...]  # its name, then its titles
    term: str = ""
    nulls: frozenset[str] = frozenset()
    default: str = ""
    separator: str = ""  # of a list in a cell


class Cells(NamedTuple):
    """A column's cells. Most repeat, so each text is kept once."""

    texts: list[str]
    indices: NDArray[np.int64]  # [rows], into `texts`

    def tolist(self) -> list[str]:
        return [self.texts[index] for index in self.indices.tolist()]


@dataclass(frozen=True)
class CldfTable:
    file: Location
    columns: Sequence[Column] = ()
    dialect: Mapping[str, Any] = field(default_factory=dict)

    def column(self, name: str) -> Column:
        """The one that the metadata gives this usual name's meaning, or else the name itself."""
        meant = [column for column in self.columns if column.term == _PROPERTIES.get(name)]
        named = [column for column in self.columns if column.headings[0] == name]
        return next(iter(meant + named), Column((name,)))

    def rows(self, *names: str, optional: Sequence[str] = ()) -> Iterator[tuple[str, ...]]:
        return zip(*(cells.tolist() for cells in self.read(*names, optional=optional)), strict=True)

    def read(self, *names: str, optional: Sequence[str] = ()) -> list[Cells]:
        """These columns, in which null is empty, as is an `optional` one that the table lacks."""
        columns = [self.column(name) for name in (*names, *optional)]
        try:
            table = self._parse({heading for column in columns for heading in column.headings})
        except (pa.ArrowException, zipfile.BadZipFile, zlib.error, *_MALFORMED) as error:
            raise self._unreadable(str(error), names) from error
        found = []
        for number, column in enumerate(columns):
            # Arrow fills a column that is not there with nulls.
            present = [heading for heading in column.headings if not table[heading].null_count]
            if not present and number < len(names):
                raise self._unreadable(f"it has no column {column.headings[0]}", names)
            texts, indices = [""], np.zeros(len(table), np.int64)
            if present and len(table):
                coded = table[present[0]].chunk(0)
                texts = coded.dictionary.to_pylist()
                indices = np.from_dlpack(coded.indices).astype(np.int64)
            texts = ["" if text in column.nulls else text or column.default for text in texts]
            found.append(Cells(texts, indices))
        return found

    def _parse(self, headings: set[str]) -> pa.Table:
        dialect, content = self.dialect, self._content()
        header_rows = dialect.get("headerRowCount", int(dialect.get("header", True)))
        return csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(
                block_size=len(content) + 1,  # No cell is then too long.
                use_threads=False,
                column_names=None if header_rows else [c.headings[0] for c in self.columns],
                skip_rows_after_names=max(header_rows - 1, 0),
            ),
            csv.ParseOptions(
                delimiter=dialect.get("delimiter", ","),
                quote_char=dialect.get("quoteChar", '"') or False,
                escape_char=not dialect.get("doubleQuote", True) and "\\",
                newlines_in_values=True,
            ),
            csv.ConvertOptions(
                include_columns=list(headings),
                include_missing_columns=True,
                column_types=dict.fromkeys(headings, pa.dictionary(pa.int32(), pa.string())),
            ),
        ).combine_chunks()

    def _content(self) -> bytes:
        """In UTF-8, from the header on, and without comments."""
        content = self.file.read(limit=MAX_TABLE_BYTES)
        if self.file.name.endswith(".zip"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if (member := archive.infolist()[0]).file_size > MAX_TABLE_BYTES:
                raise ValueError(f"it is larger than the limit of {MAX_TABLE_BYTES:,} bytes")
            content = archive.read(member)
        if (encoding := self.dialect.get("encoding", "utf-8")).lower() != "utf-8":
            content = content.decode(encoding).encode()
        content = content.split(b"\n", self.dialect.get("skipRows", 0))[-1]
        comment = (self.dialect.get("commentPrefix") or "").encode()
        if comment and (content.startswith(comment) or b"\n" + comment in content):
            # A line inside quotes is no comment.
            content = re.sub(rb'(?m)("[^"]*")|^' + re.escape(comment) + rb".*", rb"\1", content)
        return content if content.endswith(b"\n") else content + b"\n"

    def _unreadable(self, cause: str, names: Sequence[str]) -> TyposcopeError:
        headings = ", ".join(self.column(name).headings[0] for name in names)
        return TyposcopeError(
            f"{self.file}: {cause}. Give a table with {headings}, comma-separated and in UTF-8 "
            "unless the data set's metadata says otherwise."
        )


class CldfDataSet:
    """From its folder, that folder's parent, its metadata file or one of its tables."""

    def __init__(self, place: Location) -> None:
        self._place, self.folder = place, tables_of(place)
        self._files = {file.plain_name.removesuffix(".zip"): file for file in self.folder.files()}

    def has(self, name: str) -> bool:
        return name in self._described or f"{name}.csv" in self._files

    def table(self, name: str) -> CldfTable:
        """By its usual name, such as `values`."""
        table = self._described.get(name) or CldfTable(self.folder / f"{name}.csv")
        if not table.file.exists():
            packed = self._files.get(table.file.relative_to(self.folder))
            file = packed or table.file.parent.find(table.file.name)
            return CldfTable(file, table.columns, table.dialect)
        return table

    @cached_property
    def _described(self) -> dict[str, CldfTable]:
        if self._place.plain_name.endswith(".json") and not self._place.is_folder():
            return _read_metadata(self._place)
        files = [file for name, file in self._files.items() if name.endswith("metadata.json")]
        described = {file: tables for file in files if (tables := _read_metadata(file))}
        # A folder may also hold a word list, say, with tables of its own.
        structures = {file: tables for file, tables in described.items() if "values" in tables}
        if len(structures) > 1:
            raise TyposcopeError(
                f"{self.folder} holds several data sets. Give the metadata file of one: "
                f"{listing(file.name for file in structures)}."
            )
        return next(iter((structures or described).values()), {})


def tables_of(data_set: Location) -> Location:
    """The folder of tables, given it, its parent or a file in it."""
    if not data_set.is_folder() and data_set.exists():
        return data_set.parent
    return data_set / "cldf" if (data_set / "cldf").is_folder() else data_set


def is_cldf(place: Location) -> bool:
    """Whether this is a data set's folder, metadata or table of values, not a table on its own."""
    if place.is_folder() or place.plain_name.endswith(".json"):
        return True
    if place.plain_name != "values.csv":
        return False
    beside = [file.plain_name for file in place.parent.files()]
    return any(name.endswith(("languages.csv", "codes.csv", "-metadata.json")) for name in beside)


def _read_metadata(file: Location) -> dict[str, CldfTable]:
    """Its tables, by their usual names."""
    usual, tables = {term: name for name, term in _COMPONENTS.items()}, {}
    try:
        group = json.loads(file.read_text(limit=MAX_METADATA_BYTES))
        for table in group.get("tables", ()):
            if name := usual.get(_term(table.get("dc:conformsTo"))):
                tables[name] = _described_table(file, group, table)
    except _MALFORMED as error:
        raise TyposcopeError(
            f"{file}: not CLDF metadata ({error!r}). Check it with `cldf validate`."
        ) from error
    return tables


def _described_table(metadata: Location, group: Any, table: Any) -> CldfTable:
    schema, dialect = table["tableSchema"], table.get("dialect") or group.get("dialect") or {}
    elsewhere = [part for part in (schema, dialect) if isinstance(part, str)]
    if elsewhere or re.match(r"/|\w+:", table["url"]):
        raise TyposcopeError(
            f"{metadata} refers to {(elsewhere or [table['url']])[0]}, which typoscope does not "
            "fetch. Put each table beside the metadata, and its schema and dialect in it."
        )
    columns = [_column(group | table | schema, column) for column in schema["columns"]]
    file = metadata.parent / unquote(table["url"]).removeprefix("./")
    return CldfTable(file, columns, {"commentPrefix": "#"} | dialect)


def _column(inherited: Any, column: Any) -> Column:
    said = inherited | column
    return Column(
        (*_texts(column.get("name")), *_texts(column.get("titles"))) or ("",),
        _term(column.get("propertyUrl")),
        frozenset(_texts(said.get("null"))) - {""},
        str(said.get("default") or ""),
        str(said.get("separator") or ""),
    )


def _texts(value: Any) -> list[str]:
    """A property may be a text, a list of them, or either for each of several languages."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in _texts(part)]
    return [] if value is None else [str(value)]


def _term(address: str | None) -> str:
    vocabulary, _, term = (address or "").partition("#")
    return term if "cldf.clld.org" in vocabulary else ""
