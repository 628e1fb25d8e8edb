"""The formats in which models and notebooks save vectors. None of them is a pickle."""

import io
import json
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Location
from typoscope.formats.vectors.columns import MAX_BYTES, MAX_ROWS, Columns, require_size
from typoscope.formats.vectors.keys import is_code, language_share
from typoscope.formats.vectors.tables import WORD2VEC_HEADER, text_columns

_JSON = re.compile(r'\s*(\{\s*"|\[\s*[\[{])')
_SAVE_AS_NPZ = "np.savez(file, languages=np.array(codes, str), vectors=matrix)"
_PICKLES = (".pkl", ".pickle", ".pt", ".pth", ".ckpt", ".joblib", ".kv", ".model")
_DAMAGE = (
    pa.ArrowException, ValueError, TypeError, OSError, EOFError, OverflowError, RuntimeError,
    MemoryError, SyntaxError, TokenError, BadZipFile, zlib.error,
)  # fmt: skip


def read_columns(file: Location) -> Columns:
    """A binary format is known by the file's suffix, and JSON by its content."""
    suffix = posixpath.splitext(file.plain_name)[1].lower()
    if suffix in (*_PICKLES, ".npy"):
        fault = "is a pickle, or names no languages" if suffix == ".npy" else "is a pickle"
        raise TyposcopeError(
            f"{file}: a {suffix} file {fault}. Pickles are not read, since they can run code. "
            f"Save the vectors with {_SAVE_AS_NPZ}."
        )
    remedy = "Check that the file is whole, and gives each language a list of numbers."
    with explaining_damage(str(file), remedy):
        if read := _BINARY.get(suffix):
            return read(file.read(limit=MAX_BYTES), str(file))
        text = file.read_text(limit=MAX_BYTES, most_lines=_most_lines(suffix))
        if _JSON.match(text) or suffix == ".json":
            return json_columns(_parse_json(text, str(file)), str(file))
    return text_columns(text, str(file))


