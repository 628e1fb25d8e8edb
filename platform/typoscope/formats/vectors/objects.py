"""Vectors in Python: data frames, dicts, arrays, and what typoscope's own functions return."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from typoscope.core.errors import TyposcopeError
from typoscope.core.vectors import LanguageVectors
from typoscope.formats.objects import as_frame, plain_value, with_plain_cells
from typoscope.formats.storage import is_address
from typoscope.formats.vectors.columns import Columns, require_size
from typoscope.formats.vectors.exports import arrow_columns, explaining_damage, json_columns
from typoscope.formats.vectors.keys import corpus_keys

if TYPE_CHECKING:
    import pandas as pd

_NO_PREFERENCE = 0.5


class _Relation(Protocol):
    @property
    def right(self) -> float: ...


@runtime_checkable
class Directionalities(Protocol):
    """A prediction or a measurement, whose vector is its relations' shares of right dependents."""

    @property
    def corpus(self) -> str: ...
    @property
    def relations(self) -> Mapping[str, _Relation]: ...


VectorObject: TypeAlias = (
    "LanguageVectors | pd.DataFrame | Mapping[str, ArrayLike | Directionalities]"
    " | Sequence[Directionalities] | ArrayLike"
)


def object_columns(
    vectors: VectorObject, name: str, languages: Iterable[str] | None = None
) -> Columns:
    """`languages` names the rows of an array, or of a list of vectors or of results."""
    with explaining_damage(name, "Give each language a list of numbers, all equally long."):
        if (frame := as_frame(vectors)) is not None:
            require_size(name, *frame.shape)
            frame = with_plain_cells(frame).rename(columns=str)
            return arrow_columns(pa.Table.from_pandas(frame, preserve_index=False), name)
        if isinstance(vectors, LanguageVectors):
            return _columns(vectors.languages, vectors.values, name)
        if hasattr(vectors, "items"):  # A pandas Series has them too.
            keys, rows = [str(key) for key, _ in vectors.items()], [v for _, v in vectors.items()]
            if _are_results(rows):
                return _columns(keys, rows, name)
            return json_columns(dict(zip(keys, map(plain_value, rows), strict=True)), name)
        return _of_rows(plain_value(vectors), languages, name)


def names_languages(vectors: object) -> bool:
    """Whether these vectors come with their languages, as an array does not."""
    is_keyed = isinstance(vectors, LanguageVectors) or hasattr(vectors, "items")
    return is_keyed or is_address(vectors) or as_frame(vectors) is not None


def _of_rows(rows: object, languages: Iterable[str] | None, name: str) -> Columns:
    if not isinstance(rows, list):
        raise TyposcopeError(
            f"{name}: expected a path, a data frame, a dict, an array or a list of results, not a "
            f"{type(rows).__name__}."
        )
    if languages is not None:
        return _columns([str(language) for language in languages], rows, name)
    if _are_results(rows):
        return _columns(corpus_keys([result.corpus for result in rows]), rows, name)
    if all(isinstance(row, list) and not any(isinstance(c, str) for c in row) for row in rows[:1]):
        raise TyposcopeError(
            f"{name}: nothing names the rows' languages. Give them beside the array, as in "
            '{"deu": row, ...}, or to probe as languages=["deu", ...].'
        )
    return json_columns(rows, name)


def _are_results(rows: Sequence[object]) -> bool:
    return bool(rows) and all(isinstance(row, Directionalities) for row in rows)


def _columns(languages: Sequence[str], rows: Any, name: str) -> Columns:
    if len(languages) != len(rows):
        raise TyposcopeError(
            f"{name} has {len(rows):,} rows, and `languages` has {len(languages):,}. Name one "
            "language for each row."
        )
    require_size(name, len(rows), 1)
    if isinstance(rows, list) and _are_results(rows):
        relations = sorted({relation for result in rows for relation in result.relations})
        rows = [[_right(result, relation) for relation in relations] for result in rows]
    columns = Columns(name)
    columns.add("language", languages)
    columns.add("vector", [np.atleast_1d(row) for row in rows])
    return columns


def _right(result: Directionalities, relation: str) -> float:
    return result.relations[relation].right if relation in result.relations else _NO_PREFERENCE
