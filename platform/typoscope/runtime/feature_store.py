"""A folder of Parquet shards with one row a language, brought up to date a shard at a time.

A row's fingerprint hashes everything that it was made from, and a shard is named after its rows'
fingerprints. New shards wait in `_spare/` until all are written, so a failure changes nothing and
a rerun finds them. Rows that are no longer asked for move there too, and are reused if they are.
"""

import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from typoscope.core.errors import TyposcopeError
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.formats.outputs import not_ours
from typoscope.formats.storage import Address, Location
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.workspace import lasting

logger = logging.getLogger(__name__)

FORMAT = "typoscope-features/1"
ROW_GROUP_SIZE = 128  # the unit in which training streams a store
_SHARD_NAME = re.compile(r"(shard-[0-9a-f]{24})\.(parquet|spare)")

Inputs = TypeVar("Inputs")
Spec = TypeVar("Spec")


@dataclass(frozen=True)
class Shard(Generic[Spec]):
    """The rows that one task makes: what each is, and its fingerprint."""

    specs: Sequence[Spec]
    fingerprints: Sequence[str]

    @property
    def name(self) -> str:
        return _shard_name(self.fingerprints)


def _shard_name(fingerprints: Sequence[str]) -> str:
    return f"shard-{fingerprint(fingerprints)}"


