"""The attested and the predicted values of some languages."""

from collections.abc import Sequence
from textwrap import shorten

from typoscope.imputation.results import COLUMNS, AttestedValue, Imputation
from typoscope.reporting.tables import Row, Table


def imputed_tables(result: Imputation) -> list[Table]:
    about = ", ".join(filter(None, (result.iso639_3, result.genus, result.family)))
    title, columns = result.language + f" ({about})" * bool(about), ("ID", "feature", "value")
    attested = [(key, _short(v.name), v.value, _source(v)) for key, v in result.attested.items()]
    tables = [Table(f"{title}: attested", (*columns, "source"), attested)]
    notes = {
        False: ("predicted", "These are predictions, not evidence."),
        True: (
            "predicted, if the feature applies",
            "WALS has these for only some kinds of language.",
        ),
    }
    for conditional, (kind, note) in notes.items():
        rows = [
            (key, _short(found.name), found.value, found.probability)
            for key, found in result.predicted.items()
            if found.conditional == conditional
        ]
        tables.append(Table(f"{title}: {kind}", (*columns, "probability"), rows, note, decimals=2))
    return [table for table in tables if table.rows]


def imputed_records(results: Sequence[Imputation]) -> Table:
    rows: list[Row] = [
        [round(cell, 4) if isinstance(cell, float) else cell for cell in record.values()]
        for result in results
        for record in result.records()
    ]
    return Table("", (*COLUMNS, "requested"), rows)


def _source(attested: AttestedValue) -> str:
    return attested.source + f" (replaces {attested.replaces})" * bool(attested.replaces)


def _short(name: str) -> str:
    return shorten(name, 56, placeholder="…")
