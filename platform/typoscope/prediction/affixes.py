"""Labels for the features that affixes show, which follow from their counts by rule."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

import numpy as np

from typoscope.core.settings import Settings
from typoscope.directionality.label_probabilities import OTHER
from typoscope.directionality.word_order import MORPHOLOGY
from typoscope.prediction.labels import Label
from typoscope.prediction.regression import Floats, fit_softmax, softmax
from typoscope.prediction.tallies import Tally
from typoscope.text.glosses.morphology import VALUES, value_of

_FEWEST_AFFIXES = 5
_UNSEEN_VALUES = 5  # smooths the priors, as if so many more languages had a value each
_RULED = [(feature, value) for feature in MORPHOLOGY for value in VALUES[feature]]
_PENALTIES = np.full(4 + len(_RULED), 1.0)
_START = np.array([0.0, 1.0])  # With no data, the rule is taken to be right three times in four.


class AffixRegression(Settings):
    """A logistic regression for whether the rule's value is WALS's."""

    weights: tuple[float, ...]
    frequencies: dict[str, dict[str, float]]
    """How many of the training languages have each value."""

    @classmethod
    def fit(
        cls, tallies: Sequence[Tally], truths: Sequence[Mapping[str, str]], weights: Sequence[float]
    ) -> Self:
        rows, targets = [], []
        frequencies = {feature: defaultdict[str, float](float) for feature in MORPHOLOGY}
        for tally, truth, weight in zip(tallies, truths, weights, strict=True):
            for feature, value, inputs in _ruled(tally):
                if feature in truth:
                    frequencies[feature][truth[feature]] += weight
                    rows.append(inputs)
                    targets.append(weight * np.eye(2)[int(value == truth[feature])])
        table = np.reshape(rows, (-1, len(_PENALTIES)))
        fitted = fit_softmax(table, _START, np.reshape(targets, (-1, 2)), _PENALTIES)
        return cls(weights=np.diff(fitted)[:, 0].round(4).tolist(), frequencies=frequencies)

    def labels(self, tally: Tally) -> dict[str, Label]:
        """Those that are no likelier to be wrong than right."""
        found = {}
        for feature, value, inputs in _ruled(tally):
            right, seen = (
                float(softmax(_START + np.array([0, inputs @ self.weights]))[1]),
                self.frequencies[feature],
            )
            if right >= 0.5:
                prior = (seen.get(value, 0) + 1) / (sum(seen.values()) + _UNSEEN_VALUES)
                chances, priors = ({value: p, OTHER: 1 - p} for p in (right, min(prior, right)))
                found[feature] = Label(value, tally.morphology[feature], chances, priors)
        return found


def _ruled(tally: Tally) -> Iterator[tuple[str, str, Floats]]:
    """Each feature that has examples, its value by the rule, and the regression's inputs."""
    for feature, by_value in tally.morphology.items() if tally.ordered else ():
        if (total := sum(by_value.values())) < _FEWEST_AFFIXES:
            continue
        value = commonest = max(by_value, key=by_value.__getitem__)
        if commonest in VALUES[feature]:  # A translation may also show that there is no affix.
            value = value_of(feature, np.array([by_value.get(name, 0) for name in VALUES[feature]]))
        share = by_value[commonest] / total
        shared = 1, np.log(total / 30), np.log(tally.words / 5000), 4 * share - 3
        own = [pair == (feature, commonest) for pair in _RULED]
        yield feature, value, np.array([*shared, *own], np.float64)
