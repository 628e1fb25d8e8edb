"""The attentional sequence-to-sequence model of §8.1.

The language embedding joins each character before encoding, and the features join the decoder's
input. The decoder has two layers that each attend: the second remembers what the first read,
which does the work of input feeding while a whole target still runs in one fused call.
"""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from typoscope.embeddings.alphabet import END, PADDING, START, Alphabet
from typoscope.embeddings.examples import Batch, Examples
from typoscope.embeddings.networks.base import SequenceDropout, TaskNetwork
from typoscope.embeddings.settings import Seq2SeqSettings

_MOST = {"source": 8000, "target": 1500, "features": 1000}
_GROWTH, _SLACK = 4, 20  # An output may be this many times its source's length, and this many more.


class _Encoded(NamedTuple):
    memory: Tensor  # [examples, source places, hidden]
    guide: Tensor  # [examples, 1, 2 * embedding]: the features, and a summary of the source
    copies: Tensor  # [examples, source places], each source symbol's number as a target


class Seq2Seq(TaskNetwork):
    def __init__(
        self,
        settings: Seq2SeqSettings,
        alphabets: Mapping[str, Alphabet],
        start: NDArray[np.float32],
    ) -> None:
        super().__init__(settings, alphabets, start)
        size, hidden, self.pointer = settings.embedding, settings.hidden, settings.pointer
        self.source = nn.Embedding(len(alphabets["source"]), size)
        self.target = nn.Embedding(len(alphabets["target"]), size)
        self.features = nn.Embedding(len(alphabets["features"]), size, padding_idx=PADDING)
        self.encoder = nn.LSTM(
            size + start.shape[1], hidden // 2, batch_first=True, bidirectional=True
        )
        self.summary = nn.Linear(hidden, size)
        self.lower = nn.LSTM(3 * size, hidden, batch_first=True)
        self.upper = nn.LSTM(hidden, hidden, batch_first=True)
        self.queries = nn.ModuleList(nn.Linear(hidden, hidden, bias=False) for _ in range(2))
        self.merge = nn.Linear(2 * hidden, hidden)
        self.output = nn.Linear(hidden, len(alphabets["target"]))
        self.dropout = SequenceDropout(settings.dropout)
        for table in (self.source, self.target, self.features):
            table.weight.data *= 0.5  # about the scale of the language embeddings

    @staticmethod
    def make_alphabets(settings: Seq2SeqSettings, train: Examples) -> dict[str, Alphabet]:
        return {
            name: Alphabet.most_frequent(train.symbol_counts(name), most)
            for name, most in _MOST.items()
        }

    def losses(self, batch: Batch) -> Tensor:
        targets = self.tensor(
            self.alphabets["target"].encode([e.target for e in batch.examples], ends=True)
        )
        encoded, wanted = self._encode(batch), targets[:, 1:, None]
        scores, _ = self._decode(encoded, targets[:, :-1], (None, None))
        log_probabilities = scores.log_softmax(-1, dtype=torch.float32)
        chosen = log_probabilities.gather(-1, wanted)
        if self.pointer:  # A symbol may be generated, or copied from any place that holds it.
            copied = log_probabilities[..., self.output.out_features :]
            copied = copied.masked_fill(encoded.copies[:, None] != wanted, -torch.inf)
            chosen = torch.cat([chosen, copied], -1).logsumexp(-1, keepdim=True)
        return -(chosen * (wanted != PADDING)).sum((1, 2))

    def predict(self, batch: Batch) -> list[list[str]]:
        """Greedy decoding."""
        encoded, states, steps = self._encode(batch), (None, None), []
        symbols = torch.full_like(encoded.copies[:, :1], START)
        ended = torch.zeros_like(symbols, dtype=torch.bool)
        for _ in range(_GROWTH * len(batch.examples[0].source) + _SLACK):
            scores, states = self._decode(encoded, symbols, states)
            probabilities = scores[:, 0].softmax(-1, dtype=torch.float32)
            generated, copied = probabilities.tensor_split([self.output.out_features], -1)
            if self.pointer:
                generated = generated.scatter_add(1, encoded.copies, copied)
            symbols = generated.argmax(-1, keepdim=True)
            steps.append(symbols)
            if (ended := ended | (symbols == END)).all():
                break
        rows = torch.cat(steps, 1).tolist()
        return [self.alphabets["target"].decode(list(takewhile(END.__ne__, row))) for row in rows]

    def _encode(self, batch: Batch) -> _Encoded:
        sources = [example.source for example in batch.examples]
        characters = self.source(self.tensor(self.alphabets["source"].encode(sources, ends=True)))
        memory, (last, _) = self.encoder(self.with_language(characters, batch))
        features = self.alphabets["features"].encode([item.features for item in batch.examples])
        summary = self.summary(torch.cat(tuple(last), -1)).tanh()
        guide = torch.cat([self.features(self.tensor(features)).sum(1), summary], -1)
        copies = self.tensor(self.alphabets["target"].encode(sources, ends=True))
        return _Encoded(self.dropout(memory), guide[:, None], copies)

    def _decode(self, encoded: _Encoded, previous: Tensor, states: Any) -> tuple[Tensor, Any]:
        """Scores [examples, places, target symbols (+ source places)] for what comes next."""
        guide = encoded.guide.expand(-1, previous.shape[1], -1)
        lower, lower_state = self.lower(torch.cat([self.target(previous), guide], -1), states[0])
        read, _ = self._attend(0, lower, encoded.memory)
        upper, upper_state = self.upper(lower + read, states[1])
        read, attention = self._attend(1, upper + lower, encoded.memory)
        scores = self.output(self.dropout(self.merge(torch.cat([upper, read], -1)).tanh()))
        return torch.cat([scores, attention], -1) if self.pointer else scores, (
            lower_state,
            upper_state,
        )

    def _attend(self, layer: int, states: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.queries[layer](states) @ memory.mT
        return scores.softmax(-1) @ memory, scores
