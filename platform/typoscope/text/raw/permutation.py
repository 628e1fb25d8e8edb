"""A permutation test of whether a plain text's words stand in any order at all."""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of
from typoscope.directionality.sizes import MIN_SENTENCES
from typoscope.text.raw.sample import Sample
from typoscope.text.raw.spelling import Shape

FEWEST_WORDS = 200
LEAST_DEVIATIONS = 4
_TESTED_WORDS = 6000  # Real text shows its order in far fewer.
_SHUFFLES = 32
# In nats a word. In a long text even a trace of order is significant, such as a first word that
# was left in its place.
_LEAST_INFORMATION = 0.02
_CLASSES = 32
_UNSPACED = 2  # words between two spaces, on average, in a script that does not use them


def order_deviations(sample: Sample) -> float:
    """By how many standard deviations adjacent words differ from those of shuffled sentences.

    It is 0 if the text is too short, or the difference too slight, to mean anything.
    """
    if len(sample.sentences) < MIN_SENTENCES or sample.words < FEWEST_WORDS:
        return 0.0
    classes, sentences = _classes(sample)
    starts = np.unique(starts_of(np.bincount(sentences)))
    random = np.random.default_rng(0)
    orders = np.argsort(sentences + random.random((_SHUFFLES + 1, len(sentences))), axis=1)
    orders[0] = np.arange(len(sentences))
    symbols, size = np.insert(classes[orders], starts, _CLASSES, axis=1), _CLASSES + 1
    cells = symbols[:, :-1] * size + symbols[:, 1:]
    counts = np.array([np.bincount(row, minlength=size**2) for row in cells])
    # The text joins its shuffles in the mean, so that under the null they are exchangeable.
    ratios = (counts + 0.5) / (counts.mean(axis=0) + 0.5)
    own, *shuffled = (counts * np.log(ratios)).sum(axis=1) / len(sentences)
    information = own - np.mean(shuffled)
    return (
        float(information / (np.std(shuffled) + 1e-9)) if information > _LEAST_INFORMATION else 0.0
    )


def _classes(sample: Sample) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The class and sentence of each word: itself if it is frequent, and else its last letter.

    Punctuation is left out, and so are words that follow another with no space between: both
    have their places even in a text whose words have none.
    """
    sentences = sample.sentence_of_word()
    words = np.flatnonzero(sample.shapes != Shape.PUNCTUATION)[:_TESTED_WORDS]
    spaces = np.cumsum(sample.spans[:, 0] != np.roll(sample.spans[:, 1], 1))
    spaced = words[np.diff(spaces[words], prepend=-1) > 0]
    words = spaced if _UNSPACED * len(spaced) > len(words) else words
    bounds = np.stack([sample.letter_starts[words], sample.letter_starts[words + 1]], axis=1)
    spellings = [sample.codes[start:end].tobytes() for start, end in bounds.tolist()]
    types = _ranks(np.array(spellings, object))
    frequent = types < min(_CLASSES // 2, (np.bincount(types) >= 5).sum())
    keys = np.where(frequent, -1 - types, sample.codes[bounds[:, 1] - 1])
    return _ranks(keys).clip(max=_CLASSES - 1), sentences[words]


def _ranks(values: NDArray[np.generic]) -> NDArray[np.int64]:
    """Of each value, from the most frequent."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, stable=True))[groups]
