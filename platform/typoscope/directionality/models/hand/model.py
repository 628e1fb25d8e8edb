"""The hand-feature model s_H of Wang & Eisner 2017."""

from collections.abc import Iterator
from itertools import islice
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from typoscope.core.corpus import Corpus
from typoscope.core.neural import seeded
from typoscope.directionality.models.hand.settings import HandSettings
from typoscope.directionality.models.network import Network, NeuralPredictor, train
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.statistics.features import expand
from typoscope.directionality.statistics.windows import window_statistics
from typoscope.directionality.training_set import Rows, TrainingSet

_CENTRING_BATCHES = 16


class _Centre(nn.Module):
    """Most ratios sit near 1. Centring changes only what the first bias means, but lets training
    converge in a few epochs. It works in place, to spare a pass over a large batch."""

    mean: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))

    def forward(self, features: Tensor) -> Tensor:
        return features.sub_(self.mean)


class HandModel(NeuralPredictor[HandSettings]):
    @staticmethod
    def build(settings: HandSettings, relations: int) -> Network:
        size = settings.features.size
        return Network(_Centre(size), size, relations, settings.network)

    @classmethod
    def fit(cls, settings: HandSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        with seeded(seed) as generator:

            def epoch() -> Iterator[tuple[Rows, NDArray[np.float32]]]:
                for batch in training.batches(settings.training.batch_size, generator):
                    yield batch.members, expand(settings.features, batch.statistics, batch.rows)

            network = cls.build(settings, len(training.targets.relations))
            means = [inputs.mean(axis=0) for _, inputs in islice(epoch(), _CENTRING_BATCHES)]
            network.featurizer.load_state_dict({"mean": torch.tensor(np.mean(means, axis=0))})
            weights = train(network, epoch, training.targets, settings.training)
        return cls(settings, Vocabulary.of(training), weights)

    def inputs(self, corpus: Corpus) -> NDArray[np.float32]:
        features = self.settings.features
        statistics = {n: window_statistics(corpus, max_length=n) for n in features.lengths}
        return expand(features, statistics, np.arange(1))
