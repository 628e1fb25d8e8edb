"""Read anyone's language vectors: which column names the languages, and which are dimensions."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code
from typoscope.core.vectors import LanguageVectors
from typoscope.formats.storage import Address, Location
from typoscope.formats.tables import GAPS, names_row_numbers, plain_heading
from typoscope.formats.vectors.columns import Column, Columns, require_size
from typoscope.formats.vectors.exports import read_columns
from typoscope.formats.vectors.keys import (
    key_rank,
    language_rows,
    language_share,
    names_keys,
    unwrapped,
)

logger = logging.getLogger(__name__)

_METADATA = re.compile(
    r"lat(itude)?|lon(g|gitude)?|lng|coord(inate)?s|(l1|l2)?speakers|population|year|count|size"
    r"|freq(uency)?|cluster|label|family|rank|(lang|language|family|token|row)(id|index|number)"
    r"|(n|num)?(tokens|words|sentences|speakers|samples|examples|documents|docs)"
)
_VECTOR_HEADING = re.compile(r"(lang|language)?(vec|vector|emb|embedding)s?")
_NUMBERED = re.compile(r"([a-z]?|dim(ension)?|emb(edding)?|vec(tor)?|feat(ure)?|pc|col|unit)\d+")
_DIMENSION_HEADING = re.compile(r"dim(ension)?|feature|variable|component")


def read_vectors(file: Address, aliases: Mapping[str, str] = {}) -> LanguageVectors:
    """Vectors by ISO 639-3 code. A language's several rows are averaged."""
    return vectors_in(read_columns(Location.of(file)), aliases)


def vectors_in(table: Columns, aliases: Mapping[str, str]) -> LanguageVectors:
    keys, dimensions = _keys_and_dimensions(table)
    values = np.column_stack([column.numbers for column in dimensions] or [np.empty((0, 0))])
    require_size(table.name, len(keys), values.shape[1])
    _require_finite(table, keys, dimensions, values)
    rows = defaultdict(list)
    for row in language_rows(keys):
        rows[language_code(unwrapped(keys[row]), aliases)].append(row)
    languages = sorted(rows)
    means = np.array([values[rows[code]].mean(axis=0) for code in languages], np.float32)
    return LanguageVectors(tuple(languages), means)


def _keys_and_dimensions(table: Columns) -> tuple[Sequence[str], list[Column]]:
    texts = [column for column in table.columns if column.is_text]
    if not table.columns:
        return [], []
    key = min(texts, key=_uncertainty, default=None)
    if key is None or (not language_share(key.cells) and _is_headed_by_languages(table)):
        return _by_heading(table)
    if plain_heading(key.heading).startswith("wals"):
        raise TyposcopeError(
            f"{table.name}: WALS's own IDs look like other languages' ISO codes. Add a column "
            "`iso` or `glottocode`."
        )
    for row, cell in enumerate(key.cells):
        if cell in GAPS:
            raise TyposcopeError(f"{table.place(row)}: this row names no language. Fill it in.")
    return _unmelted(table, key) or (key.cells, _dimensions(table, table.columns.index(key)))


def _unmelted(table: Columns, key: Column) -> tuple[list[str], list[Column]] | None:
    """If there is a row for each number: a language, a dimension's name, and a value."""
    others = [c for c in table.columns if c is not key and not _numbers_rows(c)]
    if len(others) != 2 or others[1].numbers.ndim != 1 or others[0].is_list:
        return None
    names = others[0].cells or others[0].numbers.tolist()
    rows, places = ({n: i for i, n in enumerate(dict.fromkeys(c))} for c in (key.cells, names))
    full = len(rows) * len(places) == len(names) and min(len(rows), len(places)) > 1
    named = _DIMENSION_HEADING.fullmatch(plain_heading(others[0].heading))
    if not (full or named) or len(set(zip(key.cells, names, strict=True))) < len(names):
        return None
    require_size(table.name, len(rows), len(places))
    matrix = np.full((len(rows), len(places)), np.nan)
    matrix[[rows[cell] for cell in key.cells], [places[name] for name in names]] = others[1].numbers
    return list(rows), [Column("", [], matrix)]


def _numbers_rows(column: Column) -> bool:
    return names_row_numbers(column.heading) and _counts_rows(column)


def _uncertainty(column: Column) -> tuple[bool, bool, bool, int, float]:
    """Least for the column that names the languages most surely."""
    known = language_share(column.cells)
    wals = plain_heading(column.heading).startswith("wals")
    gaps = not GAPS.isdisjoint(column.cells)
    return wals or not known, len(set(column.cells)) == 1, gaps, key_rank(column.heading), -known


