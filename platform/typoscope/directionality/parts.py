"""Ways to cut a text in two that might part two languages, judged by their pairs of tags."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.directionality.sizes import BOUNDARY, MIN_SENTENCES, SYMBOLS

_CUTS, _STARTS, _ITERATIONS = 64, 4, 20
_SMALLEST_SHARE = 0.1
_SMOOTHING = 0.1

Counts = NDArray[np.float32]  # [..., SYMBOLS * SYMBOLS], of adjacent tags


def sentence_bigrams(text: Corpus) -> Counts:
    symbols = np.insert(text.tags, text.starts, BOUNDARY).astype(np.int64)
    sentences = np.repeat(np.arange(text.sentences), text.lengths + 1)
    cells = (sentences * SYMBOLS + symbols[:-1]) * SYMBOLS + symbols[1:]
    counts = np.bincount(cells, minlength=text.sentences * SYMBOLS**2)
    return counts.reshape(-1, SYMBOLS**2).astype(np.float32)


def change_point(bigrams: Counts, places: NDArray[np.int64]) -> NDArray[np.bool_]:
    """[sentences] Those after the place at which two Markov chains gain most over one."""
    smallest = max(MIN_SENTENCES, _SMALLEST_SHARE * len(places))
    ranks = np.linspace(smallest, len(places) - smallest, _CUTS).astype(np.int64)
    return _likeliest(bigrams, places >= np.sort(places)[ranks, None])


def clusters(bigrams: Counts) -> NDArray[np.bool_]:
    """[sentences] One component of a mixture of two Markov chains, fitted by EM."""
    shares: NDArray[Any]
    shares = np.random.default_rng(0).random((_STARTS, len(bigrams)), np.float32)
    for _ in range(_ITERATIONS):
        first, second = (_log_transitions(part @ bigrams) for part in (shares, 1 - shares))
        shares = 0.5 + 0.5 * np.tanh((first - second) @ bigrams.T / 2)
    return _likeliest(bigrams, shares > 0.5)


def gain(bigrams: Counts, split: NDArray[np.bool_]) -> float:
    """In nats a word, what a chain for each part explains beyond one for both."""
    both = _log_likelihood(bigrams, np.array([split, np.zeros_like(split)]))
    return float((both[0] - both[1]) / bigrams.sum())


def _likeliest(bigrams: Counts, splits: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return splits[_log_likelihood(bigrams, splits).argmax()]


def _log_likelihood(bigrams: Counts, splits: NDArray[np.bool_]) -> NDArray[np.float32]:
    first = splits.astype(np.float32) @ bigrams
    parts = np.array([first, bigrams.sum(axis=0) - first])
    return (parts * _log_transitions(parts)).sum(axis=(0, 2))


def _log_transitions(counts: NDArray[Any]) -> Counts:
    rows = counts.reshape(-1, SYMBOLS) + np.float32(_SMOOTHING)
    return np.log(rows / rows.sum(axis=1, keepdims=True)).reshape(counts.shape)
