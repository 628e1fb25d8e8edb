"""Language vectors, as Parquet snapshots and as word2vec text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = "typoscope-vectors/1"
SNAPSHOTS = "embeddings"  # the folder in which a run keeps its vectors


def snapshot_file(step: int) -> str:
    return f"{SNAPSHOTS}/step-{step}.parquet"


def snapshot_step(file: str) -> int:
    return int(file.removeprefix(f"{SNAPSHOTS}/step-").removesuffix(".parquet"))


@dataclass(frozen=True, eq=False, repr=False)
class LanguageVectors:
    """A vector for each of some languages."""

    languages: tuple[str, ...]
    values: NDArray[np.float32]  # [languages, dimensions]

    def __repr__(self) -> str:
        return "<LanguageVectors of {:,} languages, {:,} dimensions>".format(*self.values.shape)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each language, which is its index, and a column for each dimension."""
        import pandas as pd

        return pd.DataFrame(self.values, pd.Index(self.languages, name="language"), copy=True)

    def select(self, languages: Iterable[str]) -> "LanguageVectors":
        rows = {language: row for row, language in enumerate(self.languages)}
        chosen = tuple(languages)
        return LanguageVectors(chosen, self.values[[rows[language] for language in chosen]])

    def to_word2vec(self) -> str:
        """White space in a name, which the format cannot hold, becomes an underscore."""
        lines = [" ".join(map(str, self.values.shape))]
        for name, vector in zip(self.languages, self.values, strict=True):
            lines.append(" ".join([re.sub(r"\s", "_", name), *map(str, vector)]))
        return "\n".join(lines) + "\n"

    def to_parquet(self) -> bytes:
        vectors = pa.FixedSizeListArray.from_arrays(self.values.ravel(), self.values.shape[1])
        table = pa.table(
            {"language": self.languages, "vector": vectors}, metadata={"format": FORMAT}
        )
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink)
        return sink.getvalue().to_pybytes()

    @classmethod
    def from_parquet(cls, content: bytes, name: str) -> Self:
        table = pq.read_table(pa.BufferReader(content))
        if (found := (table.schema.metadata or {}).get(b"format", b"unknown").decode()) != FORMAT:
            raise TyposcopeError(f"{name}: its format is {found}, not {FORMAT}. Upgrade typoscope.")
        values = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
        return cls(tuple(table["language"].to_pylist()), values)
