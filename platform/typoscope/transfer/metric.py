"""Distances between languages whose values are uncertain.

A distance is between the true values, averaged over what they may be. So uncertainty adds to it,
and two languages of which nothing is known are as far apart as two that are drawn at random.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from typoscope.transfer.estimates import Estimates, Matrix, Status

Block = tuple[slice, slice]  # of rows and columns
Measure = Callable[["Pairs", Block, Matrix], Matrix]

_SHARED_ERROR = 0.64  # fitted, like the fourth power, to the errors for hidden languages
_ROWS = 256  # at a time, which bounds memory


def error_correlation(family: Matrix) -> Matrix:
    """From distances by family. Close kin differ from their predictions in the same way."""
    return np.where(family == 0, np.float32(1), _SHARED_ERROR * np.square(np.square(1 - family)))


class Pairs:
    """Weighted sums over the features, for pairs of languages."""

    def __init__(self, estimates: Estimates) -> None:
        self._estimates, self._scales = estimates, np.sqrt(estimates.weights)
        self.means = estimates.means * self._scales[estimates.owners]
        self.deviations = np.sqrt(estimates.variances) * self._scales
        self.applies = (estimates.status != Status.INAPPLICABLE).any(axis=1).astype(np.int8)
        self.total = float(estimates.weights.sum())

    def squares(self, block: Block, correlation: Matrix) -> Matrix:
        """The expected squared Euclidean distance."""
        shared = _products(self.means, block) + correlation * _products(self.deviations, block)
        return (self.norms(block) - 2 * shared).clip(0)

    def norms(self, block: Block) -> Matrix:
        """The two languages' expected squared lengths, added."""
        return self._norms[block[0], None] + self._norms[block[1]]

    def predicted(self, block: Block) -> Matrix:
        """Of the features that apply to both, the share that is predicted for either."""
        applicable, known = (_products(marks, block) for marks in self._marks)
        return ((applicable - known) / applicable.clip(1e-9)).clip(0, 1)

    @cached_property
    def _norms(self) -> Matrix:
        return (self.means**2).sum(axis=1) + (self.deviations**2).sum(axis=1)

    @cached_property
    def _marks(self) -> tuple[Matrix, Matrix]:
        status = self._estimates.status
        applicable = (status != Status.INAPPLICABLE) * self._scales
        return applicable, applicable * (status != Status.PREDICTED)


def share_differing(pairs: Pairs, block: Block, correlation: Matrix) -> Matrix:
    """For categories. It is 1 if no feature applies to both, and NaN if none applies to either."""
    with np.errstate(invalid="ignore"):
        return pairs.squares(block, correlation) / pairs.norms(block)


def root_mean_square(pairs: Pairs, block: Block, correlation: Matrix) -> Matrix:
    """For shares. As for categories, it is 1 or NaN if they do not apply."""
    applying = pairs.applies[block[0], None] + pairs.applies[block[1]]
    distances = np.sqrt(pairs.squares(block, correlation) / pairs.total)
    return np.choose(applying, [np.float32(np.nan), np.float32(1), distances])


def great_circle(pairs: Pairs, block: Block, _: Matrix) -> Matrix:
    """As a share of the way to the antipodes. Differences keep a short distance exact."""
    spread = pairs.deviations[:, 0] ** 2
    chords = spread[block[0], None] + spread[block[1]]
    for axis in pairs.means.T:
        chords += (axis[block[0], None] - axis[block[1]]) ** 2
    return np.arcsin((np.sqrt(chords) / 2).clip(max=1)) * np.float32(2 / np.pi)


def mean_distances(
    parts: Sequence[tuple[Pairs, Measure]], family: Matrix, with_family: bool
) -> tuple[Matrix, Matrix]:
    """The mean over the parts that apply, and the same of the share that rests on predictions.

    The distances by `family` count as a part if `with_family`. They are overwritten.
    """
    distances, predicted = family, np.zeros(family.shape, np.float32)
    for start in range(0, len(family) if parts else 0, _ROWS):
        block = slice(start, start + _ROWS), slice(0, start + _ROWS)  # up to the diagonal
        correlation = error_correlation(family[block])
        total, count = family[block] * with_family, np.full_like(correlation, with_family)
        for pairs, measure in parts:
            found = measure(pairs, block, correlation)
            total += np.fmax(found, 0)
            count += ~np.isnan(found)
            predicted[block] += pairs.predicted(block)
        with np.errstate(invalid="ignore"):
            distances[block] = total / count
        predicted[block] /= count.clip(1)
        for table in (distances, predicted):
            corner = table[block[0], block[0]]
            corner[:] = np.tril(corner) + np.tril(corner, -1).T
            table[:start, block[0]] = table[block[0], :start].T
    return distances, predicted


def _products(rows: Matrix, block: Block) -> Matrix:
    return rows[block[0]] @ rows[block[1]].T
