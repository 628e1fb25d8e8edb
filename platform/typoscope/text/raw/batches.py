"""Batches of plain texts, as what the network reads and what it should say."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.tags import universal_relation
from typoscope.directionality.gold import Directions
from typoscope.directionality.word_order import patterns_of, roles_of
from typoscope.galactic.variants.drawing import VariantSource
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.spelling import ranges
from typoscope.text.raw.statistics import Statistics
from typoscope.text.raw.treebanks import WrittenTreebank, random_sentences
from typoscope.text.raw.writing import write

_FEWEST_WORDS = 300
_ALIKE = 0.1  # the difference in directionalities at which two word orders count as alike
_MOST_COPIES = 4
# Pairs of sides, -1 for left and 1 for right, that few languages have together.
_DISHARMONIC = (
    ("obj", "case", (-1, -1)), ("obj", "case", (1, 1)),
    ("obj", "obl", (1, -1)), ("obj", "acl", (1, -1)), ("obj", "mark", (1, 1)),
    ("obj", "nsubj", (-1, 1)), ("case", "nmod", (1, 1)),
)  # fmt: skip


class Batch(NamedTuple):
    """A token may hold no syntactic word, or several: these are the rows of `labels`."""

    words: NDArray[np.float32]  # [windows, tokens, WORD_FEATURES]
    text: NDArray[np.float32]  # [windows, TEXT_FEATURES]
    shares: NDArray[np.float32]  # [windows, relations, left | right] of all the text's arcs
    sizes: NDArray[np.int64]  # [windows, tokens], how many syntactic words each holds
    labels: NDArray[np.int64]  # [syntactic words, arc | pattern | tag], in the tokens' order


class Batches:
    """Training texts that derive from these treebanks and nothing else."""

    def __init__(
        self, treebanks: Mapping[str, WrittenTreebank], settings: RawSettings, seed: int
    ) -> None:
        self._settings, self._random = settings, np.random.default_rng(seed)
        codes = sorted(treebanks)
        copies = _copies([treebanks[code].trees for code in codes], settings.balancing)
        parts = {
            f"{code} ({copy + 1})": treebanks[code].sample(
                2 * settings.variants.words, self._random
            )
            for code, count in zip(codes, copies, strict=True)
            for copy in range(count)
        }
        self._parts = [part.trees for part in parts.values()]
        self._firsts = np.cumsum([0, *(trees.words for trees in self._parts)])
        self._source = WrittenTreebank.joined(list(parts.values()))
        self._sentences = self._source.trees.sentence_of_word()
        self._roles = np.concatenate([roles_of(trees) for trees in self._parts])
        substrates = {name: part.trees for name, part in parts.items()}
        self._variants = VariantSource(substrates, settings.variants, seed=seed)

    def __iter__(self) -> Iterator[Batch]:
        """Without end. The windows of one text go to different batches."""
        while True:
            texts = [self.windows(*self.draw()) for _ in range(self._settings.batch_size)]
            for windows in zip(*texts, strict=True):
                yield Batch(*map(np.concatenate, zip(*windows, strict=True)))

    def draw(self) -> tuple[Treebank, NDArray[np.integer]]:
        """Trees, and the place of each word in the source."""
        random, settings = self._random, self._settings
        if random.random() < settings.real_orders:
            part = random.integers(len(self._parts))
            words = _FEWEST_WORDS + settings.variants.words * random.random() ** 2
            trees, origins = self._parts[part], np.arange(*self._firsts[part : part + 2])
            keep = random_sentences(trees, words, random)
        else:
            variant = self._variants.draw(1, random)
            while random.random() > self._acceptance(variant.trees):
                variant = self._variants.draw(1, random)
            trees, origins = variant.trees, variant.origins
            # A sentence that is drawn twice would make its rare words look frequent.
            keep = np.zeros(trees.sentences, np.bool_)
            keep[np.unique(self._sentences[origins[trees.starts[:-1]]], return_index=True)[1]] = 1
        if random.random() < settings.shortening:
            lengths = np.sort(trees.lengths[keep])
            enough = np.searchsorted(lengths[:-1].cumsum(), _FEWEST_WORDS)
            keep &= trees.lengths <= lengths[random.integers(enough, len(lengths))]
        return trees.select(keep), origins[keep.repeat(trees.lengths)]

    def _acceptance(self, trees: Treebank) -> float:
        """The chance of keeping a variant: lower if it is tiny, or its order is improbable."""
        size = min(trees.words / (2 * _FEWEST_WORDS), 1)
        return size**2 * (1 - self._settings.harmony) ** _disharmonies(trees)

    def windows(self, trees: Treebank, origins: NDArray[np.integer]) -> list[Batch]:
        """Batches of one window each."""
        settings, random = self._settings, self._random
        text, tokens, counted = write(trees, origins, self._source, settings.writing, random)
        arcs = _arcs(trees)
        patterns = patterns_of(self._roles[origins], trees.heads)
        labels = np.stack([arcs, patterns, self._source.trees.tags[origins]], axis=1)[counted]
        counts = np.bincount(arcs[counted & (trees.heads != NO_HEAD)], minlength=2 * len(RELATIONS))
        shares = (counts / max(counts.sum(), 1)).astype(np.float32).reshape(1, -1, 2)

        sizes = np.bincount(tokens[counted], minlength=len(text.shapes))
        places = random.integers(len(sizes)) + np.arange(settings.windows * settings.window)
        places = (places % len(sizes)).reshape(settings.windows, 1, -1)
        statistics, firsts = Statistics(text), np.cumsum(sizes) - sizes
        words, whole = statistics.of_words(places.ravel()), statistics.of_text()[None]
        return [
            Batch(rows, whole, shares, sizes[run], labels[ranges(firsts[run[0]], sizes[run[0]])])
            for run, rows in zip(places, words.reshape(*places.shape, -1), strict=True)
        ]


def _arcs(trees: Treebank) -> NDArray[np.int64]:
    """[words] 2r + 1 is relation r pointing right. A relation that UD v2 lacks is `dep`."""
    right = (np.arange(trees.words) > trees.heads) & (trees.heads != NO_HEAD)
    return 2 * _numbers(trees.relation_names)[trees.relations] + right


@cache
def _numbers(relations: tuple[str, ...]) -> NDArray[np.int64]:
    names = map(universal_relation, relations)
    return np.array([RELATIONS.index(name if name in RELATIONS else "dep") for name in names])


def _disharmonies(trees: Treebank) -> int:
    counts = np.bincount(_arcs(trees), minlength=2 * len(RELATIONS)).reshape(-1, 2)
    sides = dict(zip(RELATIONS, np.sign(counts[:, 1] - counts[:, 0]).tolist(), strict=True))
    return sum((sides[first], sides[second]) == signs for first, second, signs in _DISHARMONIC)


def _copies(treebanks: Sequence[Treebank], balancing: float) -> list[int]:
    """More for a treebank whose order is rare, so that one large family does not set the prior."""
    counts = [Directions.count(trees, "universal").over(RELATIONS) for trees in treebanks]
    right = np.concatenate([directions.right for directions in counts])
    shares = np.concatenate([directions.shares for directions in counts])
    common = np.minimum(shares[:, None], shares)
    distances = (common * abs(right[:, None] - right)).sum(-1) / common.sum(-1).clip(1e-9)
    crowding = np.exp(-((distances / _ALIKE) ** 2)).sum(axis=1)
    copies = np.sqrt(crowding.max() / crowding) ** balancing
    return copies.round().clip(1, _MOST_COPIES).astype(int).tolist()
