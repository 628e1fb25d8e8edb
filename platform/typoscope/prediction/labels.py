"""From a text's tallies to the probability of each value of WALS's word-order features.

A feature's own counts give first probabilities, by the rule that all features share. A regression
for each feature then corrects them for what this kind of evidence gets wrong, such as a translation
that keeps to the order of its source.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from typoscope.core.settings import Settings
from typoscope.directionality.label_probabilities import (
    OTHER,
    OUTCOMES,
    LabelCalibration,
    shown_values,
)
from typoscope.directionality.models.labeller.output import fewest_examples
from typoscope.directionality.word_order import VALUES, by_feature
from typoscope.prediction.regression import Floats, fit_softmax, softmax
from typoscope.prediction.settings import BySource, StackerSettings
from typoscope.prediction.tallies import SOURCES, Tally

_SMOOTHING = (0.5, 4, 4)  # examples, by source
_CONTEXT_INPUTS = len(SOURCES) * (len(VALUES) - 1)


class Label(NamedTuple):
    value: str
    counts: dict[str, float]
    probabilities: dict[str, float]
    priors: dict[str, float]


class LabelRegression(Settings):
    sources: BySource
    """How much an example counts in each tally."""
    shared: LabelCalibration
    corrections: dict[str, tuple[tuple[float, ...], ...]]
    """For each feature, [inputs, OUTCOMES]."""

    @classmethod
    def fit(
        cls,
        settings: StackerSettings,
        tallies: Sequence[Tally],
        truths: Sequence[Mapping[str, str]],
        weights: Sequence[float],
    ) -> Self:
        import pandas as pd

        sources = settings.examples
        rows = pd.DataFrame(
            [
                (feature, counts, truth[feature], weight, _inputs(tally, feature))
                for tally, truth, weight in zip(tallies, truths, weights, strict=True)
                for feature, counts in _shown(sources, tally).items()
                if feature in truth
            ],
            columns=["feature", "counts", "truth", "weight", "inputs"],
        )
        shared, corrections = LabelCalibration.fit(rows.astype({"weight": float})), {}
        for feature, own in rows.groupby("feature"):
            known = own["truth"].where(own["truth"].isin(OUTCOMES[feature]), OTHER).to_numpy(str)
            targets = np.equal.outer(known, OUTCOMES[feature]) * own[["weight"]].to_numpy()
            offsets = np.array([_offsets(shared, feature, counts) for counts in own["counts"]])
            inputs = np.stack(own["inputs"])
            sizes = inputs.shape[1] - _CONTEXT_INPUTS, _CONTEXT_INPUTS
            penalties = np.repeat([settings.feature_penalty, settings.context_penalty], sizes)
            corrections[feature] = (
                fit_softmax(inputs, offsets, targets, penalties).round(4).tolist()
            )
        return cls(sources=sources, shared=shared, corrections=corrections)

    def labels(self, tally: Tally) -> dict[str, Label]:
        """For each feature of which the text gives a sign, the likeliest value that it shows."""
        found, shown = {}, {}
        for feature, examples in _shown(self.sources, tally).items():
            scores = _offsets(self.shared, feature, examples)
            if correction := self.corrections.get(feature):
                scores += _inputs(tally, feature) @ np.array(correction)
            chances = dict(zip(OUTCOMES[feature], softmax(scores).tolist(), strict=True))
            counts = dict(zip(VALUES[feature], examples.tolist(), strict=True))
            shown[feature] = shown_values(feature, examples)
            priors = dict(zip(OUTCOMES[feature], self.shared.priors[feature], strict=True))
            found[feature] = Label(
                max(shown[feature], key=chances.__getitem__), counts, chances, priors
            )
        return found | _clause_labels(found, shown)


def _clause_labels(labels: Mapping[str, Label], shown: Mapping[str, list[str]]) -> dict[str, Label]:
    """The likeliest values of 81A, 82A and 83A that agree: SOV goes with SV and OV."""
    features = [feature for feature in ("81A", "82A", "83A") if feature in labels]

    def merit(values: tuple[str, ...]) -> tuple[bool, float]:
        chosen = dict(zip(features, values, strict=True))
        clause = chosen.get("81A", "")
        agree = clause not in VALUES["81A"] or all(
            chosen[feature] == clause.replace(other, "")
            for feature, other in (("82A", "O"), ("83A", "S"))
            if chosen.get(feature) in VALUES[feature]
        )
        return agree, math.prod(labels[name].probabilities[value] for name, value in chosen.items())

    best = max(product(*(shown[feature] for feature in features)), key=merit)
    return {name: labels[name]._replace(value=v) for name, v in zip(features, best, strict=True)}


def _shown(sources: BySource, tally: Tally) -> dict[str, Floats]:
    """The counts of the features that have enough examples."""
    return {
        feature: np.array(counts, np.float64)
        for feature, counts in by_feature(np.array(sources) @ tally.patterns).items()
        if tally.ordered and counts.sum() >= fewest_examples(tally.words) / 2
    }


def _offsets(shared: LabelCalibration, feature: str, counts: Floats) -> Floats:
    return np.log(list(shared.probabilities(feature, counts).values()))


def _inputs(tally: Tally, feature: str) -> Floats:
    """The feature's own shares in each source, and then those of the other features."""
    shares = [
        {name: _centred(counts, smoothing) for name, counts in by_feature(row).items()}
        for row, smoothing in zip(tally.patterns, _SMOOTHING, strict=True)
    ]
    own = [source[feature] for source in shares]
    context = [source[name][0] for source in shares for name in VALUES if name != feature]
    return np.concatenate([[1, np.square(own[0]).mean()], *own, context])


def _centred(counts: np.ndarray, smoothing: float) -> Floats:
    """Each value's share less an even share, doubled, and near 0 where there are few examples."""
    return 2 * (counts - counts.mean()) / (counts.sum() + smoothing)
