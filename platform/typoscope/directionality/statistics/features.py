"""The hand-engineered features of Wang & Eisner 2017, §6.3, expanded from window statistics.

Expanding a batch costs less than the network's step on it, so the features, which are four times
the size of the statistics, are never stored.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from typoscope.core.kernels import inner_kernel, kernel
from typoscope.directionality.sizes import BOUNDARY, SYMBOLS, WIDTHS
from typoscope.directionality.statistics.feature_set import CLASS_SIZES, FeatureSet
from typoscope.directionality.statistics.windows import (
    BIGRAMS,
    COUNT,
    ONCE,
    TRUNCATED_ONCE,
    Statistics,
    count_table,
)

_CELLS = SYMBOLS**2
_FRACTION = 0  # Measures 1 and 2 are the paper's b.


def expand(
    chosen: FeatureSet, statistics: Mapping[int, Statistics], rows: NDArray[np.int64]
) -> NDArray[np.float32]:
    """π(u) [rows, size], from the statistics at each length.

    The order is length, width, truncation, measure, side, class, anchor tag s, window tag t.
    """
    parts, flags = len(chosen.lengths), (chosen.thresholds, chosen.truncated)
    features = np.empty((len(rows), parts, chosen.size // parts), np.float32)
    classes = np.array([name in chosen.classes for name in CLASS_SIZES])
    for part, length in enumerate(chosen.lengths):
        _expand(*statistics[length], rows, chosen.smoothing, classes, *flags, features, part)
    return features.reshape(len(rows), chosen.size)


@kernel
def _expand(
    counts: NDArray[np.uint32],
    fractions: NDArray[np.float32],
    rows: NDArray[np.int64],
    smoothing: float,
    classes: NDArray[np.bool_],
    thresholds: bool,
    truncation: bool,
    features: NDArray[np.float32],
    part: int,
) -> None:
    adjacent = np.empty((2, 2, SYMBOLS, SYMBOLS), np.float32)  # [truncated, side, s, t]
    anchors = np.empty((2, 2, SYMBOLS), np.float32)
    # [side, s * SYMBOLS + t]. Flat tables, with π_t repeated for each s, make the loops long.
    conditional, marginal = np.empty((2, 2, _CELLS), np.float32)
    for index, row in enumerate(rows):
        _windows_of_width_one(counts[row, BIGRAMS], adjacent, anchors)
        out = features[index, part]
        for width in range(-1, len(WIDTHS)):  # -1 stands for the width 1.
            for truncated in range(1 + truncation):
                for measure in range(1 + 2 * thresholds):
                    for side in range(2):
                        sums, window = conditional[side], side * len(WIDTHS) + width
                        if width < 0:
                            _copy(adjacent[truncated, side], measure < 2, sums)
                        elif measure != _FRACTION:
                            table = (TRUNCATED_ONCE if truncated else ONCE) + measure - 1
                            _copy(counts[row, count_table(window, table)], 1, sums)
                        elif truncated:
                            _copy(fractions[row, window], 1, sums)
                        else:
                            _copy(counts[row, count_table(window, COUNT)], 1 / WIDTHS[width], sums)
                        # Footnote 7: an empty truncated window has no fraction to average.
                        defined = anchors[int(truncated and measure == _FRACTION), side]
                        _smoothed_means(sums, marginal[side], defined, smoothing)
                    for side in range(2):
                        opposite = conditional[1 - side]
                        out = out[
                            _write(out, classes, marginal[side], conditional[side], opposite) :
                        ]


@inner_kernel
def _windows_of_width_one(
    bigrams: NDArray[np.uint32], adjacent: NDArray[np.float32], anchors: NDArray[np.float32]
) -> None:
    """Also count the tokens of each tag, and those whose truncated windows are not empty."""
    sentences = 0
    for tag in range(SYMBOLS):
        sentences += bigrams[BOUNDARY, tag]
    for side in range(2):
        for s in range(SYMBOLS):
            anchors[0, side, s] = anchors[1, side, s] = 0
            for t in range(SYMBOLS):
                count = bigrams[t, s] if side else bigrams[s, t]
                # Beyond each sentence's outer boundary there is only padding.
                adjacent[0, side, s, t] = sentences if s == t == BOUNDARY else count
                adjacent[1, side, s, t] = 0 if t in (s, BOUNDARY) else count
                anchors[0, side, s] += adjacent[0, side, s, t]
                anchors[1, side, s] += adjacent[1, side, s, t]


@inner_kernel
def _copy(table: NDArray, factor: float, out: NDArray[np.float32]) -> int:
    for cell in range(table.size):
        out[cell] = np.float32(table.flat[cell]) * np.float32(factor)
    return table.size


@inner_kernel
def _smoothed_means(
    sums: NDArray[np.float32],
    marginal: NDArray[np.float32],
    anchors: NDArray[np.float32],
    smoothing: float,
) -> None:
    """Equations 8 and 9 with footnote 6. `sums` becomes π_{t|s}."""
    tokens = everything = np.float32(0)
    weight = np.float32(smoothing)
    for t in range(SYMBOLS):
        marginal[t] = 0
    for s in range(SYMBOLS):
        tokens += anchors[s]
        for t in range(SYMBOLS):
            marginal[t] += sums[s * SYMBOLS + t]
    for t in range(SYMBOLS):
        everything += marginal[t]
    overall = everything / (max(tokens, np.float32(1)) * np.float32(SYMBOLS))
    for t in range(SYMBOLS):
        marginal[t] = (marginal[t] + weight * overall) / (tokens + weight)
    for s in range(SYMBOLS):
        inverse = np.float32(1) / (anchors[s] + weight)
        for t in range(SYMBOLS):
            sums[s * SYMBOLS + t] = (sums[s * SYMBOLS + t] + weight * marginal[t]) * inverse
            marginal[s * SYMBOLS + t] = marginal[t]


@inner_kernel
def _write(
    out: NDArray[np.float32],
    classes: NDArray[np.bool_],
    marginal: NDArray[np.float32],
    conditional: NDArray[np.float32],
    opposite: NDArray[np.float32],
) -> int:
    """Write one window's features of the chosen classes, and return their number."""
    written = 0
    if classes[0]:
        written += _copy(marginal[:SYMBOLS], 1, out)
    if classes[1]:
        written += _copy(conditional, 1, out[written:])
    if classes[2]:
        for s in range(SYMBOLS):
            written += _copy(
                conditional[s * SYMBOLS : (s + 1) * SYMBOLS], marginal[s], out[written:]
            )
    if classes[3]:
        written += _write_ratios(conditional, marginal, out[written:])
        written += _write_ratios(marginal, conditional, out[written:])
    if classes[4]:
        written += _write_ratios(conditional, opposite, out[written:])
    return written


@inner_kernel
def _write_ratios(x: NDArray[np.float32], y: NDArray[np.float32], out: NDArray[np.float32]) -> int:
    """x // y = min(x / y, 1), taking 0 // 0 as 1."""
    for cell in range(len(x)):
        out[cell] = x[cell] / y[cell] if x[cell] < y[cell] else np.float32(1)
    return len(x)
