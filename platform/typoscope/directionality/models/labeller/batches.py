"""Batches of variants, as what the labeller reads and what it should say."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.tags import universal_relation
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.labeller.statistics import Texts, features
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.sizes import BOUNDARY
from typoscope.directionality.word_order import patterns_of, roles_of
from typoscope.galactic.variants.drawing import VariantSource

UNSCORED = -100


class Batch(NamedTuple):
    pairs: NDArray[np.float32]
    frequencies: NDArray[np.float32]
    shares: NDArray[np.float32]  # [variants, relations, left | right] of all the variant's arcs
    symbols: NDArray[np.int64]  # [variants, window], its first sentences
    arcs: NDArray[np.int64]  # [variants, window]
    patterns: NDArray[np.int64]  # [variants, window]


class Batches:
    def __init__(
        self,
        treebanks: Mapping[str, Treebank],
        vocabulary: Vocabulary,
        settings: LabellerSettings,
        seed: int,
    ) -> None:
        self._settings, self._seed, self._width = settings, seed, len(vocabulary.relations)
        self._source = VariantSource(treebanks, settings.variants, seed=seed)
        self._roles = np.concatenate([roles_of(treebank) for treebank in treebanks.values()])
        spell = universal_relation if vocabulary.labels == "universal" else str
        index = {name: number for number, name in enumerate(vocabulary.relations)}
        names = self._source.relation_names
        self._left_arcs = np.array([2 * index.get(spell(name), self._width - 1) for name in names])

    def batch(self, number: int) -> Batch:
        """The same number gives the same batch, whichever thread asks."""
        count, window = self._settings.batch_size, self._settings.window
        variants = self._source.draw(count, np.random.default_rng([self._seed, number]))
        trees, texts = variants.trees, Texts.of(variants.trees, variants.first_sentences)
        root, firsts = 2 * self._width, trees.starts[variants.first_sentences]
        arcs = self._left_arcs.take(trees.relations)
        arcs += np.arange(trees.words, dtype=np.int32) > trees.heads
        arcs[trees.heads == NO_HEAD] = root
        cells = np.repeat(np.arange(count) * (root + 1), np.diff(firsts)) + arcs
        counts = np.bincount(cells, minlength=count * (root + 1)).reshape(count, -1)[:, :root]
        shares = (counts / counts.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)

        # A window holds as many whole sentences as fit.
        places = np.minimum(texts.starts[:-1, None] + np.arange(window), texts.starts[1:, None])
        symbols = texts.symbols[places].astype(np.int64)
        boundaries = symbols == BOUNDARY
        passed = boundaries.cumsum(axis=1)
        symbols[passed == passed[:, -1:]] = BOUNDARY
        is_word = symbols != BOUNDARY
        words = (firsts[:-1, None] + np.arange(window) - passed)[is_word]
        heads = np.searchsorted(words, trees.heads[words])
        targets = np.full((2, count, window), UNSCORED)
        targets[0, is_word] = arcs[words]
        targets[1, is_word] = patterns_of(self._roles[variants.origins[words]], heads)
        return Batch(*features(texts), shares.reshape(count, -1, 2), symbols, *targets)
