"""A table with its gaps filled, in which what was known stays apart from what was predicted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from typoscope.core.typology import MISSING, Typology
from typoscope.imputation.consistency import Probabilities
from typoscope.imputation.counts import Mask, Matrix, Values
from typoscope.imputation.imputer import Imputer, Posterior

_DRAWS = 200


class Observation(NamedTuple):
    """Uncertain evidence on one feature, such as a corpus gives."""

    likelihoods: Mapping[int, float]  # p(value | evidence) / p(value), by each value's number


@dataclass(frozen=True, eq=False)
class Completion:
    known: Typology
    given: Mask  # [languages, features], the values that are the user's
    guesses: Mapping[int, Posterior]  # by feature

    def filled(self) -> tuple[Values, Probabilities]:
        """[languages, features] Each value, and its probability if it is predicted, or else 0."""
        numbers, confidence = self.known.values.copy(), np.zeros(self.known.values.shape)
        for column, found in self.guesses.items():
            numbers[found.rows, column] = found.best
            confidence[found.rows, column] = found.probabilities.max(axis=1)
        return numbers, confidence


def complete(
    imputer: Imputer,
    known: Typology,
    sources: Sequence[str],
    vectors: Matrix,
    observed: Mapping[int, Observation],
) -> dict[int, Posterior]:
    """Guess the gaps of some `sources`, by feature. `observed` is about the first language."""
    wanted = np.array([feature.source in sources for feature in known.features])
    gaps, seen = imputer.gaps(known) & wanted, np.zeros(known.values.shape, bool)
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
    guesses = imputer.guesses(probabilities, chosen, gaps & wanted & (chosen != MISSING))
    return {found.feature: found for found in guesses}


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
