"""The baseline with no features: the same prediction for every language (Table 4, row 0)."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.directionality.metrics import insensitive_errors
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.training_set import TrainingSet


class ConstantSettings(ModelSettings):
    kind: Literal["constant"] = "constant"
    is_baseline = True

    def model_class(self) -> type[Predictor]:
        return Constant


class Constant(Predictor[ConstantSettings]):
    @classmethod
    def fit(cls, settings: ConstantSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        """Minimize equation 1 for each relation, and break ties toward its mean (equation 12)."""
        targets = training.targets
        right, shares = targets.right, targets.shares
        candidates = np.linspace(0, 1, 201)
        losses = np.array([(shares * insensitive_errors(c, right)).sum(axis=0) for c in candidates])
        losses += 1e-9 * abs(candidates[:, None] - targets.mean_right())
        best = candidates[losses.argmin(axis=0)]
        return cls(settings, Vocabulary.of(training), {"right": best})

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        return np.tile(self.arrays["right"], (len(corpora), 1))
