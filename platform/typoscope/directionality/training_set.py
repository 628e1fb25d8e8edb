"""The languages that a model may learn from, and nothing that derives from any other."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.directionality.gold import Directions, Labels
from typoscope.galactic.names import Language

if TYPE_CHECKING:  # They load Numba, which neither checking a job nor predicting needs.
    from typoscope.directionality.statistics.windows import Statistics
    from typoscope.galactic.galaxy import Galaxy

Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some languages whose statistics are at hand."""

    members: Rows  # their places in the training set
    statistics: Mapping[int, "Statistics"]  # by length threshold
    rows: Rows  # their rows in `statistics`


class StatisticsSource(Protocol):
    def chunks(self, rows: Rows, generator: np.random.Generator) -> Iterator[Chunk]:
        """Go once through these rows of the source, in a random order."""


@dataclass(frozen=True, eq=False)
class StatisticsInMemory:
    statistics: Mapping[int, "Statistics"]

    def chunks(self, rows: Rows, generator: np.random.Generator) -> Iterator[Chunk]:
        members = generator.permutation(len(rows))
        yield Chunk(members, self.statistics, rows[members])


@dataclass(frozen=True, eq=False)
class TrainingSet:
    languages: tuple[Language, ...]
    is_real: NDArray[np.bool_]  # [languages]
    labels: Labels
    directions: Directions
    galaxy: "Galaxy"  # the sentences, for models that read them
    source: StatisticsSource  # shared by all subsets, and never copied
    rows: Rows  # [languages], into the source

    def __len__(self) -> int:
        return len(self.languages)

    def only(self, codes: Collection[str], *, synthetic: bool = True) -> "TrainingSet":
        """The languages whose substrate and both superstrates are all among `codes`."""
        allowed = frozenset(codes)
        derived = np.array([language.sources <= allowed for language in self.languages])
        kept = np.flatnonzero(derived & (self.is_real | synthetic))
        return TrainingSet(
            tuple(self.languages[member] for member in kept),
            self.is_real[kept],
            self.labels,
            self.directions.select(kept),
            self.galaxy.only(allowed),
            self.source,
            self.rows[kept],
        )

    @cached_property
    def targets(self) -> Directions:
        """The gold counts over the relations that a model predicts, UNKNOWN included."""
        return self.directions.over(self.directions.relations)

    def corpora(self, *, sentences: int | None = None, seed: int = 0) -> list[Corpus]:
        """Each language's tags: all its text, or so many random sentences of up to 40 words."""
        from typoscope.directionality.models.sentences import reordered_corpora

        return reordered_corpora(self, seed=seed, pool=sentences)

    def batches(self, size: int, generator: np.random.Generator) -> Iterator[Chunk]:
        """One pass over the languages' statistics, shuffled, in batches of at most `size`."""
        for chunk in self.source.chunks(self.rows, generator):
            for part in np.array_split(np.arange(len(chunk.rows)), -(-len(chunk.rows) // size)):
                yield Chunk(chunk.members[part], chunk.statistics, chunk.rows[part])
