"""A table with its gaps filled, in which what was known stays apart from what was predicted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.imputation.consistency import Probabilities
from typoscope.imputation.counts import Mask
from typoscope.imputation.imputer import Imputer, Posterior
from typoscope.imputation.kernels import Matrix

Status = Literal["attested", "given", "predicted"]  # by WALS, by the user, by the imputer

_DRAWS = 200


class Observation(NamedTuple):
    """Uncertain evidence on one feature, such as a corpus gives."""

    likelihoods: Mapping[int, float]  # p(value | evidence) / p(value), by each value's number


class Value(NamedTuple):
    lect: Lect
    feature: Feature
    number: int
    name: str
    status: Status
    probability: float | None


@dataclass(frozen=True, eq=False)
class Completion:
    known: Typology
    given: NDArray[np.bool_]  # [languages, features]
    guesses: Mapping[int, Posterior]  # by feature

    def values(self) -> Iterator[Value]:
        numbers, confidence = self.known.values.copy(), np.zeros(self.known.values.shape)
        for column, found in self.guesses.items():
            numbers[found.rows, column] = found.best
            confidence[found.rows, column] = found.probabilities.max(axis=1)
        statuses = np.select([confidence > 0, self.given], ["predicted", "given"], "attested")
        names = [dict(feature.values) for feature in self.known.features]
        for lect, *row in zip(
            self.known.lects, numbers, statuses, confidence.round(4), strict=True
        ):
            cells = zip(self.known.features, names, *(part.tolist() for part in row), strict=True)
            for feature, name, number, status, probability in cells:
                if number != MISSING:
                    yield Value(lect, feature, number, name[number], status, probability or None)


def complete(
    imputer: Imputer,
    known: Typology,
    given: NDArray[np.bool_],
    vectors: Matrix,
    observed: Mapping[int, Observation],
) -> Completion:
    """`observed` is about the first language, by feature."""
    gaps, seen = imputer.gaps(known), np.zeros(known.values.shape, bool)
    seen[:1, list(observed)] = True
    seen &= (known.values == MISSING) & imputer.counts.known.any(axis=0)
    gaps |= seen
    probabilities, chosen = imputer.probabilities(known, vectors, gaps), known.values
    if seen.any():
        observations = {feature: observed[feature] for feature in np.flatnonzero(seen[0]).tolist()}
        first = known.select([0])
        probabilities[0] = _updated(
            imputer, first, vectors[:1], gaps[0], probabilities[0], observations
        )
        # What was observed is settled first, or the features that restate it would outvote it.
        chosen = imputer.consistency.choose(probabilities, chosen, seen)
    chosen = imputer.consistency.choose(probabilities, chosen, gaps & ~seen)
    guesses = imputer.guesses(probabilities, chosen, gaps & (chosen != MISSING))
    return Completion(known, given, {found.feature: found for found in guesses})


def _updated(
    imputer: Imputer,
    language: Typology,
    vector: Matrix,
    gaps: Mask,
    prior: Probabilities,
    observed: Mapping[int, Observation],
) -> Probabilities:
    """One language's probabilities, by Bayes' rule for the observed features.

    The other features are predicted from draws of those, and so inherit their uncertainty.
    """
    counts, posterior, random = imputer.counts, prior.copy(), np.random.default_rng(0)
    draws = np.repeat(language.values, _DRAWS, axis=0)
    for feature, observation in observed.items():
        numbers, distribution = counts.numbers[feature], posterior[counts.spans[feature]]
        distribution *= np.clip([observation.likelihoods[n] for n in numbers.tolist()], 1e-12, None)
        distribution /= distribution.sum()
        quantiles = (random.permutation(_DRAWS) + 0.5) / _DRAWS
        draws[:, feature] = numbers[distribution.cumsum().searchsorted(quantiles)]
    contradictions = imputer.consistency.contradictions(draws)
    draws, repeats = np.unique(
        draws[contradictions == contradictions.min()], axis=0, return_counts=True
    )
    rest, copies = gaps & (draws == MISSING), [0] * len(draws)
    assumed = replace(language.select(copies), values=draws)
    mean = np.average(imputer.probabilities(assumed, vector[copies], rest), axis=0, weights=repeats)
    return np.where(rest[0, counts.owners], mean, posterior)
