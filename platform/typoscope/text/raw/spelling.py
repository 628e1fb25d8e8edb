"""Text as flat arrays of letters, in a form that hides how it was typed."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of

# Accents, tone marks, and the vowel points of Hebrew and Arabic: writers use them or not.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1-\u05c7\u064b-\u065f\u0670]")
_CLITIC_MARKS = "=\u2e17"  # in linguists' transcriptions


class Shape(IntEnum):
    BOUNDARY = 0  # the empty word that follows each sentence
    PUNCTUATION = 1
    DIGIT = 2
    CAPITAL = 3
    PLAIN = 4


class Letters(NamedTuple):
    """Arrays are [letters]."""

    codes: NDArray[np.uint32]
    shapes: NDArray[np.uint8]
    words: NDArray[np.int64]  # the written word that each is in

    def take(self, letters: NDArray[np.int64]) -> "Letters":
        return Letters(self.codes[letters], self.shapes[letters], self.words[letters])


def spell(text: str, spans: NDArray[np.integer]) -> tuple[Letters, NDArray[np.int64]]:
    """The letters within the spans [words, start | end], and each one's place in the text."""
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    places = ranges(spans[:, 0], sizes := spans[:, 1] - spans[:, 0])
    alphabet, used = np.unique(characters[places], return_inverse=True)
    spellings = [_letters(chr(code)) for code in alphabet.tolist()]
    shapes = np.array([_shape(chr(code)) for code in alphabet.tolist()], np.uint8)
    codes = np.array([ord(letter) for spelling in spellings for letter in spelling], np.uint32)
    lengths = np.array([len(spelling) for spelling in spellings], np.int64)
    copies = lengths[used]
    letters = Letters(
        codes[ranges(starts_of(lengths)[used], copies)],
        shapes[used].repeat(copies),
        np.arange(len(spans)).repeat(sizes).repeat(copies),
    )
    return letters, places.repeat(copies)


def ranges(firsts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """Runs of consecutive numbers, laid end to end."""
    starts = starts_of(lengths)
    return np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])


@dataclass(frozen=True, eq=False)
class Text:
    """Sentences of words, each followed by a boundary. A token is a word or a boundary."""

    codes: NDArray[np.uint32]  # [letters]
    starts: NDArray[np.int64]  # [tokens + 1], each one's first letter
    shapes: NDArray[np.uint8]  # [tokens]

    @classmethod
    def of(
        cls,
        codes: NDArray[np.uint32],
        firsts: NDArray[np.int64],
        shapes: NDArray[np.uint8],
        sentences: NDArray[np.integer],
    ) -> Self:
        """From each word's first letter, shape and sentence."""
        ends = np.append(np.flatnonzero(np.diff(sentences)) + 1, len(firsts))
        starts = np.append(firsts, len(codes))
        shapes = np.insert(shapes, ends, Shape.BOUNDARY)
        # A capital says nothing about the first word of a sentence.
        shapes[(np.roll(shapes, 1) == Shape.BOUNDARY) & (shapes == Shape.CAPITAL)] = Shape.PLAIN
        return cls(codes, np.insert(starts, ends, starts[ends]), shapes)

    @property
    def words(self) -> NDArray[np.int64]:
        """The tokens that are words."""
        return np.flatnonzero(self.shapes != Shape.BOUNDARY)

    def parts(self, tokens: int) -> list[Self]:
        """Runs of whole sentences, of about equal length and of about so many tokens."""
        ends, count = np.flatnonzero(self.shapes == Shape.BOUNDARY) + 1, len(self.shapes)
        cuts = np.linspace(0, count, 1 + max(round(count / tokens), 1))[1:]
        bounds = np.union1d(0, ends[np.searchsorted(ends, cuts)]).tolist()
        return [
            type(self)(
                self.codes[self.starts[start] : self.starts[end]],
                self.starts[start : end + 1] - self.starts[start],
                self.shapes[start:end],
            )
            for start, end in pairwise(bounds)
        ]


@cache
def _letters(character: str) -> str:
    """Decomposing also spells out Korean syllables, whose last letters are often suffixes."""
    if character.isdigit():
        return "0"
    if unicodedata.category(character) == "Cf" or character in _CLITIC_MARKS:
        return ""
    return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", character.casefold()))


@cache
def _shape(character: str) -> Shape:
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return Shape.CAPITAL
    return {"L": Shape.PLAIN, "M": Shape.PLAIN, "N": Shape.DIGIT}.get(
        category[0], Shape.PUNCTUATION
    )
