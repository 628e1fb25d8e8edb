"""Descent, from Glottolog's classification."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from typoscope.imputation.descent import side_by_side
from typoscope.transfer.estimates import Dimension, Estimates, Matrix, Status

Lineage = tuple[str, ...]  # Glottocodes, from a family down to a language


def family_estimates(lineages: Sequence[Lineage], names: Mapping[str, str]) -> Estimates:
    """1 for each clade that a language is in, of those that any of them is in.

    A language is not counted among its own clades, unless it is an isolate.
    """
    clades = [lineage[:-1] or lineage for lineage in lineages]
    ordered = dict.fromkeys(clade for lineage in sorted(clades) for clade in lineage)
    columns = {clade: column for column, clade in enumerate(ordered)}
    members = np.zeros((len(clades), len(columns)), np.float32)
    for row, lineage in enumerate(clades):
        members[row, [columns[clade] for clade in lineage]] = 1
    dimensions = [Dimension(f"family={c}", "Family", names.get(c, c)) for c in columns]
    return Estimates(
        dimensions,
        np.zeros(len(columns), np.int64),
        members,
        np.full((len(clades), 1), Status.ATTESTED, np.int8),
        np.zeros((len(clades), 1), np.float32),
        np.ones(1, np.float32),
    )


def clade_heights(everyone: Sequence[Lineage]) -> dict[str, float]:
    """From 0 for one language to 1 for all of them, by the logarithm of a clade's size."""
    sizes = Counter(clade for lineage in everyone for clade in lineage)
    return {clade: math.log(size, len(everyone)) for clade, size in sizes.items()}


def family_distances(lineages: Sequence[Lineage], heights: Mapping[str, float]) -> Matrix:
    """The height of the smallest clade that holds both languages, or 1 if none does."""
    order, spans = side_by_side(lineages)
    distances = np.ones((len(order), len(order)), np.float32)
    for clade, span in spans.items():
        if len(members := order[span]) > 1:
            distances[np.ix_(members, members)] = heights.get(clade, 0)
    np.fill_diagonal(distances, 0)
    return distances
