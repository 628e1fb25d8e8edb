"""The substrings by which a word may be known, so that its inflected forms count as one."""

from dataclasses import dataclass

import numpy as np

from typoscope.text.runs import Floats, Indices, code_points, distinct, group_starts, numbered, sums
from typoscope.text.words import Words

_LEAST_BITS = 14.0  # three or four letters of an alphabet, two of a syllabary, or one character
_LONGEST = 20
_NEARLY_ALL = 0.85
_LONGEST_WORD = 60


@dataclass(frozen=True, eq=False)
class Substrings:
    """Those that recur, less any that nearly always lies in one longer. A word's edges count."""

    starts: Indices  # [types + 1], into `numbers`
    numbers: Indices  # the substrings of each type
    coverage: Floats  # [substrings], the mean share of its words that each makes up

    @classmethod
    def of(cls, words: Words) -> "Substrings":
        padded = [f" {form[:_LONGEST_WORD]} " for form in words.vocabulary]
        sizes, frequencies = np.array([len(form) for form in padded]), np.bincount(words.types)
        letters = numbered(code_points("".join(padded)))
        types = np.repeat(np.arange(len(padded)), sizes)
        ends, tokens = np.cumsum(sizes)[types], frequencies[types]
        counts = sums(letters, tokens)
        bits = np.append(0, np.cumsum(-np.log2(counts / counts.sum())[letters]))

        places, grams = np.arange(len(letters)), letters  # of the substrings of one length
        found, total = [], 0
        for length in range(1, _LONGEST + 1):
            recurs = counts[grams] > 1
            places, grams = places[recurs], grams[recurs]
            grows = np.flatnonzero(
                (np.diff(places) == 1) & (places[1:] + length <= ends[places[:-1]])
            )
            longer = numbered(grams[grows] * len(counts) + grams[grows + 1])
            longer_counts = sums(longer, tokens[places[grows]])
            contained = np.zeros(len(counts), bool)
            for part in (grams[grows], grams[grows + 1]):
                contained[part[longer_counts[longer] >= _NEARLY_ALL * counts[part]]] = True
            kept = ~contained[grams] & (bits[places + length] - bits[places] >= _LEAST_BITS)
            kept |= sizes[types[places]] == length
            found.append(
                types[places[kept]]
                + len(padded) * (length + (_LONGEST + 1) * (total + grams[kept]))
            )
            total += len(counts)
            places, grams, counts = places[grows], longer, longer_counts
        kinds, owners = np.divmod(distinct(np.concatenate(found)), len(padded))
        numbers, weights = numbered(kinds), frequencies[owners]
        coverage = sums(numbers, weights * (kinds % (_LONGEST + 1)) / sizes[owners]) / sums(
            numbers, weights
        )
        order = np.argsort(owners, kind="stable")
        return cls(group_starts(owners, len(padded)), numbers[order], coverage)
