"""From a text's tallies to its directionalities.

Arcs found without a treebank are evidence about the directionalities, and not the things
themselves. A regression weighs them against what the language's other relations suggest.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.settings import Settings
from typoscope.directionality.models.labeller.output import fewest_examples
from typoscope.prediction.regression import Floats, fit_softmax
from typoscope.prediction.settings import BySource, StackerSettings
from typoscope.prediction.tallies import DIRECT, PLAIN, SOURCES, Tally
from typoscope.text.evidence import RELATIONS

# The relations that are frequent and well found, from which the others are guessed.
_CORE = [RELATIONS.index(name) for name in ("obj", "obl", "case", "nmod", "amod", "acl", "nsubj")]
_PRIOR_PENALTY = 0.3
_OWN = 5  # The first signals also have a weight for each relation.
_SMOOTHING = np.array([1, 2, 2])  # arcs, by source
_SOFTNESS, _CROSS_ENTROPY = 0.05, 0.3  # round the absolute error off, and keep it from going flat


class Typological(Settings):
    """What treebanks say of each relation's side, given those of a language's core relations."""

    weights: tuple[tuple[float, ...], ...]
    """[RELATIONS, 1 + core relations]"""

    @classmethod
    def fit(cls, right: Floats, shares: Floats, weights: Floats) -> Self:
        """From [treebanks, RELATIONS], and a weight for each treebank."""
        present = shares > 0
        inputs = _with_intercept(((2 * right - 1) * present)[:, _CORE])
        targets = np.stack([1 - right, right], axis=-1) * (present * weights[:, None])[..., None]
        penalties = np.append(0.01, np.full(len(_CORE), _PRIOR_PENALTY))
        fitted = (
            fit_softmax(inputs, np.zeros(2), own, penalties) for own in targets.swapaxes(0, 1)
        )
        return cls(weights=[np.diff(own)[:, 0].tolist() for own in fitted])

    def log_odds(self, sides: Floats) -> Floats:
        """[texts, RELATIONS], from sides between -1 (left) and 1 (right)."""
        return _with_intercept(sides[:, _CORE]) @ np.array(self.weights).T


class DirectionalityRegression(Settings):
    typological: Typological
    trust: BySource
    shared: tuple[float, ...]
    own: tuple[tuple[float, ...], ...]
    """[RELATIONS, the first signals]"""

    @classmethod
    def fit(
        cls,
        settings: StackerSettings,
        typological: Typological,
        tallies: Sequence[Tally],
        right: Floats,
        weights: Floats,
    ) -> Self:
        """From each text's true directionalities and their weights, [texts, RELATIONS].

        It minimises the absolute error, as the loss is one. With little data it keeps to `trust`.
        """
        from scipy.optimize import minimize

        signals = _signals(typological, settings.arcs, tallies)
        count = signals.shape[-1]
        start = np.zeros(count + len(RELATIONS) * _OWN)
        start[count - len(SOURCES) : count] = 2 * np.array(settings.arcs)
        penalties = np.full(len(start), settings.relation_penalty)
        penalties[:count] = settings.shared_penalty

        def loss(flat: Floats) -> tuple[float, Floats]:
            scores = _scores(signals, flat[:count], flat[count:].reshape(-1, _OWN))
            errors = (predicted := _sigmoid(scores)) - right
            sizes = np.hypot(errors, _SOFTNESS)
            losses = sizes + _CROSS_ENTROPY * (np.logaddexp(0, scores) - right * scores)
            slopes = weights * errors * (predicted * (1 - predicted) / sizes + _CROSS_ENTROPY)
            by_relation, pull = np.einsum("tr,trs->rs", slopes, signals), penalties * (flat - start)
            gradient = np.append(by_relation.sum(axis=0), by_relation[:, :_OWN]) + 2 * pull
            return float((weights * losses).sum() + pull @ (flat - start)), gradient

        found = minimize(loss, start, jac=True, method="L-BFGS-B").x.round(4)
        shared, own = found[:count].tolist(), found[count:].reshape(-1, _OWN).tolist()
        return cls(typological=typological, trust=settings.arcs, shared=shared, own=own)

    def evidence(self, tallies: Sequence[Tally]) -> dict[str, NDArray[Any]]:
        """What is `predicted`, and what its interval depends on, [texts, RELATIONS]."""
        signals = _signals(self.typological, self.trust, tallies)
        predicted = _sigmoid(_scores(signals, np.array(self.shared), np.array(self.own)))
        arcs = np.array([tally.arcs for tally in tallies])
        words, ordered = (
            np.array([[getattr(tally, name)] * len(RELATIONS) for tally in tallies])
            for name in ("words", "ordered")
        )
        expected = arcs[:, :PLAIN].sum(axis=-1).max(axis=1)  # Plain text alone attests little.
        return {
            "relation": np.tile(RELATIONS, (len(tallies), 1)),
            "predicted": np.where(ordered, predicted, 0.5),
            "disagreement": np.average(
                abs(_sides(arcs) / 2 + 0.5 - predicted[:, None]), 1, self.trust
            ),
            "uncertainty": 4 * predicted * (1 - predicted),
            "expected": expected,
            "words": words,
            "attested": ordered & (expected >= [[fewest_examples(t.words)] for t in tallies]),
        }


def _signals(typological: Typological, trust: BySource, tallies: Sequence[Tally]) -> Floats:
    """[texts, RELATIONS, signals]. The last are half the log-odds in each source."""
    arcs = np.array([tally.arcs for tally in tallies])
    sides = _sides(arcs)
    prior = typological.log_odds(np.tanh(2 * np.einsum("tsr,s->tr", sides, trust))) / 2
    scarcities = 1 / (1 + arcs.sum(axis=-1) / (5 * _SMOOTHING[:, None]))
    by_source, scarce = sides.swapaxes(0, 1), scarcities.swapaxes(0, 1)
    first = np.ones_like(prior), *by_source, prior
    # The other sources count for more where the evidence has few arcs of its own.
    return np.stack(
        [*first, *(prior * scarce), *(by_source[1:] * scarce[DIRECT]), *np.arctanh(by_source)], -1
    )


def _scores(signals: Floats, shared: Floats, own: Floats) -> Floats:
    return signals @ shared + (signals[..., :_OWN] * own).sum(axis=-1)


def _sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(scores / 2)


def _sides(arcs: Floats) -> Floats:
    """[texts, SOURCES, RELATIONS] From -1 (left) to 1 (right), and near 0 for few arcs."""
    return (arcs[..., 1] - arcs[..., 0]) / (1.02 * arcs.sum(axis=-1) + _SMOOTHING[:, None])


def _with_intercept(inputs: Floats) -> Floats:
    return np.column_stack([np.ones(len(inputs)), inputs])
