"""Every value of a database for any of Glottolog's languages, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.language_data import load_features
from typoscope.datasets.wals import applicable
from typoscope.formats.storage import Address
from typoscope.imputation.counts import Counts, Indices, Mask
from typoscope.imputation.imputer import no_vectors
from typoscope.imputation.kernels import Kernels, Matrix, bandwidth_of, distances


@dataclass(frozen=True, eq=False)
class FeatureValues:
    """There is a column for each value that the database attests, and a feature's are adjacent."""

    features: tuple[Feature, ...]
    owners: Indices  # [columns], each one's place in `features`
    numbers: NDArray[np.int16]  # [columns], each one's number among its feature's `values`
    # [languages, columns] A feature's sum to 1 where it applies, and are 0 elsewhere.
    probabilities: Matrix
    attested: Mask  # [languages, features]
    applies: Mask  # [languages, features], which holds wherever `attested` does


def feature_values(
    lects: Sequence[Lect],
    databases: Sequence[Literal["wals", "grambank"]],
    glottolog: Glottolog,
    data: "Address | None" = None,
) -> list[FeatureValues]:
    """For each of the databases, with a row for each of these lects of Glottolog, in order."""
    found = []
    for name in databases:
        table = load_features(name, data)
        rows = {lect.glottocode: row for row, lect in enumerate(table.lects)}
        own = np.array([rows.get(glottolog.language_of(lect).glottocode, -1) for lect in lects])
        values = np.where(own[:, None] < 0, MISSING, table.values[own]).astype(np.int16)
        placed = (table.lects[n] if n >= 0 else lect for n, lect in zip(own, lects, strict=True))
        asked: Typology = replace(table, lects=tuple(placed), values=values)
        counts, reach = Counts(table.values), bandwidth_of(distances(table, table))
        kernels = Kernels.between(table, no_vectors(table), reach, asked, no_vectors(asked))
        votes = kernels.neighbourhoods()[-1].T @ counts.marks + counts.priors
        votes /= counts.by_feature(votes)[:, counts.owners]
        attested = values != MISSING
        applies = attested | applicable(asked)
        shares = np.where(attested[:, counts.owners], counts.one_hot(values), votes)
        columns = counts.owners, np.concatenate(counts.numbers)
        shares *= applies[:, counts.owners]
        found.append(FeatureValues(table.features, *columns, shares, attested, applies))
    return found
