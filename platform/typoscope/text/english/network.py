"""The network in torch, for training: a BiLSTM under a tagger and a graph-based parser.

It follows Dozat and Manning (2017), at a size that NumPy runs quickly; see `inference`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from typoscope.core.tags import TAGS
from typoscope.text.english.batches import DISTANCES, Batch, distance_bands
from typoscope.text.english.settings import EnglishSettings


class Scores(NamedTuple):
    """Logits. The first two axes are [sentences, steps]."""

    lexical_tags: Tensor  # from the word alone
    classes: Tensor
    heads: Tensor
    relations: Tensor  # to the given heads


class Network(nn.Module):
    def __init__(self, settings: EnglishSettings, entries: int, classes: int, relations: int):
        super().__init__()
        width, self.dropout = 2 * settings.hidden, settings.dropout
        inputs = [settings.embedding] + [width] * (settings.layers - 1)
        self.embedding = nn.EmbeddingBag(entries, settings.embedding, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.05)
        self.lexical_tags = nn.Linear(settings.embedding, len(TAGS))
        self.forwards = nn.ModuleList(nn.LSTM(size, settings.hidden) for size in inputs)
        self.backwards = nn.ModuleList(nn.LSTM(size, settings.hidden) for size in inputs)
        self.classes = nn.Linear(width, classes)
        self.arc_dependent = nn.Linear(width, settings.arc_units)
        self.arc_head = nn.Linear(width, settings.arc_units)
        self.arc_distance = nn.Linear(width, DISTANCES)
        self.relation_dependent = nn.Linear(width, settings.relation_units)
        self.relation_head = nn.Linear(width, settings.relation_units)
        self.relation_distance = nn.Embedding(DISTANCES, settings.relation_units)
        nn.init.zeros_(self.relation_distance.weight)
        self.relations = nn.Linear(settings.relation_units, relations)

    def forward(self, attributes: Tensor, batch: Batch, heads: Tensor) -> Scores:
        """From attributes [steps, sentences, ATTRIBUTES] and true heads [sentences, steps]."""
        steps, sentences = batch.words.shape
        words = self.embedding(attributes.flatten(0, 1)).view(steps, sentences, -1)
        states = self._encode(words, torch.from_numpy(batch.mirror)).transpose(0, 1).contiguous()
        bands = torch.from_numpy(distance_bands(steps))
        arcs = self.arc_dependent(states) @ self.arc_head(states).relu().mT
        arcs = arcs.float() + self.arc_distance(states).gather(2, bands.expand(sentences, -1, -1))
        above = (heads + steps * torch.arange(sentences)[:, None]).flatten()
        pairs = (
            self.relation_dependent(states)
            + self.relation_head(states.flatten(0, 1).index_select(0, above).view_as(states))
            + self.relation_distance(bands[torch.arange(steps), heads])
        )
        return Scores(
            self.lexical_tags(words).transpose(0, 1),
            self.classes(states),
            arcs.masked_fill(~torch.from_numpy(batch.real).T[:, None], -torch.inf),
            self.relations(pairs.relu()),
        )

    def _encode(self, states: Tensor, mirror: Tensor) -> Tensor:
        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror).view_as(rows)

        for layer, (ahead, behind) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            inputs = self._drop(states)
            outputs = torch.cat([ahead(inputs)[0], reverse(behind(reverse(inputs))[0])], 2)
            states = states + outputs if layer else outputs
        return self._drop(states)

    def _drop(self, states: Tensor) -> Tensor:
        """One mask for all of a sentence's steps."""
        return states * functional.dropout(torch.ones_like(states[0]), self.dropout, self.training)
