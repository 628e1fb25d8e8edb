"""Vectors and distances as lines of CSV, JSON and plain text.

All languages have 68 million distances, so numbers are spelt by looking them up in an array.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.reporting.tables import Table
from typoscope.transfer.estimates import Dimension, Matrix, Status
from typoscope.transfer.results import STATUSES, Distances, FeatureVectors

_DECIMALS, _SHOWN_DECIMALS = 4, 3


def vectors_csv(found: FeatureVectors, *, status: bool) -> Iterator[str]:
    rows = _spelt(found.status, [f",{name}" for name in STATUSES])
    return _csv(found.languages, found.columns, rows if status else _csv_numbers(found.values))


def distances_csv(found: Distances, *, predicted: bool) -> Iterator[str]:
    cells = found.predicted if predicted else found.distances
    return _csv(found.languages, found.languages, _csv_numbers(cells))


def vectors_json(found: FeatureVectors) -> Iterator[str]:
    dimensions = [dimension._asdict() for dimension in found.dimensions]
    status = _spelt(found.status, [f',"{name}"' for name in STATUSES])
    return _json(
        found, {"dimensions": dimensions}, values=_json_numbers(found.values), status=status
    )


def distances_json(found: Distances) -> Iterator[str]:
    distances, predicted = _json_numbers(found.distances), _json_numbers(found.predicted)
    return _json(found, {}, distances=distances, predicted=predicted)


def vectors_text(found: FeatureVectors) -> Iterator[str]:
    """For each language, a line for each feature that applies, with its likeliest value."""
    by_feature = groupby(enumerate(found.dimensions), lambda item: _feature_id(item[1]))
    features = [(key, [column for column, _ in group]) for key, group in by_feature]
    for row, (key, lect) in enumerate(zip(found.languages, found.lects, strict=True)):
        values, status = found.values[row].tolist(), found.status[row].tolist()
        lines = [
            (name, STATUSES[status[columns[0]]], _likeliest(found.dimensions, columns, values))
            for name, columns in features
            if status[columns[0]] != Status.INAPPLICABLE
        ]
        facts = ", ".join(filter(None, (lect.iso639_3, lect.glottocode, lect.family)))
        yield f"{key}: {lect.name} ({facts})\n"
        yield from (f"  {name:<9} {standing:<10} {value}\n" for name, standing, value in lines)
        yield "\n" if lines else "  No feature applies.\n\n"


def distances_text(found: Distances) -> Iterator[str]:
    first = max(map(len, found.languages))
    width = max(first, _SHOWN_DECIMALS + 2) + 2
    tables = {f"Distance: {' + '.join(found.kinds)}": found.distances}
    if found.predicted.any():
        tables["\nThe share of it that rests on predicted values"] = found.predicted
    for title, cells in tables.items():
        yield f"{title}\n{' ' * first}{''.join(key.rjust(width) for key in found.languages)}\n"
        rows = _numbers(
            cells, _SHOWN_DECIMALS, f"{{:>{width}.{_SHOWN_DECIMALS}f}}", "-".rjust(width)
        )
        yield from (
            f"{key:<{first}}{row}\n" for key, row in zip(found.languages, rows, strict=True)
        )


def _feature_id(dimension: Dimension) -> str:
    return dimension.name.partition("=")[0]


def _likeliest(dimensions: Sequence[Dimension], columns: list[int], values: list[float]) -> str:
    best = max(values[column] for column in columns)
    _, feature, value = dimensions[columns[0]]
    if not value:
        return f"{feature}: {best:.2f}"
    names = ", ".join(dimensions[column].value for column in columns if values[column] == best)
    return f"{feature.removesuffix('?')}: {names}" + f" ({best:.2f})" * (best < 1)


def _csv(languages: Sequence[str], columns: Sequence[str], rows: Iterable[str]) -> Iterator[str]:
    yield Table("", ("language", *columns), []).to_csv()
    for key, row in zip(languages, rows, strict=True):
        yield f"{Table('', [key], []).to_csv()[:-1]}{row}\n"


def _json(
    found: FeatureVectors | Distances, fields: dict[str, Any], **tables: Iterable[str]
) -> Iterator[str]:
    lects = [asdict(lect) for lect in found.lects]
    head = {"kinds": found.kinds, "languages": found.languages, "lects": lects, **fields}
    yield json.dumps(head, indent=1).removesuffix("\n}")
    for name, rows in tables.items():
        yield f',\n "{name}": ['
        yield from (f"{',' * bool(n)}\n  [{row[1:]}]" for n, row in enumerate(rows))
        yield "\n ]"
    yield "\n}\n"


def _csv_numbers(cells: Matrix) -> Iterator[str]:
    return _numbers(cells, _DECIMALS, ",{:g}", ",")


def _json_numbers(cells: Matrix) -> Iterator[str]:
    return _numbers(cells, _DECIMALS, ",{}", ",null")


def _numbers(cells: Matrix, decimals: int, form: str, missing: str) -> Iterator[str]:
    """Each row of numbers from -1 to 1, in one string."""
    steps = 10**decimals
    spellings = [missing, *(form.format(step / steps) for step in range(-steps, steps + 1))]
    places = (np.fmax(np.rint(row * steps) + (steps + 1), 0).astype(np.intp) for row in cells)
    return _spelt(places, spellings)


def _spelt(rows: Iterable[NDArray[np.integer]], spellings: Sequence[str]) -> Iterator[str]:
    padded = np.array(spellings, np.bytes_)
    return (padded.take(row).tobytes().translate(None, b"\0").decode() for row in rows)
