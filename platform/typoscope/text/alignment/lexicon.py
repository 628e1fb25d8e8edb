"""Which substrings may translate which lemmas, from the passages that they share."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from typoscope.text.alignment.bitext import Bitext
from typoscope.text.alignment.substrings import substrings_of
from typoscope.text.runs import Floats, Indices, group_starts, maxima, members, run_starts, sums

_LEAST_SCORE = 4.0  # a log-likelihood ratio
_OF_LEMMAS_BEST = 0.1
_OF_SUBSTRINGS_BEST = 0.2
_BATCH = 1 << 19  # pairs of a lemma and a substring that are counted at once


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Entries, each a lemma and a substring, and every pair of words that one of them fits."""

    lemmas: Indices  # [entries]
    shares: Floats  # [entries], of all target words, those with the substring
    rates: Floats  # [entries], a first estimate of p(substring | lemma)
    scores: Floats  # [entries]
    entries: Indices  # [meetings]; a meeting is an entry in one passage
    meetings: Indices  # [matches]
    source: Indices  # [matches]
    target: Indices  # [matches]


@dataclass(frozen=True, eq=False)
class _Presences:
    """Distinct pairs of numbers in ascending order, with the words that gave each."""

    first: Indices  # [pairs]
    second: Indices  # [pairs]
    starts: Indices  # [pairs + 1], into `words`
    words: Indices

    @classmethod
    def of(cls, first: Indices, second: Indices, words: Indices) -> "_Presences":
        keys = first * (second.max(initial=0) + 1) + second
        order = np.argsort(keys)
        starts = run_starts(keys[order])
        return cls(first[order[starts[:-1]]], second[order[starts[:-1]]], starts, words[order])


def find_lexicon(bitext: Bitext) -> Lexicon:
    starts, substrings = substrings_of(bitext.target)
    words = np.flatnonzero(bitext.usable[bitext.target_passages])
    owners, found = members(starts, bitext.target.types[words])
    shares = np.bincount(substrings[found], minlength=1) / len(words)
    target = _Presences.of(bitext.target_passages[words[owners]], substrings[found], words[owners])
    words = np.flatnonzero(bitext.usable[bitext.source_passages])
    words = words[np.bincount(bitext.lemmas[words])[bitext.lemmas[words]] > 1]
    source = _Presences.of(bitext.lemmas[words], bitext.source_passages[words], words)

    keys, scores, rates, entries, in_source, in_target = _associate(
        bitext, source, target, len(shares)
    )
    lemmas, substrings = np.divmod(keys, len(shares))
    rivalled = scores < _OF_SUBSTRINGS_BEST * maxima(substrings, scores, len(shares))[substrings]
    kept = ~rivalled[entries]
    entries, in_source, in_target = entries[kept], in_source[kept], in_target[kept]
    meetings, ours = members(source.starts, in_source)
    repeats, theirs = members(target.starts, in_target[meetings])
    return Lexicon(
        lemmas, shares[substrings], rates, scores, entries,
        meetings[repeats], source.words[ours[repeats]], target.words[theirs],
    )  # fmt: skip


def _associate(
    bitext: Bitext, source: _Presences, target: _Presences, substrings: int
) -> list[np.ndarray]:
    """Entries' keys, scores and rates; then each meeting's entry and its two presences."""
    starts = group_starts(target.first, bitext.passages)
    lengths = np.diff(bitext.target_starts)
    with_lemma = np.bincount(source.first)
    # Long passages hold more of everything.
    exposure = sums(source.first, lengths[source.second]) / with_lemma.clip(1)
    exposure /= lengths[bitext.usable].mean()
    absence = np.log1p(-np.bincount(target.second) / (bitext.usable.sum() + 1))

    lemma_starts = run_starts(source.first)
    work = np.append(0, np.cumsum(np.diff(starts)[source.second]))[lemma_starts]
    batches = lemma_starts[run_starts(work[:-1] // _BATCH)]
    none = np.zeros(0, np.int64)
    found, entries = [(none, np.zeros(0), np.zeros(0), none, none, none)], 0
    for first, last in pairwise(batches):
        ours, theirs = members(starts, source.second[first:last])
        pairs = (source.first[first:last] * substrings)[ours] + target.second[theirs]
        ordered = np.sort(pairs)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        runs = run_starts(repeated)
        keys, together = repeated[runs[:-1]], np.diff(runs) + 1
        lemma, substring = np.divmod(keys, substrings)
        chance = -np.expm1(absence[substring] * exposure[lemma]).clip(-1 + 1e-9)
        observed = together / with_lemma[lemma]
        scores = with_lemma[lemma] * _divergence(observed, chance) * (observed > chance)
        best = maxima(lemma, scores, len(with_lemma))[lemma]
        kept = scores >= np.maximum(_LEAST_SCORE, _OF_LEMMAS_BEST * best)
        keys, rates = keys[kept], ((observed - chance) / (1 - chance))[kept]
        met = np.flatnonzero(np.isin(pairs, keys, kind="table"))
        numbers = entries + np.searchsorted(keys, pairs[met])
        found.append((keys, scores[kept], rates, numbers, first + ours[met], theirs[met]))
        entries += len(keys)
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def _divergence(observed: Floats, chance: Floats) -> Floats:
    """Kullback and Leibler's, between two coins."""
    missed = (1 - observed).clip(1e-12)
    return observed * np.log(observed / chance) + missed * np.log(missed / (1 - chance))
