"""A task's items: split without overlap, held as one Arrow table, and drawn in batches."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of

_JOINER = "\t"  # No reader lets a tab into a symbol.
_HELD_OUT_SHARE = 0.1


class Example(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    features: Sequence[str] = ()


class Splits(NamedTuple):
    train: Sequence[Example]
    validation: Sequence[Example]
    test: Sequence[Example]


class Batch(NamedTuple):
    """Examples whose sources have the same length."""

    languages: NDArray[np.int64]
    examples: list[Example]


def split_by_source(examples: Iterable[Example], seed: str, *, most_held_out: int) -> Splits:
    """Hold out a tenth of the distinct sources for validation, and another for test."""
    groups = defaultdict(list)
    for example in examples:
        groups[tuple(example.source)].append(example)
    shuffled = random.Random(seed).sample(list(groups.values()), len(groups))
    size = min(max(round(_HELD_OUT_SHARE * len(shuffled)), 1), most_held_out)
    parts = shuffled[2 * size :], shuffled[:size], shuffled[size : 2 * size]
    return Splits(*([example for group in part for example in group] for part in parts))


@dataclass(frozen=True, eq=False)
class Examples:
    """Many languages' examples. Arrow's buffers let workers share one copy."""

    table: pa.Table
    starts: NDArray[np.int64]  # [languages + 1]
    lengths: NDArray[np.int32]  # [examples, source | target]

    @classmethod
    def of(cls, by_language: Sequence[Sequence[Example]]) -> Self:
        flat = [example for examples in by_language for example in examples]
        columns = {
            name: pa.array([_JOINER.join(example[place]) for example in flat], pa.large_string())
            for place, name in enumerate(Example._fields)
        }
        lengths = np.array([(len(item.source), len(item.target)) for item in flat], np.int32)
        return cls(
            pa.table(columns),
            starts_of(np.array([len(examples) for examples in by_language])),
            lengths,
        )

    def __len__(self) -> int:
        return len(self.table)

    def digest(self) -> str:
        digest = sha256(self.starts.tobytes())
        for column in self.table.columns:
            for buffer in column.combine_chunks().buffers()[1:]:
                digest.update(buffer)
        return digest.hexdigest()

    def symbol_counts(self, field: str) -> dict[str, int]:
        symbols = pc.split_pattern(self.table[field], _JOINER).combine_chunks().flatten()
        return {
            row["values"]: row["counts"]
            for row in symbols.value_counts().to_pylist()
            if row["values"]
        }

    def draw(self, count: int, generator: np.random.Generator) -> NDArray[np.int64]:
        """`count` rows from every language, repeating none until the language runs out."""
        sizes = np.diff(self.starts)
        rows = [
            start + np.resize(generator.permutation(size), count)
            for start, size in zip(self.starts, sizes, strict=False)
        ]
        return np.concatenate(rows)

    def batches(
        self, rows: NDArray[np.int64], size: int, generator: np.random.Generator
    ) -> list[NDArray[np.int64]]:
        """Shuffled groups of rows with one source length, and targets of about one length."""
        source, target = self.lengths[rows].T
        order = np.lexsort((target + 3 * generator.random(len(rows)), source))
        same_length = np.split(rows[order], np.flatnonzero(np.diff(source[order])) + 1)
        batches = [
            part for group in same_length for part in np.array_split(group, -(-len(group) // size))
        ]
        return [batches[index] for index in generator.permutation(len(batches))]

    def take(self, rows: NDArray[np.int64]) -> Batch:
        columns = (column.to_pylist() for column in self.table.take(rows).columns)
        examples = [
            Example(*(text.split(_JOINER) if text else () for text in texts))
            for texts in zip(*columns, strict=True)
        ]
        return Batch(np.searchsorted(self.starts, rows, side="right") - 1, examples)


@dataclass(frozen=True, eq=False)
class TaskData:
    """What training may see. The test items are kept apart."""

    languages: tuple[str, ...]
    train: Examples
    validation: Examples
