"""Whether the words of a text are in any order at all: two tests against shuffled sentences."""

from collections.abc import Callable

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.runs import Floats, Indices, best_of, interned, numbered, run_starts, sums

# In standard deviations. About one shuffled text in a thousand would pass for regular.
SIGNIFICANT, REGULAR = 4.0, 3.4
_SURE = 0.3
_SHUFFLES = 200
_MOST_WORDS = 3000
_UNSPACED = 2  # words between two spaces, on average, in a script that does not use them


def nearness(bitext: Bitext, lexical: Links) -> float:
    """How much nearer than chance the ends of arcs are, in standard deviations.

    A shuffle leaves the lexical links as they are, so the mean and variance of chance are exact.
    """
    target = bitext.target
    # Links never leave a passage, nor shuffled words a sentence.
    starts = np.union1d(target.sentence_starts, bitext.target_starts)
    stretches = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    (lower, upper), weights = _arcs(bitext, lexical, stretches)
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


def regularity(bitext: Bitext, lexical: Links) -> float:
    """How much more regular the order is than in shuffled sentences, in standard deviations.

    This permutation test pools several signs, for a text too short or too free for any one.
    """
    stretches, forms = _shuffled_stretches(bitext), bitext.target.vocabulary
    words = np.flatnonzero(stretches >= 0)
    stretch, types = stretches[words], bitext.target.types[words]
    within = stretch[1:] == stretch[:-1]
    if not within.any():
        return 0.0
    # [1 + shuffles, words] The word in each place, and the place of each word. Row 0 is the text.
    orders = np.argsort(stretch + np.random.default_rng(0).random((1 + _SHUFFLES, len(words))))
    orders[0] = np.arange(len(words))
    places = np.argsort(orders)
    edges = np.diff(within, prepend=0, append=0)[places]  # 1 if first, and -1 if last

    def classes(describe: Callable[[str], str]) -> Indices:
        return interned(list(map(describe, forms)))[1][types]

    def bigrams(classes: Indices) -> Indices:
        return (classes[orders[:, :-1]] * len(forms) + classes[orders[:, 1:]])[:, within]

    ends, weights = _arcs(bitext, lexical, stretches)
    lower, upper = np.searchsorted(words, ends)
    signs = [
        (weights / abs(places[:, lower] - places[:, upper])).sum(axis=1),
        (np.diff(np.sort(bigrams(types))) == 0).sum(axis=1),
        _information(bigrams(classes(lambda form: form[-1]))),
        _information(bigrams(classes(lambda form: str(min(len(form) // 2, 4))))),
        _agreement(types, edges),
        _agreement(classes(lambda form: form[:2]), edges),
        _agreement(classes(lambda form: form[-2:]), edges),
    ]
    return float(_standardised(_standardised(np.array(signs)).sum(axis=0))[0])


def _shuffled_stretches(bitext: Bitext) -> Indices:
    """[target words] The stretch within which each is shuffled, or -1 if it takes no part.

    A mark moves with its word in a shuffled text. So where marks cut a segment, the words beside
    the cuts have their places even then, as do words that are glued to another by a dash or slash.
    """
    target = bitext.target
    words = np.flatnonzero(~target.punctuation)
    apart = target.spans[:, 0] != np.roll(target.spans[:, 1], 1)
    spaced = words[np.diff(np.cumsum(apart)[words], prepend=-1) > 0]
    words = (spaced if _UNSPACED * len(spaced) > len(words) else words)[:_MOST_WORDS]
    several = sums(target.segments, target.terminal, len(target.segment_starts) - 1) > 1
    sentences = target.sentence_starts[:-1]
    starts = np.union1d(sentences[several[target.segments[sentences]]], bitext.target_starts)
    cut = several | (np.diff(np.searchsorted(starts, target.segment_starts)) > 1)
    stretch = np.searchsorted(starts, words, "right")
    inner = (np.diff(stretch, prepend=-1) == 0) & (np.diff(stretch, append=-1) == 0)
    free = inner | ~cut[target.segments[words]]
    stretches = np.full(len(target), -1)
    stretches[words[free]] = stretch[free]
    return stretches


def _information(outcomes: Indices) -> Floats:
    """[rows] How far the frequencies in each row of [rows, items] are from those of all rows."""
    kinds = numbered(outcomes)
    counts = np.array([np.bincount(row, minlength=kinds.max() + 1) for row in kinds])
    return np.asarray((counts * np.log((counts + 0.5) / (counts.mean(axis=0) + 0.5))).sum(axis=1))


def _agreement(classes: Indices, signs: Indices) -> Floats:
    """[rows] How far the items of one class share their sign, in [rows, items]."""
    order = np.argsort(classes)
    starts, signs = run_starts(classes[order]), signs[:, order]
    totals, squares = (np.add.reduceat(part, starts[:-1], axis=1) for part in (signs, signs**2))
    return np.asarray((totals**2 - squares) @ (1 / (1 + np.diff(starts))))


def _standardised(values: Floats) -> Floats:
    """Along the last axis. The text counts among its shuffles, so no one sign can decide much."""
    centred = values - values.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (centred.std(axis=-1, keepdims=True) + 1e-6))


def _arcs(bitext: Bitext, lexical: Links, stretches: Indices) -> tuple[Indices, Floats]:
    """The ends [2, arcs] and weights of the surest arcs that lie within a stretch of the target."""
    punctuation = bitext.target.punctuation[lexical.target]
    sure = lexical.select((lexical.probability > _SURE) & ~punctuation)
    sure = sure.select(best_of(sure.source, sure.probability - 1e-9 * _lots(sure.target)))
    linked, trust = np.full(len(bitext.lemmas), -1), np.zeros(len(bitext.lemmas))
    linked[sure.source], trust[sure.source] = sure.target, sure.probability
    arcs = np.stack([bitext.dependents, bitext.source.trees.heads[bitext.dependents]])
    lower, upper = linked[arcs]
    kept = (lower >= 0) & (upper >= 0) & (lower != upper) & (stretches[lower] >= 0)
    kept &= stretches[lower] == stretches[upper]
    return linked[arcs[:, kept]], trust[arcs[:, kept]].prod(axis=0)


def _lots(words: Indices) -> Indices:
    """Numbers that break a tie between two copies of a word without favouring the earlier."""
    return words * 2654435761 % 997
