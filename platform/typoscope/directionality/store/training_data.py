"""A feature store as a training set: held in memory, or streamed from Parquet in bounded memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of
from typoscope.directionality.gold import Labels
from typoscope.directionality.statistics.records import (
    copy_statistics,
    gold_columns,
    read_directions,
    statistics_columns,
)
from typoscope.directionality.statistics.windows import Statistics
from typoscope.directionality.training_set import Chunk, Rows, StatisticsInMemory, TrainingSet
from typoscope.formats.storage import Location
from typoscope.galactic.galaxy import Galaxy
from typoscope.galactic.names import Language
from typoscope.runtime.feature_store import FeatureStore, open_shard

# A row group has one substrate, so a chunk mixes many: about 8,000 languages, or 0.4 GB.
_GROUPS_IN_A_CHUNK = 64


@dataclass(frozen=True, eq=False)
class StatisticsOnDisk:
    groups: Sequence[tuple[Location, int]]  # each row group's file, and its number there
    starts: NDArray[np.int64]  # [groups + 1], the row at which each starts
    lengths: Sequence[int]

    @classmethod
    def of(cls, store: FeatureStore, lengths: Sequence[int]) -> "StatisticsOnDisk":
        groups, sizes = [], []
        for file in store.shards():
            with open_shard(file) as shard:
                groups += [(file, number) for number in range(shard.num_row_groups)]
                sizes += [shard.metadata.row_group(n).num_rows for n in range(shard.num_row_groups)]
        return cls(groups, starts_of(np.array(sizes)), lengths)

    def read(self, groups: Sequence[int]) -> dict[int, Statistics]:
        """The statistics of these row groups, one after another."""
        places = starts_of(np.diff(self.starts)[groups])
        statistics = {length: Statistics.empty(int(places[-1])) for length in self.lengths}
        for length, into in statistics.items():
            for group, place in zip(groups, places.tolist(), strict=False):
                file, number = self.groups[group]
                with open_shard(file) as shard:
                    table = shard.read_row_group(
                        number, statistics_columns(length), use_threads=False
                    )
                copy_statistics(table, length, into, place)
        return statistics

    def chunks(self, rows: Rows, generator: np.random.Generator) -> Iterator[Chunk]:
        group_of = np.searchsorted(self.starts, rows, side="right") - 1
        needed = generator.permutation(np.unique(group_of))
        for groups in np.array_split(needed, -(-len(needed) // _GROUPS_IN_A_CHUNK)):
            members = generator.permutation(np.flatnonzero(np.isin(group_of, groups)))
            shift = np.zeros(len(self.groups), np.int64)
            shift[groups] = starts_of(np.diff(self.starts)[groups])[:-1] - self.starts[groups]
            yield Chunk(
                members, self.read(groups.tolist()), rows[members] + shift[group_of[members]]
            )


def load_training_set(
    store: FeatureStore,
    galaxy: Galaxy,
    labels: Labels,
    lengths: Sequence[int],
    *,
    max_in_memory: int,
) -> TrainingSet:
    """Every row of a store, with the statistics at these length thresholds."""
    index = pa.concat_tables(store.tables(["kind", "language", *gold_columns(labels)]))
    # Sorted by name, the rows do not depend on how the store happens to be sharded.
    order = pc.sort_indices(index, [("kind", "ascending"), ("language", "ascending")])
    index, on_disk = index.take(order), StatisticsOnDisk.of(store, lengths)
    streamed = len(index) > max_in_memory
    return TrainingSet(
        tuple(Language.parse(name) for name in index["language"].to_pylist()),
        np.array(index["kind"].to_pylist()) == "real",
        labels,
        read_directions(index, labels),
        galaxy,
        on_disk if streamed else StatisticsInMemory(on_disk.read(range(len(on_disk.groups)))),
        order.to_numpy().astype(np.int64),
    )
