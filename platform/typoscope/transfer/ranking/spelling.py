"""How a text is spelt, as a sketch of its letter trigrams from which no word can be read back."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import regex
from numpy.typing import NDArray

from typoscope.text.words import fold

DIMENSIONS = 1536  # The similarity of two sketches is then right to about 0.025.

_FEWEST_LETTERS, _MOST_CHARACTERS = 200, 200_000
_LEAST_COVERAGE = 0.4
# A syllable or an ideograph says as much as three letters do, so each stands alone.
_SYLLABIC = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}\p{Ethiopic}\p{Yi}]"
_WORD = regex.compile(rf"[{_SYLLABIC}&&\p{{L}}]|[[\p{{L}}\p{{M}}]--{_SYLLABIC}]+", regex.V1)
_LATIN = regex.compile(r"\p{Latin}")
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


@dataclass(frozen=True, eq=False)
class Spelling:
    """The product of two sketches estimates the Bhattacharyya coefficient of their trigrams."""

    sketch: NDArray[np.float32]  # [DIMENSIONS], a count sketch of the trigrams' root frequencies
    latin: float  # the share of its letters that are Latin

    @classmethod
    def of(cls, text: str) -> Self | None:
        """Nothing, if the text has too few letters."""
        spaced = " ".join(["", *_WORD.findall(fold(text[:_MOST_CHARACTERS])), ""])
        codes = np.frombuffer(spaced.encode("utf-32-le"), np.uint32).astype(np.uint64)
        is_letter = codes[1:-1] != ord(" ")
        if is_letter.sum() < _FEWEST_LETTERS:
            return None
        trigrams = (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:])[is_letter]
        hashes, counts = np.unique(trigrams, return_counts=True)
        for mixer in _MIXERS:
            hashes = (hashes ^ hashes >> 31) * mixer
        signs = np.where(hashes >> 63, -1, 1)
        cells = (hashes >> 32 & 2**31 - 1).astype(np.int64) % DIMENSIONS
        sketch = np.bincount(cells, signs * np.sqrt(counts), DIMENSIONS)
        letters, repeats = np.unique(codes[1:-1][is_letter], return_counts=True)
        latin = np.average([bool(_LATIN.match(chr(code))) for code in letters], weights=repeats)
        # A short text lacks many of its language's trigrams, and would seem unlike any other.
        # Good and Turing's estimate of the share that it does cover makes up for that.
        coverage = max(1 - (counts == 1).sum() / len(trigrams), _LEAST_COVERAGE)
        length = np.linalg.norm(sketch) * np.sqrt(coverage)
        return cls((sketch / length).astype(np.float32), float(latin))
