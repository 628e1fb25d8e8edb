"""A text as a small graph. Its nodes are groups of tokens, and its links count how they meet.

Each token is in three nodes: one for its word, one for its ending and one for its beginning. The
graph has the same size for any text, so the network reads a whole text at the cost of a paragraph.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.directionality.models.labeller.network import Array
from typoscope.text.raw.statistics import (
    CLASSES,
    LONG,
    MEASURES,
    NAME,
    NUMBER,
    PAUSE,
    Features,
    Numbers,
    Spellings,
    Statistics,
    shifted,
)

_WORDS = 59  # the most frequent, which have a node each
_OTHER_WORDS = (PAUSE, NUMBER, NAME, LONG)  # classes with a node each; the rest share another
# How many nodes go to affixes of so many letters. A word takes the longest affix that has one.
_ENDINGS, _BEGINNINGS = {-3: 10, -2: 16, -1: 12}, {3: 4, 2: 10, 1: 8}
_APART, _UNMATCHED, _FIRST_AFFIX = range(3)  # The first nodes of endings, and of beginnings.
_KIND_SIZES = [
    [1 + len(_OTHER_WORDS), _WORDS],
    *([1, 1, *quotas.values()] for quotas in (_ENDINGS, _BEGINNINGS)),
]
_KINDS = np.eye(sum(map(len, _KIND_SIZES))).repeat(np.concatenate(_KIND_SIZES), axis=0)
_PARTS = np.eye(PARTS := len(_KIND_SIZES)).repeat([*map(sum, _KIND_SIZES)], axis=1)
_FIRSTS = _PARTS.argmax(axis=1)
_OFFSETS = (-2, -1, 0, 1, 2)

NODES, LINKS = len(_KINDS), len(_OFFSETS)
NODE_FEATURES = (len(_OFFSETS) + 1) * CLASSES + MEASURES + 4 + _KINDS.shape[1]


class Graph(NamedTuple):
    """All that the network reads of a whole text."""

    nodes: Array  # [NODES, NODE_FEATURES]
    # [LINKS, NODES, NODES] How much likelier than usual a node is to have each other node one
    # place after it, two after, one before, two before, and in the same token.
    links: Array
    weights: Array  # [PARTS, NODES], for means over words, over endings and over beginnings
    shares: Array  # [NODES], of the tokens
    text: Array  # [TEXT_FEATURES]

    @classmethod
    def of(cls, statistics: Statistics, memberships: Numbers) -> Self:
        sizes = np.bincount(memberships.ravel(), minlength=NODES)
        weights = _PARTS * sizes**0.75
        weights[:, _FIRSTS[1:] + _APART] = 0
        return cls(
            _node_features(statistics, memberships, sizes[:, None]),
            _links(memberships),
            (weights / weights.sum(axis=1, keepdims=True).clip(1)).astype(np.float32),
            (sizes / memberships.size).astype(np.float32),
            statistics.of_text(),
        )


def nodes_of(statistics: Statistics) -> Numbers:
    """[PARTS, tokens] The nodes that each token is in."""
    types, spellings = statistics.types, statistics.spellings
    others = np.zeros(CLASSES, np.int64)
    others[[*_OTHER_WORDS]] = 1 + np.arange(len(_OTHER_WORDS))
    ranks = _ranks(types.sizes, _WORDS, 3)[types.groups]
    words = np.where(ranks >= 0, 1 + len(_OTHER_WORDS) + ranks, others[statistics.classes])
    affixes = (_affix_nodes(spellings, quotas)[types.groups] for quotas in (_ENDINGS, _BEGINNINGS))
    return np.stack([words, *affixes]) + _FIRSTS[:, None]


def incidence(memberships: Numbers) -> Features:
    """[tokens, NODES] 1 where a token is in a node."""
    matrix = np.zeros((memberships.shape[1], NODES), np.float32)
    matrix[np.arange(len(matrix)), memberships] = 1
    return matrix


def _affix_nodes(spellings: Spellings, quotas: dict[int, int]) -> Numbers:
    """[types] An affix counts for more if many different words have it."""
    nodes, first = np.where(spellings.apart, _APART, _UNMATCHED), _FIRST_AFFIX
    weights = np.sqrt(spellings.types.sizes)
    least = max(4, weights @ ~spellings.apart / 150)
    for size, quota in quotas.items():
        affixes, free = spellings.affixes(size), nodes == _UNMATCHED
        ranks = _ranks(np.bincount(affixes, weights * free), quota, least)[affixes]
        nodes = np.where(free & (ranks >= 0), first + ranks, nodes)
        first += quota
    return nodes


def _ranks(totals: NDArray[np.number], most: int, least: float) -> Numbers:
    """From the highest total down, or -1 for any beyond the `most` highest or under `least`."""
    enough = np.flatnonzero(totals >= least)
    highest = enough[np.argsort(-totals[enough], stable=True)[:most]]
    ranks = np.full(len(totals), -1)
    ranks[highest] = np.arange(len(highest))
    return ranks


def _node_features(statistics: Statistics, memberships: Numbers, sizes: Numbers) -> Features:
    """What each node's tokens have in common, drawn towards the text's mean if they are few."""
    cells, expected = CLASSES * memberships, sizes * statistics.shares
    neighbours = [
        np.bincount((cells + shifted(statistics.classes, offset)).ravel(), None, NODES * CLASSES)
        for offset in _OFFSETS
    ]
    classes = np.reshape(neighbours, (-1, NODES, CLASSES))
    measures = statistics.measures, 1 / statistics.types.frequencies, statistics.lengths
    totals = (np.vstack(measures, dtype=np.float32) @ incidence(memberships)).T
    means, types, letters = np.split(totals, [MEASURES, MEASURES + 1], axis=1)
    features = [
        *np.log((classes + 0.7) / (expected + 0.7)),
        means / (sizes + 1.5),
        0.5 * np.log(300 * (sizes + 0.5) / memberships.shape[1]),
        0.5 * np.log1p(sizes) - 1.5,
        0.5 * np.log(types + 0.5),
        np.log(letters / sizes.clip(1) + 0.5) - 1,
        2 * _KINDS,
        2 * classes[_OFFSETS.index(0)] / sizes.clip(1),
    ]
    return np.concatenate(features, axis=1, dtype=np.float32)


def _links(memberships: Numbers) -> Features:
    cells = (NODES * memberships[:, None] + shifted(memberships.T, offset).T for offset in range(3))
    same, near, far = (
        np.bincount(pairs.ravel(), minlength=NODES**2).reshape(NODES, NODES).astype(np.float32)
        for pairs in cells
    )
    sizes = same.diagonal()[:, None]
    links = np.stack([near, far, near.T, far.T, same])
    links -= sizes * (sizes.T / memberships.shape[1])
    links /= sizes + 3
    return links
