"""The weighted product of two experts (Wang & Eisner 2017, equation 11)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.directionality.models import fit_model
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.models.product.settings import ProductSettings
from typoscope.directionality.training_set import TrainingSet


class Product(Predictor[ProductSettings]):
    @classmethod
    def fit(cls, settings: ProductSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        experts = [fit_model(expert, training, seed=seed) for expert in settings.experts]
        return cast(Self, settings.join(experts))

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        return self.settings.mix([expert.predict(corpora) for expert in self._experts])

    def embed(self, corpora: Sequence[Corpus]) -> NDArray[np.float32] | None:
        layers = [expert.embed(corpora) for expert in self._experts]
        found = [layer for layer in layers if layer is not None]
        return np.hstack(found) if found else None

    @cached_property
    def _experts(self) -> list[Predictor]:
        experts = []
        for number, settings in enumerate(self.settings.experts):
            prefix = f"{number}/"
            own = {
                name.removeprefix(prefix): array
                for name, array in self.arrays.items()
                if name.startswith(prefix)
            }
            experts.append(settings.model_class()(settings, self.vocabulary, own))
        return experts
