"""A log-bilinear model: each answer's score is linear in the language's embedding."""

from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from typoscope.embeddings.alphabet import Alphabet
from typoscope.embeddings.examples import Batch, Examples
from typoscope.embeddings.networks.base import TaskNetwork, sequence_losses
from typoscope.embeddings.settings import BilinearSettings

_MOST_SYMBOLS = 1000
_SPREAD = 0.1


class Bilinear(TaskNetwork):
    """Each symbol of the source is a question, and the target's symbol in its place the answer."""

    def __init__(
        self,
        settings: BilinearSettings,
        alphabets: Mapping[str, Alphabet],
        start: NDArray[np.float32],
    ) -> None:
        super().__init__(settings, alphabets, start)
        questions, answers = len(alphabets["source"]), len(alphabets["target"])
        self.weights = nn.Embedding(questions, answers * start.shape[1])
        self.biases = nn.Embedding.from_pretrained(torch.zeros(questions, answers), freeze=False)
        self.weights.weight.data *= _SPREAD

    @staticmethod
    def make_alphabets(settings: BilinearSettings, train: Examples) -> dict[str, Alphabet]:
        return {
            field: Alphabet.most_frequent(train.symbol_counts(field), _MOST_SYMBOLS)
            for field in ("source", "target")
        }

    def losses(self, batch: Batch) -> Tensor:
        answers = self.alphabets["target"].encode([example.target for example in batch.examples])
        return sequence_losses(self._scores(batch), self.tensor(answers))

    def predict(self, batch: Batch) -> list[list[str]]:
        rows = self._scores(batch).argmax(-1).tolist()
        return [self.alphabets["target"].decode(row) for row in rows]

    def _scores(self, batch: Batch) -> Tensor:
        """[examples, places, answers]"""
        sources = [example.source for example in batch.examples]
        questions = self.tensor(self.alphabets["source"].encode(sources))
        languages = self.languages(self.tensor(batch.languages))
        weights = self.weights(questions).unflatten(-1, (-1, languages.shape[1]))
        return self.biases(questions) + (weights * languages[:, None, None]).sum(-1)
