"""Which substrings may translate which lemmas, from the passages that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Candidates
from typoscope.text.alignment.substrings import Substrings
from typoscope.text.runs import Floats, Indices, group_starts, maxima, members, run_starts, sums

UNSEEN = 2.0  # added to a lemma's count, for translations that it has not shown yet
_LEAST_SCORE = 4.0
_OF_LEMMAS_BEST = 0.1  # the least score that is kept, as a share of the lemma's greatest
_OF_SUBSTRINGS_BEST = 0.2
_EXPLAINED = 0.9  # of a substring's meetings with a lemma, those that are not left to chance
_SELECTION = 0.5  # A word has many substrings, and the best of them flatters it,
_COVERAGE = 1.5  # the more so the smaller a part of the word it is.
_BATCH = 1 << 19  # pairs of a lemma and a substring that are counted at once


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


class _Meetings(NamedTuple):
    """Each time that a lemma and a substring that go together share a passage."""

    source: Indices  # into the presences of lemmas
    target: Indices  # into the presences of substrings
    scores: Floats  # the log-likelihood ratio of their association
    rivalry: Floats  # that, as a share of the lemma's greatest
    rates: Floats  # p(substring | lemma), beyond chance


def by_association(bitext: Bitext) -> Candidates:
    """The pairs of words whose lemma and substring share more passages than chance would give."""
    substrings = Substrings.of(bitext.target)
    words = np.flatnonzero(bitext.usable[bitext.target_passages])
    owners, found = members(substrings.starts, bitext.target.types[words])
    counts = np.bincount(substrings.numbers[found])
    theirs = _Presences.of(
        bitext.target_passages[words[owners]], substrings.numbers[found], words[owners]
    )
    repeated = np.flatnonzero(
        bitext.usable[bitext.source_passages] & (bitext.occurrences[bitext.lemmas] > 1)
    )
    ours = _Presences.of(bitext.lemmas[repeated], bitext.source_passages[repeated], repeated)
    if not (len(counts) and len(repeated)):
        return Candidates(words[:0], words[:0], np.zeros(0))

    met = _Meetings(*map(np.concatenate, zip(*_meetings(bitext, ours, theirs), strict=True)))
    substring = theirs.second[met.target]
    kept = met.scores >= _OF_SUBSTRINGS_BEST * maxima(substring, met.scores, len(counts))[substring]
    met, substring = _Meetings._make(column[kept] for column in met), substring[kept]

    # Each passage is judged by the others, or else a rare word would explain anything.
    seen = bitext.occurrences[ours.first[met.source]]
    rates = met.rates * (seen - 1) / (seen - 1 + UNSEEN)
    explained = (np.minimum(met.rates * seen, counts[substring]) - 1).clip(0)
    chance = (counts[substring] - _EXPLAINED * explained) / len(words)
    priors = _SELECTION * substrings.coverage[substring] ** _COVERAGE * met.rivalry

    meetings, source = members(ours.starts, met.source)
    repeats, target = members(theirs.starts, met.target[meetings])
    ratios = (priors * rates / chance)[meetings[repeats]]
    return Candidates(ours.words[source[repeats]], theirs.words[target], ratios)


def _meetings(bitext: Bitext, ours: _Presences, theirs: _Presences) -> Iterator[_Meetings]:
    """For a batch of lemmas at a time. Pairs are counted by sorting them."""
    starts, lengths = group_starts(theirs.first, bitext.passages), np.diff(bitext.target_starts)
    with_lemma = np.bincount(ours.first)
    # Long passages hold more of everything.
    exposure = sums(ours.first, lengths[ours.second]) / with_lemma.clip(1)
    exposure /= lengths[bitext.usable].mean()
    absence = np.log1p(-np.bincount(theirs.second) / (bitext.usable.sum() + 1))

    lemma_starts = run_starts(ours.first)
    work = np.append(0, np.cumsum(np.diff(starts)[ours.second]))[lemma_starts]
    for first, last in pairwise(lemma_starts[run_starts(work[:-1] // _BATCH)]):
        source, target = members(starts, ours.second[first:last])
        pairs = (ours.first[first:last] * len(absence))[source] + theirs.second[target]
        ordered = np.sort(pairs)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        runs = run_starts(repeated)
        keys, together = repeated[runs[:-1]], np.diff(runs) + 1
        lemma, substring = np.divmod(keys, len(absence))
        chance = -np.expm1(absence[substring] * exposure[lemma]).clip(-1 + 1e-9)
        observed = together / with_lemma[lemma]
        scores = with_lemma[lemma] * divergence(observed, chance) * (observed > chance)
        rivalry = scores / maxima(lemma, scores, len(with_lemma))[lemma].clip(_LEAST_SCORE)
        kept = np.flatnonzero((scores >= _LEAST_SCORE) & (rivalry >= _OF_LEMMAS_BEST))
        met = np.flatnonzero(np.isin(pairs, keys[kept], kind="table"))
        entries = kept[np.searchsorted(keys[kept], pairs[met])]
        rates = (observed - chance) / (1 - chance)
        yield _Meetings(
            first + source[met], target[met], scores[entries], rivalry[entries], rates[entries]
        )


def divergence(observed: Floats, chance: Floats) -> Floats:
    """Kullback and Leibler's, between two coins."""
    missed = (1 - observed).clip(1e-12)
    return observed * np.log(observed / chance) + missed * np.log(missed / (1 - chance))
