"""Counts of nearby tags, as the features from which the labeller recognizes a kind of language."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.directionality.sizes import BOUNDARY, SYMBOLS

_DISTANCES = (1, 2, 3, 4, 6)
_NEAR = 2  # how many of them also give conditional shares
_OUTSIDE = SYMBOLS  # stands for whatever lies beyond a sentence's boundary
_SMOOTHING = np.float32(2)

PAIR_FEATURES = 3 * len(_DISTANCES) + 2 * _NEAR
TAG_FEATURES = 4


@dataclass(frozen=True, eq=False)
class Texts:
    """Some corpora as one run of symbols, with a boundary before each sentence and at the end."""

    symbols: NDArray[np.uint8]
    starts: NDArray[np.int64]  # [corpora + 1], the place of each corpus's first boundary

    @classmethod
    def of(cls, corpus: Corpus, first_sentences: NDArray[np.int64]) -> Self:
        symbols = np.insert(corpus.tags, corpus.starts, BOUNDARY)
        return cls(symbols, corpus.starts[first_sentences] + first_sentences)


class Features(NamedTuple):
    pairs: NDArray[np.float32]  # [corpora, SYMBOLS, PAIR_FEATURES * SYMBOLS]
    tags: NDArray[np.float32]  # [corpora, SYMBOLS, TAG_FEATURES]


def pair_counts(texts: Texts) -> NDArray[np.float32]:
    """[corpora, distances, earlier symbol, later symbol] Pairs within a sentence."""
    corpora, cells, tables = len(texts.starts) - 1, (SYMBOLS + 1) * SYMBOLS, []
    later = np.repeat(np.arange(corpora) * cells, np.diff(texts.starts)) + texts.symbols[1:]
    earlier = texts.symbols[:-1].astype(np.uint16) * SYMBOLS
    walls = (texts.symbols[1:-1] == BOUNDARY) * np.uint16(_OUTSIDE * SYMBOLS)
    for distance in range(1, max(_DISTANCES) + 1):
        if distance in _DISTANCES:
            tables.append(np.bincount(later + earlier, minlength=corpora * cells))
        earlier[1:], earlier[0] = np.maximum(earlier[:-1], walls), _OUTSIDE * SYMBOLS
    counts = np.array(tables, np.float32).reshape(len(tables), corpora, SYMBOLS + 1, SYMBOLS)
    return counts[:, :, :SYMBOLS].swapaxes(0, 1)


def features(texts: Texts) -> Features:
    """Pointwise mutual information, asymmetry and conditional shares, scaled to about 1."""
    counts = pair_counts(texts)
    firsts, seconds = counts.sum(axis=3, keepdims=True), counts.sum(axis=2, keepdims=True)
    expected = firsts * (seconds / (firsts.sum(axis=2, keepdims=True) + 1))
    logs = 1.5 * np.log(counts + _SMOOTHING)
    information = logs - 1.5 * np.log(expected + _SMOOTHING)
    forward, backward = (
        3 * np.sqrt(counts[:, :_NEAR] / (totals[:, :_NEAR] + _SMOOTHING)) - 0.5
        for totals in (firsts, seconds)
    )
    by_earlier, by_later = (information, logs - logs.mT, forward), (information, backward)
    rows = [table.transpose(0, 2, 1, 3) for table in by_earlier]
    rows += [table.transpose(0, 3, 1, 2) for table in by_later]
    tokens = firsts[:, 0, :, 0]
    total = tokens.sum(axis=1, keepdims=True)
    shares = (tokens + 0.5) / (total + SYMBOLS / 2)
    sizes = np.broadcast_to(np.log(total) - 8, tokens.shape)
    tags = (np.log(shares) + 4) / 1.5, 5 * np.sqrt(shares) - 1, np.log1p(tokens) / 2 - 2, sizes
    return Features(np.concatenate(rows, axis=2).reshape(*tokens.shape, -1), np.stack(tags, -1))
