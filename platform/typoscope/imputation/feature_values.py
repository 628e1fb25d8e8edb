"""Every value of a database for any of Glottolog's languages, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING, Feature, Lect
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.storage import Address
from typoscope.imputation.cache import imputer_for
from typoscope.imputation.completion import complete
from typoscope.imputation.counts import Indices, Mask, Matrix
from typoscope.imputation.imputer import no_vectors
from typoscope.imputation.sources import public_sources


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
    """For each of the databases, with a row for each of these lects of Glottolog, in order.

    A dialect that a database lacks has its language's values.
    """
    sources = public_sources(databases, data, glottolog)
    table = sources.joined
    asked = sources.question(sources.as_entered(lects), {})
    imputer = imputer_for(table, no_vectors(table))
    counts, attested = imputer.counts, asked.values != MISSING
    probabilities, applies = counts.one_hot(asked.values), attested.copy()
    for feature, found in complete(imputer, asked, databases, no_vectors(asked), {}).items():
        probabilities[found.rows, counts.spans[feature]] = found.probabilities
        applies[found.rows, feature] = True

    def of(name: str) -> FeatureValues:
        features = table.sources[name]
        columns = counts.columns(features)
        return FeatureValues(
            sources.tables[name].features,
            counts.owners[columns] - features.start,
            counts.labels[columns],
            probabilities[:, columns],
            attested[:, features],
            applies[:, features],
        )

    return [of(name) for name in databases]