def _vector_columns(table: Columns) -> list[Column]:
    """If there is a column for each language."""
    return [
        column for column in table.columns if column.numbers.ndim == 1 and not _numbers_rows(column)
    ]


def _is_headed_by_languages(table: Columns) -> bool:
    """Headings such as `dim` and `pca` are ISO codes too, so a column of keys comes first."""
    keyed = any(names_keys(column.heading) for column in table.columns if column.is_text)
    return not keyed and language_share([c.heading for c in _vector_columns(table)]) > 0.5


def _by_heading(table: Columns) -> tuple[list[str], list[Column]]:
    if not _is_headed_by_languages(table):
        raise TyposcopeError(
            f"{table.name}: only numbers, and nothing names their languages. Give each vector "
            "with its language's code or name."
        )
    columns = _vector_columns(table)
    matrix = np.stack([column.numbers for column in columns])
    return [column.heading for column in columns], [Column("", [], matrix)]


def _dimensions(table: Columns, key: int) -> list[Column]:
    numeric = [(n, column) for n, column in enumerate(table.columns) if not column.is_text]
    # Row numbers stand before the languages. If those come last, a few whole numbers prove nothing.
    leading = key if numeric and numeric[-1][0] > key else 0
    if not table.columns[0].heading and (table.columns[key].heading or len(table.lines) > 9):
        leading = max(leading, 1)
    columns = [
        column
        for place, column in numeric
        if not (column.heading and names_row_numbers(column.heading) and not column.is_list)
        and not (place < leading and _counts_rows(column))
    ]
    kept = [c for c in columns if not _METADATA.fullmatch(plain_heading(c.heading))] or columns
    lists = [column for column in kept if column.is_list]
    if named := [c for c in lists if _VECTOR_HEADING.fullmatch(plain_heading(c.heading))]:
        kept = named
    elif sum(column.numbers.shape[1] for column in lists) >= len(kept) - len(lists):
        kept = lists
    else:
        kept = [column for column in kept if not column.is_list]
        # Beside a series such as d1, d2, d3, a heading with no number is something else.
        series = sum(bool(_NUMBERED.fullmatch(plain_heading(c.heading))) for c in kept)
        numbered = [column for column in kept if re.search(r"\d", column.heading)]
        if series > max(len(kept) - len(numbered), 1):
            kept = _longest_series(numbered)
    dropped = set(columns) - set(kept)
    others = [
        column.heading or f"column {place + 1}"
        for place, column in enumerate(table.columns)
        if column in dropped or (column.is_text and place != key)
    ]
    if others:
        logger.warning("%s: not read as dimensions: %s.", table.name, listing(others))
    return kept


def _longest_series(columns: list[Column]) -> list[Column]:
    """Without a few such as `f1` or `tsne_2`, if nearly all are of one series."""
    series = defaultdict(list)
    for column in columns:
        if _NUMBERED.fullmatch(heading := plain_heading(column.heading)):
            series[heading.rstrip("0123456789")].append(column)
    longest = max(series.values(), key=len)
    return longest if len(longest) > 2 * (len(columns) - len(longest)) else columns


def _counts_rows(column: Column) -> bool:
    """Whole numbers that all differ, as those of rows do even after sorting or filtering."""
    if (numbers := column.numbers).ndim != 1:
        return False
    whole = (numbers == numbers.round()).all() and (numbers >= 0).all()
    return bool(whole) and len(np.unique(numbers)) == len(numbers)


def _require_finite(
    table: Columns, keys: Sequence[str], dimensions: Sequence[Column], values: NDArray[np.float64]
) -> None:
    faulty = ~(np.abs(values) <= np.finfo(np.float32).max)
    if not faulty.any():
        return
    row, dimension = divmod(int(faulty.argmax()), values.shape[1])
    cells = [] if dimensions[0].is_list else dimensions[dimension].cells
    found = cells[row] if cells else str(values[row, dimension])
    problem = (
        f"{found or 'an empty cell'} is a missing value. Fill the gaps in (lang2vec's sets named "
        "_knn have none), or remove those languages or dimensions"
        if Column.is_gap(found)
        else f"found {found[:30]!r}. Correct it"
    )
    raise TyposcopeError(
        f"{table.place(row) if cells or len(table.lines) == len(keys) else table.name}: expected a "
        f"language and {values.shape[1]} finite numbers, but for {keys[row][:30]}, {problem}."
    )