@contextmanager
def explaining_damage(name: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = str(error)[:200]
        raise TyposcopeError(f"{name}: cannot read vectors ({cause}). {remedy}") from error


def _most_lines(suffix: str) -> int | None:
    """Indented JSON has a line for each number, and a table may have blank lines."""
    return None if suffix == ".json" else 3 * MAX_ROWS


def _parquet(content: bytes, name: str) -> Columns:
    file = pq.ParquetFile(pa.BufferReader(content))
    require_size(name, file.metadata.num_rows, file.metadata.num_columns)
    return arrow_columns(file.read(), name)


def arrow_columns(table: pa.Table, name: str) -> Columns:
    columns = Columns(name)
    for heading, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_dictionary(column.type) or pa.types.is_decimal(column.type):
            column = column.cast(pa.string())
        if not pa.types.is_temporal(column.type):
            columns.add(heading, column.to_numpy())
    return columns


def _npz(content: bytes, name: str) -> Columns:
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise TyposcopeError(f"{name}: larger than the limit of {MAX_BYTES:,} bytes, unpacked.")
        arrays = {}
        for member in archive.namelist():
            try:
                array = np.lib.format.read_array(archive.open(member), allow_pickle=False)
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                raise TyposcopeError(
                    f"{name}: {member} is a pickle, which could run code. Save the vectors with "
                    f"{_SAVE_AS_NPZ}."
                ) from error
            arrays[member.removesuffix(".npy")] = array
    return _from_arrays({key: array for key, array in arrays.items() if array.ndim}, name)


def _word2vec(content: bytes, name: str) -> Columns:
    """After a line of counts, each key, a space, and its float32s. A line break may follow."""
    counts = re.match(WORD2VEC_HEADER.encode(), content)
    if not counts:
        raise TyposcopeError(
            f"{name}: not word2vec's binary format, which starts with two counts. Save a model's "
            f"vectors with gensim's save_word2vec_format, or with {_SAVE_AS_NPZ}."
        )
    with suppress(UnicodeDecodeError):
        if not re.search(rb"[\0-\x08]", content):
            return text_columns(content.decode(), name)
    rows, dimensions = int(counts[1]), int(counts[2])
    require_size(name, rows, dimensions)
    keys, vectors, start = list[str](), [], counts.end()
    while len(keys) < rows and 0 < (space := content.find(b" ", start)) < len(content):
        keys.append(content[start:space].decode().strip())
        vectors.append(np.frombuffer(content, "<f4", dimensions, space + 1))
        start = space + 1 + 4 * dimensions
    if len(keys) < rows or content[start:].strip():
        raise ValueError(f"it does not hold the {rows} vectors of {dimensions} that it promises")
    return _from_arrays({"language": keys, "vector": vectors}, name)


def _from_arrays(arrays: Mapping[str, Any], name: str) -> Columns:
    """Languages beside a matrix, or a vector under each language's name."""
    given, arrays = arrays, {key: array for key, array in arrays.items() if len(array)}
    texts = {len(array) for array in arrays.values() if isinstance(array[0], str | bytes)}
    numeric = [array for array in arrays.values() if not isinstance(array[0], str | bytes)]
    matrices = [array for array in numeric if np.ndim(array[0])]
    columns = Columns(name)
    vectors = {key: array for key, array in arrays.items() if not isinstance(array[0], str | bytes)}
    if texts and not matrices and _are_languages(list(vectors), arrays):
        given, texts = vectors, set()  # The texts name the dimensions, as lang2vec's `CODE` does.
    if not texts:
        if len(arrays) == 1 and matrices and len(matrices[0]) > 1:
            raise TyposcopeError(
                f"{name}: nothing names the matrix's languages. Save them beside it, as "
                f"{_SAVE_AS_NPZ} does."
            )
        arrays = {"language": list(given), "vector": list(given.values())}
    elif rows := next((len(array) for array in matrices or numeric if len(array) in texts), 0):
        arrays = {key: array for key, array in arrays.items() if len(array) == rows}
    elif numeric or len(texts) > 1:
        raise ValueError("its languages and its vectors differ in number")
    for key, array in arrays.items():
        require_size(name, len(array), 1)
        columns.add(key, array)
    return columns


def _are_languages(keys: list[str], arrays: Mapping[str, Any]) -> bool:
    """Whether these keys name languages, and none of the arrays of texts does."""
    texts = (list(array) for array in arrays.values() if isinstance(array[0], str))
    return language_share(keys) > 0.5 >= max(map(language_share, texts), default=1)


def _parse_json(text: str, name: str) -> Any:
    """One value, or one on each line."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        with suppress(json.JSONDecodeError):
            if error.msg == "Extra data":
                return [json.loads(line) for line in text.split("\n") if line.strip()]
        raise TyposcopeError(
            f"{name}:{error.lineno}: not valid JSON ({error.msg}). Correct it, or save it again."
        ) from error


def json_columns(value: Any, name: str) -> Columns:
    value = _without_pandas_frame(value)
    if isinstance(value, list) and all(isinstance(row, list) for row in value):
        value = dict(enumerate(map(list, zip(*value, strict=True))))
    elif isinstance(value, list) and all(isinstance(row, dict) for row in value):
        if all(len(row) == 1 for row in value):
            value = {"": [next(iter(row)) for row in value], "vector": _firsts(value)}
        else:
            keys = dict.fromkeys(key for row in value for key in row)
            value = {key: [row.get(key) for row in value] for key in keys}
    if not isinstance(value, dict):
        raise ValueError("it is neither an object nor a list of rows")
    value = {k: [] if part is None and is_code(str(k)) else part for k, part in value.items()}
    # What is left out here describes the file, such as a model's name.
    parts = {str(key): part for key, part in value.items() if isinstance(part, list | dict)}
    if len(parts) == 1 and _holds_rows(part := next(iter(parts.values()))):
        return json_columns(part, name)
    objects = {key: part for key, part in parts.items() if isinstance(part, dict)}
    if parts and len(objects) == len(parts):
        return _from_objects(objects, name)
    return _from_arrays({key: part for key, part in parts.items() if isinstance(part, list)}, name)


def _without_pandas_frame(value: Any) -> Any:
    """The rows of what `to_json` writes as a `table`, or `split` with a column of languages."""
    match value:
        case {"schema": {"fields": _}, "data": rows}:
            return rows
        case {"columns": list(headings), "data": [list(first), *_] as rows} if any(
            isinstance(cell, str | list) for cell in first
        ):
            index = {"index": value["index"]} if "index" in value else {}
            return index | dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))
    return value


def _firsts(rows: list[dict[str, Any]]) -> list[Any]:
    return [next(iter(row.values())) for row in rows]


def _holds_rows(part: list[Any] | dict[str, Any]) -> bool:
    items = part.values() if isinstance(part, dict) else part
    return all(isinstance(item, list | dict) for item in items) and len(items) > 1


def _from_objects(objects: Mapping[str, Mapping[str, Any]], name: str) -> Columns:
    """An object for each language, or as pandas writes it, one for each column."""
    inner = list(dict.fromkeys(key for part in objects.values() for key in part))
    outer = list(objects)
    # A column does not mix texts and numbers, but a row does.
    kinds = {isinstance(cell, str) for cell in objects[outer[0]].values() if cell is not None}
    if len(kinds) > 1 or language_share(outer) > language_share(inner):
        arrays = {key: [part.get(key) for part in objects.values()] for key in inner}
        return _from_arrays({"index": outer} | arrays, name)
    arrays = {key: [part.get(row) for row in inner] for key, part in objects.items()}
    return _from_arrays({"index": inner} | arrays, name)


_BINARY: dict[str, Callable[[bytes, str], Columns]] = {
    ".parquet": _parquet,
    ".npz": _npz,
    ".bin": _word2vec,
}
