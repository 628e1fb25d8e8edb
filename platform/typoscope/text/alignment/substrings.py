"""The substrings by which a word may be known, so that its inflected forms count as one."""

import numpy as np

from typoscope.text.runs import Indices, code_points, group_starts, numbered, sums
from typoscope.text.words import Words

_LEAST_BITS = 11.0  # three or four letters of an alphabet, two of a syllabary, or one character
_LONGEST = 14
_NEARLY_ALL = 0.85
_LONGEST_WORD = 40


def substrings_of(words: Words) -> tuple[Indices, Indices]:
    """For each type, its run [types + 1] in an array of substring numbers; and that array.

    A substring is kept if it recurs, and tells apart words that a shorter one does not.
    """
    padded = [f" {form[:_LONGEST_WORD]} " for form in words.vocabulary]
    sizes = np.array([len(form) for form in padded])
    letters = numbered(code_points("".join(padded)))
    types = np.repeat(np.arange(len(padded)), sizes)
    ends = np.cumsum(sizes)[types]
    tokens = np.bincount(words.types)[types]
    counts = sums(letters, tokens)
    information = np.append(0, np.cumsum(-np.log2(counts / counts.sum())[letters]))

    places, grams = np.arange(len(letters)), letters
    shorter = np.full(len(letters) + 1, np.inf)  # by place, the count of the last length's
    found, total = [], 0
    for length in range(1, _LONGEST + 1):
        counts = sums(grams, tokens[places])[grams]
        whole = sizes[types[places]] == length
        telling = whole | (information[places + length] - information[places] >= _LEAST_BITS)
        within = np.minimum(shorter[places], shorter[places + 1])
        kept = telling & (counts > 1) & (counts < np.where(whole, 1, _NEARLY_ALL) * within)
        found.append(np.stack([types[places[kept]], total + grams[kept]]))
        total += len(grams)
        shorter[places] = np.where(telling, counts, np.inf)
        longer = (counts > 1) & (places + length < ends[places])
        places = places[longer]
        grams = numbered(grams[longer] * len(letters) + letters[places + length])
    owners, substrings = np.concatenate(found, axis=1)
    owners, substrings = np.divmod(np.unique(owners * total + substrings), total)
    return group_starts(owners, len(padded)), numbered(substrings)
