"""A completed typological table as one CSV file and as a CLDF StructureDataset."""

import csv
import io
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from typoscope.datasets.wals import is_conditional
from typoscope.formats.outputs import OutputFolder, content_of
from typoscope.formats.storage import Location
from typoscope.imputation.completion import Completion
from typoscope.imputation.results import COLUMNS
from typoscope.reporting.tables import Row, Table

_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
# Each table's component, and its columns with their CLDF properties.
_TABLES: dict[str, tuple[str, dict[str, str | None]]] = {
    "languages": ("LanguageTable", {
        "ID": "id", "Name": "name", "ISO639P3code": "iso639P3code", "Glottocode": "glottocode",
        "Macroarea": "macroarea", "Latitude": "latitude", "Longitude": "longitude",
        "Family": None, "Genus": None,
    }),
    "parameters": ("ParameterTable", {"ID": "id", "Name": "name", "Conditional": None}),
    "codes": ("CodeTable", {
        "ID": "id", "Parameter_ID": "parameterReference", "Name": "name", "Number": None,
    }),
    "values": ("ValueTable", {
        "ID": "id", "Language_ID": "languageReference", "Parameter_ID": "parameterReference",
        "Value": "value", "Code_ID": "codeReference", "Status": None, "Probability": None,
    }),
}  # fmt: skip
_REFERENCES = {"Language_ID": "languages", "Parameter_ID": "parameters", "Code_ID": "codes"}
_TYPES = {
    "Latitude": "decimal",
    "Longitude": "decimal",
    "Probability": "decimal",
    "Number": "integer",
    "Conditional": "boolean",
}
_DESCRIPTION = (
    "Values whose Status is `attested` are from WALS Online (Dryer & Haspelmath 2013, CC BY 4.0), "
    "and those that are `given` from a user. Those that are `predicted` are model-labelled by "
    "typoscope, with the Probability that they are right, and are no evidence about a language. "
    "A Conditional parameter is only for some languages, and its predictions assume it applies."
)
_FLAT, _METADATA = "completed.csv", "cldf/StructureDataset-metadata.json"
_HEADINGS = {_FLAT: list(COLUMNS)} | {
    f"cldf/{name}.csv": list(headings) for name, (_, headings) in _TABLES.items()
}


def completed_folder(folder: Location) -> OutputFolder:
    return OutputFolder(folder, [*_HEADINGS, _METADATA], _recognise)


def write_completed(completion: Completion, entries: Sequence[str], folder: Location) -> None:
    """`entries` has the ID in WALS of each language, or an empty one."""
    entry_of = dict(zip((lect.id for lect in completion.known.lects), entries, strict=True))
    values, table = list(completion.values()), completion.known
    flat: list[Row] = [
        (
            *(lect.name, lect.code, lect.glottocode, entry_of[lect.id]),
            *(feature.id, feature.name, name, status, probability, is_conditional(feature.id)),
        )
        for lect, feature, _, name, status, probability in values
    ]
    rows: dict[str, Sequence[Row]] = {
        "languages": [
            (
                *(entry.id, entry.name, entry.code, entry.glottocode, entry.macroarea),
                *(None if math.isnan(x) else x for x in (entry.latitude, entry.longitude)),
                *(entry.family, entry.genus),
            )
            for entry in table.lects
        ],
        "parameters": [(f.id, f.name, str(is_conditional(f.id)).lower()) for f in table.features],
        "codes": [(f"{f.id}-{n}", f.id, name, n) for f in table.features for n, name in f.values],
        "values": [
            (f"{f.id}-{lect.id}", lect.id, f.id, number, f"{f.id}-{number}", status, probability)
            for lect, f, number, _, status, probability in values
        ],
    }
    tables = {_FLAT: flat} | {f"cldf/{name}.csv": rows[name] for name in _TABLES}
    files = {name: Table("", _HEADINGS[name], tables[name]).to_csv().encode() for name in tables}
    completed_folder(folder).write(files | {_METADATA: _metadata()})


def _metadata() -> bytes:
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": f"{_TERMS}StructureDataset",
        "dc:title": "WALS with predicted values",
        "dc:description": _DESCRIPTION,
        "dc:license": "https://creativecommons.org/licenses/by/4.0/",
        "tables": [_describe(name) for name in _TABLES],
    }
    return json.dumps(metadata, indent=1).encode()


def _describe(table: str) -> dict[str, Any]:
    component, headings = _TABLES[table]
    columns = [
        {"name": name, "datatype": _TYPES.get(name, "string")}
        | ({"propertyUrl": _TERMS + term} if term else {})
        for name, term in headings.items()
    ]
    keys = [
        {
            "columnReference": [name],
            "reference": {"resource": f"{other}.csv", "columnReference": ["ID"]},
        }
        for name, other in _REFERENCES.items()
        if name in headings
    ]
    schema = {"columns": columns, "primaryKey": ["ID"], "foreignKeys": keys}
    return {"url": f"{table}.csv", "dc:conformsTo": _TERMS + component, "tableSchema": schema}


def _recognise(folder: Location) -> Iterator[str]:
    """The files with typoscope's own layout, unless a value was edited in one of its two copies."""
    tables = {name: rows for name in _HEADINGS if (rows := _own_rows(folder, name)) is not None}
    if len(tables) == len(_HEADINGS) and not _agree(*tables.values()):
        return
    described = content_of(folder / _METADATA) == _metadata()
    yield from (name for name in tables if described or name == _FLAT)
    if described:
        yield _METADATA


def _own_rows(folder: Location, name: str) -> list[list[str]] | None:
    with suppress(ValueError, csv.Error):
        text = (content_of(folder / name) or b"").decode()
        if text.startswith(",".join(_HEADINGS[name]) + "\n"):
            return list(csv.reader(io.StringIO(text)))[1:]
    return None


def _agree(*tables: list[list[str]]) -> bool:
    flat, *keyed, values = tables
    with suppress(LookupError, ValueError):
        languages, parameters, codes = ({row[0]: row for row in table} for table in keyed)
        return [row[:3] + row[4:9] for row in flat] == [
            [*languages[lect][1:4], *parameters[feature][:2], codes[code][2], status, probability]
            for _, lect, feature, number, code, status, probability in values
            if number == codes[code][3]
        ]
    return False
