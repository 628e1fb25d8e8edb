"""The character-based BiLSTM tagger of §8.2: each word is LSTM_c(w) joined to the language."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from typoscope.embeddings.alphabet import PADDING, UNKNOWN, Alphabet
from typoscope.embeddings.examples import Batch, Examples
from typoscope.embeddings.networks.base import SequenceDropout, TaskNetwork, sequence_losses
from typoscope.embeddings.settings import TaggerSettings

_MOST_CHARACTERS = 8000
# Words are read in groups up to each length, to spare padding. Of a longer word, only the ends.
_GROUPS = (4, 8, 16)
_AFFIX_SIZE, _HIDDEN_AFFIXES = 32, 0.25


def _affixes(word: str) -> list[str]:
    """Beginnings and endings of up to 5 characters. A space marks the edge of the word."""
    marked = f" {word.lower()} "
    return [marked[:4], marked[:6], marked[-3:], marked[-4:], marked[-6:]]


class Tagger(TaskNetwork):
    def __init__(
        self,
        settings: TaggerSettings,
        alphabets: Mapping[str, Alphabet],
        start: NDArray[np.float32],
    ) -> None:
        super().__init__(settings, alphabets, start)
        size, hidden = settings.embedding, settings.hidden
        self.characters = nn.Embedding(len(alphabets["characters"]), size)
        self.characters.weight.data *= 0.5
        self.spellers = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for _ in range(2))
        self.context = nn.LSTM(
            2 * hidden + _AFFIX_SIZE * bool(settings.affixes) + start.shape[1],
            hidden,
            settings.layers,
            batch_first=True,
            bidirectional=True,
        )
        self.output = nn.Linear(2 * hidden, len(alphabets["tags"]))
        self.affixes = None
        if settings.affixes:
            self.affixes = nn.EmbeddingBag(len(alphabets["affixes"]), _AFFIX_SIZE, mode="sum")
            self.affixes.weight.data *= 0.05  # A rare affix should start with little to say.
        self.dropout = SequenceDropout(settings.dropout)

    @staticmethod
    def make_alphabets(settings: TaggerSettings, train: Examples) -> dict[str, Alphabet]:
        characters, affixes = Counter[str](), Counter[str]()
        for word, count in train.symbol_counts("source").items():
            for character in word:
                characters[character] += count
            for affix in _affixes(word) if settings.affixes else ():
                affixes[affix] += count
        return {
            "characters": Alphabet.most_frequent(characters, _MOST_CHARACTERS),
            "affixes": Alphabet.most_frequent(affixes, settings.affixes),
            "tags": Alphabet(sorted(train.symbol_counts("target"))),
        }

    def losses(self, batch: Batch) -> Tensor:
        tags = self.alphabets["tags"].encode([example.target for example in batch.examples])
        return sequence_losses(self._scores(batch), self.tensor(tags))

    def predict(self, batch: Batch) -> list[list[str]]:
        return [
            self.alphabets["tags"].decode(row) for row in self._scores(batch).argmax(-1).tolist()
        ]

    def _scores(self, batch: Batch) -> Tensor:
        # Each distinct word of the batch is spelt out once.
        words = sorted(dict.fromkeys(w for item in batch.examples for w in item.source), key=len)
        number = {word: place for place, word in enumerate(words)}
        places = np.array([[number[word] for word in item.source] for item in batch.examples])
        cuts = [
            0,
            *np.searchsorted([len(word) for word in words], _GROUPS[:-1], "right"),
            len(words),
        ]
        spelt = torch.cat([self._spell(words[a:b]) for a, b in pairwise(cuts) if a < b])
        if self.affixes is not None:
            affixes = self.tensor(self.alphabets["affixes"].encode(list(map(_affixes, words))))
            if self.training:  # Hiding some keeps the network from leaning on those of rare words.
                affixes = affixes.masked_fill(
                    torch.rand(affixes.shape, device=affixes.device) < _HIDDEN_AFFIXES, UNKNOWN
                )
            spelt = torch.cat([spelt, self.affixes(affixes).to(spelt.dtype)], -1)
        inputs = self.dropout(nn.functional.embedding(self.tensor(places), spelt))
        return self.output(self.context(self.with_language(inputs, batch))[0])

    def _spell(self, words: list[str]) -> Tensor:
        """[words, 2 * hidden] The final states of a forward and a backward pass."""
        half = _GROUPS[-1] // 2
        cut = [word if len(word) <= 2 * half else word[:half] + word[-half:] for word in words]
        forward = self.tensor(self.alphabets["characters"].encode(cut))
        last = (forward != PADDING).sum(1).clamp(min=1) - 1
        mirror = (last[:, None] - torch.arange(forward.shape[1], device=last.device)).clamp(min=0)
        rows = torch.arange(len(words), device=last.device)
        states = [
            speller(self.characters(characters))[0][rows, last]
            for speller, characters in zip(
                self.spellers, (forward, forward.gather(1, mirror)), strict=True
            )
        ]
        return torch.cat(states, -1)
