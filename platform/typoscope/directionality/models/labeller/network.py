"""The labeller's network, written once for both torch's tensors and NumPy's arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.labeller.statistics import PAIR_FEATURES, TAG_FEATURES
from typoscope.directionality.sizes import SYMBOLS
from typoscope.directionality.word_order import PATTERNS

Array = Any

_DILATIONS = (1, 2, 4, 8)
NORM_EPSILON = 1e-5


def layer_sizes(settings: LabellerSettings, relations: int) -> dict[str, tuple[int, int]]:
    """Each linear layer's inputs and outputs."""
    tag, word, language = settings.tag_units, settings.word_units, 2 * settings.tag_units
    sizes = {
        "pairs": (SYMBOLS * PAIR_FEATURES, tag),
        "tags": (TAG_FEATURES, tag),
        "guess.hidden": (language, language),
        "guess": (language, relations),
        "words": (tag, word),
        "labels": (word, 2 * relations + 1 + len(PATTERNS) + 1),
    }
    for n in range(settings.tag_layers + 1):
        sizes |= {f"gather.{n}": (tag, tag // 4), f"pool.{n}": (SYMBOLS * (tag // 4), language)}
    for n in range(settings.tag_layers):
        sizes |= {f"tag.{n}.in": (tag, language), f"tag.{n}.out": (language, tag)}
        sizes[f"tag.{n}.language"] = language, language
    for n in range(settings.word_layers):
        sizes |= {f"word.{n}.in": (word, 3 * word), f"word.{n}.out": (word, word)}
        sizes[f"word.{n}.language"] = language, word
    return sizes


class Network:
    """Training replaces the five primitive operations with torch's."""

    def __init__(self, settings: LabellerSettings, weights: Mapping[str, Array]) -> None:
        self.settings, self.weights = settings, weights

    def encode(self, pairs: Array, frequencies: Array) -> tuple[Array, Array]:
        """What each tag does in each corpus [corpora, SYMBOLS, units], and a vector a corpus."""
        tags = self.linear("pairs", pairs) + self.linear("tags", frequencies)
        tags, language = tags + self.weights["tag_identities"], 0
        for n in range(self.settings.tag_layers + 1):
            normed = self.norm(tags)
            gathered = self.relu(self.linear(f"gather.{n}", normed)).reshape(len(tags), -1)
            language = language + self.linear(f"pool.{n}", gathered)
            if n < self.settings.tag_layers:
                context = self.linear(f"tag.{n}.language", self.relu(self.norm(language)))
                hidden = self.relu(self.linear(f"tag.{n}.in", normed) + context[:, None])
                tags = tags + self.linear(f"tag.{n}.out", hidden)
        return normed, self.norm(language)

    def guess(self, language: Array) -> Array:
        """[corpora, relations] The log-odds of pointing right, from the statistics alone."""
        return self.linear("guess", self.relu(self.linear("guess.hidden", language)))

    def label(self, tags: Array, language: Array, symbols: Array) -> tuple[Array, Array]:
        """Scores [corpora, places, labels] of the symbols' arcs, and of their PATTERNS.

        Arc 2r + 1 is relation r pointing right. The last arc is the root's, the last pattern none.
        """
        words = self.look_up(self.linear("words", tags) + self.weights["word_identities"], symbols)
        for n in range(self.settings.word_layers):
            messages = self.linear(f"word.{n}.in", self.norm(words))
            heard = self.pass_along(messages, _DILATIONS[n % len(_DILATIONS)])
            context = self.linear(f"word.{n}.language", language)[:, None]
            words = words + self.linear(f"word.{n}.out", self.relu(heard + context))
        scores = self.linear("labels", self.norm(words))
        arcs = 2 * len(self.weights["guess.bias"]) + 1
        return scores[..., :arcs], scores[..., arcs:]

    def linear(self, name: str, inputs: Array) -> Array:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self.weights[f"{name}.weight"].T
        outputs += self.weights[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)

    def norm(self, inputs: Array) -> Array:
        centred = inputs - inputs.mean(axis=-1, keepdims=True)
        centred /= np.sqrt(np.vecdot(centred, centred)[..., None] / inputs.shape[-1] + NORM_EPSILON)
        return centred

    def relu(self, inputs: Array) -> Array:
        return np.maximum(inputs, 0)

    def look_up(self, tables: Array, symbols: Array) -> Array:
        return tables[np.arange(len(tables))[:, None], symbols]

    def pass_along(self, messages: Array, distance: int) -> Array:
        """Add to each place's own third what the places at this distance send it."""
        rightward, own, leftward = np.split(messages, 3, axis=-1)
        own[:, distance:] += rightward[:, :-distance]
        own[:, :-distance] += leftward[:, distance:]
        return own
