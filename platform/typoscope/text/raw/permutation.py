"""Permutation tests of whether a plain text's words stand in any order at all."""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of
from typoscope.directionality.sizes import MIN_SENTENCES
from typoscope.text.raw.sample import Sample
from typoscope.text.raw.spelling import Shape
from typoscope.text.raw.statistics import Numbers, Spellings
from typoscope.text.runs import numbered

FEWEST_WORDS = 60
LEAST_DEVIATIONS = 3.25
_TESTED_WORDS = 3000  # Real text shows its order in far fewer.
_SHUFFLED_WORDS, _MOST_SHUFFLES = 72_000, 160  # A short text needs a closer look at chance.
_SMOOTHING = 3  # pairs, added to a count and to what chance gives
# In nats a word. In a long text even a trace of order is significant, such as a first word that
# was left in its place.
_LEAST_SURPLUS = 0.015
# What is compared of a word and of the next: a key of `_keys`.
_PAIRS = (
    ("word", "word"), ("word", "last"), ("last", "word"), ("last", "last"),
    ("ending", "ending"), ("ending", "beginning"), ("word", "class"), ("class", "word"),
)  # fmt: skip
_UNSPACED = 3  # words between two spaces, on average, in a script that has no spaces
# Placement shows only in so many words, and only if a sentence is not really a paragraph.
_PLACED_WORDS, _LONGEST_SENTENCES = range(10_000, 24_000), 50
_PLACES, _ROTATIONS, _LEAST_PLACEMENT = 5, 32, 2.5  # The last is in standard deviations.


def order_deviations(sample: Sample) -> float:
    """By how many standard deviations the text is more regular than its sentences shuffled.

    It is 0 if the text is too short, or the difference too slight, to mean anything.
    """
    if len(sample.sentences) < MIN_SENTENCES:
        return 0.0
    sentences, random = sample.sentence_of_word(), np.random.default_rng(0)
    spellings = Spellings(sample.text)
    types = spellings.types.groups[sample.text.words]
    # Punctuation has its place even in a text whose words have none.
    words = np.flatnonzero(sample.shapes != Shape.PUNCTUATION)
    # So has a word that follows another with no space between: they may be one word.
    spaces = np.cumsum(sample.spans[:, 0] != np.roll(sample.spans[:, 1], 1))
    spaced = words[np.diff(spaces[words], prepend=-1) > 0]
    unspaced = len(words) >= _UNSPACED * len(spaced)
    tested = words if unspaced else spaced
    # A word that carries its full stop ends a sentence wherever in a line it is put.
    last = np.diff(sentences[tested], append=-1) != 0
    tested = tested[~last | sample.ends_segment[sentences[tested]]][:_TESTED_WORDS]
    if len(tested) < FEWEST_WORDS:
        return 0.0
    keys = _keys(spellings, types[tested], np.diff(sample.letter_starts)[tested])
    deviations = _adjacency(keys, numbered(sentences[tested]), random)
    if unspaced and _PLACED_WORDS.start <= len(words) <= _LONGEST_SENTENCES * len(sample.sentences):
        tested = words[: _PLACED_WORDS.stop]
        if _placement(types[tested], numbered(sentences[tested]), random) < _LEAST_PLACEMENT:
            return 0.0
    return deviations


def _keys(spellings: Spellings, types: Numbers, lengths: Numbers) -> dict[str, Numbers]:
    """Ways to group words. A class says whether one is frequent, and whether it is long."""
    frequent = np.bincount(types)[types] >= max(3, len(types) / 150)
    affixes = {"last": -1, "ending": -2, "beginning": 2}
    keys = {name: spellings.affixes(size)[types] for name, size in affixes.items()}
    return keys | {"word": types, "class": 2 * frequent + (lengths > np.median(lengths))}


def _adjacency(keys: dict[str, Numbers], sentences: Numbers, random: np.random.Generator) -> float:
    """Whether the same neighbours recur. The edge of a sentence is a neighbour too."""
    shuffles = min(_SHUFFLED_WORDS // len(sentences), _MOST_SHUFFLES)
    orders = np.argsort(sentences + random.random((1 + shuffles, len(sentences))), axis=1)
    orders[0] = np.arange(len(sentences))
    orders = np.insert(orders, starts_of(np.bincount(sentences)), -1, axis=1)
    symbols = {name: np.append(1 + key, 0)[orders] for name, key in keys.items()}
    regularities = [_regularity(symbols[a][:, :-1], symbols[b][:, 1:]) for a, b in _PAIRS]
    least = _LEAST_SURPLUS * len(sentences) / _TESTED_WORDS
    return _deviations(np.mean(regularities, axis=0), least)


def _placement(types: Numbers, sentences: Numbers, random: np.random.Generator) -> float:
    """Whether words keep to one part of their sentences, against sentences turned as rings.

    Without spaces, the pieces of a word may be taken for words, and they stay neighbours when
    words are shuffled. They also stay so when a sentence is turned.
    """
    lengths = np.bincount(sentences)
    places = (np.arange(len(types)) - starts_of(lengths)[sentences] + 0.5) / lengths[sentences]
    turns = random.integers(lengths, size=(1 + _ROTATIONS, len(lengths))) / lengths
    turns[0] = 0
    parts = ((places + turns[:, sentences]) % 1 * _PLACES).astype(np.int64)
    return _deviations(_regularity(np.broadcast_to(types, parts.shape), parts), 0)


def _regularity(firsts: Numbers, seconds: Numbers) -> NDArray[np.float64]:
    """[copies] In nats a pair, how well the others foretell each of [copies, pairs].

    Every copy has the same firsts and the same seconds, so that only their pairing differs.
    """
    copies, pairs = firsts.shape
    first_counts, second_counts = np.bincount(firsts[0]), np.bincount(seconds[0])
    cells = np.sort(firsts * len(second_counts) + seconds, axis=1)
    opens = np.flatnonzero(np.diff(cells, axis=1, prepend=-1))
    counts = np.diff(opens, append=cells.size)
    chance = first_counts[firsts] * second_counts[seconds] / pairs
    seen = np.bincount(opens // pairs, counts * np.log(counts - 1 + _SMOOTHING), copies)
    return seen / pairs - np.log(chance + _SMOOTHING).mean(axis=1)


def _deviations(regularities: NDArray[np.float64], least: float) -> float:
    """Of the first, which is the text's own, from the others."""
    own, copies = regularities[0], regularities[1:]
    surplus = own - copies.mean()
    return float(surplus / (copies.std() + 1e-9)) if surplus > least else 0.0
