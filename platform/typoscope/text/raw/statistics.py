"""What a text shows of each of its words, in terms that mean the same in every language.

No feature names a letter or a word. Letters serve only to say which words share a key: the whole
word, an ending or a beginning.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.text.raw.spelling import Shape, Text

Numbers = NDArray[np.int64]
Features = NDArray[np.float32]

_AFFIXES = (-1, -2, -3, 2, 4)  # so many letters from the end, or from the start
_KEYS = 1 + len(_AFFIXES)
_TYPE, _ENDING, _BEGINNING, _STEM = 0, 2, 4, 5  # among the keys
# The keys of a word and of the next whose association is measured.
_PAIRS = (
    (_TYPE, _TYPE), (_TYPE, _ENDING), (_ENDING, _TYPE), (_ENDING, _ENDING), (_ENDING, _BEGINNING),
)  # fmt: skip
_OFFSETS = (-2, -1, 0, 1, 2)
_BASE = 0x9E3779B97F4A7C15  # of the polynomial hash; odd, so that it has an inverse

# Every token has a class. Plain words are told apart by frequency, and rare ones by length.
_EDGE, _PAUSE, _NUMBER, _NAME, _COMMONEST, _COMMON, _SHORT, _LONG = range(_CLASSES := 8)
_MEASURES = 24 + 2 * len(_PAIRS)
_KEY_FEATURES = len(_OFFSETS) * _CLASSES + _MEASURES + 2

WORD_FEATURES = _KEYS * _KEY_FEATURES + _CLASSES + _MEASURES + 2
TEXT_FEATURES = 2 * _CLASSES**2 + _CLASSES + 3 + _CLASSES * 2 * len(_PAIRS)


class Key(NamedTuple):
    """A grouping of the tokens."""

    groups: Numbers  # [tokens]
    sizes: Numbers  # [groups], in tokens

    @property
    def frequencies(self) -> Numbers:
        """[tokens]"""
        return self.sizes[self.groups]

    def total(self, values: NDArray[np.generic]) -> NDArray[np.float64]:
        """[groups], from [tokens]"""
        return np.bincount(self.groups, values, len(self.sizes)).astype(np.float64, copy=False)


class Statistics:
    def __init__(self, text: Text) -> None:
        self._shapes = text.shapes
        self._lengths = np.diff(text.starts)
        self._is_word = text.shapes > Shape.PUNCTUATION
        self.keys, paradigms = _keys_and_paradigms(text)
        self._classes = self._classify()
        self._shares = np.bincount(self._classes, minlength=_CLASSES) / len(self._classes)
        self._associations = self._associate()
        measures = np.array(
            [*self._associations, *self._places(), *self._contexts(), *paradigms], np.float64
        )
        words = self._is_word / max(self._is_word.sum(), 1)
        measures -= (measures @ words)[:, None]
        measures /= np.sqrt(measures**2 @ words)[:, None] + 0.05
        self._measures = measures.clip(-4, 4)  # [measures, tokens]

    def of_words(self, tokens: Numbers) -> Features:
        """[tokens, WORD_FEATURES]"""
        neighbours = [np.roll(self._classes, -offset) for offset in _OFFSETS]
        lengths = self._lengths[tokens]
        own = [
            2 * np.eye(_CLASSES)[self._classes[tokens]],
            0.5 * self._measures[:, tokens].T,
            np.log1p(lengths)[:, None] - 1.5,
            2 * (lengths == 0)[:, None],
        ]
        pooled = [self._pool(key, neighbours, tokens) for key in self.keys]
        return np.concatenate(own + pooled, axis=1, dtype=np.float32)

    def of_text(self) -> Features:
        """[TEXT_FEATURES]"""
        classes, tokens = self._classes, len(self._classes)
        expected = tokens * np.outer(self._shares, self._shares).ravel()
        pairs = [
            np.bincount(classes * _CLASSES + np.roll(classes, -offset), minlength=_CLASSES**2)
            for offset in (1, 2)
        ]
        associations = [
            np.bincount(classes, row, _CLASSES) / (tokens * self._shares + 5)
            for row in self._measures[: 2 * len(_PAIRS)]
        ]
        sizes = [tokens / 3000, tokens / len(self.keys[_TYPE].sizes) / 3, self._lengths.mean() / 4]
        return np.concatenate(
            [
                *(2 * np.log((counts + 3) / (expected + 3)) for counts in pairs),
                *associations,
                4 * np.sqrt(self._shares) - 1.3,
                np.log(sizes),
            ],
            dtype=np.float32,
        )

    def _pool(self, key: Key, neighbours: list[Numbers], tokens: Numbers) -> Features:
        """[tokens, _KEY_FEATURES] What all the tokens with each one's key have in common."""
        wanted, rows = np.unique(key.groups[tokens], return_inverse=True)
        sizes, cells = key.sizes[wanted, None], key.groups * _CLASSES
        counts = [
            np.bincount(cells + classes, minlength=len(key.sizes) * _CLASSES)
            .reshape(-1, _CLASSES)
            .take(wanted, axis=0)
            for classes in neighbours
        ]
        expected = (sizes * self._shares + 0.7).astype(np.float32)
        ratios = [np.log((table.astype(np.float32) + 0.7) / expected) for table in counts]
        totals = np.array([key.total(row)[wanted] for row in self._measures]).T
        types = key.total(1 / self.keys[_TYPE].frequencies)[wanted, None]
        spread = [0.5 * np.log(300 * sizes / len(cells)), 0.7 * np.log(types)]
        table = np.concatenate([*ratios, totals / (sizes + 1.5), *spread], 1, dtype=np.float32)
        return table[rows]

    def _classify(self) -> Numbers:
        shapes, frequencies = self._shapes, self.keys[_TYPE].frequencies
        boundary, punctuation = shapes == Shape.BOUNDARY, shapes == Shape.PUNCTUATION
        common = frequencies >= max(3, 0.002 * len(shapes))
        rare = self._is_word & ~common
        classes = np.where(self._lengths * rare.sum() <= self._lengths @ rare, _SHORT, _LONG)
        classes[common] = _COMMON
        classes[frequencies >= max(5, 0.01 * len(shapes))] = _COMMONEST
        # The first word of a sentence is a name if it has a capital elsewhere.
        types, first = self.keys[_TYPE], np.roll(boundary, 1)
        capitals = types.total(shapes == Shape.CAPITAL) > types.total(~first) / 2
        classes[(shapes == Shape.CAPITAL) | first & capitals[types.groups]] = _NAME
        classes[shapes == Shape.DIGIT] = _NUMBER
        classes[punctuation] = _PAUSE
        classes[boundary | punctuation & np.roll(boundary, -1)] = _EDGE
        return classes

    def _associate(self) -> list[NDArray[np.float64]]:
        """How well each token goes with the next and with the one before, itself left out."""
        associations, predictabilities = [], []
        for first, second in ((self.keys[a], self.keys[b]) for a, b in _PAIRS):
            pairs = _key(first.groups * len(second.sizes) + np.roll(second.groups, -1))
            others, before = pairs.frequencies - 1, first.frequencies - 1
            after = np.roll(second.frequencies, -1) - 1
            information = np.log((others + 0.5) / (before * after / len(others) + 0.5))
            associations += [information, np.roll(information, 1)]
            if first is second is self.keys[_TYPE]:
                for chance in (np.sqrt(others / (before + 2)), np.sqrt(others / (after + 2))):
                    predictabilities += [chance, np.roll(chance, 1)]
        return associations + predictabilities

    def _places(self) -> list[NDArray[np.float64]]:
        """How far each token is into its sentence and its clause, and how long those are."""
        measures = []
        for breaks in (self._shapes == Shape.BOUNDARY, ~self._is_word):
            ends, runs = np.flatnonzero(breaks), np.cumsum(breaks) - breaks
            lengths = np.diff(ends, prepend=-1)[runs]
            measures += [(ends[runs] - np.arange(len(runs))) / lengths, np.log(lengths)]
        return measures

    def _contexts(self) -> list[NDArray[np.generic]]:
        """Agreement with each neighbour, and how often that neighbour has a name or a rarity here.

        Names are nouns in every language, so the words that stand where they do tend to be nouns.
        """
        types, measures = self.keys[_TYPE], list[NDArray[np.generic]]()
        frequencies = types.frequencies
        for side in (-1, 1):
            for key in (self.keys[_ENDING], self.keys[_BEGINNING]):
                measures.append(key.groups == np.roll(key.groups, side))
            for marked in (self._classes == _NAME, frequencies == 1):
                surplus = np.roll(marked - marked.mean(), -side)
                others = (types.total(surplus)[types.groups] - surplus) / (frequencies + 2)
                measures.append(np.roll(others, side))
        return [*measures, np.log(frequencies), np.log1p(self._lengths)]


