"""The atlas as a table, with a row for each text."""

from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from typoscope.core.errors import TyposcopeError
from typoscope.core.languages import match_languages
from typoscope.core.results import Record
from typoscope.directionality.models import SHIPPED
from typoscope.formats.storage import Address, Location
from typoscope.prediction.results import FEATURES, Prediction
from typoscope.text.evidence import RELATIONS

if TYPE_CHECKING:
    import pandas as pd

FORMAT = b"typoscope-atlas/1"
SHIPPED_ATLAS = Location.of(SHIPPED / "atlas.parquet")
_SIDED = [relation for relation in RELATIONS if relation != "root"]
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("iso639_3", "data_set", "text", "script", "problem")),
        ("words", pa.int32()),
        *((feature, pa.string()) for feature in FEATURES),
        *((f"{f}_{part}", pa.float32()) for f in FEATURES for part in ("probability", "examples")),
        *((name + part, pa.float32()) for name in _SIDED for part in ("", "_low", "_high")),
    ],
    {b"format": FORMAT},
)


def row_of(prediction: Prediction) -> Record:
    """What the text gives no sign of is left empty."""
    row: Record = {"words": prediction.words, **prediction.word_order}
    for name, feature in prediction.features.items():
        row[f"{name}_probability"] = round(feature.probability or 0, 2)
        row[f"{name}_examples"] = round(sum(feature.counts.values()))
    for name, found in prediction.relations.items():
        if found.attested:
            estimates = {"": found.right, "_low": found.low, "_high": found.high}
            row |= {name + part: round(value or 0, 2) for part, value in estimates.items()}
    return row


def to_parquet(table: pa.Table) -> bytes:
    pq.write_table(table, sink := pa.BufferOutputStream(), compression="zstd")
    return bytes(sink.getvalue())


def read_table(file: Address) -> pa.Table:
    try:
        table = pq.ParquetFile(pa.BufferReader(Location.of(file).read())).read()
    except pa.ArrowInvalid:
        table = pa.table({})
    if (table.schema.metadata or {}).get(b"format") != FORMAT:
        raise TyposcopeError(f"{file} is not an atlas. Give the atlas.parquet that a job wrote.")
    return table


def shipped_row(code: str) -> dict[str, Any] | None:
    """The longest text that was not refused, of the language with this ISO 639-3 code."""
    table = read_table(SHIPPED_ATLAS)
    codes = table["iso639_3"].to_pylist()
    match = match_languages([code], set(codes)).get(code)
    rows = (table.slice(n, 1).to_pylist()[0] for n, own in enumerate(codes) if own == match)
    return next((row for row in rows if not row["problem"]), None)


def read_atlas(file: "Address | None" = None) -> "pd.DataFrame":
    """The word order found in the texts of several hundred languages, indexed by ISO 639-3 code.

    Args:
        file: The atlas.parquet of an `atlas` job. By default, the one that comes with typoscope.
    """
    return read_table(file or SHIPPED_ATLAS).to_pandas().set_index("iso639_3")
