"""A Gaussian process over descent and place for each feature, within each region of the world.

It is solved when it is asked, since its weights would give the table's values away. Regions keep
that quick: the cost grows with the cube of the number of languages.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from typoscope.core.typology import Lect, Typology
from typoscope.imputation.counts import Counts, Indices, Mask, Matrix
from typoscope.imputation.descent import Trees
from typoscope.imputation.geography import NOWHERE, bandwidth_of, distances, falling
from typoscope.imputation.settings import ImputerSettings

_CENTRES = {
    "Africa": (0, 18), "West Eurasia": (48, 40), "East Asia": (22, 104), "New Guinea": (-5, 146),
    "Australia": (-25, 132), "North America": (38, -104), "South America": (-9, -64),
}  # fmt: skip
_REGIONS = [Lect(name, latitude=y, longitude=x) for name, (y, x) in _CENTRES.items()]
_OVERLAP = 800  # km: a region also learns from languages that are this much nearer to another
_MOST_EXAMPLES = 256  # With more in a region, kriging is slow and adds little to the family tree.


@dataclass(frozen=True, eq=False)
class Kriging:
    table: Typology
    counts: Counts
    trees: Trees
    settings: ImputerSettings

    def predict(self, asked: Typology, wanted: Mask) -> Matrix:
        """[columns, languages] Less the priors, for the `wanted` [languages, features].

        It is NaN for a language with no place, and where a region has no languages or very many.
        """
        found = np.full((len(self.counts.owners), len(asked.lects)), np.nan, np.float32)
        km = distances(_REGIONS, asked.lects)
        regions = np.where((km.min(axis=0) < NOWHERE) & wanted.any(axis=1), km.argmin(axis=0), -1)
        for number in np.unique(regions[regions >= 0]).tolist():
            if len((region := self._regions[number]).rows):
                rows = np.flatnonzero(regions == number)
                weights = region.weights(wanted[rows].any(axis=0))
                found[:, rows] = weights @ region.kernel([asked.lects[row] for row in rows])
        return found

    @cached_property
    def _regions(self) -> list["_Region"]:
        km = distances(_REGIONS, self.table.lects)
        within = (km <= km.min(axis=0) + _OVERLAP) & (km < NOWHERE)
        return [_Region(self, np.flatnonzero(members)) for members in within]


class _Region:
    def __init__(self, whole: Kriging, rows: Indices) -> None:
        self._whole, self.rows = whole, rows
        self._lects = [whole.table.lects[row] for row in rows]
        self._weights = np.zeros((len(whole.counts.owners), len(rows)), np.float32)
        self._solved = np.zeros(len(whole.counts.spans), bool)

    def weights(self, features: Mask) -> Matrix:
        """[columns, the region's languages] Those of these features, and any solved before."""
        from scipy.linalg.lapack import sposv

        counts = self._whole.counts
        for feature in np.flatnonzero(features & ~self._solved).tolist():
            examples, span = np.flatnonzero(counts.known[self.rows, feature]), counts.spans[feature]
            if len(examples) > _MOST_EXAMPLES:
                self._weights[span] = np.nan
            elif len(examples):
                kernel = self._noisy.take(examples, axis=0).take(examples, axis=1).T
                targets = counts.marks[self.rows[examples], span] - counts.priors[span]
                solved = sposv(kernel, targets, lower=True, overwrite_a=True)[1]
                self._weights[span, examples] = solved.T
        self._solved |= features
        return self._weights

    def kernel(self, others: list[Lect]) -> Matrix:
        """[the region's languages, others]"""
        settings, km = self._whole.settings, distances(self._lects, others)
        first, second = self._bandwidths[:, None], bandwidth_of(km)
        # Paciorek's form keeps a kernel whose range varies positive definite.
        spread = (first**2 + second**2) / 2
        narrowing = first * second / spread
        local = narrowing * np.sqrt(narrowing) * falling(km, np.sqrt(spread))
        regional = falling(km, 800)
        place = 0.5 * local + 0.15 * regional + 0.3 * falling(km, 4000) + 0.15
        kin = self._whole.trees.covariance(self.rows, others) * (0.7 + 0.3 * regional)
        return settings.kinship * kin + settings.geography * place

    @cached_property
    def _bandwidths(self) -> Matrix:
        return bandwidth_of(distances(self._lects, self._lects))

    @cached_property
    def _noisy(self) -> Matrix:
        return self.kernel(self._lects) + np.eye(len(self.rows), dtype=np.float32)
