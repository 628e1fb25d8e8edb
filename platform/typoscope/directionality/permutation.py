"""A permutation test of whether a text's tags stand in any order at all."""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, starts_of
from typoscope.directionality.sizes import BOUNDARY, MIN_SENTENCES, SYMBOLS

_SHUFFLES = 64
_DEVIATIONS = 4
# In nats a word. In a long text even a trace of order is significant, such as a first word that
# was left in its place. The freest of UD's treebanks has 0.055.
_LEAST_INFORMATION = 0.04


def shows_order(text: Corpus) -> bool:
    """Whether adjacent tags differ clearly from those of the same sentences shuffled.

    Punctuation is left out: it has its place even in a text whose words have none.
    """
    if text.sentences < MIN_SENTENCES:
        return False
    words = ~text.tagged("PUNCT")
    sentences = text.sentence_of_word()[words]
    starts = starts_of(np.bincount(sentences))
    random = np.random.default_rng(0)
    orders = np.argsort(sentences + random.random((_SHUFFLES + 1, len(sentences))), axis=1)
    orders[0] = np.arange(len(sentences))
    counts = _bigram_counts(np.insert(text.tags[words][orders], np.unique(starts), BOUNDARY, 1))
    # The text joins its shuffles in the mean, so that under the null they are exchangeable.
    expected = counts.mean(axis=0)
    divergences = (counts * np.log((counts + 0.5) / (expected + 0.5))).sum(axis=1)
    own, shuffled = divergences[0], divergences[1:]
    least = max(_DEVIATIONS * shuffled.std(), _LEAST_INFORMATION * len(sentences))
    return bool(own - shuffled.mean() > least)


def _bigram_counts(symbols: NDArray[np.uint8]) -> NDArray[np.int64]:
    """[texts, places] to [texts, SYMBOLS * SYMBOLS]"""
    texts = np.arange(len(symbols))[:, None]
    cells = (texts * SYMBOLS + symbols[:, :-1]) * SYMBOLS + symbols[:, 1:]
    return np.bincount(cells.ravel(), minlength=len(texts) * SYMBOLS**2).reshape(len(texts), -1)
