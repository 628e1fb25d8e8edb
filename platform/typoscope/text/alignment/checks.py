"""Whether two texts are a translation in step, and whether the words are in any order at all."""

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links

_SURE = 0.5


def nearness(bitext: Bitext, lexical: Links) -> float:
    """How much nearer than chance the ends of arcs are, in standard deviations.

    Chance is a shuffle of each sentence, which leaves the lexical links as they are.
    """
    target = bitext.target
    sure = lexical.select((lexical.probability > _SURE) & ~target.punctuation[lexical.target])
    linked = np.full(len(bitext.lemmas), -1)
    linked[sure.source] = sure.target
    ends = np.stack(
        [linked[bitext.dependents], linked[bitext.source.trees.heads[bitext.dependents]]]
    )
    ends = ends[:, (ends >= 0).all(axis=0) & (ends[0] != ends[1])]
    ends = ends[:, target.sentences[ends[0]] == target.sentences[ends[1]]]
    ranks = np.append(0, np.cumsum(~target.punctuation))
    lengths = np.diff(ranks[target.sentence_starts])[target.sentences[ends[0]]]
    distances = abs(ranks[ends[0]] - ranks[ends[1]])
    # Of a sentence's n(n - 1) / 2 pairs of words, n - d are d apart.
    apart = np.arange(1, lengths.max(initial=1))
    pairs = lengths * (lengths - 1) / 2
    mean, square = (
        (lengths * np.cumsum(values)[lengths - 2] - np.cumsum(values * apart)[lengths - 2]) / pairs
        for values in (1 / apart, 1 / apart**2)
    )
    return float((1 / distances - mean).sum() / np.sqrt(max((square - mean**2).sum(), 1e-9)))
