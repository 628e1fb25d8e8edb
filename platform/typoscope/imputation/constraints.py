"""Combinations of values that a table rules out, or that its features' definitions do."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import Feature
from typoscope.datasets.grambank import CONTRADICTIONS
from typoscope.datasets.wals import PARENTS, siblings
from typoscope.formats.model_files import Arrays
from typoscope.imputation.counts import Counts, Indices, Mask

# Two values exclude each other if chance would give them to this many languages, and none has both.
_SUPPORT, _SUPPORT_IF_LINKED = 8, 1
_LINKED = 0.2  # the association from which two features are taken to be linked by logic
# A table has mistakes, so two may have both of such features' values where chance would give 25.
_AMPLE, _EXCEPTIONS = 25, 2
_DERIVED = 100  # the fewest languages in which a feature must be a function of two others
_DEFINED = 4  # the support of a contradiction in terms, which coders do sometimes write


class Constraint(NamedTuple):
    features: tuple[int, ...]
    # With an axis for each feature's values: 0, or how well their combination is ruled out.
    support: NDArray[np.float64]
    derives: bool = False  # The last of three features follows from the other two.


def learn_constraints(features: Sequence[Feature], counts: Counts) -> Arrays:
    owners, expected = counts.owners, counts.expected
    # Two sources often disagree on a language, so neither binds the other.
    sources = np.array([feature.source for feature in features])
    together = sources[:, None] == sources
    linked = (np.maximum(counts.associations, counts.associations.T) >= _LINKED) & together
    # A sub-map restates its siblings, but may have too few languages to show it.
    related = siblings(features)
    restates = related & related.T & np.array([feature.id in PARENTS for feature in features])
    support = np.where(linked | restates | restates.T, _SUPPORT_IF_LINKED, _SUPPORT)
    exceptions = _EXCEPTIONS * (linked[owners][:, owners] & (expected >= _AMPLE))
    excluded = (counts.together <= exceptions) & (owners[:, None] != owners)
    excluded &= expected >= np.where(together, support, np.inf)[owners][:, owners]
    derived = np.array(list(_derived(counts, linked)), np.int64).reshape(-1, 3)
    pairs = np.ascontiguousarray(np.argwhere(np.triu(excluded)))
    return {"excluded": pairs, "support": expected[*pairs.T], "derived": derived}


def constraints_of(features: Sequence[Feature], counts: Counts, learnt: Arrays) -> list[Constraint]:
    support, spans = np.zeros((len(counts.owners),) * 2), counts.spans
    support[*learnt["excluded"].T] = learnt["support"].clip(max=_AMPLE)
    pairs = np.unique(counts.owners[learnt["excluded"]], axis=0).tolist()
    found = [Constraint((a, b), support[spans[a], spans[b]]) for a, b in pairs]
    for first, second, result in learnt["derived"].tolist():
        seen = _contingency(counts, (first, second, result)) > 0
        # Sources that no language combines give a result that each of them has given.
        either = seen.max(axis=1, keepdims=True) & seen.max(axis=0, keepdims=True)
        either |= ~either.any(axis=2, keepdims=True)
        follows = np.where(seen.any(axis=2, keepdims=True), seen, either)
        found.append(Constraint((first, second, result), np.where(follows, 0.0, _DERIVED), True))
    columns = {feature.id: column for column, feature in enumerate(features)}
    for values in CONTRADICTIONS:
        if values.keys() <= columns.keys():
            members = tuple(columns[key] for key in values)
            axes = [counts.numbers[columns[key]] == number for key, number in values.items()]
            found.append(
                Constraint(members, _DEFINED * np.prod(np.meshgrid(*axes, indexing="ij"), 0))
            )
    return found


def _derived(counts: Counts, linked: Mask) -> Iterator[tuple[int, int, int]]:
    """Two sources, and a feature that follows from both together but from neither alone."""
    for result, row in enumerate(linked):
        for first, second in combinations(np.flatnonzero(row).tolist(), 2):
            table = _contingency(counts, (first, second, result))
            parts = table, table.sum(axis=0), table.sum(axis=1)
            exceptions = [table.sum() - part.max(axis=-1).sum() for part in parts]
            if table.sum() >= _DERIVED and not exceptions[0] and min(exceptions[1:]) >= _AMPLE:
                yield first, second, result


def _contingency(counts: Counts, features: tuple[int, ...]) -> Indices:
    rows = np.flatnonzero(counts.known[:, features].all(axis=1))
    table = np.zeros([len(counts.numbers[feature]) for feature in features], np.int64)
    np.add.at(table, tuple(counts.marks[rows, counts.spans[f]].argmax(axis=1) for f in features), 1)
    return table
