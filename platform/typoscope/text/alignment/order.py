"""Whether the words of a text are in any order at all: two tests against shuffled sentences."""

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.runs import Indices, best_of, run_starts
from typoscope.text.words import Words

SIGNIFICANT = 4.0  # standard deviations
_SURE = 0.3
_SHUFFLES = 40
_MOST_WORDS = 5000
_LEAST_EXCESS = 1.2  # Words glued by a slash or a dash stay together when a text is shuffled.


def nearness(bitext: Bitext, lexical: Links) -> float:
    """How much nearer than chance the ends of arcs are, in standard deviations.

    A shuffle leaves the lexical links as they are, so the mean and variance of chance are exact.
    """
    target, dependents = bitext.target, bitext.dependents
    sure = lexical.select((lexical.probability > _SURE) & ~target.punctuation[lexical.target])
    sure = sure.select(best_of(sure.source, sure.probability - 1e-9 * _lots(sure.target)))
    linked, trust = np.full(len(bitext.lemmas), -1), np.zeros(len(bitext.lemmas))
    linked[sure.source], trust[sure.source] = sure.target, sure.probability
    arcs = np.stack([dependents, bitext.source.trees.heads[dependents]])
    lower, upper = linked[arcs]
    kept = (lower >= 0) & (upper >= 0) & (lower != upper)
    # Links never leave a passage, nor shuffled words a sentence.
    starts = np.union1d(target.sentence_starts, bitext.target_starts)
    stretches = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    kept &= stretches[lower] == stretches[upper]
    lower, upper, weights = lower[kept], upper[kept], trust[arcs[:, kept]].prod(axis=0)
    ranks = np.append(0, np.cumsum(~target.punctuation))
    lengths = np.diff(ranks[starts])[stretches[lower]]
    # Of a sentence's n(n - 1) / 2 pairs of words, n - d are d apart.
    apart, pairs = np.arange(1, lengths.max(initial=1)), lengths * (lengths - 1) / 2
    mean, square = (
        (lengths * np.cumsum(values)[lengths - 2] - np.cumsum(values * apart)[lengths - 2]) / pairs
        for values in (1 / apart, 1 / apart**2)
    )
    excess = weights @ (1 / abs(ranks[lower] - ranks[upper]) - mean)
    return float(excess / np.sqrt(1 + weights**2 @ (square - mean**2)))


def has_collocations(text: Words) -> bool:
    """Whether the same words follow one another clearly more often than in shuffled sentences.

    This needs no links, and so serves a text that is too short or too free to have many.
    """
    words = np.flatnonzero(~text.punctuation)[:_MOST_WORDS]
    types, sentences = text.types[words], text.sentences[words]
    within = sentences[1:] == sentences[:-1]

    def repeats(types: Indices) -> int:
        pairs = np.sort((types[:-1] * len(text.vocabulary) + types[1:])[within])
        return len(pairs) + 1 - len(run_starts(pairs))

    random = np.random.default_rng(0)
    orders = (np.argsort(sentences + random.random(len(words))) for _ in range(_SHUFFLES))
    chance = np.array([repeats(types[order]) for order in orders])
    spread = SIGNIFICANT * np.sqrt(chance.var() + 1)
    return bool(repeats(types) > max(chance.mean() + spread, _LEAST_EXCESS * chance.mean()))


def _lots(words: Indices) -> Indices:
    """Numbers that break a tie between two copies of a word without favouring the earlier."""
    return words * 2654435761 % 997
