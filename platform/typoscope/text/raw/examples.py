"""Plain texts to learn from, as what the network reads and what it should say."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.tags import universal_relation
from typoscope.directionality.gold import Directions
from typoscope.directionality.word_order import patterns_of, roles_of
from typoscope.galactic.variants.drawing import VariantSource
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.graph import NODES, Graph, incidence, nodes_of
from typoscope.text.raw.network import LABELS, PATTERNS_OR_NONE, WORD_TAGS
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.statistics import Features, Statistics
from typoscope.text.raw.treebanks import WrittenTreebank, random_sentences
from typoscope.text.raw.writing import write

_FEWEST_WORDS = 300
_ALIKE = 0.1  # the difference in directionalities at which two word orders count as alike
_MOST_COPIES = 4
_DRAWN_TOGETHER = 32  # variants
_WINDOWS = 3  # the length of the run of tokens that is kept of a text
# Pairs of sides, -1 for left and 1 for right, that few languages have together.
_DISHARMONIC = (
    ("obj", "case", (-1, -1)), ("obj", "case", (1, 1)),
    ("obj", "obl", (1, -1)), ("obj", "acl", (1, -1)), ("obj", "mark", (1, 1)),
    ("obj", "nsubj", (-1, 1)), ("case", "nmod", (1, 1)),
)  # fmt: skip


class Example(NamedTuple):
    """A text, and a run of its tokens. Labels are counts, as a token may hold several words."""

    graph: Graph
    labels: Features  # [LABELS], in the whole text
    node_labels: Features  # [NODES, LABELS]
    words: Features  # [tokens, WORD_FEATURES]
    incidence: Features  # [tokens, NODES]
    word_labels: Features  # [tokens, LABELS]


Drawn = tuple[Treebank, NDArray[np.integer]]  # trees, and the place of each word in the source


class Examples:
    """Training texts that derive from these treebanks and nothing else."""

    def __init__(
        self,
        treebanks: Mapping[str, WrittenTreebank],
        settings: RawSettings,
        member: int,
        seed: int,
    ) -> None:
        self._settings, self._random = settings, np.random.default_rng(seed)
        self._writing = settings.members[member]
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
        self._variants = _variants(
            VariantSource(substrates, settings.variants, seed=seed), self._random
        )

    def __iter__(self) -> Iterator[Example]:
        """Without end."""
        while True:
            yield self._example(*self._draw())

    def _draw(self) -> Drawn:
        random, settings = self._random, self._settings
        if random.random() < settings.real_orders:
            part = random.integers(len(self._parts))
            words = _FEWEST_WORDS + settings.variants.words * random.random() ** 2
            trees, origins = self._parts[part], np.arange(*self._firsts[part : part + 2])
            keep = random_sentences(trees, words, random)
        else:
            trees, origins = next(self._variants)
            while random.random() > self._acceptance(trees):
                trees, origins = next(self._variants)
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

    def _example(self, trees: Treebank, origins: NDArray[np.integer]) -> Example:
        settings, random = self._settings, self._random
        text, tokens, counted = write(trees, origins, self._source, self._writing, random)
        patterns = patterns_of(self._roles[origins], trees.heads)
        labels = np.stack([_arcs(trees), patterns, self._source.trees.tags[origins]])[:, counted]
        labels += [[0], [PATTERNS_OR_NONE.start], [WORD_TAGS.start]]
        statistics, tokens = Statistics(text), tokens[counted]
        memberships, length = nodes_of(statistics), len(text.shapes)
        start, kept = random.integers(length), _WINDOWS * settings.window
        run, places = np.arange(kept) % length, (tokens - start) % length
        inside, shown = places < kept, (start + run) % length
        return Example(
            Graph.of(statistics, memberships),
            _counts(np.zeros(1, np.int64), labels, 1)[0],
            _counts(memberships[:, None, tokens], labels, NODES),
            statistics.of_words(shown),
            incidence(memberships[:, shown]),
            _counts(places[inside], labels[:, inside], kept)[run],
        )


def _variants(source: VariantSource, random: np.random.Generator) -> Iterator[Drawn]:
    while True:
        variants = source.draw(_DRAWN_TOGETHER, random)
        trees = variants.trees
        for first, end in pairwise(variants.first_sentences.tolist()):
            starts = trees.starts[first : end + 1]
            words = slice(start := int(starts[0]), starts[-1])
            heads = np.where(trees.heads[words] == NO_HEAD, NO_HEAD, trees.heads[words] - start)
            columns = trees.tags[words], starts - start, heads, trees.relations[words]
            yield Treebank(*columns, trees.relation_names), variants.origins[words]


def _counts(rows: NDArray[np.int64], labels: NDArray[np.int64], size: int) -> Features:
    """[size, LABELS]"""
    cells = (LABELS * rows + labels).ravel()
    return np.bincount(cells, minlength=size * LABELS).reshape(size, -1).astype(np.float32)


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
