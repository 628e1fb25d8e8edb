"""A completed typological table as one CSV file and as a CLDF StructureDataset."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from typoscope.core.typology import MISSING
from typoscope.datasets.wals import is_conditional
from typoscope.formats.cldf_sources import BIBLIOGRAPHY, stub_bibliography
from typoscope.formats.outputs import OutputFolder, content_of
from typoscope.formats.storage import Location
from typoscope.imputation.completion import Completion
from typoscope.imputation.results import COLUMNS
from typoscope.imputation.sources import OWN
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
    "Values whose Status is `attested` are from {}, "
    "and those that are `given` from a user. Those that are `predicted` are model-labelled by "
    "typoscope, with the Probability that they are right, and are no evidence about a language. "
    "A Conditional parameter is only for some languages, and its predictions assume it applies."
)
# Each source's title and credit. The licence of a user's own is hers to state.
_CREDITS = {
    "wals": ("WALS", "WALS Online (Dryer & Haspelmath 2013, CC BY 4.0)"),
    "grambank": ("Grambank", "Grambank (Skirgård et al. 2023, CC BY 4.0)"),
    OWN: ("A data set", "the data set that was completed"),
}
_FLAT, _METADATA = "completed.csv", "cldf/StructureDataset-metadata.json"
_VALUES, _SOURCES = "cldf/values.csv", f"cldf/{BIBLIOGRAPHY}"
_HEADINGS = {_FLAT: list(COLUMNS)} | {
    f"cldf/{name}.csv": list(headings) for name, (_, headings) in _TABLES.items()
}


class Credit(NamedTuple):
    source: str  # the name of the data set that was completed
    cited: Mapping[tuple[int, int], str]  # its sources for each value, by row and column
    bibliography: bytes


def completed_folder(folder: Location) -> OutputFolder:
    return OutputFolder(folder, [*_HEADINGS, _METADATA, _SOURCES], _recognise)


def write_completed(
    completion: Completion, credit: Credit, wals_ids: Sequence[str], folder: Location
) -> None:
    """`wals_ids` has the ID in WALS of each language, or an empty one."""
    table = completion.known
    lects = dict(zip(_identifiers([e.id for e in table.lects]), table.lects, strict=True))
    features = dict(zip(_identifiers([f.id for f in table.features]), table.features, strict=True))
    rows: dict[str, Sequence[Row]] = {
        "languages": [
            (
                *(key, entry.name, entry.code, entry.glottocode, entry.macroarea),
                *(None if math.isnan(x) else x for x in (entry.latitude, entry.longitude)),
                *(entry.family, entry.genus),
            )
            for key, entry in lects.items()
        ],
        "parameters": [
            (key, f.name, str(is_conditional(f.id)).lower()) for key, f in features.items()
        ],
        "codes": [
            (f"{key}-{n}", key, name, n) for key, f in features.items() for n, name in f.values
        ],
    }
    lines = {f"cldf/{name}.csv": [f"{_cells(row)}\n" for row in rows[name]] for name in rows}
    # There are hundreds of thousands of values, so each language and code is formatted once.
    names = [
        (key, _cells((lect.name, lect.code, lect.glottocode, wals_id)))
        for (key, lect), wals_id in zip(lects.items(), wals_ids, strict=True)
    ]
    codes = [
        {n: (key, _cells((key, f.name, name)), is_conditional(f.id)) for n, name in f.values}
        for key, f in features.items()
    ]
    flat, values = lines[_FLAT], lines[_VALUES] = list[str](), list[str]()
    cites = bool(credit.cited)
    sources = {text: f",{_cells([text])}" for text in {*credit.cited.values()}} | {"": "," * cites}
    for row, column, number, standing in _values(completion):
        (lect, language), (feature, value, conditional) = names[row], codes[column][number]
        flat.append(f"{language},{value},{standing},{conditional}\n")
        cells = f"{feature}-{lect},{lect},{feature},{number},{feature}-{number},{standing}"
        values.append(f"{cells}{sources[credit.cited.get((row, column), '')]}\n")
    headings = _HEADINGS | {_VALUES: _HEADINGS[_VALUES] + ["Source"] * cites}
    files = {name: "".join([_cells(headings[name]), "\n", *lines[name]]).encode() for name in lines}
    files[_METADATA] = _metadata(credit.source, cites)
    if cites:
        files[_SOURCES] = credit.bibliography or stub_bibliography(credit.cited.values())
    completed_folder(folder).write(files, outdated=[_SOURCES])


def _values(completion: Completion) -> Iterator[tuple[int, int, int, str]]:
    """Each one's row, column and number, and its status and probability as two cells."""
    numbers, confidence = completion.filled()
    standings = [f"predicted,{n / 10**4}" for n in range(10**4 + 1)] + ["given,", "attested,"]
    known = np.where(completion.given, -2, -1)
    chosen = np.where(confidence > 0, np.rint(confidence * 10**4).astype(int), known)
    rows, columns = np.nonzero(numbers != MISSING)
    said = [standings[index] for index in chosen[rows, columns].tolist()]
    return zip(rows.tolist(), columns.tolist(), numbers[rows, columns].tolist(), said, strict=True)


def _cells(row: Row) -> str:
    return Table("", [], [row]).to_csv()[1:-1]


def _identifiers(names: Sequence[str]) -> list[str]:
    """CLDF allows only some characters in an ID. If a name has others, all are numbered."""
    allowed = all(re.fullmatch(r"\w[\w-]*", name, re.ASCII) for name in names)
    return list(names) if allowed else [str(number + 1) for number in range(len(names))]


def _metadata(source: str, cites: bool) -> bytes:
    title, credit = _CREDITS[source]
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": f"{_TERMS}StructureDataset",
        "dc:title": f"{title} with predicted values",
        "dc:description": _DESCRIPTION.format(credit),
        **({} if source == OWN else {"dc:license": "https://creativecommons.org/licenses/by/4.0/"}),
        **({"dc:source": BIBLIOGRAPHY} if cites else {}),
        "tables": [_describe(name, cites) for name in _TABLES],
    }
    return json.dumps(metadata, indent=1).encode()


def _describe(table: str, cites: bool) -> dict[str, Any]:
    component, headings = _TABLES[table]
    columns = [
        {"name": name, "datatype": _TYPES.get(name, "string")}
        | ({"propertyUrl": _TERMS + term} if term else {})
        for name, term in headings.items()
    ]
    if cites and table == "values":
        columns.append({"name": "Source", "separator": ";", "propertyUrl": _TERMS + "source"})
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
    written = {_metadata(source, cites): cites for source in _CREDITS for cites in (False, True)}
    described = (metadata := content_of(folder / _METADATA)) in written
    yield from (name for name in tables if described or name == _FLAT)
    if described:
        yield from [_METADATA] + [_SOURCES] * written[metadata or b""]


def _own_rows(folder: Location, name: str) -> list[list[str]] | None:
    with suppress(ValueError, csv.Error):
        text = (content_of(folder / name) or b"").decode()
        if re.match(",".join(_HEADINGS[name]) + "(,Source)?\n", text):
            return list(csv.reader(io.StringIO(text)))[1:]
    return None


def _agree(*tables: list[list[str]]) -> bool:
    flat, *keyed, values = tables
    with suppress(LookupError, ValueError):
        languages, parameters, codes = ({row[0]: row for row in table} for table in keyed)
        return [row[:3] + row[4:9] for row in flat] == [
            [*languages[lect][1:4], *parameters[feature][:2], codes[code][2], status, probability]
            for _, lect, feature, number, code, status, probability, *_ in values
            if number == codes[code][3]
        ]
    return False
