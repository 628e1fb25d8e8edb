"""Directionalities counted from gold trees (Wang & Eisner 2017, §4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.tags import TAGS, universal_relation

# What counts as a relation: its full label, its universal part, or its head's and its own tag.
Labels = Literal["subtypes", "universal", "tag_pairs"]

UNKNOWN = "unk"
TAG_PAIRS = tuple(f"{head}>{dependent}" for head in TAGS for dependent in TAGS)


@dataclass(frozen=True, eq=False)
class Arcs:
    """A treebank's labelled arcs. The root has no direction, and so no arc."""

    relations: tuple[str, ...]
    labels: NDArray[np.uint32]  # [arcs], indices into relations
    dependents: NDArray[np.uint32]  # [arcs]
    heads: NDArray[np.uint32]  # [arcs]

    @classmethod
    def of(cls, treebank: Treebank, labels: Labels = "subtypes") -> Self:
        is_root = np.array([universal_relation(name) == "root" for name in treebank.relation_names])
        dependents = np.flatnonzero((treebank.heads != NO_HEAD) & ~is_root[treebank.relations])
        heads = treebank.heads[dependents]
        names: Sequence[str] = treebank.relation_names
        codes = treebank.relations[dependents].astype(np.int64)
        if labels == "universal":
            names = [universal_relation(name) for name in names]
        elif labels == "tag_pairs":
            names = TAG_PAIRS
            codes = treebank.tags[heads].astype(np.int64) * len(TAGS) + treebank.tags[dependents]
        used = sorted({names[code] for code in np.flatnonzero(np.bincount(codes)).tolist()})
        index = {name: number for number, name in enumerate(used)}
        renumber = np.array([index.get(name, 0) for name in names], np.uint32)
        return cls(
            tuple(used), renumber[codes], dependents.astype(np.uint32), heads.astype(np.uint32)
        )

    def totals(self) -> NDArray[np.int64]:
        return np.bincount(self.labels, minlength=len(self.relations))


@dataclass(frozen=True, eq=False)
class Directions:
    """How often each relation occurs in some languages, and how often it points right."""

    relations: tuple[str, ...]
    totals: NDArray[np.int64]  # [languages, relations]
    rights: NDArray[np.int64]  # [languages, relations]

    @classmethod
    def count(cls, treebank: Treebank, labels: Labels = "subtypes") -> Self:
        arcs = Arcs.of(treebank, labels)
        rights = np.bincount(
            arcs.labels[arcs.dependents > arcs.heads], minlength=len(arcs.relations)
        )
        return cls(arcs.relations, arcs.totals()[None], rights[None])

    @property
    def right(self) -> NDArray[np.float64]:
        """p*(→ | r, L), or 0 for a relation that the language lacks."""
        return self.rights / self.totals.clip(1)

    @property
    def shares(self) -> NDArray[np.float64]:
        """p*(r | L), each relation's weight in the loss."""
        return self.totals / self.totals.sum(axis=1, keepdims=True).clip(1)

    def mean_right(self) -> NDArray[np.float64]:
        """[relations] Equations 12 and 13; one half for a relation that no language has."""
        weight = self.shares.sum(axis=0)
        weighted = (self.shares * self.right).sum(axis=0)
        return np.divide(weighted, weight, out=np.full_like(weight, 0.5), where=weight > 0)

    def select(self, rows: NDArray[np.int64]) -> Self:
        """These languages, with only the relations that they have."""
        totals, rights = self.totals[rows], self.rights[rows]
        seen = np.flatnonzero(totals.any(axis=0))
        return type(self)(tuple(self.relations[i] for i in seen), totals[:, seen], rights[:, seen])

    def over(self, relations: Sequence[str]) -> Self:
        """The counts of these relations, then of all others pooled as UNKNOWN."""
        names = (*(name for name in relations if name != UNKNOWN), UNKNOWN)
        index = {name: number for number, name in enumerate(names)}
        return self._pool(names, [index.get(name, len(names) - 1) for name in self.relations])

    def without_subtypes(self) -> Self:
        names = sorted({universal_relation(name) for name in self.relations})
        return self._pool(
            tuple(names), [names.index(universal_relation(r)) for r in self.relations]
        )

    def _pool(self, names: tuple[str, ...], targets: list[int]) -> Self:
        pooling = np.eye(len(names))[targets]
        totals, rights = (
            (table @ pooling).astype(np.int64) for table in (self.totals, self.rights)
        )
        return type(self)(names, totals, rights)
