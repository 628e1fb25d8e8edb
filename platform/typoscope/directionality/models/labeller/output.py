"""What a labeller makes of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.directionality.release import arc_shares
from typoscope.directionality.word_order import (
    MIN_EXAMPLES,
    UNDOMINATED,
    by_feature,
    word_order,
)

# A word that may show one of the PATTERNS: its sentence in the corpus, and its place there.
SIGHTING = np.dtype(
    [("sentence", np.int32), ("word", np.int32), ("pattern", np.uint8), ("probability", np.float32)]
)


@dataclass(frozen=True, eq=False)
class LabellerOutput:
    """Arrays are [relations], unless marked."""

    relations: tuple[str, ...]
    words: int  # that were read
    ordered: bool  # whether the text can be told from its own sentences shuffled
    right: NDArray[np.float64]
    disagreement: NDArray[np.float64]  # between the guess and the words' labels
    uncertainty: NDArray[np.float64]  # from 0 to 1, about the side of single words
    counts: NDArray[np.float64]  # expected
    inner_arcs: NDArray[np.float64]  # [relations, left | right], without final punctuation
    attested: NDArray[np.bool_]  # whether enough words may well have the relation
    patterns: NDArray[np.float64]  # [PATTERNS], expected counts
    sightings: NDArray[np.void]  # SIGHTINGs
    vector: NDArray[np.float32]  # [units]

    @property
    def evidence(self) -> dict[str, NDArray[Any]]:
        """What an interval depends on."""
        return {
            "relation": np.array(self.relations),
            "predicted": self.right,
            "disagreement": self.disagreement,
            "uncertainty": self.uncertainty,
            "expected": self.counts,
            "words": np.full(len(self.relations), self.words),
            "attested": self.attested,
        }

    @cached_property
    def arcs(self) -> dict[str, tuple[float, float]]:
        totals = self.inner_arcs.sum(axis=1)
        return arc_shares(self.relations, totals / totals.sum(), self.inner_arcs[:, 1] / totals)

    @cached_property
    def word_order(self) -> dict[str, str]:
        """By WALS's rule, for the features of which the text has enough examples."""
        if not self.ordered:
            return {}
        orders = word_order(self.patterns, fewest=fewest_examples(self.words))
        # A few examples that are evenly split show only that nothing is known.
        return {
            feature: value
            for feature, value in orders.items()
            if value != UNDOMINATED[feature] or self.examples[feature].sum() >= MIN_EXAMPLES
        }

    @cached_property
    def examples(self) -> Mapping[str, NDArray[np.number]]:
        """The expected count of each order of each feature."""
        return by_feature(self.patterns)


def fewest_examples(words: int) -> float:
    """How many examples are a sign of something, and not of stray mistakes."""
    return max(1, words / 2000)
