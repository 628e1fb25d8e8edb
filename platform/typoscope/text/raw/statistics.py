"""What a text shows of each of its words, in terms that mean the same in every language.

No feature names a letter or a word. Letters serve only to say which words share a key: the whole
word, an ending or a beginning.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.text.raw.spelling import Shape, Text

Numbers = NDArray[np.int64]
Features = NDArray[np.float32]

_END, _START, _STEM = -2, 2, 4  # so many letters from the end, or from the start
_TYPE, _ENDING, _BEGINNING = range(3)  # the keys
# The keys of a word and of the next whose association is measured.
_PAIRS = (
    (_TYPE, _TYPE), (_TYPE, _ENDING), (_ENDING, _TYPE), (_ENDING, _ENDING), (_ENDING, _BEGINNING),
)  # fmt: skip
_BASE = 0x9E3779B97F4A7C15  # of the polynomial hash; odd, so that it has an inverse

# Every token has a class. Plain words are told apart by frequency, and rare ones by length.
EDGE, PAUSE, NUMBER, NAME, COMMONEST, COMMON, SHORT, LONG = range(CLASSES := 8)
MEASURES = 24 + 2 * len(_PAIRS)

WORD_FEATURES = CLASSES + MEASURES + 2
TEXT_FEATURES = 2 * CLASSES**2 + CLASSES + 3 + CLASSES * 2 * len(_PAIRS)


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


class Spellings:
    """The different words of a text. Arrays are [types]."""

    def __init__(self, text: Text) -> None:
        self._substrings = _Substrings(text.codes)
        self._hashes, groups, sizes = np.unique(
            self._substrings(text.starts[:-1], text.starts[1:]),
            return_inverse=True,
            return_counts=True,
        )
        self.types, examples = Key(groups, sizes), np.empty(len(sizes), np.int64)
        examples[groups] = np.arange(len(groups))
        self._starts, self._ends = text.starts[examples], text.starts[examples + 1]
        # A frequent word would swamp the words that end as it does, so it is its own affix.
        frequent = sizes >= max(5, len(groups) / 250)
        self.apart = frequent | (text.shapes[examples] <= Shape.DIGIT)

    def affixes(self, size: int) -> Numbers:
        """A number for each run of so many first letters, or last letters if it is negative."""
        starts, ends = self._starts, self._ends
        left = np.maximum(starts, ends + size) if size < 0 else starts
        right = ends if size < 0 else np.minimum(ends, starts + size)
        return _key(np.where(self.apart, ~self._hashes, self._substrings(left, right))).groups

    def paradigms(self) -> list[NDArray[np.generic]]:
        """Whether each is another word plus an ending, how many are it plus one; and beginnings."""
        starts, ends, hashes = self._starts, self._ends, self._hashes
        cuts = np.minimum(np.arange(1, 4)[:, None], ends - starts)
        measures = []
        for stems in (self._substrings(starts, ends - cuts), self._substrings(starts + cuts, ends)):
            bare = np.searchsorted(hashes, stems).clip(max=len(hashes) - 1)
            found = (hashes[bare] == stems) & (ends - starts - cuts > 1)
            derived = np.bincount(bare[found], minlength=len(hashes))
            measures += [found.any(axis=0), np.log1p(derived)]
        return measures


class Statistics:
    """Arrays are [tokens], unless marked."""

    def __init__(self, text: Text) -> None:
        self._shapes, self.lengths = text.shapes, np.diff(text.starts)
        self.is_word = text.shapes > Shape.PUNCTUATION
        self.spellings = Spellings(text)
        self.types = self.spellings.types
        endings, beginnings, stems = map(self.spellings.affixes, (_END, _START, _STEM))
        groups = (affixes[self.types.groups] for affixes in (endings, beginnings))
        self.keys = [self.types, *(Key(own, np.bincount(own)) for own in groups)]
        self.classes = self._classify()
        self.shares = np.bincount(self.classes, minlength=CLASSES) / len(self.classes)  # [CLASSES]
        kin = (np.log(np.bincount(affixes)[affixes]) for affixes in (stems, endings))
        paradigms = (row[self.types.groups] for row in (*self.spellings.paradigms(), *kin))
        measures = np.array(
            [*self._associate(), *self._places(), *self._contexts(), *paradigms], np.float32
        )
        words = (self.is_word / max(self.is_word.sum(), 1)).astype(np.float32)
        measures -= (measures @ words)[:, None]
        measures /= np.sqrt(measures**2 @ words)[:, None] + 0.05
        self.measures = measures.clip(-4, 4, out=measures)  # [MEASURES, tokens], standardized

    def of_words(self, tokens: Numbers) -> Features:
        """[tokens, WORD_FEATURES]"""
        lengths = self.lengths[tokens, None]
        classes, measures = np.eye(CLASSES)[self.classes[tokens]], self.measures[:, tokens].T
        own = [2 * classes, 0.5 * measures, np.log1p(lengths) - 1.5, 2 * (lengths == 0)]
        return np.concatenate(own, axis=1, dtype=np.float32)

    def of_text(self) -> Features:
        """[TEXT_FEATURES]"""
        classes, tokens = self.classes, len(self.classes)
        expected = tokens * np.outer(self.shares, self.shares).ravel()
        pairs = [
            np.bincount(classes * CLASSES + shifted(classes, offset), minlength=CLASSES**2)
            for offset in (1, 2)
        ]
        associations = [
            np.bincount(classes, row, CLASSES) / (tokens * self.shares + 5)
            for row in self.measures[: 2 * len(_PAIRS)]
        ]
        sizes = [tokens / 3000, tokens / len(self.types.sizes) / 3, self.lengths.mean() / 4]
        return np.concatenate(
            [
                *(2 * np.log((counts + 3) / (expected + 3)) for counts in pairs),
                *associations,
                4 * np.sqrt(self.shares) - 1.3,
                np.log(sizes),
            ],
            dtype=np.float32,
        )

    def _classify(self) -> Numbers:
        shapes, frequencies = self._shapes, self.types.frequencies
        boundary, punctuation = shapes == Shape.BOUNDARY, shapes == Shape.PUNCTUATION
        common = frequencies >= max(3, 0.002 * len(shapes))
        rare = self.is_word & ~common
        classes = np.where(self.lengths * rare.sum() <= self.lengths @ rare, SHORT, LONG)
        classes[common] = COMMON
        classes[frequencies >= max(5, 0.01 * len(shapes))] = COMMONEST
        # The first word of a sentence is a name if it has a capital elsewhere.
        types, first = self.types, shifted(boundary, -1)
        capitals = types.total(shapes == Shape.CAPITAL) > types.total(~first) / 2
        classes[(shapes == Shape.CAPITAL) | first & capitals[types.groups]] = NAME
        classes[shapes == Shape.DIGIT] = NUMBER
        classes[punctuation] = PAUSE
        classes[boundary | punctuation & shifted(boundary, 1)] = EDGE
        return classes

    def _associate(self) -> list[NDArray[np.float64]]:
        """How well each token goes with the next and with the one before, itself left out."""
        associations, predictabilities = [], []
        for first, second in ((self.keys[a], self.keys[b]) for a, b in _PAIRS):
            pairs = _key(first.groups * len(second.sizes) + shifted(second.groups, 1))
            others, before = pairs.frequencies - 1, first.frequencies - 1
            after = shifted(second.frequencies, 1) - 1
            information = np.log((others + 0.5) / (before * after / len(others) + 0.5))
            associations += [information, shifted(information, -1)]
            if first is second is self.types:
                for chance in (np.sqrt(others / (before + 2)), np.sqrt(others / (after + 2))):
                    predictabilities += [chance, shifted(chance, -1)]
        return associations + predictabilities

    def _places(self) -> list[NDArray[np.float64]]:
        """How far each token is into its sentence and its clause, and how long those are."""
        measures = []
        for breaks in (self._shapes == Shape.BOUNDARY, ~self.is_word):
            ends, runs = np.flatnonzero(breaks), np.cumsum(breaks) - breaks
            lengths = np.diff(ends, prepend=-1)[runs]
            measures += [(ends[runs] - np.arange(len(runs))) / lengths, np.log(lengths)]
        return measures

    def _contexts(self) -> list[NDArray[np.generic]]:
        """Agreement with each neighbour, and how often that neighbour has a name or a rarity here.

        Names are nouns in every language, so the words that stand where they do tend to be nouns.
        """
        types, measures = self.types, list[NDArray[np.generic]]()
        frequencies = types.frequencies
        for side in (-1, 1):
            for key in (self.keys[_ENDING], self.keys[_BEGINNING]):
                measures.append(key.groups == shifted(key.groups, -side))
            for marked in (self.classes == NAME, frequencies == 1):
                surplus = shifted(marked - marked.mean(), side)
                others = (types.total(surplus)[types.groups] - surplus) / (frequencies + 2)
                measures.append(shifted(others, -side))
        return [*measures, np.log(frequencies), np.log1p(self.lengths)]


def _key(values: NDArray[np.integer]) -> Key:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return Key(groups, sizes)


def shifted(values: NDArray[Any], offset: int) -> NDArray[Any]:
    """For each token, the value of the one so far after it. The text is read as a ring."""
    return np.concatenate([values[offset:], values[:offset]])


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