class FeatureStore:
    def __init__(self, folder: Address) -> None:
        self.folder = lasting(folder)
        self._spare = self.folder / "_spare"

    def shards(self) -> list[Location]:
        """The store's files. A folder with other Parquet files in it is refused."""
        if self.folder.exists() and not self.folder.is_folder():
            raise TyposcopeError(f"{self.folder} is a file. Name a folder for the feature store.")
        files = [file for file in self.folder.files() if file.name.endswith(".parquet")]
        for file in files:
            if not _SHARD_NAME.fullmatch(file.name):
                raise TyposcopeError(
                    f"{file} is not part of a feature store, and would be read as if it were. "
                    "Name a new or empty folder for the store."
                )
        return files

    def tables(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        """These columns of each shard, always in the same order."""
        for file in self.shards():
            with open_shard(file) as shard:
                yield shard.read(columns)

    def update(
        self,
        cluster: Cluster,
        wanted: Sequence[Shard[Spec]],
        make_rows: Callable[[Inputs, Sequence[Spec]], pa.Table],
        inputs: Inputs,
        metadata: Mapping[str, str],
    ) -> int:
        """Make the store hold exactly the wanted rows, and return how many had to be computed."""
        spares = [file for file in self._spare.files() if _SHARD_NAME.fullmatch(file.name)]
        held = {file: _fingerprints(file) for file in [*spares, *self.shards()]}
        intact = {file.name.partition(".")[0]: file for file, rows in held.items() if rows}
        holder = {row: file for file, rows in held.items() for row in rows}
        tasks, computed = [], 0
        for shard in wanted:
            if shard.name not in intact:
                intact[shard.name] = self._spare / f"{shard.name}.spare"
                donors = {holder[row] for row in shard.fingerprints if row in holder}
                computed += sum(row not in holder for row in shard.fingerprints)
                tasks.append((shard, sorted(donors), intact[shard.name]))
        if tasks:
            self._spare.make_folder()
            with track(
                "Featurizing languages", sum(len(task[0].specs) for task in tasks)
            ) as advance:
                for rows in cluster.map(
                    partial(_write_shard, make_rows, metadata), cluster.share(inputs), tasks
                ):
                    advance(rows)
        self._publish(wanted, intact, held)
        return computed

    def _publish(
        self, wanted: Sequence[Shard], intact: dict[str, Location], held: dict[Location, list[str]]
    ) -> None:
        sources = {shard.name: intact[shard.name] for shard in wanted}
        in_use, current = set(sources.values()), {row for s in wanted for row in s.fingerprints}
        retired = 0
        for file, rows in held.items():
            if file in in_use:
                continue
            if not (stale := len(set(rows) - current)):
                file.delete()
            elif file.parent == self.folder:
                file.move(self._spare / file.name.replace(".parquet", ".spare"))
                retired += stale
        for name, file in sources.items():
            if file.parent != self.folder:
                file.move(self.folder / f"{name}.parquet")
        if retired:
            logger.info(
                "%s rows from other inputs or settings moved to %s.", f"{retired:,}", self._spare
            )


class DamagedShardError(TyposcopeError):
    """A shard that failed its checks, and has been removed."""


@contextmanager
def open_shard(file: Location) -> Iterator[pq.ParquetFile]:
    try:
        with _source(file) as source:
            shard = pq.ParquetFile(source, page_checksum_verification=True)
            found = (shard.metadata.metadata or {}).get(b"format", b"unknown").decode()
            if found != FORMAT:
                raise TyposcopeError(
                    f"{file}: its format is {found}, and this version reads {FORMAT}. Upgrade "
                    "typoscope, or name another folder for the store."
                )
            yield shard
    except (pa.ArrowInvalid, OSError) as error:
        # Arrow reports bad content with no error number; a failing disk or permission has one.
        if isinstance(error, OSError) and (error.errno or not file.is_local):
            raise TyposcopeError(f"{file}: cannot read: {error}") from error
        file.delete()
        raise DamagedShardError(
            f"{file} was damaged, and has been removed. Run the command again to remake it."
        ) from error


def _source(file: Location) -> pa.NativeFile:
    if file.is_local:  # As bytes, a name need not be UTF-8.
        return pa.OSFile(os.fsencode(file.address))
    filesystem, path = file.resolve()
    return filesystem.open_input_file(path)


def _fingerprints(file: Location) -> list[str]:
    """The rows that a shard holds: none if it is damaged."""
    try:
        with open_shard(file) as shard:
            table = shard.read(["fingerprint"], use_threads=False)
    except DamagedShardError:
        logger.warning("%s was damaged; its rows will be made again.", file)
        return []
    rows = table["fingerprint"].to_pylist() if table.num_columns else []
    if _shard_name(rows) != file.name.partition(".")[0]:
        raise not_ours(file, "Name another folder for the store")
    return rows


def _write_shard(
    make_rows: Callable[[Inputs, Sequence[Any]], pa.Table],
    metadata: Mapping[str, str],
    inputs: Inputs,
    task: tuple[Shard, Sequence[Location], Location],
) -> int:
    shard, donors, target = task
    order = pa.array(shard.fingerprints)
    parts, found = [], set()
    for donor in donors:
        with open_shard(donor) as file:
            table = file.read().replace_schema_metadata()
        parts.append(table.filter(pc.is_in(table["fingerprint"], order)))
        found.update(parts[-1]["fingerprint"].to_pylist())
    if missing := [index for index, row in enumerate(shard.fingerprints) if row not in found]:
        table = make_rows(inputs, [shard.specs[index] for index in missing])
        parts.append(table.append_column("fingerprint", order.take(missing)))
    table = pa.concat_tables([part.cast(parts[-1].schema) for part in parts])
    if donors:
        table = table.take(pc.index_in(order, table["fingerprint"].combine_chunks()))
    # Splitting numbers into byte planes leaves the high bytes, nearly all zero, to compress away.
    numbers = [field.name for field in table.schema if pa.types.is_fixed_size_list(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.replace_schema_metadata({"format": FORMAT, **metadata}),
        sink,
        row_group_size=ROW_GROUP_SIZE,
        compression="zstd",
        use_dictionary=False,
        column_encoding={f"{name}.list.element": "BYTE_STREAM_SPLIT" for name in numbers},
        write_statistics=["kind", "language", "substrate"],
        write_page_checksum=True,
    )
    target.write(sink.getvalue())
    return len(table)
