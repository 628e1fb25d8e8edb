"""Ridge regression from how often each tag follows each other tag."""

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from typoscope.extend import TAGS, ModelSettings, Predictor, Vocabulary


class RidgeSettings(ModelSettings):
    alpha: PositiveFloat = 1.0
    sentences: PositiveInt = 200  # read of each training language


def features(corpus):
    """For each pair of tags that stand side by side, which of the two orders is commoner."""
    pairs = np.zeros((len(TAGS), len(TAGS)))
    np.add.at(pairs, (corpus.tags[:-1], corpus.tags[1:]), 1)
    return ((pairs - pairs.T) / (pairs + pairs.T + 5)).ravel()


class Ridge(Predictor[RidgeSettings]):
    @classmethod
    def fit(cls, settings, training, *, seed=0):
        corpora = training.corpora(sentences=settings.sentences, seed=seed)
        x = np.array([features(corpus) for corpus in corpora])
        mean = training.targets.mean_right()
        y = np.where(training.targets.totals > 0, training.targets.right - mean, 0)
        weights = np.linalg.solve(x.T @ x + settings.alpha * np.eye(x.shape[1]), x.T @ y)
        return cls(settings, Vocabulary.of(training), {"weights": weights, "mean": mean})

    def predict(self, corpora):
        x = np.array([features(corpus) for corpus in corpora])
        return (self.arrays["mean"] + x @ self.arrays["weights"]).clip(0, 1)
