"""The weighted product of two experts (Wang & Eisner 2017, equation 11)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from typoscope.core.corpus import Corpus
from typoscope.directionality.models.kinds import model_class
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ProductSettings
from typoscope.directionality.training_set import TrainingSet

_CERTAINTY = 1e-15  # keeps the score of a saturated probability finite


def mix(first: Any, second: Any, alpha: float) -> Any:
    """Two experts' probabilities, averaged as scores."""
    scores = [logit(each.clip(_CERTAINTY, 1 - _CERTAINTY)) for each in (first, second)]
    return expit(alpha * scores[0] + (1 - alpha) * scores[1])


class Product(Predictor[ProductSettings]):
    @classmethod
    def fit(cls, settings: ProductSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        experts = [model_class(each).fit(each, training, seed=seed) for each in settings.experts]
        return cls.of(settings, experts)

    @classmethod
    def of(cls, settings: ProductSettings, experts: Sequence[Predictor]) -> Self:
        """Join experts that were trained separately on the same languages."""
        arrays = {
            f"{number}/{name}": array
            for number, expert in enumerate(experts)
            for name, array in expert.arrays.items()
        }
        return cls(settings, experts[0].vocabulary, arrays)

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        first, second = (expert.predict(corpora) for expert in self._experts)
        return mix(first, second, self.settings.alpha)

    def embed(self, corpora: Sequence[Corpus]) -> NDArray[np.float32] | None:
        layers = [each for expert in self._experts if (each := expert.embed(corpora)) is not None]
        return np.hstack(layers) if layers else None

    @cached_property
    def _experts(self) -> list[Predictor]:
        experts = []
        for number, settings in enumerate(self.settings.experts):
            prefix = f"{number}/"
            own = {
                n.removeprefix(prefix): a for n, a in self.arrays.items() if n.startswith(prefix)
            }
            experts.append(model_class(settings)(settings, self.vocabulary, own))
        return experts
