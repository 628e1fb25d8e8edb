"""The neural-feature model s_N of Wang & Eisner 2017: a GRU over tags, pooled over sentences."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from typoscope.core.corpus import Corpus
from typoscope.core.neural import seeded
from typoscope.directionality.models.gru.settings import GruSettings
from typoscope.directionality.models.network import Network, NeuralPredictor, train
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.models.recurrence import final_states
from typoscope.directionality.models.sentences import PADDING, fresh_sentences, padded
from typoscope.directionality.sizes import SYMBOLS
from typoscope.directionality.training_set import Rows, TrainingSet

_MOST_SENTENCES = 10_000  # footnote 9
_FLOOR = 1e-4  # keeps the logarithm and negative powers of a saturated unit finite


class PooledGru(nn.Module):
    """Padded sentences [languages, sentences, places] to π(u) [languages, powers * state]."""

    def __init__(self, settings: GruSettings) -> None:
        super().__init__()
        self.powers = settings.powers
        self.embedding = nn.Embedding(SYMBOLS, settings.embedding)
        self.cell = nn.GRUCell(settings.embedding, settings.recurrent)
        nn.init.xavier_uniform_(self.embedding.weight)
        for inputs, recurrent in zip(
            self.cell.weight_ih.data.chunk(3), self.cell.weight_hh.data.chunk(3), strict=True
        ):
            nn.init.xavier_uniform_(inputs)
            nn.init.orthogonal_(recurrent)
        nn.init.zeros_(self.cell.bias_ih)
        nn.init.zeros_(self.cell.bias_hh)

    def forward(self, sentences: Tensor) -> Tensor:
        # These matrices are too small to gain from bfloat16, and pooling needs the precision.
        with torch.autocast(sentences.device.type, enabled=False):
            flat = sentences.flatten(0, 1)
            states = final_states(self.cell, self.embedding.weight, flat, (flat != PADDING).sum(1))
            positive = ((states + 1) / 2).clamp(min=_FLOOR).unflatten(0, sentences.shape[:2])
            # Subtracting the midpoint changes only what the next bias means.
            return power_means(positive, self.powers) - 0.5


def power_means(values: Tensor, powers: Sequence[float]) -> Tensor:
    """Equation 10, from [languages, sentences, units] to [languages, powers * units]."""
    logs = values.log()
    means = [
        torch.logsumexp(power * logs, 1).sub(np.log(values.shape[1])) / power
        if power
        else logs.mean(1)
        for power in powers
    ]
    return torch.cat(means, 1).exp()


class GruModel(NeuralPredictor[GruSettings]):
    @staticmethod
    def build(settings: GruSettings, relations: int) -> Network:
        size = len(settings.powers) * settings.recurrent
        return Network(PooledGru(settings), size, relations, settings.network)

    @classmethod
    def fit(cls, settings: GruSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        with seeded(seed) as generator:

            def epoch() -> Iterator[tuple[Rows, NDArray[np.uint8]]]:
                sample = fresh_sentences(training, settings.sentences, generator)
                batches = -(-len(training) // settings.training.batch_size)
                for members in np.array_split(generator.permutation(len(training)), batches):
                    yield members, sample[members]

            network = cls.build(settings, len(training.targets.relations))
            weights = train(network, epoch, training.targets, settings.training)
        return cls(settings, Vocabulary.of(training), weights)

    def inputs(self, corpus: Corpus) -> NDArray[np.uint8]:
        return padded(corpus, most=_MOST_SENTENCES)[None]
