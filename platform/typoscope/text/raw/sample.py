"""The sentences of a plain text that the model reads."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of
from typoscope.text.raw.spelling import Shape, Text, ranges, spell
from typoscope.text.words import split_words

MOST_WORDS = 48_000  # bounds time and memory
MOST_CHARACTERS = 10 * MOST_WORDS


@dataclass(frozen=True, eq=False)
class Sample:
    """Different sentences in the order of their hashes, which does not depend on the text's."""

    sentences: list[str]  # as they were written
    ends_segment: NDArray[np.bool_]  # [sentences], false if its line goes on
    starts: NDArray[np.int64]  # [sentences + 1], each one's first word
    spans: NDArray[np.int32]  # [words, start | end], in characters of the sentence
    shapes: NDArray[np.uint8]  # [words]
    codes: NDArray[np.uint32]  # [letters]
    letter_starts: NDArray[np.int64]  # [words + 1]

    @classmethod
    def of(cls, segments: Sequence[str]) -> Self:
        segments = _some_segments(segments)
        words, whole = split_words(segments), "".join(segments)
        offsets = starts_of(np.array([len(segment) for segment in segments], np.int64))
        spans = words.spans + offsets[words.segments, None]
        letters, _ = spell(whole, spans)
        spelt, firsts = np.unique(letters.words, return_index=True)  # A lone accent is no word.
        spans, shapes = spans[spelt], letters.shapes[firsts]
        bounds = np.unique(np.searchsorted(spelt, words.sentence_starts))
        letter_starts = np.append(firsts, len(letters.codes))

        # Sentences that differ only in spaces, numbers, capitals or punctuation are repeats.
        bodies, plain = dict[bytes, int](), letters.shapes >= Shape.CAPITAL
        for number, (start, end) in enumerate(pairwise(letter_starts[bounds].tolist())):
            bodies.setdefault(letters.codes[start:end][plain[start:end]].tobytes(), number)
        bodies.pop(b"", None)
        chosen = np.array([bodies[body] for body in sorted(bodies, key=_rank)], np.int64)
        starts = np.unique(starts_of(np.diff(bounds)[chosen]).clip(max=MOST_WORDS))
        chosen = chosen[: len(starts) - 1]
        kept = ranges(bounds[chosen], np.diff(starts))
        spans, lengths = spans[kept], np.diff(letter_starts)[kept]
        lefts, rights = spans[starts[:-1], 0], spans[starts[1:] - 1, 1]
        return cls(
            [whole[left:right] for left, right in zip(lefts, rights, strict=True)],
            np.diff(words.segments[spelt[bounds[:-1]]], append=-1)[chosen] != 0,
            starts,
            (spans - lefts.repeat(np.diff(starts))[:, None]).astype(np.int32),
            shapes[kept],
            letters.codes[ranges(letter_starts[kept], lengths)],
            starts_of(lengths),
        )

    @property
    def words(self) -> int:
        return len(self.shapes)

    def sentence_of_word(self) -> NDArray[np.int32]:
        return np.arange(len(self.sentences), dtype=np.int32).repeat(np.diff(self.starts))

    @cached_property
    def text(self) -> Text:
        return Text.of(self.codes, self.letter_starts[:-1], self.shapes, self.sentence_of_word())


def _some_segments(segments: Sequence[str]) -> list[str]:
    """Different ones, up to MOST_CHARACTERS. The last is cut short if need be."""
    chosen, room = [], MOST_CHARACTERS
    for segment in sorted(set(segments), key=lambda s: _rank(s.encode(errors="surrogatepass"))):
        chosen.append(segment[:room])
        if (room := room - len(segment)) <= 0:
            break
    return chosen


def _rank(content: bytes) -> tuple[int, bytes]:
    return zlib.crc32(content), content[:64]
