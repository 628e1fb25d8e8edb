"""From a text's tallies to the probability of each value of WALS's word-order features.

With nothing to learn from, this is WALS's rule on the counts. A regression corrects it for what
a kind of evidence gets wrong, such as a translation that keeps to the order of its source.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Self

import numpy as np

from typoscope.core.settings import Settings
from typoscope.directionality.label_probabilities import OUTCOMES, shown_values
from typoscope.directionality.models.labeller.output import fewest_examples
from typoscope.directionality.word_order import VALUES, by_feature
from typoscope.prediction.choices import Choice, ChoiceRegression, Label, centred_logs
from typoscope.prediction.regression import Floats
from typoscope.prediction.settings import BySource, StackerSettings
from typoscope.prediction.tallies import DIRECT, PLAIN, SOURCES, Tally

_SMOOTHING = np.array([[0.25], [1], [1]])  # examples, by source
_ENOUGH = 10  # examples
_TYPICAL_WORDS = 5000
_CONSTANT = 3.0  # the input of an intercept, which is so penalised less than the other weights
_IN_CLAUSE = {"82A": "O", "83A": "S"}  # what to take out of an order of 81A


class LabelRegression(Settings):
    sources: BySource
    """How much an example counts in each tally."""
    regression: ChoiceRegression

    @classmethod
    def fit(
        cls,
        settings: StackerSettings,
        tallies: Sequence[Tally],
        truths: Sequence[Mapping[str, str]],
        weights: Sequence[float],
    ) -> Self:
        sources = settings.examples
        choices, start = _choices(sources, tallies), _start(sources)
        regression = ChoiceRegression.fit(settings, start, choices, truths, weights)
        return cls(sources=sources, regression=regression)

    def labels(self, tally: Tally) -> dict[str, Label]:
        """For each feature of which the text gives a sign, the likeliest value that it shows."""
        found, shown, pooled = {}, {}, by_feature(np.array(self.sources) @ tally.patterns)
        for feature, choice in _choices(self.sources, [tally]).items():
            if choice.shown[0]:
                counts = dict(zip(VALUES[feature], pooled[feature].tolist(), strict=True))
                shown[feature] = shown_values(feature, pooled[feature])
                found[feature] = self.regression.label(feature, choice, counts, shown[feature])
        return found | _clause_labels(found, shown)


def leanings(tallies: Sequence[Tally]) -> dict[str, Floats]:
    """For each feature, [texts, SOURCES, its VALUES]: the centred logarithms of the counts."""
    return {name: centred_logs(counts, _SMOOTHING) for name, counts in _counts(tallies).items()}


def text_sizes(tallies: Sequence[Tally]) -> Floats:
    """[texts] From -1 for the shortest to 1 for the longest."""
    return np.tanh(np.log([tally.words / _TYPICAL_WORDS for tally in tallies]) / 1.5)


def _clause_labels(labels: Mapping[str, Label], shown: Mapping[str, list[str]]) -> dict[str, Label]:
    """The likeliest values of 81A, 82A and 83A that agree: SOV goes with SV and OV."""
    features = [feature for feature in ("81A", "82A", "83A") if feature in labels]

    def merit(values: tuple[str, ...]) -> tuple[bool, float]:
        chosen = dict(zip(features, values, strict=True))
        clause = chosen.get("81A", "")
        agree = clause not in VALUES["81A"] or all(
            chosen[feature] == clause.replace(other, "")
            for feature, other in _IN_CLAUSE.items()
            if chosen.get(feature) in VALUES[feature]
        )
        return agree, math.prod(labels[name].probabilities[value] for name, value in chosen.items())

    best = max(product(*(shown[feature] for feature in features)), key=merit)
    return {name: labels[name]._replace(value=v) for name, v in zip(features, best, strict=True)}


def _counts(tallies: Sequence[Tally]) -> dict[str, Floats]:
    """For each feature, [texts, SOURCES, its VALUES]."""
    patterns = np.array([tally.patterns for tally in tallies]).T
    return {name: counts.T.astype(np.float64) for name, counts in by_feature(patterns).items()}


def _choices(sources: BySource, tallies: Sequence[Tally]) -> dict[str, Choice]:
    logs, size, choices = leanings(tallies), text_sizes(tallies), {}
    # The plain-text network expects some of everything, so beside a translation it attests nothing.
    fewest = [fewest_examples(tally.words) / 2 if tally.ordered else np.inf for tally in tallies]
    constant, trust = np.full(len(tallies), _CONSTANT), np.array(sources) / sum(sources)
    for feature, counts in _counts(tallies).items():
        own, examples = logs[feature], counts[:, DIRECT].sum(axis=-1)
        plenty = (examples - _ENOUGH) / (examples + _ENOUGH)
        of_orders = np.concatenate(
            [own, own * size[:, None, None], own * plenty[:, None, None], *_parts(feature, logs)], 1
        ).mT
        runner_up = np.sort(trust @ own)[:, -2]
        undominated = np.column_stack([runner_up, constant, size, plenty])[:, None]
        other = np.column_stack([constant, plenty])[:, None]
        # The context matters most where this feature has few examples of its own.
        context = np.hstack([logs[name][..., 0] for name in VALUES if name != "81A"])
        choices[feature] = Choice(
            OUTCOMES[feature],
            _diagonal(of_orders, undominated, other),
            np.column_stack([constant, context * (2 - plenty[:, None]) / 4]),
            (counts[:, :PLAIN].sum(axis=-1) @ sources[:PLAIN] >= fewest).tolist(),
        )
    return choices


def _start(sources: BySource) -> Floats:
    """The weights of the signals under which an order needs twice the examples of the next."""
    of_orders = np.append(np.array(sources) / sum(sources), np.zeros(4 * len(SOURCES)))
    return np.array([*of_orders, 1, np.log(2) / _CONSTANT, 0, 0, -2 / _CONSTANT, 0])


def _parts(feature: str, logs: Mapping[str, Floats]) -> list[Floats]:
    """For an order of the clause, the leanings towards its subject's and its object's sides."""
    return [
        logs[name][..., [VALUES[name].index(order.replace(other, "")) for order in VALUES[feature]]]
        if feature == "81A"
        else np.zeros_like(logs[feature])
        for name, other in _IN_CLAUSE.items()
    ]


def _diagonal(*blocks: Floats) -> Floats:
    """For each text, a matrix with these blocks [texts, outcomes, signals] along its diagonal."""
    ends = np.cumsum([block.shape[-1] for block in blocks])
    padded = [
        np.pad(block, [(0, 0), (0, 0), (end - block.shape[-1], ends[-1] - end)])
        for block, end in zip(blocks, ends, strict=True)
    ]
    return np.concatenate(padded, axis=1)
