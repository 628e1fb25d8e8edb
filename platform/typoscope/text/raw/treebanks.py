"""Treebanks with their text as it is written, split into words as any plain text is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, Treebank, starts_of
from typoscope.formats.storage import Address
from typoscope.text.analysis import Analysis
from typoscope.text.raw.spelling import Letters, Shape, ranges, spell
from typoscope.text.words import split_words


@dataclass(frozen=True, eq=False)
class WrittenTreebank:
    """A written word may hold several words of the trees, or part of one."""

    trees: Treebank
    letters: Letters
    starts: NDArray[np.int64]  # [words + 1], each one's first letter; none is without a letter

    @classmethod
    def joined(cls, parts: Sequence["WrittenTreebank"]) -> Self:
        """Laid end to end. Each part keeps its own numbers for its written words."""
        return cls(
            Treebank.joined([part.trees for part in parts]),
            Letters(*map(np.concatenate, zip(*(part.letters for part in parts), strict=True))),
            starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        )

    def sample(self, words: float, random: np.random.Generator) -> Self:
        keep = random_sentences(self.trees, words, random)
        kept, lengths = keep.repeat(self.trees.lengths), np.diff(self.starts)
        letters = self.letters.take(np.flatnonzero(kept.repeat(lengths)))
        return type(self)(self.trees.select(keep), letters, starts_of(lengths[kept]))


def read_written_treebank(*files: Address) -> WrittenTreebank:
    """All that training needs of a treebank's CoNLL-U files."""
    analysis = Analysis.from_conllu(*files)
    offsets = starts_of(np.array([len(text) for text in analysis.texts]))[:, None]
    written = split_words(analysis.texts)
    letters, places = spell("".join(analysis.texts), written.spans + offsets[written.segments])
    spans = analysis.spans + offsets[analysis.segment_of_word()]
    firsts, ends = np.searchsorted(places, spans.T)

    # The words of a multiword token share its letters in proportion to their own lengths.
    tokens, sizes = np.unique(spans[:, 0], return_inverse=True, return_counts=True)[1:]
    lengths = starts_of(np.array([max(len(form), 1) for form in analysis.forms]))
    bounds = lengths[starts_of(sizes)]
    shares = (np.stack([lengths[:-1], lengths[1:]]) - bounds[tokens]) / np.diff(bounds)[tokens]
    firsts, ends = firsts + np.rint(shares * (ends - firsts)).astype(np.int64)
    # A word that is left with no letter takes a copy of the next one.
    counts = (ends - firsts).clip(1)
    own = letters.take(ranges(firsts.clip(max=len(places) - 1), counts))
    # A capital that opens a sentence must not move with its word.
    lowered = (_openers(analysis.trees) & ~analysis.trees.tagged("PROPN")).repeat(counts)
    own.shapes[lowered & (own.shapes == Shape.CAPITAL)] = Shape.PLAIN
    return WrittenTreebank(analysis.trees, own, starts_of(counts))


def _openers(corpus: Corpus) -> NDArray[np.bool_]:
    """[words] The first of each sentence, and any punctuation before it."""
    before = starts_of(np.where(corpus.tagged("PUNCT"), 0, 1))
    return before[:-1] == before[corpus.starts[:-1]].repeat(corpus.lengths)


def random_sentences(
    corpus: Corpus, words: float, random: np.random.Generator
) -> NDArray[np.bool_]:
    """[sentences] Just enough to have so many words, or else all."""
    order, keep = random.permutation(corpus.sentences), np.empty(corpus.sentences, np.bool_)
    keep[order] = starts_of(corpus.lengths[order])[:-1] < words
    return keep
