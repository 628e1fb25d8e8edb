"""The sentences of a corpus that a labeller reads, in a form that hides how they were typed."""

import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, starts_of
from typoscope.core.tags import TAG_INDEX
from typoscope.directionality.sizes import LABELLED_LENGTH

MOST_WORDS = 64_000  # Sampling error is then far below the model's own.
_PUNCT = bytes([TAG_INDEX["PUNCT"]])


@dataclass(frozen=True, eq=False)
class Sample:
    """Different sentences, each ending in one PUNCT whatever its own final punctuation was.

    They stand in the order of their hashes, which is random and does not depend on the corpus's.
    """

    text: Corpus
    origins: NDArray[np.int64]  # [sentences], each one's number in the corpus
    final_marks: NDArray[np.int64]  # [sentences], how many PUNCT each really ended in

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        found, words = dict[bytes, tuple[int, int]](), 0
        for number in np.random.default_rng(0).permutation(corpus.sentences):
            tags = corpus.tags[corpus.starts[number] : corpus.starts[number + 1]].tobytes()
            body = tags.rstrip(_PUNCT)
            if not 0 < len(body) <= LABELLED_LENGTH:
                continue
            if body not in found and (words := words + len(body) + 1) > MOST_WORDS:
                break
            copy = number, len(tags) - len(body)
            found[body] = min(found.get(body, copy), copy)
        bodies = sorted(found, key=lambda body: (zlib.crc32(body), body))
        text = Corpus(
            np.frombuffer(b"".join(body + _PUNCT for body in bodies), np.uint8),
            starts_of(np.array([len(body) + 1 for body in bodies], np.int64)),
        )
        return cls(text, *np.array([found[body] for body in bodies], np.int64).reshape(-1, 2).T)

    def select(self, sentences: NDArray[np.int64]) -> Self:
        text = self.text.sentences_at(sentences)
        return type(self)(text, self.origins[sentences], self.final_marks[sentences])

    def first(self, words: int) -> Self:
        """A random part of at most this size."""
        return self.select(np.flatnonzero(self.text.starts[1:] <= words))
