"""What untagged text shows of word order, in one form whatever the kind of evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus

# The universal relations of UD v2.
RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Arcs:
    """Dependencies that the text seems to have. Arrays are [arcs]."""

    sentences: NDArray[np.int32]
    relations: NDArray[np.uint8]  # into RELATIONS
    right: NDArray[np.float32]  # the probability that the dependent follows its head
    weights: NDArray[np.float32]  # from 0 to 1: how far each counts

    def joined(self, other: "Arcs") -> "Arcs":
        return Arcs(**_concatenated(self, other))


@dataclass(frozen=True, eq=False)
class Examples:
    """Places that seem to show a value of one WALS feature. Arrays are [examples]."""

    values: tuple[str, ...]  # by WALS's names
    value: NDArray[np.uint8]  # into `values`
    sentences: NDArray[np.int32]
    spans: NDArray[np.int32]  # [examples, parts, start | end], in characters of the sentence
    weights: NDArray[np.float32]  # from 0 to 1

    @property
    def counts(self) -> NDArray[np.float64]:
        """[values]"""
        return np.bincount(self.value, self.weights, len(self.values)).astype(np.float64)

    def joined(self, other: "Examples") -> "Examples":
        """With more examples of the same feature."""
        return Examples(self.values, **_concatenated(self, other))


@dataclass(frozen=True, eq=False)
class Evidence:
    sentences: Sequence[str]  # as the user wrote them
    translations: Sequence[str] | None  # one for each sentence
    words: int
    arcs: Arcs
    examples: dict[str, Examples]  # by WALS feature
    tags: Corpus | None = None  # the likeliest tag of each word, where the evidence gives one
    # How much nearer than in shuffled sentences the ends of arcs are, in standard deviations.
    nearness: float | None = None
    # If not, the words may as well have been shuffled, and no order should be reported.
    ordered: bool = True
    # [words of `tags`, sentence | start | end], so that what is found in the tags can be quoted
    places: NDArray[np.int32] | None = None


def _concatenated(first: Arcs | Examples, second: Arcs | Examples) -> dict[str, Any]:
    arrays = (name for name, field in vars(first).items() if isinstance(field, np.ndarray))
    return {name: np.concatenate([getattr(first, name), getattr(second, name)]) for name in arrays}
