"""A language's statistics and gold counts as one row of an Arrow table."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, Treebank, starts_of
from typoscope.core.kernels import kernel
from typoscope.core.tags import TAGS
from typoscope.directionality.gold import Arcs, Directions, Labels
from typoscope.directionality.sizes import MAX_LENGTH, SHORT_LENGTH, SYMBOLS
from typoscope.directionality.statistics.windows import COUNT_TABLES, FRACTION_TABLES, Statistics

# Groups of columns that are stored on request.
Extra = Literal["short", "tag-pairs"]

TAG_ORDER = " ".join([*TAGS, "#"])
_PREFIXES = {MAX_LENGTH: "", SHORT_LENGTH: "short_"}
_GOLD_COLUMNS = {
    "subtypes": ("relations", "relation_counts", "relation_right_counts"),
    "tag_pairs": ("tag_pairs", "tag_pair_counts", "tag_pair_right_counts"),
}


def make_records(
    treebank: Treebank, orders: Iterable[NDArray[np.int32]], count: int, extras: Sequence[Extra]
) -> pa.Table:
    """One row for each of `count` orders, which give the place [words] that each word moves to."""
    lengths = [MAX_LENGTH, *([SHORT_LENGTH] if "short" in extras else [])]
    labellings: list[Labels] = ["subtypes", "tag_pairs"] if "tag-pairs" in extras else ["subtypes"]
    statistics = {length: Statistics.empty(count) for length in lengths}
    arcs = {labels: Arcs.of(treebank, labels) for labels in labellings}
    rights = {labels: np.zeros((count, len(arcs[labels].relations)), np.uint32) for labels in arcs}
    for row, positions in enumerate(orders):
        corpus = Corpus(move_tags(treebank.tags, positions), treebank.starts)
        for length in lengths:
            statistics[length].fill(row, corpus, max_length=length)
        for labels, gold in arcs.items():
            _count_rights(gold.labels, gold.dependents, gold.heads, positions, rights[labels][row])
    columns = {
        "sentences": pa.array(np.full(count, treebank.sentences)),
        "words": pa.array(np.full(count, treebank.words)),
    }
    for labels, gold in arcs.items():
        starts = starts_of(np.full(count, len(gold.relations))).astype(np.int32)
        values = (
            pa.array(gold.relations * count, pa.string()),
            np.tile(gold.totals().astype(np.uint32), count),
            rights[labels].ravel(),
        )
        for name, flat in zip(_GOLD_COLUMNS[labels], values, strict=True):
            columns[name] = pa.ListArray.from_arrays(starts, flat)
    for length, (counts, fractions) in statistics.items():
        tables = [*counts.swapaxes(0, 1), *fractions.swapaxes(0, 1)]
        for name, table in zip(statistics_columns(length), tables, strict=True):
            columns[name] = pa.FixedSizeListArray.from_arrays(table.ravel(), SYMBOLS**2)
    return pa.table(columns)


def statistics_columns(max_length: int) -> list[str]:
    return [_PREFIXES[max_length] + name for name in (*COUNT_TABLES, *FRACTION_TABLES)]


def gold_columns(labels: Labels) -> list[str]:
    return list(_GOLD_COLUMNS["tag_pairs" if labels == "tag_pairs" else "subtypes"])


def copy_statistics(records: pa.Table, max_length: int, into: Statistics, first_row: int) -> None:
    """Copy the records' window statistics into consecutive rows."""
    rows = slice(first_row, first_row + len(records))
    tables = [*into.counts[rows].swapaxes(0, 1), *into.fractions[rows].swapaxes(0, 1)]
    for name, table in zip(statistics_columns(max_length), tables, strict=True):
        table[:] = records[name].combine_chunks().flatten().to_numpy().reshape(table.shape)


def read_directions(records: pa.Table, labels: Labels) -> Directions:
    names, totals, rights = (records[name].combine_chunks() for name in gold_columns(labels))
    encoded = names.flatten().dictionary_encode()
    relations = encoded.dictionary.to_pylist()
    rank = np.argsort(np.argsort(relations))
    cells = names.value_parent_indices().to_numpy(), rank[encoded.indices.to_numpy()]
    tables = np.zeros((2, len(records), len(relations)), np.int64)
    tables[0][cells], tables[1][cells] = totals.flatten().to_numpy(), rights.flatten().to_numpy()
    directions = Directions(tuple(sorted(relations)), tables[0], tables[1])
    return directions.without_subtypes() if labels == "universal" else directions


@kernel
def move_tags(tags: NDArray[np.uint8], positions: NDArray[np.int32]) -> NDArray[np.uint8]:
    moved = np.empty_like(tags)
    for word in range(len(tags)):
        moved[np.uint32(positions[word])] = tags[word]
    return moved


@kernel
def _count_rights(
    labels: NDArray[np.uint32],
    dependents: NDArray[np.uint32],
    heads: NDArray[np.uint32],
    positions: NDArray[np.int32],
    rights: NDArray[np.uint32],
) -> None:
    for arc in range(len(labels)):
        rights[labels[arc]] += positions[dependents[arc]] > positions[heads[arc]]
