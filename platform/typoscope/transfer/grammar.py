"""Syntax, morphology and phonology: the probability of each value of WALS and Grambank."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from typoscope.core.typology import Feature
from typoscope.datasets.wals import chapters, is_conditional, siblings
from typoscope.imputation.feature_values import FeatureValues
from typoscope.transfer.estimates import Dimension, Estimates, Matrix, Status

_SIGNED = "Sign Languages"
AREAS = {
    "syntax": ("Word Order", "Nominal Syntax", "Simple Clauses", "Complex Sentences", _SIGNED),
    "morphology": ("Morphology", "Nominal Categories", "Verbal Categories"),
    "phonology": ("Phonology",),
}
# These chapters of WALS only cross the values of others, as in "VO and Prepositions".
_DERIVED = (3, 25, 95, 96, 97, 144)
_SEPARATORS = re.compile(r'[\s,;|"]+')  # A dimension's name is one cell in any table.


def grammar_estimates(databases: Sequence[FeatureValues], areas: Collection[str]) -> Estimates:
    features = [feature for database in databases for feature in database.features]
    starts = np.cumsum([0, *(len(database.features) for database in databases)])
    owners = np.concatenate([d.owners + start for d, start in zip(databases, starts, strict=False)])
    numbers = np.concatenate([database.numbers for database in databases])
    attested = np.hstack([database.attested for database in databases])
    applies = np.hstack([database.applies for database in databases])
    wanted = np.array([feature.area in areas and _is_general(feature) for feature in features])
    wanted &= ~np.isin(chapters(features), _DERIVED) & np.isin(np.arange(len(features)), owners)
    columns = wanted[owners]
    means = np.hstack([database.probabilities for database in databases])[:, columns]
    dimensions = [
        Dimension(f"{feature.id}={_SEPARATORS.sub('_', value)}", feature.name, value)
        for owner, number in zip(owners[columns].tolist(), numbers[columns].tolist(), strict=True)
        for feature in [features[owner]]
        for value in [dict(feature.values)[number]]
    ]
    _, firsts, owners = np.unique(owners[columns], return_index=True, return_inverse=True)
    status = np.select(
        [attested, applies], [Status.ATTESTED, Status.PREDICTED], Status.INAPPLICABLE
    )
    variances = np.add.reduceat(means * (1 - means), firsts, axis=1).clip(0)
    weights = feature_weights([features[n] for n in np.flatnonzero(wanted)])
    return Estimates(
        dimensions, owners, means, status[:, wanted].astype(np.int8), variances, weights
    )


def feature_weights(features: Sequence[Feature]) -> Matrix:
    """A chapter's features share its weight, and n sibling chapters count as √n."""
    numbers = chapters(features).tolist()
    sizes = Counter(numbers)
    shares = np.array([1 / sizes[number] for number in numbers], np.float32)
    return (shares / np.sqrt(siblings(features) @ shares)).astype(np.float32)


def _is_general(feature: Feature) -> bool:
    """Whether it is for every spoken language, or for every signed one."""
    return not is_conditional(feature.id) or feature.area == _SIGNED
