"""A conditional logit for several features of WALS, which share most of what they learn."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from typoscope.core.settings import Settings
from typoscope.core.softmax import softmax
from typoscope.directionality.label_probabilities import OTHER
from typoscope.prediction.regression import Floats
from typoscope.prediction.settings import StackerSettings

_UNSEEN = 0.5  # languages that are added to each outcome, in the priors


class Label(NamedTuple):
    value: str
    counts: dict[str, float]
    probabilities: dict[str, float]
    priors: dict[str, float]


class Choice(NamedTuple):
    """What some texts show of one feature."""

    outcomes: Sequence[str]  # The last is OTHER.
    signals: Floats  # [texts, outcomes, signals], which mean the same for every feature
    context: Floats  # [texts, inputs], with a weight for each outcome
    shown: Sequence[bool]  # [texts], whether there are enough examples for a label


class ChoiceRegression(Settings):
    weights: dict[str, tuple[float, ...]]
    """For each feature, of the signals."""
    context: dict[str, tuple[tuple[float, ...], ...]]
    """For each feature, [inputs, outcomes]."""
    priors: dict[str, tuple[float, ...]]
    """How frequent each outcome was among the languages that it was fitted to."""

    @classmethod
    def fit(
        cls,
        settings: StackerSettings,
        start: Floats,
        choices: Mapping[str, Choice],
        truths: Sequence[Mapping[str, str]],
        weights: Sequence[float],
    ) -> Self:
        """With little data, the signals' weights keep to `start`, and the context's to 0."""
        from scipy.optimize import minimize

        rows = [_known(name, choice, truths, weights) for name, choice in choices.items()]
        sizes, penalties = [len(start)], [settings.feature_penalty / 2]
        for _, context, targets in rows:
            sizes += len(start), context.shape[1] * targets.shape[1]
            penalties += settings.feature_penalty, settings.context_penalty
        ridge, ends = np.repeat(penalties, sizes), np.cumsum(sizes)[:-1]

        def unpacked(flat: Floats) -> list[tuple[Floats, Floats]]:
            shared, *parts = np.split(flat, ends)
            return [
                (start + shared + own, by_input.reshape(context.shape[1], -1))
                for own, by_input, (_, context, _) in zip(
                    parts[::2], parts[1::2], rows, strict=True
                )
            ]

        def loss(flat: Floats) -> tuple[float, Floats]:
            total, slopes = ridge @ flat**2, list[Floats]()
            for (own, by_input), (signals, context, targets) in zip(
                unpacked(flat), rows, strict=True
            ):
                scores = signals @ own + context @ by_input
                logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
                errors = targets.sum(axis=1, keepdims=True) * np.exp(logs) - targets
                total -= (targets * logs).sum()
                slopes += np.tensordot(errors, signals), (context.T @ errors).ravel()
            return float(total), np.concatenate([sum(slopes[::2]), *slopes]) + 2 * ridge * flat

        found = unpacked(minimize(loss, np.zeros(len(ridge)), jac=True, method="L-BFGS-B").x)
        totals = [targets.sum(axis=0) + _UNSEEN for *_, targets in rows]

        def by_feature(arrays: Sequence[Floats]) -> dict[str, object]:
            return {name: a.round(4).tolist() for name, a in zip(choices, arrays, strict=True)}

        return cls(
            weights=by_feature([own for own, _ in found]),
            context=by_feature([by_input for _, by_input in found]),
            priors=by_feature([total / total.sum() for total in totals]),
        )

    def label(
        self, feature: str, choice: Choice, counts: dict[str, float], allowed: Sequence[str]
    ) -> Label:
        """The likeliest of the `allowed` values, for one text."""
        scores = choice.signals[0] @ self.weights[feature]
        scores += choice.context[0] @ np.array(self.context[feature])
        chances = dict(zip(choice.outcomes, softmax(scores).tolist(), strict=True))
        priors = dict(zip(choice.outcomes, self.priors[feature], strict=True))
        return Label(max(allowed, key=chances.__getitem__), counts, chances, priors)


def centred_logs(counts: Floats, smoothing: Floats | float) -> Floats:
    """Along the last axis. However long the text, a few examples are mistakes, so no share is 0."""
    logs = np.log(counts + smoothing + 0.02 * counts.sum(axis=-1, keepdims=True))
    return np.asarray(logs - logs.mean(axis=-1, keepdims=True))


def _known(
    feature: str, choice: Choice, truths: Sequence[Mapping[str, str]], weights: Sequence[float]
) -> tuple[Floats, Floats, Floats]:
    """The signals, context and weighted outcomes of the texts that can be learnt from."""
    kept = [n for n, truth in enumerate(truths) if feature in truth and choice.shown[n]]
    values = [truths[n][feature] if truths[n][feature] in choice.outcomes else OTHER for n in kept]
    targets = np.equal.outer(np.array(values, str), choice.outcomes) * np.array(weights)[kept, None]
    return choice.signals[kept], choice.context[kept], targets
