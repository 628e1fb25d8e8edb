"""The window statistics of Wang & Eisner 2017, §6.3: sums of g(t | j) over the tokens of each tag.

Each sentence has a boundary tag # at both ends, and both count as tokens. Every table is
[anchor tag s, window tag t], with # last. Sums, not means, are kept, so that one set of
statistics serves any smoothing value.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.core.kernels import inner_kernel, kernel
from typoscope.directionality.sizes import BOUNDARY, MAX_LENGTH, SYMBOLS, WIDTHS
from typoscope.directionality.statistics.lanes import LANES, fill, load, smaller, store, to_float

WINDOWS = tuple(f"{side}_{width}" for side in ("right", "left") for width in WIDTHS)
BIGRAMS = 0
COUNT, ONCE, TWICE, TRUNCATED_ONCE, TRUNCATED_TWICE = range(5)
MEASURES = ("count", "once", "twice", "truncated_once", "truncated_twice")
COUNT_TABLES = ("bigrams", *(f"{window}_{measure}" for window in WINDOWS for measure in MEASURES))
FRACTION_TABLES = tuple(f"{window}_truncated_fraction" for window in WINDOWS)

_MEASURES, _COUNT_TABLES, _FRACTION_TABLES = len(MEASURES), len(COUNT_TABLES), len(FRACTION_TABLES)
_WIDEST = max(WIDTHS)
_FLUSH_AFTER = 2**16 // _WIDEST  # anchors whose sums are sure to fit 16 bits


class Statistics(NamedTuple):
    """The statistics of some corpora."""

    counts: NDArray[np.uint32]  # [corpora, COUNT_TABLES, SYMBOLS, SYMBOLS]
    fractions: NDArray[np.float32]  # [corpora, FRACTION_TABLES, SYMBOLS, SYMBOLS]

    @classmethod
    def empty(cls, corpora: int) -> "Statistics":
        return cls(
            np.empty((corpora, _COUNT_TABLES, SYMBOLS, SYMBOLS), np.uint32),
            np.empty((corpora, _FRACTION_TABLES, SYMBOLS, SYMBOLS), np.float32),
        )

    def fill(self, row: int, corpus: Corpus, *, max_length: int = MAX_LENGTH) -> None:
        """Put into one row the statistics of a corpus's sentences of up to `max_length` words."""
        longest = min(max_length, int(corpus.lengths.max(initial=0)))
        _sum_windows(corpus.tags, corpus.starts, longest, self.counts[row], self.fractions[row])


def window_statistics(*corpora: Corpus, max_length: int = MAX_LENGTH) -> Statistics:
    statistics = Statistics.empty(len(corpora))
    for row, corpus in enumerate(corpora):
        statistics.fill(row, corpus, max_length=max_length)
    return statistics


@inner_kernel
def count_table(window: int, measure: int) -> int:
    """The index in COUNT_TABLES of one of the WINDOWS' MEASURES."""
    return 1 + window * _MEASURES + measure


