"""The attested and the predicted values of some languages."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from typoscope.datasets.wals import is_conditional
from typoscope.reporting.tables import Row, Table

_STATUSES = {"WALS": "attested", "user": "given"}
COLUMNS = (
    "language", "iso639_3", "glottocode", "wals_code", "feature", "name", "value", "status",
    "probability", "conditional",
)  # fmt: skip


def imputed_tables(result: Any) -> list[Table]:
    about = ", ".join(filter(None, (result.iso639_3, result.genus, result.family)))
    title, columns = result.language + f" ({about})" * bool(about), ("WALS", "feature", "value")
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


def imputed_records(results: Sequence[Any]) -> Table:
    rows: list[Row] = []
    for result in results:
        names = result.language, result.iso639_3, result.glottocode, result.wals_id
        for key, found in (result.attested | result.predicted).items():
            standing = (
                ("predicted", round(found.probability, 4))
                if key in result.predicted
                else (_STATUSES[found.source], None)
            )
            value = key, found.name, found.value, *standing, is_conditional(key)
            rows.append((*names, *value, result.requested))
    return Table("", (*COLUMNS, "requested"), rows)


def _source(attested: Any) -> str:
    return str(attested.source) + f" (WALS: {attested.replaces})" * bool(attested.replaces)


def _short(name: str) -> str:
    return shorten(name, 56, placeholder="…")