def _key(values: NDArray[np.integer]) -> Key:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return Key(groups, sizes)


def _keys_and_paradigms(text: Text) -> tuple[list[Key], list[NDArray[np.generic]]]:
    """The keys, and measures [tokens] of how each word is related to others."""
    substrings = _Substrings(text.codes)
    spellings, groups, sizes = np.unique(
        substrings(text.starts[:-1], text.starts[1:]), return_inverse=True, return_counts=True
    )
    examples = np.empty(len(sizes), np.int64)
    examples[groups] = np.arange(len(groups))
    starts, ends = text.starts[examples], text.starts[examples + 1]
    # A frequent word would swamp the words that end as it does, so it is its own affix.
    apart = (sizes >= max(5, len(groups) / 250)) | (text.shapes[examples] <= Shape.PUNCTUATION)
    keys = [Key(groups, sizes)]
    for size in _AFFIXES:
        left = np.maximum(starts, ends + size) if size < 0 else starts
        right = ends if size < 0 else np.minimum(ends, starts + size)
        affixes = _key(np.where(apart, ~spellings, substrings(left, right))).groups[groups]
        keys.append(Key(affixes, np.bincount(affixes)))

    # [affixes, types] What is left of a word without an ending, or without a beginning.
    cuts = np.minimum(np.arange(1, 4)[:, None], ends - starts)
    paradigms = []
    for stems in (substrings(starts, ends - cuts), substrings(starts + cuts, ends)):
        bare = np.searchsorted(spellings, stems).clip(max=len(sizes) - 1)
        found = (spellings[bare] == stems) & (ends - starts - cuts > 1)
        paradigms += [found.any(axis=0), np.log1p(np.bincount(bare[found], minlength=len(sizes)))]
    for key in (keys[_STEM], keys[_ENDING]):
        affixes = key.groups[examples]
        paradigms.append(np.log(np.bincount(affixes)[affixes]))
    return keys, [measure[groups] for measure in paradigms]


class _Substrings:
    """Hashes of runs of letters, each in constant time (Karp & Rabin's)."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        powers, self._inverses = (
            np.full(len(codes) + 1, base, np.uint64).cumprod()
            for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum((codes + 1) * powers[:-1], out=self._sums[1:])

    def __call__(self, starts: Numbers, ends: Numbers) -> NDArray[np.uint64]:
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]
