"""Sentences of like length side by side, so that a network steps through them together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Where one band of distances between a word and its head ends and the next begins.
_BANDS = (1, 2, 3, 4, 5, 7, 10, 15, 25)
DISTANCES = 2 * len(_BANDS) + 1


@dataclass(frozen=True, eq=False)
class Batch:
    lengths: NDArray[np.int64]  # [sentences]
    words: NDArray[np.int64]  # [steps, sentences]; past its end, a sentence repeats its last word
    real: NDArray[np.bool_]  # [steps, sentences], false past the end
    mirror: NDArray[np.int64]  # [steps * sentences], the permutation that reverses each sentence

    @classmethod
    def of(cls, firsts: NDArray[np.int64], lengths: NDArray[np.int64]) -> "Batch":
        steps = np.arange(lengths.max())[:, None]
        real = steps < lengths
        mirror = np.where(real, lengths - 1 - steps, steps) * len(lengths) + np.arange(len(lengths))
        return cls(lengths, firsts + np.minimum(steps, lengths - 1), real, mirror.ravel())


def batches(starts: NDArray[np.int64], order: NDArray[np.int64], words: int) -> Iterator[Batch]:
    """The sentences numbered in `order`, sorted by length, in batches of about so many words."""
    lengths = np.diff(starts)
    order = order[np.argsort(lengths[order], kind="stable")]
    filled = np.cumsum(lengths[order]) // words
    for sentences in np.split(order, np.flatnonzero(np.diff(filled)) + 1):
        if len(sentences):
            yield Batch.of(starts[sentences], lengths[sentences])


def distance_bands(steps: int) -> NDArray[np.int64]:
    """[dependent, head] A number below DISTANCES. A root counts as its own head."""
    offsets = np.arange(steps) - np.arange(steps)[:, None]
    return len(_BANDS) + np.sign(offsets) * np.searchsorted(_BANDS, abs(offsets), "right")