@kernel
def _sum_windows(
    tags: NDArray[np.uint8],
    starts: NDArray[np.int64],
    max_length: int,
    counts: NDArray[np.uint32],
    fractions: NDArray[np.float32],
) -> None:
    # A tag is a lane. Narrow sums for each anchor tag stay in the cache, and are flushed in time.
    one_hot, padding = _aligned(SYMBOLS, np.uint16), _aligned(_WIDEST + 1, np.uint16)
    for tag in range(SYMBOLS):
        one_hot[tag, tag] = 1
    inverses = np.zeros(_WIDEST + 1, np.float32)
    for size in range(1, _WIDEST + 1):
        padding[size, BOUNDARY], inverses[size] = size, 1 / size
    sums = _aligned(SYMBOLS * _COUNT_TABLES, np.uint16)
    shares = _aligned(SYMBOLS * _FRACTION_TABLES, np.float32)
    total_shares = np.zeros(fractions.shape)
    pending = np.zeros(SYMBOLS, np.int64)
    counts[:] = 0
    # running[i] counts the tags before place i. It may wrap round; differences are still right.
    running = _aligned(max_length + 3, np.uint16)
    sentence = np.full(max_length + 2, BOUNDARY, np.uint8)
    previous_copy, next_copy = np.zeros((2, max_length + 2), np.int64)
    seen = np.zeros(SYMBOLS, np.int64)
    for number in range(len(starts) - 1):
        length = starts[number + 1] - starts[number]
        if length > max_length:
            continue
        for tag in range(SYMBOLS):
            seen[tag] = 0
        for place in range(1, length + 1):
            tag = sentence[place] = tags[np.uint64(starts[number] + place - 1)]
            store(running, place + 1, load(running, place) + load(one_hot, tag))
            previous_copy[place], next_copy[place] = seen[tag], length + 1
            next_copy[np.uint64(seen[tag])], seen[tag] = place, place
        sentence[length + 1], previous_copy[length + 1] = BOUNDARY, 0
        next_copy[0] = next_copy[length + 1] = length + 1
        store(running, length + 2, load(running, length + 1))
        for place in range(length + 2):
            anchor = int(sentence[place])
            first_sum, first_share = anchor * _COUNT_TABLES, anchor * _FRACTION_TABLES
            if place <= length:
                following = load(one_hot, sentence[place + 1])
                store(sums, first_sum + BIGRAMS, load(sums, first_sum + BIGRAMS) + following)
            before, after = load(running, place), load(running, place + 1)
            right, free_right = max(length - place, 0), max(next_copy[place] - place - 1, 0)
            left, free_left = max(place - 1, 0), max(place - previous_copy[place] - 1, 0)
            for index in range(len(WIDTHS)):
                width = WIDTHS[index]
                size, cut = min(right, width), min(free_right, width)
                whole = load(running, place + 1 + size) - after + load(padding, width - size)
                truncated = load(running, place + 1 + cut) - after
                _add(sums, first_sum, shares, first_share, index, whole, truncated, inverses, cut)
                size, cut = min(left, width), min(free_left, width)
                whole = before - load(running, place - size) + load(padding, width - size)
                truncated = before - load(running, place - cut)
                mirror = index + len(WIDTHS)
                _add(sums, first_sum, shares, first_share, mirror, whole, truncated, inverses, cut)
            pending[anchor] += 1
            if pending[anchor] == _FLUSH_AFTER:
                _flush(sums, anchor, counts)
                _flush(shares, anchor, total_shares)
                pending[anchor] = 0
    for anchor in range(SYMBOLS):
        _flush(sums, anchor, counts)
        _flush(shares, anchor, total_shares)
    for table in range(_FRACTION_TABLES):
        for anchor in range(SYMBOLS):
            for tag in range(SYMBOLS):
                fractions[table, anchor, tag] = total_shares[table, anchor, tag]


@inner_kernel
def _add(
    sums: NDArray[np.uint16],
    first_sum: int,
    shares: NDArray[np.float32],
    first_share: int,
    window: int,
    whole: NDArray[np.uint16],
    truncated: NDArray[np.uint16],
    inverses: NDArray[np.float32],
    truncated_size: int,
) -> None:
    """Add one anchor's window, given as lanes of tag counts, to each measure."""
    row, one, two = first_sum + count_table(window, 0), fill(np.uint16(1)), fill(np.uint16(2))
    once, twice = smaller(whole, one), smaller(whole, two) - smaller(whole, one)
    store(sums, row + COUNT, load(sums, row + COUNT) + whole)
    store(sums, row + ONCE, load(sums, row + ONCE) + once)
    store(sums, row + TWICE, load(sums, row + TWICE) + twice)
    once, twice = smaller(truncated, one), smaller(truncated, two) - smaller(truncated, one)
    store(sums, row + TRUNCATED_ONCE, load(sums, row + TRUNCATED_ONCE) + once)
    store(sums, row + TRUNCATED_TWICE, load(sums, row + TRUNCATED_TWICE) + twice)
    # An empty window adds nothing here, and is left out of the mean's denominator (footnote 7).
    share = to_float(truncated) * fill(inverses[np.uint64(truncated_size)])
    store(shares, first_share + window, load(shares, first_share + window) + share)


@inner_kernel
def _flush(partial: NDArray, anchor: int, totals: NDArray) -> None:
    for table in range(len(totals)):
        row = np.uint64(anchor * len(totals) + table)
        for tag in range(SYMBOLS):
            totals[table, np.uint64(anchor), tag] += partial[row, tag]
            partial[row, tag] = 0


@kernel
def _aligned(rows: int, dtype: type) -> NDArray:
    """Zeros [rows, LANES] that start on a cache line, so that no vector straddles two."""
    spare: NDArray = np.zeros((rows + 1) * LANES, dtype)
    skip = (-np.int64(spare.ctypes.data) % 64) // spare.itemsize
    return spare[skip : skip + rows * LANES].reshape(rows, LANES)
